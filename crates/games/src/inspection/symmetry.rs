//! Declared symmetries must hold: a position's mirror image leads to the mirror images of what it leads to.

use std::collections::{HashMap, HashSet};

use base::{Result, refuse};

use super::{MOST_PLIES, rng};
use crate::conformance::{after, any_move, children, view};
use crate::transposition::{Lookalikes, compare_lookalikes};
use crate::{Cell, Game, MOST_SEATS, Turn};

/// A position may have several mirror images that look alike; this many are followed.
const MOST_TWINS: usize = 8;
/// How many positions near the start are searched for mirror images, and how many games are steered towards one.
const MOST_SEARCHED: usize = 20_000;
const STEERED_GAMES: u64 = 200;
/// Pairs that were searched for may be deep in the game, so more of them are played on.
const MOST_PAIRS: usize = 500;

type Look = (Vec<Cell>, Turn, [u64; MOST_SEATS]);

/// A position, with the moves that lead to it.
struct Reached<G: Game> {
    state: G::State,
    names: Vec<String>,
}

/// A position and its mirror image.
type Pair<G> = (Reached<G>, <G as Game>::State);

/// One declared symmetry of a game.
struct Mirror<'a, G> {
    game: &'a G,
    symmetry: &'a [usize],
}

pub fn check<G: Game>(game: &G, games: u64, warnings: &mut Vec<String>) -> Result<()> {
    let mut unchecked = None;
    for symmetry in &game.description().symmetries[1..] {
        let mirror = Mirror { game, symmetry };
        if !mirror.check(games)? {
            unchecked.get_or_insert_with(|| mirror.name());
        }
    }
    warnings.extend(unchecked.map(|name| {
        format!(
            "{name} could not be checked, since the start lacks it and no position was found with its mirror image. \
             Implement `Game::with_board`, or remove it from `symmetries`"
        )
    }));
    Ok(())
}

impl<G: Game> Mirror<'_, G> {
    fn name(&self) -> String {
        let cells = &self.game.description().cells;
        let moved = self.symmetry.iter().enumerate().filter(|&(from, &to)| from != to).take(2);
        let moved: Vec<String> =
            moved.map(|(from, &to)| format!("{} to {}", cells[from], cells[to])).collect();
        format!("the declared symmetry that takes {}", moved.join(" and "))
    }

    fn look(&self, state: &G::State) -> Look {
        (view(self.game, state, 0), self.game.turn(state), self.game.scores(state).map(f64::to_bits))
    }

    fn image(&self, state: &G::State) -> Look {
        let mut image = self.look(state);
        image.0.clone().into_iter().zip(self.symmetry).for_each(|(cell, &to)| image.0[to] = cell);
        image
    }

    fn start(&self) -> Reached<G> {
        Reached { state: self.game.start(), names: Vec::new() }
    }

    /// Returns whether it could be tested at all.
    fn check(&self, games: u64) -> Result<bool> {
        let (game, start) = (self.game, self.start());
        let image = self.image(&start.state);
        let board = game.description().grid().map(|grid| &image.0[..grid.cells()]);
        let twin = board.and_then(|board| game.with_board(&start.state, board));
        if let Some(twin) = twin.or_else(|| (image == self.look(&start.state)).then(|| game.start())) {
            let pair = (start, twin);
            return (0..games).try_for_each(|trial| self.follow(&pair, trial)).map(|()| true);
        }
        let mut pairs = self.pairs_near_the_start();
        pairs.extend((0..STEERED_GAMES).filter_map(|trial| self.steer_to_own_image(trial)));
        rng(0).shuffle(&mut pairs);
        let mut trials = pairs.iter().cycle().zip(0..MOST_PAIRS as u64);
        match trials.try_for_each(|(pair, trial)| self.follow(pair, trial)) {
            // The two may differ in something that no cell shows.
            Err(error) if !error.is_fault() && compare_lookalikes(game) == Lookalikes::Differ => Ok(false),
            followed => followed.map(|()| !pairs.is_empty()),
        }
    }

    fn after(&self, from: &Reached<G>) -> Vec<Reached<G>> {
        let name = |chosen| [&from.names[..], &[self.game.move_name(&from.state, chosen)]].concat();
        children(self.game, &from.state)
            .into_iter()
            .map(|(chosen, state)| Reached { state, names: name(chosen) })
            .collect()
    }

    /// Searches breadth first.
    fn pairs_near_the_start(&self) -> Vec<Pair<G>> {
        let mut found = vec![self.start()];
        let mut places = HashMap::from([(self.look(&found[0].state), 0)]);
        let mut searched = 0;
        while searched < found.len() && found.len() < MOST_SEARCHED {
            for next in self.after(&found[searched]) {
                if self.game.turn(&next.state) != Turn::Over
                    && *places.entry(self.look(&next.state)).or_insert(found.len()) == found.len()
                {
                    found.push(next);
                }
            }
            searched += 1;
        }
        let twins: Vec<_> = found
            .iter()
            .map(|one| places.get(&self.image(&one.state)).map(|&at| found[at].state.clone()))
            .collect();
        found.into_iter().zip(twins).filter_map(|(one, twin)| Some((one, twin?))).collect()
    }

    /// Plays the moves that leave the position most like its own mirror image, until it is that.
    fn steer_to_own_image(&self, trial: u64) -> Option<Pair<G>> {
        let asymmetry = |reached: &Reached<G>| {
            self.look(&reached.state)
                .0
                .into_iter()
                .zip(self.image(&reached.state).0)
                .filter(|(a, b)| a != b)
                .count()
        };
        let (mut reached, mut rng) = (self.start(), rng(trial));
        while asymmetry(&reached) > 0 && reached.names.len() < MOST_PLIES {
            let mut choices = self.after(&reached);
            choices.retain(|next| self.game.turn(&next.state) != Turn::Over);
            rng.shuffle(&mut choices);
            reached = choices.into_iter().min_by_key(asymmetry)?;
        }
        let twin = (asymmetry(&reached) == 0).then(|| reached.state.clone())?;
        Some((reached, twin))
    }

    /// Plays a random game beside its mirror image.
    fn follow(&self, (from, twin): &Pair<G>, trial: u64) -> Result<()> {
        let game = self.game;
        let (mut state, mut names) = (from.state.clone(), from.names.clone());
        let (mut twins, mut rng) = (vec![twin.clone()], rng(trial));
        while game.turn(&state) != Turn::Over && names.len() < MOST_PLIES {
            let expected: HashSet<Look> =
                children(game, &state).iter().map(|(_, child)| self.image(child)).collect();
            twins.retain(|twin| {
                children(game, twin).iter().map(|(_, child)| self.look(child)).collect::<HashSet<_>>()
                    == expected
            });
            game.take_fault()?;
            if twins.is_empty() {
                refuse!(
                    "{} does not hold: {} the mirrored game goes on differently. Remove it from `symmetries`",
                    self.name(),
                    after(&names)
                );
            }
            let chosen = any_move(game, &state, &mut rng);
            names.push(game.move_name(&state, chosen));
            game.play(&mut state, chosen);
            let image = self.image(&state);
            let candidates = twins.iter().flat_map(|twin| children(game, twin)).map(|(_, child)| child);
            twins = candidates.filter(|twin| self.look(twin) == image).take(MOST_TWINS).collect();
        }
        Ok(())
    }
}
