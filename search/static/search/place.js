// Keeps the searcher's place when the page changes under them: focus, scroll, what is unfolded.

const CONTROLS = "button, a[href], summary, input:not([type=hidden]), select";
const ROWS = "[data-region=results] .paper";

// Names a control in a way that survives an update.
export function place(control) {
  const region = control.closest("[data-region]");
  const paper = control.closest("[data-paper]")?.dataset.paper;
  return {
    region: region?.dataset.region,
    key: keyOf(control),
    paper,
    position: region ? [...region.querySelectorAll(CONTROLS)].indexOf(control) : 0,
  };
}

function keyOf(control) {
  return control.id || (control.dataset.stay ?? control.value ?? control.textContent);
}

function regionOf(root, { region }) {
  return [...root.querySelectorAll("[data-region]")].find((each) => each.dataset.region === region);
}

function find(scope, { key, paper }) {
  return [...(scope?.querySelectorAll(CONTROLS) ?? [])].find(
    (each) => keyOf(each) === key && each.closest("[data-paper]")?.dataset.paper === paper,
  );
}

// The same control or, if it has gone, whatever now stands nearest to where it stood.
function successor(root, from) {
  const region = regionOf(root, from);
  const controls = [...(region?.querySelectorAll(CONTROLS) ?? [])];
  const inTray = [...root.querySelectorAll(".chip")].find((chip) => chip.value === from.key);
  return (
    find(region, from) ??
    inTray ??
    controls[Math.min(from.position, controls.length - 1)] ??
    root.querySelector(".tray") ??
    root.querySelector("#search-text")
  );
}

const foldKey = (fold) => `${fold.dataset.unfold} ${fold.closest("[data-paper]")?.dataset.paper}`;

// Read just before the swap, because the searcher may have moved on since they pressed.
export function currentView(root, from) {
  const active = document.activeElement;
  const hasMoved = root.contains(active) && active.matches(CONTROLS);
  const focus = hasMoved ? place(active) : from;
  return {
    focus,
    takesFocus: root.contains(active) || active === document.body,
    top: find(regionOf(root, focus), focus)?.getBoundingClientRect().top,
    scroll: scrollY,
    across: root.querySelector(".map")?.scrollLeft,
    typed: root.querySelector("#search-text").value,
    unfolded: new Set([...root.querySelectorAll("details[open]:not(.trail)")].map(foldKey)),
  };
}

export function restore(root, view) {
  root.querySelector("#search-text").value = view.typed;
  root.querySelector(".map")?.scrollTo(view.across ?? 0, 0);
  for (const fold of root.querySelectorAll("details")) {
    if (view.unfolded.has(foldKey(fold))) fold.open = true;
  }

  scrollTo(scrollX, view.scroll);
  const control = successor(root, view.focus);
  const isSame = keyOf(control) === view.focus.key && !control.closest(".tray");
  // A ticked control stays under the pointer, whatever has changed above it.
  if (isSame && control.matches(".mark") && view.top !== undefined) {
    scrollBy(0, control.getBoundingClientRect().top - view.top);
  }
  if (view.takesFocus) control.focus({ preventScroll: true });
}

export function shownPapers(root) {
  return new Set([...root.querySelectorAll(ROWS)].map((row) => row.dataset.paper));
}

export function markArrivals(root, before) {
  for (const row of root.querySelectorAll(ROWS)) {
    if (before.has(row.dataset.paper)) continue;
    const badge = document.createElement("span");
    badge.className = "badge accent arrival";
    badge.textContent = root.dataset.newText;
    row.querySelector(".byline").prepend(badge);
  }
}
