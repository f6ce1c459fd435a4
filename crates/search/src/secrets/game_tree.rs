//! The whole tree of a small game with secrets, with its information sets.

use std::ops::Range;

use base::{Cancel, Result, mix};
use games::position::Line;
use games::secrets::{Event, Knowledge, Survey, hash_of_choices};
use games::{Cell, Game, Move, Turn};
use rustc_hash::FxHashMap;

use super::ismcts::payoffs;

/// A game is small if its tree has no more positions than this, and none is deeper than that.
pub const MAX_POSITIONS: usize = 500_000;
const MAX_DEPTH: usize = 400;
/// A tree is not even begun if random games make it seem this many times too large.
const HOPELESS: f64 = 3.0;

pub struct GameTree {
    pub seats: usize,
    /// The root first. A node's children lie together, after it.
    pub nodes: Vec<Node>,
    pub sets: Vec<InformationSet>,
    /// How many moves all the sets have. A strategy is a list of this many chances.
    pub choices: usize,
    /// The payoff of each seat in turn, for each leaf.
    payoffs: Vec<f64>,
    places: FxHashMap<u64, usize>,
}

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub children: Range<usize>,
    /// The chance of the roll that leads here, or 1 after a move.
    pub chance: f64,
    pub depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Where its payoffs begin.
    Leaf(usize),
    Chance,
    /// The number of its information set.
    Decision(usize),
}

/// Positions that their mover cannot tell apart. They all have the same depth.
pub struct InformationSet {
    pub seat: usize,
    /// Its part of a strategy.
    pub choices: Range<usize>,
    /// The way to one of its positions.
    pub line: Line,
}

struct Builder<'a, G: Game> {
    game: &'a G,
    cancel: &'a Cancel,
    tree: GameTree,
    line: Line,
    cells: Vec<Cell>,
}

impl GameTree {
    /// The tree, if the game is small.
    pub fn of<G: Game>(game: &G, cancel: &Cancel) -> Result<Option<Self>> {
        if Survey::of(game).positions > HOPELESS * MAX_POSITIONS as f64 {
            return Ok(None);
        }
        let root = Node { kind: Kind::Chance, children: 0..0, chance: 1.0, depth: 0 };
        let (sets, payoffs, places) = Default::default();
        let seats = game.description().seats.len();
        let tree = Self { seats, nodes: vec![root], sets, choices: 0, payoffs, places };
        let mut builder = Builder { game, cancel, tree, line: Line::default(), cells: Vec::new() };
        let is_whole = builder.grow(0, &game.start(), Knowledge::default());
        game.take_fault()?;
        cancel.check()?;
        Ok(is_whole.then_some(builder.tree))
    }

    pub fn payoff(&self, leaf: usize, seat: usize) -> f64 {
        self.payoffs[leaf + seat]
    }

    /// Whether the payoffs of every leaf have the same sum.
    pub fn is_constant_sum(&self) -> bool {
        let mut sums = self.payoffs.chunks(self.seats).map(|payoffs| payoffs.iter().sum::<f64>());
        let first = sums.next().unwrap_or(0.0);
        sums.all(|sum| (sum - first).abs() < 1e-9)
    }

    /// The information set at the end of a line, if a seat is to move there.
    pub fn set_after<G: Game>(&self, game: &G, line: &Line) -> Option<&InformationSet> {
        let mut node = &self.nodes[0];
        let mut state = game.start();
        let mut moves = Vec::new();
        for &chosen in line.setup.is_none().then_some(&line.moves)? {
            moves.clear();
            game.moves(&state, &mut moves);
            node =
                &self.nodes[node.children.clone().nth(moves.iter().position(|&legal| legal == chosen)?)?];
            game.play(&mut state, chosen);
        }
        if let Kind::Decision(set) = node.kind { Some(&self.sets[set]) } else { None }
    }

    /// For each node, the chance that the dice and every seat but `seat` lead there under a strategy. Where there
    /// is no such seat, it is the whole chance.
    pub fn reach_without(&self, seat: usize, strategy: &[f64], reach: &mut Vec<f64>) {
        reach.resize(self.nodes.len(), 0.0);
        reach[0] = 1.0;
        for (index, node) in self.nodes.iter().enumerate() {
            for (place, child) in node.children.clone().enumerate() {
                let is_own = matches!(node.kind, Kind::Decision(set) if self.sets[set].seat == seat);
                reach[child] =
                    reach[index] * if is_own { 1.0 } else { self.chance_of(node, place, strategy) };
            }
        }
    }

    /// For each node, what `seat` can expect from there when all play by a strategy.
    pub fn values(&self, seat: usize, strategy: &[f64], values: &mut Vec<f64>) {
        values.resize(self.nodes.len(), 0.0);
        for index in (0..self.nodes.len()).rev() {
            values[index] = self.value_of(index, seat, strategy, values);
        }
    }

    /// The same for one node, given the values of its children.
    pub fn value_of(&self, index: usize, seat: usize, strategy: &[f64], values: &[f64]) -> f64 {
        let node = &self.nodes[index];
        if let Kind::Leaf(leaf) = node.kind {
            return self.payoff(leaf, seat);
        }
        node.children
            .clone()
            .enumerate()
            .map(|(place, child)| self.chance_of(node, place, strategy) * values[child])
            .sum()
    }

    fn chance_of(&self, parent: &Node, place: usize, strategy: &[f64]) -> f64 {
        match parent.kind {
            Kind::Decision(set) => strategy[self.sets[set].choices.start + place],
            _ => self.nodes[parent.children.start + place].chance,
        }
    }
}

impl<G: Game> Builder<'_, G> {
    /// Fills in a node and all that is below it. Returns whether there was room.
    fn grow(&mut self, index: usize, state: &G::State, mut knowledge: Knowledge) -> bool {
        let Self { game, tree, line, .. } = self;
        let (game, depth) = (*game, line.moves.len());
        let turn = game.turn(state);
        if turn == Turn::Over || depth >= game.description().ply_cap {
            tree.nodes[index].kind = Kind::Leaf(tree.payoffs.len());
            tree.payoffs.extend(&payoffs(game, state)[..tree.seats]);
            return true;
        }
        let mut moves = Vec::new();
        game.moves(state, &mut moves);
        let children = tree.nodes.len()..tree.nodes.len() + moves.len();
        if children.end > MAX_POSITIONS || depth >= MAX_DEPTH || self.cancel.is_cancelled() {
            return false;
        }
        knowledge.look(game, state, &mut self.cells);
        let weight = |&face: &Move| if turn == Turn::Chance { game.odds(state, face) } else { 1.0 };
        let total = if turn == Turn::Chance { moves.iter().map(weight).sum() } else { 1.0 };
        let child = |face| Node {
            kind: Kind::Chance,
            children: 0..0,
            chance: weight(face) / total,
            depth: depth + 1,
        };
        tree.nodes.extend(moves.iter().map(child));
        tree.nodes[index].children = children.clone();
        if let Turn::Seat(seat) = turn {
            let choices = hash_of_choices(game, state, &moves);
            knowledge.tell(seat, choices);
            let set = *tree.places.entry(mix(knowledge.of(seat), moves.len() as u64)).or_insert_with(|| {
                tree.sets.push(InformationSet {
                    seat,
                    choices: tree.choices..tree.choices + moves.len(),
                    line: line.clone(),
                });
                tree.choices += moves.len();
                tree.sets.len() - 1
            });
            tree.nodes[index].kind = Kind::Decision(set);
        }
        children.zip(moves).all(|(child, chosen)| {
            let mut knowledge = knowledge;
            knowledge.note(&Event::of(game, state, chosen));
            self.line.moves.push(chosen);
            let is_whole = self.grow(child, &games::child(game, state, chosen), knowledge);
            self.line.moves.pop();
            is_whole
        })
    }
}
