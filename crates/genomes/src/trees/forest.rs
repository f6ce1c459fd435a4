//! The finished player: one or more trees, and the way that they are combined.

use std::sync::Arc;

use arena::{Batch, Evaluator, Inputs, Lookahead, Player};
use base::simd::Simd;
use base::text::Place;
use base::{Error, Options, Result, names, refuse, settings};
use games::formula::Operator;
use games::{Clock, Description};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::tree::{Node, Tree, depth};
use super::{infix, syntax};
use crate::Model;
use crate::export::Export;
use crate::picture::{Branch, Picture, View};

pub const MOST_TREES: usize = 64;

/// Each node is applied to this many moves at once.
const LANES: usize = 8;
type Lanes = [f64; LANES];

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

const COMBINATIONS: [(&str, Combine); 4] = [
    ("phase", Combine::Phase),
    ("min", Combine::Min),
    ("random", Combine::Random),
    ("single", Combine::Single),
];

pub struct Forest {
    pub combine: Combine,
    pub trees: Vec<Tree>,
    /// The trees in the order of evaluation, with features numbered as the batch has them.
    programs: Vec<Tree>,
    stack_size: usize,
    clock: Clock,
    inputs: Inputs,
    simd: Simd,
}

impl Forest {
    pub fn new(combine: Combine, trees: Vec<Tree>, game: &Description) -> Self {
        let mut features = Vec::new();
        let mut renumber = |&node: &Node| {
            let Node::Feature(feature) = node else { return node };
            Node::Feature(features.iter().position(|&read| read == feature).unwrap_or_else(|| {
                features.push(feature);
                features.len() - 1
            }))
        };
        let programs: Vec<Tree> = trees
            .iter()
            .map(|tree| infix::simplify(tree).iter().rev().map(&mut renumber).collect())
            .collect();
        let branches_on_time = trees.iter().flatten().any(|node| matches!(node, Node::Until(_)));
        let clock = branches_on_time || combine == Combine::Phase && trees.len() > 1;
        let inputs = Inputs { features, clock, luck: combine == Combine::Random, ..Inputs::default() };
        let stack_size = trees.iter().map(|tree| depth(tree)).max().unwrap_or(1);
        Self { combine, trees, programs, stack_size, clock: game.clock.clone(), inputs, simd: Simd::detect() }
    }

    /// One tree's values for the rows from `first` on. Spare lanes repeat the last row.
    #[inline(always)]
    fn run(&self, tree: usize, batch: &Batch, first: usize, stack: &mut [Lanes]) -> Lanes {
        let rows: [usize; LANES] = std::array::from_fn(|lane| (first + lane).min(batch.rows() - 1));
        let (width, mut size) = (self.inputs.features.len(), 0);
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
                    let (left, right) = (stack[size], stack[size - 1]);
                    each_lane!(|lane| $operator.apply(left[lane], right[lane]))
                }};
            }
            stack[size - 1] = match node {
                Node::Number(number) => [number; LANES],
                Node::Feature(column) => each_lane!(|lane| batch.features[rows[lane] * width + column]),
                Node::Arithmetic(Operator::Add) => apply!(Operator::Add),
                Node::Arithmetic(Operator::Subtract) => apply!(Operator::Subtract),
                Node::Arithmetic(Operator::Multiply) => apply!(Operator::Multiply),
                Node::Arithmetic(_) => apply!(Operator::Divide),
                Node::Until(sixtieths) => {
                    let is_early =
                        |lane: usize| self.clock.is_within(batch.clocks[rows[lane]], sixtieths, 60);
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
            Combine::Phase if count > 1 => self.clock.phase(batch.clocks[row], count),
            Combine::Random => ((u64::from(batch.luck) * count as u64) >> 32) as usize,
            _ => 0,
        };
        let mut first = 0;
        while first < batch.rows() {
            let tree = tree_of(first);
            let is_alike = |&row: &usize| {
                !self.inputs.clock || batch.clocks[row] == batch.clocks[first] || tree_of(row) == tree
            };
            let together = (first..batch.rows().min(first + LANES)).take_while(is_alike).count();
            let mut lanes = self.run(tree, batch, first, stack);
            for other in 1..if self.combine == Combine::Min { count } else { 1 } {
                let others = self.run(other, batch, first, stack);
                lanes = std::array::from_fn(|lane| {
                    if others[lane] < lanes[lane] || others[lane].is_nan() {
                        others[lane]
                    } else {
                        lanes[lane]
                    }
                });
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
        const USUAL_DEPTH: usize = 17;
        let (mut usual, mut deep) = ([[0.0; LANES]; USUAL_DEPTH], Vec::new());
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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    combine: Combine,
    trees: Vec<String>,
}

fn finish(combine: Combine, trees: Vec<Tree>, game: &Description) -> Result<Arc<dyn Model>> {
    let most = if combine == Combine::Single { 1 } else { MOST_TREES };
    if !(1..=most).contains(&trees.len()) {
        refuse!("there are {} trees, and there must be from 1 to {most}", trees.len());
    }
    Ok(Arc::new(Forest::new(combine, trees, game)))
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let Saved { combine, trees } = settings::decode(saved)?;
    let parse = |(index, text): (usize, &String)| {
        syntax::parse(text, 0, game)
            .map_err(|(column, error)| error.at(format!("column {column}")).under(&format!("trees.{index}")))
    };
    finish(combine, trees.iter().enumerate().map(parse).collect::<Result<_>>()?, game)
}

/// A `.trees` file: an optional `combine` line, then one tree on each line. `#` and `;` start comments.
pub fn import(bytes: &[u8], _: &mut Options, game: &Description) -> Result<crate::Imported> {
    let (text, mut combine, mut trees) = (base::text::decode(bytes), Combine::Phase, Vec::new());
    let lines = text.lines().map(|line| line.split(['#', ';']).next().unwrap_or_default()).zip(1..);
    for (content, line) in lines.filter(|(content, _)| !content.trim().is_empty()) {
        let at = |column: usize, error: Error| error.at(Place { line, column });
        match content.trim().split_once(char::is_whitespace) {
            Some((word, how)) if word.eq_ignore_ascii_case("combine") => {
                let found = names::find("way to combine", how, &COMBINATIONS.map(|(name, _)| name));
                combine = COMBINATIONS[found.map_err(|error| at(word.len() + 2, error))?].1;
            }
            _ => {
                // A label such as `ADF0:` may come first.
                let first = content
                    .find(':')
                    .filter(|&colon| !content[..colon].contains('('))
                    .map_or(0, |colon| colon + 1);
                trees.push(syntax::parse(content, first, game).map_err(|(column, error)| at(column, error))?);
            }
        }
    }
    Ok((finish(combine, trees, game)?, None))
}

impl Model for Forest {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn player(self: Arc<Self>, lookahead: Lookahead) -> Player {
        Player::Search(self, lookahead)
    }

    fn inside(&self, arena: &dyn arena::Arena, _: &games::position::Line) -> Result<Vec<Picture>> {
        fn branch(tree: &[Node], terminals: &[String]) -> Branch {
            let below = (!tree[0].is_leaf()).then(|| <[_; 2]>::from(super::tree::branches(tree)));
            Branch {
                label: syntax::spell_node(tree[0], terminals),
                branches: below.into_iter().flatten().map(|tree| branch(tree, terminals)).collect(),
            }
        }
        let (terminals, role) = (
            syntax::terminal_names(arena.description()),
            if self.combine == Combine::Phase { "Phase" } else { "Tree" },
        );
        let picture = |(tree, number): (Tree, usize)| {
            View::Tree { formula: infix::spell(&tree, &terminals), tree: branch(&tree, &terminals) }
                .titled(format!("{role} {number} of {}", self.trees.len()))
        };
        Ok(self.trees.iter().map(|tree| infix::simplify(tree)).zip(1..).map(picture).collect())
    }

    fn export(&self, export: &mut Export<'_>) -> Result<String> {
        super::export::write(self, export)
    }

    fn save(&self, game: &Description) -> Value {
        let terminals = syntax::terminal_names(game);
        settings::encode(&Saved {
            combine: self.combine,
            trees: self.trees.iter().map(|tree| syntax::spell(tree, &terminals)).collect(),
        })
    }

    fn formula(&self, game: &Description) -> Option<String> {
        (self.trees.len() == 1)
            .then(|| infix::spell(&infix::simplify(&self.trees[0]), &syntax::terminal_names(game)))
    }

    /// It is also a valid `.trees` file.
    fn describe(&self, game: &Description) -> String {
        let (terminals, count) = (syntax::terminal_names(game), self.trees.len());
        let how = COMBINATIONS
            .iter()
            .find(|&&(_, combine)| combine == self.combine)
            .map_or("phase", |&(name, _)| name);
        let mut text = format!("combine {how}\n");
        for (index, tree) in self.trees.iter().enumerate() {
            let role = if self.combine == Combine::Phase && count > 1 { "phase" } else { "tree" };
            let formula = infix::spell(&infix::simplify(tree), &terminals);
            text += &format!(
                "\n# {role} {} of {count}: {formula}\n{}\n",
                index + 1,
                syntax::spell(tree, &terminals)
            );
        }
        let renamed = game.features.iter().find_map(|feature| {
            Some(format!(" `{}` is {}, and so on.", feature.classic_name.as_ref()?, feature.name))
        });
        text + &format!("\n# The highest value is played, and x / 0 is 1.{}\n", renamed.unwrap_or_default())
    }
}
