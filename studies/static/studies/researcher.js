// Small conveniences on researchers' pages. Listeners are on the document, to outlast live updates.

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", async (event) => {
  if (event.target.matches("[data-print]")) print();
  if (event.target.matches("[data-tick]")) {
    for (const box of document.querySelectorAll(event.target.dataset.tick)) box.checked = true;
  }
  if (!event.target.matches("[data-copy]")) return;

  const button = event.target;
  const field = button.previousElementSibling;
  field.select();
  // Without HTTPS there is no clipboard, and the link stays selected for copying by hand.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
});
