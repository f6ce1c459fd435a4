//! A run's `recipe.toml` and `champion.json` are written from its store. Where they differ from it, going on would
//! overwrite work: somebody's edit, or generations that the store has lost.

use std::collections::BTreeSet;
use std::path::Path;

use base::text::counted;
use base::{Result, files};
use serde_json::Value;

use crate::document::Document;
use crate::folder::{CHAMPION_FILE, LOG_FILE, RECIPE_FILE, STORE_FILE};
use crate::setup::Setup;
use crate::store::Store;
use crate::{recipe, recipe_file, released_keys};

/// Keeps a copy of whatever would be lost, and returns a warning for each.
pub fn edits_and_losses(folder: &Path, store: &Store, setup: &Setup) -> Result<Vec<String>> {
    let mut warnings = check_recipe(folder, store)?;
    let path = folder.join(CHAMPION_FILE);
    if is_champion_edited(&path, store, setup)? {
        warnings.push(format!(
            "{} has been edited, but `resume` does not read it. Your edit is kept in {}. To change how the run's players search, use `--set player.KEY=VALUE`",
            path.display(),
            keep_copy(&path, "edited")?
        ));
    }
    Ok(warnings)
}

fn is_champion_edited(path: &Path, store: &Store, setup: &Setup) -> Result<bool> {
    // Until the verdict the file may be a step ahead or behind.
    let Some(verdict) = store.verdict()? else { return Ok(false) };
    let Some(genes) = store.champion_at(u64::MAX)?.filter(|genes| setup.config.representation.admits(genes))
    else {
        return Ok(false);
    };
    let Ok(text) = files::read_text(path, files::MAX_FILE_BYTES) else { return Ok(false) };
    let file = setup.config.tried_player_file(&genes, verdict.search.as_ref());
    // What an objective fits around the genome is fitted afresh, and may rightly differ.
    Ok(file.fitting.is_none() && text != file.into_json())
}

fn parse_recipe(document: &Document) -> Result<Value> {
    let mut recipe = document.parse("recipe", recipe::VERSION)?;
    released_keys::update(&mut recipe)?;
    Ok(recipe)
}

fn check_recipe(folder: &Path, store: &Store) -> Result<Vec<String>> {
    let path = folder.join(RECIPE_FILE);
    let Ok(document) = Document::read(&path) else { return Ok(Vec::new()) };
    let stored = parse_recipe(&Document::new(STORE_FILE, &store.recipe()?))?;
    let written = parse_recipe(&document);
    let mut warnings = Vec::new();
    let mut edited = BTreeSet::new();
    if let Ok(written) = &written {
        differences(written, &stored, "", &mut edited);
        // The file's budget is not the store's, but the number of generations that had been bred.
        let budget = written["budget"].as_object().filter(|budget| budget.len() == 1);
        let reached = store.last_generation()?.map_or(0, |last| last.generation + 1);
        if let Some(bred) = budget.and_then(|budget| budget.get("generations")?.as_u64()) {
            // Before generation 0 is saved, the file does have the store's budget.
            let has_begun = written["budget"] != stored["budget"] || folder.join(CHAMPION_FILE).exists();
            let is_lost = bred > reached && store.has_lost_its_log && has_begun;
            if is_lost {
                warnings.push(rescue_champion(folder, bred, reached)?);
            }
            if is_lost || bred <= reached {
                edited.retain(|key| !key.starts_with("budget"));
            }
        }
    }
    let header = recipe_file::header(&store.amendments()?);
    let has_comments =
        document.text.lines().any(|line| line.trim_start().starts_with('#') && !header.contains(line));
    if written.is_err() || has_comments || !edited.is_empty() {
        let keys = if edited.is_empty() {
            String::new()
        } else {
            format!(" ({})", Vec::from_iter(edited).join(", "))
        };
        warnings.push(format!(
            "{} has been edited{keys}, but `resume` does not read it. To change a setting, use `playbreed resume {} --set KEY=VALUE`, \
             and for the budget --time, --generations or --games. Your edit is kept in {}",
            path.display(),
            folder.display(),
            keep_copy(&path, "edited")?
        ));
    }
    Ok(warnings)
}

fn rescue_champion(folder: &Path, bred: u64, reached: u64) -> Result<String> {
    let champion = folder.join(CHAMPION_FILE);
    let mut kept = String::new();
    if champion.exists() {
        let copy = keep_copy(&champion, &format!("generation-{bred}"))?;
        kept = format!(" The later champion is kept in {copy}");
    }
    Ok(format!(
        "this run had bred {}, but {} holds only {reached}. Was it copied without {LOG_FILE}? It goes on from \
         generation {reached}; to have the rest back, copy the whole folder again.{kept}",
        counted(bred, "generation"),
        folder.join(STORE_FILE).display(),
    ))
}

/// Copies `name.ext` to `name.label.ext`, and returns that path.
fn keep_copy(path: &Path, label: &str) -> Result<String> {
    let name = |number: u32| {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        path.with_extension(format!("{label}{suffix}.{}", files::extension(path)))
    };
    let copy = files::write_beside_others(name, &files::read(path, files::MAX_FILE_BYTES)?)?;
    Ok(copy.display().to_string())
}

/// Collects the dotted keys whose values differ.
fn differences(one: &Value, other: &Value, key: &str, found: &mut BTreeSet<String>) {
    if let (Some(ours), Some(theirs)) = (one.as_object(), other.as_object()) {
        for name in ours.keys().chain(theirs.keys()) {
            let inner = if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
            differences(&one[name], &other[name], &inner, found);
        }
    } else if one != other {
        found.insert(base::names::clip(key));
    }
}
