//! Integer weights, and the evaluator that sums them.

use std::collections::HashMap;

use base::{Result, names};
use games::{Cell, Contents, Description, Placements};
use search::placements::{PlacementEvaluator, Ranker, Squares};
use search::{Batch, Evaluator, Inputs, Viewpoint};

use crate::bitboards::fits_bitboards;
use crate::quantise::{quantise, to_real};

/// What the weights multiply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Over {
    /// Every cell: a count as it is, and a piece as 1 when it is the player's and -1 when it is another's.
    Cells,
    /// The game's features with these indices.
    Features(Vec<usize>),
}

impl Over {
    /// The named features. With no names, the cells, or where there are none all the features.
    pub(super) fn from_names(names: &[String], game: &Description) -> Result<Self> {
        if names.is_empty() {
            let all_features = || Self::Features((0..game.features.len()).collect());
            return Ok(if game.cells.is_empty() { all_features() } else { Self::Cells });
        }
        let known = game.feature_names();
        // A forecast may have 100,000 features, too many to search for each name.
        let by_name: HashMap<&str, usize> = known.iter().copied().zip(0..).collect();
        let find = |name: &String| match by_name.get(name.as_str()) {
            Some(&feature) => Ok(feature),
            None => names::find("feature", name, &known),
        };
        let features: Result<Vec<usize>> = names.iter().map(find).collect();
        features.map(Self::Features).map_err(|error| error.under("features"))
    }

    /// The name of each weight.
    pub(super) fn names(&self, game: &Description) -> Vec<String> {
        match self {
            Self::Cells => game.cells.clone(),
            Self::Features(features) => {
                features.iter().map(|&feature| game.features[feature].name.clone()).collect()
            }
        }
    }

    /// The inverse of [`Self::from_names`].
    pub(super) fn feature_names(&self, game: &Description) -> Vec<String> {
        if *self == Self::Cells { Vec::new() } else { self.names(game) }
    }
}

/// A linear evaluator.
pub struct Linear {
    over: Over,
    weights: Vec<i16>,
    /// What each of `weights` is divided by to give the real weight.
    pub(super) scale: f64,
    inputs: Inputs,
    contents: Contents,
    /// Pieces with higher numbers belong to nobody, and count as 0.
    owned_kinds: Cell,
    /// The same weights as tables over bitboards, where the game allows.
    squares: Option<Ranker>,
}

impl Linear {
    pub fn new(game: &Description, over: Over, weights: &[f32]) -> Self {
        let (weights, scale) = quantise(weights);
        Self::from_integers(game, over, weights, scale)
    }

    pub(super) fn from_integers(game: &Description, over: Over, weights: Vec<i16>, scale: f64) -> Self {
        let squares = (over == Over::Cells && fits_bitboards(game)).then(|| {
            let empty_mine_theirs = weights.iter().map(|&weight| [0, weight.into(), -i32::from(weight)]);
            Ranker::Squares(Box::new(Squares::new(empty_mine_theirs)))
        });
        let inputs = match &over {
            // Both seats' views give the same value but for its sign, and placements are scored from this one.
            Over::Cells if squares.is_some() => {
                Inputs { viewpoint: Viewpoint::Waiting, cells: true, ..Inputs::default() }
            }
            Over::Cells => Inputs { cells: true, ..Inputs::default() },
            Over::Features(features) => Inputs { features: features.clone(), ..Inputs::default() },
        };
        Self {
            over,
            weights,
            scale,
            inputs,
            contents: game.contents.clone(),
            owned_kinds: game.owned_kinds(),
            squares,
        }
    }

    pub fn over(&self) -> &Over {
        &self.over
    }

    /// The weights as integers, which is how they are summed.
    pub fn weights(&self) -> &[i16] {
        &self.weights
    }

    /// The weights as reals.
    pub fn reals(&self) -> Vec<f32> {
        self.weights.iter().map(|&weight| to_real(weight, self.scale)).collect()
    }

    /// What a weight is multiplied by in one row.
    pub(super) fn input(&self, batch: &Batch, row: usize, weight: usize) -> f64 {
        let at = row * self.weights.len() + weight;
        if self.over == Over::Cells {
            self.amount(weight, batch.cells[at]).into()
        } else {
            batch.features[at]
        }
    }

    /// What a cell's weight is multiplied by.
    pub fn amount(&self, cell: usize, content: Cell) -> Cell {
        if !self.contents.holds_piece(cell) {
            content
        } else if content > self.owned_kinds {
            0
        } else if content > self.contents.kinds as Cell {
            -1
        } else {
            content.min(1)
        }
    }

    #[inline]
    fn sum_cells(&self, row: &[Cell]) -> f64 {
        let terms = self.weights.iter().zip(row).enumerate();
        terms
            .map(|(cell, (&weight, &content))| f64::from(weight) * f64::from(self.amount(cell, content)))
            .sum()
    }

    #[inline]
    fn sum_features(&self, row: &[f64]) -> f64 {
        self.weights.iter().zip(row).map(|(&weight, value)| f64::from(weight) * value).sum()
    }
}

impl Evaluator for Linear {
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    fn score(&self, batch: &Batch, values: &mut Vec<f64>) {
        let width = self.weights.len();
        if self.over == Over::Cells {
            values.extend(batch.cells.chunks_exact(width).map(|row| self.sum_cells(row)));
        } else {
            values.extend(batch.features.chunks_exact(width).map(|row| self.sum_features(row)));
        }
    }

    fn unit(&self) -> f64 {
        self.scale
    }
}

impl PlacementEvaluator for Linear {
    fn scores_placements(&self) -> bool {
        self.squares.is_some()
    }

    fn score_placements(&self, placements: &Placements, values: &mut [i32; 64]) {
        let Some(Ranker::Squares(squares)) = &self.squares else {
            unreachable!("the inputs offer placements")
        };
        squares.score(placements, values);
    }

    fn ranker(&self, _: i64) -> Option<&Ranker> {
        self.squares.as_ref()
    }
}
