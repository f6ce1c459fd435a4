// How a move is made by clicking. A move has routes, each a list of spots such as "cell 3" or "row ones".

import { cardSpot, cardsIn } from "./cards.js";
import { styleOf } from "./counts.js";
import { hintsOf } from "./hints.js";
import { rowSpot } from "./sheet.js";

/**
 * A move that is offered in this share of all choices has a button of its own, if there are too many for all
 * to.
 */
const MIN_FIXED_SHARE = 0.3;
const FEW_BUTTONS = 12;
const MAX_FIXED_BUTTONS = 24;
/** A letter and digits, unless the letter ends a word. In `b2xc3` the x is no word. */
const CELL_NAME = /(?<![a-wyz])[a-z]\d+|(?<![A-Za-z])[A-Z]\d+/g;

/**
 * The cells that a name lists, or none unless all are among `names`.
 * @param {string} name
 * @param {string[]} names
 */
function namedCells(name, names) {
  const find = (/** @type {string} */ part) =>
    names.findIndex((known) => known.toLowerCase() === part.toLowerCase());
  const readings = [[name], name.split(/[^\p{L}\p{N}]+|(?<=\d)x(?=\d)/u), name.match(CELL_NAME) ?? []];
  const cells = readings.map((parts) => parts.filter(Boolean).map(find));
  return cells.find((found) => found.length > 0 && !found.includes(-1)) ?? [];
}

/**
 * The numbers in a name. A name of one letter counts as that letter's place in the alphabet.
 * @param {string} name
 */
function numbersIn(name) {
  if (/^[a-z]$/i.test(name)) return [parseInt(name, 36) - 9];
  return (name.match(/\d+/g) ?? []).map(Number);
}

/** @param {Game} game @param {string} name @returns {number[]} */
function numberedCells({ numbering, width, height }, name) {
  const numbers = numbersIn(name);
  if (numbering === "cells") return numbers.map((number) => number - 1);
  if ((numbering !== "across" && numbering !== "down") || numbers.length % 2 === 1) return [];
  const pairs = numbers.flatMap((first, index) => (index % 2 === 0 ? [[first, numbers[index + 1]]] : []));
  return pairs.map((pair) => {
    const [column, row] = numbering === "across" ? pair : pair.toReversed();
    return column >= 1 && column <= width && row <= height ? (row - 1) * width + column - 1 : -1;
  });
}

/** @param {Game} game @param {string} name @param {number | null} target @returns {string[]} */
function routeOnBoard(game, name, target) {
  const { cell_names: names, canvas, unused } = game.drawing;
  if (canvas || game.width === 0) return [];
  const [number, ...more] = numbersIn(name);
  if (game.columns.includes(name)) return [`column ${game.columns.indexOf(name)}`];
  const hasOwnNames = names.some((own, cell) => own !== game.cells[cell]);
  const readings = [
    hasOwnNames ? namedCells(name, names) : [],
    target === null ? [] : [target],
    namedCells(name, game.cells.slice(0, names.length)),
    numberedCells(game, name),
  ];
  const isOnBoard = (/** @type {number} */ cell) =>
    cell >= 0 && cell < names.length && !unused.includes(cell);
  const cells = readings.find((found) => found.length > 0 && found.every(isOnBoard));
  if (cells) return cells.map((cell) => `cell ${cell}`);
  const isColumn = game.numbering === "columns" && more.length === 0 && number >= 1 && number <= game.width;
  return isColumn ? [`column ${number - 1}`] : [];
}

/**
 * The spot that chooses these dice.
 * @param {string} verb
 * @param {string[]} faces
 */
export function diceSpot(verb, faces) {
  return `dice ${verb} ${[...faces.join("")].sort().join("")}`;
}

/**
 * The route through a count that has a verb, if the name begins with that.
 * @param {Game} game
 * @param {Count} count
 * @param {string} name
 * @param {(count: Count, card: string) => boolean} holds
 */
function routesByVerb(game, count, name, holds) {
  const verb = hintsOf(game, count)?.verb;
  if (!verb || !name.startsWith(verb) || styleOf(game, count) === "hidden") return [];
  const rest = name.slice(verb.length).replace(/^[-_:]/, "");
  if (styleOf(game, count).startsWith("dice")) return [[diceSpot(verb, rest.match(/\d/g) ?? [])]];
  const card = game.cards.find((card) => `${rest}-`.startsWith(`${card}-`) && holds(count, card));
  return card === undefined ? [] : [[cardSpot(count, card)]];
}

/**
 * The routes through the counts.
 * @param {Game} game
 * @param {string} name
 * @param {(count: Count, card: string) => boolean} holds Whether the mover can click a card of a count.
 */
function routesInCounts(game, name, holds) {
  const byVerb = game.counts.flatMap((count) => routesByVerb(game, count, name, holds));
  if (byVerb.length > 0) return byVerb;
  const [card] = cardsIn(game, name);
  return game.counts.flatMap((count) => {
    const style = styleOf(game, count);
    const rows = style === "sheet" ? (hintsOf(game, count)?.names ?? []) : [];
    if (rows.some((row) => rowSpot(row) === rowSpot(name))) return [[rowSpot(name)]];
    return style === "hand" && card !== undefined && holds(count, card) ? [[cardSpot(count, card)]] : [];
  });
}

/**
 * The moves that have a button at all times, so that none of them ever takes another's place.
 * @param {Game} game
 */
export function fixedButtons(game) {
  const isLoose = (/** @type {string} */ name) =>
    routeOnBoard(game, name, null).length === 0 && routesInCounts(game, name, () => true).length === 0;
  const loose = game.common_moves.filter(([name]) => isLoose(name));
  const common = loose.length <= FEW_BUTTONS ? loose : loose.filter(([, share]) => share >= MIN_FIXED_SHARE);
  return common.slice(0, MAX_FIXED_BUTTONS).map(([name]) => name);
}

/** The legal moves of a position, and the clicks so far towards one of them. */
export class Picker {
  /** @type {string[]} */
  picked = [];

  /** @param {Game} game @param {Position} position */
  constructor(game, { legal, shapes, contents, seat }) {
    const drawn = new Set(shapes.map((shape) => shape.move));
    /** @param {Count} count @param {string} card */
    const holds = ({ owner, first }, card) =>
      (owner ?? seat) === seat && Boolean(contents[first + game.cards.indexOf(card)]);
    this.routes = legal.flatMap(({ name, cell }) => {
      const all = [drawn.has(name) ? [`shape ${name}`] : [], routeOnBoard(game, name, cell)];
      return [...all, ...routesInCounts(game, name, holds)].flatMap((spots) =>
        spots.length > 0 ? [{ name, spots }] : [],
      );
    });
    const routed = new Set(this.routes.map(({ name }) => name));
    /** The moves that have no route. */
    this.loose = legal.map(({ name }) => name).filter((name) => !routed.has(name));
  }

  /** @param {string[]} clicks */
  following(clicks) {
    return this.routes.filter(({ spots }) => clicks.every((spot, index) => spots[index] === spot));
  }

  /** The spots that go on towards a move. */
  get next() {
    return new Set(this.following(this.picked).flatMap(({ spots }) => spots[this.picked.length] ?? []));
  }

  /**
   * The moves whose clicks are all made. There are some only where the clicks did not settle which is meant.
   */
  get finished() {
    const done = this.following(this.picked).filter(({ spots }) => spots.length === this.picked.length);
    return [...new Set(done.map(({ name }) => name))];
  }

  /** @param {string[]} spots Whether a move can begin with one of them. */
  canBegin(spots) {
    return this.routes.some((route) => spots.includes(route.spots[0]));
  }

  /**
   * Takes a click, and returns the move that it completes, if any.
   * @param {string[]} spots Those that the clicked thing answers to.
   * @returns {string | undefined}
   */
  click(spots) {
    const { next, picked } = this;
    const spot = spots.find((spot) => next.has(spot));
    if (spot !== undefined) {
      this.picked = [...picked, spot];
      const isSettled = this.next.size === 0 && this.finished.length === 1;
      return isSettled ? this.finished[0] : undefined;
    }
    if (picked.length === 0) return undefined;
    // The end of a long path will do, where only one ends there.
    const ending = this.following(picked).filter(
      (route) => route.spots.length > picked.length && spots.includes(route.spots.at(-1) ?? ""),
    );
    if (ending.length === 1) return ending[0].name;
    this.picked = [];
    return spots.includes(picked[0]) ? undefined : this.click(spots);
  }

  /**
   * The move whose score is written on a spot: the only one that is one more click away.
   * @param {string[]} spots
   */
  endingAt(spots) {
    const ending = this.following(this.picked).filter(
      (route) => route.spots.length === this.picked.length + 1 && spots.includes(route.spots.at(-1) ?? ""),
    );
    return ending.length === 1 ? ending[0].name : undefined;
  }
}
