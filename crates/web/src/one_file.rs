//! A page as one HTML file, with its style, its scripts and its data inside.

use base::text::escape_xml;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, Value, json};

use crate::assets::{self, Asset};

/// The characters that a data URL cannot hold as they are.
const ESCAPED_IN_URL: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?');

pub struct OneFile<'a> {
    pub title: &'a str,
    /// Its content security policy.
    pub policy: Option<&'static str>,
    pub scripts: &'a [&'a [Asset]],
    /// The script that is run. It finds the data in the element `data`.
    pub main: &'static str,
    pub data: Value,
}

impl OneFile<'_> {
    pub fn html(&self) -> String {
        let policy = |policy| format!("<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n");
        let policy = self.policy.map(policy).unwrap_or_default();
        let title = escape_xml(self.title);
        let style = assets::STYLE_SHEET.text;
        let import_map = embedded(&self.import_map());
        let data = embedded(&self.data);
        let main = self.main;
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
{policy}<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
<main><noscript>This page needs JavaScript. If this is a preview, open the file in a browser.</noscript></main>
<script type="importmap">{import_map}</script>
<script type="application/json" id="data">{data}</script>
<script type="module">import "{main}";</script>
</html>
"#
        )
    }

    /// An import map that gives each script as a data URL.
    fn import_map(&self) -> Value {
        let mut imports = Map::new();
        for script in self.scripts.iter().copied().flatten() {
            // A data URL has no folder for a path to be relative to, so scripts import one another by bare names.
            let source = script.text.replace("from \"./", "from \"");
            let encoded = utf8_percent_encode(&source, ESCAPED_IN_URL);
            let url = format!("data:text/javascript;charset=utf-8,{encoded}");
            imports.insert(script.name.to_owned(), url.into());
        }
        json!({ "imports": imports })
    }
}

/// JSON that cannot end the element that it is in.
fn embedded(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
