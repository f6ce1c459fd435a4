//! The nodes of a tree search. They hold moves and no states, so a tree can outlive the search that grew it.

use std::ops::Range;

use games::Move;
use games::position::Line;

use crate::meter::Meter;

/// A search stops when its tree takes about this much memory.
const MAX_MEGABYTES: usize = 256;

/// Who acts at a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// No simulation has reached it yet.
    #[default]
    Leaf,
    /// The owner.
    Max,
    /// Any other seat.
    Min,
    Chance,
}

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The move or the face that leads here.
    pub chosen: Move,
    /// The children of a seat's node lie side by side. Those of a chance node are linked by `next`.
    pub first_child: u32,
    pub children: u32,
    pub next: u32,
    pub visits: u32,
    pub prior: f32,
    /// Its value for the owner.
    pub value: f32,
    /// Its value with no search. It is NaN after a roll, which nothing judges.
    pub estimate: f32,
    pub kind: Kind,
    /// Whether the value is certain, and if so in how many plies the game ends.
    pub is_proven: bool,
    pub plies_to_end: u16,
}

impl Node {
    /// Where the children of a seat's node are.
    #[inline(always)]
    pub fn range(&self) -> Range<usize> {
        self.first_child as usize..(self.first_child + self.children) as usize
    }

    /// 1 if the seat that moves here wants the owner's value high, and -1 if it wants it low.
    #[inline(always)]
    pub fn sign(&self) -> f32 {
        if self.kind == Kind::Min { -1.0 } else { 1.0 }
    }
}

#[derive(Default)]
pub struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) root: usize,
    /// The game up to the root, and the seat whose values the nodes hold.
    line: Line,
    owner: usize,
}

impl Tree {
    pub fn is_full(&self) -> bool {
        self.nodes.len() >= (MAX_MEGABYTES << 20) / size_of::<Node>()
    }

    /// Whether the root has only one move.
    pub fn is_forced(&self) -> bool {
        self.nodes.get(self.root).is_some_and(|root| root.children == 1)
    }

    /// Where the children of any node are.
    pub fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let Node { first_child, children, kind, .. } = self.nodes[node];
        let next = move |&child: &usize| match kind {
            Kind::Chance => self.nodes.get(child).map(|node| node.next as usize),
            _ => Some(child + 1),
        };
        std::iter::successors(Some(first_child as usize), next).take(children as usize)
    }

    /// The child that a move or a face leads to, if there is one yet.
    pub fn child(&self, node: usize, chosen: Move) -> Option<usize> {
        self.children(node).find(|&child| self.nodes[child].chosen == chosen)
    }

    /// Appends a child to a chance node.
    pub fn add_face(&mut self, node: usize, chosen: Move) -> usize {
        let next = self.nodes[node].first_child;
        self.nodes[node].first_child = self.nodes.len() as u32;
        self.nodes[node].children += 1;
        self.nodes.push(Node { chosen, next, estimate: f32::NAN, ..Node::default() });
        self.nodes.len() - 1
    }

    /// Makes the end of `line` the root, with whatever earlier searches for `owner` have grown below it.
    pub fn move_to(&mut self, line: &Line, owner: usize) {
        let is_same_game = !self.nodes.is_empty() && owner == self.owner && line.setup == self.line.setup;
        let since = line.moves.strip_prefix(&self.line.moves[..]).filter(|_| is_same_game);
        let kept = since
            .and_then(|moves| moves.iter().try_fold(self.root, |node, &chosen| self.child(node, chosen)));
        self.root = kept.unwrap_or_else(|| self.add_root());
        self.line.clone_from(line);
        self.owner = owner;
    }

    fn add_root(&mut self) -> usize {
        self.nodes.push(Node { estimate: f32::NAN, ..Node::default() });
        self.nodes.len() - 1
    }

    /// Frees all that is not below the root, and that too if copying it would make the move late.
    pub fn drop_the_past(&mut self, meter: &mut Meter) {
        if self.root == 0 {
            return;
        }
        let mut kept = vec![self.nodes[self.root]];
        let mut sources = vec![self.root as u32];
        let mut index = 0;
        while index < kept.len() && !meter.is_late() {
            kept[index].first_child = kept.len() as u32;
            for child in self.children(sources[index] as usize) {
                kept.push(Node { next: kept.len() as u32 + 1, ..self.nodes[child] });
                sources.push(child as u32);
            }
            index += 1;
            if index % 4096 == 0 {
                meter.look();
            }
        }
        if meter.is_late() {
            kept.clear();
        }
        self.nodes = kept;
        self.root = if self.nodes.is_empty() { self.add_root() } else { 0 };
    }
}
