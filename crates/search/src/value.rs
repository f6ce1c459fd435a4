//! The scale of values.

/// An evaluator's output is held within this, so that it never outranks a real result.
pub const MAX_EVAL: f64 = 1e190;

/// The expected result of a position for one seat.
///
/// With two or more seats it runs from -1, a loss, to 1, a win. With one seat it is the final score.
/// Evaluators' outputs and the results of games meet on this scale wherever they are averaged, learned from or
/// reported.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Value(pub(crate) f64);

impl Value {
    /// The value of a finished game, from the seat's share of first place, or with one seat from its score.
    #[inline]
    pub fn of_result(share: f64, seats: usize) -> Self {
        if seats == 1 { Self(share) } else { Self(2.0 * share - 1.0) }
    }

    /// The value that an evaluator's output stands for. The output is in the evaluator's units.
    ///
    /// With two or more seats it is x / sqrt(1 + x²), which needs no function that differs between machines.
    #[inline]
    pub fn of_estimate(output: f64, seats: usize) -> Self {
        if seats == 1 {
            return Self(output);
        }
        let output = output.clamp(-1e4, 1e4);
        Self(output / (1.0 + output * output).sqrt())
    }

    /// By how much it rises with the output that it stands for.
    #[doc(hidden)]
    #[inline]
    pub fn slope(self, seats: usize) -> f64 {
        let flatness = (1.0 - self.0 * self.0).max(0.0);
        if seats == 1 { 1.0 } else { flatness * flatness.sqrt() }
    }

    /// The value as a number.
    #[inline]
    pub fn get(self) -> f64 {
        self.0
    }
}

/// The index of one of the highest numbers, chosen uniformly by `random_bits`. NaN is lowest.
pub fn any_best(numbers: &[f64], random_bits: u32) -> usize {
    let best = numbers.iter().copied().fold(f64::NAN, f64::max);
    let mut tied = (0..numbers.len()).filter(|&index| numbers[index] == best || best.is_nan());
    let rank = (u64::from(random_bits) * tied.clone().count() as u64) >> 32;
    tied.nth(rank as usize).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_estimate_reaches_a_result() {
        let [loss, draw, win] = [0.0, 0.5, 1.0].map(|share| Value::of_result(share, 2));
        assert_eq!([loss, draw, win].map(Value::get), [-1.0, 0.0, 1.0]);
        assert!(loss < Value::of_estimate(-MAX_EVAL, 2) && Value::of_estimate(MAX_EVAL, 2) < win);
        assert_eq!(Value::of_estimate(0.75, 2).get(), 0.6);
    }

    #[test]
    fn with_one_seat_a_value_is_a_score() {
        assert_eq!(Value::of_estimate(254.6, 1), Value::of_result(254.6, 1));
    }
}
