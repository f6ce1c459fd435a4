//! The `replay` command: plays through the record of a game.

use std::path::Path;
use std::process::ExitCode;

use base::text::{counted, grouped};
use base::{Error, Options, Result, files};
use games::position::{Line, Position};
use games::record::{Collection, Format, Remarks};
use games::setup::Setup;
use games::{Description, diagram, scene, sgf};
use serde::Serialize;
use serde_json::Value;

use crate::commands::shared::advice::Advice;
use crate::commands::shared::context::Context;
use crate::commands::shared::json::{position_fields, whole};

/// Check a game's moves and show where they lead
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
        playbreed replay othello f5d6c3d3c4\n  \
        playbreed replay othello games.txt --number 3\n  \
        playbreed replay connect4 4453 --with runs/connect4-1,time=1s")]
pub struct Args {
    /// The game, with any options
    game: String,
    /// The moves, spaced or run together, or a file: a list of moves, SGF, PGN or GGF
    #[arg(required = true)]
    record: Vec<String>,
    /// Which game of a file that holds several
    #[arg(long, value_name = "N", default_value_t = 1)]
    number: usize,
    /// Also show what this player would do in the last position: each move's value, and the line it expects
    #[arg(long, value_name = "PLAYER")]
    with: Option<String>,
    /// Fixes that player's random choices
    #[arg(long, value_name = "N", default_value_t = 1, requires = "with")]
    seed: u64,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    position: Value,
    /// The game with the options in force.
    game: &'a str,
    komi: Option<Value>,
    number: usize,
    /// How many games the file holds.
    games: usize,
    recorded_result: Option<&'a str>,
    /// The owner of each point, as the record marks it. Empty if it marks none.
    recorded_territory: &'a [Option<usize>],
    /// The count by area with the record's territory.
    recorded_scores: Option<Vec<Value>>,
    dead_stones: &'a [String],
    notes: &'a [String],
    #[serde(flatten)]
    advice: Option<&'a Advice>,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let given = args.record.join(" ");
    let path = Path::new(&given);
    let extension = files::extension(path);
    // A mistyped file name should be reported as a missing file, and not as an illegal move.
    let has_extension = extension.len() > 2 && extension.chars().all(char::is_alphabetic);
    let names_a_file = path.is_file() || (has_extension && Format::of(&given, "") == Format::Plain);
    if !names_a_file {
        return replay(&Collection::new(given.as_bytes(), "")?, &args, context, |error| error);
    }
    let locate = |error: Error| error.in_file(path);
    let collection =
        Collection::new(&files::read(path, files::MAX_FILE_BYTES)?, &extension).map_err(locate)?;
    if collection.text().trim().is_empty() {
        return Err(locate(Error::input("the file is empty")));
    }
    replay(&collection, &args, context, locate)
}

/// Replays the chosen game of a collection. `locate` names the file in an error.
fn replay(
    collection: &Collection,
    args: &Args,
    context: &Context,
    locate: impl Fn(Error) -> Error,
) -> Result<ExitCode> {
    let number = args.number;
    let games = collection.count();
    if !(1..=games).contains(&number) {
        collection.check_end().map_err(&locate)?;
        let holds = counted(games as u64, "game");
        let problem =
            format!("--number: must be from 1 to {games}, not {number}, as the record holds {holds}");
        return Err(locate(Error::input(problem)));
    }
    let record = collection.record(number - 1);

    // The record's options, such as size and komi, hold unless the command names others.
    let (name, _) = Options::split(&args.game);
    let recorded = record.options(name).map_err(&locate)?;
    let game = match context.registry.game(&format!("{name}{recorded}{}", Options::tail(&args.game))) {
        Ok(game) => game,
        Err(error) => {
            // The record is to blame only if the command's game is sound by itself.
            context.registry.game(&args.game)?;
            return Err(locate(error.at("the options in the record")));
        }
    };
    let mut position = game.position(&Line::default())?;
    let mut remarks = record.play(&mut *position).map_err(&locate)?;
    if let Err(error) = collection.check_end() {
        remarks.notes.push(format!("The file's last game is broken, so it may hold more games: {error}"));
    }

    let advice = match &args.with {
        Some(player) => Some(Advice::new(&*game, &*position, &context.player(&*game, player)?, args.seed)?),
        None => None,
    };
    let marked = MarkedCount::new(&*position, &remarks.territory)?;
    let report = Report {
        position: position_fields(&*position)?,
        game: &game.description().spec,
        komi: game.description().komi.map(whole),
        number,
        games,
        recorded_result: remarks.result.as_deref(),
        recorded_territory: &remarks.territory,
        recorded_scores: marked.as_ref().map(|marked| marked.scores.map(whole).to_vec()),
        dead_stones: marked.as_ref().map_or(&[], |marked| &marked.dead_stones),
        notes: &remarks.notes,
        advice: advice.as_ref(),
    };
    let mut text = String::new();
    if games > 1 || collection.format() != Format::Plain {
        text += &format!("Game {number} of {}.\n", grouped(games as u64));
    }
    text += &describe(&*position, &remarks, marked.as_ref())?;
    text.extend(advice.as_ref().map(Advice::describe));
    context.report(&report, &text)
}

/// A game of Go, counted with the territory that its record marks.
struct MarkedCount {
    /// How many points are marked for each seat.
    territory: [f64; 2],
    /// The stones within the other seat's territory.
    dead_stones: Vec<String>,
    /// Territory, living stones and komi.
    scores: [f64; 2],
}

impl MarkedCount {
    /// Counts by area. `None` if the record marks no territory.
    fn new(position: &dyn Position, marks: &[Option<usize>]) -> Result<Option<Self>> {
        if marks.is_empty() {
            return Ok(None);
        }
        let about = position.description();
        let mut count =
            Self { territory: [0.0; 2], dead_stones: Vec::new(), scores: [0.0, about.komi.unwrap_or(0.0)] };
        for ((&mark, stone), name) in marks.iter().zip(Setup::of(position)?.owners).zip(&about.cells) {
            if let Some(seat) = mark {
                count.territory[seat] += 1.0;
            }
            if let Some(seat) = mark.or(stone) {
                count.scores[seat] += 1.0;
            }
            if mark.is_some() && stone.is_some() && mark != stone {
                count.dead_stones.push(name.clone());
            }
        }
        Ok(Some(count))
    }
}

fn describe(position: &dyn Position, remarks: &Remarks, marked: Option<&MarkedCount>) -> Result<String> {
    let about = position.description();
    let plies = counted(position.history().len() as u64, "move");
    let mut text = format!("After {plies}:\n\n{}\n", scene::of(position)?);
    if let Some(komi) = about.komi {
        text += &format!("By playbreed's count, with komi {komi} and every stone alive:\n");
    }
    text += &diagram::status(position)?;
    if let Some(scores) = position.tournament_scores() {
        text += &format!("Tournament score, with empty squares to the winner: {}-{}\n", scores[0], scores[1]);
    }
    if let Some(result) = &remarks.result {
        text += &format!("The record's result: {result}\n");
    }
    if let Some(MarkedCount { territory, dead_stones, scores }) = marked {
        let dead = if dead_stones.is_empty() { "none".to_owned() } else { dead_stones.join(" ") };
        text += &format!("The record's territory: {}. Dead stones: {dead}\n", by_seat(about, territory));
        text +=
            &format!("By area with that territory: {} ({})\n", by_seat(about, scores), sgf::result(scores));
    }
    text.extend(remarks.notes.iter().map(|note| format!("Note: {note}\n")));
    Ok(text)
}

fn by_seat(about: &Description, [first, second]: &[f64; 2]) -> String {
    format!("{} {first}, {} {second}", about.seats[0], about.seats[1])
}
