// Where a browser lets go of a run: it sends what it still holds, and then keeps nothing.

import { Outbox } from "./outbox.js";
import { RunStorage } from "./storage.js";

const { scope, syncUrl, isOver } = JSON.parse(document.getElementById("run-settings").textContent);
const storage = new RunStorage(scope);
// A withdrawn run has no address to send to.
const outbox = syncUrl && new Outbox(storage, syncUrl);

async function letGo(signal) {
  await outbox?.drain();
  storage.set(signal, {});
  storage.forget();
}

document.querySelector("[data-next-participant]")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  await letGo("released");
  event.target.submit();
});

function showSending(isSending) {
  document.querySelector("[data-sending]").hidden = !isSending;
  document.querySelector("[data-outcome]").hidden = isSending;
}

if (isOver) {
  showSending(outbox?.isBehind(Infinity));
  await letGo("shown");
  showSending(false);
}
