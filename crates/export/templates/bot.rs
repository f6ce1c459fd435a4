use std::time::Instant;

/// Who acts next.
#[allow(dead_code)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// A seat, from 0.
    Seat(usize),
    Dice,
    Over,
}

/// Your game. Leave the last four methods alone unless the header asks for them.
#[allow(dead_code)]
pub trait Rules {
    type State;
    type Move;

    fn turn(&self, state: &Self::State) -> Turn;
    /// The legal moves, or the faces of the dice.
    fn moves(&self, state: &Self::State) -> Vec<Self::Move>;
    fn after(&self, state: &Self::State, chosen: &Self::Move) -> Self::State;
    fn cells(&self, state: &Self::State) -> Vec<i32>;
    fn scores(&self, state: &Self::State) -> Vec<f64>;

    fn odds(&self, _state: &Self::State, _face: &Self::Move) -> f64 {
        1.0
    }
    fn roller(&self, _state: &Self::State) -> Option<usize> {
        None
    }
    fn name(&self, _state: &Self::State, _chosen: &Self::Move) -> String {
        String::new()
    }
    fn played(&self, _state: &Self::State, _ago: usize) -> Option<usize> {
        None
    }
}

// <model>
// An export has its player here. This stands in for it, so that this file can be checked as it is.
include!("stand_in.rs");
// </model>

/// The bot stops early by this share of its time and so many seconds more, to have its answer out in time.
const SPARE_SHARE: f64 = 0.1;
const SPARE_SECONDS: f64 = 0.001;

/// A random number above 0 and below 1. The standard library gives each of its hashers a random key.
fn random_share() -> f64 {
    use std::hash::{BuildHasher, Hasher};
    let bits = std::collections::hash_map::RandomState::new().build_hasher().finish();
    ((bits >> 12) as f64 + 0.5) / (1u64 << 52) as f64
}

/// Sorts moves from the highest merit down. Equal ones stay as they were.
fn sort_by_merit<M>(moves: &mut Vec<M>, merits: Vec<f64>) {
    let mut rated: Vec<(f64, M)> = merits.into_iter().zip(moves.drain(..)).collect();
    rated.sort_by(|one, other| (other.0 + 0.0).total_cmp(&(one.0 + 0.0)));
    moves.extend(rated.into_iter().map(|(_, chosen)| chosen));
}

/// The choice of one move. Values are for its owner, against whom it takes all other seats to play.
#[allow(dead_code)]
struct Thinker<'a, R> {
    rules: &'a R,
    owner: i32,
    memory: Vec<i32>,
    began: Instant,
    // <search>
    /// In seconds since it began.
    deadline: f64,
    is_late: bool,
    /// Whether any line has stopped before the end of the game.
    is_cut_short: bool,
    /// How many of the moves that look best are followed.
    width: usize,
    // </search>
    // <dice>
    /// How often the dice have just been rolled in a row.
    rolls: u32,
    /// How many faces the next roll may look at, and the rolls of later turns.
    samples: f64,
    later_samples: f64,
    samplings: u64,
    luck: f64,
    // </dice>
}

impl<'a, R: Rules> Thinker<'a, R> {
    fn new(rules: &'a R, turn: Turn) -> Self {
        let Turn::Seat(owner) = turn else { panic!("a seat must be to move") };
        Self {
            began: Instant::now(),
            rules,
            owner: owner as i32,
            memory: vec![0; MEMORY as usize],
            // <search>
            deadline: f64::INFINITY,
            is_late: false,
            is_cut_short: false,
            width: usize::MAX,
            // </search>
            // <dice>
            rolls: 0,
            samples: f64::INFINITY,
            later_samples: f64::INFINITY,
            samplings: 0,
            luck: random_share(),
            // </dice>
        }
    }

    /// The seat to move, -1 at the end, or with dice next `SEATS` plus the seat whose roll it is.
    fn to_move(&self, state: &R::State, mover: i32) -> i32 {
        let turn = self.rules.turn(state);
        // <roller>
        let mover = if turn == Turn::Dice { self.roller(state, mover) } else { mover };
        // </roller>
        match turn {
            Turn::Seat(seat) => seat as i32,
            Turn::Dice => SEATS + mover,
            Turn::Over => -1,
        }
    }

    // <roller>
    /// Rules that do not say leave it to a guess: the mover, if it often moves next after the dice.
    fn roller(&self, state: &R::State, mover: i32) -> i32 {
        if let Some(given) = self.rules.roller(state) {
            return given as i32;
        }
        let keeps = |&trial: &usize| self.turn_after_dice(state, trial, 0) == Turn::Seat(mover as usize);
        if (0..8).filter(keeps).count() >= 3 {
            mover
        } else {
            (mover + 1) % SEATS
        }
    }

    /// The turn once the dice have been rolled, for one of eight trials.
    fn turn_after_dice(&self, state: &R::State, trial: usize, roll: usize) -> Turn {
        let turn = self.rules.turn(state);
        if turn != Turn::Dice || roll == 16 {
            return turn;
        }
        let faces = self.rules.moves(state);
        let rolled = self.rules.after(state, &faces[(trial + 3 * roll) % 8 * faces.len() / 8]);
        self.turn_after_dice(&rolled, trial, roll + 1)
    }

    // </roller>
    // <search>
    /// Sorts the moves by ever deeper searches. The first is always finished.
    fn deepen(&mut self, state: &R::State, moves: &mut Vec<R::Move>, most: i32, deadline: f64, prunes: bool) {
        let mut depth = 1;
        // <dice>
        self.width = 4;
        self.samples = 8.0;
        // </dice>
        while depth <= most && !self.is_late {
            self.is_cut_short = depth == 1;
            // <dice>
            self.later_samples = (self.samples / 8.0).max(4.0);
            self.samplings = 0;
            // </dice>
            self.rank(state, self.owner, moves, depth, prunes);
            self.deadline = deadline;
            // <dice>
            if self.samplings > 0 && self.samples < 512.0 {
                self.samples *= 4.0;
                continue;
            }
            self.samples = self.samples.min(32.0);
            // </dice>
            if !self.is_cut_short {
                break;
            }
            depth += 1;
        }
    }

    /// Sorts the moves from the seat's best. If it prunes, only that is sure.
    fn rank(&mut self, state: &R::State, seat: i32, moves: &mut Vec<R::Move>, depth: i32, prunes: bool) {
        let mut merits = vec![f64::NEG_INFINITY; moves.len()];
        let mut alpha = f64::NEG_INFINITY;
        for (index, chosen) in moves.iter().enumerate().take(if depth > 1 { self.width } else { usize::MAX })
        {
            let value = self.value(&self.rules.after(state, chosen), seat, depth - 1, alpha, f64::INFINITY);
            if self.is_late {
                break;
            }
            merits[index] = if seat == self.owner { value } else { -value };
            if prunes {
                alpha = alpha.max(value);
            }
        }
        sort_by_merit(moves, merits);
    }

    /// The value of the position after a move. Beyond `alpha` and `beta` it is only a bound.
    fn value(&mut self, state: &R::State, mover: i32, depth: i32, alpha: f64, beta: f64) -> f64 {
        if self.began.elapsed().as_secs_f64() > self.deadline {
            self.is_late = true;
            return 0.0;
        }
        let to_move = self.to_move(state, mover);
        if to_move < 0 {
            return outcome(&self.rules.scores(state), self.owner, depth);
        } else if to_move < SEATS && depth > 0 {
            return self.best_reply(state, to_move, depth, alpha, beta);
        }
        // <dice>
        let may_roll = if AFTERSTATES == 1 { depth > 0 && self.rolls < 16 } else { self.rolls < 4 };
        if to_move >= SEATS && may_roll {
            return self.average(state, mover, to_move, depth);
        }
        // </dice>
        self.estimate_of(state, to_move)
    }

    fn estimate_of(&mut self, state: &R::State, to_move: i32) -> f64 {
        let lead = if READS_SCORES == 1 { lead_of(&self.rules.scores(state), self.owner) } else { 0.0 };
        judge(&self.rules.cells(state), self.owner, to_move, lead, &mut self.memory)
    }

    /// Alpha-beta, which tries first the moves that look best one ply ahead.
    fn best_reply(&mut self, state: &R::State, seat: i32, depth: i32, mut alpha: f64, mut beta: f64) -> f64 {
        let mut moves = self.rules.moves(state);
        if depth == 1 {
            self.is_cut_short = true;
        } else if moves.len() > 1 {
            self.rank(state, seat, &mut moves, 1, false);
            moves.truncate(self.width);
        }
        let mut best = if seat == self.owner { f64::NEG_INFINITY } else { f64::INFINITY };
        for chosen in &moves {
            let value = self.value(&self.rules.after(state, chosen), seat, depth - 1, alpha, beta);
            if seat == self.owner {
                best = best.max(value);
                alpha = alpha.max(value);
            } else {
                best = best.min(value);
                beta = beta.min(value);
            }
            if alpha >= beta || self.is_late {
                break;
            }
        }
        best
    }

    // </search>
    // <dice>
    /// Expectimax: the mean over the faces, or over a sample that is the same for rival moves.
    fn average(&mut self, state: &R::State, mover: i32, to_move: i32, depth: i32) -> f64 {
        let Self { rolls, samples, luck, samplings, .. } = *self;
        let faces = self.rules.moves(state);
        let mut weights: Vec<f64> = faces.iter().map(|face| self.rules.odds(state, face)).collect();
        let total = sample_faces(faces.len() as i32, samples, luck, &mut weights);
        self.samplings += u64::from(faces.len() as f64 > samples);
        let mut weighted = 0.0;
        for (index, (face, weight)) in faces.iter().zip(weights).enumerate() {
            if weight > 0.0 && !self.is_late {
                let rolled = self.rules.after(state, face);
                let again = self.rules.turn(&rolled) == Turn::Dice;
                self.rolls = if again { rolls + 1 } else { 0 };
                self.samples = if again { (samples * weight / total).max(1.0) } else { self.later_samples };
                self.luck = (luck + 0.618034 * (index + 1) as f64).fract();
                weighted += weight * self.value(&rolled, mover, depth, f64::NEG_INFINITY, f64::INFINITY);
            }
        }
        (self.rolls, self.samples, self.luck) = (rolls, samples, luck);
        let mut mean = weighted / total;
        if AFTERSTATES == 1 && rolls == 0 && self.samplings > samplings {
            // A sample is noisy, so the estimate from before the roll counts as 8 more.
            mean += (self.estimate_of(state, to_move) - mean) * 8.0 / (8.0 + samples);
        }
        mean
    }

    // </dice>
    // <secrets>
    fn name_of(&self, state: &R::State, chosen: &R::Move) -> Vec<i32> {
        self.rules.name(state, chosen).bytes().map(i32::from).collect()
    }

    /// Puts each move first with the policy's chance for it, by adding Gumbel noise.
    fn draw_order(&mut self, state: &R::State, moves: &mut Vec<R::Move>) {
        let cells = self.rules.cells(state);
        let mut merits = Vec::new();
        for chosen in moves.iter() {
            let name = self.name_of(state, chosen);
            let noise = -(-random_share().ln()).ln();
            merits.push(log_odds(&cells, self.owner, &name, name.len() as i32, &mut self.memory) + noise);
        }
        sort_by_merit(moves, merits);
    }

    // </secrets>
    // <playouts>
    /// Sorts the moves by tree search until the deadline, and without time for that by the policy alone.
    fn grow_tree(&mut self, state: &R::State, moves: &mut Vec<R::Move>, deadline: f64) {
        let (rules, board, start) = (self.rules, &mut self.memory, self.began);
        let now = || start.elapsed().as_secs_f64();
        let tree = &mut vec![0.0; (2e4 + 1e7 * deadline.max(0.0)).min(3e7) as usize];
        let [last, before] = [0, 1].map(|ago| rules.played(state, ago).map_or(-1, |cell| cell as i32));
        let seed = (1e9 * random_share()) as i32;
        plant(&rules.cells(state), self.owner, last, before, seed, tree.len() as i32, board);
        for chosen in moves.iter() {
            let child = rules.after(state, chosen);
            add_move(&rules.cells(&child), (rules.turn(&child) == Turn::Over).into(), board, tree);
        }
        let began = now();
        sprout(board, tree);
        let mut longest = now() - began;
        while now() + 2.0 * longest < deadline {
            let began = now();
            simulate(board, tree);
            longest = longest.max(now() - began);
        }
        let merits = (0..moves.len()).map(|index| merit(index as i32, tree)).collect();
        sort_by_merit(moves, merits);
    }

    // </playouts>
    /// Whether some moves lead from here through the rest of the sample game.
    fn follow(&self, state: &R::State, mover: i32, ply: i32, report: &mut [i32]) -> bool {
        let rules = self.rules;
        let to_move = self.to_move(state, mover);
        let moves = if to_move >= 0 { rules.moves(state) } else { Vec::new() };
        let has_mover = (0..SEATS).contains(&to_move);
        let cells = if has_mover || HAS_SECRETS == 0 { rules.cells(state) } else { vec![0; SHOWN as usize] };
        let is_scored = READS_SCORES == 1 || to_move < 0;
        let scores = if is_scored { rules.scores(state) } else { vec![0.0; SEATS as usize] };
        assert_eq!([cells.len(), scores.len()], [SHOWN as usize, SEATS as usize], "the cells and the scores");
        if differences(ply, &cells, to_move, moves.len() as i32, &scores, report) > 0 {
            return false;
        }
        let leads_on = |chosen: &R::Move| {
            // <secrets>
            let name = self.name_of(state, chosen);
            if is_sample_move(ply + 1, &name, name.len() as i32, report) == 0 {
                return false;
            }
            // </secrets>
            self.follow(&rules.after(state, chosen), if has_mover { to_move } else { mover }, ply + 1, report)
        };
        ply == SAMPLE_PLIES || moves.iter().any(leads_on)
    }
}

/// One of the legal moves of a seat, within the time. Level 1 is the weakest and 5 the strongest.
#[allow(dead_code, unused_variables)]
pub fn choose_move<R: Rules>(rules: &R, state: &R::State, seconds: f64, level: usize) -> R::Move {
    let mut thinker = Thinker::new(rules, rules.turn(state));
    let deadline = seconds * (1.0 - SPARE_SHARE) - SPARE_SECONDS;
    assert!((1..=5).contains(&level), "level must be from 1 to 5");
    let [blunders, mistakes, depth] = [3, 2, 1].map(|back| LEVELS[3 * level - back]);
    let mut moves = rules.moves(state);
    let lots = moves.iter().map(|_| random_share()).collect();
    sort_by_merit(&mut moves, lots);
    if moves.len() > 1 && 100.0 * random_share() >= f64::from(blunders) {
        // <search>
        thinker.deepen(state, &mut moves, depth, deadline, mistakes == 0);
        // </search>
        // <secrets>
        thinker.draw_order(state, &mut moves);
        // </secrets>
        // <playouts>
        thinker.grow_tree(state, &mut moves, if depth > 1 { deadline } else { 0.0 });
        // </playouts>
    }
    // Each move is as likely as the next better one, times the rate of mistakes.
    let mut place = 0;
    while 100.0 * random_share() < f64::from(mistakes) {
        place += 1;
    }
    moves.swap_remove(place % moves.len())
}

// <search>
/// The first of the best moves by a search of every move and face to this depth, with no clock.
#[allow(dead_code)]
pub fn move_at_depth<R: Rules>(rules: &R, state: &R::State, depth: i32) -> R::Move {
    let mut thinker = Thinker::new(rules, rules.turn(state));
    let mut moves = rules.moves(state);
    thinker.rank(state, thinker.owner, &mut moves, depth.max(1), true);
    moves.swap_remove(0)
}

// </search>
/// Where the rules first differ from playbreed's in a sample game, or "" if they agree.
#[allow(dead_code)]
pub fn test_rules<R: Rules>(rules: &R, start: &R::State) -> String {
    let mut report = [0; 6];
    if Thinker::new(rules, Turn::Seat(0)).follow(start, 0, 0, &mut report) {
        return String::new();
    }
    let [ply, _, fact, found, expected, _] = report;
    let (name, fact) = (SAMPLE_MOVES[ply as usize], FACT_NAMES[fact as usize]);
    let moves = SAMPLE_MOVES[1..=ply as usize].join(" ");
    format!("After {name}, {fact} is {found} and should be {expected}. The moves so far: {moves}")
}

// <data>
// </data>
