//! The recipe `general`, the genome `network`, and learning with replay.

use crate::own_games::{SMALL, with_games};
use crate::sandbox::{QUICK, Sandbox, succeeded};

#[test]
fn it_suits_any_game_and_goes_by_no_name() {
    let sandbox = with_games();
    for game in ["othello", "kalah", "nim", "go,size=5"] {
        let evolve = format!("evolve general --set game={game} --generations 6 --out {game} {QUICK} {SMALL}");
        assert_eq!(
            sandbox.json(&format!("{evolve} --set learning.games=100"))["verdict"]["improved"],
            true,
            "{game}"
        );
    }
    sandbox.write("2048.luau", sandbox.read("dice.luau"));
    assert_eq!(
        sandbox.text("recipes 2048.luau").replace("2048.luau", "dice.luau"),
        sandbox.text("recipes dice.luau")
    );
}

#[test]
fn it_picks_the_genome_and_its_inputs_from_the_game() {
    let sandbox = with_games();
    let has =
        |game: &str, line: &str| sandbox.text(&format!("recipes {game}")).contains(&format!("\n{line}"));
    assert!(has("dice.luau", "kind = \"network\"") && has("dice.luau", "afterstates = true"));
    assert!(has("quarry.luau", "kind = \"ntuple\""));
    sandbox.write(
        "plain.luau",
        sandbox.read("connect4.luau").replace("symmetries = { \"left-right\" }", "symmetries = {}"),
    );
    assert!(
        has("plain.luau", "board_symmetries = [\"left-right\"]\n")
            && !has("connect4.luau", "board_symmetries")
    );
    // Only where no cell shows the running score is it an input of its own.
    assert!(has("quarry.luau", "lead = ") && !has("dice.luau", "lead = ") && !has("grid.luau", "lead = "));
}

#[test]
fn it_finds_the_unused_cells_and_the_regions_that_are_not_declared() {
    let sandbox = with_games();
    sandbox.write("checkers.luau", include_str!("../../examples/checkers.luau"));
    sandbox.write("ultimate.luau", include_str!("../../examples/ultimate.luau"));
    let list = |game: &str, key: &str| -> Vec<String> {
        let recipe = sandbox.text(&format!("recipes {game}"));
        let line = recipe.lines().find_map(|line| line.strip_prefix(&format!("{key} = ")));
        serde_json::from_str(line.unwrap_or("[]")).unwrap()
    };
    let name = |column: usize, row: usize| format!("{}{}", char::from(b'a' + column as u8), row + 1);

    let light_squares = (0..64).filter(|cell| (cell / 8 + cell % 8) % 2 == 0);
    assert_eq!(
        list("checkers.luau", "unused"),
        Vec::from_iter(light_squares.map(|cell| name(cell % 8, cell / 8)))
    );
    let fixed =
        "evolve checkers.luau --generations 1 --out fixed --set genome.evolution=false --set verdict.games=2";
    sandbox.text(&format!("{fixed} --set verdict.sims=0"));
    assert!(sandbox.read("fixed/recipe.toml").contains("blocks 3x4"));
    sandbox.write("dots.luau", include_str!("../../examples/dots.luau"));
    let has_large_blocks = |game| list(game, "tuples").iter().any(|entry| entry.starts_with("blocks 4x"));
    assert!(has_large_blocks("dots.luau") && !has_large_blocks("dots.luau,across=5,down=5"));

    let small_board = |board: usize| {
        Vec::from_iter((0..9).map(|spot| name(board % 3 * 3 + spot % 3, board / 3 * 3 + spot / 3))).join(" ")
    };
    let tuples = list("ultimate.luau", "tuples");
    assert_eq!(tuples[2..11], Vec::from_iter((0..9).map(small_board)));
    assert_eq!(
        tuples[11..],
        Vec::from_iter((0..9).map(|board| format!("{} target={}", small_board(board), board + 1)))
    );

    // The top rows of a tall board are only rare, and the height of a column is no outcome of it.
    sandbox.write("towers.luau", include_str!("../games/towers.luau"));
    assert!(list("towers.luau", "unused").is_empty());
    assert_eq!(list("towers.luau", "tuples"), ["cells", "lines 4", "blocks 2x3", "blocks 3x2", "crossed"]);
}

#[test]
fn rounds_grow_for_several_kinds_of_piece_where_there_is_room() {
    let sandbox = with_games();
    sandbox.write("checkers.luau", include_str!("../../examples/checkers.luau"));
    let growth = |arguments: &str, run: &str| {
        let brief = "--generations 1 --set learning.games=2 --set verdict.games=2 --set verdict.sims=0";
        sandbox.text(&format!("evolve {arguments} {brief} --out {run}"));
        sandbox.read(&format!("{run}/recipe.toml")).contains("growth = 5")
    };
    assert!(growth("checkers.luau", "alone"));
    assert!(!growth("connect4.luau", "one-kind"));
    assert!(!growth("checkers.luau --islands 30", "islands"));
}

#[test]
fn families_leave_out_unused_cells_and_may_cross_one_count() {
    let sandbox = with_games();
    sandbox.write("towers.luau", include_str!("../games/towers.luau"));
    let evolve = format!("evolve towers.luau --generations 1 {QUICK} {SMALL} --set genome.symmetric=false");
    let tuples_with_a1 = |run: &str, settings: &str| -> Vec<String> {
        sandbox.text(&format!("{evolve} --out {run} --set genome.unused=['a1'] {settings}"));
        let champion: serde_json::Value =
            serde_json::from_str(&sandbox.read(&format!("{run}/champion.json"))).unwrap();
        let images =
            champion["genome"]["shape"]["tuples"].as_array().unwrap().iter().map(|tuple| &tuple["images"][0]);
        images
            .filter(|cells| cells.as_array().unwrap().contains(&0.into()))
            .map(ToString::to_string)
            .collect()
    };
    assert_eq!(
        tuples_with_a1("families", "--set genome.tuples=['cells','pairs','crossed␣height_1']"),
        ["[0]"]
    );
    assert_eq!(tuples_with_a1("listed", "--set genome.tuples=['a1␣b1']"), ["[0,1]"]);
    // The first height is crossed with the 79 other cells of the board, and with the four other heights.
    sandbox.text(&format!(
        "{evolve} --out crossed --set genome.bands=20 --set genome.tuples=['crossed␣height_1']"
    ));
    assert!(sandbox.text("show crossed").contains("network of 84 tuples"));
    sandbox.refuses(&format!("{evolve} --set genome.unused=['z9']"), &["genome.unused", "z9"]);
    sandbox.refuses(&format!("{evolve} --set genome.tuples=['crossed␣heigth_1']"), &["height_1"]);
}

#[test]
fn a_blank_player_expects_an_even_share() {
    let sandbox = with_games();
    for kind in ["network", "ntuple"] {
        let evolve =
            format!("evolve dice.luau,seats=4 --set genome.kind={kind} --generations 1 --out {kind}");
        sandbox.text(&format!("{evolve} {QUICK} {SMALL}"));
        let player = playbreed::Playbreed::new().load_player(sandbox.path(kind)).unwrap();
        let value = player.rate_moves(&player.start().unwrap()).unwrap()[0].value;
        assert!((value + 0.5).abs() < 0.01, "{kind} gives {value}");
    }
}

#[test]
fn a_run_is_the_same_on_any_threads_without_simd_and_after_a_resume() {
    let sandbox = with_games();
    for (index, (game, kind)) in
        [("dice.luau,target=20,seats=3", "network"), ("quarry.luau", "network"), ("reroll.luau", "ntuple")]
            .into_iter()
            .enumerate()
    {
        let evolve = format!("evolve {game} --set genome.kind={kind} {QUICK} {SMALL}");
        sandbox.text(&format!("{evolve} --generations 7 --threads 3 --out whole{index}"));
        let mut portable =
            sandbox.command(&format!("{evolve} --generations 4 --threads 1 --out parts{index}"));
        succeeded(portable.env("PLAYBREED_SIMD", "off").output().unwrap());
        sandbox.text(&format!("resume parts{index} --generations 7"));
        let champion = |run: &str| sandbox.read(&format!("{run}{index}/champion.json"));
        assert!(champion("whole") == champion("parts"), "{game}");
        assert!(champion("whole").contains(kind));
    }
}

#[test]
fn a_network_is_bred_without_learning() {
    let sandbox = Sandbox::new();
    for optimiser in ["es", "cma", "ga"] {
        let bred = format!("--set genome.kind=network --set learning=false --set optimiser.kind={optimiser}");
        let against = "--set contest.kind=fixed --set contest.games=20";
        sandbox.text(&format!(
            "evolve general --set game=tictactoe {bred} {against} --generations 30 --out {optimiser} {QUICK}"
        ));
        let score = |player: &str| sandbox.score(&format!("tictactoe {player} random --games 2000"));
        assert!(score(optimiser) > 0.8, "{optimiser} scores {}", score(optimiser));
    }
}

#[test]
fn the_running_score_teaches_what_no_cell_shows() {
    let sandbox = with_games();
    // In one round, with the die as the score so far, rolling again gives up points that only the score shows.
    let rules = sandbox.read("reroll.luau").replace("state.round == 3", "state.round == 1");
    let rules = rules.replace("state.score += state.die * points", "");
    sandbox.write("swap.luau", rules.replace("state.die = face", "state.die, state.score = face, face"));
    for kind in ["ntuple", "network"] {
        let score = |run: &str, lead: &str| {
            let small =
                format!("--set genome.kind={kind} --set learning.games=100 --set verdict.sims=0 {QUICK}");
            sandbox.text(&format!("evolve swap.luau --games 4000 --out {run}-{kind} {lead} {small}"));
            sandbox.score(&format!("swap.luau {run}-{kind} --games 4000"))
        };
        let (seeing, blind) = (score("seeing", ""), score("blind", "--set genome.lead=0"));
        assert!(seeing > 4.55 && blind < 3.7, "{kind} scores {seeing}, and {blind} without the lead");
    }
}

#[test]
fn learning_that_diverges_is_undone_and_told() {
    let sandbox = with_games();
    let small = format!("--set genome.kind=ntuple --set learning.games=100 --set verdict.sims=0 {QUICK}");
    let unstable = "--set learning.rate=10 --set learning.decay=0";
    for (run, method) in [("plain", "per-game"), ("adaptive", "replay")] {
        let evolve =
            format!("evolve reroll.luau --generations 12 {small} {unstable} --set learning.method={method}");
        let output = sandbox.run(&format!("{evolve} --out {run}"), "");
        let warnings = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(warnings.contains("learning diverged in generation 1"), "{warnings}");
        assert!(succeeded(output).contains("and was undone there"));
    }
    assert!(sandbox.score("reroll.luau adaptive --games 1000") > 12.0);

    let dying = format!("evolve dice.luau,seats=3 --generations 4 --set learning.rate=10 {QUICK} {SMALL}");
    for batch in [1, 8] {
        let dying =
            format!("{dying} --set learning.games=100 --set learning.round=8 --set learning.batch={batch}");
        assert!(sandbox.json(&dying)["divergences"].as_u64() > Some(0), "{batch}");
    }

    let outcome =
        sandbox.json(&format!("evolve reroll.luau,points=10000000000000 --generations 4 {small} --out huge"));
    assert_eq!((&outcome["divergences"], &outcome["verdict"]["improved"]), (&3.into(), &false.into()));
}

#[test]
fn what_could_be_set_on_the_first_default_recipe_still_can() {
    let sandbox = with_games();
    let evolve = format!("evolve dice.luau,target=20 --generations 2 {QUICK} {SMALL}");
    for (run, settings) in [
        "--set genome.tuples=['crossed'] --set genome.bands=5",
        "--set genome.kind=weights",
        "--set genome.kind=trees --set optimiser.kind=ga --set optimiser.population=4 --set learning=false",
        "--set optimiser.kind=ga --set optimiser.population=3 --set learning.heredity=0.2",
        "--set contest.kind=round-robin --set optimiser.parents=0.5",
        "--set learning.partners=['hold-at-20'] --set learning.sparring=0.5 --set learning.depth=2",
        "--set training.signal=margin --set training.noise=0.2 --set migration.islands=2",
        "--set start=run0",
    ]
    .into_iter()
    .enumerate()
    {
        let evolve = if settings.contains("learning=false") {
            evolve.replace("--set learning.games=15", "")
        } else {
            evolve.clone()
        };
        sandbox.text(&format!("{evolve} {settings} --out run{run}"));
    }
    let verdict = &sandbox.json(&format!("{evolve} --set verdict.games=30000 --out many"))["verdict"];
    assert_eq!(verdict["tests"][0]["games"], 30_000);
}

#[test]
fn a_network_is_shown_and_starts_a_run() {
    let sandbox = with_games();
    sandbox.text(&format!("evolve dice.luau,target=30 --games 600 --out run {QUICK} {SMALL}"));
    let shown = sandbox.text("show run");
    let effect = |cell: &str| -> f64 {
        let line = shown.lines().find(|line| line.trim_start().starts_with(cell)).unwrap();
        line.split_whitespace().last().unwrap().parse().unwrap()
    };
    assert!(effect("my_score") > 0.005 && effect("their_score") < -0.005, "{shown}");
    sandbox.text(&format!(
        "evolve dice.luau,target=30 --set start=run --generations 1 --out again {QUICK} {SMALL}"
    ));
    assert_eq!(sandbox.score("dice.luau,target=30 again run --games 200"), 0.5);
    sandbox.write(
        "old.toml",
        "game = 'dice.luau'\ngenome.kind = 'network'\noptimiser.kind = 'averaging'\n[learning]",
    );
    sandbox.refuses("evolve old.toml", &["learning.method", "replay"]);
}
