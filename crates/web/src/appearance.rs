//! The field `appearance` of `/api/game`, which is kept for the programs that read it.

use games::drawing::{BoardStyle, Colour, Drawing, PieceShape};
use games::{Description, RulesLanguage, StandardGame};

use crate::api::Appearance;

pub fn of(game: &Description, drawing: &Drawing) -> Appearance {
    let are_coloured =
        |names: [&str; 2]| names.map(Colour::read).into_iter().flatten().eq(drawing.colours.clone());
    let is_nim = game.language == RulesLanguage::Rust && game.name == "nim";
    Appearance {
        board: match (drawing.board, game.standard_game) {
            (Some(BoardStyle::Holes), _) => "holes",
            (Some(BoardStyle::Points), _) => "crossings",
            (_, Some(StandardGame::Othello)) => "felt",
            _ => "squares",
        },
        pieces: match drawing.pieces.first().and_then(|piece| piece.shape) {
            Some(PieceShape::Cross) => "crosses-and-noughts",
            _ if are_coloured(["black", "white"]) => "black-and-white",
            _ if are_coloured(["red", "yellow"]) => "red-and-yellow",
            _ => "coloured",
        },
        counts: if is_nim { "matches" } else { "number" },
        move_verb: is_nim.then_some("Take"),
        pass_is_choice: game.standard_game == Some(StandardGame::Go),
    }
}
