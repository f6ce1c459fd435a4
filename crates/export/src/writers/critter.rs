//! A traced critter as code: its formula, one term a line.
//!
//! Cells are held in reals, which are exact for 32 bits and overflow in no language.

use std::collections::HashMap;

use base::{Result, refuse};
use genomes::critter::formula::{Formula, Operator, Term, TermId};
use genomes::critter::{Critter, Fact, Trace};

use crate::code::Code;
use crate::context::Export;
use crate::language::Type;

const LEAST_CELL: &str = "-2147483648.0";
const GREATEST_CELL: &str = "2147483647.0";

fn trace_of(critter: &Critter) -> Result<&Trace> {
    match critter.trace().filter(|_| critter.rules().has_move_views()) {
        Some(trace) => Ok(trace),
        None => refuse!(
            "this genome of kind `critter` needs playbreed to run it: only one that scores a view of each move by a \
             formula can be exported. Breed it by phrases, as `othello-funge` does, or breed `ntuple`, `network`, `weights` \
             or `trees`, or call `playbreed engine` from your program"
        ),
    }
}

/// Whether its score depends on this fact.
pub fn reads(critter: &Critter, fact: Fact) -> Result<bool> {
    let Trace { formula, outcome, .. } = trace_of(critter)?;
    Ok(formula.live(outcome.score).any(|(_, term)| term == Term::Fact(fact)))
}

/// Writes a scorer's score of a move. The ints `seat` and `cell` and the real `gain` are the move's.
pub fn write(critter: &Critter, export: &mut Export<'_>) -> Result<String> {
    if reads(critter, Fact::Replies)? || critter.rules().blind {
        refuse!(
            "a critter that is blind, or is told a move's replies, cannot be exported; breed it without that"
        );
    }
    let Trace { formula, outcome, .. } = trace_of(critter)?;
    let world = critter.world();
    let language = export.code.language;
    let symbols = world.symbols.iter().flatten();
    let symbols =
        export.code.table("symbols", Type::Ints, "What each seat is shown for each piece.", symbols);
    let content = language.at("view", "source");
    let piece = language.at(&symbols, &format!("seat * {} + {content}", world.symbols[0].len()));
    let on_board = language.choose(&format!("source < {}", world.pieces), &piece, &content);
    let shown = language.to_real(&language.choose("source < 0", &world.off_board.to_string(), &on_board));
    let parameters = [("view", Type::Ints), ("source", Type::Int), ("seat", Type::Int)];
    let shown = export.code.helper("shown", &parameters, &shown);

    let places = (0..world.cells).flat_map(|cell| world.place(Some(cell), 0)).chain([0, 0]);
    let places =
        export.code.table("places", Type::Ints, "The X and Y of a move on each cell, and on none.", places);
    export.code.set("x", Type::Real, &language.to_real(&language.at(&places, "2 * cell")));
    export.code.set("y", Type::Real, &language.to_real(&language.at(&places, "2 * cell + 1")));
    if reads(critter, Fact::Place(1))? {
        export.code.when("target < 0", &format!("y = {}", language.to_real("-1 - target")));
    }
    for variable in ["x", "y", &shown] {
        export.code.may_ignore(variable);
    }
    let sources: Vec<String> = (0..world.views.places()).map(|place| export.source_of(place)).collect();
    let input = |term: Term| match term {
        Term::Place(place) => format!("{shown}({}, {}, seat)", language.lend("view"), sources[place]),
        Term::Fact(Fact::Place(axis)) => ["x", "y"][axis].to_owned(),
        _ => language.to_real(&language.to_int("gain")),
    };
    Ok(write_terms(formula, &[outcome.score], &input, &mut export.code).remove(0))
}

/// Writes a critter's answer to the list of reals `inputs`, which is NaN if it has none.
pub fn write_answer(critter: &Critter, code: &mut Code) -> Result<String> {
    let Trace { formula, outcome, .. } = trace_of(critter)?;
    let language = code.language;
    let scale = f64::from(critter.rules().scale);
    let whole = language.to_real(&language.to_int("a"));
    let up = language.choose(&format!("a - {whole} >= 0.5"), "1.0", "0.0");
    let down = language.choose(&format!("a - {whole} <= -0.5"), "1.0", "0.0");
    let within =
        language.choose(&format!("a > {GREATEST_CELL}"), GREATEST_CELL, &format!("{whole} + {up} - {down}"));
    let rounded = code.helper(
        "rounded",
        &[("a", Type::Real)],
        &language.choose(&format!("a < {LEAST_CELL}"), LEAST_CELL, &within),
    );
    code.may_ignore(&rounded);
    let input = |term: Term| match term {
        Term::Place(place) => format!("{rounded}({scale:?} * {})", language.at("inputs", &place.to_string())),
        _ => "0.0".to_owned(),
    };
    let values = write_terms(formula, &[outcome.usual_score, outcome.finishes], &input, code);
    code.set("huge", Type::Real, "1e300");
    code.comment("Infinity times 0 is NaN.");
    Ok(language.choose(
        &format!("{} != 0.0", values[1]),
        &format!("{} / {scale:?}", values[0]),
        "huge * huge * 0.0",
    ))
}

/// Declares a variable for each term that the roots need, and returns an expression for each root.
fn write_terms(
    formula: &Formula,
    roots: &[TermId],
    input: &dyn Fn(Term) -> String,
    code: &mut Code,
) -> Vec<String> {
    let language = code.language;
    let mut names: HashMap<TermId, String> = HashMap::new();
    for (id, _) in formula.uses(roots).into_iter().enumerate().filter(|&(_, uses)| uses > 0) {
        let flag = |test: String| language.choose(&test, "1.0", "0.0");
        let value =
            match formula.term(id) {
                Term::Number(number) => {
                    names.insert(id, language.real(number.into()));
                    continue;
                }
                term @ (Term::Place(_) | Term::Fact(_)) => input(term),
                Term::Binary(operator, left, right) => {
                    let exact = arithmetic(operator, &names[&left], &names[&right], code);
                    if formula.may_overflow(operator, left, right) { fitted(&exact, code) } else { exact }
                }
                Term::Overflows(Operator::Divide, left, right) => flag(language.both(
                    &format!("{} == {LEAST_CELL}", names[&left]),
                    &format!("{} == -1.0", names[&right]),
                )),
                Term::Overflows(operator, left, right) => {
                    let exact = arithmetic(operator, &names[&left], &names[&right], code);
                    flag(format!("{} != {exact}", fitted(&exact, code)))
                }
                Term::Not(operand) => flag(format!("{} == 0.0", names[&operand])),
                Term::Choice(test, then, otherwise) => {
                    language.choose(&format!("{} != 0.0", names[&test]), &names[&then], &names[&otherwise])
                }
            };
        names.insert(id, code.term(&format!("t{id}"), &value));
    }
    roots.iter().map(|root| names[root].clone()).collect()
}

/// A value if it fits in a cell, and otherwise 0.
fn fitted(value: &str, code: &mut Code) -> String {
    let language = code.language;
    let fits = language.both(&format!("a >= {LEAST_CELL}"), &format!("a <= {GREATEST_CELL}"));
    format!("{}({value})", code.helper("fitted", &[("a", Type::Real)], &language.choose(&fits, "a", "0.0")))
}

fn arithmetic(operator: Operator, left: &str, right: &str, code: &mut Code) -> String {
    let language = code.language;
    let mut call = |name: &str, value: String| {
        format!("{}({left}, {right})", code.helper(name, &[("a", Type::Real), ("b", Type::Real)], &value))
    };
    // A divisor of 0, 1 or -1 is a factor instead, since one quotient by -1 is too large for an int.
    let quotient = language.to_real(&language.to_int("a / b"));
    match operator {
        Operator::Add => format!("{left} + {right}"),
        Operator::Subtract => format!("{left} - {right}"),
        Operator::Multiply => format!("{left} * {right}"),
        Operator::Greater => language.choose(&format!("{left} > {right}"), "1.0", "0.0"),
        Operator::Divide => call("quotient", language.choose("b * b <= 1.0", "a * b", &quotient)),
        Operator::Remainder => {
            call("left_over", language.choose("b * b <= 1.0", "0.0", &format!("a - b * {quotient}")))
        }
    }
}
