//! The results so far. A trial is two points that played each other, or were scored on the same seed.

use serde::{Deserialize, Serialize};

use crate::packed;

/// Two shares of the same games add up to 1, but for this much.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trials {
    /// The genes of each trial's two points.
    #[serde(with = "packed")]
    points: Vec<f32>,
    /// By how much each trial's first point did better than its second. It is infinite where only one got a score.
    #[serde(with = "packed")]
    leads: Vec<f32>,
    /// Whether any results were plain scores, and not two shares of the same games.
    has_scores: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub points: [&'a [f32]; 2],
    pub lead: f64,
}

impl Trials {
    pub fn count(&self) -> usize {
        self.leads.len()
    }

    /// How many bytes they take to send.
    pub fn bytes(&self) -> usize {
        4 * (self.points.len() + self.leads.len())
    }

    /// A hash of the results.
    pub fn checksum(&self) -> u64 {
        self.leads.iter().map(|lead| lead.to_bits().into()).fold(0, base::mix)
    }

    pub(super) fn has_scores(&self) -> bool {
        self.has_scores
    }

    /// Adds a trial, unless it gave no result.
    pub(super) fn add(&mut self, points: [&[f32]; 2], [first, second]: [f64; 2]) {
        let lead = (first - second) as f32;
        if !lead.is_nan() {
            self.has_scores |= (first + second - 1.0).abs() > ROUNDING || lead.abs() > 1.0;
            self.points.extend(points.concat());
            self.leads.push(lead);
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Trial<'_>> {
        let genes = (self.points.len() / (2 * self.count()).max(1)).max(1);
        self.points
            .chunks(2 * genes)
            .zip(&self.leads)
            .map(move |(points, &lead)| Trial { points: points.split_at(genes).into(), lead: lead.into() })
    }

    /// Whether trials from outside are sound, for this many parameters.
    pub(super) fn fit(&self, parameters: usize) -> bool {
        self.points.len() == 2 * parameters * self.count()
            && self.points.iter().all(|gene| gene.abs() <= 1.0)
            && self.leads.iter().all(|lead| !lead.is_nan() && (self.has_scores || lead.abs() <= 1.0))
    }
}
