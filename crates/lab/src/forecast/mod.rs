//! Forecasting the next row of a table. Any genome that can put a number on a list of features can be bred for it.

mod calendar;
mod chart;
mod contest;
mod dates;
mod design;
mod forecaster;
mod missing;
mod numbers;
mod order;
mod recipe;
mod report;
mod series;
mod sheet;
mod table;

pub(crate) use contest::DataContest;
pub use design::{CLOCK_SPAN, Design};
pub use forecaster::{Fitting, Forecaster};
pub use recipe::{Data, recipe};
pub use report::{Errors, Report};

/// What a forecaster's file has in place of a game.
pub const GAME: &str = "forecast";
pub const CHART_FILE: &str = "forecast.svg";
