// Values on a game's own board, as colours.

import { heat } from "./colours.js";
import { h, note, short, spaced, svg } from "./dom.js";
import { geometryOf, listed } from "./geometry.js";
import { axesOf, framed, isSparseGraph, links, regionOutlines } from "./grid.js";
import { label } from "./pieces.js";

/**
 * The largest size among some values. It is never 0, so it can divide them.
 * @param {(number | null)[]} values
 */
export function scaleOf(values) {
  return values.reduce((/** @type {number} */ most, value) => Math.max(most, Math.abs(value ?? 0)), 1e-9);
}

/**
 * A board with a colour on some cells. Those that are not on it are listed by name.
 * @param {Game} game
 * @param {({ fill: string, text: string } | null | undefined)[]} cells
 * @param {string} description
 */
export function colouredBoard(game, cells, description) {
  const onBoard = game.width * game.height;
  const isPartial =
    cells.slice(0, onBoard).filter(Boolean).length < (onBoard && geometryOf(game).places.length);
  const isGraph = onBoard > 0 && isSparseGraph(game);
  const squares = () =>
    geometryOf(game).places.map(({ cell, outline, x, y, size }) => {
      const value = cells[cell];
      const look = value
        ? { class: isPartial ? "read" : "", style: { fill: value.fill } }
        : { class: "unread" };
      const title = svg(
        "title",
        {},
        `${game.drawing.cell_names[cell]}${value?.text ? `: ${value.text}` : ""}`,
      );
      if (isGraph) return svg("circle", { cx: x, cy: y, r: 0.42 * size, ...look }, title);
      return svg("polygon", { points: listed(outline), ...look }, title);
    });
  const nameOf = (/** @type {import("./geometry.js").Place} */ place) =>
    label(game.drawing.cell_names[place.cell], { ...place, size: 0.5 * place.size, room: 0.9 * place.size });
  const attributes = { class: "heat", role: "img", "aria-label": description };
  // The cells that are read come last, so that no neighbour covers their outlines.
  const isRead = (/** @type {Element} */ square) => Number(square.classList.contains("read"));
  const board =
    onBoard > 0 &&
    framed(
      game,
      { margin: 6, textShare: 0.075 },
      attributes,
      isGraph && links(game),
      squares().sort((a, b) => isRead(a) - isRead(b)),
      regionOutlines(game),
      !axesOf(game) && svg("g", { class: "names inert" }, geometryOf(game).places.map(nameOf)),
    );
  const chips = cells.map(
    (value, cell) =>
      cell >= onBoard &&
      value &&
      h("span", { title: value.text, style: { background: value.fill } }, spaced(game.cells[cell])),
  );
  return [board, chips.some(Boolean) && h("div", { class: "heat chips" }, chips)];
}

/** @param {Game} game @param {HeatMap} map @param {number} scale */
export function heatMap(game, { title, values }, scale) {
  const cells = values.map((value) =>
    value === null ? null : { fill: heat(value / scale), text: short(value) },
  );
  return h(
    "figure",
    {},
    colouredBoard(game, cells, title || "Heat map"),
    title && h("figcaption", {}, title),
  );
}

/**
 * The scale that some maps share, and how many were left out.
 * @param {number} scale
 * @param {number} shown
 * @param {number} leftOut
 */
export function legend(scale, shown, leftOut) {
  const ramp = h("i", {
    style: { background: `linear-gradient(90deg, ${heat(-1)}, ${heat(0)}, ${heat(1)})` },
  });
  const sentences = [
    "Blue is good for the player and red is bad.",
    shown > 1 && "All the maps share this scale.",
    leftOut > 0 && `These are ${shown} of ${shown + leftOut}.`,
  ];
  return [
    h("div", { class: "ramp" }, h("small", {}, short(-scale)), ramp, h("small", {}, `+${short(scale)}`)),
    note(sentences.filter(Boolean).join(" ")),
  ];
}
