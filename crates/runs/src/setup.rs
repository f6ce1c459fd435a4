//! A recipe made ready to run: every name resolved, every setting checked, every default filled in.

use std::path::Path;

use base::{Error, Options, Result, Stream, refuse, settings, under, within};
use evolve::{Method, Optimiser};
use games::Description;
use genomes::{Blueprint, Kind, Model, Representation, ntuple, patterns};
use serde_json::{Value, json};
use train::settings::{Imitation, LearningMethod};
use train::{GameObjective, GameSections, Objective, ObjectiveRequest, TrainConfig};

use crate::document::tidy;
use crate::folder::{CHAMPION_FILE, INPUTS, store_of};
use crate::players::Roster;
use crate::recipe::Recipe;
use crate::registry::{Engines, Registry};

pub struct Setup {
    /// The recipe with every default filled in.
    pub recipe: Recipe,
    pub config: TrainConfig,
    pub warnings: Vec<String>,
    /// The keys that `[genome]` was given, but that the representation does not report among its settings.
    pub(crate) unreported_genome_keys: Vec<String>,
    /// Warnings of what the recipe asked for, but had to be left out of it.
    pub(crate) omissions: Vec<&'static str>,
}

impl Setup {
    /// Errors blame a key of the recipe, whose paths are relative to `home`.
    pub fn new(registry: &Registry, mut recipe: Recipe, home: &Path) -> Result<Self> {
        within("seed", recipe.seed.unwrap_or(0), 0..=i64::MAX as u64)?;
        recipe.budget.check().map_err(under("budget"))?;
        recipe.player.check().map_err(under("player"))?;
        recipe.validation.check().map_err(under("validation"))?;
        recipe.migration.check().map_err(under("migration"))?;
        let restarts = recipe.restarts.unwrap_or_default();
        restarts.check().map_err(under("restarts"))?;
        if recipe.budget.good_runs.is_some() && restarts.fitness.is_none() {
            let reason = "a good run is one that reaches `restarts.fitness`; set that too";
            return Err(Error::input(reason).under("budget.good_runs"));
        }
        within("training.size_penalty", recipe.training.size_penalty, 0.0..=1e9)?;

        let mut omissions = Vec::from_iter(settle_imitation(&mut recipe)?);

        let own_genome = recipe.objective_section().and_then(|(kind, _)| kind.own_genome);
        let (objective, start) = match other_objective(registry, &mut recipe, home)? {
            Some(objective) => (objective, None),
            None => {
                let objective = game_objective(registry, &mut recipe, home)?;
                let start = start_model(&objective)?;
                (Box::new(objective) as Box<dyn Objective>, start)
            }
        };
        let asks_to_evolve_tuples = settle_tuple_evolution(&mut recipe);
        let given_genome = recipe.genome.clone();
        let genomes = own_genome.map_or_else(|| registry.genomes.clone(), |(genome, _)| vec![genome]);
        if let Some(((_, optimiser), section)) = own_genome.zip(recipe.optimiser.as_object_mut()) {
            section.entry("kind").or_insert(optimiser.into());
        }
        let (kind, representation) =
            settle_genome(&genomes, objective.description(), &mut recipe, start.as_deref())?;
        let mut method = Method::decode(recipe.optimiser.take()).map_err(under("optimiser"))?;
        omissions.extend(settle_race(&mut method, &*objective, start.is_some()));
        if !registry.is_for_stored_run {
            omissions.extend(settle_learners(&mut method, &*representation, recipe.migration.islands));
        }
        recipe.optimiser = settings::encode(&method);
        let config = TrainConfig {
            seed: recipe.seed.unwrap_or(1),
            node: None,
            is_in_cluster: false,
            objective,
            kind,
            pooling: pooling(&recipe, &method)?,
            representation: representation.into(),
            // The surrogate weighs each result as it came.
            pools_identical: recipe.pools_identical() && !matches!(method, Method::Surrogate(_)),
            method,
            lookahead: recipe.player,
            validation: recipe.validation.clone(),
            restarts,
            migration: recipe.migration.clone(),
            size_penalty: recipe.training.size_penalty,
        };
        let population = check_combination(&recipe, &config)?;
        if !registry.is_for_stored_run {
            evolve::check_room_of_islands(
                &*config.representation,
                population * recipe.migration.islands as usize,
            )
            .map_err(|error| error.at("on all islands together").under("migration.islands"))?;
        }
        let warnings = config.objective.warnings(&*config.representation);
        let mut unreported_genome_keys = missing_keys(&given_genome, &recipe.genome);
        if asks_to_evolve_tuples && config.representation.tuple_evolution().is_none() {
            unreported_genome_keys.retain(|key| key != "evolution");
            omissions.push(
                "the tuples stay as they are, since they evolve only beside learning, under the optimiser `averaging`, \
                 and without `freeze` or `reshape`. Set genome.evolution=false to say so",
            );
        }
        Ok(Self { recipe, config, warnings, unreported_genome_keys, omissions })
    }

    /// The objective, for what only a game can do: be played, and have its rules and opponents kept.
    pub fn game(&self) -> Option<&GameObjective> {
        self.config.objective_as()
    }
}

/// The objective that a recipe asks for by a section of its own, if it does.
fn other_objective(
    registry: &Registry,
    recipe: &mut Recipe,
    home: &Path,
) -> Result<Option<Box<dyn Objective>>> {
    let is_for_games = !recipe.game.is_empty()
        || recipe.start.is_some()
        || recipe.learning.is_some()
        || recipe.contest != json!({});
    if [&recipe.data, &recipe.problem, &recipe.tune].into_iter().flatten().count() > 1 {
        refuse!(
            "a recipe has a [data] section, a [problem] section or a [tune] section, and not two of them"
        );
    }
    let genome = recipe.genome.clone();
    let Some((kind, section)) = recipe.objective_section() else { return Ok(None) };
    if is_for_games {
        refuse!("a {} takes no `game`, `start`, `contest` or `learning`", kind.name);
    }
    let names_a_copy =
        section[kind.input.key()].as_str().is_some_and(|file| file.starts_with(&format!("{INPUTS}/")));
    let stored_champion = (names_a_copy && store_of(home).is_ok()).then(|| home.join(CHAMPION_FILE));
    let request = ObjectiveRequest {
        section,
        genome: &genome,
        home,
        stored_champion: stored_champion.as_deref(),
        find_game: &|game| registry.game_from(game, home),
        permit: &|command| registry.engines.permit(command),
        is_only_read: registry.engines == Engines::Unused,
    };
    (kind.build)(request).map(Some).map_err(under(kind.section))
}

fn game_objective(registry: &Registry, recipe: &mut Recipe, home: &Path) -> Result<GameObjective> {
    if recipe.game.is_empty() {
        refuse!("missing field `game`; add a line such as game = \"othello\"");
    }
    let game = registry.game_from(&recipe.game, home).map_err(under("game"))?;
    let about = game.description();
    let (given, _) = Options::split(&recipe.game);
    let name = if base::files::is_rules_file(Path::new(given)) { given } else { &about.name };
    recipe.game = format!("{name}{}", Options::tail(&about.spec));
    let sections = GameSections {
        start: recipe.start.as_deref(),
        player: recipe.player,
        contest: &mut recipe.contest,
        training: &mut recipe.training,
        learning: recipe.learning.as_ref(),
        imitation: recipe.imitation,
        validation: &recipe.validation,
        progress: &mut recipe.progress,
        verdict: &mut recipe.verdict,
    };
    let roster = Roster { registry, game: &*game, home };
    let mut objective = GameObjective::new(game.clone(), sections, &roster, !registry.is_for_stored_run)?;
    objective.given_names.clone_from(&recipe.given_names);
    Ok(objective)
}

fn start_model(objective: &GameObjective) -> Result<Option<std::sync::Arc<dyn Model>>> {
    let Some(start) = &objective.start else { return Ok(None) };
    if start.model.is_none() {
        let reason = "this player has no genome to start from; name a saved or imported one";
        return Err(Error::input(reason).under("start"));
    }
    Ok(start.model.clone())
}

/// Leaves out `[genome.evolution]` where it is `false`, or where the optimiser could not follow it. A built-in recipe
/// has the section, and must still take any optimiser. Returns whether it was asked for.
fn settle_tuple_evolution(recipe: &mut Recipe) -> bool {
    let is_averaging = matches!(Method::decode(recipe.optimiser.clone()), Ok(Method::Averaging(_)));
    let Some(genome) = recipe.genome.as_object_mut() else { return false };
    // A genome of the user's own may have a key of this name.
    if genome.get("kind").and_then(Value::as_str).is_some_and(|kind| tidy(kind) != ntuple::KIND.name) {
        return false;
    }
    let is_asked = genome.get("evolution").is_some_and(|section| *section != false);
    if !is_asked || !is_averaging {
        genome.shift_remove("evolution");
    } else if genome["evolution"] == true {
        genome["evolution"] = json!({});
    }
    is_asked
}

/// Leaves out what only patterns use where the genome is another, and then returns a warning. A built-in recipe has those
/// keys, and must still take any genome.
fn settle_imitation(recipe: &mut Recipe) -> Result<Option<&'static str>> {
    if recipe.genome["kind"].as_str().is_some_and(|kind| tidy(kind) == patterns::KIND.name) {
        if recipe.learning.is_some() {
            let reason = "patterns learn by imitation; use the recipe that has it, as in `playbreed evolve go --set game=connect4`";
            return Err(Error::input(reason).under("learning"));
        }
        recipe.imitation.iter().try_for_each(Imitation::check).map_err(under("imitation"))?;
        return Ok(None);
    }
    let Recipe { imitation, training, .. } = recipe;
    let were_given =
        [imitation.take().is_some(), training.sims.take().is_some(), training.resign.take().is_some()];
    Ok(were_given.contains(&true).then_some(
        "[imitation], `training.sims` and `training.resign` are left out, since they are only for the genome `patterns`",
    ))
}

/// Leaves each island as many learners as there is room for, if that is two or more, and then returns a warning.
///
/// A recipe has many learners only so that many cores have work, which many islands give them too.
fn settle_learners(
    method: &mut Method,
    representation: &dyn Representation,
    islands: u32,
) -> Option<&'static str> {
    let Method::Averaging(settings) = method else { return None };
    let room = evolve::room_of_islands(representation) / islands as usize;
    if islands == 1 || !(2..settings.population).contains(&room) {
        return None;
    }
    settings.population = room;
    Some(
        "so many islands have no room for all their learners, so `optimiser.population` is lowered. The run's recipe.toml has the number",
    )
}

/// The name of the genome's kind, and its representation. It fills in the section's defaults.
fn settle_genome(
    kinds: &[Kind],
    game: &Description,
    recipe: &mut Recipe,
    start: Option<&dyn Model>,
) -> Result<(&'static str, Box<dyn Representation>)> {
    let kind = genomes::take_kind(kinds, &mut recipe.genome).map_err(under("genome"))?;
    kind.check_secrecy(game).map_err(under("genome.kind"))?;
    let blueprint = Blueprint { game: game.for_players(), settings: recipe.genome.take(), start };
    let representation = (kind.species)(blueprint).map_err(under("genome"))?;
    recipe.genome = settings::with_kind(kind.name, representation.settings());
    if toml::to_string(&recipe.genome).is_err() {
        refuse!(
            "the settings of the genome `{}` do not fit in a recipe. `Representation::settings` must give a table with no null in it",
            kind.name
        );
    }
    Ok((kind.name, representation))
}

/// For a recipe whose learners pool, a hash of the sections that they must agree on.
fn pooling(recipe: &Recipe, method: &Method) -> Result<Option<u64>> {
    let can_pool = matches!(method, Method::Averaging(_)) && recipe.imitation.is_none();
    if recipe.migration.pool == Some(true) && !can_pool {
        let reason = "only learners under the optimiser `averaging` can pool; drop this key";
        return Err(Error::input(reason).under("migration.pool"));
    }
    // Recipes of the first release have no replay, and their islands go on trading migrants.
    let replays = recipe.learning.as_ref().is_some_and(|learning| learning.method == LearningMethod::Replay);
    let pools = can_pool && recipe.migration.pool.unwrap_or(replays);
    let sections = (&recipe.genome, &recipe.training, &recipe.learning, &recipe.optimiser);
    Ok(pools.then(|| train::checksum(settings::encode(&sections).to_string().as_bytes())))
}

/// The dotted paths that the table `given` has, and `kept` lacks.
fn missing_keys(given: &Value, kept: &Value) -> Vec<String> {
    let mut missing = Vec::new();
    for (key, value) in given.as_object().into_iter().flatten() {
        match kept.get(key) {
            Some(kept) => {
                missing.extend(missing_keys(value, kept).iter().map(|inner| format!("{key}.{inner}")))
            }
            None => missing.push(key.clone()),
        }
    }
    missing
}

/// Leaves one start where several cannot race, and returns a warning if there were more.
fn settle_race(method: &mut Method, objective: &dyn Objective, has_start: bool) -> Option<&'static str> {
    let Method::Strategy(strategy) = method else { return None };
    (strategy.starts > 1 && (has_start || objective.is_competitive())).then(|| {
        strategy.starts = 1;
        "there is no race of starts, which needs a `fixed` contest and no `start`. Set optimiser.starts=1 to say so"
    })
}

/// Refuses parts that are sound by themselves but make no sense together. Returns the size of a generation.
fn check_combination(recipe: &Recipe, config: &TrainConfig) -> Result<usize> {
    let refusal = |key: &str, reason: &str| Err(Error::input(reason).under(key));
    let TrainConfig { representation, method, objective, .. } = config;
    let state = method
        .begin(&**representation, representation.start(), Stream::new(0))
        .map_err(under("optimiser"))?;
    let candidates = method.ask(&state, &**representation, Stream::new(0));
    let count = candidates.len();
    let sizes = objective.population_sizes();
    if !sizes.contains(&count) {
        let reason =
            format!("this contest ranks from {} to {} candidates, not {count}", sizes.start(), sizes.end());
        return refusal("contest.kind", &reason);
    }
    if let Some(reason) = objective.lacks_cases().filter(|_| method.selects_by_cases()) {
        return refusal(
            "optimiser.selection",
            &format!("`lexicase` needs the result of each case, and {reason}"),
        );
    }
    let game = objective.description();
    if game.has_secrets() {
        let key = if config.lookahead.depth > 1 { "player.depth" } else { "genome" };
        config.agent(&candidates[0].genes).check_secrecy(game).map_err(under(key))?;
        if representation.tuple_evolution().is_some() {
            return refusal(
                "genome.evolution",
                "tuples evolve by the errors of TD learning, which a game with secrets lacks; drop this",
            );
        }
    }
    let Some(learning) = &recipe.learning else {
        if matches!(method, Method::Averaging(_)) && recipe.imitation.is_none() {
            let kind = recipe.optimiser["kind"].as_str().unwrap_or_default();
            return refusal(
                "optimiser.kind",
                &format!("`{kind}` merges what candidates learn; add a [learning] section"),
            );
        }
        return Ok(count);
    };
    let Some(learner) = representation.learner(&candidates[0].genes) else {
        return refusal(
            "learning",
            "this genome cannot learn; use `ntuple`, `network` or `weights`, or set learning=false",
        );
    };
    learning.check_method(game).map_err(under("learning"))?;
    learning.check_inputs(learner.inputs(), game).map_err(under("learning"))?;
    if matches!(method, Method::Strategy(_) | Method::Cma(_)) {
        let reason =
            "this optimiser does not pass on what is learned; use `averaging` or `ga`, or set learning=false";
        return refusal("learning", reason);
    }
    learning.check().map_err(under("learning"))?;
    Ok(count)
}
