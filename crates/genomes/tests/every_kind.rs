//! What must hold for every kind of genome. A new kind fails here until `settings_for` has cases for it.

use std::path::Path;
use std::sync::Arc;

use arena::{AnyGame, GameCatalogue};
use base::{Cancel, Rng, Stream};
use evolve::Genes;
use games::Turn;
use games::position::Line;
use playbreed_genomes::{Blueprint, KINDS, Kind, Model, PlayerFile, Representation, agent};
use search::{Agent, Lookahead};
use serde_json::{Value, json};

/// The games and settings that a kind is tested with.
fn settings_for(kind: &str) -> Vec<(&'static str, Value)> {
    match kind {
        "ntuple" => vec![
            ("othello", json!({})),
            ("othello", json!({"tuples": ["cells"], "symmetric": false, "phases": 3})),
            ("connect4", json!({"tuples": ["snakes 4x4"], "tally": 9, "phases": 2, "reshape": 0.8})),
            ("tictactoe", json!({"tuples": ["lines 3", "blocks 2x2"], "reshape": 1.0})),
            ("kalah", json!({"tuples": ["cells"], "bands": 5, "tilings": 3, "phases": 2})),
            ("nim", json!({"variation": {"spread": 0.0}})),
            ("tictactoe", json!({"tuples": ["stars", "connected 3"], "afterstates": true, "lead": 2.5})),
        ],
        "network" => vec![
            ("tictactoe", json!({})),
            ("kalah", json!({"hidden": 3, "steps": 5, "lead": 10, "afterstates": true})),
            ("nim,pile=500", json!({"hidden": 9, "blank": true, "variation": {"step": 1e5}})),
        ],
        "weights" => vec![
            ("othello", json!({})),
            ("connect4", json!({"symmetric": false})),
            (
                "kalah",
                json!({"variation": {"spread": 10, "limit": 10, "crossover": "two-point", "step": 20}}),
            ),
            ("go,size=5", json!({"features": ["my_stones", "their_liberties", "my_eyes"]})),
        ],
        "bits" => vec![
            ("nim", json!({})),
            ("nim,pile=2", json!({"crossover": "two-point", "rate": 1.0})),
            ("nim,pile=40,last=wins", json!({"crossover": "uniform", "rate": 0.2})),
        ],
        "trees" => vec![
            ("othello", json!({})),
            ("othello", json!({"combine": "single", "constants": 3, "point_mutation": 0.5})),
            ("kalah", json!({"combine": "min", "trees": 2, "max_depth": 3, "max_nodes": 5})),
            ("kalah", json!({"combine": "random", "trees": 3, "constants": 1e6, "point_mutation": 0.3})),
            (
                "tictactoe",
                json!({"trees": 1, "primitives": ["*", "/", "1e300", "-1e-9", "0"], "max_depth": 5}),
            ),
            ("connect4", json!({"trees": 2, "cells": 0.5, "small_edits": 0.7, "constants": 5})),
            (
                "tictactoe",
                json!({"trees": 1, "primitives": ["max", "<", "=", "@a1", "1"], "small_edits": 1, "cells": 0.2}),
            ),
            ("othello", json!({"combine": "single", "cells": 0.5, "turned": true})),
            ("nim", json!({"primitives": ["1"], "point_mutation": 0.5, "max_nodes": 1})),
        ],
        "critter" => vec![
            ("tictactoe", json!({})),
            (
                "connect4",
                json!({"dimensions": 2, "alphabet": "lean", "resize": 0.5, "rules": {"nearest_moves": true}}),
            ),
            (
                "othello",
                json!({"dimensions": 2, "rules": {"mode": "scorer", "tokens": 100, "gain": true, "mirrored": true}}),
            ),
            (
                "nim",
                json!({"dimensions": 1, "side": 1, "resize": 0.5, "rules": {"tokens": 9, "wrap_moves": true}}),
            ),
            ("kalah", json!({"dimensions": 4, "side": 2, "fill": 0.2, "rules": {"board": "relative"}})),
            (
                "othello",
                json!({"phrases": true, "dimensions": 2, "side": 8, "steering": 0.3,
                    "rules": {"mode": "scorer", "board": "relative", "after_move": true, "turned": true}}),
            ),
            (
                "go,size=5",
                json!({"phrases": true, "dimensions": 2, "side": 6, "rules": {"mode": "scorer", "window": 3}}),
            ),
            (
                "nim",
                json!({"phrases": true, "dimensions": 2, "side": 7, "rules": {"mode": "scorer", "tokens": 1}}),
            ),
            (
                "tictactoe",
                json!({"phrases": true, "dimensions": 2, "side": 9, "steering": 0.3, "rules": {"turned": true}}),
            ),
        ],
        "registers" => vec![
            ("go,size=5", json!({})),
            ("othello", json!({"mode": "mover", "atoms": 10, "points": 20})),
            (
                "go,size=4",
                json!({"table": "full", "live_atoms": 3, "rates": {"add": 30, "drop": 9, "nudge": 9}}),
            ),
            ("connect4", json!({"table": "full", "atoms": 1, "rates": {"add": 9, "drop": 30, "nudge": 9}})),
            ("kalah", json!({"atoms": 1, "max_atoms": 3})),
            ("nim", json!({"atoms": 8, "rates": {"copy": 0, "one_point": 0, "two_point": 0, "uniform": 0}})),
        ],
        "patterns" => vec![
            ("go,size=3", json!({"variation": {"spread": 8, "step": 8}})),
            ("tictactoe", json!({"program": true, "variation": {"spread": 1}})),
        ],
        _ => panic!("add cases for the kind `{kind}`"),
    }
}

struct Case {
    /// What a failure calls the case.
    name: String,
    kind: Kind,
    arena: Arc<dyn AnyGame>,
    representation: Box<dyn Representation>,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for &kind in KINDS {
        let all_settings = settings_for(kind.name);
        assert!(!all_settings.is_empty(), "add cases for the kind `{}`", kind.name);
        for (game, settings) in all_settings {
            let name = format!("{} on {game} with {settings}", kind.name);
            let arena = GameCatalogue::default().find(game, Path::new(""), true).unwrap();
            let blueprint = Blueprint { game: arena.description(), settings, start: None };
            let representation = (kind.species)(blueprint).unwrap_or_else(|error| panic!("{name}: {error}"));
            cases.push(Case { name, kind, arena, representation });
        }
    }
    cases
}

impl Case {
    fn file_text(&self, model: &dyn Model, lookahead: Lookahead) -> String {
        PlayerFile::new(model, self.arena.description(), lookahead).into_json()
    }

    /// Checks that genes are admitted, and that their model loads from what it saves and saves the same again.
    fn check_genes(&self, genes: &Genes, operator: &str) {
        let name = format!("{}, after {operator}", self.name);
        let game = self.arena.description();
        assert!(self.representation.admits(genes), "{name}: {genes:?}");
        let model = self.representation.express(genes);
        assert_eq!(model.kind(), self.kind.name, "{name}");
        let saved = model.save(game);
        let loaded = (self.kind.load)(saved.clone(), game).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(loaded.save(game).to_string(), saved.to_string(), "{name}");
    }

    /// Checks that two agents rate and choose alike all through a random game.
    fn check_same_play(&self, one: &Agent, other: &Agent, rng: &mut Rng) {
        let arena = &self.arena;
        let mut position = arena.position(&Line::default()).unwrap();
        while position.turn() != Turn::Over && position.history().len() < arena.description().ply_cap {
            let line = position.line();
            let ratings = |agent: &Agent| {
                let rated = arena.rate_moves(line, agent, Cancel::never()).unwrap();
                rated.iter().map(|rated| (rated.chosen, rated.rank.to_bits())).collect::<Vec<_>>()
            };
            assert_eq!(ratings(one), ratings(other), "{}", self.name);
            let choice = |agent: &Agent| arena.choose(line, agent, &mut rng.clone()).unwrap();
            assert_eq!(choice(one), choice(other), "{}", self.name);
            let next = arena.choose(line, Agent::random(), rng).unwrap().unwrap();
            position.play(next).unwrap();
        }
    }
}

#[test]
fn a_player_file_gives_back_the_same_player() {
    for case in cases() {
        let name = &case.name;
        let mut rng = Stream::new(1).rng();
        for depth in [1, 1, 1, 2] {
            let lookahead = Lookahead { depth, ..Lookahead::default() };
            let mut genes = case.representation.random(&mut rng);
            case.representation.mutate(&mut genes, &mut rng);
            let model = case.representation.express(&genes);
            let text = case.file_text(&*model, lookahead);

            let file = PlayerFile::parse(&text).unwrap();
            let arena =
                file.load_game(&GameCatalogue::default(), &mut base::Options::split(&file.game).1).unwrap();
            let game = arena.description();
            let loaded_lookahead = file.lookahead();
            let (loaded, warning) =
                file.load_model(KINDS, game).unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(warning, None, "{name}");
            assert_eq!(case.file_text(&*loaded, loaded_lookahead), text, "{name}");
            assert_eq!(loaded.describe(game), model.describe(game), "{name}");
            case.check_same_play(&agent(&model, lookahead), &agent(&loaded, loaded_lookahead), &mut rng);
        }
    }
}

#[test]
fn operators_keep_genes_valid() {
    const POPULATION: usize = 4;
    for case in cases() {
        let representation = &case.representation;
        let mut rng = Stream::new(2).rng();
        let mut population = Vec::new();
        for _ in 0..POPULATION {
            let genes = representation.random(&mut rng);
            case.check_genes(&genes, "random");
            population.push(genes);
        }
        for _ in 0..200 {
            let first = rng.pick(&population);
            let second = rng.pick(&population);
            let mut child = representation.cross(first, second, &mut rng);
            case.check_genes(&child, "cross");
            representation.mutate(&mut child, &mut rng);
            case.check_genes(&child, "mutate");
            population[rng.below(POPULATION)] = child;
        }
    }
}
