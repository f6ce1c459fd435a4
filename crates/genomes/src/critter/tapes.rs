//! Breeding tapes by phrases.

use std::sync::Arc;

use base::Rng;

use super::code::Code;
use super::phrases::{self, Grammar};
use super::program::Critter;
use super::rules::{Mode, Rules};
use super::settings::Settings;
use super::sight::Fact;
use super::tape::{MIN_SIDE, Serpentine};
use super::variation::Variation;
use super::world::World;

/// An edit whose result is of no use is tried this often before the parent is kept.
const MAX_ATTEMPTS: usize = 10;

pub struct Tapes {
    serpentine: Serpentine,
    grammar: Grammar,
    rules: Rules,
    world: Arc<World>,
}

/// The serpentine that code of these dimensions and this side can have, if any.
pub fn serpentine(dimensions: usize, side: usize, mode: Mode) -> Option<Serpentine> {
    let end = if mode == Mode::Scorer { b'@' } else { b'N' };
    (dimensions == 2 && side >= MIN_SIDE).then_some(Serpentine { side, end })
}

/// The positions of the view's cells, and of the facts that can differ from move to move.
fn worth_reading(world: &World, rules: &Rules) -> Vec<[usize; 2]> {
    let width = world.view_width;
    let mut positions: Vec<_> =
        (0..world.views.places()).map(|place| [place % width, place / width]).collect();
    for (column, fact) in Fact::ALL.into_iter().enumerate() {
        let can_differ = world.is_grid || !matches!(fact, Fact::Place(_));
        if rules.has_move_views() && fact.is_told(rules) && can_differ {
            positions.push([column, world.view_height()]);
        }
    }
    positions
}

impl Tapes {
    pub fn new(serpentine: Serpentine, settings: &Settings, world: Arc<World>) -> Self {
        let rules = settings.rules;
        let results = if rules.mode == Mode::Scorer { 1 } else { 2 };
        let grammar =
            Grammar::new(&worth_reading(&world, &rules), results, settings.steering, serpentine.room() / 4);
        Self { serpentine, grammar, rules, world }
    }

    fn unfold(&self, code: &Code) -> Vec<u8> {
        self.serpentine.unfold(code).expect("genes are a tape")
    }

    /// The first tape from `make` that is of use, as code. One that is too long loses clauses until it fits.
    fn attempt(&self, mut make: impl FnMut(&mut Rng) -> Vec<u8>, rng: &mut Rng) -> Option<Code> {
        (0..MAX_ATTEMPTS).find_map(|_| {
            let mut tape = make(rng);
            loop {
                match self.serpentine.fold(&tape) {
                    Some(code) => return self.is_of_use(&code).then_some(code),
                    None if phrases::shorten(&mut tape, rng) => {}
                    None => return None,
                }
            }
        })
    }

    /// A scorer must have a trace, or one child would take longer than all the rest, and must be able to pay its way.
    fn is_of_use(&self, code: &Code) -> bool {
        if self.rules.mode == Mode::Mover || self.rules.relative_reads {
            return true;
        }
        let critter = Critter::in_world(code.clone(), self.rules, self.world.clone());
        critter.is_ok_and(|critter| critter.trace().is_some_and(|trace| !trace.can_starve))
    }
}

impl Variation for Tapes {
    fn random(&self, rng: &mut Rng) -> Code {
        let founder = self.attempt(|rng| self.grammar.founder(rng), rng);
        founder.or_else(|| self.serpentine.fold(&self.grammar.blank())).expect("a blank tape fits")
    }

    fn cross(&self, parent: Code, donor: &Code, rng: &mut Rng) -> Code {
        let (tape, donor) = (self.unfold(&parent), self.unfold(donor));
        let child = |rng: &mut Rng| {
            let mut child = tape.clone();
            phrases::cross(&mut child, &donor, rng);
            child
        };
        self.attempt(child, rng).unwrap_or(parent)
    }

    fn mutate(&self, parent: Code, rng: &mut Rng) -> Code {
        let tape = self.unfold(&parent);
        let mutant = |rng: &mut Rng| {
            let mut mutant = tape.clone();
            self.grammar.mutate(&mut mutant, rng);
            mutant
        };
        self.attempt(mutant, rng).unwrap_or(parent)
    }

    fn admits(&self, code: &Code) -> bool {
        self.serpentine.unfold(code).is_some()
    }

    /// The cells that are not blank, the serpentine's among them.
    fn size(&self, code: &Code) -> usize {
        code.bytes.iter().filter(|&&byte| byte != b' ').count()
    }
}
