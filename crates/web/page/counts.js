// All that lies around the board: tracks, cards, dice, score sheets and plain numbers.

import { drawCards, drawHand, drawPile, faceDown } from "./cards.js";
import { classes, h, range, scroller, spaced } from "./dom.js";
import { faceLabel, hintsOf } from "./hints.js";
import { die, seatMark, smallPiece } from "./pieces.js";
import { drawSheet } from "./sheet.js";
import { courses, drawCourse } from "./tracks.js";

/**
 * What a table adds to a position, where a person may move.
 * @typedef {object} Handling
 * @property {import("./shapes.js").Controls} controls
 * @property {number} handOwner The seat whose hand can be clicked.
 * @property {import("./cards.js").Slots} slots
 * @property {string} [played] The key of what was last clicked.
 * @property {(count: Count, faces: string[]) => import("./dom.js").Child[]} chooseDice
 */

/** A row of cards has room for this many before they overlap. */
const MAX_CARDS_APART = 8;

/** @param {Game} game @param {Count} count @returns {CountStyle} */
export function styleOf(game, count) {
  const hinted = hintsOf(game, count)?.style;
  if (hinted || count.holds !== "cards") return hinted ?? "numbers";
  const hasHand = Object.values(game.drawing.counts).some((hints) => hints?.style === "hand");
  const firstOwned = game.counts.find(({ holds, owner }) => holds === "cards" && owner !== null);
  return !hasHand && firstOwned?.name === count.name ? "hand" : "cards";
}

/** @param {Game} game @param {Count} count */
export function labelOf(game, count) {
  return hintsOf(game, count)?.label ?? spaced(count.name);
}

/** @param {Game} game @param {Count} count */
export function ownedLabel(game, count) {
  const hasOwner = count.owner !== null && game.seats.length > 1;
  return hasOwner ? `${game.seats[count.owner ?? 0]}'s ${labelOf(game, count)}` : labelOf(game, count);
}

/**
 * A count's numbers, unless they are secret.
 * @param {Position} position
 * @param {Count} count
 */
function numbersOf({ contents }, { first, length }) {
  const numbers = contents.slice(first, first + length).filter((number) => number !== null);
  return numbers.length === length ? numbers : undefined;
}

/**
 * @param {string} caption
 * @param {import("./dom.js").Attributes} attributes
 * @param {import("./dom.js").Children} contents
 */
function zone(caption, attributes, ...contents) {
  return h(
    "figure",
    { class: "zone", ...attributes },
    h("figcaption", { title: caption }, caption),
    ...contents,
  );
}

/** @param {Game} game @param {Position} position @param {Count} count @param {Handling} [handling] */
function cardZone(game, position, count, handling) {
  const style = styleOf(game, count);
  const numbers = numbersOf(position, count);
  const isClicked = style === "hand" || Boolean(hintsOf(game, count)?.verb);
  const isWithinReach = handling && isClicked && (count.owner ?? handling.handOwner) === handling.handOwner;
  let cards = h("div", { class: "cards heap" }, faceDown());
  if (numbers && isWithinReach) cards = drawHand(game, count, numbers, handling);
  else if (numbers && style === "pile") cards = drawPile(game, count, numbers, position.history);
  else if (numbers) cards = drawCards(game, count, numbers);
  const room =
    style === "pile" ? 2 : Math.min(count.length * (style === "hand" ? count.max : 1), MAX_CARDS_APART);
  const hasOwner = count.owner !== null && style === "hand";
  const caption = hasOwner ? ownedLabel(game, count) : labelOf(game, count);
  const owner = count.owner !== null && !hasOwner ? ` (${game.seats[count.owner]})` : "";
  return zone(caption + owner, { "data-key": `count ${count.first}`, style: { "--room": room } }, cards);
}

/** @param {Game} game @param {Position} position @param {Count} count @param {Handling} [handling] */
function diceZone(game, position, count, handling) {
  const hints = hintsOf(game, count);
  const numbers = numbersOf(position, count);
  let faces = (numbers ?? []).filter((face) => face > 0).map(String);
  if (hints?.style === "dice-by-face" || count.holds === "index") {
    faces = (numbers ?? []).flatMap((copies, face) =>
      range(Math.min(copies, 30)).map(() => String(face + 1)),
    );
  }
  const isChosen = hints?.verb && handling && (count.owner ?? handling.handOwner) === handling.handOwner;
  const [dice, ...rest] = isChosen
    ? handling.chooseDice(count, faces)
    : [h("div", { class: "dice" }, numbers ? faces.map((face) => die(faceLabel(game, face))) : die("?"))];
  return zone(ownedLabel(game, count), { "data-key": `count ${count.first}` }, dice, rest);
}

/**
 * A count that is one number, a piece or an index.
 * @param {Game} game
 * @param {Count} count
 * @param {number[]} numbers
 */
function singleValue(game, count, numbers) {
  const value = count.holds === "index" ? numbers.indexOf(1) + 1 : numbers[0];
  if (value === 0) return h("b", { class: "blank", "aria-label": "none" }, "–");
  if (count.holds === "piece") return smallPiece(game.drawing.pieces[value - 1] ?? {});
  return h("b", {}, hintsOf(game, count)?.names[value - 1] ?? String(value));
}

/**
 * A count of any other style, for all its owners that can be seen.
 * @param {Game} game
 * @param {Position} position
 * @param {Count[]} counts
 */
function numberZone(game, position, counts) {
  const { length, width, holds, first } = counts[0];
  const seen = counts.flatMap((count) => {
    const numbers = numbersOf(position, count);
    const owner = count.owner !== null && game.seats.length > 1 ? count.owner : undefined;
    const mark =
      owner !== undefined &&
      h(
        "span",
        { title: game.seats[owner], role: "img", "aria-label": game.seats[owner] },
        seatMark(game, owner),
      );
    return numbers ? [{ count, numbers, mark }] : [];
  });
  const attributes = { "data-key": `count ${first}`, class: "zone numbers" };
  if (length === 1 || holds === "index") {
    const values = seen.map(({ count, numbers, mark }) =>
      h("span", { class: "value" }, mark, singleValue(game, count, numbers)),
    );
    return zone(labelOf(game, counts[0]), attributes, h("div", { class: "row" }, values));
  }
  const names = hintsOf(game, counts[0])?.names ?? [];
  const header =
    width === length &&
    h(
      "tr",
      {},
      h("th"),
      range(length).map((item) => h("th", {}, names[item] ?? String(item + 1))),
    );
  const rows = seen.flatMap(({ numbers, mark }) =>
    range(length / width).map((row) => {
      const cells = numbers
        .slice(row * width, (row + 1) * width)
        .map((number) => h("td", {}, number > 0 && String(number)));
      return h(
        "tr",
        { class: classes({ next: row === 0 && width < length }) },
        h("th", {}, row === 0 && mark),
        cells,
      );
    }),
  );
  return zone(labelOf(game, counts[0]), attributes, scroller(h("table", {}, header, rows)));
}

/** @param {Count[]} counts */
function byOwnName(counts) {
  const names = [...new Set(counts.map(({ name }) => name))];
  return names.map((name) => counts.filter((count) => count.name === name));
}

/** @param {string} key @param {import("./dom.js").Child[]} zones */
function band(key, zones) {
  return zones.length > 0 && h("div", { class: "band", "data-key": key }, zones);
}

/**
 * What goes above the board, and what goes below it. The hand that is played is nearest the person.
 * @param {Game} game
 * @param {Position} position
 * @param {Handling} [handling]
 */
export function drawCounts(game, position, handling) {
  /** @param {CountStyle[]} styles */
  const styled = (...styles) => game.counts.filter((count) => styles.includes(styleOf(game, count)));
  const isOwn = (/** @type {Count} */ { owner }) => owner === null || owner === (handling?.handOwner ?? 0);
  const cards = (/** @type {Count[]} */ counts) =>
    counts.map((count) => cardZone(game, position, count, handling));
  const hands = styled("hand");
  // Other seats' private cards are left out, even at the end, unless they are a hand.
  const others = styled("cards", "pile").filter(
    (count) => numbersOf(position, count) && (isOwn(count) || !count.is_private),
  );
  const tracks = courses(game, styled("track")).map((course) => {
    const caption = [...new Set(course.counts.map((count) => labelOf(game, count)))].join(" and ");
    const picture = drawCourse(game, course, position.contents, (count) => ownedLabel(game, count));
    return zone(caption, { class: "zone wide" }, picture);
  });
  const sheets = byOwnName(styled("sheet")).map((counts) =>
    zone(
      labelOf(game, counts[0]),
      { class: "zone wide" },
      drawSheet(game, counts, position, handling?.controls),
    ),
  );
  return {
    above: band("hands", cards(hands.filter((count) => !isOwn(count)))),
    below: [
      band("tracks", tracks),
      band("cards", cards(others)),
      band("dice and numbers", [
        ...styled("dice", "dice-by-face").map((count) => diceZone(game, position, count, handling)),
        ...byOwnName(styled("numbers")).map((counts) => numberZone(game, position, counts)),
      ]),
      band("hand", cards(hands.filter(isOwn))),
      band("sheets", sheets),
    ],
  };
}
