//! What the user has set on `general`, where the rest of the recipe must go with it.
//!
//! The first release gave every rules file four n-tuple networks. Whatever could be set on that recipe still can.

use serde_json::Value;

use super::programs::Program;
use crate::change::{Change, last_value};
use crate::document::tidy;
use crate::players::Roster;

const KEYS_OF_TABLES: [&str; 12] = [
    "tuples",
    "unused",
    "board_symmetries",
    "symmetric_counts",
    "phases",
    "clock_by_pieces",
    "tally",
    "bands",
    "tilings",
    "freeze",
    "reshape",
    "variation.spread",
];
const KEYS_OF_NETWORKS: [&str; 2] = ["hidden", "steps"];

pub struct Wishes {
    /// The kind of genome.
    pub kind: Option<String>,
    /// That kind, if it is a program. With `learning=false` it is not sized but has its own defaults, as in the first release.
    pub program: Option<Program>,
    /// Whether the genome scores afterstates.
    pub afterstates: Option<bool>,
    /// The optimiser that breeds it, if it does not learn.
    pub breeding: Option<String>,
    /// Whether it learns with replay, where a limit on plies keeps a generation of searched games short.
    pub replays: bool,
    /// Whether it needs several candidates, for a contest to rank.
    pub needs_rivals: bool,
    /// Whether a contest may be played at all, as it is where there are several learners or no replay.
    pub needs_contest: bool,
    /// Whether there may be many networks in memory at once, on one island or on several.
    pub may_be_many: bool,
    /// Whether tuples may evolve, and whether to a limit that the usual first ones might break.
    pub may_evolve: bool,
    pub limits_size: bool,
    /// Whether it begins knowing nothing, and not from random weights of a spread that the user has set.
    pub begins_blank: bool,
    /// Whether tables may be shared by symmetries that the game does not declare. Reshaping knows only the others.
    pub may_find_symmetries: bool,
    /// Whether a policy gradient may be worked out over the whole game, in place of any games.
    pub may_be_exact: bool,
}

impl Wishes {
    /// Whether the genome is of a kind that `general` sizes. Any other takes the place of the whole section.
    pub fn keeps_the_genome(&self) -> bool {
        matches!(self.kind.as_deref(), None | Some("ntuple" | "network"))
    }

    pub fn of(changes: &[Change], players: &Roster<'_>) -> Self {
        let value = |key: &str| last_value(changes, key);
        let word = |key: &str| value(key).and_then(Value::as_str).map(tidy);
        let sets_any = |keys: &[&str]| keys.iter().any(|key| value(&format!("genome.{key}")).is_some());
        let touches =
            |key: &str| changes.iter().any(|change| change.key.starts_with(key)) || value(key).is_some();
        let is_off = |key: &str| value(key) == Some(&Value::Bool(false));
        let asks_for_evolution = touches("genome.evolution") && !is_off("genome.evolution");
        // A player that cannot be found is refused with the rest of the recipe.
        let start = value("start").and_then(|spec| players.find(spec.as_str()?).ok());
        let implied_kind = match start.as_ref().and_then(|start| start.model.as_ref()) {
            Some(model) if ["network", "patterns"].contains(&model.kind()) => Some(model.kind()),
            Some(_) => Some("ntuple"),
            None if sets_any(&KEYS_OF_TABLES) || asks_for_evolution => Some("ntuple"),
            None => sets_any(&KEYS_OF_NETWORKS).then_some("network"),
        };
        let replays = word("learning.method").is_none_or(|method| method == "replay");
        let afterstates = match start.as_ref().and_then(|start| start.agent.evaluator()) {
            Some(evaluator) => Some(evaluator.inputs().afterstates),
            None if !replays => Some(false),
            None => value("genome.afterstates").and_then(Value::as_bool),
        };
        let learns = !is_off("learning");
        let selects = value("optimiser.parents").is_some() || value("learning.self_adaptation").is_some();
        let needs_rivals = selects || touches("contest");
        let averages = word("optimiser.kind").is_none_or(|kind| kind == "averaging" || kind == "blend");
        Self {
            kind: word("genome.kind").or(implied_kind.map(str::to_owned)),
            program: word("genome.kind").filter(|_| learns).and_then(|kind| Program::of_kind(&kind)),
            afterstates,
            replays,
            begins_blank: value("genome.variation.spread").is_none(),
            may_find_symmetries: value("genome.reshape").is_none(),
            may_be_exact: !is_off("learning.exact") && !touches("learning.partners"),
            breeding: (!learns).then(|| word("optimiser.kind").unwrap_or_else(|| "es".to_owned())),
            needs_rivals,
            needs_contest: needs_rivals || !replays || touches("optimiser"),
            may_be_many: touches("optimiser") || value("migration.islands").is_some(),
            may_evolve: learns
                && averages
                && !is_off("genome.evolution")
                && !sets_any(&["freeze", "reshape"]),
            limits_size: sets_any(&["evolution.max_weights", "evolution.max_lookups"]),
        }
    }
}
