// Presses the button or link whose aria-keyshortcuts names the key.

let leaving = false;
// A page restored by the Back button must take keys again.
addEventListener("pageshow", () => (leaving = false));

addEventListener("keydown", (event) => {
  // A held or second key would mark an answer that nobody has read.
  if (leaving || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;

  const target = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (element) => element.getAttribute("aria-keyshortcuts").toLowerCase() === event.key.toLowerCase(),
  );
  if (!target) return;

  event.preventDefault();
  leaving = true;
  target.click();
});
