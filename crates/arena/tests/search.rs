//! Every search against plain minimax or the solver, with an evaluator that has no pattern and many ties.

use std::sync::Arc;

use base::simd::Simd;
use base::{Cancel, Options, Stream};
use games::in_a_row::{ConnectFour, TicTacToe};
use games::kalah::Kalah;
use games::othello::Othello;
use games::position::Line;
use games::{Cell, Turn};
use playbreed_arena::{
    AnyGame, Conditions, Consultation, MatchConfig, any_game, any_game_with_fast_paths, matches,
};
use proptest::prelude::*;
use search::solver::{Limits, Solver};
use search::{
    Agent, Analysis, Batch, Bot, BotFactory, Evaluator, Inputs, Lookahead, Observation, Policy, SearchMemory,
    Viewpoint,
};

struct Whims(Inputs, usize);

fn whim(cells: &[Cell]) -> f64 {
    (cells.iter().map(|&cell| cell as u64).fold(0, base::mix) % 9) as f64 - 4.0
}

impl Evaluator for Whims {
    fn inputs(&self) -> &Inputs {
        &self.0
    }

    fn score(&self, batch: &Batch, values: &mut Vec<f64>) {
        values.extend(batch.cells.chunks(self.1).map(whim));
    }
}

/// Wins and losses count as plus and minus 100.
fn minimax(arena: &dyn AnyGame, line: &Line, owner: usize, viewpoint: Viewpoint, depth: u32) -> f64 {
    let position = arena.position(line).unwrap();
    let Turn::Seat(mover) = position.turn() else {
        return 200.0 * games::share(&position.scores().unwrap(), owner) - 100.0;
    };
    if depth == 0 {
        let viewer = if viewpoint == Viewpoint::Own { owner } else { 1 - mover };
        return whim(&position.cells(viewer).unwrap()) * if viewer == owner { 1.0 } else { -1.0 };
    }
    let values = position
        .legal()
        .unwrap()
        .into_iter()
        .map(|(next, _)| minimax(arena, &longer(line, next), owner, viewpoint, depth - 1));
    values.reduce(if mover == owner { f64::max } else { f64::min }).unwrap()
}

fn longer(line: &Line, next: games::Move) -> Line {
    Line { setup: None, moves: [&line.moves[..], &[next]].concat() }
}

/// One of four games, and a random position this many plies from its end.
fn position_in(game: usize, seed: u64, from_the_end: usize) -> (Arc<dyn AnyGame>, Line) {
    let arena = match game {
        0 => any_game_with_fast_paths(Othello::new(Simd::detect())),
        1 => any_game(Kalah::new(&mut Options::default()).unwrap()),
        2 => any_game_with_fast_paths(ConnectFour::default()),
        _ => any_game_with_fast_paths(TicTacToe::default()),
    };
    let (mut rng, mut line) = (Stream::new(seed).rng(), Line::default());
    while let Some(next) = arena.choose(&line, Agent::random(), &mut rng).unwrap() {
        line.moves.push(next);
    }
    line.moves.truncate(line.moves.len().saturating_sub(from_the_end));
    (arena, line)
}

fn whimsical(arena: &dyn AnyGame, viewpoint: Viewpoint, options: &str) -> Agent {
    let evaluator =
        Whims(Inputs { viewpoint, cells: true, ..Inputs::default() }, arena.description().cells.len());
    let agent = Agent::new(Policy::from_evaluator(Arc::new(evaluator)), Lookahead::default());
    agent.with_options(&mut Options::split(&format!("whims,{options}")).1).unwrap()
}

fn analyse(arena: &dyn AnyGame, line: &Line, agent: &Agent, memory: &mut SearchMemory) -> Analysis {
    let consultation = Consultation::new(line, agent, memory).rating_moves();
    arena.consult(consultation, &mut Stream::new(1).rng()).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 120, ..Default::default() })]

    /// The oracle is the search of fixed depth, which `alpha_beta_is_minimax` checks, and which can go deep enough
    /// for positions to recur. The table is kept over several moves.
    #[test]
    fn deepening_to_a_fixed_depth_is_minimax(game in 0..4usize, seed: u64, from_the_end in 1..30usize, depth in 1..=6u32, is_own: bool) {
        let (arena, mut line) = position_in(game, seed, from_the_end);
        let viewpoint = if is_own { Viewpoint::Own } else { Viewpoint::Waiting };
        let oracle = whimsical(&*arena, viewpoint, &format!("depth={depth}"));
        let player = whimsical(&*arena, viewpoint, &format!("depth={depth},nodes=1000000"));
        let memory = &mut SearchMemory::default();
        for _ in 0..3 {
            let expected = arena.rate_moves(&line, &oracle, Cancel::never()).unwrap();
            let found = analyse(&*arena, &line, &player, memory);
            let Some(choice) = found.choice else { break };
            let minimax = |wanted| expected.iter().find(|rated| rated.chosen == wanted).unwrap();
            prop_assert_eq!(found.moves.len(), expected.len());
            prop_assert!(expected.iter().all(|other| other.rank <= minimax(choice).rank));
            for rated in &found.moves {
                prop_assert_eq!(rated.value, minimax(rated.chosen).value);
            }
            line.moves.push(choice);
        }
    }

    #[test]
    fn an_ending_within_reach_is_played_exactly(game in 0..4usize, seed: u64, from_the_end in 1..9usize, is_tree: bool) {
        let (arena, line) = position_in(game, seed, from_the_end);
        let mut solver = Solver::new(Limits { positions: 20_000, megabytes: 1 });
        let Ok(solution) = arena.solve(&line, &mut solver, Cancel::never()) else { return Ok(()) };
        let search = if is_tree { "tree" } else { "deepening" };
        let player = whimsical(&*arena, Viewpoint::Waiting, &format!("nodes=5000000,search={search}"));
        let found = analyse(&*arena, &line, &player, &mut SearchMemory::default());
        prop_assert!(found.is_proven);
        prop_assert!(solution.best.contains(&found.choice.unwrap()));
        prop_assert_eq!(found.moves[0].value.unwrap().get(), solution.value.clamp(-1.0, 1.0));
    }

    #[test]
    fn what_a_tree_proves_is_true(game in 0..4usize, seed: u64, from_the_end in 1..8usize) {
        let (arena, mut line) = position_in(game, seed, from_the_end);
        let mut solver = Solver::new(Limits { positions: 20_000, megabytes: 1 });
        let player = whimsical(&*arena, Viewpoint::Waiting, "sims=100000");
        let memory = &mut SearchMemory::default();
        while let Ok(solution) = arena.solve(&line, &mut solver, Cancel::never()) {
            let found = analyse(&*arena, &line, &player, memory);
            // Lines in Kalah can be too many for a tree, though the solver's table makes them few.
            prop_assert!(found.is_proven || game == 1);
            if found.is_proven {
                prop_assert_eq!(found.moves[0].value.unwrap().get(), solution.value.clamp(-1.0, 1.0));
            }
            line.moves.push(found.choice.unwrap());
        }
    }

    #[test]
    fn a_search_with_no_time_gives_a_legal_move(game in 0..4usize, seed: u64, from_the_end in 1..60usize, effort in 0..5usize) {
        let (arena, line) = position_in(game, seed, from_the_end);
        let options = ["time=1ns", "time=1ns,search=tree", "nodes=1", "nodes=1,search=tree", "sims=1"][effort];
        let found = analyse(&*arena, &line, &whimsical(&*arena, Viewpoint::Own, options), &mut SearchMemory::default());
        let legal = arena.position(&line).unwrap().legal().unwrap();
        prop_assert!(legal.iter().any(|(chosen, _)| Some(*chosen) == found.choice));
    }
}

#[test]
fn a_tree_is_kept_from_move_to_move_of_one_game() {
    let arena = any_game_with_fast_paths(ConnectFour::default());
    let player = whimsical(&*arena, Viewpoint::Waiting, "sims=500");
    let memory = &mut SearchMemory::default();
    let visits = |found: &Analysis| found.moves.iter().map(|rated| rated.visits.unwrap()).sum::<u32>();
    let first = analyse(&*arena, &Line::default(), &player, memory);
    assert_eq!(visits(&first), 499);
    let expected = Line { setup: None, moves: first.line[..2].to_vec() };
    assert!(visits(&analyse(&*arena, &expected, &player, memory)) > 500);
    assert_eq!(analyse(&*arena, &Line::default(), &player, memory), first);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 400, ..Default::default() })]

    #[test]
    fn alpha_beta_is_minimax(game in 0..4usize, seed: u64, from_the_end in 1..20usize, depth in 1..=4u32, is_own: bool) {
        let (arena, line) = position_in(game, seed, from_the_end);
        let mut rng = Stream::new(seed).rng();
        let Turn::Seat(owner) = arena.position(&line).unwrap().turn() else { unreachable!() };
        let viewpoint = if is_own { Viewpoint::Own } else { Viewpoint::Waiting };
        let player = whimsical(&*arena, viewpoint, &format!("depth={depth}"));

        let rated = arena.rate_moves(&line, &player, Cancel::never()).unwrap().iter().map(|rated| (rated.chosen, rated.rank)).collect::<Vec<_>>();
        for &(next, value) in &rated {
            prop_assert_eq!(value.clamp(-100.0, 100.0), minimax(&*arena, &longer(&line, next), owner, viewpoint, depth - 1));
        }
        let best = rated.iter().map(|&(_, value)| value).fold(f64::MIN, f64::max);
        let mut unchosen: Vec<_> = rated.iter().filter(|&&(_, value)| value == best).map(|&(next, _)| next).collect();
        for _ in 0..10 * unchosen.len() + 10 {
            let chosen = arena.choose(&line, &player, &mut rng).unwrap().unwrap();
            prop_assert!(rated.contains(&(chosen, best)));
            unchosen.retain(|&next| next != chosen);
        }
        prop_assert!(unchosen.is_empty(), "pruning hid a move that is as good as the best");
    }
}

struct Quitter;

impl BotFactory for Quitter {
    fn begin(&self, _: usize) -> base::Result<Box<dyn Bot + '_>> {
        Ok(Box::new(Quitter))
    }
}

impl Bot for Quitter {
    fn choose(&mut self, observation: &Observation<'_>, _: &mut base::Rng) -> base::Result<Option<usize>> {
        Ok((observation.legal.len() > 7).then_some(0))
    }
}

#[test]
fn a_forfeit_is_a_loss_and_is_counted_apart() {
    let (arena, quitter, conditions) = (
        any_game_with_fast_paths(TicTacToe::default()),
        Agent::bot(Arc::new(Quitter)),
        Conditions::new(0.0, 0),
    );
    let config = MatchConfig::new(Agent::random(), &quitter, &conditions, Stream::new(1));
    let counts = matches::play(&*arena, &config, 20).unwrap().summary().counts;
    assert_eq!((counts.wins, counts.forfeits), (20, [0, 20]));
}
