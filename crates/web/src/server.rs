//! The routes, and the limits on what they may cost.

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Path as UrlPath, Query, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use base::{Cancel, Error, Result};
use lab::{Engines, Registry, files};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::library::Library;
use crate::{assets, guard, runs, table};

const LARGEST_BODY: usize = 64 << 10;
/// Searches have places of their own, so that slow players never hold up pages.
const SEARCHES_AT_ONCE: usize = 6;
const PAGES_AT_ONCE: usize = 8;
/// Of each kind, counting those that wait.
const MOST_REQUESTS: usize = 512;
const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'";

struct Queue {
    admitted: Semaphore,
    working: Arc<Semaphore>,
}

struct Site {
    library: Library,
    host: String,
    pages: Queue,
    searches: Queue,
}

type Shared = State<Arc<Site>>;

#[derive(Deserialize)]
struct Named {
    name: String,
}

pub struct Server {
    listener: TcpListener,
    site: Site,
}

impl Server {
    /// The folder need not exist yet.
    pub fn bind(registry: &Registry, folder: &Path, host: &str, port: u16) -> Result<Self> {
        let root = std::path::absolute(folder).map_err(|_| files::missing(folder))?;
        let listener = TcpListener::bind((host.trim_matches(['[', ']']), port)).map_err(|error| {
            Error::input(format!("cannot listen on {host}:{port}: {error}. Choose another --port or --host"))
        })?;
        let queue = |places| Queue {
            admitted: Semaphore::new(MOST_REQUESTS),
            working: Arc::new(Semaphore::new(places)),
        };
        let library =
            Library::new(registry.with_engines(Engines::Refused), root.canonicalize().unwrap_or(root));
        Ok(Self {
            listener,
            site: Site {
                library,
                host: host.to_owned(),
                pages: queue(PAGES_AT_ONCE),
                searches: queue(SEARCHES_AT_ONCE),
            },
        })
    }

    pub fn address(&self) -> Result<SocketAddr> {
        self.listener.local_addr().map_err(broken)
    }

    /// Serves until the program is stopped.
    pub fn run(self) -> Result<()> {
        let site = Arc::new(self.site);
        let router = Router::new()
            .route("/", get(async || asset("index.html")))
            .route("/{name}", get(async |UrlPath(name): UrlPath<String>| asset(&name)))
            .route("/api/index", get(async |State(site): Shared| answer(&site, &site.pages, index).await))
            .route("/api/game", get(named(false, |library, name| library.offer(name))))
            .route("/api/run", get(named(false, |library, name| runs::page(name, &library.run(name)?))))
            .route(
                "/api/inside",
                get(named(false, |library, name| library.of_run("inside", name, runs::champion))),
            )
            .route(
                "/api/grid",
                get(named(true, |library, name| {
                    library.of_run("grid", name, |registry, folder| {
                        runs::grid(registry, folder, Cancel::never())
                    })
                })),
            )
            .route(
                "/api/position",
                post(async |State(site): Shared, Json(body)| {
                    answer(&site, &site.pages, move |library| table::show(library, &body)).await
                }),
            )
            .route(
                "/api/move",
                post(async |State(site): Shared, Json(body)| {
                    answer(&site, &site.searches, move |library| table::consult(library, &body)).await
                }),
            )
            .layer(DefaultBodyLimit::max(LARGEST_BODY))
            .layer(middleware::from_fn_with_state(site.clone(), check_sender))
            .with_state(site);
        // Search recurses once for each ply.
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(32 << 20)
            .build()
            .map_err(broken)?;
        self.listener.set_nonblocking(true).map_err(broken)?;
        runtime
            .block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await })
            .map_err(broken)
    }
}

fn broken(error: std::io::Error) -> Error {
    Error::fault(format!("the server cannot go on: {error}"))
}

fn asset(name: &str) -> Response {
    assets::find(name).map_or(StatusCode::NOT_FOUND.into_response(), |(media, text)| {
        ([(header::CONTENT_TYPE, media)], text).into_response()
    })
}

type Pending = std::pin::Pin<Box<dyn Future<Output = Response> + Send>>;

/// A handler for `?name=`.
fn named(
    is_search: bool,
    work: fn(&Library, &str) -> Result<Value>,
) -> impl Fn(Shared, Query<Named>) -> Pending + Clone {
    move |State(site), Query(Named { name })| {
        Box::pin(async move {
            answer(&site, if is_search { &site.searches } else { &site.pages }, move |library| {
                work(library, &name)
            })
            .await
        })
    }
}

async fn answer(
    site: &Arc<Site>,
    queue: &Queue,
    work: impl FnOnce(&Library) -> Result<Value> + Send + 'static,
) -> Response {
    let refusal =
        |status: StatusCode, message: String| (status, Json(json!({"error": message}))).into_response();
    let Ok(_admitted) = queue.admitted.try_acquire() else {
        return refusal(
            StatusCode::SERVICE_UNAVAILABLE,
            "the server is busy; try again in a moment".to_owned(),
        );
    };
    let (place, site) = (queue.working.clone().acquire_owned().await, site.clone());
    // The place is held by the work itself, which goes on even if the request is dropped.
    match tokio::task::spawn_blocking(move || (work(&site.library), place).0).await {
        Ok(Ok(value)) => Json(value).into_response(),
        Ok(Err(error)) if !error.is_fault() => refusal(StatusCode::BAD_REQUEST, error.to_string()),
        Ok(Err(error)) => refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
        Err(_) => refusal(StatusCode::INTERNAL_SERVER_ERROR, "the server failed at this request".to_owned()),
    }
}

async fn check_sender(State(site): Shared, request: Request, next: Next) -> Response {
    let [host, origin] = [header::HOST, header::ORIGIN]
        .map(|name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default()));
    if !guard::admits(host.unwrap_or_default(), origin, &site.host) {
        return (StatusCode::FORBIDDEN, "This server answers only its own page, at its own address.\n")
            .into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Every run, broken ones too, and every game: those of runs that are no other's come last.
fn index(library: &Library) -> Result<Value> {
    let catalogue = library.catalogue();
    let summary = |(name, folder): (&String, &std::path::PathBuf)| {
        runs::summary(name, folder).unwrap_or_else(|error| json!({"name": name, "broken": error.to_string()}))
    };
    let runs: Vec<Value> = catalogue.runs.iter().map(summary).collect();
    let mut games = Vec::new();
    for id in library.registry.game_names() {
        games.push(json!({"id": id, "name": id, "spec": library.game(id)?.description().spec}));
    }
    games.extend(catalogue.rules.keys().map(|name| json!({"id": format!("file:{name}"), "name": name})));
    for run in runs.iter().filter(|run| run["game"].is_string() && run["game"] != lab::forecast::GAME) {
        if !games.iter().any(|game| game["spec"] == run["game"]) {
            games.push(json!({"id": format!("run:{}", run["name"].as_str().unwrap_or_default()), "name": run["game"], "spec": run["game"]}));
        }
    }
    Ok(json!({"runs": runs, "games": games}))
}
