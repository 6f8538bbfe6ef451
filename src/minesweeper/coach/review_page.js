"use strict";

// Step 0 shows the board before move 1, and so on. The last step shows how the game ended.

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const lastStep = game.moves.length;
const size = game.cellSize;
const AXIS = 22; // The room for the row and column numbers.
const PLAY_MILLISECONDS = 300;
const SNAP_PIXELS = 12; // A click on the timeline takes a bar that is this near.

const mistakeSteps = game.mistakes.map((number) => number - 1);
const barSteps = game.moves.flatMap((move, at) => (move.risk || move.isMistake ? [at] : []));
const cells = [];
let step = 0;
let showsOdds = true;
let timer = null;

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function kindOf(move) {
  if (move.isMistake) return "mistake";
  return move.risk ? "guess" : "certain";
}

// Built once

function buildBoard() {
  const board = byId("board");
  const [width, height] = [game.cols * size, game.rows * size];
  const [fullWidth, fullHeight] = [width + AXIS + 3, height + AXIS + 3];
  board.setAttribute("viewBox", `${-AXIS} ${-AXIS} ${fullWidth} ${fullHeight}`);
  board.style.setProperty("--cols", fullWidth / size);
  board.style.setProperty("--rows", fullHeight / size);
  const looks = game.looks.map((look, number) => `<g id="look-${number}">${look.svg}</g>`);
  add(board, "defs").innerHTML = looks.join("");
  const backing = { x: -1, y: -1, width: width + 2, height: height + 2, rx: 4 };
  add(board, "rect", { class: "backing", ...backing });
  for (let col = 0; col < game.cols; col++) {
    add(board, "text", { class: "axis", x: (col + 0.5) * size, y: -7 }, col);
  }
  for (let row = 0; row < game.rows; row++) {
    add(board, "text", { class: "axis", x: -AXIS / 2, y: (row + 0.5) * size + 4 }, row);
    for (let col = 0; col < game.cols; col++) {
      const picture = add(board, "use", { x: col * size, y: row * size });
      cells.push({ picture, tooltip: add(picture, "title"), name: `(${row}, ${col})`, look: null });
    }
  }
  add(board, "g", { id: "rings" });
}

const along = (at) => `${(100 * at) / Math.max(lastStep, 1)}%`;

function buildTimeline() {
  let survival = 1;
  let path = "M0 0";
  for (const at of barSteps) {
    const move = game.moves[at];
    const risk = move.risk ?? 0;
    const style = `left: ${along(at)}; height: ${100 * risk}%`;
    add(byId("timeline"), "i", { class: `bar ${kindOf(move)}`, style });
    survival *= 1 - risk;
    path += `H${at}V${1 - survival}`;
  }
  const width = Math.max(lastStep, 1);
  byId("survival").setAttribute("d", `${path}H${width}`);
  byId("survival").parentNode.setAttribute("viewBox", `0 0 ${width} 1`);
  byId("slider").max = lastStep;
}

function buildMistakes() {
  byId("flawless").hidden = mistakeSteps.length > 0;
  for (const at of mistakeSteps) {
    const button = add(add(byId("mistakes"), "li"), "button", { "data-step": at });
    let words = game.moves[at].verdict;
    if (ledToFatalChord(at)) words += `, and the fatal chord at move ${game.fatal}`;
    if (at + 1 === game.fatal) words += ", fatal";
    add(button, "b", {}, at + 1);
    add(button, "span", {}, ` ${words}`);
    button.addEventListener("click", () => {
      go(at);
      showBoard();
    });
  }
}

function ledToFatalChord(at) {
  return game.moves.at(-1)?.causedBy?.includes(at + 1) ?? false;
}

// Drawn at each step

function drawCells() {
  const looks = cells.map(() => game.usual);
  for (const [changes] of game.frames.slice(0, step + 1)) {
    for (let i = 0; i < changes.length; i += 2) looks[changes[i]] = changes[i + 1];
  }
  const [, usual, isExact] = game.frames[step];
  cells.forEach((cell, place) => {
    const withOdds = looks[place] === game.usual ? usual : looks[place];
    const look = showsOdds ? withOdds : game.looks[withOdds].plain;
    if (look === cell.look) return;
    cell.look = look;
    cell.picture.setAttribute("href", `#look-${look}`);
    cell.tooltip.textContent = `${cell.name}: ${game.looks[look].words}`;
  });
  byId("estimate").hidden = isExact || !showsOdds;
}

function addRing(kind, [row, col]) {
  const box = { x: col * size + 1, y: row * size + 1, width: size - 2, height: size - 2, rx: 4 };
  return add(byId("rings"), "rect", { class: `ring ${kind}`, ...box });
}

function drawRings(move) {
  const marked = { clue: move?.clues ?? [], best: [move?.best], played: [move?.cell] };
  byId("rings").replaceChildren();
  for (const [kind, places] of Object.entries(marked)) {
    const rings = places.filter(Boolean).map((cell) => addRing(kind, cell));
    byId(`key-${kind}`).hidden = rings.length === 0;
  }
}

// Scroll a board that does not fit, so that the move stays in sight. The page itself stays put.
function follow([row, col]) {
  const viewport = byId("viewport");
  const frame = viewport.getBoundingClientRect();
  const cell = cells[row * game.cols + col].picture.getBoundingClientRect();
  const offCentre = (start, length) => {
    const distance = cell[start] + cell[length] / 2 - frame[start] - frame[length] / 2;
    return Math.abs(distance) > frame[length] / 2 - 2.5 * cell[length] ? distance : 0;
  };
  viewport.scrollBy(offCentre("left", "width"), offCentre("top", "height"));
}

function showBoard() {
  byId("viewport").scrollIntoView({ block: "nearest" });
}

// Write some text, in which each cell's name, such as (3, 4), points to that cell.
function say(id, text) {
  const element = byId(id);
  element.hidden = !text;
  element.replaceChildren();
  (text ?? "").split(/(\(\d+, \d+\))/).forEach((part, at) => {
    if (at % 2 === 0) element.append(part);
    else pointAt(add(element, "span", { class: "cell" }, part), part.match(/\d+/g).map(Number));
  });
}

function pointAt(name, cell) {
  const unpoint = () => document.querySelector(".pointed")?.remove();
  name.addEventListener("click", showBoard);
  name.addEventListener("mouseleave", unpoint);
  name.addEventListener("mouseenter", () => {
    unpoint();
    addRing("pointed", cell);
    follow(cell);
  });
}

function textOf(move) {
  const sentences = [move.text];
  if (move.causedBy) {
    sentences.push(`It trusted the wrong flag of move ${move.causedBy.join(" and of move ")}.`);
  }
  if (ledToFatalChord(step)) sentences.push(`It led to the fatal chord at move ${game.fatal}.`);
  return sentences.filter(Boolean).join(" ");
}

function drawWords(move) {
  const place = move ? `Move ${step + 1} of ${lastStep}` : "The end";
  say("place", move?.time ? `${place}, at ${move.time}` : place);
  say("action", move ? move.play : document.querySelector("h1").textContent);
  say("verdict", move?.verdict);
  say("text", move && textOf(move));
  say("why", move?.why);
  byId("verdict").className = `tag ${move ? kindOf(move) : ""}`;
  byId("fatal").hidden = step + 1 !== game.fatal;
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
};

function drawControls() {
  byId("slider").value = step;
  byId("cursor").style.left = along(step);
  byId("odds").setAttribute("aria-pressed", showsOdds);
  byId("play").setAttribute("aria-pressed", timer !== null);
  // A button that is really disabled would drop the keyboard's focus.
  for (const [id, destination] of Object.entries(destinations)) {
    byId(id).setAttribute("aria-disabled", destination() === undefined);
  }
  for (const button of byId("mistakes").querySelectorAll("button")) {
    button.setAttribute("aria-current", Number(button.dataset.step) === step);
  }
}

function draw() {
  const move = game.moves[step];
  drawCells();
  drawRings(move);
  drawWords(move);
  drawControls();
  if (lastStep > 0) follow((move ?? game.moves.at(-1)).cell);
}

// What the reader can do

function pause() {
  clearInterval(timer);
  timer = null;
}

function go(destination) {
  pause();
  step = destination ?? step;
  draw();
}

// Playing stops at each mistake, so that there is time to read about it.
function advance() {
  step += 1;
  if (step === lastStep || game.moves[step].isMistake) pause();
  draw();
}

function togglePlay() {
  if (timer !== null || lastStep === 0) return go(step);
  if (step === lastStep) step = 0;
  timer = setInterval(advance, PLAY_MILLISECONDS);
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

const buttonOfKey = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  Home: "first",
  End: "last",
  p: "previous-mistake",
  n: "next-mistake",
  o: "odds",
  " ": "play",
};

function pressKey(event) {
  const id = buttonOfKey[event.key] ?? buttonOfKey[event.key.toLowerCase()];
  const pressesFocusedButton = event.key === " " && event.target.closest("button");
  if (!id || pressesFocusedButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId(id).click();
}

buildBoard();
buildTimeline();
buildMistakes();
for (const [id, destination] of Object.entries(destinations)) {
  byId(id).addEventListener("click", () => go(destination()));
}
byId("previous-mistake").addEventListener("click", showBoard);
byId("next-mistake").addEventListener("click", showBoard);
byId("play").addEventListener("click", togglePlay);
byId("odds").addEventListener("click", toggleOdds);
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
byId("timeline").addEventListener("click", pickOnTimeline);
document.addEventListener("keydown", pressKey);
draw();
