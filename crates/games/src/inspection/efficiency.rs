//! What in a rules file will make training slow, though it is no mistake.

use std::collections::HashSet;

use base::Result;
use base::text::grouped;

use super::layout::Layout;
use super::symmetry;
use super::trial::rng;
use crate::profile::Profile;
use crate::walk::{any_move, children, view};
use crate::{Description, Game, Grid, Turn};

/// Fewer training games than this in a minute on two cores are worth a warning.
const FEW_GAMES: u64 = 1000;
/// A roll with fewer faces than this costs little, however it is written.
const MANY_FACES: usize = 100;
/// A symmetry seems to hold if it does in this many games.
const SYMMETRY_TRIALS: u64 = 5;

/// What the positions of some random games held.
struct Census {
    positions: u64,
    /// For each cell, in how many positions it held over twice its usual most.
    overflows: Vec<u64>,
    /// The most faces of any roll, and how many different states they led to.
    widest_roll: Option<(usize, usize)>,
}

/// A warning for each thing that `games` random games show.
pub fn warnings<G: Game>(game: &G, games: u64) -> Result<Vec<String>> {
    let about = game.description();
    let census = Census::of(game, games)?;
    let warnings = [
        costly_games(Profile::of(game)?),
        census.repeated_faces(),
        empty_cells(about, &Layout::of(game, games)?.unused),
        census.overflowing_count(about),
        undeclared_symmetries(game)?,
    ];
    Ok(warnings.into_iter().flatten().collect())
}

fn costly_games(profile: Profile) -> Option<String> {
    let games = profile.games(2.0 * 60.0);
    (games < FEW_GAMES).then(|| {
        format!(
            "training will be slow, at roughly {} games a minute on two cores: a game has {} moves to try, and each takes about {:.0} microseconds. Make `play` and `turn` cheaper, split a move with many choices into several, or shorten the game",
            grouped(games.max(1)),
            grouped(profile.afterstates as u64),
            profile.position_seconds * 1e6
        )
    })
}

fn empty_cells(about: &Description, empty: &[usize]) -> Option<String> {
    let examples: Vec<&str> = empty.iter().take(3).map(|&cell| about.cells[cell].as_str()).collect();
    (!empty.is_empty()).then(|| {
        format!(
            "{} of the board's cells stayed empty in every game, such as {}, and training spends time on them. If they are no part of the game, list them in `board.unused`",
            empty.len(),
            examples.join(", ")
        )
    })
}

fn undeclared_symmetries<G: Game>(game: &G) -> Result<Option<String>> {
    if game.description().has_secrets() {
        return Ok(None);
    }
    let found = symmetry::undeclared(game, SYMMETRY_TRIALS)?;
    let names = match found.len() {
        0 => return Ok(None),
        7 => vec!["all"],
        // The last two of a grid's symmetries have no name in a rules file.
        _ => found.into_iter().filter(|name| Grid::SYMMETRY_NAMES[..5].contains(name)).collect(),
    };
    let counts = if game
        .description()
        .grid()
        .is_some_and(|grid| grid.cells() < game.description().cells.len())
    {
        ", and give each count that turns with the board a `width` and a `height`, and `index = true` if it names one place"
    } else {
        ""
    };
    Ok((!names.is_empty()).then(|| {
        format!(
            "the board seems to have symmetries that are not declared, so not all training can use them. Set `board.symmetries` to {{ \"{}\" }}{counts}",
            names.join("\", \"")
        )
    }))
}

impl Census {
    fn of<G: Game>(game: &G, games: u64) -> Result<Self> {
        let about = game.description();
        let cells = about.cells.len();
        let mut census = Self { positions: 0, overflows: vec![0; cells], widest_roll: None };
        let mut faces = Vec::new();
        for trial in 0..games {
            let mut rng = rng(trial);
            let mut state = game.start();
            for _ in 0..about.ply_cap {
                census.positions += 1;
                for (cell, content) in view(game, &state, 0).into_iter().enumerate() {
                    census.overflows[cell] += u64::from(content as usize >= 2 * about.levels(cell));
                }
                match game.turn(&state) {
                    Turn::Over => break,
                    Turn::Seat(_) => {}
                    Turn::Chance => {
                        faces.clear();
                        game.moves(&state, &mut faces);
                        if faces.len() > census.widest_roll.map_or(MANY_FACES - 1, |(widest, _)| widest) {
                            let keys: HashSet<_> =
                                children(game, &state).iter().map(|(_, child)| game.key(child)).collect();
                            census.widest_roll = Some((faces.len(), keys.len()));
                        }
                    }
                }
                let chosen = any_move(game, &state, &mut rng);
                game.play(&mut state, chosen);
            }
        }
        game.take_fault()?;
        Ok(census)
    }

    fn repeated_faces(&self) -> Option<String> {
        let (faces, different) = self.widest_roll.filter(|(faces, different)| 2 * different <= *faces)?;
        Some(format!(
            "a roll has {} faces that lead to only {} different positions, which slows training. List each once with its weight, as `dice_throws` and `dice_sums` do",
            grouped(faces as u64),
            grouped(different as u64)
        ))
    }

    fn overflowing_count(&self, about: &Description) -> Option<String> {
        let cell = self.overflows.iter().position(|&overflows| 10 * overflows > self.positions)?;
        Some(format!(
            "`{}` is often over twice its `max` of {}, and players hardly tell such values apart. Raise that `max`",
            about.cells[cell],
            about.levels(cell) - 1
        ))
    }
}
