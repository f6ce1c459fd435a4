// Boards, drawn from a game's layout. The built-in games differ only in their style sheets.

import { h } from "./dom.js";

/**
 * @typedef {object} Options
 * @property {(name: string) => void} [play] Present when a person may move.
 * @property {Map<string, string>} [marks] Text for some moves, by their names.
 * @property {string[]} [tints] A colour for each cell.
 * @property {number} [lifted] The cell of a piece that has been picked up.
 * @property {(cell?: number) => void} [lift]
 */

/** The cells that a move touches: one, or from and to, or a whole column. @param {Game} game @param {Move} move */
function cellsOf(game, { name, cell }) {
  const column = game.columns.indexOf(name);
  if (column >= 0) return { to: Array.from({ length: game.height }, (_, row) => row * game.width + column) };
  if (cell !== null) return { to: [cell] };
  const named = (name.match(/[a-z]\d+/gi) ?? []).map((word) => game.cells.indexOf(word));
  return named.length === 2 && !named.includes(-1) ? { from: named[0], to: [named[1]] } : { to: [] };
}

/** The moves that cannot be made on the board alone. @param {Game} game @param {Position} position */
export function looseMoves(game, { legal }) {
  const places = legal.map((move) => JSON.stringify(cellsOf(game, move)));
  return legal.filter((move, index) => !(game.width || game.pits) || !cellsOf(game, move).to.length || places.indexOf(places[index]) < index);
}

/** @param {Game} game @param {number} cell @param {number} content */
function piece(game, cell, content) {
  if (cell >= game.pieces) return h("b", { class: "count" }, String(content));
  const [seat, kind] = [Math.floor((content - 1) / game.kinds), ((content - 1) % game.kinds) + 1];
  return content > 0 && h("span", { class: `piece seat-${seat}` }, game.kinds > 1 && String(kind));
}

/** Lets the arrow keys move between a grid's cells. @param {HTMLElement} board @param {number} width */
function steer(board, width) {
  board.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
    const cells = [...board.querySelectorAll("button")];
    if (!step) return;
    event.preventDefault();
    cells[cells.findIndex((cell) => cell === document.activeElement) + step]?.focus();
  });
}

/** @param {Game} game @param {Position} position @param {Options} options */
function grid(game, position, { play, marks, tints, lifted, lift }) {
  const moves = position.legal.map((move) => ({ ...move, ...cellsOf(game, move) }));
  const cells = position.cells.slice(0, game.width * game.height).map((content, cell) => {
    const move = moves.find(({ from, to }) => from === lifted && to.includes(cell));
    const canLift = moves.some(({ from }) => from === cell);
    const [isOpen, owner] = [Boolean(play && (move || canLift)), position.territory[cell] ?? null];
    const isLanding = move && (move.cell ?? cell) === cell;
    const classes = { open: isOpen, hint: isOpen && isLanding, last: position.last === cell, lifted: lifted === cell };
    const holder = content && cell < game.pieces ? game.seats[Math.floor((content - 1) / game.kinds)] : content || "empty";
    return h("button", {
      type: "button",
      class: Object.entries(classes).flatMap(([name, isSo]) => (isSo ? [name] : [])).join(" "),
      title: game.cells[cell],
      "aria-label": `${game.cells[cell]}, ${holder}`,
      "aria-disabled": String(!isOpen),
      "data-key": `cell ${cell}`,
      tabindex: isOpen ? 0 : -1,
      style: tints ? { "background-color": tints[cell] } : {},
      onclick: () => (move ? play?.(move.name) : play && lift?.(canLift && lifted !== cell ? cell : undefined)),
    }, piece(game, cell, content),
    !content && owner !== null && h("span", { class: `territory seat-${owner}` }),
    isLanding && marks?.has(move.name) && h("small", { class: "mark" }, marks.get(move.name)));
  });
  const board = h("div", { class: "grid" }, cells);
  steer(board, game.width);
  const letters = Array.from({ length: game.width }, (_, column) => game.columns[column] ?? game.cells[column].replace(/\d/g, ""));
  const numbers = Array.from({ length: game.height }, (_, row) => (game.columns.length ? "" : game.cells[row * game.width].replace(/\D/g, "")));
  /** @param {string} side @param {string[]} names */
  const axis = (side, names) => h("div", { class: side, "aria-hidden": "true" }, names.map((name) => h("small", {}, name)));
  return h("div", { class: "frame", style: { "--columns": game.width, "--rows": game.height } }, axis("letters", letters), axis("numbers", numbers), board);
}

/** The first seat is at the bottom. @param {Game} game @param {Position} position @param {Options} options */
function pits(game, position, { play, marks }) {
  const side = game.pits + 1;
  /** A move's cell is in its mover's view. @param {number | null | undefined} cell @param {number | null | undefined} seat */
  const absolute = (cell, seat) => (cell ?? NaN) + side * (seat ?? 0);
  const holes = position.cells.map((seeds, cell) => {
    const move = position.legal.find((legal) => absolute(legal.cell, position.seat) === cell);
    const [seat, place] = [Math.floor(cell / side), cell % side];
    const isLast = absolute(position.last, position.history.at(-1)?.seat) === cell;
    return h("button", {
      type: "button",
      class: `${play && move ? "open" : ""} ${isLast ? "last" : ""}`,
      disabled: !(play && move),
      "aria-label": `${game.seats[seat]}'s ${place === game.pits ? "store" : `pit ${place + 1}`}, ${seeds} seeds`,
      "data-key": `cell ${cell}`,
      style: { "grid-row": place === game.pits ? "1 / 3" : 2 - seat, "grid-column": seat ? side - place : place + 2 },
      onclick: () => move && play?.(move.name),
    }, h("span", { class: "seeds" }, Array.from({ length: Math.min(seeds, place === game.pits ? 36 : 12) }, () => h("i"))),
    h("b", {}, String(seeds)), move && h("small", {}, marks?.get(move.name)));
  });
  return h("div", { class: "pits", style: { "--columns": side + 1 } }, holes);
}

/** @param {Game} game @param {Position} position @param {Options} options */
export function drawBoard(game, position, options) {
  const drawn = game.pits ? position.cells.length : game.width * game.height;
  const counters = position.cells.slice(drawn).map((content, index) =>
    h("div", { class: "counter" }, piece(game, drawn + index, content), h("small", {}, game.labels[drawn + index])));
  return h("div", { class: "board", "data-game": game.name },
    game.width > 0 && grid(game, position, options),
    game.pits > 0 && pits(game, position, options),
    game.name === "nim" && h("div", { class: "matches" }, Array.from({ length: Math.min(200, position.cells[0]) }, () => h("i"))),
    counters.length > 0 && h("div", { class: "row counters" }, counters));
}
