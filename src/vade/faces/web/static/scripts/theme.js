// Runs before the page is drawn, so that it never starts in the wrong theme.
document.documentElement.classList.add("scripted");
try {
  const media = { light: "all", dark: "not all" }[localStorage.theme];
  if (media) document.getElementById("light").media = media;
} catch {
  // Storage is barred, so a switch lasts for one page.
}
