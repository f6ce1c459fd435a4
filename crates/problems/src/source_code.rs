//! A problem's champion as source code: one function, `answer(inputs)`.

use std::any::Any;
use std::collections::HashMap;

use base::{Result, Stream, refuse};
use export::{Code, Export, Request, Type, wrapped, write_answer_of_critter, write_model, write_self_test};
use search::Lookahead;

use crate::encoding::{Encoding, Form, Input, Output};
use crate::solution::Answerer;

pub fn write(answerer: &Answerer, request: &Request<'_>) -> Result<String> {
    if answerer.model.kind() == genomes::registers::KIND.name {
        refuse!(
            "a register program needs playbreed to run it, so it cannot be exported. Breed `trees`, `critter`, `weights` \
             or `network` in its place"
        );
    }
    let mut code = request.code()?;
    let name = code.full_name("answer");
    let outer = code.begin(&name, true, &[("inputs", Type::Reals)], Type::Real);
    code.may_ignore("inputs");
    let (mut code, value) = match (&*answerer.model as &dyn Any).downcast_ref() {
        Some(critter) => write_answer_of_critter(critter, &mut code).map(|value| (code, value))?,
        None => write_evaluator(answerer, code)?,
    };
    code.end(outer, &value);
    let self_test = write_cases(&mut code, answerer, request.tests, &name)?;
    let header = format!(
        "A solution to a problem, bred by playbreed. {name}(inputs) takes one list of: {}. True is 1 and false 0. \
         A result that is not finite is no answer. {self_test}() returns how many of its cases fail, which should be 0.",
        answerer.encoding.names().join(", "),
    );
    Ok(code.finish(&wrapped(&header)))
}

/// Writes the statements of a model that scores features or cells, and returns an expression for its answer.
fn write_evaluator(Answerer { encoding, model }: &Answerer, mut code: Code) -> Result<(Code, String)> {
    let language = code.language;
    let count = encoding.inputs.len();
    let feature = |(at, input): (usize, &Input)| {
        let value = language.at("inputs", &at.to_string());
        let scaled =
            || format!("(({value} - {}) / {})", language.real(input.centre()), language.real(input.unit()));
        (at, if encoding.form == Form::Scaled { scaled() } else { value.clone() })
    };
    let mut features: HashMap<usize, String> = encoding.inputs.iter().enumerate().map(feature).collect();
    features.insert(count, "1.0".to_owned());
    if encoding.form == Form::Levels {
        write_levels(encoding, &mut code);
    }
    let game = &encoding.description();
    let mut export = Export { features, ..Export::new(code, game) };
    let value = write_model(&**model, &mut export)?;
    let unit =
        genomes::agent(model, Lookahead::default()).evaluator().map_or(1.0, |evaluator| evaluator.unit());
    let value = format!("({value}) / {}", language.real(unit));
    let answer = match encoding.output {
        Output::PLAIN => value,
        Output { centre, unit } => format!("{} + {} * ({value})", language.real(centre), language.real(unit)),
    };
    Ok((export.code, answer))
}

/// Declares the `view` and the `turn` that a network reads.
fn write_levels(encoding: &Encoding, code: &mut Code) {
    let language = code.language;
    code.set("turn", Type::Int, "0");
    code.may_ignore("turn");
    code.ints("view", encoding.inputs.len());
    code.set("height", Type::Real, "0.0");
    for (index, input) in encoding.inputs.iter().enumerate() {
        let (index, top) = (index.to_string(), input.top_level());
        let above_least = format!("({} - {})", language.at("inputs", &index), language.real(input.range[0]));
        code.line(&format!("height = {above_least} * {}", language.real(input.levels_in_a_unit())));
        code.when("height < 0.0", "height = 0.0");
        code.when(&format!("height > {top:?}"), &format!("height = {top:?}"));
        code.line(&format!("{} = {}", language.at("view", &index), language.to_int("height + 0.5")));
    }
}

/// Writes a self-test on made-up cases within the ranges of training, and returns its name.
fn write_cases(code: &mut Code, answerer: &Answerer, count: usize, name: &str) -> Result<String> {
    let Answerer { encoding, model } = answerer;
    let mut rng = Stream::new(1).purpose("export").rng();
    let mut value = |input: &Input| {
        let value = input.range[0] + rng.unit() * (input.range[1] - input.range[0]);
        if input.is_whole { value.round() } else { value }
    };
    let rows: Vec<Vec<f64>> =
        (0..2 * count + 100).map(|_| encoding.inputs.iter().map(&mut value).collect()).collect();
    let answers = encoding.encode(rows.iter().map(Vec::as_slice)).answers(model);
    let (rows, expected): (Vec<_>, Vec<f64>) =
        rows.into_iter().zip(answers).filter(|(_, answer)| answer.is_finite()).take(count).unzip();
    if rows.is_empty() {
        refuse!("it has no answer to any case that was tried, so there is nothing to export");
    }
    let table = code.reals("test_inputs", "The inputs of each case.", rows.concat());
    let width = encoding.inputs.len();
    let call = format!("{name}({})", code.language.slice(&table, &format!("test * {width}"), width));
    write_self_test(code, &expected, 0.0, &call)
}
