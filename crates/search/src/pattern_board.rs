//! A position of any game under a pattern policy, behind one type.

use base::simd::Simd;
use base::{Cancel, Rng};
use games::position::Line;
use games::stones::{Choice, Stones, StonesVisitor};
use games::{FastPaths, Game, Move};

use crate::analysis::Analysis;
use crate::effort::Effort;
use crate::mcts::{self, Rave};
use crate::patterns::{Detail, Example, PatternPolicy, Playout};
use crate::value::Value;

/// The typical lead is that of this many playouts at most.
const MAX_LEADS: usize = 1024;

/// What a search has found.
pub struct Searched {
    pub analysis: Analysis,
    /// The value of its choice, unless that was forced.
    pub value: Option<Value>,
    /// The median of the first seat's leads in the later playouts.
    pub lead: Option<f32>,
}

pub trait PatternBoard {
    /// The seat to move, until the game is over.
    fn mover(&self) -> Option<usize>;

    /// Plays a move, and returns true, if it is one that the board offers.
    fn play(&mut self, chosen: Move) -> bool;

    /// Searches as if the first seat had `handicap` more points.
    fn search(
        &self,
        effort: Effort,
        handicap: f32,
        rates_moves: bool,
        rng: &mut Rng,
        cancel: &Cancel,
    ) -> Searched;

    /// The policy's chance of each move.
    fn priors(&self) -> Vec<(Move, f32)>;

    fn example(&self) -> Example;

    /// For each cell of the first seat's view, the share of playouts in which it ends as each seat's. The playouts go on
    /// after any passes, with each seat beginning half of them, and leave a seki standing.
    fn ownership(&self, playouts: u32, rng: &mut Rng) -> Vec<[f32; 2]>;
}

/// The board of a state, which is the end of `line`. The policy must be one for this game.
pub fn open_board<'a, G: Game, F: FastPaths<G>>(
    game: &'a G,
    state: &G::State,
    line: &Line,
    policy: &'a PatternPolicy,
) -> Box<dyn PatternBoard + 'a> {
    let mut legal = Vec::new();
    if game.turn(state) != games::Turn::Over {
        game.moves(state, &mut legal);
    }
    F::with_stones(game, state, line, &policy.vocabulary.lattice, Opener { policy, legal })
}

struct Opener<'a> {
    policy: &'a PatternPolicy,
    legal: Vec<Move>,
}

impl<'a> StonesVisitor<'a> for Opener<'a> {
    type Output = Box<dyn PatternBoard + 'a>;

    fn visit<S: Stones + 'a>(self, stones: S) -> Self::Output {
        let Self { policy, legal } = self;
        Box::new(Opened { policy, position: Playout::new(stones, policy), legal: Some(legal) })
    }
}

struct Opened<'a, S> {
    policy: &'a PatternPolicy,
    position: Playout<S>,
    /// Until a move is played, the moves that the rules allow.
    legal: Option<Vec<Move>>,
}

impl<S: Stones> Opened<'_, S> {
    fn choices(&self) -> Vec<Choice> {
        let mut choices = Vec::new();
        if self.mover().is_some() {
            self.position.list(self.legal.as_deref(), &mut choices);
        }
        choices
    }
}

impl<S: Stones> PatternBoard for Opened<'_, S> {
    fn mover(&self) -> Option<usize> {
        self.position.board.mover()
    }

    fn play(&mut self, chosen: Move) -> bool {
        let Some(choice) = self.choices().into_iter().find(|choice| choice.chosen == chosen) else {
            return false;
        };
        self.position.play(choice);
        self.position.refresh(self.policy);
        self.legal = None;
        true
    }

    fn search(
        &self,
        effort: Effort,
        handicap: f32,
        rates_moves: bool,
        rng: &mut Rng,
        cancel: &Cancel,
    ) -> Searched {
        let mut rave = Rave::new(self.policy, &self.position, self.legal.as_deref(), handicap);
        rave.leads.reserve_exact(MAX_LEADS);
        let (analysis, value) = mcts::choose(&mut rave, effort, rates_moves, rng, cancel);
        let mut later = rave.leads.split_off(rave.leads.len() / 2);
        let middle = later.len() / 2;
        let lead = (!later.is_empty()).then(|| *later.select_nth_unstable_by(middle, f32::total_cmp).1);
        Searched { analysis, value, lead }
    }

    fn priors(&self) -> Vec<(Move, f32)> {
        let choices = self.choices();
        let mut priors = Vec::new();
        self.policy.priors(&self.position.board, &choices, Detail::Full, &mut priors);
        choices.iter().map(|choice| choice.chosen).zip(priors).collect()
    }

    fn example(&self) -> Example {
        Example::new(self.policy, &self.position.board, &self.choices())
    }

    fn ownership(&self, playouts: u32, rng: &mut Rng) -> Vec<[f32; 2]> {
        let policy = self.policy;
        let lattice = &policy.vocabulary.lattice;
        let mut counts = vec![[0u32; 4]; lattice.points];
        Simd::detect().run(
            #[inline(always)]
            || {
                for seat in (0..2).cycle().take(playouts as usize) {
                    let mut playout = self.position.clone();
                    playout.board.resume(seat);
                    for _ in 0..policy.vocabulary.ply_cap {
                        if playout.board.mover().is_none() {
                            break;
                        }
                        playout.step_without_futile_moves(policy, rng);
                    }
                    playout.board.owners(|point, colour| counts[point][usize::from(colour)] += 1);
                }
            },
        );
        let shares =
            |&point: &u16| [1, 2].map(|colour| counts[usize::from(point)][colour] as f32 / playouts as f32);
        lattice.point_of[0].iter().map(shares).collect()
    }
}
