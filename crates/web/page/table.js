// One game in play. The server knows the rules; this only keeps the list of moves.

import { ask, pause } from "./api.js";
import { drawBoard, looseMoves } from "./board.js";
import { card, h, note, problem, put, short, table } from "./dom.js";

/** So that a person can follow the others' moves. */
const PACE = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 450;

/** A certain result is far beyond any opinion. @param {number | null} value */
function worth(value) {
  return value === null ? "?" : value >= 1e199 ? "win" : value <= -1e199 ? "loss" : Math.abs(value) < 10 ? value.toFixed(2) : short(value);
}

/** @param {string} face */
function die(face) {
  return h("span", { class: "die", title: face }, /^[1-6]$/.test(face) ? String.fromCodePoint(0x267f + Number(face)) : face);
}

export class Table {
  /** @param {string} id @param {Game} game @param {(Choice | null)[]} players Null is a person. @param {string} adviser For when all are. */
  constructor(id, game, players, adviser) {
    this.id = id;
    this.game = game;
    this.players = players;
    this.adviser = adviser;
    this.stage = h("div", { class: "stack stage" });
    this.panel = h("div", { class: "stack" });
    /** @type {string[]} */
    this.moves = [];
    /** What undoing has taken back, the latest last. @type {string[][]} */
    this.undone = [];
    /** @type {Position | undefined} */
    this.position = undefined;
    /** @type {Advice["values"]} */
    this.values = [];
    this.showsValues = false;
    this.isPaused = false;
    this.isWaiting = false;
    this.hasForfeit = false;
    /** Counts changes, so that an answer to an earlier question is dropped. */
    this.round = 0;
  }

  /** @param {number} seat @param {Choice | null} player */
  sit(seat, player) {
    this.players[seat] = player;
    void this.advance();
  }

  /** @param {string[]} moves @param {string[][]} undone */
  go(moves, undone) {
    [this.moves, this.undone] = [moves, undone];
    void this.advance();
  }

  /** Back to a person's last choice, or when only players play, by one move. */
  undo() {
    const history = this.position?.history ?? [];
    const isWatching = this.players.every(Boolean);
    const last = history.findLastIndex(({ seat, name }) => isWatching || (seat !== null && !this.players[seat] && (name !== "pass" || this.game.name === "go")));
    this.isPaused = isWatching;
    if (last >= 0) this.go(this.moves.slice(0, last), [...this.undone, this.moves]);
  }

  /** Shows the position, and plays on until a person has a choice. */
  async advance() {
    const round = ++this.round;
    const isCurrent = () => round === this.round && this.stage.isConnected;
    /** @param {string} route @param {object} [more] */
    const about = (route, more) => ask(route, { game: this.id, moves: this.moves, ...more });
    this.isWaiting = this.hasForfeit = false;
    try {
      for (;;) {
        /** @type {Position} */
        const position = await about("position");
        if (!isCurrent()) return;
        const player = position.seat === null ? null : this.players[position.seat];
        const isForced = position.legal.length === 1 && position.legal[0].name === "pass";
        [this.position, this.values] = [position, []];
        this.isWaiting = position.seat !== null && !player && !isForced && !position.over;
        this.draw(position);
        const halts = this.isWaiting || (this.isPaused && this.players.every(Boolean));
        if (position.over || (halts && !this.showsValues)) return;
        const began = Date.now();
        /** @type {Advice} */
        const advice = await about("move", { player: player ?? this.players.find(Boolean) ?? { id: this.adviser }, seed: Math.floor(Math.random() * 2 ** 32) });
        if (!isCurrent()) return;
        this.values = this.showsValues ? advice.values : [];
        this.hasForfeit = !halts && !isForced && advice.move === null;
        this.draw(position);
        if (halts || this.hasForfeit) return;
        await pause(PACE - (Date.now() - began));
        if (!isCurrent()) return;
        [this.moves, this.undone] = [[...this.moves, advice.move ?? "pass"], []];
      }
    } catch (error) {
      if (isCurrent()) this.stage.prepend(problem(error));
    }
  }

  /** @param {Position} position */
  status({ over, capped, scores, seat, history }) {
    const { seats } = this.game;
    if (this.hasForfeit) return `Game over: ${seats[seat ?? 0]} makes no move, and forfeits.`;
    if (capped) return "Game over: it reached its limit on length.";
    const winners = seats.filter((_, at) => scores[at] === Math.max(...scores));
    if (over && seats.length === 1) return `Game over, with a score of ${scores[0]}.`;
    if (over) return winners.length === seats.length ? "Game over: a draw." : `Game over: ${winners.join(" and ")} ${winners.length > 1 ? "share first place" : "wins"}.`;
    const last = history.at(-1);
    const passed = last?.name === "pass" && last.seat !== null ? `${seats[last.seat]} passed. ` : "";
    return passed + (seat === null ? "The dice roll…" : this.isWaiting ? `Your move, ${seats[seat]}.` : `${seats[seat]} to move…`);
  }

  /** @param {Position} position @param {number} [lifted] */
  draw(position, lifted) {
    const focused = document.activeElement?.getAttribute("data-key");
    /** @param {string} label @param {() => void} onclick @param {boolean} [disabled] @param {string} [style] */
    const button = (label, onclick, disabled, style) => h("button", { type: "button", class: style, "data-key": label, disabled, onclick }, label);
    const play = this.isWaiting ? (/** @type {string} */ name) => this.isWaiting && this.go([...this.moves, name], []) : undefined;
    const marks = new Map(this.values.map(({ name, value }) => [name, worth(value)]));
    const roll = position.history.findLast(({ seat }) => seat === null);
    const { record } = position;
    const isWatching = this.players.every(Boolean);
    put(this.stage,
      h("div", { class: "row spread" }, h("p", { class: "status", role: "status" }, this.status(position)),
        position.scores.some(Boolean) && h("div", { class: "row" }, position.scores.map((score, seat) => h("span", { class: "tally", title: this.game.seats[seat] }, h("span", { class: `piece seat-${seat}` }), String(score))))),
      drawBoard(this.game, position, { play, marks, lifted, lift: (cell) => this.draw(position, cell) }),
      h("div", { class: "row loose" }, roll && die(roll.name),
        play && looseMoves(this.game, position).map(({ name }) => button(this.game.name === "nim" ? `Take ${name}` : name, () => play(name), false, "primary open"))),
      h("div", { class: "row controls" },
        button("Undo", () => this.undo(), !this.moves.length),
        button("Redo", () => this.go(this.undone.at(-1) ?? this.moves, this.undone.slice(0, -1)), !this.undone.length),
        isWatching && button(this.isPaused ? "Go on" : "Pause", () => { this.isPaused = !this.isPaused; void this.advance(); }),
        button("New game", () => this.go([], [])),
        record && h("a", { class: "button", download: `game.${record.extension}`, href: `data:text/plain;charset=utf-8,${encodeURIComponent(record.text)}` }, "Download")));
    const history = h("ol", { class: "history" }, position.history.map(({ name, seat }) => h("li", {}, seat === null ? die(name) : [h("span", { class: `piece seat-${seat}` }), name])));
    put(this.panel,
      card("The player's scores",
        h("label", { class: "row" }, h("input", { type: "checkbox", "data-key": "scores", checked: this.showsValues, onchange: () => { this.showsValues = !this.showsValues; void this.advance(); } }), "Show its score for each move"),
        this.values.length > 0 && table(["Move", "Score"], this.values.slice(0, 6).map(({ name, value }) => [name, worth(value)])),
        this.showsValues && !this.values.length && note("Only a player that scores moves has any to show.")),
      card("Moves", position.history.length ? history : note("None yet.")));
    history.scrollTop = history.scrollHeight;
    const controls = [...this.stage.querySelectorAll("button"), ...this.panel.querySelectorAll("input")];
    controls.find((control) => focused && control.dataset.key === focused)?.focus({ preventScroll: true });
  }
}
