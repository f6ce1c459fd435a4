//! A node's dealings with its cluster, between generations. Unlike the rest of a run, they go by the clock.

use std::time::{Duration, Instant};

use base::{Cancel, Result};

use super::store::Journal;
use super::{Breeder, Setup, Store, Watcher};
use crate::cluster::{Link, Migrant, News};

const SHORTEST_INTERVAL: Duration = Duration::from_secs(2);
/// Larger genomes are sent less often, to keep within this many bytes a second.
const BANDWIDTH: f64 = 200e3;
/// Migrants wait while testing them has taken more than this share of the time.
const TESTING_SHARE: f64 = 0.01;
const MOST_WAITING: usize = 4;

pub struct Port {
    link: Link,
    next_departure: Instant,
    next_test: Instant,
    departures: usize,
    /// The newest from each of the latest origins, the very newest last.
    waiting: Vec<Migrant>,
}

impl Port {
    pub fn new(link: Link, breeder: &mut Breeder<'_>) -> Self {
        breeder.number_births_after(link.ticket);
        Self {
            link,
            next_departure: Instant::now() + SHORTEST_INTERVAL / 2,
            next_test: Instant::now(),
            departures: 0,
            waiting: Vec::new(),
        }
    }

    pub fn trade(
        &mut self,
        breeder: &mut Breeder<'_>,
        store: &Store,
        journal: &mut Journal,
        watcher: &mut dyn Watcher,
        cancel: &Cancel,
    ) -> Result<()> {
        let news = self.link.news().collect();
        self.take_in(news, breeder.setup, store, journal, watcher)?;
        let began = Instant::now();
        if began >= self.next_test && !self.waiting.is_empty() {
            self.waiting.pop().map(|migrant| breeder.welcome(&migrant, cancel)).transpose()?;
            self.next_test = began + began.elapsed().div_f64(TESTING_SHARE);
        }
        if began >= self.next_departure {
            let migrant = breeder.emigrant(self.departures, None);
            let bytes = 4 * (migrant.genes.reals.len() + migrant.genes.code.len());
            self.next_departure =
                began + Duration::from_secs_f64(bytes as f64 / BANDWIDTH).max(SHORTEST_INTERVAL);
            self.departures += 1;
            self.dispatch(migrant, journal);
        }
        Ok(())
    }

    pub fn dispatch(&self, migrant: Migrant, journal: &mut Journal) {
        self.link.send(migrant.clone());
        journal.migrants.push((migrant, false));
    }

    pub fn close(
        mut self,
        setup: &Setup,
        store: &Store,
        journal: &mut Journal,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        let news = self.link.flush();
        self.take_in(news, setup, store, journal, watcher)
    }

    fn take_in(
        &mut self,
        news: Vec<News>,
        setup: &Setup,
        store: &Store,
        journal: &mut Journal,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        for item in news {
            match item {
                News::Migrant(migrant) if setup.species.admits(&migrant.genes) => {
                    let content = migrant.content();
                    if store.has_migrant(content)?
                        || journal.migrants.iter().any(|(known, _)| known.content() == content)
                    {
                        continue;
                    }
                    self.waiting.retain(|earlier| earlier.origin() != migrant.origin());
                    self.waiting.drain(..self.waiting.len().saturating_sub(MOST_WAITING - 1));
                    self.waiting.push(migrant.clone());
                    journal.migrants.push((migrant, true));
                }
                News::Migrant(_) | News::Unfit => journal.dropped += 1,
                News::Warning(warning) => watcher.warn(&warning),
                News::Note(note) => watcher.note(&note),
                News::CaughtUp => {}
            }
        }
        Ok(())
    }
}
