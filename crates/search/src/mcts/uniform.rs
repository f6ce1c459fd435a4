//! UCT, with uniformly random playouts (Kocsis and Szepesvari, 2006).
//!
//! A simulation descends to the child with the highest mean + sqrt(2 ln N / n), where the child has had n of its
//! parent's N visits. Dice are rolled on the way down.
//!
//! A program that scores moves, and not positions, can guide it. The moves' ranks by those scores are then priors P,
//! and the child is that with the highest mean + P sqrt(N) / (1 + n).

use std::ops::Range;

use games::{Game, Move, Scores, Turn};

use super::tree::{Node, Simulator, Tree};

/// Gives the score of each sensible move in a state, which these moves have led to from the root.
pub type MoveScorer<'a, S> = &'a mut dyn FnMut(&S, &[Move]) -> Vec<f64>;

pub struct Uniform<'a, G: Game> {
    game: &'a G,
    root: &'a G::State,
    scorer: Option<MoveScorer<'a, G::State>>,
    moves: Vec<Move>,
    /// The lowest and highest result. With one seat they are learned from the playouts.
    range: (f64, f64),
}

impl<'a, G: Game> Uniform<'a, G> {
    pub fn new(game: &'a G, root: &'a G::State, scorer: Option<MoveScorer<'a, G::State>>) -> Self {
        let has_one_seat = game.description().seats.len() == 1;
        let range = if has_one_seat { (f64::INFINITY, f64::NEG_INFINITY) } else { (0.0, 1.0) };
        Self { game, root, scorer, moves: Vec::new(), range }
    }

    /// Gives the nodes from `first` on priors that fall with their moves' ranks, since the scores have no scale.
    #[cold]
    fn set_priors(&mut self, tree: &mut Tree<'_>, first: usize, state: &G::State) {
        let Some(scorer) = &mut self.scorer else { return };
        let moves: Vec<Move> = tree.path.iter().map(|&(node, _)| tree.nodes[node].chosen).collect();
        let scores = scorer(state, &moves);
        tree.meter.count(scores.len() as u64);
        tree.meter.look();
        let mut sorted = scores.clone();
        sorted.sort_by(|a, b| b.total_cmp(a));
        let weight =
            |score: &f64| 1.0 / sorted.partition_point(|other| other.total_cmp(score).is_ge()) as f32;
        let total: f32 = scores.iter().map(weight).sum();
        for (node, score) in tree.nodes[first..].iter_mut().zip(&scores) {
            node.prior = weight(score) / total;
        }
    }
}

/// The child with the highest bound under priors. One that has had no visit is taken to be as good as the others.
#[inline(never)]
fn most_urgent(nodes: &[Node], children: Range<usize>, visits: u32, spread: f64) -> Option<usize> {
    let siblings = &nodes[children.clone()];
    let visits_below: f64 = siblings.iter().map(|node| f64::from(node.visits)).sum();
    let usual = siblings.iter().map(|node| node.total).sum::<f64>() / visits_below.max(1.0);
    let exploration = spread * f64::from(visits.max(1)).sqrt();
    let bound = |&child: &usize| {
        let Node { visits, total, prior, .. } = nodes[child];
        (usual + total + exploration * f64::from(prior)) / f64::from(1 + visits)
    };
    children.max_by(|a, b| bound(a).total_cmp(&bound(b)))
}

impl<G: Game> Simulator for Uniform<'_, G> {
    type State = G::State;

    fn seats(&self) -> usize {
        self.game.description().seats.len()
    }

    #[inline(always)]
    fn start(&self) -> G::State {
        self.root.clone()
    }

    #[inline(always)]
    fn turn(&self, state: &G::State) -> Turn {
        self.game.turn(state)
    }

    fn expand(&mut self, tree: &mut Tree<'_>, state: &mut G::State) {
        self.game.sensible_moves(state, &mut self.moves);
        let first = tree.nodes.len();
        tree.nodes.extend(self.moves.drain(..).map(|chosen| Node { chosen, ..Node::default() }));
        if self.scorer.is_some() && self.game.turn(state) != Turn::Chance {
            self.set_priors(tree, first, state);
        }
        tree.rng.shuffle(&mut tree.nodes[first..]);
    }

    #[inline(always)]
    fn select(
        &mut self,
        tree: &mut Tree<'_>,
        node: usize,
        state: &mut G::State,
        turn: Turn,
    ) -> Option<(usize, usize)> {
        let mut children = tree.nodes[node].range();
        let visits = tree.nodes[node].visits;
        let Turn::Seat(seat) = turn else {
            let face = games::roll(self.game, state, tree.rng, &mut self.moves);
            return children.find(|&child| tree.nodes[child].chosen == face).map(|child| (child, 0));
        };
        let spread = (self.range.1 - self.range.0).max(1e-9);
        if self.scorer.is_some() {
            return most_urgent(&tree.nodes, children, visits, spread).map(|child| (child, seat));
        }
        let exploration = 2.0 * libm::log(visits.max(1).into());
        let mut best = None;
        let mut highest = f64::NEG_INFINITY;
        for child in children {
            let Node { visits, total, .. } = tree.nodes[child];
            if visits == 0 {
                return Some((child, seat));
            }
            let bound = total / f64::from(visits) + spread * (exploration / f64::from(visits)).sqrt();
            if bound > highest {
                best = Some((child, seat));
                highest = bound;
            }
        }
        best
    }

    #[inline(always)]
    fn play(&self, tree: &Tree<'_>, child: usize, state: &mut G::State) {
        self.game.play(state, tree.nodes[child].chosen);
    }

    #[inline(always)]
    fn play_out(&mut self, tree: &mut Tree<'_>, mut state: G::State) -> Scores {
        let game = self.game;
        let seats = self.seats();
        for _ in 0..game.description().ply_cap {
            let chosen = match game.turn(&state) {
                Turn::Over => break,
                _ if tree.meter.is_late() => break,
                Turn::Chance => games::roll(game, &state, tree.rng, &mut self.moves),
                Turn::Seat(_) => game.random_move(&state, tree.rng.bits() as u32, &mut self.moves),
            };
            game.play(&mut state, chosen);
            tree.meter.count(1);
        }
        let scores = game.scores(&state);
        let mut shares = [1.0 / seats as f64; games::MAX_SEATS];
        if seats == 1 || game.turn(&state) == Turn::Over {
            for (seat, share) in shares[..seats].iter_mut().enumerate() {
                *share = games::share(&scores[..seats], seat);
            }
        }
        shares
    }

    #[inline(always)]
    fn back_up(&mut self, _: &Tree<'_>, shares: &Scores) {
        self.range = (self.range.0.min(shares[0]), self.range.1.max(shares[0]));
    }
}
