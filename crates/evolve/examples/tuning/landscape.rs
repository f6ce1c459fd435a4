//! Simulated bots, whose strength is a known function of their parameters.

use base::{Rng, Stream};
use playbreed_evolve::surrogate::Axis;
use playbreed_evolve::vector::{Space, Variation};
use playbreed_evolve::{Genes, Genome};

/// The shapes of the hill. The first is the plain one.
pub const SHAPES: [&str; 10] =
    ["quadratic", "even", "lopsided", "walled", "plateau", "pointed", "narrow", "near", "ridges", "edges"];
/// How often equal bots draw.
const DRAWS: f64 = 0.2;

/// A bot with interacting parameters. The first is on a log scale, the second is a whole number, and the last quarter
/// do nothing.
pub struct Landscape {
    shape: &'static str,
    pub axes: Vec<Axis>,
    /// The best genes of the parameters that matter.
    best: Vec<f64>,
    /// Each row mixes the errors of the genes into one direction, in which the loss is the square.
    mixing: Vec<Vec<f64>>,
    /// The Elo for a loss of 1.
    elo: f64,
    space: Space,
}

impl Landscape {
    pub fn new(shape: &'static str, parameters: usize, stream: Stream) -> Self {
        let rng = &mut stream.rng();
        let mut between = |low: f64, high: f64| low + (high - low) * rng.unit();
        let mattering = parameters - (parameters / 4).max(1);
        let distance = if ["narrow", "near"].contains(&shape) { 0.25 } else { 0.7 };
        let mut axes = Vec::new();
        let mut best = Vec::new();
        for parameter in 0..parameters {
            let (lowest, highest) = match parameter {
                0 => (1.0, 10_000.0),
                1 => (0.0, 12.0),
                _ => (0.0, libm::exp10(between(-2.0, 4.0).round())),
            };
            let axis =
                Axis { start: lowest, lowest, highest, is_whole: parameter == 1, is_log: parameter == 0 };
            let reach = if shape == "edges" { 1.5 } else { 0.6 };
            let top = f64::from(axis.gene(axis.value(between(-reach, reach).clamp(-1.0, 1.0) as f32)));
            let error = distance * between(0.3, 1.0) * between(-1.0, 1.0).signum();
            let start = if (top + error).abs() > 0.95 { top - error } else { top + error };
            axes.push(Axis { start: axis.value(start as f32), ..axis });
            best.push(top);
        }
        best.truncate(mattering);
        // The steepest parameter costs up to 30 times as much as the gentlest.
        let spread = if shape == "even" { 0.0 } else { 0.75 };
        let steepness: Vec<f64> = best.iter().map(|_| libm::exp10(between(0.0, spread))).collect();
        let coupling = if shape == "ridges" { 1.5 } else { 0.5 } / (mattering as f64).sqrt();
        let mut entry = |row: usize, column: usize| {
            steepness[column] * if row == column { 1.0 } else { coupling * rng.normal() }
        };
        let mixing =
            (0..mattering).map(|row| (0..mattering).map(|column| entry(row, column)).collect()).collect();
        let space =
            Space::new(parameters, Variation::default().with_limit(1.0)).expect("the limit is in range");
        let mut landscape = Self { shape, axes, best, mixing, elo: 1.0, space };
        landscape.elo = if shape == "near" { 40.0 } else { 200.0 } / landscape.bowl(&landscape.start());
        landscape
    }

    pub fn start(&self) -> Vec<f32> {
        self.axes.iter().map(|axis| axis.gene(axis.start)).collect()
    }

    fn bowl(&self, genes: &[f32]) -> f64 {
        let error = |parameter: usize| {
            let axis = &self.axes[parameter];
            let gene = if axis.is_whole { axis.gene(axis.value(genes[parameter])) } else { genes[parameter] };
            f64::from(gene) - self.best[parameter]
        };
        let mut errors: Vec<f64> = (0..self.best.len()).map(error).collect();
        if self.shape == "lopsided" {
            // Too much costs four times as much as too little.
            errors.iter_mut().filter(|error| **error > 0.0).for_each(|error| *error *= 2.0);
        }
        if self.shape == "walled" {
            // The cost rises exponentially on one side, and only in a straight line on the other.
            for (error, rate) in errors.iter_mut().zip([2.5, -2.5].into_iter().cycle()) {
                let cost = 2.0 * (libm::expm1(rate * *error) - rate * *error) / (rate * rate);
                *error = cost.max(0.0).sqrt().copysign(*error);
            }
        }
        let directions =
            self.mixing.iter().map(|row| row.iter().zip(&errors).map(|(a, b)| a * b).sum::<f64>());
        directions
            .map(|error| if self.shape == "pointed" { error.abs().powf(1.3) } else { error * error })
            .sum()
    }

    /// How many Elo weaker than the best these genes are.
    pub fn loss(&self, genes: &[f32]) -> f64 {
        let loss = self.elo * self.bowl(genes);
        if self.shape == "plateau" { 400.0 * (1.0 - libm::exp(-loss / 400.0)) } else { loss }
    }

    /// The first bot's share of two games against the second.
    pub fn play(&self, first: &[f32], second: &[f32], rng: &mut Rng) -> f64 {
        let expected = 1.0 / (1.0 + libm::exp10((self.loss(first) - self.loss(second)) / 400.0));
        let draws = DRAWS * 4.0 * expected * (1.0 - expected);
        let mut game = || match rng.unit() {
            draw if draw < draws => 0.5,
            draw => f64::from(draw < expected + draws / 2.0),
        };
        (game() + game()) / 2.0
    }
}

impl Genome for Landscape {
    fn random(&self, rng: &mut Rng) -> Genes {
        self.space.random(rng)
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        self.space.cross(first, second, rng)
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        self.space.mutate(genes, rng);
    }

    fn axes(&self) -> Option<&[Axis]> {
        Some(&self.axes)
    }
}
