// Updates the search in place. Every link and form also works without this script.

import "./map.js";
import { currentView, markArrivals, place, restore, shownPapers } from "./place.js";
import { showTrail } from "./trail.js";

const HEADERS = { "HX-Request": "true" };
const PATIENCE_MS = 45_000;
const root = () => document.querySelector("#search:not([data-replay])");
const savedCount = () => root().querySelector("[data-saved-count]");
const announce = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));

const status = Object.assign(document.createElement("p"), { className: "visually-hidden" });
status.setAttribute("role", "status");

// Each action starts from the page that the one before it left, so quick ticks all count.
let queue = Promise.resolve();
function enqueue(action) {
  queue = queue.then(async () => {
    root().setAttribute("aria-busy", "true");
    try {
      await action();
      root().querySelector(".search-offline").hidden = true;
    } catch {
      root().querySelector(".search-offline").hidden = false;
    }
    root().removeAttribute("aria-busy");
  });
}

async function request(url, options = {}) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(url, { headers: HEADERS, cache: "no-store", signal, ...options });
  if (response.redirected) {
    location.assign(response.url);
    return null;
  }
  if (!response.ok) throw new Error(`Status ${response.status}`);
  return response;
}

// `from` is the place to stay at; without one, this is a move to another page.
async function show(address, { from, isHistory = false } = {}) {
  const response = await request(address);
  if (!response) return;
  const html = await response.text();
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("search");
  if (!fresh) return location.assign(address);

  const old = root();
  const before = { papers: shownPapers(old), view: from && currentView(old, from) };
  announce("search:leaving");
  if (!isHistory) {
    history.replaceState({ scroll: scrollY }, "");
    const isSame = fresh.dataset.address === old.dataset.address;
    history[isSame ? "replaceState" : "pushState"]({}, "", fresh.dataset.address);
  }
  old.replaceWith(fresh);
  showTrail(fresh);

  if (from) {
    if (fresh.dataset.view === old.dataset.view) markArrivals(fresh, before.papers);
    restore(fresh, before.view);
  } else {
    arrive(fresh, isHistory);
  }
  status.textContent = summary(fresh);
  announce("search:shown");
}

function arrive(fresh, isHistory) {
  const heading = fresh.querySelector("[data-heading]");
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  if (isHistory) scrollTo(0, history.state?.scroll ?? 0);
  else if (fresh.getBoundingClientRect().top < 0) fresh.scrollIntoView();
}

function summary(fresh) {
  const arrivals = fresh.querySelectorAll(".arrival").length;
  const texts = [...fresh.querySelectorAll(".search-message, [data-heading]")].map((e) => e.innerText);
  return [...texts, arrivals ? `${fresh.dataset.newText}: ${arrivals}` : ""].join(" ");
}

function addressOf(form, extra = []) {
  const filled = [...new FormData(form), ...extra].filter(([, value]) => value !== "");
  return `?${new URLSearchParams(filled)}`;
}

function tick(button) {
  const extra = [[button.name, button.value]];
  const row = button.closest("[data-region=results] .paper");
  if (row && button.name === "tick") extra.push(["at", [...row.parentNode.children].indexOf(row) + 1]);

  const from = button.name === "go" ? undefined : place(button);
  enqueue(() => show(addressOf(document.getElementById("search-state"), extra), { from }));
}

function save(form, button) {
  const change = { paper: button.value, saved: form.id === "search-save" };
  const full = root().querySelector("[data-max-saved]");
  if (full) {
    full.hidden = !change.saved || savedCount().textContent < Number(full.dataset.maxSaved);
    if (!full.hidden) return;
  }

  // A host with a queue of its own takes the change by setting `delivery` to a promise.
  const offer = { ...change, delivery: null };
  announce("search:saving", offer);
  if (offer.delivery) {
    showSaved(change);
    return enqueue(() => offer.delivery);
  }

  const body = new URLSearchParams([...new FormData(form), ["paper", change.paper]]);
  enqueue(async () => {
    if (await request(form.action, { method: "POST", body })) showSaved(change);
  });
}

function showSaved({ paper, saved }) {
  const buttons = [...root().querySelectorAll(".save")].filter((each) => each.value === paper);
  if (buttons[0]?.ariaPressed === String(!saved)) savedCount().textContent -= saved ? -1 : 1;
  for (const each of buttons) {
    each.setAttribute("aria-pressed", saved);
    each.setAttribute("form", saved ? "search-unsave" : "search-save");
  }
  announce("search:saved", { paper, saved });
}

function onSubmit(event) {
  const form = event.target;
  if (!root().contains(form) || "download" in form.dataset) return;
  event.preventDefault();
  if (form.id === "search-state") tick(event.submitter);
  else if (form.method === "post") save(form, event.submitter);
  else {
    const address = addressOf(form);
    enqueue(() => show(address));
  }
}

function onClick(event) {
  const link = event.target.closest("a[href]");
  if (link && "keepsQuery" in link.dataset) {
    const query = document.getElementById("search-text").value;
    link.search = query ? new URLSearchParams({ q: query }) : "";
  }

  const address = link?.getAttribute("href");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!address?.startsWith("?") || !root().contains(link) || opensElsewhere) return;
  event.preventDefault();
  const from = "stay" in link.dataset ? place(link) : undefined;
  enqueue(() => show(address, { from }));
}

if (root()) {
  root().after(status);
  showTrail(root());
  document.addEventListener("submit", onSubmit);
  document.addEventListener("click", onClick);
  document.addEventListener("search:kept", ({ detail }) => showSaved(detail));

  let search = location.search;
  document.addEventListener("search:shown", () => (search = location.search));
  addEventListener("popstate", () => {
    // A jump within the page, such as the skip link's, changes nothing here.
    if (location.search !== search) enqueue(() => show(location.search || "?", { isHistory: true }));
  });
}
