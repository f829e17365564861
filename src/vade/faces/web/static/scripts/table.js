// Every page works without this. It adds the theme switch and live scenes.
import "./live/taps.js";
import { play } from "./live/live.js";
import { watch } from "./live/watch.js";

if (document.getElementById("live")) play();
else watch();

const theme = document.getElementById("theme");
const light = document.getElementById("light");
const isLight = () => matchMedia(light.media).matches;

theme.ariaPressed = isLight();
matchMedia("(prefers-color-scheme: light)").onchange = () => (theme.ariaPressed = isLight());
theme.onclick = () => {
  light.media = isLight() ? "not all" : "all";
  theme.ariaPressed = isLight();
  localStorage.theme = isLight() ? "light" : "dark";
};

document.addEventListener("change", ({ target }) => {
  if (!("sends" in target.dataset)) return;
  const load = document.getElementById("load");
  load.dataset.at = target.dataset.at ?? "";
  load.click();
});
