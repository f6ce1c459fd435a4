use serde_json::json;

use crate::replay::with_cases;
use crate::sandbox::{QUICK, Sandbox, succeeded};

fn is_legal(sandbox: &Sandbox, sgf: &str, point: &str) -> bool {
    sandbox.write("game.sgf", sgf);
    sandbox.json("replay go game.sgf")["legal"].as_array().unwrap().contains(&json!(point))
}

#[test]
fn a_ko_may_not_be_retaken_at_once_and_suicide_is_illegal() {
    let sandbox = Sandbox::new();
    let ko = "(;SZ[9]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb]";
    assert!(!is_legal(&sandbox, &format!("{ko})"), "B8"));
    assert!(!is_legal(&sandbox, &format!("{ko})"), "A9"));
    assert!(is_legal(&sandbox, &format!("{ko};W[ii];B[hh])"), "B8"));
}

#[test]
fn a_triple_ko_may_not_come_full_circle() {
    let sandbox = Sandbox::new();
    let kos =
        "(;SZ[9]AB[ba][ab][bc][bd][ae][bf][bg][ah][bi][ce]AW[ca][db][cc][cd][de][cf][cg][dh][ci][bb][bh]";
    let round = ";B[cb];W[be];B[ch];W[bb];B[ce]";
    assert!(!is_legal(&sandbox, &format!("{kos}{round})"), "B2"));
    assert!(is_legal(&sandbox, &format!("{kos}{round};W[ii];B[ia])"), "B2"));
}

#[test]
fn sending_two_may_not_return_one() {
    let sandbox = Sandbox::new();
    // Black adds a second stone, White takes both, and taking one back would restore the first position.
    let sent = "(;SZ[9]AB[ba][cb][da]AW[ab][bb];B[aa];W[ca]";
    assert!(!is_legal(&sandbox, &format!("{sent})"), "B9"));
    assert!(is_legal(&sandbox, &format!("{sent};B[ii];W[hh])"), "B9"));
}

#[test]
fn area_counts_and_the_board_shows_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "game.sgf",
        "(;GM[1]SZ[5]KM[0,5]C[a \\] b (;]AB[ba:be]AddWhite[da:de]\r\n;B[](;W[tt])(;W[cc]))",
    );
    let end = sandbox.json("replay go game.sgf");
    assert_eq!((&end["over"], &end["scores"]), (&json!(true), &json!([10, 10.5])));
    assert!(sandbox.text("replay go game.sgf").contains("5  x  X  .  O  o"));
    sandbox.refuses("replay go,size=9 game.sgf", &["SZ[5]", "line 1, column 8"]);
}

#[test]
fn a_broken_sgf_names_the_place() {
    let sandbox = Sandbox::new();
    for (sgf, phrases) in [
        ("(;SZ[9]\n;B[aa", &["line 2, column 3", "never closed"]),
        ("(;SZ[9];B[aa]", &["line 1", "`)` is missing"]),
        ("(;SZ[9];B[aa]\n;W[aa])", &["line 2, column 2", "move 2"]),
        ("(;SZ[9];B[zz])", &["column 9", "off the 9x9"]),
        ("(;SZ[9];B;W[aa])", &["column 9", "needs a value"]),
    ] {
        sandbox.write("bad.sgf", sgf);
        sandbox.refuses("replay go bad.sgf", phrases);
    }
    sandbox.write("deep.sgf", "(;".repeat(100_000) + &")".repeat(100_000));
    assert_eq!(sandbox.json("replay go deep.sgf")["to_move"], 0);
}

#[test]
fn recorded_sgf_replays_as_the_plain_record_does() {
    let sandbox = Sandbox::new();
    for game in ["go,size=7,komi=3", "othello"] {
        for file in ["games.sgf", "games.txt"] {
            sandbox.text(&format!("match {game} random greedy --games 4 --record {file}"));
        }
        let replay = |file: &str| sandbox.json(&format!("replay {game} {file} --number 3"));
        assert_eq!(replay("games.sgf"), replay("games.txt"));
    }
    sandbox.refuses("match nim random random --record nim.sgf", &["go and othello"]);
}

#[test]
fn the_engine_speaks_gtp() {
    let dialogue = [
        ("1 protocol_version # a comment", "=1 2"),
        ("boardsize 25", "? unacceptable size"),
        ("boardsize 5\r", "= "),
        ("komi 0.5", "= "),
        ("undo", "? cannot undo"),
        ("play B c3", "= "),
        ("2\tplay black C4", "=2 "),
        ("play w c3", "? illegal move"),
        ("play green c3", "? syntax error"),
        ("3 nonsense", "?3 unknown command"),
        ("play w a1", "= "),
        ("final_score", "= B+0.5"),
        ("undo", "= "),
        ("final_score", "= B+24.5"),
        ("time_left b 30 0", "= "),
        ("known_command undo", "= true"),
        ("quit", "= "),
    ];
    let input: String = dialogue.iter().map(|(line, _)| format!("{line}\n\n# nothing\n")).collect();
    let expected: String = dialogue.iter().map(|(_, reply)| format!("{reply}\n\n")).collect();
    let sandbox = Sandbox::new();
    assert_eq!(succeeded(sandbox.run("engine go random", &input)), expected);

    let listed = succeeded(sandbox.run("engine go random", "list_commands\n"));
    let bare: String =
        listed[2..].lines().filter(|&name| name != "quit").map(|name| format!("{name}\n")).collect();
    assert!(!succeeded(sandbox.run("engine go random", &bare)).contains("unknown"));
}

/// Checks the engine's reply to each command.
#[track_caller]
fn converse(sandbox: &Sandbox, game: &str, dialogue: &[(&str, &str)]) {
    let input: String = dialogue.iter().map(|(command, _)| format!("{command}\n")).collect();
    let output = succeeded(sandbox.run(&format!("engine {game} greedy --seed 1"), &input));
    let replies: Vec<&str> = output.split_terminator("\n\n").map(str::trim_end).collect();
    assert_eq!(replies, dialogue.iter().map(|&(_, reply)| reply).collect::<Vec<_>>());
}

#[test]
fn the_engine_knows_a_tournaments_commands() {
    let sandbox = with_cases();
    let output = sandbox.run("engine go greedy", &sandbox.read("tournament.gtp"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("there is no file or folder x.sgf"));
    let text = succeeded(output);
    let replies: Vec<&str> = text.split_terminator("\n\n").map(str::trim_end).collect();
    assert_eq!(replies[3..7], ["= C3 G7", "? board not empty", "? board not empty", "="]);
    assert!(replies[7].starts_with("= ") && replies[7].len() == 4, "{text}");
    assert_eq!(replies[8..], ["? cannot load file", "= Go", "? unsupported game"]);
    let dialogue = [
        ("set_game Othello", "="),
        ("known_command fixed_handicap", "= false"),
        ("fixed_handicap 2", "? unknown command"),
    ];
    converse(&sandbox, "othello", &dialogue);
}

#[test]
fn fixed_handicaps_are_those_of_the_specification() {
    let invalid = "? invalid number of stones";
    for (size, count, reply) in [
        (19, 3, "= D4 Q16 D16"),
        (19, 5, "= D4 Q16 D16 Q4 K10"),
        (19, 6, "= D4 Q16 D16 Q4 D10 Q10"),
        (19, 9, "= D4 Q16 D16 Q4 D10 Q10 K4 K16 K10"),
        (13, 7, "= D4 K10 D10 K4 D7 K7 G7"),
        (9, 8, "= C3 G7 C7 G3 C5 G5 E3 E7"),
        (7, 4, "= C3 E5 C5 E3"),
        (19, 10, invalid),
        (19, 1, invalid),
        (10, 5, invalid),
        (7, 5, invalid),
        (6, 2, invalid),
    ] {
        let command = format!("fixed_handicap {count}");
        converse(
            &Sandbox::new(),
            &format!("go,size={size}"),
            &[(&command, reply), ("undo", "? cannot undo")],
        );
    }
}

#[test]
fn free_handicaps_are_checked_and_placed() {
    let sandbox = Sandbox::new();
    converse(
        &sandbox,
        "go,size=5,komi=0.5",
        &[
            ("set_free_handicap C3", "? bad vertex list"),
            ("set_free_handicap C3 c3", "? bad vertex list"),
            ("set_free_handicap C3 pass", "? bad vertex list"),
            ("set_free_handicap C3 T19", "? bad vertex list"),
            ("set_free_handicap C3 tengen", "? syntax error"),
            ("place_free_handicap two", "? syntax error"),
            ("place_free_handicap 25", "? invalid number of stones"),
            ("set_free_handicap C3 c4 A1", "="),
            ("play w c3", "? illegal move"),
            ("play w e5", "="),
            ("final_status_list alive", "= E5\nC4 C3\nA1"),
            ("final_status_list seki", "="),
            ("final_status_list asleep", "? syntax error"),
            ("undo", "="),
            ("undo", "? cannot undo"),
            ("final_score", "= B+24.5"),
        ],
    );
    let text = succeeded(sandbox.run("engine go greedy --seed 1", "place_free_handicap 12\nall_legal b\n"));
    let replies: Vec<Vec<&str>> =
        text.split_terminator("\n\n").map(|reply| reply.split(' ').skip(1).collect()).collect();
    assert_eq!((replies[0].len(), replies[1].len()), (12, 81 - 12));
    assert!(replies[0].iter().all(|stone| !replies[1].contains(stone)), "{text}");
}

#[test]
fn cleaning_up_captures_before_it_passes() {
    let sandbox = Sandbox::new();
    sandbox.write("dead.sgf", "(;SZ[3]KM[0]AB[aa:cb][ac]AW[cc]AE[aa][ca];B[];W[])");
    let dialogue = [
        ("loadsgf dead.sgf", "="),
        ("kgs-genmove_cleanup b", "= B1"),
        ("kgs-genmove_cleanup b", "= pass"),
        ("final_score", "= B+9"),
    ];
    converse(&sandbox, "go", &dialogue);
}

#[test]
fn loadsgf_sets_the_size_the_komi_and_the_history() {
    let sandbox = with_cases();
    sandbox.write("bad.sgf", "(;SZ[9];B[aa];W[aa])");
    converse(
        &sandbox,
        "go",
        &[
            ("loadsgf fox-km375.sgf 3", "="),
            ("final_status_list alive", "= Q4\nD3"),
            ("final_score", "= W+7.5"),
            ("loadsgf bad.sgf", "? cannot load file"),
            ("loadsgf fox-km375.sgf last", "? syntax error"),
            ("undo", "="),
            ("final_score", "= B+353.5"),
            ("undo", "="),
            ("undo", "? cannot undo"),
            ("loadsgf suicide-nz.sgf 999", "="),
            ("final_score", "= W+10"),
        ],
    );
}

#[test]
fn our_engine_plays_as_an_outside_player() {
    let sandbox = Sandbox::new();
    for game in ["go,size=5", "othello", "kalah"] {
        let name = game.split(',').next().unwrap();
        let engine = format!("gtp:{}␣engine␣{name}␣greedy", env!("CARGO_BIN_EXE_playbreed"));
        assert_eq!(
            sandbox.json(&format!("match {game} {engine} random --games 6"))["incidents"],
            json!([{}, {}])
        );
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_misbehaves_is_counted_and_killed() {
    let sandbox = Sandbox::new();
    let script =
        "while read -r line; do case $line in genmove*) eval \"$1\";; *) printf '=\\n\\n';; esac; done";
    sandbox.write("engine.sh", script);
    for (deed, incident) in [
        ("exit", "crashed"),
        ("sleep␣60␣&␣echo␣$!␣>␣pid;␣wait", "ran out of time"),
        ("echo␣=␣resign;␣echo", "resigned"),
        ("echo␣=␣Z99;␣echo", "played an illegal move"),
        ("yes", "flooded its output"),
        ("yes␣|␣head␣-c␣3000000␣>&2;␣echo␣=␣resign;␣echo", "flooded its error stream"),
    ] {
        let result =
            sandbox.json(&format!("match go gtp:sh␣engine.sh␣'{deed}',timeout=2 random --games 1 --seat 0"));
        assert_eq!(
            (&result["forfeits"], &result["incidents"][0][incident]),
            (&json!([1, 0]), &json!(1)),
            "{result}"
        );
    }
    let status = std::fs::read_to_string(format!("/proc/{}/stat", sandbox.read("pid").trim()));
    assert!(status.is_err() || status.unwrap().contains(") Z"));
    sandbox.fails(1, "match go gtp:no-such-engine random", &["cannot start"]);
    sandbox.fails(1, "rate go gtp:false random", &["cannot start"]);
}

#[test]
fn a_recipe_starts_no_program_unasked() {
    let sandbox = Sandbox::new();
    let engine = format!("gtp:{} engine nim random", env!("CARGO_BIN_EXE_playbreed"));
    sandbox
        .write("mine.toml", format!("game = 'nim'\ngenome.kind = 'bits'\nverdict.opponents = ['{engine}']"));
    let evolve = format!("evolve mine.toml --generations 1 --out run {QUICK}");
    sandbox.refuses(&evolve, &["line 3", "--allow-engines"]);
    sandbox.text(&format!("{evolve} --allow-engines"));
    sandbox.refuses("resume run", &["--allow-engines"]);
    assert!(sandbox.text("show run").contains("gtp:"));
}

#[test]
fn every_genome_plays_go_and_registers_play_other_games() {
    let sandbox = Sandbox::new();
    let kinds = ["ntuple", "weights", "trees", "critter"].map(|kind| ("go,size=5", kind));
    for (index, (game, kind)) in
        kinds.into_iter().chain(["connect4", "kalah"].map(|game| (game, "registers"))).enumerate()
    {
        sandbox.write(
            "any.toml",
            format!("game = '{game}'\ngenome.kind = '{kind}'\noptimiser.population = 6\nverdict.sims = 0"),
        );
        assert_eq!(
            sandbox.json(&format!("evolve any.toml --generations 2 --out {index} {QUICK}"))["generations"],
            2
        );
    }
    assert!(sandbox.text("show 4").contains("dead"));
}

#[test]
fn the_page_of_functions_is_current() {
    let (path, page) = (
        concat!(env!("CARGO_MANIFEST_DIR"), "/docs/register-functions.md"),
        genomes::registers::reference_page(),
    );
    if std::env::var_os("PLAYBREED_UPDATE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == page,
        "run this test with PLAYBREED_UPDATE=1"
    );
}
