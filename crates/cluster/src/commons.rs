//! How the commons of pooled learning lie in a JetStream stream.
//!
//! Their weights go in parts, and the last message on the subject `head` lists those. The server takes a head only if
//! its sender has seen the one before. A node first marks the head as held, so that no two download, merge and upload
//! at once. The server thus keeps a few sets of weights however many nodes there are, and a node moves one each way.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::header::NATS_EXPECTED_LAST_SUBJECT_SEQUENCE;
use async_nats::jetstream::context::PublishErrorKind;
use async_nats::jetstream::stream::{DirectGetErrorKind, RawMessageErrorKind, Stream};
use async_nats::{Client, HeaderMap};
use evolve::Genes;
use genomes::Representation;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::{Deserialize, Serialize};
use tokio::time::sleep;
use train::pooling::{Commons, Contribution, Ledger, Merged, packing};

use crate::server::{Answer, Channel, Failure, MAX_BYTES, MAX_PARTS, delete};

/// A hold that is not renewed in this time is taken over, since its node has gone.
const LEASE: Duration = Duration::from_secs(10);
/// A node that waits for its turn asks again after a while, which doubles within these bounds.
const WAITS: (Duration, Duration) = (Duration::from_millis(20), Duration::from_secs(1));
/// Higher levels take several times as long, and save little.
const COMPRESSION: u8 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Head {
    /// The sequence numbers of the parts of the weights. There are none before the first contribution.
    parts: Vec<u64>,
    ledger: Ledger,
    /// The ticket of the session that is adding to them.
    holder: Option<u64>,
}

/// What the parts hold, once they are put together and inflated.
#[derive(Serialize, Deserialize)]
struct Body {
    code: Vec<u32>,
    #[serde(with = "serde_bytes")]
    weights: Vec<u8>,
}

/// What came of a contribution.
pub struct Receipt {
    pub merged: Merged,
    /// The size of what was moved each way.
    pub bytes: usize,
    /// Whether the commons on the server were malformed, oversized or foreign, and were passed over.
    pub was_unfit: bool,
    /// Whether there were none to merge with, so that the contribution became the commons.
    pub was_first: bool,
}

/// The head, while this node alone may replace it.
struct Hold {
    head: Head,
    sequence: u64,
    renewed: Instant,
}

/// One node's way to the commons.
pub struct CommonsStream {
    channel: Channel,
    ticket: u64,
    representation: Arc<dyn Representation>,
    /// What this node last stored, which it need not fetch if nobody has replaced it.
    stored: Option<(Vec<u64>, Arc<Genes>)>,
}

impl CommonsStream {
    pub fn new(client: &Client, key: u64, ticket: u64, representation: Arc<dyn Representation>) -> Self {
        let channel = Channel::new(client, format!("playbreed.commons.{key:016x}"));
        Self { channel, ticket, representation, stored: None }
    }

    /// Waits for its turn, and merges a contribution into the commons.
    pub async fn contribute(&mut self, contribution: &Contribution) -> Answer<Receipt> {
        let stream = self.channel.open().await?;
        let (mut hold, has_unfit_head) = self.take_hold(&stream).await?;
        let outcome = self.merge(&stream, &mut hold, contribution).await;
        // The others need not wait for the lease to end.
        if hold.head.holder.take().is_some() {
            let _ = self.replace_head(&hold.head, hold.sequence).await;
        }
        outcome.map(|receipt| Receipt { was_unfit: receipt.was_unfit || has_unfit_head, ..receipt })
    }

    async fn merge(
        &mut self,
        stream: &Stream,
        hold: &mut Hold,
        contribution: &Contribution,
    ) -> Answer<Receipt> {
        let (genes, fetched) = self.fetch(stream, hold).await?;
        let was_unfit = genes.is_none() && !hold.head.parts.is_empty();
        let was_first = genes.is_none();
        let current = genes.map(|genes| Commons { genes, ledger: hold.head.ledger });
        let Commons { genes, ledger } = match contribution.merge(&*self.representation, current) {
            Merged::Into(commons) => commons,
            merged => return Ok(Receipt { merged, bytes: fetched, was_unfit, was_first }),
        };
        let body = Body { code: genes.code.clone(), weights: packing::pack(&genes.reals) };
        let bytes = compress_to_vec_zlib(
            &rmp_serde::to_vec_named(&body).expect("writing to memory cannot fail"),
            COMPRESSION,
        );
        let parts =
            self.channel.publish_parts(stream, "part", &bytes, async || self.renew(hold).await).await?;
        let head = Head { parts, ledger, holder: None };
        let outcome =
            self.replace_head(&head, hold.sequence).await.and_then(|sequence| sequence.ok_or_else(lost_hold));
        if let Err(Failure::Refused(_)) = outcome {
            delete(stream, &head.parts).await;
        }
        outcome?;
        hold.head = head;
        // It must go on from the very weights that the others will see.
        let genes = Arc::new(self.genes_of(body).expect("these weights have just been packed"));
        self.stored = Some((hold.head.parts.clone(), genes.clone()));
        Ok(Receipt {
            merged: Merged::Into(Commons { genes, ledger }),
            bytes: bytes.len(),
            was_unfit,
            was_first,
        })
    }

    /// Waits until the head is free and holds it. The flag says whether it was unfit, and has been emptied.
    async fn take_hold(&self, stream: &Stream) -> Answer<(Hold, bool)> {
        let (mut wait, longest_wait) = WAITS;
        let mut first_seen = (0, Instant::now());
        loop {
            let (sequence, head) =
                match stream.get_last_raw_message_by_subject(&self.channel.subject("head")).await {
                    Ok(message) => (message.sequence, serde_json::from_slice::<Head>(&message.payload).ok()),
                    Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => {
                        (0, Some(Head::default()))
                    }
                    Err(error) => return Err(Failure::silent(error)),
                };
            let head = head.filter(|head| head.parts.len() <= MAX_PARTS && head.ledger.is_sound());
            let is_unfit = head.is_none();
            let mut head = head.unwrap_or_default();
            if sequence != first_seen.0 {
                first_seen = (sequence, Instant::now());
            }
            if head.holder.is_none_or(|holder| holder == self.ticket) || first_seen.1.elapsed() > LEASE {
                head.holder = Some(self.ticket);
                if let Some(sequence) = self.replace_head(&head, sequence).await? {
                    return Ok((Hold { head, sequence, renewed: Instant::now() }, is_unfit));
                }
            }
            // Nodes that ask in step would lose to the same one each time.
            sleep(wait.mul_f64(0.5 + base::Stream::new(self.ticket).at(sequence).rng().unit())).await;
            wait = longest_wait.min(2 * wait);
        }
    }

    /// Keeps a hold from ending, on a slow line.
    async fn renew(&self, hold: &mut Hold) -> Answer<()> {
        if hold.renewed.elapsed() > LEASE / 4 {
            hold.sequence = self.replace_head(&hold.head, hold.sequence).await?.ok_or_else(lost_hold)?;
            hold.renewed = Instant::now();
        }
        Ok(())
    }

    /// Publishes a head and returns its sequence number, unless the last is no longer the one with the number `last`.
    async fn replace_head(&self, head: &Head, last: u64) -> Answer<Option<u64>> {
        let mut headers = HeaderMap::new();
        headers.insert(NATS_EXPECTED_LAST_SUBJECT_SEQUENCE, last.to_string());
        let text = serde_json::to_vec(head).expect("writing to memory cannot fail");
        let sent =
            self.channel.context.publish_with_headers(self.channel.subject("head"), headers, text.into());
        match sent.await?.await {
            Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => Ok(None),
            outcome => Ok(Some(outcome?.sequence)),
        }
    }

    /// The weights that a head lists, if there are any and they are fit, and how many bytes were fetched.
    async fn fetch(&self, stream: &Stream, hold: &mut Hold) -> Answer<(Option<Arc<Genes>>, usize)> {
        let parts = hold.head.parts.clone();
        if let Some((_, genes)) = self.stored.as_ref().filter(|(stored, _)| *stored == parts) {
            return Ok((Some(genes.clone()), 0));
        }
        let mut bytes = Vec::new();
        for part in parts {
            self.renew(hold).await?;
            match stream.direct_get(part).await {
                Ok(part) if bytes.len() + part.payload.len() <= MAX_BYTES => {
                    bytes.extend_from_slice(&part.payload)
                }
                Err(error)
                    if matches!(
                        error.kind(),
                        DirectGetErrorKind::TimedOut
                            | DirectGetErrorKind::Request
                            | DirectGetErrorKind::Other
                    ) =>
                {
                    return Err(Failure::silent(error));
                }
                _ => return Ok((None, bytes.len())),
            }
        }
        Ok((self.unpack(&bytes).map(Arc::new), bytes.len()))
    }

    fn unpack(&self, bytes: &[u8]) -> Option<Genes> {
        let bytes = decompress_to_vec_zlib_with_limit(bytes, MAX_BYTES).ok()?;
        let mut reader = rmp_serde::Deserializer::from_read_ref(&bytes);
        reader.set_max_depth(8);
        self.genes_of(Body::deserialize(&mut reader).ok()?).filter(|genes| self.representation.admits(genes))
    }

    /// Rounding may have moved a weight past its limit, or one that is frozen, so those are put back.
    fn genes_of(&self, Body { code, weights }: Body) -> Option<Genes> {
        let reals =
            packing::unpack(&weights).filter(|reals| reals.iter().all(|weight| weight.is_finite()))?;
        let space = self.representation.space().expect("the optimiser `averaging` needs a space");
        let mut genes = Genes { code, ..space.confine(reals) };
        space.restore_frozen(&mut genes.reals);
        Some(genes)
    }
}

fn lost_hold() -> Failure {
    Failure::silent("another node took the commons over")
}
