//! Picking the champion on games that were not used for training, and that the verdict will not use.

use std::ops::Range;
use std::sync::Arc;

use arena::matches::{self, Gains};
use arena::{Fixture, GameResult, Player};
use base::{Cancel, Result};
use evolve::Genes;
use serde::{Deserialize, Serialize};

use super::{Play, Setup, Task};
use crate::contest::apportion;
use crate::recipe::result_of;

/// How many standard errors better than a user's own player a challenger must be. It is strict because
/// a run makes many challenges.
const PROOF: f64 = 3.5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Champion {
    pub genes: Arc<Genes>,
    pub generation: u64,
    /// Whether it is the player that the user started from.
    pub is_given: bool,
}

/// The contest's opponents with their weights, or without any the peers.
fn panel<'a>(play: &'a Play, peers: impl Iterator<Item = &'a Player>) -> Vec<(&'a Player, f64)> {
    match play.contest.opponents() {
        [] => peers.map(|player| (player, 1.0)).collect(),
        opponents => opponents.iter().map(|(opponent, weight)| (&opponent.player, *weight)).collect(),
    }
}

/// Games in which a forfeit never pays.
fn play_sets(play: &Play, fixture: &Fixture<'_>, trials: Range<u64>) -> Result<Vec<GameResult>> {
    let mut results = matches::play_sets(&*play.arena, fixture, trials)?;
    results.iter_mut().for_each(|game| game.share = result_of(game, play.seats()));
    Ok(results)
}

/// Each entrant's mean result over the same `migration.games` trials, and how many games that took in all.
pub fn compare(
    setup: &Setup,
    entrants: &[Arc<Genes>],
    hall: &[Player],
    stream: base::Stream,
    cancel: &Cancel,
) -> Result<(Vec<f64>, u64)> {
    let play = match &setup.task {
        Task::Play(play) => play,
        Task::Forecast(contest) => {
            return Ok((
                entrants.iter().map(|genes| contest.validate(setup.species.express(genes)).score).collect(),
                0,
            ));
        }
    };
    let players: Vec<Player> = entrants.iter().map(|genes| setup.player(genes)).collect();
    let panel = panel(play, hall.last().into_iter().chain(&players));
    let sets = setup.recipe.migration.games.div_ceil(play.seats() as u64);
    let shares = apportion(panel.iter().map(|&(_, weight)| weight), sets, stream.purpose("mix").rng().unit());
    let worths = crate::contest::in_parallel(players.len(), |index| {
        let mut results = Vec::new();
        for (&(opponent, _), trials) in panel.iter().zip(&shares) {
            let fixture = Fixture::new(&players[index], opponent, &play.training, stream).until(cancel);
            results.extend(play_sets(play, &fixture, trials.clone())?);
        }
        Ok(matches::mean_share(&results))
    })?;
    Ok((worths, sets * (play.seats() * players.len()) as u64))
}

/// Both play the same fresh trials against the contest's opponents, or else against the hall of fame and
/// the champion. The champion is scored anew each time, so luck does not keep it in place.
fn outplays(
    setup: &Setup,
    play: &Play,
    champion: &Champion,
    challenger: &Genes,
    hall: &[Player],
    generation: u64,
    cancel: &Cancel,
) -> Result<bool> {
    let (holder, contender) = (setup.player(&champion.genes), setup.player(challenger));
    let panel = panel(play, hall.iter().chain([&holder]));
    let (seats, stream) = (play.arena.description().seats.len(), setup.stream("validation", generation));
    let sets = setup.recipe.validation.games.div_ceil(seats as u64);
    let shares = apportion(panel.iter().map(|&(_, weight)| weight), sets, stream.purpose("mix").rng().unit());

    let mut gains = Gains::default();
    for (&(opponent, _), trials) in panel.iter().zip(shares) {
        let sets_of = |player| {
            play_sets(
                play,
                &Fixture::new(player, opponent, &play.training, stream).until(cancel),
                trials.clone(),
            )
        };
        let (new, old) = rayon::join(|| sets_of(&contender), || sets_of(&holder));
        gains.add(&new?, &old?, seats);
    }
    Ok(if champion.is_given {
        // The added variance keeps a few lucky sets from passing as proof.
        let evidence = gains.evidence() as f64;
        gains.sets.mean() > PROOF * ((gains.sets.variance() + 1.0 / evidence) / evidence).sqrt()
    } else {
        gains.sets.mean() >= 0.0
    })
}

/// The champion after a challenge.
pub fn challenge(
    setup: &Setup,
    champion: &Champion,
    challenger: Arc<Genes>,
    hall: &[Player],
    generation: u64,
    cancel: &Cancel,
) -> Result<Champion> {
    let is_better = challenger != champion.genes
        && match &setup.task {
            Task::Play(play) => outplays(setup, play, champion, &challenger, hall, generation, cancel)?,
            Task::Forecast(contest) => {
                let skill = |genes: &Genes| contest.validate(setup.species.express(genes)).score;
                skill(&challenger) > skill(&champion.genes)
            }
        };
    Ok(if is_better { Champion { genes: challenger, generation, is_given: false } } else { champion.clone() })
}
