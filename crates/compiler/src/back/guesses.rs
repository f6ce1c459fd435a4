//! What the code of each site may take for granted, and what has been learnt against it.
//!
//! A site *guesses* the types of its operands from the start. New code also counts which of its paths are taken, and
//! after a while it is *tuned*: compiled again without the paths that were not.

use crate::ir::{Program, SiteId};
use crate::runtime::arena::{Arena, COUNTERS, COUNTERS_OF_SITE};
use crate::value::Address;

/// After so many failures of either kind, a function tries no more of it, so that it is not compiled over and over.
const MAX_FAILURES: u32 = 12;
/// A common case must have been met this often before a site is tuned to it.
const MIN_COUNT: u32 = 8;

/// A choice that the code of a site makes between a common case and the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    /// Whether a helper is needed.
    Help,
    /// The same for a field, where the first call of the helper only finds its node.
    HelpWithField,
    /// Whether a key is beyond the items of a list.
    Beyond,
    /// Whether it is further than the next.
    Further,
    /// Whether a value that is stored is an object.
    Object,
    /// Whether a value that is read is a whole number, and whether it is a table.
    Whole,
    Table,
    /// No choice, but a table is made.
    Made,
}

impl Choice {
    /// The address of the count of the common case. That of the rest follows it.
    pub fn counter(self, site: SiteId) -> Address {
        let place = match self {
            Self::Help | Self::HelpWithField | Self::Made => 0,
            Self::Beyond => 1,
            Self::Further | Self::Whole => 2,
            Self::Object | Self::Table => 3,
        };
        COUNTERS + site as u32 * COUNTERS_OF_SITE + place * 8
    }
}

/// The sites at which something has failed.
struct Failures {
    at_site: Vec<bool>,
    in_function: Vec<u32>,
}

impl Failures {
    fn new(program: &Program) -> Self {
        Self { at_site: vec![false; program.sites.len()], in_function: vec![0; program.functions.len()] }
    }

    fn allow(&self, program: &Program, site: SiteId) -> bool {
        !self.at_site[site] && self.in_function[program.sites[site].function] < MAX_FAILURES
    }

    fn add(&mut self, program: &Program, site: SiteId) {
        self.at_site[site] = true;
        self.in_function[program.sites[site].function] += 1;
    }
}

pub struct Guesses {
    /// Whether code counts its paths, and so is not yet tuned.
    pub is_counting: bool,
    of_types: Failures,
    of_tuning: Failures,
}

impl Guesses {
    pub fn new(program: &Program) -> Self {
        Self { is_counting: true, of_types: Failures::new(program), of_tuning: Failures::new(program) }
    }

    pub fn is_made_at(&self, program: &Program, site: SiteId) -> bool {
        self.of_types.allow(program, site)
    }

    /// Whether the code of a site has only the common case of a choice.
    pub fn is_tuned(&self, program: &Program, arena: &Arena, site: SiteId, choice: Choice) -> bool {
        let [common, rest] = [0, 4].map(|offset| arena.field(choice.counter(site) + offset));
        let is_steady = common >= MIN_COUNT && rest <= u32::from(choice == Choice::HelpWithField);
        !self.is_counting && is_steady && self.of_tuning.allow(program, site)
    }

    /// Takes less for granted at a site that has trapped. Says whether there was anything to take back.
    pub fn take_back(&mut self, program: &Program, site: SiteId) -> bool {
        let is_tuned = !self.is_counting && self.of_tuning.allow(program, site);
        let failures = if is_tuned { &mut self.of_tuning } else { &mut self.of_types };
        let was_allowed = failures.allow(program, site);
        failures.add(program, site);
        was_allowed
    }
}
