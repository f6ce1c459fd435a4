// Reads the list that `game.draw` returns, as drawing/shapes.rs does.

import { Table } from "../../compiler/js/table.js";
import { decode } from "../../compiler/js/utf8.js";
import { clip, fitForRecords } from "./names.js";

/** @typedef {import("../../compiler/js/table.js").Value} Value */
/** @typedef {{ seats: string[], named: Record<string, string> }} Palette */

const MAX_SHAPES = 5000;
const MAX_COORDINATE = 1e6;
const MAX_LABEL_CHARS = 100;
const USUAL_TEXT_SIZE = 0.5;

/** @param {string} key @param {Value} value @param {number} lowest @returns {number} */
function measure(key, value, lowest = -MAX_COORDINATE) {
  if (typeof value === "number" && value >= lowest && value <= MAX_COORDINATE) return value;
  throw new Error(`\`${key}\` must be a number from ${lowest} to ${MAX_COORDINATE}`);
}

/** @param {string} key @param {Value} value */
function label(key, value) {
  if (typeof value === "number") return String(value);
  if (typeof value !== "string") throw new Error(`\`${key}\` must be a string or a number`);
  const line = decode(value)
    .split(/[\p{Cc}\p{White_Space}]/u)
    .filter(Boolean)
    .join(" ");
  if ([...line].length <= MAX_LABEL_CHARS) return line;
  throw new Error(`\`${key}\` may have ${MAX_LABEL_CHARS} characters at most`);
}

/** Only a checked colour may reach a style sheet. @param {Value} paint @param {Palette} palette */
function colour(paint, { seats, named }) {
  if (typeof paint === "number" && seats[paint - 1]) return seats[paint - 1];
  const text = typeof paint === "string" ? decode(paint).trim().toLowerCase() : "";
  if (/^#[\da-f]{6}$/.test(text)) return text;
  if (/^#[\da-f]{3}$/.test(text)) return text.replace(/\w/g, "$&$&");
  if (Object.hasOwn(named, text)) return named[text];
  throw new Error(
    `\`${clip(text)}\` is no colour; give a name, a seat's number, or hex digits as in #dcb468`,
  );
}

/** @param {Value} list @returns {Value[] | undefined} Nothing unless it is a list with no gaps. */
function itemsOf(list) {
  if (!(list instanceof Table)) return undefined;
  const items = list.entries().map((_, place) => list.get(place + 1));
  return items.includes(undefined) ? undefined : items;
}

/** @param {Value} list @param {number} fewest @returns {[number, number][]} */
function points(list, fewest) {
  const items = itemsOf(list) ?? [];
  if (items.length < fewest || !items.every((point) => point instanceof Table)) {
    throw new Error(`it needs ${fewest} \`points\` or more, as in { { 0, 0 }, { 1, 2 }, { 2, 0 } }`);
  }
  return items.map((point) => [
    measure("x", point.get(1) ?? point.get("x")),
    measure("y", point.get(2) ?? point.get("y")),
  ]);
}

/** @param {Table} written */
function figure(written) {
  /** @param {string} key @param {number} [usual] */
  const size = (key, usual) => measure(key, written.get(key) ?? usual, 0);
  const place = () => ({ x: measure("x", written.get("x")), y: measure("y", written.get("y")) });
  const shape = written.get("shape");
  if (shape === "circle") return { shape, ...place(), radius: size("radius") };
  if (shape === "rectangle") {
    return { shape, ...place(), width: size("width"), height: size("height"), radius: size("radius", 0) };
  }
  if (shape === "line") return { shape, points: points(written.get("points"), 2) };
  if (shape === "polygon") return { shape, points: points(written.get("points"), 3) };
  if (shape !== "text") throw new Error("its `shape` must be circle, rectangle, line, polygon or text");
  return { shape, ...place(), size: size("size", USUAL_TEXT_SIZE), text: label("text", written.get("text")) };
}

/** @param {Value} written @param {Palette} palette @returns {DrawnShape} */
function readShape(written, palette) {
  if (!(written instanceof Table)) throw new Error("it must be a table");
  /** @template T @param {string} key @param {(value: Value) => T} read */
  const optional = (key, read) => (written.get(key) === undefined ? null : read(written.get(key)));
  return {
    ...figure(written),
    fill: optional("fill", (paint) => colour(paint, palette)),
    stroke: optional("stroke", (paint) => colour(paint, palette)),
    thickness: optional("thickness", (width) => measure("thickness", width, 0)),
    move: optional("move", (name) => fitForRecords(label("move", name))),
    name: optional("name", (name) => label("name", name)),
  };
}

/** @param {Value} returned @param {Palette} palette */
export function readShapes(returned, palette) {
  const list = itemsOf(returned);
  if (!list) throw new Error("`draw` must return a list of shapes, with no gaps");
  if (list.length > MAX_SHAPES) throw new Error(`\`draw\` may return ${MAX_SHAPES} shapes at most`);
  return list.map((written, place) => {
    try {
      return readShape(written, palette);
    } catch (error) {
      const cause = error instanceof Error ? error.message : error;
      throw new Error(`shape ${place + 1} of \`draw\`: ${cause}`, { cause: error });
    }
  });
}
