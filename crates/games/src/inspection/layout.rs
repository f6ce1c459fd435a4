//! What random games show of a board's layout that its rules do not declare.

use std::collections::{BTreeMap, BTreeSet};

use base::Result;

use super::trial::rng;
use crate::walk::{any_move, view};
use crate::{Cell, Game, Turn};

/// With fewer games than this, a cell that stayed empty may only be rare.
const MIN_GAMES: u64 = 50;
/// The share of a board that must stay empty to be worth leaving out.
const MIN_EMPTY_SHARE: f64 = 0.2;
/// Where some cells are filled in fewer games than this share, those that never are may only be rarer still.
const MIN_USE: f64 = 0.1;
/// No region has more cells than this, or than half of the board.
const MAX_REGION: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The cells that stayed empty, though they are not declared unused.
    pub unused: Vec<usize>,
    /// Sets of cells that decide a count: it changes only with one of them, and even then mostly does not.
    pub regions: Vec<Vec<usize>>,
    /// The counts that those decide.
    pub decided: Vec<usize>,
    pub pointers: Vec<Pointer>,
}

/// While a count has this value, the next move is in one of the regions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub count: usize,
    pub value: Cell,
    pub region: Vec<usize>,
}

/// What one count has changed with.
#[derive(Clone, Default)]
struct Company {
    changes: u64,
    /// How often each cell of the board changed in the same ply.
    cells: BTreeMap<usize, u64>,
}

struct Survey {
    max_region: usize,
    /// For each cell of the board, the games in which it was ever filled, and the plies that changed it.
    games_filled: Vec<u64>,
    changes: Vec<u64>,
    /// For each count, unless it is known to have no region.
    companies: Vec<Option<Company>>,
    /// For each count and value but 0, the cells of the board that the next ply has changed, until they are too many.
    sequels: BTreeMap<(usize, Cell), BTreeSet<usize>>,
}

impl Layout {
    /// Plays up to this many random games. It finds nothing in a few, or without a board.
    pub fn of<G: Game>(game: &G, games: u64) -> Result<Self> {
        let about = game.description();
        let Some(grid) = about.grid().filter(|_| games >= MIN_GAMES) else { return Ok(Self::default()) };
        let board = grid.cells();
        let mut survey = Survey {
            max_region: MAX_REGION.min(board / 2),
            games_filled: vec![0; board],
            changes: vec![0; board],
            companies: vec![Some(Company::default()); about.cells.len() - board],
            sequels: BTreeMap::new(),
        };
        let empty_cells = |survey: &Survey| -> Vec<usize> {
            let is_empty = |&cell: &usize| survey.games_filled[cell] == 0 && about.topology.is_used(cell);
            let empty: Vec<usize> = (0..board).filter(is_empty).collect();
            if empty.len() as f64 >= MIN_EMPTY_SHARE * board as f64 { empty } else { Vec::new() }
        };
        for trial in 0..games {
            survey.play(game, trial);
            game.take_fault()?;
            if survey.companies.iter().all(Option::is_none) && empty_cells(&survey).is_empty() {
                return Ok(Self::default());
            }
        }
        let is_common = |&filled: &u64| filled == 0 || filled as f64 >= MIN_USE * games as f64;
        let mut layout = survey.regions();
        if survey.games_filled.iter().all(is_common) {
            layout.unused = empty_cells(&survey);
        }
        Ok(layout)
    }
}

impl Survey {
    /// Plays one game. The seats take turns to watch, since they may see the board turned.
    fn play<G: Game>(&mut self, game: &G, trial: u64) {
        let about = game.description();
        let viewer = trial as usize % about.seats.len();
        let mut rng = rng(trial);
        let mut state = game.start();
        let mut before = view(game, &state, viewer);
        let mut was_filled: Vec<bool> = before[..self.changes.len()].iter().map(|&cell| cell != 0).collect();
        for _ in 0..about.ply_cap {
            if game.turn(&state) == Turn::Over {
                break;
            }
            let chosen = any_move(game, &state, &mut rng);
            game.play(&mut state, chosen);
            let after = view(game, &state, viewer);
            for cell in self.note_changes(&before, &after) {
                was_filled[cell] = true;
            }
            before = after;
        }
        for (games, was_filled) in self.games_filled.iter_mut().zip(was_filled) {
            *games += u64::from(was_filled);
        }
    }

    /// Takes in one ply, and returns the cells of the board that it changed.
    fn note_changes(&mut self, before: &[Cell], after: &[Cell]) -> Vec<usize> {
        let board = self.changes.len();
        let changed: Vec<usize> = (0..board).filter(|&cell| before[cell] != after[cell]).collect();
        for &cell in &changed {
            self.changes[cell] += 1;
        }
        for (count, &value) in (board..).zip(&before[board..]).filter(|&(_, &value)| value != 0) {
            let sequel = self.sequels.entry((count, value)).or_default();
            if sequel.len() <= self.max_region {
                sequel.extend(&changed);
            }
        }
        for (count, slot) in (board..).zip(&mut self.companies) {
            let Some(company) = slot.as_mut().filter(|_| before[count] != after[count]) else { continue };
            company.changes += 1;
            for &cell in &changed {
                *company.cells.entry(cell).or_default() += 1;
            }
            if changed.is_empty() || company.cells.len() > self.max_region {
                *slot = None;
            }
        }
        changed
    }

    /// The regions, the counts that they decide, and those that point to them.
    fn regions(&self) -> Layout {
        let mut found: Vec<(usize, Vec<usize>)> = Vec::new();
        for (count, company) in (self.changes.len()..).zip(&self.companies) {
            let Some(Company { changes, cells }) = company else { continue };
            // A count that nearly every move there changes, such as the height of a column, only keeps the books.
            let is_an_outcome = 2 * changes <= cells.keys().map(|&cell| self.changes[cell]).sum();
            // Where a cell has been seen only once, another may not have been seen at all.
            if cells.len() > 2 && is_an_outcome && cells.values().all(|&times| times > 1) {
                found.push((count, cells.keys().copied().collect()));
            }
        }
        let (decided, mut regions): (Vec<usize>, Vec<Vec<usize>>) = found.into_iter().unzip();
        regions.sort();
        regions.dedup();
        let pointer = |(&(count, value), sequel): (&(usize, Cell), &BTreeSet<usize>)| {
            let region = regions.iter().find(|region| region.iter().eq(sequel))?.clone();
            Some(Pointer { count, value, region })
        };
        let pointers = self.sequels.iter().filter_map(pointer).collect();
        Layout { unused: Vec::new(), regions, decided, pointers }
    }
}
