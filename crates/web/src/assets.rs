//! The page's files, which are inside the program.

use std::path::Path;

use base::{Cancel, Result};
use lab::Registry;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, Value, json};

use crate::runs;

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

/// What a report needs.
const SHARED: &[(&str, &str)] =
    files!["board.js", "chart.js", "critter.js", "dom.js", "inside.js", "report.js", "run.js", "style.css"];
const SERVED: &[(&str, &str)] = files!["api.js", "index.html", "main.js", "play.js", "runs.js", "table.js"];

/// A file's media type and text.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    let &(name, text) = SHARED.iter().chain(SERVED).find(|(known, _)| *known == name)?;
    let media = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/html; charset=utf-8",
    };
    Some((media, text))
}

/// JSON that cannot end the element that it is in.
fn embedded(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// A run's page as one file. Each module is a data URL, which an import map names.
///
/// Once it is cancelled it does without the games between champions.
pub fn report(registry: &Registry, folder: &Path, cancel: &Cancel) -> Result<String> {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?');
    let module = |&(name, text): &(&str, &str)| {
        let source = utf8_percent_encode(&text.replace("from \"./", "from \""), ESCAPED).to_string();
        (name.to_owned(), format!("data:text/javascript;charset=utf-8,{source}").into())
    };
    let imports: Map<String, Value> =
        SHARED.iter().filter(|(name, _)| name.ends_with(".js")).map(module).collect();
    let name = lab::files::plain_name(&std::path::absolute(folder).unwrap_or_default());
    let grid = cancel.unless_cancelled(runs::grid(registry, folder, cancel))?;
    let data =
        json!({"run": runs::page(&name, folder)?, "inside": runs::champion(registry, folder)?, "grid": grid});
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <link rel=\"icon\" href=\"data:,\">\n<title>{}</title>\n<style>{}</style>\n<main></main>\n<script type=\"importmap\">{}</script>\n\
         <script type=\"application/json\" id=\"data\">{}</script>\n<script type=\"module\">import \"report.js\";</script>\n</html>\n",
        base::text::escape_xml(&name),
        find("style.css").map_or("", |(_, text)| text),
        embedded(&json!({"imports": imports})),
        embedded(&data),
    ))
}
