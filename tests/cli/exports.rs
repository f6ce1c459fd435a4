//! That exported code compiles and gives playbreed's values is checked by tests/oracles/exports_against_compilers.py,
//! and that bots choose its moves by bots_against_compilers.py there.

use crate::sandbox::{QUICK, Sandbox};

#[test]
fn an_export_is_ascii_and_says_its_size() {
    let sandbox = Sandbox::new();
    for file in ["p.py", "p.mjs", "p.c", "p.cpp", "p.rs", "p.luau"] {
        let bytes = sandbox.json(&format!("export swh -o {file} --prefix swh_"))["bytes"].clone();
        let code = sandbox.read(file);
        assert!(
            code.is_ascii()
                && code.contains("swh_evaluate(")
                && code.contains("1 Black (X)")
                && bytes == code.len(),
            "{code}"
        );
    }
    sandbox.fails(1, "export swh -o big.c --max-bytes 100", &["over the 100"]);
    assert!(!sandbox.path("big.c").exists());
    sandbox.refuses("export swh --lang pyton", &["`python`"]);
    sandbox.refuses("export swh --lang c --prefix a;b", &["--prefix"]);
}

#[test]
#[cfg(unix)]
fn an_export_goes_through_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", "old");
    std::os::unix::fs::symlink("bot.py", sandbox.path("link.py")).unwrap();
    sandbox.text("export swh -o link.py");
    assert!(sandbox.path("link.py").is_symlink() && sandbox.read("bot.py").contains("def evaluate("));
}

#[test]
fn a_luau_export_replaces_an_earlier_one_but_no_rules() {
    let sandbox = Sandbox::new();
    sandbox.text("new pig.luau --template dice");
    let rules = sandbox.read("pig.luau");
    sandbox.refuses("export swh -o pig.luau", &["your rules"]);
    sandbox.refuses("export pig.luau -o pig.py", &["run folder"]);
    assert_eq!(sandbox.read("pig.luau"), rules);
    for flags in ["", "--bot --games 2", ""] {
        sandbox.text(&format!("export swh -o bot.luau {flags}"));
    }
}

#[test]
fn what_cannot_be_exported_says_what_to_use() {
    let sandbox = Sandbox::new();
    sandbox.write("c.b98", "11M");
    sandbox.refuses("export c.b98 --lang c", &["`critter`", "`ntuple`"]);
    sandbox.refuses("export c.b98,mode=scorer,after_move=true --bot --lang c", &["without --bot"]);
    sandbox.write("r.trees", "combine random\nblack\nwhite");
    sandbox.refuses("export r.trees --lang c", &["\"phase\""]);
    sandbox.text(&format!("evolve go-features,size=4 --generations 1 --out go {QUICK}"));
    sandbox.refuses("export go --lang c", &["`my_liberties`", "`ntuple`"]);
}

/// The number that follows some words in a message.
fn number_after(words: &str, message: &str) -> u64 {
    let rest = message.split_once(words).unwrap_or_else(|| panic!("{message}")).1;
    rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
}

#[test]
fn a_bot_is_rounded_to_its_size_and_says_what_that_cost() {
    let sandbox = Sandbox::new();
    sandbox.text("new pig.luau --template dice");
    sandbox.text(&format!("evolve pig.luau --generations 2 --out pig {QUICK}"));
    let export = |flags: &str| sandbox.json(&format!("export pig --bot --games 40 -o bot.c {flags}"));
    let a_weight =
        |bot: &serde_json::Value| bot["characters"].as_f64().unwrap() / bot["weights"].as_f64().unwrap();
    let (exact, usual) = (export("--exact"), export(""));
    let code = sandbox.read("bot.c");
    assert!(exact["rounding"].is_null() && a_weight(&exact) > 1.5, "{exact}");
    assert!((1.3..1.46).contains(&a_weight(&usual)), "{usual}");
    assert!(
        usual["rounding"]["same_moves"].as_f64().unwrap() > 0.95 && usual["rounding"]["games"] == 40,
        "{usual}"
    );
    let mistakes: Vec<u64> =
        usual["levels"].as_array().unwrap().iter().map(|level| level["mistakes"].as_u64().unwrap()).collect();
    assert!(mistakes.len() == 5 && mistakes.iter().rev().is_sorted() && mistakes[4] == 0, "{usual}");
    assert!(export("--threads 1") == usual && sandbox.read("bot.c") == code);

    let refusal = sandbox.run("export pig --bot --max-bytes 1000 -o small.c", "");
    let least = number_after("needs --max-bytes ", &String::from_utf8_lossy(&refusal.stderr));
    assert!(!sandbox.path("small.c").exists());
    let smallest = export(&format!("--max-bytes {least}"));
    assert!(smallest["bytes"].as_u64().unwrap() <= least && a_weight(&smallest) < 1.1, "{smallest}");
}

#[test]
fn a_player_bred_to_a_size_fits_it_in_every_language() {
    let sandbox = Sandbox::new();
    sandbox.text("new pig.luau --template dice");
    for (run, what) in ["connect4", "pig.luau", "tictactoe"].into_iter().enumerate() {
        let refusal = sandbox.run(&format!("evolve {what} --max-bytes 5000 --out none"), "");
        let least = number_after("would do is --max-bytes ", &String::from_utf8_lossy(&refusal.stderr));
        assert!(!sandbox.path("none").exists());
        sandbox.refuses(&format!("evolve {what} --max-bytes {}", least - 1), &[&least.to_string()]);
        sandbox.text(&format!("evolve {what} --max-bytes {least} --generations 1 --out least{run} {QUICK}"));
        let limit = least + 4000;
        sandbox.text(&format!("evolve {what} --max-bytes {limit} --generations 8 --out run{run} {QUICK}"));
        for language in ["python", "js", "c", "rust", "csharp", "luau"] {
            let bytes =
                sandbox.json(&format!("export run{run} --bot --games 2 --lang {language}"))["bytes"].clone();
            assert!(bytes.as_u64().unwrap() <= limit, "{what} takes {bytes} of {limit} bytes in {language}");
        }
    }
    // The Luau bot holds the rules, so any other leaves more room.
    let least_in = |flag: &str| {
        let refusal = sandbox.run(&format!("evolve pig.luau --max-bytes 1 {flag}"), "");
        number_after("would do is --max-bytes ", &String::from_utf8_lossy(&refusal.stderr))
    };
    assert!(least_in("--lang python") + 10_000 < least_in(""));
    sandbox.refuses("evolve othello-trees --max-bytes 100000", &["`trees`", "`ntuple`"]);
}

/// tests/browser/exported.test.js plays the pages that are written.
#[test]
fn a_page_is_refused_with_the_cause_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    sandbox.refuses("export swh -o game.html", &["othello is built into playbreed", "Luau"]);
    sandbox.refuses("export swh --lang html --prefix swh_", &["--prefix"]);
    sandbox.refuses("export swh --lang htlm", &["`html`"]);

    let rules = include_str!("../../examples/connect4.luau");
    let line = rules.lines().position(|line| line.contains("state.filled += 1")).unwrap() + 1;
    sandbox.write("four.luau", rules.replace("state.filled += 1", "state.filled += '1'"));
    let tiny = "--set learning.games=8 --set verdict.games=6 --set verdict.opponents=[]";
    sandbox.text(&format!("evolve four.luau --generations 1 --out run {QUICK} {tiny}"));
    sandbox.refuses("export run -o game.html", &[&format!("four.luau, line {line}"), "`tonumber`"]);
    assert!(!sandbox.path("game.html").exists());
}
