// Long work shows its progress and a Cancel, and then its answer.

const EVERY = 300; // milliseconds between looks at the progress
let current;

// Show the progress of the work that `controller` can abort, until `answer` has come.
export async function watched(answer, controller) {
  const box = document.getElementById("working");
  const bar = box.querySelector("progress");
  current = controller;
  bar.removeAttribute("value");
  box.querySelector("button").onclick = () => controller.abort(); // the server then stops solving
  const timer = setInterval(async () => {
    box.hidden = false;
    const done = await fetch("plan/progress").then((got) => got.json()).catch(() => 0);
    if (done && current === controller) bar.value = done;
  }, EVERY);
  try {
    return await answer;
  } finally {
    clearInterval(timer);
    if (current === controller) box.hidden = true;
  }
}

export function bringIntoView(part) {
  const top = part?.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight * 0.6) part.scrollIntoView({ block: part.offsetHeight > innerHeight / 2 ? "start" : "center" });
}
