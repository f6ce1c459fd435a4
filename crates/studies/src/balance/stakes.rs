//! With stakes a score is a share of the most that could be won, which says little of what a game usually moves.

use arena::matches::Duel;
use games::Description;

/// The standard deviation of a random game's score, beside that of a game that is simply won or lost. It is 1 without
/// stakes. A lead that is divided by it means the same however high the stakes are declared.
pub fn swing(game: &Description) -> f64 {
    let whole = game.scoring.amount(game.even_share() + 0.5, game.seats.len());
    whole.zip(game.survey.get()).map_or(1.0, |(whole, survey)| (survey.payoff_spread / whole).min(1.0))
}

/// The share of wins that is as far from even as this share of a duel, by that measure.
pub fn as_wins(game: &Description, share: f64) -> f64 {
    if game.scoring.stakes().is_none() {
        return share;
    }
    let even = Duel::even(game);
    (even + (share - even) / swing(game)).clamp(0.0, 1.0)
}
