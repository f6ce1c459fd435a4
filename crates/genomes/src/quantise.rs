//! Quantisation: real weights as 16-bit integers and one scale. A weight is its integer divided by the scale.

use base::simd::Simd;
use base::{Result, parallel, within};

/// The integers for some weights, and their scale.
pub fn quantise(weights: &[f32]) -> (Vec<i16>, f64) {
    let mut integers = vec![0; weights.len()];
    let scale = quantise_into(&mut integers, weights);
    (integers, scale)
}

/// Writes the integers for some weights, and returns their scale.
///
/// The scale is the finest in 1, 2, 5, 10... that fits, so that decimals stay exact.
pub fn quantise_into(integers: &mut [i16], weights: &[f32]) -> f64 {
    let largest = f64::from(largest(weights).max(1e-6));
    let mut scales =
        (-40..=12).rev().flat_map(|power| [5.0, 2.0, 1.0].map(|lead| lead * libm::exp10(power.into())));
    let scale = scales.find(|scale| largest * scale <= f64::from(i16::MAX)).unwrap_or(1.0);
    parallel::for_each_chunk(integers, |first, integers| {
        Simd::detect().run(
            #[inline(always)]
            || {
                for (integer, &weight) in integers.iter_mut().zip(&weights[first..]) {
                    *integer = to_integer(weight, scale as f32);
                }
            },
        );
    });
    scale
}

/// A warning, as the end of a sentence about a player, if [`quantise`] changes more than a few weights by much.
pub fn rounding_warning(weights: &[f32]) -> Option<String> {
    let (integers, scale) = quantise(weights);
    let rounded = integers.iter().map(|&integer| to_real(integer, scale));
    let spoiled: Vec<(f32, f32)> = weights
        .iter()
        .copied()
        .zip(rounded)
        .filter(|(weight, rounded)| (rounded - weight).abs() > 0.1 * weight.abs())
        .collect();
    // Among thousands of learned weights, some are always next to nothing.
    let nonzero = weights.iter().filter(|&&weight| weight != 0.0).count();
    if 100 * spoiled.len() <= nonzero {
        return None;
    }
    let (example, rounded) = spoiled.iter().max_by(|(a, _), (b, _)| a.abs().total_cmp(&b.abs()))?;
    Some(format!(
        "has weights that are too small beside its largest, {}, to be kept in 16 bits: {} of them change by over a \
         tenth, as {example} becomes {rounded}. Bring the largest and the smallest within 2,000 times each other",
        largest(weights),
        spoiled.len(),
    ))
}

/// The largest magnitude among the weights.
pub fn largest(weights: &[f32]) -> f32 {
    if weights.len() > parallel::CHUNK {
        return largest(&parallel::map(weights.chunks(parallel::CHUNK), largest));
    }
    // Magnitudes sort as their bits do, and integers vectorise where floats do not.
    let bits = Simd::detect().run(
        #[inline(always)]
        || weights.iter().fold(0, |largest, weight| weight.abs().to_bits().max(largest)),
    );
    f32::from_bits(bits)
}

/// The nearest integer, with halves away from zero, within the range of the type. NaN gives 0.
#[inline(always)]
pub fn to_integer(weight: f32, scale: f32) -> i16 {
    // A cast does not run on vectors. Adding this leaves the nearest whole number in the low bits, and does.
    const SHIFT: f32 = 12_582_912.0;
    let scaled = weight * scale + 0.5f32.copysign(weight);
    let scaled = if scaled.is_nan() { 0.0 } else { scaled.clamp(i16::MIN.into(), i16::MAX.into()) };
    let nearest = scaled + SHIFT;
    let overshoot = if (nearest - SHIFT).abs() > scaled.abs() { 1f32.copysign(scaled) } else { 0.0 };
    (nearest - overshoot).to_bits() as i16
}

/// The nearest multiple of `step` within the range of the type.
pub fn to_multiple(integer: i16, step: i32) -> i16 {
    let multiples = ((i32::from(integer).abs() + step / 2) / step).min(i32::from(i16::MAX) / step);
    (multiples * step) as i16 * integer.signum()
}

pub fn to_real(integer: i16, scale: f64) -> f32 {
    (f64::from(integer) / scale) as f32
}

/// Refuses a scale from a file that [`quantise`] could not have chosen.
pub fn check_scale(scale: f64) -> Result<()> {
    within("scale", scale, 1e-41..=1e13)
}

/// A weight with about three significant digits at this scale.
pub fn readable(integer: i16, scale: f64) -> String {
    let decimals = (libm::log10(scale) - 1.0).floor().clamp(0.0, 12.0) as usize;
    format!("{:.decimals$}", f64::from(integer) / scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_stay_exact() {
        assert_eq!(quantise(&[1.0, -0.25, 0.01]), (vec![20_000, -5000, 200], 20_000.0));
        assert_eq!(quantise(&[0.0]).0, [0]);
    }

    #[test]
    fn multiples_are_the_nearest_that_fit() {
        let rounded = [i16::MIN, -15, -14, 0, 4, 5, i16::MAX].map(|integer| to_multiple(integer, 10));
        assert_eq!(rounded, [-32_760, -20, -10, 0, 0, 10, 32_760]);
    }

    #[test]
    fn integers_are_what_a_cast_gives() {
        for weight in (0..=u32::MAX)
            .step_by(997)
            .map(f32::from_bits)
            .chain((-70_000..70_000).map(|half| half as f32 / 2.0))
        {
            assert_eq!(to_integer(weight, 1.0), (weight + 0.5f32.copysign(weight)) as i16, "{weight}");
        }
    }
}
