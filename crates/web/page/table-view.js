// Drawing a game in play: the board with its status and controls, and a panel of scores and moves.

import { drawBoard, looseMoves, playingCard, seatPiece } from "./board.js";
import { card, h, note, put, row, short, stack, table as htmlTable } from "./dom.js";

/** @typedef {import("./table.js").Table} Table */

/** A move whose score is this far from 0 is a proven win or loss. */
const MIN_PROVEN = 1e199;
const MAX_SCORES_LISTED = 6;
const DIE_FACES = "⚀⚁⚂⚃⚄⚅";

/** @param {number | null} value */
function scoreText(value) {
  if (value === null) return "?";
  if (value >= MIN_PROVEN) return "win";
  if (value <= -MIN_PROVEN) return "loss";
  return Math.abs(value) < 10 ? value.toFixed(2) : short(value);
}

/** @param {string} face */
function die(face) {
  const picture = /^[1-6]$/.test(face) ? DIE_FACES[Number(face) - 1] : face;
  return h("span", { class: "die", title: face }, picture);
}

/** @param {string} label @param {() => void} onclick @param {import("./dom.js").Attributes} [attributes] */
function button(label, onclick, attributes) {
  return h("button", { type: "button", "data-key": label, onclick, ...attributes }, label);
}

/** @param {string[]} seats @param {number[]} scores */
function outcome(seats, scores) {
  if (seats.length === 1) return `Game over, with a score of ${scores[0]}.`;
  const best = Math.max(...scores);
  const winners = seats.filter((_, seat) => scores[seat] === best);
  if (winners.length === seats.length) return "Game over: a draw.";
  if (winners.length === 1) return `Game over: ${winners[0]} wins.`;
  return `Game over: ${winners.join(" and ")} share first place.`;
}

/** @param {Table} table @param {Position} position */
function statusText(table, { over, capped, scores, seat, history, dead, outcome: told }) {
  const { seats } = table.game;
  if (table.hasForfeit && table.hasResigned) return `Game over: ${seats[seat ?? 0]} resigns.`;
  if (table.hasForfeit) return `Game over: ${seats[seat ?? 0]} makes no move, and forfeits.`;
  if (capped) return "Game over: it reached its limit on length.";
  if (told) return told.replace("The game is over", "Game over");
  if (over) return outcome(seats, scores) + (dead.length > 0 ? " The faded stones are dead." : "");
  const last = history.at(-1);
  const passed = last?.name === "pass" && last.seat !== null ? `${seats[last.seat]} passed. ` : "";
  if (seat === null) return passed + (table.game.has_cards ? "Dealing…" : "The dice roll…");
  if (table.awaitsPerson) return `${passed}Your move, ${seats[seat]}.`;
  return `${passed}${seats[seat]} to move…`;
}

/** @param {Table} table @param {Position} position */
function heading(table, position) {
  const status = h("p", { class: "status", role: "status" }, statusText(table, position));
  const tallies = position.scores.map((score, seat) =>
    h("span", { class: "tally", title: table.game.seats[seat] }, seatPiece(seat), String(score)),
  );
  return h("div", { class: "row spread" }, status, position.scores.some(Boolean) && row(tallies));
}

/**
 * The last roll, and a button for each move that has no place on the board.
 * @param {Table} table
 * @param {Position} position
 */
function offBoard(table, position) {
  const roll = !table.game.has_secrets && position.history.findLast(({ seat }) => seat === null);
  const verb = table.game.appearance.move_verb;
  const moves = table.awaitsPerson ? looseMoves(table.game, position) : [];
  const buttons = moves.map(({ name }) =>
    button(verb ? `${verb} ${name}` : name, () => table.play(name), { class: "primary open" }),
  );
  return h("div", { class: "row loose" }, roll && die(roll.name), buttons);
}

/** @param {Table} table @param {GameRecord} record */
function controls(table, record) {
  const href = `data:text/plain;charset=utf-8,${encodeURIComponent(record.text)}`;
  return h(
    "div",
    { class: "row controls" },
    button("Undo", () => table.undo(), { disabled: table.moves.length === 0 }),
    button("Redo", () => table.redo(), { disabled: table.undone.length === 0 }),
    table.isWatching && button(table.isPaused ? "Go on" : "Pause", () => table.togglePause()),
    button("New game", () => table.setMoves([], [])),
    h("a", { class: "button", download: `game.${record.extension}`, href }, "Download"),
  );
}

/** @param {Table} table */
function scoresCard(table) {
  const toggle = h("input", {
    type: "checkbox",
    "data-key": "scores",
    checked: table.showsValues,
    onchange: () => table.toggleValues(),
  });
  const rows = table.values.slice(0, MAX_SCORES_LISTED).map(({ name, value }) => [name, scoreText(value)]);
  return card(
    "The player's scores",
    h("label", { class: "row" }, toggle, "Show its score for each move"),
    rows.length > 0 && htmlTable(["Move", "Score"], rows),
    table.showsValues && rows.length === 0 && note("Only a player that scores moves has any to show."),
    table.game.has_secrets && note("Only your own moves are scored. A bred player gives each a chance."),
  );
}

/** @param {Game} game @param {PlayedMove} move */
function historyItem(game, { name, seat }) {
  if (seat !== null) return h("li", {}, seatPiece(seat), name);
  return h("li", {}, game.has_cards ? playingCard(name) : die(name));
}

export class TableView {
  stage = h("div", { class: "stack stage" });
  panel = stack();

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /**
   * Draws everything afresh, and keeps the focus on the same control.
   * @param {TablePosition} position
   * @param {number} [lifted] The cell of a piece that has been picked up.
   */
  draw(position, lifted) {
    const { table } = this;
    const focused = document.activeElement?.getAttribute("data-key");
    const board = drawBoard(table.game, position, {
      play: table.awaitsPerson ? (name) => table.play(name) : undefined,
      marks: new Map(table.values.map(({ name, value }) => [name, scoreText(value)])),
      last: position.last,
      lifted,
      lift: (cell) => this.draw(position, cell),
    });
    put(
      this.stage,
      heading(table, position),
      board,
      offBoard(table, position),
      controls(table, position.record),
    );

    const history = h(
      "ol",
      { class: "history" },
      position.history.map((move) => historyItem(table.game, move)),
    );
    const moves = card("Moves", position.history.length > 0 ? history : note("None yet."));
    put(this.panel, scoresCard(table), moves);
    history.scrollTop = history.scrollHeight;

    if (focused) {
      const focusable = [...this.stage.querySelectorAll("button"), ...this.panel.querySelectorAll("input")];
      focusable.find((control) => control.dataset.key === focused)?.focus({ preventScroll: true });
    }
  }
}
