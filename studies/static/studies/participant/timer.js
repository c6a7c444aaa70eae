// Shows the time left: in whole minutes, so as not to hurry anyone, until the last one.
// It only shows it. The deadline is the server's.

export function showTimeLeft(milliseconds) {
  const timer = document.querySelector("[data-timer]");
  const warning = document.querySelector("[data-last-minute]");
  if (!timer) return;

  const seconds = Math.ceil(milliseconds / 1000);
  const isSoon = seconds <= 60;
  let text = timer.dataset.minutes.replace("#", Math.ceil(seconds / 60));
  if (isSoon) text = timer.dataset.seconds.replace("#", seconds);
  if (seconds <= 0) text = timer.dataset.over;

  setText(timer, text);
  setText(warning, isSoon ? warning.dataset.lastMinute : "");
  timer.classList.toggle("soon", isSoon);
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
