// The words under the board, with their rings and legend. A proof can be read a step at a time.

import { drawRings, follow } from "./board.js";
import { $, add, write } from "./page.js";

let note = {};
let place = 0; // 0 shows the whole note, and 1 its first step.

export function drawNote(game) {
  const isNew = game.message !== note.message;
  if (isNew) place = $("note").scrollTop = 0;
  note = game;
  write("caveat", caveatOf(game));
  drawPlace();
  if (isNew) followNote();
}

/** Tell of trouble, above the note. */
export function drawNotice(text) {
  write("notice", text);
  if (text) $("note").scrollTop = 0;
}

function caveatOf(game) {
  if (!game.odds || game.status !== "playing") return "";
  if (!game.running) return "The odds appear after the first click, which is always safe.";
  if (game.estimated) return "These odds are estimates.";
  return game.no_guess ? "On a no-guess board, only odds of 0 and 100 are exact." : "";
}

function drawPlace() {
  const { steps = [], mines = [], target } = note;
  const { message = "", clues = [], cells = [] } = steps[place - 1] ?? note;
  const rings = { target: target ? [target] : [], clue: clues, mine: mines, step: cells };
  write("message", message);
  drawRings(rings);
  $("legend").replaceChildren();
  for (const [ring, ringed] of Object.entries(rings)) {
    if (ringed.length) add($("legend"), "li", { className: ring, textContent: note.legend[ring] });
  }
  $("step").hidden = steps.length < 2;
  write("step", place ? `Step ${place} of ${steps.length} ›` : `${steps.length} steps ›`);
}

/** Scroll the board to what the note is about. */
function followNote() {
  const cell = place ? note.steps[place - 1].cells[0] : note.target;
  if (cell) follow(cell);
}

matchMedia("(orientation: portrait)").onchange = followNote;
$("step").onclick = () => {
  place = (place + 1) % (note.steps.length + 1);
  drawPlace();
  followNote();
};
