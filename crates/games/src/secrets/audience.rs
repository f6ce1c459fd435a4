//! Who sees a move or a roll, and when.

#![warn(missing_docs)]

use crate::{Game, MAX_SEATS, Move, Turn};

/// A hash of a move's name, which is the same in every position.
pub type MoveId = u64;

/// The identity of the move with this name.
pub fn id_of_name(name: &[u8]) -> MoveId {
    name.iter().map(|&byte| byte.into()).fold(0, base::mix)
}

/// The seats that see a move or a roll. A seat always sees its own moves. The others learn only that one was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Audience {
    /// A bit for each seat.
    seats: u8,
    is_sealed: bool,
}

impl Audience {
    /// Every seat.
    pub const ALL: Self = Self { seats: (1 << MAX_SEATS) - 1, is_sealed: false };
    /// No seat but the one that moves.
    pub const NOBODY: Self = Self { seats: 0, is_sealed: false };

    /// These seats and one more, counting from 0.
    #[must_use]
    pub fn and(self, seat: usize) -> Self {
        Self { seats: self.seats | u8::from(seat < MAX_SEATS) << seat.min(MAX_SEATS), ..self }
    }

    /// The same seats, which see the move only once a move that is not sealed has been made.
    ///
    /// For simultaneous moves let the seats choose one after another, and seal all the choices but the last.
    #[must_use]
    pub fn sealed(self) -> Self {
        Self { is_sealed: true, ..self }
    }

    /// The audience with a bit for each seat, and the next bit set if it is sealed.
    #[doc(hidden)]
    pub fn from_bits(bits: u8) -> Self {
        Self { seats: bits & Self::ALL.seats, is_sealed: bits >> MAX_SEATS & 1 == 1 }
    }
}

/// A move or a roll, with who made it and who sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// Who made it.
    pub turn: Turn,
    /// Which move it was.
    pub id: MoveId,
    audience: Audience,
}

impl Event {
    /// The event of making a legal move in a state.
    pub fn of<G: Game>(game: &G, state: &G::State, chosen: Move) -> Self {
        Self::with_id(game, state, chosen, game.move_id(state, chosen))
    }

    /// The same, where the move's identity is already known.
    pub fn with_id<G: Game>(game: &G, state: &G::State, chosen: Move, id: MoveId) -> Self {
        Self { turn: game.turn(state), id, audience: game.audience(state, chosen) }
    }

    /// Whether its audience must wait for a later move.
    pub fn is_sealed(&self) -> bool {
        self.audience.is_sealed
    }

    /// Whether the seat sees it, once any seal is broken.
    pub fn reaches(&self, seat: usize) -> bool {
        self.turn == Turn::Seat(seat) || self.audience.seats >> seat & 1 == 1
    }

    /// Whether the seat sees it as it is made.
    pub fn is_open_to(&self, seat: usize) -> bool {
        self.turn == Turn::Seat(seat) || self.reaches(seat) && !self.is_sealed()
    }
}

/// For each event of a game so far, whether the seat has seen it by now.
pub fn seen_moves(events: &[Event], seat: usize) -> Vec<bool> {
    let unsealed = events.iter().rposition(|event| !event.is_sealed()).unwrap_or(0);
    let is_seen = |(ply, event): (usize, &Event)| {
        if ply < unsealed { event.reaches(seat) } else { event.is_open_to(seat) }
    };
    events.iter().enumerate().map(is_seen).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sealed_move_is_seen_once_the_last_seat_has_chosen() {
        let event = |seat, audience| Event { turn: Turn::Seat(seat), id: 0, audience };
        let round = [
            event(0, Audience::ALL.sealed()),
            event(1, Audience::NOBODY.and(0).sealed()),
            event(2, Audience::ALL),
        ];
        assert_eq!(seen_moves(&round[..2], 0), [true, false]);
        assert_eq!(seen_moves(&round[..2], 2), [false, false]);
        assert_eq!(seen_moves(&round, 0), [true, true, true]);
        assert_eq!(seen_moves(&round, 2), [true, false, true]);
    }
}
