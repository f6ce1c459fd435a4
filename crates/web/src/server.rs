//! The routes, and the limits on what they may cost.

use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{self, DefaultBodyLimit, Query, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use base::{Cancel, Error, Result};
use runs::{Engines, Registry};
use serde::Deserialize;

use crate::api::{Request, Version};
use crate::library::Library;
use crate::queue::Queue;
use crate::{assets, guard, inside, listings, run_pages, table};

const MAX_BODY_BYTES: usize = 64 << 10;
const MAX_SEARCHES_AT_ONCE: usize = 6;
const MAX_PAGES_AT_ONCE: usize = 8;
const MAX_GRIDS_AT_ONCE: usize = 2;
const MAX_SEARCH_TIME: Duration = Duration::from_secs(30);
/// A tiny game is solved within this time, and then has `perfect` among its players from the first answer on.
const SOLVER_GRACE: Duration = Duration::from_millis(50);
/// Search recurses once for each ply, so its threads need a large stack.
const STACK_BYTES: usize = 32 << 20;
const POLICY: &str = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'";

/// The web server over a folder of runs.
pub struct Server {
    listener: TcpListener,
    site: Site,
}

/// What all requests share.
struct Site {
    /// The name that the server listens on.
    host: String,
    pages: Queue,
    /// Searches have a queue of their own, so that slow players never hold up pages.
    searches: Queue,
    /// Matches between champions and the solver are slow too, and must not hold up play.
    grids: Queue,
    solver: Queue,
}

impl Server {
    /// Starts to listen, but answers nothing until [`Server::run`]. The folder need not exist yet.
    pub fn bind(registry: &Registry, folder: &Path, host: &str, port: u16) -> Result<Self> {
        let listener = TcpListener::bind((host.trim_matches(['[', ']']), port)).map_err(|error| {
            Error::input(format!("cannot listen on {host}:{port}: {error}. Choose another --port or --host"))
        })?;
        let library = Arc::new(Library::new(registry.with_engines(Engines::Refused), folder)?);
        let site = Site {
            host: host.to_owned(),
            pages: Queue::new(library.clone(), MAX_PAGES_AT_ONCE),
            searches: Queue::new(library.clone(), MAX_SEARCHES_AT_ONCE).within(MAX_SEARCH_TIME),
            grids: Queue::new(library.clone(), MAX_GRIDS_AT_ONCE),
            solver: Queue::new(library, 1).within(MAX_SEARCH_TIME),
        };
        Ok(Self { listener, site })
    }

    /// The address that the server listens on.
    pub fn address(&self) -> Result<SocketAddr> {
        self.listener.local_addr().map_err(fatal)
    }

    /// Serves until the program is stopped.
    pub fn run(self) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(STACK_BYTES)
            .build()
            .map_err(fatal)?;
        self.listener.set_nonblocking(true).map_err(fatal)?;
        let serve = async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(listener, router(Arc::new(self.site))).await
        };
        runtime.block_on(serve).map_err(fatal)
    }
}

fn fatal(error: std::io::Error) -> Error {
    Error::fault(format!("the server cannot go on: {error}"))
}

fn router(site: Arc<Site>) -> Router {
    Router::new()
        .route("/", get(async || asset("index.html")))
        .route("/{name}", get(async |extract::Path(name): extract::Path<String>| asset(&name)))
        .route("/api/index", get(get_index))
        .route("/api/game", get(get_game))
        .route("/api/version", get(get_version))
        .route("/api/run", get(get_run))
        .route("/api/inside", get(get_inside))
        .route("/api/grid", get(get_grid))
        .route("/api/position", post(post_position))
        .route("/api/move", post(post_move))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(site.clone(), check_sender))
        .with_state(site)
}

fn asset(name: &str) -> Response {
    match assets::find(name) {
        Some(asset) => ([(header::CONTENT_TYPE, asset.media_type())], asset.text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

type SiteState = State<Arc<Site>>;

/// The query `?name=`, which for a game may have `&options=`.
#[derive(Clone, Deserialize)]
struct Named {
    name: String,
    #[serde(default)]
    options: String,
}

async fn get_index(State(site): SiteState) -> Response {
    site.pages.answer(None, |library, _| listings::index(library)).await
}

async fn get_version(State(site): SiteState, Query(Named { name, .. }): Query<Named>) -> Response {
    site.pages.answer(None, move |library, _| Ok(Version { version: library.version(&name) })).await
}

async fn get_game(State(site): SiteState, Query(Named { name, options }): Query<Named>) -> Response {
    let game =
        match site.pages.work(Some(name.clone()), move |library, _| library.game(&name, &options)).await {
            Ok(game) => game,
            Err(refusal) => return refusal,
        };
    if game.claim_solver() {
        let (site, game) = (site.clone(), game.clone());
        let solving = tokio::spawn(async move {
            let solved = game.clone();
            let _ = site
                .solver
                .work(None, move |library, cancel| solved.is_solvable(&library.registry, cancel))
                .await;
            game.give_up_solving();
        });
        let _ = tokio::time::timeout(SOLVER_GRACE, solving).await;
    }
    site.pages.answer(None, move |library, _| listings::offer(library, &game)).await
}

async fn get_run(State(site): SiteState, Query(Named { name, .. }): Query<Named>) -> Response {
    let run = move |library: &Library, _: &Cancel| {
        let game = library.game(&format!("run:{name}"), "").ok();
        let about = game.as_ref().map(|game| game.rules.description());
        run_pages::run(&library.registry, &name, &library.run_folder(&name)?, about)
    };
    site.pages.answer(None, run).await
}

async fn get_inside(State(site): SiteState, Query(Named { name, .. }): Query<Named>) -> Response {
    site.pages.answer(None, move |library, _| library.cached_answer("inside", &name, inside::of)).await
}

async fn get_grid(State(site): SiteState, Query(Named { name, .. }): Query<Named>) -> Response {
    let grid = move |library: &Library, cancel: &Cancel| {
        library.cached_answer("grid", &name, |registry, folder| run_pages::grid(registry, folder, cancel))
    };
    site.grids.answer(None, grid).await
}

async fn post_position(State(site): SiteState, Json(request): Json<Request>) -> Response {
    let game = Some(request.game.clone());
    site.pages.answer(game, move |library, cancel| table::position(library, &request, cancel)).await
}

async fn post_move(State(site): SiteState, Json(request): Json<Request>) -> Response {
    let game = Some(request.game.clone());
    site.searches.answer(game, move |library, cancel| table::advice(library, &request, cancel)).await
}

/// Refuses other sites' requests, and gives every other answer its security headers.
async fn check_sender(State(site): SiteState, request: extract::Request, next: Next) -> Response {
    let headers = request.headers();
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let origin = headers.get(header::ORIGIN).map(|origin| origin.to_str().unwrap_or_default());
    if !guard::admits(host, origin, &site.host) {
        let message = "This server answers only its own page, at its own address.\n";
        return (StatusCode::FORBIDDEN, message).into_response();
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}
