//! What rounding has cost a player, measured without search.

use std::sync::Arc;

use arena::stats::Estimate;
use arena::{AnyGame, matches};
use base::text::grouped;
use base::{Cancel, Result, Stream};
use games::position::Line;
use games::{Description, Move, Turn};
use genomes::Model;
use search::{Agent, Lookahead};
use serde::Serialize;

use super::measuring::Measuring;

const POSITIONS: u64 = 1000;
/// Each position is reached by playing its game again, so a long game is left after this many plies.
const MAX_PLIES: usize = 300;

#[derive(Clone, Copy, Serialize)]
pub struct Cost {
    /// In how many positions that offer a choice the two were compared, and in what share they chose alike.
    pub positions: u64,
    pub same_moves: f64,
    pub games: u64,
    /// Against the exact player. With one seat, the points that it scores beyond that one.
    pub score: Estimate,
}

impl Cost {
    pub(super) fn measure(
        measuring: &Measuring<'_>,
        exact: &Arc<dyn Model>,
        rounded: &Arc<dyn Model>,
    ) -> Result<Self> {
        let Measuring { game, stream, .. } = *measuring;
        let plain = Lookahead::default();
        let [exact, rounded] =
            [exact, rounded].map(|model| genomes::agent(model, plain).with_lookahead(plain));
        let (config, games) = measuring.plan(&rounded, &exact, export::LEVELS as u64)?;
        let (games, score) = if game.description().seats.len() == 1 {
            (games, matches::difference(game, &config, games)?)
        } else {
            let summary = matches::play(game, &config, games)?.summary();
            (summary.counts.games, summary.estimate)
        };
        let (positions, same) = compare_moves(game, &exact, &rounded, stream)?;
        Ok(Self { positions, same_moves: same as f64 / positions.max(1) as f64, games, score })
    }

    /// Whether rounding has changed so many moves that a player bred to this size would be better.
    pub fn is_heavy(&self) -> bool {
        self.same_moves < 0.9
    }

    pub fn sentence(&self, game: &Description) -> String {
        let Self { positions, same_moves, games, score } = *self;
        let result = match game.seats.len() {
            1 => format!("differs from it by {score:.1} points a game"),
            _ => format!("scores {score} against it, where an equal would score {:.3}", game.even_share()),
        };
        format!(
            "Without search it likes the same move best as the exact player in {} of {} positions, and in {} games {result}.",
            grouped((same_moves * positions as f64).round() as u64),
            grouped(positions),
            grouped(games)
        )
    }
}

/// The positions with a choice in some careless games, and those in which the rounded player's best move is one of the
/// exact player's.
fn compare_moves(game: &dyn AnyGame, exact: &Agent, rounded: &Agent, stream: Stream) -> Result<(u64, u64)> {
    let careless = exact.clone().with_lookahead(Lookahead { mistakes: 20, ..Lookahead::default() });
    let best_moves = |agent: &Agent, line: &Line| -> Result<(usize, Vec<Move>)> {
        let rated = game.rate_moves(line, agent, Cancel::never())?;
        let highest = rated.iter().map(|rated| rated.rank).fold(f64::NEG_INFINITY, f64::max);
        Ok((
            rated.len(),
            rated.iter().filter(|rated| rated.rank == highest).map(|rated| rated.chosen).collect(),
        ))
    };
    let mut rng = stream.purpose("positions").rng();
    let (mut positions, mut same) = (0, 0);
    for _ in 0..POSITIONS {
        let mut position = game.position(&Line::default())?;
        while positions < POSITIONS
            && position.history().len() < MAX_PLIES.min(game.description().ply_cap)
            && let Some(chosen) = game.choose(position.line(), &careless, &mut rng)?
        {
            if position.turn() != Turn::Chance
                && let (2.., best) = best_moves(exact, position.line())?
            {
                positions += 1;
                same += u64::from(
                    best_moves(rounded, position.line())?.1.iter().take(1).any(|own| best.contains(own)),
                );
            }
            position.play(chosen)?;
        }
    }
    Ok((positions, same))
}
