//! Writing a game as FF[4].

use base::Result;

use super::point::Points;
use super::{COLOURS, Kind, board_of, result};
use crate::Turn;
use crate::position::Position;
use crate::setup::Setup;

/// `d4`, `e4`, `d5` and `e5`.
const OTHELLO_CENTRE: [usize; 4] = [27, 28, 35, 36];

/// One game tree. `forfeit` is the seat that gave the game up, if one did.
pub fn write(position: &dyn Position, players: &[&str], forfeit: Option<usize>) -> Result<String> {
    let game = position.description();
    let (grid, kind) = board_of(game)?;
    let points = Points { grid, kind };
    let escaped = |text: &str| text.replace('\\', "\\\\").replace(']', "\\]").replace(char::is_control, " ");
    let mut text = format!("(;FF[4]GM[{}]CA[UTF-8]SZ[{}]", kind.number(), grid.width);
    text.extend(game.komi.map(|komi| format!("KM[{komi}]RU[Chinese]")));
    text.extend(
        COLOURS.iter().zip(players).map(|(colour, player)| format!("P{colour}[{}]", escaped(player))),
    );
    text += &match (forfeit, position.turn()) {
        (Some(loser), _) => format!("RE[{}+F]\n", COLOURS[loser ^ 1]),
        (None, Turn::Over) => format!("RE[{}]\n", result(&position.scores()?)),
        (None, _) => "RE[?]\n".to_owned(),
    };
    if position.line().setup.is_some() {
        text += &setup_properties(&Setup::of(&*position.origin()?)?, points);
    }
    for (name, mover) in position.history().iter().zip(position.movers()) {
        let cell = game.cells.iter().position(|cell| cell == name);
        let point = cell.map_or_else(|| "[]".to_owned(), |cell| points.write(cell));
        text += &format!(";{}{point}", COLOURS[usize::from(*mover == Turn::Seat(1))]);
    }
    Ok(text + ")\n")
}

fn setup_properties(setup: &Setup, points: Points) -> String {
    // Readers put these on top of the usual start, so any of Othello's first discs that is gone is cleared.
    let usual_start: &[usize] = if points.kind == Kind::Othello { &OTHELLO_CENTRE } else { &[] };
    let cleared: Vec<usize> =
        usual_start.iter().copied().filter(|&cell| setup.owners[cell].is_none()).collect();
    let lists = [("AB", setup.cells_of(0).collect()), ("AW", setup.cells_of(1).collect()), ("AE", cleared)];
    let mut text = String::new();
    for (name, cells) in lists.into_iter().filter(|(_, cells)| !cells.is_empty()) {
        text += name;
        text.extend(cells.into_iter().map(|cell| points.write(cell)));
    }
    text + &format!("PL[{}]\n", COLOURS[setup.mover])
}
