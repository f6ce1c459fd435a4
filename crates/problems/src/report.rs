//! The verdict on a problem: the champion on the held-out cases, beside the best constant answer and the start.

use arena::stats::{Estimate, Moments, mean_interval};
use arena::{Counts, Summary};
use base::settings;
use base::text::{counted, grouped, rounded, table};
use serde::{Deserialize, Serialize};
use train::{Outcome, Test, Verdict};

use crate::baseline::mean;

/// The field of a verdict that holds the [`Report`].
const FIELD: &str = "cases";
const RIVALS: [&str; 2] = ["constant", "start"];

#[derive(Serialize, Deserialize)]
pub struct Report {
    /// Whether the cases were held out. If not, they are those of training.
    held_out: bool,
    /// Whether the champion's error is 0 on every one of them.
    exact: bool,
    champion: Record,
    constant: Record,
    start: Record,
    constant_answer: f64,
    /// The champion on the training cases.
    training: Record,
}

/// How some cases were answered.
#[derive(Serialize, Deserialize)]
struct Record {
    cases: u64,
    /// How many have an error of 0.
    right: u64,
    /// How many have no answer, or an error that is not finite.
    missing: u64,
    /// The mean over the others, if there are any.
    mean_error: Option<f64>,
}

impl Record {
    fn of(errors: &[f64]) -> Self {
        let finite: Vec<f64> = errors.iter().copied().filter(|error| error.is_finite()).collect();
        Self {
            cases: errors.len() as u64,
            right: finite.iter().filter(|&&error| error == 0.0).count() as u64,
            missing: (errors.len() - finite.len()) as u64,
            mean_error: (!finite.is_empty()).then(|| mean(&finite)),
        }
    }
}

/// The share of a rival's error that is removed, over the cases on which both have a finite one, and how many those are.
pub fn error_removed(own: &[f64], rival: &[f64]) -> Option<(Estimate, u64)> {
    let pairs = || own.iter().zip(rival).filter(|(own, rival)| own.is_finite() && rival.is_finite());
    let scale = pairs().map(|(_, &rival)| rival).collect::<Moments>().mean();
    let count = pairs().count() as u64;
    if count < 2 || scale < 1e-100 {
        return None;
    }
    let estimate = mean_interval(&pairs().map(|(own, rival)| (rival - own) / scale).collect(), count);
    let score = estimate.score.min(1.0);
    Some((Estimate { score, low: estimate.low.min(score), high: estimate.high.min(1.0) }, count))
}

impl Report {
    /// `errors` are those of the champion, the constant and the start, on the same cases.
    pub fn verdict(
        errors: &[Vec<f64>; 3],
        in_training: &[f64],
        constant_answer: f64,
        held_out: bool,
    ) -> Verdict {
        let [champion, constant, start] = errors.each_ref().map(|errors| Record::of(errors));
        let exact = champion.right == champion.cases;
        let report = Self {
            held_out,
            exact,
            champion,
            constant,
            start,
            constant_answer,
            training: Record::of(in_training),
        };
        let test = |(name, rival): (&str, &Vec<f64>)| {
            let (estimate, cases) = error_removed(&errors[0], rival)?;
            let counts = Counts { games: cases, ..Counts::default() };
            Some(Test::new(
                name,
                Summary { counts, distinct_games: cases, independent_games: cases, estimate },
            ))
        };
        let tests: Vec<Test> = RIVALS.into_iter().zip(&errors[1..]).filter_map(test).collect();
        let beats_constant =
            tests.iter().any(|test| test.opponent == RIVALS[0] && test.result.estimate.low > 0.0);
        let is_improved = beats_constant && held_out && report.champion.missing == 0;
        let outcome = if is_improved { Outcome::Improved } else { Outcome::NoEvidence };
        let details = serde_json::Map::from_iter([(FIELD.to_owned(), settings::encode(&report))]);
        Verdict { details, ..Verdict::new(outcome, report.summary(is_improved), tests) }
    }

    fn summary(&self, is_improved: bool) -> String {
        let Record { cases, missing, right, .. } = self.champion;
        let all = counted(cases, if self.held_out { "held-out case" } else { "case" });
        let wrong_in_training = self.training.cases - self.training.right;
        if !self.held_out {
            format!(
                "It is right on {right} of {all}. None was held out, so there is no evidence of how it does on others."
            )
        } else if missing > 0 {
            format!(
                "It has no finite answer or error on {missing} of {all}, which is the worst error there is."
            )
        } else if self.exact {
            let but = match wrong_in_training {
                0 => String::new(),
                wrong => format!(", but wrong on {}", counted(wrong, "training case")),
            };
            match is_improved {
                true => format!("Improved: it is right on all {all}{but}."),
                false => format!(
                    "It is right on all {all}{but}. That is too little evidence that it beats a constant answer."
                ),
            }
        } else if is_improved {
            format!("Improved: on {all} its error is less than that of the best constant answer.")
        } else {
            format!("On {all}, there is no evidence that it beats the best constant answer.")
        }
    }

    /// A problem's verdict as people read it.
    pub fn describe(verdict: &Verdict) -> String {
        let Some(report) = verdict.details.get(FIELD).and_then(|report| Self::deserialize(report).ok())
        else {
            return format!("{}\n", verdict.summary);
        };
        let cases =
            counted(report.champion.cases, if report.held_out { "held-out case" } else { "training case" });
        let header = [
            &format!("on {cases}"),
            "mean error",
            "right",
            "no answer",
            "share that the champion removes (95% interval)",
        ];
        let row = |name: &str, record: &Record, rival: &str| {
            let removed = verdict.tests.iter().find(|test| test.opponent == rival);
            vec![
                name.to_owned(),
                record.mean_error.map(rounded).unwrap_or_default(),
                grouped(record.right),
                grouped(record.missing),
                removed.map(|test| test.result.estimate.to_string()).unwrap_or_default(),
            ]
        };
        let rows = [
            header.map(str::to_owned).to_vec(),
            row("the champion", &report.champion, ""),
            row(&format!("always {}", rounded(report.constant_answer)), &report.constant, RIVALS[0]),
            row("the start", &report.start, RIVALS[1]),
        ];
        format!("{}\n{}\n", table(&rows, 1), verdict.summary)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(champion: [f64; 6], held_out: bool) -> Verdict {
        Report::verdict(
            &[champion.to_vec(), vec![2.0, 3.0, 2.0, 3.0, 2.0, 3.0], vec![f64::INFINITY; 6]],
            &[0.0],
            7.0,
            held_out,
        )
    }

    #[test]
    fn only_a_clear_gain_on_held_out_cases_with_every_answer_is_an_improvement() {
        let halved = verdict([1.0, 1.5, 1.0, 1.5, 1.0, 1.5], true);
        assert!(halved.improved && (halved.tests[0].result.estimate.score - 0.5).abs() < 1e-12);
        assert_eq!(verdict([0.0; 6], true).summary, "Improved: it is right on all 6 held-out cases.");
        assert!(!verdict([0.0; 6], false).improved);
        assert!(!verdict([0.0, 5.0, 0.0, 5.0, 0.0, 4.0], true).improved);

        let gap = verdict([0.0, 0.0, 0.0, 0.0, 0.0, f64::INFINITY], true);
        assert!(!gap.improved && gap.summary.contains("1 of 6"));
        let stored = Verdict::from_json(&settings::encode(&gap).to_string()).unwrap();
        assert_eq!(Report::describe(&stored), Report::describe(&gap));
    }
}
