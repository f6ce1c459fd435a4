//! The `match` command: measures one player against another.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use arena::stats::sprt::{self, Sprt};
use arena::stats::tail::HeavyTail;
use arena::{Conditions, MatchConfig, Summary, matches, stats};
use base::text::{counted, grouped};
use base::{Cancel, Result, refuse, within};
use serde::Serialize;
use serde_json::{Map, Value};
use train::Contestant;

use crate::commands::shared::context::Context;
use crate::commands::shared::counts::games_count;
use crate::commands::shared::faults;
use crate::commands::shared::match_flags::ConditionArgs;
use crate::commands::shared::recorder::Recorder;

/// Play two players against each other
///
/// Games come in sets that share an opening and dice, with the seats rotated. With more than two seats, B fills the rest, or the other teams.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed match othello runs/othello-1 swh --games 10000")]
pub struct Args {
    /// The game, with any options
    game: String,
    /// The player whose score is reported
    a: String,
    /// Its opponent. With one seat, a player to compare it with on the same dice
    b: Option<String>,
    /// How many games, rounded up to whole sets [default: 1000, or at most 200000 with --sprt]
    #[arg(long, value_name = "N", value_parser = games_count, allow_negative_numbers = true)]
    games: Option<u64>,
    /// Stop once A is shown to be ELO1 stronger, or only ELO0, with a 5% chance of each error
    #[arg(long, value_name = "ELO0,ELO1")]
    #[arg(value_parser = sprt_bounds, allow_hyphen_values = true, conflicts_with = "seat")]
    sprt: Option<Sprt>,
    #[command(flatten)]
    conditions: ConditionArgs,
    /// Keep A in this seat, counting from 0
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    /// Write every game's moves to this file, as SGF if its name ends in .sgf
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

fn sprt_bounds(text: &str) -> Result<Sprt> {
    let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= stats::MAX_ELO);
    if let Some((elo0, elo1)) = text.split_once(',')
        && let Some(elo0) = elo(elo0)
        && let Some(elo1) = elo(elo1)
        && elo0 < elo1
    {
        return Ok(Sprt::new(elo0, elo1));
    }
    refuse!("give two Elo differences within 1200 of 0, the lower first, such as 0,10")
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    /// How much stronger A is than B. A game for one seat has no Elo.
    elo: Option<f64>,
    /// Where there are stakes, what A wins in a game beyond the mean of all sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    amount: Option<stats::Estimate>,
    /// With one seat, how much more A scores than B on the same dice.
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<stats::Estimate>,
    /// With one seat, a rare score that makes the interval unsafe.
    #[serde(skip_serializing_if = "Option::is_none")]
    heavy_tail: Option<HeavyTail>,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<Sprt>,
    /// How the outside engines among A and B misbehaved, and how often.
    incidents: [Map<String, Value>; 2],
    incident_details: [Map<String, Value>; 2],
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let game = &*context.registry.game(&args.game)?;
    let seats = game.description().seats.len();
    within("--seat", args.seat.unwrap_or(0), 0..=seats - 1)?;
    let conditions = Conditions { seat: args.seat, ..args.conditions.conditions(game)? };
    if args.b.is_none() && seats > 1 {
        refuse!("name an opponent for {}, such as `random`", args.a);
    }
    if args.sprt.is_some() && game.description().scoring.stakes().is_some() {
        refuse!("--sprt counts wins, and this game is played for stakes; use --games");
    } else if args.sprt.is_some() && seats != 2 {
        refuse!("--sprt needs a game for two seats");
    }
    let a = context.player(game, &args.a)?;
    let b = context.player(game, args.b.as_deref().unwrap_or("random"))?;
    let mut recorder = match &args.record {
        Some(path) => Some(Recorder::new(path, game)?),
        None => None,
    };
    let config = MatchConfig {
        record: recorder.is_some(),
        ..MatchConfig::new(&a.agent, &b.agent, &conditions, args.conditions.stream())
    };

    let mut sprt = args.sprt;
    let games = args.games.unwrap_or(if sprt.is_some() { 200_000 } else { 1000 });
    let began = Instant::now();
    let tally = matches::play_observed(game, &config, games, &mut |_, set| {
        if let Some(recorder) = &mut recorder {
            for result in set {
                let line = &result.transcript.as_ref().expect("the config keeps moves").line;
                recorder.write(&*game.position(line)?, [&a.name, &b.name], result.seat, result.ending)?;
            }
        }
        if let Some(sprt) = &mut sprt {
            sprt.add(set);
            if sprt.accepted.is_some() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let seconds = began.elapsed().as_secs_f64();
    let heavy_tail = matches::heavy_tail(game, tally.sets(), Cancel::never())?;
    let summary = tally.summary();
    let elo = (seats > 1).then(|| stats::elo(summary.estimate.score, game.description().even_share()));
    let difference =
        if seats == 1 && args.b.is_some() { Some(matches::difference(game, &config, games)?) } else { None };
    let contestants = [a, b];
    let misdeeds = contestants.each_ref().map(|contestant| contestant.agent.incidents());
    let incidents = misdeeds.each_ref().map(|incidents| faults::incidents(incidents));
    let incident_details = misdeeds.each_ref().map(|incidents| faults::incident_details(incidents));
    let amount = matches::amount(game.description(), summary.estimate);
    let report =
        Report { amount, difference, heavy_tail, incidents, incident_details, summary, elo, seconds, sprt };
    context.report(&report, &describe(&report, &contestants))
}

fn describe(report: &Report, contestants: &[Contestant; 2]) -> String {
    let [a, b] = contestants.each_ref().map(|contestant| &contestant.name);
    let Summary { counts, distinct_games, independent_games, estimate } = report.summary;
    let games = format!(
        "{}, {} distinct, in {:.2} s",
        counted(counts.games, "game"),
        grouped(distinct_games),
        report.seconds
    );
    let [wins, draws, losses] = [counts.wins, counts.draws, counts.losses].map(grouped);
    let mut text = match report.elo {
        Some(elo) => {
            // The Elo of a share of the stakes depends on how high those are declared.
            let elo = if report.amount.is_some() {
                String::new()
            } else {
                format!(", or {:+} Elo", elo.round() as i64)
            };
            format!(
                "{a} scores {estimate} against {b}{elo}.\n{games}: {wins} won, {draws} drawn, {losses} lost.\n"
            )
        }
        None => format!("{a} scores {estimate} on average.\n{games}.\n"),
    };
    if let Some(amount) = report.amount {
        text += &format!("That score is a share of the stakes: it wins {amount} a game.\n");
    }
    if let Some(difference) = report.difference {
        text += &format!("That is {difference} more than {b} on the same dice.\n");
    }
    if let Some(tail) = report.heavy_tail {
        text += &format!("{tail}\n");
    }
    if let Some(sprt) = &report.sprt {
        text += &describe_sprt(sprt);
    }
    text += &faults::of_capped_games(counts.capped);
    for (contestant, forfeits) in contestants.iter().zip(counts.forfeits) {
        text += &faults::of_player(&contestant.name, forfeits, contestant.agent.incidents());
    }
    if independent_games * 2 < counts.games {
        text += "Repeated games add no evidence, so the interval is wide. --noise or --openings would vary them.\n";
    }
    text
}

fn describe_sprt(test: &Sprt) -> String {
    let finding = match test.accepted {
        Some("H1") => format!("H1 accepted: the difference is above {} Elo", test.elo0),
        Some(_) => format!("H0 accepted: the difference is below {} Elo", test.elo1),
        None => "undecided when the games ran out".to_owned(),
    };
    format!("SPRT {finding} (log-likelihood ratio {:.2}, bounds at ±{:.2}).\n", test.llr, sprt::BOUND)
}
