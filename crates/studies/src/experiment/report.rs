//! Gathers what an experiment found, and writes its files.

use std::path::{Path, PathBuf};

use base::{Result, files};
use runs::outputs;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::experiment::allowance::Allowance;
use crate::experiment::chart::learning_curves;
use crate::experiment::plan::Plan;
use crate::experiment::replicates::Replicate;
use crate::experiment::results_csv::results_csv;
use crate::experiment::statistics::{self, ArmResult, Pair};

/// What an experiment found.
#[derive(Serialize)]
pub struct Report {
    #[serde(skip)]
    pub(super) allowance: Allowance,
    #[serde(flatten)]
    budget: Map<String, Value>,
    pub(super) arms: Vec<ArmResult>,
    pub(super) pairs: Vec<Pair>,
    pub failures: Vec<Failure>,
    warnings: Vec<String>,
    #[serde(serialize_with = "files::as_text")]
    pub(super) csv: PathBuf,
    #[serde(serialize_with = "files::as_text")]
    pub(super) svg: PathBuf,
}

/// A run that ended in an error.
#[derive(Serialize)]
pub struct Failure {
    pub(super) arm: String,
    pub(super) seed: u64,
    pub(super) error: String,
}

impl Report {
    /// Makes the report, and writes the CSV file and the chart into the folder `out`.
    pub fn write(plan: &Plan, replicates: &[Replicate], out: &Path) -> Result<Self> {
        let csv = out.join("results.csv");
        let svg = out.join("curves.svg");
        std::fs::create_dir_all(out).map_err(|error| files::cannot_write(out, error))?;
        let rows = results_csv(plan, replicates).map_err(|error| files::cannot_write(&csv, error))?;
        outputs::write(&csv, &rows)?;
        outputs::write(&svg, learning_curves(plan, replicates).as_bytes())?;
        Ok(Self {
            allowance: plan.allowance,
            budget: plan.allowance.fields(),
            arms: statistics::arm_results(plan, replicates),
            pairs: statistics::pairs(plan, replicates),
            failures: failures(plan, replicates),
            warnings: warnings(plan, replicates),
            csv,
            svg,
        })
    }
}

fn failures(plan: &Plan, replicates: &[Replicate]) -> Vec<Failure> {
    let mut failures = Vec::new();
    for replicate in replicates {
        if let Err(error) = &replicate.result {
            let arm = plan.arms[replicate.arm].name.clone();
            failures.push(Failure { arm, seed: replicate.seed, error: error.to_string() });
        }
    }
    failures
}

/// The plan's warnings, and those of the runs that say something new.
fn warnings(plan: &Plan, replicates: &[Replicate]) -> Vec<String> {
    let mut warnings = plan.warnings.clone();
    for run in replicates.iter().filter_map(|replicate| replicate.result.as_ref().ok()) {
        for warning in &run.warnings {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
    }
    warnings
}
