//! The ancestry: a row for each individual that the run remembers.

use base::Result;
use evolve::{Birth, Subject};
use rusqlite::{Connection, Row, params};

use crate::ancestry::Ancestry;
use crate::store::connection::Store;

/// This table is made by the first checkpoint, so that a run of an earlier release gains it on resuming.
const TABLE: &str = "CREATE TABLE IF NOT EXISTS individuals (generation INTEGER NOT NULL, kind TEXT NOT NULL,
    name TEXT NOT NULL, parents TEXT NOT NULL, operator TEXT NOT NULL, fitness REAL, size REAL NOT NULL, genes TEXT)";

impl Store {
    pub fn ancestry(&self) -> Result<Ancestry> {
        if !self.read(self.connection.table_exists(None, "individuals"))? {
            return Ok(Ancestry::default());
        }
        self.rows("SELECT * FROM individuals ORDER BY rowid", birth_from).map(Ancestry::new)
    }
}

/// Brings the table up to date.
pub(super) fn save(connection: &Connection, (kept, births): (usize, &[Birth])) -> rusqlite::Result<()> {
    connection.execute(TABLE, [])?;
    if kept == 0 {
        connection.execute("DELETE FROM individuals", [])?;
    }
    let mut insert = connection.prepare_cached("INSERT INTO individuals VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
    for Birth { subject, generation, name, parents, operator, fitness, size, genes } in births {
        let kind = subject.name();
        insert.execute(params![generation, kind, name, parents.join(" "), operator, fitness, size, genes])?;
    }
    Ok(())
}

fn birth_from(row: &Row<'_>) -> rusqlite::Result<Birth> {
    Ok(Birth {
        subject: if row.get::<_, String>("kind")? == "tuple" { Subject::Tuple } else { Subject::Player },
        generation: row.get("generation")?,
        name: row.get("name")?,
        parents: row.get::<_, String>("parents")?.split_whitespace().map(str::to_owned).collect(),
        operator: row.get("operator")?,
        fitness: row.get("fitness")?,
        size: row.get("size")?,
        genes: row.get("genes")?,
    })
}
