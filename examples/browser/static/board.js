// The grid of cells: drawing it, marking cells, and moving about in it.

export const $ = (id) => document.getElementById(id);
export const add = (parent, tag, fields) =>
  parent.appendChild(Object.assign(document.createElement(tag), fields));

const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

const board = $("board");
let cells = []; // The board's buttons, row by row.

export function drawBoard({ tiles, marks }) {
  const [rows, cols] = [tiles.length, tiles[0].length];
  if (rows !== cells.length || cols !== cells[0].length) build(rows, cols);
  tiles.forEach((line, row) => line.forEach((tile, col) => drawTile(cells[row][col], tile)));
  for (const [[row, col], mark] of marks) cells[row][col].dataset.mark = mark;
}

/** Bring a cell into view by scrolling the board alone, and never the page. */
export function follow([row, col]) {
  const frame = $("scroller").getBoundingClientRect();
  const cell = cells[row][col].getBoundingClientRect();
  const shift = (start, end, size) => {
    const margin = frame[size] / 3; // Room for the cells around it.
    const [before, after] = [cell[start] - frame[start] - margin, cell[end] - frame[end] + margin];
    return Math.min(before, 0) + Math.max(after, 0);
  };
  $("scroller").scrollBy(shift("left", "right", "width"), shift("top", "bottom", "height"));
}

/** Make a cell the next to be played: in view on the page, and where the keyboard is. */
export function goTo([row, col]) {
  follow([row, col]);
  cells[row][col].scrollIntoView({ block: "nearest", inline: "nearest" });
  setTabStop(cells[row][col]);
  if (board.contains(document.activeElement)) cells[row][col].focus();
}

function drawTile(button, tile) {
  button.textContent = tile.label;
  button.dataset.face = tile.face;
  delete button.dataset.mark;
  button.style.backgroundColor = tile.fill;
  button.style.color = tile.ink;
  button.setAttribute("aria-label", tile.name);
}

function build(rows, cols) {
  const upTo = (count) => [...Array(count).keys()];
  const hadFocus = board.contains(document.activeElement);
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
  if (hadFocus) cells[0][0].focus({ preventScroll: true });
}

/** The whole board is one stop for the Tab key, and the arrow keys move within it. */
function setTabStop(button) {
  board.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
  button.tabIndex = 0;
}

function moveFocus(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in STEPS)) return;
  event.preventDefault();
  const [down, across] = STEPS[event.key];
  const nearest = (list, index) => list[Math.max(0, Math.min(index, list.length - 1))];
  nearest(nearest(cells, event.target.row + down), event.target.col + across).focus();
}

board.addEventListener("keydown", moveFocus);
board.addEventListener("focusin", (event) => setTabStop(event.target));
