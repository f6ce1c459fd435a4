//! `random_games GAME COUNT` prints random games as JSON lines, for checking against other implementations.

use games::Turn;
use games::position::Line;
use playbreed_lab::Registry;
use serde_json::json;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, game, count] = &arguments[..] else { return Err("usage: random_games GAME COUNT".into()) };
    let (arena, mut rng) = (Registry::new(&[]).game(game)?, base::Stream::new(1).rng());
    for _ in 0..count.parse()? {
        let (mut position, mut plies) = (arena.position(&Line::default())?, Vec::new());
        while let Turn::Seat(seat) = position.turn() {
            let legal = position.legal()?;
            let (chosen, name) = rng.pick(&legal);
            plies.push(json!([seat, legal.iter().map(|(_, name)| name).collect::<Vec<_>>(), name]));
            position.play(*chosen)?;
        }
        println!("{}", json!({"plies": plies, "share": games::share(&position.scores()?, 0)}));
    }
    Ok(())
}
