// Pictures of genomes.

import { drawBoard, seatPiece } from "./board.js";
import { stepper } from "./critter.js";
import { capitalised, card, classes, h, heat, note, short, svg, table } from "./dom.js";

/** The measures of a tree's diagram, in pixels. */
const TREE = { rowHeight: 26, letterWidth: 7.4, padding: 14, gap: 24, minColumnWidth: 52, margin: 2 };

/** @param {string} line Its characters are 0, 1, and X for undecided. */
export function bits(line) {
  const cells = [...line].map((bit, index) =>
    h("span", { class: `bit-${bit}`, title: String(index + 1) }, bit !== "X" && bit),
  );
  return h("div", { class: "bits" }, cells);
}

/**
 * The largest size among some values. It is never 0, so it can divide them.
 * @param {(number | null)[]} values
 */
function scaleOf(values) {
  return Math.max(1e-9, ...values.map((value) => Math.abs(value ?? 0)));
}

/**
 * A colour for each cell. A game without a grid gets a list of named cells.
 * @param {Game} game
 * @param {HeatMap} map
 */
function heatMap(game, { title, values }) {
  const scale = scaleOf(values);
  const isList = game.width === 0;
  const cells = values.map((value, cell) => {
    const style = { background: heat((value ?? 0) / scale) };
    if (value === null) return h("span", { class: "unused", style });
    const name = game.cells[cell];
    return h("span", { title: `${name}: ${short(value)}`, style }, isList && name);
  });
  const listColumns = Math.min(values.length, game.pits > 0 ? game.pits + 1 : 3);
  const style = { "--columns": isList ? listColumns : game.width };
  const map = h("div", { class: classes({ heat: true, listed: isList }), style }, cells);
  return h("figure", {}, map, h("figcaption", {}, title));
}

/**
 * A tuple on the board, with its history and its rules.
 * @param {Game} game
 * @param {Finding} finding
 */
function drawFinding(game, { map, history, rules }) {
  const words = [h("strong", {}, map.title), h("p", {}, history), ...rules.map((rule) => h("p", {}, rule))];
  return h("li", {}, heatMap(game, { title: "", values: map.values }), h("div", {}, words));
}

/**
 * A bar from the middle.
 * @param {number} share From -1 to 1.
 */
function bar(share) {
  const style = {
    background: heat(Math.sign(share)),
    width: `${50 * Math.abs(share)}%`,
    left: `${50 + 50 * Math.min(0, share)}%`,
  };
  return h("div", { class: "bar" }, h("span", { style }));
}

/** @param {[string, number][]} weights */
function bars(weights) {
  const scale = scaleOf(weights.map(([, weight]) => weight));
  const rows = weights.map(([name, weight]) => [name, short(weight), bar(weight / scale)]);
  return table(["Feature", "Weight", ""], rows);
}

/**
 * A tree with a row for each leaf. The root is on the left, so that long names have room.
 * @param {Branch} root
 */
function treeDiagram(root) {
  /** @type {SVGElement[]} */
  const edges = [];
  /** @type {SVGElement[]} */
  const nodes = [];
  let width = 0;
  let height = 0;

  /**
   * Draws a subtree from `x` on, and returns its root's y.
   * @param {Branch} node
   * @param {number} x
   * @returns {number}
   */
  function place({ label, branches }, x) {
    const length = TREE.letterWidth * label.length + TREE.padding;
    const right = x + length;
    const childX = Math.max(x + TREE.minColumnWidth, right + TREE.gap);
    const childYs = branches.map((branch) => place(branch, childX));
    const isLeaf = branches.length === 0;
    const y = isLeaf ? height + TREE.rowHeight / 2 : (childYs[0] + childYs[childYs.length - 1]) / 2;
    if (isLeaf) height += TREE.rowHeight;
    width = Math.max(width, right + TREE.margin);

    for (const childY of childYs) {
      const curve = `M${right} ${y}C${childX - 8} ${y} ${right + 8} ${childY} ${childX} ${childY}`;
      edges.push(svg("path", { d: curve }));
    }
    const box = svg("rect", { x, y: y - 10, width: length, height: 20, rx: 10 });
    const text = svg("text", { x: x + length / 2, y: y + 4 }, label);
    nodes.push(svg("g", { class: isLeaf ? "leaf" : "function" }, box, text));
    return y;
  }

  place(root, TREE.margin);
  return h("div", { class: "scroll" }, svg("svg", { class: "tree", width, height }, edges, nodes));
}

/**
 * A register program, whose dead code is hidden at first.
 * @param {[string, string, boolean][]} lines
 */
function listing(lines) {
  const items = lines.map(([registers, name, isLive], index) =>
    h("li", { class: classes({ dead: !isLive }), value: index + 1 }, h("small", {}, registers), name),
  );
  const list = h("ol", { class: "listing live-only" }, items);
  const toggle = h("input", { type: "checkbox", onchange: () => list.classList.toggle("live-only") });
  return [h("label", { class: "row" }, toggle, "Show the atoms that cannot affect the result"), list];
}

/** @param {Game} game @param {Position} position @param {import("./board.js").Options} [options] */
function sampleBoard(game, position, options = {}) {
  return h("div", { class: "sample" }, drawBoard(game, position, options));
}

/** @param {Game} game @param {Position} position @param {number[]} chances */
function policy(game, position, chances) {
  const scale = scaleOf(chances);
  const tints = chances.map((chance) => `rgb(30 110 230 / ${Math.sqrt(chance / scale) * 0.8})`);
  const labels = chances.map((chance) => (chance >= 0.015 ? (100 * chance).toFixed() : ""));
  const last = game.cells.indexOf(position.history.at(-1)?.name ?? "");
  const legend = note(`Its chance of each move for ${game.seats[0]} in per cent, before any search.`);
  return [sampleBoard(game, position, { tints, labels, last }), legend];
}

/**
 * A point of a shape.
 * @param {string} mark As a player file has it.
 */
function shapePoint(mark) {
  const seat = "XO".indexOf(mark.toUpperCase());
  const stone = seat >= 0 && seatPiece(seat);
  const kinds = { move: mark === "*", any: mark === "?", off: mark === "#", atari: "xo".includes(mark) };
  return h("span", { class: classes(kinds) }, stone);
}

/** @param {Game} game @param {Shape[]} shapes */
function gallery(game, shapes) {
  const figures = shapes.map(({ rows, weight }) => {
    const style = { "--columns": rows[0].length };
    const points = [...rows.join("")].map(shapePoint);
    const shape = h("div", { class: "shape", role: "img", "aria-label": rows.join(" / "), style }, points);
    return h("figure", {}, shape, h("figcaption", {}, (weight > 0 ? "+" : "") + weight.toFixed(2)));
  });
  const marks = shapes.flatMap(({ rows }) => rows).join("");
  const legend = [
    `${game.seats[0]} plays on the ring.`,
    /[xo]/.test(marks) && "A stone with a red dot is in atari.",
    marks.includes("#") && "Hatched points are off the board.",
    marks.includes("?") && "Pale points may be anything.",
  ];
  const shown = h("div", { class: "shapes", "data-pieces": game.appearance.pieces }, figures);
  return [shown, note(legend.filter(Boolean).join(" "))];
}

/** @param {Picture} picture @param {Game} game @param {Position} position */
function drawPicture(picture, game, position) {
  switch (picture.view) {
    case "heat": {
      const maps = picture.maps.map((map) => heatMap(game, map));
      return [h("div", { class: "maps" }, maps), note("Blue is good for the player and red is bad.")];
    }
    case "findings": {
      const cards = picture.findings.map((finding) => drawFinding(game, finding));
      return [h("ol", { class: "findings" }, cards), note(`${picture.legend} Blue is good and red is bad.`)];
    }
    case "bars":
      return bars(picture.bars);
    case "bits":
      return bits(picture.bits);
    case "tree":
      return [h("pre", { class: "formula" }, picture.formula), treeDiagram(picture.tree)];
    case "listing":
      return listing(picture.lines);
    case "field": {
      const tints = picture.values.map((charge) => heat(2 * charge));
      const legend = note(`Blue is ${game.seats[0]}'s influence, and red the other side's.`);
      return [sampleBoard(game, position, { tints }), legend];
    }
    case "policy":
      return policy(game, position, picture.chances);
    case "shapes":
      return gallery(game, picture.shapes);
    case "critter":
      return h("div", { class: "pair" }, stepper(picture), sampleBoard(game, position));
  }
}

/**
 * An SVG file from a run's folder. As an image, it can run no script.
 * @param {string} objective
 * @param {string} file
 */
function artifact(objective, file) {
  const src = `data:image/svg+xml,${encodeURIComponent(file)}`;
  const image = h("img", { class: "artifact", alt: `The chart of the ${objective}`, src });
  return card(capitalised(objective), image);
}

/** @param {string} text @param {boolean} isOnlyView Whether the genome has no pictures. */
function asText(text, isOnlyView) {
  const listed = h("pre", { class: classes({ formula: isOnlyView }) }, text);
  return h("details", { class: "card", open: isOnlyView }, h("summary", {}, "As text"), listed);
}

/** @param {Inside} inside */
export function drawInside(inside) {
  if ("objective" in inside) {
    return [inside.chart && artifact(inside.objective, inside.chart), asText(inside.text, true)];
  }
  const { text, game, position, parts } = inside;
  const pictures = parts.map((picture) => card(picture.title, drawPicture(picture, game, position)));
  return [...pictures, asText(text, parts.length === 0)];
}
