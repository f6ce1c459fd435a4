//! The conformance suite: random games in which every promise of the [`Game`] trait is checked at every position.
//!
//! [`crate::inspection`] runs it, and adds the checks that compare one game with another.

use std::collections::HashSet;

use base::{Result, Stream, refuse};

use crate::walk::all_features;
pub use crate::walk::{after, any_move, view};
use crate::{Description, Game, Turn};

/// What to tell an author whose rules leave a seat with nothing to do.
pub const NO_MOVE: &str = "the game is not over, but there is no move; offer a pass or end the game";

/// Plays `games` random games and returns the first broken promise, with the moves that led there.
pub fn check<G: Game>(game: &G, games: u64) -> Result<()> {
    check_description(game.description())?;
    for trial in 0..games {
        check_random_game(game, trial)?;
    }
    Ok(())
}

fn check_random_game<G: Game>(game: &G, trial: u64) -> Result<()> {
    let mut state = game.start();
    let mut names = Vec::new();
    let mut rng = Stream::new(trial).purpose("conformance").rng();
    loop {
        let checked = check_state(game, &state);
        // A fault in the rules explains whatever else went wrong.
        game.take_fault()?;
        checked.map_err(|error| error.at(after(&names)))?;
        if game.turn(&state) == Turn::Over || names.len() == game.description().ply_cap {
            return Ok(());
        }
        let chosen = any_move(game, &state, &mut rng);
        names.push(game.move_name(&state, chosen));
        game.play(&mut state, chosen);
    }
}

fn check_description(description: &Description) -> Result<()> {
    let identity: Vec<usize> = (0..description.cells.len()).collect();
    if description.symmetries.first() != Some(&identity) {
        refuse!("the first symmetry must leave every cell where it is");
    }
    for symmetry in &description.symmetries {
        let mut sorted = symmetry.clone();
        sorted.sort_unstable();
        if sorted != identity {
            refuse!("a symmetry must name every cell once, and {symmetry:?} does not");
        }
    }
    if description.grid().is_some_and(|grid| grid.cells() > description.cells.len()) {
        refuse!("the grid is larger than the {} cells", description.cells.len());
    }
    Ok(())
}

fn check_state<G: Game>(game: &G, state: &G::State) -> Result<()> {
    let description = game.description();
    for seat in 0..description.seats.len() {
        check_view(game, state, seat)?;
    }
    if game.clock(state, &mut Vec::new()) != description.clock.read(&view(game, state, 0)) {
        refuse!("the clock disagrees with the cells");
    }
    if !game.scores(state).iter().all(|score| score.is_finite()) {
        refuse!("a score is not a finite number");
    }
    match game.turn(state) {
        Turn::Over => Ok(()),
        Turn::Chance if !description.has_dice => refuse!("dice are rolled in a game that declares none"),
        Turn::Seat(seat) if seat >= description.seats.len() => {
            refuse!("it is the turn of a seat that does not exist")
        }
        turn => check_moves(game, state, turn),
    }
}

fn check_view<G: Game>(game: &G, state: &G::State, seat: usize) -> Result<()> {
    let description = game.description();
    let cells = view(game, state, seat);
    for (cell, &content) in cells.iter().enumerate() {
        let is_unknown_piece =
            description.contents.holds_piece(cell) && content as usize >= description.levels(cell);
        if content < 0 || is_unknown_piece {
            refuse!("cell {} holds {content}, which is out of range", description.cells[cell]);
        }
    }
    let mut derived = cells.clone();
    description.view_from(&view(game, state, 0), seat, &mut derived);
    if derived != cells && !description.has_secrets() {
        refuse!(
            "the view of seat {seat} is not the first seat's with the pieces renumbered and the cells moved as `sources` says"
        );
    }
    for (feature, value) in description.features.iter().zip(all_features(game, state, seat)) {
        if feature.formula.is_none() && !value.is_finite() {
            refuse!(
                "feature {} is {value}; it has no formula, so the rules must give it a finite value",
                feature.name
            );
        }
        let expected = feature.formula.as_ref().map_or(value, |formula| formula.value(&cells, &[]));
        if value != expected || !value.is_finite() {
            refuse!("feature {} is {value}, but its formula gives {expected}", feature.name);
        }
    }
    Ok(())
}

fn check_moves<G: Game>(game: &G, state: &G::State, turn: Turn) -> Result<()> {
    let mut moves = Vec::new();
    game.moves(state, &mut moves);
    if moves.is_empty() {
        refuse!("{NO_MOVE}");
    }
    let mut twice = moves.clone();
    game.moves(state, &mut twice);
    if twice != moves.repeat(2) {
        refuse!("asking for the moves twice gives different lists");
    }
    let mut names = HashSet::new();
    for &legal in &moves {
        let name = game.move_name(state, legal);
        if turn == Turn::Chance && names.contains(&name.to_lowercase()) {
            refuse!("the die face `{name}` is listed twice; list each face once, and give it a weight");
        }
        if name.is_empty() || name.contains([' ', ',', ';', '#']) || !names.insert(name.to_lowercase()) {
            refuse!("the move name `{name}` is empty, used twice, or holds a space or one of , ; #");
        }
        if turn == Turn::Chance {
            let weight = game.odds(state, legal);
            if weight <= 0.0 || !weight.is_finite() {
                refuse!("the die face {name} needs a positive weight");
            }
        }
    }
    if turn == Turn::Chance {
        return Ok(());
    }
    for random_bits in [0, 1 << 31, u32::MAX] {
        if !moves.contains(&game.random_move(state, random_bits, &mut Vec::new())) {
            refuse!("a random move is not legal");
        }
    }
    Ok(())
}
