//! Shows a run's progress: a bar on a terminal, plain lines elsewhere.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use arena::stats::Estimate;
use base::text::grouped;
use indicatif::{ProgressBar, ProgressStyle};
use runs::{Setup, Watcher};
use train::Generation;

use crate::output;

const BAR_STEPS: u64 = 1000;
const HEADLINE_WIDTH: usize = 78;
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LINE_INTERVAL: Duration = Duration::from_secs(5);
const TEST_LINE_INTERVAL: Duration = Duration::from_secs(2);

/// Writes a run's progress to standard error.
pub struct ProgressDisplay {
    bar: Option<ProgressBar>,
    /// What the speed counts.
    unit: &'static str,
    /// The opponent that strength is measured against. A game for one seat has none.
    yardstick: Option<String>,
    /// The champion's latest measured score.
    strength: Option<Estimate>,
    /// The first generation seen, from which speed is measured.
    first: Option<Generation>,
    began: Instant,
    /// When progress was last shown.
    shown: Option<Instant>,
    /// The fewest undecided places that any consensus has had so far.
    fewest_undecided: usize,
}

impl ProgressDisplay {
    pub fn new(setup: &Setup) -> Self {
        let style = ProgressStyle::with_template("{bar:20.cyan/blue} {wide_msg}\n{prefix}")
            .expect("the template is valid");
        let bar = std::io::stderr().is_terminal().then(|| ProgressBar::new(BAR_STEPS).with_style(style));
        output::set_bar(bar.clone());
        let labels = setup.config.objective.labels();
        Self {
            bar,
            unit: labels.speed,
            yardstick: labels.yardstick.map(str::to_owned),
            strength: None,
            first: None,
            began: Instant::now(),
            shown: None,
            fewest_undecided: usize::MAX,
        }
    }

    fn clear(&mut self) {
        output::set_bar(None);
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// Whether this generation is to be shown.
    fn is_due(&mut self, now: &Generation) -> bool {
        // A consensus forms within moments, so off a terminal each step towards it gets its line.
        let undecided = now.consensus.as_ref().map_or(usize::MAX, |line| line.matches('X').count());
        let is_news = undecided < self.fewest_undecided && self.bar.is_none();
        self.fewest_undecided = self.fewest_undecided.min(undecided);
        let interval = if self.bar.is_some() { BAR_INTERVAL } else { LINE_INTERVAL };
        is_news || self.shown.is_none_or(|shown| shown.elapsed() >= interval)
    }

    /// The time left, the generation and the speed.
    fn pace(&self, now: &Generation, left: Duration) -> String {
        let mut games = now.games;
        let mut seconds = now.seconds;
        if let Some(first) = &self.first
            && first.generation < now.generation
        {
            games -= first.games;
            seconds -= first.seconds;
        }
        let speed = match games as f64 / seconds.max(1e-6) {
            slow @ ..1.0 => format!("{slow:.2}"),
            speed => grouped(speed as u64),
        };
        format!("{} left, generation {}, {speed} {}/s", format_time(left), grouped(now.generation), self.unit)
    }

    /// The champion's strength and the population's consensus, as far as they are known.
    fn details(&self, now: &Generation) -> Vec<String> {
        let mut details = Vec::new();
        if let Some(strength) = self.strength {
            details.push(match &self.yardstick {
                Some(yardstick) => format!("{strength:.2} against {yardstick}"),
                None => format!("{strength:.2} on average"),
            });
        }
        details.extend(now.consensus.clone());
        details.extend(
            now.headline.as_ref().map(|line| console::truncate_str(line, HEADLINE_WIDTH, "...").into_owned()),
        );
        details
    }
}

impl Watcher for ProgressDisplay {
    fn generation(&mut self, now: &Generation, left: Duration) {
        self.strength = now.yardstick.or(self.strength);
        self.first.get_or_insert_with(|| now.clone());
        if !self.is_due(now) {
            return;
        }
        self.shown = Some(Instant::now());
        let pace = self.pace(now, left);
        let details = self.details(now);
        match &self.bar {
            Some(bar) => {
                let done = self.began.elapsed();
                bar.set_position((BAR_STEPS as f64 * done.div_duration_f64(done + left)) as u64);
                bar.set_message(pace);
                bar.set_prefix(details.join("  "));
            }
            None => output::note(&[vec![pace], details].concat().join(", ")),
        }
    }

    fn note(&mut self, line: &str) {
        output::note(line);
    }

    fn testing(&mut self) {
        self.clear();
        output::note("Testing the champion...");
        self.shown = Some(Instant::now());
        if std::io::stderr().is_terminal() {
            let spinner = ProgressBar::new_spinner();
            spinner.enable_steady_tick(BAR_INTERVAL);
            self.bar = Some(spinner);
            output::set_bar(self.bar.clone());
        }
    }

    fn test_step(&mut self, step: &str) {
        if let Some(spinner) = &self.bar {
            spinner.set_message(step.to_owned());
        } else if self.shown.is_none_or(|shown| shown.elapsed() >= TEST_LINE_INTERVAL) {
            self.shown = Some(Instant::now());
            output::note(&format!("Testing: {step}..."));
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.clear();
    }
}

/// A time as `1:05` or `2:01:05`.
fn format_time(time: Duration) -> String {
    match time.as_secs_f64().round() as u64 {
        seconds @ 0..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}
