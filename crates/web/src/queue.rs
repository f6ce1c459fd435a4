//! Requests of one kind, of which a few work at once while the rest wait.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use base::{Cancel, Result};
use serde::Serialize;
use tokio::sync::Semaphore;

use crate::api::Refusal;
use crate::library::Library;

/// The most requests that a queue holds, counting those at work.
const MAX_REQUESTS: usize = 512;

pub struct Queue {
    library: Arc<Library>,
    admitted: Semaphore,
    working: Arc<Semaphore>,
    max_time: Duration,
}

/// Stops a request's work when the request is dropped, as it is when its client leaves.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Queue {
    pub fn new(library: Arc<Library>, max_at_once: usize) -> Self {
        let working = Arc::new(Semaphore::new(max_at_once));
        Self { library, admitted: Semaphore::new(MAX_REQUESTS), working, max_time: Duration::MAX }
    }

    /// The same queue, which stops any work that takes longer than this.
    #[must_use]
    pub fn within(self, max_time: Duration) -> Self {
        Self { max_time, ..self }
    }

    /// Answers with the result of [`Self::work`] as JSON.
    pub async fn answer<T: Serialize>(
        &self,
        game: Option<String>,
        work: impl FnOnce(&Library, &Cancel) -> Result<T> + Send + 'static,
    ) -> Response {
        let answer = self.work(game, |library, cancel| Ok(Json(work(library, cancel)?).into_response()));
        answer.await.unwrap_or_else(|refusal| refusal)
    }

    /// Does the work on another thread once its turn comes. An error in the rules of `game` quotes its line.
    pub async fn work<T: Send + 'static>(
        &self,
        game: Option<String>,
        work: impl FnOnce(&Library, &Cancel) -> Result<T> + Send + 'static,
    ) -> Result<T, Response> {
        let Ok(_admitted) = self.admitted.try_acquire() else {
            return Err(refusal(
                StatusCode::SERVICE_UNAVAILABLE,
                "the server is busy; try again in a moment",
            ));
        };
        let permit = self.working.clone().acquire_owned().await;
        let guard = CancelOnDrop(Cancel::never().child());
        let (library, cancel) = (self.library.clone(), guard.0.clone());
        let task = tokio::task::spawn_blocking(move || {
            // The work holds the permit, since it takes a moment to stop.
            let _permit = permit;
            work(&library, &cancel).map_err(|error| {
                let status = if error.is_fault() {
                    StatusCode::INTERNAL_SERVER_ERROR
                } else {
                    StatusCode::BAD_REQUEST
                };
                let line = game.and_then(|game| library.line_to_blame(&game, &error));
                (status, Refusal { error: error.to_string(), line })
            })
        });
        match tokio::time::timeout(self.max_time, task).await {
            Ok(Ok(result)) => result.map_err(|(status, refusal)| (status, Json(refusal)).into_response()),
            Ok(Err(_)) => {
                Err(refusal(StatusCode::INTERNAL_SERVER_ERROR, "the server failed at this request"))
            }
            Err(_) => {
                let seconds = self.max_time.as_secs();
                let message =
                    format!("the player took over {seconds} s; give it a time to think, or less depth");
                Err(refusal(StatusCode::BAD_REQUEST, &message))
            }
        }
    }
}

fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(Refusal { error: message.to_owned(), line: None })).into_response()
}
