//! A forecaster as source code: one function, `forecast(rows, time)`.

use std::collections::HashMap;
use std::f64::consts::TAU;

use base::{Result, Stream};
use export::{Code, Export, Request, Type, wrapped, write_model, write_self_test};

use crate::design::{Design, PHASE_SPAN};
use crate::forecaster::{Fitting, Forecaster};

/// Sines and cosines differ in their last bits from one library to the next.
const TOLERANCE: f64 = 1e-7;
/// The variable that says how far round the season the time is.
const PHASE: &str = "reading";

/// The source of a forecaster, with a self-test.
pub fn forecaster(forecaster: &Forecaster, request: &Request<'_>) -> Result<String> {
    let design = &forecaster.fitting.design;
    let name = request.code()?.full_name("forecast");
    let mut code = write_function(forecaster, request, &name)?;
    let self_test = write_cases(&mut code, forecaster, request, &name)?;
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

/// Writes the function itself: the features, the model, and then the linear scaling.
fn write_function(forecaster: &Forecaster, request: &Request<'_>, name: &str) -> Result<Code> {
    let Fitting { design, linear_scaling } = &forecaster.fitting;
    let language = request.language;
    let game = &design.description();
    let mut code = request.code()?;
    let outer = code.begin(name, true, &[("rows", Type::Reals), ("time", Type::Real)], Type::Real);

    let mut values = write_season(&mut code, design, request);
    code.may_ignore(PHASE);
    code.may_ignore("time");
    values.extend((0..design.columns.len() * design.lags).map(|at| language.at("rows", &at.to_string())));
    let read = forecaster.features_read();
    let mut features = HashMap::new();
    for (index, value) in values.into_iter().enumerate().filter(|(index, _)| read.contains(index)) {
        let scaled = match design.scaling.get(index) {
            Some(&[mean, spread]) => format!("({value} - {}) / {spread:?}", language.real(mean)),
            None => value,
        };
        let variable = code.fresh(&game.features[index].name);
        features.insert(index, code.set(&variable, Type::Real, &scaled));
    }

    let mut export = Export { features, clock: Some(PHASE.to_owned()), ..Export::new(code, game) };
    let value = write_model(&*forecaster.model, &mut export)?;
    let mut code = export.code;

    let offset = language.real(linear_scaling.offset);
    let gain = language.real(linear_scaling.gain);
    code.set("change", Type::Real, &format!("{offset} + {gain} * ({value} / {:?})", forecaster.unit()));
    // As in `LinearScaling::change`, a change that has overflowed is none.
    let change = language.choose("change * change < 1e240", "change", "0.0");
    code.end(outer, &format!("{} + {change}", language.at("rows", "0")));
    Ok(code)
}

/// Writes the statements that work out the phase, and returns an expression for each of the season's features.
fn write_season(code: &mut Code, design: &Design, request: &Request<'_>) -> Vec<String> {
    let language = request.language;
    let phase = |share: &str| language.to_int(&format!("{share} * {PHASE_SPAN}.0"));
    let Some(period) = design.period else {
        code.set(PHASE, Type::Int, &phase("0.0"));
        return Vec::new();
    };
    code.uses_maths = true;
    code.set("rounds", Type::Real, &format!("time / {period:?}"));
    code.line(&format!("rounds -= {}", language.to_real(&language.to_int("rounds"))));
    code.set(PHASE, Type::Int, &phase(&language.choose("rounds < 0.0", "rounds + 1.0", "rounds")));

    let wave = |function: &str, harmonic: f64| {
        language.maths(function, &format!("{harmonic:?} * ({TAU:?} * rounds)"))
    };
    let waves = [wave("sin", 1.0), wave("cos", 1.0), wave("sin", 2.0), wave("cos", 2.0)];
    let mut mean = language.real(design.seasonal[0]);
    for (wave, &weight) in waves.iter().zip(&design.seasonal[1..]) {
        mean += &format!(" + {wave} * {}", language.real(weight));
    }
    vec![mean, waves[0].clone(), waves[1].clone()]
}

/// Writes a self-test on made-up rows, and returns its name.
fn write_cases(
    code: &mut Code,
    forecaster: &Forecaster,
    request: &Request<'_>,
    name: &str,
) -> Result<String> {
    let design = &forecaster.fitting.design;
    let language = request.language;
    let count = design.columns.len() * design.lags;
    let mut rng = Stream::new(1).purpose("export").rng();
    let mut values = Vec::new();
    let mut times = Vec::new();
    let mut expected = Vec::new();
    for _ in 0..request.tests {
        let rows: Vec<f64> = (0..count).map(|_| rng.below(21) as f64 - 5.0).collect();
        let time = 20_000.3 + rng.below(999) as f64;
        expected.push(forecaster.forecast_one(&rows, time));
        values.extend(rows);
        times.push(time);
    }
    let rows = code.reals("test_rows", "The rows of each case.", values);
    let times = code.reals("test_times", "Its time.", times);
    let case_rows = language.slice(&rows, &format!("test * {count}"), count);
    let call = format!("{name}({case_rows}, {})", language.at(&times, "test"));
    write_self_test(code, &expected, TOLERANCE, &call)
}
