//! The perceptron that plays, against the one that learns and against the definition of a gradient.

use std::path::Path;
use std::sync::Arc;

use arena::{AnyGame, GameCatalogue, Openings, Practice};
use base::{Cancel, Stream};
use evolve::Genes;
use playbreed_genomes::{Blueprint, Representation, agent, network};
use search::{Agent, Batch, Lookahead};
use serde_json::json;

struct Case {
    representation: Box<dyn Representation>,
    genes: Genes,
    agent: Agent,
    /// The positions of one game.
    batch: Batch,
}

fn case(game: &str) -> Case {
    let arena: Arc<dyn AnyGame> = GameCatalogue::default().find(game, Path::new(""), true).unwrap();
    let settings = json!({"hidden": 13, "steps": 7, "lead": 12, "afterstates": true, "symmetric": false});
    let representation =
        (network::KIND.species)(Blueprint { game: arena.description(), settings, start: None }).unwrap();
    let genes = representation.random(&mut Stream::new(1).rng());
    let agent = agent(&representation.express(&genes), Lookahead::default());
    let practice = Practice {
        learner: &agent,
        partner: None,
        openings: &Openings::Plies(0..=0),
        epsilon: 0.5,
        moves_kept: 3,
        worth: &|_, _| 0.0,
        stream: Stream::new(2),
        trial: 0,
        cancel: Cancel::never(),
    };
    let batch = arena.practise(&practice).unwrap().episodes.remove(0).batch;
    assert!(batch.rows() > 20);
    Case { representation, genes, agent, batch }
}

#[test]
fn carried_integer_sums_give_the_values_of_the_real_weights() {
    for game in ["othello", "kalah", "nim,pile=500"] {
        let Case { representation, genes, agent, batch } = case(game);
        let evaluator = agent.evaluator().unwrap();
        let mut learner = representation.learner(&genes).unwrap();
        let mut carried = Vec::new();
        evaluator.score(&batch, &mut carried);
        for (row, cells) in batch.cells.chunks(batch.cells.len() / batch.rows()).enumerate() {
            let alone = Batch {
                cells: cells.to_vec(),
                leads: vec![batch.leads[row]],
                to_move: vec![batch.to_move[row]],
                ..Batch::default()
            };
            let mut fresh = Vec::new();
            evaluator.score(&alone, &mut fresh);
            assert_eq!(fresh, [carried[row]], "{game}");
            assert!((carried[row] / evaluator.unit() - learner.evaluate(&batch, row)).abs() < 1e-4, "{game}");
        }
    }
}

/// Adam's first step moves each weight the same distance, in the direction of its gradient.
#[test]
fn backpropagation_agrees_with_finite_differences() {
    let Case { representation, genes, batch, .. } = case("kalah");
    let row = batch.rows() / 2;
    let mut learner = representation.learner(&genes).unwrap();
    let output = learner.forward(&batch, row);
    learner.backward(1.0, 1.0);
    let learned = learner.finish().genes;
    let mut moved = 0;
    for gene in 0..genes.reals.len() {
        let mut nudged = genes.clone();
        nudged.reals[gene] += 1e-3;
        let slope = (representation.learner(&nudged).unwrap().evaluate(&batch, row) - output) / 1e-3;
        let step = f64::from(learned.reals[gene] - genes.reals[gene]);
        if slope.abs() > 1e-3 {
            assert!(step * slope.signum() > 0.005, "gene {gene} has the slope {slope}, and moved by {step}");
            moved += 1;
        } else if slope == 0.0 {
            assert_eq!(step, 0.0, "gene {gene}");
        }
    }
    assert!(moved > 100);
}
