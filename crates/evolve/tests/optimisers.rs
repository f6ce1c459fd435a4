//! Every optimiser on small functions whose optimum is known.

use std::sync::Arc;

use base::{Stream, settings};
use playbreed_evolve::vector::{Space, Variation};
use playbreed_evolve::{Genes, Method, MethodState, Optimiser};
use serde_json::{Value, json};

fn space(length: usize) -> Space {
    Space::new(length, Variation::default().with_spread(3.0)).unwrap()
}

/// Least at (1, 1, ...).
fn sphere(x: &[f32]) -> f64 {
    x.iter().map(|&x| f64::from(x - 1.0).powi(2)).sum()
}

/// Minimises `cost`, through a saved and reloaded state in every generation if `reloads`.
fn minimise(
    settings: Value,
    space: &Space,
    cost: fn(&[f32]) -> f64,
    generations: u64,
    reloads: bool,
) -> Genes {
    let method = Method::decode(settings).unwrap();
    let mut state = method.begin(space, None, Stream::new(1)).unwrap();
    for generation in 0..generations {
        let candidates = method.ask(&state, space, Stream::new(2).at(generation));
        let fitness: Vec<f64> = candidates.iter().map(|candidate| -cost(&candidate.genes.reals)).collect();
        method.tell(&mut state, space, &candidates, &fitness);
        if reloads {
            state = rmp_serde::from_slice::<MethodState>(&rmp_serde::to_vec_named(&state).unwrap()).unwrap();
        }
    }
    Genes::clone(&method.best(&state, space))
}

fn methods() -> Vec<Value> {
    vec![
        json!({"kind": "ga", "elite": 1}),
        json!({"kind": "ga", "steady_state": true}),
        json!({"kind": "ga", "selection": "roulette", "elite": 2, "parents": 0.5}),
        json!({"kind": "es", "sigma": 0.3, "decay": 20}),
        json!({"kind": "es", "sigma": 0.3, "decay": 20, "starts": 5, "heat": 2}),
        json!({"kind": "cma"}),
        json!({"kind": "cma", "diagonal": true}),
    ]
}

#[test]
fn every_method_beats_random_search_to_the_optimum() {
    let control = sphere(&minimise(json!({"kind": "random"}), &space(8), sphere, 300, false).reals);
    assert!((0.5..6.0).contains(&control), "{control}");
    for method in methods() {
        let cost = sphere(&minimise(method.clone(), &space(8), sphere, 300, false).reals);
        assert!(cost < 0.01, "{method} reached {cost}");
    }
}

#[test]
fn a_race_of_starts_finds_the_deepest_of_several_pits() {
    // Each gene has a pit at -2 and a deeper one at 2.
    let pits =
        |x: &[f32]| x.iter().map(|&x| f64::from(((x + 2.0).powi(2) + 1.0).min((x - 2.0).powi(2)))).sum();
    let cost = |starts: usize| {
        let method = json!({"kind": "es", "pairs": 10, "sigma": 0.3, "rate": 1.0, "decay": 20, "starts": starts, "heat": 15});
        pits(&minimise(method, &space(4), pits, 3000, false).reals)
    };
    assert!(cost(1) > 0.99 && cost(64) < 0.01, "{}, {}", cost(1), cost(64));
}

#[test]
fn saving_changes_nothing() {
    for method in methods() {
        let kept = minimise(method.clone(), &space(5), sphere, 20, false);
        let reloaded = minimise(method.clone(), &space(5), sphere, 20, true);
        assert_eq!(kept, reloaded, "{method}");
    }
}

#[test]
fn nan_never_wins() {
    let half_defined = |x: &[f32]| if x[0] < 0.0 { f64::NAN } else { sphere(x) };
    for method in methods().into_iter().filter(|method| method["kind"] != "es") {
        assert!(
            half_defined(&minimise(method.clone(), &space(3), half_defined, 100, false).reals) < 0.1,
            "{method}"
        );
    }
    let lost = minimise(json!({"kind": "es"}), &space(3), |_| f64::NAN, 5, false);
    assert!(lost.reals.iter().all(|gene| gene.is_finite()));
}

#[test]
fn frozen_genes_never_move() {
    let mut space = space(3);
    space.begin_at(&[0.0, -2.5, 0.0], |gene| gene == 1).unwrap();
    for method in methods() {
        assert_eq!(minimise(method, &space, sphere, 20, false).reals[1], -2.5);
    }
}

#[test]
fn cma_follows_a_curved_valley_and_survives_flat_ground() {
    let rosenbrock = |x: &[f32]| {
        x.windows(2).map(|x| f64::from(100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2))).sum()
    };
    assert!(sphere(&minimise(json!({"kind": "cma"}), &space(3), rosenbrock, 600, false).reals) < 1e-6);
    for cost in [sphere, |_: &[f32]| 0.0, |x: &[f32]| f64::from(x[0])] {
        assert!(
            minimise(json!({"kind": "cma"}), &space(3), cost, 20_000, false)
                .reals
                .iter()
                .all(|gene| gene.is_finite())
        );
    }
}

#[test]
fn averaging_is_written_back_as_it_was_named_and_stored_as_blend() {
    for kind in ["averaging", "blend"] {
        let method = Method::decode(json!({"kind": kind})).unwrap();
        let written = settings::encode(&method).to_string();
        assert_eq!(written, format!(r#"{{"kind":"{kind}","population":4,"parents":1.0,"averaging":0.1}}"#));
        let state = method.begin(&space(1), None, Stream::new(1)).unwrap();
        assert!(settings::encode(&state).get("blend").is_some());
    }
}

#[test]
fn a_weight_moves_by_the_mean_change_among_those_that_changed_it() {
    let method = Method::decode(json!({"kind": "averaging", "population": 2})).unwrap();
    let mut state = method.begin(&space(3), Some(&Genes::from_reals(vec![1.0; 3])), Stream::new(1)).unwrap();
    let mut candidates = method.ask(&state, &space(3), Stream::new(2));
    Arc::make_mut(&mut candidates[0].genes).reals = vec![2.0, 3.0, 1.0];
    Arc::make_mut(&mut candidates[1].genes).reals = vec![4.0, 1.0, 1.0];
    method.tell(&mut state, &space(3), &candidates, &[0.0, 0.0]);
    assert_eq!(method.best(&state, &space(3)).reals, [3.0, 3.0, 1.0]);
}
