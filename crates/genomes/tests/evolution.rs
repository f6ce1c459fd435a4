//! Rounds of evolving tuples, on errors whose cause is known.

use arena::any_game_with_fast_paths;
use base::simd::Simd;
use base::{Cancel, Rng, Stream};
use evolve::Genes;
use games::Cell;
use games::othello::Othello;
use playbreed_genomes::ntuple::evolution::{Errors, Occasion, Pool};
use playbreed_genomes::{Blueprint, Representation, ntuple};
use search::Batch;
use serde_json::{Value, json};

fn representation(settings: Value) -> Box<dyn Representation> {
    let arena = any_game_with_fast_paths(Othello::new(Simd::detect()));
    (ntuple::KIND.species)(Blueprint { game: arena.description(), settings, start: None }).unwrap()
}

/// Boards from nearly empty to nearly full.
fn boards(count: usize, rng: &mut Rng) -> Batch {
    let mut batch = Batch { to_move: vec![1; count], ..Batch::default() };
    for _ in 0..count {
        let filled = rng.unit();
        batch.cells.extend((0..64).map(|_| if rng.chance(filled) { 1 + rng.below(2) as Cell } else { 0 }));
    }
    batch
}

fn outputs(representation: &dyn Representation, genes: &Genes, batch: &Batch) -> Vec<f64> {
    let mut learner = representation.learner(genes).unwrap();
    (0..batch.rows()).map(|row| learner.forward(batch, row)).collect()
}

/// The genes after some rounds, each on fresh boards whose true values `truth` gives.
fn evolve(
    representation: &dyn Representation,
    mut genes: Genes,
    rounds: u64,
    truth: impl Fn(&[Cell], f64, &mut Rng) -> f64,
) -> Genes {
    let mut rng = Stream::new(1).rng();
    let mut pool = Pool::default();
    for generation in 1..=rounds {
        let batch = boards(20_000, &mut rng);
        let mut errors = Errors::default();
        for (row, output) in outputs(representation, &genes, &batch).into_iter().enumerate() {
            let target = truth(&batch.cells[64 * row..][..64], output, &mut rng);
            errors.push(row as u64, &batch, row, search::Value::of_estimate(output, 1), target, 1);
        }
        let occasion =
            Occasion { island: "1", generation, stream: Stream::new(generation), cancel: Cancel::never() };
        let round =
            representation.tuple_evolution().unwrap().round(&genes, &errors, &pool, occasion).unwrap();
        genes = round.graft.apply(&genes, representation.space().unwrap());
        assert!(representation.admits(&genes));
        pool = round.pool;
    }
    genes
}

fn tuples(genes: &Genes) -> Vec<Value> {
    serde_json::from_slice(&genes.code.iter().map(|&byte| byte as u8).collect::<Vec<u8>>()).unwrap()
}

fn lookups(genes: &Genes) -> usize {
    tuples(genes).iter().map(|tuple| tuple["images"].as_array().unwrap().len()).sum()
}

/// The share of the variance of `truth` that the genes leave unexplained, on fresh boards.
fn unexplained(representation: &dyn Representation, genes: &Genes, truth: impl Fn(&[Cell]) -> f64) -> f64 {
    let batch = boards(5000, &mut Stream::new(2).rng());
    let targets: Vec<f64> = batch.cells.chunks(64).map(truth).collect();
    let variance = |numbers: &[f64]| {
        let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
        numbers.iter().map(|number| (number - mean).powi(2)).sum::<f64>()
    };
    let misses: Vec<f64> = outputs(representation, genes, &batch)
        .iter()
        .zip(&targets)
        .map(|(output, target)| target - output)
        .collect();
    variance(&misses) / variance(&targets)
}

fn blank(representation: &dyn Representation) -> Genes {
    Genes::from_reals(vec![0.0; representation.space().unwrap().dimensions()])
}

#[test]
fn it_finds_a_pattern_that_counts_only_late_in_the_game() {
    let representation =
        representation(json!({"tuples": ["cells"], "symmetric": false, "evolution": {"winners": 4}}));
    let truth = |cells: &[Cell]| {
        let is_late = cells.iter().filter(|&&cell| cell != 0).count() >= 35;
        let sign = if is_late { 1.0 } else { -1.0 };
        sign * f64::from(cells[27] == 1 && cells[28] == 2 && cells[36] == 0)
    };
    let genes = evolve(&*representation, blank(&*representation), 8, |cells, _, rng| {
        truth(cells) + 0.1 * rng.normal()
    });
    let left = unexplained(&*representation, &genes, truth);
    assert!(left < 0.15, "{left}");
    assert!(tuples(&genes).iter().any(|tuple| tuple["timing"]["phases"].as_u64() > Some(1)));
}

#[test]
fn a_pattern_that_counts_anywhere_gets_one_table() {
    let settings = json!({"tuples": ["cells"], "symmetric": false, "evolution": {"max_lookups": 600}});
    let representation = representation(settings);
    let pairs = |cells: &[Cell]| {
        let sign = |cell: usize| [0.0, 1.0, -1.0][cells[cell] as usize];
        (0..56).map(|cell| sign(cell) * sign(cell + 8)).sum::<f64>()
    };
    let genes = evolve(&*representation, blank(&*representation), 2, |cells, _, _| pairs(cells));
    let left = unexplained(&*representation, &genes, pairs);
    assert!(left < 0.2, "{left}");
    assert!(tuples(&genes).iter().any(|tuple| tuple["origin"]["strides"] == json!([1, 1])));
}

#[test]
fn noise_gets_next_to_no_tuples() {
    let representation = representation(json!({"tuples": ["cells"], "evolution": {}}));
    let genes = evolve(&*representation, blank(&*representation), 3, |_, output, rng| output + rng.normal());
    // There were 24 chances, and the best of many candidates passes the test of significance now and then.
    assert!(tuples(&genes).len() <= 10 + 4, "{}", tuples(&genes).len());
}

#[test]
fn merging_subsets_changes_no_value() {
    let settings =
        json!({"tuples": ["cells", "pairs", "blocks 2x2"], "phases": 2, "evolution": {"max_lookups": 80}});
    let representation = representation(settings);
    let before = representation.random(&mut Stream::new(3).rng());
    let after = evolve(&*representation, before.clone(), 1, |_, output, _| output);
    assert_eq!(tuples(&after).len(), 10, "only the blocks are left");
    let batch = boards(200, &mut Stream::new(4).rng());
    for (old, new) in
        outputs(&*representation, &before, &batch).iter().zip(outputs(&*representation, &after, &batch))
    {
        assert!((old - new).abs() < 1e-3, "{old} became {new}");
    }
}

#[test]
fn under_limits_the_useless_leave_and_the_useful_stay() {
    let limits = json!({"max_lookups": 12, "max_weights": 300});
    let representation =
        representation(json!({"tuples": ["cells"], "symmetric": false, "evolution": limits}));
    let truth = |cells: &[Cell]| {
        f64::from(cells[0] == 1 && cells[1] == 1) - f64::from(cells[62] == 2 && cells[63] == 0)
    };
    let genes = evolve(&*representation, blank(&*representation), 6, |cells, _, rng| {
        truth(cells) + 0.1 * rng.normal()
    });
    assert!(lookups(&genes) <= 12 && genes.reals.len() <= 300);
    let left = unexplained(&*representation, &genes, truth);
    // Nothing learns here, so a table stays as it was first fitted.
    assert!(left < 0.25, "{left}");
}

#[test]
fn genes_from_outside_must_hold_tuples_that_fit() {
    let representation = representation(json!({"tuples": ["cells"], "evolution": {"max_weights": 100}}));
    let genes = |cells: &str, timing: &str, weights: usize| {
        let text = format!(
            r#"[{{"images": [{cells}], "digits": [{{"base": 3, "width": 1, "shift": 0}}], "timing": {timing}}}]"#
        );
        Genes { code: text.bytes().map(u32::from).collect(), ..Genes::from_reals(vec![0.0; weights]) }
    };
    assert!(representation.admits(&genes("[5]", r#"{"phases": 2}"#, 6)));
    for bad in [
        genes("[5]", r#"{"phases": 2}"#, 3),
        genes("[64]", "{}", 3),
        genes("[5]", r#"{"phases": 0}"#, 0),
        genes("[5]", r#"{"phases": 5}"#, 15),
        genes("[5", "{}", 3),
        Genes { code: vec![1 << 20], ..blank(&*representation) },
    ] {
        assert!(!representation.admits(&bad), "{:?}", bad.code);
    }
}

#[test]
fn rounds_grow_with_their_gaps_up_to_a_limit() {
    let positions = |evolution: Value| {
        let representation = representation(json!({"tuples": ["cells"], "evolution": evolution}));
        let settings = representation.tuple_evolution().unwrap().settings;
        [3, 20, 59, 1000].map(|generation| settings.positions_in(generation))
    };
    assert_eq!(positions(json!({"positions": 1000})), [1000; 4]);
    assert_eq!(positions(json!({"positions": 1000, "growth": 5})), [1000, 2000, 3000, 5000]);
    assert_eq!(positions(json!({"positions": 1000, "growth": 5, "slowing": 0})), [1000; 4]);
    assert_eq!(
        positions(json!({"positions": 400_000, "growth": 5})),
        [400_000, 800_000, 1_000_000, 1_000_000]
    );
}

#[test]
fn a_matching_carries_the_tables_that_two_shapes_share() {
    let settings = json!({"tuples": ["cells"], "phases": 2, "tally": 3, "evolution": {"winners": 2}});
    let representation = representation(settings);
    let old = representation.random(&mut Stream::new(1).rng());
    let new =
        evolve(&*representation, old.clone(), 1, |cells, output, _| output + f64::from(cells[0] * cells[1]));
    assert!(new.reals.len() > old.reals.len());
    let evolution = representation.tuple_evolution().unwrap();
    // With the new tables at 0 it is the old network, and it can be carried back.
    let carried = Genes { reals: evolution.matching(&old, &new).carry_over(&old.reals), ..new.clone() };
    let batch = boards(50, &mut Stream::new(2).rng());
    for (one, other) in
        outputs(&*representation, &old, &batch).iter().zip(outputs(&*representation, &carried, &batch))
    {
        assert!((one - other).abs() < 1e-4);
    }
    assert_eq!(evolution.matching(&new, &old).carry_over(&carried.reals), old.reals);
}
