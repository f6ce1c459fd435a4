//! The public library, as a program uses it.

mod fair_play;
mod rust_secrets;

use std::time::Duration;

use playbreed::game::Turn;
use playbreed::{CancelToken, ErrorKind, Playbreed, StopReason};

const QUICK: &str = "verdict={games=40, sims=0}";

#[test]
fn a_cancelled_run_resumes_to_the_champion_of_a_whole_one() {
    let playbreed = Playbreed::new();
    let folder = tempfile::tempdir().unwrap();
    let run = |name| {
        playbreed.run("kalah-weights").seed(3).set(QUICK).generations(4).folder(folder.path().join(name))
    };
    let whole = run("whole").start().unwrap();

    let token = CancelToken::new();
    let mut seen = Vec::new();
    let observer = |progress: &playbreed::Progress| {
        seen.push(progress.generation);
        if progress.generation == 1 {
            token.cancel();
        }
    };
    let part = run("parts").threads(1).cancel_with(&token).on_progress(observer).start().unwrap();
    assert_eq!((seen, part.generations, part.stopped_by), (vec![0, 1], 2, StopReason::Interrupt));

    let rest = playbreed.resume(&part.folder).start().unwrap();
    assert_eq!((rest.generations, rest.stopped_by), (4, StopReason::Generations));
    assert_eq!(std::fs::read(rest.champion).unwrap(), std::fs::read(whole.champion).unwrap());
    assert_eq!(rest.verdict.to_string(), whole.verdict.to_string());
    assert_eq!((rest.verdict.tests[0].opponent.as_str(), rest.verdict.tests[0].games), ("start", 40));
}

#[test]
fn a_player_file_plays_a_game_of_dice_without_its_rules_file() {
    let playbreed = Playbreed::new();
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("dice.luau");
    std::fs::write(&rules, include_str!("../../templates/dice.luau")).unwrap();
    let run =
        playbreed.run(rules.to_str().unwrap()).set(QUICK).set("learning.games=5").set("progress.games=4");
    let outcome = run.generations(1).folder(folder.path().join("run")).start().unwrap();
    let elsewhere = folder.path().join("player.json");
    std::fs::rename(outcome.champion, &elsewhere).unwrap();
    std::fs::remove_file(rules).unwrap();

    let agent = playbreed.load_player(elsewhere).unwrap();
    let mut position = agent.start().unwrap();
    let mut rolls = 0;
    while position.turn() != Turn::Over && position.history().len() < 200 {
        if position.turn() == Turn::Chance {
            assert!(agent.choose(&position, 1).unwrap_err().to_string().contains("Position::roll"));
            position.roll(1).unwrap();
            rolls += 1;
        } else {
            let values = agent.rate_moves(&position).unwrap();
            assert!(values.iter().all(|rated| rated.value.abs() <= 1.0));
            let chosen = agent.choose(&position, 1).unwrap().unwrap();
            assert_eq!(values.iter().find(|rated| rated.name == chosen).unwrap().value, values[0].value);
            position.play(&chosen).unwrap();
        }
    }
    assert!(rolls > 0);
}

#[test]
fn a_wrong_move_or_game_is_refused_and_changes_nothing() {
    let playbreed = Playbreed::new();
    let mut position = playbreed.start("nim").unwrap();
    assert_eq!(position.play("4").unwrap_err().kind(), ErrorKind::Input);
    assert!(position.roll(1).is_err() && position.history().is_empty());
    let other = playbreed.player("nim,pile=9", "perfect").unwrap();
    assert!(other.choose(&position, 1).unwrap_err().to_string().contains("nim,pile=9"));

    position.set_up("pile=7").unwrap();
    assert_eq!(playbreed.player("nim", "perfect").unwrap().choose(&position, 1).unwrap().unwrap(), "2");
}

#[test]
fn errors_have_a_kind_and_a_place() {
    let playbreed = Playbreed::new();
    let folder = tempfile::tempdir().unwrap();
    let recipe = folder.path().join("bad.toml");
    std::fs::write(&recipe, "game = 'nim'\n\n[contest]\nfamous = -1\n").unwrap();
    let error = playbreed.run(recipe.to_str().unwrap()).start().unwrap_err();
    let place = error.place();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert_eq!((place.file.as_ref(), place.line, place.column), (Some(&recipe), Some(4), Some(1)));
    assert_eq!(place.key.as_deref(), Some("contest.hall_of_fame"));

    let missing = folder.path().join("nobody.json");
    assert_eq!(playbreed.load_player(&missing).unwrap_err().place().file, Some(missing));

    let below_a_file = playbreed.run("nim").folder(recipe.join("run")).start().unwrap_err();
    assert_eq!(below_a_file.kind(), ErrorKind::Io);

    let no_time =
        playbreed.run("nim").time(Duration::ZERO).folder(folder.path().join("run")).start().unwrap_err();
    assert_eq!(no_time.place().key.as_deref(), Some("budget.time"));
}
