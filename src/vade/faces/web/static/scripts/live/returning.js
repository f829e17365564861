// For someone who comes and goes: when each post was made, what is new, and whether they are wanted.
import { recall, remember } from "../memory.js";

const LONG_AWAY = 300000; // ms
const icon = document.querySelector("link[rel=icon]"), usualIcon = icon.href;
let unseen = [], isBack = true, calledFor;

// A phone's browser has the name but throws. With no permission yet, this shows nothing.
const canNotify = (() => {
  try {
    return isSecureContext && Boolean(Notification.permission === "granted" || new Notification(""));
  } catch {
    return false;
  }
})();
const notifies = () => canNotify && Notification.permission === "granted" && Boolean(recall("notify").on);

// Add to a drawing what only this browser knows.
export function dress(drawn) {
  for (const time of drawn.querySelectorAll("time")) {
    const at = new Date(time.dateTime), now = new Date();
    const day = at.toDateString() === now.toDateString() ? {} : { weekday: "short", day: "numeric", month: "short" };
    const year = at.getFullYear() === now.getFullYear() ? undefined : "numeric";
    time.textContent = at.toLocaleString([], { ...day, year, hour: "numeric", minute: "2-digit" });
  }
  for (const entry of drawn.querySelectorAll("#log li")) entry.classList.toggle("new", unseen.includes(entry.id));
  const button = drawn.querySelector("#notify");
  if (button) Object.assign(button, { hidden: !canNotify, textContent: notifies() ? "Stop notifying me" : "Notify me" });
}

// The reader has the latest drawing before them. If they have been away, lead them to what is new.
export function look(live) {
  const scene = live.querySelector("[data-title]")?.id, entries = [...live.querySelectorAll("#log li")];
  if (document.hidden || !entries.length || location.search) return;
  const seen = recall("seen"), last = entries.findIndex(({ id }) => id === seen[scene]);
  if (isBack && seen.at) {
    const news = last < 0 ? entries : entries.slice(0, last);
    unseen = news.map(({ id }) => id);
    dress(live);
    // In mid-play, a glance at another tab must not scroll the moves away.
    const matters = Date.now() - seen.at > LONG_AWAY || news.some((entry) => entry.querySelector(".post"));
    // A phone's move is always in view. A laptop's is at the top, so that page moves no more than it must.
    const block = matchMedia("(min-width: 56rem)").matches ? "nearest" : "start";
    if (matters && !location.hash) news.at(-1)?.scrollIntoView({ block });
  }
  isBack = false;
  remember("seen", { [scene]: entries[0].id, at: Date.now() });
}

export function caughtUp() {
  unseen = [];
}

// The tab's title and icon and, once for each thing that they are wanted for, any notification.
export function call(live) {
  const title = live.querySelector("[data-title]")?.dataset.title;
  const wanted = live.querySelector(":not(:disabled) > #live #log")?.dataset.wanted;
  if (title) document.title = `${wanted ? "● Your move · " : ""}${title} · vade`;
  icon.href = wanted ? new URL("icon-wanted.svg", usualIcon) : usualIcon;
  if (wanted && wanted !== calledFor && notifies() && !document.hasFocus()) {
    new Notification("Your move", { body: title, tag: "vade" }).onclick = () => focus();
  }
  calledFor = wanted;
}

export function begin(live) {
  dress(live);
  call(live);
  look(live);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && !isBack) remember("seen", { at: Date.now() });
    isBack = true;
  });
  live.addEventListener("click", async ({ target }) => {
    if (target.id !== "notify") return;
    remember("notify", { on: !notifies() && (await Notification.requestPermission()) === "granted" });
    dress(live);
    if (Notification.permission === "denied") target.textContent = "This browser has blocked notifications";
  });
}
