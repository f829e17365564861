// The boxes that posts are written in: they grow, and what is in them outlasts a reload.
import { recall, remember } from "../memory.js";
import * as typing from "./typing.js";

const controls = () => document.querySelectorAll("#talk :is(textarea, select):enabled");

export function saveDrafts() {
  remember("drafts", Object.fromEntries([...controls()].map(({ id, value }) => [id, value])));
}

// For browsers that lack the styles' `field-sizing`.
export function grow() {
  for (const box of document.querySelectorAll("#talk textarea")) {
    if (!box.value) box.style.height = "";
    else if (!CSS.supports("field-sizing: content") && box.scrollHeight > box.clientHeight) box.style.height = `${box.scrollHeight + 2}px`;
  }
}

// The Say form, if what is in it is to go with a move that is made from this `form`.
export function goesWith(form) {
  const tick = document.querySelector("#with-move:checked");
  return tick?.form.elements.text.value.trim() && !form.closest("#talk") ? tick.form : null;
}

export function begin(live) {
  const drafts = recall("drafts");
  for (const control of controls()) {
    if (!drafts[control.id] || control.value) continue;
    control.value = drafts[control.id];
    typing.note(control);
    typing.unfold(control);
  }
  grow();
  live.addEventListener("input", ({ target }) => {
    if (!target.closest("#talk")) return;
    saveDrafts();
    grow();
  });
  live.addEventListener("keydown", (event) => {
    const { target, key, shiftKey, ctrlKey, metaKey, isComposing } = event;
    if (key !== "Enter" || shiftKey || isComposing || !target.matches("#talk textarea")) return;
    // A phone has no Shift+Enter to begin a paragraph with.
    if (!(ctrlKey || metaKey || ("enterSends" in target.dataset && !matchMedia("(pointer: coarse)").matches))) return;
    event.preventDefault();
    target.form.querySelector("button").click();
  });
}
