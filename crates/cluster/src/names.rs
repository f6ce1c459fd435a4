//! A name that no other node has at the moment. Each node answers on a subject for its name, with its ticket.

use std::time::Duration;

use async_nats::Client;
use futures_util::StreamExt;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::address::numbered;
use crate::server::{Answer, Failure};

/// A node that has been killed may seem to be there for a while, but does not answer.
const PATIENCE: Duration = Duration::from_secs(1);
/// One that is about to ask for the same name has this long to begin answering.
const GRACE: Duration = Duration::from_millis(100);

/// The first of `wanted`, `wanted-2` and so on that no node with an earlier ticket has. It is kept while this runs.
pub async fn claim(client: &Client, compatibility_hash: u64, wanted: &str, ticket: u64) -> Answer<String> {
    let mut name = wanted.to_owned();
    let mut number = 1;
    loop {
        let subject = format!("playbreed.names.{compatibility_hash:016x}.{name}");
        let answering = answer(client, &subject, ticket).await?;
        sleep(GRACE).await;
        if !is_taken(client, subject, ticket).await {
            return Ok(name);
        }
        answering.abort();
        number += 1;
        name = numbered(wanted, number);
    }
}

async fn answer(client: &Client, subject: &str, ticket: u64) -> Answer<JoinHandle<()>> {
    let mut questions = client.subscribe(subject.to_owned()).await.map_err(Failure::silent)?;
    let client = client.clone();
    Ok(tokio::spawn(async move {
        while let Some(question) = questions.next().await {
            let is_later = serde_json::from_slice::<u64>(&question.payload).is_ok_and(|asker| asker > ticket);
            if let Some(reply) = question.reply.filter(|_| is_later) {
                let _ = client.publish(reply, ticket.to_string().into()).await;
            }
        }
    }))
}

async fn is_taken(client: &Client, subject: String, ticket: u64) -> bool {
    // The connection has no echo, so with nobody else there the server says so at once.
    matches!(timeout(PATIENCE, client.request(subject, ticket.to_string().into())).await, Ok(Ok(_)))
}
