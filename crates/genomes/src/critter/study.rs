//! Watching a critter play, to tell which cells run and where the tokens go.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arena::{Arena, Conditions, Fixture, Mind, Player, Program, matches};
use base::text::{grouped, table};
use base::{Result, Stream};
use funge::{Expense, Fenced, Halt, Machine};

use super::Critter;
use super::life::{Life, Observer};

const GAMES: u64 = 100;

#[derive(Default)]
struct Counts {
    /// For each cell of the code.
    runs: Vec<u64>,
    /// On instructions, pushes, repeats and threads.
    tokens: [u64; 4],
    halts: BTreeMap<&'static str, u64>,
}

struct Watched {
    critter: Critter,
    counts: Mutex<Counts>,
}

impl Watched {
    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Program for Watched {
    fn begin(&self, seat: usize) -> Result<Box<dyn Mind + '_>> {
        Ok(Box::new(Life::new(&self.critter, seat, self)))
    }
}

impl Observer for &Watched {
    fn step(&mut self, machine: &Machine<Fenced>) {
        self.critter
            .cell_at(machine.pointer.position)
            .into_iter()
            .for_each(|cell| self.counts().runs[cell] += 1);
    }

    fn spend(&mut self, expense: Option<Expense>, tokens: u64, _: u64) {
        self.counts().tokens[match expense {
            None => 0,
            Some(Expense::Push(_)) => 1,
            Some(Expense::Repeat(_) | Expense::Jump(_)) => 2,
            Some(Expense::Thread(_)) => 3,
        }] += tokens;
    }

    fn halt(&mut self, halt: Halt) {
        *self.counts().halts.entry(ending(halt)).or_default() += 1;
    }
}

pub fn ending(halt: Halt) -> &'static str {
    match halt {
        Halt::Answered => "answered with M or N",
        Halt::Quit(_) => "stopped at @ or q",
        Halt::Exhausted => "ran out of tokens or patience",
        Halt::Lost => "met nothing but spaces",
        Halt::Trespass => "wrote outside the fence",
        Halt::Overflow => "overflowed",
        Halt::Memory => "ran out of memory",
    }
}

pub fn describe(critter: &Critter, arena: &dyn Arena) -> Result<String> {
    let counts = Mutex::new(Counts { runs: vec![0; critter.code.bytes.len()], ..Counts::default() });
    let watched = Arc::new(Watched { critter: critter.clone(), counts });
    let (player, conditions) = (Player::Program(watched.clone()), Conditions::new(0.0, 0));
    let games =
        matches::play(arena, &Fixture::new(&player, &Player::Random, &conditions, Stream::new(1)), GAMES)?
            .games();
    let counts = watched.counts();
    let spent = [critter.birth_cost() * games].into_iter().chain(counts.tokens);
    let spending = ["its code, at birth", "instructions", "pushes", "repeats and jumps", "threads"]
        .into_iter()
        .zip(spent);
    let spending = spending
        .map(|(what, tokens)| vec![format!("  {what}"), format!("{:.1}", tokens as f64 / games as f64)]);
    let halts = counts.halts.iter().map(|(how, &runs)| vec![format!("  {how}"), grouped(runs)]);
    Ok(format!(
        "{}\nOn the right are the cells that ran in {games} games against random.\n\n{}\nTokens a game:\n{}\nHow its runs ended:\n{}",
        critter.heading(),
        critter.code.draw(Some(&counts.runs)),
        table(&spending.collect::<Vec<_>>(), 1),
        table(&halts.collect::<Vec<_>>(), 1),
    ))
}
