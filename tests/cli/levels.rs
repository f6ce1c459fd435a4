use crate::sandbox::{QUICK, Sandbox};

#[test]
fn each_level_beats_the_one_below() {
    let sandbox = Sandbox::new();
    let ladder = sandbox.json("levels swh --count 3 --deeper 1 --games 400 --out ladder");
    let elo = |level: usize| ladder["levels"][level]["elo"].as_f64().unwrap();
    assert!(ladder["separated"] == true && elo(0) < elo(1) && elo(1) < elo(2));
    assert!(sandbox.score("othello ladder/level-2.json ladder/level-1.json --seed 7") > 0.55);
    assert!((sandbox.score("othello ladder/level-1.json random --games 4000") - 0.5).abs() < 0.04);
    sandbox.refuses("levels swh --out ladder", &["already holds"]);
}

#[test]
fn too_many_levels_are_not_claimed() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve tictactoe --generations 7 --out run {QUICK}"));
    assert!(sandbox.text("levels run --count 30 --games 60").contains("cannot separate 30 levels"));
}
