//! Monte Carlo tree search (MCTS) as UCT, with random playouts (Kocsis and Szepesvari, 2006).
//!
//! A simulation descends to the child with the highest mean + sqrt(2 ln N / n), where the child has had n of its
//! parent's N visits. Each node holds the shares of first place of the seat that moved into it, so any number of seats
//! works. Dice are rolled on the way down. It uses no evaluator, and keeps no tree from one move to the next.
//!
//! A program that scores moves, and not positions, can guide it. The moves' ranks by those scores are then priors P,
//! and the child is that with the highest mean + P sqrt(N) / (1 + n).

use std::ops::Range;

use base::simd::Simd;
use base::{Cancel, Rng};
use games::{Game, Move, Scores, Turn};

use crate::analysis::{Analysis, Question, RatedMove};
use crate::effort::Effort;
use crate::meter::Meter;
use crate::value::Value;

/// A search by the clock adds no more nodes to a tree of this size.
const MAX_MEGABYTES: usize = 256;

#[derive(Clone, Copy, Default)]
struct Node {
    /// The move that leads here.
    chosen: Move,
    /// Its children are side by side. There are none until it is visited a second time.
    first_child: u32,
    children: u32,
    visits: u32,
    prior: f32,
    /// The sum of the mover's results.
    total: f64,
}

/// Gives the score of each sensible move in a state, which these moves have led to from the root.
pub type MoveScorer<'a, S> = &'a mut dyn FnMut(&S, &[Move]) -> Vec<f64>;

struct Tree<'a, G: Game> {
    game: &'a G,
    scorer: Option<MoveScorer<'a, G::State>>,
    rng: &'a mut Rng,
    meter: Meter,
    max_nodes: usize,
    nodes: Vec<Node>,
    /// The nodes of one simulation, each with the seat that chose it.
    path: Vec<(usize, usize)>,
    moves: Vec<Move>,
    /// The lowest and highest result. With one seat they are learned from the playouts.
    range: (f64, f64),
}

/// The most visited move once the effort is spent. With `rates_moves`, also the mean result of each.
pub fn choose<'a, G: Game>(
    question: &Question<'a, G>,
    effort: Effort,
    scorer: Option<MoveScorer<'a, G::State>>,
    rng: &'a mut Rng,
    cancel: &Cancel,
) -> Analysis {
    let &Question { game, state, rates_moves, .. } = question;
    let meter = Meter::start(effort, cancel);
    let seats = game.description().seats.len();
    let range = if seats == 1 { (f64::INFINITY, f64::NEG_INFINITY) } else { (0.0, 1.0) };
    let max_nodes =
        if effort.time.is_some() { (MAX_MEGABYTES << 20) / size_of::<Node>() } else { usize::MAX };
    let nodes = vec![Node::default()];
    let mut tree =
        Tree { game, scorer, rng, meter, max_nodes, nodes, path: Vec::new(), moves: Vec::new(), range };
    tree.expand(0, state);
    if tree.nodes[0].children > 1 {
        Simd::detect().run(
            #[inline(always)]
            || {
                for _ in 0..effort.simulations.unwrap_or(u32::MAX) {
                    if tree.meter.is_spent() {
                        break;
                    }
                    tree.simulate(state.clone());
                }
            },
        );
    }
    let root = &tree.nodes[0];
    let mut analysis = Analysis::of_choice(Some(tree.most_visited(root).map_or(0, |best| best.chosen)));
    if rates_moves {
        analysis.line = tree.expected_line(state.clone());
        let rate = |child: &Node| RatedMove {
            chosen: child.chosen,
            rank: child.visits.into(),
            value: (child.visits > 0).then(|| Value::of_result(child.total / f64::from(child.visits), seats)),
            visits: Some(child.visits),
        };
        analysis.moves = tree.children(root).iter().map(rate).collect();
    }
    analysis
}

impl<G: Game> Tree<'_, G> {
    fn children(&self, node: &Node) -> &[Node] {
        &self.nodes[node.first_child as usize..][..node.children as usize]
    }

    fn most_visited(&self, node: &Node) -> Option<&Node> {
        self.children(node).iter().max_by(|a, b| a.visits.cmp(&b.visits).then(a.total.total_cmp(&b.total)))
    }

    /// The most visited moves from `state`, up to any dice.
    fn expected_line(&self, mut state: G::State) -> Vec<Move> {
        let mut line = Vec::new();
        let mut node = &self.nodes[0];
        while matches!(self.game.turn(&state), Turn::Seat(_))
            && let Some(best) = self.most_visited(node).filter(|best| best.visits > 1 || line.is_empty())
        {
            line.push(best.chosen);
            self.game.play(&mut state, best.chosen);
            node = best;
        }
        line
    }

    fn expand(&mut self, node: usize, state: &G::State) {
        self.game.sensible_moves(state, &mut self.moves);
        let first = self.nodes.len();
        self.nodes[node].first_child = first as u32;
        self.nodes[node].children = self.moves.len() as u32;
        self.nodes.extend(self.moves.drain(..).map(|chosen| Node { chosen, ..Node::default() }));
        if self.scorer.is_some() && self.game.turn(state) != Turn::Chance {
            self.set_priors(first, state);
        }
        self.rng.shuffle(&mut self.nodes[first..]);
    }

    /// Gives the nodes from `first` on priors that fall with their moves' ranks, since the scores have no scale.
    #[cold]
    fn set_priors(&mut self, first: usize, state: &G::State) {
        let Some(scorer) = &mut self.scorer else { return };
        let moves: Vec<Move> = self.path.iter().map(|&(node, _)| self.nodes[node].chosen).collect();
        let scores = scorer(state, &moves);
        self.meter.count(scores.len() as u64);
        self.meter.look();
        let mut sorted = scores.clone();
        sorted.sort_by(|a, b| b.total_cmp(a));
        let weight =
            |score: &f64| 1.0 / sorted.partition_point(|other| other.total_cmp(score).is_ge()) as f32;
        let total: f32 = scores.iter().map(weight).sum();
        for (node, score) in self.nodes[first..].iter_mut().zip(&scores) {
            node.prior = weight(score) / total;
        }
    }

    #[inline(always)]
    fn simulate(&mut self, mut state: G::State) {
        let mut node = 0;
        self.path.clear();
        while node == 0 || self.nodes[node].visits > 0 {
            let turn = self.game.turn(&state);
            if turn == Turn::Over {
                break;
            }
            if self.nodes[node].children == 0 {
                if self.nodes.len() >= self.max_nodes {
                    break;
                }
                self.expand(node, &state);
            }
            let Some((child, seat)) = self.descend(node, &state, turn) else { break };
            self.game.play(&mut state, self.nodes[child].chosen);
            self.path.push((child, seat));
            node = child;
        }
        let shares = self.play_out(state);
        self.meter.count(self.path.len() as u64);
        if self.meter.is_late() {
            return;
        }
        self.range = (self.range.0.min(shares[0]), self.range.1.max(shares[0]));
        self.nodes[0].visits += 1;
        for &(node, seat) in &self.path {
            self.nodes[node].visits += 1;
            self.nodes[node].total += shares[seat];
        }
    }

    /// The child that a simulation goes on to, and the seat that chooses it.
    #[inline(always)]
    fn descend(&mut self, node: usize, state: &G::State, turn: Turn) -> Option<(usize, usize)> {
        let Node { first_child, children, visits, .. } = self.nodes[node];
        let mut children = first_child as usize..(first_child + children) as usize;
        let Turn::Seat(seat) = turn else {
            let face = games::roll(self.game, state, self.rng, &mut self.moves);
            return children.find(|&child| self.nodes[child].chosen == face).map(|child| (child, 0));
        };
        let spread = (self.range.1 - self.range.0).max(1e-9);
        if self.scorer.is_some() {
            return self.most_urgent(children, visits, spread).map(|child| (child, seat));
        }
        let exploration = 2.0 * libm::log(visits.max(1).into());
        let mut best = None;
        let mut highest = f64::NEG_INFINITY;
        for child in children {
            let Node { visits, total, .. } = self.nodes[child];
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

    /// The child with the highest bound under priors. One that has had no visit is taken to be as good as the others.
    #[inline(never)]
    fn most_urgent(&self, children: Range<usize>, visits: u32, spread: f64) -> Option<usize> {
        let nodes = &self.nodes[children.clone()];
        let visits_below: f64 = nodes.iter().map(|node| f64::from(node.visits)).sum();
        let usual = nodes.iter().map(|node| node.total).sum::<f64>() / visits_below.max(1.0);
        let exploration = spread * f64::from(visits.max(1)).sqrt();
        let bound = |&child: &usize| {
            let Node { visits, total, prior, .. } = self.nodes[child];
            (usual + total + exploration * f64::from(prior)) / f64::from(1 + visits)
        };
        children.max_by(|a, b| bound(a).total_cmp(&bound(b)))
    }

    /// Each seat's share after random moves to the end.
    #[inline(always)]
    fn play_out(&mut self, mut state: G::State) -> Scores {
        let game = self.game;
        let seats = game.description().seats.len();
        for _ in 0..game.description().ply_cap {
            let chosen = match game.turn(&state) {
                Turn::Over => break,
                _ if self.meter.is_late() => break,
                Turn::Chance => games::roll(game, &state, self.rng, &mut self.moves),
                Turn::Seat(_) => game.random_move(&state, self.rng.bits() as u32, &mut self.moves),
            };
            game.play(&mut state, chosen);
            self.meter.count(1);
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
}
