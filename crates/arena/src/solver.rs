//! The exact value of a two-seat game without dice: MTD(f) (Plaat and others, 1996) over a table of bounds.

use base::text::grouped;
use base::{Cancel, Error, Result, refuse};
use games::position::Line;
use games::transposition::{Lookalikes, compare_lookalikes};
use games::{Game, Move, Turn};

/// A longer game than this is taken for an endless one.
const DEEPEST: usize = 2500;
const ENTRY_BYTES: usize = size_of::<Entry>();

/// A position's key; its lower and upper bound; its best move and the work that went into it.
/// Plain words, so that the table's untouched pages cost no memory.
type Entry = [u64; 3];

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Positions visited for one question. Those of a slow game count as several each.
    pub positions: u64,
    pub megabytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { positions: 50_000_000, megabytes: 128 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// The final margin of the seat to move.
    pub value: f64,
    /// Every move that keeps that value.
    pub best: Vec<Move>,
}

impl Limits {
    /// Small enough that finding a game too big takes no noticeable time.
    pub fn quick(game: &games::Description) -> Self {
        Self { positions: (10_000 * game.slowness).max(400_000), megabytes: 16 }
    }
}

/// It remembers what it has proved, so use it for one game only.
pub struct Solver {
    table: Vec<Entry>,
    limit: u64,
    visited: u64,
    /// After giving up once it always does, at once.
    has_given_up: bool,
    moves: Vec<Move>,
    /// For a game that gives no key, once it has been asked about.
    lookalikes: Option<Lookalikes>,
    /// That of the question in hand.
    cancel: Cancel,
}

struct GaveUp;

/// Where in the tree a position is.
#[derive(Clone, Copy)]
struct Place {
    /// Below the position that was asked about.
    ply: usize,
    path: u64,
}

impl Place {
    fn after(self, chosen: Move) -> Self {
        Self { ply: self.ply + 1, path: base::mix(self.path, chosen.into()) }
    }
}

/// A hash of a line, which [`Place::after`] carries on.
pub(crate) fn path_of(line: &Line) -> u64 {
    let setup = line.setup.iter().flat_map(|text| text.bytes()).map(u64::from).fold(0, base::mix);
    line.moves.iter().map(|&chosen| chosen.into()).fold(base::mix(setup, u64::MAX), base::mix)
}

/// What is known of the margin still to be gained in a position.
struct Known {
    low: f64,
    high: f64,
    best: Option<Move>,
}

impl Solver {
    pub fn new(limits: Limits) -> Self {
        let entries = ((limits.megabytes << 20) / ENTRY_BYTES).min(limits.positions as usize).max(2);
        Self {
            table: vec![[0; 3]; entries],
            limit: limits.positions,
            visited: 0,
            has_given_up: false,
            moves: Vec::new(),
            lookalikes: None,
            cancel: Cancel::never().clone(),
        }
    }

    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// Whether its answers rest on positions that look alike playing alike, which trials bore out but did not prove.
    pub(crate) fn trusts_views(&self) -> bool {
        self.lookalikes == Some(Lookalikes::SeemToPlayAlike)
    }

    /// What tells a position in which `seat` is to move from all others. `path` is a hash of its line.
    pub(crate) fn key<G: Game>(&mut self, game: &G, state: &G::State, seat: usize, path: u64) -> u64 {
        game.key(state).unwrap_or_else(|| {
            match self.lookalikes.get_or_insert_with(|| compare_lookalikes(game)) {
                Lookalikes::Differ => path,
                _ => games::fingerprint(game, state, seat),
            }
        })
    }

    /// `state` is the end of `line`.
    pub(crate) fn solve<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        line: &Line,
        cancel: &Cancel,
    ) -> Result<Solution> {
        let about = game.description();
        if about.has_dice || about.seats.len() != 2 {
            refuse!("only games for two seats without dice can be solved, and {} is not one", about.name);
        }
        let seat = match game.turn(state) {
            Turn::Seat(seat) => seat,
            _ => refuse!("the game is over, so there is nothing to solve"),
        };
        self.visited = 0;
        self.cancel = cancel.clone();
        let root = Place { ply: 0, path: path_of(line) };
        let solution = if self.has_given_up { Err(GaveUp) } else { self.solve_for(game, state, seat, root) };
        self.moves.clear();
        game.take_fault()?;
        cancel.check()?;
        self.has_given_up = solution.is_err();
        let limit = grouped(self.limit / about.slowness);
        let mend = match self.lookalikes {
            Some(Lookalikes::Differ) => {
                ". Its states hold more than its cells show, so `Game::key` would make it far smaller"
            }
            _ => "",
        };
        solution.map_err(|GaveUp| {
            Error::input(format!(
                "{} is too big to solve from here within {limit} positions{mend}",
                about.spec
            ))
        })
    }

    fn solve_for<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        seat: usize,
        root: Place,
    ) -> Result<Solution, GaveUp> {
        let (mut low, mut high, mut value) = (f64::NEG_INFINITY, f64::INFINITY, 0.0);
        while low < high {
            let target = if value == low { low.next_up() } else { value };
            value = self.bound(game, state, seat, target, root)?;
            (low, high) = if value < target { (low, value) } else { (value, high) };
        }
        let (mut legal, mut best) = (Vec::new(), Vec::new());
        game.moves(state, &mut legal);
        for candidate in legal {
            let mut child = state.clone();
            game.play(&mut child, candidate);
            if self.bound(game, &child, seat, value, root.after(candidate))? >= value {
                best.push(candidate);
            }
        }
        Ok(Solution { value: value + 0.0, best })
    }

    /// A lower bound on `seat`'s final margin that reaches `target`, or else an upper bound below it.
    #[inline(always)]
    fn bound<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        seat: usize,
        target: f64,
        place: Place,
    ) -> Result<f64, GaveUp> {
        match game.turn(state) {
            Turn::Seat(mover) if mover == seat => self.search(game, state, seat, target, place),
            Turn::Seat(mover) => {
                self.search(game, state, mover, (-target).next_up(), place).map(|value| -value)
            }
            // Rounded as the table rounds, so that its bounds are exact.
            _ => Ok(f64::from(game.margin(state, seat) as f32)),
        }
    }

    fn search<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        seat: usize,
        target: f64,
        place: Place,
    ) -> Result<f64, GaveUp> {
        self.visited += game.description().slowness;
        if self.visited > self.limit || place.ply > DEEPEST || self.cancel.is_cancelled() {
            return Err(GaveUp);
        }
        let (key, outlook) = (self.key(game, state, seat, place.path), game.outlook(state));
        let mut known =
            self.recall(key).unwrap_or(Known { low: -outlook.reach, high: outlook.reach, best: None });
        if outlook.banked + known.low >= target {
            return Ok(outlook.banked + known.low);
        }
        if outlook.banked + known.high < target {
            return Ok(outlook.banked + known.high);
        }
        let (mut value, visited_before) = (f64::NEG_INFINITY, self.visited);
        for (_, candidate, child) in self.ordered(game, state, seat, known.best) {
            let bound = self.bound(game, &child, seat, target, place.after(candidate))?;
            value = value.max(bound);
            if bound >= target {
                known.best = Some(candidate);
                break;
            }
        }
        *(if value >= target { &mut known.low } else { &mut known.high }) = value - outlook.banked;
        self.remember(key, &known, self.visited - visited_before);
        Ok(value)
    }

    /// The children, most promising first: wins, extra turns, gains for good, and few replies.
    fn ordered<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        seat: usize,
        best: Option<Move>,
    ) -> Vec<(f64, Move, G::State)> {
        self.moves.clear();
        game.moves(state, &mut self.moves);
        let count = self.moves.len();
        let mut children = Vec::with_capacity(count);
        for index in (0..count).rev() {
            let (candidate, mut child) = (self.moves[index], state.clone());
            game.play(&mut child, candidate);
            let promise = match game.turn(&child) {
                _ if Some(candidate) == best => f64::INFINITY,
                Turn::Seat(next) if next == seat => 1e6,
                Turn::Seat(_) => {
                    self.moves.truncate(count);
                    game.moves(&child, &mut self.moves);
                    -4.0 * game.outlook(&child).banked - (self.moves.len() - count) as f64
                }
                _ => 1e9,
            };
            children.push((promise, candidate, child));
        }
        children.sort_by(|a, b| b.0.total_cmp(&a.0));
        children
    }

    /// A key lives in one of two neighbouring entries.
    fn slot(&self, key: u64) -> usize {
        ((u128::from(key) * (self.table.len() - 1) as u128) >> 64) as usize
    }

    fn recall(&self, key: u64) -> Option<Known> {
        let &[_, bounds, rest] =
            self.table[self.slot(key)..][..2].iter().find(|entry| entry[0] == key && entry[2] != 0)?;
        let [low, high] = [bounds, bounds >> 32].map(|bits| f32::from_bits(bits as u32).into());
        Some(Known { low, high, best: (rest as Move).checked_sub(1) })
    }

    /// Replaces the same position, or else the one that was cheaper to work out.
    fn remember(&mut self, key: u64, known: &Known, work: u64) {
        let slot = self.slot(key);
        let worth = |entry: &&mut Entry| if entry[0] == key { 0 } else { 1 + (entry[2] >> 32) };
        let [low, high] = [known.low, known.high].map(|bound| u64::from((bound as f32).to_bits()));
        let (best, work) =
            (known.best.map_or(0, |best| best.wrapping_add(1)), (work + 1).min(u32::MAX.into()));
        if let Some(entry) = self.table[slot..][..2].iter_mut().min_by_key(worth) {
            *entry = [key, low | high << 32, u64::from(best) | work << 32];
        }
    }
}
