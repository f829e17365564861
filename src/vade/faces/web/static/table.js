// Every page works without this. It adds the theme switch, live scenes, and odds as you type.
import "./editor.js";
import "./live.js";
import "./plan.js";

const root = document.documentElement;
const theme = document.getElementById("theme");

theme.ariaPressed = root.classList.contains("light");
theme.onclick = () => {
  theme.ariaPressed = root.classList.toggle("light");
  localStorage.theme = root.classList.contains("light") ? "light" : "dark";
};

document.addEventListener("change", ({ target }) => {
  if (!("sends" in target.dataset)) return;
  const load = document.getElementById("load");
  load.dataset.at = target.dataset.at ?? "";
  load.click();
});
