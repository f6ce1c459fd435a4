//! Saving a checkpoint, in one transaction with all that has happened since the last, and reading it back.

use std::time::Duration;

use base::Result;
use rusqlite::{Connection, params};
use train::{Champion, Checkpoint, Generation, Migrant, TrainConfig, checksum};

use crate::ancestry::Ancestry;
use crate::store::blob::pack;
use crate::store::connection::{Store, damaged};
use crate::store::{champions, generations, individuals, migrants};

/// SQLite holds a row in memory several times over, so a checkpoint is stored in parts of this size.
const CHECKPOINT_PART: usize = 1 << 20;
const MAX_CHECKPOINT_BYTES: u64 = 64 << 30;

/// What has happened since the last checkpoint.
#[derive(Default)]
pub struct Journal {
    pub generations: Vec<Generation>,
    pub champions: Vec<Champion>,
    /// Each migrant, with whether it arrived here, and did not only leave.
    pub migrants: Vec<(Migrant, bool)>,
    /// How many migrants did not fit the run.
    pub dropped: u64,
}

impl Store {
    /// The training time up to the checkpoint.
    pub fn time(&self) -> Result<Duration> {
        Duration::try_from_secs_f64(self.field("seconds")?).map_err(|error| damaged(&self.path, error))
    }

    /// The latest checkpoint, unless none has been saved.
    pub fn checkpoint(&self) -> Result<Option<Checkpoint>> {
        let Some(expected) = self.field::<Option<i64>>("checksum")? else { return Ok(None) };
        let mut bytes = Vec::new();
        self.rows("SELECT bytes FROM checkpoint ORDER BY part", |row| {
            row.get::<_, Vec<u8>>(0).map(|part| bytes.extend(part))
        })?;
        if checksum(&bytes) as i64 != expected {
            return Err(damaged(&self.path, "the checkpoint fails its checksum"));
        }
        self.unpack(&bytes, MAX_CHECKPOINT_BYTES).map(Some)
    }

    pub(crate) fn save(
        &self,
        checkpoint: &Checkpoint,
        time: Duration,
        journal: &Journal,
        ancestry: &mut Ancestry,
        config: &TrainConfig,
    ) -> Result<()> {
        self.change(|connection| {
            replace(connection, checkpoint)?;
            connection.execute(
                "UPDATE run SET seconds = ?, verdict = NULL, migrants_dropped = migrants_dropped + ?",
                params![time.as_secs_f64(), journal.dropped],
            )?;
            for generation in &journal.generations {
                generations::insert(connection, generation)?;
            }
            for champion in &journal.champions {
                champions::insert(connection, champion, config)?;
            }
            for (migrant, is_received) in &journal.migrants {
                migrants::insert(connection, migrant, *is_received)?;
            }
            individuals::save(connection, ancestry.take_unsaved())
        })
    }
}

pub(super) fn replace(connection: &Connection, checkpoint: &Checkpoint) -> rusqlite::Result<()> {
    let bytes = pack(checkpoint);
    connection.execute("DELETE FROM checkpoint", [])?;
    let mut insert = connection.prepare_cached("INSERT INTO checkpoint (bytes) VALUES (?)")?;
    for part in bytes.chunks(CHECKPOINT_PART) {
        insert.execute([part])?;
    }
    connection.execute("UPDATE run SET checksum = ?", [checksum(&bytes) as i64])?;
    Ok(())
}
