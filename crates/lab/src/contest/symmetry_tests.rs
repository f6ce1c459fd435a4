//! Fitness depends on what a candidate is, and not on its place in the generation.

use std::sync::Arc;

use arena::{Lookahead, Ties};
use base::Options;
use evolve::Genes;
use games::luau::LuauGame;
use serde_json::json;

use super::*;
use crate::Registry;
use crate::recipe::Signal;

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
    players: &[Player],
) -> (Vec<Candidate>, Scores) {
    let mut options = Options::split(&format!("race,seats={seats}")).1;
    let arena = arena::host(LuauGame::new("race.luau", RACE, &mut options).unwrap());
    let contest = settle(&mut json!({"kind": contest}), &Roster::new(&Registry::new(&[]), &*arena)).unwrap();
    let candidates = Candidate::rivals(kinds.iter().map(|&kind| Arc::new(Genes::from_code(vec![kind]))));
    let round = Round {
        arena: &*arena,
        conditions: &Conditions::new(0.0, 0),
        training: &Training { signal, ..Training::default() },
        candidates: &candidates,
        compile: &|candidate| players[candidate.genes.code[0] as usize].clone(),
        hall: &[],
        is_local: &|_| true,
        stream: Stream::new(seats as u64),
        cancel: Cancel::never(),
    };
    let scores = contest.score(&round).unwrap();
    (candidates, scores)
}

fn tables() -> impl Iterator<Item = (usize, Signal)> {
    (2..=4).flat_map(|seats| [(seats, Signal::Result), (seats, Signal::Margin)])
}

fn greedy(seats: usize) -> Player {
    Player::Search(
        Arc::new(arena::Greedy::new(seats)),
        Lookahead { ties: Ties::First, ..Lookahead::default() },
    )
}

/// Always takes one step.
struct Dawdler;

impl arena::Program for Dawdler {
    fn begin(&self, _: usize) -> Result<Box<dyn arena::Mind + '_>> {
        Ok(Box::new(Self))
    }
}

impl arena::Mind for Dawdler {
    fn choose(&mut self, _: &arena::Situation<'_>, _: &mut base::Rng) -> Result<Option<usize>> {
        Ok(Some(0))
    }
}

#[test]
fn no_contest_favours_a_place_even_before_pooling() {
    for (seats, signal) in tables() {
        let players = [greedy(seats), Player::Program(Arc::new(Dawdler))];
        for contest in ["peers", "fixed", "round-robin"] {
            let fitness = score(contest, seats, signal, &[0, 1, 1, 0, 1, 0], &players).1.fitness;
            for (a, b) in [(0, 3), (0, 5), (1, 2), (1, 4)] {
                assert!((fitness[a] - fitness[b]).abs() < 1e-12, "{contest} {seats} {signal:?}: {fitness:?}");
            }
            assert!(fitness[0] > fitness[1], "{contest} {seats} {signal:?}: {fitness:?}");
        }
        assert_eq!(score("duels", seats, signal, &[0; 6], &players).1.fitness, [0.5; 6]);
        // Every match is a tie, so the order stays as it is.
        assert_eq!(score("merge-sort", seats, signal, &[0; 4], &players).1.fitness, [4.0, 3.0, 2.0, 1.0]);
    }
}

#[test]
fn identical_candidates_get_equal_fitness_in_every_contest() {
    let mut rng = Stream::new(1).rng();
    for ((seats, signal), &(contest, _)) in
        tables().flat_map(|table| KINDS.iter().map(move |kind| (table, kind)))
    {
        let players = [greedy(seats), Player::Program(Arc::new(Dawdler)), Player::Random];
        let kinds: Vec<u32> = (0..rng.between(4, 9)).map(|_| rng.below(3) as u32).collect();
        let (candidates, mut scores) = score(contest, seats, signal, &kinds, &players);
        let total: f64 = scores.fitness.iter().sum();
        scores.pool_identical(&candidates);
        for (kind, fitness) in kinds.iter().zip(&scores.fitness) {
            let first = kinds.iter().position(|other| other == kind).unwrap();
            assert_eq!(*fitness, scores.fitness[first], "{contest} {seats} {signal:?}");
        }
        assert!((scores.fitness.iter().sum::<f64>() - total).abs() < 1e-9);
    }
}
