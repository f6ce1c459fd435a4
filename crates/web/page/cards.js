// Hands and piles of cards.

import { css, inkOn } from "./colours.js";
import { classes, h, range } from "./dom.js";
import { faceLabel, hintsOf } from "./hints.js";

/** A hand with more copies of a card than this shows it once, with their number. */
const MAX_COPIES = 4;
export const UNSEEN = "?";

/**
 * For each hand, the card in each of its slots.
 * @typedef {Map<number, (string | undefined)[]>} Slots
 */

/** @param {Count} count @param {string} card */
export function cardSpot({ name }, card) {
  return `card ${name} ${card}`;
}

/**
 * The cards that a move's name has between its dashes, in order. A card that is a bare number counts only at
 * the start, since the 2 of `raise-2` is none.
 * @param {Game} game
 * @param {string} name
 */
export function cardsIn({ cards }, name) {
  const start = (/** @type {string} */ card) => `-${name}-`.indexOf(`-${card}-`);
  const named = cards.filter((card) => (/^\d+$/.test(card) ? start(card) === 0 : start(card) >= 0));
  return named.sort((one, other) => start(one) - start(other) || other.length - one.length);
}

/**
 * What fills the middle of a card whose name is short: its suit, or else that name again.
 * @param {string} corner
 */
function emblem(corner) {
  const text = corner.match(/[♠♥♦♣]/)?.[0] ?? corner;
  return [...text].length <= 2 && h("i", { "aria-hidden": "true" }, text);
}

/**
 * @param {Game} game
 * @param {string} name
 * @param {{ copies?: number, colour?: Colour | null }} look
 * @param {import("./dom.js").Attributes} [attributes] With any, it is a button.
 */
function playingCard(game, name, { copies = 1, colour }, attributes) {
  const text = faceLabel(game, name);
  // The first word goes in the corner, where it shows when cards overlap.
  const [corner, ...rest] = text.split(" ");
  const look = {
    "data-card": classes({ red: /[♥♦]/.test(text), long: [...corner].length > 3 }),
    style: colour ? { background: css(colour), color: inkOn(colour) } : undefined,
  };
  const parts = [
    h("b", {}, corner),
    rest.length > 0 || copies > 1 ? h("span", {}, rest.join(" ")) : emblem(corner),
    copies > 1 && h("small", {}, `×${copies}`),
  ];
  if (!attributes) return h("span", look, parts);
  return h("button", { type: "button", "aria-label": text, ...look, ...attributes }, parts);
}

export function faceDown() {
  return h("span", { "data-card": "down", role: "img", "aria-label": "face down" });
}

/**
 * The kinds of card that a count holds, each with its copies.
 * @param {Game} game
 * @param {number[]} numbers
 */
function held(game, numbers) {
  return game.cards.map((name, kind) => ({ name, copies: numbers[kind] })).filter(({ copies }) => copies > 0);
}

/**
 * A played card leaves a gap, so that no other slides under the pointer. A new card sorts the hand again.
 * @param {(string | undefined)[]} slots
 * @param {string[]} keys
 */
function refilled(slots, keys) {
  if (keys.some((key) => !slots.includes(key))) return keys;
  return slots.map((key) => (key !== undefined && keys.includes(key) ? key : undefined));
}

/**
 * Cards that can be clicked.
 * @param {Game} game
 * @param {Count} count
 * @param {number[]} numbers
 * @param {{ controls: import("./shapes.js").Controls, slots: Slots, played?: string }} table
 */
export function drawHand(game, count, numbers, { controls, slots, played }) {
  const colour = hintsOf(game, count)?.colour;
  const before = slots.get(count.first) ?? [];
  /** @type {Map<string, { name: string, copies: number }>} */
  const cards = new Map();
  for (const { name, copies } of held(game, numbers)) {
    // Of equal cards, the one that was clicked is the one to go.
    const kept = before.filter((key) => key?.startsWith(`card ${name} `) && key !== played);
    const keys =
      kept.length === copies
        ? kept
        : range(copies > MAX_COPIES ? 1 : copies).map((copy) => `card ${name} ${copy}`);
    for (const key of keys) cards.set(key ?? "", { name, copies: copies > MAX_COPIES ? copies : 1 });
  }
  const now = refilled(before, [...cards.keys()]);
  slots.set(count.first, now);
  const drawn = now.map((key, slot) => {
    const card = cards.get(key ?? "");
    if (!card) return h("i", { "data-key": `gap ${slot}` });
    const attributes = { ...controls.spot([cardSpot(count, card.name)]), "data-key": key };
    return playingCard(game, card.name, { copies: card.copies, colour }, attributes);
  });
  return h("div", { class: "cards roving", style: { "--covered": drawn.length - 1 } }, drawn);
}

/** @param {Game} game @param {Count} count @param {number[]} numbers */
export function drawCards(game, count, numbers) {
  const colour = hintsOf(game, count)?.colour;
  const cards = held(game, numbers).map(({ name, copies }) => playingCard(game, name, { copies, colour }));
  const style = { "--covered": cards.length - 1 };
  return h("div", { class: "cards", style }, cards.length > 0 ? cards : h("span", { "data-card": "none" }));
}

/**
 * A heap with the latest card on top.
 * @param {Game} game
 * @param {Count} count
 * @param {number[]} numbers
 * @param {PlayedMove[]} history
 */
export function drawPile(game, count, numbers, history) {
  const cards = held(game, numbers);
  if (cards.length === 0) return drawCards(game, count, numbers);
  const arrivals = history.flatMap(({ changes }) => changes.filter(([, before, after]) => after > before));
  const latest = arrivals.map(([place]) => place - count.first).findLast((kind) => numbers[kind] > 0);
  const total = cards.reduce((sum, { copies }) => sum + copies, 0);
  const colour = hintsOf(game, count)?.colour;
  const top = playingCard(game, latest === undefined ? cards[0].name : game.cards[latest], { colour });
  const title = cards.map(({ name }) => faceLabel(game, name)).join(", ");
  const attributes = { class: classes({ cards: true, heap: total > 1 }), title };
  return h("div", attributes, top, total > 1 && h("small", {}, `×${total}`));
}
