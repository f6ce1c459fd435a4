//! What a run asks of a cluster. The network is behind these traits, so a build can leave it out.

use std::sync::Arc;

use base::{Cancel, Result};
use evolve::Genes;

use crate::config::TrainConfig;
use crate::migrant::Migrant;
use crate::trainer::Trainer;

/// A cluster that a run may join.
pub trait Cluster {
    /// Waits for the cluster, and fails if it cannot be used. Unless it is given a name, the run keeps any that it had.
    fn join(&self, config: &TrainConfig) -> Result<Box<dyn Node>>;
}

/// A run's place in a cluster.
pub trait Node: Send {
    fn name(&self) -> &str;

    /// The cluster's address, without any secret.
    fn address(&self) -> &str;

    /// Is called once, before the first generation of a session.
    fn begin(&mut self, trainer: &mut Trainer<'_>, log: &mut dyn MigrationLog);

    /// Sends and takes in migrants and pools learning, between two generations.
    fn trade(&mut self, trainer: &mut Trainer<'_>, log: &mut dyn MigrationLog, cancel: &Cancel)
    -> Result<()>;

    /// Sends the run's champion, and gives it a moment to leave.
    fn leave(
        &mut self,
        trainer: &mut Trainer<'_>,
        champion: Arc<Genes>,
        log: &mut dyn MigrationLog,
    ) -> Result<()>;
}

/// Where a node records its migrants and reports its troubles.
pub trait MigrationLog {
    /// Whether a migrant with the same genes has been recorded.
    fn has(&self, migrant: &Migrant) -> Result<bool>;

    fn sent(&mut self, migrant: Migrant);

    fn received(&mut self, migrant: Migrant);

    /// Counts a migrant, or commons, that did not fit the run.
    fn dropped(&mut self);

    fn note(&mut self, line: &str);

    fn warn(&mut self, warning: &str);
}
