//! Who an individual is, and whose child.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Written `host.island-number`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name {
    pub host: Arc<str>,
    /// From 1.
    pub island: u32,
    /// It counts the island's births, so the younger has the higher.
    pub number: u64,
}

impl Name {
    pub fn without_host(&self) -> String {
        format!("{}-{}", self.island, self.number)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.host, self.without_host())
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lineage {
    /// A newborn has none until its island gives it one.
    pub name: Option<Name>,
    pub parents: Vec<Name>,
}

impl Lineage {
    pub fn child_of(parents: &[&crate::Genes]) -> Self {
        Self {
            name: None,
            parents: parents.iter().filter_map(|parent| parent.lineage.name.clone()).collect(),
        }
    }
}

/// Individuals with the same genes are equal, whatever they are called.
impl PartialEq for Lineage {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
