//! A game player as the function `evaluate(cells, seat, to_move)`, with `lead` after those if it reads that.

use arena::AnyGame;
use base::Result;
use games::Description;
use genomes::Model;
use search::{Agent, Inputs, MAX_EVAL};

use crate::cases::{self, Case, Sample};
use crate::code::Code;
use crate::context::Export;
use crate::header::Header;
use crate::language::{Language, Type};
use crate::move_scorer;
use crate::request::Request;
use crate::self_test::write_self_test;
use crate::view::write_view;
use crate::writers::{inputs_of_code, not_exportable, write_model};

/// The source code of `model`. `agent` is the same model under the search that it was bred for.
pub fn player(
    arena: &dyn AnyGame,
    model: &dyn Model,
    agent: &Agent,
    request: &Request<'_>,
) -> Result<String> {
    let game = arena.description();
    let Some(evaluator) = agent.evaluator() else {
        return move_scorer::source_code(arena, model, agent, request);
    };
    let lookahead = agent.lookahead().ok_or_else(|| not_exportable(model))?;
    let Sample { cases, last_mover_wins } = cases::sample(arena, agent, request.tests)?;

    let mut code = request.code()?;
    let evaluate = code.full_name("evaluate");
    let inputs = &inputs_of_code(model, evaluator);
    let mut parameters = vec![("cells", Type::Ints), ("seat", Type::Int), ("to_move", Type::Int)];
    parameters.extend(inputs.lead.then_some(("lead", Type::Real)));
    let outer = code.begin(&evaluate, true, &parameters, Type::Real);
    let mut export = Export { last_mover_wins, ..Export::new(code, game) };
    let value = write_value(model, inputs, &mut export)?;
    let mut code = export.code;
    code.end(outer, &value);

    let self_test = write_cases(&mut code, game, &cases, inputs.lead)?;
    let header = Header {
        game,
        kind: model.kind(),
        depth: lookahead.depth,
        unit: evaluator.unit(),
        inputs,
        evaluate: &evaluate,
        self_test: &self_test,
        cases: &cases,
    };
    Ok(code.finish(&header.lines()))
}

/// Writes the statements that work out the value for `seat` of `cells`, and returns that as a real expression.
pub fn write_value(model: &dyn Model, inputs: &Inputs, export: &mut Export<'_>) -> Result<String> {
    write_view(&mut export.code, export.game, inputs);
    let value = write_model(model, export)?;
    let code = &mut export.code;
    code.set("value", Type::Real, &value);
    code.when("viewer != seat", "value = -value");
    code.comment("NaN ranks last.");
    Ok(clamped_value(code.language))
}

/// An expression for `value` within the range that search keeps it to. NaN becomes the lowest value.
fn clamped_value(language: Language) -> String {
    let highest = format!("{MAX_EVAL:e}");
    let lowest = format!("-{MAX_EVAL:e}");
    let raised = language.choose(&format!("value > {lowest}"), "value", &lowest);
    language.choose(&format!("value > {highest}"), &highest, &raised)
}

/// Defines the tables of cases and the self-test that runs them, and returns the test's full name.
pub fn write_cases(code: &mut Code, game: &Description, cases: &[Case], has_lead: bool) -> Result<String> {
    let evaluate = code.full_name("evaluate");
    let language = code.language;
    let count = game.cells.len();
    let cells = cases.iter().flat_map(|case| case.cells.clone());
    let cells = code.numbers("test_cells", "The cells of each case.", cells);
    let seats = cases.iter().flat_map(|case| [case.seat, case.to_move]);
    let seats = code.table("test_seats", Type::Ints, "Its seat and to_move.", seats);
    let mut arguments = vec![
        language.slice(&cells, &format!("test * {count}"), count),
        language.at(&seats, "2 * test"),
        language.at(&seats, "2 * test + 1"),
    ];
    if has_lead {
        let leads = code.reals("test_leads", "Its lead.", cases.iter().map(|case| case.lead));
        arguments.push(language.at(&leads, "test"));
    }
    let expected: Vec<f64> = cases.iter().map(|case| case.value).collect();
    write_self_test(code, &expected, 0.0, &format!("{evaluate}({})", arguments.join(", ")))
}
