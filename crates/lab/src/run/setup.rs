//! A recipe made ready to run: every name resolved, every setting checked, every default filled in.

use std::path::Path;
use std::sync::Arc;

use arena::Player;
use base::{Error, Result, Stream, refuse, settings, within};
use evolve::{Genes, Method, Optimiser};
use games::Description;
use genomes::{Blueprint, Species};

use super::play::Play;
use crate::Registry;
use crate::forecast::DataContest;
use crate::players::Contestant;
use crate::recipe::{Recipe, Signal};
use crate::saved::SavedPlayer;

pub struct Setup {
    pub recipe: Recipe,
    pub(crate) task: Task,
    pub species: Box<dyn Species>,
    pub(crate) method: Method,
    pub warnings: Vec<String>,
    /// Its name in a cluster, which also gives it random streams of its own.
    pub(crate) node: Option<Arc<str>>,
}

/// What is bred for.
pub(crate) enum Task {
    Play(Box<Play>),
    Forecast(Box<DataContest>),
}

impl Task {
    fn new(registry: &Registry, recipe: &mut Recipe, home: &Path) -> Result<Self> {
        let is_for_games =
            recipe.start.is_some() || recipe.learning.is_some() || recipe.contest != serde_json::json!({});
        match &mut recipe.data {
            None if recipe.game.is_empty() => {
                refuse!("missing field `game`; add a line such as game = \"othello\"")
            }
            None => Ok(Self::Play(Box::new(Play::new(registry, recipe, home)?))),
            Some(_) if is_for_games || !recipe.game.is_empty() => {
                refuse!("a forecast takes no `game`, `start`, `contest` or `learning`")
            }
            Some(data) => {
                data.check().map_err(under("data"))?;
                within("training.size_penalty", recipe.training.size_penalty, 0.0..=1e9)?;
                let is_trees = recipe.genome["kind"]
                    .as_str()
                    .is_some_and(|kind| kind.trim().eq_ignore_ascii_case("trees"));
                let is_scaled = *data.scaled.get_or_insert(!is_trees);
                Ok(Self::Forecast(Box::new(DataContest::new(data, is_scaled, home).map_err(under("data"))?)))
            }
        }
    }

    fn description(&self) -> &Description {
        match self {
            Self::Play(play) => play.arena.description(),
            Self::Forecast(contest) => &contest.description,
        }
    }

    fn play(&self) -> Option<&Play> {
        if let Self::Play(play) = self { Some(play) } else { None }
    }
}

pub(super) fn under(key: &str) -> impl Fn(Error) -> Error + '_ {
    move |error| error.under(key)
}

impl Setup {
    /// Errors blame a key of the recipe, whose paths are relative to `home`.
    pub fn new(registry: &Registry, mut recipe: Recipe, home: &Path) -> Result<Self> {
        within("seed", recipe.seed.unwrap_or(0), 0..=i64::MAX as u64)?;
        recipe.budget.check().map_err(under("budget"))?;
        recipe.player.check().map_err(under("player"))?;
        recipe.validation.check().map_err(under("validation"))?;

        recipe.migration.check().map_err(under("migration"))?;
        let task = Task::new(registry, &mut recipe, home)?;
        let start = task.play().and_then(|play| play.start.as_ref());
        let species = settle_species(registry, task.description(), &mut recipe, start)?;
        let method = Method::decode(recipe.optimiser.take()).map_err(under("optimiser"))?;
        let population = check_combination(&recipe, &*species, task.play(), &method)?;
        if !registry.is_for_stored_run {
            let everyone = population * recipe.migration.islands as usize;
            evolve::check_room(&*species, everyone)
                .map_err(|error| error.at("on all islands together"))
                .map_err(under("migration.islands"))?;
        }
        recipe.optimiser = settings::encode(&method);
        let mut warnings = match &task {
            Task::Play(play) => play.warnings(),
            Task::Forecast(contest) => contest.warnings(),
        };
        if species.has_phases() && task.play().is_some() && task.description().clock.span == 0 {
            warnings.push(format!(
                "{} has no board to tell how far a game has got, so the genome has one phase, whatever the recipe asks for. \
                 Declare the round or the turn as a count, which tuples and trees can read",
                task.description().name
            ));
        }
        Ok(Self { recipe, task, species, method, warnings, node: None })
    }

    pub(crate) fn stream(&self, purpose: &str, generation: u64) -> Stream {
        Stream::new(self.recipe.seed.unwrap_or(1))
            .purpose(self.node.as_deref().unwrap_or_default())
            .purpose(purpose)
            .at(generation)
    }

    pub(crate) fn host(&self) -> Arc<str> {
        self.node.clone().unwrap_or_else(|| "local".into())
    }

    /// Equal for runs with the same rules, or the same data, and the same shape of genome.
    pub fn kinship(&self) -> u64 {
        let game = self.description();
        let rules = match (&self.task, &game.source) {
            (Task::Forecast(contest), _) => settings::encode(&contest.design).to_string(),
            (_, Some(source)) => format!("{source}{}", base::Options::tail(&game.spec)),
            (_, None) => game.spec.clone(),
        };
        super::store::checksum(
            format!("{rules}{}{}", self.recipe.genome["kind"], self.species.shape()).as_bytes(),
        ) as u64
    }

    pub fn description(&self) -> &Description {
        self.task.description()
    }

    /// Nothing for a forecast.
    pub fn play(&self) -> Option<&Play> {
        self.task.play()
    }

    /// Whom progress is measured against. With one seat there is nobody.
    pub fn yardstick_name(&self) -> Option<&str> {
        match &self.task {
            Task::Play(play) => (play.seats() > 1).then_some(&play.yardstick.name),
            Task::Forecast(_) => Some("persistence"),
        }
    }

    /// Genes as a player under the recipe's rules.
    pub fn player(&self, genes: &Genes) -> Player {
        self.species.express(genes).player(self.recipe.player)
    }

    /// Genes as a player file.
    pub fn saved(&self, genes: &Genes) -> SavedPlayer {
        let model = self.species.express(genes);
        let mut saved =
            SavedPlayer::new(&*model, self.description(), self.recipe.player).of_lineage(&genes.lineage);
        if let Task::Forecast(contest) = &self.task {
            saved.forecast = Some(contest.forecaster(model).fitting);
        }
        saved
    }
}

fn settle_species(
    registry: &Registry,
    game: &Description,
    recipe: &mut Recipe,
    start: Option<&Contestant>,
) -> Result<Box<dyn Species>> {
    let no_genome = || {
        Error::input("this player has no genome to start from; name a saved or imported one").under("start")
    };
    let start = start.map(|start| start.model.as_deref().ok_or_else(no_genome)).transpose()?;
    let kind = registry.take_genome(&mut recipe.genome).map_err(under("genome"))?;
    let blueprint = Blueprint { game, settings: recipe.genome.take(), start };
    let species = (kind.species)(blueprint).map_err(under("genome"))?;
    recipe.genome = settings::with_kind(kind.name, species.settings());
    Ok(species)
}

/// Refuses parts that are sound by themselves but make no sense together. Returns the size of a generation.
fn check_combination(
    recipe: &Recipe,
    species: &dyn Species,
    play: Option<&Play>,
    method: &Method,
) -> Result<usize> {
    let state = method.begin(species, species.start(), Stream::new(0)).map_err(under("optimiser"))?;
    let candidates = method.ask(&state, species, Stream::new(0));
    let (count, sizes) = (candidates.len(), play.map_or(1..=usize::MAX, |play| play.contest.sizes()));
    let (key, reason) = match (&recipe.learning, method) {
        _ if !sizes.contains(&count) => (
            "contest.kind",
            format!("this contest ranks from {} to {} candidates, not {count}", sizes.start(), sizes.end()),
        ),
        (learning, _)
            if recipe.training.signal == Signal::OpponentScore
                && (learning.is_some() || play.is_none_or(|play| play.contest.opponents().is_empty())) =>
        {
            (
                "training.signal",
                "`opponent-score` suits only fixed opponents without learning; use `margin`".to_owned(),
            )
        }
        (None, Method::Blend(_)) => {
            ("optimiser.kind", "`blend` merges what candidates learn; add a [learning] section".to_owned())
        }
        (None, _) => return Ok(count),
        (Some(_), _) if species.learner(&candidates[0].genes).is_none() => (
            "learning",
            "this genome cannot learn; use `ntuple` or `weights`, or set learning=false".to_owned(),
        ),
        (Some(_), Method::Strategy(_) | Method::Cma(_)) => (
            "learning",
            "this optimiser does not pass on what is learned; use `blend` or `ga`, or set learning=false"
                .to_owned(),
        ),
        (Some(learning), _) => return learning.check().map(|()| count).map_err(under("learning")),
    };
    Err(Error::input(reason).under(key))
}
