// Drawing a scene afresh, with nothing lost: not the focus, what is typed, or an unread refusal.
import { morph, parse } from "../morph.js";
import { call, dress } from "./returning.js";
import * as typing from "./typing.js";
import { grow } from "./writing.js";

export const live = document.getElementById("live");
const told = document.getElementById("told");
const READING = 8000; // ms
let unread;

const text = (node) => node.textContent.replace(/\s+/g, " ").trim();

export function tell(words, { briefly = false } = {}) {
  for (const line of [...told.children]) if (line.textContent === words) line.remove();
  const line = Object.assign(document.createElement("p"), { textContent: words, className: "alert" });
  line.setAttribute("role", "alert");
  line.append(Object.assign(document.createElement("button"), { className: "close", ariaLabel: "Close", onclick: () => line.remove() }));
  told.append(line);
  if (briefly) setTimeout(() => line.remove(), READING);
}

export function clearTold() {
  unread = null;
  told.replaceChildren();
}

function news() {
  const logged = [...live.querySelectorAll(".log > li")].reverse().map((move) => {
    const lines = [...move.querySelectorAll(".said")].map(text).join(" ");
    return [`${move.id} ${lines}`, lines];
  });
  const calls = [...live.querySelectorAll("#prompt, .call, .call-out")].map((node) => [text(node), text(node)]);
  return new Map([...logged, ...calls]);
}

export function show(fresh) {
  // A drawing from the stream has no refusals, and anyone's move may bring one at any moment.
  if (unread?.isConnected && !unread.closest("details:not([open]), dialog")) tell(text(unread), { briefly: true });
  unread = null;
  const before = news(), focused = document.activeElement, hadFocus = live.contains(focused);
  dress(fresh);
  morph(live, fresh);
  typing.restore(focused);
  grow();
  call(live);
  const said = [...news()].filter(([key]) => !before.has(key)).map(([, words]) => words);
  if (said.length) document.getElementById("announcer").textContent = said.slice(-4).join(" ");
  if (hadFocus && (!live.contains(document.activeElement) || document.activeElement.disabled)) {
    // The keys that were meant for a box that has gone must press no button.
    if (!typing.has(focused)) live.querySelector("#die, .obvious .go")?.focus({ preventScroll: true });
    if (!live.contains(document.activeElement)) live.querySelector("#prompt")?.focus({ preventScroll: true });
  }
}

// Which scene a drawing is of, and at which move.
const moment = (drawn) => `${drawn.querySelector("[data-title]")?.id} ${drawn.querySelector("[name=follows]")?.value}`;

// In its own form if that is of the scene as the page has it. The stream brings any other.
export function refuse(html) {
  const page = parse(html), fresh = page.getElementById("live");
  if (!fresh || moment(fresh) !== moment(live)) return tell(text(page.querySelector("[role=alert]") ?? page.body), { briefly: true });
  const isTyping = typing.has(document.activeElement);
  show(fresh);
  if (!isTyping) live.querySelector("[aria-invalid]")?.focus();
  const alert = (unread = live.querySelector("[role=alert]"));
  alert?.scrollIntoView({ block: "nearest" });
  setTimeout(() => {
    if (unread === alert) unread = null;
  }, READING);
}
