// Looking up what a game's drawing says of a count or a face.

import { lookUp } from "./dom.js";

/** @param {Game} game @param {{ name: string }} count */
export function hintsOf(game, { name }) {
  return lookUp(game.drawing.counts, name);
}

/**
 * What is shown for a card, or for the face of one die.
 * @param {Game} game
 * @param {string} name
 */
export function faceLabel(game, name) {
  return lookUp(game.drawing.faces, name) ?? name;
}
