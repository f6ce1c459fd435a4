//! The network's thread, and a run's end of it.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use async_nats::connection::State;
use base::{Error, Result};
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::time::{sleep, timeout};

use super::address::TIMEOUT;
use super::wire::{Arrival, Wire};
use super::{Address, Migrant};

const POLL: Duration = Duration::from_millis(500);
/// Even for the largest migrants on a slow line, a round that takes longer than this has hung.
const LONGEST_ROUND: Duration = Duration::from_secs(120);
const MOST_READ_IN_A_ROUND: usize = 16;

pub enum News {
    Migrant(Migrant),
    Unfit,
    /// All that the server held has been passed on.
    CaughtUp,
    Warning(String),
    Note(String),
}

/// The newest migrant that the server has not confirmed. A newer one takes its place.
type Outbox = Arc<Mutex<Option<Migrant>>>;

pub struct Link {
    /// No other sitting of any node has the same.
    pub ticket: u64,
    outbox: Outbox,
    inbox: Receiver<News>,
}

fn peek(outbox: &Outbox) -> Option<Migrant> {
    outbox.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

impl Link {
    /// Waits for the server, and fails if it cannot be used.
    pub fn join(address: &Address, node: &str, kinship: u64) -> Result<Self> {
        let failure = |reason: &dyn std::fmt::Display| {
            Error::fault(format!(
                "cannot use the cluster at {}: {reason}. Is `nats-server -js` running there, and is the login right?",
                address.public
            ))
        };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|error| failure(&error))?;
        let (wire, ticket) = runtime.block_on(async {
            let options = address.options().await?;
            let connect = async {
                let mut wire = Wire::new(options.connect(&address.public).await?, kinship, node);
                enrol(&mut wire).await.map(|ticket| (wire, ticket))
            };
            timeout(2 * TIMEOUT, connect)
                .await
                .map_err(|_| failure(&"it does not answer"))?
                .map_err(|error| failure(&error))
        })?;
        let ((news, inbox), outbox, public) =
            (channel(MOST_READ_IN_A_ROUND), Outbox::default(), address.public.clone());
        let shared = outbox.clone();
        std::thread::spawn(move || runtime.block_on(serve(wire, &shared, &news, &public)));
        Ok(Self { ticket, outbox, inbox })
    }

    pub fn send(&self, migrant: Migrant) {
        *self.outbox.lock().unwrap_or_else(PoisonError::into_inner) = Some(migrant);
    }

    /// What has come so far.
    pub fn news(&mut self) -> impl Iterator<Item = News> {
        std::iter::from_fn(|| self.inbox.try_recv().ok()).take(4 * MOST_READ_IN_A_ROUND)
    }

    /// Gives the last migrant a moment to leave, and returns what comes meanwhile.
    pub fn flush(&mut self) -> Vec<News> {
        let (deadline, mut news) = (Instant::now() + TIMEOUT / 2, Vec::new());
        while peek(&self.outbox).is_some() && Instant::now() < deadline {
            news.extend(self.news());
            std::thread::sleep(POLL / 20);
        }
        news
    }

    /// Waits for every migrant that the server holds now.
    pub fn catch_up(&mut self) -> Result<Vec<Migrant>> {
        let mut migrants = Vec::new();
        loop {
            match self.inbox.blocking_recv() {
                Some(News::Migrant(migrant)) => migrants.push(migrant),
                Some(News::Unfit | News::Note(_)) => {}
                Some(News::Warning(warning)) => return Err(Error::fault(warning)),
                Some(News::CaughtUp) | None => return Ok(migrants),
            }
        }
    }
}

/// Nodes that start together race to create the stream, and the server refuses the loser for a moment.
async fn enrol(wire: &mut Wire) -> Result<u64, async_nats::Error> {
    let deadline = Instant::now() + TIMEOUT / 2;
    loop {
        let attempt = async {
            wire.open().await?;
            wire.take_ticket().await
        };
        match attempt.await {
            Err(_) if Instant::now() < deadline => sleep(POLL / 5).await,
            outcome => return outcome,
        }
    }
}

async fn serve(mut wire: Wire, outbox: &Outbox, news: &Sender<News>, address: &str) {
    let mut was_working = true;
    while !news.is_closed() {
        let is_connected = wire.client.connection_state() == State::Connected;
        let is_working = is_connected
            && matches!(timeout(LONGEST_ROUND, exchange(&mut wire, outbox, news)).await, Ok(Ok(())));
        if is_working != std::mem::replace(&mut was_working, is_working) {
            let change = match is_working {
                true => News::Note(format!("The cluster at {address} is back.")),
                false => News::Warning(format!(
                    "the cluster at {address} does not answer; breeding goes on alone until it does"
                )),
            };
            // If the run has ended, so does this loop.
            let _ = news.send(change).await;
        }
        sleep(POLL).await;
    }
}

async fn exchange(wire: &mut Wire, outbox: &Outbox, news: &Sender<News>) -> Result<(), async_nats::Error> {
    let stream = wire.open().await?;
    if let Some(migrant) = peek(outbox) {
        wire.send(&migrant).await?;
        outbox
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take_if(|waiting| Arc::ptr_eq(&waiting.genes, &migrant.genes));
    }
    // What there is no room for stays on the server until there is.
    for _ in 0..news.capacity() {
        match wire.receive(&stream).await? {
            Some(Arrival::Migrant(migrant)) => news.send(News::Migrant(migrant)).await?,
            Some(Arrival::Unfit) => news.send(News::Unfit).await?,
            Some(Arrival::Passed) => {}
            None => return Ok(news.send(News::CaughtUp).await?),
        }
    }
    Ok(())
}
