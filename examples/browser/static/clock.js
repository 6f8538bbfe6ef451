// The timer. It counts on from the server's last word, for as long as the server is there.

import { write } from "./page.js";

let banked = 0; // Seconds.
let since = null; // When counting began, or null while it stands still.

const elapsed = () => banked + (since === null ? 0 : (performance.now() - since) / 1000);

export function setClock(seconds, running) {
  banked = seconds;
  since = running ? performance.now() : null;
  draw();
}

export function stopClock() {
  setClock(elapsed(), false);
}

function draw() {
  const seconds = Math.floor(elapsed());
  write("time", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
}

setInterval(draw, 250);
