//! Runs: recipes, the registry of names, the run folder with its store, and resuming.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod amend;
mod ancestry;
mod archive;
mod built_in;
mod change;
pub mod document;
mod finishing;
mod folder;
mod general;
mod inputs;
pub mod objective_kinds;
mod origin;
pub mod outputs;
pub mod players;
mod recipe;
mod recipe_file;
mod recipe_source;
mod registry;
mod released_keys;
mod rescue;
mod run;
mod session;
mod setup;
mod store;
mod stored_recipe;
mod trial;
mod watcher;

pub use ancestry::Ancestry;
pub use archive::Archive;
pub use built_in::built_in_registry;
pub use folder::{CHAMPION_FILE, LOG_FILE, RECIPE_FILE, is_being_written, store_of};
pub use recipe::Recipe;
pub use recipe_source::RecipeSource;
pub use registry::{BuiltInRecipe, Engines, Registry};
pub use run::{Outcome, Run};
pub use setup::Setup;
pub use store::{Amendment, MigrantRecord, Store};
pub use watcher::{Unwatched, Watcher};
