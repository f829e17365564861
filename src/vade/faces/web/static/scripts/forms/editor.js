// A scene's form: the odds as you type, a known character's figures at once, and Back.
import { morph, parse } from "../morph.js";
import { bringIntoView, watched } from "./working.js";

const editor = document.getElementById("editor");
const LOCAL = /^_(file|paste)\./; // not sent until a button is pressed
const PICKS = /^_(pick|bestiary)\./;
let timer, asking, filling, tuning, editedSince = new Set();

const texts = () => [...new FormData(editor)].filter(([name]) => !LOCAL.test(name));
const address = () => new URL(editor.getAttribute("action").split("#")[0], document.baseURI);

async function ask(fields, signal) {
  const answer = fetch(address(), { method: "POST", body: new URLSearchParams(fields), signal });
  return parse(await answer.then((got) => got.text()).catch(() => ""));
}

async function preview() {
  if (filling) return; // which brings the odds too
  asking?.abort(); // which cancels the solve that it was waiting for
  const { signal } = (asking = new AbortController());
  const page = await ask(texts().filter(([name]) => !PICKS.test(name)), signal);
  if (signal.aborted || !page.getElementById("preview")) return;
  for (const part of editor.querySelectorAll("#preview, #headline, small[id^=set-], .checklist, [data-previews]")) {
    if (page.getElementById(part.id)) morph(part, page.getElementById(part.id));
  }
  editor.querySelectorAll(".checklist").forEach(total);
}

// Have the server draw the form afresh from these fields, and keep whatever is typed meanwhile.
async function redraw(fields, action) {
  asking?.abort();
  filling?.abort();
  const mine = (filling = new AbortController());
  editedSince = new Set();
  editor.ariaBusy = "true";
  const answer = ask([...fields, ["do", action]], mine.signal);
  const fresh = (await (action === "tune" ? watched(answer, mine) : answer)).getElementById("editor");
  if (filling !== mine) return;
  filling = editor.ariaBusy = null;
  if (!fresh) return;
  morph(editor, fresh);
  for (const control of editor.elements) {
    if (!editedSince.has(control) && !LOCAL.test(control.name)) reset(control);
  }
  editor.querySelectorAll(".checklist").forEach(total);
  remember();
  if (editedSince.size) preview();
}

async function tune() {
  forgetTuning();
  const done = redraw(texts(), "tune");
  tuning = filling;
  await done;
  bringIntoView(document.querySelector("#tuned > *")?.parentNode);
}

// What was tuned, or is being tuned, is about the scene as it was.
function forgetTuning() {
  tuning?.abort();
  document.getElementById("tuned")?.replaceChildren();
}

function reset(control) {
  if (["checkbox", "radio"].includes(control.type)) control.checked = control.defaultChecked;
  else if (control.options) for (const option of control.options) option.selected = option.defaultSelected;
  else if ("defaultValue" in control && control.value !== control.defaultValue) control.value = control.defaultValue;
}

// The browser would bring back some of the fields on Back, and none of the rows.
function remember() {
  try {
    history.replaceState({ fields: texts() }, "", address().href + location.hash);
  } catch {
    // too large a herd, or too many keys too fast: Back then opens the form afresh
  }
}

function total(list) {
  const ticked = [...list.querySelectorAll(":checked")];
  const sum = ticked.reduce((all, box) => all + Number(box.dataset.worth ?? 0), 0);
  list.querySelector("output").value = sum < 0 ? sum : `+${sum}`;
}

// A form that comes back opens where it was being worked on.
function returnTo(control) {
  const at = control?.dataset.at;
  const action = editor.getAttribute("action").split("#")[0];
  editor.setAttribute("action", at ? `${action}#${at}` : action);
}

// A group that is not ticked is left out, with whatever was typed in it.
function useGroupOf({ name }) {
  const tick = editor.querySelector(`[type=checkbox][name="${name.replace(/[^.]*$/, "_on")}"]`);
  if (!tick || tick.name === name) return;
  tick.checked = true;
  editedSince.add(tick);
}

function edited(event) {
  const { target } = event;
  forgetTuning();
  if (!PICKS.test(target.name)) editedSince.add(target);
  useGroupOf(target);
  if (target.closest(".checklist")) total(target.closest(".checklist"));
  const isChosen = !event.inputType || event.inputType === "insertReplacementText"; // from its list
  if ("casts" in target.dataset && isChosen) return redraw(texts(), "fill");
  clearTimeout(timer);
  timer = setTimeout(() => {
    remember();
    if (document.getElementById("preview") && !target.name.startsWith("_")) preview();
  }, 150);
}

if (editor) {
  if (history.state?.fields) redraw(history.state.fields.filter(([name]) => name !== "once"), "load");
  else remember();
  editor.addEventListener("input", edited);
  editor.addEventListener("change", ({ target }) => {
    const isNewName = "casts" in target.dataset && target.list && target.value !== target.defaultValue;
    if (isNewName) redraw(texts(), "fill");
  });
  editor.addEventListener("submit", (event) => {
    if (event.submitter?.value === "tune") {
      event.preventDefault();
      return tune();
    }
    clearTimeout(timer);
    remember();
    returnTo(event.submitter);
  });
}
