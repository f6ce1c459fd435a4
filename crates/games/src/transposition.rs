//! Whether positions that look alike play alike, in a game that gives no [key](Game::key) for its states.
//!
//! A state may hold what no cell shows, such as the last move or a right that can be used once.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use base::{Stream, mix};

use crate::conformance::{any_move, children};
use crate::{Game, Turn, fingerprint};

/// How many positions each part of the search may visit.
const POSITIONS: usize = 300_000;
/// How many pairs that look alike are played on side by side.
const MOST_PAIRS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookalikes {
    /// In the whole tree of the game.
    AlwaysPlayAlike,
    /// As far as they were tried.
    SeemToPlayAlike,
    Differ,
}

/// A hash of what shows in a position, which is all of it where the game is over.
fn look<G: Game>(game: &G, state: &G::State) -> u64 {
    match game.turn(state) {
        Turn::Seat(seat) => fingerprint(game, state, seat),
        Turn::Chance => mix(fingerprint(game, state, 0), 1),
        Turn::Over => mix(fingerprint(game, state, 0), game.margin(state, 0).to_bits()),
    }
}

/// A hash of a position's moves, and of what shows after each.
fn prospects<G: Game>(game: &G, children: &[(crate::Move, G::State)]) -> u64 {
    children.iter().map(|(chosen, child)| mix((*chosen).into(), look(game, child))).fold(0, mix)
}

/// The first position that was met with each look, and the later ones that looked the same.
struct Register<G: Game> {
    first: HashMap<u64, (G::State, u64)>,
    pairs: Vec<[G::State; 2]>,
    visited: usize,
}

impl<G: Game> Register<G> {
    /// Returns a position's children, or nothing if an earlier one that looks the same has other prospects.
    fn enter(&mut self, game: &G, state: G::State) -> Option<Vec<(crate::Move, G::State)>> {
        let children = children(game, &state);
        let prospects = prospects(game, &children);
        self.visited += (1 + children.len()) * game.description().slowness as usize;
        match self.first.entry(look(game, &state)) {
            Entry::Vacant(place) => drop(place.insert((state, prospects))),
            Entry::Occupied(known) if known.get().1 != prospects => return None,
            Entry::Occupied(known) => self.pairs.push([known.get().0.clone(), state]),
        }
        Some(children)
    }
}

/// Searches the tree breadth first. If that does not exhaust it, it tries random games, and plays pairs to their ends.
pub fn compare_lookalikes<G: Game>(game: &G) -> Lookalikes {
    let mut register = Register::<G> { first: HashMap::new(), pairs: Vec::new(), visited: 0 };
    let mut queue = VecDeque::from([game.start()]);
    while register.visited < POSITIONS {
        let Some(state) = queue.pop_front() else { return Lookalikes::AlwaysPlayAlike };
        let Some(children) = register.enter(game, state) else { return Lookalikes::Differ };
        queue.extend(children.into_iter().map(|(_, child)| child));
    }
    let (cap, mut rng) = (game.description().ply_cap, Stream::new(0).purpose("lookalikes").rng());
    while register.visited < 2 * POSITIONS {
        let mut state = game.start();
        for _ in 0..cap {
            if register.enter(game, state.clone()).is_none() {
                return Lookalikes::Differ;
            }
            if game.turn(&state) == Turn::Over {
                break;
            }
            let chosen = any_move(game, &state, &mut rng);
            game.play(&mut state, chosen);
        }
    }
    let mut pairs = std::mem::take(&mut register.pairs);
    rng.shuffle(&mut pairs);
    for [mut one, mut other] in pairs.into_iter().take(MOST_PAIRS) {
        for _ in 0..cap {
            let [ours, theirs] = [&one, &other].map(|state| children(game, state));
            if prospects(game, &ours) != prospects(game, &theirs) {
                return Lookalikes::Differ;
            }
            register.visited += 2 * ours.len() * game.description().slowness as usize;
            if ours.is_empty() || register.visited > 4 * POSITIONS {
                break;
            }
            let index = rng.below(ours.len());
            (one, other) = (ours[index].1.clone(), theirs[index].1.clone());
        }
    }
    Lookalikes::SeemToPlayAlike
}
