//! All that one seat has observed of a game, and nothing else. Whatever is worked out from it cannot cheat.

use base::{Result, refuse};

use super::audience::{Event, MoveId, seen_moves};
use super::knowledge::hash_of_choices;
use crate::position::Line;
use crate::walk::view;
use crate::{Cell, Game, Turn};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trail {
    pub seat: usize,
    /// The start, and the position after each ply.
    pub(super) sightings: Vec<Sighting>,
    pub(super) plies: Vec<Ply>,
}

/// A position as the seat saw it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sighting {
    pub turn: Turn,
    /// It is left out between two rolls, which spares reading it after every card of a deal.
    pub view: Option<Vec<Cell>>,
    /// The hash of its legal moves, where the turn was its own.
    pub choices: Option<u64>,
}

/// A move or a roll as the seat saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ply {
    Seen(MoveId),
    Unseen,
    /// It is unseen so far, and its seal is unbroken.
    Sealed,
}

impl Trail {
    /// What `seat` has observed of a line.
    pub fn of<G: Game>(game: &G, line: &Line, seat: usize) -> Result<Self> {
        if line.setup.is_some() {
            refuse!(
                "a position that is set up does not say who has seen what; give the moves that lead to it"
            );
        }
        let mut state = game.start();
        let mut moves = Vec::new();
        let mut sight = |state: &G::State, follows_a_roll: bool| {
            let turn = game.turn(state);
            let choices = (turn == Turn::Seat(seat)).then(|| {
                moves.clear();
                game.moves(state, &mut moves);
                hash_of_choices(game, state, &moves)
            });
            let is_between_rolls = follows_a_roll && turn == Turn::Chance;
            Sighting { turn, view: (!is_between_rolls).then(|| view(game, state, seat)), choices }
        };
        let mut sightings = vec![sight(&state, false)];
        let mut events = Vec::new();
        for &chosen in &line.moves {
            let event = Event::of(game, &state, chosen);
            game.play(&mut state, chosen);
            sightings.push(sight(&state, event.turn == Turn::Chance));
            events.push(event);
        }
        game.take_fault()?;

        let first_sealed = events.iter().rposition(|event| !event.is_sealed()).map_or(0, |ply| ply + 1);
        let ply = |(index, is_seen): (usize, bool)| match is_seen {
            true => Ply::Seen(events[index].id),
            false if index >= first_sealed => Ply::Sealed,
            false => Ply::Unseen,
        };
        let plies = seen_moves(&events, seat).into_iter().enumerate().map(ply).collect();
        Ok(Self { seat, sightings, plies })
    }

    /// The same without the seat's present legal moves, by which to test that they follow from the rest.
    #[must_use]
    pub fn without_last_choices(mut self) -> Self {
        if let Some(last) = self.sightings.last_mut() {
            last.choices = None;
        }
        self
    }

    /// The plies that the seat has not seen, in order.
    pub(super) fn unseen(&self) -> Vec<usize> {
        (0..self.plies.len()).filter(|&ply| !matches!(self.plies[ply], Ply::Seen(_))).collect()
    }
}
