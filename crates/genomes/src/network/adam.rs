//! Adam (Kingma and Ba, 2015): each weight moves by its mean gradient over the root of its mean squared gradient.

/// The share of the way that the two running means move at each step: 1 − β₁ and 1 − β₂.
const MEAN_RATE: f32 = 0.1;
const SQUARE_RATE: f32 = 0.001;
const EPSILON: f32 = 1e-6;
/// Smaller means count as 0, since arithmetic on subnormal numbers is slow on some processors.
const NEGLIGIBLE: f32 = 1e-25;

/// The corrections for means that began at 0.
#[derive(Clone, Copy)]
pub struct Adam {
    mean_correction: f32,
    square_correction: f32,
}

impl Adam {
    /// For the step with this number, from 1.
    pub fn at_step(step: u64) -> Self {
        let correction = |rate: f32| (1.0 / (1.0 - libm::pow(1.0 - f64::from(rate), step as f64))) as f32;
        Self { mean_correction: correction(MEAN_RATE), square_correction: correction(SQUARE_RATE) }
    }

    /// Moves the weights up their gradients by about `size` at most, and clears the gradients.
    #[inline(always)]
    pub fn step(
        self,
        size: f32,
        weights: &mut [f32],
        gradients: &mut [f32],
        means: &mut [f32],
        squares: &mut [f32],
    ) {
        let flushed = |mean: f32| if mean.abs() < NEGLIGIBLE { 0.0 } else { mean };
        for ((weight, gradient), (mean, square)) in
            weights.iter_mut().zip(gradients).zip(means.iter_mut().zip(squares))
        {
            *mean = flushed(*mean + (*gradient - *mean) * MEAN_RATE);
            *square = flushed(*square + (*gradient * *gradient - *square) * SQUARE_RATE);
            *weight +=
                size * self.mean_correction * *mean / ((*square * self.square_correction).sqrt() + EPSILON);
            *gradient = 0.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_gradient_of_any_size_moves_a_weight_by_the_step_size() {
        let mut weights = [0.0; 3];
        let (mut means, mut squares) = ([0.0; 3], [0.0; 3]);
        for step in 1..=100 {
            Adam::at_step(step).step(0.01, &mut weights, &mut [1e3, -0.01, 0.0], &mut means, &mut squares);
        }
        assert!(
            (weights[0] - 1.0).abs() < 1e-3 && (weights[1] + 1.0).abs() < 1e-3 && weights[2] == 0.0,
            "{weights:?}"
        );
    }
}
