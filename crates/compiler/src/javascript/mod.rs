//! The second back end: the intermediate form and the loaded heap as JavaScript.
//!
//! It has no interpreter to fall back on, so it guesses nothing, and its runtime in the folder `js` covers what native
//! code leaves to the interpreter.
//!
//! - `objects` names the constants and functions that the roots can reach, and writes the constants.
//! - `function` writes one function, in the loops and blocks that `structure` finds.
//! - `script` joins modules into one script.

mod function;
mod objects;
mod script;
mod structure;

use self::objects::Objects;
pub use self::script::Script;
use crate::front::{self, Loaded};
use crate::trap::Obstacle;

macro_rules! modules {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../js/", $name)))),*] };
}

/// Each comes after those that it imports.
const RUNTIME: [(&str, &str); 14] = modules![
    "hashes.js",
    "table.js",
    "conversions.js",
    "operators.js",
    "loops.js",
    "basic.js",
    "sort.js",
    "lists.js",
    "numbers.js",
    "patterns.js",
    "format.js",
    "strings.js",
    "utf8.js",
    "heap.js"
];

const IMPORTS: &str = r#"import { builtin, fill, share, template } from "./heap.js";
import { Loop } from "./loops.js";
import { all, arithmetic, assign, assignField, callable, concat, equal, field, first, index, length, less,
  lessOrEqual, loopBound, power, setList, stringMetatable } from "./operators.js";
import { NOTHING } from "./conversions.js";
import { Table } from "./table.js";
"#;

/// Why rules cannot be written as JavaScript.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// They have no intermediate form.
    NotCompiled(Obstacle),
    /// They use a library function that the runtime lacks, on this line if one is to blame.
    Lacking { function: String, line: Option<u32> },
}

/// The runtime, and then the module `program.js`, whose `roots` are those of [`Loaded::roots`].
pub fn write(loaded: Loaded) -> Result<Script, Refusal> {
    let names =
        objects::library_names(&loaded.library).map_err(|error| Refusal::NotCompiled(error.into()))?;
    let translated = front::translate(loaded).map_err(Refusal::NotCompiled)?;
    let mut objects = Objects::new(&translated, names);
    let roots: Vec<String> =
        translated.roots.iter().map(|&root| objects.value(root, None)).collect::<Result<_, _>>()?;
    let string = objects.value(translated.library.string.into(), None)?;
    let mut functions = String::new();
    while let Some(place) = objects.next_function()? {
        functions += &function::write(&translated, place, &mut objects)?;
    }

    let mut script = Script::default();
    for (name, text) in RUNTIME {
        script.add(name, text);
    }
    let (constants, roots) = (objects.finish(), roots.join(", "));
    script.add(
        "program.js",
        &format!(
            "{IMPORTS}{functions}{constants}stringMetatable.set(\"__index\", {string});\nexport const roots = [{roots}];\n"
        ),
    );
    Ok(script)
}
