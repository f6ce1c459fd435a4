use std::process::ExitCode;

use base::text::table;
use base::{Cancel, Result, refuse};
use lab::rating::Standings;
use lab::run::Archive;
use serde_json::json;

use super::r#match::ConditionArgs;
use super::{Context, faults, games_count};

/// Play a round robin and rate the players
///
/// Ratings are Bradley-Terry Elo with a mean of 0.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed rate kalah random greedy kalah-classic,depth=4 mcts,sims=200")]
pub struct Args {
    /// The game, with any options
    game: String,
    /// Two or more players
    #[arg(num_args = 0..=200)]
    players: Vec<String>,
    /// Also rate this run's migrants, or of more than 12 an even sample
    #[arg(long, value_name = "RUN")]
    migrants: Option<String>,
    /// How many games each pair plays
    #[arg(long, value_name = "N", default_value = "400", value_parser = games_count, allow_negative_numbers = true)]
    games: u64,
    #[command(flatten)]
    conditions: ConditionArgs,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let arena = &*context.registry.game(&args.game)?;
    let conditions = args.conditions.conditions(arena)?;
    let mut specs = args.players;
    if let Some(run) = &args.migrants {
        let migrants = Archive::open(&context.registry, run.as_ref())?.store.migrants()?;
        specs.extend(base::spread(&migrants, 12).map(|migrant| format!("{run},migrant={}", migrant.name)));
    }
    let count = specs.len();
    if count < 2 {
        refuse!("name at least two players");
    }
    let contestants = specs.iter().map(|spec| context.player(arena, spec)).collect::<Result<Vec<_>>>()?;
    let players: Vec<_> = contestants.iter().map(|contestant| contestant.player.clone()).collect();
    let standings =
        Standings::play(arena, &players, &conditions, args.games, args.conditions.stream(), Cancel::never())?;
    let (order, Standings { scores, ratings, forfeits, capped }) = (standings.order(), standings);

    let header = ["", "player", "Elo (95% interval)"]
        .map(str::to_owned)
        .into_iter()
        .chain((1..=count).map(|rank| format!("vs {rank}")));
    let (mut rows, mut listed) = (vec![header.collect()], Vec::new());
    for (rank, &player) in order.iter().enumerate() {
        let (name, rating) = (&specs[player], ratings[player]);
        let against: Vec<Option<f64>> = order.iter().map(|&other| scores[player][other]).collect();
        let cells = against.iter().map(|score| score.map_or("-".to_owned(), |score| format!("{score:.3}")));
        rows.push(
            [(rank + 1).to_string(), name.clone(), format!("{rating:.0}")].into_iter().chain(cells).collect(),
        );
        listed.push(json!({
            "name": name,
            "elo": rating.score,
            "low": rating.low,
            "high": rating.high,
            "scores": against,
            "forfeits": forfeits[player],
            "incidents": faults::incidents(&contestants[player]),
            "incident_details": faults::incident_details(&contestants[player]),
        }));
    }
    let text = table(&rows, 2) + &faults::describe(&contestants, &forfeits, capped);
    context.report(&json!({"players": listed, "capped": capped}), &text)
}
