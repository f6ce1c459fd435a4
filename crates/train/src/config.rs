//! Everything that decides what training does, but for when it stops.

use std::any::Any;
use std::sync::Arc;

use base::Stream;
use evolve::{Genes, Method, Name};
use genomes::{Model, PlayerFile, Representation};
use search::{Agent, Lookahead};

use crate::checksum::checksum;
use crate::game_objective::search_trial::SearchTrial;
use crate::objective::Objective;
use crate::settings::{Migration, Restarts, Validation};

/// The host of a run that is in no cluster.
const LOCAL_HOST: &str = "local";

pub struct TrainConfig {
    pub seed: u64,
    /// The run's name in a cluster, which also gives it random streams of its own.
    pub node: Option<Arc<str>>,
    /// Whether it is in that cluster now. It keeps its name when it goes on alone.
    pub is_in_cluster: bool,
    pub objective: Box<dyn Objective>,
    /// The name of the representation's kind.
    pub kind: &'static str,
    pub representation: Arc<dyn Representation>,
    pub method: Method,
    pub lookahead: Lookahead,
    pub validation: Validation,
    pub restarts: Restarts,
    pub migration: Migration,
    /// For a learner that pools, a hash that is equal for the runs that it can pool with.
    pub pooling: Option<u64>,
    /// Taken from the fitness for each unit of a genome's size.
    pub size_penalty: f64,
    /// Whether candidates with the same genes share the mean of their fitness.
    pub pools_identical: bool,
}

impl TrainConfig {
    /// The random stream for one purpose. Its parts are by generation.
    pub fn stream(&self, purpose: &str) -> Stream {
        Stream::new(self.seed).purpose(self.node.as_deref().unwrap_or_default()).purpose(purpose)
    }

    /// The host in the names of the individuals that are born here.
    pub(crate) fn host(&self) -> Arc<str> {
        self.node.clone().unwrap_or_else(|| LOCAL_HOST.into())
    }

    /// What the names of an island's tuples begin with. They travel with the weights, so in a cluster they have a host.
    pub(crate) fn island_name(&self, island: u32) -> String {
        self.node.as_ref().map_or(island.to_string(), |node| format!("{node}.{island}"))
    }

    /// A name as the run's ancestry has it: without its host, if it was born here.
    pub fn written(&self, name: &Name) -> String {
        let is_local = *name.host == *LOCAL_HOST || Some(&name.host) == self.node.as_ref();
        if is_local { name.without_host() } else { name.to_string() }
    }

    /// A hash that is equal for runs that can trade genes: the same objective and the same shape of genome.
    pub fn compatibility_hash(&self) -> u64 {
        let kind = serde_json::Value::from(self.kind);
        let text = format!("{}{kind}{}", self.objective.identity(), self.representation.shape());
        checksum(text.as_bytes())
    }

    /// Whether its islands pool with one another directly. In a cluster each pools with the cluster instead.
    pub(crate) fn pools_its_islands(&self) -> bool {
        let Migration { islands, every, .. } = self.migration;
        self.pooling.is_some() && islands > 1 && every != Some(0) && !self.is_in_cluster
    }

    /// Whether its islands pool with other nodes, which go on learning while one of its generations lasts.
    pub(crate) fn pools_with_nodes(&self) -> bool {
        self.pooling.is_some() && self.is_in_cluster
    }

    /// The objective, if it is a `T`.
    pub fn objective_as<T: Objective>(&self) -> Option<&T> {
        (&*self.objective as &dyn Any).downcast_ref()
    }

    pub fn model(&self, genes: &Genes) -> Arc<dyn Model> {
        self.representation.express(genes)
    }

    /// Genes as an agent, under the run's settings of search.
    pub fn agent(&self, genes: &Genes) -> Agent {
        self.objective.limit(genomes::agent(&self.model(genes), self.lookahead))
    }

    /// A player file that thinks with the search that a trial chose.
    pub fn tried_player_file(&self, genes: &Genes, trial: Option<&SearchTrial>) -> PlayerFile {
        let mut file = self.player_file(genes);
        file.search = trial.map(|trial| trial.method).unwrap_or_default();
        file
    }

    pub fn player_file(&self, genes: &Genes) -> PlayerFile {
        let model = self.model(genes);
        let mut file =
            PlayerFile::new(&*model, self.objective.description(), self.lookahead).of_lineage(&genes.lineage);
        file.fitting = self.objective.fitting(&model);
        file
    }
}
