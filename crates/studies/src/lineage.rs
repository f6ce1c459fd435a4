//! A run's lineage: the champion's line of descent, those of its best tuples, and what each operator bred.

use std::any::Any;
use std::collections::{BTreeMap, HashSet};

use base::Result;
use base::text::{counted, grouped, table};
use evolve::{Birth, Subject};
use genomes::ntuple::Network;
use runs::{Ancestry, Archive};
use serde::Serialize;

/// A longer line is shown by an even sample.
const MAX_ROWS: usize = 20;
/// The text has the lines of this many tuples, and the JSON those of all.
const MAX_TUPLES: usize = 3;

#[derive(Serialize)]
pub struct Lineage<'a> {
    /// The champion and its first parents, the oldest first.
    pub lineage: Vec<&'a Birth>,
    /// The same for each tuple that evolution found, the best first.
    pub tuple_lineages: Vec<Vec<&'a Birth>>,
    #[serde(skip)]
    pub all: &'a [Birth],
    /// Whether the champion is an individual, and not a mean of many.
    #[serde(skip)]
    pub is_an_individual: bool,
}

impl<'a> Lineage<'a> {
    /// The lineage of the champion that reigned in a generation.
    pub fn of(archive: &Archive, ancestry: &'a Ancestry, generation: u64) -> Result<Self> {
        let all = ancestry.individuals();
        let genes = archive.champion_at(generation)?;
        let crowned = archive.store.champions()?.into_iter().rfind(|&crowned| crowned <= generation);
        let own_name = genes.lineage.name.as_ref().map(|name| archive.setup.config.written(name));
        let contemporaries =
            all.iter().filter(|birth| birth.subject == Subject::Player && Some(birth.generation) <= crowned);
        let rank = |birth: &Birth| (birth.generation, birth.fitness);
        let fittest =
            contemporaries.reduce(|best, other| if rank(other) > rank(best) { other } else { best });
        let name = own_name.as_ref().or(fittest.map(|birth| &birth.name));

        let model = archive.setup.config.model(&genes);
        let tuples =
            (&*model as &dyn Any).downcast_ref::<Network>().map(Network::evolved_names).unwrap_or_default();
        Ok(Self {
            lineage: name.map(|name| ancestry.line_of(name)).unwrap_or_default(),
            tuple_lineages: tuples
                .into_iter()
                .map(|name| ancestry.line_of(name))
                .filter(|line| !line.is_empty())
                .collect(),
            all,
            is_an_individual: own_name.is_some(),
        })
    }

    pub fn text(&self) -> String {
        if self.all.is_empty() {
            return "This run has no record of its individuals, since an earlier release bred it. \
                    Those of any generations that `resume` adds will be recorded.\n"
                .to_owned();
        }
        let mut text = match &self.lineage[..] {
            [] => "The champion's birth is not on record here.\n".to_owned(),
            line if self.is_an_individual => {
                format!("The champion's line of descent, by first parents:\n{}", line_table(line))
            }
            line => format!(
                "The champion is a mean, and no individual. This is the line of the fittest of its generation:\n{}",
                line_table(line)
            ),
        };
        for (line, rank) in self.tuple_lineages.iter().take(MAX_TUPLES).zip(["best", "second", "third"]) {
            text += &format!("\nThe line of its {rank} tuple:\n{}", line_table(line));
        }
        let recorded = counted(self.all.len() as u64, "individual");
        text + &format!("\nThe table `individuals` of run.db has {recorded}:\n{}", self.operator_table())
    }

    /// How many individuals each operator made, and how many of those are in the lines of descent.
    fn operator_table(&self) -> String {
        let lines = self.tuple_lineages.iter().flatten().chain(&self.lineage);
        let ancestors: HashSet<&str> = lines.map(|birth| birth.name.as_str()).collect();
        let mut totals: BTreeMap<(&str, &str), [u64; 2]> = BTreeMap::new();
        for birth in self.all {
            let [born, in_lines] = totals.entry((birth.subject.name(), &birth.operator)).or_default();
            *born += 1;
            *in_lines += u64::from(ancestors.contains(birth.name.as_str()));
        }
        let mut rows =
            vec![["kind", "operator", "individuals", "in the champion's lines"].map(str::to_owned).to_vec()];
        for ((kind, operator), [born, in_lines]) in totals {
            rows.push(vec![kind.to_owned(), operator.to_owned(), grouped(born), grouped(in_lines)]);
        }
        table(&rows, 2)
    }
}

fn line_table(line: &[&Birth]) -> String {
    let has_genes = line.iter().any(|birth| birth.genes.is_some());
    let labels = ["name", "parents", "operator"].into_iter().chain(has_genes.then_some("cells"));
    let mut rows =
        vec![labels.chain(["generation", "fitness", "size"]).map(str::to_owned).collect::<Vec<_>>()];
    for birth in base::spread(line, MAX_ROWS) {
        let mut row = vec![birth.name.clone(), birth.parents.join(" "), birth.operator.clone()];
        row.extend(has_genes.then(|| birth.genes.clone().unwrap_or_default()));
        row.push(grouped(birth.generation));
        row.push(birth.fitness.map(readable).unwrap_or_default());
        row.push(grouped(birth.size.round() as u64));
        rows.push(row);
    }
    let mut text = table(&rows, 3 + usize::from(has_genes));
    if line.len() > MAX_ROWS {
        text += &format!("These are {MAX_ROWS} of {}. --json has them all.\n", grouped(line.len() as u64));
    }
    text
}

/// A tuple's fitness is often far below 1.
fn readable(fitness: f64) -> String {
    if fitness == 0.0 || fitness.abs() >= 0.01 { format!("{fitness:.4}") } else { format!("{fitness:.2e}") }
}
