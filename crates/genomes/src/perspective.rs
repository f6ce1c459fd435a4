//! What `ntuple` and `network` read of a position besides its cells: whose view it is, who acts next, and the lead.

use base::{Result, refuse, within};
use games::{Description, MAX_SEATS};
use search::{Inputs, Viewpoint};

/// The lead is put in this many bands on either side of the one that holds 0.
pub const LEAD_BANDS_A_SIDE: usize = 16;
pub const LEAD_BANDS: usize = 2 * LEAD_BANDS_A_SIDE + 1;

/// Whose view a model is shown. With two seats one view serves for both, since one's gain is the other's loss.
pub fn viewpoint(game: &Description) -> Viewpoint {
    if game.seats.len() == 2 { Viewpoint::Waiting } else { Viewpoint::Own }
}

/// How many values of a batch's `to_move` a model must tell apart. Higher ones count as the last.
pub fn turns(game: &Description, afterstates: bool) -> usize {
    match (game.seats.len(), afterstates && game.has_dice) {
        // The viewer is the seat that is not to move, so there are only a move and a roll to tell apart.
        (2, false) => 1,
        (2, true) => 3,
        (seats, true) => 2 * seats,
        (seats, false) => seats,
    }
}

/// The output that stands for an even share of first place, or with one seat for no points.
///
/// With more than two seats that is below 0. A learner that began at 0 would find every step towards the end of the
/// game a disappointment, and learn to stall.
pub fn even_output(game: &Description) -> f32 {
    let seats = game.seats.len() as f64;
    let value = if seats > 2.0 { 2.0 / seats - 1.0 } else { 0.0 };
    (value / (1.0 - value * value).sqrt()) as f32
}

/// The band of a lead, from 0, where the bands reach out to plus and minus `range`.
#[inline]
pub fn lead_band(lead: f64, range: f64) -> usize {
    let side = LEAD_BANDS_A_SIDE as f64;
    ((lead * side / range).clamp(-side, side) + (side + 0.5)) as usize
}

/// Sentences on what a model's output means and what it reads besides the cells, each after a space.
pub fn describe(inputs: &Inputs, game: &Description) -> String {
    let sentences = [
        (inputs.afterstates && game.has_dice, " It scores the position after a move, before any dice."),
        (inputs.predicts_score_to_come(game.seats.len()), " Its output is the score still to come."),
        (inputs.lead, " It reads the running score too."),
    ];
    sentences.into_iter().filter(|&(holds, _)| holds).map(|(_, sentence)| sentence).collect()
}

/// Refuses what a recipe or a player file says of these things, if it cannot be used in `game`.
pub fn check(viewpoint: Viewpoint, turns: usize, lead: f64, game: &Description) -> Result<()> {
    within("turns", turns, 1..=2 * MAX_SEATS)?;
    within("lead", lead, 0.0..=1e16)?;
    if viewpoint != Viewpoint::Own && game.seats.len() != 2 {
        refuse!("the network is for two seats, and {} has {}", game.spec, game.seats.len());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leads_fall_in_bands_around_the_middle_one() {
        let bands = [-1e15, -32.0, -1.1, 0.0, 0.9, 2.0, 32.0, 1e15].map(|lead| lead_band(lead, 32.0));
        assert_eq!(bands, [0, 0, 15, 16, 16, 17, 32, 32]);
    }
}
