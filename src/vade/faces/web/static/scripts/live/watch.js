// A page empties once its link no longer opens it.
import { parse } from "../morph.js";
import { PUT_AWAY, follow } from "./stream.js";

// In place: to load another page would cancel the form that is fetching the GM's new link.
export function empty(refusal = "") {
  const page = parse(refusal), main = document.querySelector("main"), why = page.querySelector("main") ?? page.body;
  if (main.innerHTML !== why.innerHTML) main.replaceChildren(...why.childNodes);
  document.getElementById("announcer")?.replaceChildren();
  document.querySelector("[aria-label=Handouts]")?.remove(); // which names characters
  document.title = "vade";
}

// For a page with no scene to follow. Its forms will work again if its campaign is reopened.
export function watch() {
  if (!document.querySelector("base")) return; // it was opened by no link
  follow(new URL("watch", document.baseURI), {
    refused: (status, text) => status !== PUT_AWAY && empty(text),
  });
}
