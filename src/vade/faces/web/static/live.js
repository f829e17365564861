// A scene's page: it follows the server's stream, and sends moves without leaving.
import { Delivery, MADE, WITHDRAWN, pause, post } from "./delivery.js";
import { morph, parse } from "./morph.js";
import { follow } from "./stream.js";

const live = document.getElementById("live");
const offline = document.getElementById("offline");
const DOUBLE_TAP = 400, SLOW = 1500, SLOW_ODDS = 15000, READING = 8000; // ms
const SENDING = "Sending your move…";
const IN_DOUBT = "Your move may not have been sent: the table does not answer. This will say when it does.";
const NOT_SENT = "Your move was not sent. Make it again.";
const LATE = "Your move did arrive.";
let stopListening, arrived, unread, inDoubt = false, tapped = -DOUBLE_TAP, aiming = 0;

function listen() {
  stopListening?.();
  delete live.dataset.connected;
  // A browser allows only six streams to a host, and a phone that sleeps drops its own.
  if (document.hidden) return;
  stopListening = follow(new URL(live.dataset.events, document.baseURI), {
    message(html) {
      offline.hidden = true;
      live.dataset.connected = "";
      retellRefusal();
      show(parse(html).body);
      arrived?.();
    },
    away: () => (offline.hidden = false),
    lost() {
      offline.hidden = false;
      delete live.dataset.connected;
    },
    // The page that says why may never load, so this one is emptied first.
    gone() {
      stopListening();
      live.replaceChildren();
      document.title = "vade";
      document.getElementById("announcer").textContent = "";
      location.replace(document.baseURI);
    },
  });
}

// What has become of the last move. It is outside `live`, so that no drawing wipes it.
function tell(text, { briefly = false } = {}) {
  document.getElementById("delivery")?.remove();
  if (!text) return;
  const isFault = text !== SENDING && text !== LATE;
  const line = Object.assign(document.createElement("p"), { id: "delivery", textContent: text, className: isFault ? "alert" : "" });
  line.setAttribute("role", isFault ? "alert" : "status");
  offline.after(line);
  if (briefly) setTimeout(() => line.remove(), READING);
}

// A drawing from the stream has no refusals, and anyone's move may bring one at any moment.
function retellRefusal() {
  if (unread?.isConnected && !unread.closest("details:not([open])")) tell(unread.textContent, { briefly: true });
  unread = null;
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

function request(form, button, more = {}) {
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.set(button.name, button.value);
  for (const [name, value] of Object.entries(more)) body.set(name, value);
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  return [new URL(action, document.baseURI), body];
}

async function send(form, button) {
  aiming++;
  unread = null;
  const shown = new Promise((resolve) => (arrived = resolve));
  const delivery = new Delivery(...request(form, button));
  tell("");
  const slow = setTimeout(tell, SLOW, SENDING);
  const answer = await delivery.ask();
  clearTimeout(slow);
  if (!answer) return void settle(delivery, form);
  tell("");
  if (answer.status !== MADE) return refuse(answer.text);
  clear(form);
  await Promise.race([shown, pause(3000)]);
  live.querySelector("#die")?.focus();
}

// Either the move or its answer was lost. What was typed stays, unless the move was made.
async function settle(delivery, form) {
  inDoubt = true;
  tell(IN_DOUBT);
  const answer = await delivery.withdraw();
  inDoubt = false;
  if (answer.status === MADE) clear(form);
  tell({ [MADE]: LATE, [WITHDRAWN]: NOT_SENT }[answer.status] ?? reason(parse(answer.text)), { briefly: answer.status === MADE });
}

function clear(form) {
  form.reset();
  for (const fold of [form.closest("details"), form.querySelector("details")]) {
    if (fold?.contains(document.activeElement)) fold.querySelector("summary").focus();
    if (fold) fold.open = false;
  }
  if (!("connected" in live.dataset)) listen();
}

const reason = (page) => (page.querySelector("[role=alert]") ?? page.body).textContent;

function refuse(html) {
  const page = parse(html);
  if (page.getElementById("live")) {
    show(page.getElementById("live"));
    live.querySelector("[aria-invalid]")?.focus();
  } else {
    live.prepend(Object.assign(document.createElement("p"), { className: "alert", role: "alert", textContent: reason(page) }));
  }
  const alert = (unread = live.querySelector("[role=alert]"));
  alert?.scrollIntoView({ block: "nearest" });
  setTimeout(() => {
    if (unread === alert) unread = null;
  }, READING);
}

async function aim(form) {
  const turn = ++aiming;
  const answer = await post(...request(form, null, { do: "preview" }), SLOW_ODDS);
  const page = parse(answer?.text ?? "");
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
  if (inDoubt) return tell(IN_DOUBT); // it is most likely the same move, which must not be made twice
  live.ariaBusy = "true";
  await send(form, event.submitter).finally(() => (live.ariaBusy = null));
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
  addEventListener("online", listen);
  live.addEventListener("submit", submit);
  live.addEventListener("click", once);
  live.addEventListener("change", ({ target }) => {
    if (target.form && "aims" in target.form.dataset && target.name !== "dice") aim(target.form);
  });
}
