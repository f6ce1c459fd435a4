//! Moves that players cannot tell apart: what shows after them is the same, but the game goes on differently.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use base::Result;

use super::mirror::Mirror;
use super::trial::{MAX_PLIES, rng};
use crate::walk::{after_at_most, any_move, children};
use crate::{Game, RulesLanguage, Turn};

/// Following a pair tries every move of a whole game twice, so only this many are followed.
const MAX_PAIRS: usize = 12;
const MAX_TRIES_OF_A_PAIR: usize = 3;
/// A warning names only the last few moves before the two, which are what matters.
const MAX_MOVES_NAMED: usize = 12;
/// No more moves than this are tried in all.
const MAX_POSITIONS: usize = 20_000;

/// Two moves of one position that look alike and are not.
pub struct Confusion {
    moves: [String; 2],
    /// The moves that lead to that position.
    line: Vec<String>,
    /// Whether they differ in what the dice do next, so that a player who rolls those can tell.
    pub is_told_by_dice: bool,
}

impl Confusion {
    pub fn warning(&self, language: RulesLanguage) -> String {
        let [one, other] = &self.moves;
        let mend = match language {
            RulesLanguage::Rust => "Give what differs a cell of the view",
            RulesLanguage::Luau => "Declare what differs in `counts`",
        };
        let cost = if self.is_told_by_dice {
            "Players must roll the dice to tell them apart, which is slow"
        } else {
            "A bred player cannot tell them apart"
        };
        format!(
            "the moves `{one}` and `{other}` leave the cells and the scores the same {}, but the game then goes on differently. {cost}. {mend}",
            after_at_most(&self.line, MAX_MOVES_NAMED)
        )
    }
}

/// The first confusion that dice tell apart, and the first that they do not, as far as some random games find them.
pub fn find<G: Game>(game: &G, games: u64) -> Result<Vec<Confusion>> {
    let mirror = Mirror { game, symmetry: &game.description().symmetries[0] };
    let mut found: Vec<Confusion> = Vec::new();
    let mut followed = Vec::new();
    let mut positions = 0;
    for trial in 0..games {
        let mut rng = rng(trial);
        let mut state = game.start();
        let mut line = Vec::new();
        while game.turn(&state) != Turn::Over && line.len() < MAX_PLIES && positions < MAX_POSITIONS {
            let siblings =
                if game.turn(&state) == Turn::Chance { Vec::new() } else { children(game, &state) };
            positions += siblings.len();
            let mut first_to_look_so = HashMap::new();
            for (chosen, child) in &siblings {
                let (earlier, twin) = match first_to_look_so.entry(mirror.look(child)) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => {
                        entry.insert((*chosen, child));
                        continue;
                    }
                };
                if followed.len() == MAX_PAIRS
                    || game.key(child).is_some_and(|key| Some(key) == game.key(twin))
                {
                    continue;
                }
                let moves = [earlier, *chosen].map(|named| game.move_name(&state, named));
                if followed.iter().filter(|&pair| *pair == moves).count() == MAX_TRIES_OF_A_PAIR {
                    continue;
                }
                followed.push(moves.clone());
                if let Some(parting) = mirror.follow(child, twin, MAX_PLIES, &mut rng)
                    && found.iter().all(|known| known.is_told_by_dice != parting.is_by_dice)
                {
                    found.push(Confusion { moves, line: line.clone(), is_told_by_dice: parting.is_by_dice });
                }
            }
            let chosen = any_move(game, &state, &mut rng);
            line.push(game.move_name(&state, chosen));
            game.play(&mut state, chosen);
        }
    }
    game.take_fault()?;
    Ok(found)
}
