// Every page works without this. It adds the theme switch, live scenes, and odds as you type.
import "./live.js";
import { morph, parse } from "./morph.js";

const root = document.documentElement;
const theme = document.getElementById("theme");
const editor = document.getElementById("editor");
let timer, asking;

theme.ariaPressed = root.classList.contains("light");
theme.onclick = () => {
  theme.ariaPressed = root.classList.toggle("light");
  localStorage.theme = root.classList.contains("light") ? "light" : "dark";
};

// A form that comes back opens where it was being worked on.
function returnTo(control) {
  const at = control?.dataset.at;
  const action = editor.getAttribute("action").split("#")[0];
  editor.setAttribute("action", at ? `${action}#${at}` : action);
}

document.addEventListener("change", ({ target }) => {
  if (!("sends" in target.dataset)) return;
  const load = document.getElementById("load");
  load.dataset.at = target.dataset.at ?? "";
  load.click();
});

async function preview() {
  asking?.abort(); // which cancels the solve that it was waiting for
  const { signal } = (asking = new AbortController());
  const fields = [...new FormData(editor)].filter(([name]) => !/^_(file|paste|pick)\./.test(name));
  const action = new URL(editor.getAttribute("action"), document.baseURI);
  const answer = fetch(action, { method: "POST", body: new URLSearchParams(fields), signal });
  const html = await answer.then((got) => got.text()).catch(() => "");
  const page = parse(html);
  if (signal.aborted || !page.getElementById("preview")) return;
  for (const id of ["preview", "headline"]) morph(document.getElementById(id), page.getElementById(id));
}

function total(list) {
  const ticked = [...list.querySelectorAll(":checked")];
  const sum = ticked.reduce((all, box) => all + Number(box.dataset.worth ?? 0), 0);
  list.querySelector("output").value = sum < 0 ? sum : `+${sum}`;
}

editor?.addEventListener("submit", (event) => returnTo(event.submitter));
editor?.addEventListener("input", ({ target }) => {
  if (target.closest(".checklist")) total(target.closest(".checklist"));
  if (!document.getElementById("preview") || target.name.startsWith("_")) return;
  clearTimeout(timer);
  timer = setTimeout(preview, 150);
});
