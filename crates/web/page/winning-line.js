// The pieces that have won a game: a line of them, or a chain between two borders.

import { range } from "./dom.js";
import { beyond, borderOf, geometryOf } from "./geometry.js";
import { ownerOf } from "./pieces.js";

/** @typedef {import("./geometry.js").Place} Place */
/** @typedef {(place: Place | undefined) => boolean} IsOwned */

const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [-1, 1],
  [1, 1],
];
/** @type {(keyof Borders)[][]} */
const OPPOSITE_BORDERS = [
  ["top", "bottom"],
  ["left", "right"],
];

/** @param {Game} game @param {number} length @param {IsOwned} isOwned */
function straightLines(game, length, isOwned) {
  const { places, byCell } = geometryOf(game);
  const drawn = game.drawing.lines.filter((line) => line.length >= length);
  const directions = game.drawing.board === "hexagons" ? DIRECTIONS.slice(0, 3) : DIRECTIONS;
  // Go's lines only say which points touch. Lines as long as a win say where the wins are.
  const runs =
    drawn.length > 0
      ? drawn.flatMap((line) =>
          range(line.length - length + 1).map((first) =>
            range(length).map((step) => byCell[line[first + step]]),
          ),
        )
      : places.flatMap(({ column, row }) =>
          directions.map(([right, below]) =>
            range(length).map((step) =>
              beyond(game, { column: column + step * right, row: row + step * below }),
            ),
          ),
        );
  return /** @type {Place[][]} */ (runs.filter((run) => run.every(isOwned)));
}

/** @param {Game} game @param {(keyof Borders)[]} borders @param {IsOwned} isOwned */
function shortestChain(game, [from, to], isOwned) {
  /** @param {Place} place @param {keyof Borders} border */
  const touches = ({ sides, column, row }, border) =>
    sides.some((side) => borderOf(game, from === "top" ? { ...side, column } : { ...side, row }) === border);
  const starts = geometryOf(game).places.filter((place) => isOwned(place) && touches(place, from));
  const chains = new Map(starts.map((place) => [place, [place]]));
  for (const [place, chain] of chains) {
    if (touches(place, to)) return [chain];
    for (const next of place.sides.map((side) => beyond(game, side))) {
      if (next && isOwned(next) && !chains.has(next)) chains.set(next, [...chain, next]);
    }
  }
  return [];
}

/** @param {Game} game @param {Position} position @returns {Place[][]} */
export function winningLines(game, { over, scores, contents }) {
  const { winning_line: length, borders, colours } = game.drawing;
  if (!over) return [];
  const best = Math.max(...scores);
  const winners = range(scores.length).filter((seat) => scores[seat] === best);
  if (winners.length > 1) return [];
  /** @type {IsOwned} */
  const isOwned = (place) => place !== undefined && ownerOf(game, contents[place.cell] ?? 0) === winners[0];
  if (length !== null) return straightLines(game, length, isOwned);
  const own = OPPOSITE_BORDERS.filter((pair) => pair.every((side) => borders[side] === colours[winners[0]]));
  return own.flatMap((pair) => shortestChain(game, pair, isOwned));
}
