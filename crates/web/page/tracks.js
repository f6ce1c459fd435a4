// Counts that are places on tracks. Several tracks stand side by side, and a single one lies across.

import { range, svg } from "./dom.js";
import { groundColours } from "./grid.js";
import { hintsOf } from "./hints.js";
import { drawPiece, label, seatPiece } from "./pieces.js";

/** The distance between two stations, and between two tracks. */
const STEP = 52;
const GAP = 72;
/** The stations of a longer track are drawn closer, so that it still fits a phone. */
const MAX_STEPS = { across: 11, upright: 20 };
/** Stations that would be closer than this share of a step are left out. */
const MIN_STATION_SHARE = 0.25;

/**
 * @typedef {{ counts: Count[], names: string[], lengths: number[] }} Course Tracks that some counts share.
 */

/** @param {Count} count */
function trackCount({ holds, length }) {
  return holds === "index" ? 1 : length;
}

/**
 * A count joins the tracks of the one before it if it has as many, and no lengths or names of its own.
 * @param {Game} game
 * @param {Count[]} counts
 */
export function courses(game, counts) {
  /** @type {Course[]} */
  const found = [];
  for (const count of counts) {
    const { names = [], lengths = [] } = hintsOf(game, count) ?? {};
    const last = found.at(-1);
    const isPlain = names.length + lengths.length === 0 && last?.lengths.length === trackCount(count);
    const usual = range(trackCount(count)).map(() => (count.holds === "index" ? count.length : count.max));
    if (last && (last.counts.at(-1)?.name === count.name || (isPlain && usual[0] <= last.counts[0].max))) {
      last.counts.push(count);
    } else {
      found.push({ counts: [count], names, lengths: lengths.length > 0 ? lengths : usual });
    }
  }
  return found;
}

/** @param {Count} count @param {(number | null)[]} contents @param {number} track */
function placeOn({ holds, first, length }, contents, track) {
  return holds === "index"
    ? contents.slice(first, first + length).indexOf(1) + 1
    : (contents[first + track] ?? 0);
}

/** @param {Game} game @param {Count} count @returns {Partial<Piece>} */
function token(game, count) {
  const { owner } = count;
  const colour = hintsOf(game, count)?.colour;
  if (owner === null) return { shape: "triangle", colour: colour ?? "ink" };
  return { ...seatPiece(game, owner), ...(colour && { colour }) };
}

/**
 * @param {Game} game
 * @param {Course} course
 * @param {(number | null)[]} contents
 * @param {(count: Count) => string} describe
 */
export function drawCourse(game, { counts, names, lengths }, contents, describe) {
  const isAcross = lengths.length === 1;
  const longest = Math.max(...lengths);
  const share = Math.min(1, MAX_STEPS[isAcross ? "across" : "upright"] / longest);
  const step = share * STEP;
  const lanes = isAcross ? counts.length : 1;
  const [along, across] = [
    step * longest + 2.4 * STEP,
    isAcross ? STEP * (lanes + 0.6) : GAP * (lengths.length + 0.5),
  ];
  /** @param {number} track @param {number} place @param {number} lane */
  const point = (track, place, lane) => {
    const distance = 0.8 * STEP + step * (Math.min(place, lengths[track]) + (longest - lengths[track]) / 2);
    return isAcross
      ? { x: distance, y: STEP * (lane + 0.8) }
      : { x: GAP * (track + 0.75), y: along - distance };
  };

  const tracks = lengths.map((length, track) => {
    const rails = range(lanes).flatMap((lane) => {
      const [start, end] = [isAcross ? 0 : 1, length].map((place) => point(track, place, lane));
      const stations = (share >= MIN_STATION_SHARE ? range(length) : [length - 1]).map((index) => {
        const { x, y } = point(track, index + 1, lane);
        return svg("circle", {
          class: index + 1 === length ? "station last" : "station",
          cx: x,
          cy: y,
          r: 0.27 * (index + 1 === length ? STEP : step),
        });
      });
      return [svg("path", { class: "rail", d: `M${start.x} ${start.y}L${end.x} ${end.y}` }), ...stations];
    });
    const goal = point(track, length, (lanes - 1) / 2);
    const caption = isAcross ? { x: goal.x + 0.9 * STEP, y: goal.y } : { x: goal.x, y: goal.y - 0.85 * STEP };
    const name = isAcross ? String(length) : (names[track] ?? String(track + 1));
    const standing = counts.map((count, lane) => ({ count, lane, place: placeOn(count, contents, track) }));
    const shown = standing.filter(
      ({ count, place }) => contents[count.first] !== null && (isAcross || place > 0),
    );
    const tokens = shown.map(({ count, lane, place }) => {
      const together = isAcross
        ? [count]
        : shown.filter((other) => other.place === place).map((other) => other.count);
      const { x, y } = point(track, place, lane);
      const shift =
        (together.indexOf(count) - (together.length - 1) / 2) *
        Math.min(0.4 * STEP, (0.9 * STEP) / together.length);
      const text = isAcross || share < 1 ? String(place) : null;
      const piece = drawPiece(
        { ...token(game, count), label: text },
        { x: x + shift, y, size: (isAcross ? 1.15 : 1) * STEP },
      );
      const description = `${describe(count)}: ${place}${isAcross ? "" : ` of ${length} on ${name}`}`;
      return svg("g", { role: "img", "aria-label": description }, piece);
    });
    return svg(
      "g",
      {},
      rails,
      label(
        name,
        { ...caption, size: (isAcross ? 0.4 : 0.55) * STEP, room: isAcross ? STEP : GAP },
        { class: isAcross ? "name" : "count" },
      ),
      tokens,
    );
  });
  const [width, height] = isAcross ? [along, across] : [across, along];
  const attributes = {
    class: "tracks",
    viewBox: `0 0 ${width} ${height}`,
    style: { "--ratio": width / height, "--units": width / 130, ...groundColours(game) },
  };
  return svg("svg", attributes, svg("rect", { class: "slab", width, height, rx: 18 }), tracks);
}
