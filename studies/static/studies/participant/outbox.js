// Events, drafts and saves wait here, across reloads, until the server has acknowledged them.
// Any tab may send any entry, and more than once: the server keeps each once.

const BATCH_EVENTS = 200;
const BATCH_DRAFTS = 8;
const BATCH_SAVES = 25;
const KEEPALIVE_CHARACTERS = 15_000;
const PATIENCE_MS = 15_000;
const RETRY_MS = 1_500;
// Sending these again cannot help, and the gap that they leave shows in the log.
const MALFORMED = [400, 413];

export class Outbox extends EventTarget {
  #storage;
  #url;
  #stream = crypto.getRandomValues(new Uint32Array(2)).reduce((id, n) => id + n.toString(36), "");
  #count = 0;
  #sending = null;

  constructor(storage, url) {
    super();
    this.#storage = storage;
    this.#url = url;
  }

  addEvent(position, kind, fields = {}) {
    const event = { number: ++this.#count, kind, time: Date.now(), ...fields };
    const stream = this.#stream;
    this.#storage.set(`event:${stream}:${event.number}`, { position, stream, event });
  }

  addDraft(position, draft) {
    this.#storage.set(`draft:${position}:${draft.item}`, { position, draft });
  }

  addSave(position, save) {
    this.#storage.set(`save:${save.revision}:${save.paper}`, { position, save });
  }

  /** The saves of a step that the server has yet to acknowledge, oldest first. */
  savesOf(position) {
    return this.#saves().flatMap(([, entry]) => (entry.position === position ? [entry.save] : []));
  }

  /** Whether a draft or a save of an earlier step is still waiting. */
  isBehind(position) {
    return [...this.#drafts(), ...this.#saves()].some(([, entry]) => entry.position < position);
  }

  get isEmpty() {
    return this.#nextBatch() === null;
  }

  /** Sends all that is waiting. Resolves to whether the server could be reached. */
  flush() {
    this.#sending ??= this.#sendAll().finally(() => (this.#sending = null));
    return this.#sending;
  }

  /** Resolves once the server holds everything. */
  async drain() {
    while (!(await this.flush())) await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }

  /** Asks where the run is. Resolves to whether the server could be reached. */
  async poll() {
    return (await this.#request({})) !== null;
  }

  /** One last try as the page goes. Whatever is unacknowledged stays for the next page. */
  flushNow() {
    const batch = this.#nextBatch();
    if (batch) this.#send(batch);
  }

  async #sendAll() {
    for (let batch = this.#nextBatch(); batch; batch = this.#nextBatch()) {
      const status = await this.#send(batch);
      if (status === null) return false;
      // This browser no longer holds the run. What waits is kept, in case it does again.
      if (status === 404) break;
    }
    return true;
  }

  #drafts() {
    return this.#storage.entries("draft:").filter(([, entry]) => !entry.sent);
  }

  #saves() {
    return this.#storage.entries("save:").sort(([, a], [, b]) => a.save.revision - b.save.revision);
  }

  #nextBatch() {
    const drafts = this.#drafts();
    const saves = this.#saves();
    const events = this.#storage.entries("event:");
    const first = (drafts[0] ?? saves[0] ?? events[0])?.[1];
    if (!first) return null;

    const { position } = first;
    const stream = first.stream ?? this.#stream;
    return {
      position,
      stream,
      drafts: drafts.filter(([, entry]) => entry.position === position).slice(0, BATCH_DRAFTS),
      saves: saves.filter(([, entry]) => entry.position === position).slice(0, BATCH_SAVES),
      events: events
        .filter(([, entry]) => entry.stream === stream && entry.position === position)
        .sort(([, a], [, b]) => a.event.number - b.event.number)
        .slice(0, BATCH_EVENTS),
    };
  }

  async #send({ position, stream, drafts, saves, events }) {
    const body = JSON.stringify(
      {
        position,
        stream,
        sent: Date.now(),
        events: events.map(([, entry]) => entry.event),
        drafts: drafts.map(([, entry]) => entry.draft),
        saves: saves.map(([, entry]) => entry.save),
      },
      (_, value) => value?.toWellFormed?.() ?? value,
    );
    const status = await this.#request({
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body,
      keepalive: body.length < KEEPALIVE_CHARACTERS,
    });

    if (status === 200 || MALFORMED.includes(status)) {
      for (const [key] of [...events, ...saves]) this.#storage.remove(key);
      for (const [key, entry] of drafts) {
        const isLatest = this.#storage.get(key)?.draft.revision === entry.draft.revision;
        if (isLatest) this.#storage.set(key, { ...entry, sent: true });
      }
    }
    return status;
  }

  /** Resolves to the status, or to null if it is worth trying again. */
  async #request(options) {
    try {
      const response = await fetch(this.#url, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
      if (response.status === 200) {
        // A Wi-Fi sign-in page answers 200 too, but is not this JSON.
        const state = await response.json();
        if (typeof state.now !== "number") throw new Error("not the study's server");
        this.dispatchEvent(new CustomEvent("state", { detail: state }));
        return 200;
      }
      if ([404, ...MALFORMED].includes(response.status)) return response.status;
      if (response.status === 429) return null;
    } catch {
      // Reported below, like a server's error.
    }
    this.dispatchEvent(new Event("unreachable"));
    return null;
  }
}
