//! The finished player: code, the rules that it lives by, and its place in a game's world.

use std::sync::Arc;

use arena::{Arena, Lookahead, Mind, Player, Program};
use base::{Error, Result, refuse, settings};
use funge::{Bounds, Cell, Vector};
use games::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::code::{Code, LONGEST_SIDE};
use super::dead_ends::{DeadEnds, Forewarned};
use super::life::Life;
use super::rules::{Mode, Rules};
use crate::Model;
use crate::picture::Picture;

const LARGEST_SPACE: u64 = 1 << 20;

/// How a game's cells are laid out at the origin: a grid as it is, and anything else in rows.
#[derive(Clone, Copy)]
pub struct World {
    pub width: usize,
    pub height: usize,
    pub is_grid: bool,
    /// Whether a move names only a column.
    pub has_gravity: bool,
    pub pieces: usize,
    pub kinds: Cell,
    pub seats: usize,
}

impl World {
    fn of(game: &Description) -> Self {
        let width = game.grid().map_or(game.cells.len().clamp(1, LONGEST_SIDE), |grid| grid.width);
        Self {
            width,
            height: game.cells.len().div_ceil(width).max(1),
            is_grid: game.grid().is_some(),
            has_gravity: !game.column_names.is_empty(),
            pieces: game.contents.pieces,
            kinds: game.contents.kinds.max(1) as Cell,
            seats: game.seats.len(),
        }
    }

    /// The cell at the other end of the same row of pieces. Counts stay where they are.
    pub fn mirror(&self, cell: usize) -> usize {
        let (column, row) = (cell % self.width, cell / self.width);
        if (row + 1) * self.width > self.pieces { cell } else { row * self.width + self.width - 1 - column }
    }
}

#[derive(Clone)]
pub struct Critter {
    pub(super) code: Code,
    pub(super) rules: Rules,
    pub(super) world: World,
    pub(super) fence: Bounds,
    /// Where each row of the code lies.
    pub(super) row_starts: Vec<Vector>,
    /// Bottom first.
    pub(super) first_stack: Vec<Cell>,
    pub(super) dead_ends: DeadEnds,
}

impl Critter {
    pub(super) fn new(code: Code, rules: Rules, game: &Description) -> Result<Self> {
        let (world, dimensions) = (World::of(game), code.dimensions);
        if dimensions == 1 && world.height > 1 {
            refuse!("the board of {} needs a critter of at least 2 dimensions", game.name);
        }
        let board = [world.width as Cell, world.height as Cell, 1, 1];
        let greatest =
            std::array::from_fn(
                |axis| if axis < dimensions { board[axis].max(code.side as Cell) } else { 0 },
            );
        let fence = Bounds { least: greatest.map(|reach: Cell| -reach), greatest };
        if fence.volume() > LARGEST_SPACE || world.height > LONGEST_SIDE {
            refuse!(
                "a critter of this size needs too large a space on {}; use a shorter side or fewer dimensions",
                game.name
            );
        }
        let mut first_column = code.bounds();
        first_column.greatest[0] = 0;
        let row_starts = first_column.positions().map(|at| funge::add(at, fence.least)).collect();
        let sides = [code.side as Cell; 4];
        let mut critter = Self {
            code,
            rules,
            world,
            fence,
            row_starts,
            first_stack: Vec::new(),
            dead_ends: DeadEnds::default(),
        };
        let costs = [rules.thread_cost, rules.push_cost, rules.repeat_cost, rules.instruction_cost];
        let token = game.name.bytes().next().unwrap_or(0).to_ascii_uppercase();
        let facts = [critter.tokens_at_birth() as Cell, dimensions as Cell, token.into()];
        critter.first_stack = [
            &board[..dimensions],
            &greatest[..dimensions],
            &sides[..dimensions],
            &costs.map(|cost| cost as Cell),
            &facts,
        ]
        .concat();
        Ok(critter)
    }

    /// Which cell of the code lies at a position in space.
    pub(super) fn cell_at(&self, position: Vector) -> Option<usize> {
        self.code.index(funge::add(position, self.fence.greatest))
    }

    pub(super) fn birth_cost(&self) -> u64 {
        if self.rules.mode == Mode::Scorer { 0 } else { self.rules.code_cost * self.code.bytes.len() as u64 }
    }

    pub(super) fn tokens_at_birth(&self) -> u64 {
        self.rules.tokens.saturating_sub(self.birth_cost())
    }

    /// One line in the format of AI::Evolve::Befunge.
    pub fn blueprint(&self, number: u64) -> Result<String> {
        if !self.code.bytes.iter().all(|byte| (b' '..=b'~').contains(byte)) {
            refuse!(
                "this critter has cells that are not printable ASCII, which a blueprint line cannot hold"
            );
        }
        // On reading, any host but ours stands for the original's board.
        let host =
            format!("{}{}", super::import::OUR_HOST, if self.rules.mirrored { "-mirrored" } else { "" });
        Ok(format!("[I{number} D{} F1 H{host}]{}\n", self.code.dimensions, self.code.rows().concat()))
    }
}

impl Program for Critter {
    fn begin(&self, seat: usize) -> Result<Box<dyn Mind + '_>> {
        Ok(match self.rules.mode {
            Mode::Mover => Box::new(Forewarned::new(self, seat)),
            Mode::Scorer => Box::new(Life::new(self, seat, ())),
        })
    }

    /// The features are on its stack in hundredths, the first on top. It begins afresh on every row.
    fn appraise(&self, features: &[f64]) -> f64 {
        let stack = features.iter().rev().map(|feature| (100.0 * feature).round() as Cell);
        f64::from(Life::new(self, 0, ()).score(stack, Vector::default(), &mut base::Stream::new(0).rng()))
            / 100.0
    }

    fn remembers(&self) -> bool {
        true
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    rules: Rules,
    dimensions: usize,
    rows: Vec<String>,
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let Saved { rules, dimensions, rows } = settings::decode(saved)?;
    rules.check().map_err(|error| error.under("rules"))?;
    let bytes = rows.concat().chars().map(u8::try_from).collect::<Result<_, _>>();
    let bytes =
        bytes.map_err(|_| Error::input("each cell must be a character from 0 to 255").under("rows"))?;
    Ok(Arc::new(Critter::new(Code::new(dimensions, bytes)?, rules, game)?))
}

impl Model for Critter {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn player(self: Arc<Self>, _: Lookahead) -> Player {
        Player::Program(self)
    }

    fn inside(&self, arena: &dyn arena::Arena, sample: &games::position::Line) -> Result<Vec<Picture>> {
        Ok(vec![super::trace::picture(self, arena, sample)?])
    }

    fn save(&self, _: &Description) -> Value {
        settings::encode(&Saved {
            rules: self.rules,
            dimensions: self.code.dimensions,
            rows: self.code.rows(),
        })
    }

    fn describe(&self, _: &Description) -> String {
        format!("{}\n\n{}", self.heading(), self.code.draw(None))
    }

    fn describe_in_play(&self, arena: &dyn Arena) -> Result<String> {
        super::study::describe(self, arena)
    }
}

impl Critter {
    pub(super) fn heading(&self) -> String {
        let (role, per) = match self.rules.mode {
            Mode::Mover => ("names its own move", "game"),
            Mode::Scorer => ("scores each legal move", "score"),
        };
        let Code { dimensions, side, .. } = self.code;
        let tokens = base::text::grouped(self.rules.tokens);
        format!(
            "A Funge-98 critter in {dimensions}D, of side {side}, that {role} on {tokens} tokens a {per}."
        )
    }
}
