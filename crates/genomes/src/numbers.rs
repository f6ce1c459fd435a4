//! Real weights as 16-bit integers, and lists of numbers in other people's files.

use base::text::Place;
use base::{Error, Result, names, within};

/// Rounds weights to integers at the finest scale in 1, 2, 5, 10... that fits, so that decimals stay exact.
/// A weight is its integer divided by the scale.
pub fn quantise(weights: &[f32]) -> (Vec<i16>, f64) {
    let largest = f64::from(largest(weights).max(1e-6));
    let scales =
        (-40..=12).rev().flat_map(|power| [5.0, 2.0, 1.0].map(|lead| lead * libm::exp10(power.into())));
    let scale = scales.into_iter().find(|scale| largest * scale <= f64::from(i16::MAX)).unwrap_or(1.0);
    (weights.iter().map(|&weight| to_integer(weight, scale as f32)).collect(), scale)
}

/// A warning, as the end of a sentence about a player, if [`quantise`] changes more than a few weights by much.
pub fn rounding_warning(weights: &[f32]) -> Option<String> {
    let (integers, scale) = quantise(weights);
    let is_spoiled =
        |&(&weight, &integer): &(&f32, &i16)| (to_real(integer, scale) - weight).abs() > 0.1 * weight.abs();
    let spoiled: Vec<_> = weights.iter().zip(&integers).filter(is_spoiled).collect();
    let (&example, &integer) = spoiled.iter().copied().max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))?;
    // Among thousands of learned weights, some are always next to nothing.
    let counted = weights.iter().filter(|&&weight| weight != 0.0).count();
    (100 * spoiled.len() > counted).then(|| {
        format!(
            "has weights that are too small beside its largest, {}, to be kept in 16 bits: {} of them change by over a tenth, \
             as {example} becomes {}. Bring the largest and the smallest within 2,000 times each other",
            largest(weights),
            spoiled.len(),
            to_real(integer, scale)
        )
    })
}

/// The largest magnitude.
pub fn largest(weights: &[f32]) -> f32 {
    // Magnitudes sort as their bits do, and integers vectorise where floats do not.
    f32::from_bits(weights.iter().map(|weight| weight.abs().to_bits()).max().unwrap_or(0))
}

#[inline(always)]
pub fn to_integer(weight: f32, scale: f32) -> i16 {
    (weight * scale + 0.5f32.copysign(weight)) as i16
}

pub fn to_real(integer: i16, scale: f64) -> f32 {
    (f64::from(integer) / scale) as f32
}

pub fn check_scale(scale: f64) -> Result<()> {
    within("scale", scale, 1e-41..=1e13)
}

/// A weight with about three significant digits at this scale.
pub fn readable(integer: i16, scale: f64) -> String {
    let decimals = (libm::log10(scale) - 1.0).floor().clamp(0.0, 12.0) as usize;
    format!("{:.decimals$}", f64::from(integer) / scale)
}

/// Reads numbers one by one. Brackets of any kind, quotes, commas and semicolons are white space, and `#` starts a comment.
pub struct Numbers<'a> {
    text: &'a str,
    /// Where the last number began, and where it ended.
    last: usize,
    next: usize,
    /// Whether a comma is the decimal mark, as spreadsheets in much of the world write it.
    decimal_commas: bool,
}

impl<'a> Numbers<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = || {
            text.lines().flat_map(|line| strip_comment(line).split(is_gap)).filter(|word| word.contains(','))
        };
        let is_decimal =
            |word: &str| word.split_once(',').is_some_and(|(_, rest)| rest.parse::<f64>().is_ok());
        let decimal_commas = words().all(|word| is_decimal(word) && !word.contains('.'));
        Self { text, last: 0, next: 0, decimal_commas }
    }

    fn word(&mut self) -> Option<&'a str> {
        let decimal_commas = self.decimal_commas;
        let separates = |c: char| is_gap(c) || c == ',' && !decimal_commas;
        loop {
            let rest = self.text[self.next..].trim_start_matches(separates);
            self.last = self.text.len() - rest.len();
            let is_comment = rest.starts_with('#');
            let length =
                if is_comment { rest.find('\n') } else { rest.find(separates) }.unwrap_or(rest.len());
            self.next = self.last + length;
            if !is_comment {
                return (length > 0).then(|| &rest[..length]);
            }
        }
    }

    /// The next number, which the error calls `what`.
    pub fn number(&mut self, what: &str) -> Result<f64> {
        let word = self
            .word()
            .ok_or_else(|| self.error(format!("the file ends where {what} should be; is it cut short?")))?;
        let number = word.replace(',', ".").replace('\u{2212}', "-").parse().ok();
        let number = number.filter(|number: &f64| number.abs() < 1e30);
        number.ok_or_else(|| self.error(format!("expected {what}, found `{}`", names::clip(word))))
    }

    pub fn whole(&mut self, what: &str, low: usize, high: usize) -> Result<usize> {
        match self.number(what)? {
            number if number.fract() == 0.0 && (low as f64..=high as f64).contains(&number) => {
                Ok(number as usize)
            }
            number => {
                Err(self.error(format!("{what} must be a whole number from {low} to {high}, not {number}")))
            }
        }
    }

    /// Checks that nothing follows `what`.
    pub fn finish(mut self, what: &str) -> Result<()> {
        self.word().map_or(Ok(()), |word| {
            Err(self.error(format!("`{}` is left over after {what}", names::clip(word))))
        })
    }

    fn error(&self, message: String) -> Error {
        Error::input(message).at(Place::of(self.text, self.last))
    }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || "{}[]();\"".contains(c)
}

fn strip_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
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
    fn separators_and_decimal_commas_are_understood() {
        for text in
            ["1.5 -2 3e1", "1.5,-2,30", "# note\n{1,5; -2; 30}", "[1.5, -2, 30]", "1,5\t\u{2212}2\t30,0"]
        {
            let mut numbers = Numbers::new(text);
            assert_eq!([(); 3].map(|()| numbers.number("a weight").unwrap()), [1.5, -2.0, 30.0], "{text}");
            assert_eq!(numbers.finish("the weights"), Ok(()));
        }
    }

    #[test]
    fn a_stray_word_is_placed() {
        let mut numbers = Numbers::new("1\n  nan");
        numbers.number("a weight").unwrap();
        let error = numbers.number("a weight").unwrap_err();
        assert_eq!(error.to_string(), "line 2, column 3: expected a weight, found `nan`");
    }
}
