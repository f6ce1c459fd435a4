//! What each move of a game did, as far as a viewer saw it.

use base::Result;
use games::position::Position;
use games::secrets::Sight;
use games::tableau::Tableau;
use games::{Cell, PASS, Turn};

use crate::api::PlayedMove;

/// Plays the game again, and compares what the sight's viewers saw before and after each move.
pub fn of(position: &dyn Position, sight: &Sight) -> Result<Vec<PlayedMove>> {
    let about = position.description();
    let tableau = Tableau::of(about);
    let shows_scores = !about.has_secrets() || position.turn() == Turn::Over;
    let mut replayed = position.origin()?;
    let mut contents = tableau.contents(&*replayed, sight.viewers.clone())?;
    let mut scores = replayed.scores()?;
    let mut history = Vec::new();
    for (&chosen, name) in position.line().moves.iter().zip(&sight.history) {
        let seat = seat_of(replayed.turn());
        let roller = if seat.is_none() { replayed.roller() } else { None };
        // Another seat's want of moves may tell of its hand.
        let knows_moves = seat.is_some_and(|seat| !about.has_secrets() || sight.viewers.contains(&seat));
        let is_forced = name == PASS && knows_moves && replayed.legal()?.len() == 1;
        replayed.play(chosen)?;

        let before = std::mem::replace(&mut contents, tableau.contents(&*replayed, sight.viewers.clone())?);
        let scores_before = std::mem::replace(&mut scores, replayed.scores()?);
        let mut gains = Vec::new();
        if shows_scores && scores != scores_before {
            gains.extend(scores.iter().zip(scores_before).map(|(after, before)| after - before));
        }
        let changes = changes(&before, &contents);
        history.push(PlayedMove { name: name.clone(), seat, roller, is_forced, changes, gains });
    }
    Ok(history)
}

fn changes(before: &[Option<Cell>], after: &[Option<Cell>]) -> Vec<(usize, Cell, Cell)> {
    let seen =
        before.iter().zip(after).enumerate().filter_map(|(place, (&old, &new))| Some((place, old?, new?)));
    seen.filter(|(_, old, new)| old != new).collect()
}

pub fn seat_of(turn: Turn) -> Option<usize> {
    if let Turn::Seat(seat) = turn { Some(seat) } else { None }
}
