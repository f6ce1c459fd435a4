//! Trees as code.

use base::{Result, refuse};

use super::forest::{Combine, Forest};
use super::infix::simplify;
use super::tree::{Node, branches};
use crate::export::{Export, Type};

/// Longer expressions get a variable, which keeps lines readable and nesting within every compiler's limit.
const LONGEST_EXPRESSION: usize = 80;

fn expression(tree: &[Node], export: &mut Export<'_>) -> Result<String> {
    let language = export.code.language;
    let value = match tree[0] {
        Node::Number(number) => return Ok(language.real(number)),
        Node::Feature(feature) => return export.feature(feature),
        function => {
            let (left, right) = branches(tree);
            let (left, right) = (expression(left, export)?, expression(right, export)?);
            match function {
                Node::Arithmetic(operator) => export.code.arithmetic(operator, &left, &right)?,
                _ => {
                    let (clock, sixtieths) =
                        (&export.game.clock, if let Node::Until(part) = function { part } else { 0 });
                    language.choose(
                        &format!(
                            "{} * 60 <= {}",
                            export.elapsed(clock),
                            i64::from(sixtieths) * i64::from(clock.span).abs()
                        ),
                        &left,
                        &right,
                    )
                }
            }
        }
    };
    let name = (value.len() > LONGEST_EXPRESSION).then(|| export.code.fresh("part"));
    Ok(name.map_or_else(|| value.clone(), |name| export.code.set(&name, Type::Real, &value)))
}

pub fn write(forest: &Forest, export: &mut Export<'_>) -> Result<String> {
    let count = forest.trees.len();
    if forest.combine == Combine::Random && count > 1 {
        refuse!(
            "trees that are drawn at random have no one value to export; breed them with combine = \"phase\" or \"min\""
        );
    }
    let phase = if forest.combine == Combine::Phase {
        export.phase(&export.game.clock, count)
    } else {
        String::new()
    };
    export.code.set("chosen", Type::Real, "0.0");
    for (index, tree) in forest.trees.iter().enumerate() {
        let value = expression(&simplify(tree), export)?;
        let code = &mut export.code;
        let tree = code.fresh("tree");
        code.set(&tree, Type::Real, &value);
        match forest.combine {
            _ if index == 0 => code.line(&format!("chosen = {tree}")),
            Combine::Min => code.when(&format!("{tree} < chosen"), &format!("chosen = {tree}")),
            _ => code.when(&format!("{phase} == {index}"), &format!("chosen = {tree}")),
        }
        if forest.combine == Combine::Min {
            code.comment("An overflow in any tree spoils the value.");
            code.when(&format!("{tree} * 0.0 != 0.0"), &format!("chosen = {tree} * 0.0"));
        }
    }
    export.code.comment("This turns an infinity into NaN, and changes nothing else.");
    Ok(export.code.set("finite", Type::Real, "chosen + chosen * 0.0"))
}
