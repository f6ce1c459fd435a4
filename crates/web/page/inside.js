// Pictures of genomes.

import { drawBoard } from "./board.js";
import { heat } from "./colours.js";
import { drawCounts } from "./counts.js";
import { stepper } from "./critter.js";
import { capitalised, card, classes, h, note, scroller, short, table } from "./dom.js";
import { familyCard } from "./family.js";
import { heatMap, legend, scaleOf } from "./heat-maps.js";
import { seatMark } from "./pieces.js";
import { treeDiagram } from "./tree.js";

/** @param {string} line Its characters are 0, 1, and X for undecided. */
export function bits(line) {
  const cells = [...line].map((bit, index) =>
    h("span", { class: `bit-${bit}`, title: String(index + 1) }, bit !== "X" && bit),
  );
  return h("div", { class: "bits" }, cells);
}

/**
 * A tuple on the board, with its history and its rules.
 * @param {Game} game
 * @param {Finding} finding
 * @param {number} scale
 */
function drawFinding(game, { map, history, rules }, scale) {
  const words = [h("strong", {}, map.title), h("p", {}, history), ...rules.map((rule) => h("p", {}, rule))];
  return h("li", {}, heatMap(game, { title: "", values: map.values }, scale), h("div", {}, words));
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
  return h("div", { class: "sample" }, drawBoard(game, position, options), drawCounts(game, position).below);
}

/** @param {Game} game @param {Position} position @param {number[]} chances */
function policy(game, position, chances) {
  const scale = scaleOf(chances);
  const tints = chances.map((chance) => `rgb(30 110 230 / ${Math.sqrt(chance / scale) * 0.8})`);
  const labels = chances.map((chance) => (chance >= 0.015 ? (100 * chance).toFixed() : ""));
  const last = game.cells.indexOf(position.history.at(-1)?.name ?? "");
  const caption = note(`Its chance of each move for ${game.seats[0]} in per cent, before any search.`);
  return [sampleBoard(game, position, { tints, labels, last }), caption];
}

/**
 * A point of a shape.
 * @param {Game} game
 * @param {string} mark As a player file has it.
 */
function shapePoint(game, mark) {
  const seat = "XO".indexOf(mark.toUpperCase());
  const stone = seat >= 0 && seatMark(game, seat);
  const kinds = { move: mark === "*", any: mark === "?", off: mark === "#", atari: "xo".includes(mark) };
  return h("span", { class: classes(kinds) }, stone);
}

/** @param {Game} game @param {Shape[]} shapes */
function gallery(game, shapes) {
  const figures = shapes.map(({ rows, weight }) => {
    const style = { "--columns": rows[0].length };
    const points = [...rows.join("")].map((mark) => shapePoint(game, mark));
    const shape = h("div", { class: "shape", role: "img", "aria-label": rows.join(" / "), style }, points);
    return h("figure", {}, shape, h("figcaption", {}, (weight > 0 ? "+" : "") + weight.toFixed(2)));
  });
  const marks = shapes.flatMap(({ rows }) => rows).join("");
  const key = [
    `${game.seats[0]} plays on the ring.`,
    /[xo]/.test(marks) && "A stone with a red dot is in atari.",
    marks.includes("#") && "Hatched points are off the board.",
    marks.includes("?") && "Pale points may be anything.",
  ];
  const shown = h("div", { class: "shapes" }, figures);
  return [shown, note(key.filter(Boolean).join(" "))];
}

/** @param {Picture} picture @param {Game} game @param {Position} position */
function drawPicture(picture, game, position) {
  switch (picture.view) {
    case "heat": {
      const scale = scaleOf(picture.maps.flatMap(({ values }) => values));
      const maps = picture.maps.map((map) => heatMap(game, map, scale));
      return [h("div", { class: "maps" }, maps), ...legend(scale, maps.length, picture.left_out)];
    }
    case "findings": {
      const scale = scaleOf(picture.findings.flatMap(({ map }) => map.values));
      const cards = picture.findings.map((finding) => drawFinding(game, finding, scale));
      const list = h("ol", { class: "findings" }, cards);
      const meaning = note(`Each tuple is a set of cells that the player reads together. ${picture.legend}`);
      return [meaning, list, ...legend(scale, cards.length, picture.left_out)];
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
      const caption = note(`Blue is ${game.seats[0]}'s influence, and red the other side's.`);
      return [sampleBoard(game, position, { tints }), caption];
    }
    case "policy":
      return policy(game, position, picture.chances);
    case "shapes":
      return gallery(game, picture.shapes);
    case "critter": {
      const cell = game.drawing.cell_names.indexOf(picture.chosen ?? "");
      const tints = game.cells.map((_, other) => (other === cell ? "#3fae8099" : "none"));
      const choice = picture.chosen === null ? "It makes no move here." : `It chooses ${picture.chosen}.`;
      const beside = h(
        "div",
        { class: "stack" },
        sampleBoard(game, position, { tints }),
        h("p", { class: "choice" }, choice),
      );
      return h("div", { class: "pair" }, stepper(picture), beside);
    }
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
  return card(capitalised(objective), scroller(image));
}

/** @param {string} text @param {boolean} isOnlyView Whether the genome has no pictures. */
function asText(text, isOnlyView) {
  const listed = h("pre", { class: classes({ formula: isOnlyView }) }, text);
  return h("details", { class: "card", open: isOnlyView }, h("summary", {}, "As text"), listed);
}

/** @param {Inside} inside */
export function drawInside(inside) {
  if ("objective" in inside) {
    const { chart, objective, text, family } = inside;
    return [chart && artifact(objective, chart), asText(text, true), family && familyCard(family)];
  }
  const { text, game, position, parts, family } = inside;
  // A genome's words name the cells as the rules number them, whatever people call them.
  const names = game.cells.slice(0, game.width * game.height);
  const asRead = { ...game, drawing: { ...game.drawing, cell_names: names } };
  const pictures = parts.map((picture) => {
    const isMap = picture.view === "heat" || picture.view === "findings";
    return card(picture.title, drawPicture(picture, isMap ? asRead : game, position));
  });
  return [...pictures, family && familyCard(family, asRead), asText(text, parts.length === 0)];
}
