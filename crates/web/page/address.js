// A game and its settings in the page's address, so that a reload, Back and a shared link keep them.

/**
 * @typedef {object} Setup
 * @property {string} game The server's name for it.
 * @property {string} options Those that were chosen, as in `size=9,swap=true`.
 * @property {(Choice | null | undefined)[]} seats Null is a person. One that is left out gets the usual
 * choice.
 * @property {string | undefined} opponent Whom those are given, and who scores moves if only people play.
 * @property {string[]} moves
 * @property {boolean} showsValues
 * @property {boolean} isPaused
 */

const PERSON = "you";
const MAX_SEATS = 6;
const NUMBERS = /** @type {const} */ (["generation", "depth", "milliseconds", "level"]);
/** Browsers refuse to change the address more than about 100 times in 10 s. */
const MAX_WRITES = 80;
const WRITE_WINDOW_MS = 10_000;
/** A long game between players must leave room for a person's next move. */
const MIN_MS_BETWEEN_IDLE_WRITES = 400;

/**
 * The address of one of the site's pages.
 * @param {string} page
 * @param {Record<string, string>} query
 */
export function link(page, query) {
  // These mean nothing in a fragment, and an address is easier to read with them as they are.
  const text = String(new URLSearchParams(query)).replace(/%(2C|3A|2F|3D)/g, decodeURIComponent);
  return `#/${page}?${text}`;
}

/** @param {URLSearchParams} query @param {string} key @returns {Choice | null | undefined} */
function readSeat(query, key) {
  const id = query.get(key);
  if (!id || id === PERSON) return id ? null : undefined;
  /** @type {Choice} */
  const choice = { id };
  for (const setting of NUMBERS) {
    const text = query.get(`${key}.${setting}`) ?? "";
    if (/^\d{1,9}$/.test(text)) choice[setting] = Number(text);
  }
  return choice;
}

/** @param {URLSearchParams} query @param {string} usualGame @returns {Setup} */
export function readSetup(query, usualGame) {
  return {
    game: query.get("game") || usualGame,
    options: query.get("options") ?? "",
    seats: Array.from({ length: MAX_SEATS }, (_, seat) => readSeat(query, `seat${seat + 1}`)),
    opponent: query.get("player") ?? undefined,
    moves: (query.get("moves") ?? "").split(",").filter(Boolean),
    showsValues: query.has("scores"),
    isPaused: query.has("paused"),
  };
}

/** @param {Setup} setup */
function addressOf({ game, options, seats, opponent, moves, showsValues, isPaused }) {
  /** @type {Record<string, string>} */
  const query = { game };
  if (options) query.options = options;
  if (opponent && !seats.some(Boolean)) query.player = opponent;
  for (const [seat, choice] of seats.entries()) {
    if (choice !== undefined) query[`seat${seat + 1}`] = choice?.id ?? PERSON;
    for (const setting of NUMBERS) {
      if (choice?.[setting] !== undefined) query[`seat${seat + 1}.${setting}`] = String(choice[setting]);
    }
  }
  if (showsValues) query.scores = "1";
  if (isPaused) query.paused = "1";
  if (moves.length > 0) query.moves = moves.join(",");
  return link("play", query);
}

/** Keeps the address true to one table, for as long as that is shown. */
export class Address {
  /** When it was written lately. @type {number[]} */
  writes = [];
  /** @type {number | undefined} */
  timer = undefined;

  /** @param {() => Setup} setup @param {AbortSignal} signal */
  constructor(setup, signal) {
    this.setup = setup;
    this.signal = signal;
  }

  /** @param {{ isUrgent: boolean }} how Whether a person has just acted, or is about to. */
  update({ isUrgent }) {
    clearTimeout(this.timer);
    const address = addressOf(this.setup());
    if (this.signal.aborted || address === location.hash) return;
    const now = Date.now();
    this.writes = this.writes.filter((time) => now - time < WRITE_WINDOW_MS);
    const isTooSoon = !isUrgent && now - (this.writes.at(-1) ?? 0) < MIN_MS_BETWEEN_IDLE_WRITES;
    if (isTooSoon || this.writes.length >= MAX_WRITES) {
      this.timer = setTimeout(() => this.update({ isUrgent }), MIN_MS_BETWEEN_IDLE_WRITES);
      return;
    }
    this.writes.push(now);
    history.replaceState(null, "", address);
  }

  /** Leaves the game as it stands in the browser's history, for Back to return to. */
  branch() {
    history.replaceState(null, "", addressOf(this.setup()));
    history.pushState(null, "", location.hash);
  }
}
