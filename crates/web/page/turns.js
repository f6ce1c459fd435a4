// A game's moves gathered into turns, with what each turn did.

import { UNSEEN, cardsIn } from "./cards.js";
import { labelOf, ownedLabel, styleOf } from "./counts.js";
import { h, lookUp } from "./dom.js";
import { faceLabel, hintsOf } from "./hints.js";
import { die, facesOf, ownerOf, seatMark } from "./pieces.js";
import { courses } from "./tracks.js";

const MAX_EFFECTS = 4;
/** A sentence about a longer turn gives only its end. */
const MAX_PLIES_TOLD = 4;

/**
 * @typedef {object} Turn
 * @property {number | null} seat Whose it was. A deal is nobody's.
 * @property {number} first Its place in the history.
 * @property {PlayedMove[]} plies
 * @property {boolean} isDeal
 */

/** A position is drawn many times, and may have thousands of turns. @type {WeakMap<Position, Turn[]>} */
const known = new WeakMap();

/** @param {Game} game @param {number} place */
function countAt({ counts }, place) {
  return counts.find(({ first, length }) => place >= first && place < first + length);
}

/** @param {Game} game @param {PlayedMove} move */
export function isDeal(game, { seat, name }) {
  return seat === null && game.has_cards && (name === UNSEEN ? !game.shows_rolls : game.cards.includes(name));
}

/**
 * The seat of each move and roll. Unless the rules say, a roll is that of the last mover, or at the start
 * the first.
 * @param {Game} game
 * @param {Position} position
 */
export function seatsOf(game, { history, seat: next }) {
  let mover = history.find(({ seat }) => seat !== null)?.seat ?? next;
  return history.map((move) => {
    mover = move.seat ?? mover;
    if (move.seat !== null || isDeal(game, move)) return move.seat;
    if (game.seats.length === 1) return 0;
    // With secrets the dice are often rolled for each seat in turn, so only what they change says whose they
    // are.
    const owners = move.changes.map(([place]) => countAt(game, place)?.owner ?? null);
    return move.roller ?? (game.has_secrets ? (owners.find((owner) => owner !== null) ?? null) : mover);
  });
}

/** @param {Game} game @param {Position} position */
export function turnsOf(game, position) {
  const turns = known.get(position) ?? [];
  if (known.has(position)) return turns;
  known.set(position, turns);
  for (const [ply, seat] of seatsOf(game, position).entries()) {
    const move = position.history[ply];
    const last = turns.at(-1);
    // With one seat, a turn is the rolls that lead to a choice, and that choice.
    const isOver = game.seats.length === 1 && last?.plies.at(-1)?.seat === 0;
    if (last && last.seat === seat && last.isDeal === isDeal(game, move) && !isOver) last.plies.push(move);
    else turns.push({ seat, first: ply, plies: [move], isDeal: isDeal(game, move) });
  }
  return turns;
}

/**
 * Each place that some moves leave changed, with the number before the first and after the last.
 * @param {PlayedMove[]} plies
 */
function netChanges(plies) {
  /** @type {Map<number, number[]>} */
  const net = new Map();
  for (const [place, before, after] of plies.flatMap(({ changes }) => changes)) {
    net.set(place, [place, net.get(place)?.[1] ?? before, after]);
  }
  return [...net.values()].filter(([, before, after]) => before !== after);
}

/** @param {Game} game @param {number} seat @param {number[][]} changes */
function captures(game, seat, changes) {
  const onBoard = changes.filter(([place]) => place < game.pieces);
  const moves = onBoard.map(([, before, after]) => ({
    before,
    from: ownerOf(game, before),
    to: ownerOf(game, after),
  }));
  const lost = moves.filter(({ from, to }) => from !== undefined && from !== seat && from !== to);
  const hasMoved = moves.some(({ from, to }) => from === seat && to !== seat);
  const isTurned = !hasMoved && lost.every(({ to }) => to === seat);
  const name = lost.length === 1 && game.drawing.pieces[lost[0].before - 1].name;
  return lost.length > 0 ? [`${isTurned ? "turns" : "takes"} ${name || lost.length}`] : [];
}

/** @param {Game} game @param {number} seat @param {number[]} change */
function countEffect(game, seat, [place, before, after]) {
  const count = countAt(game, place);
  if (!count || count.holds !== "numbers") return [];
  const style = styleOf(game, count);
  if (style !== "numbers" && style !== "track" && style !== "regions") return [];
  const tracks = game.counts.filter((other) => styleOf(game, other) === "track");
  const course = courses(game, tracks).find(({ counts }) => counts.includes(count));
  const names = course?.names ?? hintsOf(game, count)?.names ?? [];
  const name = count.owner === seat ? labelOf(game, count) : ownedLabel(game, count);
  if (count.length === 1) return [`${name} ${names[before - 1] ?? before} → ${names[after - 1] ?? after}`];
  const item = `${name} ${names[place - count.first] ?? place - count.first + 1}`;
  return [count.max === 1 && after === 1 ? item : `${item}: ${before} → ${after}`];
}

/**
 * What a turn did, in a few words.
 * @param {Game} game
 * @param {Position} position
 * @param {Turn} turn
 */
function effects(game, position, { seat, plies, first }) {
  if (seat === null) return "";
  const isLast = first + plies.length === position.history.length;
  const changes = netChanges(plies);
  const gain = plies.reduce((sum, { gains }) => sum + (gains[seat] ?? 0), 0);
  const scored = gain > 0 ? [`scores ${Number(gain.toPrecision(6))}`] : [];
  if (game.seats.length === 1) return scored.join();
  const all = [
    ...captures(game, seat, changes),
    ...changes.flatMap((change) => countEffect(game, seat, change)),
  ];
  // Where pieces are played, and at the end, the score only repeats what is plain.
  if (all.length === 0 && game.pieces === 0 && !(isLast && position.over)) all.push(...scored);
  const hasRolled = plies.some((move) => move.seat === null && move.name !== UNSEEN);
  const isUnchanged = changes.every(([place]) => {
    const count = countAt(game, place);
    return count && styleOf(game, count).startsWith("dice");
  });
  const hasEnded = !isLast || (position.seat !== null && position.seat !== seat);
  if (all.length === 0 && hasRolled && hasEnded && isUnchanged) return "gains nothing";
  return all.slice(0, MAX_EFFECTS).join(", ") + (all.length > MAX_EFFECTS ? ", …" : "");
}

/** @param {Game} game @param {string} name */
export function moveLabel(game, name) {
  const { moves, cell_names: cells } = game.drawing;
  const given = lookUp(moves, name);
  if (given !== undefined) return given;
  // The board shows its cells' names, and not their numbers.
  const areNumbersShown = cells.some((cell) => /^\d+$/.test(cell));
  if (game.numbering === "cells" && !areNumbersShown && !game.drawing.canvas) {
    return name.replace(/(?<![a-z\d])\d+/gi, (number) => cells[Number(number) - 1] ?? number);
  }
  const dressed = (/** @type {string} */ text, /** @type {string} */ card) =>
    text.replace(`-${card}-`, () => `-${faceLabel(game, card)}-`);
  return cardsIn(game, name).reduce(dressed, `-${name}-`).slice(1, -1);
}

/**
 * Where a dealt card went, if the viewer saw that.
 * @param {Game} game
 * @param {PlayedMove} deal
 */
function pileOf(game, { changes }) {
  const piles = changes.flatMap(([place, before, after]) =>
    after > before ? (countAt(game, place) ?? []) : [],
  );
  const pile = piles.find(({ holds }) => holds === "cards");
  return pile ? ` to ${ownedLabel(game, pile)}` : "";
}

/**
 * A deal in words: the cards of each pile, and how many were dealt unseen.
 * @param {Game} game
 * @param {PlayedMove[]} plies
 */
function dealText(game, plies) {
  /** @type {Map<string, string[]>} */
  const piles = new Map();
  for (const deal of plies.filter(({ name }) => name !== UNSEEN)) {
    piles.set(pileOf(game, deal), [...(piles.get(pileOf(game, deal)) ?? []), faceLabel(game, deal.name)]);
  }
  const unseen = plies.filter(({ name }) => name === UNSEEN).length;
  const parts = [...piles].map(([pile, cards]) => cards.join(", ") + pile);
  return [...parts, ...(unseen > 0 ? [`${unseen} face down`] : [])].join("; ");
}

/** @param {Game} game @param {Turn} turn */
function actor(game, { seat, isDeal }) {
  if (seat !== null) return game.seats[seat];
  return isDeal ? "Dealt" : "Rolled";
}

/** @param {Game} game @param {PlayedMove} move */
function plyText(game, { seat, name }) {
  const verb = game.shows_rolls ? "rolled " : "";
  if (seat === null) return name === UNSEEN ? "a hidden roll" : verb + facesOf(game, name).join(" ");
  return name === UNSEEN ? "a hidden move" : moveLabel(game, name);
}

/**
 * A turn that is no deal, as a sentence.
 * @param {Game} game
 * @param {Position} position
 * @param {Turn} turn
 */
export function tell(game, position, turn) {
  const told = turn.plies.slice(-MAX_PLIES_TOLD).map((move) => plyText(game, move));
  const start = turn.plies.length > MAX_PLIES_TOLD ? "… " : "";
  const did = effects(game, position, turn);
  const text = `${start}${told.join(", ")}${did && ` (${did})`}.`;
  if (game.seats.length === 1) return `Last turn: ${text}`;
  return `${turn.seat === null ? "The dice" : actor(game, turn)}: ${text}`;
}

/**
 * A turn as a line of the list of moves.
 * @param {Game} game
 * @param {Position} position
 * @param {Turn} turn
 */
export function turnLine(game, position, turn) {
  const ply = (/** @type {PlayedMove} */ move) => {
    const isDice = move.seat === null && game.drawing.pips;
    const text = move.seat === null ? facesOf(game, move.name).join(" ") : plyText(game, move);
    return h(
      "span",
      { class: move.seat === null ? "ply roll" : "ply" },
      isDice ? facesOf(game, move.name).map(die) : text,
    );
  };
  const who = game.seats.length > 1 || turn.isDeal ? actor(game, turn) : "";
  return h(
    "li",
    { "data-key": turn.first },
    who && h("b", {}, turn.seat !== null && seatMark(game, turn.seat), who),
    turn.isDeal ? h("span", { class: "roll" }, dealText(game, turn.plies)) : turn.plies.map(ply),
    h("small", {}, effects(game, position, turn)),
  );
}
