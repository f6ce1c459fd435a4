//! `resume --set`: changing the recipe of a run that has begun.

use base::{Result, refuse};
use train::{Checkpoint, GameObjective};

use crate::run::Run;
use crate::setup::Setup;
use crate::store::Amendment;
use crate::{inputs, recipe_file, stored_recipe};

impl Run {
    /// Applies each `key=value` from the next generation on, and records that. A refusal changes nothing.
    pub fn amend(&mut self, assignments: &[String]) -> Result<()> {
        let mut source = stored_recipe::source(&self.folder.path, &self.store)?;
        for assignment in assignments {
            source.set(assignment)?;
        }
        let mut amended = source.setup(&self.registry)?;
        amended.config.node.clone_from(&self.setup.config.node);
        check_fixed_keys(&self.setup, &amended)?;

        let mut checkpoint = self.store.checkpoint()?;
        let generation = checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.generations);
        if let Some(checkpoint) = &mut checkpoint {
            self.check_individuals(checkpoint, &amended)?;
            if needs_a_new_optimiser(&self.setup, &amended) {
                checkpoint.restart_optimisers(&self.setup.config, &amended.config)?;
            }
        }
        let inputs = inputs::gather(&self.registry, &mut amended, &source.home, &self.folder.path)?;
        let trained_against = self.setup.game().map(GameObjective::training_opponents).unwrap_or_default();
        let amendment = Amendment { generation, settings: assignments.to_vec(), trained_against };
        self.store.amend(&amended.recipe.to_toml(), &amendment, &inputs, checkpoint.as_ref())?;
        // Left as it was, the file would pass for an edit.
        recipe_file::write(&self.folder.path, &amended.recipe, generation, &self.store.amendments()?)?;
        self.setup = stored_recipe::setup(&self.registry, &self.folder.path, &self.store)?;
        Ok(())
    }

    /// Refuses limits on the genome that what has been bred already breaks.
    fn check_individuals(&self, checkpoint: &Checkpoint, amended: &Setup) -> Result<()> {
        if amended.recipe.genome == self.setup.recipe.genome {
            return Ok(());
        }
        let mut living = checkpoint.individuals(&self.setup.config);
        let mut all_fit = living.all(|genes| amended.config.representation.admits(&genes));
        for generation in self.store.champions()? {
            all_fit &= self
                .store
                .champion_at(generation)?
                .is_none_or(|genes| amended.config.representation.admits(&genes));
        }
        if !all_fit {
            refuse!(
                "--set: the run has bred players that these limits on the genome rule out. {}",
                new_run(amended)
            );
        }
        Ok(())
    }
}

/// What to do in place of a change that a run cannot take. Only a player can be a `start`.
fn new_run(setup: &Setup) -> String {
    if setup.recipe.tune.is_some() {
        return "Start a new run with `playbreed tune`".to_owned();
    }
    let start =
        if setup.game().is_some() { "; `--set start=RUN` begins it from this one's champion" } else { "" };
    format!("Start a new run with `playbreed evolve`{start}")
}

fn check_fixed_keys(before: &Setup, after: &Setup) -> Result<()> {
    let old = &before.recipe;
    let new = &after.recipe;
    let changes = [
        ("the game", old.game != new.game),
        ("the data", old.data != new.data),
        ("the problem", old.problem != new.problem),
        (
            "the program that is tuned, or how it is judged,",
            old.tune.is_some() && before.config.objective.identity() != after.config.objective.identity(),
        ),
        ("the starting player", old.start != new.start),
        ("the number of islands", old.migration.islands != new.migration.islands),
        ("the genome's shape", before.config.compatibility_hash() != after.config.compatibility_hash()),
    ];
    match changes.into_iter().find(|&(_, is_changed)| is_changed) {
        Some((what, _)) => refuse!("--set: {what} cannot change during a run. {}", new_run(before)),
        None => Ok(()),
    }
}

/// Whether the optimiser's state no longer has the form that the recipe asks for.
fn needs_a_new_optimiser(before: &Setup, after: &Setup) -> bool {
    let old = &before.recipe;
    let new = &after.recipe;
    ["kind", "diagonal"].iter().any(|key| old.optimiser[key] != new.optimiser[key])
        || old.genome["freeze"] != new.genome["freeze"]
}
