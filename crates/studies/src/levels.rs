//! A ladder of difficulty: earlier champions, plausible mistakes, depth and thinking, spaced evenly in measured Elo.

use std::sync::Arc;

use arena::stats::{Estimate, elo};
use arena::{AnyGame, Conditions, MatchConfig, matches};
use base::{Cancel, Result, Stream, refuse};
use games::Description;
use genomes::Model;
use search::{Agent, Lookahead, Method};

use crate::rating::Standings;

/// The rates of mistakes that are tried, in per cent.
const MISTAKES: [u32; 9] = [100, 85, 70, 55, 40, 28, 18, 9, 0];

/// A player that may become a level.
#[derive(Clone)]
pub struct Candidate {
    pub model: Arc<dyn Model>,
    /// The generation of an earlier champion, or `None` for the latest.
    pub generation: Option<u64>,
    pub lookahead: Lookahead,
    /// The search that it thinks with.
    pub method: Method,
    /// If given, it thinks, and judges about this many positions a move.
    pub nodes: Option<u64>,
}

impl Candidate {
    pub(crate) fn agent(&self) -> Agent {
        // A model that searches by default does so here only with `nodes`.
        let unsearched = genomes::agent(&self.model, self.lookahead).with_lookahead(self.lookahead);
        unsearched.with_search(self.method, self.nodes)
    }
}

/// One level of difficulty.
pub struct Level {
    pub player: Candidate,
    /// The Elo above the lowest level, by adding up the steps.
    pub elo: f64,
    /// The score against the level below, on games that played no part in choosing them.
    pub step: Option<Estimate>,
}

/// The settings for building a ladder.
pub struct Ladder<'a> {
    pub game: &'a dyn AnyGame,
    /// How many games test each step.
    pub games: u64,
    /// How many plies deeper than the champion the top may search.
    pub deeper: u32,
    /// How many positions a move the top may judge by thinking. With 0 no level thinks.
    pub nodes: u64,
    pub stream: Stream,
}

/// A candidate with its Elo from the round robin.
struct Rated {
    candidate: Candidate,
    elo: f64,
}

impl Ladder<'_> {
    /// Builds `count` levels, weakest first.
    pub fn build(&self, champion: Candidate, earlier: Vec<Candidate>, count: usize) -> Result<Vec<Level>> {
        let about = self.game.description();
        if about.seats.len() == 1 {
            refuse!("levels are opponents, and {} is for one seat", about.name);
        }
        let mut candidates = self.variants(champion);
        candidates.extend(earlier);
        if candidates.len() < 2 {
            refuse!(
                "this player neither searches nor has earlier champions, so it has only one strength; name its run folder"
            );
        }
        self.measure_steps(self.space_evenly(candidates, count)?, &varied_conditions(about))
    }

    /// `count` players, weakest first, whose strengths are spread evenly over those of the candidates.
    pub(crate) fn space_evenly(&self, candidates: Vec<Candidate>, count: usize) -> Result<Vec<Candidate>> {
        Ok(choose(&self.rate(candidates)?, count))
    }

    /// The champion at each rate of mistakes, each greater depth and a few efforts. One that looks no move ahead has no variants.
    pub(crate) fn variants(&self, champion: Candidate) -> Vec<Candidate> {
        if champion.agent().lookahead().is_none() {
            return vec![champion];
        }
        let usual = champion.lookahead;
        let mut lookaheads = Vec::new();
        for mistakes in MISTAKES {
            let depth = if mistakes > 50 { 1 } else { usual.depth };
            lookaheads.push(Lookahead { mistakes, depth, ..usual });
        }
        let has_depths = champion.agent().evaluator().is_some();
        for extra in (1..=self.deeper).filter(|_| has_depths) {
            let deeper = Lookahead { depth: usual.depth + extra, ..usual };
            if deeper.check().is_ok() {
                lookaheads.push(deeper);
            }
        }
        let fixed = lookaheads.into_iter().map(|lookahead| Candidate { lookahead, ..champion.clone() });
        let efforts = [self.nodes / 16, self.nodes / 4, self.nodes].into_iter().filter(|&nodes| nodes > 0);
        let lookahead = Lookahead { mistakes: 0, ..usual };
        fixed
            .chain(efforts.map(|nodes| Candidate { nodes: Some(nodes), lookahead, ..champion.clone() }))
            .collect()
    }

    /// Rates the candidates by a short round robin, or with one seat by their mean scores. The weakest comes first.
    fn rate(&self, candidates: Vec<Candidate>) -> Result<Vec<Rated>> {
        let agents: Vec<Agent> = candidates.iter().map(Candidate::agent).collect();
        let conditions = &varied_conditions(self.game.description());
        let games = (self.games / 10).max(2);
        let stream = self.stream.purpose("survey");
        let ratings = if self.game.description().seats.len() == 1 {
            let alone = |agent| {
                matches::play(self.game, &MatchConfig::new(agent, agent, conditions, stream), 4 * games)
            };
            agents.iter().map(|agent| Ok(alone(agent)?.estimate())).collect::<Result<_>>()?
        } else {
            Standings::play(self.game, &agents, conditions, games, stream, Cancel::never())?.ratings
        };
        let elos: Vec<f64> = ratings.iter().map(|rating| rating.score).collect();
        let rated = |index: usize| Rated { candidate: candidates[index].clone(), elo: elos[index] };
        Ok(evolve::selection::ranking(&elos).into_iter().rev().map(rated).collect())
    }

    /// Plays each chosen player against the one below, on fresh games.
    fn measure_steps(&self, chosen: Vec<Candidate>, conditions: &Conditions) -> Result<Vec<Level>> {
        let even = self.game.description().even_share();
        let mut levels: Vec<Level> = Vec::new();
        for (index, player) in chosen.into_iter().enumerate() {
            let Some(below) = levels.last() else {
                levels.push(Level { player, elo: 0.0, step: None });
                continue;
            };
            let upper = player.agent();
            let lower = below.player.agent();
            let config = MatchConfig::new(&upper, &lower, conditions, self.stream.at(index as u64));
            let step = matches::play(self.game, &config, self.games)?.summary().estimate;
            levels.push(Level { player, elo: below.elo + elo(step.score, even), step: Some(step) });
        }
        Ok(levels)
    }
}

/// The game's own openings, or where it has few a little noise, so that two fixed players do not repeat one game.
pub(crate) fn varied_conditions(game: &Description) -> Conditions {
    let noise = if game.opening_plies < 4 && !game.has_dice { 0.02 } else { 0.0 };
    Conditions::new(noise, game.opening_plies)
}

/// The nearest candidate to each of `count` evenly spaced ratings, or where none is near, an interpolated one.
/// `rated` is ordered weakest first.
fn choose(rated: &[Rated], count: usize) -> Vec<Candidate> {
    let lowest = rated[0].elo;
    let range = rated[rated.len() - 1].elo - lowest;
    let steps = (count - 1) as f64;
    let tolerance = 0.05 * range / steps;
    let mut chosen = Vec::new();
    for level in 0..count {
        let wanted = lowest + range * level as f64 / steps;
        let distance = |entry: &Rated| (entry.elo - wanted).abs();
        let nearest = rated.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(&rated[0]);
        if distance(nearest) > tolerance
            && let Some(between) = interpolate(rated, wanted)
        {
            chosen.push(between);
        } else {
            chosen.push(nearest.candidate.clone());
        }
    }
    chosen
}

/// The latest champion with the rate of mistakes or the effort that should give the wanted Elo, if two of its
/// variants that differ only in that lie on either side.
fn interpolate(rated: &[Rated], wanted: f64) -> Option<Candidate> {
    let latest = || rated.iter().filter(|entry| entry.candidate.generation.is_none());
    let (thinking, fixed): (Vec<&Rated>, Vec<&Rated>) =
        latest().partition(|entry| entry.candidate.nodes.is_some());
    for pair in fixed.windows(2).chain(thinking.windows(2)) {
        let (weaker, stronger) = (&pair[0].candidate, &pair[1].candidate);
        if !(pair[0].elo..pair[1].elo).contains(&wanted) || weaker.lookahead.depth != stronger.lookahead.depth
        {
            continue;
        }
        let between =
            |low: f64, high: f64| low + (high - low) * (wanted - pair[0].elo) / (pair[1].elo - pair[0].elo);
        let mistakes =
            between(weaker.lookahead.mistakes.into(), stronger.lookahead.mistakes.into()).round() as u32;
        // Elo grows about evenly with the logarithm of the effort.
        let log = |nodes: u64| libm::log(nodes as f64);
        let nodes = weaker
            .nodes
            .zip(stronger.nodes)
            .map(|(fewer, more)| libm::exp(between(log(fewer), log(more))).round() as u64);
        return Some(Candidate {
            lookahead: Lookahead { mistakes, ..weaker.lookahead },
            nodes,
            ..weaker.clone()
        });
    }
    None
}
