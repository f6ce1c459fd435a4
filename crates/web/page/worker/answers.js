// Answers the page of an exported game in the place of the server. It runs in a worker, beside the rules and
// the bot, so that the page stays live while the bot thinks.

import { Line, tokenFor } from "./line.js";
import { positionOf } from "./positions.js";
import { spell } from "./records.js";

/** @typedef {import("../../../luau/js/driver.js").Driver} Driver */
/** @typedef {import("../../../luau/js/driver.js").State} State */
/** @typedef {(rules: Driver, state: State, seconds: number, level: number) => number} ChooseMove */
/**
 * What src/standalone.rs says of the game.
 * @typedef {{ game: Game, scoring: import("./records.js").Scoring, max_plies: number, bot: string }} Exported
 */

const THINKING_SECONDS = 0.3;
const TOP_LEVEL = 5;

/** An address may ask for any number. @param {Choice | undefined} choice */
function levelOf(choice) {
  return Math.max(1, Math.min(choice?.level ?? TOP_LEVEL, TOP_LEVEL));
}

/** @param {Driver} rules @param {State} state @param {number} draw From 0 up to 1. */
function roll(rules, state, draw) {
  const weights = rules.moves(state).map((face) => rules.odds(state, face));
  let left = draw * weights.reduce((total, weight) => total + weight);
  const face = weights.findIndex((weight) => (left -= weight) < 0);
  return face < 0 ? weights.length - 1 : face;
}

class Referee {
  /** @type {Promise<{ choose_move: ChooseMove }> | undefined} */
  bot = undefined;

  /** @param {Driver} rules @param {Exported} exported */
  constructor(rules, exported) {
    this.exported = exported;
    this.line = new Line(rules, exported.game.has_secrets, exported.max_plies);
  }

  /** @param {TableRequest} request */
  position({ moves, viewer = 0, seats = [] }) {
    const players = seats.map((choice) => (choice ? `champion,level=${levelOf(choice)}` : "a person"));
    this.line.follow(moves);
    return positionOf(this.exported, this.line, viewer, players);
  }

  /** The bot's move, or a roll of the dice. @param {TableRequest} request @returns {Promise<Advice>} */
  async move({ moves, player, seed = 0 }) {
    this.bot ??= import(`data:text/javascript,${encodeURIComponent(this.exported.bot)}`);
    const { choose_move } = await this.bot;
    this.line.follow(moves);
    const { rules, end } = this.line;
    const move =
      end.state.turn === "dice"
        ? roll(rules, end.state, seed / 2 ** 32)
        : choose_move(rules, end.state, THINKING_SECONDS, levelOf(player));
    // The seed of a roll tells of its face, so it is no salt.
    const salt = Math.floor(Math.random() * 2 ** 30);
    const word = this.line.hasSecrets ? tokenFor(move, salt) : spell(move, end.names);
    return { move: word, resigns: false, values: [] };
  }
}

/**
 * Takes the game from the page's first message, and then answers each one on the port that comes with it.
 * @param {Driver} rules
 */
export function answerThePage(rules) {
  /** @type {Referee | undefined} */
  let referee = undefined;
  onmessage = async ({ data, ports: [port] }) => {
    if (!referee) {
      referee = new Referee(rules, data);
      return;
    }
    try {
      const answer =
        data.route === "move" ? await referee.move(data.request) : referee.position(data.request);
      port.postMessage({ answer });
    } catch (error) {
      port.postMessage({ error: error instanceof Error ? error.message : String(error) });
    }
  };
}
