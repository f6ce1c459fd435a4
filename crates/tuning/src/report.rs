//! What a tuning shows: its verdict in words, each parameter's path, and which parameters matter.

use arena::stats::{self, Estimate};
use base::chart::Chart;
use base::settings;
use base::text::{counted, grouped, listed, rounded, table};
use evolve::surrogate::{Effect, Waypoint};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use train::{Outcome, Test, Verdict};

use crate::genome::Values;
use crate::parameter::Parameter;

/// The field of a verdict that holds the [`Report`].
const FIELD: &str = "tuning";
/// How many points of a path are kept in a verdict.
const PATH_POINTS: usize = 21;
const MAX_DECIMALS: f64 = 30.0;
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// What differences between values are measured in.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    Elo,
    /// With stakes or many sides, where Elo would mislead.
    Share,
    Score,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub unit: Unit,
    /// The games of the verdict, with or without a result.
    pub games: u64,
    /// The games of tuning up to each point of the paths.
    pub path_games: Vec<u64>,
    pub parameters: Vec<Finding>,
    /// How the programs misbehaved, in this session.
    pub faults: Vec<String>,
}

/// What was found of one parameter. All but its start is from the games of tuning, and no claim of strength.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    name: String,
    start: Value,
    found: Value,
    path: Vec<Value>,
    /// Whether the results show that it makes a difference.
    matters: Option<bool>,
    /// The lowest and the highest value that were being tried, and what the worse of them costs.
    searched: Option<[Value; 2]>,
    cost: Option<Estimate>,
}

fn short(value: &Value) -> String {
    match value.as_i64() {
        Some(whole) => whole.to_string(),
        None => rounded(value.as_f64().unwrap_or_default()).parse::<f64>().unwrap_or_default().to_string(),
    }
}

/// An estimate with as many decimals as its interval warrants. One that is exact has no interval.
fn with_interval(Estimate { score, low, high }: Estimate, most_decimals: f64) -> String {
    if high - low <= 1e-9 * score.abs() {
        return rounded(score);
    }
    let decimals = (1.0 - libm::log10(high - low).floor()).clamp(0.0, most_decimals) as usize;
    let write = |number: f64| match format!("{number:.decimals$}") {
        zero if zero.parse() == Ok(0.0) => "0".to_owned(),
        text => text,
    };
    format!("{} ({} to {})", write(score), write(low), write(high))
}

impl Report {
    /// `games_a_trial` turns the path's trials into games. Only the surrogate has a path and effects.
    pub fn new(
        parameters: &[Parameter],
        found: &Values,
        unit: Unit,
        path: &[Waypoint],
        effects: &[Effect],
        games_a_trial: usize,
    ) -> Self {
        let path: Vec<&Waypoint> = base::spread(path, PATH_POINTS).collect();
        let factor = match unit {
            Unit::Elo => ELO_PER_LOGIT,
            Unit::Share => 0.25,
            Unit::Score => 1.0,
        };
        let finding = |(index, parameter): (usize, &Parameter)| {
            let value = |gene: f32| parameter.json(parameter.axis.value(gene));
            let effect = effects.get(index);
            let cost = |&Effect { cost, margin, .. }: &Effect| {
                let [score, low, high] = [cost, cost - margin, cost + margin].map(|cost| factor * cost);
                Estimate { score, low, high }
            };
            Finding {
                name: parameter.name.clone(),
                start: parameter.json(parameter.axis.start),
                found: found.values[&parameter.name].clone(),
                path: path.iter().map(|point| value(point.genes[index])).collect(),
                matters: effect.map(|effect| effect.matters),
                searched: effect.map(|effect| effect.searched.map(value)),
                cost: effect.map(cost),
            }
        };
        Self {
            unit,
            games: 0,
            path_games: path.iter().map(|point| (point.trials * games_a_trial) as u64).collect(),
            parameters: parameters.iter().enumerate().map(finding).collect(),
            faults: Vec::new(),
        }
    }

    /// The verdict of a test that had this outcome. `work` is what one game of it is called.
    pub fn verdict(self, outcome: Outcome, test: Option<Test>, work: &str) -> Verdict {
        let summary = match (&test, outcome) {
            (None, _) if self.parameters.iter().all(|finding| finding.found == finding.start) => {
                "Nothing was found that looks better than the start, so the start is kept.".to_owned()
            }
            (None, _) => "The values that were found could not be tested, so the start is kept.".to_owned(),
            (Some(test), Outcome::Improved) => {
                format!("The values beat the start: {}.", self.margin(test, work))
            }
            (Some(test), Outcome::Worse) => {
                format!(
                    "The values that were found did worse, so the start is kept: {}.",
                    self.margin(test, work)
                )
            }
            (Some(test), Outcome::NoEvidence) => {
                format!(
                    "The values that were found are not proved better, so the start is kept: {}.",
                    self.margin(test, work)
                )
            }
        };
        let details = serde_json::Map::from_iter([(FIELD.to_owned(), settings::encode(&self))]);
        Verdict { details, ..Verdict::new(outcome, summary, test.into_iter().collect()) }
    }

    fn margin(&self, test: &Test, work: &str) -> String {
        let counts = test.result.counts;
        let fresh = counted(counts.games, &format!("fresh {work}"));
        let score = test.result.estimate;
        let mut margin = match test.difference {
            Some(lead) => format!(
                "they lead it by {}, with a mean of {}, in {fresh}",
                with_interval(lead, MAX_DECIMALS),
                rounded(score.score)
            ),
            None if self.unit == Unit::Elo => {
                let [elo, low, high] =
                    [score.score, score.low, score.high].map(|share| stats::elo(share, 0.5).round() as i64);
                format!(
                    "they score {:.3} against it in {fresh}, which is {elo:+} Elo ({low:+} to {high:+})",
                    score.score
                )
            }
            None => format!("they score {score} against it in {fresh}, where equals score 0.5"),
        };
        for (count, what) in [
            (counts.forfeits[0], "they forfeited"),
            (counts.forfeits[1], "the start forfeited"),
            (counts.capped, "the limit on length ended"),
        ] {
            if count > 0 {
                margin += &format!("; {what} {}", grouped(count));
            }
        }
        margin
    }

    pub fn describe(verdict: &Verdict) -> String {
        let Ok(report) = settings::decode::<Self>(verdict.details.get(FIELD).cloned().unwrap_or_default())
        else {
            return format!("{}\n", verdict.summary);
        };
        let faults: String = report.faults.iter().map(|fault| format!("{fault}\n")).collect();
        format!("{}\n{}{}\n{faults}", report.table(), report.what_matters(), verdict.summary)
    }

    fn table(&self) -> String {
        // A quarter, half and three quarters of the way.
        let mut stops: Vec<usize> = (1..4).map(|quarter| quarter * self.path_games.len() / 4).collect();
        stops.dedup();
        stops.retain(|&stop| stop > 0 && stop + 1 < self.path_games.len());
        let mut header = vec!["parameter".to_owned(), "start".to_owned()];
        header.extend(stops.iter().map(|&stop| format!("after {}", grouped(self.path_games[stop]))));
        header.push("found".to_owned());
        if self.parameters.iter().any(|finding| finding.cost.is_some()) {
            let unit = if self.unit == Unit::Elo { "Elo" } else { "score" };
            header.extend([
                "matters".to_owned(),
                "between".to_owned(),
                format!("{unit} lost at the worse end"),
            ]);
        }
        let mut rows = vec![header];
        for Finding { name, start, found, path, matters, searched, cost, .. } in &self.parameters {
            let mut row = vec![name.clone(), short(start)];
            row.extend(stops.iter().filter_map(|&stop| path.get(stop)).map(short));
            row.push(short(found));
            row.extend(matters.map(|matters| if matters { "yes" } else { "not seen" }.to_owned()));
            row.extend(searched.iter().map(|[low, high]| format!("{} to {}", short(low), short(high))));
            row.extend(
                cost.map(|cost| with_interval(cost, if self.unit == Unit::Elo { 0.0 } else { MAX_DECIMALS })),
            );
            rows.push(row);
        }
        table(&rows, 1)
    }

    fn what_matters(&self) -> String {
        let unseen = self.parameters.iter().filter(|finding| finding.matters == Some(false));
        match &unseen.map(|finding| finding.name.clone()).collect::<Vec<_>>()[..] {
            [] => String::new(),
            [_] if self.parameters.len() == 1 => String::new(),
            all if all.len() == self.parameters.len() => {
                "These results do not show which parameters matter.\n".to_owned()
            }
            some => format!("No effect has shown so far for {}.\n", listed(some)),
        }
    }
}

/// The paths as SVG, each as a share of its parameter's range.
pub fn chart(parameters: &[Parameter], path: &[Waypoint], games_a_trial: usize, work: &str) -> String {
    let steps = path.len().saturating_sub(1).max(1);
    let places: Vec<usize> = (0..path.len()).collect();
    let mark =
        |&place: &usize| (place as f64 / steps as f64, grouped((path[place].trials * games_a_trial) as u64));
    let title = "The best guess of each parameter, in per cent of its range";
    let mut chart =
        Chart::new(title, [0.0, 100.0].into_iter(), base::spread(&places, 5).map(mark), &format!("{work}s"));
    for (index, parameter) in parameters.iter().enumerate() {
        let Parameter { name, axis } = parameter;
        let shares: Vec<f64> =
            path.iter().map(|point| 50.0 * (f64::from(point.genes[index]) + 1.0)).collect();
        let now = path.last().map_or(axis.start, |point| axis.value(point.genes[index]));
        let scale = if axis.is_log { ", on a log scale" } else { "" };
        let legend = format!(
            "{name}: from {} to {}, within {} to {}{scale}",
            axis.start,
            short(&parameter.json(now)),
            axis.lowest,
            axis.highest
        );
        chart.line(&legend, &shares, None);
    }
    chart.finish()
}
