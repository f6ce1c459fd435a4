//! Declared symmetries must hold: a position's mirror image leads to the mirror images of what it leads to.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use base::{Result, refuse};

use super::mirror::Mirror;
use super::trial::{MAX_PLIES, rng};
use crate::transposition::{Lookalikes, compare_lookalikes};
use crate::walk::{after, children};
use crate::{Game, Grid, Turn};

/// How many positions near the start are searched for mirror images, and how many games are steered towards one.
const MAX_SEARCHED: usize = 20_000;
const STEERED_GAMES: u64 = 200;
/// Pairs that were searched for may be deep in the game, so more of them are played on.
const MAX_PAIRS: usize = 500;

/// A position, with the moves that lead to it.
struct Reached<G: Game> {
    state: G::State,
    names: Vec<String>,
}

/// A position and its mirror image.
struct Pair<G: Game> {
    original: Reached<G>,
    twin: G::State,
}

/// The symmetries of a board that hold in this many games, in a game that declares none. Counts are not looked at,
/// and may or may not turn with the board.
pub fn undeclared<G: Game>(game: &G, games: u64) -> Result<Vec<&'static str>> {
    let about = game.description();
    let Some(grid) = about.grid().filter(|_| about.symmetries.len() == 1) else { return Ok(Vec::new()) };
    let start = game.start();
    let is_unused = |cell: &usize| !about.topology.is_used(*cell);
    let mut names = Vec::new();
    for (name, symmetry) in Grid::SYMMETRY_NAMES.into_iter().zip(&grid.symmetries()[1..]) {
        let mirror = Mirror { game, symmetry };
        if !symmetry.is_sorted()
            && about.topology.unused.iter().map(|&cell| &symmetry[cell]).all(is_unused)
            && mirror.image(&start) == mirror.look(&start)
            && (0..games).all(|trial| mirror.follow(&start, &start, MAX_PLIES, &mut rng(trial)).is_none())
        {
            names.push(name);
        }
    }
    game.take_fault()?;
    Ok(names)
}

/// Checks each declared symmetry, and warns of the first that could not be checked.
pub fn check<G: Game>(game: &G, games: u64, warnings: &mut Vec<String>) -> Result<()> {
    let mut unchecked = None;
    for symmetry in &game.description().symmetries[1..] {
        let mirror = Mirror { game, symmetry };
        if !mirror.check(games)? {
            unchecked.get_or_insert_with(|| mirror.name());
        }
    }
    if let Some(name) = unchecked {
        warnings.push(format!(
            "{name} could not be checked, since the start lacks it and no position was found with its mirror image. \
             Implement `Game::with_board`, or remove it from `symmetries`"
        ));
    }
    Ok(())
}

impl<G: Game> Mirror<'_, G> {
    /// Names the symmetry by the first two cells that it moves.
    fn name(&self) -> String {
        let cells = &self.game.description().cells;
        let moved = self.symmetry.iter().enumerate().filter(|&(from, &to)| from != to).take(2);
        let moved: Vec<String> =
            moved.map(|(from, &to)| format!("{} to {}", cells[from], cells[to])).collect();
        format!("the declared symmetry that takes {}", moved.join(" and "))
    }

    /// How many cells of a position differ from those of its mirror image.
    fn asymmetry(&self, state: &G::State) -> usize {
        let look = self.look(state);
        let image = self.image(state);
        look.cells.iter().zip(&image.cells).filter(|(own, mirrored)| own != mirrored).count()
    }

    fn start(&self) -> Reached<G> {
        Reached { state: self.game.start(), names: Vec::new() }
    }

    /// Checks the symmetry, and returns whether it could be tested at all.
    fn check(&self, games: u64) -> Result<bool> {
        let Some(pair) = self.pair_at_the_start() else { return self.check_on_found_pairs() };
        for trial in 0..games {
            self.check_pair(&pair, trial)?;
        }
        Ok(true)
    }

    /// The start and its mirror image, if the rules can set that up or the start is its own.
    fn pair_at_the_start(&self) -> Option<Pair<G>> {
        let original = self.start();
        let image = self.image(&original.state);
        if let Some(grid) = self.game.description().grid()
            && let Some(twin) = self.game.with_board(&original.state, &image.cells[..grid.cells()])
            && self.look(&twin).cells[grid.cells()..] == image.cells[grid.cells()..]
        {
            return Some(Pair { original, twin });
        }
        (image == self.look(&original.state)).then(|| Pair { original, twin: self.game.start() })
    }

    /// Like [`Self::check`], on whatever mirror images play leads to.
    fn check_on_found_pairs(&self) -> Result<bool> {
        let mut pairs = self.pairs_near_the_start();
        pairs.extend((0..STEERED_GAMES).filter_map(|trial| self.steer_to_own_image(trial)));
        rng(0).shuffle(&mut pairs);
        for (pair, trial) in pairs.iter().cycle().zip(0..MAX_PAIRS as u64) {
            if let Err(error) = self.check_pair(pair, trial) {
                // The two may differ in something that no cell shows.
                if !error.is_fault() && compare_lookalikes(self.game) == Lookalikes::Differ {
                    return Ok(false);
                }
                return Err(error);
            }
        }
        Ok(!pairs.is_empty())
    }

    /// The positions one move on in which the game is not over.
    fn unfinished_successors(&self, from: &Reached<G>) -> Vec<Reached<G>> {
        let mut successors = Vec::new();
        for (chosen, state) in children(self.game, &from.state) {
            let mut names = from.names.clone();
            names.push(self.game.move_name(&from.state, chosen));
            successors.push(Reached { state, names });
        }
        successors.retain(|next| self.game.turn(&next.state) != Turn::Over);
        successors
    }

    /// The pairs among the positions that a breadth-first search finds.
    fn pairs_near_the_start(&self) -> Vec<Pair<G>> {
        let mut found = vec![self.start()];
        let mut indices = HashMap::from([(self.look(&found[0].state), 0)]);
        let mut searched = 0;
        while searched < found.len() && found.len() < MAX_SEARCHED {
            for next in self.unfinished_successors(&found[searched]) {
                if let Entry::Vacant(entry) = indices.entry(self.look(&next.state)) {
                    entry.insert(found.len());
                    found.push(next);
                }
            }
            searched += 1;
        }
        let twin_of = |original: &Reached<G>| {
            let index = *indices.get(&self.image(&original.state))?;
            Some(found[index].state.clone())
        };
        let twins: Vec<Option<G::State>> = found.iter().map(twin_of).collect();
        found
            .into_iter()
            .zip(twins)
            .filter_map(|(original, twin)| Some(Pair { original, twin: twin? }))
            .collect()
    }

    /// Plays the moves that leave the position most like its own mirror image, until it is that.
    fn steer_to_own_image(&self, trial: u64) -> Option<Pair<G>> {
        let mut reached = self.start();
        let mut rng = rng(trial);
        while self.asymmetry(&reached.state) > 0 {
            if reached.names.len() >= MAX_PLIES {
                return None;
            }
            let mut choices = self.unfinished_successors(&reached);
            rng.shuffle(&mut choices);
            reached = choices.into_iter().min_by_key(|next| self.asymmetry(&next.state))?;
        }
        Some(Pair { twin: reached.state.clone(), original: reached })
    }

    /// Plays a random game beside its mirror image, and refuses the symmetry if they go on differently.
    fn check_pair(&self, pair: &Pair<G>, trial: u64) -> Result<()> {
        let Reached { state, names } = &pair.original;
        let parting = self.follow(state, &pair.twin, MAX_PLIES.saturating_sub(names.len()), &mut rng(trial));
        self.game.take_fault()?;
        let Some(parting) = parting else { return Ok(()) };
        refuse!(
            "{} does not hold: {} the mirrored game goes on differently. Remove it from `symmetries`, or have it move the counts too",
            self.name(),
            after(&[&names[..], &parting.names].concat())
        )
    }
}
