//! The page's files, which are compiled into the program.

/// One file of the `page` folder.
pub struct Asset {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! assets {
    ($($name:literal),*) => { &[$(Asset { name: $name, text: include_str!(concat!("../page/", $name)) }),*] };
}

/// The scripts that draw a position, which every page needs.
pub const DRAWING_SCRIPTS: &[Asset] = assets![
    "board.js",
    "cards.js",
    "colours.js",
    "counts.js",
    "dom.js",
    "geometry.js",
    "grid.js",
    "hints.js",
    "pieces.js",
    "shapes.js",
    "sheet.js",
    "tracks.js",
    "winning-line.js"
];
/// The others that a report needs.
pub const REPORT_SCRIPTS: &[Asset] = assets![
    "critter.js",
    "family.js",
    "heat-maps.js",
    "inside.js",
    "report.js",
    "run.js",
    "tree.js",
    "verdict.js"
];
/// The others that a game in play needs.
pub const TABLE_SCRIPTS: &[Asset] = assets![
    "address.js",
    "api.js",
    "clicks.js",
    "keyboard.js",
    "settings.js",
    "table.js",
    "table-page.js",
    "table-view.js",
    "turns.js"
];
/// What only an exported game has: its page, and its worker's modules, each after those that it imports.
pub const STANDALONE_SCRIPTS: &[Asset] = assets!["standalone.js"];
pub const WORKER_SCRIPTS: &[Asset] =
    assets!["worker/records.js", "worker/line.js", "worker/positions.js", "worker/answers.js"];
/// The style sheets as one. Their order matters, since later rules override earlier ones.
pub const STYLE_SHEET: Asset = Asset {
    name: "style.css",
    text: concat!(
        include_str!("../page/style/base.css"),
        include_str!("../page/style/runs.css"),
        include_str!("../page/style/genomes.css"),
        include_str!("../page/style/play.css"),
        include_str!("../page/style/boards.css"),
        include_str!("../page/style/counts.css"),
    ),
};
/// The files that are of use only with a server.
const SERVED_ONLY: &[Asset] = assets!["index.html", "main.js", "play.js", "runs.js"];

pub fn find(name: &str) -> Option<&'static Asset> {
    let served = [DRAWING_SCRIPTS, REPORT_SCRIPTS, TABLE_SCRIPTS, SERVED_ONLY];
    served.into_iter().flatten().chain([&STYLE_SHEET]).find(|asset| asset.name == name)
}

impl Asset {
    pub fn media_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            _ => "text/html; charset=utf-8",
        }
    }
}
