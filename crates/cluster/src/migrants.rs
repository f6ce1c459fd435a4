//! How migrants lie in a JetStream stream, which nodes of the first release share.
//!
//! A migrant goes in parts that fit the server's limit, and then a head that lists them. A reader keeps its own place,
//! so the server holds nothing for it and repeats nothing to it.

use async_nats::Client;
use async_nats::jetstream::stream::{RawMessageErrorKind, Stream};
use serde::{Deserialize, Serialize};
use train::Migrant;

use crate::address::is_node_name;
use crate::server::{Answer, Channel, Failure, MAX_BYTES, MAX_PARTS, delete};

/// A node reads no migrant that has about this many after it.
const MAX_BACKLOG: u64 = 6;

/// The message that announces a migrant. The first release has only `parts`.
#[derive(Serialize, Deserialize)]
struct Head {
    /// The sequence numbers of the migrant's parts.
    parts: Vec<u64>,
    /// The ticket of its sender's session.
    #[serde(default)]
    session: Option<u64>,
    /// The commons that its sender has added its learning to.
    #[serde(default)]
    pooling: Option<u64>,
}

/// What a head turned out to announce.
pub enum Arrival {
    Migrant {
        migrant: Migrant,
        bytes: usize,
        pooling: Option<u64>,
        is_namesake: bool,
    },
    /// A message that is malformed, oversized or foreign.
    Unfit,
    /// This node's own migrant, or one replaced by a newer one before it was read.
    Skipped,
}

/// One node's place in the stream.
pub struct Migrants {
    pub channel: Channel,
    compatibility_hash: u64,
    pub node: String,
    /// A number that no other session of any node has.
    pub ticket: u64,
    /// The sequence number to read on from.
    place: u64,
}

impl Migrants {
    pub fn new(client: &Client, compatibility_hash: u64, node: &str) -> Self {
        let channel = Channel::new(client, format!("playbreed.{compatibility_hash:016x}"));
        Self { channel, compatibility_hash, node: node.to_owned(), ticket: 0, place: 1 }
    }

    /// Finds or creates the stream. A server that has lost its disk is read from its beginning.
    pub async fn open(&mut self) -> Answer<Stream> {
        let stream = self.channel.open().await?;
        if stream.cached_info().state.last_sequence + 1 < self.place {
            self.place = 1;
        }
        Ok(stream)
    }

    pub async fn take_ticket(&mut self) -> Answer<()> {
        self.ticket = self.channel.publish("joined", self.node.clone().into_bytes()).await?;
        Ok(())
    }

    pub async fn send(&self, stream: &Stream, migrant: &Migrant, pooling: Option<u64>) -> Answer<()> {
        let bytes = rmp_serde::to_vec_named(migrant).expect("writing to memory cannot fail");
        let parts = self
            .channel
            .publish_parts(stream, &format!("part.{}", self.node), &bytes, async || Ok(()))
            .await?;
        let head = Head { parts, session: Some(self.ticket), pooling };
        let text = serde_json::to_vec(&head).expect("writing to memory cannot fail");
        let outcome = self.channel.publish(&format!("head.{}", self.node), text).await;
        if let Err(Failure::Refused(_)) = outcome {
            delete(stream, &head.parts).await;
        }
        outcome.map(drop)
    }

    /// Passes over all but the last few migrants, since a node reads no more of them than it sends.
    pub async fn skip_backlog(&mut self, stream: &Stream) -> Answer<()> {
        let last = match stream.get_last_raw_message_by_subject(&self.channel.subject("head.*")).await {
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => return Ok(()),
            last => last.map_err(Failure::silent)?,
        };
        let parts = serde_json::from_slice::<Head>(&last.payload).map_or(1, |head| head.parts.len().max(1));
        self.place = self.place.max(last.sequence.saturating_sub(MAX_BACKLOG * (parts as u64 + 1)));
        Ok(())
    }

    /// The next head's migrant, or nothing when there is no more news.
    pub async fn receive(&mut self, stream: &Stream) -> Answer<Option<Arrival>> {
        let message =
            match stream.get_first_raw_message_by_subject(self.channel.subject("head.*"), self.place).await {
                Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => return Ok(None),
                message => message.map_err(Failure::silent)?,
            };
        let has_our_name = *message.subject == self.channel.subject(&format!("head.{}", self.node));
        let is_ours = |head: &Head| {
            has_our_name && (message.sequence < self.ticket || head.session == Some(self.ticket))
        };
        let arrival = match serde_json::from_slice::<Head>(&message.payload) {
            Ok(head) if is_ours(&head) => Arrival::Skipped,
            Ok(head) if head.parts.len() <= MAX_PARTS => self.gather(stream, &head, has_our_name).await?,
            _ => Arrival::Unfit,
        };
        self.place = message.sequence + 1;
        Ok(Some(arrival))
    }

    /// Fetches a head's parts and puts them together.
    async fn gather(&self, stream: &Stream, head: &Head, is_namesake: bool) -> Answer<Arrival> {
        let mut bytes = Vec::new();
        for &part in &head.parts {
            // A stream that the first release made does not allow the quicker direct get.
            match stream.get_raw_message(part).await {
                Ok(part) if bytes.len() + part.payload.len() > MAX_BYTES => return Ok(Arrival::Unfit),
                Ok(part) => bytes.extend_from_slice(&part.payload),
                Err(error) => match error.kind() {
                    RawMessageErrorKind::NoMessageFound => return Ok(Arrival::Skipped),
                    RawMessageErrorKind::JetStream(_) => return Ok(Arrival::Unfit),
                    _ => return Err(Failure::silent(error)),
                },
            }
        }
        Ok(match unpack(&bytes, self.compatibility_hash) {
            Some(migrant) => {
                Arrival::Migrant { migrant, bytes: bytes.len(), pooling: head.pooling, is_namesake }
            }
            None => Arrival::Unfit,
        })
    }
}

/// The migrant in a message, unless it is malformed or foreign. Whether its genes are sound is for their genome to say.
fn unpack(bytes: &[u8], compatibility_hash: u64) -> Option<Migrant> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(8);
    let migrant = Migrant::deserialize(&mut reader).ok()?;
    let lineage = &migrant.genes.lineage;
    let name = lineage.name.as_ref()?;
    let is_sound = is_node_name(&migrant.host)
        && lineage.parents.iter().chain([name]).all(|name| is_node_name(&name.host))
        && lineage.parents.len() <= 2
        && migrant.generation <= i64::MAX as u64
        && migrant.genes.log_rates.iter().all(|rate| rate.abs() < 10.0);
    (is_sound && migrant.suits(compatibility_hash)).then_some(migrant)
}
