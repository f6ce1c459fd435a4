//! Pattern policies on the boards of several games, against the rules and against known values.

use std::path::Path;
use std::sync::Arc;

use base::{Cancel, Stream};
use games::Turn;
use games::position::Line;
use playbreed_arena::{AnyGame, GameCatalogue};
use search::patterns::{Example, PatternPolicy, Tuning, Vocabulary};
use search::{Agent, Effort, Lookahead, Policy};

fn game(spec: &str) -> Arc<dyn AnyGame> {
    GameCatalogue::default()
        .find(spec, Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples")), true)
        .unwrap()
}

/// A policy whose weights are 0 but for those of some named features.
fn policy(game: &dyn AnyGame, named: &[(&str, f32)]) -> PatternPolicy {
    let vocabulary = Vocabulary::of(game.description()).unwrap();
    let mut weights = vec![0.0; vocabulary.shape_features().end];
    for (name, weight) in named {
        weights[vocabulary.names.iter().position(|known| known == name).unwrap()] = *weight;
    }
    let tuning = Tuning {
        shape_sharpness: 1.0,
        feature_sharpness: 1.0,
        prior_sharpness: 1.0,
        exploration: 0.4,
        bias: 0.2,
        rave_equivalence: 1000.0,
        rave_visits: 8.0,
        rave_value: 0.5,
        offsets: vec![0.0; vocabulary.families.len()],
    };
    PatternPolicy::new(Arc::new(vocabulary), weights, Vec::new(), None, tuning)
}

fn line(game: &dyn AnyGame, moves: &str) -> Line {
    let mut position = game.position(&Line::default()).unwrap();
    for name in moves.split_whitespace() {
        let (chosen, _) = position.legal().unwrap().into_iter().find(|(_, legal)| legal == name).unwrap();
        position.play(chosen).unwrap();
    }
    position.line().clone()
}

fn example(game: &dyn AnyGame, policy: &PatternPolicy, line: &Line) -> Example {
    let mut example = Example::default();
    game.with_patterns(line, policy, &mut |board| example = board.example()).unwrap();
    example
}

#[test]
fn a_board_that_is_played_on_has_the_features_of_a_new_one() {
    for spec in [
        "hex.luau,size=5,swap=true",
        "connect4",
        "connect4.luau",
        "othello",
        "ultimate.luau",
        "breakthrough.luau",
    ] {
        let game = &*game(spec);
        let policy = &policy(game, &[]);
        for trial in 0..3 {
            let mut rng = Stream::new(trial).rng();
            let mut so_far = Line::default();
            let mut play = |board: &mut dyn search::PatternBoard| {
                while let Some(chosen) = game.choose(&so_far, Agent::random(), &mut rng).unwrap() {
                    let (kept, fresh) = (board.example(), example(game, policy, &so_far));
                    assert_eq!(
                        (kept.moves, kept.features, kept.placings),
                        (fresh.moves, fresh.features, fresh.placings),
                        "{spec}"
                    );
                    assert!(board.play(chosen));
                    so_far.moves.push(chosen);
                }
                assert_eq!(board.mover(), None);
            };
            game.with_patterns(&Line::default(), policy, &mut play).unwrap();
        }
    }
}

/// The second seat of Hex sees the board mirrored in its diagonal, and Go is the same under any turn of the board.
#[test]
fn positions_that_are_alike_give_their_moves_the_same_features() {
    let features_of = |spec: &str, moves: &str, wanted: &str| {
        let game = &*game(spec);
        let chosen = line(game, &format!("{moves} {wanted}")).moves.pop().unwrap();
        let example = example(game, &policy(game, &[]), &line(game, moves));
        let place = example.moves.iter().position(|&offered| offered == chosen).unwrap() as u32;
        example
            .features
            .into_iter()
            .filter(|&(index, _)| index == place)
            .map(|(_, feature)| feature)
            .collect::<Vec<_>>()
    };
    assert_eq!(features_of("go", "C3 D3 D4", "C2"), features_of("go", "G3 G4 F4", "H3"));
    assert_eq!(features_of("hex.luau", "g7 b2", "c1"), features_of("hex.luau", "g1 g7 b2", "a3"));
    assert_ne!(features_of("hex.luau", "g7 b2", "c1"), features_of("hex.luau", "g7 b2", "a3"));
}

#[test]
fn priors_are_a_softmax_of_the_weights() {
    let game = &*game("go,size=3");
    let policy = policy(game, &[("1 right from the last move", 3f32.ln()), ("places no stone", -30.0)]);
    let mut priors = Vec::new();
    game.with_patterns(&line(game, "B2"), &policy, &mut |board| priors = board.priors()).unwrap();
    for (chosen, prior) in priors {
        // The odd cells are beside the centre, and the ninth move is the pass.
        let expected = [1.0 / 16.0, 3.0 / 16.0][chosen as usize % 2] * f32::from(chosen < 9);
        assert!((prior - expected).abs() < 0.001, "{chosen}: {prior}");
    }
}

/// O has two cells left, and c3 is beside the last move.
#[test]
fn playouts_draw_moves_in_proportion_to_their_factors() {
    let game = &*game("tictactoe");
    let position = line(game, "b2 b1 c1 a3 a2 c2 b3");
    assert_eq!(game.position(&position).unwrap().turn(), Turn::Seat(1));
    let policy = policy(game, &[("1 right from the last move", 3f32.ln())]);
    let mut ownership = Vec::new();
    let mut rng = Stream::new(1).rng();
    game.with_patterns(&position, &policy, &mut |board| ownership = board.ownership(20_000, &mut rng))
        .unwrap();
    assert!((ownership[8][1] - 0.75).abs() < 0.01 && (ownership[0][1] - 0.25).abs() < 0.01, "{ownership:?}");
}

#[test]
fn the_search_finds_the_only_move_that_holds_the_draw() {
    let game = &*game("tictactoe");
    let agent = Agent::new(Policy::from_patterns(Arc::new(policy(game, &[]))), Lookahead::default());
    for seed in 0..10 {
        assert_eq!(game.choose(&line(game, "a1"), &agent, &mut Stream::new(seed).rng()).unwrap(), Some(4));
    }
}

#[test]
fn stopping_early_never_changes_the_choice() {
    let game = &*game("go,size=5");
    let policy = policy(game, &[]);
    let mut check = |board: &mut dyn search::PatternBoard| {
        for seed in 0..20 {
            let choice = |rates_moves| {
                let rng = &mut Stream::new(seed).rng();
                board.search(Effort::simulations(300), 0.0, rates_moves, rng, Cancel::never()).analysis.choice
            };
            assert_eq!(choice(false), choice(true));
        }
    };
    game.with_patterns(&line(game, "C3 C2"), &policy, &mut check).unwrap();
}
