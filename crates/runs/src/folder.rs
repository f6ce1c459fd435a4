//! The run folder: its name and its lock.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use base::{Error, Result, files, refuse};

use crate::objective_kinds;

pub const RECIPE_FILE: &str = "recipe.toml";
pub const STORE_FILE: &str = "run.db";
pub const LOG_FILE: &str = "run.db-wal";
pub const CHAMPION_FILE: &str = "champion.json";
pub const REPORT_FILE: &str = "report.html";
const LOCK_FILE: &str = ".lock";
const LOCK_RETRIES: usize = 10;
pub const INPUTS: &str = "inputs";

/// All that a run may write, besides its inputs.
fn own_files() -> impl Iterator<Item = &'static str> {
    let artifacts = objective_kinds::KINDS.iter().flat_map(|kind| kind.artifacts).copied();
    [RECIPE_FILE, STORE_FILE, LOG_FILE, "run.db-shm", CHAMPION_FILE, REPORT_FILE, LOCK_FILE]
        .into_iter()
        .chain(artifacts)
}

/// A run folder that this process alone may write to. The lock ends with the process, however that ends.
pub struct Folder {
    pub path: PathBuf,
    _lock: File,
    /// Until a new run has something to save: the folders that were made for it, innermost first.
    provisional: Option<Vec<PathBuf>>,
}

/// `runs/NAME-SEED`.
pub fn default_path(name: &str, seed: u64) -> PathBuf {
    Path::new("runs").join(format!("{}-{seed}", files::tame(name)))
}

impl Folder {
    /// Takes a new or empty folder. Unless it is [kept](Self::keep), dropping it leaves things as they were, so that
    /// a run that fails at once does not stand in the way of the next try.
    pub fn create(path: &Path) -> Result<Self> {
        check_vacant(path).map_err(|error| error.with_file(path))?;
        let is_new = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let made = path.ancestors().take_while(is_new).map(Path::to_owned).collect();
        fs::create_dir_all(path).map_err(|error| files::cannot_write(path, error))?;
        let mut folder = Self::lock(path)?;
        // Another process may have come and gone since the first look.
        check_vacant(path)?;
        folder.provisional = Some(made);
        Ok(folder)
    }

    pub fn keep(&mut self) {
        self.provisional = None;
    }

    pub fn open(path: &Path) -> Result<Self> {
        store_of(path).and_then(|_| Self::lock(path))
    }

    fn lock(path: &Path) -> Result<Self> {
        let lock_path = path.join(LOCK_FILE);
        let lock = File::create(&lock_path).map_err(|error| files::cannot_write(&lock_path, error))?;
        let mut attempt = lock.try_lock();
        // Whoever asks `is_being_written` holds the lock for an instant.
        for _ in 0..LOCK_RETRIES {
            if matches!(attempt, Err(TryLockError::WouldBlock)) {
                std::thread::sleep(Duration::from_millis(10));
                attempt = lock.try_lock();
            }
        }
        match attempt {
            Ok(()) => Ok(Self { path: path.to_owned(), _lock: lock, provisional: None }),
            Err(TryLockError::WouldBlock) => {
                refuse!(
                    "another playbreed process is writing to {}; wait for it, or stop it first",
                    path.display()
                )
            }
            Err(TryLockError::Error(error)) => Err(files::cannot_write(&lock_path, error)),
        }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let Some(made) = &self.provisional else { return };
        // Some of these were never written, and the error that ended the run is the one to report.
        let _ = fs::remove_dir_all(self.path.join(INPUTS));
        for file in own_files() {
            let _ = fs::remove_file(self.path.join(file));
        }
        let _ = made.iter().try_for_each(fs::remove_dir);
    }
}

/// Whether some process holds the lock of a run folder. It writes nothing.
pub fn is_being_written(folder: &Path) -> bool {
    let path = folder.join(LOCK_FILE);
    // Opening a pipe of that name would wait for ever.
    path.is_file()
        && File::open(path).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Whether a file is one that some run keeps in its folder.
pub fn is_part_of_a_run(file: &Path) -> bool {
    let Some(parent) = file.parent() else { return false };
    let is_run = |folder: &Path| folder.join(STORE_FILE).is_file();
    is_run(parent) && own_files().any(|name| file.ends_with(name))
        || parent.ends_with(INPUTS) && parent.parent().is_some_and(is_run)
}

/// The path of a run folder's store.
pub fn store_of(folder: &Path) -> Result<PathBuf> {
    match folder.join(STORE_FILE) {
        store if store.is_file() => Ok(store),
        _ if folder.exists() => {
            let message = format!("{} is not a run folder: it has no {STORE_FILE}", folder.display());
            Err(Error::input(message).with_file(folder))
        }
        _ => Err(files::missing(folder)),
    }
}

fn check_vacant(path: &Path) -> Result<()> {
    let shown = path.display();
    if path.join(STORE_FILE).exists() {
        refuse!(
            "{shown} already holds a run. Go on with `playbreed resume {shown}`, or choose another --out or --seed"
        );
    }
    // What a run that was killed in its first moments leaves behind does not count.
    let is_ours = |name: &str| {
        name == LOCK_FILE || name == "run.db.new" || name == INPUTS && path.join(LOCK_FILE).exists()
    };
    let mut entries = fs::read_dir(path).into_iter().flatten().flatten();
    if path.is_file() || entries.any(|entry| !is_ours(&entry.file_name().to_string_lossy())) {
        refuse!("{shown} exists and is not an empty folder; choose another --out");
    }
    Ok(())
}
