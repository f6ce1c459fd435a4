//! What each seat knows, as a hash that grows with the game. Equal hashes are one information set.

use base::mix;

use super::audience::{Event, MoveId};
use crate::{Cell, Game, MAX_SEATS, Move, Turn};

#[derive(Clone, Copy, Debug, Default)]
pub struct Knowledge {
    known: [u64; MAX_SEATS],
    /// What each seat will learn when the seals are broken.
    sealed: [u64; MAX_SEATS],
}

impl Knowledge {
    /// Tells each seat as much of a move as it sees.
    pub fn note(&mut self, event: &Event) {
        let mover = if let Turn::Seat(seat) = event.turn { seat } else { MAX_SEATS };
        for (seat, (known, sealed)) in self.known.iter_mut().zip(&mut self.sealed).enumerate() {
            let id_if = |is_seen: bool| if is_seen { event.id } else { 0 };
            *known = mix(mix(*known, mover as u64), id_if(event.is_open_to(seat)));
            if event.is_sealed() {
                *sealed = mix(*sealed, id_if(event.reaches(seat)));
            } else {
                *known = mix(*known, std::mem::take(sealed));
            }
        }
    }

    /// Shows each seat its view of a state. `cells` is room to work in.
    pub fn look<G: Game>(&mut self, game: &G, state: &G::State, cells: &mut Vec<Cell>) {
        let about = game.description();
        cells.resize(about.cells.len(), 0);
        for (seat, known) in self.known[..about.seats.len()].iter_mut().enumerate() {
            game.view(state, seat, cells);
            *known = cells.iter().map(|&cell| cell as u64).fold(*known, mix);
        }
    }

    /// Tells one seat something more, such as its legal moves.
    pub fn tell(&mut self, seat: usize, news: u64) {
        self.known[seat] = mix(self.known[seat], news);
    }

    /// The hash of what a seat knows. No two seats have the same.
    pub fn of(&self, seat: usize) -> u64 {
        mix(self.known[seat], seat as u64)
    }
}

/// A hash of the identities of some legal moves, in their order.
pub fn hash_of_choices<G: Game>(game: &G, state: &G::State, moves: &[Move]) -> u64 {
    moves.iter().map(|&legal| -> MoveId { game.move_id(state, legal) }).fold(0, mix)
}
