//! What made a run's player. Learning is not called evolution.

use std::any::Any;

use base::text::counted;
use evolve::Method;
use genomes::Model;
use genomes::ntuple::Network;
use genomes::patterns::PatternModel;
use train::MadeBy;

use crate::setup::Setup;

/// What made the player that was `bred`, and that in a sentence. Without one, the run's player is its start.
pub fn of(setup: &Setup, bred: Option<&dyn Model>) -> (MadeBy, String) {
    let Some(model) = bred else {
        return (
            MadeBy::Nothing,
            "The player is the start: nothing that came later took its place.".to_owned(),
        );
    };
    let selects = match &setup.config.method {
        Method::Averaging(settings) => settings.population > 1 && settings.parents < 1.0,
        _ => true,
    };
    let evolved_tuples =
        (model as &dyn Any).downcast_ref::<Network>().map_or(0, |network| network.evolved_names().len());
    let (made_by, how) = match (setup.recipe.learning.is_some(), selects) {
        _ if setup.recipe.imitation.is_some() => {
            by_imitation(model, !matches!(setup.config.method, Method::Averaging(_)))
        }
        (false, _) => (MadeBy::Selection, "selection alone, with no learning".to_owned()),
        (true, true) => (
            MadeBy::Both,
            "learning and selection: its ancestors learned, and the fittest passed that on".to_owned(),
        ),
        (true, false) if evolved_tuples > 0 => (
            MadeBy::Both,
            format!(
                "learning and selection: selection found {} for it, and learning set all the weights",
                counted(evolved_tuples as u64, "tuple")
            ),
        ),
        (true, false) => (MadeBy::Learning, "learning alone: selection had no part in it".to_owned()),
    };
    let from = if setup.recipe.start.is_some() { " from the start that it was given," } else { "" };
    (made_by, format!("It was made{from} by {how}."))
}

/// The same for a player of patterns, whose tuning may have been selected.
fn by_imitation(model: &dyn Model, is_tuned: bool) -> (MadeBy, String) {
    let (shapes, has_program) =
        (model as &dyn Any).downcast_ref().map_or((0, false), PatternModel::evolved_parts);
    let deeds = [
        is_tuned.then(|| "tuned its search by games".to_owned()),
        (shapes > 0).then(|| format!("found {}", counted(shapes as u64, "large shape"))),
        has_program.then(|| "bred its program".to_owned()),
    ];
    let deeds: Vec<String> = deeds.into_iter().flatten().collect();
    if deeds.is_empty() {
        return (
            MadeBy::Learning,
            "learning alone: it imitated its own search, and selection had no part in it".to_owned(),
        );
    }
    let how = format!(
        "learning and selection: imitating its own search set the weights, and selection {}",
        deeds.join(", and ")
    );
    (MadeBy::Both, how)
}
