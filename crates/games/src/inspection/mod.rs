//! The conformance suite, and checks for the mistakes that are easy to make in new rules.

mod orientation;
mod purity;
mod symmetry;

use base::{Error, Result, Rng, Stream, refuse};

use crate::conformance::{self, any_move};
use crate::{Game, Turn};

pub(crate) use purity::{COPY_DIFFERS, TABLE_KEYS, not_repeatable_in_luau};

/// The checks that try every move stop this far into a game.
const MOST_PLIES: usize = 200;

#[derive(Default)]
pub struct Findings {
    /// Those that are faults make every result meaningless.
    pub problems: Vec<Error>,
    /// What is allowed but unwise, or could not be checked.
    pub warnings: Vec<String>,
}

/// Everything wrong that `games` random games bring to light.
pub fn inspect<G: Game>(game: &G, games: u64) -> Findings {
    // The other checks would only trip over the same thing.
    if let Err(problem) =
        purity::check(game, games.div_ceil(10)).and_then(|()| conformance::check(game, games))
    {
        return Findings { problems: vec![problem], warnings: Vec::new() };
    }
    let mut warnings = Vec::new();
    let checks = [
        check_endings(game, games),
        symmetry::check(game, games.div_ceil(20), &mut warnings),
        orientation::check(game, games.div_ceil(10), &mut warnings),
    ];
    Findings { problems: checks.into_iter().filter_map(Result::err).collect(), warnings }
}

fn rng(trial: u64) -> Rng {
    Stream::new(trial).purpose("inspection").rng()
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
