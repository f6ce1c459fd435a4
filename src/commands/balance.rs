use std::process::ExitCode;
use std::time::Duration;

use base::text::{grouped, table};
use base::{Result, refuse};
use lab::balance::{Level, Survey, meaning};
use lab::recipe::parse_time;
use serde_json::json;

use super::{Context, games_count};
use crate::output;

const MOST_VALUES: i64 = 100;

/// See whether a game is fair, at strengths from random to trained
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  playbreed balance harbour.luau\n  playbreed balance nim --sweep pile=18..22"
)]
pub struct Args {
    /// The game, with any options
    game: String,
    /// Use this player instead of training one; may be repeated
    #[arg(long, value_name = "PLAYER")]
    with: Vec<String>,
    /// Repeat for each value of an option: key=A..B, or key=a/b/c
    #[arg(long, value_name = "KEY=VALUES", value_parser = sweep)]
    sweep: Option<Sweep>,
    /// How many games at each strength [default: as many as take a few seconds]
    #[arg(long, value_name = "N", value_parser = games_count, allow_negative_numbers = true)]
    games: Option<u64>,
    /// How long to train a player
    #[arg(long, default_value = "10s", value_parser = parse_time, allow_hyphen_values = true)]
    time: Duration,
    /// Varies the games and the training
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    seed: u64,
}

/// Each `key=value` to try.
#[derive(Clone)]
struct Sweep(Vec<String>);

fn sweep(text: &str) -> Result<Sweep> {
    let Some((key, values)) = text.split_once('=') else { refuse!("write key=A..B, such as seats=2..4") };
    let values: Vec<String> = match values
        .split_once("..")
        .map(|(from, to)| (from.trim().parse::<i32>(), to.trim().parse::<i32>()))
    {
        Some((Ok(from), Ok(to))) if (0..MOST_VALUES).contains(&(i64::from(to) - i64::from(from))) => {
            (from..=to).map(|value| value.to_string()).collect()
        }
        Some(_) => {
            refuse!("a range is two whole numbers, the lower first, with at most {MOST_VALUES} values")
        }
        None => values.split(['/', ',']).map(str::to_owned).collect(),
    };
    Ok(Sweep(values.iter().map(|value| format!("{key}={value}")).collect()))
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let registry = &context.registry;
    let specs = match &args.sweep {
        Some(Sweep(options)) => options.iter().map(|option| format!("{},{option}", args.game)).collect(),
        None => vec![args.game.clone()],
    };
    // A value out of range is refused before any time is spent.
    let arenas = specs.iter().map(|spec| registry.game(spec)).collect::<Result<Vec<_>>>()?;
    let survey =
        Survey { registry, games: args.games, with: &args.with, training: args.time, seed: args.seed };
    let (mut all, mut findings, mut sections) = (Vec::new(), Vec::new(), Vec::new());
    for (spec, arena) in specs.iter().zip(&arenas) {
        let (game, levels) = (arena.description(), survey.levels(spec, &output::note)?);
        let summary = meaning(&levels, &game.seats);
        sections.push(format!("{}\n{}\n{summary}\n", game.spec, levels_table(&levels, &game.seats)));
        findings.push(json!({"game": game.spec, "seats": game.seats, "summary": summary}));
        all.extend(levels);
    }
    context.report(&json!({"levels": all, "findings": findings}), &sections.join("\n"))
}

fn levels_table(levels: &[Level], seats: &[String]) -> String {
    let tail = ["drawn", "capped", "forfeited", "length", "games", "distinct"].map(str::to_owned);
    let mut rows = vec![[&["every seat plays".to_owned()], seats, &tail].concat()];
    for level in levels {
        let noise =
            if level.noise > 0.0 { format!(", {:.0}% random", 100.0 * level.noise) } else { String::new() };
        let scores = level.seats.iter().map(|seat| format!("{seat:.2}"));
        let [drawn, capped, forfeited] = [level.draws, level.capped, level.forfeits]
            .map(|count| format!("{:.0}%", 100.0 * count as f64 / level.games as f64));
        let tail = [
            drawn,
            capped,
            forfeited,
            format!("{:.1}", level.mean_plies),
            grouped(level.games),
            grouped(level.distinct_games),
        ];
        rows.push(std::iter::once(format!("{}{noise}", level.player)).chain(scores).chain(tail).collect());
    }
    table(&rows, 1 + seats.len())
}
