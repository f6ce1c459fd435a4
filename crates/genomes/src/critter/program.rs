//! A critter ready to run: its code, its rules, and its place in a game's world.

use std::sync::{Arc, OnceLock};

use base::{Result, refuse};
use funge::{Bounds, Cell, Vector};
use games::Description;

use super::blueprint_line;
use super::code::{Code, MAX_SIDE};
use super::forfeit_cache::ForfeitCache;
use super::lanes::LaneProgram;
use super::rules::{Mode, Rules};
use super::trace::Trace;
use super::world::World;

/// The most cells within a critter's fence.
const MAX_SPACE: u64 = 1 << 20;

#[derive(Clone)]
pub struct Critter {
    pub(super) code: Code,
    pub(super) rules: Rules,
    pub(super) world: Arc<World>,
    /// The space that the critter may write in. The code lies at its least corner, and the board at the origin.
    pub(super) fence: Bounds,
    /// Where each row of the code lies.
    pub(super) row_starts: Vec<Vector>,
    /// The stack with which a mover begins each turn, bottom first.
    pub(super) first_stack: Vec<Cell>,
    pub(super) forfeits: ForfeitCache,
    /// A scorer's trace, and the program for its score, each from when it is first needed.
    trace: Arc<OnceLock<Option<Trace>>>,
    lanes: Arc<OnceLock<Option<LaneProgram>>>,
}

impl Critter {
    pub(super) fn new(code: Code, rules: Rules, game: &Description) -> Result<Self> {
        Self::in_world(code, rules, Arc::new(World::new(game, &rules)?))
    }

    /// The same in a world that was made for these rules.
    pub(super) fn in_world(code: Code, rules: Rules, world: Arc<World>) -> Result<Self> {
        if code.dimensions == 1 && world.view_height() > 1 {
            refuse!("the board of {} needs a critter of at least 2 dimensions", world.name);
        }
        let board = [world.view_width as Cell, world.view_height() as Cell, 1, 1];
        let mut fence = Bounds::default();
        for (axis, &length) in board.iter().enumerate().take(code.dimensions) {
            let reach = length.max(code.side as Cell);
            fence.least[axis] = -reach;
            fence.greatest[axis] = reach;
        }
        if fence.volume() > MAX_SPACE || world.height > MAX_SIDE {
            refuse!(
                "a critter of this size needs too large a space on {}; use a shorter side or fewer dimensions",
                world.name
            );
        }
        let mut first_column = code.bounds();
        first_column.greatest[0] = 0;
        let row_starts = first_column.positions().map(|at| funge::add(at, fence.least)).collect();
        let forfeits = ForfeitCache::default();
        let (first_stack, trace, lanes) = Default::default();
        let mut critter = Self { code, rules, world, fence, row_starts, first_stack, forfeits, trace, lanes };
        critter.first_stack = critter.facts(board);
        Ok(critter)
    }

    /// Its code as text.
    pub fn drawing(&self) -> String {
        self.code.draw(None)
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// The formula that a scorer computes, if tracing can find it.
    pub fn trace(&self) -> Option<&Trace> {
        let reach = [self.fence.greatest[0], self.fence.greatest[1]];
        self.trace.get_or_init(|| Trace::of(&self.code, &self.rules, &self.world, reach)).as_ref()
    }

    /// The program that gives a traced scorer's scores.
    pub(super) fn lanes(&self) -> Option<&LaneProgram> {
        let compile = |trace: &Trace| LaneProgram::new(&trace.formula, &[trace.outcome.score]);
        self.lanes.get_or_init(|| self.trace().map(compile)).as_ref()
    }

    /// What a mover is told: the sizes of the board, its space and its code, the costs, its tokens, its number of
    /// dimensions and the game's initial.
    fn facts(&self, board: Vector) -> Vec<Cell> {
        let Code { dimensions, side, .. } = self.code;
        let Rules { thread_cost, push_cost, repeat_cost, instruction_cost, .. } = self.rules;
        let initial = self.world.name.bytes().next().unwrap_or(0).to_ascii_uppercase();
        let mut facts = Vec::new();
        facts.extend(&board[..dimensions]);
        facts.extend(&self.fence.greatest[..dimensions]);
        facts.extend(std::iter::repeat_n(side as Cell, dimensions));
        facts.extend([thread_cost, push_cost, repeat_cost, instruction_cost].map(|cost| cost as Cell));
        facts.extend([self.tokens_at_birth() as Cell, dimensions as Cell, initial.into()]);
        facts
    }

    /// Which cell of the code lies at a position in space.
    pub(super) fn cell_at(&self, position: Vector) -> Option<usize> {
        self.code.index(funge::add(position, self.fence.greatest))
    }

    /// What the critter pays for its code at the start of a game.
    pub(super) fn birth_cost(&self) -> u64 {
        if self.rules.mode == Mode::Scorer { 0 } else { self.rules.code_cost * self.code.bytes.len() as u64 }
    }

    pub(super) fn tokens_at_birth(&self) -> u64 {
        self.rules.tokens.saturating_sub(self.birth_cost())
    }

    /// One sentence that says what sort of critter this is.
    pub(super) fn heading(&self) -> String {
        let Code { dimensions, side, .. } = self.code;
        let tokens = base::text::grouped(self.rules.tokens);
        let role = match self.rules.mode {
            Mode::Mover => format!("names its own move on {tokens} tokens a game"),
            Mode::Scorer => format!("scores each legal move on {tokens} tokens a score"),
        };
        format!("A Funge-98 critter in {dimensions}D, of side {side}, that {role}.")
    }

    /// The critter as one line in the format of AI::Evolve::Befunge, with `number` as its id.
    pub fn blueprint(&self, number: u64) -> Result<String> {
        blueprint_line::write(&self.code, number, self.rules.mirrored)
    }
}
