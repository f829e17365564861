// The first script of every page in the frame. The shell takes over its requests.
parent.adopt(window);

// For the Share page.
document.addEventListener("change", ({ target }) => target.closest("[data-redraws]")?.submit());
document.addEventListener("click", async ({ target }) => {
  if (target.id !== "copy-address") return;
  const box = document.getElementById("address");
  box.select();
  await navigator.clipboard.writeText(box.value);
  target.textContent = "Copied";
});
