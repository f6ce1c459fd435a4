/**
 * Your game. Leave out the last four methods unless the header asks for them.
 * @typedef {object} Rules
 * @property {(state: any) => number | "dice" | "over"} turn
 * @property {(state: any) => any[]} moves
 * @property {(state: any, move: any) => any} after
 * @property {(state: any) => ArrayLike<number>} cells
 * @property {(state: any) => ArrayLike<number>} scores
 * @property {(state: any, face: any) => number} [odds]
 * @property {(state: any) => number} [roller]
 * @property {(state: any, move: any) => string} [name]
 * @property {(state: any, ago: number) => number} [played]
 */

// <model>
// An export has its player here. These stand in for it, so that this file can be checked as it is.
/** @type {any} */
const STAND_IN = {};
const { SEATS, SHOWN, MEMORY, AFTERSTATES, READS_SCORES, HAS_SECRETS, SAMPLE_PLIES } = STAND_IN;
const { LEVELS, SAMPLE_MOVES, FACT_NAMES, lead_of, judge, outcome, sample_faces, differences } = STAND_IN;
const { note_change, is_sample_move, log_odds, plant, add_move, sprout, simulate, merit } = STAND_IN;
// </model>

// The bot stops early by this share of its time and so many seconds more, to have its answer out in time.
const SPARE_SHARE = 0.1;
const SPARE_SECONDS = 0.001;

const now = () => (globalThis.performance ?? Date).now() / 1000;
const places = (list) => Array.from(list, (_, index) => index);

/** Sorts places from the highest merit down. Equal ones stay as they were. */
function sortBy(order, merits) {
  order.sort((one, other) => Number(merits[other] > merits[one]) - Number(merits[other] < merits[one]));
}

/** The choice of one move. Values are for its owner, against whom it takes all other seats to play. */
class Thinker {
  /** @param {Rules} rules @param {number} owner */
  constructor(rules, owner) {
    this.rules = rules;
    this.owner = owner;
    this.memory = new Int32Array(MEMORY);
    // <search>
    this.deadline = Infinity;
    this.isLate = false;
    this.isCutShort = false; // whether any line has stopped before the end of the game
    this.width = Infinity; // how many of the moves that look best are followed
    // </search>
    // <dice>
    this.rolls = 0; // how often the dice have just been rolled in a row
    this.samples = Infinity; // how many faces the next roll may look at,
    this.laterSamples = Infinity; // and the rolls of later turns
    this.samplings = 0;
    this.luck = Math.random();
    // </dice>
  }

  /** The seat to move, -1 at the end, or with dice next SEATS plus the seat whose roll it is. */
  toMove(state, mover) {
    const turn = this.rules.turn(state);
    // <roller>
    if (turn === "dice") mover = this.roller(state, mover);
    // </roller>
    if (turn === "dice") return SEATS + mover;
    return turn === "over" ? -1 : turn;
  }

  // <roller>
  /** Rules that do not say leave it to a guess: the mover, if it often moves next after the dice. */
  roller(state, mover) {
    const given = this.rules.roller?.(state) ?? -1;
    if (given >= 0) return given;
    let keeps = 0;
    for (let trial = 0; trial < 8; trial++) {
      let rolled = state;
      for (let roll = 0; roll < 16 && this.rules.turn(rolled) === "dice"; roll++) {
        const faces = this.rules.moves(rolled);
        rolled = this.rules.after(rolled, faces[Math.floor((((trial + 3 * roll) % 8) * faces.length) / 8)]);
      }
      if (this.rules.turn(rolled) === mover) keeps++;
    }
    return keeps >= 3 ? mover : (mover + 1) % SEATS;
  }

  // </roller>
  // <search>
  /** Sorts order by ever deeper searches. The first is always finished. */
  deepen(state, moves, order, maxDepth, deadline, prunes) {
    let depth = 1;
    // <dice>
    this.width = 4;
    this.samples = 8;
    // </dice>
    while (depth <= maxDepth && !this.isLate) {
      this.isCutShort = depth === 1;
      // <dice>
      this.laterSamples = Math.max(4, this.samples / 8);
      this.samplings = 0;
      // </dice>
      this.rank(state, this.owner, moves, order, depth, prunes);
      this.deadline = deadline;
      // <dice>
      if (this.samplings > 0 && this.samples < 512) {
        this.samples *= 4;
        continue;
      }
      this.samples = Math.min(this.samples, 32);
      // </dice>
      if (!this.isCutShort) break;
      depth++;
    }
  }

  /** Sorts order, a list of places in moves, from the seat's best. If it prunes, only that is sure. */
  rank(state, seat, moves, order, depth, prunes) {
    const merits = new Float64Array(moves.length).fill(-Infinity);
    let alpha = -Infinity;
    for (const index of depth > 1 ? order.slice(0, this.width) : order) {
      const value = this.value(this.rules.after(state, moves[index]), seat, depth - 1, alpha, Infinity);
      if (this.isLate) break;
      merits[index] = seat === this.owner ? value : -value;
      if (prunes) alpha = Math.max(alpha, value);
    }
    sortBy(order, merits);
  }

  /** The value of the position after a move. Beyond alpha and beta it is only a bound. */
  value(state, mover, depth, alpha, beta) {
    if (now() > this.deadline) {
      this.isLate = true;
      return 0;
    }
    const toMove = this.toMove(state, mover);
    if (toMove < 0) return outcome(this.rules.scores(state), this.owner, depth);
    if (toMove < SEATS && depth > 0) return this.bestReply(state, toMove, depth, alpha, beta);
    // <dice>
    if (toMove >= SEATS && (AFTERSTATES ? depth > 0 && this.rolls < 16 : this.rolls < 4))
      return this.average(state, mover, toMove, depth);
    // </dice>
    return this.estimateOf(state, toMove);
  }

  estimateOf(state, toMove) {
    const lead = READS_SCORES ? lead_of(this.rules.scores(state), this.owner) : 0;
    return judge(this.rules.cells(state), this.owner, toMove, lead, this.memory);
  }

  /** Alpha-beta, which tries first the moves that look best one ply ahead. */
  bestReply(state, seat, depth, alpha, beta) {
    const moves = this.rules.moves(state);
    const order = places(moves);
    if (depth === 1) this.isCutShort = true;
    else if (moves.length > 1) this.rank(state, seat, moves, order, 1, false);
    let best = seat === this.owner ? -Infinity : Infinity;
    for (const index of depth > 1 ? order.slice(0, this.width) : order) {
      const value = this.value(this.rules.after(state, moves[index]), seat, depth - 1, alpha, beta);
      if (seat === this.owner) {
        best = Math.max(best, value);
        alpha = Math.max(alpha, value);
      } else {
        best = Math.min(best, value);
        beta = Math.min(beta, value);
      }
      if (alpha >= beta || this.isLate) break;
    }
    return best;
  }

  // </search>
  // <dice>
  /** Expectimax: the mean over the faces, or over a sample that is the same for rival moves. */
  average(state, mover, toMove, depth) {
    const { rolls, samples, luck, samplings } = this;
    const faces = this.rules.moves(state);
    const weights = Array.from(faces, (face) => this.rules.odds(state, face));
    const total = sample_faces(faces.length, samples, luck, weights);
    if (faces.length > samples) this.samplings++;
    let weighted = 0;
    for (let index = 0; index < faces.length && !this.isLate; index++) {
      const weight = weights[index];
      if (weight === 0) continue;
      const rolled = this.rules.after(state, faces[index]);
      const rollsAgain = this.rules.turn(rolled) === "dice";
      this.rolls = rollsAgain ? rolls + 1 : 0;
      this.samples = rollsAgain ? Math.max(1, (samples * weight) / total) : this.laterSamples;
      this.luck = (luck + 0.618034 * (index + 1)) % 1;
      weighted += weight * this.value(rolled, mover, depth, -Infinity, Infinity);
    }
    [this.rolls, this.samples, this.luck] = [rolls, samples, luck];
    let mean = weighted / total;
    // A sample is noisy, so the estimate from before the roll counts as 8 more.
    if (AFTERSTATES && rolls === 0 && this.samplings > samplings)
      mean += ((this.estimateOf(state, toMove) - mean) * 8) / (8 + samples);
    return mean;
  }

  // </dice>
  // <secrets>
  nameOf(state, move) {
    return new TextEncoder().encode(this.rules.name?.(state, move) ?? String(move));
  }

  /** Puts each move first with the policy's chance for it, by adding Gumbel noise. */
  drawOrder(state, moves, order) {
    const cells = this.rules.cells(state);
    const merits = Array.from(moves, (move) => {
      const name = this.nameOf(state, move);
      const noise = -Math.log(-Math.log(Math.random()));
      return log_odds(cells, this.owner, name, name.length, this.memory) + noise;
    });
    sortBy(order, merits);
  }

  // </secrets>
  // <playouts>
  /** Sorts order by tree search until the deadline, and without time for that by the policy alone. */
  growTree(state, moves, order, deadline) {
    const { rules, memory: board } = this;
    const tree = new Float64Array(Math.floor(Math.min(3e7, 2e4 + 6e6 * Math.max(0, deadline - now()))));
    const [last, before] = [0, 1].map((ago) => rules.played?.(state, ago) ?? -1);
    const seed = Math.floor(Math.random() * 2 ** 30);
    plant(rules.cells(state), this.owner, last, before, seed, tree.length, board);
    for (const move of moves) {
      const child = rules.after(state, move);
      add_move(rules.cells(child), Number(rules.turn(child) === "over"), board, tree);
    }
    let began = now();
    sprout(board, tree);
    let longest = now() - began;
    for (began = now(); began + 2 * longest < deadline; began = now()) {
      simulate(board, tree);
      longest = Math.max(longest, now() - began);
    }
    const merits = places(moves).map((index) => merit(index, tree));
    sortBy(order, merits);
  }

  // </playouts>
  /** Whether a position is that of the sample game after some plies. */
  agrees(state, mover, ply, report) {
    const { rules } = this;
    const toMove = this.toMove(state, mover);
    const choices = toMove >= 0 ? rules.moves(state).length : 0;
    const cells =
      (toMove >= 0 && toMove < SEATS) || !HAS_SECRETS ? rules.cells(state) : new Int32Array(SHOWN);
    const scores = READS_SCORES || toMove < 0 ? rules.scores(state) : new Float64Array(SEATS);
    if (cells.length !== SHOWN || scores.length !== SEATS)
      throw new RangeError(
        `${cells.length} cells and ${scores.length} scores should be ${SHOWN} and ${SEATS}`,
      );
    return differences(ply, cells, toMove, choices, scores, report) === 0;
  }

  /** Whether some moves lead from here through the rest of the sample game. */
  follow(state, mover, ply, report) {
    if (!this.agrees(state, mover, ply, report)) return false;
    const turn = this.rules.turn(state);
    for (const move of ply < SAMPLE_PLIES ? this.rules.moves(state) : []) {
      // <secrets>
      const name = this.nameOf(state, move);
      if (!is_sample_move(ply + 1, name, name.length, report)) continue;
      // </secrets>
      const child = this.rules.after(state, move);
      if (!this.agrees(state, mover, ply, report)) {
        note_change(ply, report);
        return false;
      }
      if (this.follow(child, turn === "dice" ? mover : turn, ply + 1, report)) return true;
    }
    return ply === SAMPLE_PLIES;
  }
}

/**
 * One of rules.moves(state), within the time. Level 1 is the weakest and 5 the strongest.
 * @param {Rules} rules @param {any} state @param {number} seconds
 */
export function choose_move(rules, state, seconds, level = 5) {
  const deadline = now() + seconds * (1 - SPARE_SHARE) - SPARE_SECONDS;
  const seat = rules.turn(state);
  if (![1, 2, 3, 4, 5].includes(level)) throw new RangeError("level must be from 1 to 5");
  if (typeof seat !== "number" || !(seat >= 0 && seat < SEATS))
    throw new RangeError(`turn gives ${seat}, and a seat from 0 must be to move`);
  const [blunders, mistakes, depth] = LEVELS.slice(3 * level - 3, 3 * level);
  const moves = rules.moves(state);
  const order = places(moves);
  sortBy(order, order.map(Math.random));
  if (moves.length > 1 && 100 * Math.random() >= blunders) {
    const thinker = new Thinker(rules, seat);
    // <search>
    thinker.deepen(state, moves, order, depth, deadline, mistakes === 0);
    // </search>
    // <secrets>
    thinker.drawOrder(state, moves, order);
    // </secrets>
    // <playouts>
    thinker.growTree(state, moves, order, depth > 1 ? deadline : 0);
    // </playouts>
  }
  // Each move is as likely as the next better one, times the rate of mistakes.
  let place = 0;
  while (100 * Math.random() < mistakes) place++;
  return moves[order[place % moves.length]];
}

// <search>
/**
 * The first of the best moves by a search of every move and face to this depth, with no clock.
 * @param {Rules} rules @param {any} state @param {number} depth
 */
export function move_at_depth(rules, state, depth) {
  const moves = rules.moves(state);
  const order = places(moves);
  const thinker = new Thinker(rules, Number(rules.turn(state)));
  thinker.rank(state, thinker.owner, moves, order, Math.max(1, depth), true);
  return moves[order[0]];
}

// </search>
/**
 * Where the rules first differ from playbreed's in a sample game, or "" if they agree.
 * @param {Rules} rules @param {any} start
 */
export function test_rules(rules, start) {
  const report = [0, 0, 0, 0, 0, 0];
  if (new Thinker(rules, 0).follow(start, 0, 0, report)) return "";
  const [ply, , fact, found, expected] = report;
  const difference = `${FACT_NAMES[fact]} is ${found} and should be ${expected}`;
  const moves = SAMPLE_MOVES.slice(1, ply + 1).join(" ");
  return `After ${SAMPLE_MOVES[ply]}, ${difference}. The moves so far: ${moves}`;
}

// <data>
// </data>
