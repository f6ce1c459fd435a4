//! How a run's values become rows of `run.db`, and come back.

use arena::stats::Estimate;
use rusqlite::{Connection, Row, params};
use serde::Serialize;

use crate::run::breeder::{Checkpoint, Generation};
use crate::run::inputs::Input;
use crate::run::validation::Champion;

/// Beyond this many, past champions are thinned out evenly.
const MOST_CHAMPIONS: usize = 32;
/// Fewer are kept of those that would take more bytes than this.
const CHAMPIONS_ROOM: usize = 32 << 20;
/// SQLite holds a row in memory several times over, so a checkpoint is stored in parts of this size.
const CHECKPOINT_PART: usize = 1 << 20;

pub(super) fn insert_inputs(connection: &Connection, inputs: &[Input]) -> rusqlite::Result<()> {
    for Input { copy, original, checksum } in inputs {
        connection.execute(
            "INSERT OR IGNORE INTO inputs VALUES (?, ?, ?)",
            params![copy, original.to_string_lossy(), checksum],
        )?;
    }
    Ok(())
}

/// Returns its checksum.
pub(super) fn replace_checkpoint(connection: &Connection, checkpoint: &Checkpoint) -> rusqlite::Result<i64> {
    let bytes = pack(checkpoint);
    connection.execute("DELETE FROM checkpoint", [])?;
    let mut insert = connection.prepare_cached("INSERT INTO checkpoint (bytes) VALUES (?)")?;
    bytes.chunks(CHECKPOINT_PART).try_for_each(|part| insert.execute([part]).map(drop))?;
    Ok(checksum(&bytes))
}

pub(super) fn insert_generation(connection: &Connection, row: &Generation) -> rusqlite::Result<()> {
    let Generation {
        generation,
        games,
        seconds,
        best_fitness,
        mean_fitness,
        diversity,
        size,
        yardstick,
        consensus,
    } = row;
    let [score, low, high] =
        yardstick.map_or([None; 3], |found| [found.score, found.low, found.high].map(Some));
    let values = params![
        generation,
        games,
        seconds,
        best_fitness,
        mean_fitness,
        diversity,
        size,
        score,
        low,
        high,
        consensus
    ];
    connection
        .prepare_cached("INSERT INTO generations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
        .execute(values)
        .map(drop)
}

pub(super) fn generation_from(row: &Row<'_>) -> rusqlite::Result<Generation> {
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
        yardstick,
    })
}

pub(super) fn insert_champion(connection: &Connection, champion: &Champion) -> rusqlite::Result<()> {
    let genes = pack(&champion.genes);
    connection
        .execute("INSERT OR REPLACE INTO champions VALUES (?, ?)", params![champion.generation, genes])?;
    // Players change fastest early on, so the one to go is the one whose neighbours are closest in ratio.
    let thin = "DELETE FROM champions WHERE (SELECT count(*) FROM champions) > ? AND generation = (
        SELECT generation FROM (
            SELECT generation, (lead(generation) OVER ages + 1.0) / (lag(generation) OVER ages + 1.0) AS gap
            FROM champions WINDOW ages AS (ORDER BY generation)
        ) WHERE gap IS NOT NULL ORDER BY gap, generation LIMIT 1)";
    connection
        .prepare_cached(thin)?
        .execute([(CHAMPIONS_ROOM / genes.len()).clamp(8, MOST_CHAMPIONS)])
        .map(drop)
}

/// MessagePack with field names, so that later versions can add fields.
pub(super) fn pack(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("writing to memory cannot fail")
}

pub(in crate::run) fn checksum(bytes: &[u8]) -> i64 {
    let (words, rest) = bytes.as_chunks::<8>();
    words
        .iter()
        .map(|&word| u64::from_le_bytes(word))
        .chain(rest.iter().map(|&byte| byte.into()))
        .fold(0, base::mix) as i64
}
