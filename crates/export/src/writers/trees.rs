//! Expression trees as code. They are simplified first, as they are when playbreed runs them.

use base::{Result, refuse};
use genomes::trees::{Combine, Forest, Node, branches, simplify};

use crate::context::Export;
use crate::formulas;
use crate::language::Type;

/// Longer expressions get a variable, which keeps lines readable and nesting within every compiler's limit.
const MAX_EXPRESSION_LENGTH: usize = 80;

pub fn write(forest: &Forest, export: &mut Export<'_>) -> Result<String> {
    let combine = forest.combine();
    let count = forest.trees().len();
    if combine == Combine::Random && count > 1 {
        refuse!(
            "trees that are drawn at random have no one value to export; breed them with combine = \"phase\" or \"min\""
        );
    }
    let phases = if combine == Combine::Phase { count } else { 1 };
    let phase = export.phase_index("phase", &export.game.clock, phases);
    export.code.set("chosen", Type::Real, "0.0");
    for (index, tree) in forest.trees().iter().enumerate() {
        let value = expression(&simplify(tree), export)?;
        let code = &mut export.code;
        let variable = code.fresh("tree");
        let variable = code.term(&variable, &value);
        let choose_it = format!("chosen = {variable}");
        if index == 0 {
            code.line(&choose_it);
        } else if combine == Combine::Min {
            code.when(&format!("{variable} < chosen"), &choose_it);
        } else {
            code.when(&format!("{phase} == {index}"), &choose_it);
        }
        if combine == Combine::Min {
            code.comment("An overflow in any tree spoils the value.");
            code.when(&format!("{variable} * 0.0 != 0.0"), &format!("chosen = {variable} * 0.0"));
        }
    }
    export.code.comment("This turns an infinity into NaN, and changes nothing else.");
    Ok(export.code.set("finite", Type::Real, "chosen + chosen * 0.0"))
}

fn expression(tree: &[Node], export: &mut Export<'_>) -> Result<String> {
    let language = export.code.language;
    let value = match tree[0] {
        Node::Number(number) => return Ok(language.real(number)),
        Node::Input(feature) if feature < export.game.features.len() => return export.feature(feature),
        Node::Input(input) => cell(input - export.game.features.len(), export),
        Node::Arithmetic(operator) => {
            let (left, right) = operands(tree, export)?;
            formulas::arithmetic(&mut export.code, operator, &left, &right)
        }
        Node::Until(sixtieths) => {
            let (early, late) = operands(tree, export)?;
            let phase = &export.game.clock;
            let limit = i64::from(sixtieths) * i64::from(phase.span).abs();
            let is_early = format!("{} * 60 <= {limit}", export.elapsed(phase));
            language.choose(&is_early, &early, &late)
        }
    };
    if value.len() <= MAX_EXPRESSION_LENGTH {
        return Ok(value);
    }
    let variable = export.code.fresh("part");
    Ok(export.code.term(&variable, &value))
}

/// A cell as trees read it: a count as it is, and a piece as 1 if it is the viewer's and -1 if it is another seat's.
fn cell(place: usize, export: &mut Export<'_>) -> String {
    let (game, language) = (export.game, export.code.language);
    let content = language.at("view", &export.source_of(place));
    if !game.contents.holds_piece(place) {
        return language.to_real(&content);
    }
    let sign = language.choose(&format!("content > {}", game.contents.kinds), "-1.0", "1.0");
    let is_owned = language.both("content > 0", &format!("content <= {}", game.owned_kinds()));
    let piece =
        export.code.helper("piece", &[("content", Type::Int)], &language.choose(&is_owned, &sign, "0.0"));
    format!("{piece}({content})")
}

/// The expressions for the two branches of a function.
fn operands(tree: &[Node], export: &mut Export<'_>) -> Result<(String, String)> {
    let (left, right) = branches(tree);
    Ok((expression(left, export)?, expression(right, export)?))
}
