// One game in play. The referee knows the rules; this only keeps the settings and the list of moves.

import { Address } from "./address.js";
import { pause } from "./api.js";
import { isDeal } from "./turns.js";

/** @typedef {import("./address.js").Setup} Setup */
/**
 * The server, or in an exported game its worker.
 * @typedef {Pick<typeof import("./api.js").server, "game" | "version" | "position" | "move">} Referee
 */

/** The least time that a player's move takes, so that a person can follow it. */
const MIN_MOVE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 450;
const WATCH_MS = 700;

/** @param {Position} position */
function mustPass({ legal }) {
  return legal.length === 1 && legal[0].name === "pass";
}

export class Table {
  /** The game's players and options, from the last time that it loaded. @type {Offer | undefined} */
  offer = undefined;
  /**
   * What is drawn. It stays while the rules have an error.
   * @type {{ game: Game, position: TablePosition } | undefined}
   */
  shown = undefined;
  /** The lists of moves that undoing has left, the latest last. @type {string[][]} */
  undone = [];
  /** The game that a new one took the place of. @type {Setup | undefined} */
  replaced = undefined;
  /** The scores on show for the position's moves. @type {MoveValue[]} */
  values = [];
  awaitsPerson = false;
  /** @type {"forfeits" | "resigns" | undefined} */
  surrender = undefined;
  /** @type {unknown} */
  error = undefined;
  notice = "";
  /** Whether the offer is that of the setup. */
  isLoaded = false;
  /** Whether players that the next offer lacks give up their seats. */
  dropsStrangers = false;
  /** It stops the work for the last change, once there is another. */
  round = new AbortController();

  /**
   * @param {Setup} setup
   * @param {Referee} referee
   * @param {AbortSignal} signal It is given when the page is left.
   * @param {() => void} draw
   */
  constructor(setup, referee, signal, draw) {
    this.setup = setup;
    this.referee = referee;
    this.signal = signal;
    this.draw = draw;
    this.address = new Address(() => this.setup, signal);
    signal.addEventListener("abort", () => this.round.abort());
  }

  /** Who is in each seat. Null is a person. */
  get players() {
    return this.setup.seats.map((choice) => choice ?? null);
  }

  /** Whether no person has a seat. */
  get isWatching() {
    return !this.players.includes(null);
  }

  /** The seat whose view is shown: the first person's, or else the first. */
  get viewer() {
    return Math.max(0, this.players.indexOf(null));
  }

  /** @param {Partial<Setup>} change */
  change(change) {
    this.setup = { ...this.setup, ...change };
    this.address.update({ isUrgent: true });
    void this.advance();
  }

  /**
   * Begins another game, or this one under other options. Back returns to the last.
   * @param {Partial<Setup>} change
   */
  open(change) {
    this.address.branch();
    if (this.lastChoice >= 0) this.replaced = this.setup;
    if (change.game) Object.assign(this, { offer: undefined, shown: undefined });
    Object.assign(this, { isLoaded: false, dropsStrangers: true, undone: [], notice: "" });
    this.change({ moves: [], isPaused: false, ...change });
  }

  /** @param {(Choice | null)[]} seats */
  reseat(seats) {
    const { viewer, isWatching } = this;
    // A person who leaves the table may be on the way to another seat, so nobody moves for them meanwhile.
    const isPaused = !seats.includes(null) && (!isWatching || this.setup.isPaused);
    if (this.offer?.game.has_secrets && Math.max(0, seats.indexOf(null)) !== viewer)
      this.open({ seats, isPaused });
    else this.change({ seats, isPaused });
  }

  /** @param {number} seat @param {Choice | null} player */
  sit(seat, player) {
    const seats = this.players;
    // One screen cannot keep secrets from two people, so they change places.
    if (this.offer?.game.has_secrets && !player && !this.isWatching) seats[this.viewer] = seats[seat];
    this.reseat(seats.with(seat, player));
  }

  /**
   * Makes a person's move.
   * @param {string} name
   */
  play(name) {
    if (!this.awaitsPerson) return;
    Object.assign(this, { undone: [], notice: "" });
    this.change({ moves: [...this.setup.moves, name], isPaused: false });
  }

  /** Where a person last chose, or the last move when no person plays. It is -1 if there is none. */
  get lastChoice() {
    const history = this.shown?.position.history.slice(0, this.setup.moves.length) ?? [];
    return history.findLastIndex(
      ({ seat, is_forced }) =>
        this.isWatching || (seat !== null && this.players[seat] === null && !is_forced),
    );
  }

  newGame() {
    if (this.lastChoice >= 0 || this.error) {
      this.address.branch();
      this.replaced = this.setup;
    }
    Object.assign(this, { undone: [], notice: "" });
    this.change({ moves: [], isPaused: false });
  }

  get canUndo() {
    return this.lastChoice >= 0 || this.replaced !== undefined;
  }

  /** Goes back to the last choice, or from the start of a new game to the game before. */
  undo() {
    const { lastChoice, setup, replaced } = this;
    if (lastChoice >= 0) {
      this.undone = [...this.undone, setup.moves];
      this.change({ moves: setup.moves.slice(0, lastChoice), isPaused: this.isWatching });
    } else if (replaced) {
      Object.assign(this, { replaced: undefined, undone: [], isLoaded: false });
      this.change({ ...replaced, isPaused: !replaced.seats.includes(null) });
    }
  }

  redo() {
    this.change({ moves: this.undone.pop() ?? this.setup.moves });
  }

  /** Loads the rules again whenever their file is saved, and adds `perfect` once the solver has found it. */
  async watch() {
    let known = ""; // The version that was last tried.
    for (;;) {
      await pause(WATCH_MS, this.signal);
      const { game, options } = this.setup;
      const isSame = () => game === this.setup.game && options === this.setup.options;
      if (game.startsWith("file:")) {
        const version = await this.referee.version(game, this.signal).then(
          ({ version }) => version,
          () => known,
        );
        const isStale = this.isLoaded ? version !== this.offer?.version : this.error && version !== known;
        if (isStale && isSame()) {
          known = version;
          this.isLoaded = false;
          void this.advance();
        }
      }
      if (this.isLoaded && this.offer?.is_solving) {
        const offer = await this.referee.game(game, options, this.signal).catch(() => undefined);
        if (!offer || !isSame() || offer.version !== this.offer.version) continue;
        this.offer = { ...offer, game: this.offer.game };
        this.draw();
      }
    }
  }

  /** @param {AbortSignal} signal */
  async load(signal) {
    const { setup } = this;
    const offer = await this.referee.game(setup.game, setup.options, signal);
    const isOffered = (/** @type {string | undefined} */ id) =>
      !this.dropsStrangers || offer.players.some((player) => player.id === id);
    const opponent = (isOffered(setup.opponent) && setup.opponent) || offer.players[0].id;
    const seats = offer.game.seats.map((_, seat) => {
      const choice = setup.seats[seat];
      if (choice === undefined) return seat === 0 ? null : { id: opponent };
      return choice && !isOffered(choice.id) ? { id: opponent } : choice;
    });
    Object.assign(this, { offer, isLoaded: true, dropsStrangers: false });
    this.setup = { ...setup, seats, opponent };
    return offer;
  }

  /** Shows the position, and plays on until a person has a choice. */
  async advance() {
    this.round.abort();
    this.round = new AbortController();
    const { signal } = this.round;
    if (this.signal.aborted) return;
    Object.assign(this, { awaitsPerson: false, surrender: undefined });
    this.draw();
    try {
      const { game } = (this.isLoaded && this.offer) || (await this.load(signal));
      let goesOn = true;
      while (goesOn) goesOn = await this.step(game, signal);
    } catch (error) {
      if (signal.aborted) return;
      this.error = error;
      this.draw();
    }
  }

  /**
   * Shows the position, makes the next move unless it is a person's, and returns whether it made one.
   * @param {Game} game
   * @param {AbortSignal} signal
   */
  async step(game, signal) {
    const { players: seats, viewer, setup } = this;
    // Against a person a Go player may resign, and counts dead stones. Between players the rules are strict.
    const request = { game: setup.game, options: setup.options, viewer, etiquette: !this.isWatching };
    const judge = seats.find(Boolean) ?? { id: setup.opponent ?? "random" };
    const position = await this.referee.position(
      { ...request, moves: setup.moves, player: judge, seats, lenient: true },
      signal,
    );
    const moves = this.keepLegalMoves(game, position.history.length);
    const mover = position.seat === null ? null : seats[position.seat];
    Object.assign(this, { shown: { game, position }, values: [], error: undefined });
    this.awaitsPerson = position.seat !== null && !mover && !mustPass(position) && !position.over;
    const halts = this.awaitsPerson || setup.isPaused;
    this.address.update({ isUrgent: halts || position.over });
    this.draw();
    if (position.over || (halts && !setup.showsValues)) return false;

    const began = Date.now();
    const seed = Math.floor(Math.random() * 2 ** 32);
    const isForced = !halts && !mover && mustPass(position);
    const player = position.seat === null ? undefined : { ...(mover ?? judge), think: true };
    const advice = isForced
      ? undefined
      : await this.referee.move({ ...request, moves, player, seed }, signal);
    this.values = (setup.showsValues && advice?.values) || [];
    if (!halts && !mustPass(position) && advice?.move === null)
      this.surrender = advice.resigns ? "resigns" : "forfeits";
    if (this.values.length > 0 || this.surrender) this.draw();
    if (halts || this.surrender) return false;

    await pause(this.leastTime(game, position) - (Date.now() - began), signal);
    this.setup = { ...this.setup, moves: [...moves, advice?.move ?? "pass"] };
    this.undone = [];
    return true;
  }

  /**
   * How long a position stays before the next move or roll, so that a person can follow the game.
   * @param {Game} game
   * @param {Position} position
   */
  leastTime(game, { history, seat }) {
    const last = history.at(-1);
    if (seat !== null) return MIN_MOVE_MS;
    // A deal may be dozens of cards, and nobody needs time to see their own move.
    if (!last || isDeal(game, last) || (last.seat !== null && !this.players[last.seat])) return 0;
    // A roll that is followed by another has most often ended a turn, and is about to be covered.
    return last.seat === null && game.shows_rolls ? 2 * MIN_MOVE_MS : MIN_MOVE_MS;
  }

  /**
   * Drops the moves that the referee would not play, and returns the rest.
   * @param {Game} game
   * @param {number} count How many it played.
   */
  keepLegalMoves(game, count) {
    const { moves } = this.setup;
    if (count === moves.length) return moves;
    // Back then undoes what an edit did. From a bad link it would only lead here again.
    if (this.shown) this.address.branch();
    const cause = game.has_secrets
      ? `Move ${count + 1} was made before the server or the rules last changed`
      : `The rules do not allow move ${count + 1}, ${moves[count]}`;
    this.notice = `${cause}, so the game goes on from before it.`;
    this.setup = { ...this.setup, moves: moves.slice(0, count) };
    return this.setup.moves;
  }
}
