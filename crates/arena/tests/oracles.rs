//! The solver, expectimax and MCTS against brute force over the rules.

use std::sync::Arc;

use base::{Cancel, Options, Stream};
use games::Turn;
use games::position::Line;
use playbreed_arena::{AnyGame, GameCatalogue};
use search::solver::{Limits, Solver};
use search::{Agent, Batch, Evaluator, Inputs, Lookahead, Policy};

fn game(spec: &str) -> Arc<dyn AnyGame> {
    GameCatalogue::default().find(spec, "".as_ref(), true).unwrap()
}

fn after(line: &Line, chosen: games::Move) -> Line {
    Line { setup: None, moves: [&line.moves[..], &[chosen]].concat() }
}

/// A position of a random game, at most this many plies before its end, and the seat to move there.
fn late_position(game: &dyn AnyGame, seed: u64, plies_left: usize) -> (Line, usize) {
    let mut rng = Stream::new(seed).rng();
    let mut line = Line::default();
    while let Some(chosen) = game.choose(&line, Agent::random(), &mut rng).unwrap() {
        line.moves.push(chosen);
    }
    line.moves.truncate(line.moves.len().saturating_sub(plies_left));
    loop {
        if let Turn::Seat(seat) = game.position(&line).unwrap().turn() {
            return (line, seat);
        }
        line.moves.pop();
    }
}

/// The final lead of `owner` with best play by both.
fn minimax(game: &dyn AnyGame, line: &Line, owner: usize) -> f64 {
    let position = game.position(line).unwrap();
    let Turn::Seat(mover) = position.turn() else {
        let scores = position.tournament_scores().unwrap_or_else(|| position.scores().unwrap());
        return games::lead(&scores, owner);
    };
    let leads =
        position.legal().unwrap().into_iter().map(|(chosen, _)| minimax(game, &after(line, chosen), owner));
    leads.reduce(if mover == owner { f64::max } else { f64::min }).unwrap()
}

#[test]
fn the_solver_finds_the_value_and_every_best_move_of_minimax() {
    let cases = [("tictactoe", 4), ("nim,pile=12", 5), ("kalah,pits=3,seeds=2", 6), ("othello", 6)];
    for (spec, plies_left) in cases {
        let game = game(spec);
        // So small a table is always full, and one solver carries it from position to position.
        for megabytes in [0, 1] {
            let mut solver = Solver::new(Limits { positions: 10_000_000, megabytes });
            for seed in 0..12 {
                let (line, seat) = late_position(&*game, seed, plies_left);
                let legal = game.position(&line).unwrap().legal().unwrap();
                let leads: Vec<_> = legal
                    .iter()
                    .map(|&(chosen, _)| (chosen, minimax(&*game, &after(&line, chosen), seat)))
                    .collect();
                let value = leads.iter().map(|&(_, lead)| lead).fold(f64::MIN, f64::max);
                let best: Vec<_> =
                    leads.iter().filter(|&&(_, lead)| lead == value).map(|&(chosen, _)| chosen).collect();
                let solution = game.solve(&line, &mut solver, Cancel::never()).unwrap();
                assert_eq!((solution.value, solution.best), (value, best), "{spec}, seed {seed}");
            }
        }
    }
}

#[test]
fn mcts_finds_a_best_move_of_minimax() {
    for (spec, plies_left) in [("tictactoe", 5), ("nim,pile=10", 4), ("kalah,pits=3,seeds=2", 4)] {
        let game = game(spec);
        let mut had_a_choice = 0;
        for seed in 0..20 {
            let (line, seat) = late_position(&*game, seed, plies_left);
            let result = |chosen| minimax(&*game, &after(&line, chosen), seat).partial_cmp(&0.0).unwrap();
            let legal = game.position(&line).unwrap().legal().unwrap();
            let results: Vec<_> = legal.iter().map(|&(chosen, _)| result(chosen)).collect();
            let chosen =
                game.choose(&line, &Agent::mcts(20_000), &mut Stream::new(seed).rng()).unwrap().unwrap();
            assert_eq!(Some(&result(chosen)), results.iter().max(), "{spec}, seed {seed}");
            had_a_choice += usize::from(results.iter().min() != results.iter().max());
        }
        assert!(had_a_choice >= 3, "{spec}: {had_a_choice}");
    }
}

/// Each seat in turn steps 2, or throws a loaded die for 0, 1 or 5. The highest total wins.
const STEPS: &str = r#"
local seats = option("seats", 2, 1, 3)
local rounds = option("rounds", 2, 1, 3)
local function advance(s, steps)
    s.total[s.turns % seats + 1] += steps
    s.turns += 1
    s.is_rolling = false
end
return {
    seats = seats,
    counts = { { name = "total", max = 15, per_seat = true }, { name = "turns", max = 9 } },
    start = function() return { total = table.create(seats, 0), turns = 0, is_rolling = false } end,
    turn = function(s)
        if s.turns == seats * rounds then return "over" end
        return if s.is_rolling then "dice" else s.turns % seats + 1
    end,
    moves = function() return { "step", "throw" } end,
    play = function(s, move) if move == "step" then advance(s, 2) else s.is_rolling = true end end,
    dice = function() return { 0, 1, 5 }, { 1, 2, 3 } end,
    roll = advance,
    scores = function(s) return s.total end,
}"#;
const ODDS: [f64; 3] = [1.0 / 6.0, 2.0 / 6.0, 3.0 / 6.0];

fn steps(options: &str) -> Arc<dyn AnyGame> {
    GameCatalogue::from_rules("steps.luau", STEPS, &mut Options::split(&format!("steps,{options}")).1)
        .unwrap()
}

/// An output with no pattern.
fn arbitrary(cells: &[games::Cell]) -> f64 {
    (cells.iter().map(|&cell| cell as u64).fold(0, base::mix) % 13) as f64 - 6.0
}

struct Arbitrary {
    inputs: Inputs,
    cells: usize,
}

impl Evaluator for Arbitrary {
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    fn score(&self, batch: &Batch, values: &mut Vec<f64>) {
        values.extend(batch.cells.chunks(self.cells).map(arbitrary));
    }

    fn unit(&self) -> f64 {
        4.0
    }
}

/// The expected result of `owner` when all the others play against it.
fn expectimax(game: &dyn AnyGame, line: &Line, owner: usize, depth: u32) -> f64 {
    let position = game.position(line).unwrap();
    let is_alone = game.description().seats.len() == 1;
    let children = position.legal().unwrap().into_iter().map(|(chosen, _)| after(line, chosen));
    match position.turn() {
        Turn::Over => {
            let share = games::share(&position.scores().unwrap(), owner);
            if is_alone { share } else { 2.0 * share - 1.0 }
        }
        Turn::Chance => {
            children.zip(ODDS).map(|(child, odds)| odds * expectimax(game, &child, owner, depth)).sum()
        }
        Turn::Seat(_) if depth == 0 => {
            let units = arbitrary(&position.cells(owner).unwrap()) / 4.0;
            if is_alone { units } else { units / units.hypot(1.0) }
        }
        Turn::Seat(mover) => {
            let values = children.map(|child| expectimax(game, &child, owner, depth - 1));
            values.reduce(if mover == owner { f64::max } else { f64::min }).unwrap()
        }
    }
}

#[test]
fn search_over_dice_is_expectimax() {
    for options in ["seats=1,rounds=3", "seats=2,rounds=3", "seats=3,rounds=2"] {
        let game = steps(options);
        let inputs = Inputs { cells: true, ..Inputs::default() };
        let policy =
            Policy::from_evaluator(Arc::new(Arbitrary { inputs, cells: game.description().cells.len() }));
        for seed in 0..16 {
            let depth = 1 + seed as u32 % 4;
            let agent = Agent::new(policy.clone(), Lookahead { depth, ..Lookahead::default() });
            let (line, seat) = late_position(&*game, seed, 2 + seed as usize / 2);
            let rated = game.rate_moves(&line, &agent, Cancel::never()).unwrap();
            assert_eq!(rated.len(), 2);
            for rated in rated {
                let expected = expectimax(&*game, &after(&line, rated.chosen), seat, depth - 1);
                assert!((rated.value.unwrap().get() - expected).abs() < 1e-12, "{options}, seed {seed}");
            }
        }
    }
}

#[test]
fn mcts_weighs_dice_by_their_odds() {
    // A throw is worth 17/6, where a fair die's would be worth 2, just as a step is.
    let game = steps("seats=1,rounds=1");
    let start = Line::default();
    let legal = game.position(&start).unwrap().legal().unwrap();
    for seed in 0..20 {
        let chosen = game.choose(&start, &Agent::mcts(2000), &mut Stream::new(seed).rng()).unwrap();
        assert_eq!(chosen, Some(legal[1].0), "seed {seed}");
    }
}
