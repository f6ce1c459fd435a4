//! An individual on its way from one island to others.

use std::sync::Arc;

use evolve::Genes;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Migrant {
    version: u32,
    /// Of the rules and the shape of the genome.
    kinship: u64,
    /// The node and the island that sent it.
    pub host: String,
    pub island: u32,
    /// Its sender's.
    pub generation: u64,
    /// It has a name.
    pub genes: Arc<Genes>,
}

impl Migrant {
    pub(crate) fn new(kinship: u64, host: &str, island: u32, generation: u64, genes: Arc<Genes>) -> Self {
        Self { version: VERSION, kinship, host: host.to_owned(), island, generation, genes }
    }

    pub fn origin(&self) -> String {
        format!("{}.{}", self.host, self.island)
    }

    pub fn name(&self) -> String {
        self.genes.lineage.name.as_ref().map(ToString::to_string).unwrap_or_default()
    }

    /// Equal for equal genes, whatever they are called.
    pub fn content(&self) -> i64 {
        let words = self.genes.reals.iter().map(|real| real.to_bits()).chain(self.genes.code.iter().copied());
        words.map(u64::from).fold(0, base::mix) as i64
    }

    /// Nothing for one that is malformed or foreign. Whether its genes are sound is for their genome to say.
    pub(super) fn unpack(bytes: &[u8], kinship: u64) -> Option<Self> {
        let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
        reader.set_max_depth(8);
        let migrant = Self::deserialize(&mut reader).ok()?;
        let Genes { lineage, habits, .. } = &*migrant.genes;
        let hosts_are_named = lineage
            .parents
            .iter()
            .chain([lineage.name.as_ref()?])
            .map(|name| &*name.host)
            .chain([&*migrant.host])
            .all(super::address::is_node_name);
        let is_sound = lineage.parents.len() <= 2
            && migrant.generation <= i64::MAX as u64
            && habits.iter().all(|habit| habit.abs() < 10.0)
            && hosts_are_named;
        (is_sound && (migrant.version, migrant.kinship) == (VERSION, kinship)).then_some(migrant)
    }
}
