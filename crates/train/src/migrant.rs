//! A migrant: an individual on its way from one island to others.

use std::sync::Arc;

use evolve::Genes;
use evolve::surrogate::Trials;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Migrant {
    version: u32,
    /// The hash of the sender's objective and shape of genome.
    #[serde(rename = "kinship")]
    compatibility_hash: u64,
    /// The node and the island that sent it.
    pub host: String,
    pub island: u32,
    /// The generation that its sender had reached.
    pub generation: u64,
    /// The genes, whose lineage has a name.
    pub genes: Arc<Genes>,
    /// In a tuning, all the results that its island has had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trials: Option<Arc<Trials>>,
}

impl Migrant {
    pub(crate) fn new(
        compatibility_hash: u64,
        host: &str,
        island: u32,
        generation: u64,
        genes: Arc<Genes>,
    ) -> Self {
        Self {
            version: VERSION,
            compatibility_hash,
            host: host.to_owned(),
            island,
            generation,
            genes,
            trials: None,
        }
    }

    pub(crate) fn with_trials(self, trials: Option<Arc<Trials>>) -> Self {
        Self { trials, ..self }
    }

    /// About how many bytes it takes to send.
    pub fn bytes(&self) -> usize {
        4 * (self.genes.reals.len() + self.genes.code.len()) + self.trials.as_deref().map_or(0, Trials::bytes)
    }

    pub fn origin(&self) -> String {
        format!("{}.{}", self.host, self.island)
    }

    pub fn name(&self) -> String {
        self.genes.lineage.name.as_ref().map(ToString::to_string).unwrap_or_default()
    }

    /// A hash that is equal for equal genes and results, whatever they are called.
    pub fn content(&self) -> i64 {
        let words = self.genes.reals.iter().map(|real| real.to_bits()).chain(self.genes.code.iter().copied());
        let results = self.trials.as_deref().map(Trials::checksum);
        words.map(u64::from).chain(results).fold(0, base::mix) as i64
    }

    /// Whether it is in a format that this release reads, and from a run with this compatibility hash.
    pub fn suits(&self, compatibility_hash: u64) -> bool {
        self.version == VERSION && self.compatibility_hash == compatibility_hash
    }
}
