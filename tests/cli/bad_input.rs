use crate::sandbox::{QUICK, Sandbox};

#[test]
fn misspelt_names_get_the_nearest() {
    let sandbox = Sandbox::new();
    sandbox.refuses("evolve othelo", &["Did you mean `othello`?"]);
    sandbox.refuses("match otello swh random", &["Did you mean `othello`?"]);
    sandbox.refuses("match othello swh randm", &["Did you mean `random`?"]);
    sandbox.refuses("match othello swh,dept=2 random", &["player swh", "Did you mean `depth`?"]);
    sandbox.refuses(
        "evolve othello-league --set optimiser.sigm=1",
        &["--set optimiser.sigm=1", "Did you mean `sigma`?"],
    );
    sandbox.refuses("evolve othello --set optimizer.kind=ga", &["Did you mean `optimiser`?"]);
    assert!(!sandbox.path("runs").exists());
}

#[test]
fn a_recipes_mistakes_get_their_line() {
    let sandbox = Sandbox::new();
    let cases = [
        ("[optimiser]\n  populaton = 5", "line 3, column 3", "Did you mean `population`?"),
        ("[optimiser]\npopulation = 0", "line 3", "optimiser.population: must be from 1"),
        ("[budget]\ntime = '-5s'", "line 3", "positive length of time"),
        ("[contest]\nkind = 'fixed'\nopponents = ['swh',\n'gredy']", "line 5", "Did you mean `greedy`?"),
        ("[genome]\nkind = 'weights'\nfeatures = ['my_corner']", "line 4", "Did you mean `my_corners`?"),
        ("[genome]\ntuples = ['blocks 4x4']", "line 3", "weights"),
        ("[training]\nnoise = nan", "line 3", "training.noise"),
        ("[optimiser", "line 2", "not valid TOML"),
        ("version = 99", "bad.toml", "upgrade playbreed"),
    ];
    for (text, place, mend) in cases {
        sandbox.write("bad.toml", format!("game = 'othello'\n{text}\n"));
        sandbox.refuses("evolve bad.toml", &[place, mend]);
    }
}

#[test]
fn numbers_out_of_range_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("evolve othello --time -5s", &["positive length of time"]);
    sandbox.refuses("evolve othello --generations 0", &["--generations", "a whole number from 1"]);
    sandbox.refuses("match othello swh swh --noise 2", &["--noise", "from 0 to 1"]);
    sandbox.refuses("match othello swh swh --seat 2", &["--seat", "from 0 to 1"]);
    sandbox.refuses("match othello swh swh --openings 100", &["shorter openings"]);
}

#[test]
fn damaged_and_newer_files_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve othello-squares --generations 1 --out run {QUICK}"));
    sandbox.refuses("evolve othello-squares --out run", &["playbreed resume run"]);
    let champion = sandbox.read("run/champion.json");
    let cases = [
        (champion[..champion.len() / 2].to_owned(), "cut short"),
        (champion.replace("\"version\": 1", "\"version\": 2"), "upgrade playbreed"),
        (champion.replace("\"othello\"", "\"kalah\""), "a player for kalah"),
        (champion.replace("\"weights\": [", "\"weights\": [1,"), "there are 65"),
    ];
    for (text, phrase) in cases {
        sandbox.write("bad.json", text);
        sandbox.refuses("match othello bad.json random", &["bad.json", phrase]);
    }
    sandbox.write("short.wpc", "1 ".repeat(63));
    sandbox.refuses("match othello short.wpc random", &["short.wpc", "weight 64 of 64"]);
    sandbox.write("bad.player", "1\n2 1 0 64");
    sandbox.refuses("match othello bad.player random", &["line 2, column 7", "from 0 to 63"]);

    let mut store = std::fs::read(sandbox.path("run/run.db")).unwrap();
    sandbox.write("run/run.db", &store[..store.len() / 2]);
    sandbox.refuses("resume run", &["run.db is damaged"]);
    // SQLite keeps the format's version in bytes 60 to 63.
    store[63] = 9;
    sandbox.write("run/run.db", store);
    sandbox.refuses("resume run", &["upgrade playbreed"]);
}

#[test]
fn a_folder_with_other_files_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("recipe.toml", "mine");
    sandbox.refuses("evolve othello --out .", &["not an empty folder"]);
    assert_eq!(sandbox.read("recipe.toml"), "mine");
}

#[test]
fn the_limit_on_genes_covers_all_islands() {
    Sandbox::new().refuses(
        "evolve othello-league-open --islands 256 --set genome.evolution.max_weights=2000000",
        &["--islands", "too many"],
    );
}

#[cfg(unix)]
#[test]
fn any_path_will_do() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve othello-squares --generations 1 --out file:x?y#z {QUICK}"));
    sandbox.text("resume file:x?y#z --generations 2");
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 1);

    let evolve = format!("evolve nim --generations 1 {QUICK} --out");
    let commands = [
        "new",
        "export swh --lang c -o",
        "levels swh --games 2 --deeper 0 --out",
        "best file:x?y#z --games 2 -o",
        &evolve,
    ];
    for (command, number) in commands.into_iter().zip(b'0'..) {
        let latin_1 = [b'c', b'a', b'f', 0xe9, number];
        let output =
            sandbox.command(command).arg(std::ffi::OsStr::from_bytes(&latin_1)).arg("--json").output();
        assert!(crate::sandbox::succeeded(output.unwrap()).contains("caf\u{fffd}"), "{command}");
    }
}
