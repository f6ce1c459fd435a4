// Boards, drawn from a game's layout. The style sheet gives each the appearance that its game declares.

import { classes, h } from "./dom.js";

const MAX_SEEDS_IN_PIT = 12;
const MAX_SEEDS_IN_STORE = 36;
const MAX_MATCHES = 200;

/**
 * @typedef {object} Options
 * @property {(name: string) => void} [play] Makes a move. It is present when a person may move.
 * @property {Map<string | null, string>} [marks] Text for some moves, by their names.
 * @property {string[]} [tints] A colour for each cell.
 * @property {string[]} [labels] Text for each cell.
 * @property {number | null} [last] The cell of the last move.
 * @property {number} [lifted] The cell of a piece that has been picked up.
 * @property {(cell?: number) => void} [lift] Picks up a piece, or without a cell puts it down.
 */

/**
 * @typedef {{ from?: number, to: number[] }} Clicks A move is a click on `from`, if any, then on any of
 * `to`.
 */

/**
 * The cells that make a move: one, or two in turn, or any of a column.
 * @param {Game} game
 * @param {LegalMove} move
 * @returns {Clicks}
 */
function clicksFor(game, { name, cell }) {
  if (game.has_gravity && game.columns.includes(name)) {
    const column = game.columns.indexOf(name);
    return { to: Array.from({ length: game.height }, (_, row) => row * game.width + column) };
  }
  if (cell !== null) return { to: [cell] };
  const cellNames = name.match(/[a-z]\d+/gi) ?? [];
  const named = cellNames.map((cellName) => game.cells.indexOf(cellName));
  if (named.length === 2 && !named.includes(-1)) return { from: named[0], to: [named[1]] };
  return { to: [] };
}

/**
 * The moves that have no clicks on the board, or the same ones as an earlier move.
 * @param {Game} game
 * @param {Position} position
 */
export function looseMoves(game, { legal }) {
  if (game.width === 0 && game.pits === 0) return legal;
  const loose = [];
  const taken = new Set();
  for (const move of legal) {
    const clicks = clicksFor(game, move);
    const key = JSON.stringify(clicks);
    if (clicks.to.length === 0 || taken.has(key)) loose.push(move);
    taken.add(key);
  }
  return loose;
}

/**
 * A piece in a seat's colour.
 * @param {number} seat
 * @param {string} [label]
 */
export function seatPiece(seat, label) {
  return h("span", { class: `piece seat-${seat}` }, label);
}

/**
 * The seat whose piece a cell holds. Pieces are numbered from 1, seat by seat.
 * @param {Game} game
 * @param {number} content
 */
function ownerOf(game, content) {
  return Math.floor((content - 1) / game.kinds);
}

/**
 * A cell's piece or count.
 * @param {Game} game
 * @param {number} cell
 * @param {number} content
 */
function drawContent(game, cell, content) {
  if (cell >= game.pieces) return h("b", { class: "count" }, String(content));
  if (content <= 0) return null;
  const neutralKind = content - game.kinds * game.seats.length;
  if (neutralKind > 0) return h("span", { class: "piece neutral" }, neutralKind > 1 && String(neutralKind));
  const kind = ((content - 1) % game.kinds) + 1;
  return seatPiece(ownerOf(game, content), game.kinds > 1 ? String(kind) : undefined);
}

/**
 * A cell's piece or count, for a screen reader.
 * @param {Game} game
 * @param {number} cell
 * @param {number} content
 */
function describeContent(game, cell, content) {
  if (content === 0) return "empty";
  return cell < game.pieces ? (game.seats[ownerOf(game, content)] ?? "neutral") : String(content);
}

/** @param {number} count */
function tokens(count) {
  return Array.from({ length: count }, () => h("i"));
}

/**
 * Lets the arrow keys move between a grid's cells.
 * @param {HTMLElement} board
 * @param {number} width
 */
function followArrowKeys(board, width) {
  board.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
    if (!step) return;
    event.preventDefault();
    const cells = [...board.querySelectorAll("button")];
    const focused = cells.findIndex((cell) => cell === document.activeElement);
    cells[focused + step]?.focus();
  });
}

/**
 * @param {Game} game
 * @param {Position} position
 * @param {(LegalMove & Clicks)[]} moves
 * @param {number} cell
 * @param {Options} options
 */
function gridCell(game, position, moves, cell, { play, marks, tints, labels, last, lifted, lift }) {
  // It stays a button, so that the arrow keys still count whole rows.
  if (game.unused.includes(cell)) {
    return h("button", { type: "button", class: "unused", tabindex: -1, "aria-label": "no cell" });
  }
  const content = position.cells[cell];
  const move = moves.find(({ from, to }) => from === lifted && to.includes(cell));
  const canLift = moves.some(({ from }) => from === cell);
  const isOpen = play !== undefined && (move !== undefined || canLift);
  // Any cell of a column makes its move, but the piece lands on only one.
  const isLanding = move !== undefined && (move.cell ?? cell) === cell;

  function onclick() {
    if (!play) return;
    if (move) play(move.name);
    else lift?.(canLift && lifted !== cell ? cell : undefined);
  }

  const dead = position.dead.includes(cell);
  const hint = isOpen && isLanding;
  const attributes = {
    type: "button",
    class: classes({ open: isOpen, hint, last: last === cell, lifted: lifted === cell, dead }),
    title: game.cells[cell],
    "aria-label": `${game.cells[cell]}, ${describeContent(game, cell, content)}${dead ? ", dead" : ""}`,
    "aria-disabled": String(!isOpen),
    "data-key": `cell ${cell}`,
    tabindex: isOpen ? 0 : -1,
    style: tints && { "background-color": tints[cell] },
    onclick,
  };
  const owner = position.territory[cell] ?? null;
  const isOwned = (content === 0 || dead) && owner !== null;
  const territory = isOwned && h("span", { class: `territory seat-${owner}` });
  const text = labels?.[cell] ?? (isLanding && marks?.get(move.name));
  const mark = text && h("small", { class: "mark" }, text);
  return h("button", attributes, drawContent(game, cell, content), territory, mark);
}

/**
 * The labels above and beside a grid. Where columns have names of their own, rows have none.
 * @param {Game} game
 */
function axes({ width, height, columns, cells }) {
  const letters = h("div", { class: "letters", "aria-hidden": "true" });
  for (let column = 0; column < width; column++) {
    letters.append(h("small", {}, columns[column] ?? cells[column].replace(/\d/g, "")));
  }
  const numbers = h("div", { class: "numbers", "aria-hidden": "true" });
  for (let row = 0; row < height; row++) {
    numbers.append(h("small", {}, columns.length === 0 && cells[row * width].replace(/\D/g, "")));
  }
  return [letters, numbers];
}

/** @param {Game} game @param {Position} position @param {Options} options */
function drawGrid(game, position, options) {
  const moves = position.legal.map((move) => ({ ...move, ...clicksFor(game, move) }));
  const board = h("div", { class: "grid" });
  for (let cell = 0; cell < game.width * game.height; cell++) {
    board.append(gridCell(game, position, moves, cell, options));
  }
  followArrowKeys(board, game.width);
  const style = { "--columns": game.width, "--rows": game.height };
  return h("div", { class: "frame", style }, axes(game), board);
}

/**
 * A pit or a store. The first seat is at the bottom.
 * @param {Game} game
 * @param {Position} position
 * @param {number} cell
 * @param {Options} options
 */
function pit(game, position, cell, { play, marks, last }) {
  const cellsPerSeat = game.pits + 1;
  const seat = Math.floor(cell / cellsPerSeat);
  // A move's cell is in its mover's view, where it is this place.
  const place = cell % cellsPerSeat;
  const isStore = place === game.pits;
  const seeds = position.cells[cell];
  const move = position.legal.find((legal) => legal.cell === place && seat === (position.seat ?? 0));
  const isOpen = play !== undefined && move !== undefined;
  const isLast = last === place && seat === (position.history.at(-1)?.seat ?? 0);
  const attributes = {
    type: "button",
    class: classes({ open: isOpen, last: isLast }),
    disabled: !isOpen,
    "aria-label": `${game.seats[seat]}'s ${isStore ? "store" : `pit ${place + 1}`}, ${seeds} seeds`,
    "data-key": `cell ${cell}`,
    style: {
      "grid-row": isStore ? "1 / 3" : 2 - seat,
      "grid-column": seat === 0 ? place + 2 : cellsPerSeat - place,
    },
    onclick: () => move && play?.(move.name),
  };
  const seedsDrawn = Math.min(seeds, isStore ? MAX_SEEDS_IN_STORE : MAX_SEEDS_IN_PIT);
  const heap = h("span", { class: "seeds" }, tokens(seedsDrawn));
  const mark = move && h("small", {}, marks?.get(move.name));
  return h("button", attributes, heap, h("b", {}, String(seeds)), mark);
}

/** @param {Game} game @param {Position} position @param {Options} options */
function drawPits(game, position, options) {
  const pits = position.cells.map((_, cell) => pit(game, position, cell, options));
  return h("div", { class: "pits", style: { "--columns": game.pits + 2 } }, pits);
}

/**
 * The cells that have no place on the board, each with its label.
 * @param {Game} game
 * @param {Position} position
 */
function drawCounters(game, { cells }) {
  const cellsOnBoard = game.pits > 0 ? cells.length : game.width * game.height;
  const counters = [];
  for (let cell = cellsOnBoard; cell < cells.length; cell++) {
    const label = h("small", {}, game.labels[cell]);
    counters.push(h("div", { class: "counter" }, drawContent(game, cell, cells[cell]), label));
  }
  return counters.length > 0 && h("div", { class: "row counters" }, counters);
}

/** @param {string} name A question mark is a card that is face down. */
export function playingCard(name) {
  return h("span", { class: classes({ "playing-card": true, "face-down": name === "?" }) }, name);
}

/**
 * A hand, a pile or another count of a game with secrets.
 * @param {Entry} entry
 */
function drawEntry({ label, rows, is_cards }) {
  const lines = rows.map((items) => {
    if (items.length === 0) return h("b", {}, "–");
    return is_cards ? h("div", { class: "row" }, items.map(playingCard)) : h("b", {}, items.join(" "));
  });
  return h("div", { class: "counter entry" }, lines, h("small", {}, label));
}

/** @param {number} count */
function drawMatches(count) {
  return h("div", { class: "matches" }, tokens(Math.min(count, MAX_MATCHES)));
}

/** @param {Game} game @param {Position} position @param {Options} options */
export function drawBoard(game, position, options) {
  const { board, pieces, counts } = game.appearance;
  return h(
    "div",
    { class: "board", "data-board": board, "data-pieces": pieces },
    game.width > 0 && drawGrid(game, position, options),
    game.pits > 0 && drawPits(game, position, options),
    counts === "matches" && drawMatches(position.cells[0]),
    drawCounters(game, position),
    position.entries && h("div", { class: "row counters" }, position.entries.map(drawEntry)),
  );
}
