//! Draws some random games, and looks for hints that are about no move that the game has.

use std::collections::BTreeSet;

use base::Result;

use super::trial;
use crate::drawing::Drawing;
use crate::walk::any_move;
use crate::{Game, Turn};

/// Fails if a position cannot be drawn for some seat.
pub fn check<G: Game>(game: &G, games: u64, warnings: &mut Vec<String>) -> Result<()> {
    let about = game.description();
    let has_verbs = about.drawing.counts.values().any(|hints| hints.verb.is_some());
    if !(about.drawing.has_shapes || has_verbs) {
        return Ok(());
    }
    let (mut offered, mut drawn) = (BTreeSet::new(), BTreeSet::new());
    for trial in 0..games {
        // `draw` is not compiled, and would have a compiled game played again for each picture.
        let mut state = game.start_interpreted();
        let mut rng = trial::rng(trial);
        for _ in 0..=about.ply_cap {
            for seat in 0..about.seats.len() {
                drawn.extend(game.shapes(&state, seat)?.into_iter().filter_map(|shape| shape.stands_for));
            }
            let mut moves = Vec::new();
            match game.turn(&state) {
                Turn::Over => break,
                Turn::Chance => {}
                Turn::Seat(_) => game.moves(&state, &mut moves),
            }
            offered.extend(moves.into_iter().map(|legal| game.move_name(&state, legal)));
            let chosen = any_move(game, &state, &mut rng);
            game.play(&mut state, chosen);
        }
    }
    game.take_fault()?;
    warnings.extend(unmatched(&about.drawing, &offered, &drawn));
    Ok(())
}

fn unmatched(drawing: &Drawing, offered: &BTreeSet<String>, drawn: &BTreeSet<String>) -> Vec<String> {
    let example = offered.first().map_or("", String::as_str);
    let mut warnings = Vec::new();
    if let Some(name) = drawn.first().filter(|_| drawn.is_disjoint(offered)) {
        warnings.push(format!(
            "no shape stood for a legal move. One has the `move` `{name}`, but it must be a move's name, such as `{example}`"
        ));
    }
    for (count, hints) in &drawing.counts {
        if let Some(verb) =
            hints.verb.as_ref().filter(|verb| !offered.iter().any(|name| name.starts_with(*verb)))
        {
            warnings.push(format!(
                "the `verb` of the count `{count}` is `{verb}`, but no move's name began with that. One was `{example}`"
            ));
        }
    }
    warnings
}
