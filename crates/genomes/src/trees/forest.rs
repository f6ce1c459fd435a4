//! One or more trees as an evaluator.
//!
//! Each tree runs as a postfix program on a stack machine, whose every slot holds the values for several positions.

use std::sync::Arc;

use base::simd::Simd;
use base::{Result, refuse};
use games::formula::Operator;
use games::{Cell, Description, Phase};
use search::{Batch, Evaluator, Inputs};
use serde::{Deserialize, Serialize};

use super::simplify::simplify;
use super::tree::{Node, Tree, depth};
use crate::move_view::MoveViews;

pub const MAX_TREES: usize = 64;

/// Each node is applied to this many moves at once.
const LANES: usize = 8;
type Lanes = [f64; LANES];

/// Trees up to this deep, which is the default limit, run without an allocation.
const USUAL_DEPTH: usize = 17;

/// How several trees give one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Combine {
    /// Each tree has an equal part of the game.
    Phase,
    /// The lowest value counts.
    Min,
    /// One tree is drawn for each move.
    Random,
    /// One tree, which can branch on time.
    Single,
}

impl Combine {
    pub(super) const ALL: [Self; 4] = [Self::Phase, Self::Min, Self::Random, Self::Single];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Phase => "phase",
            Self::Min => "min",
            Self::Random => "random",
            Self::Single => "single",
        }
    }
}

pub struct Forest {
    combine: Combine,
    trees: Vec<Tree>,
    /// The trees, simplified and in the order of evaluation, with features numbered as the batch has them.
    programs: Vec<Tree>,
    board: Board,
    /// For trees that see the board turned, the view of each move.
    views: Option<Arc<MoveViews>>,
    stack_size: usize,
    phase: Phase,
    inputs: Inputs,
    simd: Simd,
}

/// What it takes to read a game's cells as numbers.
struct Board {
    /// The number of the first input that is a cell.
    first_input: usize,
    cells: usize,
    pieces: usize,
    kinds: Cell,
    owned_kinds: Cell,
}

impl Board {
    /// A count as it is. A piece is 1 if it is the viewer's, -1 if it is another seat's, and otherwise 0.
    #[inline(always)]
    fn read(&self, batch: &Batch, row: usize, cell: usize) -> f64 {
        let content = batch.cells[row * self.cells + cell];
        let is_owned = Cell::from((content > 0) & (content <= self.owned_kinds));
        let piece = is_owned * (1 - 2 * Cell::from(content > self.kinds));
        f64::from(if cell < self.pieces { piece } else { content })
    }
}

/// A tree as a program. The features that it reads are added to `features`, and numbered by their place there. The
/// inputs from `first_cell` on keep their numbers.
fn compile(tree: &[Node], first_cell: usize, features: &mut Vec<usize>) -> Tree {
    let mut program = simplify(tree);
    program.reverse();
    for node in &mut program {
        if let Node::Input(feature) = *node
            && feature < first_cell
        {
            let column = features.iter().position(|&read| read == feature).unwrap_or(features.len());
            if column == features.len() {
                features.push(feature);
            }
            *node = Node::Input(column);
        }
    }
    program
}

/// The lower value in each lane. NaN wins, so that an overflow in any tree spoils the value.
#[inline(always)]
fn lower(one: Lanes, other: Lanes) -> Lanes {
    std::array::from_fn(
        |lane| if other[lane] < one[lane] || other[lane].is_nan() { other[lane] } else { one[lane] },
    )
}

impl Forest {
    pub(super) fn new(combine: Combine, trees: Vec<Tree>, game: &Description) -> Self {
        let mut features = Vec::new();
        let board = Board {
            first_input: game.features.len(),
            cells: game.cells.len(),
            pieces: game.contents.pieces,
            kinds: game.contents.kinds as Cell,
            owned_kinds: game.owned_kinds(),
        };
        let programs: Vec<Tree> =
            trees.iter().map(|tree| compile(tree, board.first_input, &mut features)).collect();
        let cells = programs
            .iter()
            .flatten()
            .any(|node| matches!(*node, Node::Input(input) if input >= board.first_input));
        let branches_on_time = trees.iter().flatten().any(|node| matches!(node, Node::Until(_)));
        let has_phases = branches_on_time || (combine == Combine::Phase && trees.len() > 1);
        let inputs = Inputs {
            features,
            cells,
            clock: has_phases,
            luck: combine == Combine::Random,
            ..Inputs::default()
        };
        let stack_size = trees.iter().map(|tree| depth(tree)).max().unwrap_or(1);
        let phase = game.clock.clone();
        Self { combine, trees, programs, board, views: None, stack_size, phase, inputs, simd: Simd::detect() }
    }

    /// The same trees, which see the board turned for each move if there are views.
    pub(super) fn seeing(self, views: Option<Arc<MoveViews>>) -> Self {
        Self { views, ..self }
    }

    pub fn views(&self) -> Option<&MoveViews> {
        self.views.as_deref()
    }

    /// The same for trees from a file, which may have too few or too many.
    pub(super) fn checked(combine: Combine, trees: Vec<Tree>, game: &Description) -> Result<Self> {
        let most = if combine == Combine::Single { 1 } else { MAX_TREES };
        if !(1..=most).contains(&trees.len()) {
            refuse!("there are {} trees, and there must be from 1 to {most}", trees.len());
        }
        Ok(Self::new(combine, trees, game))
    }

    pub fn combine(&self) -> Combine {
        self.combine
    }

    /// The trees as they were bred, before simplifying.
    pub fn trees(&self) -> &[Tree] {
        &self.trees
    }

    /// One tree's values for the rows from `first` on. Spare lanes repeat the last row.
    #[inline(always)]
    fn run(&self, tree: usize, batch: &Batch, first: usize, stack: &mut [Lanes]) -> Lanes {
        let rows: [usize; LANES] = std::array::from_fn(|lane| (first + lane).min(batch.rows() - 1));
        let width = self.inputs.features.len();
        let mut size = 0;
        for &node in &self.programs[tree] {
            size = if node.is_leaf() { size + 1 } else { size - 1 };
            macro_rules! each_lane {
                (|$lane:ident| $value:expr) => {{
                    let mut values = [0.0; LANES];
                    for $lane in 0..LANES {
                        values[$lane] = $value;
                    }
                    values
                }};
            }
            // The operator is named in each arm so that its loop is compiled to vector code.
            macro_rules! apply {
                ($operator:expr) => {{
                    let left = stack[size];
                    let right = stack[size - 1];
                    each_lane!(|lane| $operator.apply(left[lane], right[lane]))
                }};
            }
            stack[size - 1] = match node {
                Node::Number(number) => [number; LANES],
                Node::Input(input) if input >= self.board.first_input => {
                    each_lane!(|lane| self.board.read(batch, rows[lane], input - self.board.first_input))
                }
                Node::Input(column) => each_lane!(|lane| batch.features[rows[lane] * width + column]),
                Node::Arithmetic(Operator::Add) => apply!(Operator::Add),
                Node::Arithmetic(Operator::Subtract) => apply!(Operator::Subtract),
                Node::Arithmetic(Operator::Multiply) => apply!(Operator::Multiply),
                Node::Arithmetic(Operator::Max) => apply!(Operator::Max),
                Node::Arithmetic(Operator::Less) => apply!(Operator::Less),
                Node::Arithmetic(Operator::Equal) => apply!(Operator::Equal),
                Node::Arithmetic(_) => apply!(Operator::Divide),
                Node::Until(sixtieths) => {
                    let is_early =
                        |lane: usize| self.phase.is_within(batch.clocks[rows[lane]], sixtieths, 60);
                    each_lane!(|lane| stack[size - 1 + usize::from(is_early(lane))][lane])
                }
            };
        }
        // A value that has overflowed is no value at all, and search ranks those last.
        stack[0].map(|value| if value.is_finite() { value } else { f64::NAN })
    }

    #[inline(always)]
    fn score_with(&self, batch: &Batch, values: &mut Vec<f64>, stack: &mut [Lanes]) {
        let count = self.trees.len();
        let tree_of = |row: usize| match self.combine {
            Combine::Phase if count > 1 => self.phase.phase(batch.clocks[row], count),
            Combine::Random => ((u64::from(batch.luck) * count as u64) >> 32) as usize,
            _ => 0,
        };
        let mut first = 0;
        while first < batch.rows() {
            let tree = tree_of(first);
            // Rows are run together for as long as they need the same tree.
            let has_same_tree = |&row: &usize| {
                !self.inputs.clock || batch.clocks[row] == batch.clocks[first] || tree_of(row) == tree
            };
            let together = (first..batch.rows().min(first + LANES)).take_while(has_same_tree).count();
            let mut lanes = self.run(tree, batch, first, stack);
            if self.combine == Combine::Min {
                for other in 1..count {
                    lanes = lower(lanes, self.run(other, batch, first, stack));
                }
            }
            values.extend(&lanes[..together]);
            first += together;
        }
    }
}

impl Evaluator for Forest {
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    fn score(&self, batch: &Batch, values: &mut Vec<f64>) {
        let mut usual = [[0.0; LANES]; USUAL_DEPTH];
        let mut deep = Vec::new();
        let stack = if self.stack_size <= USUAL_DEPTH {
            &mut usual[..]
        } else {
            deep.resize(self.stack_size, [0.0; LANES]);
            &mut deep[..]
        };
        self.simd.run(
            #[inline(always)]
            || self.score_with(batch, values, stack),
        );
    }
}
