// A score sheet: a row for each item of a count, and a column for each of its owners.

import { h, lookUp, range, spaced } from "./dom.js";
import { hintsOf } from "./hints.js";
import { seatMark } from "./pieces.js";

/** @param {string} name That of a row, or of the move that fills it, which has dashes for spaces. */
export function rowSpot(name) {
  return `row ${name.toLowerCase().replaceAll(" ", "-")}`;
}

/**
 * What a row shows. A count of flags says only that a row is filled, so the points are those of the move
 * that did it.
 * @param {Count} count
 * @param {number} item
 * @param {Position} position
 */
function written({ first, max, owner }, item, { contents, history }) {
  const value = contents[first + item];
  if (!value || max > 1) return value ? String(value) : "";
  const move = history.findLast(({ changes }) => changes.some(([place]) => place === first + item));
  const seat = owner ?? move?.seat ?? null;
  const hasScores = history.some(({ gains }) => gains.length > 0) || !contents.includes(null);
  return move && seat !== null && hasScores ? String(move.gains[seat] ?? 0) : "✓";
}

/**
 * @param {Game} game
 * @param {Count[]} counts The same count, once for each owner.
 * @param {Position} position
 * @param {import("./shapes.js").Controls} [controls]
 */
export function drawSheet(game, counts, position, controls) {
  const { name, length } = counts[0];
  const names = hintsOf(game, counts[0])?.names ?? [];
  const rows = range(length).map((item) => {
    const title = names[item] ?? (length > 1 ? String(item + 1) : name);
    const gain = position.legal.find((move) => rowSpot(move.name) === rowSpot(title))?.gain ?? null;
    const cells = counts.map((count) => {
      const text = written(count, item, position);
      const isOffered = !text && gain !== null && (count.owner ?? position.seat) === position.seat;
      return isOffered ? h("i", {}, `+${gain}`) : h("b", {}, text);
    });
    const words = h("span", {}, lookUp(game.drawing.moves, title) ?? spaced(title).replaceAll("-", " "));
    if (!controls) return h("div", {}, words, cells);
    return h(
      "button",
      { type: "button", ...controls.spot([rowSpot(title)]), "data-key": `row ${item}` },
      words,
      cells,
    );
  });
  const owners = counts.flatMap(({ owner }) =>
    owner === null ? [] : [h("b", { title: game.seats[owner] }, seatMark(game, owner))],
  );
  const style = {
    "--owners": counts.length,
    "--rows": counts.length > 1 ? length + 1 : Math.ceil(length / 2),
  };
  return h(
    "div",
    { class: "sheet roving", style },
    owners.length > 1 && h("div", {}, h("span"), owners),
    rows,
  );
}
