// A tap's sheet is fetched when it is wanted. It is ready to type in, and closes when you leave it.
import { tell } from "./drawing.js";
import { parse } from "../morph.js";

const PATIENCE = 15000; // ms
const sheet = () => document.getElementById("sheet");
let wanted; // the button whose sheet is on its way

async function open(form, button) {
  const address = new URL(form.action);
  address.search = new URLSearchParams([...new FormData(form), [button.name, button.value]]);
  (wanted = button).ariaBusy = "true";
  const asked = fetch(address, { headers: { "X-Live": "1" }, signal: AbortSignal.timeout?.(PATIENCE) });
  const html = await asked.then((answer) => (answer.ok ? answer.text() : null)).catch(() => null);
  button.ariaBusy = null;
  if (wanted !== button || !sheet()) return;
  const fresh = html && parse(html).querySelector("#sheet[open]");
  if (!fresh) return tell(html ? "That can no longer be done." : "The table does not answer. Try again.", { briefly: true });
  sheet().replaceChildren(...fresh.childNodes);
  button.focus({ preventScroll: true }); // to come back to
  sheet().show();
  // With a choice to make first, a phone's keyboard would hide it.
  if (!button.matches(".name-tap") && !sheet().querySelector(".actions")) typeIn(sheet());
}

function typeIn(part) {
  const first = part.querySelector("input:not([type=hidden]), select, textarea");
  first?.focus({ preventScroll: true });
  if (first?.type === "text") first.select();
}

function leave() {
  wanted = null;
  sheet()?.close();
}

// A table on the local network is no secure context, so it may have no clipboard to ask.
async function copy(fold) {
  const box = fold.querySelector("textarea"), summary = fold.querySelector("summary");
  let copied = await navigator.clipboard?.writeText(box.value).then(() => true, () => false);
  if (!copied) {
    fold.open = true;
    box.select();
    copied = document.execCommand("copy");
  }
  if (!copied) return;
  fold.open = false;
  summary.focus();
  summary.textContent = document.getElementById("announcer").textContent = "Copied";
  summary.dataset.held = "";
  setTimeout(() => {
    summary.textContent = "Copy";
    delete summary.dataset.held;
  }, 2000);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.getAttribute("id") === "tap") {
    event.preventDefault();
    open(form, event.submitter);
  } else if (form.closest("#sheet") && form.elements.follows) {
    // No drawing touches a sheet, and yet it follows the scene that is drawn around it.
    form.elements.follows.value = document.getElementById("tap-set").elements.follows.value;
  } else if (event.submitter?.closest("#sheet")) leave();
}, true);
// Nothing half typed waits in what has been closed.
document.addEventListener("close", ({ target }) => {
  if (target !== sheet() || target.open) return;
  for (const form of target.querySelectorAll("form")) form.reset();
  target.replaceChildren();
}, true);
document.addEventListener("toggle", ({ target }) => {
  if (target.matches(".further[open]") && document.activeElement === target.firstElementChild) typeIn(target);
}, true);
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  leave();
  document.getElementById("answer")?.remove();
});
document.addEventListener("click", (event) => {
  const { target } = event;
  if (!target.closest("#sheet, #word")) leave();
  if (target.matches("#answer .close")) event.preventDefault();
  if (!target.closest("#answer") || target.matches(".close")) document.getElementById("answer")?.remove();
  if (target.matches("[data-copies]:not([open]) > summary")) {
    event.preventDefault();
    copy(target.parentNode);
  }
});
