//! How migrants lie in a JetStream stream.
//!
//! Kindred runs share one stream. A migrant goes in parts that fit the server's limit, and then a head that
//! lists them. The stream keeps only the last few messages of each subject, so it never grows with time. A
//! reader keeps its own place, so the server holds nothing for it and repeats nothing to it.

use std::time::Duration;

use async_nats::jetstream::stream::{Config, RawMessageErrorKind, Stream};
use async_nats::jetstream::{self, Context};
use async_nats::{Client, Error};
use serde::{Deserialize, Serialize};

use super::Migrant;

const KEPT_FOR_EACH_NODE: i64 = 3;
const KEPT_FOR: Duration = Duration::from_secs(7 * 86_400);
const LARGEST_PART: usize = 512 << 10;
/// The largest network has 2^24 weights of four bytes.
const LARGEST_MIGRANT: usize = 65 << 20;

#[derive(Serialize, Deserialize)]
struct Head {
    /// Their sequence numbers.
    parts: Vec<u64>,
}

pub enum Arrival {
    Migrant(Migrant),
    /// Malformed, oversized or foreign.
    Unfit,
    /// Our own, or replaced by a newer one before it was read.
    Passed,
}

pub struct Wire {
    pub client: Client,
    context: Context,
    kinship: u64,
    node: String,
    /// The sequence number to read on from.
    place: u64,
}

impl Wire {
    pub fn new(client: Client, kinship: u64, node: &str) -> Self {
        Self { context: jetstream::new(client.clone()), client, kinship, node: node.to_owned(), place: 1 }
    }

    fn subject(&self, rest: &str) -> String {
        format!("playbreed.{:016x}.{rest}", self.kinship)
    }

    /// A server that has lost its disk gets the stream again, and is read from its beginning.
    pub async fn open(&mut self) -> Result<Stream, Error> {
        let config = Config {
            name: format!("PLAYBREED_{:016x}", self.kinship),
            subjects: vec![self.subject(">")],
            max_messages_per_subject: KEPT_FOR_EACH_NODE,
            max_age: KEPT_FOR,
            ..Config::default()
        };
        let stream = self.context.get_or_create_stream(config).await?;
        if stream.cached_info().state.last_sequence + 1 < self.place {
            self.place = 1;
        }
        Ok(stream)
    }

    async fn publish(&self, rest: &str, bytes: Vec<u8>) -> Result<u64, Error> {
        Ok(self.context.publish(self.subject(rest), bytes.into()).await?.await?.sequence)
    }

    /// A number that no other node gets, nor this one again.
    pub async fn take_ticket(&self) -> Result<u64, Error> {
        self.publish("joined", self.node.clone().into_bytes()).await
    }

    pub async fn send(&self, migrant: &Migrant) -> Result<(), Error> {
        // Parts come back in base 64, with a wrapper.
        let size = LARGEST_PART.min(self.client.server_info().max_payload / 2).max(256);
        let mut parts = Vec::new();
        for (index, part) in rmp_serde::to_vec_named(migrant)?.chunks(size).enumerate() {
            parts.push(self.publish(&format!("part.{}.{index}", self.node), part.to_vec()).await?);
        }
        self.publish(&format!("head.{}", self.node), serde_json::to_vec(&Head { parts })?).await.map(drop)
    }

    /// The next head's migrant, or nothing when there is no more news.
    pub async fn receive(&mut self, stream: &Stream) -> Result<Option<Arrival>, Error> {
        let message = match stream.get_first_raw_message_by_subject(self.subject("head.*"), self.place).await
        {
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => return Ok(None),
            message => message?,
        };
        let arrival = match serde_json::from_slice::<Head>(&message.payload) {
            _ if *message.subject == self.subject(&format!("head.{}", self.node)) => Arrival::Passed,
            Ok(head) if head.parts.len() <= 4096 => self.gather(stream, &head).await?,
            _ => Arrival::Unfit,
        };
        self.place = message.sequence + 1;
        Ok(Some(arrival))
    }

    async fn gather(&self, stream: &Stream, head: &Head) -> Result<Arrival, Error> {
        let mut bytes = Vec::new();
        for &part in &head.parts {
            match stream.get_raw_message(part).await {
                Ok(part) if bytes.len() + part.payload.len() > LARGEST_MIGRANT => return Ok(Arrival::Unfit),
                Ok(part) => bytes.extend(part.payload),
                Err(error) => match error.kind() {
                    RawMessageErrorKind::NoMessageFound => return Ok(Arrival::Passed),
                    RawMessageErrorKind::JetStream(_) => return Ok(Arrival::Unfit),
                    _ => return Err(error.into()),
                },
            }
        }
        Ok(Migrant::unpack(&bytes, self.kinship).map_or(Arrival::Unfit, Arrival::Migrant))
    }
}
