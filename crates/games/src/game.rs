//! The contract between a game's rules and everything else.

#![warn(missing_docs)]

use base::{Result, Rng, refuse};

use crate::drawing::Shape;
use crate::scoring::{lead, with_bonus};
use crate::secrets::{Audience, MoveId, id_of_name};
use crate::walk::place_of_draw;
use crate::{Cell, Description, Edit, Move, NotCompiled, Scores, Turn};

/// Bounds that the solver may assume on the final margin of the seat to move: it lies within `reach` of `banked`.
#[derive(Clone, Copy, Debug)]
pub struct SolverHints {
    /// The part of the final margin that is already certain, a whole number.
    pub banked: f64,
    /// The most that the rest of the game can add to the margin, or take from it.
    pub reach: f64,
}

/// The rules of a turn-based game. Every seat sees the whole state, unless it is [`Description::with_secrets`].
///
/// The rules are immutable: everything that changes during a game is in the state, and the same moves always
/// lead to the same state. Chance is a turn of its own, [`Turn::Chance`], whose moves are the faces of the dice.
///
/// The eight required methods make a complete game. The others have defaults, and are there to make it
/// faster or to tell players and the solver more about it.
pub trait Game: Send + Sync + 'static {
    /// A position, with all that the rules must remember of how it arose. Search clones it for every move that
    /// it tries, so keep it small.
    type State: Clone;

    /// What players, diagrams and recipes need to know of the game. Build it once, and keep it.
    fn description(&self) -> &Description;

    /// The state in which every game begins.
    fn start(&self) -> Self::State;

    /// Who acts next, or that the game is over.
    fn turn(&self, state: &Self::State) -> Turn;

    /// Appends the legal moves or die faces, each once, always in the same order. There is at least one
    /// until the game is over, so a seat that cannot move must be offered a pass.
    fn moves(&self, state: &Self::State, moves: &mut Vec<Move>);

    /// Makes a legal move.
    fn play(&self, state: &mut Self::State, chosen: Move);

    /// The result of a finished game, or the plain score so far.
    fn scores(&self, state: &Self::State) -> Scores;

    /// Fills in every one of the description's cells as `seat` sees it. [`Contents`](crate::Contents) says how
    /// pieces are numbered. In a game with secrets, leave out all that the seat may not know.
    fn view(&self, state: &Self::State, seat: usize, cells: &mut [Cell]);

    /// What a legal move is called in records and at the prompt. The name must differ from those of the other
    /// legal moves whatever the letter case, and hold no space, `,`, `;` or `#`. Call a pass `pass`.
    fn move_name(&self, state: &Self::State, named: Move) -> String;

    /// In a game with secrets, who sees a legal move or a die face. By default every seat does.
    ///
    /// With this and [`Self::view`] playbreed works out all that a seat can know. It tells moves apart by their names,
    /// so give one move the same name in every position.
    fn audience(&self, _state: &Self::State, _chosen: Move) -> Audience {
        Audience::ALL
    }

    /// A hash of a legal move's name.
    #[doc(hidden)]
    fn move_id(&self, state: &Self::State, named: Move) -> MoveId {
        id_of_name(self.move_name(state, named).as_bytes())
    }

    /// The names of the fields in which two states differ, where they have names.
    #[doc(hidden)]
    fn differing_fields(&self, _one: &Self::State, _other: &Self::State) -> Vec<String> {
        Vec::new()
    }

    /// Like [`Self::moves`], without those that nobody would make. playbreed's own players choose among these.
    #[inline(always)]
    fn sensible_moves(&self, state: &Self::State, moves: &mut Vec<Move>) {
        self.moves(state, moves);
    }

    /// For each seat, what the `greedy` player wants more of. By default it is the score so far.
    #[inline(always)]
    fn standing(&self, state: &Self::State) -> Scores {
        self.scores(state)
    }

    /// The cell of the mover's view that a move is played on, if any. By default it is the move's number where
    /// [`Description::moves_are_cells`], and otherwise the cell that has the move's name.
    #[inline]
    fn target(&self, state: &Self::State, chosen: Move) -> Option<usize> {
        let description = self.description();
        if description.moves_are_cells {
            return Some(chosen as usize).filter(|&cell| cell < description.cells.len());
        }
        let name = self.move_name(state, chosen);
        description.cells.iter().position(|cell| *cell == name)
    }

    /// Appends the values for `seat` of the `wanted` features, which are indices into [`Description::features`].
    ///
    /// By default it evaluates their formulas. Override it to give the same values faster, and to work out
    /// any [computed](crate::Feature::computed) feature.
    fn features(&self, state: &Self::State, seat: usize, wanted: &[usize], values: &mut Vec<f64>) {
        let description = self.description();
        let mut cells = vec![0; description.cells.len()];
        self.view(state, seat, &mut cells);
        for &feature in wanted {
            values.push(match &description.features[feature].formula {
                Some(formula) => formula.value(&cells, &[]),
                None => f64::NAN,
            });
        }
    }

    /// How far the game has got: the reading of the [`Phase`](crate::Phase) in [`Description::clock`].
    /// Override it to give the same number faster. `spare` may be overwritten.
    fn clock(&self, state: &Self::State, spare: &mut Vec<Cell>) -> i64 {
        spare.resize(self.description().cells.len(), 0);
        self.view(state, 0, spare);
        self.description().clock.read(spare)
    }

    /// The weight of a die face, relative to the other faces.
    fn odds(&self, _state: &Self::State, _face: Move) -> f64 {
        1.0
    }

    /// The seat whose turn it is while dice are next. By default that is taken to be the seat that moved last.
    ///
    /// Players that judge a move before its dice need it wherever a move may or may not pass the dice on.
    #[inline(always)]
    fn roller(&self, _state: &Self::State) -> Option<usize> {
        None
    }

    /// What the winner's margin gains besides the lead in the scores, as the empty squares in Othello.
    #[inline(always)]
    fn winners_bonus(&self, _state: &Self::State) -> f64 {
        0.0
    }

    /// By how much `seat` has won a finished game; negative if it has lost.
    #[inline(always)]
    fn margin(&self, state: &Self::State, seat: usize) -> f64 {
        let scores = self.scores(state);
        let seats = self.description().seats.len();
        with_bonus(lead(&scores[..seats], seat), self.winners_bonus(state))
    }

    /// One of the moves, chosen uniformly by `random_bits`. `spare` is left as it was.
    #[inline(always)]
    fn random_move(&self, state: &Self::State, random_bits: u32, spare: &mut Vec<Move>) -> Move {
        let first = spare.len();
        self.moves(state, spare);
        let index = (u64::from(random_bits) * (spare.len() - first) as u64) >> 32;
        // After a fault there may be no move. The caller finds the fault and drops the game.
        let chosen = spare.get(first + index as usize).copied().unwrap_or_default();
        spare.truncate(first);
        chosen
    }

    /// The face of the dice that a draw from 0 to 1 falls on. `spare` is left as it was.
    #[doc(hidden)]
    #[inline(always)]
    fn random_face(&self, state: &Self::State, draw: f64, spare: &mut Vec<Move>) -> Move {
        let first = spare.len();
        self.moves(state, spare);
        let weights = spare[first..].iter().map(|&face| self.odds(state, face));
        let place = place_of_draw(draw, weights.clone().sum(), weights);
        // After a fault there may be no face.
        let rolled = spare.get(first + place).copied().unwrap_or_default();
        spare.truncate(first);
        rolled
    }

    /// A hash of the whole state, by which the solver knows a position that it has met before.
    ///
    /// Without a key the solver goes by the view where trial games bear that out, and otherwise treats every position as
    /// new, which is slow. Give one for every state or for none.
    fn key(&self, _state: &Self::State) -> Option<u64> {
        None
    }

    /// Bounds on the final margin, by which the solver prunes. The key may leave out what is banked.
    #[doc(hidden)]
    fn solver_hints(&self, _state: &Self::State) -> SolverHints {
        SolverHints { banked: 0.0, reach: f64::INFINITY }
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
    fn scripted_move(&self, _state: &Self::State, _player: usize) -> Move {
        unreachable!("the description names no players")
    }

    /// A number that [`Self::play`] takes as this edit, where records and protocols may edit positions.
    #[doc(hidden)]
    fn edit(&self, _edit: Edit) -> Option<Move> {
        None
    }

    /// Whether a number is one that [`Self::edit`] gave, and does not count as a move.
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

    /// The seat that each cell counts for, in a game that is scored by territory. Empty in any other.
    fn territory(&self, _state: &Self::State) -> Vec<Option<usize>> {
        Vec::new()
    }

    /// The shapes that draw a position for a seat, where the description's hints cannot.
    #[doc(hidden)]
    fn shapes(&self, _state: &Self::State, _seat: usize) -> Result<Vec<Shape>> {
        Ok(Vec::new())
    }

    /// A position from the game's own one-line notation.
    ///
    /// # Errors
    ///
    /// If the text is not a position, or if the game has no notation, which is the default.
    fn read_position(&self, _text: &str) -> Result<Self::State> {
        refuse!("{} has no notation for positions; give the moves that lead there", self.description().name)
    }

    /// How many loop turns and calls interpreted rules have made on this thread. It measures their cost.
    #[doc(hidden)]
    fn interpreted_steps(&self) -> u64 {
        0
    }

    /// The first state in the interpreter, where steps are counted, even if the rules are compiled.
    #[doc(hidden)]
    fn start_interpreted(&self) -> Self::State {
        self.start()
    }

    /// Whether the compiler covers a rules file. Work is sized by it, so it is the same wherever the rules run.
    #[doc(hidden)]
    fn can_be_compiled(&self) -> bool {
        false
    }

    /// Why a rules file runs in the interpreter, if it does so far.
    #[doc(hidden)]
    fn not_compiled(&self) -> Option<NotCompiled> {
        None
    }

    /// Reports, once, that the rules broke on this thread. Until then every state counts as over, so that
    /// loops end by themselves. Whoever uses a result must ask this first: a fault is not a result.
    #[inline(always)]
    #[doc(hidden)]
    fn take_fault(&self) -> Result<()> {
        Ok(())
    }
}
