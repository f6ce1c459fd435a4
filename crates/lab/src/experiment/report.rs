//! What an experiment found: as fields, as tables, and as files.

use std::fmt;
use std::path::{Path, PathBuf};

use arena::stats::Estimate;
use arena::stats::comparison::{Sample, holm};
use base::Result;
use base::text::{grouped, table};
use serde::Serialize;

use super::{Plan, Trial, chart};
use crate::{files, outputs};

const SIGNIFICANCE: f64 = 0.05;

#[derive(Serialize)]
pub struct Report {
    /// Training games for each run.
    games: u64,
    arms: Vec<ArmResult>,
    pairs: Vec<Pair>,
    pub failures: Vec<Failure>,
    warnings: Vec<String>,
    #[serde(serialize_with = "files::as_text")]
    csv: PathBuf,
    #[serde(serialize_with = "files::as_text")]
    svg: PathBuf,
}

#[derive(Serialize)]
struct ArmResult {
    name: String,
    runs: usize,
    failed: usize,
    tests: Vec<Mean>,
}

#[derive(Serialize)]
struct Mean {
    opponent: String,
    trained_against: bool,
    /// Absent with fewer than two runs.
    #[serde(flatten)]
    estimate: Option<Estimate>,
}

#[derive(Serialize)]
struct Pair {
    opponent: String,
    a: String,
    b: String,
    /// A less B.
    difference: Estimate,
    /// Hedges' g.
    effect: f64,
    /// Corrected for all the comparisons in the experiment.
    p: f64,
    different: bool,
}

#[derive(Serialize)]
pub struct Failure {
    arm: String,
    seed: u64,
    error: String,
}

impl Report {
    /// Also writes the CSV file and the chart into `out`.
    pub fn write(plan: &Plan, trials: &[Trial], out: &Path) -> Result<Self> {
        let done = |arm: usize| {
            trials.iter().filter(move |trial| trial.arm == arm).filter_map(|trial| trial.result.as_ref().ok())
        };
        let sample =
            |arm: usize, test: usize| Sample::of(&done(arm).map(|run| run.scores[test]).collect::<Vec<_>>());
        let arms = plan.arms.iter().enumerate().map(|(index, arm)| {
            let mean = |(test, opponent): (usize, &String)| Mean {
                opponent: opponent.clone(),
                trained_against: arm.trained_against[test],
                estimate: sample(index, test)
                    .map(Sample::estimate)
                    .map(|mean| if arm.has_shares { mean.as_share() } else { mean }),
            };
            let runs = done(index).count();
            ArmResult {
                name: arm.name.clone(),
                runs,
                failed: arm.seeds.len() - runs,
                tests: plan.opponents.iter().enumerate().map(mean).collect(),
            }
        });
        let failures = trials.iter().filter_map(|trial| {
            Some(Failure {
                arm: plan.arms[trial.arm].name.clone(),
                seed: trial.seed,
                error: trial.result.as_ref().err()?.to_string(),
            })
        });
        let mut warnings = plan.warnings.clone();
        for warning in trials.iter().flat_map(|trial| &trial.result).flat_map(|run| &run.warnings) {
            warnings.extend((!warnings.contains(warning)).then(|| warning.clone()));
        }
        let (csv, svg) = (out.join("results.csv"), out.join("curves.svg"));
        std::fs::create_dir_all(out).map_err(|error| files::cannot_write(out, error))?;
        outputs::write(&csv, tidy_csv(plan, trials).as_bytes())?;
        let curves: Vec<_> =
            (0..plan.arms.len()).map(|arm| done(arm).map(|run| &run.curve[..]).collect()).collect();
        outputs::write(&svg, chart::learning_curves(plan, &curves).as_bytes())?;
        Ok(Self {
            games: plan.games,
            arms: arms.collect(),
            pairs: pairs(plan, sample),
            failures: failures.collect(),
            warnings,
            csv,
            svg,
        })
    }
}

fn pairs(plan: &Plan, sample: impl Fn(usize, usize) -> Option<Sample>) -> Vec<Pair> {
    let (mut pairs, count) = (Vec::new(), plan.arms.len());
    for (test, opponent) in plan.opponents.iter().enumerate() {
        for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            let Some(contrast) = sample(a, test).zip(sample(b, test)).map(|(a, b)| a.against(b)) else {
                continue;
            };
            let [a, b] = [a, b].map(|arm| plan.arms[arm].name.clone());
            let (difference, effect, p) = (contrast.difference, contrast.effect, contrast.p);
            pairs.push(Pair { opponent: opponent.clone(), a, b, difference, effect, p, different: false });
        }
    }
    let corrected = holm(&pairs.iter().map(|pair| pair.p).collect::<Vec<_>>());
    pairs
        .into_iter()
        .zip(corrected)
        .map(|(pair, p)| Pair { p, different: p < SIGNIFICANCE, ..pair })
        .collect()
}

/// One row for each run and opponent.
fn tidy_csv(plan: &Plan, trials: &[Trial]) -> String {
    let mut csv = "arm,seed,opponent,trained_against,training_games,score,low,high,error\n".to_owned();
    for (trial, (test, opponent)) in
        trials.iter().flat_map(|trial| plan.opponents.iter().enumerate().map(move |test| (trial, test)))
    {
        let arm = &plan.arms[trial.arm];
        let result = match &trial.result {
            Ok(run) => format!(
                "{},{},{},{},",
                run.games, run.scores[test].score, run.scores[test].low, run.scores[test].high
            ),
            Err(error) => format!(",,,,{}", csv_text(&error.to_string())),
        };
        csv += &format!(
            "{},{},{},{},{result}\n",
            csv_text(&arm.name),
            trial.seed,
            csv_text(opponent),
            arm.trained_against[test]
        );
    }
    csv
}

/// Quoted, and with an apostrophe before anything that a spreadsheet would run as a formula.
fn csv_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let opponents = self.arms[0].tests.iter().map(|test| format!("against {}", test.opponent));
        let mut rows =
            vec![["arm".to_owned(), "runs".to_owned()].into_iter().chain(opponents).collect::<Vec<_>>()];
        for arm in &self.arms {
            let runs = if arm.failed > 0 {
                format!("{} ({} failed)", arm.runs, arm.failed)
            } else {
                arm.runs.to_string()
            };
            let means = arm.tests.iter().map(|test| {
                test.estimate.map_or("too few runs".to_owned(), |mean| mean.to_string())
                    + if test.trained_against { " *" } else { "" }
            });
            rows.push([arm.name.clone(), runs].into_iter().chain(means).collect());
        }
        writeln!(
            f,
            "Mean scores after {} training games, with 95% intervals over the runs:\n",
            grouped(self.games)
        )?;
        write!(f, "{}", table(&rows, usize::MAX))?;
        if self.arms.iter().flat_map(|arm| &arm.tests).any(|test| test.trained_against) {
            writeln!(f, "* It trained against this opponent, so the score says nothing about generalising.")?;
        }
        let mut rows = vec![
            ["against", "A", "B", "A less B (uncorrected)", "effect", "p", "finding"]
                .map(str::to_owned)
                .to_vec(),
        ];
        for Pair { opponent, a, b, difference, effect, p, different } in &self.pairs {
            let finding = if *different {
                format!("{} is better", if difference.score > 0.0 { a } else { b })
            } else {
                "no evidence".to_owned()
            };
            let p = if *p < 0.001 { "<0.001".to_owned() } else { format!("{p:.3}") };
            rows.push(vec![
                opponent.clone(),
                a.clone(),
                b.clone(),
                difference.to_string(),
                format!("{effect:+.2}"),
                p,
                finding,
            ]);
        }
        if !self.pairs.is_empty() {
            write!(
                f,
                "\nWelch's test, with Hedges' g as the effect and p corrected by Holm's method:\n\n{}",
                table(&rows, usize::MAX)
            )?;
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
