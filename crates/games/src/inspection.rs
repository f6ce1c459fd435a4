//! The conformance suite, and checks for the mistakes that are easy to make in new rules.

use std::collections::HashSet;

use base::{Error, Result, Rng, Stream, refuse};

use crate::conformance::{self, after, any_move, view};
use crate::{Cell, Game, Move, Turn, fingerprint};

/// A position may have several mirror images that look alike; this many are followed.
const MOST_TWINS: usize = 8;
/// The checks that try every move stop this far into a game.
const MOST_PLIES: usize = 200;

/// Everything wrong that `games` random games bring to light. Those that are faults make every result meaningless.
pub fn problems<G: Game>(game: &G, games: u64) -> Vec<Error> {
    // The other checks would only trip over the same thing.
    if let Err(problem) =
        check_purity(game, games.div_ceil(10)).and_then(|()| conformance::check(game, games))
    {
        return vec![problem];
    }
    let symmetries = game.description().symmetries[1..]
        .iter()
        .try_for_each(|symmetry| check_symmetry(game, symmetry, games.div_ceil(20)));
    [check_endings(game, games), symmetries].into_iter().filter_map(Result::err).collect()
}

fn rng(trial: u64) -> Rng {
    Stream::new(trial).purpose("inspection").rng()
}

fn children<G: Game>(game: &G, state: &G::State) -> Vec<(Move, G::State)> {
    let mut moves = Vec::new();
    if game.turn(state) != Turn::Over {
        game.moves(state, &mut moves);
    }
    let child = |chosen| {
        let mut child = state.clone();
        game.play(&mut child, chosen);
        (chosen, child)
    };
    moves.into_iter().map(child).collect()
}

fn check_endings<G: Game>(game: &G, games: u64) -> Result<()> {
    let cap = game.description().ply_cap;
    let is_endless = |&trial: &u64| {
        let (mut state, mut rng) = (game.start(), rng(trial));
        for _ in 0..cap {
            if game.turn(&state) == Turn::Over {
                break;
            }
            let chosen = any_move(game, &state, &mut rng);
            game.play(&mut state, chosen);
        }
        game.turn(&state) != Turn::Over
    };
    let endless = (0..games).filter(is_endless).count();
    game.take_fault()?;
    if endless > 0 {
        refuse!(
            "{endless} of {games} random games had not ended after {cap} moves; add a rule that ends endless games, or raise `max_plies`"
        );
    }
    Ok(())
}

/// The same moves must give the same positions, whatever else the rules were asked meanwhile.
fn check_purity<G: Game>(game: &G, games: u64) -> Result<()> {
    // Each position's marks, with the name of the move made from it.
    let trace = |trial: u64, explores: bool| {
        let (mut state, mut rng, mut steps) = (game.start(), rng(trial), Vec::new());
        while game.turn(&state) != Turn::Over && steps.len() < game.description().ply_cap.min(MOST_PLIES) {
            let before = game.outlook(&state, 0).key;
            if explores {
                game.start();
                for (_, child) in children(game, &state) {
                    game.scores(&child);
                }
            }
            let chosen = any_move(game, &state, &mut rng);
            steps.push(([fingerprint(game, &state, 0), before], game.move_name(&state, chosen)));
            if game.outlook(&state, 0).key != before {
                let names: Vec<String> = steps.into_iter().map(|(_, name)| name).collect();
                let problem =
                    Error::fault("looking at the state changed it; change it only in `play` and `roll`");
                return game.take_fault().and(Err(problem.at(after(&names[..names.len() - 1]))));
            }
            game.play(&mut state, chosen);
        }
        steps.push((
            [fingerprint(game, &state, 0), u64::from(game.turn(&state) == Turn::Over)],
            String::new(),
        ));
        game.take_fault().map(|()| steps)
    };
    // A new thread has a new copy of the rules, which has seen no other game.
    let plain = std::thread::scope(|scope| {
        scope.spawn(|| (0..games).map(|trial| trace(trial, false)).collect::<Result<Vec<_>>>()).join()
    });
    let mend = "the same moves led to a different position or move list. The rules depend on hidden global state: \
                keep everything that changes in the state table, and change it only in `play` and `roll`";
    for (trial, plain) in plain.map_err(|_| Error::fault("the rules crashed"))??.into_iter().enumerate().rev()
    {
        let explored = trace(trial as u64, true)?;
        if let Some(ply) = plain.iter().zip(&explored).position(|(plain, explored)| plain != explored) {
            let names: Vec<String> = plain.into_iter().take(ply).map(|(_, name)| name).collect();
            return Err(Error::fault(mend).at(after(&names)));
        }
    }
    Ok(())
}

/// Plays random games beside their mirror images, whose moves must lead to the mirror images of theirs.
fn check_symmetry<G: Game>(game: &G, symmetry: &[usize], games: u64) -> Result<()> {
    let identity = &game.description().symmetries[0];
    let look = |state: &G::State, moved: &[usize]| {
        let mut cells: Vec<Cell> = vec![0; moved.len()];
        view(game, state, 0).into_iter().zip(moved).for_each(|(cell, &to)| cells[to] = cell);
        (cells, game.turn(state), game.scores(state).map(f64::to_bits))
    };
    let prospects = |state: &G::State, moved: &[usize]| -> HashSet<_> {
        children(game, state).iter().map(|(_, child)| look(child, moved)).collect()
    };
    let first_twin = match game.mirrored_start(symmetry) {
        Some(twin) => twin,
        None if look(&game.start(), symmetry) == look(&game.start(), identity) => game.start(),
        None => return Ok(()),
    };
    for trial in 0..games {
        let (mut state, mut twins, mut rng, mut names) =
            (game.start(), vec![first_twin.clone()], rng(trial), Vec::new());
        while game.turn(&state) != Turn::Over && names.len() < MOST_PLIES {
            let expected = prospects(&state, symmetry);
            twins.retain(|twin| prospects(twin, identity) == expected);
            game.take_fault()?;
            if twins.is_empty() {
                let cells = &game.description().cells;
                let moved = symmetry.iter().enumerate().filter(|&(from, &to)| from != to).take(2);
                let moved: Vec<String> =
                    moved.map(|(from, &to)| format!("{} to {}", cells[from], cells[to])).collect();
                refuse!(
                    "the declared symmetry that takes {} does not hold: {} the mirrored game goes on differently. Remove it from `symmetries`",
                    moved.join(" and "),
                    after(&names)
                );
            }
            let chosen = any_move(game, &state, &mut rng);
            names.push(game.move_name(&state, chosen));
            game.play(&mut state, chosen);
            let (candidates, image) =
                (twins.iter().flat_map(|twin| children(game, twin)), look(&state, symmetry));
            twins = candidates
                .map(|(_, child)| child)
                .filter(|twin| look(twin, identity) == image)
                .take(MOST_TWINS)
                .collect();
        }
    }
    Ok(())
}
