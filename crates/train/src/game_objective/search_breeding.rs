//! Breeding the constants of a champion's tree search. No error can judge them, so games do: the two samples of each
//! mirrored pair of an evolution strategy play each other, as in SPSA (Spall, 1992).

use arena::parallel::in_parallel;
use arena::{MatchConfig, AnyGame, Conditions, matches, mean_share};
use base::{Cancel, Result, Stream};
use evolve::vector::{Space, Variation};
use evolve::{Genes, Optimiser, strategy};
use search::{Agent, TreeConstants};

/// Each gene is the logarithm of a factor on a default, and stays within this.
const MAX_LOG_FACTOR: f64 = 3.0;
const STRATEGY: strategy::Settings = strategy::Settings { pairs: 32, sigma: 0.8, rate: 0.25, decay: 10, averaging: 0.3 };

/// The constants after about this many games, by an agent that thinks by tree search.
pub fn breed(
    game: &dyn AnyGame,
    thinker: &Agent,
    conditions: &Conditions,
    games: u64,
    stream: Stream,
    cancel: &Cancel,
) -> Result<TreeConstants> {
    let space = Space::new(3, Variation::default().with_spread(0.0).with_limit(MAX_LOG_FACTOR))?;
    let mut state = STRATEGY.begin(&space, None, stream)?;
    let seats = game.description().seats.len();
    for generation in 0..games.div_ceil((STRATEGY.pairs * seats) as u64) {
        let stream = stream.at(generation);
        let candidates = STRATEGY.ask(&state, &space, stream.purpose("breeding"));
        let fitness = in_parallel(STRATEGY.pairs, |pair| {
            let [plus, minus] =
                [0, 1].map(|side| thinker.clone().with_tree_constants(constants(&candidates[2 * pair + side].genes)));
            let config = MatchConfig::new(&plus, &minus, conditions, stream.at(pair as u64)).until(cancel);
            Ok([mean_share(&matches::play_sets(game, &config, 0..1)?), 1.0 / seats as f64])
        })?;
        STRATEGY.tell(&mut state, &space, &candidates, fitness.as_flattened());
    }
    Ok(constants(&STRATEGY.best(&state, &space)))
}

fn constants(genes: &Genes) -> TreeConstants {
    let usual = TreeConstants::default();
    // Rounded, so that a player file is easy to read.
    let scaled = |constant: f64, gene: usize| (100.0 * constant * libm::exp(genes.reals[gene].into())).round() / 100.0;
    TreeConstants {
        temperature: scaled(usual.temperature, 0),
        exploration: scaled(usual.exploration, 1),
        doubt: scaled(usual.doubt, 2),
    }
}
