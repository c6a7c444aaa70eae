// The builder works without this script. It hides what does not apply, and guards unsaved work.

const form = document.querySelector("[data-editor]");
const note = document.querySelector("[data-unsaved-note]");
let submitting = false;

function showWhatApplies() {
  for (const part of form.querySelectorAll("[data-kinds]")) {
    const kind = part.closest(".entry").querySelector("select[name$='-kind']").value;
    part.hidden = !part.dataset.kinds.split(" ").includes(kind) && !part.querySelector(".errorlist");
  }
}

// A step's wording is folded away unless it has some, or is nothing without it.
function unfoldWording() {
  for (const kind of form.querySelectorAll("select[name^='steps-'][name$='-kind']")) {
    const details = kind.closest(".entry").querySelector("details");
    const written = [...details.querySelectorAll("input, textarea")].some((field) => field.value);
    details.open ||= written || kind.value === "text";
  }
}

function selectLine(number) {
  const editor = form.elements.yaml;
  const lines = editor.value.split("\n");
  const start = lines.slice(0, number - 1).reduce((length, line) => length + line.length + 1, 0);
  editor.focus();
  editor.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
  editor.scrollTop = ((number - 4) / lines.length) * editor.scrollHeight;
}

if (form) {
  for (const update of [showWhatApplies, unfoldWording]) {
    update();
    form.addEventListener("change", (event) => event.target.matches("select") && update());
  }
  form.addEventListener("input", () => (note.hidden = false));
  form.addEventListener("submit", () => (submitting = true));
  addEventListener("pageshow", () => (submitting = false));
  addEventListener("beforeunload", (event) => note.hidden || submitting || event.preventDefault());

  for (const link of document.querySelectorAll("a[href^='#line-']")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      selectLine(Number(link.hash.replace("#line-", "")));
    });
  }
}
