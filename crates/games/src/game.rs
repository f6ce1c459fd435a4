//! The contract between rules and everything else.

use base::{Result, Rng, refuse};

use crate::{Description, PlacementSink};

pub const MOST_SEATS: usize = 6;

/// How many random games can be played side by side.
pub const LOCKSTEP: usize = 16;

/// A move, a pass or a die face. Only the game knows what the number means.
pub type Move = u32;

/// What one cell of a view holds: a kind of piece, or a count.
pub type Cell = i32;

/// A score for each seat. In a finished game the highest wins.
pub type Scores = [f64; MOST_SEATS];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// This seat chooses a move. Seats need not alternate.
    Seat(usize),
    /// The dice choose.
    Chance,
    Over,
}

/// A change to a position that the rules do not offer.
#[derive(Clone, Copy, Debug)]
pub enum Edit {
    /// Gives a cell of the first seat's view to a seat, or empties it.
    Set(usize, Option<usize>),
    /// Makes it this seat's turn, even in a game that is over.
    Turn(usize),
    /// Plays on an empty cell for the seat to move, though the rules forbid it. This one counts as a move.
    Force(usize),
}

/// What the solver may assume about the rest of a game, for the seat to move.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// The whole part of the final margin that is already certain.
    pub banked: f64,
    /// The rest of the margin is at most this, either way.
    pub reach: f64,
}

/// Immutable rules. Everything that changes during a game is in the state.
pub trait Game: Send + Sync + 'static {
    type State: Clone;

    /// Whether [`Self::play_in_lockstep`] is implemented.
    #[doc(hidden)]
    const HAS_LOCKSTEP: bool = false;

    fn description(&self) -> &Description;

    fn start(&self) -> Self::State;

    fn turn(&self, state: &Self::State) -> Turn;

    /// Appends the legal moves or die faces, each once, always in the same order. There is at least one
    /// until the game is over, so a seat that cannot move must be offered a pass.
    fn moves(&self, state: &Self::State, moves: &mut Vec<Move>);

    /// Makes a legal move.
    fn play(&self, state: &mut Self::State, chosen: Move);

    /// The result of a finished game, or the plain score so far.
    fn scores(&self, state: &Self::State) -> Scores;

    /// Fills in every cell as `seat` sees it.
    fn view(&self, state: &Self::State, seat: usize, cells: &mut [Cell]);

    /// Distinct among the legal moves whatever the letter case, and free of spaces and commas.
    fn move_name(&self, state: &Self::State, named: Move) -> String;

    /// Like [`Self::moves`], without those that nobody would make. Our own players choose among these.
    #[inline(always)]
    fn sensible_moves(&self, state: &Self::State, moves: &mut Vec<Move>) {
        self.moves(state, moves);
    }

    /// What `greedy` wants more of.
    #[inline(always)]
    fn standing(&self, state: &Self::State) -> Scores {
        self.scores(state)
    }

    /// The cell of the mover's view that a move is played on. Otherwise it is the cell of the same name, if any.
    #[inline]
    fn target(&self, state: &Self::State, chosen: Move) -> Option<usize> {
        let about = self.description();
        if about.moves_are_cells {
            return Some(chosen as usize).filter(|&cell| cell < about.cells.len());
        }
        let name = self.move_name(state, chosen);
        about.cells.iter().position(|cell| *cell == name)
    }

    /// Appends the values of the `wanted` features. Override it with a faster twin of the formulas.
    fn features(&self, state: &Self::State, seat: usize, wanted: &[usize], values: &mut Vec<f64>) {
        let description = self.description();
        let mut cells = vec![0; description.cells.len()];
        self.view(state, seat, &mut cells);
        let formulas = wanted.iter().map(|&feature| description.features[feature].formula.as_ref());
        values.extend(formulas.map(|formula| formula.map_or(f64::NAN, |formula| formula.value(&cells, &[]))));
    }

    /// The reading of the description's clock. `spare` may be overwritten.
    fn clock(&self, state: &Self::State, spare: &mut Vec<Cell>) -> i64 {
        spare.resize(self.description().cells.len(), 0);
        self.view(state, 0, spare);
        self.description().clock.read(spare)
    }

    /// The weight of a die face, relative to the other faces.
    fn odds(&self, _state: &Self::State, _face: Move) -> f64 {
        1.0
    }

    /// What a win's margin has besides the lead in the scores.
    #[inline(always)]
    fn winners_bonus(&self, _state: &Self::State) -> f64 {
        0.0
    }

    /// By how much `seat` has won a finished game.
    #[inline(always)]
    fn margin(&self, state: &Self::State, seat: usize) -> f64 {
        with_bonus(
            lead(&self.scores(state)[..self.description().seats.len()], seat),
            self.winners_bonus(state),
        )
    }

    /// One of the moves, chosen uniformly by `luck`. `spare` is left as it was.
    #[inline(always)]
    fn random_move(&self, state: &Self::State, luck: u32, spare: &mut Vec<Move>) -> Move {
        let first = spare.len();
        self.moves(state, spare);
        let index = (u64::from(luck) * (spare.len() - first) as u64) >> 32;
        // After a fault there may be no move. The caller finds the fault and drops the game.
        let chosen = spare.get(first + index as usize).copied().unwrap_or_default();
        spare.truncate(first);
        chosen
    }

    /// Describes all the legal moves as placements and returns true, where they are of that kind.
    /// Moves that end the game need to be marked only when `endings` asks.
    #[inline(always)]
    #[doc(hidden)]
    fn placements(&self, _state: &Self::State, _endings: bool, _placements: &mut impl PlacementSink) -> bool {
        false
    }

    /// Plays games for two alternating seats to their ends, just as [`Self::random_move`] would, and returns
    /// their lengths. `luck` is told 0 for the seats that move first here, and 1 for the others.
    #[doc(hidden)]
    fn play_in_lockstep(
        &self,
        _states: &mut [Self::State; LOCKSTEP],
        _luck: impl FnMut(usize) -> [u32; LOCKSTEP],
        _moves: &mut Vec<[Move; LOCKSTEP]>,
    ) -> [usize; LOCKSTEP] {
        unreachable!("the game has no lockstep")
    }

    /// A hash of the whole state, by which the solver knows a position that it has met before.
    ///
    /// Without one it goes by the view where trial games bear that out, and otherwise treats every position as
    /// new, which is slow. Give one for every state or for none.
    fn key(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// Override it where the solver can know more. The key may then leave out what is banked.
    #[doc(hidden)]
    fn outlook(&self, _state: &Self::State) -> Outlook {
        Outlook { banked: 0.0, reach: f64::INFINITY }
    }

    /// A random start for training, in the game's notation, where the usual one leaves positions unmet.
    fn varied_start(&self, _rng: &mut Rng) -> Option<String> {
        None
    }

    /// The state with these contents in the cells of its grid, as the first seat sees them.
    ///
    /// With it the check of the rules can test symmetries that the start lacks, whether or not play leads to
    /// mirror images.
    fn with_board(&self, _state: &Self::State, _cells: &[Cell]) -> Option<Self::State> {
        None
    }

    /// The move of one of the description's `players`.
    #[doc(hidden)]
    fn advice(&self, _state: &Self::State, _player: usize) -> Move {
        unreachable!("the description names no players")
    }

    /// A number that [`Self::play`] takes as this edit, where records and protocols may edit positions.
    #[doc(hidden)]
    fn edit(&self, _edit: Edit) -> Option<Move> {
        None
    }

    #[doc(hidden)]
    fn is_edit(&self, _number: Move) -> bool {
        false
    }

    /// What records may call a move besides its name.
    #[doc(hidden)]
    fn move_aliases(&self, _state: &Self::State, _named: Move) -> Vec<String> {
        Vec::new()
    }

    /// The scores that a tournament would give a finished game, where it has its own way to count.
    #[doc(hidden)]
    fn tournament_scores(&self, _state: &Self::State) -> Option<Scores> {
        None
    }

    /// Whom each cell counts for, in a game that is scored by territory.
    fn territory(&self, _state: &Self::State) -> Vec<Option<usize>> {
        Vec::new()
    }

    /// A position from the game's own one-line notation.
    fn read_position(&self, _text: &str) -> Result<Self::State> {
        refuse!("{} has no notation for positions; give the moves that lead there", self.description().name)
    }

    /// Reports, once, that the rules broke on this thread. Until then every state counts as over, so that
    /// loops end by themselves. Whoever uses a result must ask this first: a fault is not a result.
    #[inline(always)]
    #[doc(hidden)]
    fn take_fault(&self) -> Result<()> {
        Ok(())
    }
}

/// A hash of all that shows in a position in which `seat` is to move.
pub fn fingerprint<G: Game + ?Sized>(game: &G, state: &G::State, seat: usize) -> u64 {
    let mut cells = vec![0; game.description().cells.len()];
    game.view(state, seat, &mut cells);
    cells
        .into_iter()
        .map(|cell| cell as u64)
        .chain(game.scores(state).map(f64::to_bits))
        .fold(seat as u64, base::mix)
}

/// How far `seat` is ahead of the best other seat. With one seat, its score.
#[inline]
pub fn lead(scores: &[f64], seat: usize) -> f64 {
    let others = scores.iter().enumerate().filter(|&(other, _)| other != seat).map(|(_, &score)| score);
    scores[seat] - others.reduce(f64::max).unwrap_or(0.0)
}

/// The share of first place that `seat` takes. With one seat, its score.
#[inline]
pub fn share(scores: &[f64], seat: usize) -> f64 {
    match scores {
        [only] => *only,
        [first, second] => {
            0.5 + 0.5
                * (f64::from(first > second) - f64::from(first < second))
                * if seat == 0 { 1.0 } else { -1.0 }
        }
        _ if lead(scores, seat) < 0.0 => 0.0,
        _ => 1.0 / scores.iter().filter(|&&score| score == scores[seat]).count() as f64,
    }
}

/// Rolls the dice of a chance turn, with exactly one draw from `dice`.
pub fn roll<G: Game>(game: &G, state: &G::State, dice: &mut Rng, spare: &mut Vec<Move>) -> Move {
    let first = spare.len();
    game.moves(state, spare);
    let faces = &spare[first..];
    let mut left = dice.unit() * faces.iter().map(|&face| game.odds(state, face)).sum::<f64>();
    let rolled = faces.iter().find(|&&face| {
        left -= game.odds(state, face);
        left < 0.0
    });
    let rolled = rolled.or(faces.last()).copied().unwrap_or_default();
    spare.truncate(first);
    rolled
}

/// A lead made wider by the winner's bonus.
#[inline(always)]
pub fn with_bonus(lead: f64, bonus: f64) -> f64 {
    if lead == 0.0 { 0.0 } else { lead + bonus.copysign(lead) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn first_place_is_shared() {
        let shares = |scores: &[f64]| (0..scores.len()).map(|seat| share(scores, seat)).collect::<Vec<_>>();
        assert_eq!(shares(&[40.0, 24.0]), [1.0, 0.0]);
        assert_eq!(shares(&[7.0, 1.0, 7.0]), [0.5, 0.0, 0.5]);
        assert_eq!(shares(&[12.0]), [12.0]);
    }
}
