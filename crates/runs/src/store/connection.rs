//! The store's file: its schema, opening it, and transactions.

use std::path::{Path, PathBuf};
use std::time::Duration;

use base::{Error, ErrorKind, Result, files, refuse, settings};
use evolve::Genes;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Row};
use serde::de::DeserializeOwned;

use crate::folder::LOG_FILE;
use crate::store::blob;
use crate::store::rounded::StoredGenes;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"PlBr");
const VERSION: u64 = 2;
const MAX_GENES_BYTES: u64 = 1 << 30;

const SCHEMA: &str = "
    CREATE TABLE run (recipe TEXT NOT NULL, seconds REAL NOT NULL, checksum INTEGER, verdict TEXT,
        node TEXT, cluster TEXT, migrants_dropped INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE checkpoint (part INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
    CREATE TABLE generations (
        generation INTEGER PRIMARY KEY, games INTEGER NOT NULL, seconds REAL NOT NULL,
        best_fitness REAL, mean_fitness REAL, diversity REAL NOT NULL, size REAL NOT NULL,
        yardstick_score REAL, yardstick_low REAL, yardstick_high REAL, consensus TEXT
    );
    CREATE TABLE inputs (copy TEXT PRIMARY KEY, original TEXT NOT NULL, checksum INTEGER NOT NULL);
    CREATE TABLE champions (generation INTEGER PRIMARY KEY, genes BLOB NOT NULL);
    CREATE TABLE migrants (
        content INTEGER NOT NULL UNIQUE, name TEXT NOT NULL, origin TEXT NOT NULL, generation INTEGER NOT NULL,
        time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), is_received INTEGER NOT NULL, genes BLOB NOT NULL
    );
";

pub struct Store {
    pub(super) connection: Connection,
    pub(super) path: PathBuf,
    is_writer: bool,
    /// Whether its last writer was killed or is still at work, and the log that it had beside it is gone.
    pub(crate) has_lost_its_log: bool,
}

impl Store {
    /// Makes a store with the rows that `fill` inserts. The file appears only once it is whole.
    pub(super) fn create_with(
        path: &Path,
        fill: impl FnOnce(&Connection) -> rusqlite::Result<()>,
    ) -> Result<Self> {
        let draft = path.with_added_extension("new");
        // A draft is left only by a crash at this point.
        let _ = std::fs::remove_file(&draft);
        let write_draft = || {
            let connection = Connection::open(never_a_uri(&draft))?;
            // The journal goes off first, or a kill could leave one behind in a folder that should count as empty.
            connection.execute_batch(&format!(
                "PRAGMA journal_mode = OFF; PRAGMA auto_vacuum = FULL;
                PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};
                BEGIN; {SCHEMA}"
            ))?;
            fill(&connection)?;
            connection.execute_batch("COMMIT")
        };
        write_draft().map_err(|error| files::cannot_write(path, error))?;
        std::fs::rename(&draft, path).map_err(|error| files::cannot_write(path, error))?;
        Self::open(path)
    }

    /// Opens the store for writing. Only the holder of the folder's lock may do this.
    pub fn open(path: &Path) -> Result<Self> {
        let mut store = Self::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        store.is_writer = true;
        let settings = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;";
        store.connection.execute_batch(settings).map_err(|error| files::cannot_write(path, error))?;
        if store.pragma("user_version")? as u64 != VERSION {
            store.migrate()?;
        }
        Ok(store)
    }

    /// Brings a store of version 1 up to date. Its blobs can be read as they are, so no row changes.
    fn migrate(&self) -> Result<()> {
        // Only a rebuilt file can give free pages back. A run goes on as well without that, so a disk that is too
        // full for the rebuilding is no reason to stop, and damage is reported when it is read.
        let _ = self.connection.execute_batch("PRAGMA auto_vacuum = FULL; VACUUM");
        self.change(|connection| connection.pragma_update(None, "user_version", VERSION))
    }

    /// Opens the store for reading, which works while a run is going on.
    pub fn read_only(path: &Path) -> Result<Self> {
        Self::connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self> {
        let has_log = path.with_file_name(LOG_FILE).metadata().is_ok_and(|log| log.len() > 0);
        let connection = Connection::open_with_flags(never_a_uri(path), flags)
            .map_err(|error| unreadable(path, &error))?;
        let mut store = Self { connection, path: path.to_owned(), is_writer: false, has_lost_its_log: false };
        if store.pragma("application_id")? != APPLICATION_ID {
            refuse!("{} is empty, or is not the store of a playbreed run", path.display());
        }
        settings::check_version("run", store.pragma("user_version")? as u64, VERSION)
            .map_err(|error| error.in_file(path))?;
        let mode = store.connection.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0));
        store.has_lost_its_log = store.read(mode)? == "wal" && !has_log;
        Ok(store)
    }

    /// Reads the whole file, and refuses it if its structure is damaged anywhere.
    pub fn check_whole(&self) -> Result<()> {
        let finding: String =
            self.read(self.connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)))?;
        if finding == "ok" { Ok(()) } else { Err(damaged(&self.path, "a part of it cannot be read")) }
    }

    fn pragma(&self, name: &str) -> Result<i32> {
        self.read(self.connection.pragma_query_value(None, name, |row| row.get(0)))
    }

    pub(super) fn read<T>(&self, result: rusqlite::Result<T>) -> Result<T> {
        result.map_err(|error| unreadable(&self.path, &error))
    }

    /// A column of the one row of the table `run`.
    pub(super) fn field<T: rusqlite::types::FromSql>(&self, column: &str) -> Result<T> {
        self.read(self.connection.query_row(&format!("SELECT {column} FROM run"), [], |row| row.get(0)))
    }

    pub(super) fn unpack<T: DeserializeOwned>(&self, bytes: &[u8], max_bytes: u64) -> Result<T> {
        blob::unpack(bytes, max_bytes).map_err(|error| damaged(&self.path, error))
    }

    pub(super) fn rows<T>(
        &self,
        query: &str,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.read(self.connection.prepare(query).and_then(|mut query| query.query_map([], read)?.collect()))
    }

    pub(super) fn genes(&self, query: &str, key: impl rusqlite::ToSql) -> Result<Option<Genes>> {
        let row = self.connection.query_row(query, [key], |row| row.get::<_, Vec<u8>>(0));
        let Some(bytes) = self.read(row.optional())? else { return Ok(None) };
        Ok(Some(self.unpack::<StoredGenes>(&bytes, MAX_GENES_BYTES)?.into_genes()))
    }

    /// Makes some changes, all or none, so that a crash or a full disk leaves the store whole.
    ///
    /// It then folds the log into the file, so that a copy of `run.db` alone is the whole run.
    pub(super) fn change(&self, change: impl FnOnce(&Connection) -> rusqlite::Result<()>) -> Result<()> {
        let commit = || {
            let transaction = self.connection.unchecked_transaction()?;
            change(&transaction)?;
            transaction.commit()?;
            self.connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")
        };
        let mend =
            "The last checkpoint is whole: make room on the disk if it is full, then use `playbreed resume`";
        commit().map_err(|error| files::cannot_write(&self.path, format!("{error}. {mend}")))
    }
}

impl Drop for Store {
    /// A writer folds the log back into the file, so that a later reader has no need to make files beside it.
    fn drop(&mut self) {
        if self.is_writer {
            // A reader may be in the way, and the store is whole either way.
            let _ = self
                .connection
                .busy_timeout(Duration::from_millis(200))
                .and_then(|()| self.connection.execute_batch("PRAGMA journal_mode = DELETE"));
        }
    }
}

/// SQLite takes a name that begins with `file:` for a URI.
fn never_a_uri(path: &Path) -> PathBuf {
    Path::new(".").join(path)
}

fn unreadable(path: &Path, error: &rusqlite::Error) -> Error {
    match error.sqlite_error_code() {
        None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => {
            damaged(path, error)
        }
        Some(_) => Error::fault(format!("cannot read {}: {error}", path.display()))
            .with_kind(ErrorKind::Io)
            .with_file(path),
    }
}

pub(super) fn damaged(path: &Path, reason: impl std::fmt::Display) -> Error {
    let mend =
        "Restore it from a copy, or repeat the run with `playbreed evolve` on the recipe.toml beside it";
    Error::input(format!("{} is damaged or cut short ({reason}). {mend}", path.display())).with_file(path)
}
