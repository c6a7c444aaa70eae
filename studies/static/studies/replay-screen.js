// The participant's window, at its own size and place on the page, shrunk to fit if need be.

import { foldTaskIfNarrow } from "./participant/task.js";

const fitting = new ResizeObserver(([{ target }]) => {
  const frame = target.querySelector("iframe");
  const scale = Math.min(1, target.clientWidth / frame.width);
  frame.style.scale = scale;
  frame.style.marginBottom = `${(scale - 1) * frame.height}px`;
});

export async function showScreen(stage) {
  const frame = stage.querySelector("iframe");
  fitting.disconnect();
  if (!frame) return;

  const marks = JSON.parse(stage.querySelector("#marks").textContent);
  fitting.observe(frame.parentElement);
  const { URL: address, readyState } = frame.contentDocument;
  if (address !== "about:srcdoc" || readyState !== "complete") {
    await new Promise((resume) => frame.addEventListener("load", resume, { once: true }));
  }

  const view = frame.contentWindow;
  view.document.body.inert = true;
  foldTaskIfNarrow(view);
  markPapers(view.document, marks);
  const height = view.document.documentElement.scrollHeight;
  view.scrollTo({ top: (height * marks.scrolled) / 100 - view.innerHeight, behavior: "instant" });
}

// Unfolds what the participant had unfolded, and outlines the paper that this moment is about.
function markPapers(page, { unfolded, subject }) {
  for (const result of page.querySelectorAll("[data-paper]")) {
    const details = result.querySelector("details[data-unfold]");
    if (details) details.open = unfolded.includes(result.dataset.paper);
    if (result.dataset.paper === subject) result.style.outline = "2px solid var(--accent)";
  }
}
