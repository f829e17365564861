// Runs Python off the page's thread. Nothing leaves here until all that was written is stored.
import { FOLDER, Storage } from "./storage.js";

const assets = new URL("./", import.meta.url), root = new URL("../", assets);
const NO_STORAGE = "This browser gives vade no storage. All is lost when the tab closes, unless you save it to a file.";
const NOT_STORED = "This browser could not store your last change. Save the campaign to a file now.";
let storage, table, outgoing = Promise.resolve();

// Python cannot await in the middle of its work, but a worker may wait for a request.
function waitFor(address, body) {
  const request = new XMLHttpRequest();
  request.open(body ? "POST" : "GET", address, false);
  request.responseType = "arraybuffer";
  request.send(body);
  if (request.status !== 200) throw new Error(`${address} did not arrive.`);
  return new Uint8Array(request.response);
}

// A pack is a line that lists its files, and then their bytes (packing.py).
function unpack(pack) {
  let at = pack.indexOf(10) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(pack.subarray(0, at)))) {
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, pack.subarray(at, (at += size)), { canOwn: true });
  }
}

function post(message) {
  outgoing = outgoing.then(async () => {
    const alarm = storage ? await storage.store().then(() => "", () => NOT_STORED) : NO_STORAGE;
    postMessage({ ...message, alarm });
  });
}

const tab = {
  send: (id, head, body, more) => post({ id, head: head && JSON.parse(head), body: body.toJs(), more }),
  pulse: (done) => waitFor(`${root}shell/pulse?done=${done}`).length > 0,
  shrink: (picture, side) => pyodide.toPy(waitFor(`${root}shell/shrink?side=${side}`, picture.toJs())),
  fetchLater: () => unpack(waitFor(`${assets}later.pack`)),
};

async function start() {
  const first = fetch(`${assets}first.pack`).then((answer) => answer.arrayBuffer());
  storage = await Storage.open(`vade ${root.pathname}`).catch(() => postMessage({ alarm: NO_STORAGE }));
  const [{ loadPyodide }, asm] = await Promise.all([import("./pyodide.js"), import("./pyodide.asm.mjs")]);
  self.pyodide = await loadPyodide({
    indexURL: assets.href,
    createPyodideModule: asm.default,
    env: { XDG_DATA_HOME: FOLDER, PYDANTIC_DISABLE_PLUGINS: "1" },
  });
  pyodide.FS.mkdirTree(FOLDER);
  storage?.restore(pyodide.FS);
  unpack(new Uint8Array(await first));
  pyodide.runPython("import sys; sys.path.insert(0, '/app')");
  table = pyodide.pyimport("vade.faces.browser.starting").start(tab, root.href, assets.pathname);
  post({ home: await table.open() });
}

onmessage = ({ data: { id, asked, body } }) => {
  if (!asked) return table.hang_up(id);
  table.answer(id, asked, pyodide.toPy(body)).catch(console.error).then(() => post({ id, ended: true }));
};
start().catch((error) => postMessage({ broken: String(error) }));
