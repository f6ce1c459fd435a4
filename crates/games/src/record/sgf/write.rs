//! Writing a game as `FF[4]`.

use base::Result;

use super::notation::{COLOURS, Notation, result};
use crate::go::Count;
use crate::position::Position;
use crate::setup::Setup;
use crate::{StandardGame, Turn};

/// The squares of Othello's first discs: `d4`, `e4`, `d5` and `e5`.
const OTHELLO_CENTRE: [usize; 4] = [27, 28, 35, 36];

/// Writes one game tree. `forfeit` is the seat that gave the game up, if one did.
pub fn write(position: &dyn Position, players: &[&str], forfeit: Option<usize>) -> Result<String> {
    Ok(unclosed(position, players, &outcome(position, forfeit)?)? + ")\n")
}

/// Writes a game of Go with the result and the territory of a count.
pub fn write_counted(position: &dyn Position, players: &[&str], count: &Count) -> Result<String> {
    let notation = Notation::of(position.description())?;
    let stones = Setup::of(position)?.owners;
    let mut text = unclosed(position, players, &result(&count.scores))?;
    for (seat, colour) in COLOURS.iter().enumerate() {
        let is_marked = |&cell: &usize| count.territory[cell] == Some(seat) && stones[cell] != Some(seat);
        let points: String =
            (0..stones.len()).filter(is_marked).map(|cell| notation.write_point(cell)).collect();
        if !points.is_empty() {
            text += &format!("T{colour}{points}");
        }
    }
    Ok(text + ")\n")
}

/// A game tree up to its last move.
fn unclosed(position: &dyn Position, players: &[&str], outcome: &str) -> Result<String> {
    let game = position.description();
    let notation = Notation::of(game)?;
    let game_number = match notation.game {
        StandardGame::Go => 1,
        StandardGame::Othello => 2,
    };
    let mut text = format!("(;FF[4]GM[{game_number}]CA[UTF-8]SZ[{}]", notation.grid.width);
    if let Some(komi) = game.komi {
        text += &format!("KM[{komi}]RU[Chinese]");
    }
    for (colour, player) in COLOURS.iter().zip(players) {
        text += &format!("P{colour}[{}]", escape(player));
    }
    text += &format!("RE[{outcome}]\n");
    if position.line().setup.is_some() {
        text += &setup_properties(&Setup::of(&*position.origin()?)?, notation);
    }
    for (name, mover) in position.history().iter().zip(position.movers()) {
        let colour = COLOURS[usize::from(*mover == Turn::Seat(1))];
        match game.cells.iter().position(|cell| cell == name) {
            Some(cell) => text += &format!(";{colour}{}", notation.write_point(cell)),
            None => text += &format!(";{colour}[]"),
        }
    }
    Ok(text)
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]").replace(char::is_control, " ")
}

/// The value of the `RE` property.
fn outcome(position: &dyn Position, forfeit: Option<usize>) -> Result<String> {
    if let Some(loser) = forfeit {
        return Ok(format!("{}+F", COLOURS[loser ^ 1]));
    }
    if position.turn() != Turn::Over {
        return Ok("?".to_owned());
    }
    Ok(result(&position.scores()?))
}

fn setup_properties(setup: &Setup, notation: Notation) -> String {
    // Readers put these on top of the usual start, so any of Othello's first discs that is gone is cleared.
    let usual_start: &[usize] = if notation.game == StandardGame::Othello { &OTHELLO_CENTRE } else { &[] };
    let cleared: Vec<usize> =
        usual_start.iter().copied().filter(|&cell| setup.owners[cell].is_none()).collect();
    let lists = [("AB", setup.cells_of(0).collect()), ("AW", setup.cells_of(1).collect()), ("AE", cleared)];
    let mut text = String::new();
    for (name, cells) in lists.into_iter().filter(|(_, cells)| !cells.is_empty()) {
        text += name;
        text.extend(cells.into_iter().map(|cell| notation.write_point(cell)));
    }
    text + &format!("PL[{}]\n", COLOURS[setup.mover])
}
