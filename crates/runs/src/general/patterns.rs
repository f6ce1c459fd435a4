//! The sections of `general` for the genome `patterns`. They are those of the recipe `go`, with fewer games in a
//! generation where the rules are slower.

use games::profile::Profile;

/// The seconds of one core for the random games that take as long as those of a generation of `go` on 9x9.
const SECONDS_OF_GO: f64 = 2e-3;

/// All the sections from `[genome]` on. `openings` is the line for that key.
pub fn sections(profile: &Profile, openings: &str) -> String {
    let size = (SECONDS_OF_GO / (profile.decisions * profile.random_game_seconds)).clamp(0.25, 1.0);
    let [games, pairs] = [10.0, 16.0].map(|usual: f64| (usual * size).round());
    format!(
        r#"# Tree search with patterns that begin from nothing.
[genome]
kind = "patterns"

# The search plays itself, and the policy learns to make its choices.
[imitation]
games = {games}

# Each mirrored pair of tunings plays two short games.
[contest]
kind = "duels"
in_order = true

[training]
{openings}sims = 100
resign = 0.12

[optimiser]
kind = "es"
pairs = {pairs}
decay = 15
averaging = 0.2

[migration]
games = 8

[validation]
games = 8
hall = 1
tolerance = 3  # so few games can show only a collapse

[progress]
yardstick = "mcts,sims=300"
games = 4

[verdict]
nodes = 2500
games = 100
sims = 100
mcts_games = 40
"#
    )
}
