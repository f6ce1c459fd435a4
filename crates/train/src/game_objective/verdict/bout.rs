//! The verdict's matches, which share its allowance. Each is played a part at a time, so a stop leaves some of all.

use arena::stats::Estimate;
use arena::{AnyGame, Conditions, Gains, MatchConfig, Openings, Summary, Tally, matches};
use base::{Result, Stream};
use search::Agent;

use super::allowance::Allowance;

/// A match is one-sided once its interval is within this of all or nothing. It then has had enough when it has taken
/// this share of the allowance.
const ONE_SIDED: f64 = 0.12;
const SHARE_FOR_ONE_SIDED: f64 = 0.01;
/// Games repeat if fewer than half of this many sets or more are independent.
const SETS_TO_SEE_REPEATS: u64 = 8;
/// They then begin again with this many random plies, or a quarter of a game if that is less.
const ADDED_OPENING: usize = 4;
/// No part of a match may take more than this share of the time that is left.
const LONGEST_PART: f64 = 0.5;

/// One player against one opponent. With one seat both play, on the same dice.
pub struct Bout<'a> {
    pub player: &'a Agent,
    pub opponent: &'a Agent,
    pub conditions: Conditions,
    stream: Stream,
    /// The most sets that it plays.
    sets: u64,
    /// Its claim on the allowance, beside the others'.
    weight: f64,
    pub played: u64,
    pub tally: Tally,
    /// With one seat, the opponent's own scores and the player's lead over them.
    pub opponents_tally: Tally,
    pub gains: Gains,
    /// The random plies that were added because its games repeated.
    pub added_opening: Option<usize>,
    spent: f64,
    /// Whether a part of it ran out of time.
    pub is_given_up: bool,
    is_one_sided: bool,
}

/// How a list of bouts is played.
pub struct Programme<'a> {
    pub game: &'a dyn AnyGame,
    pub allowance: &'a Allowance<'a>,
    /// Whether games that repeat get openings.
    pub adds_openings: bool,
    /// Is told the index of each bout that goes on.
    pub progress: &'a dyn Fn(usize),
}

impl<'a> Bout<'a> {
    pub fn new(game: &dyn AnyGame, config: &MatchConfig<'a>, games: u64, weight: f64) -> Self {
        let seats = game.description().seats.len();
        Self {
            player: config.a,
            opponent: config.b,
            conditions: config.conditions.clone(),
            stream: config.stream,
            sets: games.div_ceil(seats as u64),
            weight,
            played: 0,
            tally: Tally::new(seats),
            opponents_tally: Tally::new(seats),
            gains: Gains::default(),
            added_opening: None,
            spent: 0.0,
            is_given_up: false,
            is_one_sided: false,
        }
    }

    pub fn summary(&self) -> Summary {
        self.tally.clone().summary()
    }

    fn is_over(&self) -> bool {
        self.played >= self.sets || self.is_given_up
    }

    /// Plays this many more sets. With `share`, they may take that much of the time that is left.
    fn play(&mut self, programme: &Programme<'_>, sets: u64, share: Option<f64>) -> Result<f64> {
        let game = programme.game;
        let seats = game.description().seats.len();
        let trials = self.played..self.sets.min(self.played + sets.min(matches::MAX_ROUND));
        let config = MatchConfig::new(self.player, self.opponent, &self.conditions, self.stream);
        let paid = programme.allowance.pay(&config, share, |config| {
            let ours = matches::play_sets(game, config, trials.clone())?;
            let theirs = match seats {
                1 => matches::play_sets(game, &MatchConfig { a: config.b, ..*config }, trials.clone())?,
                _ => Vec::new(),
            };
            let plies = ours.iter().chain(&theirs).map(|result| result.plies).sum();
            Ok(((ours, theirs), plies))
        })?;
        self.spent += paid.seconds;
        let Some((ours, theirs)) = paid.result else {
            self.is_given_up = true;
            return Ok(paid.seconds);
        };
        ours.chunks(seats).for_each(|set| self.tally.add(set));
        theirs.chunks(1).for_each(|set| self.opponents_tally.add(set));
        self.gains.add(&ours, &theirs, 1);
        self.played = trials.end;

        let Estimate { low, high, .. } = self.tally.estimate();
        let rivals = game.description().scoring.sides(seats) - 1;
        self.is_one_sided = rivals > 0 && (low > 1.0 - ONE_SIDED || high < ONE_SIDED / rivals as f64);
        let repeats = self.played >= SETS_TO_SEE_REPEATS && 2 * self.tally.independent_sets() < self.played;
        // With one seat an opening would change the score itself, and one game of a fixed player says all there is.
        if repeats && seats > 1 && programme.adds_openings && self.added_opening.is_none() {
            let plies = ADDED_OPENING.min(programme.allowance.profile.plies as usize / 4);
            if plies > 0 {
                // From one ply up, so that either seat may be the first to choose.
                self.conditions.openings = Openings::Plies(plies.div_ceil(2)..=plies);
                self.added_opening = Some(plies);
                self.tally = Tally::new(seats);
                self.played = 0;
            }
        }
        Ok(paid.seconds)
    }

    /// The sets of the next part, which is at most half of all that went before.
    fn next_part(&self, least: u64) -> u64 {
        (self.played / 2).next_multiple_of(least).max(least)
    }
}

impl Programme<'_> {
    /// Plays every game of the bouts, whatever that takes, the same growing share of each in turn.
    pub fn play_in_full(&self, bouts: &mut [Bout<'_>]) -> Result<()> {
        let done = |bout: &Bout<'_>| bout.played as f64 / bout.sets as f64;
        // Nothing can be said without the first bout, so it is kept ahead of any that may never end.
        let head_start = |index: usize| if index == 0 { 0.1 } else { 0.0 };
        while let Some(index) =
            least(bouts, |index, bout| (!bout.is_over()).then(|| done(bout) - head_start(index)))
        {
            (self.progress)(index);
            let sets = bouts[index].next_part(self.allowance.least_sets());
            bouts[index].play(self, sets, None)?;
        }
        Ok(())
    }

    /// Plays the bouts for about this many seconds of the allowance, and returns what they took. The next part always
    /// goes to the bout that has had the least for its weight.
    pub fn play_within(&self, bouts: &mut [Bout<'_>], seconds: f64) -> Result<f64> {
        let enough = SHARE_FOR_ONE_SIDED * self.allowance.seconds;
        let least_sets = self.allowance.least_sets();
        let weights: f64 = bouts.iter().map(|bout| bout.weight).sum();
        let mut spent = 0.0;
        loop {
            // A bout keeps its own share, though the first games of a slow one have taken all the time.
            let left = |bout: &Bout<'_>| (seconds - spent).max(seconds * bout.weight / weights - bout.spent);
            let affordable = |bout: &Bout<'_>| (left(bout) / 2.0 * bout.played as f64 / bout.spent) as u64;
            let claim = |_, bout: &Bout<'_>| {
                let has_had_enough = bout.is_one_sided && bout.spent >= enough || affordable(bout) == 0;
                (!bout.is_over() && (bout.played == 0 || !has_had_enough)).then_some(bout.spent / bout.weight)
            };
            let Some(index) = least(bouts, claim) else { return Ok(spent) };
            (self.progress)(index);
            let sets = bouts[index].next_part(least_sets).min(affordable(&bouts[index]).max(least_sets));
            spent += bouts[index].play(self, sets, Some(LONGEST_PART))?;
        }
    }
}

/// The index of the first bout with the lowest rank, among those that have one.
fn least(bouts: &[Bout<'_>], rank: impl Fn(usize, &Bout<'_>) -> Option<f64>) -> Option<usize> {
    let ranked = bouts.iter().enumerate().filter_map(|(index, bout)| Some((index, rank(index, bout)?)));
    ranked.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
