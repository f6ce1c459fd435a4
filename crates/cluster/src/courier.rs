//! What the network's thread does: it carries migrants and contributions, and tells the run what came of them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use async_nats::Client;
use async_nats::connection::State;
use async_nats::jetstream::stream::Stream;
use tokio::sync::mpsc::{Receiver, Sender};
use tokio::time::{sleep, timeout};
use train::Migrant;
use train::pooling::Contribution;

use crate::commons::{CommonsStream, Receipt};
use crate::migrants::{Arrival, Migrants};
use crate::pace;
use crate::server::{Answer, Failure};

pub const POLL: Duration = Duration::from_millis(500);
/// Even for the largest migrants on a slow line, a round that takes longer than this has hung.
const MAX_ROUND_TIME: Duration = Duration::from_secs(120);
/// A node that joins reads this many migrants without a pause.
const FIRST_MIGRANTS: usize = 3;
/// It reads a little sooner than it sends, so as to keep up with one other node.
const HASTE: f64 = 0.9;

/// What the network's thread tells the run.
pub enum News {
    Arrival(Arrival),
    /// What came of the last contribution.
    Pooled(Answer<Receipt>),
    /// The server has gone away, or has refused something that it did before.
    Trouble(Failure),
    IsBack,
}

/// The newest migrant that the server has not confirmed, with the commons that hold its learning.
pub type Outbox = Arc<Mutex<Option<(Migrant, Option<u64>)>>>;

pub fn lock(outbox: &Outbox) -> MutexGuard<'_, Option<(Migrant, Option<u64>)>> {
    outbox.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_connected(client: &Client) -> Answer<()> {
    (client.connection_state() == State::Connected)
        .then_some(())
        .ok_or_else(|| Failure::silent("it is not connected"))
}

/// Makes each contribution that the run leaves.
pub async fn pool(
    mut commons: CommonsStream,
    client: &Client,
    mut contributions: Receiver<Contribution>,
    news: &Sender<News>,
) {
    while let Some(contribution) = contributions.recv().await {
        let attempt = async {
            is_connected(client)?;
            commons.contribute(&contribution).await
        };
        // If the run has ended, so does this loop.
        let _ = news.send(News::Pooled(attempt.await)).await;
    }
}

/// Sends and reads migrants. It tells the run whenever the server goes away or comes back.
pub async fn migrate(migrants: Migrants, outbox: &Outbox, news: &Sender<News>) {
    let began = Instant::now();
    let mut courier = Courier { migrants, outbox, news, began, next_read: began, read: 0 };
    let mut was_working = true;
    while !news.is_closed() {
        let outcome =
            timeout(MAX_ROUND_TIME, courier.round()).await.unwrap_or_else(|late| Err(Failure::silent(late)));
        if outcome.is_ok() != was_working {
            was_working = outcome.is_ok();
            let _ = news.send(outcome.map_or_else(News::Trouble, |()| News::IsBack)).await;
        }
        sleep(POLL).await;
    }
}

struct Courier<'a> {
    migrants: Migrants,
    outbox: &'a Outbox,
    news: &'a Sender<News>,
    began: Instant,
    next_read: Instant,
    /// How many migrants it has read.
    read: usize,
}

impl Courier<'_> {
    /// Reads a migrant if it is time to, and sends the one that waits.
    async fn round(&mut self) -> Answer<()> {
        is_connected(&self.migrants.channel.client)?;
        let stream = self.migrants.open().await?;
        if Instant::now() >= self.next_read {
            self.receive(&stream).await?;
        }
        let Some((migrant, pooling)) = lock(self.outbox).clone() else { return Ok(()) };
        match self.migrants.send(&stream, &migrant, pooling).await {
            // The next may be smaller, or there may be room by then.
            Err(refusal @ Failure::Refused(_)) => drop(self.news.send(News::Trouble(refusal)).await),
            outcome => outcome?,
        }
        lock(self.outbox).take_if(|(waiting, _)| Arc::ptr_eq(&waiting.genes, &migrant.genes));
        Ok(())
    }

    async fn receive(&mut self, stream: &Stream) -> Answer<()> {
        self.migrants.skip_backlog(stream).await?;
        // What there is no room for stays on the server until there is.
        for _ in 0..self.news.capacity() {
            let Some(arrival) = self.migrants.receive(stream).await? else { break };
            if let Arrival::Migrant { bytes, .. } = arrival {
                self.read += 1;
                if self.read >= FIRST_MIGRANTS {
                    let interval = pace::between_migrants(bytes, self.began.elapsed()).mul_f64(HASTE);
                    // Up to one poll is lost in waiting for the next, and is made up.
                    self.next_read = self.next_read.max(Instant::now() - POLL) + interval;
                }
            }
            let _ = self.news.send(News::Arrival(arrival)).await;
            if Instant::now() < self.next_read {
                break;
            }
        }
        Ok(())
    }
}
