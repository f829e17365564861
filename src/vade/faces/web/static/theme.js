// Runs before the page is drawn, so that a light page never starts dark.
document.documentElement.classList.add("scripted");
try {
  document.documentElement.classList.toggle("light", localStorage.theme === "light");
} catch {
  // Storage is barred, so the theme lasts for one page.
}
