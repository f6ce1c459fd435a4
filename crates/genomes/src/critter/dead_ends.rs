//! Without random openings a critter meets the same few positions again and again, and dying takes it longer than
//! anything else. So it is spared a run that is known to end in a forfeit. No result changes.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arena::{Mind, Situation};
use base::{Result, Rng};

use super::Critter;
use super::life::Life;

/// Later in a game, positions hardly ever come again.
const TURNS_FOLLOWED: usize = 4;
const MOST_KEPT: usize = 32;

/// Hashes of all that a critter was shown in games that it forfeited without drawing a random number.
#[derive(Clone, Default)]
pub struct DeadEnds(Arc<Mutex<Vec<u64>>>);

impl DeadEnds {
    fn stories(&self) -> MutexGuard<'_, Vec<u64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A critter that names its own moves, during one game.
pub struct Forewarned<'a> {
    critter: &'a Critter,
    seat: usize,
    /// Absent until it has to run.
    life: Option<Box<Life<'a, ()>>>,
    /// A hash of all that it has been shown.
    story: u64,
    turns_to_follow: usize,
}

impl<'a> Forewarned<'a> {
    pub fn new(critter: &'a Critter, seat: usize) -> Self {
        Self { critter, seat, life: None, story: seat as u64, turns_to_follow: TURNS_FOLLOWED }
    }

    fn run(&mut self, situation: &Situation<'_>, rng: &mut Rng) -> Result<Option<usize>> {
        self.life
            .get_or_insert_with(|| Box::new(Life::new(self.critter, self.seat, ())))
            .choose(situation, rng)
    }
}

impl Mind for Forewarned<'_> {
    fn choose(&mut self, situation: &Situation<'_>, rng: &mut Rng) -> Result<Option<usize>> {
        if self.turns_to_follow == 0 {
            return self.run(situation, rng);
        }
        let filled = situation.cells.iter().zip(0u64..).filter(|&(&content, _)| content != 0);
        let cells = filled.map(|(&content, cell)| cell << 32 | u64::from(content as u32));
        let targets = situation.targets.iter().map(|target| target.map_or(u64::MAX, |cell| cell as u64));
        self.story = cells.chain(targets).chain([situation.legal.len() as u64]).fold(self.story, base::mix);
        if self.critter.dead_ends.stories().contains(&self.story) {
            return Ok(None);
        }
        let before = rng.clone();
        let chosen = self.run(situation, rng)?;
        let is_repeatable = *rng == before;
        self.turns_to_follow = if is_repeatable { self.turns_to_follow - 1 } else { 0 };
        if is_repeatable && chosen.is_none() {
            let mut stories = self.critter.dead_ends.stories();
            if stories.len() < MOST_KEPT {
                stories.push(self.story);
            }
        }
        Ok(chosen)
    }
}

#[cfg(test)]
mod tests {
    use arena::{Conditions, Fixture, Player, Program, host, matches};
    use base::Stream;
    use games::in_a_row::TicTacToe;

    use super::super::code::Code;
    use super::super::rules::Rules;
    use super::*;

    struct AlwaysRuns(Critter);

    impl Program for AlwaysRuns {
        fn begin(&self, seat: usize) -> Result<Box<dyn Mind + '_>> {
            Ok(Box::new(Life::new(&self.0, seat, ())))
        }
    }

    #[test]
    fn the_games_are_those_of_a_critter_that_always_runs() {
        let (arena, mut rng, mut known) = (host(TicTacToe::default()), Stream::new(1).rng(), 0);
        for _ in 0..200 {
            let code = Code::from_fn(2, 4, |_| *rng.pick(b"0112+:MMM?v>g_"));
            let critter = Critter::new(code, Rules::default(), arena.description()).unwrap();
            let players: [Arc<dyn Program>; 2] =
                [Arc::new(critter.clone()), Arc::new(AlwaysRuns(critter.clone()))];
            let [spared, run] = players.map(Player::Program).map(|player| {
                let conditions = Conditions::new(0.0, 0);
                let fixture = Fixture::new(&player, &Player::Random, &conditions, Stream::new(2));
                let games = matches::play_sets(&*arena, &fixture, 0..30).unwrap();
                games.into_iter().map(|game| (game.fingerprint, game.ending)).collect::<Vec<_>>()
            });
            assert_eq!(spared, run);
            known += critter.dead_ends.stories().len();
        }
        assert!(known > 1000, "{known}");
    }
}
