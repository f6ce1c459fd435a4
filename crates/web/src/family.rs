//! A champion's family tree, cut down to what a page can show.

use std::collections::HashMap;
use std::path::Path;

use base::Result;
use evolve::Birth;
use genomes::picture::Branch;
use runs::{Archive, Registry};
use studies::lineage::Lineage;

use crate::api::{Ancestor, Descent, Family};

const MAX_ANCESTORS: usize = 8;
const MAX_TUPLES: usize = 3;
/// How many generations of both parents are drawn.
const PEDIGREE_DEPTH: usize = 4;

/// The family of a run's champion, if any of it is on record. `cells` are the names of its game's cells.
pub fn of(registry: &Registry, folder: &Path, cells: &[String]) -> Result<Option<Family>> {
    // A champion's file is whole without its run.
    let Ok(archive) = Archive::open(registry, folder) else { return Ok(None) };
    let ancestry = archive.store.ancestry()?;
    if ancestry.individuals().is_empty() || archive.store.champions()?.is_empty() {
        return Ok(None);
    }
    let lineage = Lineage::of(&archive, &ancestry, u64::MAX)?;
    let by_name: HashMap<&str, &Birth> =
        lineage.all.iter().map(|birth| (birth.name.as_str(), birth)).collect();
    let pedigree = lineage.lineage.last().map(|champion| pedigree(&champion.name, &by_name, PEDIGREE_DEPTH));
    Ok(Some(Family {
        is_a_mean: !lineage.is_an_individual,
        line: descent(&lineage.lineage, cells),
        pedigree: pedigree.filter(forks),
        tuples: lineage.tuple_lineages.iter().take(MAX_TUPLES).map(|line| descent(line, cells)).collect(),
    }))
}

fn descent(line: &[&Birth], cells: &[String]) -> Descent {
    let ancestor = |birth: &&Birth| {
        let words = birth.genes.iter().flat_map(|genes| genes.split_whitespace());
        Ancestor {
            name: birth.name.clone(),
            generation: birth.generation,
            operator: birth.operator.clone(),
            parents: birth.parents.clone(),
            fitness: birth.fitness.filter(|fitness| fitness.is_finite()),
            cells: words.filter_map(|word| cells.iter().position(|cell| cell == word)).collect(),
        }
    };
    Descent { ancestors: base::spread(line, MAX_ANCESTORS).map(ancestor).collect(), length: line.len() }
}

fn pedigree(name: &str, by_name: &HashMap<&str, &Birth>, depth: usize) -> Branch {
    let Some(birth) = by_name.get(name) else {
        return Branch { label: name.to_owned(), branches: Vec::new() };
    };
    let parents = birth.parents.iter().take(if depth > 0 { 2 } else { 0 });
    Branch {
        label: format!("{name}, by {}", birth.operator),
        branches: parents.map(|parent| pedigree(parent, by_name, depth - 1)).collect(),
    }
}

fn forks(tree: &Branch) -> bool {
    tree.branches.len() > 1 || tree.branches.iter().any(forks)
}
