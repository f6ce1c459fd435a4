//! Kalah's description: its cells, and the formulas of its features.

use crate::drawing::Drawing;
use crate::formula::{Expr, Operator};
use crate::{Cell, Contents, Description, Feature, Layout, Phase};

/// The description of the game with `pits` pits a side and `seeds` seeds in each.
pub fn describe(pits: usize, seeds: usize, always_captures: bool) -> Description {
    let mut names = Vec::new();
    let mut usual = Vec::new();
    for whose in ["my", "their"] {
        for pit in 1..=pits {
            names.push(format!("{whose}_{pit}"));
            usual.push((2 * pits + seeds) as Cell);
        }
        names.push(format!("{whose}_store"));
        usual.push((pits * seeds + 1) as Cell);
    }
    let cells = names.len();
    let starting_from = |first: usize| (0..cells).map(|cell| (first + cell) % cells).collect();
    let stores = vec![pits, 2 * pits + 1];
    // Far longer than any real game.
    let ply_cap = 8 * pits * pits * seeds + 20;
    Description {
        seats: vec!["South".to_owned(), "North".to_owned()],
        opening_plies: if pits * seeds > 4 && pits > 2 { 2 } else { 0 },
        moves_are_cells: true,
        sources: vec![starting_from(0), starting_from(pits + 1)],
        layout: Layout::Pits(pits),
        features: features(pits, seeds, always_captures),
        clock: Phase { cells: stores, first: 0, span: (2 * pits * seeds) as i32 },
        yardsticks: vec!["greedy".to_owned(), "kalah-classic".to_owned()],
        drawing: Drawing { title: "Kalah".to_owned(), rules: rules(always_captures), ..Drawing::default() },
        ..Description::new("kalah", names, Contents::counts(usual), ply_cap)
    }
}

fn rules(always_captures: bool) -> String {
    let condition = if always_captures { "" } else { ", if there are any" };
    format!(
        "Each side's pits are numbered towards its store. Empty one of your pits, and sow its seeds one by one \
         anticlockwise, into your own store but not the other's. A last seed in your store gives you an extra turn. \
         A last seed in an empty pit of yours is stored along with the seeds opposite{condition}. When either row is \
         empty, each side stores what is left in its own, and the fuller store wins."
    )
}

/// The features, in the order that `Kalah::features` and the classic weights rely on.
fn features(pits: usize, seeds: usize, always_captures: bool) -> Vec<Feature> {
    // The first cell of each row.
    let mine = 0;
    let theirs = pits + 1;
    let row = |first: usize| Expr::sum(first..first + pits, Expr::cell(Expr::Each));
    vec![
        Feature::new("my_store", Expr::cell(mine + pits)),
        Feature::new("their_store", Expr::cell(theirs + pits)),
        Feature::new("my_pits_gain", row(mine) - pits * seeds),
        Feature::new("their_pits_gain", row(theirs) - pits * seeds),
        Feature::new("my_pits", row(mine)),
        Feature::new("their_pits", row(theirs)),
        Feature::new("their_capture", best_capture(pits, theirs, mine, always_captures)),
        Feature::new("my_capture", best_capture(pits, mine, theirs, always_captures)),
    ]
}

/// The most seeds that one sowing captures, for the row whose cells begin at `own`.
fn best_capture(pits: usize, own: usize, other: usize, always_captures: bool) -> Expr {
    let lap = 2 * pits + 1;
    let capture_from = |pit: usize| {
        let seeds = || Expr::cell(own + pit);
        let last = || (seeds() + pit) % lap;
        // More than a lap leaves no pit empty, and exactly a lap ends in the pit that was just emptied.
        let lands_at_home = Expr::from(0).below(seeds()) * seeds().below(lap + 1) * last().below(pits);
        let was_empty = Expr::choose(seeds().is(lap), 1, Expr::cell(last() + own).is(0));
        // A sowing that goes round the board adds a seed to the opposite pit on its way.
        let goes_round = || Expr::from(lap - 1).below(seeds() + pit);
        let opposite = || Expr::cell(Expr::from(other + pits - 1) - last()) + goes_round();
        let is_allowed =
            if always_captures { was_empty } else { was_empty * Expr::from(0).below(opposite()) };
        Expr::choose(lands_at_home * is_allowed, opposite() + 1, 0)
    };
    (1..pits).fold(capture_from(0), |best, pit| best.with(Operator::Max, capture_from(pit)))
}
