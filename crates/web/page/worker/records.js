// A game's record and its result, in the words of games::record::plain and games::diagram.

import { clip } from "../../../luau/js/names.js";

/**
 * Who plays together. Without teams each seat is a side.
 * @typedef {{ sides: { name: string, seats: number[] }[], has_stakes: boolean }} Scoring
 */

/** A number as Rust writes it, which is never with an exponent. @param {number} number */
function decimal(number) {
  const [, sign, whole, fraction, exponent] = /^(-?)(\d)\.?(\d*)e-(\d+)$/.exec(String(number)) ?? [];
  if (exponent) return `${sign}0.${"0".repeat(Number(exponent) - 1)}${whole}${fraction}`;
  return Object.is(number, -0) ? "-0" : String(number);
}

/** The move that a word of a record stands for, or -1. @param {string} word @param {string[]} names */
export function readMove(word, names) {
  const [, name, place] = /^(.*)~\+?(\d+)$/.exec(word) ?? [];
  if (place && names[Number(place) - 1] === name) return Number(place) - 1;
  return word === "" ? -1 : names.indexOf(word);
}

/** A word that is read back as this move, whatever the others are called. */
export function spell(/** @type {number} */ move, /** @type {string[]} */ names) {
  return readMove(names[move], names) === move ? names[move] : `${names[move]}~${move + 1}`;
}

/** How a game has ended, such as "Black wins". @param {Scoring} scoring @param {number[]} scores */
export function resultOf({ sides, has_stakes }, scores) {
  if (scores.length === 1) return `a score of ${decimal(scores[0])}`;
  const totals = sides.map(({ seats }) => seats.reduce((total, seat) => total + scores[seat], 0));
  const best = Math.max(...totals);
  const winners = sides.filter((_, side) => totals[side] === best).map(({ name }) => name);
  if (winners.length === 1) return `${winners[0]} wins${has_stakes ? ` ${decimal(best)}` : ""}`;
  return winners.length === sides.length ? "a draw" : `${winners.join(" and ")} share first place`;
}

/**
 * @param {Game} game
 * @param {string[]} players
 * @param {string[]} words
 * @param {number[] | undefined} scores There are none while some of the words are secret.
 * @returns {GameRecord}
 */
export function recordOf(game, players, words, scores) {
  const seats = game.seats.map((name, seat) => `${name} (${clip(players[seat])})`);
  const heading = scores
    ? `game 1: ${seats.map((who, seat) => `${who} ${decimal(scores[seat])}`).join(", ")}`
    : `An unfinished game, with ? for each hidden move: ${seats.join(", ")}`;
  const spec = game.spec.replace(/\p{Cc}/gu, "?");
  return { extension: "txt", text: `# ${heading}\n# rules ${spec}\n${words.join(" ")}\n` };
}
