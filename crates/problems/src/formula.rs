//! A weighted sum of scaled inputs, written in the inputs' own units.

use std::sync::Arc;

use genomes::Model;

use crate::encoding::Encoding;

/// A number with at most this many significant digits, and no zeros after the last.
fn spell(number: f64, digits: usize) -> String {
    let rounded = with_digits(number, digits);
    format!("{rounded:?}").trim_end_matches(".0").to_owned()
}

pub fn with_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

fn sign(number: f64) -> char {
    if number < 0.0 { '-' } else { '+' }
}

/// The slopes are read from its answers, one unit from the centre along each input.
pub fn weighted_sum(encoding: &Encoding, model: &Arc<dyn Model>) -> String {
    let centre: Vec<f64> = encoding.inputs.iter().map(|input| input.centre()).collect();
    let answer = |case: &[f64]| encoding.encode([case].into_iter()).answers(model)[0];
    let at_centre = answer(&centre);
    let mut text = spell(at_centre, 10);
    for (index, input) in encoding.inputs.iter().enumerate() {
        let mut case = centre.clone();
        case[index] += input.unit();
        let slope = (answer(&case) - at_centre) / input.unit();
        let from_centre = match centre[index] {
            0.0 => input.name.clone(),
            centre => format!("({} {} {})", input.name, sign(-centre), spell(centre.abs(), 14)),
        };
        if slope != 0.0 {
            text += &format!(" {} {} * {from_centre}", sign(slope), spell(slope.abs(), 6));
        }
    }
    text
}
