//! The simulations of a tree search, and the choice of a move after them.

use base::{Rng, Stream};
use games::{FastPaths, Game, Move, Turn};

use super::nodes::{Kind, Node, Tree};
use super::states::States;
use crate::analysis::{Analysis, RatedMove};
use crate::expansion::{Child, Expander, GOLDEN_RATIO, Wanted};

/// No simulation goes further than this.
const MAX_PLIES: usize = 1000;
/// The step of a game without dice. There most moves change a value little and a few change it a lot, so the step
/// that is fitted, a median, would mislead.
const USUAL_STEP: f64 = 0.1;
/// In steps: the temperature of the priors, the constant c of exploration, and the doubt in a value with no visit.
const TEMPERATURE: f64 = 2.0;
const EXPLORATION: f32 = 4.5;
const DOUBT: f32 = 3.0;

/// Is shown each position that a search expands: its node and its state.
pub type OnExpansion<'a, S> = &'a mut dyn FnMut(usize, &S);
/// Gives the value of a finished game for the owner.
pub type Worth<'a, S> = &'a dyn Fn(&S) -> f64;

pub struct TreeSearch<'a, G: Game, F> {
    expander: Expander<'a, G, F>,
    tree: &'a mut Tree,
    /// Orders the moves of each position, and so breaks ties. Without it they keep the order of the rules.
    shuffler: Option<&'a mut Rng>,
    /// Decides the samples of dice.
    stream: Stream,
    /// The size of a difference in value that is worth exploring.
    step: f32,
    /// The value that nothing can better. A lone seat's score has none.
    win: f32,
    /// The value of a finished game, where that is not its plain result.
    worth: Option<Worth<'a, G::State>>,
    /// The nodes of one simulation.
    path: Vec<usize>,
    children: Vec<Child<G::State>>,
}

impl<'a, G: Game, F: FastPaths<G>> TreeSearch<'a, G, F> {
    /// `tree` must have its root at the position to be searched.
    pub fn new(
        expander: Expander<'a, G, F>,
        tree: &'a mut Tree,
        stream: Stream,
        shuffler: Option<&'a mut Rng>,
    ) -> Self {
        let about = expander.game.description();
        let step =
            if about.has_dice || about.seats.len() == 1 { expander.scale.step } else { USUAL_STEP } as f32;
        let win = if about.seats.len() == 1 { f32::INFINITY } else { 1.0 };
        Self {
            expander,
            tree,
            shuffler,
            stream,
            step,
            win,
            worth: None,
            path: Vec::new(),
            children: Vec::new(),
        }
    }

    #[must_use]
    pub fn with_worth(self, worth: Worth<'a, G::State>) -> Self {
        Self { worth: Some(worth), ..self }
    }

    /// Runs simulations until the meter is spent or there have been this many, and chooses a move.
    pub fn think(&mut self, state: &G::State, simulations: Option<u32>, rates_moves: bool) -> Analysis {
        self.grow(state, simulations.unwrap_or(u32::MAX), rates_moves, &mut |_, _| ());
        let root = self.tree.root;
        let mut analysis = Analysis {
            nodes: Some(self.expander.meter.judged()),
            is_proven: self.tree.nodes[root].is_proven,
            ..Analysis::of_choice(self.best_move())
        };
        if rates_moves {
            let line = std::iter::successors(self.best_child(root), |&node| self.best_child(node));
            analysis.line = line.map(|node| self.tree.nodes[node].chosen).collect();
            let rate = |node: &Node| RatedMove {
                visits: Some(node.visits),
                ..RatedMove::of_value(node.chosen, node.value.into())
            };
            analysis.moves = self.tree.nodes[self.tree.nodes[root].range()].iter().map(rate).collect();
        }
        // A root whose expansion was cut short lacks moves.
        if self.expander.meter.is_late() && self.tree.nodes[root].visits <= 1 {
            analysis.is_proven = false;
            *self.tree = Tree::default();
        }
        analysis
    }

    /// Runs up to this many simulations. A lone move gets none, unless its value is wanted.
    pub fn grow(
        &mut self,
        state: &G::State,
        simulations: u32,
        wants_value: bool,
        watch: OnExpansion<'_, G::State>,
    ) {
        let mut states = States::new(state.clone(), simulations);
        for _ in 0..simulations {
            let root = &self.tree.nodes[self.tree.root];
            let is_forced = root.children == 1 && !wants_value;
            let is_spent =
                self.expander.meter.is_spent() || self.tree.is_full() || root.visits >= u32::MAX / 2;
            // The root is expanded whatever is left, so that there is a move.
            if root.is_proven || root.kind != Kind::Leaf && (is_forced || is_spent) {
                break;
            }
            self.expander.work.simd.run(
                #[inline(always)]
                || self.simulate(&mut states, watch),
            );
        }
    }

    pub fn best_move(&self) -> Option<Move> {
        self.best_child(self.tree.root).map(|best| self.tree.nodes[best].chosen)
    }

    fn best_child(&self, node: usize) -> Option<usize> {
        self.tree.best_child(node, DOUBT * self.step, self.win)
    }

    #[inline(always)]
    fn simulate(&mut self, states: &mut States<G::State>, watch: OnExpansion<'_, G::State>) {
        let game = self.expander.game;
        let mut node = self.tree.root;
        let mut stream = self.stream;
        self.path.clear();
        loop {
            self.path.push(node);
            if matches!(self.tree.nodes[node].kind, Kind::Max | Kind::Min) {
                let Some(child) = self.select(node) else { break };
                node = child;
                continue;
            }
            let state = states.at(game, self.tree, &self.path);
            match game.turn(&state) {
                Turn::Chance if self.path.len() <= self.expander.plies_left.min(MAX_PLIES) => {
                    node = self.roll(node, &state, stream);
                    stream = stream.at(self.tree.nodes[node].chosen.into());
                }
                Turn::Seat(seat) if self.path.len() <= self.expander.plies_left.min(MAX_PLIES) => {
                    if !self.expand(node, &state, seat) {
                        return;
                    }
                    watch(node, &state);
                    break;
                }
                _ => break self.close(node, &state),
            }
        }
        self.expander.meter.count(1);
        for index in (0..self.path.len()).rev() {
            let node = self.path[index];
            self.tree.nodes[node].visits += 1;
            self.tree.back_up(node, self.win);
        }
    }

    /// Gives the last node of the path its last word: the result of a game that is over or capped, or else an estimate.
    #[cold]
    fn close(&mut self, node: usize, state: &G::State) {
        let is_over = self.expander.game.turn(state) == Turn::Over;
        let is_capped = !is_over && self.path.len() > self.expander.plies_left;
        let score = match is_capped {
            true if self.expander.has_one_seat() => self.expander.result(state),
            true => 0.0,
            false => self.expander.judge(state, self.expander.owner),
        };
        let node = &mut self.tree.nodes[node];
        node.value = self.expander.value(score) as f32;
        node.is_proven = is_over || is_capped;
    }

    /// Gives a node its children. Says whether it did, which below the root it does not if time ran out meanwhile.
    #[inline(always)]
    fn expand(&mut self, node: usize, state: &G::State, seat: usize) -> bool {
        self.children.clear();
        self.expander.expand(state, seat, Wanted::default(), &mut self.children);
        if self.expander.meter.is_late() && node != self.tree.root {
            return false;
        }
        if let Some(rng) = &mut self.shuffler {
            rng.shuffle(&mut self.children);
        }
        let sign = self.expander.sign(seat);
        let open = self.children.iter().filter(|child| !child.is_over);
        let best = open.map(|child| sign * child.score).fold(f64::NEG_INFINITY, f64::max);
        let sharpness = 1.0 / (TEMPERATURE * f64::from(self.step));
        let first = self.tree.nodes.len();
        let mut total = 0.0;
        for child in &self.children {
            let value = match self.worth {
                Some(worth) if child.is_over => worth(&games::child(self.expander.game, state, child.chosen)),
                _ => self.expander.value(child.score),
            } as f32;
            let prior =
                if child.is_over { 0.0 } else { decay(((best - sign * child.score) * sharpness) as f32) };
            total += prior;
            let leaf = Node {
                chosen: child.chosen,
                prior,
                value,
                estimate: value,
                is_proven: child.is_over,
                ..Node::default()
            };
            self.tree.nodes.push(leaf);
        }
        let share = 1.0 / total.max(1.0);
        self.tree.nodes[first..].iter_mut().for_each(|child| child.prior *= share);
        let node = &mut self.tree.nodes[node];
        node.kind = if sign > 0.0 { Kind::Max } else { Kind::Min };
        node.first_child = first as u32;
        node.children = self.children.len() as u32;
        true
    }

    /// The child that a simulation goes on to, unless all are proven.
    #[inline(always)]
    fn select(&self, node: usize) -> Option<usize> {
        let parent = &self.tree.nodes[node];
        let sign = parent.sign();
        let exploration = EXPLORATION * self.step * (parent.visits as f32).sqrt();
        let mut best = None;
        let mut highest = f32::NEG_INFINITY;
        for (index, child) in parent.range().zip(&self.tree.nodes[parent.range()]) {
            let urgency = sign * child.value + exploration * child.prior / (1 + child.visits) as f32;
            if urgency > highest && !child.is_proven {
                best = Some(index);
                highest = urgency;
            }
        }
        best
    }

    /// The child for a chance node's next sample.
    fn roll(&mut self, node: usize, state: &G::State, stream: Stream) -> usize {
        self.tree.nodes[node].kind = Kind::Chance;
        let draw = (stream.rng().unit() + f64::from(self.tree.nodes[node].visits) * GOLDEN_RATIO).fract();
        let face = self.expander.face(state, draw);
        self.tree.child(node, face).unwrap_or_else(|| self.tree.add_face(node, face))
    }
}

/// About e to the -x, with a longer tail, and the same on every machine.
#[inline(always)]
fn decay(x: f32) -> f32 {
    let root = 1.0 + 0.25 * x.min(1e4);
    1.0 / (root * root * (root * root))
}
