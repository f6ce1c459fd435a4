//! The migrants that a run has sent and received, and its place in a cluster.

use base::Result;
use evolve::Genes;
use rusqlite::{Connection, params};
use serde::Serialize;
use train::Migrant;

use crate::store::blob::pack;
use crate::store::connection::Store;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MigrantRecord {
    pub name: String,
    pub origin: String,
    /// The generation that its sender had reached.
    pub generation: u64,
    /// When it was stored, in UTC.
    pub time: String,
    pub received: bool,
}

impl Store {
    /// The run's name in its cluster, and the server's address without any secret.
    pub fn membership(&self) -> Result<Option<(String, String)>> {
        Ok(self.field::<Option<String>>("node")?.zip(self.field("cluster")?))
    }

    pub(crate) fn set_membership(&self, node: &str, cluster: &str) -> Result<()> {
        self.change(|connection| {
            connection.execute("UPDATE run SET node = ?, cluster = ?", [node, cluster]).map(drop)
        })
    }

    /// Every migrant, oldest first.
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

    pub(crate) fn has_migrant(&self, content: i64) -> Result<bool> {
        self.read(self.connection.query_row(
            "SELECT count(*) FROM migrants WHERE content = ?",
            [content],
            |row| row.get(0),
        ))
    }

    pub(crate) fn migrant(&self, name: &str) -> Result<Option<Genes>> {
        self.genes("SELECT genes FROM migrants WHERE name = ? COLLATE NOCASE", name)
    }
}

pub(super) fn insert(connection: &Connection, migrant: &Migrant, is_received: bool) -> rusqlite::Result<()> {
    connection.execute(
        "INSERT OR IGNORE INTO migrants (content, name, origin, generation, is_received, genes) VALUES (?, ?, ?, ?, ?, ?)",
        params![migrant.content(), migrant.name(), migrant.origin(), migrant.generation, is_received, pack(&migrant.genes)],
    )?;
    Ok(())
}
