//! `report.html`: a run's page as one file, which needs no server.

use std::path::Path;

use base::text::escape_xml;
use base::{Cancel, Result, files};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use runs::Registry;
use serde_json::{Map, Value, json};

use crate::api::{ReportData, to_json};
use crate::{assets, inside, run_pages};

/// The characters that a data URL cannot hold as they are.
const ESCAPED_IN_URL: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?');

/// The report of the run in `folder`. Once it is cancelled it does without the games between champions.
pub fn report(registry: &Registry, folder: &Path, cancel: &Cancel) -> Result<String> {
    let name = files::plain_name(&std::path::absolute(folder).unwrap_or_default());
    let grid = cancel.unless_cancelled(run_pages::grid(registry, folder, cancel))?.flatten();
    let (inside, game) = inside::with_game(registry, folder)?;
    let mut run = run_pages::run(registry, &name, folder, game.as_ref().map(|game| game.description()))?;
    // The run holds its lock while it writes its report.
    run.summary.live = false;

    let title = escape_xml(&name);
    let style = assets::STYLE_SHEET.text;
    let import_map = embedded(&import_map());
    let data = embedded(&to_json(&ReportData { run, inside, grid })?);
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
<main></main>
<script type="importmap">{import_map}</script>
<script type="application/json" id="data">{data}</script>
<script type="module">import "report.js";</script>
</html>
"#
    ))
}

/// An import map that gives each script as a data URL.
fn import_map() -> Value {
    let mut imports = Map::new();
    for script in assets::REPORT_SCRIPTS {
        // A data URL has no folder for a path to be relative to, so scripts import one another by bare names.
        let source = script.text.replace("from \"./", "from \"");
        let encoded = utf8_percent_encode(&source, ESCAPED_IN_URL);
        let url = format!("data:text/javascript;charset=utf-8,{encoded}");
        imports.insert(script.name.to_owned(), url.into());
    }
    json!({ "imports": imports })
}

/// JSON that cannot end the element that it is in.
fn embedded(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
