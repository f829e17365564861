// What has been typed and not yet sent outlasts every drawing of the scene.

const kept = document.getElementById("kept");
const typed = new Map(); // each such control, and its `place`

const isTick = (control) => ["checkbox", "radio"].includes(control.type);
const isText = (control) => !isTick(control) && !control.options;
export const has = (control) => typed.has(control);

// Talk and the GM's own moves are the same in any scene. The rest is for one scene and one mover.
function place(control) {
  if (control.closest("#talk, #gm")) return "";
  return `${control.closest("[data-title]")?.id} ${control.closest(".turn")?.id}`;
}

export function note(control) {
  if (control.form) typed.set(control, place(control));
}

// What is typed in a form is now on its way. This gives a function that takes it back.
export function send(form) {
  const sent = [...typed].filter(([control]) => control.form === form);
  forget(form);
  if (!("chat" in form.dataset)) return () => sent.forEach(([control, at]) => typed.set(control, at));
  // The box is free for the next line at once.
  const box = form.elements.text, line = box.value;
  box.value = "";
  return () => {
    const now = document.getElementById(box.id) ?? [...typed.keys()].find(({ id }) => id === box.id) ?? box;
    now.value = [line, now.value].filter(Boolean).join(" ");
    typed.set(now, "");
  };
}

export function forget(form) {
  for (const control of form.elements) typed.delete(control);
}

// Empty a form but for what has been typed since it was sent. True if that is nothing.
export function reset(form) {
  const since = [...form.elements].filter((control) => typed.has(control));
  const was = since.map(({ value, checked, selectionStart, selectionEnd }) => ({ value, checked, selectionStart, selectionEnd }));
  form.reset();
  since.forEach((control, at) => copy(was[at], control));
  return !since.length;
}

function copy(from, to) {
  if (isTick(to)) to.checked = from.checked;
  else to.value = from.value;
  if (from.selectionStart != null) to.setSelectionRange(from.selectionStart, from.selectionEnd);
  note(to);
}

// Whatever a drawing has taken away goes into the same control of the new one or, failing that, on show.
export function restore(focused) {
  for (const [control, at] of [...typed]) {
    const form = document.getElementById(control.form?.getAttribute("id"));
    const twin = [...(form?.elements ?? [])].find((each) => isSame(each, control));
    if (control.isConnected || !twin || place(twin) !== at) continue;
    typed.delete(control);
    copy(control, twin);
    if (!isText(twin) || twin.value) unfold(twin);
    if (control === focused) twin.focus({ preventScroll: true });
  }
  const homeless = [...typed.keys()].filter((control) => !control.isConnected && isText(control));
  const text = homeless.map(({ value }) => value).filter(Boolean).join("\n");
  kept.querySelector("textarea").value = text;
  kept.hidden = !text;
}

// Dice were rolled for one turn, and must not slip into a later one.
function isSame(fresh, old) {
  if (fresh.name !== old.name || fresh.type === "hidden" || old.name === "dice") return false;
  return !isTick(old) || fresh.value === old.value;
}

export function unfold(node) {
  for (let fold = node; (fold = fold.parentNode.closest("details")); ) fold.open = true;
}

kept?.querySelector("button").addEventListener("click", () => {
  for (const control of [...typed.keys()]) if (!control.isConnected) typed.delete(control);
  restore();
});
