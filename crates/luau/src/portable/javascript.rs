//! A rules file as JavaScript: the compiler's program, and the driver in the folder `js`.

use std::collections::{BTreeMap, BTreeSet};

use base::{Error, Result};
use compiler::javascript::{self, Refusal, Script};
use compiler::{Cause, Obstacle};
use games::Description;
use games::drawing::Colour;
use serde_json::json;

use super::Reloaded;
use crate::complaint::Complaint;
use crate::trace::Trial;

/// A browser has no interpreter to take over, so the rules must stay compiled through more games than usual, and to the end.
const TRIAL_GAMES: u64 = 32;
const MAX_TRIAL_PLIES: usize = 2000;

/// Each comes after those that it imports.
const DRIVER: [(&str, &str); 4] = [
    ("copy.js", include_str!("../../js/copy.js")),
    ("names.js", include_str!("../../js/names.js")),
    ("shapes.js", include_str!("../../js/shapes.js")),
    ("driver.js", include_str!("../../js/driver.js")),
];

/// A script whose last module, `rules.js`, exports `rules`: a `Driver` of `driver.js` for this game.
pub fn rules_as_javascript(game: &Description) -> Result<Script> {
    let rules = Reloaded::new(game)?;
    let refused = |refusal| explain(refusal, &game.name);
    let trial = Trial { games: TRIAL_GAMES, max_plies: game.ply_cap.min(MAX_TRIAL_PLIES) };
    // JavaScript needs no native code.
    if let Some(obstacle) = rules.game.obstacle_in(trial).filter(|obstacle| obstacle.cause != Cause::Platform)
    {
        return Err(refused(Refusal::NotCompiled(obstacle)));
    }
    let loaded = rules.machine.for_compiler(&[]).map_err(|error| rules.fault(&error))?;
    let mut script = javascript::write(loaded).map_err(refused)?;
    for (name, text) in DRIVER {
        script.add(name, text);
    }
    let layout = json!(rules.layout());
    let palette = json!({ "seats": game.drawing.colours, "named": named_colours(game) });
    let module = format!(
        "import {{ Driver }} from \"./driver.js\";\nimport {{ roots }} from \"./program.js\";\n\
         export const rules = new Driver(roots[0], {layout}, {palette});\n"
    );
    script.add("rules.js", &module);
    Ok(script)
}

/// The colours whose names are among the words of the rules.
fn named_colours(game: &Description) -> BTreeMap<String, Colour> {
    let source =
        game.source.as_deref().filter(|_| game.drawing.has_shapes).unwrap_or_default().to_lowercase();
    let words: BTreeSet<&str> = source.split(|c: char| !c.is_ascii_alphabetic()).collect();
    words.into_iter().filter_map(|word| Some((word.to_owned(), Colour::read(word).ok()?))).collect()
}

fn explain(refusal: Refusal, file: &str) -> Error {
    let (line, message) = match refusal {
        Refusal::NotCompiled(Obstacle { line, cause, .. }) => {
            let (problem, mut mend) = cause.explain();
            if cause == Cause::Error {
                mend = "mend it, or if `pcall` catches it, test for the case with `if`";
            }
            (line, format!("only rules that compile can run in a browser, and here {problem}; {mend}"))
        }
        Refusal::Lacking { function, line } => {
            let mend = "call it while the file loads, and keep the result";
            (line, format!("`{function}` cannot be called in a browser; {mend}"))
        }
    };
    Complaint::on_line(line, message).into_error(file)
}
