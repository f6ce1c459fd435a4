//! Fitness depends on what a candidate is, and not on its place in the generation.

use std::sync::Arc;

use arena::{Conditions, GameCatalogue};
use base::{Cancel, Options, Result, Stream};
use evolve::{Candidate, Genes};
use search::{Agent, Bot, BotFactory, Observation};
use serde_json::json;

use crate::contest::{KINDS, Round, settle};
use crate::contestant::{Contestant, FindPlayer};
use crate::objective::Fitness;
use crate::settings::{Signal, Training};

/// Every name is the random player.
struct OnlyRandom;

impl FindPlayer for OnlyRandom {
    fn find(&self, spec: &str) -> Result<Contestant> {
        let agent = Agent::random().clone();
        Ok(Contestant {
            name: spec.to_owned(),
            agent,
            model: None,
            warning: None,
            lineage: Vec::new(),
            may_think: false,
        })
    }

    fn find_ready(&self, spec: &str) -> Result<Contestant> {
        self.find(spec)
    }
}

/// A race whose scores do not add up to a constant, and in which a lone player fares unlike one of many.
const RACE: &str = r#"
local seats = option("seats", 2, 2, 4)
return {
    seats = seats,
    counts = { { name = "steps", max = 12, per_seat = true } },
    start = function() return { steps = table.create(seats, 0), total = 0, seat = 1 } end,
    turn = function(s) return if s.total >= 13 then "over" else s.seat end,
    moves = function() return { 1, 2, 3 } end,
    play = function(s, n) s.steps[s.seat] += n; s.total += n; s.seat = s.seat % seats + 1 end,
    scores = function(s) return s.steps end,
}"#;

/// The fitness of candidates that each play as `players[kind]`.
fn score(
    contest: &str,
    seats: usize,
    signal: Signal,
    kinds: &[u32],
    players: &[Agent],
) -> (Vec<Candidate>, Fitness) {
    let game = race(seats);
    let contest = settle(&mut json!({"kind": contest}), game.description(), &OnlyRandom).unwrap();
    let candidates = Candidate::rivals(kinds.iter().map(|&kind| Arc::new(Genes::from_code(vec![kind]))));
    let round = Round {
        game: &*game,
        conditions: &Conditions::new(0.0, 0),
        training: &Training { signal, ..Training::default() },
        candidates: &candidates,
        compile: &|candidate| players[candidate.genes.code[0] as usize].clone(),
        hall_of_fame: &[],
        is_local: &|_| true,
        splits_bouts: false,
        stream: Stream::new(seats as u64),
        cancel: Cancel::never(),
    };
    let scores = contest.score(&round).unwrap();
    (candidates, scores)
}

fn tables() -> impl Iterator<Item = (usize, Signal)> {
    (2..=4).flat_map(|seats| [(seats, Signal::Result), (seats, Signal::Margin)])
}

fn greedy(seats: usize) -> Agent {
    Agent::general("greedy", race(seats).description(), &mut Options::split("greedy,ties=first").1).unwrap()
}

fn race(seats: usize) -> Arc<dyn arena::AnyGame> {
    GameCatalogue::from_rules("race.luau", RACE, &mut Options::split(&format!("race,seats={seats}")).1)
        .unwrap()
}

/// Always takes one step.
struct Dawdler;

impl BotFactory for Dawdler {
    fn begin(&self, _: usize) -> Result<Box<dyn Bot + '_>> {
        Ok(Box::new(Self))
    }
}

impl Bot for Dawdler {
    fn choose(&mut self, _: &Observation<'_>, _: &mut base::Rng) -> Result<Option<usize>> {
        Ok(Some(0))
    }
}

#[test]
fn no_contest_favours_a_place_even_before_pooling() {
    for (seats, signal) in tables() {
        let players = [greedy(seats), Agent::bot(Arc::new(Dawdler))];
        for contest in ["peers", "fixed", "round-robin"] {
            let fitness = score(contest, seats, signal, &[0, 1, 1, 0, 1, 0], &players).1.scores;
            for (a, b) in [(0, 3), (0, 5), (1, 2), (1, 4)] {
                assert!((fitness[a] - fitness[b]).abs() < 1e-12, "{contest} {seats} {signal:?}: {fitness:?}");
            }
            assert!(fitness[0] > fitness[1], "{contest} {seats} {signal:?}: {fitness:?}");
        }
        assert_eq!(score("duels", seats, signal, &[0; 6], &players).1.scores, [0.5; 6]);
        // Every match is a tie, so the order stays as it is.
        assert_eq!(score("merge-sort", seats, signal, &[0; 4], &players).1.scores, [4.0, 3.0, 2.0, 1.0]);
    }
}

#[test]
fn identical_candidates_get_equal_fitness_in_every_contest() {
    let mut rng = Stream::new(1).rng();
    for ((seats, signal), &(contest, _)) in
        tables().flat_map(|table| KINDS.iter().map(move |kind| (table, kind)))
    {
        let players = [greedy(seats), Agent::bot(Arc::new(Dawdler)), Agent::random().clone()];
        let kinds: Vec<u32> = (0..rng.between(4, 9)).map(|_| rng.below(3) as u32).collect();
        let (candidates, mut scores) = score(contest, seats, signal, &kinds, &players);
        let total: f64 = scores.scores.iter().sum();
        scores.pool_identical(&candidates);
        for (kind, fitness) in kinds.iter().zip(&scores.scores) {
            let first = kinds.iter().position(|other| other == kind).unwrap();
            assert_eq!(*fitness, scores.scores[first], "{contest} {seats} {signal:?}");
        }
        assert!((scores.scores.iter().sum::<f64>() - total).abs() < 1e-9);
    }
}
