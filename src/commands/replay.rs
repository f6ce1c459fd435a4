use std::path::Path;
use std::process::ExitCode;

use arena::Arena;
use base::text::counted;
use base::{Error, Options, Result, within};
use games::position::{Line, Position};
use games::{Turn, diagram, record, sgf};
use lab::files;
use serde_json::{Value, json};

use super::{Context, whole};

/// Check a game's moves and show where they lead
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  playbreed replay othello f5d6c3d3c4\n  playbreed replay othello games.txt --number 3"
)]
pub struct Args {
    /// The game, with any options
    game: String,
    /// The moves, spaced or run together, or a file of them or of SGF
    #[arg(required = true)]
    record: Vec<String>,
    /// Which game of a file that `match --record` wrote
    #[arg(long, value_name = "N", default_value_t = 1)]
    number: usize,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let record = args.record.join(" ");
    let path = Path::new(&record);
    let has_extension =
        files::extension(path).len() > 2 && files::extension(path).chars().all(char::is_alphabetic);
    let is_file = path.is_file() || has_extension && !sgf::recognises(&record);
    let text = if is_file {
        files::read_text(path, 256 * files::MIB)?.replace('\u{a0}', " ")
    } else {
        record.clone()
    };
    let locate = |error: Error| if is_file { error.at(path.display()) } else { error };
    if is_file && text.trim().is_empty() {
        return Err(locate(Error::input("the file is empty")));
    }
    let is_sgf = sgf::recognises(&text) || is_file && files::extension(path) == "sgf";
    let trees = if is_sgf { sgf::parse(&text).map_err(locate)? } else { Vec::new() };
    if is_sgf {
        within("--number", args.number, 1..=trees.len())?;
    }
    let tree = trees.get(args.number.wrapping_sub(1));
    // The record's size and komi hold unless the command names others.
    let (name, _) = Options::split(&args.game);
    let implied =
        tree.filter(|_| name.eq_ignore_ascii_case("go")).map(sgf::Tree::go_options).unwrap_or_default();
    let arena = context.registry.game(&format!("{name}{implied}{}", Options::tail(&args.game)))?;
    let position = match tree {
        Some(tree) => arena
            .position(&Line::default())
            .and_then(|mut position| tree.play(&mut *position).map(|()| position)),
        None => follow(&*arena, &text, args.number),
    };
    let position = position.map_err(locate)?;
    let board = diagram::of(&*position)?;
    let plies = counted(position.history().len() as u64, "move");
    context
        .report(&fields(&*position)?, &format!("After {plies}:\n\n{board}\n{}", diagram::status(&*position)?))
}

/// A position for JSON.
pub fn fields(position: &dyn Position) -> Result<Value> {
    Ok(json!({
        "over": position.turn() == Turn::Over,
        "to_move": if let Turn::Seat(seat) = position.turn() { json!(seat) } else { Value::Null },
        "legal": position.legal()?.iter().map(|(_, name)| name).collect::<Vec<_>>(),
        "scores": position.scores()?.into_iter().map(whole).collect::<Vec<_>>(),
        "moves": position.history(),
    "territory": position.territory(),
    }))
}

fn follow<'a>(arena: &'a dyn Arena, text: &str, number: usize) -> Result<Box<dyn Position + 'a>> {
    let entries = record::entries(text);
    within("--number", number, 1..=entries.len())?;
    let entry = &entries[number - 1];
    let mut position = arena.position(&Line { setup: entry.setup.map(str::to_owned), moves: Vec::new() })?;
    // Blank lines stand in for the earlier games, so that an error has the right line.
    record::play_moves(&mut *position, &("\n".repeat(entry.lines_before) + entry.text))?;
    Ok(position)
}
