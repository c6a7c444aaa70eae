// Reports what the server cannot see. docs/reference/events.md describes each event.

const RESULT = "[data-paper][data-rank]";
const SHORTEST_VIEW_MS = 100;
const SHORTEST_HOVER_MS = 300;
const PAUSE_MS = 400;
const TYPING_INTERVAL_MS = 5_000;

/** Starts observing. Returns `log`, for further events, and `leave`, which ends the stream. */
export function observe(record) {
  let hasLeft = false;
  let isHidden = false;
  // Nothing follows "hide" or "leave", so a stream that ends in one is known to be whole.
  const log = (kind, fields) => hasLeft || isHidden || record(kind, fields);

  const views = new Durations("view", SHORTEST_VIEW_MS, log);
  const hovers = new Durations("hover", SHORTEST_HOVER_MS, log);
  const results = watchResults(views, hovers);

  function noteVisibility() {
    if (document.hidden === isHidden) return;
    if (document.hidden) {
      results.stop();
      log("hide");
      isHidden = true;
    } else {
      isHidden = false;
      log("show");
      results.start();
    }
  }

  log("enter", windowSize());
  results.start();
  noteVisibility();
  document.addEventListener("visibilitychange", noteVisibility);
  document.addEventListener("search:leaving", results.stop);
  document.addEventListener("search:shown", results.start);
  watchWindow(log);
  watchUnfolding(log);

  function leave() {
    if (hasLeft) return;
    results.stop();
    record("leave");
    hasLeft = true;
  }
  return { log, leave };
}

class Durations {
  #open = new Map();

  constructor(kind, shortest, log) {
    Object.assign(this, { kind, shortest, log });
  }

  begin(element) {
    if (!this.#open.has(element)) this.#open.set(element, [performance.now(), about(element)]);
  }

  end(element) {
    if (!this.#open.has(element)) return;
    const [start, fields] = this.#open.get(element);
    const value = Math.round(performance.now() - start);
    this.#open.delete(element);
    if (value >= this.shortest) this.log(this.kind, { ...fields, value });
  }

  endAll() {
    [...this.#open.keys()].forEach((element) => this.end(element));
  }
}

function watchResults(views, hovers) {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, intersectionRatio, intersectionRect } of entries) {
        const isInView = intersectionRatio >= 0.5 || intersectionRect.height >= innerHeight / 2;
        if (isInView) views.begin(target);
        else views.end(target);
      }
    },
    { threshold: [0, 0.1, 0.25, 0.5] },
  );

  document.addEventListener("pointerover", ({ target, pointerType }) => {
    const result = target.closest?.(RESULT);
    if (result && pointerType !== "touch") hovers.begin(result);
  });
  document.addEventListener("pointerout", ({ target, relatedTarget }) => {
    const result = target.closest?.(RESULT);
    if (result && !result.contains(relatedTarget)) hovers.end(result);
  });

  return {
    start: () => document.querySelectorAll(RESULT).forEach((result) => observer.observe(result)),
    stop() {
      observer.disconnect();
      views.endAll();
      hovers.endAll();
    },
  };
}

function watchWindow(log) {
  addEventListener("focus", () => log("focus"));
  addEventListener("blur", () => log("blur"));

  onPause("resize", () => log("resize", windowSize()));
  onPause("scroll", () => {
    const reached = (scrollY + innerHeight) / document.documentElement.scrollHeight;
    log("scroll", { page: pageId(), value: Math.max(0, Math.min(100, Math.round(100 * reached))) });
  });

  let typedAt = -Infinity;
  document.addEventListener("input", ({ target }) => {
    if (performance.now() - typedAt < TYPING_INTERVAL_MS) return;
    typedAt = performance.now();
    log("type", { text: fieldName(target) });
  });
  document.addEventListener("paste", ({ target, clipboardData }) => {
    log("paste", { text: fieldName(target), value: [...clipboardData.getData("text")].length });
  });
}

function onPause(type, callback) {
  let timer;
  addEventListener(type, () => {
    clearTimeout(timer);
    timer = setTimeout(callback, PAUSE_MS);
  });
}

function windowSize() {
  return { value: innerWidth, text: `${innerWidth}x${innerHeight}` };
}

function watchUnfolding(log) {
  // A click, unlike "toggle", is never fired by a script that restores what was open.
  document.addEventListener("click", ({ target }) => {
    const details = target.closest?.("summary")?.parentElement;
    if (details?.matches("[data-unfold]")) log(details.open ? "fold" : "unfold", about(details));
  });
}

function about(element) {
  const { paper = "", rank } = element.closest("[data-paper]")?.dataset ?? {};
  return { page: pageId(), paper: paper.slice(0, 1000), rank: rank ? Number(rank) : null };
}

function pageId() {
  return document.querySelector("[data-page-id]")?.dataset.pageId ?? "";
}

function fieldName(element) {
  return (element.name ?? "").replace(/[^\w-]/g, "").slice(0, 48);
}
