//! A run's `recipe.toml`. It is written from the store and never obeyed, so a difference between the two means
//! that work is about to be overwritten: somebody's edit, or generations that the store has lost.

use std::collections::BTreeSet;
use std::path::Path;

use base::Result;
use base::text::counted;
use serde_json::Value;

use super::folder::{CHAMPION_FILE, RECIPE_FILE, STORE_FILE};
use super::store::{Amendment, Store};
use crate::document::Document;
use crate::recipe::{self, Budget, Recipe};
use crate::{files, saved};

fn header(amendments: &[Amendment]) -> String {
    if amendments.is_empty() {
        return "# Every setting of this run. `playbreed evolve` on this file, with a new --out, repeats it.\n".to_owned();
    }
    let changes: String = amendments.iter().map(|amendment| format!("# {amendment}\n")).collect();
    format!(
        "# Every setting of this run as it is now. It began with others, so this file does not repeat it.\n{changes}"
    )
}

/// Writes every setting, with a budget that ends where the run has got to.
pub fn write(folder: &Path, recipe: &Recipe, generations: u64, amendments: &[Amendment]) -> Result<()> {
    let budget = match generations {
        0 => recipe.budget,
        reached => Budget { generations: Some(reached), ..Budget::NONE },
    };
    let text = header(amendments) + &Recipe { budget, ..recipe.clone() }.to_toml();
    files::write(&folder.join(RECIPE_FILE), text.as_bytes())
}

/// Keeps a copy of whatever going on with the run would overwrite for good, and returns a warning for each.
pub fn rescue(folder: &Path, store: &Store) -> Result<Vec<String>> {
    let path = folder.join(RECIPE_FILE);
    let Ok(document) = Document::read(&path) else { return Ok(Vec::new()) };
    let stored =
        Document { label: STORE_FILE.to_owned(), text: store.recipe()? }.parse("recipe", recipe::VERSION)?;
    let reached = store.last_generation()?.map_or(0, |last| last.generation + 1);
    let (mut warnings, mut edited) = (Vec::new(), BTreeSet::new());
    let written = document.parse("recipe", recipe::VERSION);
    if let Ok(written) = &written {
        differences(written, &stored, "", &mut edited);
        let claimed = written["budget"]["generations"].as_u64();
        let claimed =
            claimed.filter(|_| written["budget"].as_object().is_some_and(|budget| budget.len() == 1));
        let is_ahead = |&claimed: &u64| claimed > reached && written["budget"] != stored["budget"];
        let lost = claimed.filter(is_ahead).filter(|_| !store.was_closed);
        if let Some(claimed) = lost {
            warnings.push(rescue_champion(folder, claimed, reached)?);
        }
        if lost.is_some() || claimed.is_some_and(|claimed| claimed <= reached) {
            edited.retain(|key| !key.starts_with("budget"));
        }
    }
    let header = header(&store.amendments()?);
    let has_comments =
        document.text.lines().any(|line| line.trim_start().starts_with('#') && !header.contains(line));
    if written.is_err() || has_comments || !edited.is_empty() {
        let copy = keep_copy(&path, "edited")?;
        let keys = Vec::from_iter(edited).join(", ");
        warnings.push(format!(
            "{} has been edited{}, but `resume` does not read it. To change a setting, use `playbreed resume {} --set KEY=VALUE`. Your edit is kept in {copy}",
            path.display(),
            if keys.is_empty() { keys } else { format!(" ({keys})") },
            folder.display(),
        ));
    }
    Ok(warnings)
}

fn rescue_champion(folder: &Path, claimed: u64, reached: u64) -> Result<String> {
    let champion = folder.join(CHAMPION_FILE);
    let kept = match champion.exists() {
        true => format!(
            " The later champion is kept in {}",
            keep_copy(&champion, &format!("generation-{claimed}"))?
        ),
        false => String::new(),
    };
    Ok(format!(
        "this run had bred {}, but {} holds only {reached}. Was it copied without {STORE_FILE}-wal? It goes on from \
         generation {reached}; to have the rest back, copy the whole folder again.{kept}",
        counted(claimed, "generation"),
        folder.join(STORE_FILE).display(),
    ))
}

/// Copies `name.ext` to `name.label.ext`, and returns that path.
fn keep_copy(path: &Path, label: &str) -> Result<String> {
    let name = |number: u32| {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        path.with_extension(format!("{label}{suffix}.{}", files::extension(path)))
    };
    let copy = files::write_beside_others(name, &files::read(path, saved::SIZE_LIMIT)?)?;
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
