// The controls. The page only draws what the server sends: it knows no rules, and sees no mines.

import { drawBoard, goTo } from "./board.js";
import { setClock, stopClock } from "./clock.js";
import { Connection } from "./connection.js";
import { drawNote, drawNotice } from "./note.js";
import { $, write } from "./page.js";

// In milliseconds.
const PAUSE = 120; // Between the moves of Automate.
const PAUSE_AFTER_GUESS = 1000; // Long enough to read it.
const SETTLING = 500; // A board that changes unasked takes no click until it has been seen.

const MIDDLE = 1; // The mouse button.

const levels = [...document.querySelectorAll("[data-level]")];
const server = new Connection({
  answer: draw,
  notice: drawNotice,
  stale: () => (settledAt = performance.now() + SETTLING),
  cut: stopClock,
});

let settledAt = 0;
let automation = null; // A token for the run of Automate that is under way.

function draw(game) {
  const isOver = game.status !== "playing";
  write("mines", String(game.mines_left));
  write("headline", isOver ? `${game.speaker === "ai" ? "AI" : "You"} ${game.status}` : "");
  $("headline").className = game.status;
  // Not `disabled`, which would drop the keyboard's focus.
  for (const id of ["hint", "ai-move", "automate"]) $(id).setAttribute("aria-disabled", isOver);
  setClock(game.seconds, game.running);
  drawChoices(game);
  drawBoard(game.tiles);
  drawNote(game);
}

// Moves

function move(action, body = {}, isStillMeant = () => true) {
  return server.post(action, (game) => game.status === "playing" && isStillMeant(game) && body);
}

/** Open or flag the cell of an event. On a number it chords. `only` limits it to some cells. */
function click(event, { flag, only }) {
  const button = event.target.closest("td")?.firstChild;
  if (!button) return;
  event.preventDefault();
  const { row, col } = button;
  const stateIn = (game) => (game.tiles[row][col].face === "open" ? "open" : "closed");
  const seen = server.game;
  if ((only && only !== stateIn(seen)) || performance.now() < settledAt) return;
  // While the click waits its turn, a new game may begin, or its cell become a number and chord.
  const isStillMeant = (game) => game.game_id === seen.game_id && stateIn(game) === stateIn(seen);
  move("click", { row, col, flag }, isStillMeant);
}

async function askForHint() {
  if (await move("hint")) goTo(server.game.target);
}

async function automate() {
  const token = Symbol("run");
  const isMine = () => automation === token;
  setAutomation(token);
  while ((await move("ai-move", {}, isMine)) && server.game.status === "playing") {
    const guessed = ["calculated", "random"].includes(server.game.kind);
    await new Promise((wake) => setTimeout(wake, guessed ? PAUSE_AFTER_GUESS : PAUSE));
  }
  if (isMine()) setAutomation(null);
}

function setAutomation(token) {
  automation = token;
  write("automate", token ? "Stop" : "Automate");
}

// New games

/** `change` is given the game when this call's turn comes, so that quick choices add up. */
async function startGame(change = () => ({})) {
  setAutomation(null);
  await server.post("new", async (game) => {
    if (game.running && !server.isGone && !(await isGivenUp())) return null;
    const { level, no_guess, difficulty } = { ...game, ...change(game) };
    return { level, no_guess, difficulty: no_guess ? difficulty : "any" };
  });
  if (server.game) drawChoices(server.game); // The list shows a choice even if nothing came of it.
}

function isGivenUp() {
  const dialog = $("confirm");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "new")));
}

function drawChoices(game) {
  for (const each of levels) each.setAttribute("aria-pressed", each.dataset.level === game.level);
  $("no-guess").setAttribute("aria-checked", game.no_guess);
  $("difficulty").disabled = !game.no_guess;
  $("difficulty").value = game.difficulty;
}

// Switches

/** Make a button a switch that outlasts a reload. A new tab begins as the last was left. */
function keepSwitch(id, attribute, onChange) {
  const set = (isOn) => {
    $(id).setAttribute(attribute, isOn);
    sessionStorage[id] = localStorage[id] = isOn;
    onChange?.(isOn);
  };
  set((sessionStorage[id] ?? localStorage[id]) === "true");
  $(id).onclick = () => set($(id).getAttribute(attribute) !== "true");
}

function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if ($("confirm").open || event.target === $("difficulty")) return;
  const key = event.key.toUpperCase();
  if (key === "F") click(event, { flag: true, only: "closed" });
  else document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`)?.click();
}

const onBoard = (type, listener) => $("board").addEventListener(type, listener);
onBoard("click", (event) => click(event, { flag: $("flag-mode").matches("[aria-checked=true]") }));
onBoard("contextmenu", (event) => click(event, { flag: true, only: "closed" }));
onBoard("auxclick", (event) => event.button === MIDDLE && click(event, { only: "open" }));
onBoard("mousedown", (event) => event.button === MIDDLE && event.preventDefault()); // No scrolling.
document.addEventListener("keydown", pressKey);
for (const each of levels) each.onclick = () => startGame(() => ({ level: each.dataset.level }));
$("no-guess").onclick = () => startGame((game) => ({ no_guess: !game.no_guess }));
$("difficulty").onchange = ({ target: { value } }) => startGame(() => ({ difficulty: value }));
$("reset").onclick = () => startGame();
$("hint").onclick = askForHint;
$("ai-move").onclick = () => move("ai-move");
$("automate").onclick = () => (automation ? setAutomation(null) : automate());
keepSwitch("flag-mode", "aria-checked");
keepSwitch("odds", "aria-pressed", (isOn) => {
  server.wantsOdds = isOn;
  server.refresh(); // At the start, this is what fetches the game.
});
