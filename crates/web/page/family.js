// A champion's family tree.

import { card, h, note, short } from "./dom.js";
import { colouredBoard } from "./heat-maps.js";
import { treeDiagram } from "./tree.js";

const RANKS = ["best", "second", "third"];

/** @param {Ancestor} ancestor @param {Game} [game] */
function drawAncestor({ name, generation, operator, parents, fitness, cells }, game) {
  const marked = game?.cells.map((_, cell) =>
    cells.includes(cell) ? { fill: "var(--accent)", text: "" } : null,
  );
  return h(
    "li",
    {},
    game &&
      marked &&
      cells.length > 0 &&
      colouredBoard(game, marked, cells.map((cell) => game.cells[cell]).join(" ")),
    h("b", {}, name),
    h("span", {}, `Generation ${generation.toLocaleString("en")}`),
    h("span", {}, `Origin: ${operator}${parents.length === 2 ? `, with ${parents[1]}` : ""}`),
    fitness !== null && h("span", {}, `Fitness ${short(fitness)}`),
  );
}

/** @param {string} title @param {Descent} descent @param {Game} [game] */
function drawDescent(title, { ancestors, length }, game) {
  if (length === 0) return [];
  return [
    h("h3", {}, title),
    h(
      "ol",
      { class: "descent" },
      ancestors.map((ancestor) => drawAncestor(ancestor, game)),
    ),
    length > ancestors.length &&
      note(`These are ${ancestors.length} of ${length.toLocaleString("en")}, evenly spaced.`),
  ];
}

/** @param {Family} family @param {Game} [game] */
export function familyCard({ is_a_mean: isMean, line, pedigree, tuples }, game) {
  const title = isMean
    ? "The champion is a mean of many. This is the line of the fittest"
    : "The champion's line";
  return card(
    "Family tree",
    note("Each line follows first parents, the oldest first."),
    tuples.flatMap((descent, rank) => drawDescent(`The line of its ${RANKS[rank]} tuple`, descent, game)),
    drawDescent(title, line),
    pedigree && [
      h("h3", {}, "Its nearest ancestors, with each one's parents to its right"),
      treeDiagram(pedigree),
    ],
  );
}
