//! How long a run may take after training: to pick its champion, test it and write its report.

use std::time::{Duration, Instant};

use base::Cancel;
use train::{Budget, Deadline, Interrupt, Pacing, StopReason, TIME_TO_FINISH, Thoroughness};

/// Finishing takes at most this share of the session's training, or this long if that is more.
const SHARE_OF_TRAINING: f64 = 0.2;
const LEAST_TIME: Duration = Duration::from_secs(5);
/// A player that was never bred is not worth a longer verdict than this.
const TIME_TO_TEST_A_FOUNDER: Duration = Duration::from_secs(1);
/// This long before that time is up the verdict ends, and the report does without its games.
const AFTER_THE_VERDICT: Duration = Duration::from_millis(1200);
const AFTER_THE_REPORTS_GAMES: Duration = Duration::from_millis(800);

/// How a session's training ended.
pub struct Stop {
    pub reason: StopReason,
    pub budget: Budget,
    /// The run's total training time when the session began, and now.
    pub time_before: Duration,
    pub time: Duration,
    pub has_bred: bool,
}

impl Stop {
    /// Whether the same recipe would stop at the same point on any machine.
    pub fn is_by_counts(&self) -> bool {
        matches!(
            self.reason,
            StopReason::Generations | StopReason::Games | StopReason::Fitness | StopReason::GoodRuns
        )
    }
}

pub struct Finishing {
    began: Instant,
    /// The time that it aims to be done in.
    aim: Duration,
    /// The time after which everything is cut short, even games that are to be played in full.
    limit: Option<Duration>,
    deadline: Deadline,
    is_by_counts: bool,
    is_in_full: bool,
}

impl Finishing {
    pub fn new(interrupt: &Interrupt, stop: &Stop, thoroughness: Thoroughness) -> Self {
        let (parent, mut limit) = match interrupt.request() {
            Some(request) => (Cancel::never(), Some(request.grace)),
            None => {
                let as_long_again = |time: Duration| {
                    time.saturating_sub(stop.time) + time.saturating_sub(stop.time_before).max(TIME_TO_FINISH)
                };
                (interrupt.cancel(), stop.budget.time.map(as_long_again))
            }
        };
        if !stop.has_bred {
            limit = limit.map(|limit| limit.min(TIME_TO_TEST_A_FOUNDER));
        }
        let share = stop.time.saturating_sub(stop.time_before).mul_f64(SHARE_OF_TRAINING);
        Self {
            began: Instant::now(),
            aim: share.max(LEAST_TIME).min(limit.unwrap_or(Duration::MAX)),
            limit,
            deadline: Deadline::new(parent, limit),
            is_by_counts: stop.is_by_counts(),
            is_in_full: thoroughness != Thoroughness::InTime,
        }
    }

    pub fn cancel(&self) -> &Cancel {
        &self.deadline.cancel
    }

    /// The time for a step that decides the champion's file. After a stop by counts, the file must not depend on the
    /// machine, so the step is hurried only by the outer limit.
    pub fn share(&self, share: f64) -> Option<Duration> {
        let whole = if self.is_by_counts || self.is_in_full { self.limit } else { Some(self.aim) };
        whole.map(|whole| whole.mul_f64(share))
    }

    /// What sizes the verdict of a run of this many games, if it begins now.
    pub fn pacing(&self, training_games: u64) -> Pacing {
        let time = self.left().saturating_sub(AFTER_THE_VERDICT).max(self.left() / 2).max(self.aim / 8);
        if self.is_by_counts {
            Pacing::Counts { training_games, backstop: (!self.is_in_full).then_some(time) }
        } else {
            Pacing::Clock(time)
        }
    }

    pub fn for_report(&self) -> Deadline {
        Deadline::new(
            self.cancel(),
            (!self.is_in_full).then(|| self.left().saturating_sub(AFTER_THE_REPORTS_GAMES)),
        )
    }

    fn left(&self) -> Duration {
        self.aim.saturating_sub(self.began.elapsed())
    }
}
