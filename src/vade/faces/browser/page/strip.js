// The strip under every page: what is happening, and what has not been saved to a file.

export const [status, progress, take, save, share, alarm] = ["status", "progress", "take", "save", "share", "alarm"].map((id) => document.getElementById(id));
const changes = (count) => `${count} change${count === 1 ? "" : "s"}`;
let hasUnsaved = false, persisting;

export function say(text, ...controls) {
  if (!take.hidden) return; // this tab has been shut out
  if (status.textContent !== text) status.textContent = text;
  for (const control of [progress, take, save, share]) control.hidden = !controls.includes(control);
}

export function warn(text) {
  if (alarm.textContent !== text) Object.assign(alarm, { textContent: text, hidden: !text });
}

export async function sayWhatIsKept({ unsaved: [[, here], ...others], isOver }) {
  if (here) persisting ??= navigator.storage.persist(); // which may ask the user, so nothing waits for it
  const isSafe = alarm.hidden && (await navigator.storage.persisted());
  const elsewhere = others.filter(([, count]) => count).map(([name, count]) => ` ${name} has ${changes(count)} unsaved.`);
  const own = here ? `${isOver ? "The scene is over. " : ""}${changes(here)} not saved to a file.` : "Nothing here is unsaved.";
  say(isSafe ? "Kept in this browser." : own + elsewhere.join(""), save, share);
  save.classList.toggle("primary", !isSafe && here > 0 && (isOver || !alarm.hidden));
  hasUnsaved = here > 0 || elsewhere.length > 0;
}

export async function download(response) {
  const [, plain, encoded] = response.headers.get("Content-Disposition").match(/filename(?:="(.*)"|\*=UTF-8''(.*))/);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: plain ?? decodeURIComponent(encoded) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

addEventListener("beforeunload", (event) => hasUnsaved && !alarm.hidden && event.preventDefault());
addEventListener("storage", ({ key, newValue }) => {
  if (key === "theme") document.getElementById("light").media = newValue === "light" ? "all" : "not all";
});
