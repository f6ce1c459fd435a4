//! `forecast(rows, time)`.

use std::collections::HashMap;
use std::f64::consts::TAU;

use base::{Result, Stream};
use genomes::export::{Export, Type};

use super::{Request, wrapped, write_self_test};
use crate::forecast::{CLOCK_SPAN, Fitting, Forecaster};

/// Sines and cosines differ in their last bits from one library to the next.
const TOLERANCE: f64 = 1e-7;

pub fn forecaster(forecaster: &Forecaster, request: &Request<'_>) -> Result<String> {
    let (Fitting { design, line }, language) = (&forecaster.fitting, request.language);
    let (game, name, count) =
        (&design.description(), format!("{}forecast", request.prefix), design.columns.len() * design.lags);
    let mut export = Export {
        code: request.code()?,
        game,
        last_mover_wins: false,
        features: HashMap::new(),
        clock: Some("reading".to_owned()),
    };
    let code = &mut export.code;
    let outer = code.begin(&name, true, &[("rows", Type::Reals), ("time", Type::Real)], Type::Real);
    let mut features = Vec::new();
    if let Some(period) = design.period {
        code.uses_maths = true;
        code.set("rounds", Type::Real, &format!("time / {period:?}"));
        code.line(&format!("rounds -= {}", language.to_real(&language.to_int("rounds"))));
        let wave = |(function, times): (&str, f64)| {
            language.maths(function, &format!("{times:?} * ({TAU:?} * rounds)"))
        };
        let waves = [("sin", 1.0), ("cos", 1.0), ("sin", 2.0), ("cos", 2.0)].map(wave);
        let terms = waves
            .iter()
            .zip(&design.seasonal[1..])
            .map(|(wave, &weight)| format!(" + {wave} * {}", language.real(weight)));
        features = vec![
            language.real(design.seasonal[0]) + &terms.collect::<String>(),
            waves[0].clone(),
            waves[1].clone(),
        ];
    }
    let share = if design.period.is_some() {
        language.choose("rounds < 0.0", "rounds + 1.0", "rounds")
    } else {
        "0.0".to_owned()
    };
    code.set("reading", Type::Int, &language.to_int(&format!("{share} * {CLOCK_SPAN}.0")));
    ["reading", "time"].into_iter().for_each(|name| code.may_ignore(name));
    features.extend((0..count).map(|at| language.at("rows", &at.to_string())));
    let read = forecaster.features_read();
    for (index, value) in features.into_iter().enumerate().filter(|(index, _)| read.contains(index)) {
        let scaled = design
            .scaling
            .get(index)
            .map(|&[mean, spread]| format!("({value} - {}) / {spread:?}", language.real(mean)));
        let variable = code.fresh(&game.features[index].name);
        export.features.insert(index, code.set(&variable, Type::Real, &scaled.unwrap_or(value)));
    }
    let value = forecaster.model.export(&mut export)?;
    let mut code = export.code;
    code.set(
        "change",
        Type::Real,
        &format!(
            "{} + {} * ({value} / {:?})",
            language.real(line.offset),
            language.real(line.gain),
            forecaster.unit()
        ),
    );
    code.end(
        outer,
        &format!(
            "{} + {}",
            language.at("rows", "0"),
            language.choose("change * change < 1e240", "change", "0.0")
        ),
    );

    let mut rng = Stream::new(1).purpose("export").rng();
    let cases: Vec<(Vec<f64>, f64)> = (0..request.tests)
        .map(|_| ((0..count).map(|_| rng.below(21) as f64 - 5.0).collect(), 20_000.3 + rng.below(999) as f64))
        .collect();
    let rows = code.table(
        "test_rows",
        Type::Reals,
        "The rows of each case.",
        cases.iter().flat_map(|(rows, _)| rows).map(|value| format!("{value:?}")),
    );
    let times =
        code.table("test_times", Type::Reals, "Its time.", cases.iter().map(|(_, time)| format!("{time:?}")));
    let expected: Vec<f64> = cases.iter().map(|(rows, time)| forecaster.forecast_one(rows, *time)).collect();
    let call = format!(
        "{name}({}, {})",
        language.slice(&rows, &format!("test * {count}"), count),
        language.at(&times, "test")
    );
    let self_test = write_self_test(&mut code, &expected, TOLERANCE, &call)?;
    let header = format!(
        "A forecaster of {}, bred by playbreed. {name}(rows, time) forecasts it {} ahead. rows is one list of the latest {}, \
         the newest first, each with the columns: {}. time is that of the row to forecast: days since 1970-01-01, or for a \
         table without dates the row's number from 0. {self_test}() returns how many of its cases fail, which should be 0.",
        design.columns[0],
        base::text::counted(design.horizon as u64, "row"),
        base::text::counted(design.lags as u64, "row"),
        design.columns.join(", "),
    );
    Ok(code.finish(&wrapped(&header)))
}
