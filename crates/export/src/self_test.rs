//! The function by which an exported file checks itself against playbreed's own values.

use base::Result;

use crate::code::Code;
use crate::language::Type;

/// Defines `self_test`, which counts the cases that fail, and returns its full name.
///
/// `call` is an expression for the value of the case numbered `test`. It may be off by `tolerance` of its size.
pub fn write_self_test(code: &mut Code, expected: &[f64], tolerance: f64, call: &str) -> Result<String> {
    let language = code.language;
    let values = code.reals("test_values", "What playbreed gives for each case.", expected.iter().copied());
    let is_right = if tolerance == 0.0 {
        "found == expected".to_owned()
    } else {
        let squared = tolerance * tolerance;
        format!("(found - expected) * (found - expected) <= {squared:?} * (1.0 + expected * expected)")
    };

    let name = code.full_name("self_test");
    let outer = code.begin(&name, true, &[], Type::Int);
    code.set("failures", Type::Int, &expected.len().to_string());
    code.count("test", 0, expected.len());
    code.set("expected", Type::Real, &language.at(&values, "test"));
    code.set("found", Type::Real, call);
    code.when(&is_right, "failures -= 1");
    code.close();
    code.end(outer, "failures");
    Ok(name)
}
