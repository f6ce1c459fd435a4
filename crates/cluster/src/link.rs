//! Connecting to the server, and a run's end of the network's thread.

use std::sync::Arc;
use std::time::Instant;

use async_nats::Client;
use base::{Error, Result, parallel};
use genomes::Representation;
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::time::{sleep, timeout};
use train::Migrant;
use train::pooling::Contribution;

use crate::address::{Address, TIMEOUT};
use crate::commons::CommonsStream;
use crate::courier::{News, Outbox, POLL, lock, migrate, pool};
use crate::migrants::{Arrival, Migrants};
use crate::names;
use crate::server::{Answer, Failure};

const MAX_NEWS: usize = 16;

/// A connection that has a ticket, before it has a thread.
pub struct Connection {
    runtime: Runtime,
    client: Client,
    migrants: Migrants,
}

impl Connection {
    /// Waits for the server, and fails if it cannot be used. The node gets another name if this one is taken.
    pub fn open(address: &Address, node: &str, compatibility_hash: u64) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| cannot_use(address, &Failure::silent(error)))?;
        let (client, migrants) = runtime.block_on(async {
            let options = address.options().await?;
            let connect = async {
                let client = options.connect(&address.servers).await.map_err(Failure::silent)?;
                let mut migrants = Migrants::new(&client, compatibility_hash, node);
                enrol(&mut migrants).await?;
                Ok((client, migrants))
            };
            let outcome = timeout(2 * TIMEOUT * address.servers.len() as u32, connect).await;
            let named = async {
                let (client, mut migrants) =
                    outcome.unwrap_or_else(|_| Err(Failure::silent("it does not answer")))?;
                migrants.node = names::claim(&client, compatibility_hash, node, migrants.ticket).await?;
                Ok((client, migrants))
            };
            named.await.map_err(|failure| cannot_use(address, &failure))
        })?;
        Ok(Self { runtime, client, migrants })
    }

    /// Every migrant that the server holds now.
    pub fn all_migrants(mut self, address: &Address) -> Result<Vec<Migrant>> {
        let read = async {
            let stream = self.migrants.open().await?;
            let mut migrants = Vec::new();
            while let Some(arrival) = self.migrants.receive(&stream).await? {
                if let Arrival::Migrant { migrant, .. } = arrival {
                    migrants.push(migrant);
                }
            }
            Ok(migrants)
        };
        self.runtime.block_on(read).map_err(|failure| cannot_use(address, &failure))
    }

    /// Starts the network's thread. `commons` has the key of those that the run pools with, if it does.
    pub fn start(self, commons: Option<(u64, Arc<dyn Representation>)>) -> Result<Link> {
        let Self { runtime, client, migrants } = self;
        let (news, inbox) = channel(MAX_NEWS);
        let (contributions, to_contribute) = channel(1);
        let outbox = Outbox::default();
        let link = Link {
            name: migrants.node.clone(),
            ticket: migrants.ticket,
            outbox: outbox.clone(),
            contributions,
            inbox,
        };
        // A merge forks, and its jobs must not queue behind a generation's.
        parallel::thread_pool(1)?.spawn(move || {
            runtime.block_on(async {
                let ticket = migrants.ticket;
                let pooling = async {
                    let Some((key, representation)) = commons else { return };
                    pool(
                        CommonsStream::new(&client, key, ticket, representation),
                        &client,
                        to_contribute,
                        &news,
                    )
                    .await;
                };
                futures_util::future::join(migrate(migrants, &outbox, &news), pooling).await;
            });
        });
        Ok(link)
    }
}

fn cannot_use(address: &Address, failure: &Failure) -> Error {
    let mend = match failure {
        Failure::Refused(_) => "Give the account more room, or remove streams that it no longer needs",
        Failure::Silent(_) => {
            "Is `nats-server -js` running there, and is the login right? `resume --alone` goes on without it"
        }
    };
    Error::fault(format!("cannot use the cluster at {}: {}. {mend}", address.public, failure.reason()))
}

/// The run's end of the network's thread, which ends when this is dropped.
pub struct Link {
    pub name: String,
    /// A number that no other session of any node has.
    pub ticket: u64,
    outbox: Outbox,
    contributions: Sender<Contribution>,
    inbox: Receiver<News>,
}

impl Link {
    /// Leaves a migrant to be sent, in place of any that still waits.
    pub fn send(&self, migrant: Migrant, pooling: Option<u64>) {
        *lock(&self.outbox) = Some((migrant, pooling));
    }

    /// Leaves a contribution to be made. The last must have had its [`News::Pooled`].
    pub fn contribute(&self, contribution: Contribution) {
        // The thread lives as long as this does, and has taken the last one.
        let _ = self.contributions.try_send(contribution);
    }

    /// The news that has come so far, without waiting.
    pub fn news(&mut self) -> Vec<News> {
        std::iter::from_fn(|| self.inbox.try_recv().ok()).take(4 * MAX_NEWS).collect()
    }

    /// Gives the last migrant a moment to leave, and any contribution to be made. Returns what comes meanwhile.
    pub fn flush(&mut self, mut is_contributing: bool) -> Vec<News> {
        let deadline = Instant::now() + TIMEOUT / 2;
        let mut news = Vec::new();
        while (is_contributing || lock(&self.outbox).is_some()) && Instant::now() < deadline {
            std::thread::sleep(POLL / 20);
            news.extend(self.news());
            is_contributing &= !news.iter().any(|item| matches!(item, News::Pooled(_)));
        }
        news
    }
}

/// Opens the stream and takes a ticket, with retries.
///
/// Nodes that start together race to create the stream, and the server refuses the loser for a moment.
async fn enrol(migrants: &mut Migrants) -> Answer<()> {
    let deadline = Instant::now() + TIMEOUT / 2;
    loop {
        let attempt = async {
            migrants.open().await?;
            migrants.take_ticket().await
        };
        match attempt.await {
            Err(_) if Instant::now() < deadline => sleep(POLL / 5).await,
            outcome => return outcome,
        }
    }
}
