// The steps of a search, kept by this tab, each a link back to its state.

const MAX_STEPS = 200;

function remember({ trail, step, address }) {
  const key = `trail:${trail}`;
  let steps = [];
  try {
    steps = JSON.parse(sessionStorage.getItem(key)) ?? [];
    // Turning a page, or coming back to a step, is not a new step.
    const id = identity(address);
    if (step && !steps.some((each) => each.id === id) && steps.at(-1)?.step !== step) {
      steps = [...steps, { id, step, address }].slice(-MAX_STEPS);
      sessionStorage.setItem(key, JSON.stringify(steps));
    }
  } catch {
    // Storage is full or switched off: searching goes on without a longer trail.
  }
  return steps;
}

function identity(address) {
  const params = new URLSearchParams(address);
  if (params.has("item")) return `${params.get("view")} ${params.get("item")}`;
  for (const name of ["page", "at", "more"]) params.delete(name);
  return params.toString();
}

export function showTrail(root) {
  const trail = root.querySelector(".trail");
  if (!trail) return;

  const steps = remember(root.dataset);
  const here = identity(root.dataset.address);
  trail.hidden = steps.length === 0;
  trail.querySelector(".count").textContent = steps.length;
  trail.querySelector("ol").replaceChildren(
    ...steps.map(({ id, step, address }) => {
      const link = Object.assign(document.createElement("a"), { href: address, textContent: step });
      if (id === here) link.setAttribute("aria-current", "step");
      const item = document.createElement("li");
      item.append(link);
      return item;
    }),
  );
}

document.addEventListener("click", (event) => {
  for (const trail of document.querySelectorAll(".trail[open]")) {
    if (!trail.contains(event.target)) trail.open = false;
  }
});

document.addEventListener("keydown", (event) => {
  const trail = event.key === "Escape" && event.target.closest(".trail[open]");
  if (!trail) return;
  trail.open = false;
  trail.querySelector("summary").focus();
});
