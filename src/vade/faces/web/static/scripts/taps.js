// What a tap opens is ready to type in, and closes when you leave it. Copy takes one tap.

const opened = () => [...document.querySelectorAll(".tap[open]")];

function close(tap) {
  if (tap.contains(document.activeElement)) tap.querySelector("summary").focus();
  tap.open = false;
}

// Nothing half typed waits in what has been closed.
function toggled({ target }) {
  if (!target.matches(".tap, .further")) return;
  if (!target.open) {
    for (const fold of target.querySelectorAll(".further")) fold.open = false;
    for (const form of target.querySelectorAll("form")) form.reset();
    return;
  }
  target.closest(".tap").querySelector(".sheet").scrollIntoView({ block: "nearest" });
  if (target.querySelector("[aria-invalid]") || document.activeElement !== target.firstElementChild) return;
  // Under a name there is a choice to make first, and a phone's keyboard would hide it.
  const first = !target.matches(".name-tap") && !target.querySelector(".tap-buttons") && target.querySelector("input:not([type=hidden]), select, textarea");
  if (!first) return;
  first.focus({ preventScroll: true });
  if (first.type === "text") first.select();
}

// A table on the local network is no secure context, so it may have no clipboard to ask.
async function copy(fold) {
  const box = fold.querySelector("textarea"), summary = fold.querySelector("summary");
  let copied = await navigator.clipboard?.writeText(box.value).then(() => true, () => false);
  if (!copied) {
    fold.open = true;
    box.select();
    copied = document.execCommand("copy");
  }
  if (!copied) return;
  fold.open = false;
  summary.focus();
  summary.textContent = document.getElementById("announcer").textContent = "Copied";
  summary.dataset.held = "";
  setTimeout(() => {
    summary.textContent = "Copy";
    delete summary.dataset.held;
  }, 2000);
}

document.addEventListener("toggle", toggled, true);
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  opened().forEach(close);
  document.getElementById("answer")?.remove();
});
document.addEventListener("click", (event) => {
  const { target } = event;
  for (const tap of opened()) if (!tap.contains(target)) close(tap);
  if (target.matches(".dismiss")) event.preventDefault();
  if (!target.closest("#answer") || target.matches(".dismiss")) document.getElementById("answer")?.remove();
  if (target.matches("[data-copies]:not([open]) > summary")) {
    event.preventDefault();
    copy(target.parentNode);
  }
});
