//! Kalah. A row of pits is one word with a byte for each pit, so a sowing is two additions.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use base::simd::{Simd, bits};
use base::{Options, Result};

use crate::formula::{Expr, Operator};
use crate::{Cell, Clock, Contents, Description, Feature, Game, Layout, Move, Outlook, Scores, Turn};

const MOST_PITS: usize = 8;
/// All the seeds of the largest game must fit in one byte.
const MOST_SEEDS: usize = 15;
const EACH_PIT: u64 = 0x0101_0101_0101_0101;

/// The published weights of a Kalah bot that was bred for Northwestern's EECS 348, in the order of the features.
pub const CLASSIC_WEIGHTS: [f32; 8] = [6.45, -8.1, 5.69, -8.9, 0.74, -7.8, -5.7, 4.21];

pub struct Kalah {
    description: Description,
    simd: Simd,
    pits: usize,
    seeds: usize,
    /// By number of seeds and by pit.
    sowings: Box<[[Sowing; MOST_PITS]; 256]>,
}

/// What one sowing does.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Sowing {
    /// What it adds, less the seeds that it picks up.
    rows: [u64; 2],
    /// The pit where the last seed falls and the one opposite, as masks. Both are 0 outside the mover's row.
    landing: [u64; 2],
    /// The least that the opposite pit must hold for a capture, in that pit's place.
    least_captured: u64,
    store: u8,
    goes_again: bool,
}

impl Sowing {
    fn new(pits: usize, pit: usize, count: usize, always_captures: bool) -> Self {
        let (mut sowing, lap) = (Self::default(), 2 * pits + 1);
        for place in (1..=count).map(|seed| (pit + seed) % lap) {
            match place.cmp(&pits) {
                Ordering::Less => sowing.rows[0] += 1 << (8 * place),
                Ordering::Equal => sowing.store += 1,
                Ordering::Greater => sowing.rows[1] += 1 << (8 * (place - pits - 1)),
            }
        }
        sowing.rows[0] = sowing.rows[0].wrapping_sub((count as u64) << (8 * pit));
        let last = (pit + count) % lap;
        if last < pits {
            sowing.landing = [last, pits - 1 - last].map(|pit| 0xff << (8 * pit));
            sowing.least_captured = if always_captures { 0 } else { sowing.landing[1] & EACH_PIT };
        }
        Self { goes_again: last == pits, ..sowing }
    }
}

/// The mover's row and store come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    rows: [u64; 2],
    stores: [u8; 2],
    seat: u8,
}

impl Board {
    #[inline(always)]
    fn seen_by(&self, seat: usize) -> Self {
        if seat == usize::from(self.seat) { *self } else { self.turned() }
    }

    #[inline(always)]
    fn turned(&self) -> Self {
        Self {
            rows: [self.rows[1], self.rows[0]],
            stores: [self.stores[1], self.stores[0]],
            seat: self.seat ^ 1,
        }
    }
}

#[inline(always)]
fn seeds_in(row: u64, pit: usize) -> u8 {
    (row >> (8 * pit)) as u8
}

#[inline(always)]
fn total(row: u64) -> u8 {
    (row.wrapping_mul(EACH_PIT) >> 56) as u8
}

/// The top bit of each pit that is not empty.
#[inline(always)]
fn filled(row: u64) -> u64 {
    (((row & (0x7f * EACH_PIT)) + 0x7f * EACH_PIT) | row) & (0x80 * EACH_PIT)
}

impl Kalah {
    pub fn new(options: &mut Options) -> Result<Self> {
        let pits = options.number("pits", 6, 1..=MOST_PITS)?;
        let seeds = options.number("seeds", 4, 1..=MOST_SEEDS)?;
        let always_captures = options.choice("capture", &["always", "occupied"])? == "always";
        let mut sowings = Box::new([[Sowing::default(); MOST_PITS]; 256]);
        for (count, table) in sowings.iter_mut().enumerate().take(2 * pits * seeds + 1) {
            for (pit, sowing) in table.iter_mut().enumerate().take(pits) {
                *sowing = Sowing::new(pits, pit, count, always_captures);
            }
        }
        let description =
            Description { spec: options.spell("kalah"), ..describe(pits, seeds, always_captures) };
        Ok(Self { description, simd: Simd::detect(), pits, seeds, sowings })
    }

    /// Sows from a pit of the mover's. Returns how many seeds that captures, and whether the mover goes again.
    #[inline(always)]
    fn sow(&self, board: &mut Board, pit: usize) -> (u8, bool) {
        let sowing = &self.sowings[usize::from(seeds_in(board.rows[0], pit))][pit % MOST_PITS];
        let (mine, theirs) = (board.rows[0].wrapping_add(sowing.rows[0]), board.rows[1] + sowing.rows[1]);
        let (own, opposite) = (mine & sowing.landing[0], theirs & sowing.landing[1]);
        // Worked out without branches, since a processor cannot predict captures.
        let captures = (own & !EACH_PIT == 0) & (opposite >= sowing.least_captured);
        let [own, opposite] = [own, opposite].map(|seeds| select_unpredictable(captures, seeds, 0));
        let captured = total(own + opposite);
        board.rows = [mine - own, theirs - opposite];
        board.stores[0] += sowing.store + captured;
        (captured, sowing.goes_again)
    }

    /// The most that the mover could capture with one sowing.
    #[inline(always)]
    fn best_capture(&self, board: &Board) -> u8 {
        bits(filled(board.rows[0])).fold(0, |best, bit| best.max(self.sow(&mut { *board }, bit / 8).0))
    }
}

fn describe(pits: usize, seeds: usize, always_captures: bool) -> Description {
    let side = |whose: &'static str| {
        (1..=pits).map(move |pit| format!("{whose}_{pit}")).chain([format!("{whose}_store")])
    };
    let usual = (0..2 * pits + 2)
        .map(|cell| if cell % (pits + 1) == pits { pits * seeds + 1 } else { 2 * pits + seeds });
    let contents = Contents::counts(usual.map(|count| count as Cell).collect());
    let row = |first: usize| Expr::sum(first..first + pits, Expr::cell(Expr::Each));
    let (mine, theirs) = (0, pits + 1);
    let features = vec![
        Feature::new("my_store", Expr::cell(mine + pits)),
        Feature::new("their_store", Expr::cell(theirs + pits)),
        Feature::new("my_pits_gain", row(mine) - pits * seeds),
        Feature::new("their_pits_gain", row(theirs) - pits * seeds),
        Feature::new("my_pits", row(mine)),
        Feature::new("their_pits", row(theirs)),
        Feature::new("their_capture", capture_formula(pits, theirs, mine, always_captures)),
        Feature::new("my_capture", capture_formula(pits, mine, theirs, always_captures)),
    ];
    Description {
        seats: vec!["South".to_owned(), "North".to_owned()],
        opening_plies: if pits * seeds > 4 && pits > 2 { 2 } else { 0 },
        moves_are_cells: true,
        sources: [0, pits + 1]
            .map(|first| (0..2 * pits + 2).map(|cell| (first + cell) % (2 * pits + 2)).collect())
            .to_vec(),
        layout: Layout::Pits(pits),
        features,
        clock: Clock { cells: vec![pits, 2 * pits + 1], first: 0, span: (2 * pits * seeds) as i32 },
        yardsticks: vec!["greedy".to_owned(), "kalah-classic".to_owned()],
        // Far longer than any real game.
        ..Description::new(
            "kalah",
            side("my").chain(side("their")).collect(),
            contents,
            8 * pits * pits * seeds + 20,
        )
    }
}

/// The best capture of the row whose cells begin at `own`.
fn capture_formula(pits: usize, own: usize, other: usize, always_captures: bool) -> Expr {
    let lap = 2 * pits + 1;
    let from = |pit: usize| {
        let seeds = || Expr::cell(own + pit);
        let last = || (seeds() + pit) % lap;
        let lands_at_home = Expr::from(0).below(seeds()) * seeds().below(lap + 1) * last().below(pits);
        let was_empty = Expr::choose(seeds().is(lap), 1, Expr::cell(last() + own).is(0));
        let opposite =
            || Expr::cell(Expr::from(other + pits - 1) - last()) + Expr::from(lap - 1).below(seeds() + pit);
        let is_allowed =
            if always_captures { was_empty } else { was_empty * Expr::from(0).below(opposite()) };
        Expr::choose(lands_at_home * is_allowed, opposite() + 1, 0)
    };
    (1..pits).fold(from(0), |best, pit| best.with(Operator::Max, from(pit)))
}

impl Game for Kalah {
    type State = Board;

    fn description(&self) -> &Description {
        &self.description
    }

    #[inline(always)]
    fn start(&self) -> Board {
        Board {
            rows: [(EACH_PIT >> (8 * (MOST_PITS - self.pits))) * self.seeds as u64; 2],
            stores: [0; 2],
            seat: 0,
        }
    }

    #[inline(always)]
    fn turn(&self, board: &Board) -> Turn {
        if board.rows[0] == 0 { Turn::Over } else { Turn::Seat(board.seat.into()) }
    }

    #[inline(always)]
    fn moves(&self, board: &Board, moves: &mut Vec<Move>) {
        moves.extend(bits(filled(board.rows[0])).map(|bit| bit as Move / 8));
    }

    #[inline(always)]
    fn play(&self, board: &mut Board, pit: Move) {
        // A copy stays in registers.
        let mut next = *board;
        let (_, goes_again) = self.sow(&mut next, pit as usize);
        if next.rows[0] == 0 || next.rows[1] == 0 {
            next.stores = [0, 1].map(|side| next.stores[side] + total(next.rows[side]));
            next.rows = [0; 2];
        }
        // Nor can it predict extra turns.
        let ([mine, theirs], [my_store, their_store]) = (next.rows, next.stores);
        *board = Board {
            rows: [
                select_unpredictable(goes_again, mine, theirs),
                select_unpredictable(goes_again, theirs, mine),
            ],
            stores: [
                select_unpredictable(goes_again, my_store, their_store),
                select_unpredictable(goes_again, their_store, my_store),
            ],
            seat: next.seat ^ u8::from(!goes_again),
        };
    }

    #[inline(always)]
    fn scores(&self, board: &Board) -> Scores {
        let [south, north] = board.seen_by(0).stores.map(f64::from);
        [south, north, 0.0, 0.0, 0.0, 0.0]
    }

    #[inline]
    fn view(&self, board: &Board, seat: usize, cells: &mut [Cell]) {
        let board = board.seen_by(seat);
        for (side, cells) in cells.chunks_exact_mut(self.pits + 1).enumerate() {
            cells
                .iter_mut()
                .zip(board.rows[side].to_le_bytes())
                .for_each(|(cell, seeds)| *cell = seeds.into());
            cells[self.pits] = board.stores[side].into();
        }
    }

    fn move_name(&self, _: &Board, pit: Move) -> String {
        (pit + 1).to_string()
    }

    #[inline(always)]
    fn features(&self, board: &Board, seat: usize, wanted: &[usize], values: &mut Vec<f64>) {
        let board = board.seen_by(seat);
        for &feature in wanted {
            values.push(match feature {
                0 | 1 => board.stores[feature % 2].into(),
                2 | 3 => f64::from(total(board.rows[feature % 2])) - (self.pits * self.seeds) as f64,
                4 | 5 => total(board.rows[feature % 2]).into(),
                6 => self.best_capture(&board.turned()).into(),
                _ => self.best_capture(&board).into(),
            });
        }
    }

    #[inline(always)]
    fn random_move(&self, board: &Board, luck: u32, _: &mut Vec<Move>) -> Move {
        self.simd.any_bit(filled(board.rows[0]), luck) as Move / 8
    }

    /// What is in the stores has no bearing on the rest of the game.
    #[inline(always)]
    fn key(&self, board: &Board) -> Option<u64> {
        Some(base::mix(base::mix(0, board.rows[0]), board.rows[1]))
    }

    fn outlook(&self, board: &Board) -> Outlook {
        Outlook {
            banked: f64::from(board.stores[0]) - f64::from(board.stores[1]),
            reach: total(board.rows[0] + board.rows[1]).into(),
        }
    }
}
