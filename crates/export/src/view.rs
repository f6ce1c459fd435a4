//! The statements that turn the caller's cells into the view of one seat.

use games::Description;
use search::{Inputs, Viewpoint};

use crate::code::Code;
use crate::language::Type;

/// Declares `viewer`, and the `view` and `turn` that a model's statements read.
pub fn write_view(code: &mut Code, game: &Description, inputs: &Inputs) {
    let language = code.language;
    let seats = game.seats.len();
    let count = game.cells.len();
    let viewer = match inputs.viewpoint {
        Viewpoint::Own => "seat",
        Viewpoint::Waiting if inputs.afterstates => "1 - to_move % 2",
        Viewpoint::Waiting => "1 - to_move",
        Viewpoint::First => "0",
    };
    code.comment("The cells as one seat sees them, with its own pieces and counts first.");
    code.set("viewer", Type::Int, viewer);
    code.set("turn", Type::Int, &format!("(to_move + {seats} - viewer) % {seats}"));
    if inputs.afterstates && game.has_dice {
        code.when(&format!("to_move >= {seats}"), &format!("turn += {seats}"));
    }
    code.ints("view", count);
    code.count("place", 0, count);
    let identity = &game.symmetries[0];
    let source = if game.sources.iter().any(|sources| sources != identity) {
        let comment = "Where each seat's view of each cell comes from.";
        let sources = code.table("sources", Type::Ints, comment, game.sources.concat());
        language.at(&sources, &format!("viewer * {count} + place"))
    } else {
        "place".to_owned()
    };
    code.set("content", Type::Int, &language.at("cells", &source));
    if game.contents.pieces > 0 {
        let kinds = game.contents.kinds;
        let mut is_piece = language.both(&format!("place < {}", game.contents.pieces), "content > 0");
        if game.neutral_kinds > 0 {
            is_piece = language.both(&is_piece, &format!("content <= {}", game.owned_kinds()));
        }
        let relabel =
            format!("content = (content - 1 + ({seats} - viewer) * {kinds}) % {} + 1", seats * kinds);
        code.when(&is_piece, &relabel);
    }
    code.line(&format!("{} = content", language.at("view", "place")));
    code.close();
    code.may_ignore("turn");
    code.may_ignore("view");
}
