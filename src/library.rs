//! The public library.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use arena::{Conditions, Fixture, matches};
use base::{Error, Options, Result, Stream};
use games::Game;
use genomes::Kind;
use lab::Registry;
use lab::players::Roster;
use lab::recipe::Source;
use lab::run::{Interrupt, Run, Unwatched};

/// The games, genomes and recipes that names can refer to, and what can be done with them.
///
/// Games, players and recipes are named as on the command line.
#[derive(Clone)]
pub struct Playbreed {
    registry: Registry,
}

/// What a run came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bred {
    /// The champion's player file.
    pub champion: PathBuf,
    /// Whether it beat the start on fresh games, with 95% confidence.
    pub improved: bool,
    /// The verdict, as `playbreed evolve` prints it.
    pub verdict: String,
}

/// A mean share of first place.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Score {
    /// With two seats, 1 for a win, a half for a draw and 0 for a loss.
    pub score: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Default for Playbreed {
    fn default() -> Self {
        Self::new()
    }
}

impl Playbreed {
    /// With everything that is built in.
    pub fn new() -> Self {
        Self { registry: Registry { report: Some(web::report), ..Registry::new(crate::recipes::ALL) } }
    }

    /// Adds a game. `make` reads any options, and the description should have the same name.
    #[must_use]
    pub fn with_game<G: Game>(mut self, name: &'static str, make: fn(&mut Options) -> Result<G>) -> Self {
        self.registry.games.insert(0, (name, Arc::new(move |options| make(options).map(arena::host))));
        self
    }

    /// Adds a genome, which a recipe can then name as its `genome.kind`.
    #[must_use]
    pub fn with_genome(mut self, kind: Kind) -> Self {
        self.registry.genomes.push(kind);
        self
    }

    /// What is wrong with a game's rules, as far as 200 random games show.
    pub fn check(&self, game: &str) -> Result<Vec<Error>> {
        Ok(self.registry.game(game)?.inspect(200).problems)
    }

    /// What those games show to be allowed but unwise, and what they could not check.
    pub fn check_warnings(&self, game: &str) -> Result<Vec<String>> {
        Ok(self.registry.game(game)?.inspect(200).warnings)
    }

    /// Breeds from a recipe or a game into a new or empty folder. Each setting is a `key=value`, as for `--set`.
    /// One that begins `budget=`, such as `budget={generations=50}`, replaces the whole budget.
    pub fn evolve(&self, what: &str, settings: &[&str], folder: &Path) -> Result<Bred> {
        let mut source = Source::find(&self.registry, what)?;
        settings.iter().try_for_each(|setting| source.set(setting))?;
        let outcome = on_workers(|| {
            Run::create(&self.registry, &source, Some(folder), None)?
                .finish(&Interrupt::default(), &mut Unwatched)
        })?;
        Ok(Bred {
            champion: outcome.champion,
            improved: outcome.verdict.improved,
            verdict: outcome.verdict.to_string(),
        })
    }

    /// The score of `a` against `b`, from the game's usual openings with the seats rotated.
    pub fn play_match(&self, game: &str, a: &str, b: &str, games: u64) -> Result<Score> {
        let arena = self.registry.game(game)?;
        let roster = Roster::new(&self.registry, &*arena);
        let (a, b, conditions) =
            (roster.find(a)?, roster.find(b)?, Conditions::new(0.0, arena.description().opening_plies));
        let fixture = Fixture::new(&a.player, &b.player, &conditions, Stream::new(1).purpose("match"));
        let arena::stats::Estimate { score, low, high } =
            on_workers(|| matches::play(&*arena, &fixture, games))?.summary().estimate;
        Ok(Score { score, low, high })
    }

    /// Runs the whole `playbreed` command line, with your games and genomes in it. Call it once, from `main`.
    pub fn main(&self) -> ExitCode {
        crate::cli::main(&self.registry)
    }
}

/// Search needs more stack than a caller's threads may have.
fn on_workers<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    lab::thread_pool(0)
        .build()
        .map_err(|error| Error::fault(format!("cannot start threads: {error}")))?
        .install(work)
}
