//! The incremental evaluators must agree with the plain sum over a saved player's tables.

use arena::any_game_with_fast_paths;
use base::Stream;
use base::simd::Simd;
use games::Turn;
use games::othello::Othello;
use games::position::Line;
use playbreed_genomes::{Blueprint, ntuple};
use search::{Agent, Lookahead};
use serde_json::{Value, json};

fn numbers(list: &Value) -> Vec<i64> {
    list.as_array().unwrap().iter().map(|number| number.as_i64().unwrap()).collect()
}

/// The value of a view, straight from the file format.
fn plain_value(saved: &Value, weights: &[i64], cells: &[i32]) -> f64 {
    let phases = saved["shape"]["phases"].as_u64().unwrap() as usize;
    let discs = cells.iter().filter(|&&cell| cell != 0).count();
    let phase = (discs.max(5) - 5) * phases / 60;
    let (bank, banks) =
        if saved["shape"]["parity"] == true { (2 * phase + discs % 2, 2 * phases) } else { (phase, phases) };
    let mut offset = bank * (weights.len() / banks);
    let mut sum = 0;
    for tuple in saved["shape"]["tuples"].as_array().unwrap() {
        for image in tuple["images"].as_array().unwrap() {
            let index =
                numbers(image).iter().fold(0, |index, &cell| 3 * index + cells[cell as usize] as usize);
            sum += weights[offset + index];
        }
        offset += 3usize.pow(tuple["digits"].as_array().unwrap().len() as u32);
    }
    sum as f64 / saved["scale"].as_f64().unwrap()
}

#[test]
fn every_shape_scores_and_chooses_as_its_tables_say() {
    let arena = any_game_with_fast_paths(Othello::new(Simd::detect()));
    let game = arena.description();
    let mut rng = Stream::new(1).rng();
    let shapes = [
        json!({"tuples": ["cells"], "symmetric": false, "phases": 3}),
        json!({"tuples": ["cells", "pairs"], "symmetric": false, "phases": 2}),
        json!({"tuples": ["pairs"]}),
        json!({"tuples": ["pairs"], "parity": true}),
        json!({"tuples": ["lines 3"], "parity": true, "phases": 2}),
        json!({"tuples": ["a1 h8 c3"]}),
        json!({"tuples": ["lines 8", "blocks 2x3", "snakes 3x5"], "phases": 4}),
    ];
    for settings in shapes {
        let representation = (ntuple::KIND.species)(Blueprint { game, settings, start: None }).unwrap();
        let saved = representation.express(&representation.random(&mut rng)).save(game);
        let rows = saved["weights"].as_array().unwrap().iter().map(|row| row.as_str().unwrap());
        let weights: Vec<i64> =
            rows.flat_map(|row| row.split(' ')).map(|word| word.parse().unwrap()).collect();
        let model = (ntuple::KIND.load)(saved.clone(), game).unwrap();
        let player = Agent::new(model.policy(), Lookahead { endings: false, ..Lookahead::default() });
        for _ in 0..3 {
            let mut position = arena.position(&Line::default()).unwrap();
            while let Turn::Seat(seat) = position.turn() {
                let line = position.line().clone();
                let rated = arena
                    .rate_moves(&line, &player)
                    .unwrap()
                    .iter()
                    .map(|rated| (rated.chosen, rated.rank))
                    .collect::<Vec<_>>();
                for &(candidate, value) in &rated {
                    let mut next = arena.position(&line).unwrap();
                    next.play(candidate).unwrap();
                    assert_eq!(value, plain_value(&saved, &weights, &next.cells(seat).unwrap()));
                }
                let best = rated.iter().map(|&(_, value)| value).fold(f64::MIN, f64::max);
                assert!(rated.contains(&(arena.choose(&line, &player, &mut rng).unwrap().unwrap(), best)));
                position.play(arena.choose(&line, Agent::random(), &mut rng).unwrap().unwrap()).unwrap();
            }
        }
    }
}

#[test]
fn the_league_network_has_the_records_288_weights() {
    let arena = any_game_with_fast_paths(Othello::new(Simd::detect()));
    let blueprint =
        Blueprint { game: arena.description(), settings: json!({"tuples": ["pairs"]}), start: None };
    assert_eq!((ntuple::KIND.species)(blueprint).unwrap().space().unwrap().dimensions(), 32 * 9);
}
