// A scene's page: it follows the server's stream, and sends moves without leaving.
import { MADE, WITHDRAWN, pause, post } from "./delivery.js";
import { clearTold, live, refuse, show, tell } from "./drawing.js";
import { morph, parse } from "../morph.js";
import { Outbox } from "./outbox.js";
import { wake } from "./retry.js";
import * as returning from "./returning.js";
import { follow } from "./stream.js";
import * as typing from "./typing.js";
import { empty } from "./watch.js";
import * as writing from "./writing.js";

const [main, offline, delivery] = ["main", "offline", "delivery"].map((id) => document.getElementById(id));
const DOUBLE_TAP = 400, SLOW = 1500, SLOW_DRAWING = 3000, SLOW_ODDS = 15000; // ms
const IN_DOUBT = "Your move may not have been sent: the table does not answer. This will say when it does.";
const outbox = new Outbox({ settled, changed });
let shown, arrived, drawn, slow, lastTap, aiming = 0;

export function play() {
  const whole = [...main.childNodes]; // to come back to, if a closed campaign is opened again
  follow(new URL(live.dataset.events, document.baseURI), {
    drawn(html) {
      if (!live.isConnected) main.replaceChildren(...whole);
      offline.hidden = true;
      if (html === shown && "connected" in live.dataset) return returning.look(live);
      shown = html;
      live.dataset.connected = "";
      wake();
      show(parse(html).body);
      returning.look(live);
      arrived?.();
      const aimed = live.querySelector("[data-aims]");
      if ([...(aimed?.elements ?? [])].some((each) => typing.has(each) && each.name !== "dice") && !live.ariaBusy) aim(aimed);
    },
    away: () => (offline.hidden = false),
    lost() {
      offline.hidden = document.hidden || !live.isConnected;
      delete live.dataset.connected;
    },
    mayBeWanted: () => live.querySelector("[data-wanted]"),
    gone: () => empty(), // at once, since the answer that says why may never come
    refused(status, text) {
      offline.hidden = true;
      empty(text);
    },
    over() {
      empty();
      location.replace(document.baseURI);
    },
  });
  returning.begin(live);
  writing.begin(live);
  live.addEventListener("submit", submit);
  live.addEventListener("click", once);
  live.addEventListener("input", ({ target }) => typing.note(target));
  live.addEventListener("reset", ({ target }) => typing.forget(target));
  live.addEventListener("change", ({ target }) => {
    if (target.form && "aims" in target.form.dataset && target.name !== "dice") aim(target.form);
  });
  addEventListener("beforeunload", (event) => delivery.hidden || event.preventDefault());
}

function request(form, button, more = {}) {
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.set(button.name, button.value);
  for (const [name, value] of Object.entries(more)) body.set(name, value);
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  return { address: new URL(action, document.baseURI), body };
}

function submit(event) {
  const form = event.target;
  if (!("live" in form.dataset)) return;
  event.preventDefault();
  const move = { ...request(form, event.submitter), form, isAnswer: Boolean(form.closest("#waiting")) };
  const isBusy = outbox.waiting.length > 0;
  if (outbox.inDoubt) return tell("No other move can be made until the table answers.", { briefly: true });
  const isRepeat = "chat" in form.dataset ? isBusy && !move.body.get("text") : outbox.has(move);
  if (isRepeat) return tell("That move has already been sent.", { briefly: true });
  if (!isBusy) clearTold();
  aiming++;
  drawn = new Promise((resolve) => (arrived = resolve));
  returning.caughtUp();
  const said = writing.goesWith(form), post = said?.elements.text.value;
  const takeBacks = [form, said].filter(Boolean).map(typing.send);
  outbox.add({ ...move, post, takeBack: () => takeBacks.forEach((each) => each()) });
}

function settled({ form, post, takeBack }, answer) {
  if (answer.status === MADE) {
    if (outbox.inDoubt) tell("Your move did arrive.", { briefly: true });
    clear(form);
    if (post || form.closest("#talk")) writing.saveDrafts();
    return;
  }
  if (answer.status === WITHDRAWN) tell("Your move was not sent. Make it again.");
  else if (live.isConnected) refuse(answer.text);
  arrived(); // no drawing is to come
  takeBack();
  typing.restore();
}

function clear(form) {
  if ("chat" in form.dataset || !typing.reset(form)) return;
  for (const fold of [form.querySelector("details"), form.closest("details")]) {
    if (fold?.contains(document.activeElement)) fold.querySelector("summary").focus();
    if (fold) fold.open = false;
  }
  form.closest("dialog")?.close();
}

async function changed() {
  const count = outbox.waiting.length;
  clearTimeout(slow);
  delivery.textContent = outbox.inDoubt ? IN_DOUBT : count > 1 ? `Sending your ${count} moves…` : "Sending your move…";
  delivery.className = outbox.inDoubt ? "alert" : "";
  if (count > 1 || outbox.inDoubt || !count) delivery.hidden = !count;
  else slow = setTimeout(() => (delivery.hidden = false), SLOW);
  if (!count) await Promise.race([drawn, pause(SLOW_DRAWING)]);
  live.ariaBusy = outbox.waiting.length ? "true" : null;
  const isWriting = typing.has(document.activeElement) || document.activeElement.closest("[data-chat]");
  if (!live.ariaBusy && !isWriting) live.querySelector("#die")?.focus();
}

async function aim(form) {
  const turn = ++aiming, { address, body } = request(form, null, { do: "preview" });
  const page = parse((await post(address, body, SLOW_ODDS))?.text ?? "");
  if (turn !== aiming || !page.getElementById("aimed")) return;
  for (const id of ["aimed", form.getAttribute("id")]) {
    morph(document.getElementById(id), page.getElementById(id));
  }
}

// The next move's button may be under the finger before a double tap has ended.
function once(event) {
  const button = event.target.closest("button");
  if (!button?.form?.matches("[data-live]") || !event.detail) return;
  const touched = event.pointerType === "touch" || matchMedia("(hover: none)").matches;
  const { left, right, top, bottom } = lastTap?.box ?? {}, { clientX: x, clientY: y } = event;
  const isThere = left <= x && x <= right && top <= y && y <= bottom && scrollY === lastTap.scrollY;
  if (isThere && (event.detail > 1 || (touched && event.timeStamp - lastTap.at < DOUBLE_TAP))) {
    event.preventDefault();
    tell("A double tap counts once.", { briefly: true });
  } else lastTap = { at: event.timeStamp, box: button.getBoundingClientRect(), scrollY };
}
