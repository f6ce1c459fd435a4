//! The plain record: for each game a heading, comments that say how it began, and a list of moves.

use base::{Error, ErrorKind, Options, Result, names};

use super::moves::{self, MoveReader};
use super::sgf;
use super::source::{Record, Remarks, lines_with_offsets};
use crate::position::Position;
use crate::{Description, Turn};

/// Writes game `number` of a file: a comment that says who played and how it ended, then the moves on one line.
pub fn write(position: &dyn Position, number: u64, players: &[&str]) -> Result<String> {
    let has_options = !Options::tail(&position.description().spec).is_empty();
    write_game(position, number, players, has_options)
}

/// Writes a game that is kept apart from the command that played it, and so always names its rules.
pub fn write_alone(position: &dyn Position, players: &[&str]) -> Result<String> {
    write_game(position, 1, players, true)
}

fn write_game(position: &dyn Position, number: u64, players: &[&str], names_rules: bool) -> Result<String> {
    let game = position.description();
    let seats = game.seats.iter().zip(players).zip(position.scores()?);
    let results: Vec<String> =
        seats.map(|((seat, player), score)| format!("{seat} ({}) {score}", names::clip(player))).collect();
    let mut text = format!("# game {number}: {}\n", results.join(", "));
    if names_rules {
        text += &format!("# rules {}\n", game.spec.replace(char::is_control, "?"));
    }
    if let Some(setup) = &position.line().setup {
        text += &format!("# from {setup}\n");
    }
    Ok(text + &spelled_moves(position)? + "\n")
}

/// The moves, each spelled so that it is read back as the same move.
pub fn spelled_moves(position: &dyn Position) -> Result<String> {
    // Cells have distinct, plain names, and naming every legal move at every ply would be slow.
    if position.description().moves_are_cells {
        return Ok(position.history().join(" "));
    }
    let mut replayed = position.origin()?;
    let mut words = Vec::new();
    for &chosen in &position.line().moves {
        let legal = replayed.legal()?;
        let Some(index) = legal.iter().position(|&(candidate, _)| candidate == chosen) else {
            let message = "a move that was legal is gone; do the rules keep something outside the state?";
            return Err(Error::fault(message).with_kind(ErrorKind::Rules));
        };
        words.push(moves::spell(&legal, index));
        replayed.play(chosen)?;
    }
    Ok(words.join(" "))
}

/// The rest of a comment line that begins with `keyword`.
fn comment<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (first, rest) = line.trim().strip_prefix('#')?.trim_start().split_once(char::is_whitespace)?;
    first.eq_ignore_ascii_case(keyword).then(|| rest.trim_start())
}

/// The rest of a `# game 1` line, from the number on.
pub fn heading(line: &str) -> Option<&str> {
    comment(line, "game").filter(|rest| moves::starts_with_digit(rest))
}

/// The position on a `# from` line.
pub fn setup_line(line: &str) -> Option<&str> {
    comment(line, "from")
}

/// Where each game begins. A text without headings is one game.
pub(super) fn starts(text: &str) -> Vec<usize> {
    let headings = lines_with_offsets(text).filter(|(_, line)| heading(line).is_some());
    std::iter::once(0).chain(headings.skip(1).map(|(offset, _)| offset)).collect()
}

/// A game's heading and the lines after it. In a file without headings, every comment is only a comment.
fn headed_lines<'a>(record: &Record<'a>) -> impl Iterator<Item = (usize, &'a str)> {
    lines_with_offsets(record.text()).skip_while(|(_, line)| heading(line).is_none())
}

/// The options on the `# rules` line that names the game, each after a comma.
pub(super) fn options(record: &Record<'_>, name: &str) -> String {
    let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let mut specs = headed_lines(record).filter_map(|(_, line)| comment(line, "rules"));
    let spec = specs.find(|spec| Options::split(spec).0.eq_ignore_ascii_case(file_name));
    spec.map(Options::tail).unwrap_or_default().trim_end_matches(',').to_owned()
}

/// Plays the moves, from the position on any `# from` line.
pub(super) fn play(record: &Record<'_>, position: &mut dyn Position) -> Result<Remarks> {
    let setup = headed_lines(record).find_map(|(offset, line)| Some((offset, setup_line(line)?)));
    if let Some((offset, setup)) = setup {
        position.set_up(setup).map_err(|error| record.locate(error, offset))?;
    }
    MoveReader::default().play(position, record.file, record.span.clone())?;
    let mut remarks = Remarks::default();
    // The heading of an unfinished game holds the scores so far, which are no result.
    if position.turn() == Turn::Over
        && let Some((_, heading)) = headed_lines(record).next()
    {
        remarks.result = result(heading, position.description());
    }
    Ok(remarks)
}

/// The scores in a heading, each of which follows a player's name in brackets.
fn result(heading: &str, game: &Description) -> Option<String> {
    let after_names = heading.split(')').skip(1);
    let scores: Vec<f64> =
        after_names.filter_map(|part| part.split(',').next()?.trim().parse().ok()).collect();
    if scores.len() != game.seats.len() {
        return None;
    }
    if sgf::check_game(game).is_ok() {
        return Some(sgf::result(&scores));
    }
    Some(scores.iter().map(f64::to_string).collect::<Vec<_>>().join(", "))
}
