// A position as the page draws it. It is what src/board.rs, src/history.rs and src/table.rs would send.

import { recordOf, resultOf } from "./records.js";

/** @typedef {import("./line.js").Line} Line */
/** @typedef {import("./line.js").Stop} Stop */

/** What stands for a move that the viewer has not seen. */
const UNSEEN = "?";

/** @param {Stop} stop */
function seatOf({ state: { turn } }) {
  return typeof turn === "number" ? turn : null;
}

/** The cell that a move is played on. @param {Game} game @param {Stop} stop @param {number} move */
function targetOf(game, stop, move) {
  const cell = seatOf(stop) === null ? -1 : game.cells.indexOf(stop.names[move]);
  return cell < 0 ? null : cell;
}

/** What a viewer may see of a line. Once the game is over nothing is secret. */
class Sight {
  /** @param {Game} game @param {Line} line @param {number} viewer */
  constructor(game, line, viewer) {
    this.game = game;
    this.line = line;
    this.viewer = viewer;
    this.hides = game.has_secrets && line.end.state.turn !== "over";
    this.hidden = game.counts.filter((count) => this.hides && count.is_private && count.owner !== viewer);
  }

  /** @param {Stop} stop */
  contents(stop) {
    /** @type {(number | null)[]} */
    const contents = [...stop.contents];
    for (const { first, length } of this.hidden) contents.fill(null, first, first + length);
    return contents;
  }

  /** @param {Stop} stop */
  knowsMoves(stop) {
    return !this.hides || seatOf(stop) === this.viewer;
  }

  /** @returns {PlayedMove[]} */
  history() {
    const { line, hides } = this;
    const seen = line.seenBy(this.viewer);
    return line.plies.map(({ move }, ply) => {
      const [before, after] = [line.stops[ply], line.stops[ply + 1]];
      const [seat, roller] = [seatOf(before), line.rules.roller(before.state)];
      const name = seen[ply] || !hides ? before.names[move] : UNSEEN;
      /** @type {PlayedMove["changes"]} */
      const changes = [];
      this.contents(after).forEach((content, place) => {
        const old = before.contents[place];
        if (content !== null && content !== old) changes.push([place, old, content]);
      });
      const gains = after.scores.map((score, seat) => score - before.scores[seat]);
      return {
        name,
        seat,
        roller: seat === null && roller >= 0 ? roller : null,
        is_forced: name === "pass" && seat !== null && this.knowsMoves(before) && before.names.length === 1,
        changes,
        gains: !hides && gains.some(Boolean) ? gains : [],
      };
    });
  }

  /** @returns {LegalMove[]} */
  legal() {
    const { game, line } = this;
    const { end, rules } = line;
    const seat = seatOf(end);
    const sheets = Object.values(game.drawing.counts).filter(({ style }) => style === "sheet");
    const rows = sheets.flatMap(({ names }) => names.map((row) => row.toLowerCase().replaceAll(" ", "-")));
    return end.names.map((name, move) => {
      const hasGain = seat !== null && !game.has_secrets && rows.includes(name.toLowerCase());
      const gain = hasGain ? rules.scores(rules.after(end.state, move))[seat] - end.scores[seat] : null;
      return { name, cell: targetOf(game, end, move), gain };
    });
  }

  /** An error in `draw` does not stop the game. */
  drawing() {
    try {
      return { shapes: this.line.rules.shapes(this.line.end.state, this.viewer), drawing_error: null };
    } catch (error) {
      return { shapes: [], drawing_error: error instanceof Error ? error.message : String(error) };
    }
  }
}

/**
 * The position at the end of a line.
 * @param {{ game: Game, scoring: import("./records.js").Scoring }} about
 * @param {Line} line
 * @param {number} viewer
 * @param {string[]} players What the record calls them.
 * @returns {TablePosition}
 */
export function positionOf({ game, scoring }, line, viewer, players) {
  const { end, plies, stops } = line;
  const sight = new Sight(game, line, viewer);
  const hasEnded = end.state.turn === "over";
  const capped = !hasEnded && plies.length >= line.maxPlies;
  const history = sight.history();
  const last = plies.length - 1;
  const isLastSeen = last >= 0 && !(sight.hides && history[last].name === UNSEEN);
  const words = sight.hides ? history.map(({ name }) => name) : plies.map(({ word }) => word);
  return {
    cells: game.has_secrets ? end.contents.slice(0, game.width * game.height) : end.contents,
    contents: sight.contents(end),
    ...sight.drawing(),
    result: hasEnded ? resultOf(scoring, end.scores) : null,
    scores: sight.hides ? end.scores.map(() => 0) : end.scores,
    over: hasEnded || capped,
    capped,
    seat: seatOf(end),
    legal: !capped && sight.knowsMoves(end) ? sight.legal() : [],
    history,
    territory: [],
    dead: [],
    last: isLastSeen ? targetOf(game, stops[last], plies[last].move) : null,
    record: recordOf(game, players, words, sight.hides ? undefined : end.scores),
    seated: [],
  };
}
