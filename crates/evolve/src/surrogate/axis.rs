//! One parameter's range, and its map to a gene between -1 and 1.

/// A real value keeps this many digits, counted from the size of its range or, on a log scale, from its own size.
const DIGITS: i32 = 6;

/// The values that one parameter may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub start: f64,
    pub lowest: f64,
    pub highest: f64,
    pub is_whole: bool,
    /// Whether equal steps of the gene multiply the value by equal factors.
    pub is_log: bool,
}

impl Axis {
    fn scaled(&self, value: f64) -> f64 {
        if self.is_log { libm::log(value) } else { value }
    }

    /// The gene of a value.
    pub fn gene(&self, value: f64) -> f32 {
        let [lowest, highest] = [self.lowest, self.highest].map(|end| self.scaled(end));
        (2.0 * (self.scaled(value) - lowest) / (highest - lowest) - 1.0).clamp(-1.0, 1.0) as f32
    }

    /// The value of a gene, rounded so that it is short to write. The start and the ends come back exactly.
    pub fn value(&self, gene: f32) -> f64 {
        let given = [self.start, self.lowest, self.highest];
        if let Some(value) = given.into_iter().find(|&value| self.gene(value) == gene) {
            return value;
        }
        let [lowest, highest] = [self.lowest, self.highest].map(|end| self.scaled(end));
        let scaled = lowest + (f64::from(gene) + 1.0) / 2.0 * (highest - lowest);
        let exact = if self.is_log { libm::exp(scaled) } else { scaled };
        let width = if self.is_log { exact.min(self.highest - self.lowest) } else { highest - lowest };
        let decimals = if self.is_whole { 0 } else { DIGITS - 1 - libm::log10(width).floor() as i32 };
        let text = format!("{exact:.*}", decimals.max(0) as usize);
        // Adding 0 turns -0 into 0.
        text.parse().unwrap_or(exact).clamp(self.lowest, self.highest) + 0.0
    }

    /// The nearest gene whose value the parameter can really have.
    pub(super) fn snap(&self, gene: f64) -> f64 {
        let gene = gene.clamp(-1.0, 1.0) as f32;
        f64::from(if self.is_whole { self.gene(self.value(gene)) } else { gene })
    }

    /// How far from a gene the next whole numbers lie, on the further side. A real parameter has no such steps.
    pub(super) fn step(&self, gene: f64) -> f64 {
        if !self.is_whole {
            return 0.0;
        }
        let value = self.value(gene as f32);
        let distance = |next: f64| (f64::from(self.gene(next.clamp(self.lowest, self.highest))) - gene).abs();
        distance(value - 1.0).max(distance(value + 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REAL: Axis =
        Axis { start: 0.123_456_789, lowest: -1.0, highest: 3.0, is_whole: false, is_log: false };

    #[test]
    fn values_are_short_and_the_start_is_exact() {
        assert_eq!([-1.0, -0.5, 0.1, 1.0].map(|gene| REAL.value(gene)), [-1.0, 0.0, 1.2, 3.0]);
        assert_eq!(REAL.value(REAL.gene(REAL.start)), REAL.start);
        let tiny = Axis { start: 1e-9, lowest: 0.0, highest: 4e-9, ..REAL };
        assert_eq!(tiny.value(0.1), 2.2e-9);
    }

    #[test]
    fn a_log_scale_has_the_geometric_mean_in_the_middle() {
        let log = Axis { start: 50.0, lowest: 1.0, highest: 10_000.0, is_whole: true, is_log: true };
        assert_eq!([-0.99, -0.5, 0.0, 0.25].map(|gene| log.value(gene)), [1.0, 10.0, 100.0, 316.0]);
        assert_eq!(log.snap(-0.99), -1.0);
    }
}
