use std::fs::File;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use arena::matches::{self, Summary};
use arena::stats::sprt::{self, Sprt};
use arena::{Arena, Conditions, Fixture, GameResult, Openings, stats};
use base::text::{counted, grouped};
use base::{Result, Stream, refuse, within};
use lab::players::Contestant;
use lab::{files, outputs};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Context, faults, games_count};
use crate::output;

/// Play two players against each other
///
/// Games come in sets that share an opening and dice, with the seats rotated. With more than two seats, B fills the rest.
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
    #[arg(long, value_name = "ELO0,ELO1", value_parser = sprt_bounds, allow_hyphen_values = true, conflicts_with = "seat")]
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

#[derive(clap::Args)]
pub struct ConditionArgs {
    /// Each side's chance of a random move
    #[arg(long, value_name = "P", default_value_t = 0.0, allow_negative_numbers = true)]
    noise: f64,
    /// A number of random plies to open with, or a file of positions [default: depends on the game]
    #[arg(long, value_name = "PLIES|FILE", allow_negative_numbers = true)]
    openings: Option<String>,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    seed: u64,
}

impl ConditionArgs {
    pub fn conditions(&self, arena: &dyn Arena) -> Result<Conditions> {
        let game = arena.description();
        within("--noise", self.noise, 0.0..=1.0)?;
        let mut conditions = Conditions::new(self.noise, game.opening_plies);
        match self.openings.as_ref().map(|text| text.trim().parse::<i64>().map_err(|_| Path::new(text))) {
            Some(Ok(plies)) => {
                within("--openings", plies, 0..=game.ply_cap as i64 - 1)?;
                conditions.openings = Openings::Plies(plies as usize..=plies as usize);
            }
            Some(Err(path)) => conditions.openings = Openings::Book(lab::openings::read_book(arena, path)?),
            None => {}
        }
        Ok(conditions)
    }

    pub fn stream(&self) -> Stream {
        Stream::new(self.seed).purpose("match")
    }
}

fn sprt_bounds(text: &str) -> Result<Sprt> {
    let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= stats::MOST_ELO);
    match text.split_once(',').map(|(elo0, elo1)| (elo(elo0), elo(elo1))) {
        Some((Some(elo0), Some(elo1))) if elo0 < elo1 => Ok(Sprt::new(elo0, elo1)),
        _ => refuse!("give two Elo differences within 1200 of 0, the lower first, such as 0,10"),
    }
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    /// Absent with one seat.
    elo: Option<f64>,
    /// With one seat, how much more A scores than B on the same dice.
    #[serde(skip_serializing_if = "Option::is_none")]
    difference: Option<stats::Estimate>,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    sprt: Option<Sprt>,
    /// How the outside engines among A and B misbehaved, and how often.
    incidents: [Map<String, Value>; 2],
    incident_details: [Map<String, Value>; 2],
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let arena = &*context.registry.game(&args.game)?;
    let seats = arena.description().seats.len();
    within("--seat", args.seat.unwrap_or(0), 0..=seats - 1)?;
    let conditions = Conditions { seat: args.seat, ..args.conditions.conditions(arena)? };
    if args.b.is_none() && seats > 1 {
        refuse!("name an opponent for {}, such as `random`", args.a);
    }
    if args.sprt.is_some() && seats != 2 {
        refuse!("--sprt needs a game for two seats");
    }
    let (a, b) =
        (context.player(arena, &args.a)?, context.player(arena, args.b.as_deref().unwrap_or("random"))?);
    let mut recorder = args.record.as_deref().map(|path| Recorder::create(path, arena)).transpose()?;
    let fixture = Fixture {
        record: recorder.is_some(),
        ..Fixture::new(&a.player, &b.player, &conditions, args.conditions.stream())
    };

    let mut sprt = args.sprt;
    let games = args.games.unwrap_or(if sprt.is_some() { 200_000 } else { 1000 });
    let began = Instant::now();
    let tally = matches::play_observed(arena, &fixture, games, &mut |_, set| {
        if let Some(recorder) = &mut recorder {
            set.iter().try_for_each(|game| recorder.write(arena, game, [&a.name, &b.name]))?;
        }
        sprt.iter_mut().for_each(|sprt| sprt.add(set));
        let is_decided = sprt.as_ref().is_some_and(|sprt| sprt.accepted.is_some());
        Ok(if is_decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    let seconds = began.elapsed().as_secs_f64();
    let summary = tally.summary();
    let elo = (seats > 1).then(|| stats::elo(summary.estimate.score, 1.0 / seats as f64));
    let difference =
        (seats == 1 && args.b.is_some()).then(|| matches::difference(arena, &fixture, games)).transpose()?;
    let contestants = [a, b];
    let incidents = contestants.each_ref().map(faults::incidents);
    let incident_details = contestants.each_ref().map(faults::incident_details);
    let report = Report { difference, incidents, incident_details, summary, elo, seconds, sprt };
    context.report(&report, &describe(&report, &contestants))
}

fn describe(report: &Report, contestants: &[Contestant; 2]) -> String {
    let [a, b] = contestants.each_ref().map(|contestant| &contestant.name);
    let Summary { counts, distinct_games, estimate } = report.summary;
    let games = format!(
        "{}, {} distinct, in {:.2} s",
        counted(counts.games, "game"),
        grouped(distinct_games),
        report.seconds
    );
    let [wins, draws, losses] = [counts.wins, counts.draws, counts.losses].map(grouped);
    let mut text = match report.elo {
        Some(elo) => format!(
            "{a} scores {estimate} against {b}, or {:+} Elo.\n{games}: {wins} won, {draws} drawn, {losses} lost.\n",
            elo.round() as i64
        ),
        None => format!("{a} scores {estimate} on average.\n{games}.\n"),
    };
    if let Some(difference) = report.difference {
        text += &format!("That is {difference} more than {b} on the same dice.\n");
    }
    if let Some(Sprt { elo0, elo1, llr, accepted, .. }) = report.sprt {
        let finding = match accepted {
            Some("H1") => format!("H1 accepted: the difference is above {elo0} Elo"),
            Some(_) => format!("H0 accepted: the difference is below {elo1} Elo"),
            None => "undecided when the games ran out".to_owned(),
        };
        text += &format!("SPRT {finding} (log-likelihood ratio {llr:.2}, bounds at ±{:.2}).\n", sprt::BOUND);
    }
    text += &faults::describe(contestants, &counts.forfeits, counts.capped);
    if distinct_games * 2 < counts.games {
        text += "Repeated games add no evidence, so the interval is wide. --noise or --openings would vary them.\n";
    }
    text
}

/// Writes games in the form that `replay` reads. Each is one write, so that a stopped match leaves whole games.
struct Recorder<'a> {
    path: &'a Path,
    /// Made at the first game, so that a match that cannot begin leaves an earlier file alone.
    file: Option<File>,
    is_sgf: bool,
    games: u64,
}

impl<'a> Recorder<'a> {
    fn create(path: &'a Path, arena: &dyn Arena) -> Result<Self> {
        let is_sgf = files::extension(path) == "sgf";
        if is_sgf {
            games::sgf::check_game(arena.description())?;
        }
        if ["pgn", "ggf"].contains(&files::extension(path).as_str()) {
            output::warn(&format!(
                "{} will hold the plain record; SGF is the only other format that is written",
                path.display()
            ));
        }
        outputs::check(path)?;
        Ok(Self { path, file: None, is_sgf, games: 0 })
    }

    fn write(&mut self, arena: &dyn Arena, game: &GameResult, [a, b]: [&str; 2]) -> Result<()> {
        let position = arena.position(&game.transcript.as_ref().expect("the fixture keeps moves").line)?;
        self.games += 1;
        let names: Vec<&str> =
            (0..arena.description().seats.len()).map(|seat| if seat == game.seat { a } else { b }).collect();
        let forfeit = if let arena::Ending::Forfeit(seat) = game.ending { Some(seat) } else { None };
        let text = if self.is_sgf {
            games::sgf::write(&*position, &names, forfeit)?
        } else {
            games::record::write(&*position, self.games, &names)?
        };
        let file = match &mut self.file {
            Some(file) => file,
            unmade => unmade.insert(outputs::create(self.path)?),
        };
        file.write_all(text.as_bytes()).map_err(|error| files::cannot_write(self.path, error))
    }
}
