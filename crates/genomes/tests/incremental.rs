//! The incremental evaluators must agree with the plain sum over a saved player's tables.

use arena::any_game_with_fast_paths;
use base::simd::Simd;
use base::{Cancel, Rng, Stream};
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
        let patterns = 3usize.pow(tuple["digits"].as_array().unwrap().len() as u32);
        let own_phases = tuple["timing"]["phases"].as_u64().unwrap_or(1) as usize;
        let parities = if tuple["timing"]["parity"] == true { 2 } else { 1 };
        let stage = (discs.max(5) - 5) * own_phases / 60 * parities + discs % parities;
        for image in tuple["images"].as_array().unwrap() {
            let index =
                numbers(image).iter().fold(0, |index, &cell| 3 * index + cells[cell as usize] as usize);
            sum += weights[offset + stage * patterns + index];
        }
        offset += own_phases * parities * patterns;
    }
    sum as f64 / saved["scale"].as_f64().unwrap()
}

/// Gives each tuple of a saved network any timing, and the network new weights.
fn give_timings(saved: &mut Value, rng: &mut Rng) {
    let shape = &mut saved["shape"];
    let banks = shape["phases"].as_u64().unwrap() << u32::from(shape["parity"] == true);
    let mut bank_size = 0;
    for tuple in shape["tuples"].as_array_mut().unwrap() {
        let phases = *rng.pick(&[1, 2, 3, 4, 6, 12]);
        let parity = rng.chance(0.5);
        tuple["timing"] = json!({"phases": phases, "parity": parity});
        let bases = tuple["digits"].as_array().unwrap().iter().map(|digit| digit["base"].as_u64().unwrap());
        bank_size += (bases.product::<u64>() * phases) << u32::from(parity);
    }
    let weights: Vec<String> = (0..banks * bank_size).map(|_| rng.below(1000).to_string()).collect();
    saved["weights"] = json!([weights.join(" ")]);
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
        json!({"tuples": ["lines 7", "blocks 2x3", "snakes 3x5"], "phases": 4}),
    ];
    for (settings, is_timed) in shapes.into_iter().flat_map(|shape| [(shape.clone(), false), (shape, true)]) {
        let representation = (ntuple::KIND.species)(Blueprint { game, settings, start: None }).unwrap();
        let mut saved = representation.express(&representation.random(&mut rng)).save(game);
        if is_timed {
            give_timings(&mut saved, &mut rng);
        }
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
                    .rate_moves(&line, &player, Cancel::never())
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
