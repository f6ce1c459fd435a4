//! What a few random games show of a game that its rules do not declare.

use arena::AnyGame;
use base::Result;
use games::inspection::layout::Layout;
use games::profile::Profile;

/// Moves that look alike are looked for in this many games.
const CONFUSION_GAMES: u64 = 4;
/// Symmetries are looked for in the games that fit in about this time, and in this many at most.
const SYMMETRY_SECONDS: f64 = 0.5;
const MAX_SYMMETRY_GAMES: u64 = 10;
/// So are unused cells and regions.
const LAYOUT_SECONDS: f64 = 0.2;
const MAX_LAYOUT_GAMES: u64 = 600;

pub struct Discoveries {
    /// Whether some moves differ only in what the dice do next.
    pub needs_dice_rolled: bool,
    pub layout: Layout,
    /// The entries of `genome.board_symmetries` and of `genome.symmetric_counts`.
    pub symmetries: Vec<&'static str>,
    pub symmetric_counts: Vec<String>,
}

impl Discoveries {
    pub fn make(rules: &dyn AnyGame, profile: &Profile, wants_symmetries: bool) -> Result<Self> {
        let needs_dice_rolled = rules.description().has_dice
            && rules.confusions(CONFUSION_GAMES)?.iter().any(|confusion| confusion.is_told_by_dice);
        let layout_games = (LAYOUT_SECONDS / profile.seconds_a_game(profile.plies)) as u64;
        let layout = rules.undeclared_layout(layout_games.min(MAX_LAYOUT_GAMES))?;
        let mut discoveries =
            Self { needs_dice_rolled, layout, symmetries: Vec::new(), symmetric_counts: Vec::new() };
        // Each game is played twice over, trying every move and every face, for each of seven symmetries.
        let games =
            (SYMMETRY_SECONDS / (14.0 * profile.seconds_a_game(profile.afterstates + profile.faces))) as u64;
        if wants_symmetries && games > 0 {
            let games = games.clamp(2, MAX_SYMMETRY_GAMES);
            discoveries.symmetries = rules.undeclared_symmetries(games)?;
            discoveries.symmetric_counts = rules.symmetric_counts(&discoveries.symmetries, games)?;
        }
        Ok(discoveries)
    }
}
