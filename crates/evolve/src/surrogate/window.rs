//! The part of the ranges that the model describes, and the terms that it is a weighted sum of.
//!
//! Each parameter has a slope, a bend, a narrow peak at its start, and three waves for what a parabola misses.
//! Each two have a product.

use nalgebra::DVector;
use serde::{Deserialize, Serialize};

use super::axis::Axis;

/// How many terms each parameter has to itself, and the places of the first three among them.
pub const OWN_TERMS: usize = 6;
pub const SLOPE: usize = 0;
pub const BEND: usize = 1;
pub const PEAK: usize = 2;
/// The half-width of a peak, in radii.
const PEAK_WIDTH: f64 = 0.02;
/// With more parameters than this there are too many products to fit, and they are left out.
const MAX_INTERACTING: usize = 32;
/// The anchor is the start, as far as that lies within this many radii of the best point. In a window that has
/// shrunk it reaches less far, since results have overtaken the start.
const ANCHOR_REACH: f64 = 0.55;

/// Some terms by their places, each with a number.
pub type Change = Vec<(usize, f64)>;

/// A parameter's part of the window, in genes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Span {
    pub centre: f64,
    pub radius: f64,
    /// Where the best value is expected, before any result.
    pub anchor: f64,
    pub start: f64,
}

impl Span {
    /// How far a gene is from the anchor, in radii.
    pub fn offset(&self, gene: f64) -> f64 {
        (gene - self.anchor) / self.radius
    }

    pub fn terms(&self, gene: f64) -> [f64; OWN_TERMS] {
        let offset = self.offset(gene);
        let place = (gene - self.centre) / self.radius;
        let peak = 1.0 / (1.0 + ((gene - self.start) / (PEAK_WIDTH * self.radius)).powi(2));
        [
            offset,
            offset * offset,
            peak,
            libm::sin(2.6 * place),
            libm::cos(3.9 * place),
            libm::sin(5.2 * place),
        ]
    }

    /// Up to `count` evenly spread genes that the parameter can have, from end to end, and its start.
    pub fn ladder(&self, axis: &Axis, count: usize) -> Vec<f64> {
        let rung = |index| self.centre + self.radius * (2.0 * index as f64 / (count - 1) as f64 - 1.0);
        let mut genes: Vec<f64> = (0..count).map(|index| axis.snap(rung(index))).collect();
        genes.dedup();
        genes.extend(self.has_the_start().then_some(self.start));
        genes
    }

    pub fn has_the_start(&self) -> bool {
        (self.start - self.centre).abs() <= self.radius * (1.0 + 1e-6)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Window {
    pub spans: Vec<Span>,
}

impl Window {
    /// The window of these radii that is nearest to having `best` in its middle.
    pub fn around(axes: &[Axis], best: &[f64], radii: &[f64]) -> Self {
        let span = |((axis, &best), &radius): ((&Axis, &f64), &f64)| {
            let start = f64::from(axis.gene(axis.start));
            let reach = ANCHOR_REACH * radius * radius;
            let anchor = start.clamp(best - reach, best + reach);
            Span { centre: best.clamp(radius - 1.0, 1.0 - radius), radius, anchor, start }
        };
        Self { spans: axes.iter().zip(best).zip(radii).map(span).collect() }
    }

    /// The place of the first product among the terms.
    pub fn first_product(&self) -> usize {
        OWN_TERMS * self.spans.len()
    }

    fn interacting(&self) -> usize {
        if self.spans.len() > MAX_INTERACTING { 0 } else { self.spans.len() }
    }

    pub fn term_count(&self) -> usize {
        self.first_product() + self.interacting() * self.interacting().saturating_sub(1) / 2
    }

    /// The two parameters of each product, in the order of the terms.
    pub fn products(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        (0..self.interacting()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]))
    }

    /// The other parameters that one has a product with, each with the place of that term.
    pub fn partners(&self, parameter: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let first = self.first_product();
        (0..self.interacting()).filter(move |&other| other != parameter).map(move |other| {
            let later = parameter.max(other);
            (other, first + later * (later - 1) / 2 + parameter.min(other))
        })
    }

    pub fn terms<T: Copy + Into<f64>>(&self, point: &[T]) -> Vec<f64> {
        let mut terms = Vec::with_capacity(self.term_count());
        terms.extend(self.spans.iter().zip(point).flat_map(|(span, &gene)| span.terms(gene.into())));
        for [one, other] in self.products() {
            terms.push(terms[OWN_TERMS * one + SLOPE] * terms[OWN_TERMS * other + SLOPE]);
        }
        terms
    }

    /// The first point's terms, less the second's.
    pub fn contrast<T: Copy + Into<f64>>(&self, [first, second]: [&[T]; 2]) -> DVector<f64> {
        DVector::from(self.terms(first)) - DVector::from(self.terms(second))
    }

    /// The terms that change when one parameter of a point moves to another gene, each with its change.
    pub fn change(&self, point: &[f64], parameter: usize, gene: f64) -> Change {
        let [from, to] = [point[parameter], gene].map(|gene| self.spans[parameter].terms(gene));
        let own = (0..OWN_TERMS).map(|term| (OWN_TERMS * parameter + term, to[term] - from[term]));
        let step = to[SLOPE] - from[SLOPE];
        let product = |(other, term): (usize, usize)| (term, step * self.spans[other].offset(point[other]));
        own.chain(self.partners(parameter).map(product)).collect()
    }

    /// How much a result at a point counts: fully inside the window, and ever less outside.
    pub fn weight(&self, point: &[f32]) -> f64 {
        let excess = |(span, &gene): (&Span, &f32)| {
            ((f64::from(gene) - span.centre).abs() / span.radius - 1.0).max(0.0).powi(2)
        };
        libm::exp(-2.0 * self.spans.iter().zip(point).map(excess).sum::<f64>())
    }
}
