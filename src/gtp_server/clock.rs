//! The time controls of GTP, and how much of its time a seat spends on one move.

use std::time::Duration;

use base::Result;

use crate::gtp_server::protocol::{number, syntax_error};

/// However late in the game, the main time is taken to be needed for this many more moves.
const MIN_MOVES_LEFT: f64 = 15.0;
/// The share of a move's time that is spent. The rest, and some seconds more, are left for the answer to travel.
const SPENT: f64 = 0.9;
const LAG_SECONDS: f64 = 0.05;
const MIN_SECONDS: f64 = 0.001;
const MAX_SECONDS: f64 = 86_400.0;

/// Canadian byo-yomi: a main time, and then periods in each of which some moves must be made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimeControl {
    main: f64,
    period: f64,
    stones: u32,
    /// Whether `time_left` counts periods of one move each, and not moves.
    is_japanese: bool,
}

/// What one seat has left.
#[derive(Clone, Copy, Debug, PartialEq)]
struct TimeLeft {
    seconds: f64,
    /// The moves to be made in that time, or 0 if it is the main time.
    stones: u32,
}

/// Both seats' clocks. They run by our own count until the controller says otherwise.
#[derive(Default)]
pub struct Clocks {
    control: Option<TimeControl>,
    left: [Option<TimeLeft>; 2],
}

fn seconds(text: &str) -> Result<f64> {
    let seconds: f64 = number(text)?;
    // A controller may report a clock that has run over.
    if seconds.is_finite() { Ok(seconds.max(0.0)) } else { Err(syntax_error()) }
}

impl TimeControl {
    /// The arguments of `time_settings`. `None` is no limit.
    pub fn parse(main: &str, period: &str, stones: &str) -> Result<Option<Self>> {
        let control = Self {
            main: seconds(main)?,
            period: seconds(period)?,
            stones: number(stones)?,
            is_japanese: false,
        };
        let is_unlimited = if control.period > 0.0 { control.stones == 0 } else { control.main == 0.0 };
        Ok((!is_unlimited).then_some(control))
    }

    /// The arguments of `kgs-time_settings`.
    pub fn parse_kgs(arguments: &[&str]) -> Result<Option<Self>> {
        match arguments {
            ["none", ..] => Ok(None),
            ["absolute", main, ..] => Self::parse(main, "0", "0"),
            ["canadian", main, period, stones] => Self::parse(main, period, stones),
            ["byoyomi", main, period, periods] => {
                let period = if number::<u32>(periods)? == 0 { "0" } else { period };
                Ok(Self::parse(main, period, "1")?.map(|control| Self { is_japanese: true, ..control }))
            }
            _ => Err(syntax_error()),
        }
    }

    fn new_period(self) -> TimeLeft {
        TimeLeft { seconds: self.period, stones: self.stones }
    }
}

impl Clocks {
    pub fn set(&mut self, control: Option<TimeControl>) {
        self.control = control;
        self.reset();
    }

    /// Gives both seats their whole time again.
    pub fn reset(&mut self) {
        self.left = [self.control.map(|control| TimeLeft { seconds: control.main, stones: 0 }); 2];
    }

    /// Takes the arguments of `time_left`.
    pub fn correct(&mut self, seat: usize, time: &str, stones: &str) -> Result<()> {
        let mut left = TimeLeft { seconds: seconds(time)?, stones: number(stones)? };
        if self.control.is_some_and(|control| control.is_japanese) {
            left.stones = left.stones.min(1);
        }
        self.left[seat] = Some(left);
        Ok(())
    }

    /// The time for a seat's next move, if it has a limit. It expects to make `moves_left` more.
    pub fn allowance(&self, seat: usize, moves_left: f64) -> Option<Duration> {
        let TimeLeft { seconds, stones } = self.left[seat]?;
        let TimeControl { period, stones: stones_a_period, .. } = self.control.unwrap_or_default();
        let share = match stones {
            0 => seconds / moves_left.max(MIN_MOVES_LEFT) + period / f64::from(stones_a_period.max(1)),
            _ => seconds / f64::from(stones),
        };
        let at_hand = seconds + if stones == 0 { period } else { 0.0 };
        Some(Duration::from_secs_f64(
            (SPENT * share).min(at_hand - LAG_SECONDS).clamp(MIN_SECONDS, MAX_SECONDS),
        ))
    }

    /// Takes a move's time off a seat's clock.
    pub fn charge(&mut self, seat: usize, spent: Duration) {
        let Some(left) = &mut self.left[seat] else { return };
        let overtime = self.control.filter(|control| control.period > 0.0);
        left.seconds -= spent.as_secs_f64();
        if let Some(control) = overtime.filter(|_| left.stones == 0 && left.seconds <= 0.0) {
            *left = TimeLeft { seconds: control.period + left.seconds, ..control.new_period() };
        }
        if left.stones > 0 {
            left.stones -= 1;
            if let Some(control) = overtime.filter(|_| left.stones == 0) {
                *left = control.new_period();
            }
        }
        left.seconds = left.seconds.max(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds of each of 200 moves, where the seat always expects 30 more and uses all that it is allowed.
    fn spend(control: Option<TimeControl>) -> Vec<f64> {
        let mut clocks = Clocks::default();
        clocks.set(control);
        let spend_one = |_| {
            let allowance = clocks.allowance(0, 30.0)?;
            clocks.charge(0, allowance);
            Some(allowance.as_secs_f64())
        };
        (0..200).map_while(spend_one).collect()
    }

    #[test]
    fn absolute_time_is_used_and_never_runs_out() {
        let total: f64 = spend(TimeControl::parse("60", "0", "0").unwrap()).iter().sum();
        assert!((55.0..60.0).contains(&total), "{total}");
    }

    #[test]
    fn each_period_of_byo_yomi_is_used_and_kept_to() {
        for period in spend(TimeControl::parse("0", "10", "5").unwrap()).chunks(5) {
            assert!((9.0..10.0).contains(&period.iter().sum::<f64>()), "{period:?}");
        }
    }

    #[test]
    fn a_period_with_no_stones_is_no_limit() {
        assert!(spend(TimeControl::parse("0", "1", "0").unwrap()).is_empty());
        assert!(spend(TimeControl::parse_kgs(&["none"]).unwrap()).is_empty());
    }

    #[test]
    fn the_controllers_word_counts_and_japanese_periods_are_one_move_each() {
        let mut clocks = Clocks::default();
        clocks.set(TimeControl::parse_kgs(&["byoyomi", "600", "10", "5"]).unwrap());
        clocks.correct(1, "10", "5").unwrap();
        assert_eq!(clocks.allowance(1, 30.0), Some(Duration::from_secs(9)));
        clocks.correct(1, "-3", "1").unwrap();
        assert_eq!(clocks.allowance(1, 30.0), Some(Duration::from_millis(1)));
        assert!(clocks.correct(1, "nan", "0").is_err());
    }
}
