//! The default recipe of a problem, for each kind of genome.

use base::{Result, names};
use serde_json::Value;

use crate::problem::{Problem, Section};

/// The genomes that can answer a problem. The first is the default.
const KINDS: [&str; 5] = ["trees", "critter", "registers", "weights", "network"];

const LEXICASE: &str = r#"[optimiser]
kind = "ga"
population = 500
selection = "lexicase"  # parents are chosen by single cases, so that one who solves a hard case breeds
elite = 1
crossover = 0.3
mutation = 0.8
"#;

/// The recipe as TOML, for the problem in `file` with these options, and for this kind of genome if one is asked for.
pub fn recipe(file: &str, options: &str, kind: Option<&str>) -> Result<String> {
    let problem = Problem::open(format!("{file},{options}").trim_end_matches(','))?;
    let held_out = if problem.split.holds_out { Section::default().held_out } else { 0.0 };
    let kind = KINDS[kind.map_or(Ok(0), |kind| names::find("genome for a problem", kind, &KINDS))?];
    // A JSON string is also a TOML one.
    let mut text = format!(
        "# Answers to a problem, by the genome `{kind}`\n\n[problem]\nfile = {}\n",
        Value::from(file)
    );
    if !options.is_empty() {
        text += &format!("options = {}\n", Value::from(options));
    }
    text += &format!(
        "held_out = {held_out:?}  # the share of cases for the verdict; as many again pick the champion\n\n\
         [budget]\ntime = \"20s\"\n\n[genome]\nkind = \"{kind}\"\n{}\n[validation]\nevery = 2\n",
        breeding(&problem, kind)
    );
    Ok(text)
}

/// The rest of `[genome]`, and the sections that go with it.
fn breeding(problem: &Problem, kind: &str) -> String {
    let size_penalty = "[training]\nsize_penalty = 0.0002  # of the best constant's error\n";
    match kind {
        "trees" => {
            let functions = ["+", "-", "*", "/", "max", "<", "=", "1"];
            let primitives: Vec<&str> = functions.into_iter().chain(problem.file.inputs.iter().map(String::as_str)).collect();
            format!(
                "trees = 1\nprimitives = {primitives:?}\ninitial_depth = 4\nmax_depth = 30\nmax_nodes = 101\n\
                 constants = 10\nsmall_edits = 0.5\npoint_mutation = 0.5\n\n{size_penalty}\n{LEXICASE}"
            )
        }
        "critter" => {
            let is_whole = problem.file.cases.iter().flatten().all(|value| value.fract() == 0.0);
            let scale = if is_whole { 1 } else { 100 };
            format!(
                "phrases = true\ndimensions = 2\nside = 14\n\n[genome.rules]\nmode = \"scorer\"\n\
                 after_move = true  # `g` reads the inputs, along the first row\n\
                 scale = {scale}  # it works in whole numbers, and this many make 1\ntokens = 10000\n\n{size_penalty}\n{LEXICASE}"
            )
        }
        "registers" => format!(
            "atoms = 30\nmax_atoms = 60\npoints = 1\nrates = {{ point_mutation = 2, add = 6, drop = 4, nudge = 4 }}\n\n\
             {size_penalty}\n{LEXICASE}"
        ),
        "weights" => "variation.limit = 1e9\n\n[optimiser]\nkind = \"cma\"\n".to_owned(),
        _ => "hidden = 8\nsteps = 2\nafterstates = false\nvariation.limit = 1e9\n\n[optimiser]\nkind = \"cma\"\n\
              population = 40\ndiagonal = true\n"
            .to_owned(),
    }
}
