// Saves each field as it is typed in, and keeps the run's tabs showing the same text.

const PREFIX = "answer-";

export function keepDrafts({ form, position, revisions, storage, outbox, serverNow }) {
  function restore({ position: at, draft }) {
    const field = form.elements[PREFIX + draft.item];
    if (at !== position || !field || draft.revision <= (revisions[draft.item] ?? 0)) return;
    revisions[draft.item] = draft.revision;
    field.value = draft.text;
  }

  storage.entries("draft:").forEach(([, entry]) => restore(entry));
  storage.watch("draft:", restore);

  form.addEventListener("input", ({ target }) => {
    if (!target.name?.startsWith(PREFIX)) return;
    const item = target.name.slice(PREFIX.length);
    revisions[item] = Math.max(serverNow(), (revisions[item] ?? 0) + 1);
    outbox.addDraft(position, { item, text: target.value, revision: revisions[item] });
  });
}

/** Forgets the drafts of other steps that the server already holds. */
export function forgetSentDrafts(storage, position) {
  for (const [key, entry] of storage.entries("draft:")) {
    if (entry.sent && entry.position !== position) storage.remove(key);
  }
}
