//! Who an individual is, and whose child.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The name of one individual, written `host.island-number`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name {
    /// The machine that it was born on.
    pub host: Arc<str>,
    /// The island that it was born on, from 1.
    pub island: u32,
    /// Its place among that island's births, so the younger has the higher.
    pub number: u64,
}

impl Name {
    /// The short form, `island-number`.
    pub fn without_host(&self) -> String {
        format!("{}-{}", self.island, self.number)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.host, self.without_host())
    }
}

/// An individual's name, and its parents' names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lineage {
    /// A newborn has no name until its island gives it one.
    pub name: Option<Name>,
    pub parents: Vec<Name>,
    /// How a newborn was made. Checkpoints leave it out: the only child that waits in one is that of weight averaging.
    #[serde(skip)]
    pub operator: Option<&'static str>,
}

/// Individuals with the same genes are equal, whatever they are called.
impl PartialEq for Lineage {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
