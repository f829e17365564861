// A scene's page: it follows the server's stream, and sends moves without leaving.
import { morph, parse } from "./morph.js";

const live = document.getElementById("live");
const offline = document.getElementById("offline");
const DOUBLE_TAP = 400; // ms
let stream, arrived, tapped = -DOUBLE_TAP, aiming = 0;

function listen() {
  stream?.close();
  // A browser allows only six streams to a host, and a phone that sleeps drops its own.
  if (document.hidden) return;
  stream = new EventSource(new URL(live.dataset.events, document.baseURI));
  stream.onmessage = (event) => {
    offline.hidden = true;
    live.dataset.connected = "";
    show(parse(event.data).body);
    arrived?.();
  };
  stream.addEventListener("gone", () => {
    stream.close();
    location.assign(document.baseURI);
  });
  stream.addEventListener("away", () => (offline.hidden = false));
  stream.onerror = ({ target }) => {
    offline.hidden = false;
    delete live.dataset.connected;
    if (target.readyState === EventSource.CLOSED) setTimeout(() => target === stream && listen(), 3000);
  };
}

function news() {
  const text = (node) => node.textContent.replace(/\s+/g, " ").trim();
  const told = [...live.querySelectorAll(".log > li")].reverse().map((move) => {
    const lines = [...move.querySelectorAll(".said")].map(text).join(" ");
    return [`${move.id} ${lines}`, lines];
  });
  const calls = [...live.querySelectorAll("#prompt, .call, .call-out")].map((node) => [text(node), text(node)]);
  return new Map([...told, ...calls]);
}

function show(fresh) {
  const before = news();
  const focused = live.contains(document.activeElement);
  morph(live, fresh);
  const title = live.querySelector("[data-title]")?.dataset.title;
  if (title) document.title = `${title} · vade`;
  const said = [...news()].filter(([key]) => !before.has(key)).map(([, text]) => text);
  if (said.length) document.getElementById("announcer").textContent = said.slice(-4).join(" ");
  if (focused && (!live.contains(document.activeElement) || document.activeElement.disabled)) {
    live.querySelector("#die, .obvious .go")?.focus({ preventScroll: true });
    if (!live.contains(document.activeElement)) live.querySelector("#prompt")?.focus({ preventScroll: true });
  }
  const aimed = live.querySelector("[data-aims]");
  if (aimed?.querySelector(":checked[type=checkbox]") && !live.ariaBusy) aim(aimed);
}

function post(form, button, more = {}) {
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.set(button.name, button.value);
  for (const [name, value] of Object.entries(more)) body.set(name, value);
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const headers = { "X-Live": "1" };
  return fetch(new URL(action, document.baseURI), { method: "POST", body, headers });
}

async function send(form, button) {
  aiming++;
  const shown = new Promise((resolve) => (arrived = resolve));
  const answer = await post(form, button);
  if (answer.status !== 204) return refuse(await answer.text());
  form.reset();
  for (const fold of [form.closest("details"), form.querySelector("details")]) {
    if (fold?.contains(document.activeElement)) fold.querySelector("summary").focus();
    if (fold) fold.open = false;
  }
  if (stream.readyState !== EventSource.OPEN) listen();
  await Promise.race([shown, new Promise((resolve) => setTimeout(resolve, 3000))]);
  live.querySelector("#die")?.focus();
}

function refuse(html) {
  const page = parse(html);
  if (page.getElementById("live")) {
    show(page.getElementById("live"));
    live.querySelector("[aria-invalid]")?.focus();
    return live.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
  }
  const alert = Object.assign(document.createElement("p"), { className: "alert", role: "alert" });
  alert.textContent = (page.querySelector("[role=alert]") ?? page.body).textContent;
  live.prepend(alert);
}

async function aim(form) {
  const turn = ++aiming;
  const page = parse(await (await post(form, null, { do: "preview" })).text());
  if (turn !== aiming || !page.getElementById("aimed")) return;
  for (const id of ["aimed", form.getAttribute("id")]) {
    morph(document.getElementById(id), page.getElementById(id));
  }
}

async function submit(event) {
  const form = event.target;
  if (!("live" in form.dataset)) return;
  event.preventDefault();
  if (live.ariaBusy) return;
  live.ariaBusy = "true";
  try {
    await send(form, event.submitter);
  } catch {
    offline.hidden = false;
  }
  live.ariaBusy = null;
}

// The next move's button may be under the finger before a double tap has ended.
function once(event) {
  if (!event.target.closest("[data-live] button")) return;
  const touched = event.pointerType === "touch" || (event.detail && matchMedia("(hover: none)").matches);
  if (event.detail > 1 || (touched && event.timeStamp - tapped < DOUBLE_TAP)) event.preventDefault();
  else tapped = event.timeStamp;
}

if (live) {
  listen();
  document.addEventListener("visibilitychange", listen);
  live.addEventListener("submit", submit);
  live.addEventListener("click", once);
  live.addEventListener("change", ({ target }) => {
    if (target.form && "aims" in target.form.dataset && target.name !== "dice") aim(target.form);
  });
}
