// Keeps this VERSION's FILES, which the build names above, and hands the frame's requests to the shell.

const root = registration.scope, assets = `${root}${VERSION}/`, OURS = `vade ${root} `;
const PACKED = { json: "application/json", mjs: "text/javascript", wasm: "application/wasm", zip: "application/zip", pack: "text/plain" };
const arriving = new Map(), progress = new BroadcastChannel(root);

// The large files are compressed here, since a plain file server would send them as they are.
async function download(url) {
  const type = PACKED[url.split(".").pop()], answer = await fetch(type ? `${url}.packed` : url);
  if (!answer.ok) throw new Error(`${url}: ${answer.status}`);
  const counted = new TransformStream({
    transform(chunk, onward) {
      progress.postMessage(chunk.length);
      onward.enqueue(chunk);
    },
  });
  const body = type ? answer.body.pipeThrough(counted).pipeThrough(new DecompressionStream("gzip")) : answer.body;
  const headers = { "Content-Type": type ?? answer.headers.get("Content-Type") };
  return { data: await new Response(body).arrayBuffer(), headers };
}

// With `surely`, it fails unless the file is now kept.
async function kept(url, surely) {
  const cache = caches.open(OURS + VERSION);
  const found = await cache.then((held) => held.match(url)).catch(() => null);
  if (found) return found;
  if (!arriving.has(url)) arriving.set(url, download(url));
  try {
    const { data, headers } = await arriving.get(url);
    const put = cache.then((held) => held.put(url, new Response(data, { headers })));
    await (surely ? put : put.catch(() => {}));
    return new Response(data, { headers });
  } finally {
    arriving.delete(url);
  }
}

const keepAll = () => Promise.all(FILES.map((name) => kept(assets + name, true)));

// Only the tab that has the campaign answers.
async function fromShell(request) {
  const { url, method, destination } = request, headers = Object.fromEntries(request.headers);
  const asked = { url, method, headers, body: await request.arrayBuffer(), isPage: destination === "iframe" };
  const tabs = (await clients.matchAll()).filter((tab) => tab.frameType === "top-level");
  const { body, status, answered } = await Promise.any(tabs.map((tab) => new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => (data ? resolve(data) : reject());
    tab.postMessage(asked, [port2]);
  })));
  if (answered.location) return Response.redirect(new URL(answered.location, url), status);
  return new Response(body, { status, headers: answered });
}

function answer(request) {
  const url = new URL(request.url), path = (url.origin + url.pathname).replace(root, "");
  if (path === "" || path === "index.html") return kept(`${assets}index.html`).catch(() => fetch(request));
  if (/^v-\w+\//.test(path)) return kept(root + path);
  if (!/^(table|shell)\//.test(path)) return fetch(request);
  if (request.destination !== "document") return fromShell(request);
  return Response.redirect(`${root}#/${path.split("/").slice(3).join("/")}${url.search}`); // a link in a new tab
}

// A first visit cannot wait for everything. An update waits for all of it, and then for a new start.
oninstall = (event) => event.waitUntil(registration.active ? keepAll() : null);
onactivate = (event) => event.waitUntil(Promise.allSettled([
  clients.claim(),
  caches.keys().then((names) => Promise.all(names.map((name) => name.startsWith(OURS) && name !== OURS + VERSION && caches.delete(name)))),
]));
onfetch = (event) => event.respondWith(answer(event.request));
onmessage = (event) => event.waitUntil(event.data === "update" ? skipWaiting() : keepAll());
