//! The page's files, which are compiled into the program.

/// One file of the `page` folder.
pub struct Asset {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! assets {
    ($($name:literal),*) => { &[$(Asset { name: $name, text: include_str!(concat!("../page/", $name)) }),*] };
}

/// The scripts that a report needs.
pub const REPORT_SCRIPTS: &[Asset] = assets![
    "board.js",
    "cards.js",
    "colours.js",
    "counts.js",
    "critter.js",
    "dom.js",
    "family.js",
    "geometry.js",
    "grid.js",
    "heat-maps.js",
    "hints.js",
    "inside.js",
    "pieces.js",
    "report.js",
    "run.js",
    "shapes.js",
    "sheet.js",
    "tracks.js",
    "tree.js",
    "verdict.js",
    "winning-line.js"
];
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
const SERVED_ONLY: &[Asset] = assets![
    "address.js",
    "api.js",
    "clicks.js",
    "index.html",
    "keyboard.js",
    "main.js",
    "play.js",
    "runs.js",
    "settings.js",
    "table.js",
    "table-view.js",
    "turns.js"
];

pub fn find(name: &str) -> Option<&'static Asset> {
    REPORT_SCRIPTS.iter().chain(SERVED_ONLY).chain([&STYLE_SHEET]).find(|asset| asset.name == name)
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
