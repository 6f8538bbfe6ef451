"use strict";

// Step 0 shows the board before move 1, and so on. The last step shows how the game ended.

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const lastStep = game.moves.length;
const AXIS_PIXELS = 20; // The room for the row and column numbers.
const CELL_PIXELS = { zoomedOut: 9, readable: 22, largest: 44 };
const SNAP_PIXELS = 12; // A click on the timeline takes a bar that is this near.
const PLAY_MILLISECONDS = 300;

const stepsWhere = (test) => game.moves.flatMap((move, at) => (test(move) ? [at] : []));
const isKeyMove = (move) => move.isMistake || move.isForgiven || move.cost;
const mistakeSteps = stepsWhere((move) => move.isMistake);
const barSteps = stepsWhere((move) => move.risk || move.isMistake);
const [fatalStep] = stepsWhere((move) => move.isFatal);
const squares = []; // Row by row.
let step = 0;
let showsOdds = true;
let playTimer = null;
let addressTimer = null;

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function kindOf(move) {
  if (move.isMistake) return "mistake";
  return move.risk ? "guess" : "certain";
}

const squareAt = ([row, col]) => squares[row * game.cols + col];
const cellAt = (place) => [Math.floor(place / game.cols), place % game.cols];
const addressOf = (at) => (at === lastStep ? "#end" : `#move-${at + 1}`);
const along = (at) => `${(100 * at) / Math.max(lastStep, 1)}%`;

// One cell

const icon = (name) => `<svg><use href="#icon-${name.replace(" ", "-")}"/></svg>`;

function contentOf(face, risk) {
  const label = risk === null ? "" : `<span>${risk}<small>%</small></span>`;
  if (face !== "hidden") return icon(face) + label;
  // A proven cell has no digit, which could pass for a clue.
  return { 0: icon("proven safe"), 100: icon("proven mine") }[risk] ?? label;
}

// Draw a cell by its face's code and its risk in percent, which is null if odds are not shown.
function paint(square, code, risk) {
  const face = game.faces[code] ?? "open";
  if (face !== "hidden" && face !== "flag") risk = null;
  let words = face === "open" ? `${code || "empty"}` : face;
  if (risk !== null) words += `, ${risk}% chance of a mine`;
  if (words === square.dataset.words) return;
  Object.assign(square.dataset, { face, words });
  if (face === "flag" && risk === 100) risk = null; // Most flags are right, and need no label.
  square.toggleAttribute("data-risk", risk !== null);
  square.style.cssText = face === "open" ? `--number: ${game.inks[code]}` : "";
  if (risk !== null) square.style.setProperty("--heat", game.heat[risk]);
  square.innerHTML = face === "open" ? code || "" : contentOf(face, risk);
}

// Built once

function buildBoard() {
  const board = byId("board");
  board.style.cssText = `--cols: ${game.cols}; --axis: ${AXIS_PIXELS}px`;
  add(board, "div", { class: "axis top left" });
  for (let col = 0; col < game.cols; col++) add(board, "div", { class: "axis top" }, col);
  for (let row = 0; row < game.rows; row++) {
    add(board, "div", { class: "axis left" }, row);
    for (let col = 0; col < game.cols; col++) squares.push(add(board, "div", { class: "square" }));
  }
}

function buildLegend() {
  const codeOf = (face) => Object.keys(game.faces).find((code) => game.faces[code] === face);
  const entries = [
    ["proven safe", "hidden", [0]],
    ["chance of a mine", "hidden", [5, 20, 50, 80]],
    ["proven mine", "hidden", [100]],
    ["flag on a proven mine", "flag", [100]],
    ["flag, with the chance of a mine", "flag", [50]],
    ["wrong flag", "wrong flag", [null]],
    ["mine", "mine", [null]],
    ["fatal mine", "exploded", [null]],
  ];
  for (const [words, face, risks] of entries) {
    const entry = add(byId("legend"), "span");
    for (const risk of risks) paint(add(entry, "div", { class: "square" }), codeOf(face), risk);
    entry.append(words);
  }
}

function buildTimeline() {
  let survival = 1;
  let path = "M0 0";
  for (const at of barSteps) {
    const move = game.moves[at];
    const style = `left: ${along(at)}; height: ${100 * (move.risk ?? 0)}%`;
    add(byId("timeline"), "i", { class: `bar ${kindOf(move)}`, style });
    survival *= 1 - (move.riskInMode ?? 0);
    path += `H${at}V${1 - survival}`;
  }
  const width = Math.max(lastStep, 1);
  byId("survival").setAttribute("d", `${path}H${width}`);
  byId("survival").parentNode.setAttribute("viewBox", `0 0 ${width} 1`);
  byId("slider").max = lastStep;
}

function buildKeyMoves() {
  byId("flawless").hidden = mistakeSteps.length > 0;
  byId("fatal-move").hidden = byId("key-fatal").hidden = fatalStep === undefined;
  if (fatalStep !== undefined) byId("outcome").href = addressOf(fatalStep);
  for (const at of stepsWhere(isKeyMove)) {
    const move = game.moves[at];
    const attributes = { "data-step": at, class: kindOf(move) };
    const button = add(add(byId("mistakes"), "li"), "button", attributes);
    add(button, "b", {}, at + 1);
    add(button, "span", {}, ` ${[move.verdict, move.cost].filter(Boolean).join(", ")}`);
    button.addEventListener("click", () => {
      go(at);
      showBoard();
    });
  }
}

// Drawn at each step

function drawCells() {
  const faces = squares.map(() => game.hidden);
  const risks = squares.map(() => game.interior);
  const apply = (changes, codes) => {
    for (let i = 0; i < changes.length; i += 2) codes[changes[i]] = changes[i + 1];
  };
  for (const [faceChanges, riskChanges] of game.frames.slice(0, step + 1)) {
    apply(faceChanges, faces);
    apply(riskChanges, risks);
  }
  const [, , interior, isEstimate] = game.frames[step];
  const hasOdds = showsOdds && interior !== null;
  squares.forEach((square, place) => {
    const risk = risks[place] === game.interior ? interior : risks[place];
    paint(square, faces[place], hasOdds ? risk : null);
  });
  byId("estimate").hidden = !(isEstimate && showsOdds);
}

function ring(kind, cells) {
  for (const square of byId("board").querySelectorAll(`.${kind}`)) square.classList.remove(kind);
  for (const cell of cells) squareAt(cell).classList.add(kind);
}

function drawRings(move) {
  const marked = { clue: move?.clues ?? [], best: [move?.best], played: [move?.cell] };
  for (const [kind, cells] of Object.entries(marked)) {
    ring(kind, cells.filter(Boolean));
    byId(`key-${kind}`).hidden = !cells.some(Boolean);
  }
  point(null);
}

// Size and scroll the board so that some cells are in sight. The page itself stays put. The board
// zooms out if they are far apart, and shows only the first if even that is not enough.
function bringIntoSight(cells) {
  const viewport = byId("viewport");
  const scrollbar = 16;
  const outer = [parseFloat(getComputedStyle(viewport).maxHeight), viewport.offsetWidth];
  const room = outer.map((pixels) => pixels - AXIS_PIXELS - scrollbar);
  const sizeFor = (spans) => Math.floor(Math.min(room[0] / spans[0], room[1] / spans[1]));
  const low = [0, 1].map((axis) => Math.min(...cells.map((cell) => cell[axis])));
  const high = [0, 1].map((axis) => Math.max(...cells.map((cell) => cell[axis])) + 1);
  const forCells = sizeFor([high[0] - low[0], high[1] - low[1]]);
  if (forCells < CELL_PIXELS.zoomedOut && cells.length > 1) return bringIntoSight([cells[0]]);
  const forBoard = sizeFor([game.rows, game.cols]);
  const usual = Math.min(Math.max(forBoard, CELL_PIXELS.readable), CELL_PIXELS.largest);
  const size = Math.min(usual, forCells);
  // Zooming out must not move the buttons from under a finger.
  viewport.style.minHeight = `${Math.min(outer[0], usual * game.rows + AXIS_PIXELS + 2)}px`;
  byId("board").style.setProperty("--size", `${size}px`);
  byId("board").classList.toggle("zoomed-out", size < 0.8 * CELL_PIXELS.readable);
  ["scrollTop", "scrollLeft"].forEach((scroll, axis) => {
    const [start, end] = [(low[axis] - 2) * size, (high[axis] + 2) * size];
    const isInSight = viewport[scroll] <= start && end <= viewport[scroll] + room[axis];
    if (!isInSight) viewport[scroll] = (start + end - room[axis]) / 2;
  });
}

function follow() {
  const move = game.moves[step];
  const cell = (move ?? game.moves.at(-1))?.cell ?? [0, 0];
  bringIntoSight(move?.best ? [cell, move.best] : [cell]);
}

// On a narrow screen the words on the move are under the board, so the board goes to the top.
function showBoard() {
  const isNarrow = matchMedia("(max-width: 900px)").matches;
  byId("viewport").scrollIntoView({ block: isNarrow ? "start" : "nearest" });
}

// Ring a cell, and say in words what it shows, since a touchscreen has no tooltips.
function point(cell) {
  ring("pointed", cell ? [cell] : []);
  const words = cell && `(${cell.join(", ")}): ${squareAt(cell).dataset.words}`;
  byId("readout").textContent = words ?? "Point at a cell, or tap it, to read its odds.";
}

// Write some text, in which each cell's name, such as (3, 4), points to that cell.
function say(id, text) {
  const element = byId(id);
  element.hidden = !text;
  element.replaceChildren();
  (text ?? "").split(/(\(\d+, \d+\))/).forEach((part, at) => {
    if (at % 2 === 0) return element.append(part);
    const name = add(element, "span", { class: "cell" }, part);
    const cell = part.match(/\d+/g).map(Number);
    name.addEventListener("mouseenter", () => point(cell));
    name.addEventListener("click", () => {
      point(cell);
      bringIntoSight([cell]);
      showBoard();
    });
  });
}

function drawWords(move) {
  const place = move ? `Move ${step + 1} of ${lastStep}` : "The end";
  say("place", move?.time ? `${place}, at ${move.time}` : place);
  say("action", move ? move.play : byId("outcome").textContent);
  for (const id of ["verdict", "cost", "text", "why"]) say(id, move?.[id]);
  byId("place").href = addressOf(step);
  byId("verdict").className = `tag ${move ? kindOf(move) : ""}`;
  byId("slider").setAttribute("aria-valuetext", place);
}

// Where each button leads from here, or undefined if nowhere.
const destinations = {
  first: () => (step > 0 ? 0 : undefined),
  back: () => (step > 0 ? step - 1 : undefined),
  forward: () => (step < lastStep ? step + 1 : undefined),
  last: () => (step < lastStep ? lastStep : undefined),
  "previous-mistake": () => mistakeSteps.findLast((at) => at < step),
  "next-mistake": () => mistakeSteps.find((at) => at > step),
  "fatal-move": () => (step === fatalStep ? undefined : fatalStep),
};

function drawControls() {
  byId("slider").value = step;
  byId("cursor").style.left = along(step);
  byId("odds").setAttribute("aria-pressed", showsOdds);
  byId("play").setAttribute("aria-pressed", playTimer !== null);
  // A button that is really disabled would drop the keyboard's focus.
  for (const [id, destination] of Object.entries(destinations)) {
    byId(id).setAttribute("aria-disabled", destination() === undefined);
  }
}

// Mark the current key move, and scroll the list, but not the page, to the latest one so far.
function drawKeyMoves() {
  const list = byId("mistakes");
  const buttons = [...list.querySelectorAll("button")];
  const stepOf = (button) => Number(button.dataset.step);
  for (const button of buttons) button.setAttribute("aria-current", stepOf(button) === step);
  const latest = buttons.findLast((button) => stepOf(button) <= step) ?? buttons[0];
  if (!latest) return;
  const least = latest.offsetTop + latest.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, least), latest.offsetTop);
}

function draw() {
  const move = game.moves[step];
  drawCells();
  drawRings(move);
  drawWords(move);
  drawControls();
  drawKeyMoves();
  follow();
}

// The address names the move, so that it can be sent, and a reload comes back to it

function writeAddress() {
  try {
    history.replaceState(null, "", addressOf(step));
  } catch {
    // The page is embedded in another, and has no address of its own.
  }
}

function readAddress() {
  const number = location.hash === "#end" ? Infinity : location.hash.match(/^#move-(\d+)$/)?.[1];
  pause();
  step = Math.min(Math.max((number ?? 1) - 1, 0), lastStep);
  draw();
  if (number) showBoard();
}

// What the reader can do

function pause() {
  clearInterval(playTimer);
  playTimer = null;
}

// Browsers limit how often the address may change, so a held key or a drag writes it only at rest.
function go(destination, isContinuous = false) {
  pause();
  step = destination ?? step;
  draw();
  clearTimeout(addressTimer);
  if (isContinuous) addressTimer = setTimeout(writeAddress, 150);
  else writeAddress();
}

// Playing stops at each key move, so that there is time to read about it.
function advance() {
  step += 1;
  if (step === lastStep || isKeyMove(game.moves[step])) pause();
  draw();
  writeAddress();
}

function togglePlay() {
  if (playTimer !== null || lastStep === 0) return go(step);
  if (step === lastStep) step = 0;
  playTimer = setInterval(advance, PLAY_MILLISECONDS);
  draw();
}

function toggleOdds() {
  showsOdds = !showsOdds;
  draw();
}

function pickOnTimeline(event) {
  const { left, width } = byId("timeline").getBoundingClientRect();
  const wanted = ((event.clientX - left) / width) * lastStep;
  const distance = (at) => Math.abs(at - wanted);
  const near = barSteps.filter((at) => (distance(at) * width) / lastStep <= SNAP_PIXELS);
  near.sort((one, other) => distance(one) - distance(other));
  go(near[0] ?? Math.round(Math.min(Math.max(wanted, 0), lastStep)));
}

function pickOnBoard(event) {
  const place = squares.indexOf(event.target.closest(".square"));
  if (place < 0) return;
  point(cellAt(place));
  const zoomsIn = event.type === "click" && byId("board").classList.contains("zoomed-out");
  if (zoomsIn) bringIntoSight([cellAt(place)]);
}

const buttonOfKey = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  Home: "first",
  End: "last",
  p: "previous-mistake",
  n: "next-mistake",
  f: "fatal-move",
  o: "odds",
  " ": "play",
};

function pressKey(event) {
  const id = buttonOfKey[event.key] ?? buttonOfKey[event.key.toLowerCase()];
  const pressesFocusedButton = event.key === " " && event.target.closest("button");
  if (!id || pressesFocusedButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (event.repeat && id in destinations) go(destinations[id](), true);
  else byId(id).click();
}

// Space presses a button that has the focus. That is wanted only if the keyboard put it there.
function dropFocusAfterPointer(event) {
  if (event.detail > 0) event.target.closest("button")?.blur();
}

buildBoard();
buildLegend();
buildTimeline();
buildKeyMoves();
for (const [id, destination] of Object.entries(destinations)) {
  byId(id).addEventListener("click", () => go(destination()));
}
for (const id of ["previous-mistake", "next-mistake", "fatal-move"]) {
  byId(id).addEventListener("click", showBoard);
}
byId("play").addEventListener("click", togglePlay);
byId("odds").addEventListener("click", toggleOdds);
byId("slider").addEventListener("input", (event) => go(Number(event.target.value), true));
byId("slider").addEventListener("change", writeAddress);
byId("timeline").addEventListener("click", pickOnTimeline);
byId("board").addEventListener("click", pickOnBoard);
byId("board").addEventListener("mousemove", pickOnBoard);
byId("board").addEventListener("mouseleave", () => point(null));
document.addEventListener("click", dropFocusAfterPointer);
document.addEventListener("keydown", pressKey);
window.addEventListener("hashchange", readAddress);
// A phone's toolbar changes the height during a scroll, which must not move the board.
let lastWidth = innerWidth;
window.addEventListener("resize", () => {
  if (innerWidth !== lastWidth) follow();
  lastWidth = innerWidth;
});
readAddress();
