//! Games among several players, in which each meets every other and itself in every seat, and intervals that cover
//! the choice of player as well as the luck of the games.

use std::ops::Range;
use std::time::{Duration, Instant};

use arena::stats::{Estimate, Moments, Z95, mean_interval, share_interval, student};
use arena::{AnyGame, Conditions, GameResult, MatchConfig};
use base::parallel::in_parallel;
use base::{Result, Stream};
use search::Agent;

/// The moves are kept of about this many games.
const MAX_RECORDED: usize = 1000;
/// With fewer players than this, the spread among them cannot be estimated.
pub const MIN_FOR_SPREAD: usize = 3;

/// One game. The first of its players had the seat of the result, and the second all the others.
#[derive(Clone)]
pub struct Played {
    pub players: [usize; 2],
    pub result: GameResult,
}

impl Played {
    /// A seat's share of first place, or with one seat its score.
    pub fn share(&self, seat: usize, seats: usize) -> f64 {
        self.result.share_of(seat, seats)
    }

    /// The seat that won outright, or the first of the team that did.
    pub fn winner(&self, seats: usize) -> Option<usize> {
        (0..seats).find(|&seat| seats > 1 && self.result.first_place_of(seat, seats) == 1.0)
    }

    pub fn is_among(&self, players: &[usize]) -> bool {
        self.players.iter().all(|player| players.contains(player))
    }
}

/// Who plays, and from where.
pub struct CrossPlay<'a> {
    pub game: &'a dyn AnyGame,
    /// Each player with its number.
    pub agents: &'a [(usize, Agent)],
    pub conditions: Conditions,
    pub stream: Stream,
}

impl CrossPlay<'_> {
    /// Each two of the agents in either order, and each with itself.
    fn pairings(&self) -> Vec<[usize; 2]> {
        let has_opponents = self.game.description().seats.len() > 1;
        let all = (0..self.agents.len()).flat_map(|a| (0..self.agents.len()).map(move |b| [a, b]));
        all.filter(|[a, b]| has_opponents || a == b).collect()
    }

    pub fn games_a_round(&self) -> u64 {
        self.pairings().len() as u64
    }

    /// Plays these rounds, each of which has one game for every pairing.
    pub fn play(&self, rounds: Range<u64>) -> Result<Vec<Played>> {
        self.play_pairings(&self.pairings(), rounds)
    }

    /// One game of each agent against itself.
    pub fn play_alone(&self) -> Result<Vec<Played>> {
        self.play_pairings(&Vec::from_iter((0..self.agents.len()).map(|agent| [agent; 2])), 0..1)
    }

    fn play_pairings(&self, pairings: &[[usize; 2]], rounds: Range<u64>) -> Result<Vec<Played>> {
        let seats = self.game.description().seats.len();
        let length = (rounds.end - rounds.start) as usize;
        in_parallel(length * pairings.len(), |index| {
            let round = rounds.start + (index / pairings.len()) as u64;
            let pairing = index % pairings.len();
            let [a, b] = pairings[pairing];
            // With two seats, swapping the players already swaps the seats.
            let seat = if seats > 2 { (round as usize + a + b) % seats } else { 0 };
            let conditions = Conditions { seat: Some(seat), ..self.conditions.clone() };
            let [(first, a), (second, b)] = [&self.agents[a], &self.agents[b]];
            let config = MatchConfig {
                record: round as usize * pairings.len() < MAX_RECORDED,
                ..MatchConfig::new(a, b, &conditions, self.stream.at(pairing as u64))
            };
            let mut results = Vec::with_capacity(1);
            self.game.play(&config, round..round + 1, &mut results)?;
            Ok(Played { players: [*first, *second], result: results.remove(0) })
        })
    }

    /// Plays the games that the user `asked` for, or else as many as there is time for, up to `most`. It plays whole
    /// rounds, and at least one.
    pub fn play_for(&self, asked: Option<u64>, time: Duration, most: u64) -> Result<Vec<Played>> {
        let time = asked.is_none().then_some(time);
        let began = Instant::now();
        let most_rounds = asked.unwrap_or(most).div_ceil(self.games_a_round());
        let mut games = Vec::new();
        let mut rounds = 0;
        let mut next = 1;
        while next > 0 {
            games.extend(self.play(rounds..rounds + next)?);
            rounds += next;
            let in_time = time.map_or(f64::INFINITY, |time| {
                rounds as f64 * (time.div_duration_f64(began.elapsed()) - 1.0) + 0.5
            });
            next = (rounds / 2 + 1).min(most_rounds - rounds).min(in_time as u64);
        }
        Ok(games)
    }
}

/// Whether the values of a measure lie between 0 and 1.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Share,
    Unbounded,
}

impl Scale {
    /// The scale of a seat's result.
    pub fn of_scores(seats: usize) -> Self {
        if seats == 1 { Self::Unbounded } else { Self::Share }
    }
}

/// The mean of a measure over some games. Its interval treats both the games and the players as samples.
///
/// The variance among players is Tukey's jackknife, leaving out all of one player's games at a time. What it has beyond
/// the variance of the games rests on so few players that it gets Student's factor. Where there are too few players
/// for that, the interval takes in each one's own, against itself.
pub fn over_players(values: &[(&Played, f64)], scale: Scale) -> Estimate {
    let whole = over_games(values.iter(), scale);
    let mut players: Vec<usize> = values.iter().flat_map(|(game, _)| game.players).collect();
    players.sort_unstable();
    players.dedup();
    if players.len() < MIN_FOR_SPREAD {
        let alone = |&player: &usize| {
            over_games(values.iter().filter(|(game, _)| game.players == [player; 2]), scale)
        };
        return players.iter().map(alone).fold(whole, |hull, own| Estimate {
            low: hull.low.min(own.low),
            high: hull.high.max(own.high),
            ..hull
        });
    }
    let without = |player: &usize| {
        let others = values.iter().filter(|(game, _)| !game.players.contains(player));
        let others: Moments = others.map(|&(_, value)| value).collect();
        if others.count() == 0 { whole.score } else { others.mean() }
    };
    let count = players.len() as f64;
    let means: Moments = players.iter().map(without).collect();
    let jackknife = means.variance() * (count - 1.0).powi(2) / count;
    let of_games = ((whole.high - whole.low) / (2.0 * Z95)).powi(2);
    let extra = student::quantile(0.975, count - 1.0) * (jackknife - of_games).max(0.0).sqrt();
    let estimate = Estimate {
        score: whole.score,
        low: whole.score - libm::hypot(whole.score - whole.low, extra),
        high: whole.score + libm::hypot(whole.high - whole.score, extra),
    };
    if scale == Scale::Share { estimate.as_share() } else { estimate }
}

/// How much higher a measure is in some games than in others among the same players. What the players' habits add to
/// both cancels out.
pub fn difference(ours: &[(&Played, f64)], theirs: &[(&Played, f64)]) -> Estimate {
    let mean = |values: &[(&Played, f64)]| values.iter().map(|&(_, value)| value).collect::<Moments>().mean();
    let gap = mean(ours) - mean(theirs);
    // Each game's part in the gap, scaled so that the mean of all the parts is the gap.
    let mut parts = Vec::new();
    for (values, sign) in [(ours, 1.0), (theirs, -1.0)] {
        let weight = sign * (ours.len() + theirs.len()) as f64 / values.len() as f64;
        let mean = mean(values);
        parts.extend(values.iter().map(|&(game, value)| (game, gap + weight * (value - mean))));
    }
    over_players(&parts, Scale::Unbounded)
}

/// The mean of a measure, with the interval for these very players.
pub fn over_games<'a>(values: impl Iterator<Item = &'a (&'a Played, f64)>, scale: Scale) -> Estimate {
    let mut moments = Moments::default();
    let mut evidence = arena::Evidence::default();
    for &(game, value) in values {
        moments.add(value);
        evidence.add(&[std::slice::from_ref(&game.result)]);
    }
    match scale {
        Scale::Share => share_interval(&moments, evidence.count()),
        Scale::Unbounded => mean_interval(&moments, evidence.count()),
    }
}

#[cfg(test)]
pub mod tests {
    use arena::Ending;

    use super::*;

    /// Games of two seats among six players, which the first seat wins with the chance that `odds` gives.
    pub fn simulated(rounds: usize, seed: u64, odds: impl Fn(usize, usize) -> f64) -> Vec<Played> {
        let mut rng = Stream::new(seed).rng();
        let game = |index: usize| {
            let players = [index % 6, index / 6 % 6];
            let share = f64::from(rng.chance(odds(players[0], players[1])));
            let mut scores = games::Scores::default();
            scores[..2].copy_from_slice(&[share, 1.0 - share]);
            let result = GameResult {
                scoring: Default::default(),
                seat: 0,
                share,
                scores,
                bonus: 0.0,
                ending: Ending::Finished,
                fingerprint: index as u64,
                is_random: true,
                plies: 10,
                transcript: None,
            };
            Played { players, result }
        };
        (0..36 * rounds).map(game).collect()
    }

    fn first_seat(games: &[Played]) -> Estimate {
        over_players(&games.iter().map(|game| (game, game.share(0, 2))).collect::<Vec<_>>(), Scale::Share)
    }

    #[test]
    fn the_interval_covers_the_choice_of_player() {
        let covers = |seed: u64| {
            let mut rng = Stream::new(seed).purpose("habits").rng();
            let habits: Vec<f64> = (0..6).map(|_| 0.1 * rng.normal()).collect();
            let estimate = first_seat(&simulated(25, seed, |a, b| 0.5 + habits[a] + habits[b]));
            (estimate.low..=estimate.high).contains(&0.5)
        };
        let covered = (0..400).filter(|&seed| covers(seed)).count();
        assert!(covered >= 368, "{covered} of 400");
    }

    #[test]
    fn players_that_agree_leave_it_narrow() {
        let estimate = first_seat(&simulated(200, 1, |_, _| 0.7));
        assert!(estimate.low > 0.65 && estimate.high < 0.75, "{estimate}");
    }
}
