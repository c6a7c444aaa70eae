// Steps through a run's timeline. Without this script, each moment is an ordinary link.

import { showScreen } from "./replay-screen.js";

const LONGEST_PAUSE = 5000;
const SHORTEST_PAUSE = 250;

const player = document.querySelector(".player");
const timeline = document.querySelector(".timeline");
const stage = document.getElementById("stage");
const moments = [...document.querySelectorAll(".timeline a")];

let current = moments.findIndex((moment) => moment.hasAttribute("aria-current"));
let playing = false;
let timer;
let loading;

function markTimeline() {
  timeline.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const moment = moments[current];
  moment.setAttribute("aria-current", "true");
  timeline.scrollTop = moment.offsetTop - timeline.clientHeight / 2;
  slider.value = current;
  slider.ariaValueText = player.querySelector("output").value = moment.textContent.trim();
}

async function show(index) {
  clearTimeout(timer);
  current = Math.min(Math.max(index, 0), moments.length - 1);
  markTimeline();

  loading?.abort();
  const { signal } = (loading = new AbortController());
  const address = moments[current].href;
  try {
    const response = await fetch(address, { signal, headers: { "HX-Target": "stage" }, cache: "no-store" });
    if (!response.ok || response.redirected) return location.assign(address);
    stage.innerHTML = await response.text();
  } catch (error) {
    if (signal.aborted) return;
    stage.textContent = "The server cannot be reached. Choose the moment again to retry.";
    return setPlaying(false);
  }
  history.replaceState(null, "", address);
  await showScreen(stage);
  if (!playing || signal.aborted) return;

  stage.scrollIntoView();
  waitForNext();
}

function waitForNext() {
  if (current === moments.length - 1) return setPlaying(false);
  const gap = moments[current + 1].dataset.time - moments[current].dataset.time;
  const pause = gap / player.querySelector("select").value;
  timer = setTimeout(() => show(current + 1), Math.min(Math.max(pause, SHORTEST_PAUSE), LONGEST_PAUSE));
}

function setPlaying(on) {
  clearTimeout(timer);
  playing = on;
  player.querySelector("[data-play]").textContent = on ? "Pause" : "Play";
  if (on) show(current === moments.length - 1 ? 0 : current + 1);
}

const slider = player?.querySelector("input");
if (player) {
  player.hidden = false;
  slider.max = moments.length - 1;
  markTimeline();
  showScreen(stage);

  slider.addEventListener("input", () => show(slider.valueAsNumber));
  player.addEventListener("click", ({ target }) => {
    if (target.matches("[data-move]")) show(current + Number(target.dataset.move));
    if (target.matches("[data-play]")) setPlaying(!playing);
  });
  timeline.addEventListener("click", (event) => {
    const moment = event.target.closest("a");
    if (!moment || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(moments.indexOf(moment));
  });
  document.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move && !event.altKey && !event.target.matches("input, select, .table-wrap")) show(current + move);
  });
}
