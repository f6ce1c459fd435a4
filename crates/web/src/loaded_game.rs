//! A game under one set of options, with what is found out about it only when it is wanted.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use arena::AnyGame;
use base::{Cancel, Domain, Options, Result};
use runs::Registry;
use runs::players::Roster;

use crate::naming::Naming;

pub struct LoadedGame {
    pub rules: Arc<dyn AnyGame>,
    /// The name, the value and the domain of each of its options.
    pub settings: Vec<(String, String, Domain)>,
    /// What tells it from every other game, and from other versions of itself.
    pub key: String,
    pub version: String,
    naming: OnceLock<Naming>,
    is_solvable: OnceLock<bool>,
    has_solver: AtomicBool,
}

impl LoadedGame {
    /// `options` are those that the rules have read.
    pub fn new(rules: Arc<dyn AnyGame>, options: &Options, key: String, version: String) -> Self {
        let owned =
            |(name, value, domain): (&str, &str, &Domain)| (name.into(), value.into(), domain.clone());
        Self {
            rules,
            settings: options.settings().map(owned).collect(),
            key,
            version,
            naming: OnceLock::new(),
            is_solvable: OnceLock::new(),
            has_solver: AtomicBool::new(false),
        }
    }

    pub fn naming(&self) -> &Naming {
        self.naming.get_or_init(|| Naming::of(&*self.rules))
    }

    /// Whether it has a perfect player, if that is known yet.
    pub fn solvability(&self) -> Option<bool> {
        self.is_solvable.get().copied()
    }

    /// True for the first caller only, who should then find out whether it [is solvable](Self::is_solvable).
    pub fn claim_solver(&self) -> bool {
        !self.has_solver.swap(true, Ordering::Relaxed)
    }

    /// Whether it is small enough to have a perfect player. Only being cancelled is an error.
    pub fn is_solvable(&self, registry: &Registry, cancel: &Cancel) -> Result<bool> {
        if let Some(known) = self.solvability() {
            return Ok(known);
        }
        // The solver holds every reply to every move of a line, which can use up the memory of sound rules. A true
        // error in them is reported when a game meets it.
        let found = Roster::new(registry, &*self.rules).perfect_if_quick(cancel);
        cancel.check()?;
        Ok(*self.is_solvable.get_or_init(|| matches!(found, Ok(Some(_)))))
    }

    /// Takes it for too large, unless it has been solved.
    pub fn give_up_solving(&self) {
        self.is_solvable.get_or_init(|| false);
    }
}
