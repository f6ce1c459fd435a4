//! `resume --set`: changing the recipe of a run that has begun.

use base::{Result, refuse, settings};
use evolve::Genes;

use super::breeder::Checkpoint;
use super::store::Amendment;
use super::{Play, Run, Setup, gather_inputs, stored_source};

impl Run {
    /// Applies each `key=value` from the next generation on, and records that. A refusal changes nothing.
    pub fn amend(&mut self, assignments: &[String]) -> Result<()> {
        let mut source = stored_source(&self.folder.path, &self.store)?;
        assignments.iter().try_for_each(|assignment| source.set(assignment))?;
        let mut amended = source.setup(&self.registry)?;
        amended.node.clone_from(&self.setup.node);
        check_fixed_keys(&self.setup, &amended)?;

        let mut checkpoint = self.store.checkpoint()?;
        let generation = checkpoint.as_ref().map_or(0, |checkpoint| checkpoint.generations);
        if let Some(checkpoint) = &mut checkpoint {
            self.check_individuals(checkpoint, &amended)?;
            if needs_a_new_optimiser(&self.setup, &amended) {
                for island in &mut checkpoint.islands {
                    let best = island.best(&self.setup);
                    let nameless = Genes { lineage: evolve::Lineage::default(), ..Genes::clone(&best) };
                    island.restart(&amended, Some(&nameless), generation)?;
                }
            }
        }
        let inputs = gather_inputs(&self.registry, &mut amended, &source.home, &self.folder)?;
        let trained_against = self.setup.play().map(Play::training_opponents).unwrap_or_default();
        let amendment = Amendment { generation, settings: assignments.to_vec(), trained_against };
        self.store.amend(&amended.recipe.to_toml(), &amendment, &inputs, checkpoint.as_ref())?;
        // Left as it was, the file would pass for an edit.
        super::recipe_file::write(&self.folder.path, &amended.recipe, generation, &self.store.amendments()?)?;
        self.setup = super::stored_setup(&self.registry, &self.folder.path, &self.store)?;
        Ok(())
    }

    /// Refuses limits on the genome that what has been bred already breaks.
    fn check_individuals(&self, checkpoint: &Checkpoint, amended: &Setup) -> Result<()> {
        if amended.recipe.genome == self.setup.recipe.genome {
            return Ok(());
        }
        let mut living = checkpoint.islands.iter().flat_map(|island| island.individuals(&self.setup));
        let mut all_fit = living.all(|genes| amended.species.admits(&genes));
        for generation in self.store.champions()? {
            all_fit &= self.store.champion_at(generation)?.is_none_or(|genes| amended.species.admits(&genes));
        }
        if !all_fit {
            refuse!("--set: the run has bred players that these limits on the genome rule out. {NEW_RUN}");
        }
        Ok(())
    }
}

const NEW_RUN: &str =
    "Start a new run with `playbreed evolve`; `--set start=RUN` begins it from this one's champion";

fn check_fixed_keys(before: &Setup, after: &Setup) -> Result<()> {
    let (old, new) = (&before.recipe, &after.recipe);
    let changes = [
        ("the game", old.game != new.game),
        ("the data", settings::encode(&old.data) != settings::encode(&new.data)),
        ("the starting player", old.start != new.start),
        ("the number of islands", old.migration.islands != new.migration.islands),
        ("the genome's shape", before.kinship() != after.kinship()),
    ];
    match changes.into_iter().find(|&(_, is_changed)| is_changed) {
        Some((what, _)) => refuse!("--set: {what} cannot change during a run. {NEW_RUN}"),
        None => Ok(()),
    }
}

/// Whether the optimiser's state no longer has the form that the recipe asks for.
fn needs_a_new_optimiser(before: &Setup, after: &Setup) -> bool {
    let (old, new) = (&before.recipe, &after.recipe);
    ["kind", "diagonal"].iter().any(|key| old.optimiser[key] != new.optimiser[key])
        || old.genome["freeze"] != new.genome["freeze"]
}
