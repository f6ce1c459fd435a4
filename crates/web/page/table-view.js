// Drawing a game in play: its status, its board and counts, and the buttons for its moves.

import { drawBoard } from "./board.js";
import { Picker, diceSpot, fixedButtons } from "./clicks.js";
import { drawCounts, styleOf } from "./counts.js";
import { button, capitalised, classes, h, lookUp, patch, short } from "./dom.js";
import { geometryOf } from "./geometry.js";
import { groundColours } from "./grid.js";
import { faceLabel, hintsOf } from "./hints.js";
import { followKeys, rove } from "./keyboard.js";
import { die, facesOf, seatMark } from "./pieces.js";
import { isDeal, moveLabel, seatsOf, tell, turnsOf } from "./turns.js";

/** @typedef {import("./table.js").Table} Table */

/** A move whose score is this far from 0 is a proven win or loss. */
const MIN_PROVEN = 1e199;
/** The arrow keys make the moves that have these names. */
const DIRECTIONS = new Map([
  ["ArrowUp", "up"],
  ["ArrowLeft", "left"],
  ["ArrowDown", "down"],
  ["ArrowRight", "right"],
]);

/** @param {number | null} value */
export function scoreText(value) {
  if (value === null) return "?";
  if (value >= MIN_PROVEN) return "win";
  if (value <= -MIN_PROVEN) return "loss";
  return Math.abs(value) < 10 ? value.toFixed(2) : short(value);
}

/** @param {Table} table @param {Game} game @param {Position} position */
function statusText(table, game, { capped, result, seat, history, dead }) {
  const name = game.seats[seat ?? 0];
  if (table.error) return "The game has stopped.";
  if (table.surrender === "resigns") return `Game over: ${name} resigns.`;
  if (table.surrender) return `Game over: ${name} makes no move, and forfeits.`;
  if (capped) return "Game over: it reached its limit on length.";
  if (result) return `Game over: ${result}.${dead.length > 0 ? " The faded stones are dead." : ""}`;
  if (table.awaitsPerson && game.seats.length === 1) return "Your move.";
  if (table.awaitsPerson)
    return `Your move${history.at(-1)?.seat === seat && !game.shows_rolls ? " again" : ""}, ${name}.`;
  if (table.setup.isPaused) return seat === null ? "Paused." : `Paused, with ${name} to move.`;
  if (seat === null) return game.has_cards ? "Dealing…" : "The dice roll…";
  return `${name} to move…`;
}

/**
 * The last turn that the person to move did not make, or else simply the last.
 * @param {Table} table
 * @param {Game} game
 * @param {Position} position
 */
function newsText(table, game, position) {
  const turns = turnsOf(game, position).filter((turn) => !turn.isDeal);
  const isOwn = (/** @type {import("./turns.js").Turn} */ { seat, plies }) =>
    game.seats.length > 1 ? seat === position.seat : plies.at(-1)?.seat === null;
  const latest = turns.findLast((turn) => !(table.awaitsPerson && isOwn(turn)));
  return latest ? tell(game, position, latest) : "";
}

/** @param {Game} game @param {Position} position */
function tallies(game, { scores, seat: mover, over }) {
  // With secrets the scores are hidden until the end, and where they are only a result they say nothing
  // before it.
  const areShown = scores.some(Boolean);
  const tally = (/** @type {string} */ name, /** @type {number} */ seat) => {
    const attributes = {
      class: classes({ tally: true, "to-move": seat === mover && !over && scores.length > 1 }),
    };
    const score = (areShown || scores.length === 1) && h("b", {}, scores[seat].toLocaleString("en"));
    return h(
      "span",
      attributes,
      scores.length > 1 ? [seatMark(game, seat), h("span", {}, name)] : "Score",
      score,
    );
  };
  return h("div", { class: "tallies", "data-key": "tallies" }, game.seats.map(tally));
}

/**
 * The last roll, and whose it was. A game whose counts show its dice needs none.
 * @param {Game} game
 * @param {Position} position
 */
function lastRoll(game, position) {
  if (!game.shows_rolls || game.counts.some((count) => styleOf(game, count).startsWith("dice"))) return null;
  const ply = position.history.findLastIndex((move) => move.seat === null && !isDeal(game, move));
  const seat = seatsOf(game, position)[ply] ?? null;
  const who =
    seat === null || game.seats.length === 1
      ? "Rolled"
      : [seatMark(game, seat), `${game.seats[seat]} rolled`];
  const dice = ply >= 0 && [
    h("span", {}, who),
    h("div", { class: "dice" }, facesOf(game, position.history[ply].name).map(die)),
  ];
  return h("div", { class: "last-roll", "data-key": "roll" }, dice);
}

export class TableView {
  status = h("p", { class: "status", role: "status" });
  tabletop = h("div", { class: "tabletop", tabindex: -1, role: "group", "aria-label": "Table" });
  /** @type {Picker | undefined} */
  picker = undefined;
  /** The position that the picker is for. @type {Position | undefined} */
  position = undefined;
  /** The places of the dice that are chosen. @type {Set<number>} */
  chosenDice = new Set();
  /** @type {import("./cards.js").Slots} */
  slots = new Map();
  /** The key of what was last clicked. @type {string | undefined} */
  clicked = undefined;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    followKeys(this.tabletop);
    const { signal } = table;
    addEventListener("keydown", (event) => this.takeKey(event), { capture: true, signal });
    this.tabletop.addEventListener("click", (event) => this.screenClick(event), { capture: true });
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const { target, key } = event;
    const isOnTable = target === document.body || (target instanceof Node && this.tabletop.contains(target));
    if (!isOnTable || event.altKey || event.metaKey || event.ctrlKey) return;
    if (key === "Escape" && this.picker) {
      this.picker.picked = [];
      this.draw();
    }
    const name = DIRECTIONS.get(key);
    if (name && this.table.shown?.game.common_moves.some(([common]) => common === name)) {
      event.preventDefault();
      if (this.position?.legal.some((move) => move.name === name)) this.table.play(name);
    }
  }

  /**
   * Drops the second click of a double one if something else has come under the pointer since the first.
   * @param {MouseEvent} event
   */
  screenClick(event) {
    const control = event.target instanceof Element ? event.target.closest("[role=button], button") : null;
    const key = control?.getAttribute("data-key") ?? undefined;
    if (event.detail > 1 && key !== this.clicked) event.stopPropagation();
    else this.clicked = key;
  }

  /** @param {string[]} spots */
  click(spots) {
    const name = this.picker?.click(spots);
    if (name === undefined) this.draw();
    else this.table.play(name);
  }

  /** @param {Picker} picker @returns {import("./shapes.js").Controls} */
  controls(picker) {
    const { awaitsPerson, values } = this.table;
    const next = awaitsPerson ? picker.next : new Set();
    const scores = new Map(values.map(({ name, value }) => [name, scoreText(value)]));
    return {
      spot: (spots) => {
        const isOpen = spots.some((spot) => next.has(spot));
        const isPicked = awaitsPerson && spots.some((spot) => picker.picked.includes(spot));
        const isLive = isOpen || isPicked || (awaitsPerson && picker.canBegin(spots));
        return {
          class: classes({ spot: true, open: isOpen, picked: isPicked, "in-column": next.has(spots[1]) }),
          "aria-disabled": String(!isLive),
          tabindex: -1,
          onclick: awaitsPerson ? () => this.click(spots) : undefined,
        };
      },
      mark: (spots) => (scores.size > 0 ? scores.get(picker.endingAt(spots) ?? "") : undefined),
    };
  }

  /**
   * Dice that are chosen one by one, and the button that makes the move which names them.
   * @param {Game} game
   * @param {import("./shapes.js").Controls} controls
   * @param {Count} count
   * @param {string[]} faces
   */
  diceChooser(game, controls, count, faces) {
    const verb = hintsOf(game, count)?.verb ?? "";
    const isOffered =
      this.table.awaitsPerson &&
      this.picker?.routes.some(({ spots }) => spots[0].startsWith(`dice ${verb} `));
    const dice = faces.map((face, place) => {
      const toggle = () => {
        if (!this.chosenDice.delete(place)) this.chosenDice.add(place);
        this.draw();
      };
      const attributes = { "data-key": `die ${place}`, "aria-pressed": String(this.chosenDice.has(place)) };
      return button(die(faceLabel(game, face)), isOffered && toggle, attributes);
    });
    const spot = controls.spot([
      diceSpot(
        verb,
        faces.filter((_, place) => this.chosenDice.has(place)),
      ),
    ]);
    const attributes = {
      type: "button",
      ...spot,
      class: `move ${spot.class}`,
      tabindex: 0,
      "data-key": verb,
    };
    const label = lookUp(game.drawing.moves, verb) ?? capitalised(verb);
    return [h("div", { class: "dice roving" }, dice), h("button", attributes, label)];
  }

  /** @param {Game} game @param {Picker} picker */
  moveButtons(game, picker) {
    const { table } = this;
    const fixed = fixedButtons(game);
    const legal = new Set(table.awaitsPerson ? this.position?.legal.map(({ name }) => name) : []);
    const others = [...picker.finished, ...picker.loose].filter(
      (name) => legal.has(name) && !fixed.includes(name),
    );
    /** @param {string} name */
    const moveButton = (name) =>
      button(moveLabel(game, name), legal.has(name) && (() => table.play(name)), {
        class: classes({ move: true, open: legal.has(name) }),
        "data-key": `move ${name}`,
        tabindex: !legal.has(name) && -1,
        "data-way": [...DIRECTIONS.values()].includes(name) && name,
      });
    const isPad =
      fixed.length === DIRECTIONS.size && [...DIRECTIONS.values()].every((way) => fixed.includes(way));
    return [
      fixed.length > 0 &&
        h("div", { class: isPad ? "pad" : "moves", "data-key": "fixed" }, fixed.map(moveButton)),
      h("div", { class: "moves others", "data-key": "others" }, others.map(moveButton)),
    ];
  }

  draw() {
    const { table, tabletop } = this;
    if (!table.shown) {
      patch(this.status, !table.error && "Loading…");
      patch(tabletop);
      return;
    }
    const { game, position } = table.shown;
    if (position !== this.position || !this.picker) {
      Object.assign(this, { position, chosenDice: new Set() });
      this.picker = new Picker(game, position);
    }
    const { picker, slots } = this;
    const controls = this.controls(picker);
    const { above, below } = drawCounts(game, position, {
      controls,
      slots,
      played: this.clicked,
      // People who share a screen each handle their own dice.
      handOwner:
        position.seat !== null && table.players[position.seat] === null ? position.seat : table.viewer,
      chooseDice: (count, faces) => this.diceChooser(game, controls, count, faces),
    });
    const board = drawBoard(game, position, { controls, last: position.last });
    // Where nearly every empty cell is a move, marking them would only clutter the board.
    const places = game.width > 0 ? geometryOf(game).places : [];
    const empty = places.filter(({ cell }) => !position.contents[cell]).length;
    board?.toggleAttribute("data-crowded", picker.picked.length === 0 && picker.next.size >= 0.8 * empty);

    const isCardTable = game.has_cards && !board;
    tabletop.classList.toggle("felt", isCardTable);
    for (const name of ["--ground", "--on-ground"]) {
      tabletop.style.setProperty(name, isCardTable ? String(groundColours(game)[name] ?? "") : "");
    }

    const hadFocus = tabletop.contains(document.activeElement);
    patch(
      this.status,
      h("b", {}, statusText(table, game, position)),
      " ",
      h("span", {}, newsText(table, game, position)),
    );
    patch(
      tabletop,
      tallies(game, position),
      above,
      board,
      below,
      lastRoll(game, position),
      this.moveButtons(game, picker),
    );
    rove(tabletop);
    if (hadFocus) this.keepFocus();
  }

  /** Where a move has taken away what had the focus, it waits on the table and then goes to the next move. */
  keepFocus() {
    const { tabletop } = this;
    if (tabletop.contains(document.activeElement) && document.activeElement !== tabletop) return;
    /** @type {HTMLElement | null} */
    const next = tabletop.querySelector(".open");
    (next ?? tabletop).focus({ preventScroll: true });
  }
}
