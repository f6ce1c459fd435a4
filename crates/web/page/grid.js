// An empty board: its ground, its lines, its borders and its coordinates.

import { css, inkOn, isBlackOrWhite } from "./colours.js";
import { range, svg } from "./dom.js";
import { UNIT, beyond, borderOf, geometryOf, listed } from "./geometry.js";
import { label } from "./pieces.js";

/** @typedef {import("./geometry.js").Place} Place */

const USUAL_GROUNDS = new Map([
  ["chequered", "#a9764a"],
  ["holes", "#2456b3"],
]);
const BORDER_WIDTH = 17;
const OUTWARDS = new Map([
  ["top", [0, -1]],
  ["bottom", [0, 1]],
  ["left", [-1, 0]],
  ["right", [1, 0]],
]);
const WOOD = "#dcb468";
const AXIS_NAME = /^(\p{L}+)(\d+)$/u;

/**
 * The colour that a board's cells have, unless it is the page's own.
 * @param {Game} game
 */
function groundOf({ drawing }) {
  // Black pieces would be lost on a dark page, and white ones on a light one.
  const needsWood =
    drawing.pieces.length > 0 && drawing.board !== "edges" && drawing.colours.some(isBlackOrWhite);
  return drawing.background ?? USUAL_GROUNDS.get(drawing.board ?? "") ?? (needsWood ? WOOD : undefined);
}

/**
 * The labels above and beside a grid. There are none if its cells' names do not follow its rows and columns.
 * @param {Game} game
 */
export function axesOf({ width, height, columns, drawing }) {
  if (columns.length > 0) return { columns, rows: [] };
  const parts = drawing.cell_names.map((name) => AXIS_NAME.exec(name)?.slice(1) ?? []);
  const fits = (/** @type {string[]} */ [letters, digits], /** @type {number} */ cell) =>
    letters && letters === parts[cell % width][0] && digits === parts[cell - (cell % width)][1];
  const isRagged = drawing.places.length > 0 || (drawing.board === "hexagons" && drawing.unused.length > 0);
  if (isRagged || !parts.every(fits)) return undefined;
  return {
    columns: range(width).map((cell) => parts[cell][0]),
    rows: range(height).map((row) => parts[row * width][1]),
  };
}

/**
 * A picture as large as a board, with its coordinates around it.
 * @param {Game} game
 * @param {{ margin: number, textShare: number }} sizes The second is the text's size as a share of the width.
 * @param {import("./dom.js").Attributes} attributes
 * @param {import("./dom.js").Children} contents
 */
export function framed(game, { margin, textShare }, attributes, ...contents) {
  const { left, top, right, bottom } = geometryOf(game).bounds;
  const { board } = game.drawing;
  const axes = axesOf(game);
  const size = textShare * Math.max(right - left, bottom - top, 3 * UNIT);
  const pitch = board === "edges" || board === "walls" ? UNIT / 2 : UNIT;
  // Where the labels would touch, only some are written.
  const stride = Math.ceil((1.1 * size) / pitch);
  const slant = board === "hexagons" ? UNIT / 2 : 0;
  const rowHeight = board === "hexagons" ? (UNIT * Math.sqrt(3)) / 2 : pitch;
  const letters = (axes?.columns ?? []).map(
    (name, column) =>
      column % stride === 0 && label(name, { x: UNIT + column * pitch, y: top - margin - 0.7 * size, size }),
  );
  const numbers = (axes?.rows ?? []).map((name, row) => {
    const place = { x: left - margin - 0.8 * size + row * slant, y: UNIT + row * rowHeight, size };
    return row % stride === 0 && label(name, place);
  });
  const [before, above] = [numbers, letters].map((labels) => margin + (labels.length > 0 ? 1.6 * size : 0));
  const [width, height] = [right - left + before + margin, bottom - top + above + margin];
  const frame = {
    viewBox: `${left - before} ${top - above} ${width} ${height}`,
    style: { "--ratio": width / height, "--units": width / UNIT },
  };
  const labels = svg("g", { class: "axes", "aria-hidden": "true" }, letters, numbers);
  return svg("svg", { ...frame, ...attributes }, labels, ...contents);
}

/** @param {import("./geometry.js").Point[][]} lines */
function path(lines) {
  return lines.map((points) => `M${listed(points)}`).join("");
}

/** @param {Game} game */
function borders(game) {
  const sides = geometryOf(game).places.flatMap((place) => place.sides);
  const isZigzag = game.drawing.board === "hexagons";
  return Object.entries(game.drawing.borders).map(([border, colour]) => {
    const own = sides.filter((side) => borderOf(game, side) === border).map(({ ends }) => ends);
    // Hexagons cover the inner half of their border. On any other board it lies wholly outside.
    const [right, below] = isZigzag ? [0, 0] : (OUTWARDS.get(border) ?? []);
    const look = {
      transform: `translate(${(right * BORDER_WIDTH) / 2} ${(below * BORDER_WIDTH) / 2})`,
      "stroke-width": isZigzag ? 2 * BORDER_WIDTH : BORDER_WIDTH,
    };
    return colour && svg("path", { class: "border", d: path(own), ...look, style: { stroke: css(colour) } });
  });
}

/**
 * An outline around each region, unless some overlap, when outlines would say nothing.
 * @param {Game} game
 */
export function regionOutlines(game) {
  const { regions } = game.drawing;
  if (regions.length === 0 || new Set(regions.flat()).size < regions.flat().length) return null;
  const sides = regions.flatMap((region) => {
    const all = region.flatMap((cell) => geometryOf(game).byCell[cell]?.sides ?? []);
    return all.filter((side) => !region.includes(beyond(game, side)?.cell ?? -1));
  });
  return svg("path", { class: "region", d: path(sides.map(({ ends }) => ends)) });
}

/**
 * Whether it is a board of points that is not as closely ruled as Go's, and so is known by its lines.
 * @param {Game} game
 */
export function isSparseGraph(game) {
  const { board, lines, places } = game.drawing;
  return board === "points" && (places.length > 0 || lines.length <= 1.5 * geometryOf(game).places.length);
}

/** @param {Game} game */
export function links(game) {
  /** @param {number} cell @returns {import("./geometry.js").Point[]} */
  const point = (cell) => {
    const place = geometryOf(game).byCell[cell];
    return place ? [[place.x, place.y]] : [];
  };
  const runs = game.drawing.lines.map((line) => line.flatMap(point)).filter((run) => run.length > 1);
  return runs.length > 0 && svg("path", { class: "link", d: path(runs) });
}

/** @param {Game} game @param {Place} place */
function emptyCell(game, { x, y, role, outline, column, row }) {
  const { board } = game.drawing;
  const dot = (/** @type {string} */ kind, /** @type {number} */ r) =>
    svg("circle", { class: kind, cx: x, cy: y, r });
  if (board === "holes") return dot("hole", 0.41 * UNIT);
  if (board === "points") return isSparseGraph(game) && dot("point", 0.06 * UNIT);
  if (board === "edges" || role !== "cell") return null;
  const isLight = board === "chequered" && (column + row) % 2 === 0;
  return svg("polygon", { class: isLight ? "square light" : "square", points: listed(outline) });
}

/**
 * All that lies under the pieces.
 * @param {Game} game
 * @param {number} margin
 */
export function ground(game, margin) {
  const { places, bounds } = geometryOf(game);
  const { board } = game.drawing;
  const isOnSlab = board !== "squares" && board !== "chequered" && board !== "hexagons";
  const [width, height] = [bounds.right - bounds.left + 2 * margin, bounds.bottom - bounds.top + 2 * margin];
  const slab = svg("rect", {
    class: "slab",
    x: bounds.left - margin,
    y: bounds.top - margin,
    width,
    height,
    rx: 14,
  });
  return svg(
    "g",
    { class: "ground", "aria-hidden": "true" },
    isOnSlab && slab,
    borders(game),
    links(game),
    places.map((place) => emptyCell(game, place)),
  );
}

/**
 * The style sheet's variables for a board's colours.
 * @param {Game} game
 * @returns {import("./dom.js").Style}
 */
export function groundColours(game) {
  const colour = groundOf(game);
  return colour ? { "--ground": css(colour), "--on-ground": inkOn(colour) } : {};
}
