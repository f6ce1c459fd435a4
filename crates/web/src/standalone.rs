//! A game and a bot as one HTML file, which needs no server.

use arena::AnyGame;
use base::Result;
use games::Description;
use serde_json::{Value, json};

use crate::api::to_json;
use crate::naming::Naming;
use crate::one_file::OneFile;
use crate::{assets, board};

/// The file may run what it holds, and can reach nothing else.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' data:; worker-src blob: data:; \
                      style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";

const WORKER_MAIN: &str = r#"import { answerThePage } from "./answers.js";
import { rules } from "./rules.js";
answerThePage(rules);"#;

/// A page on which people play a rules file's game, which lacks only its bot.
pub struct Standalone {
    title: String,
    data: Value,
}

impl Standalone {
    /// Refuses a game that cannot run in a browser.
    pub fn of(game: &dyn AnyGame) -> Result<Self> {
        let about = game.description();
        let mut worker = luau::rules_as_javascript(about)?;
        for module in assets::WORKER_SCRIPTS {
            worker.add(module.name.trim_start_matches("worker/"), module.text);
        }
        worker.add("main.js", WORKER_MAIN);
        let layout = board::layout(about, &Naming::in_full(game));
        let data = json!({
            "game": to_json(&layout)?,
            "scoring": scoring(about),
            "max_plies": about.ply_cap,
            "worker": worker.into_text(),
        });
        Ok(Self { title: layout.drawing.title, data })
    }

    /// The whole file. `bot` is a JavaScript module that exports `choose_move(rules, state, seconds, level)`.
    pub fn with_bot(self, bot: &str) -> String {
        let Self { title, mut data } = self;
        data["bot"] = bot.into();
        let scripts = &[assets::DRAWING_SCRIPTS, assets::TABLE_SCRIPTS, assets::STANDALONE_SCRIPTS];
        OneFile { title: &title, policy: Some(POLICY), scripts, main: "standalone.js", data }.html()
    }
}

/// The sides in the order of their first seats, and whether they win amounts.
fn scoring(about: &Description) -> Value {
    let allies = |seat| (0..about.seats.len()).filter(move |&other| about.scoring.are_allies(seat, other));
    let leaders = (0..about.seats.len()).filter(|&seat| allies(seat).next() == Some(seat));
    let sides =
        leaders.map(|seat| json!({ "name": about.side_name(seat), "seats": Vec::from_iter(allies(seat)) }));
    json!({ "sides": Vec::from_iter(sides), "has_stakes": about.scoring.stakes().is_some() })
}
