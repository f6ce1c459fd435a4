//! What the served folder holds. A request's names are only ever looked up in this, and never become paths.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::{Error, Result, names};
use lab::{Registry, files, run};

/// An experiment keeps its runs this deep in a folder of runs.
const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 20_000;

/// Each by its path within the folder.
#[derive(Default)]
pub struct Catalogue {
    pub runs: BTreeMap<String, PathBuf>,
    /// Only those at the top.
    pub rules: BTreeMap<String, PathBuf>,
    pub players: BTreeMap<String, PathBuf>,
}

fn is_run(folder: &Path) -> bool {
    run::store_of(folder).is_ok() || folder.join(run::CHAMPION_FILE).is_file()
}

impl Catalogue {
    /// Links are not followed, since they may lead out of the folder.
    pub fn scan(registry: &Registry, root: &Path) -> Self {
        let mut catalogue = Self::default();
        if is_run(root) {
            catalogue.runs.insert(files::plain_name(root), root.to_owned());
            return catalogue;
        }
        let is_player = |path: &Path| match files::extension(path).as_str() {
            "json" => files::opening(path).contains("playbreed-player"),
            other => {
                registry.genomes.iter().flat_map(|kind| kind.imports).any(|format| format.extension == other)
            }
        };
        let (mut pending, mut room) = (vec![(root.to_owned(), String::new(), 1)], 0..MOST_ENTRIES);
        while let Some((folder, prefix, depth)) = pending.pop() {
            for (entry, _) in std::fs::read_dir(folder).into_iter().flatten().flatten().zip(&mut room) {
                let (path, Ok(kind), own_name) = (entry.path(), entry.file_type(), entry.file_name()) else {
                    continue;
                };
                let name = format!("{prefix}{}", own_name.to_string_lossy());
                if kind.is_dir() && is_run(&path) {
                    catalogue.runs.insert(name, path);
                } else if kind.is_dir() && depth < DEEPEST && !own_name.to_string_lossy().starts_with('.') {
                    pending.push((path, name + "/", depth + 1));
                } else if kind.is_file() && depth == 1 && files::is_rules_file(&path) {
                    catalogue.rules.insert(name, path);
                } else if kind.is_file() && depth == 1 && is_player(&path) {
                    catalogue.players.insert(name, path);
                }
            }
        }
        catalogue
    }
}

pub fn look_up<'a>(known: &'a BTreeMap<String, PathBuf>, what: &str, name: &str) -> Result<&'a Path> {
    let missing = || Error::input(format!("there is no {what} `{}` in the served folder", names::clip(name)));
    known.get(name).map(PathBuf::as_path).ok_or_else(missing)
}
