//! Shows a run's progress: a bar on a terminal, plain lines elsewhere.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use arena::stats::Estimate;
use base::text::grouped;
use indicatif::{ProgressBar, ProgressStyle};
use lab::run::{Generation, Setup, Watcher};

use crate::output;

const BAR_STEPS: u64 = 1000;
const BAR_INTERVAL: Duration = Duration::from_millis(100);
const LINE_INTERVAL: Duration = Duration::from_secs(5);

pub struct Progress {
    bar: Option<ProgressBar>,
    /// What the speed counts.
    unit: &'static str,
    /// Absent with one seat.
    yardstick: Option<String>,
    strength: Option<Estimate>,
    /// The first generation seen, from which speed is measured.
    first: Option<Generation>,
    began: Instant,
    shown: Option<Instant>,
    fewest_undecided: usize,
}

impl Progress {
    pub fn new(setup: &Setup) -> Self {
        let style = ProgressStyle::with_template("{bar:20.cyan/blue} {wide_msg}\n{prefix}")
            .expect("the template is valid");
        let bar = std::io::stderr().is_terminal().then(|| ProgressBar::new(BAR_STEPS).with_style(style));
        output::set_bar(bar.clone());
        Self {
            bar,
            unit: if setup.play().is_some() { "games" } else { "rows" },
            yardstick: setup.yardstick_name().map(str::to_owned),
            strength: None,
            first: None,
            began: Instant::now(),
            shown: None,
            fewest_undecided: usize::MAX,
        }
    }

    fn clear(&mut self) {
        output::set_bar(None);
        self.bar.take().inspect(|bar| bar.finish_and_clear());
    }
}

impl Watcher for Progress {
    fn generation(&mut self, now: &Generation, left: Duration) {
        self.strength = now.yardstick.or(self.strength);
        let first = self.first.get_or_insert_with(|| now.clone());
        let interval = if self.bar.is_some() { BAR_INTERVAL } else { LINE_INTERVAL };
        // A consensus forms within moments, so off a terminal each step towards it gets its line.
        let undecided = now.consensus.as_ref().map_or(usize::MAX, |line| line.matches('X').count());
        let is_news = undecided < self.fewest_undecided && self.bar.is_none();
        self.fewest_undecided = self.fewest_undecided.min(undecided);
        if !is_news && self.shown.is_some_and(|shown| shown.elapsed() < interval) {
            return;
        }
        self.shown = Some(Instant::now());
        let (games, seconds) = match now.generation - first.generation {
            0 => (now.games, now.seconds),
            _ => (now.games - first.games, now.seconds - first.seconds),
        };
        let pace = format!(
            "{} left, generation {}, {} {}/s",
            clock(left),
            grouped(now.generation),
            grouped((games as f64 / seconds.max(1e-6)) as u64),
            self.unit
        );
        let strength = self.strength.map(|strength| match &self.yardstick {
            Some(yardstick) => format!("{strength:.2} against {yardstick}"),
            None => format!("{strength:.2} on average"),
        });
        let details: Vec<String> = strength.into_iter().chain(now.consensus.clone()).collect();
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
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

fn clock(time: Duration) -> String {
    match time.as_secs_f64().round() as u64 {
        seconds @ 0..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}
