//! The second seat's view must show it the game as the first seat sees it, since one player serves both.
//!
//! So the first seat is put before the board that the second sees, and must have the same moves. Rules may keep more
//! than the board, or treat the seats unequally, so a view is only called wrong when another one does better.

use std::collections::HashSet;

use base::{Result, refuse};

use super::{MOST_PLIES, rng};
use crate::conformance::{after, any_move, children, view};
use crate::{Cell, Description, Game, Turn};

/// The ways to turn a board that rules can declare, in the order of a grid's symmetries.
const TURNS: [Option<&str>; 6] =
    [None, Some("left-right"), Some("top-bottom"), Some("half-turn"), Some("diagonal"), Some("quarter-turn")];
/// Another view does better if it fits this share of all positions, and mends this many for each that it spoils.
const FEWEST_FITTING: f64 = 0.8;
const MENDED_FOR_EACH_SPOILED: usize = 3;
/// Rules need not cope with a board that could never arise, and may take seconds to fail on one.
const MOST_FAULTS: usize = 3;

/// A position in which the second seat is to move, and the last before it in which the first was.
struct Sample<G: Game> {
    second: G::State,
    first: G::State,
    names: Vec<String>,
}

pub fn check<G: Game>(game: &G, games: u64, warnings: &mut Vec<String>) -> Result<()> {
    let about = game.description();
    let (Some(grid), 2) = (about.grid(), about.seats.len()) else { return Ok(()) };
    let samples = samples(game, games.max(4));
    game.take_fault()?;
    let turned = |turn: &[usize]| {
        let mut turned = about.clone();
        turned.sources.resize(2, about.symmetries[0].clone());
        turned.sources[1][..turn.len()].copy_from_slice(turn);
        turned
    };
    let Some(declared) = fits(game, about, &samples) else { return Ok(()) };
    let Some(example) = declared.iter().position(|fits| !fits) else { return Ok(()) };
    for (turn, name) in grid.symmetries().iter().zip(TURNS) {
        let other = fits(game, &turned(turn), &samples).unwrap_or_default();
        let count =
            |was: bool, is: bool| declared.iter().zip(&other).filter(|&pair| pair == (&was, &is)).count();
        let (mended, spoiled, kept) = (count(false, true), count(true, false), count(true, true));
        if mended < MENDED_FOR_EACH_SPOILED * (1 + spoiled)
            || ((mended + kept) as f64) < FEWEST_FITTING * samples.len() as f64
        {
            continue;
        }
        let example = (example..other.len()).find(|&at| other[at] && !declared[at]).unwrap_or(example);
        let mend = name.map_or("Leave `second_seat_sees` out".to_owned(), |name| {
            format!("Set `second_seat_sees` to \"{name}\"")
        });
        let finding = format!(
            "the second seat does not see the game as the first does, so one player cannot learn both: {}, the same view gives the first seat other moves or results. {mend}",
            after(&samples[example].names)
        );
        if about
            .sources
            .get(1)
            .is_some_and(|sources| sources[..grid.cells()] != about.symmetries[0][..grid.cells()])
        {
            refuse!("{finding}");
        }
        // Rules that declare nothing have claimed nothing.
        warnings.push(finding);
        break;
    }
    Ok(())
}

fn samples<G: Game>(game: &G, games: u64) -> Vec<Sample<G>> {
    let mut samples = Vec::new();
    for trial in 0..games {
        let (mut state, mut rng, mut names, mut first) = (game.start(), rng(trial), Vec::new(), None);
        while names.len() < MOST_PLIES {
            match (game.turn(&state), &first) {
                (Turn::Over, _) => break,
                (Turn::Seat(0), _) => first = Some(state.clone()),
                (Turn::Seat(_), Some(first)) => {
                    samples.push(Sample {
                        second: state.clone(),
                        first: first.clone(),
                        names: names.clone(),
                    });
                }
                _ => {}
            }
            let chosen = any_move(game, &state, &mut rng);
            names.push(game.move_name(&state, chosen));
            game.play(&mut state, chosen);
        }
    }
    samples
}

/// For each sample, whether the view of `turned` gives the first seat the second's prospects. Nothing for a game
/// whose board cannot be set up.
fn fits<G: Game>(game: &G, turned: &Description, samples: &[Sample<G>]) -> Option<Vec<bool>> {
    let board_cells = turned.grid()?.cells();
    let board = |state: &G::State, seat: usize| {
        let mut cells: Vec<Cell> = vec![0; turned.cells.len()];
        turned.view_from(&view(game, state, 0), seat, &mut cells);
        cells.truncate(board_cells);
        cells
    };
    let prospects = |state: &G::State, seat: usize| -> HashSet<_> {
        let has_won = |child: &G::State| game.turn(child) == Turn::Over && game.margin(child, seat) > 0.0;
        children(game, state).iter().map(|(_, child)| (board(child, seat), has_won(child))).collect()
    };
    let (mut fitting, mut faults) = (Vec::new(), 0);
    for Sample { second, first, .. } in samples {
        let expected = prospects(second, 1);
        let twin = game.with_board(first, &board(second, 1))?;
        let is_same = prospects(&twin, 0) == expected;
        let has_failed = game.take_fault().is_err();
        fitting.push(is_same && !has_failed);
        faults += usize::from(has_failed);
        if faults == MOST_FAULTS {
            break;
        }
    }
    fitting.resize(samples.len(), false);
    Some(fitting)
}
