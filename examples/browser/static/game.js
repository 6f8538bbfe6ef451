// The page only draws what the server sends. It knows no rules, and never sees the mines.

const $ = (id) => document.getElementById(id);
const board = $("board");
const levels = [...document.querySelectorAll("[data-level]")];

// Milliseconds that Automate waits after a move: longer after a guess, so that it can be read.
const PAUSE = 120;
const PAUSE_AFTER_GUESS = 1000;
const HEADLINES = { playing: "", won: "You won", lost: "You lost" };
const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

let game = { level: "beginner", no_guess: false }; // The server's last answer.
let answeredAt = 0;
let cells = []; // The board's buttons, row by row.
let queue = Promise.resolve();
let automation = null; // A token for the run of Automate that is under way.

const isOn = (id) => $(id).matches("[aria-checked=true], [aria-pressed=true]");

// Talking to the server

/** Send a call after those before it, so that quick clicks keep their order. */
function send(action, body) {
  queue = queue.then(() => call(action, body));
  return queue;
}

/** Make a call, draw the answer, and return whether it worked. */
async function call(action, body) {
  if (body && action !== "new" && game.status !== "playing") return false;
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const url = `api/${action}${isOn("odds") ? "?odds" : ""}`;
  let response, answer;
  try {
    response = await fetch(url, body && { ...post, body: JSON.stringify(body) });
    answer = await response.json();
  } catch {
    say("The server does not answer. Is it still running?");
    return false;
  }
  if (response.ok) draw(answer);
  else say(`Sorry, ${answer.error}.`);
  return response.ok;
}

// Drawing

function draw(answer) {
  game = answer;
  answeredAt = performance.now();
  drawTime();
  $("mines").textContent = game.mines_left;
  $("headline").textContent = HEADLINES[game.status];
  $("headline").className = game.status;
  say(game.message ?? (game.estimated ? "These odds are estimates." : ""));
  $("no-guess").setAttribute("aria-checked", game.no_guess);
  for (const each of levels) each.setAttribute("aria-pressed", each.dataset.level === game.level);
  for (const id of ["hint", "ai-move", "automate"]) $(id).disabled = game.status !== "playing";
  drawBoard(); // Last, since a long message takes room from the board.
}

/** Show a message, with no line break inside a cell's name. */
function say(text) {
  $("message").textContent = text.replace(/(\d,) (\d)/g, "$1\u00a0$2");
}

function drawBoard() {
  const [rows, cols] = [game.tiles.length, game.tiles[0].length];
  if (rows !== cells.length || cols !== cells[0].length) buildBoard(rows, cols);
  game.tiles.forEach((line, row) => line.forEach((tile, col) => drawTile(cells[row][col], tile)));
  for (const [row, col] of game.clues ?? []) cells[row][col].classList.add("clue");
  if (game.target) {
    const target = cells[game.target[0]][game.target[1]];
    target.classList.add("target");
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
    setTabStop(target);
  }
}

function drawTile(button, tile) {
  button.className = "";
  button.textContent = tile.label;
  button.dataset.face = tile.face;
  button.style.backgroundColor = tile.fill;
  button.style.color = tile.ink;
  button.setAttribute("aria-label", tile.name);
}

function buildBoard(rows, cols) {
  const add = (parent, tag, fields) =>
    parent.appendChild(Object.assign(document.createElement(tag), fields));
  const upTo = (count) => [...Array(count).keys()];
  board.replaceChildren();
  board.style.setProperty("--rows", rows);
  board.style.setProperty("--cols", cols);
  const top = board.insertRow();
  for (const col of ["", ...upTo(cols)]) add(top, "th", { textContent: col, scope: "col" });
  cells = upTo(rows).map((row) => {
    const line = board.insertRow();
    add(line, "th", { textContent: row, scope: "row" });
    return upTo(cols).map((col) => add(line.insertCell(), "button", { tabIndex: -1, row, col }));
  });
  setTabStop(cells[0][0]);
}

function drawTime() {
  const since = game.running ? (performance.now() - answeredAt) / 1000 : 0;
  const seconds = Math.floor((game.seconds ?? 0) + since);
  $("time").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** The whole board is one stop for the Tab key, and the arrow keys move within it. */
function setTabStop(button) {
  board.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
  button.tabIndex = 0;
}

// Controls

function click(event, flag) {
  const button = event.target.closest("td")?.firstChild;
  if (!button) return;
  event.preventDefault();
  send("click", { row: button.row, col: button.col, flag });
}

function pressKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.toLowerCase() === "f" && !event.repeat) click(event, true);
  if (!(event.key in STEPS)) return;
  event.preventDefault();
  const [down, across] = STEPS[event.key];
  const nearest = (list, index) => list[Math.max(0, Math.min(index, list.length - 1))];
  nearest(nearest(cells, event.target.row + down), event.target.col + across).focus();
}

function startGame(changes) {
  setAutomation(null);
  send("new", { level: game.level, no_guess: game.no_guess, ...changes });
}

function setAutomation(token) {
  automation = token;
  $("automate").textContent = token ? "Stop" : "Automate";
}

async function automate() {
  const token = Symbol("run");
  setAutomation(token);
  while (automation === token && (await send("ai-move", {})) && game.status === "playing") {
    const guessed = ["calculated", "random"].includes(game.kind);
    await new Promise((wake) => setTimeout(wake, guessed ? PAUSE_AFTER_GUESS : PAUSE));
  }
  if (automation === token) setAutomation(null);
}

board.addEventListener("click", (event) => click(event, isOn("flag-mode")));
board.addEventListener("contextmenu", (event) => click(event, true));
board.addEventListener("keydown", pressKey);
board.addEventListener("focusin", (event) => setTabStop(event.target));
for (const each of levels) each.onclick = () => startGame({ level: each.dataset.level });
$("no-guess").onclick = () => startGame({ no_guess: !game.no_guess });
$("reset").onclick = () => startGame({});
$("hint").onclick = () => send("hint", {});
$("ai-move").onclick = () => send("ai-move", {});
$("automate").onclick = () => (automation ? setAutomation(null) : automate());
$("flag-mode").onclick = () => $("flag-mode").setAttribute("aria-checked", !isOn("flag-mode"));
$("odds").onclick = () => {
  $("odds").setAttribute("aria-pressed", !isOn("odds"));
  send("game");
};

setInterval(drawTime, 250);
send("game");
