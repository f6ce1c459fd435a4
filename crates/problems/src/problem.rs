//! A problem ready to breed for: its file, its cases in three parts, and the baseline that answers must beat.

use std::path::Path;

use base::text::counted;
use base::{Options, Result, files, within};
use luau::ProblemFile;
use serde::{Deserialize, Serialize};

use crate::baseline::Baseline;
use crate::split::Split;

/// A recipe's `[problem]` section.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Section {
    /// The Luau file.
    pub file: String,
    /// Its options, such as `bits=3,noise=0.1`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub options: String,
    /// The share of the cases that is kept for the verdict. As many again pick the champion.
    pub held_out: f64,
    /// Of more training cases than this, each generation draws this many.
    pub sample: usize,
}

impl Default for Section {
    fn default() -> Self {
        Self { file: String::new(), options: String::new(), held_out: 0.2, sample: 256 }
    }
}

pub struct Problem {
    pub(crate) file: ProblemFile,
    pub(crate) split: Split,
    pub(crate) baseline: Baseline,
}

/// Whether `spec`, a file with any options, names a problem and not a game.
pub fn is_problem(spec: &str) -> bool {
    let (name, mut options) = Options::split(spec);
    let path = Path::new(name);
    let source = files::is_rules_file(path).then(|| files::read_text(path, files::MIB).ok()).flatten();
    source.is_some_and(|source| luau::is_problem(&files::plain_name(path), &source, &mut options))
}

fn read_file(spec: &str, home: &Path) -> Result<ProblemFile> {
    let (name, mut options) = Options::split(spec);
    let path = files::locate(home, name).unwrap_or_else(|| home.join(name));
    let source = files::read_text(&path, files::MIB)?;
    ProblemFile::new(&files::plain_name(&path), &source, &mut options).map_err(|error| error.with_file(&path))
}

impl Problem {
    /// The problem that `spec`, a file with any options, names, with the usual share of its cases held out.
    pub fn open(spec: &str) -> Result<Self> {
        let file = read_file(spec, Path::new(""))?;
        let usual = Section::default().held_out;
        let held_out = if Split::new(&file.cases, usual).is_ok() { usual } else { 0.0 };
        Self::new(file, held_out)
    }

    /// The problem of a recipe. It spells the section's options out in full.
    pub(crate) fn of_section(section: &mut Section, home: &Path) -> Result<Self> {
        within("held_out", section.held_out, 0.0..=0.4)?;
        within("sample", section.sample, 1..=100_000)?;
        if section.file.is_empty() {
            return Err(base::Error::input("name the problem's Luau file").under("file"));
        }
        let separator = if section.options.is_empty() { "" } else { "," };
        let file = read_file(&format!("{}{separator}{}", section.file, section.options), home)?;
        Options::split(&section.file).0.to_owned().clone_into(&mut section.file);
        Options::tail(&file.spec).trim_start_matches(',').clone_into(&mut section.options);
        Self::new(file, section.held_out)
    }

    fn new(file: ProblemFile, held_out: f64) -> Result<Self> {
        let split = Split::new(&file.cases, held_out).map_err(|error| error.under("held_out"))?;
        let baseline = Baseline::find(&file, &split.training)?;
        Ok(Self { file, split, baseline })
    }

    /// What there is to know of it before breeding, in sentences.
    pub fn summary(&self) -> String {
        let Split { training, validation, test, .. } = &self.split;
        let cases = counted(self.file.cases.len() as u64, "case");
        let inputs = counted(self.file.inputs.len() as u64, "input");
        let parts = if self.split.holds_out {
            format!(
                "{} train, {} pick the champion and {} are held out",
                training.len(),
                validation.len(),
                test.len()
            )
        } else {
            "too few of them differ in their inputs to hold any out".to_owned()
        };
        format!("It has {cases} of {inputs}: {parts}.\n{}\n", self.baseline)
    }

    pub fn warnings(&self) -> Vec<String> {
        let flaw = match self.baseline.error {
            0.0 => "one constant answer is right on every training case",
            _ if self.baseline.is_flat => "`error` was the same for every constant answer that was tried",
            f64::INFINITY => {
                return vec![format!(
                    "{}: no constant answer has a finite error on every training case, so near misses will look no \
                     better than far ones. Let `error` grow with the miss",
                    self.file.name
                )];
            }
            _ => return Vec::new(),
        };
        vec![format!("{}: {flaw}. Does `error` compare the answer with its case?", self.file.name)]
    }
}
