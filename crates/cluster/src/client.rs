//! A node's dealings with its cluster, between generations. Unlike the rest of a run, they go by the clock.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base::{Cancel, Result};
use evolve::Genes;
use train::{Cluster, Migrant, MigrationLog, Node, TrainConfig, Trainer};

use crate::address::{Address, node_name};
use crate::commons::Receipt;
use crate::contributor::Contributor;
use crate::courier::News;
use crate::link::{Connection, Link};
use crate::migrants::Arrival;
use crate::pace;
use crate::server::{Answer, Failure};

/// The first migrant leaves after this long.
const FIRST_DEPARTURE: Duration = Duration::from_secs(1);
/// Migrants wait while testing them has taken more than this share of the time.
const MAX_TESTING_SHARE: f64 = 0.01;
/// How many immigrants may wait to be tested. Older ones give way.
const MAX_WAITING: usize = 4;

/// The cluster that a run is to join, and under what name.
pub struct Membership {
    pub address: Address,
    pub node: Option<String>,
}

impl Cluster for Membership {
    fn join(&self, config: &TrainConfig) -> Result<Box<dyn Node>> {
        let wanted = match (&self.node, &config.node) {
            (None, Some(last)) => last.to_string(),
            (given, _) => node_name(given.as_deref())?,
        };
        let compatibility_hash = config.compatibility_hash();
        let key = config.pooling.map(|pooling| base::mix(compatibility_hash, pooling));
        let connection = Connection::open(&self.address, &wanted, compatibility_hash)?;
        let link = connection.start(key.map(|key| (key, config.representation.clone())))?;
        let now = Instant::now();
        Ok(Box::new(MigrationClient {
            warning_of_name: (link.name != wanted).then(|| {
                format!("a node called `{wanted}` is already running, so this one is called `{}`. Give each its own --node", link.name)
            }),
            link,
            address: self.address.public.clone(),
            began: now,
            next_departure: now,
            next_test: now,
            departures: 0,
            waiting: Vec::new(),
            contributor: key.map(Contributor::new),
            warnings: HashSet::new(),
        }))
    }
}

/// The latest migrant of every island that has this compatibility hash.
pub fn latest_migrants(address: &Address, compatibility_hash: u64) -> Result<Vec<Migrant>> {
    Connection::open(address, &node_name(None)?, compatibility_hash)?.all_migrants(address)
}

/// A run's place in a cluster: when it next sends a migrant, and which it has yet to test.
struct MigrationClient {
    link: Link,
    address: String,
    warning_of_name: Option<String>,
    began: Instant,
    next_departure: Instant,
    next_test: Instant,
    departures: usize,
    /// The newest migrant from each of the latest origins, the very newest last.
    waiting: Vec<Migrant>,
    /// Present for a learner that pools.
    contributor: Option<Contributor>,
    /// Those that are given only once.
    warnings: HashSet<String>,
}

impl Node for MigrationClient {
    fn name(&self) -> &str {
        &self.link.name
    }

    fn address(&self) -> &str {
        &self.address
    }

    fn begin(&mut self, trainer: &mut Trainer<'_>, log: &mut dyn MigrationLog) {
        trainer.number_births_after(self.link.ticket);
        self.began = Instant::now();
        self.next_departure = self.began + FIRST_DEPARTURE;
        log.note(&format!("This is the node `{}` of the cluster at {}.", self.link.name, self.address));
        if let Some(warning) = self.warning_of_name.take() {
            log.warn(&warning);
        }
    }

    fn trade(
        &mut self,
        trainer: &mut Trainer<'_>,
        log: &mut dyn MigrationLog,
        cancel: &Cancel,
    ) -> Result<()> {
        for item in self.link.news() {
            match item {
                News::Pooled(answer) => self.take_receipt(answer, trainer, log, cancel)?,
                item => self.take_in(item, trainer, log)?,
            }
        }
        let now = Instant::now();
        // Adopting a migrant would pull the ground from under a contribution.
        if now >= self.next_test
            && !self.is_contributing()
            && let Some(migrant) = self.waiting.pop()
        {
            trainer.immigrate(&migrant, cancel)?;
            self.next_test = now + now.elapsed().div_f64(MAX_TESTING_SHARE);
        }
        if now >= self.next_departure {
            let migrant = trainer.emigrant(self.departures, None);
            self.next_departure = now + pace::between_migrants(migrant.bytes(), self.began.elapsed());
            self.departures += 1;
            self.send(migrant, log);
        }
        if let Some(contribution) =
            self.contributor.as_mut().and_then(|own| own.offer(trainer, self.link.ticket))
        {
            self.link.contribute(contribution);
        }
        Ok(())
    }

    fn leave(
        &mut self,
        trainer: &mut Trainer<'_>,
        champion: Arc<Genes>,
        log: &mut dyn MigrationLog,
    ) -> Result<()> {
        self.send(trainer.emigrant(0, Some(champion)), log);
        // A node that left while it held the commons would keep the others waiting.
        self.link
            .flush(self.is_contributing())
            .into_iter()
            .try_for_each(|item| self.take_in(item, trainer, log))
    }
}

impl MigrationClient {
    /// The key of the commons that hold this node's learning.
    fn commons(&self) -> Option<u64> {
        self.contributor.as_ref().and_then(Contributor::commons)
    }

    fn is_contributing(&self) -> bool {
        self.contributor.as_ref().is_some_and(Contributor::is_waiting)
    }

    fn send(&self, migrant: Migrant, log: &mut dyn MigrationLog) {
        self.link.send(migrant.clone(), self.commons());
        log.sent(migrant);
    }

    fn warn_once(&mut self, warning: String, log: &mut dyn MigrationLog) {
        if !self.warnings.contains(&warning) {
            log.warn(&warning);
            self.warnings.insert(warning);
        }
    }

    fn take_receipt(
        &mut self,
        answer: Answer<Receipt>,
        trainer: &mut Trainer<'_>,
        log: &mut dyn MigrationLog,
        cancel: &Cancel,
    ) -> Result<()> {
        if let Err(Failure::Refused(reason)) = &answer {
            let warning = format!(
                "the cluster at {} will not store the pooled weights: {reason}. Give it more room. Until then this node learns alone, and takes in migrants",
                self.address
            );
            self.warn_once(warning, log);
        }
        let Some(contributor) = &mut self.contributor else { return Ok(()) };
        contributor.take_receipt(answer, self.began.elapsed(), trainer, log, cancel)
    }

    /// Logs a piece of news, and queues a migrant that is new and that the genome admits.
    fn take_in(&mut self, item: News, trainer: &Trainer<'_>, log: &mut dyn MigrationLog) -> Result<()> {
        let address = &self.address;
        match item {
            News::Arrival(Arrival::Migrant { migrant, pooling, is_namesake, .. })
                if trainer.config.representation.admits(&migrant.genes) =>
            {
                if is_namesake {
                    let warning =
                        format!("another node is called `{}` too. Give each its own --node", self.link.name);
                    self.warn_once(warning, log);
                }
                if log.has(&migrant)? {
                    return Ok(());
                }
                // What a node of the same commons has learned is in those already.
                if pooling.is_none() || pooling != self.commons() {
                    self.waiting.retain(|earlier| earlier.origin() != migrant.origin());
                    self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING - 1));
                    self.waiting.push(migrant.clone());
                }
                log.received(migrant);
            }
            News::Arrival(Arrival::Migrant { .. } | Arrival::Unfit) => log.dropped(),
            News::Arrival(Arrival::Skipped) | News::Pooled(_) => {}
            News::Trouble(Failure::Refused(reason)) => {
                let warning = format!(
                    "the cluster at {address} will not store this node's migrants: {reason}. Give it more room. Until then this node only receives"
                );
                self.warn_once(warning, log);
            }
            News::Trouble(Failure::Silent(_)) => {
                log.warn(&format!(
                    "the cluster at {address} does not answer; breeding goes on alone until it does"
                ));
            }
            News::IsBack => log.note(&format!("The cluster at {address} is back.")),
        }
        Ok(())
    }
}
