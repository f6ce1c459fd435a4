//! Learning on all threads, from targets that are known.

use arena::any_game_with_fast_paths;
use base::simd::Simd;
use base::{Stream, parallel};
use evolve::Genes;
use games::Cell;
use games::othello::Othello;
use playbreed_genomes::learning::StepHistory;
use playbreed_genomes::{Blueprint, Kind, network, ntuple};
use search::{Batch, Value};
use serde_json::json;

const LESSON: usize = 10;

/// Random boards, whose value is half of who has more of the corners.
fn lesson(stream: Stream) -> (Batch, Vec<f64>) {
    let mut rng = stream.rng();
    let cells: Vec<Cell> = (0..64 * LESSON).map(|_| rng.below(3) as Cell).collect();
    let value = |board: &[Cell]| {
        [0, 7, 56, 63].map(|corner| [0.0, 0.125, -0.125][board[corner] as usize]).iter().sum()
    };
    let values = cells.chunks(64).map(value).collect();
    (Batch { cells, to_move: vec![1; LESSON], ..Batch::default() }, values)
}

/// The weights after many batches, and the root of their mean squared error on other boards.
fn learn(kind: &Kind, settings: &serde_json::Value, rate: f64) -> (Genes, f64) {
    let arena = any_game_with_fast_paths(Othello::new(Simd::detect()));
    let blueprint = Blueprint { game: arena.description(), settings: settings.clone(), start: None };
    let representation = (kind.species)(blueprint).unwrap();
    let genes = representation.random(&mut Stream::new(1).rng());
    let mut learner = representation.batch_learner(&genes, &StepHistory::default()).unwrap();
    for step in 0..200 {
        let outcome = learner.learn(32, &|index, model| {
            let (batch, values) = lesson(Stream::new(step).at(index as u64));
            for (row, value) in values.into_iter().enumerate() {
                let output = model.forward(&batch, row);
                model.backward(value - Value::of_estimate(output, 2).get(), rate);
            }
            Ok(())
        });
        outcome.unwrap();
    }
    let genes = learner.finish().genes;
    let mut model = representation.learner(&genes).unwrap();
    let (batch, values) = lesson(Stream::new(1000));
    let error = |row: usize| (values[row] - Value::of_estimate(model.evaluate(&batch, row), 2).get()).powi(2);
    let squares: f64 = (0..LESSON).map(error).sum();
    (genes, (squares / LESSON as f64).sqrt())
}

/// Every board looks up the same few entries, so 320 steps that did not allow for one another would overshoot by far.
#[test]
fn a_batch_converges_to_the_same_weights_on_any_number_of_threads() {
    let tables = json!({"tuples": ["cells", "pairs"], "phases": 2, "tally": 40, "variation": {"spread": 0}});
    let perceptron = json!({"hidden": 16, "blank": true});
    for (kind, settings, rate) in [(ntuple::KIND, tables, 3.5), (network::KIND, perceptron, 1.0)] {
        let [alone, together] = [1, 5]
            .map(|threads| parallel::thread_pool(threads).unwrap().install(|| learn(&kind, &settings, rate)));
        assert!(alone == together, "{}", kind.name);
        assert!(alone.1 < 0.03, "{} is off by {}", kind.name, alone.1);
    }
}

#[test]
fn siblings_learn_as_they_would_one_by_one() {
    let arena = any_game_with_fast_paths(Othello::new(Simd::detect()));
    let settings = json!({"hidden": 16, "symmetric": false});
    let networks =
        (network::KIND.species)(Blueprint { game: arena.description(), settings, start: None }).unwrap();
    let genes = networks.random(&mut Stream::new(1).rng());
    let (mut batch, errors) = lesson(Stream::new(1));
    // The boards share all but their last three cells.
    (1..LESSON).for_each(|row| batch.cells.copy_within(..61, 64 * row));
    let [together, apart] = [LESSON, 1].map(|at_once| {
        let mut learner = networks.batch_learner(&genes, &StepHistory::default()).unwrap();
        for _ in 0..5 {
            let outcome = learner.learn(1, &|_, model| {
                for (row, errors) in (0..).step_by(at_once).zip(errors.chunks(at_once)) {
                    if let [error] = *errors {
                        model.forward(&batch, row);
                        model.backward(error, 1.0);
                    } else {
                        model.backward_siblings(&batch, row, errors, 1.0);
                    }
                }
                Ok(())
            });
            outcome.unwrap();
        }
        learner.finish().genes.reals
    });
    assert_ne!(together, genes.reals);
    assert!(together.iter().zip(apart).all(|(one, other)| (one - other).abs() < 1e-4));
}
