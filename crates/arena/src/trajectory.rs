//! A trajectory: a played game as an evaluator saw it, for learning from.

use games::{Game, Turn};
use search::{Batch, Inputs};

/// Whose trajectories to keep while a game is played.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    /// What their evaluator reads.
    pub inputs: &'a Inputs,
    /// The one seat that owns a trajectory. Without one, every seat does.
    pub seat: Option<usize>,
    /// With a partner in the other seats, only the owner's views count, and random moves are part of what it must
    /// learn to expect.
    pub has_partner: bool,
}

/// Every position of a game in which a seat was to move, in order.
#[derive(Clone, Debug, Default)]
pub struct Trajectory {
    /// The seat whose evaluator saw it.
    pub owner: usize,
    pub batch: Batch,
    /// A step for each row of the batch.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Whose view the row shows.
    pub viewer: usize,
    /// Whether the move from here was imposed by the opening or by noise.
    pub is_imposed: bool,
}

impl Watch<'_> {
    /// An empty trajectory for each owner.
    pub(crate) fn begin(&self, seats: usize) -> Vec<Trajectory> {
        let owners = self.seat.map_or(0..seats, |seat| seat..seat + 1);
        owners.map(|owner| Trajectory { owner, ..Trajectory::default() }).collect()
    }

    /// Adds a position to the trajectories that it belongs in.
    #[inline(always)]
    pub(crate) fn see<G: Game>(
        &self,
        game: &G,
        state: &G::State,
        is_imposed: bool,
        trajectories: &mut [Trajectory],
    ) {
        let turn @ Turn::Seat(mover) = game.turn(state) else { return };
        for Trajectory { owner, batch, steps } in trajectories {
            let viewer = self.inputs.viewpoint.viewer(*owner, mover, turn);
            if viewer == *owner || !self.has_partner {
                batch.push(game, state, viewer, self.inputs);
                steps.push(Step { viewer, is_imposed: is_imposed && !self.has_partner });
            }
        }
    }
}
