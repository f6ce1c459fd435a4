//! Which games the bitboard evaluators of `ntuple` and `weights` can serve.

use games::{Contents, Description};

/// Whether two 64-bit sets, one for each seat's pieces, can hold a view of this game.
pub fn fits_bitboards(game: &Description) -> bool {
    game.contents == Contents::pieces(game.cells.len(), 1)
        && game.neutral_kinds == 0
        && game.seats.len() == 2
        && game.cells.len() <= 64
        && !game.has_dice
}
