//! How much skill and luck decide, and how many distinct levels of skill there are.
//!
//! A chain of players runs from random play to the best. Each plays the one before, and the steps in Elo are added up.

use std::time::{Duration, Instant};

use arena::matches::{self, Duel};
use arena::stats::{Estimate, Moments, elo, share_interval};
use arena::{AnyGame, Conditions, MatchConfig};
use base::{Result, Stream};
use search::{Agent, Lookahead};
use serde::Serialize;
use train::Contestant;

use crate::balance::stakes;

/// A player is a level above another if it scores 3 to 1 against it.
const ELO_A_LEVEL: f64 = 191.0;
/// The chain's rates of mistakes, in per cent. The careless player has the one in the middle.
const MISTAKES: [u32; 5] = [70, 45, 25, 10, 0];
/// The chain's plain tree searches, where the best player cannot be made to err. The careless one is the first.
const SIMULATIONS: [u32; 2] = [10, 100];
const MAX_SETS: u64 = 4000;
/// A player is outplayed if it gets less than this part of an even score.
const OUTPLAYED: f64 = 0.75;

#[derive(Clone, Debug, Serialize)]
pub struct Skill {
    /// A good player's share of first place against random play, and against a careless player. With one seat, how
    /// often it scores more than they do, on other dice.
    pub against_random: Estimate,
    pub against_careless: Estimate,
    /// Between the good and the careless player, the share of games that go as if by the toss of a coin. It is 0 where
    /// there are no dice.
    pub luck: f64,
    /// The Elo from random play to the best player.
    pub elo_range: f64,
    /// How many players can be lined up, each of which scores 3 to 1 against the one before.
    pub levels: u32,
}

impl Skill {
    /// `best` gives the best player at any effort up to `nodes`.
    pub fn measure(
        game: &dyn AnyGame,
        best: &dyn Fn(u64) -> Agent,
        nodes: u64,
        time: Duration,
        stream: Stream,
    ) -> Result<Self> {
        let about = game.description();
        let even = Duel::even(about);
        let as_wins = |share: f64| stakes::as_wins(about, share);
        let mut good = best(1 + nodes / 30);
        let mut chain = vec![Agent::random().clone()];
        let careless =
            if good.lookahead().is_some() {
                chain.extend(MISTAKES.map(|mistakes| {
                    good.clone().with_lookahead(Lookahead { mistakes, ..Lookahead::default() })
                }));
                1 + MISTAKES.len() / 2
            } else {
                chain.extend(SIMULATIONS.map(Agent::mcts));
                good = best(1 + nodes / 4);
                1
            };
        chain.extend([good.clone(), best(1 + nodes / 4)]);

        // The last step has the slowest games, and gets a third of the time.
        let each = time.mul_f64(2.0 / 3.0 / chain.len() as f64);
        let mut elo_range = 0.0;
        for (step, pair) in chain.windows(2).enumerate() {
            let time = if step + 2 == chain.len() { time / 3 } else { each };
            let results = play(game, &pair[1], &pair[0], time, stream.at(step as u64))?;
            // An imagined even set keeps a clean sweep of a few games from counting as a huge step.
            let sets = results.count() as f64;
            elo_range += elo((as_wins(results.mean()) * sets + even) / (sets + 1.0), even);
        }
        let against = |other: &Agent, purpose: &str| -> Result<Estimate> {
            let results = play(game, &good, other, each, stream.purpose(purpose))?;
            Ok(share_interval(&results, results.count()))
        };
        let against_careless = against(&chain[careless], "careless")?;
        let luck = if about.has_dice {
            ((1.0 - as_wins(against_careless.score)) / (1.0 - even)).min(1.0)
        } else {
            0.0
        };
        Ok(Self {
            against_random: against(&chain[0], "random")?,
            against_careless,
            luck,
            elo_range: elo_range.max(0.0),
            levels: 1 + (elo_range / ELO_A_LEVEL) as u32,
        })
    }
}

/// The first of these rivals that clearly beats a player by a wide margin, with the player's score against it.
pub fn outplayed_by(
    game: &dyn AnyGame,
    player: &Agent,
    rivals: &[Contestant],
    time: Duration,
    stream: Stream,
) -> Result<Option<(String, Estimate)>> {
    let about = game.description();
    for rival in rivals {
        let results = play(game, player, &rival.agent, time / rivals.len() as u32, stream)?;
        let score = share_interval(&results, results.count());
        if stakes::as_wins(about, score.high) < OUTPLAYED * Duel::even(about) {
            return Ok(Some((rival.name.clone(), score)));
        }
    }
    Ok(None)
}

/// A's results against B, in sets that are played for about this long.
fn play(game: &dyn AnyGame, a: &Agent, b: &Agent, time: Duration, stream: Stream) -> Result<Moments> {
    let began = Instant::now();
    let conditions = Conditions::new(0.0, 0);
    let config = MatchConfig::new(a, b, &conditions, stream);
    let mut results = Moments::default();
    while results.count() == 0 || began.elapsed() < time && results.count() < MAX_SETS {
        let trials = results.count()..results.count() + results.count() / 4 + 4;
        if game.description().seats.len() > 1 {
            matches::duel(game, &config, trials)?.iter().for_each(|duel| results.add(duel.share));
            continue;
        }
        // A duel would give both the same dice, and so take the luck out.
        let ours = matches::play_sets(game, &config, trials.clone())?;
        let theirs = matches::play_sets(
            game,
            &MatchConfig::new(b, b, &conditions, stream.purpose("other dice")),
            trials,
        )?;
        for (ours, theirs) in ours.iter().zip(&theirs) {
            results.add(games::share(&[ours.share, theirs.share], 0));
        }
    }
    Ok(results)
}
