use std::path::PathBuf;
use std::process::ExitCode;

use base::{Result, refuse, settings};
use lab::forecast::{self, Data, Forecaster};
use lab::recipe::Source;
use lab::{files, outputs};
use serde_json::json;

use super::Context;
use super::evolve::RunArgs;
use crate::output;

/// Breed a forecaster of the next row of a CSV file
///
/// It learns from the first three fifths of the rows, is picked on the fourth, and is tested on the last.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  playbreed forecast examples/seattle-weather.csv --target temp_max\n  playbreed forecast newer.csv --with runs/seattle-weather-1"
)]
pub struct Args {
    /// A table with a row of column names
    csv: PathBuf,
    /// The column to forecast
    #[arg(long, value_name = "COLUMN", required_unless_present = "with")]
    target: Option<String>,
    /// How many rows ahead [default: 1]
    #[arg(long, value_name = "N", conflicts_with = "with")]
    horizon: Option<usize>,
    /// How many of the latest rows the forecaster reads [default: 3]
    #[arg(long, value_name = "N", conflicts_with = "with")]
    lags: Option<usize>,
    /// The column of dates, several as in year,month, or none [default: the first that holds dates]
    #[arg(long, value_name = "COLUMN")]
    date: Option<String>,
    /// How to read 03/04/2015, when the file does not show it
    #[arg(long, value_name = "ORDER", value_parser = ["day-first", "month-first"])]
    dates: Option<String>,
    /// The form of the dates as for strptime, such as %d.%m.%Y [default: worked out from the dates]
    #[arg(long, value_name = "FORMAT")]
    date_format: Option<String>,
    /// A text or number that marks a missing value, besides NA and the like. May be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    missing: Vec<String>,
    /// The length of a season's round, in rows [default: a year, or a day for rows that are hours apart]
    #[arg(long, value_name = "ROWS", conflicts_with = "with")]
    season: Option<f64>,
    /// Apply this saved forecaster, and breed none
    #[arg(long, value_name = "CHAMPION")]
    with: Option<PathBuf>,
    /// With --with, where to write the chart
    #[arg(long, value_name = "FILE", requires = "with")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let flags = [
        ("file", json!(args.csv.to_string_lossy())),
        ("target", json!(args.target)),
        ("horizon", json!(args.horizon)),
        ("lags", json!(args.lags)),
        ("date", json!(args.date)),
        ("dates", json!(args.dates)),
        ("date_format", json!(args.date_format)),
        ("missing", json!((!args.missing.is_empty()).then_some(&args.missing))),
        ("season", json!(args.season)),
    ];
    let flags = flags.into_iter().filter(|(_, value)| !value.is_null());
    let Some(champion) = &args.with else {
        let name = args.csv.file_stem().unwrap_or_default().to_string_lossy();
        let genome = args.run.setting("genome.kind").unwrap_or_default();
        let mut source =
            Source::new("the recipe of forecasts", &name, &forecast::recipe(&genome), "".as_ref());
        for (key, value) in flags {
            source.change(&format!("data.{key}"), value, format!("--{}", key.replace('_', "-")));
        }
        return args.run.breed(source, context);
    };
    let Some(forecaster) = Forecaster::read(&context.registry, champion)? else {
        if !champion.exists() {
            return Err(files::missing(champion));
        }
        refuse!(
            "{} holds no forecaster; name the run folder or the champion.json of a forecast",
            champion.display()
        );
    };
    let data: Data = settings::decode(flags.collect())?;
    let (report, warnings) = forecaster.apply(&args.csv, &data)?;
    warnings.iter().for_each(|warning| output::warn(warning));
    args.chart.map(|path| outputs::write(&path, report.chart.as_bytes())).transpose()?;
    let errors = report
        .test
        .as_ref()
        .map(|errors| format!("{errors}That is a fair test only if it was not bred on those rows.\n\n"));
    context.report(&report, &format!("{}{report}", errors.unwrap_or_default()))
}
