//! The finished player: integer weights, and the evaluator that sums them.

use std::collections::HashMap;
use std::sync::Arc;

use arena::ranker::{Ranker, Squares};
use arena::{Batch, Evaluator, Inputs, Lookahead, Player, Viewpoint};
use base::{Error, Result, names, settings};
use games::{Cell, Contents, Description, Placements, diagram};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Model;
use crate::export::{Export, Type};

use crate::numbers::{check_scale, quantise, readable, to_real};
use crate::picture::{Map, Picture, View};

/// What the weights multiply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Over {
    /// A count as it is; a piece as 1 when it is the player's and -1 when it is another's.
    Cells,
    Features(Vec<usize>),
}

impl Over {
    /// The named features. With no names, the cells, or where there are none all the features.
    pub(super) fn from_names(names: &[String], game: &Description) -> Result<Self> {
        let known = game.feature_names();
        // A forecast may have 100,000 features, too many to search for each name.
        let by_name: HashMap<&str, usize> = known.iter().copied().zip(0..).collect();
        let find = |name: &String| match by_name.get(name.as_str()) {
            Some(&feature) => Ok(feature),
            None => names::find("feature", name, &known),
        };
        let features =
            names.iter().map(find).collect::<Result<Vec<_>>>().map_err(|error| error.under("features"))?;
        Ok(match (features.is_empty(), game.cells.is_empty()) {
            (true, false) => Self::Cells,
            (true, true) => Self::Features((0..game.features.len()).collect()),
            (false, _) => Self::Features(features),
        })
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

    pub(super) fn feature_names(&self, game: &Description) -> Vec<String> {
        if *self == Self::Cells { Vec::new() } else { self.names(game) }
    }
}

pub struct Linear {
    over: Over,
    weights: Vec<i16>,
    scale: f64,
    inputs: Inputs,
    contents: Contents,
    squares: Option<Ranker>,
}

impl Linear {
    pub fn new(game: &Description, over: Over, weights: &[f32]) -> Self {
        let (weights, scale) = quantise(weights);
        Self::from_integers(game, over, weights, scale)
    }

    fn from_integers(game: &Description, over: Over, weights: Vec<i16>, scale: f64) -> Self {
        let squares = (over == Over::Cells && crate::ntuple::fits_bitboards(game)).then(|| {
            Ranker::Squares(Box::new(Squares::new(
                weights.iter().map(|&weight| [0, weight.into(), -i32::from(weight)]),
            )))
        });
        let inputs = match &over {
            // Both seats' views give the same value but for its sign, and this one has the fast lane.
            Over::Cells if squares.is_some() => {
                Inputs { viewpoint: Viewpoint::Waiting, cells: true, placements: true, ..Inputs::default() }
            }
            Over::Cells => Inputs { cells: true, ..Inputs::default() },
            Over::Features(features) => Inputs { features: features.clone(), ..Inputs::default() },
        };
        Self { over, weights, scale, inputs, contents: game.contents.clone(), squares }
    }

    pub fn over(&self) -> &Over {
        &self.over
    }

    pub fn reals(&self) -> Vec<f32> {
        self.weights.iter().map(|&weight| to_real(weight, self.scale)).collect()
    }

    fn terms(&self, game: &Description) -> impl Iterator<Item = String> {
        self.weights.iter().zip(self.over.names(game)).map(|(&weight, name)| {
            format!(
                "{} {} * {name}",
                if weight < 0 { '-' } else { '+' },
                readable(weight.saturating_abs(), self.scale)
            )
        })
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
        match self.contents.holds_piece(cell) {
            true if content > self.contents.kinds as Cell => -1,
            true => content.min(1),
            false => content,
        }
    }
}

impl Evaluator for Linear {
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    fn score(&self, batch: &Batch, values: &mut Vec<f64>) {
        let weights = || self.weights.iter().map(|&weight| f64::from(weight));
        let of_cells = |row: &[Cell]| {
            weights()
                .zip(row)
                .enumerate()
                .map(|(cell, (weight, &content))| weight * f64::from(self.amount(cell, content)))
                .sum::<f64>()
        };
        let of_features = |row: &[f64]| weights().zip(row).map(|(weight, value)| weight * value).sum::<f64>();
        match self.over {
            Over::Cells => values.extend(batch.cells.chunks_exact(self.weights.len()).map(of_cells)),
            Over::Features(_) => {
                values.extend(batch.features.chunks_exact(self.weights.len()).map(of_features))
            }
        }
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

    fn unit(&self) -> f64 {
        self.scale
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    /// With none, the weights are over the cells.
    features: Vec<String>,
    scale: f64,
    weights: Vec<i16>,
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let Saved { features, scale, weights } = settings::decode(saved)?;
    check_scale(scale)?;
    let over = Over::from_names(&features, game)?;
    let needed = over.names(game).len();
    if weights.len() != needed {
        return Err(Error::input(format!("there are {}, and {} needs {needed}", weights.len(), game.spec))
            .under("weights"));
    }
    Ok(Arc::new(Linear::from_integers(game, over, weights, scale)))
}

impl Model for Linear {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn player(self: Arc<Self>, lookahead: Lookahead) -> Player {
        Player::Search(self, lookahead)
    }

    fn inside(&self, arena: &dyn arena::Arena, _: &games::position::Line) -> Result<Vec<Picture>> {
        let (game, weights) = (arena.description(), self.reals().into_iter().map(f64::from));
        let view = match (&self.over, game.grid()) {
            (Over::Cells, Some(_)) => {
                View::Heat { maps: vec![Map { title: String::new(), values: weights.map(Some).collect() }] }
            }
            _ => View::Bars { bars: self.over.names(game).into_iter().zip(weights).collect() },
        };
        Ok(vec![view.titled("Weights")])
    }

    fn export(&self, export: &mut Export<'_>) -> Result<String> {
        let language = export.code.language;
        export.code.set("total", Type::Real, "0.0");
        if let Over::Features(features) = &self.over {
            for (&feature, &weight) in features.iter().zip(&self.weights) {
                let feature = export.feature(feature)?;
                export.code.line(&format!("total += {} * {feature}", language.real(weight.into())));
            }
            return Ok("total".to_owned());
        }
        let (code, Contents { pieces, kinds, .. }) = (&mut export.code, &self.contents);
        let weights = code.table("weights", Type::Ints, "One for each cell.", &self.weights);
        code.count("place", 0, self.weights.len());
        code.set("amount", Type::Int, &language.at("view", "place"));
        if *pieces > 0 {
            code.when(
                &language.both(&format!("place < {pieces}"), "amount > 0"),
                &format!("amount = {}", language.choose(&format!("amount > {kinds}"), "-1", "1")),
            );
        }
        code.line(&format!(
            "total += {} * {}",
            language.to_real(&language.at(&weights, "place")),
            language.to_real("amount")
        ));
        code.close();
        Ok("total".to_owned())
    }

    fn save(&self, game: &Description) -> Value {
        settings::encode(&Saved {
            features: self.over.feature_names(game),
            scale: self.scale,
            weights: self.weights.clone(),
        })
    }

    fn describe(&self, game: &Description) -> String {
        if self.over == Over::Cells {
            let meaning = match self.contents.pieces {
                1.. => "The value is the sum of these weights under my pieces, less the sum under theirs.",
                0 => "The value is the sum of each count times its weight.",
            };
            return format!(
                "{meaning}\n\n{}",
                diagram::draw(game, |cell| readable(self.weights[cell], self.scale))
            );
        }
        format!("value =\n{}", self.terms(game).map(|term| format!("  {term}\n")).collect::<String>())
    }

    fn formula(&self, game: &Description) -> Option<String> {
        (self.over != Over::Cells)
            .then(|| self.terms(game).collect::<Vec<_>>().join(" ").trim_start_matches("+ ").to_owned())
    }
}
