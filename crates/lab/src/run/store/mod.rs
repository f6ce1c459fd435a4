//! `run.db`: the recipe, the checkpoint, the history, past champions and the verdict, in SQLite.

mod rows;

use std::path::{Path, PathBuf};
use std::time::Duration;

use base::{Error, Result, refuse};
use evolve::Genes;
use rusqlite::types::Type;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::breeder::{Checkpoint, Generation};
use super::folder::LOG_FILE;
use super::inputs::Input;
use super::validation::Champion;
use crate::cluster::Migrant;
use crate::verdict::Verdict;
use crate::{files, saved};
pub(super) use rows::checksum;
use rows::{generation_from, insert_champion, insert_generation, insert_inputs, pack, replace_checkpoint};

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"PlBr");
const VERSION: u64 = 1;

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

/// It is made by the first `resume --set`, so most runs lack it.
const AMENDMENTS: &str = "CREATE TABLE IF NOT EXISTS amendments (generation INTEGER NOT NULL, settings TEXT NOT NULL, trained_against TEXT NOT NULL)";

/// A change to the recipe of a run that had begun.
#[derive(Serialize)]
pub struct Amendment {
    /// The first generation that was bred with it.
    pub generation: u64,
    /// Each as `key=value`.
    pub settings: Vec<String>,
    /// Whom the run trained against until then, which its verdict must still say.
    #[serde(skip)]
    pub(super) trained_against: Vec<String>,
}

impl std::fmt::Display for Amendment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "From generation {}: {}",
            self.generation,
            self.settings.join(", ").replace(char::is_control, " ")
        )
    }
}

/// What has happened since the last checkpoint.
#[derive(Default)]
pub struct Journal {
    pub generations: Vec<Generation>,
    pub champions: Vec<Champion>,
    /// Each with whether it arrived here, and did not only leave.
    pub migrants: Vec<(Migrant, bool)>,
    pub dropped: u64,
}

#[derive(Serialize)]
pub struct MigrantRecord {
    pub name: String,
    pub origin: String,
    /// Its sender's.
    pub generation: u64,
    /// When it was stored, in UTC.
    pub time: String,
    pub received: bool,
}

pub struct Store {
    connection: Connection,
    path: PathBuf,
    is_writer: bool,
    /// Whether its last writer was killed or is still at work, and the log that it had beside it is gone.
    pub(super) has_lost_its_log: bool,
}

impl Store {
    /// The file appears only once it is whole.
    pub(super) fn create(path: &Path, recipe: &str, inputs: &[Input]) -> Result<Self> {
        let draft = path.with_added_extension("new");
        // A draft is left only by a crash at this point.
        let _ = std::fs::remove_file(&draft);
        let fill = || {
            let connection = Connection::open(never_a_uri(&draft))?;
            let header = format!(
                "PRAGMA journal_mode = OFF; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};"
            );
            connection.execute_batch(&format!("{header} BEGIN; {SCHEMA}"))?;
            connection.execute("INSERT INTO run (recipe, seconds) VALUES (?, 0)", [recipe])?;
            insert_inputs(&connection, inputs)?;
            connection.execute_batch("COMMIT")
        };
        fill().map_err(|error| files::cannot_write(path, error))?;
        std::fs::rename(&draft, path).map_err(|error| files::cannot_write(path, error))?;
        Self::open(path)
    }

    /// Only the holder of the folder's lock may do this.
    pub fn open(path: &Path) -> Result<Self> {
        let mut store = Self::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        store.is_writer = true;
        let settings = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;";
        store.connection.execute_batch(settings).map_err(|error| files::cannot_write(path, error))?;
        Ok(store)
    }

    /// Works while a run is going on.
    pub fn read_only(path: &Path) -> Result<Self> {
        Self::connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self> {
        let has_log = path.with_file_name(LOG_FILE).metadata().is_ok_and(|log| log.len() > 0);
        let connection = Connection::open_with_flags(never_a_uri(path), flags)
            .map_err(|error| unreadable(path, &error))?;
        let mut store = Self { connection, path: path.to_owned(), is_writer: false, has_lost_its_log: false };
        let pragma =
            |name| store.read(store.connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0)));
        if pragma("application_id")? != APPLICATION_ID {
            refuse!("{} is empty, or is not the store of a playbreed run", path.display());
        }
        saved::check_version("run", pragma("user_version")? as u64, VERSION)
            .map_err(|error| error.at(path.display()))?;
        let mode = store.connection.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0));
        store.has_lost_its_log = store.read(mode)? == "wal" && !has_log;
        Ok(store)
    }

    fn read<T>(&self, result: rusqlite::Result<T>) -> Result<T> {
        result.map_err(|error| unreadable(&self.path, &error))
    }

    fn field<T: rusqlite::types::FromSql>(&self, column: &str) -> Result<T> {
        self.read(self.connection.query_row(&format!("SELECT {column} FROM run"), [], |row| row.get(0)))
    }

    fn unpack<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        rmp_serde::from_slice(bytes).map_err(|error| damaged(&self.path, error))
    }

    /// With the budget that the run was last given.
    pub fn recipe(&self) -> Result<String> {
        self.field("recipe")
    }

    pub fn set_recipe(&self, recipe: &str) -> Result<()> {
        self.write(self.connection.execute("UPDATE run SET recipe = ?", [recipe]))
    }

    /// Replaces the recipe, in one transaction with all that follows from that.
    pub(super) fn amend(
        &mut self,
        recipe: &str,
        amendment: &Amendment,
        inputs: &[Input],
        checkpoint: Option<&Checkpoint>,
    ) -> Result<()> {
        let mut amend = || {
            let transaction = self.connection.transaction()?;
            let checksum =
                checkpoint.map(|checkpoint| replace_checkpoint(&transaction, checkpoint)).transpose()?;
            transaction.execute(
                "UPDATE run SET recipe = ?, checksum = ?, verdict = NULL",
                params![recipe, checksum],
            )?;
            insert_inputs(&transaction, inputs)?;
            transaction.execute(AMENDMENTS, [])?;
            let [settings, trained_against] = [&amendment.settings, &amendment.trained_against]
                .map(|list| base::settings::encode(list).to_string());
            transaction.execute(
                "INSERT INTO amendments VALUES (?, ?, ?)",
                params![amendment.generation, settings, trained_against],
            )?;
            transaction.commit()
        };
        let amended = amend();
        self.write(amended)
    }

    /// Oldest first.
    pub fn amendments(&self) -> Result<Vec<Amendment>> {
        if !self.read(self.connection.table_exists(None, "amendments"))? {
            return Ok(Vec::new());
        }
        self.rows("SELECT generation, settings, trained_against FROM amendments ORDER BY rowid", |row| {
            let list = |column: usize| {
                serde_json::from_str(&row.get::<_, String>(column)?).map_err(|error| {
                    rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
                })
            };
            Ok(Amendment { generation: row.get(0)?, settings: list(1)?, trained_against: list(2)? })
        })
    }

    fn rows<T>(&self, query: &str, read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>) -> Result<Vec<T>> {
        self.read(self.connection.prepare(query).and_then(|mut query| query.query_map([], read)?.collect()))
    }

    fn genes(&self, query: &str, key: impl rusqlite::ToSql) -> Result<Option<Genes>> {
        let row = self.connection.query_row(query, [key], |row| row.get::<_, Vec<u8>>(0));
        self.read(row.optional())?.map(|bytes| self.unpack(&bytes)).transpose()
    }

    pub(super) fn inputs(&self) -> Result<Vec<Input>> {
        self.rows("SELECT copy, original, checksum FROM inputs", |row| {
            Ok(Input { copy: row.get(0)?, original: row.get::<_, String>(1)?.into(), checksum: row.get(2)? })
        })
    }

    /// The run's name in its cluster, and the server's address without any secret.
    pub fn membership(&self) -> Result<Option<(String, String)>> {
        Ok(self.field::<Option<String>>("node")?.zip(self.field("cluster")?))
    }

    pub(super) fn set_membership(&self, node: &str, cluster: &str) -> Result<()> {
        self.write(self.connection.execute("UPDATE run SET node = ?, cluster = ?", [node, cluster]))
    }

    /// Oldest first.
    pub fn migrants(&self) -> Result<Vec<MigrantRecord>> {
        self.rows("SELECT name, origin, generation, time, is_received FROM migrants ORDER BY rowid", |row| {
            Ok(MigrantRecord {
                name: row.get(0)?,
                origin: row.get(1)?,
                generation: row.get(2)?,
                time: row.get(3)?,
                received: row.get(4)?,
            })
        })
    }

    pub fn migrants_dropped(&self) -> Result<u64> {
        self.field("migrants_dropped")
    }

    pub(super) fn has_migrant(&self, content: i64) -> Result<bool> {
        self.read(self.connection.query_row(
            "SELECT count(*) FROM migrants WHERE content = ?",
            [content],
            |row| row.get(0),
        ))
    }

    pub(super) fn migrant(&self, name: &str) -> Result<Option<Genes>> {
        self.genes("SELECT genes FROM migrants WHERE name = ? COLLATE NOCASE", name)
    }

    /// The generations whose champions are kept.
    pub fn champions(&self) -> Result<Vec<u64>> {
        self.rows("SELECT generation FROM champions ORDER BY generation", |row| row.get(0))
    }

    /// The training time up to the checkpoint.
    pub fn time(&self) -> Result<Duration> {
        Duration::try_from_secs_f64(self.field("seconds")?).map_err(|error| damaged(&self.path, error))
    }

    pub fn checkpoint(&self) -> Result<Option<Checkpoint>> {
        let Some(expected) = self.field::<Option<i64>>("checksum")? else { return Ok(None) };
        let mut bytes = Vec::new();
        self.rows("SELECT bytes FROM checkpoint ORDER BY part", |row| {
            row.get::<_, Vec<u8>>(0).map(|part| bytes.extend(part))
        })?;
        if checksum(&bytes) != expected {
            return Err(damaged(&self.path, "the checkpoint fails its checksum"));
        }
        self.unpack(&bytes).map(Some)
    }

    /// The verdict on the latest checkpoint, if the run stopped there.
    pub fn verdict(&self) -> Result<Option<Verdict>> {
        let text: Option<String> = self.field("verdict")?;
        // JSON turns a figure that overflowed into null. Resuming works a verdict out again, so the run is still whole.
        Ok(text.and_then(|text| serde_json::from_str(&text).ok()))
    }

    /// The champion is stored with it, since one that won on stopping is not in the checkpoint.
    pub fn set_verdict(&self, verdict: &Verdict, champion: &Champion) -> Result<()> {
        // One that won at an earlier stop may be later than this one.
        self.write(
            self.connection.execute("DELETE FROM champions WHERE generation > ?", [champion.generation]),
        )?;
        self.write(insert_champion(&self.connection, champion))?;
        self.write(
            self.connection
                .execute("UPDATE run SET verdict = ?", [base::settings::encode(verdict).to_string()]),
        )
    }

    pub fn history(&self) -> Result<Vec<Generation>> {
        self.rows("SELECT * FROM generations ORDER BY generation", generation_from)
    }

    pub fn last_generation(&self) -> Result<Option<Generation>> {
        Ok(self.rows("SELECT * FROM generations ORDER BY generation DESC LIMIT 1", generation_from)?.pop())
    }

    /// The first generations, about `most` more spread evenly, and as many of those in which the champion was measured.
    pub fn sampled_history(&self, most: u32) -> Result<Vec<Generation>> {
        let query = format!(
        "WITH measured AS (SELECT generation, row_number() OVER (ORDER BY generation DESC) - 1 AS rank FROM generations WHERE yardstick_score IS NOT NULL),
            last AS (SELECT max(generation) AS generation FROM generations)
        SELECT * FROM generations WHERE generation < 64
            OR ((SELECT generation FROM last) - generation) % ((SELECT generation FROM last) / {most} + 1) = 0
            OR generation IN (SELECT generation FROM measured WHERE rank % ((SELECT count(*) FROM measured) / {most} + 1) = 0)
        ORDER BY generation"
    );
        self.rows(&query, generation_from)
    }

    pub(super) fn champion_at(&self, generation: u64) -> Result<Option<Genes>> {
        self.genes(
            "SELECT genes FROM champions WHERE generation <= ? ORDER BY generation DESC LIMIT 1",
            generation.min(i64::MAX as u64),
        )
    }

    /// One transaction, so that a crash or a full disk leaves the last checkpoint whole.
    pub fn save(&mut self, checkpoint: &Checkpoint, time: Duration, journal: &Journal) -> Result<()> {
        let mut save = || {
            let transaction = self.connection.transaction()?;
            let checksum = replace_checkpoint(&transaction, checkpoint)?;
            let update = "UPDATE run SET checksum = ?, seconds = ?, verdict = NULL, migrants_dropped = migrants_dropped + ?";
            transaction.execute(update, params![checksum, time.as_secs_f64(), journal.dropped])?;
            journal
                .generations
                .iter()
                .try_for_each(|generation| insert_generation(&transaction, generation))?;
            journal.champions.iter().try_for_each(|champion| insert_champion(&transaction, champion))?;
            for (migrant, is_received) in &journal.migrants {
                let insert = "INSERT OR IGNORE INTO migrants (content, name, origin, generation, is_received, genes) VALUES (?, ?, ?, ?, ?, ?)";
                transaction.execute(
                    insert,
                    params![
                        migrant.content(),
                        migrant.name(),
                        migrant.origin(),
                        migrant.generation,
                        is_received,
                        pack(&migrant.genes)
                    ],
                )?;
            }
            transaction.commit()
        };
        let saved = save();
        self.write(saved)
    }

    /// Follows every change. It folds the log into the file, so that a copy of `run.db` alone is the whole run.
    fn write<T>(&self, result: rusqlite::Result<T>) -> Result<()> {
        let result = result.and_then(|_| self.connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)"));
        let mend =
            "The last checkpoint is whole: make room on the disk if it is full, then use `playbreed resume`";
        result.map_err(|error| files::cannot_write(&self.path, format!("{error}. {mend}")))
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
        Some(_) => Error::fault(format!("cannot read {}: {error}", path.display())),
    }
}

fn damaged(path: &Path, reason: impl std::fmt::Display) -> Error {
    let mend =
        "Restore it from a copy, or repeat the run with `playbreed evolve` on the recipe.toml beside it";
    Error::input(format!("{} is damaged or cut short ({reason}). {mend}", path.display()))
}
