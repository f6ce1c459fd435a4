//! A run keeps copies of the rules and players that its recipe names, so that it never depends on the originals.

use std::fs;
use std::path::{Path, PathBuf};

use base::{Options, Result, refuse};
use serde_json::Value;

use super::folder::INPUTS;
use super::store::checksum;
use crate::players::Roster;
use crate::recipe::Recipe;
use crate::{files, saved};

pub struct Input {
    /// The copy's path within the run folder.
    pub copy: String,
    pub original: PathBuf,
    pub checksum: i64,
}

/// Copies the files into `folder`, and points the recipe at the copies.
pub fn gather(
    roster: Option<Roster<'_>>,
    home: &Path,
    recipe: &mut Recipe,
    folder: &Path,
) -> Result<Vec<Input>> {
    let Some(roster) = roster else {
        let copy = |data: &mut crate::forecast::Data| {
            let original = files::locate(home, &data.file).unwrap_or_default();
            keep_copy(&original, None, folder).inspect(|input| data.file.clone_from(&input.copy))
        };
        return recipe.data.iter_mut().map(copy).collect();
    };
    let opponents = recipe.contest.get_mut("opponents").and_then(Value::as_array_mut).into_iter().flatten();
    let opponents =
        opponents.filter_map(|spec| if let Value::String(spec) = spec { Some(spec) } else { None });
    let partners = recipe.learning.iter_mut().flat_map(|learning| &mut learning.partners);
    let examiners = recipe.verdict.opponents.iter_mut().flatten().chain(partners);
    let players =
        recipe.start.iter_mut().chain(opponents).chain([&mut recipe.progress.yardstick]).chain(examiners);
    let rules = roster
        .arena
        .description()
        .source
        .as_ref()
        .and_then(|_| files::locate(roster.home, Options::split(&recipe.game).0));
    let mut named = vec![(rules.map(|rules| (rules, None)), &mut recipe.game)];
    for spec in players {
        named.push((roster.file_of(spec)?, spec));
    }
    let mut inputs = Vec::new();
    for ((original, text), spec) in named.into_iter().filter_map(|(original, spec)| Some((original?, spec))) {
        let is_kept = |option: &&str| {
            text.is_none()
                || !super::Archive::OPTIONS.iter().any(|key| option.trim().to_lowercase().starts_with(key))
        };
        let options: Vec<&str> = Options::tail(spec).split(',').filter(is_kept).collect();
        let input = keep_copy(&original, text, folder)?;
        *spec = format!("{}{}", input.copy, options.join(","));
        inputs.push(input);
    }
    Ok(inputs)
}

fn keep_copy(original: &Path, text: Option<String>, folder: &Path) -> Result<Input> {
    let (bytes, name) = match text {
        Some(text) => (text.into_bytes(), format!("{}.json", files::plain_name(original))),
        None => (files::read(original, saved::SIZE_LIMIT)?, files::plain_name(original)),
    };
    let inputs = folder.join(INPUTS);
    fs::create_dir_all(&inputs).map_err(|error| files::cannot_write(folder, error))?;
    let numbered =
        |number| if number == 1 { inputs.join(&name) } else { inputs.join(format!("{number}-{name}")) };
    let copy = files::write_beside_others(numbered, &bytes)?;
    Ok(Input {
        copy: format!("{INPUTS}/{}", files::plain_name(&copy)),
        original: std::path::absolute(original).unwrap_or(original.to_owned()),
        checksum: text_checksum(&bytes),
    })
}

/// Line endings and encodings do not count as an edit.
fn text_checksum(bytes: &[u8]) -> i64 {
    checksum(base::text::decode(bytes).as_bytes())
}

/// Refuses an edited copy, and returns a warning for each edited original.
pub fn verify(inputs: &[Input], folder: &Path) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for Input { copy, original, checksum } in inputs {
        let copy = folder.join(copy);
        if text_checksum(&files::read(&copy, saved::SIZE_LIMIT)?) != *checksum {
            refuse!(
                "{} has been edited since the run began. Undo the edit, or start a new run with `playbreed evolve`",
                copy.display()
            );
        }
        if files::read(original, saved::SIZE_LIMIT).is_ok_and(|bytes| text_checksum(&bytes) != *checksum) {
            warnings.push(format!(
                "{} has been edited since the run began. The run goes on with its own copy; to breed for the edit, start a new run",
                original.display()
            ));
        }
    }
    Ok(warnings)
}
