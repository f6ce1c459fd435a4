//! Plays a position beside one that should be its image, to see whether the two go on alike.

use std::collections::HashMap;

use base::Rng;

use crate::walk::{any_move, children, view};
use crate::{Cell, Game, MAX_SEATS, Move, Turn};

/// A position may have several images that look alike; this many are followed.
const MAX_TWINS: usize = 8;
/// Chances that differ by less than this differ only by rounding.
const ROUNDING: f64 = 1e-9;

/// All that shows of a position.
#[derive(PartialEq, Eq, Hash)]
pub struct Look {
    pub cells: Vec<Cell>,
    turn: Turn,
    roller: Option<usize>,
    score_bits: [u64; MAX_SEATS],
}

/// A game under one permutation of its cells. If that is of only its first cells, the others are not looked at.
pub struct Mirror<'a, G> {
    pub game: &'a G,
    pub symmetry: &'a [usize],
}

/// Where two positions stopped going on alike.
pub struct Parting {
    /// The moves from the first of them up to there.
    pub names: Vec<String>,
    /// Whether dice were next all the way.
    pub is_by_dice: bool,
}

impl<G: Game> Mirror<'_, G> {
    pub fn look(&self, state: &G::State) -> Look {
        let mut cells = view(self.game, state, 0);
        cells.truncate(self.symmetry.len());
        let turn = self.game.turn(state);
        let roller = if turn == Turn::Chance { self.game.roller(state) } else { None };
        Look { cells, turn, roller, score_bits: self.game.scores(state).map(f64::to_bits) }
    }

    /// How the image of a position looks.
    pub fn image(&self, state: &G::State) -> Look {
        let look = self.look(state);
        let mut cells = look.cells.clone();
        for (&content, &to) in look.cells.iter().zip(self.symmetry) {
            cells[to] = content;
        }
        Look { cells, ..look }
    }

    /// Plays up to `plies` random plies from `original`, and their images from `twin`. The caller must take any fault.
    pub fn follow(
        &self,
        original: &G::State,
        twin: &G::State,
        plies: usize,
        rng: &mut Rng,
    ) -> Option<Parting> {
        let game = self.game;
        let mut state = original.clone();
        let mut names = Vec::new();
        let mut twins = vec![twin.clone()];
        let mut is_by_dice = true;
        while game.turn(&state) != Turn::Over && names.len() < plies {
            is_by_dice &= game.turn(&state) == Turn::Chance;
            let expected = self.chances(&state, &children(game, &state), Self::image);
            let with_children = twins.into_iter().map(|twin| (children(game, &twin), twin));
            let is_alike =
                |(next, twin): &(Vec<_>, _)| are_equal(&self.chances(twin, next, Self::look), &expected);
            let alike: Vec<_> = with_children.filter(is_alike).take(MAX_TWINS).collect();
            if alike.is_empty() {
                return Some(Parting { names, is_by_dice });
            }
            let chosen = any_move(game, &state, rng);
            let name = game.move_name(&state, chosen);
            game.play(&mut state, chosen);
            let image = self.image(&state);
            twins =
                alike.into_iter().flat_map(|(next, twin)| self.answers(&twin, next, &name, &image)).collect();
            names.push(name);
        }
        None
    }

    /// Those of a twin's children that may answer the move called `name`, which has led to something like `image`.
    fn answers(
        &self,
        twin: &G::State,
        mut children: Vec<(Move, G::State)>,
        name: &str,
        image: &Look,
    ) -> Vec<G::State> {
        children.retain(|(_, child)| self.look(child) == *image);
        // Where nothing is mirrored the same move is meant. Another could make up for a hidden difference.
        let is_the_same = |(answer, _): &(Move, G::State)| self.game.move_name(twin, *answer) == name;
        if self.symmetry.is_sorted() && children.iter().any(is_the_same) {
            children.retain(is_the_same);
        }
        children.into_iter().map(|(_, child)| child).collect()
    }

    /// How the children of a position look, each with its chance if dice decide and otherwise with 0.
    fn chances(
        &self,
        state: &G::State,
        children: &[(Move, G::State)],
        look: fn(&Self, &G::State) -> Look,
    ) -> HashMap<Look, f64> {
        let is_roll = self.game.turn(state) == Turn::Chance;
        let weight = |face: Move| if is_roll { self.game.odds(state, face) } else { 0.0 };
        let total: f64 = children.iter().map(|&(face, _)| weight(face)).sum();
        let mut chances = HashMap::new();
        for (face, child) in children {
            *chances.entry(look(self, child)).or_default() +=
                if is_roll { weight(*face) / total } else { 0.0 };
        }
        chances
    }
}

fn are_equal(found: &HashMap<Look, f64>, expected: &HashMap<Look, f64>) -> bool {
    let is_expected = |(look, chance): (&Look, &f64)| {
        expected.get(look).is_some_and(|other| (chance - other).abs() < ROUNDING)
    };
    found.len() == expected.len() && found.iter().all(is_expected)
}
