// On a phone the task stands above the search, where it would push every result off the screen.

export function foldTaskIfNarrow(view) {
  const task = view.document.querySelector("[data-task]");
  if (task && !view.matchMedia("(min-width: 60rem)").matches) task.open = false;
}
