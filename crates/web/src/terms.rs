//! What the names of players and genomes mean, in a sentence for a newcomer.

use base::Options;
use games::Description;
use runs::Registry;

use crate::api::RunSummary;

const PLAYERS: [(&str, &str); 5] = [
    ("random", "Plays any legal move."),
    ("greedy", "Plays whatever looks best for its score right now."),
    ("mcts", "Monte Carlo tree search: it tries moves out in random games. The more sims, the stronger."),
    ("perfect", "Plays as well as anyone can, in a game that is small enough to work out."),
    (train::START, "The player that the run began with, before any breeding."),
];

const GENOMES: [(&str, &str); 9] = [
    (
        "ntuple",
        "An n-tuple network: a table of weights for each of many small sets of cells, which are its tuples.",
    ),
    ("network", "A small neural network."),
    ("weights", "One weight for each cell or feature."),
    ("bits", "A string of bits, with one for each case."),
    ("trees", "A formula, bred as a tree."),
    ("critter", "A program in Funge-98, a language whose code is a grid."),
    ("registers", "A program whose instructions work on whole boards."),
    ("patterns", "Weights for the shapes around a move, which guide a tree search."),
    ("parameters", "The numbers that an outside program is started with."),
];

/// What a player is, unless it comes from a file. Its name may have options.
pub fn player(registry: &Registry, game: Option<&Description>, spec: &str) -> Option<&'static str> {
    let (name, _) = Options::split(spec);
    if game.is_some_and(|game| game.players.iter().any(|scripted| scripted == name)) {
        return Some("A strategy that is written in the game's rules file.");
    }
    let published = registry.models.iter().map(|model| (model.name, model.summary));
    PLAYERS.into_iter().chain(published).find(|&(known, _)| known == name).map(|(_, summary)| summary)
}

fn genome(run: &RunSummary) -> Option<(&'static str, &'static str)> {
    GENOMES.into_iter().find(|&(kind, _)| run.kind.as_deref() == Some(kind))
}

pub fn champion(run: &RunSummary) -> String {
    format!("The champion of a run. {}", genome(run).map_or("", |(_, summary)| summary)).trim_end().to_owned()
}

/// The genome and the players that a run's page names.
pub fn of_run(registry: &Registry, run: &RunSummary, game: Option<&Description>) -> Vec<(String, String)> {
    let mut terms = Vec::from_iter(genome(run));
    let opponents = run.verdict.iter().flat_map(|verdict| &verdict.tests).map(|test| &test.opponent);
    for spec in run.yardstick.iter().chain(opponents).filter(|_| run.playable) {
        let term = player(registry, game, spec).map(|summary| (Options::split(spec).0, summary));
        terms.extend(term.filter(|term| !terms.contains(term)));
    }
    terms.into_iter().map(|(term, summary)| (term.to_owned(), summary.to_owned())).collect()
}
