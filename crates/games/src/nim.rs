//! Nim with one pile, also called the subtraction game. A move is the number of matches taken.

use base::{Options, Result, Rng, refuse};

use crate::drawing::{Drawing, Figure, Shape};
use crate::formula::Expr;
use crate::{Cell, Contents, Description, Feature, Game, Move, Phase, Scores, Turn};

/// The rules, with the options `pile`, `take` and `last`.
pub struct Nim {
    description: Description,
    /// The number of matches at the start.
    pile: u32,
    /// The most that one move may take.
    take: u32,
    /// Whether the seat that takes the last match wins.
    last_wins: bool,
}

/// The matches that are left, and the seat to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pile {
    left: u32,
    seat: usize,
}

/// The matches lie in rows of this many, and each has a place 1 wide and this high.
const MATCHES_IN_A_ROW: u32 = 25;
const ROW_HEIGHT: f64 = 6.0;
const MAX_MATCHES_DRAWN: u32 = 100;

fn drawing(pile: u32, take: u32, last_wins: bool) -> Drawing {
    let most = if take == 1 { "one match".to_owned() } else { format!("from 1 to {take} matches") };
    let fate = if last_wins { "wins" } else { "loses" };
    let rows = pile.min(MAX_MATCHES_DRAWN).div_ceil(MATCHES_IN_A_ROW);
    Drawing {
        title: "Nim".to_owned(),
        rules: format!("Take turns to take {most} from the pile. Whoever takes the last match {fate}."),
        moves: (1..=take).map(|taken| (taken.to_string(), format!("Take {taken}"))).collect(),
        canvas: Some([pile.clamp(15, MATCHES_IN_A_ROW).into(), ROW_HEIGHT * f64::from(rows)]),
        ..Drawing::default()
    }
}

impl Nim {
    pub fn new(options: &mut Options) -> Result<Self> {
        let pile = options.number("pile", 21, 1..=1000)?;
        let take = options.number("take", 3, 1..=100)?;
        let last_wins = options.choice("last", &["loses", "wins"])? == "wins";
        let contents = Contents::counts(vec![pile as Cell]);
        let description = Description {
            spec: options.spell("nim"),
            features: vec![Feature::new("pile", Expr::cell(0))],
            clock: Phase { cells: vec![0], first: pile as i32, span: -(pile as i32) },
            drawing: drawing(pile, take, last_wins),
            ..Description::new("nim", vec!["pile".to_owned()], contents, (pile + take) as usize + 1)
        };
        Ok(Self { description, pile, take, last_wins })
    }

    /// The largest pile from which one move leads back into the game proper.
    fn largest_pile(&self) -> u32 {
        self.pile + self.take
    }
}

impl Game for Nim {
    type State = Pile;

    fn description(&self) -> &Description {
        &self.description
    }

    fn start(&self) -> Pile {
        Pile { left: self.pile, seat: 0 }
    }

    #[inline]
    fn turn(&self, pile: &Pile) -> Turn {
        if pile.left == 0 { Turn::Over } else { Turn::Seat(pile.seat) }
    }

    #[inline]
    fn moves(&self, pile: &Pile, moves: &mut Vec<Move>) {
        moves.extend(1..self.take.min(pile.left) + 1);
    }

    #[inline]
    fn play(&self, pile: &mut Pile, taken: Move) {
        *pile = Pile { left: pile.left - taken, seat: pile.seat ^ 1 };
    }

    #[inline]
    fn scores(&self, pile: &Pile) -> Scores {
        let mut scores = Scores::default();
        // The seat to move is not the one that took the last match.
        let winner = pile.seat ^ usize::from(self.last_wins);
        scores[winner] = f64::from(pile.left == 0);
        scores
    }

    #[inline]
    fn view(&self, pile: &Pile, _: usize, cells: &mut [Cell]) {
        cells[0] = pile.left as Cell;
    }

    fn move_name(&self, _: &Pile, taken: Move) -> String {
        taken.to_string()
    }

    fn key(&self, pile: &Pile) -> Option<u64> {
        Some(base::mix(base::mix(0, pile.left.into()), pile.seat as u64))
    }

    fn shapes(&self, pile: &Pile, _: usize) -> Result<Vec<Shape>> {
        let mut shapes = Vec::new();
        for number in 0..pile.left.min(MAX_MATCHES_DRAWN) {
            let x = f64::from(number % MATCHES_IN_A_ROW) + 0.5;
            let y = f64::from(number / MATCHES_IN_A_ROW) * ROW_HEIGHT + 0.6;
            let stick = Figure::Rectangle { x: x - 0.14, y, width: 0.28, height: 4.8, radius: 0.06 };
            let head = Figure::Rectangle { x: x - 0.22, y, width: 0.44, height: 0.75, radius: 0.22 };
            shapes.extend([stick.filled("wood"), head.filled("red")]);
        }
        Ok(shapes)
    }

    /// From the usual pile alone, nobody ever has to judge the largest piles.
    fn varied_start(&self, rng: &mut Rng) -> Option<String> {
        Some(format!("pile={}", rng.between(2, self.largest_pile() as usize)))
    }

    fn read_position(&self, text: &str) -> Result<Pile> {
        if let Some((key, value)) = text.split_once('=')
            && key.trim().eq_ignore_ascii_case("pile")
            && let Ok(left) = value.trim().parse()
            && left <= self.largest_pile()
        {
            return Ok(Pile { left, seat: 0 });
        }
        refuse!("write a position as pile=N, with N from 0 to {}", self.largest_pile())
    }
}
