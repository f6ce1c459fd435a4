//! The interpreter is the meaning of a critter. Traces, lanes and stand-alone programs must agree with it.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use arena::{AnyGame, Conditions, GameCatalogue, MatchConfig, matches};
use base::{Result, Rng, Stream};
use funge::sandbox::Sandbox;
use funge::{Cell, Expense, Halt};
use games::{Contents, Description};
use search::{Agent, Bot, BotFactory, Observation};
use serde_json::{Value, json};

use super::bot::CritterBot;
use super::code::Code;
use super::lane_bot::LaneBot;
use super::lanes::LaneProgram;
use super::observer::Observer;
use super::program::Critter;
use super::rules::{Board, Mode, Rules};
use super::sight::{Boards, Fact};
use super::{answers, reading, representation};
use crate::Blueprint;

/// The tokens that each run has spent.
#[derive(Default)]
struct Spending {
    runs: Mutex<Vec<f64>>,
    so_far: AtomicU64,
}

impl Observer for &Spending {
    fn spend(&mut self, _: Option<Expense>, tokens: u64, _: u64) {
        self.so_far.fetch_add(tokens, Ordering::Relaxed);
    }

    fn halt(&mut self, _: Halt) {
        self.runs.lock().unwrap().push(self.so_far.swap(0, Ordering::Relaxed) as f64);
    }
}

/// Calls a function in each turn that has a choice, and plays at random.
struct Checker<F>(F);
struct Seated<'a, F>(&'a F, usize);

impl<F: Fn(&Observation<'_>, usize) + Send + Sync> BotFactory for Checker<F> {
    fn begin(&self, seat: usize) -> Result<Box<dyn Bot + '_>> {
        Ok(Box::new(Seated(&self.0, seat)))
    }
}

impl<F: Fn(&Observation<'_>, usize)> Bot for Seated<'_, F> {
    fn choose(&mut self, observation: &Observation<'_>, rng: &mut Rng) -> Result<Option<usize>> {
        if observation.legal.len() > 1 {
            self.0(observation, self.1);
        }
        Ok(Some(rng.below(observation.legal.len())))
    }
}

fn in_each_turn(game: &dyn AnyGame, check: impl Fn(&Observation<'_>, usize) + Send + Sync + 'static) {
    let agent = Agent::bot(Arc::new(Checker(check)));
    let conditions = Conditions::new(0.0, 0);
    matches::play(game, &MatchConfig::new(&agent, Agent::random(), &conditions, Stream::new(1)), 2).unwrap();
}

fn values(mut bot: impl Bot, observation: &Observation<'_>) -> Vec<f64> {
    bot.choose(observation, &mut Stream::new(1).rng()).unwrap();
    bot.values().to_vec()
}

fn check_against_the_interpreter(critter: Critter, game: &dyn AnyGame) {
    let trace = critter.trace().unwrap();
    let tokens = LaneProgram::new(&trace.formula, &[trace.outcome.tokens_spent]);
    assert!(reading::describe(&critter, game.description()).contains("score = "));
    in_each_turn(game, move |observation, seat| {
        let spending = Spending::default();
        let scores = values(CritterBot::new(&critter, seat, &spending), observation);
        let code = critter.code.rows();
        let in_lanes = |program| values(LaneBot::new(&critter, program, seat), observation);
        assert_eq!(in_lanes(critter.lanes().unwrap()), scores, "{code:?} {:?}", critter.rules);
        assert_eq!(in_lanes(&tokens), *spending.runs.lock().unwrap(), "{code:?} {:?}", critter.rules);
    });
}

fn game(name: &str) -> Arc<dyn AnyGame> {
    GameCatalogue::default().find(name, Path::new(""), true).unwrap()
}

#[test]
fn any_code_that_is_traced_gives_the_interpreter_s_scores_and_token_counts() {
    let pieces: [&[u8]; 16] = [
        b"00g",
        b"10g",
        b"21g",
        b"03g",
        b"01-0g",
        b"01-:g",
        b"ff*:*:*",
        b":*",
        b"9*",
        b"+",
        b"-",
        b"*",
        b"/",
        b"%",
        b"`",
        b"_|w#><^v[]r@M!:\\$nTz 7",
    ];
    let mut rng = Stream::new(1).rng();
    let mut traced = [0; 3];
    for name in ["tictactoe", "connect4", "kalah", "go,size=4"].repeat(500) {
        let game = game(name);
        let rules = Rules {
            mode: Mode::Scorer,
            tokens: *rng.pick(&[7, 60, 400]),
            push_cost: *rng.pick(&[0, 1, 5]),
            patience: *rng.pick(&[0, 0, 30]),
            board: *rng.pick(&[Board::Classic, Board::Relative]),
            gain: rng.chance(0.3),
            replies: rng.chance(0.2),
            after_move: rng.chance(0.5),
            turned: rng.chance(0.5),
            window: if name == "kalah" { 0 } else { rng.below(3) },
            blind: rng.chance(0.1),
            ..Rules::default()
        };
        let side = rng.between(1, 14);
        let mut bytes = Vec::new();
        while bytes.len() < side * side {
            match rng.below(22) {
                piece @ ..15 => bytes.extend(pieces[piece]),
                _ => bytes.push(*rng.pick(pieces[15])),
            }
        }
        bytes.truncate(side * side);
        let critter = Critter::new(Code::new(2, bytes).unwrap(), rules, game.description()).unwrap();
        if let Some(trace) = critter.trace() {
            traced[0] += 1;
            traced[1] += usize::from(trace.formula.constant(trace.outcome.tokens_spent).is_none());
            traced[2] += usize::from(trace.outcome.score != trace.outcome.usual_score);
            check_against_the_interpreter(critter, &*game);
        }
    }
    assert!(traced[0] > 1000 && traced[1] > 100 && traced[2] > 100, "{traced:?}");
}

/// Tapes after many mutations, with branches.
fn bred_tapes(game: &Description, mut rules: Value) -> Vec<Critter> {
    rules["mode"] = "scorer".into();
    rules["board"] = "relative".into();
    let settings = json!({"phrases": true, "dimensions": 2, "side": 12, "steering": 0.1, "rules": rules});
    let genome = representation::build(Blueprint { game, settings, start: None }).unwrap();
    let mut rng = Stream::new(2).rng();
    let mut genes = genome.random(&mut rng);
    let descendant = |_| {
        for _ in 0..20 {
            genome.mutate(&mut genes, &mut rng);
            genes = genome.cross(&genes, &genome.random(&mut rng), &mut rng);
        }
        assert!(genome.admits(&genes));
        (&*genome.express(&genes) as &dyn std::any::Any).downcast_ref::<Critter>().unwrap().clone()
    };
    (0..20).map(descendant).collect()
}

#[test]
fn a_bred_tape_scores_alike_in_lanes_on_the_interpreter_and_as_a_whole_program() {
    let game = game("othello");
    let tapes = bred_tapes(game.description(), json!({"after_move": true, "turned": true}));
    assert!(tapes.iter().any(|critter| critter.code.bytes.contains(&b'_')));
    for critter in tapes {
        check_against_the_interpreter(critter.clone(), &*game);
        let outcome = critter.trace().unwrap().outcome;
        // A whole program wraps where a critter dies.
        if outcome.score != outcome.usual_score {
            continue;
        }
        let program = critter.standalone().unwrap();
        in_each_turn(&*game, move |observation, seat| {
            let world = &critter.world;
            let mut boards = Boards::default();
            boards.look(&critter.rules, observation);
            let sources = world.views.sources(observation.targets[0]);
            let cells = sources.iter().map(|&source| world.shown(boards.of(0), seat)(source.into()) + 1);
            let facts = Fact::ALL[..2].iter().map(|fact| fact.of(world, observation, 0));
            let input: Vec<String> = cells.chain(facts).map(|number| number.to_string()).collect();
            let input = input.join(" ");
            let mut sandbox = Sandbox {
                input: input.as_bytes(),
                output: Vec::new(),
                rng: Stream::new(1).rng(),
                steps: 100_000,
                arguments: Vec::new(),
                clock: || [0; 2],
                failure: None,
            };
            let (halt, pointer) = sandbox.run(program.as_bytes(), 2, 1 << 24);
            let score = values(LaneBot::new(&critter, critter.lanes().unwrap(), seat), observation)[0];
            assert_eq!((halt, pointer.peek()), (Halt::Quit(0), score as Cell), "{program}");
        });
    }
}

#[test]
fn answers_in_lanes_are_the_interpreter_s_and_an_overflow_is_no_answer() {
    let inputs = ["a", "b", "c"].map(str::to_owned).to_vec();
    let problem = Description::new("problem", inputs, Contents::counts(vec![1; 3]), 1);
    let mut rng = Stream::new(3).rng();
    let rows: Vec<[f64; 3]> = (0..40).map(|_| [1e7 * rng.normal(), 30.0 * rng.normal(), 1.0]).collect();
    let rows: Vec<&[f64]> = rows.iter().map(|row| &row[..]).collect();
    let mut missing = 0;
    for critter in bred_tapes(&problem, json!({"after_move": true})) {
        for (answer, row) in answers::of(&critter, &rows).into_iter().zip(&rows) {
            assert_eq!(answer.to_bits(), answers::interpreted(&critter, row).to_bits());
            missing += usize::from(answer.is_nan());
        }
    }
    assert!((1..800).contains(&missing), "{missing}");
}

#[test]
fn a_formula_collects_like_terms_and_names_squares() {
    let game = game("tictactoe");
    let rules = Rules { mode: Mode::Scorer, board: Board::Relative, after_move: true, ..Rules::default() };
    let tape =
        super::tape::Serpentine { side: 9, end: b'@' }.fold(b"00g3*11g-00g+21g22g*!5*-10g2+3/2*+").unwrap();
    let text = reading::describe(&Critter::new(tape, rules, game.description()).unwrap(), game.description());
    assert!(text.contains("score = -5*[c2*c3 = 0] + 4*a1 + 2*((b1 + 2)/3) - b2\n"), "{text}");
}
