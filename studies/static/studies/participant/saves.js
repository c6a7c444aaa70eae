// Takes the search page's saves into the outbox, so that a lost connection loses none.

export function keepSaves({ position, outbox, serverNow }) {
  let revision = 0;
  document.addEventListener("search:saving", ({ detail }) => {
    revision = Math.max(serverNow(), revision + 1);
    outbox.addSave(position, { paper: detail.paper, saved: detail.saved, revision, time: Date.now() });
    detail.delivery = outbox.flush();
  });

  // The server drew the page without them.
  function showWaiting() {
    for (const detail of outbox.savesOf(position)) {
      document.dispatchEvent(new CustomEvent("search:kept", { detail }));
    }
  }
  showWaiting();
  document.addEventListener("search:shown", showWaiting);
}
