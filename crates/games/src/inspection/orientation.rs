//! The second seat's view must show it the game as the first seat sees it, since one player serves both.
//!
//! So the first seat is put before the board that the second sees, and must have the same moves. Where the rules
//! keep their pieces elsewhere too, that tells nothing, and the second seat's moves must instead be ones that the first
//! also makes. Rules may treat the seats unequally, so a view is only called wrong when another one does better.

use std::collections::HashSet;

use base::{Result, refuse};

use super::{MOST_PLIES, rng};
use crate::conformance::{after, any_move, children, view};
use crate::{Cell, Description, Game, Grid, Turn};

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
    for fits in [fits_when_set_up, fits_known_moves] {
        let declared = fits(game, about, &samples);
        game.take_fault()?;
        if let Some((example, name)) =
            better_turn(about, grid, &declared, |turned| fits(game, turned, &samples))
        {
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
        if mostly_fits(&declared) {
            break;
        }
    }
    Ok(())
}

fn mostly_fits(fitting: &[bool]) -> bool {
    fitting.iter().filter(|&&fits| fits).count() as f64 >= FEWEST_FITTING * fitting.len() as f64
}

/// A way to turn the board that does better than the declared one, and a sample that shows it.
fn better_turn(
    about: &Description,
    grid: Grid,
    declared: &[bool],
    fits: impl Fn(&Description) -> Vec<bool>,
) -> Option<(usize, Option<&'static str>)> {
    if !declared.contains(&false) {
        return None;
    }
    grid.symmetries().iter().zip(TURNS).find_map(|(turn, name)| {
        let mut turned = about.clone();
        turned.sources.resize(2, about.symmetries[0].clone());
        turned.sources[1][..turn.len()].copy_from_slice(turn);
        let other = fits(&turned);
        let mended: Vec<usize> = (0..other.len()).filter(|&at| other[at] && !declared[at]).collect();
        let spoiled = (0..other.len()).filter(|&at| declared[at] && !other[at]).count();
        (mended.len() >= MENDED_FOR_EACH_SPOILED * (1 + spoiled) && mostly_fits(&other))
            .then(|| (mended[0], name))
    })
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

/// The board as a seat sees it in `turned`.
fn board<G: Game>(game: &G, turned: &Description, state: &G::State, seat: usize) -> Vec<Cell> {
    let mut cells = vec![0; turned.cells.len()];
    turned.view_from(&view(game, state, 0), seat, &mut cells);
    cells.truncate(turned.grid().map_or(0, Grid::cells));
    cells
}

/// For each sample, whether the first seat has the second's prospects on the board that the second sees.
fn fits_when_set_up<G: Game>(game: &G, turned: &Description, samples: &[Sample<G>]) -> Vec<bool> {
    let prospects = |state: &G::State, seat: usize| -> HashSet<_> {
        let has_won = |child: &G::State| game.turn(child) == Turn::Over && game.margin(child, seat) > 0.0;
        children(game, state)
            .iter()
            .map(|(_, child)| (board(game, turned, child, seat), has_won(child)))
            .collect()
    };
    let (mut fitting, mut faults) = (Vec::new(), 0);
    for Sample { second, first, .. } in samples {
        let Some(twin) = game.with_board(first, &board(game, turned, second, 1)) else { break };
        let is_same = prospects(&twin, 0) == prospects(second, 1);
        let has_failed = game.take_fault().is_err();
        fitting.push(is_same && !has_failed);
        faults += usize::from(has_failed);
        if faults == MOST_FAULTS {
            break;
        }
    }
    fitting.resize(samples.len(), false);
    fitting
}

/// For each sample, whether most of the second seat's moves change its board as some move of the first changes its own.
fn fits_known_moves<G: Game>(game: &G, turned: &Description, samples: &[Sample<G>]) -> Vec<bool> {
    // Of each move: the cells that it changes, with their new contents.
    let changes = |state: &G::State, seat: usize| -> Vec<Vec<(usize, Cell)>> {
        let before = board(game, turned, state, seat);
        let changed = |(_, child): (_, G::State)| {
            board(game, turned, &child, seat)
                .into_iter()
                .enumerate()
                .filter(|&(cell, content)| content != before[cell])
                .collect()
        };
        children(game, state).into_iter().map(changed).collect()
    };
    let known: HashSet<_> = samples.iter().flat_map(|sample| changes(&sample.first, 0)).collect();
    let fits = |sample: &Sample<G>| {
        let moves = changes(&sample.second, 1);
        2 * moves.iter().filter(|&change| known.contains(change)).count() > moves.len()
    };
    samples.iter().map(fits).collect()
}
