//! What a few random games show of how a game names its moves and its dice, so that the page needs no hints for that.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use arena::AnyGame;
use base::{Result, Stream};
use games::position::{Line, Position};
use games::{Grid, Move, PASS, Turn};

use crate::api::Numbering;
use crate::history::seat_of;

const MAX_PLIES: usize = 600;
/// No game is longer than this, so that several are seen.
const MAX_PLIES_OF_A_GAME: usize = 200;
/// A game must open at once, however slow its rules are.
const MAX_TIME: Duration = Duration::from_millis(250);
const MAX_COMMON_MOVES: usize = 64;
/// In order of preference, since on some boards two fit.
const NUMBERINGS: [Numbering; 4] = [Numbering::Cells, Numbering::Across, Numbering::Down, Numbering::Columns];
/// A numbering is believed if it fits this share of the moves that have numbers and change the board.
const MIN_FIT: f64 = 0.95;

#[derive(Default)]
pub struct Naming {
    pub numbering: Option<Numbering>,
    /// Whether its moves have row 1 at the bottom, as in chess, and its cells do not.
    pub counts_rows_upwards: bool,
    /// Whether the first roll is of six-sided dice.
    pub has_pips: bool,
    /// Whether some rolls leave the board as it is, and so have to be shown beside it.
    pub has_rolls_off_the_board: bool,
    /// In the order in which they were first offered.
    pub common_moves: Vec<(String, f64)>,
}

#[derive(Default)]
struct Observations {
    has_pips: Option<bool>,
    has_rolls_off_the_board: bool,
    choices: usize,
    /// For each name: how many others were offered before it first was, and how often it has been.
    offers: HashMap<String, (usize, usize)>,
    /// How many moves named cells, and how many of those changed one: as the cells are named, and upside down.
    cell_moves: usize,
    cell_fits: [usize; 2],
    numbered_moves: usize,
    fits: [usize; NUMBERINGS.len()],
}

impl Naming {
    pub fn of(game: &dyn AnyGame) -> Self {
        Self::within(game, MAX_TIME)
    }

    /// The same however busy the computer is, for a file that is kept.
    pub fn in_full(game: &dyn AnyGame) -> Self {
        Self::within(game, Duration::MAX)
    }

    fn within(game: &dyn AnyGame, time: Duration) -> Self {
        let mut seen = Observations::default();
        // An error in the rules is reported where a person's game meets it.
        let _ = games::quiet::quietly(|| seen.play(game, time));
        let fits =
            |&(_, fits): &(Numbering, usize)| fits > 0 && fits as f64 >= MIN_FIT * seen.numbered_moves as f64;
        let numbering = NUMBERINGS.into_iter().zip(seen.fits).find(fits).map(|(numbering, _)| numbering);

        let mut offers: Vec<(String, (usize, usize))> = seen.offers.into_iter().collect();
        offers.sort_by_key(|&(_, (order, times))| (std::cmp::Reverse(times), order));
        offers.truncate(MAX_COMMON_MOVES);
        offers.sort_by_key(|&(_, (order, _))| order);
        let common_moves =
            offers.into_iter().map(|(name, (_, times))| (name, times as f64 / seen.choices as f64));
        let [as_named, upside_down] =
            seen.cell_fits.map(|fits| fits as f64 >= MIN_FIT * seen.cell_moves as f64);
        Self {
            counts_rows_upwards: upside_down && !as_named,
            numbering,
            has_pips: seen.has_pips == Some(true),
            has_rolls_off_the_board: seen.has_rolls_off_the_board,
            common_moves: common_moves.collect(),
        }
    }
}

impl Observations {
    fn play(&mut self, game: &dyn AnyGame, time: Duration) -> Result<()> {
        let mut rng = Stream::new(0).purpose("naming").rng();
        let mut position = game.position(&Line::default())?;
        let grid = game.description().grid();
        let began = Instant::now();
        for _ in (0..MAX_PLIES).take_while(|_| began.elapsed() < time) {
            if position.turn() == Turn::Over || position.history().len() >= MAX_PLIES_OF_A_GAME {
                position = game.position(&Line::default())?;
                continue;
            }
            let legal = position.legal()?;
            let (chosen, name) = rng.pick(&legal);
            let is_chance = position.turn() == Turn::Chance;
            if !is_chance {
                self.note_offers(&*position, &legal);
            }
            let before = position.cells(0)?;
            position.play(*chosen)?;
            let after = position.cells(0)?;
            let changed: Vec<usize> =
                (0..grid.map_or(0, Grid::cells)).filter(|&cell| before[cell] != after[cell]).collect();
            match grid {
                _ if is_chance && game.description().secrets.cards.contains(name) => {}
                _ if is_chance => self.note_roll(&legal, &changed),
                Some(grid) => {
                    self.note_numbers(grid, name, &changed);
                    self.note_cells(grid, &game.description().cells, name, &changed);
                }
                None => {}
            }
        }
        Ok(())
    }

    fn note_roll(&mut self, faces: &[(Move, String)], changed: &[usize]) {
        self.has_rolls_off_the_board |= changed.is_empty();
        self.has_pips.get_or_insert_with(|| {
            let are_pips = faces.iter().all(|(_, name)| name.chars().all(|mark| "123456-".contains(mark)));
            let has_sixes = faces.iter().any(|(_, name)| name.contains('6'));
            are_pips && has_sixes
        });
    }

    fn note_offers(&mut self, position: &dyn Position, legal: &[(Move, String)]) {
        // The page makes a forced pass by itself.
        if matches!(legal, [(_, name)] if name == PASS) {
            return;
        }
        self.choices += 1;
        let viewer = seat_of(position.turn()).unwrap_or(0);
        let drawn: Vec<String> =
            position.shapes(viewer).into_iter().flatten().filter_map(|shape| shape.stands_for).collect();
        let is_loose =
            |(chosen, name): &&(Move, String)| position.target(*chosen).is_none() && !drawn.contains(name);
        for (_, name) in legal.iter().filter(is_loose) {
            let order = self.offers.len();
            self.offers.entry(name.clone()).or_insert((order, 0)).1 += 1;
        }
    }

    fn note_cells(&mut self, grid: Grid, cells: &[String], name: &str, changed: &[usize]) {
        // The last cell in a name is where a piece lands.
        let end_of = |cell: &usize| {
            let end = name.rfind(&cells[*cell])? + cells[*cell].len();
            (!name[end..].starts_with(|mark: char| mark.is_ascii_digit())).then_some(end)
        };
        let Some(named) = (0..grid.cells()).filter(|cell| end_of(cell).is_some()).max_by_key(end_of) else {
            return;
        };
        let upside_down = (grid.height - 1 - named / grid.width) * grid.width + named % grid.width;
        self.cell_moves += 1;
        for (cell, fits) in [named, upside_down].iter().zip(&mut self.cell_fits) {
            *fits += usize::from(changed.contains(cell));
        }
    }

    /// Notes the numberings by which a move's name points to something that it changed.
    fn note_numbers(&mut self, grid: Grid, name: &str, changed: &[usize]) {
        let numbers = numbers_in(name);
        if changed.is_empty() || numbers.is_empty() {
            return;
        }
        self.numbered_moves += 1;
        for (numbering, fits) in NUMBERINGS.into_iter().zip(&mut self.fits) {
            let is_named = |&cell: &usize| {
                let (column, row) = (cell % grid.width + 1, cell / grid.width + 1);
                match numbering {
                    Numbering::Cells => numbers.contains(&(cell + 1)),
                    Numbering::Columns => numbers == [column],
                    Numbering::Across => numbers.chunks(2).any(|pair| pair == [column, row]),
                    Numbering::Down => numbers.chunks(2).any(|pair| pair == [row, column]),
                }
            };
            *fits += usize::from(changed.iter().any(is_named));
        }
    }
}

/// The numbers in a name. A name of one letter counts as that letter's place in the alphabet.
fn numbers_in(name: &str) -> Vec<usize> {
    match name.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => vec![usize::from(letter.to_ascii_lowercase() - b'a') + 1],
        _ => {
            name.split(|mark: char| !mark.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
        }
    }
}
