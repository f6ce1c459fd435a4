//! An experiment's report as tables, for a person to read.

use std::fmt;

use base::text::table;

use crate::experiment::report::{Failure, Report};
use crate::experiment::statistics::{ArmResult, Mean, Pair};

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Mean scores after {}, with 95% intervals over the runs:\n", self.allowance)?;
        f.write_str(&means_table(&self.arms))?;
        if self.arms.iter().flat_map(|arm| &arm.tests).any(|test| test.trained_against) {
            writeln!(f, "* It trained against this opponent, so the score says nothing about generalising.")?;
        }
        if !self.pairs.is_empty() {
            writeln!(f, "\nWelch's test, with Hedges' g as the effect and p corrected by Holm's method:\n")?;
            f.write_str(&pairs_table(&self.pairs))?;
        }
        for Failure { arm, seed, error } in &self.failures {
            writeln!(f, "Failed: {arm}, seed {seed}: {error}")?;
        }
        writeln!(
            f,
            "\nEvery run is in {}, and the learning curves in {}",
            self.csv.display(),
            self.svg.display()
        )
    }
}

fn means_table(arms: &[ArmResult]) -> String {
    let mut header = vec!["arm".to_owned(), "runs".to_owned()];
    header.extend(arms[0].tests.iter().map(|test| format!("against {}", test.opponent)));
    let mut rows = vec![header];
    for arm in arms {
        let runs = if arm.failed > 0 {
            format!("{} ({} failed)", arm.runs, arm.failed)
        } else {
            arm.runs.to_string()
        };
        let mut row = vec![arm.name.clone(), runs];
        row.extend(arm.tests.iter().map(mean_cell));
        rows.push(row);
    }
    table(&rows, usize::MAX)
}

fn mean_cell(mean: &Mean) -> String {
    let footnote = if mean.trained_against { " *" } else { "" };
    match mean.estimate {
        Some(estimate) => format!("{estimate}{footnote}"),
        None => format!("too few runs{footnote}"),
    }
}

fn pairs_table(pairs: &[Pair]) -> String {
    let header = ["against", "A", "B", "A less B (uncorrected)", "effect", "p", "finding"];
    let mut rows = vec![header.map(str::to_owned).to_vec()];
    for pair in pairs {
        let p = if pair.p < 0.001 { "<0.001".to_owned() } else { format!("{:.3}", pair.p) };
        let ahead = if pair.difference.score > 0.0 { &pair.a } else { &pair.b };
        let finding = if pair.different { format!("{ahead} is better") } else { "no evidence".to_owned() };
        rows.push(vec![
            pair.opponent.clone(),
            pair.a.clone(),
            pair.b.clone(),
            pair.difference.to_string(),
            format!("{:+.2}", pair.effect),
            p,
            finding,
        ]);
    }
    table(&rows, usize::MAX)
}
