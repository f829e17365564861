// The Plan page asks in the background, so that the work can be watched and cancelled.
import { parse } from "../morph.js";
import { bringIntoView, watched } from "./working.js";

const main = document.getElementById("main");
let asking, subject, shown = location.search;

async function open(address) {
  asking?.abort();
  subject = address.searchParams.get("of");
  const { signal } = (asking = new AbortController());
  const answer = fetch(address, { signal }).then((got) => got.text()).catch(() => "");
  const page = parse(await watched(answer, asking));
  if (signal.aborted) return;
  if (!page.getElementById("plan")) return location.assign(address); // which says what is wrong
  history.pushState(null, "", address);
  shown = location.search;
  document.title = page.title;
  main.replaceChildren(...page.getElementById("main").childNodes);
  const found = document.getElementById("found");
  (found ?? main).focus({ preventScroll: true });
  bringIntoView(found);
}

if (document.getElementById("plan")) {
  main.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (form.method !== "get" || submitter?.name === "csv") return;
    event.preventDefault();
    open(new URL(`plan?${new URLSearchParams(new FormData(form))}`, document.baseURI));
  });
  main.addEventListener("click", (event) => {
    const tab = event.target.closest(".tabs a");
    if (!tab || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const address = new URL(tab.href), asked = address.searchParams;
    if (subject && subject !== asked.get("of")) { // another was chosen, and its page has yet to come
      asked.set("of", subject);
      asked.delete("whom");
    }
    open(address);
  });
  addEventListener("popstate", () => location.search !== shown && location.reload());
}
