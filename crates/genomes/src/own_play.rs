//! Positions from a model's own games. What a weight means depends on when it counts, so descriptions go by these.

use arena::{AnyGame, Openings, Practice};
use base::{Cancel, Result, Stream};
use search::{Agent, Batch, Lookahead, Policy};

/// No more games are played than fit in about this time.
const SECONDS: f64 = 0.3;
/// The positions judged for each move, by a model that must roll the dice.
const SAMPLES: u32 = 64;
/// The chance of a random move, so that the games differ.
const EPSILON: f64 = 0.1;

/// Positions spread evenly over games of self-play, until there are `wanted` or there have been `max_games`.
pub fn positions(policy: Policy, arena: &dyn AnyGame, wanted: usize, max_games: u64) -> Result<Batch> {
    let agent = Agent::new(policy, Lookahead::default()).with_samples(SAMPLES);
    let width = arena.description().cells.len();
    let mut sample = Batch::default();
    for trial in 0..arena.profile()?.games(SECONDS).clamp(1, max_games) {
        let practised = arena.practise(&Practice {
            learner: &agent,
            partner: None,
            openings: &Openings::Plies(0..=0),
            epsilon: EPSILON,
            moves_kept: 1,
            worth: &|_, _| 0.0,
            stream: Stream::new(0).purpose("describe"),
            trial,
            cancel: Cancel::never(),
        })?;
        let batch = &practised.episodes[0].batch;
        for row in (0..batch.rows()).step_by(1 + batch.rows() / wanted) {
            sample.cells.extend(&batch.cells[row * width..][..width]);
            sample.leads.extend(batch.leads.get(row));
            sample.to_move.push(batch.to_move[row]);
        }
        if sample.rows() >= wanted {
            break;
        }
    }
    Ok(sample)
}
