// Where the cells of a grid lie, for each style of board.

import { range } from "./dom.js";

/** The distance between two cells. Browsers set text badly in units much smaller than this. */
export const UNIT = 100;

/** @typedef {[number, number]} Point */

/**
 * @typedef {object} Side
 * @property {Point[]} ends
 * @property {number} column That of the cell beyond it, which may be off the board.
 * @property {number} row
 */

/**
 * @typedef {object} Place
 * @property {number} cell
 * @property {number} column
 * @property {number} row
 * @property {number} x
 * @property {number} y
 * @property {"cell" | "edge" | "dot"} role
 * @property {number} size The width of a piece that fills it.
 * @property {Point[]} outline
 * @property {Point[]} reach Where a click counts for it.
 * @property {Side[]} sides
 */

/**
 * @typedef {object} Geometry
 * @property {Place[]} places Those of the cells that are used.
 * @property {(Place | undefined)[]} byCell
 * @property {{ left: number, top: number, right: number, bottom: number }} bounds
 */

const HEXAGON_RADIUS = UNIT / Math.sqrt(3);
/** The columns and rows to the cell beyond each side, clockwise from the first corner. */
const HEXAGON_STEPS = [
  [1, -1],
  [1, 0],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [0, -1],
];
const SQUARE_STEPS = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
/** The share of the distance between two boxes that the edge between them takes. */
const EDGE_SHARE = { edges: 0.11, walls: 0.2 };

/** @param {Point[]} points */
export function listed(points) {
  return points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");
}

/** @param {number} x @param {number} y @param {number} width @param {number} height @returns {Point[]} */
function rectangle(x, y, width, height) {
  const [left, right, top, bottom] = [x - width / 2, x + width / 2, y - height / 2, y + height / 2];
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}

/** @typedef {Pick<Place, "x" | "y" | "role" | "size" | "outline"> & { reach?: Point[] }} Figure */

/** @param {number} column @param {number} row @returns {Figure} */
function hexagon(column, row) {
  const x = UNIT * (column + 1 + row / 2);
  const y = UNIT + row * 1.5 * HEXAGON_RADIUS;
  const corner = (/** @type {number} */ index) => {
    const angle = (index * Math.PI) / 3;
    return /** @type {Point} */ ([
      x + HEXAGON_RADIUS * Math.sin(angle),
      y - HEXAGON_RADIUS * Math.cos(angle),
    ]);
  };
  return { x, y, role: "cell", size: 0.92 * UNIT, outline: range(6).map(corner) };
}

/** @param {"edges" | "walls"} style @param {number} column @param {number} row @returns {Figure} */
function latticePart(style, column, row) {
  const [x, y] = [column, row].map((index) => UNIT * (1 + index / 2));
  const thin = EDGE_SHARE[style] * UNIT;
  const [width, height] = [column, row].map((index) =>
    (index % 2 === 0) === (style === "edges") ? thin : UNIT - thin,
  );
  const outline = rectangle(x, y, width, height);
  if (width === height) return { x, y, role: width === thin ? "dot" : "cell", size: width, outline };
  // An edge is too thin for a finger, so it reaches into the boxes beside it.
  const depth = style === "edges" ? UNIT / 2 : thin;
  const [across, down] = width === thin ? [depth, UNIT / 2] : [UNIT / 2, depth];
  /** @type {Point[]} */
  const reach = SQUARE_STEPS.map(([right, below]) => [x + right * across, y + below * down]);
  return { x, y, role: "edge", size: thin, outline, reach };
}

/**
 * What the game's own places are multiplied by, so that the nearest two are one unit apart.
 * @param {Game} game
 */
function scaleOf({ drawing: { places, unused } }) {
  const used = places.filter((_, cell) => !unused.includes(cell));
  let nearest = Infinity;
  for (const [x, y] of used) {
    for (const other of used) nearest = Math.min(nearest, Math.hypot(x - other[0], y - other[1]) || Infinity);
  }
  return nearest < Infinity ? UNIT / nearest : UNIT;
}

/** @param {Game} game @param {number} cell @param {Point | undefined} given @returns {Place} */
function placeOf({ width, drawing: { board } }, cell, given) {
  const [column, row] = [cell % width, Math.floor(cell / width)];
  const [x, y] = given ?? [UNIT * (column + 1), UNIT * (row + 1)];
  /** @type {Figure} */
  let figure = { x, y, role: "cell", size: UNIT, outline: rectangle(x, y, UNIT, UNIT) };
  if (board === "hexagons") figure = hexagon(column, row);
  if (board === "edges" || board === "walls") figure = latticePart(board, column, row);
  const { outline } = figure;
  const sides = (board === "hexagons" ? HEXAGON_STEPS : SQUARE_STEPS).map(([right, below], index) => ({
    ends: [outline[index], outline[(index + 1) % outline.length]],
    column: column + right,
    row: row + below,
  }));
  return { cell, column, row, reach: outline, sides, ...figure };
}

/** @type {WeakMap<Game, Geometry & { scale: number }>} */
const known = new WeakMap();

/**
 * The geometry of a game that has a grid. `scale` takes the coordinates of its shapes to the board's.
 * @param {Game} game
 */
export function geometryOf(game) {
  const kept = known.get(game);
  if (kept) return kept;
  const scale = scaleOf(game);
  /** @type {Point[]} */
  const given = game.drawing.places.map(([x, y]) => [x * scale, y * scale]);
  const all = range(game.width * game.height).map((cell) => placeOf(game, cell, given[cell]));
  const byCell = all.map((place) => (game.drawing.unused.includes(place.cell) ? undefined : place));
  const places = byCell.filter((place) => place !== undefined);
  const corners = (places.length > 0 ? places : all).flatMap(({ outline }) => outline);
  const [xs, ys] = [corners.map(([x]) => x), corners.map(([, y]) => y)];
  const bounds = {
    left: Math.min(...xs),
    top: Math.min(...ys),
    right: Math.max(...xs),
    bottom: Math.max(...ys),
  };
  const geometry = { places, byCell, bounds, scale };
  known.set(game, geometry);
  return geometry;
}

/**
 * The cell beyond a side, unless that is off the board.
 * @param {Game} game
 * @param {{ column: number, row: number }} side
 */
export function beyond(game, { column, row }) {
  const isInside = column >= 0 && column < game.width && row >= 0 && row < game.height;
  return isInside ? geometryOf(game).byCell[row * game.width + column] : undefined;
}

/**
 * Which border of the board a side lies on, if any.
 * @param {Game} game
 * @param {Side} side
 * @returns {keyof Borders | undefined}
 */
export function borderOf({ width, height }, { column, row }) {
  if (row < 0) return "top";
  if (row >= height) return "bottom";
  if (column < 0) return "left";
  return column >= width ? "right" : undefined;
}
