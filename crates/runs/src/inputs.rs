//! A run keeps copies of the files that its recipe names, so that it never depends on the originals.

use std::fs;
use std::path::Path;

use base::{Options, Result, files, refuse};
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use serde_json::Value;
use train::InputKey;

use crate::folder::INPUTS;
use crate::players::{PAST_PLAYER_OPTIONS, Roster};
use crate::recipe::Recipe;
use crate::registry::Registry;
use crate::setup::Setup;
use crate::store::Input;

/// Copies the files into `folder`, and points the recipe at the copies. Its paths are relative to `home`.
pub fn gather(registry: &Registry, setup: &mut Setup, home: &Path, folder: &Path) -> Result<Vec<Input>> {
    let game = setup.game().map(|objective| objective.game.clone());
    let recipe = &mut setup.recipe;
    let mut inputs = Vec::new();
    if let Some((kind, section)) = recipe.objective_section()
        && let Some(Value::String(name)) = section.get_mut(kind.input.key())
    {
        if let InputKey::Game(_) = kind.input {
            inputs.extend(keep_rules(name, home, folder)?);
        } else {
            let input = keep_copy(&files::locate(home, name).unwrap_or_default(), None, folder)?;
            name.clone_from(&input.copy);
            inputs.push(input);
        }
    }
    let Some(game) = game else { return Ok(inputs) };

    inputs.extend(keep_rules(&mut recipe.game, home, folder)?);
    let roster = Roster { registry, game: &*game, home };
    let earlier_names = std::mem::take(&mut recipe.given_names);
    let mut given_names = Vec::new();
    for spec in player_specs(recipe) {
        let Some((original, text)) = roster.file_of(spec)? else { continue };
        let mut options: Vec<&str> = Options::tail(spec).split(',').collect();
        if text.is_some() {
            // The copy is the very player that these options picked.
            options.retain(|option| {
                !PAST_PLAYER_OPTIONS.iter().any(|key| option.trim().to_lowercase().starts_with(key))
            });
        }
        let input = keep_copy(&original, text, folder)?;
        let earlier_name = earlier_names.iter().find(|[copy, _]| copy == spec);
        let given = earlier_name.map_or(&*spec, |[_, given]| given).trim().to_owned();
        *spec = format!("{}{}", input.copy, options.join(","));
        // The later of two names for one file is that in the verdict, which is where names are shown.
        given_names.retain(|[copy, _]: &[String; 2]| copy != spec);
        given_names.push([spec.clone(), given]);
        inputs.push(input);
    }
    recipe.given_names = given_names;
    Ok(inputs)
}

/// Copies a game's rules file, if it has one, and points `game` at the copy.
fn keep_rules(game: &mut String, home: &Path, folder: &Path) -> Result<Option<Input>> {
    let (name, _) = Options::split(game);
    let Some(rules) = files::locate(home, name).filter(|_| files::is_rules_file(Path::new(name))) else {
        return Ok(None);
    };
    let input = keep_copy(&rules, None, folder)?;
    *game = format!("{}{}", input.copy, Options::tail(game));
    Ok(Some(input))
}

/// Every place at which a recipe names a player.
fn player_specs(recipe: &mut Recipe) -> Vec<&mut String> {
    let mut specs: Vec<&mut String> = recipe.start.iter_mut().collect();
    for opponent in recipe.contest.get_mut("opponents").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Value::String(spec) = opponent {
            specs.push(spec);
        }
    }
    specs.push(&mut recipe.progress.yardstick);
    specs.extend(recipe.verdict.opponents.iter_mut().flatten());
    specs.extend(recipe.learning.iter_mut().flat_map(|learning| &mut learning.partners));
    specs
}

fn keep_copy(original: &Path, text: Option<String>, folder: &Path) -> Result<Input> {
    let (bytes, name) = match text {
        Some(text) => (text.into_bytes(), format!("{}.json", files::plain_name(original))),
        None => (files::read(original, files::MAX_FILE_BYTES)?, files::plain_name(original)),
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
    train::checksum(base::text::decode(bytes).as_bytes()) as i64
}

/// Rewrites as UTF-8 any copy that the first release read in another encoding than is detected now. Its checksum
/// shows which that was, and still holds afterwards.
pub fn migrate_encodings(inputs: &[Input], folder: &Path) -> Result<()> {
    for input in inputs {
        let copy = folder.join(&input.copy);
        let Ok(bytes) = files::read(&copy, files::MAX_FILE_BYTES) else { continue };
        if text_checksum(&bytes) == input.checksum {
            continue;
        }
        let readings = [WINDOWS_1252, UTF_16LE, UTF_16BE].map(|encoding| encoding.decode(&bytes).0);
        if let Some(text) = readings.iter().find(|text| text_checksum(text.as_bytes()) == input.checksum) {
            files::write(&copy, text.as_bytes())?;
        }
    }
    Ok(())
}

/// Refuses an edited copy, and returns a warning for each edited original.
pub fn verify(inputs: &[Input], folder: &Path) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for Input { copy, original, checksum } in inputs {
        let copy = folder.join(copy);
        if text_checksum(&files::read(&copy, files::MAX_FILE_BYTES)?) != *checksum {
            refuse!(
                "{} has been edited since the run began. Undo the edit, or start a new run with `playbreed evolve`",
                copy.display()
            );
        }
        if files::read(original, files::MAX_FILE_BYTES).is_ok_and(|bytes| text_checksum(&bytes) != *checksum)
        {
            warnings.push(format!(
                "{} has been edited since the run began. The run goes on with its own copy; to breed for the edit, start a new run",
                original.display()
            ));
        }
    }
    Ok(warnings)
}
