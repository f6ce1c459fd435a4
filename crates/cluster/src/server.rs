//! What migrants and commons both ask of the server: a stream, and long messages in parts.

use std::fmt::Display;
use std::time::Duration;

use async_nats::Client;
use async_nats::jetstream::context::{CreateStreamError, CreateStreamErrorKind, PublishError};
use async_nats::jetstream::stream::{Config, Stream};
use async_nats::jetstream::{self, Context, ErrorCode};
use serde_json::Value;

/// The largest network has 2^24 weights of four bytes.
pub const MAX_BYTES: usize = 65 << 20;
pub const MAX_PARTS: usize = 4096;
const MAX_PART_BYTES: usize = 512 << 10;
const MAX_MESSAGES_PER_SUBJECT: i64 = 3;
const MAX_AGE: Duration = Duration::from_secs(7 * 86_400);
/// Where a stream must have a limit, it asks for one part in this many of the account's room, within these bounds.
const PARTS_OF_ACCOUNT: i64 = 8;
const STREAM_BYTES: (i64, i64) = (1 << 20, 256 << 20);

/// Why the server did not do something.
#[derive(Clone)]
pub enum Failure {
    /// It answered no, for this reason.
    Refused(String),
    /// There was no answer that could be used.
    Silent(String),
}

pub type Answer<T> = Result<T, Failure>;

impl Failure {
    pub fn silent(cause: impl Display) -> Self {
        Self::Silent(cause.to_string())
    }

    pub fn reason(&self) -> &str {
        let (Self::Refused(reason) | Self::Silent(reason)) = self;
        reason
    }
}

impl From<PublishError> for Failure {
    fn from(error: PublishError) -> Self {
        match std::error::Error::source(&error).and_then(|source| source.downcast_ref::<jetstream::Error>()) {
            Some(reason) => Self::Refused(reason.to_string()),
            None => Self::silent(error),
        }
    }
}

impl From<CreateStreamError> for Failure {
    fn from(error: CreateStreamError) -> Self {
        match error.kind() {
            CreateStreamErrorKind::JetStream(reason) => Self::Refused(reason.to_string()),
            _ => Self::silent(error),
        }
    }
}

/// One stream on the server. It keeps only the last few messages of each subject, so it never grows with time.
#[derive(Clone)]
pub struct Channel {
    pub client: Client,
    pub context: Context,
    /// What all its subjects begin with.
    prefix: String,
}

impl Channel {
    pub fn new(client: &Client, prefix: String) -> Self {
        Self { context: jetstream::new(client.clone()), client: client.clone(), prefix }
    }

    pub fn subject(&self, rest: &str) -> String {
        format!("{}.{rest}", self.prefix)
    }

    /// Finds or creates the stream.
    pub async fn open(&self) -> Answer<Stream> {
        let mut config = Config {
            name: self.prefix.replace("playbreed", "PLAYBREED").replace('.', "_"),
            subjects: vec![self.subject(">")],
            max_messages_per_subject: MAX_MESSAGES_PER_SUBJECT,
            max_age: MAX_AGE,
            allow_direct: true,
            ..Config::default()
        };
        let needs_limit = |error: &CreateStreamError| matches!(error.kind(), CreateStreamErrorKind::JetStream(reason) if reason.error_code() == ErrorCode::STREAM_MAX_BYTES_REQUIRED);
        match self.context.get_or_create_stream(config.clone()).await {
            // A limit reserves that much of the account, so there is none unless the server insists.
            Err(error) if needs_limit(&error) => {
                config.max_bytes = self.affordable_bytes().await?;
                Ok(self.context.get_or_create_stream(config).await?)
            }
            outcome => Ok(outcome?),
        }
    }

    async fn affordable_bytes(&self) -> Answer<i64> {
        // The client's own type for this reply has fields that servers before 2.10 do not send.
        let account: Value = self.context.request("INFO", &()).await.map_err(Failure::silent)?;
        // An account may have limits for each number of replicas instead.
        let limits = account.pointer("/tiers/R1/limits").unwrap_or(&account["limits"]);
        let limit = |key: &str| limits[key].as_i64().filter(|&limit| limit > 0);
        let (least, most) = STREAM_BYTES;
        let share = limit("max_storage").map_or(most, |room| room / PARTS_OF_ACCOUNT).clamp(least, most);
        Ok(limit("storage_max_stream_bytes").map_or(share, |limit| limit.min(share)))
    }

    /// Publishes a message, and returns its sequence number once the server has stored it.
    pub async fn publish(&self, rest: &str, bytes: Vec<u8>) -> Answer<u64> {
        Ok(self.context.publish(self.subject(rest), bytes.into()).await?.await?.sequence)
    }

    /// Stores a long message in parts under `rest`, and returns their sequence numbers. `between` is called before each.
    ///
    /// If the server has no room for them all, it is left with none.
    pub async fn publish_parts(
        &self,
        stream: &Stream,
        rest: &str,
        bytes: &[u8],
        mut between: impl AsyncFnMut() -> Answer<()>,
    ) -> Answer<Vec<u64>> {
        // A full stream would take each part by dropping an older one.
        let limit = stream.cached_info().config.max_bytes;
        if limit > 0 && 2 * bytes.len() as i64 > limit {
            let reason =
                format!("its stream is limited to {limit} bytes, and needs {} or more", 2 * bytes.len());
            return Err(Failure::Refused(reason));
        }
        // Parts may come back in base 64, with a wrapper.
        let size = MAX_PART_BYTES.min(self.client.server_info().max_payload / 2).max(256);
        let mut parts = Vec::new();
        for (index, part) in bytes.chunks(size).enumerate() {
            between().await?;
            match self.publish(&format!("{rest}.{index}"), part.to_vec()).await {
                Ok(sequence) => parts.push(sequence),
                Err(failure) => {
                    if matches!(failure, Failure::Refused(_)) {
                        delete(stream, &parts).await;
                    }
                    return Err(failure);
                }
            }
        }
        Ok(parts)
    }
}

/// Deletes messages that are of no more use. One that stays is dropped in time.
pub async fn delete(stream: &Stream, sequences: &[u64]) {
    for &sequence in sequences {
        let _ = stream.delete_message(sequence).await;
    }
}
