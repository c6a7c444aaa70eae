// The map is one stop for the Tab key; the arrow keys move between its topics.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const dots = () => [...document.querySelectorAll(".map a")];

function centre(dot) {
  const { x, y, width, height } = dot.querySelector("circle").getBoundingClientRect();
  return [Math.round(x + width / 2), Math.round(y + height / 2)];
}

function stopAt(stop) {
  for (const dot of dots()) dot.setAttribute("tabindex", dot === stop ? "0" : "-1");
}

function nearest(from, [dx, dy]) {
  const [x, y] = centre(from);
  const costs = dots().map((dot) => {
    const [otherX, otherY] = centre(dot);
    const ahead = (otherX - x) * dx + (otherY - y) * dy;
    const aside = Math.abs((otherX - x) * dy + (otherY - y) * dx);
    return { dot, cost: ahead > 0 ? ahead + 2 * aside : Infinity };
  });
  return costs.reduce((one, other) => (other.cost < one.cost ? other : one), { cost: Infinity }).dot;
}

document.addEventListener("keydown", (event) => {
  const from = event.target.closest(".map a");
  if (!from || !(event.key in DIRECTIONS) || event.altKey) return;
  event.preventDefault();
  const next = nearest(from, DIRECTIONS[event.key]);
  if (!next) return;
  stopAt(next);
  next.focus();
});

function prepare() {
  stopAt(document.querySelector(".map a.chosen") ?? dots()[0]);
}

prepare();
document.addEventListener("search:shown", prepare);
