//! Rules that are written out as Luau, in a plain interpreter, against the same rules in playbreed.

use base::{Options, Stream};
use games::{Cell, Game, Turn, conformance};
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, ObjectLike, Table, Value};
use playbreed_luau::{LuauGame, rules_as_luau};

use crate::lockstep::rules;

fn call<R: FromLuaMulti>(rules: &Table, name: &str, arguments: impl IntoLuaMulti) -> R {
    rules.call_function(name, arguments).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// Makes random moves in both, each after another move from the same state, as a search would.
fn compare(source: &str, options: &str, plies: usize) {
    let game = LuauGame::load("test.luau", source, &mut Options::split(options).1, false).unwrap();
    let about = game.description();
    let lua = Lua::new();
    // A global that the code sets is then an error.
    lua.globals().set_readonly(true);
    let rules: Table = lua.load(rules_as_luau(about).unwrap() + "return rules").eval().unwrap();
    let mut rng = Stream::new(1).rng();
    let (mut ours, mut theirs) = (game.start(), call::<Table>(&rules, "start", ()));
    for ply in 0..plies {
        let (turn, viewer) = match game.turn(&ours) {
            Turn::Seat(seat) => (seat.to_string(), if about.has_secrets() { seat } else { 0 }),
            Turn::Chance => ("dice".to_owned(), 0),
            Turn::Over => ("over".to_owned(), 0),
        };
        let scores = game.scores(&ours)[..about.seats.len()].to_vec();
        let seen: (String, Vec<Cell>, Vec<f64>, Option<usize>) = (
            call(&rules, "turn", &theirs),
            call(&rules, "cells", &theirs),
            call(&rules, "scores", &theirs),
            call(&rules, "roller", &theirs),
        );
        let expected = (turn, conformance::view(&game, &ours, viewer), scores, game.roller(&ours));
        assert_eq!(seen, expected, "ply {ply} of {source}");
        if game.turn(&ours) == Turn::Over {
            (ours, theirs) = (game.start(), call(&rules, "start", ()));
            continue;
        }
        let moves: Vec<Value> = call(&rules, "moves", &theirs);
        let mut numbers = Vec::new();
        game.moves(&ours, &mut numbers);
        assert_eq!(moves.len(), numbers.len(), "ply {ply} of {source}");
        let [chosen, decoy] = [(); 2].map(|()| rng.below(moves.len()));
        let name: String = call(&rules, "name", (&theirs, &moves[chosen]));
        assert_eq!(name, game.move_name(&ours, numbers[chosen]), "ply {ply} of {source}");
        if game.turn(&ours) == Turn::Chance {
            let odds: f64 = call(&rules, "odds", (&theirs, &moves[chosen]));
            assert_eq!(odds, game.odds(&ours, numbers[chosen]), "ply {ply} of {source}");
        }
        call::<Table>(&rules, "after", (&theirs, &moves[decoy]));
        theirs = call(&rules, "after", (&theirs, &moves[chosen]));
        game.play(&mut ours, numbers[chosen]);
    }
    game.take_fault().unwrap();
}

#[test]
fn every_rules_file_of_the_project_plays_the_same_without_playbreed() {
    for file in crate::rules_files() {
        compare(&std::fs::read_to_string(file).unwrap(), "", 300);
    }
    for source in [
        include_str!("../../../../tests/cases/rules/board-of-rows.luau"),
        include_str!("../../../../tests/cases/rules/move-holds-a-piece.luau"),
        include_str!("../../../../tests/cases/rules/shared-table.luau"),
    ] {
        compare(source, "", 300);
    }
}

#[test]
fn constants_keep_their_identity_and_templates_do_not() {
    let source = "
        export type Phase = { name: string }
        local DAY, NIGHT, UP, DOWN, START = {}, {}, { step = 1 }, { step = 2 }, { 0, 0 }
        STEPS = option('steps', 5)
        function is_day(state) return state.phase == DAY end
        local game = { seats = 1, counts = { { name = 'tally', length = 2, max = 99 } } }
        function game.start() return { n = 0, phase = DAY, tally = START } end
        function game.turn(state) return if state.n == STEPS then 'over' else 1 end
        function game.moves(state) return { UP, { way = DOWN }, function() state.tally[1] += 7 end } end
        function game.play(state, move)
            state.n += 1
            if type(move) == 'function' then move() return end
            if move == UP or move.way == DOWN then state.tally[1] += 1 end
            if is_day(state) or state.phase == NIGHT then state.tally[2] += 1 end
            state.phase = if is_day(state) then NIGHT else DAY
        end
        function game.scores(state) return { state.tally[2] } end
        return game -- The end.";
    compare(source, "test,steps=9", 100);
}

#[test]
fn a_file_may_be_one_expression_and_names_may_be_anything() {
    let name = r#"function game.move_name(s, m) return ` a b,"é\u{a0}\t{m}{("x"):rep(s.n * 4)} ` end"#;
    compare(&format!("(function() {} end)()", rules(name, "")), "", 30);
}

#[test]
fn a_built_in_game_is_refused() {
    let game = games::Description::new("nim", Vec::new(), games::Contents::counts(Vec::new()), 9);
    assert!(rules_as_luau(&game).unwrap_err().to_string().contains("Write its rules in Luau"));
}
