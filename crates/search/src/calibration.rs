//! Fits an evaluator's [`Scale`] to a few games against itself.
//!
//! Evolution only needs an evaluator to put moves in order, so its outputs may be of any size. Searches that prune by
//! margins, or that average estimates with results, need to know that size.

use base::{Cancel, Stream};
use games::profile::Profile;
use games::{FastPaths, Game, Turn};

use crate::effort::Effort;
use crate::expansion::{Expander, Wanted, decompress};
use crate::guide::Guide;
use crate::meter::Meter;
use crate::scale::Scale;
use crate::value::{Value, any_best};
use crate::workspace::Workspace;

/// The games take about this many seconds by the game's profile, within these numbers of positions.
const SECONDS: f64 = 0.04;
const POSITIONS: (f64, f64) = (2000.0, 100_000.0);
const MAX_GAMES: u64 = 400;
/// The chance of a random move, without which the games might all be one.
const NOISE: f64 = 0.05;
/// An evaluator keeps its own scale unless another leaves less than this share of its squared error.
const WORTH_FITTING: f64 = 0.9;
/// This many wins by one margin are taken to show that there is no other.
const MIN_WINS: usize = 10;

/// A position of a trial game.
struct Sample {
    /// The output for its viewer.
    output: f64,
    /// What the game was worth to that seat in the end.
    result: f64,
}

/// What the trial games have shown.
#[derive(Default)]
struct Observations {
    samples: Vec<Sample>,
    /// By how much a seat's score changed from each of its moves to the next.
    steps: Vec<f64>,
    /// The margin of each win.
    margins: Vec<f64>,
}

/// Plays the games, which are the same on every machine, and fits the scale.
pub fn fit_scale<G: Game, F: FastPaths<G>>(game: &G, guide: Guide<'_>) -> Scale {
    // Rules that break here break in the search too, where that is reported.
    let Ok(profile) = Profile::of(game) else { return Scale::LEARNED };
    let positions = (SECONDS / profile.position_seconds).clamp(POSITIONS.0, POSITIONS.1) as u64;
    let meter = &mut Meter::start(Effort::nodes(positions), Cancel::never());
    let mut work = Workspace::new(Cancel::never());
    let mut expander = Expander::<G, F>::new(game, guide, 0, Scale::LEARNED, meter, &mut work);
    let mut seen = Observations::default();
    for trial in 0..MAX_GAMES {
        if !expander.meter.is_spent() {
            play(&mut expander, Stream::new(trial).purpose("scale"), &mut seen);
        }
    }
    let Observations { samples, mut steps, margins } = seen;
    let fitted = if expander.has_one_seat() { Scale::LEARNED } else { fit_to_results(&samples) };
    steps.retain(|&step| step > 0.0);
    steps.sort_by(f64::total_cmp);
    let step = steps.get(steps.len() / 2).map_or(fitted.step, |median| median * fitted.gain);
    let are_alike = margins.len() >= MIN_WINS && margins.iter().all(|&margin| margin == margins[0]);
    Scale { step, only_margin: are_alike.then(|| margins[0]), ..fitted }
}

/// Plays one game at one ply.
fn play<G: Game, F: FastPaths<G>>(
    expander: &mut Expander<'_, G, F>,
    stream: Stream,
    Observations { samples, steps, margins }: &mut Observations,
) {
    let game = expander.game;
    let about = game.description();
    let mut rng = stream.rng();
    let output_of = |score: f64| if about.seats.len() == 1 { score } else { decompress(score) };
    let mut state = game.start();
    let mut children = Vec::new();
    let mut outputs = Vec::new();
    let mut last_scores = [None; games::MAX_SEATS];
    for ply in 0..about.ply_cap {
        let seat = match game.turn(&state) {
            Turn::Over => break,
            _ if expander.meter.is_spent() => return,
            Turn::Chance => {
                let face = expander.face(&state, rng.unit());
                game.play(&mut state, face);
                continue;
            }
            Turn::Seat(seat) => seat,
        };
        expander.owner = seat;
        children.clear();
        expander.expand(&state, seat, Wanted::default(), &mut children);
        let scores: Vec<f64> = children.iter().map(|child| child.score).collect();
        let Some(best) = children.get(any_best(&scores, rng.bits() as u32)) else { return };
        if !best.is_over {
            steps.extend(last_scores[seat].map(|last: f64| (output_of(best.score) - last).abs()));
        }
        let played = if ply < about.opening_plies || rng.chance(NOISE) { rng.pick(&children) } else { best };
        game.play(&mut state, played.chosen);
        if !played.is_over {
            let viewer = expander.guide.inputs.viewer(game, &state, seat, seat);
            outputs.push((viewer, expander.sign(viewer) * output_of(played.score)));
            last_scores[seat] = Some(output_of(played.score));
        }
    }
    if game.turn(&state) == Turn::Over {
        let seats = about.seats.len();
        let scores = game.scores(&state);
        margins.extend((0..seats).map(|seat| game.margin(&state, seat)).filter(|&margin| margin > 0.0));
        let result = |seat| Value::of_result(games::share(&scores[..seats], seat), seats).get();
        samples.extend(outputs.into_iter().map(|(viewer, output)| Sample { output, result: result(viewer) }));
    }
}

/// The scale under which the outputs best foretell the results, among those that are near the outputs' own spread.
fn fit_to_results(samples: &[Sample]) -> Scale {
    let median = |mut numbers: Vec<f64>| {
        numbers.sort_by(f64::total_cmp);
        numbers.get(numbers.len() / 2).copied()
    };
    let outputs = || samples.iter().map(|sample| sample.output);
    let offset = median(outputs().collect()).unwrap_or(0.0);
    let distances = outputs().map(|output| (output - offset).abs()).filter(|&distance| distance > 0.0);
    let Some(spread) = median(distances.collect()) else { return Scale::LEARNED };
    let error = |scale: &Scale| -> f64 {
        let miss = |sample: &Sample| Value::of_estimate(scale.apply(sample.output), 2).get() - sample.result;
        samples.iter().map(|sample| miss(sample) * miss(sample)).sum()
    };
    let typical_scores = [0.1, 0.14, 0.2, 0.28, 0.4, 0.56, 0.8, 1.1, 1.6];
    let candidates = typical_scores.map(|score| Scale { offset, gain: score / spread, ..Scale::LEARNED });
    let errors = candidates.map(|scale| -error(&scale));
    let best = candidates[any_best(&errors, 0)];
    // An evaluator that foretells nothing has the same error on any scale that makes its outputs small.
    let is_in_range = (0.05..=3.0).contains(&spread);
    if is_in_range && error(&best) > WORTH_FITTING * error(&Scale::LEARNED) { Scale::LEARNED } else { best }
}
