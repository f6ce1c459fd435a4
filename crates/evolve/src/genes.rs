//! The one shape that the genes of every representation take.
#![warn(missing_docs)]

use std::sync::Arc;

use base::parallel;
use serde::{Deserialize, Serialize};

use crate::lineage::Lineage;
use crate::packed;

/// The heritable data of one individual. Only its [`Genome`](crate::Genome) knows what the numbers mean.
///
/// Every representation fits this one plain shape, so checkpoints and optimisers are written once.
/// Build it with a constructor, since it may gain fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Genes {
    /// Continuous genes, such as weights.
    #[serde(with = "packed")]
    pub reals: Vec<f32>,
    /// Discrete genes, such as bits or instructions.
    pub code: Vec<u32>,
    /// The self-adaptive learning rate and epsilon, as logarithms of the factors on the recipe's values.
    #[doc(hidden)]
    #[serde(rename = "habits")]
    pub log_rates: [f32; 2],
    /// The individual's name and its parents' names.
    #[doc(hidden)]
    pub lineage: Lineage,
}

impl Genes {
    /// Genes that are all continuous.
    pub fn from_reals(reals: Vec<f32>) -> Self {
        Self { reals, ..Self::default() }
    }

    /// Genes that are all discrete.
    pub fn from_code(code: Vec<u32>) -> Self {
        Self { code, ..Self::default() }
    }
}

impl Genes {
    /// [`Arc::make_mut`], with any copy made on all threads.
    pub(crate) fn make_mut(genes: &mut Arc<Self>) -> &mut Self {
        if Arc::get_mut(genes).is_none() {
            let Self { reals, code, log_rates, lineage } = &**genes;
            let reals = parallel::copy(reals);
            *genes =
                Arc::new(Self { reals, code: code.clone(), log_rates: *log_rates, lineage: lineage.clone() });
        }
        Arc::make_mut(genes)
    }

    /// The same genes as a newborn that has no parents, and was made in this way.
    pub(crate) fn made_by(self, operator: &'static str) -> Self {
        Self { lineage: Lineage::child_of(&[], operator), ..self }
    }
}

impl Lineage {
    /// The lineage of a newborn. Parents that have no name are left out.
    pub fn child_of(parents: &[&Genes], operator: &'static str) -> Self {
        let parents = parents.iter().filter_map(|parent| parent.lineage.name.clone()).collect();
        Self { name: None, parents, operator: Some(operator) }
    }
}
