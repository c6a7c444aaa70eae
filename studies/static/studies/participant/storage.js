// What a run keeps in the browser, shared by its tabs. Each entry has a key of its own, so tabs
// never overwrite each other. Where storage is refused or full, entries last as long as the page.

export class RunStorage {
  #scope;
  #prefix;
  #isForgotten = false;
  #overflow = new Map();

  constructor(scope) {
    this.#scope = scope;
    this.#prefix = `berrypick:run:${scope}:`;
  }

  get(key) {
    return this.#overflow.get(key) ?? attempt(() => JSON.parse(localStorage.getItem(this.#prefix + key)));
  }

  set(key, value) {
    if (this.#isForgotten) return;
    try {
      localStorage.setItem(this.#prefix + key, JSON.stringify(value));
      this.#overflow.delete(key);
    } catch {
      this.#overflow.set(key, value);
    }
  }

  remove(key) {
    this.#overflow.delete(key);
    attempt(() => localStorage.removeItem(this.#prefix + key));
  }

  /** Removes all that is kept about the run, this tab's search trails too, and takes no more. */
  forget() {
    this.#isForgotten = true;
    for (const [key] of this.entries("")) this.remove(key);
    attempt(() => {
      const trails = Object.keys(sessionStorage).filter((key) => key.includes(this.#scope));
      trails.forEach((key) => sessionStorage.removeItem(key));
    });
  }

  /** The [key, value] pairs whose key starts with `kind`. */
  entries(kind) {
    const stored = (attempt(() => Object.keys(localStorage)) ?? [])
      .filter((key) => key.startsWith(this.#prefix))
      .map((key) => key.slice(this.#prefix.length));
    return [...new Set([...stored, ...this.#overflow.keys()])]
      .filter((key) => key.startsWith(kind))
      .map((key) => [key, this.get(key)])
      .filter(([, value]) => value);
  }

  /** Calls back with each value that another tab sets under `kind`. */
  watch(kind, callback) {
    addEventListener("storage", ({ key, newValue }) => {
      if (newValue && key?.startsWith(this.#prefix + kind)) callback(JSON.parse(newValue));
    });
  }
}

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
