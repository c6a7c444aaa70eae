// Ties a run's page to the server: the log, the drafts, the clock, and moving on.

import { forgetSentDrafts, keepDrafts } from "./drafts.js";
import { observe } from "./observer.js";
import { Outbox } from "./outbox.js";
import { keepSaves } from "./saves.js";
import { RunStorage } from "./storage.js";
import { foldTaskIfNarrow } from "./task.js";
import { showTimeLeft } from "./timer.js";

const SEND_EVERY_MS = 3_000;
const POLL_EVERY_MS = 20_000;

const { scope, runUrl, syncUrl, step, revisions } = JSON.parse(
  document.getElementById("run-settings").textContent,
);
const storage = new RunStorage(scope);
const outbox = new Outbox(storage, syncUrl);
const form = document.querySelector("[data-step]");
const log = form && observe((kind, fields) => outbox.addEvent(step.position, kind, fields));

let deadline = step?.deadline;
let clockOffset = step ? step.now - Date.now() : 0;
let heardAt = Date.now();
let unreachableSince = null;
let isMovingOn = false;

const serverNow = () => Date.now() + clockOffset;

/** Submits a form once the server holds everything that came before it. */
async function submitAfterSending(submitted) {
  if (isMovingOn) return;
  isMovingOn = true;
  log?.leave();
  await outbox.drain();
  submitted.submit();
}

function follow(state) {
  clockOffset = state.now - Date.now();
  heardAt = Date.now();
  if (!step || isMovingOn) return;

  deadline = state.deadline;
  if (state.position !== step.position || state.waiting !== step.waiting) {
    isMovingOn = true;
    location.replace(runUrl);
  }
}

function showConnection(isReachable) {
  document.querySelector("[data-offline]").hidden = isReachable;
  if (!isReachable) {
    unreachableSince ??= Date.now();
  } else if (unreachableSince !== null) {
    log?.log("offline", { value: Math.max(0, Date.now() - unreachableSince) });
    unreachableSince = null;
  }
}

async function keepTime() {
  if (deadline && !isMovingOn) {
    showTimeLeft(deadline - serverNow());
    const isOver = () => deadline && serverNow() >= deadline;
    document.querySelector("main").inert = isOver();
    // Only the server can say that time is up. A hidden tab waits, so that the next step's clock
    // does not start while nobody is there.
    if (isOver() && !document.hidden && (await outbox.poll()) && isOver()) submitAfterSending(form);
  }
  setTimeout(keepTime, 1000);
}

function keepInTouch() {
  const isDue = unreachableSince !== null || Date.now() - heardAt > POLL_EVERY_MS;
  if (!outbox.isEmpty) outbox.flush();
  else if (step && isDue && !document.hidden) outbox.poll();
}

outbox.addEventListener("state", ({ detail }) => {
  showConnection(true);
  follow(detail);
});
outbox.addEventListener("unreachable", () => showConnection(false));
addEventListener("offline", () => showConnection(false));
addEventListener("online", keepInTouch);

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-after-sending]")) return;
  event.preventDefault();
  submitAfterSending(event.target);
});

document.addEventListener("visibilitychange", () => {
  if (document.hidden) outbox.flushNow();
  else if (step) outbox.poll();
});
addEventListener("pagehide", () => {
  log?.leave();
  outbox.flushNow();
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// When one tab moves on, the others follow.
storage.watch("shown", () => step && outbox.poll());
storage.set("shown", { position: step?.position, waiting: step?.waiting });
// The computer has gone to a lab's next participant, who must not find this tab.
storage.watch("released", () => {
  storage.forget();
  location.replace("about:blank");
});

forgetSentDrafts(storage, step?.position);
if (form) keepDrafts({ form, position: step.position, revisions, storage, outbox, serverNow });
if (form) keepSaves({ position: step.position, outbox, serverNow });
if (!form) outbox.flush();
// Notes and saves that were held up belong on this page.
if (step && outbox.isBehind(step.position)) outbox.drain().then(() => location.replace(runUrl));
foldTaskIfNarrow(window);
setInterval(keepInTouch, SEND_EVERY_MS);
keepTime();
