//! The same moves must give the same positions: on a copy or in place, and whatever the rules were asked meanwhile.

use base::{Error, Result, Rng};

use super::{MOST_PLIES, rng};
use crate::conformance::{after, any_move};
use crate::{Game, Move, Turn, fingerprint};

const NOT_REPEATABLE: &str = "the same moves led to a different position or move list. The rules seem to depend on \
    hidden global state: keep everything that changes in the state, and change it only in `play` and `roll`";
pub const TABLE_KEYS: &str = "A loop over a table whose keys are tables or functions goes in the order of their addresses, \
    which differs each time. Use numbers or strings as keys, or loop over a list";
pub const COPY_DIFFERS: &str = "a move on a copy of a position changed the original, or led elsewhere than it does in \
    place. Copies share what a function in the state has captured, so keep what changes as plain data. They do not \
    share a table that was made during a game, so make constants as the file loads";

/// Luau has a second way to be unrepeatable, which is hard to tell from the first.
pub fn not_repeatable_in_luau() -> String {
    format!("{NOT_REPEATABLE}. If they do not: {TABLE_KEYS}")
}

/// How many other moves are tried on copies of each position.
const OTHER_MOVES: usize = 3;

/// All that can be told of a position.
type Mark = (u64, Option<u64>, Turn);

fn mark<G: Game>(game: &G, state: &G::State) -> Mark {
    (fingerprint(game, state, 0), game.key(state), game.turn(state))
}

/// Each position of a random game, with the name of the move made from it.
type Trace = Vec<(Mark, String)>;

pub fn check<G: Game>(game: &G, games: u64) -> Result<()> {
    // A new thread has a new copy of the rules, which has seen no other game.
    let in_place = std::thread::scope(|scope| {
        scope.spawn(|| (0..games).map(|trial| trace(game, trial, false)).collect::<Result<Vec<_>>>()).join()
    });
    let in_place = in_place.map_err(|_| Error::fault("the rules crashed"))??;
    for (trial, expected) in in_place.iter().enumerate().rev() {
        let parting =
            |other: Trace| expected.iter().zip(other).position(|(expected, other)| *expected != other);
        if let Some(ply) = parting(trace(game, trial as u64, false)?) {
            let is_luau = game.description().source.is_some();
            let message = if is_luau { not_repeatable_in_luau() } else { NOT_REPEATABLE.to_owned() };
            return Err(blame(&message, &expected[..ply]));
        }
        if let Some(ply) = parting(trace(game, trial as u64, true)?) {
            // Trying other moves asks more of the rules, which is what brings some global state to light.
            let is_repeatable = parting(trace(game, trial as u64, false)?).is_none();
            return Err(blame(if is_repeatable { COPY_DIFFERS } else { NOT_REPEATABLE }, &expected[..ply]));
        }
    }
    Ok(())
}

fn blame(message: &str, steps: &[(Mark, String)]) -> Error {
    let names: Vec<String> = steps.iter().map(|(_, name)| name.clone()).collect();
    Error::fault(message).at(after(&names))
}

/// Plays one random game. With `on_copies`, no move is made in place.
fn trace<G: Game>(game: &G, trial: u64, on_copies: bool) -> Result<Trace> {
    let (mut state, mut rng, mut steps) = (game.start(), rng(trial), Trace::new());
    let mut others = rng.clone();
    while game.turn(&state) != Turn::Over && steps.len() < game.description().ply_cap.min(MOST_PLIES) {
        let key = game.key(&state);
        let chosen = any_move(game, &state, &mut rng);
        let step = (mark(game, &state), game.move_name(&state, chosen));
        if game.key(&state) != key {
            game.take_fault()?;
            return Err(blame(
                "looking at the state changed it; change it only in `play` and `roll`",
                &steps,
            ));
        }
        if on_copies {
            game.start();
            let copy = play_on_copies(game, &state, chosen, &mut others);
            let is_intact = (mark(game, &state), game.move_name(&state, chosen)) == step;
            game.take_fault()?;
            state = copy.filter(|_| is_intact).ok_or_else(|| blame(COPY_DIFFERS, &steps))?;
        } else {
            game.play(&mut state, chosen);
        }
        steps.push(step);
    }
    steps.push((mark(game, &state), String::new()));
    game.take_fault().map(|()| steps)
}

/// The position after `chosen`, played on a copy among other moves on other copies. Nothing if they disturb it.
fn play_on_copies<G: Game>(game: &G, state: &G::State, chosen: Move, rng: &mut Rng) -> Option<G::State> {
    let after = |chosen: Move| {
        let mut copy = state.clone();
        game.play(&mut copy, chosen);
        copy
    };
    let first = after(chosen);
    let expected = mark(game, &first);
    for _ in 0..OTHER_MOVES {
        game.scores(&after(any_move(game, state, rng)));
    }
    // A move that was used up by being played shows when it is played again.
    (mark(game, &after(chosen)) == expected && mark(game, &first) == expected).then_some(first)
}
