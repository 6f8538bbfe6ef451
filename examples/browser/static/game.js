// The controls. The page only draws what the server sends: it knows no rules, and sees no mines.

import { $, add, drawBoard, follow, goTo } from "./board.js";
import { Connection } from "./connection.js";

// In milliseconds.
const PAUSE = 120; // Between the moves of Automate.
const PAUSE_AFTER_GUESS = 1000; // Long enough to read it.
const REACTION = 500; // Input this soon after the page has changed was meant for the old page.

const SAME_SPOT = 40; // In pixels: how far apart the halves of a double tap may land.
const MIDDLE = 1; // The mouse button.

const server = new Connection({
  answer: draw,
  notice: drawNotice,
  stale: ignoreClicksBriefly,
  cut: () => setClock(elapsed(), false),
});

let ignoreClicksUntil = 0;
let automation = null; // A token for the run of Automate that is under way.
let awaitedHint = null; // The revision of the game that a hint is being worked out for.
let shownMessage = "";
let clock = { seconds: 0, since: null }; // `since` is null while it stands still.

// Drawing

/** Set an element's text if it differs, so that a screen reader does not say it twice. */
function write(id, text) {
  const unbroken = String(text).replace(/(\d,) (\d)/g, "$1\u00a0$2"); // A cell stays on one line.
  if ($(id).textContent !== unbroken) $(id).textContent = unbroken;
}

function draw(game) {
  write("mines", game.mines_left);
  write("lives", game.lives_left);
  $("lives").parentElement.hidden = game.lives_left === null;
  write("headline", awaitedHint === game.revision ? "Thinking…" : game.headline);
  $("headline").className = game.status;
  write("hint", game.has_next_step ? "Next step" : "Hint");
  // Not `disabled`, which would drop the keyboard's focus.
  for (const id of ["hint", "ai-move", "automate"]) $(id).ariaDisabled = game.status !== "playing";
  $("undo").ariaDisabled = !game.can_undo;
  setClock(game.seconds, game.running);
  drawChoices(game);
  drawBoard(game);
  write("caveat", game.caveat);
  write("message", game.message);
  $("legend").replaceChildren();
  for (const mark of new Set(game.marks.map(([, mark]) => mark))) {
    add($("legend"), "li", { textContent: mark }).dataset.mark = mark;
  }
  if (game.message !== shownMessage) followNote();
  shownMessage = game.message;
}

function drawChoices(game) {
  for (const id of ["level", "mode"]) if ($(id).value !== game[id]) $(id).value = game[id];
}

/** Tell of trouble, above the note. */
function drawNotice(text) {
  write("notice", text);
  if (text) $("note").scrollTop = 0;
}

/** Scroll the note to its start, and the board to what the note is about. */
function followNote() {
  $("note").scrollTop = 0;
  if (server.game?.marks.length) follow(server.game.marks[0][0]);
}

const elapsed = () => clock.seconds + (clock.since ? (performance.now() - clock.since) / 1000 : 0);

function setClock(seconds, running) {
  clock = { seconds, since: running ? performance.now() : null };
  drawClock();
}

function drawClock() {
  const seconds = Math.floor(elapsed());
  write("time", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
}

// Moves

function move(action, body = {}, isStillMeant = () => true) {
  return server.post(action, (game) => game.status === "playing" && isStillMeant(game) && body);
}

function ignoreClicksBriefly() {
  ignoreClicksUntil = performance.now() + REACTION;
}

/** Play the cell of an event, with the options of move_for_click, if it is as `only` says. */
function click(event, options, only) {
  const button = event.target.closest("td")?.firstChild;
  if (!button) return;
  event.preventDefault();
  const { row, col } = button;
  const stateIn = (game) => (game.tiles[row][col].face === "open" ? "open" : "closed");
  const seen = server.game;
  if ((only && only !== stateIn(seen)) || performance.now() < ignoreClicksUntil) return;
  // While the click waits its turn, a new game may begin, or its cell become a number and chord.
  const isStillMeant = (game) => game.game_id === seen.game_id && stateIn(game) === stateIn(seen);
  move("click", { row, col, ...options }, isStillMeant);
}

/** Show the hint's next step, or else fetch a hint. Play goes on while the server thinks. */
async function askForHint() {
  setAutomation(null);
  if (await move("step", {}, (game) => game.has_next_step)) return;
  const { revision, status } = server.game ?? {};
  if (status !== "playing" || awaitedHint === revision) return;
  const scroll = () => `${$("scroller").scrollLeft} ${$("scroller").scrollTop}`;
  const asked = { at: performance.now(), focus: document.activeElement, scroll: scroll() };
  awaitedHint = revision;
  write("headline", "Thinking…");
  await server.postInBackground("hint");
  if (awaitedHint === revision) awaitedHint = null;
  const { headline, marks, revision: now } = server.game;
  if (!awaitedHint) write("headline", headline);
  // A late hint must not move the focus or the board under a player who has gone on.
  if (now === revision && marks.length && document.activeElement === asked.focus) goTo(marks[0][0]);
  if (performance.now() - asked.at > REACTION && scroll() !== asked.scroll) ignoreClicksBriefly();
}

async function automate() {
  const token = Symbol("run");
  const isMine = () => automation === token;
  setAutomation(token);
  while ((await move("ai-move", {}, isMine)) && server.game.status === "playing") {
    await new Promise((wake) => setTimeout(wake, server.game.after_guess ? PAUSE_AFTER_GUESS : PAUSE));
  }
  if (isMine()) setAutomation(null);
}

function setAutomation(token) {
  automation = token;
  write("automate", token ? "Stop" : "Automate");
}

// New games

/** `change` applies to the game as it is when this call's turn comes, so quick choices add up. */
async function startGame(change) {
  setAutomation(null);
  await server.post("new", async ({ level, mode, running }) => {
    return (!running || server.isGone || (await isGivenUp())) && { level, mode, ...change };
  });
  if (server.game) drawChoices(server.game); // A list shows a choice even if nothing came of it.
}

function isGivenUp() {
  const dialog = $("confirm");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "new")));
}

// Input

let lastPress = {};
let isDropping = false; // Whether the rest of the current press is dropped too.

/** Drop the second half of a double press, or a held key, if the first opened or closed the dialog. */
function dropRepeatedPress(event) {
  if (event.type === "keydown" || event.type === "mousedown") {
    const { key, clientX: x = 0, clientY: y = 0 } = event;
    const press = { key, x, y, at: performance.now(), inDialog: $("confirm").open };
    press.opensList = Boolean(event.target.closest("select")); // Its entries can lie anywhere.
    const isSoon = event.repeat || event.detail > 1 || press.at - lastPress.at < REACTION;
    const isNear = lastPress.opensList || Math.hypot(x - lastPress.x, y - lastPress.y) < SAME_SPOT;
    isDropping = isSoon && isNear && key === lastPress.key && press.inDialog !== lastPress.inDialog;
    if (!isDropping) lastPress = press;
  }
  if (!isDropping) return;
  event.preventDefault();
  event.stopPropagation();
  isDropping = event.type.endsWith("down");
}

function pressKey(event) {
  const key = event.key.toUpperCase();
  const button = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (event.ctrlKey || event.metaKey || event.altKey || !(button || key === "F")) return;
  event.preventDefault(); // Or a list with the focus would choose the entry with this initial.
  if (event.repeat || $("confirm").open) return;
  button ? button.click() : click(event, { flag: true }, "closed");
}

/** Make a button a toggle that outlasts a reload. A new tab begins as the last was left. */
function keepToggle(id, onChange) {
  const set = (value) => {
    $(id).ariaPressed = sessionStorage[id] = localStorage[id] = value;
    onChange?.(value);
  };
  set((sessionStorage[id] ?? localStorage[id]) === "true");
  $(id).onclick = () => set(!isOn(id));
}

const isOn = (id) => $(id).ariaPressed === "true";
const onBoard = (type, listener) => $("board").addEventListener(type, listener);
for (const type of ["keydown", "keyup", "mousedown", "click"]) {
  addEventListener(type, dropRepeatedPress, { capture: true });
}
document.addEventListener("keydown", pressKey);
onBoard("click", (event) => click(event, { flag: isOn("flag-mode"), always_chord: true }));
onBoard("contextmenu", (event) => click(event, { flag: true }, "closed"));
onBoard("auxclick", (event) => event.button === MIDDLE && click(event, {}, "open"));
onBoard("mousedown", (event) => event.button === MIDDLE && event.preventDefault()); // No scrolling.
$("level").onchange = $("mode").onchange = ({ target }) => {
  lastPress.at = performance.now(); // The page hears no press on a list's entry.
  startGame({ [target.id]: target.value });
};
$("reset").onclick = () => startGame();
$("hint").onclick = askForHint;
$("undo").onclick = () => {
  setAutomation(null);
  server.post("undo", (game) => game.can_undo && {});
};
$("ai-move").onclick = () => move("ai-move");
$("automate").onclick = () => (automation ? setAutomation(null) : automate());
matchMedia("(orientation: portrait)").onchange = followNote;
setInterval(drawClock, 250);
keepToggle("flag-mode");
keepToggle("odds", (value) => {
  server.wantsOdds = value;
  server.refresh(); // At the start, this is what fetches the game.
});
