// Calls a game's rules as driver.luau does, with the callbacks that an exported bot plays through.
//
// A move is its place in the list that the rules give, from 0. No state is ever changed.

import { asText, isTruthy } from "../../compiler/js/conversions.js";
import { all, callable, first, index, length } from "../../compiler/js/operators.js";
import { Table } from "../../compiler/js/table.js";
import { decode } from "../../compiler/js/utf8.js";
import { Copying } from "./copy.js";
import { fitForRecords } from "./names.js";
import { readShapes } from "./shapes.js";

/** @typedef {import("../../compiler/js/table.js").Value} Value */
/** @typedef {{ list: Table, count: number, weights: Table | undefined }} Choices */
/** @typedef {{ table: Table, turn: number | "dice" | "over", choices: Choices | undefined }} State */
/**
 * Where a state keeps what players see. portable/mod.rs has the meaning of each field.
 * @typedef {object} Layout
 * @property {number} seats
 * @property {{ name: string, places: number }[]} fields
 * @property {number[][]} views
 * @property {number} pieces
 * @property {number} kinds
 * @property {{ name: string, first: number } | null} roller
 */

/** How often to find out whether the rules make each move's table once and keep it. */
const MOVE_CHECKS = 64;

/** @param {Value} value @param {number} places For an index, its number of flags. @param {number[]} cells */
function gather(value, places, cells) {
  if (value instanceof Table) {
    for (let item = 0, count = value.length(); item < count; item++) gather(value.items[item], places, cells);
  } else if (places > 0) {
    for (let place = 1; place <= places; place++) cells.push(place === Number(value) ? 1 : 0);
  } else {
    // Only an unused cell may be negative.
    cells.push(value > 0 ? Number(value) : 0);
  }
}

export class Driver {
  /** Such rules can tell a move from a copy, so they are asked for it again. */
  keepsItsMoves = false;
  checksLeft = MOVE_CHECKS;

  /** @param {Table} game @param {Layout} layout @param {import("./shapes.js").Palette} palette */
  constructor(game, layout, palette) {
    this.game = game;
    this.layout = layout;
    this.palette = palette;
  }

  /** One of the rules' functions. @param {string} name */
  rule(name) {
    return callable(index(this.game, name));
  }

  /** @param {Table} table @returns {State} */
  arrive(table) {
    const turn = first(this.rule("turn")(table));
    if (turn === "dice" || turn === "over") return { table, turn, choices: undefined };
    if (Number.isInteger(turn) && turn >= 1 && turn <= this.layout.seats) {
      return { table, turn: turn - 1, choices: undefined };
    }
    throw new Error(`\`turn\` must return a seat from 1 to ${this.layout.seats}, "dice" or "over"`);
  }

  start() {
    return this.arrive(new Copying().copy(first(this.rule("start")())));
  }

  /** A seat from 0, "dice" or "over". @param {State} state */
  turn(state) {
    return state.turn;
  }

  /** @param {Table} table @param {boolean} isDice @returns {Choices} */
  askForChoices(table, isDice) {
    const name = isDice ? "dice" : "moves";
    const [list, weights] = all(this.rule(name)(table));
    const count = list instanceof Table ? length(list) : 0;
    if (count === 0) throw new Error(`\`${name}\` must return a list that is not empty`);
    return { list, count, weights: isDice ? weights : undefined };
  }

  /** The rules are asked only once. @param {State} state */
  choices(state) {
    return (state.choices ??= this.askForChoices(state.table, state.turn === "dice"));
  }

  /** The rules' own value for a move. @param {State} state @param {number} move */
  moveValue(state, move) {
    return index(this.choices(state).list, move + 1);
  }

  /** The legal moves, or the faces when dice are next. @param {State} state */
  moves(state) {
    const count = state.turn === "over" ? 0 : this.choices(state).count;
    const moves = [];
    for (let move = 0; move < count; move++) moves.push(move);
    return moves;
  }

  /** The weight of a face. @param {State} state @param {number} face @returns {number} */
  odds(state, face) {
    return this.choices(state).weights?.get(face + 1) ?? 1;
  }

  /** @param {State} state @param {number} move */
  after(state, move) {
    const isDice = state.turn === "dice";
    const original = this.moveValue(state, move);
    const copying = new Copying();
    const table = copying.copy(state.table);
    copying.hasMetClosure = false;
    let value = copying.copy(original);
    if (value !== original && this.checksLeft > 0) {
      this.checksLeft--;
      this.keepsItsMoves ||= index(this.askForChoices(table, isDice).list, move + 1) === original;
    }
    if (copying.hasMetClosure || this.keepsItsMoves) {
      value = index(this.askForChoices(table, isDice).list, move + 1);
    }
    this.rule(isDice ? "roll" : "play")(table, value);
    return this.arrive(table);
  }

  /** @param {State} state @returns {number[]} */
  scores(state) {
    const given = first(this.rule("scores")(state.table));
    const scores = [];
    for (let seat = 1; seat <= this.layout.seats; seat++) scores.push(index(given, seat));
    if (!scores.every(Number.isFinite)) throw new Error("`scores` must give a finite number for each seat");
    // Amounts are often written as x and -x, and adding 0 keeps a -0 from showing.
    return this.layout.views.length > 0 ? scores.map((score) => score + 0) : scores;
  }

  /** The board, and then each count of each owner, secret or not. @param {State} state */
  contents(state) {
    /** @type {number[]} */
    const cells = [];
    for (const { name, places } of this.layout.fields) gather(state.table.get(name), places, cells);
    return cells;
  }

  /** What the first seat sees, or with secrets what the seat to move sees. @param {State} state */
  cells(state) {
    const { views, seats, pieces, kinds } = this.layout;
    const contents = this.contents(state);
    if (views.length === 0) return contents;
    const seat = typeof state.turn === "number" ? state.turn : 0;
    const owned = kinds * seats;
    return views[seat].map((source, cell) => {
      const content = contents[source];
      const isOwned = cell < pieces && content >= 1 && content <= owned;
      return isOwned ? ((content - 1 + owned - kinds * seat) % owned) + 1 : content;
    });
  }

  /** The seat whose turn it is while dice are next, or -1 if the state does not say. @param {State} state */
  roller(state) {
    const { roller, seats } = this.layout;
    const held = roller && state.table.get(roller.name);
    const seat = roller && Number.isInteger(held) ? held - roller.first : -1;
    return seat >= 0 && seat < seats ? seat : -1;
  }

  /** What a move or a face is called in records. @param {State} state @param {number} move */
  name(state, move) {
    let name = this.moveValue(state, move);
    if (state.turn !== "dice" && isTruthy(index(this.game, "move_name"))) {
      name = first(this.rule("move_name")(state.table, name));
    }
    const isList = name instanceof Table && length(name) > 0;
    const parts = (isList ? name.items.slice(0, name.length()) : [name]).map(asText);
    return parts.includes(undefined) ? String(move + 1) : fitForRecords(decode(parts.join("-")));
  }

  /** With secrets, who sees a move, as cards.luau gives it. @param {State} state @param {number} move */
  audience(state, move) {
    return first(this.rule("audience")(state.table, this.moveValue(state, move)));
  }

  /** `draw` gets a copy, so that it cannot change the game. @param {State} state @param {number} seat */
  shapes(state, seat) {
    if (index(this.game, "draw") === undefined) return [];
    return readShapes(first(this.rule("draw")(new Copying().copy(state.table), seat + 1)), this.palette);
  }
}
