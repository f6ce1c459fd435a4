// The moves of the game in play and the positions after them. They are kept, so that a request for one more
// move costs one move.

import { readMove, spell } from "./records.js";

/** @typedef {import("../../../luau/js/driver.js").Driver} Driver */
/** @typedef {import("../../../luau/js/driver.js").State} State */
/** @typedef {{ state: State, names: string[], contents: number[], scores: number[] }} Stop */
/** @typedef {{ given: string, move: number, word: string, audience: number }} Ply */

const TOKEN = /^#(\w+)-(\w+)$/;
/** An audience has a bit for each seat, and then one for a seal. */
const EVERYONE = 63;
const SEALED = 64;

/** @param {number} salt */
function maskOf(salt) {
  return Math.imul(salt, 0x9e3779b1) >>> 8;
}

/**
 * What stands for a hidden move in the page's address. It stops a glance, and not a search of the file.
 * @param {number} move
 * @param {number} salt
 */
export function tokenFor(move, salt) {
  return `#${salt.toString(36)}-${(move ^ maskOf(salt)).toString(36)}`;
}

/** The move that a word or a token stands for, or -1. @param {string} given @param {string[]} names */
function find(given, names) {
  const [, salt, masked] = TOKEN.exec(given) ?? [];
  const move = masked ? parseInt(masked, 36) ^ maskOf(parseInt(salt, 36)) : readMove(given, names);
  return move in names ? move : -1;
}

export class Line {
  /** The start, and the position after each ply. @type {Stop[]} */
  stops = [];
  /** @type {Ply[]} */
  plies = [];

  /** @param {Driver} rules @param {boolean} hasSecrets @param {number} maxPlies */
  constructor(rules, hasSecrets, maxPlies) {
    this.rules = rules;
    this.hasSecrets = hasSecrets;
    this.maxPlies = maxPlies;
  }

  get end() {
    return this.stops[this.plies.length];
  }

  /** @param {State} state */
  arrive(state) {
    const { rules } = this;
    const names = rules.moves(state).map((move) => rules.name(state, move));
    this.stops.push({ state, names, contents: rules.contents(state), scores: rules.scores(state) });
  }

  /** Makes it the line of these moves, as far as they are legal. @param {string[]} moves */
  follow(moves) {
    if (this.stops.length === 0) this.arrive(this.rules.start());
    const parting = this.plies.findIndex(({ given }, ply) => given !== moves[ply]);
    if (parting >= 0) {
      this.plies.length = parting;
      this.stops.length = parting + 1;
    }
    for (const given of moves.slice(this.plies.length, this.maxPlies)) {
      const { state, names } = this.end;
      const move = find(given, names);
      if (move < 0) return;
      const audience = this.hasSecrets ? this.rules.audience(state, move) : EVERYONE;
      this.arrive(this.rules.after(state, move));
      this.plies.push({ given, move, word: spell(move, names), audience });
    }
  }

  /** For each ply, whether a seat has seen it by now. @param {number} seat */
  seenBy(seat) {
    const lastOpen = this.plies.findLastIndex(({ audience }) => !(audience & SEALED));
    return this.plies.map(
      ({ audience }, ply) =>
        this.stops[ply].state.turn === seat || (ply <= lastOpen && !!((audience >> seat) & 1)),
    );
  }
}
