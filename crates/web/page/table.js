// One game in play. The server knows the rules; this only keeps the list of moves.

import { pause, server } from "./api.js";
import { problem } from "./dom.js";
import { TableView } from "./table-view.js";

/** The least time that a player's move takes, so that a person can follow it. */
const MIN_MOVE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 450;

/** @param {Position} position */
function mustPass({ legal }) {
  return legal.length === 1 && legal[0].name === "pass";
}

export class Table {
  /** @type {string[]} */
  moves = [];
  /** The lists of moves that undoing has left, the latest last. @type {string[][]} */
  undone = [];
  /** @type {TablePosition | undefined} */
  position = undefined;
  /** The scores on show for the position's moves. @type {MoveValue[]} */
  values = [];
  showsValues = false;
  isPaused = false;
  awaitsPerson = false;
  hasForfeit = false;
  hasResigned = false;
  /** Counts changes, so that an answer to an earlier question is dropped. */
  round = 0;

  /**
   * @param {string} id The server's name for the game.
   * @param {Game} game
   * @param {(Choice | null)[]} players Who is in each seat. Null is a person.
   * @param {string} adviser The player that scores moves when people are in every seat.
   */
  constructor(id, game, players, adviser) {
    this.id = id;
    this.game = game;
    this.players = players;
    this.adviser = adviser;
    /** @type {TableView} */
    this.view = new TableView(this);
  }

  /** Whether no person has a seat. */
  get isWatching() {
    return this.players.every((player) => player !== null);
  }

  /** The seat whose view of a game with secrets is shown: the person's, or else the first. */
  get viewer() {
    return Math.max(0, this.players.indexOf(null));
  }

  /** @param {number} seat @param {Choice | null} player */
  sit(seat, player) {
    const { viewer } = this;
    // One screen cannot keep secrets from two people, so they change places.
    if (this.game.has_secrets && !player && !this.isWatching) this.players[viewer] = this.players[seat];
    this.players[seat] = player;
    if (this.game.has_secrets && this.viewer !== viewer) this.setMoves([], []);
    else void this.advance();
  }

  /** @param {string[]} moves @param {string[][]} undone */
  setMoves(moves, undone) {
    this.moves = moves;
    this.undone = undone;
    void this.advance();
  }

  /**
   * Makes a person's move.
   * @param {string} name
   */
  play(name) {
    if (this.awaitsPerson) this.setMoves([...this.moves, name], []);
  }

  /** @param {PlayedMove} move */
  wasChosenByPerson({ seat, name }) {
    const wasForced = name === "pass" && !this.game.appearance.pass_is_choice;
    return seat !== null && this.players[seat] === null && !wasForced;
  }

  /** Goes back to a person's last choice, or by one move when no person plays. */
  undo() {
    const history = this.position?.history ?? [];
    const last = history.findLastIndex((move) => this.isWatching || this.wasChosenByPerson(move));
    this.isPaused = this.isWatching;
    if (last >= 0) this.setMoves(this.moves.slice(0, last), [...this.undone, this.moves]);
  }

  redo() {
    this.setMoves(this.undone.at(-1) ?? this.moves, this.undone.slice(0, -1));
  }

  togglePause() {
    this.isPaused = !this.isPaused;
    void this.advance();
  }

  toggleValues() {
    this.showsValues = !this.showsValues;
    void this.advance();
  }

  /** Shows the position, and plays on until a person has a choice. */
  async advance() {
    this.round += 1;
    const round = this.round;
    const isCurrent = () => round === this.round && this.view.stage.isConnected;
    this.awaitsPerson = false;
    this.hasForfeit = false;
    try {
      let goesOn = true;
      while (goesOn) goesOn = await this.step(isCurrent);
    } catch (error) {
      if (isCurrent()) this.view.stage.prepend(problem(error));
    }
  }

  /**
   * Shows the position, makes the next move unless it is a person's, and returns whether it made one.
   * @param {() => boolean} isCurrent Whether nothing has changed while the server was answering.
   */
  async step(isCurrent) {
    // Against a person a Go player may resign, and counts dead stones. Between players the rules are strict.
    const etiquette = !this.isWatching;
    const request = { game: this.id, moves: this.moves, viewer: this.viewer, etiquette };
    const judge = this.players.find(Boolean) ?? { id: this.adviser };
    const position = await server.position({ ...request, player: judge });
    if (!isCurrent()) return false;
    const mover = position.seat === null ? null : this.players[position.seat];
    this.position = position;
    this.values = [];
    this.awaitsPerson = position.seat !== null && !mover && !mustPass(position) && !position.over;
    this.view.draw(position);
    const halts = this.awaitsPerson || (this.isPaused && this.isWatching);
    if (position.over || (halts && !this.showsValues)) return false;

    const began = Date.now();
    const player = { ...(mover ?? judge), think: true };
    const seed = Math.floor(Math.random() * 2 ** 32);
    const advice = await server.move({ ...request, player, seed });
    if (!isCurrent()) return false;
    this.values = this.showsValues ? advice.values : [];
    this.hasForfeit = !halts && !mustPass(position) && advice.move === null;
    this.hasResigned = advice.resigns;
    this.view.draw(position);
    if (halts || this.hasForfeit) return false;

    // A deal may be dozens of cards.
    const isDeal = this.game.has_cards && position.seat === null;
    if (!isDeal) await pause(MIN_MOVE_MS - (Date.now() - began));
    if (!isCurrent()) return false;
    this.moves = [...this.moves, advice.move ?? "pass"];
    this.undone = [];
    return true;
  }
}
