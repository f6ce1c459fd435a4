//! The history: a row for each generation.

use arena::stats::Estimate;
use base::Result;
use rusqlite::{Connection, Row, params};
use train::Generation;

use crate::store::connection::Store;

impl Store {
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
}

pub(super) fn insert(connection: &Connection, row: &Generation) -> rusqlite::Result<()> {
    let mut insert =
        connection.prepare_cached("INSERT INTO generations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    insert.execute(params![
        row.generation,
        row.games,
        row.seconds,
        row.best_fitness,
        row.mean_fitness,
        row.diversity,
        row.size,
        row.yardstick.map(|estimate| estimate.score),
        row.yardstick.map(|estimate| estimate.low),
        row.yardstick.map(|estimate| estimate.high),
        row.consensus,
    ])?;
    Ok(())
}

fn generation_from(row: &Row<'_>) -> rusqlite::Result<Generation> {
    let yardstick = match row.get("yardstick_score")? {
        Some(score) => {
            Some(Estimate { score, low: row.get("yardstick_low")?, high: row.get("yardstick_high")? })
        }
        None => None,
    };
    Ok(Generation {
        generation: row.get("generation")?,
        games: row.get("games")?,
        seconds: row.get("seconds")?,
        best_fitness: row.get("best_fitness")?,
        mean_fitness: row.get("mean_fitness")?,
        diversity: row.get("diversity")?,
        size: row.get("size")?,
        consensus: row.get("consensus")?,
        headline: None,
        yardstick,
    })
}
