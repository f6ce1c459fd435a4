// Pieces, dice, and the marks of the seats.

import { asLine, css, inkOn } from "./colours.js";
import { h, lookUp, svg } from "./dom.js";
import { listed } from "./geometry.js";

/** For each face of a die, its pips on a grid of three by three. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];
/** Corners, as shares of a cell from its middle. */
const TRIANGLE = [
  [0, -0.42],
  [0.42, 0.32],
  [-0.42, 0.32],
];
const DIAMOND = [
  [0, -0.45],
  [0.45, 0],
  [0, 0.45],
  [-0.45, 0],
];
/** The width of a letter, as a share of the font's size. */
const LETTER_WIDTH = 0.62;

/**
 * Text around a point, made smaller if it would be wider than `room`.
 * @param {string} text
 * @param {{ x: number, y: number, size: number, room?: number }} place
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function label(text, { x, y, size, room = Infinity }, attributes) {
  const fitting = Math.min(size, room / (LETTER_WIDTH * [...text].length));
  // Browsers agree on where the baseline is, but not on the middle.
  return svg("text", { x, y: y + 0.35 * fitting, "font-size": fitting, ...attributes }, text);
}

/**
 * A piece in a cell of this size.
 * @param {Partial<Piece>} piece
 * @param {{ x: number, y: number, size: number }} place
 */
export function drawPiece(piece, { x, y, size }) {
  const [shape, colour] = [piece.shape ?? "disc", piece.colour ?? "ink"];
  const solid = { class: "solid", style: { fill: css(colour) } };
  const line = { class: "open-work", "stroke-width": 0.1 * size, style: { stroke: asLine(colour) } };
  /** @param {number[][]} corners */
  const polygon = (corners) => listed(corners.map(([right, below]) => [x + right * size, y + below * size]));
  /** @param {number} share */
  const square = (share) => {
    const width = share * size;
    return svg("rect", { x: x - width / 2, y: y - width / 2, width, height: width, rx: size / 14, ...solid });
  };
  const arm = 0.26 * size;
  const cross = `M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
  const body = {
    disc: () => svg("circle", { cx: x, cy: y, r: 0.41 * size, ...solid }),
    square: () => square(0.72),
    tile: () => square(0.92),
    triangle: () => svg("polygon", { points: polygon(TRIANGLE), ...solid }),
    diamond: () => svg("polygon", { points: polygon(DIAMOND), ...solid }),
    cross: () => svg("path", { d: cross, ...line }),
    ring: () => svg("circle", { cx: x, cy: y, r: 0.28 * size, ...line }),
    text: () => null,
  }[shape]();
  const isSolid = body?.classList.contains("solid");
  const place = { x, y, size: (body ? 0.48 : 0.8) * size, room: (shape === "disc" ? 0.68 : 0.78) * size };
  const lettering = { class: body ? "" : "bare", style: { fill: isSolid ? inkOn(colour) : css(colour) } };
  if (!body) Object.assign(lettering.style, { stroke: inkOn(colour) });
  return svg("g", { class: "piece" }, body, piece.label && label(piece.label, place, lettering));
}

/**
 * A piece in a line of text.
 * @param {Partial<Piece>} piece
 */
export function smallPiece(piece) {
  const picture = drawPiece(piece, { x: 50, y: 50, size: 112 });
  return svg("svg", { class: "small-piece", viewBox: "0 0 100 100", "aria-hidden": "true" }, picture);
}

/**
 * The piece that stands for a seat.
 * @param {Game} game
 * @param {number} seat
 */
export function seatPiece({ drawing, kinds }, seat) {
  const shape = kinds === 1 ? drawing.pieces[seat]?.shape : null;
  return { shape: shape === "text" ? null : shape, colour: drawing.colours[seat] };
}

/** @param {Game} game @param {number} seat */
export function seatMark(game, seat) {
  return smallPiece(seatPiece(game, seat));
}

/**
 * The seat whose piece a cell holds, if any. Pieces are numbered from 1, seat by seat.
 * @param {Game} game
 * @param {number} content
 */
export function ownerOf(game, content) {
  const seat = Math.floor((content - 1) / game.kinds);
  return game.pieces > 0 && seat >= 0 && seat < game.seats.length ? seat : undefined;
}

/**
 * What a cell of the board holds, in words.
 * @param {Game} game
 * @param {number} content
 */
export function describeContent(game, content) {
  if (content === 0) return "empty";
  const piece = game.drawing.pieces[content - 1];
  const name = piece?.name ?? piece?.label;
  if (game.pieces === 0) return name ?? String(content);
  const owner = ownerOf(game, content);
  if (owner === undefined) return name ?? "neutral";
  return game.seats.length === 1 && name ? name : [game.seats[owner], name].filter(Boolean).join(" ");
}

/**
 * A die with pips, or with any other text on it.
 * @param {string} face
 */
export function die(face) {
  if (!/^[1-6]$/.test(face)) return h("span", { class: "die" }, face);
  const pip = (/** @type {string} */ place) =>
    svg("circle", { cx: 26 + 24 * (Number(place) % 3), cy: 26 + 24 * Math.floor(Number(place) / 3), r: 9 });
  const pips = svg("svg", { viewBox: "0 0 100 100" }, [...PIPS[Number(face) - 1]].map(pip));
  return h("span", { class: "die", role: "img", "aria-label": face }, pips);
}

/**
 * What each die of a roll shows.
 * @param {Game} game
 * @param {string} name
 */
export function facesOf({ drawing }, name) {
  const given = lookUp(drawing.faces, name);
  if (given !== undefined) return [given];
  if (!drawing.pips || !/^[\d-]+$/.test(name)) return [name];
  return /^[1-6]+$/.test(name) ? [...name] : name.split("-");
}
