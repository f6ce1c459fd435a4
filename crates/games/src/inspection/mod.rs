//! All the checks of new rules: the conformance suite, and then those for mistakes that are easy to make.

pub mod confusion;
mod diagnosis;
mod drawing;
pub mod efficiency;
pub mod layout;
mod leaks;
mod mirror;
mod orientation;
mod purity;
pub mod symmetric_counts;
pub mod symmetry;
mod trial;
mod unshown;

use std::collections::HashSet;

use base::{Error, Result, refuse};

pub use diagnosis::Unrepeatable;

use crate::walk::any_move;
use crate::{Description, Game, RulesLanguage, Turn, conformance};

/// What an inspection found.
#[derive(Default)]
pub struct Findings {
    /// What is wrong with the rules. A problem that is a fault makes every result meaningless.
    pub problems: Vec<Error>,
    /// What is allowed but unwise, or could not be checked.
    pub warnings: Vec<String>,
}

/// Everything wrong that `games` random games bring to light.
pub fn inspect<G: Game>(game: &G, games: u64) -> Findings {
    if let Err(problem) = check_basics(game, games) {
        // The other checks would only trip over the same thing.
        return Findings { problems: vec![problem], warnings: Vec::new() };
    }
    let mut warnings = unusable_feature_names(game.description());
    if game.description().has_secrets() {
        let checks = [
            check_endings(game, games),
            check_stakes(game, games),
            drawing::check(game, games.div_ceil(50), &mut warnings),
            leaks::check(game, games.div_ceil(4), &mut warnings),
        ];
        return Findings { problems: checks.into_iter().filter_map(Result::err).collect(), warnings };
    }
    let checks = [
        check_endings(game, games),
        drawing::check(game, games.div_ceil(50), &mut warnings),
        symmetry::check(game, games.div_ceil(20), &mut warnings),
        orientation::check(game, games.div_ceil(10), &mut warnings),
        confusion::find(game, games.div_ceil(3)).map(|found| {
            // One that nothing tells apart is the worse, and its mend is the same.
            let worst = found.iter().min_by_key(|confusion| confusion.is_told_by_dice);
            warnings.extend(worst.map(|confusion| confusion.warning(game.description().language)));
        }),
        unshown::find(game, games.div_ceil(3)).map(|found| warnings.extend(found)),
    ];
    Findings { problems: checks.into_iter().filter_map(Result::err).collect(), warnings }
}

fn check_basics<G: Game>(game: &G, games: u64) -> Result<()> {
    purity::check(game, games.div_ceil(10))?;
    conformance::check(game, games)
}

/// A warning for each feature that a saved player could not name.
fn unusable_feature_names(description: &Description) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut warnings = Vec::new();
    for name in description.feature_names() {
        let is_one_word = !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || "()".contains(c));
        if !seen.insert(name.to_lowercase()) {
            warnings.push(format!(
                "two features are called `{name}`, so a saved player would confuse them; rename one"
            ));
        } else if !is_one_word {
            warnings.push(format!(
                "a saved tree could not name the feature `{name}`; give it a name with no space or bracket"
            ));
        }
    }
    warnings
}

fn check_endings<G: Game>(game: &G, games: u64) -> Result<()> {
    let endless = (0..games).filter(|&trial| game.turn(&last_state(game, trial)) != Turn::Over).count();
    game.take_fault()?;
    if endless > 0 {
        let cap = game.description().ply_cap;
        let setting = match game.description().language {
            RulesLanguage::Rust => "ply_cap",
            RulesLanguage::Luau => "max_plies",
        };
        refuse!(
            "{endless} of {games} random games had not ended after {cap} moves; add a rule that ends endless games, or raise `{setting}`"
        );
    }
    Ok(())
}

/// Refuses a random game in which a side wins or loses more than the stakes.
fn check_stakes<G: Game>(game: &G, games: u64) -> Result<()> {
    let Description { scoring, seats, .. } = game.description();
    let Some(stakes) = scoring.stakes() else { return Ok(()) };
    for trial in 0..games {
        let scores = game.scores(&last_state(game, trial));
        game.take_fault()?;
        let mut payoffs = (0..seats.len()).map(|seat| scoring.payoff(&scores[..seats.len()], seat));
        if let Some(payoff) = payoffs.find(|payoff| payoff.abs() > stakes) {
            refuse!(
                "a game ended with a score of {payoff}, but the stakes are only {stakes}; raise `stakes`"
            );
        }
    }
    Ok(())
}

/// Where a random game ends, or reaches the ply cap.
fn last_state<G: Game>(game: &G, trial: u64) -> G::State {
    let mut state = game.start();
    let mut rng = trial::rng(trial);
    for _ in 0..game.description().ply_cap {
        if game.turn(&state) == Turn::Over {
            break;
        }
        let chosen = any_move(game, &state, &mut rng);
        game.play(&mut state, chosen);
    }
    state
}
