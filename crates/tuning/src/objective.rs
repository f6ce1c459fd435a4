//! An outside program as an objective. Its games are dear, so none is spent on validation or on a yardstick.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arena::stats::Estimate;
use base::text::counted;
use base::{Cancel, Result, Stream, refuse};
use evolve::surrogate::{self, Axis, Effect};
use games::{Contents, Description};
use genomes::{Model, Representation};
use serde_json::{Map, Value, json};
use train::{
    Artifact, Challenge, Examination, Finalists, Fitness, Judgement, Labels, Objective, Outcome, Population,
    Verdict,
};

use crate::genome::Values;
use crate::judge::Judge;
use crate::parameter::{Parameter, SEED};
use crate::report::{self, Report, Unit};
use crate::section::Section;
use crate::trial::Form;
use crate::verdict::Bout;

pub const NAME: &str = "tuning";
pub const CHART_FILE: &str = "paths.svg";
pub const LABELS: Labels<'static> = Labels { work: "game", speed: "games", score: "score", yardstick: None };

pub fn description() -> Description {
    Description {
        seats: vec!["Program".to_owned()],
        ..Description::new(NAME, Vec::new(), Contents::counts(Vec::new()), 1)
    }
}

pub struct Tuning {
    section: Section,
    parameters: Vec<Parameter>,
    judge: Judge,
    description: Description,
    /// A run that is only being read starts no program.
    is_only_read: bool,
    has_warned: AtomicBool,
}

impl Tuning {
    pub fn new(section: Section, parameters: Vec<Parameter>, judge: Judge, is_only_read: bool) -> Self {
        Self {
            section,
            parameters,
            judge,
            description: description(),
            is_only_read,
            has_warned: AtomicBool::new(false),
        }
    }

    fn axes(&self) -> Vec<Axis> {
        self.parameters.iter().map(|parameter| parameter.axis).collect()
    }

    /// The program's command line with these values.
    fn command(&self, values: &Values) -> String {
        self.judge.command.line(values, &format!("{{{SEED}}}"))
    }

    /// The fitness of both sides of each trial, which is not finite where there is no result.
    fn play(&self, trials: &[([&Values; 2], Stream)], cancel: &Cancel) -> Result<Vec<[f64; 2]>> {
        if self.is_only_read {
            refuse!(
                "a tuning has no players to pick from; `playbreed resume` takes in the results of its cluster"
            );
        }
        let trials = self.judge.play(trials, cancel)?;
        Ok(trials.iter().map(|trial| self.judge.form.fitness(trial)).collect())
    }

    /// What the user might do next.
    fn advice(&self, found: &Values, effects: &[Effect], bout: Option<&Bout>) -> String {
        let mut advice = String::new();
        if bout.is_some_and(Bout::has_repeats) {
            let mend = if self.judge.game().is_some() {
                "--openings or --noise"
            } else {
                "A {seed} for the referee"
            };
            advice += &format!(
                "Most of those games repeated one another, and so count once. {mend} would vary them.\n"
            );
        }
        if bout.is_some_and(|bout| bout.outcome == Outcome::Worse) {
            advice += "More games may help, or narrower ranges around the start.\n";
        }
        for (Parameter { name, axis }, effect) in self.parameters.iter().zip(effects) {
            let is_at_an_end = [axis.lowest, axis.highest].map(Some).contains(&found.values[name].as_f64());
            let is_a_switch = axis.is_whole && axis.highest - axis.lowest == 1.0;
            if effect.matters && is_at_an_end && !is_a_switch {
                advice +=
                    &format!("{name} is at an end of its range, so a better value may lie beyond it.\n");
            }
        }
        advice
    }

    fn unit(&self) -> Unit {
        let has_stakes = self.judge.game().is_some_and(|game| game.description().scoring.stakes().is_some());
        match self.judge.form {
            Form::Solo => Unit::Score,
            Form::Duel { .. } if !has_stakes => Unit::Elo,
            _ => Unit::Share,
        }
    }
}

impl Objective for Tuning {
    fn description(&self) -> &Description {
        &self.description
    }

    fn identity(&self) -> String {
        let Section { referee, score, bot, openings, noise, .. } = &self.section;
        let game = self.judge.game().map(|game| (&game.description().spec, &game.description().source));
        json!([game, referee, score, bot, openings, noise]).to_string()
    }

    fn labels(&self) -> Labels<'_> {
        if self.section.score.is_some() { Labels { work: "call", speed: "calls", ..LABELS } } else { LABELS }
    }

    fn warnings(&self, _: &dyn Representation) -> Vec<String> {
        let folder = &self.section.folder;
        let gone = format!("there is no folder {folder}, so the programs run in the working folder");
        let unseeded = "the referee is given no {seed}, so it must vary its games by itself".to_owned();
        let warnings =
            [(self.section.existing_folder().is_none(), gone), (self.judge.lacks_a_seed(), unseeded)];
        warnings.into_iter().filter(|&(applies, _)| applies).map(|(_, warning)| warning).collect()
    }

    /// The first fault is told at once, since a long run may be worth stopping for it.
    fn take_warnings(&self) -> Vec<String> {
        let incidents = self.judge.incidents();
        if incidents.is_empty() || self.has_warned.swap(true, Ordering::Relaxed) {
            Vec::new()
        } else {
            incidents
        }
    }

    /// Each two candidates in turn are a trial, and an odd one out meets the first. A group has one seed.
    fn score(&self, population: &Population<'_>) -> Result<Fitness> {
        let candidates = population.candidates;
        let models: Vec<_> =
            candidates.iter().map(|candidate| population.representation.express(&candidate.genes)).collect();
        let trial = |first: usize| {
            let values = [first, (first + 1) % models.len()].map(|index| Values::of(&*models[index]));
            (values, population.stream.at(candidates[first].group as u64))
        };
        let trials: Vec<_> = (0..models.len()).step_by(2).map(trial).collect();
        let mut scores = self.play(&trials, population.cancel)?.concat();
        scores.truncate(candidates.len());
        Ok(Fitness::new(scores, (trials.len() * self.judge.form.games()) as u64))
    }

    /// Each entrant plays the start.
    fn compare(
        &self,
        entrants: &[Arc<dyn Model>],
        _: &[Arc<dyn Model>],
        games: u64,
        stream: Stream,
        cancel: &Cancel,
    ) -> Result<Fitness> {
        let genes: Vec<f32> = self.axes().iter().map(|axis| axis.gene(axis.start)).collect();
        let start = Values::at(&self.parameters, &genes);
        let size = self.judge.form.games() as u64;
        let mut fitness = Fitness::new(Vec::new(), 0);
        for entrant in entrants {
            let trials: Vec<_> = (0..games.div_ceil(size))
                .map(|trial| ([Values::of(&**entrant), &start], stream.at(trial)))
                .collect();
            let scores: Vec<f64> = self
                .play(&trials, cancel)?
                .iter()
                .map(|[own, _]| *own)
                .filter(|own| own.is_finite())
                .collect();
            fitness.scores.push(scores.iter().sum::<f64>() / scores.len() as f64);
            fitness.games += trials.len() as u64 * size;
        }
        Ok(fitness)
    }

    /// The latest guess rests on the most results. It is the verdict that guards the start.
    fn beats_champion(&self, _: &Challenge<'_>) -> Result<bool> {
        Ok(true)
    }

    fn measure(&self, _: &Arc<dyn Model>, _: Stream, _: &Cancel) -> Result<Option<Estimate>> {
        Ok(None)
    }

    fn judge(&self, finalists: &Finalists, examination: &Examination<'_>) -> Result<Judgement> {
        let [found, start] = [&finalists.champion, &finalists.start].map(|model| Values::of(&**model));
        let bout = match found == start {
            true => None,
            false => Some(Bout::play(&self.judge, [found, start], self.section.verdict_games, examination)?),
        };
        let outcome = bout.as_ref().map_or(Outcome::NoEvidence, |bout| bout.outcome);
        let surrogate = finalists.surrogate.as_ref();
        let path = surrogate.map(surrogate::State::path).unwrap_or_default();
        let effects = surrogate.map(|surrogate| surrogate.effects(&self.axes())).unwrap_or_default();
        let size = self.judge.form.games();
        let report = Report {
            games: bout.as_ref().map_or(0, |bout| bout.games),
            faults: self.judge.incidents(),
            ..Report::new(&self.parameters, found, self.unit(), &path, &effects, size)
        };
        let mut verdict = report.verdict(outcome, bout.as_ref().and_then(Bout::test), self.judge.unit());
        verdict.cut_short = bout.as_ref().is_some_and(|bout| bout.is_cut_short);

        let values = if verdict.improved { found } else { start };
        let mut remarks = self.advice(found, &effects, bout.as_ref());
        if let Some(shared) = surrogate.map(surrogate::State::shared_trials).filter(|&shared| shared > 0) {
            remarks += &format!(
                "It also learned from {} of other nodes and islands.\n",
                counted((shared * size) as u64, self.judge.unit())
            );
        }
        remarks += &format!("\n{}\n\n", self.command(values));
        let fields = [
            ("values", json!(values.values)),
            ("found", json!(found.values)),
            ("command", json!(self.command(values))),
        ];
        Ok(Judgement {
            keeps_the_start: !verdict.improved && !finalists.are_the_same,
            fields: Map::from_iter(fields.map(|(key, value)| (key.to_owned(), value))),
            remarks,
            artifacts: surrogate.map(|surrogate| self.artifacts(surrogate)).unwrap_or_default(),
            verdict,
        })
    }

    fn artifacts(&self, surrogate: &surrogate::State) -> Vec<Artifact> {
        let contents =
            report::chart(&self.parameters, &surrogate.path(), self.judge.form.games(), self.judge.unit());
        vec![Artifact { file: CHART_FILE, title: "chart of the paths", contents }]
    }

    fn describe(&self, verdict: &Verdict) -> String {
        Report::describe(verdict)
    }

    fn fitting(&self, model: &Arc<dyn Model>) -> Option<Value> {
        Some(json!({"command": self.command(Values::of(&**model))}))
    }
}
