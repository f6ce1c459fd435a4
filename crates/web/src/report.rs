//! `report.html`: a run's page as one file, which needs no server.

use std::path::Path;

use base::{Cancel, Result, files};
use runs::Registry;

use crate::api::{ReportData, to_json};
use crate::one_file::OneFile;
use crate::{assets, inside, run_pages};

/// The report of the run in `folder`. Once it is cancelled it does without the games between champions.
pub fn report(registry: &Registry, folder: &Path, cancel: &Cancel) -> Result<String> {
    let name = files::plain_name(&std::path::absolute(folder).unwrap_or_default());
    let grid = cancel.unless_cancelled(run_pages::grid(registry, folder, cancel))?.flatten();
    let (inside, game) = inside::with_game(registry, folder)?;
    let mut run = run_pages::run(registry, &name, folder, game.as_ref().map(|game| game.description()))?;
    // The run holds its lock while it writes its report.
    run.summary.live = false;

    let data = to_json(&ReportData { run, inside, grid })?;
    let scripts = &[assets::DRAWING_SCRIPTS, assets::REPORT_SCRIPTS];
    Ok(OneFile { title: &name, policy: None, scripts, main: "report.js", data }.html())
}
