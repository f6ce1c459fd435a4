// Pictures of genomes.

import { drawBoard } from "./board.js";
import { stepper } from "./critter.js";
import { card, h, heat, note, short, svg, table } from "./dom.js";

/** @param {string} line Of 0, 1 and X. */
export function bits(line) {
  return h("div", { class: "bits" }, [...line].map((bit, index) => h("span", { class: `bit-${bit}`, title: String(index + 1) }, bit === "X" ? "" : bit)));
}

/** @param {Game} game @param {{ title: string, values: (number | null)[] }} map */
function heatMap(game, { title, values }) {
  const largest = Math.max(1e-9, ...values.map((value) => Math.abs(value ?? 0)));
  const cells = values.map((value, cell) => h("span", {
    title: value === null ? undefined : `${game.cells[cell]}: ${short(value)}`,
    class: value === null ? "unused" : "",
    style: { background: heat((value ?? 0) / largest) },
  }, !game.width && value !== null && game.cells[cell]));
  const columns = game.width || Math.min(values.length, game.pits ? game.pits + 1 : 3);
  return h("figure", {}, h("div", { class: `heat ${game.width ? "" : "listed"}`, style: { "--columns": columns } }, cells), h("figcaption", {}, title));
}

/** @param {[string, number][]} weights */
function bars(weights) {
  const largest = Math.max(1e-9, ...weights.map(([, weight]) => Math.abs(weight)));
  /** @param {number} share */
  const bar = (share) => h("div", { class: "bar" }, h("span", { style: { background: heat(Math.sign(share)), width: `${50 * Math.abs(share)}%`, left: `${50 + 50 * Math.min(0, share)}%` } }));
  return table(["Feature", "Weight", ""], weights.map(([name, weight]) => [name, short(weight), bar(weight / largest)]));
}

/** The root is on the left, so that long names have room. @param {TreeNode} root */
function diagram(root) {
  const [across, down, letter] = [52, 26, 7.4];
  /** @type {SVGElement[][]} */
  const [edges, nodes] = [[], []];
  let [leaves, width] = [0, 0];
  /** @param {TreeNode} node @param {number} x @returns {number} */
  function place({ label, branches }, x) {
    const length = letter * label.length + 14;
    const next = x + Math.max(across, length + 24);
    const rows = branches.map((branch) => place(branch, next));
    const y = rows.length ? (rows[0] + rows[rows.length - 1]) / 2 : down * (leaves++ + 0.5);
    edges.push(...rows.map((row) => svg("path", { d: `M${x + length} ${y}C${next - 8} ${y} ${x + length + 8} ${row} ${next} ${row}` })));
    nodes.push(svg("g", { class: rows.length ? "function" : "leaf" },
      svg("rect", { x, y: y - 10, width: length, height: 20, rx: 10 }), svg("text", { x: x + length / 2, y: y + 4 }, label)));
    width = Math.max(width, x + length + 2);
    return y;
  }
  place(root, 2);
  return h("div", { class: "scroll" }, svg("svg", { class: "tree", width, height: leaves * down }, edges, nodes));
}

/** @param {Part} part @param {Game} game @param {Position} position */
function drawPart(part, game, position) {
  switch (part.view) {
    case "heat":
      return [h("div", { class: "maps" }, part.maps.map((map) => heatMap(game, map))), note("Blue is good for the player and red is bad.")];
    case "bars":
      return bars(part.bars);
    case "bits":
      return bits(part.bits);
    case "tree":
      return [h("pre", { class: "formula" }, part.formula), diagram(part.tree)];
    case "listing": {
      const lines = h("ol", { class: "listing live-only" }, part.lines.map(([registers, name, isLive], index) =>
        h("li", { class: isLive ? "" : "dead", value: index + 1 }, h("small", {}, registers), name)));
      return [h("label", { class: "row" }, h("input", { type: "checkbox", onchange: () => void lines.classList.toggle("live-only") }), "Show the atoms that cannot affect the result"), lines];
    }
    case "field":
      return [h("div", { class: "sample" }, drawBoard(game, position, { tints: part.values.map((charge) => heat(2 * charge)) })), note(`Blue is ${game.seats[0]}'s influence, and red the other side's.`)];
    case "critter":
      return h("div", { class: "pair" }, stepper(part), h("div", { class: "sample" }, drawBoard(game, position, {})));
  }
}

/** @param {Inside} inside */
export function drawInside({ text, chart, game, position, parts = [] }) {
  const pictures = game && position ? parts.map((part) => card(part.title, drawPart(part, game, position))) : [];
  if (chart) pictures.push(card("Forecast", h("img", { class: "forecast", alt: "The forecast against the actual values", src: `data:image/svg+xml,${encodeURIComponent(chart)}` })));
  return [...pictures, h("details", { class: "card", open: !parts.length }, h("summary", {}, "As text"), h("pre", { class: parts.length ? "" : "formula" }, text))];
}
