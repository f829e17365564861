// The page that outlasts all others. It starts Python, and shows the table's pages in a frame.
import { Python } from "./python.js";
import * as strip from "./strip.js";

const root = new URL("../", import.meta.url).href, workers = navigator.serviceWorker;
const first = document.getElementById("first"), frame = Object.assign(document.createElement("iframe"), { title: "The table" });
const RELOADING = 2000, SETTLING = 250; // ms
let python, wasPosted, looking, formState = history.state;

const at = (path) => new URL(python.home + path, root).href;
const shown = () => frame.contentWindow.location.href.replace(/^.*?\/table\/t\/[^/]*\//, "");
const sceneShown = () => shown().match(/^scene\/(\d+)/)?.[1] ?? "";
const subjectShown = () => shown().replace(/^prepared\?title=/, "?of=prepared:").match(/(?:^house\/|[?&]of=)([^?&#]+)/)?.[1] ?? sceneShown();
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
const keepForOffline = () => workers.controller.postMessage("keep");
const chosen = () => first.querySelector("[aria-pressed=true]")?.value;
const linked = () => location.hash.match(/^#\/(.*)/)?.[1];
const isWaiting = () => (chosen() ?? linked()) === undefined;

async function ask(request, signal) {
  const response = await python.ask(request, signal);
  if (request.method === "POST" || request.isPage) lookAgain();
  return response;
}

function lookAgain() {
  clearTimeout(looking);
  looking = setTimeout(async () => {
    const answer = await python.ask({ url: at(`keeping?scene=${frame.isConnected ? sceneShown() : ""}`) });
    if (answer.ok) strip.sayWhatIsKept(await answer.json());
  }, SETTLING);
}

// A page's scripts ask Python directly: a service worker would hear of no Cancel, and may be stopped.
window.adopt = (page) => {
  const left = new AbortController();
  page.addEventListener("pagehide", () => left.abort());
  page.fetch = async (input, options) => {
    const request = new page.Request(input, options), { url, method } = request;
    if (url === at("plan/progress")) return Response.json(python.progress); // Python is busy
    const asked = { url, method, headers: Object.fromEntries(request.headers), body: await request.arrayBuffer() };
    return ask(asked, AbortSignal.any([request.signal, left.signal]));
  };
  // The address bar follows the frame, so that a reload finds the same page and what was typed in it.
  const mirror = () => history.replaceState(page.history.state, "", `#/${shown()}`);
  if (formState) page.history.replaceState(formState, "");
  formState = null;
  for (const name of ["pushState", "replaceState"]) {
    const original = page.history[name].bind(page.history);
    page.history[name] = (...given) => (original(...given), mirror());
  }
  if (!wasPosted) mirror();
};

// In place of Pillow. A browser that cannot write WebP gives a PNG.
async function shrink(data, side) {
  const picture = await createImageBitmap(new Blob([data]));
  const scale = Math.min(1, side / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((length) => Math.max(1, Math.round(length * scale)));
  const canvas = new OffscreenCanvas(width, height);
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(picture, 0, 0, width, height);
  return canvas.convertToBlob({ type: "image/webp", quality: 0.8 });
}

// Pages and pictures come by way of the service worker, as do Python's own questions.
async function answer(request) {
  const { pathname, searchParams } = new URL(request.url);
  if (pathname.endsWith("/shell/pulse")) return new Response(python.pulse(Number(searchParams.get("done"))) ? "stop" : "");
  if (pathname.endsWith("/shell/shrink")) return new Response(await shrink(request.body, searchParams.get("side")).catch(() => ""));
  if (request.isPage) frame.ariaBusy = true; // a browser shows no sign that a frame is loading
  const response = await ask(request).finally(() => request.isPage && (frame.ariaBusy = false));
  if (request.isPage) wasPosted = request.method === "POST";
  if (!response.headers.has("Content-Disposition")) return response;
  await strip.download(response);
  return new Response(null, { status: 204 }); // which leaves the page as it is
}

async function relay({ data, ports: [port] }) {
  const response = python && (await answer(data).catch(() => null));
  port.postMessage(response && { status: response.status, answered: Object.fromEntries(response.headers), body: response.body && (await response.blob()) });
}

// Resolves once this tab alone has the campaign. Another may take it away.
function lock() {
  return new Promise((resolve) => {
    navigator.locks.request(root, { signal: AbortSignal.timeout(RELOADING) }, () => new Promise(() => resolve())).catch(() => {
      python?.worker.terminate();
      python = null;
      frame.remove();
      first.remove();
      strip.say("vade is open in another tab. Only one can play at a time.", strip.take);
    });
  });
}

// A new version is taken only here, before anything has started.
async function install() {
  workers.onmessage = relay;
  const registration = await workers.register("sw.js");
  if (registration.waiting && registration.active) {
    registration.waiting.postMessage("update");
    await next(workers, "controllerchange");
    await new Promise(() => location.reload());
  }
  if (registration.active && !workers.controller) await new Promise(() => location.reload()); // a forced reload passed it by
  if (!workers.controller) await next(workers, "controllerchange");
}

function showProgress() {
  const { progress } = strip, megabytes = (bytes) => (bytes / 1e6).toFixed(1);
  let arrived = 0;
  const timer = setInterval(() => {
    const isArriving = arrived > 0 && arrived < progress.max;
    if (isArriving) progress.value = arrived;
    else progress.removeAttribute("value");
    const doing = isArriving ? `Loading: ${megabytes(arrived)} of ${megabytes(progress.max)} MB.` : "Starting.";
    strip.say(`${doing} ${isWaiting() ? "Choose meanwhile." : "Your choice is kept."}`, progress);
  }, SETTLING);
  const channel = Object.assign(new BroadcastChannel(root), { onmessage: ({ data }) => (arrived += data) });
  return () => (clearInterval(timer), channel.close());
}

async function start() {
  if (!(workers && (await navigator.locks?.query().catch(() => null)))) throw new Error("It needs an https address, and a browser that lets sites store data.");
  await lock();
  await install();
  if (!strip.take.hidden) return;
  const stopShowing = showProgress();
  python = new Python({ alarm: strip.warn });
  await python.ready.finally(stopShowing);
  strip.say(isWaiting() ? "Ready. Choose a game." : "Setting the table.");
  if (isWaiting()) keepForOffline();
  while (isWaiting()) await Promise.race([next(first, "click"), next(window, "hashchange")]);
  let address = at(chosen() ?? linked());
  if (chosen() !== undefined) formState = null;
  if (chosen()?.startsWith("example/")) address = (await ask({ url: address, method: "POST" })).headers.get("Location") ?? at("new");
  frame.onload = () => (document.title = frame.contentDocument.title);
  first.replaceWith(Object.assign(frame, { src: address }));
  onhashchange = () => linked() !== undefined && linked() !== shown() && frame.contentWindow.location.replace(at(linked()));
  await next(frame, "load");
  frame.focus();
  keepForOffline();
}

strip.take.onclick = () => navigator.locks.request(root, { steal: true }, () => {}).then(() => location.reload());
strip.save.onclick = () => frame.contentWindow.location.assign(at("backup"));
strip.share.onclick = () => frame.contentWindow.location.assign(at(`share?of=${subjectShown()}`));
start().catch((error) => {
  strip.say("Reload the page to try again.");
  strip.warn(`vade could not start. ${error.message}`);
});
