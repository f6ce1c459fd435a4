//! The games that `playbreed tune` needs to come within 10 Elo of the best, beside those of the best-set SPSA.
//!
//!     cargo run --release -p playbreed-evolve --example tuning -- [SEED] [BOTS] [SHAPES] [PARAMETERS]
//!
//! A method's figure is the budget at which its median bot is 10 Elo short. SPSA gets the best of 60 settings for
//! each shape, size and budget, picked on other games of the very same bots.

mod landscape;
mod spsa;

use base::{Stream, parallel};
use playbreed_evolve::{Genes, Optimiser, surrogate};

use crate::landscape::{Landscape, SHAPES};
use crate::spsa::Spsa;

const TARGET_ELO: f64 = 10.0;
const MAX_GAMES: usize = 60_000;

/// The budgets that are tried, each about 1.3 times the last.
fn budgets() -> impl Iterator<Item = usize> {
    std::iter::successors(Some(10_usize), |games| Some((games * 13).div_ceil(100) * 10))
        .take_while(|&games| games < MAX_GAMES)
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[values.len() / 2] + values[(values.len() - 1) / 2]) / 2.0
}

/// Where the losses reach the target, by a straight line through the logarithms of the budgets around that.
fn games_needed(mut loss_after: impl FnMut(usize) -> f64) -> f64 {
    let mut points: Vec<(f64, f64)> = Vec::new();
    for games in budgets() {
        points.push((libm::log(games as f64), libm::log(loss_after(games).max(0.1) / TARGET_ELO)));
        if let [.., (_, earlier), (_, later)] = points[..]
            && earlier < 0.0
            && later < 0.0
        {
            let near = &points[points.len().saturating_sub(4)..];
            let count = near.len() as f64;
            let x = near.iter().map(|point| point.0).sum::<f64>() / count;
            let y = near.iter().map(|point| point.1).sum::<f64>() / count;
            let slope = near.iter().map(|point| (point.0 - x) * (point.1 - y)).sum::<f64>()
                / near.iter().map(|point| (point.0 - x).powi(2)).sum::<f64>();
            return libm::exp((x - y / slope).clamp(near[0].0, near[near.len() - 1].0));
        }
    }
    f64::INFINITY
}

fn of_spsa(bots: &[Landscape], stream: Stream) -> f64 {
    games_needed(|games| {
        let loss = |spsa: Spsa, stream: Stream| {
            let of_bot = |(index, bot)| spsa.loss(bot, games, &mut stream.at(games as u64).at(index).rng());
            median((0..).zip(bots).map(of_bot).collect())
        };
        let tried = parallel::map(Spsa::grid(), |spsa| (spsa, loss(spsa, stream.purpose("setting"))));
        let (best, _) =
            tried.into_iter().min_by(|one, other| one.1.total_cmp(&other.1)).expect("there are settings");
        loss(best, stream.purpose("test"))
    })
}

fn of_surrogate(bots: &[Landscape], stream: Stream) -> f64 {
    let method = surrogate::Settings::default();
    let begin = |bot: &Landscape| {
        method.begin(bot, Some(&Genes::from_reals(bot.start())), stream).expect("it has axes")
    };
    let mut states: Vec<_> = bots.iter().map(begin).collect();
    let mut generations = 0;
    games_needed(|games| {
        let first = std::mem::replace(&mut generations, games / (2 * method.pairs));
        let losses = parallel::map(states.iter_mut().zip(bots).zip(0..), |((state, bot), index)| {
            for generation in first..generations {
                let stream = stream.at(index).at(generation as u64);
                let rng = &mut stream.purpose("games").rng();
                let candidates = method.ask(state, bot, stream);
                let shares = candidates
                    .chunks(2)
                    .map(|pair| bot.play(&pair[0].genes.reals, &pair[1].genes.reals, rng));
                let fitness: Vec<f64> = shares.flat_map(|share| [share, 1.0 - share]).collect();
                method.tell(state, bot, &candidates, &fitness);
            }
            bot.loss(&method.best(state, bot).reals)
        });
        median(losses)
    })
}

fn main() {
    let argument = |index: usize, default: &str| std::env::args().nth(index).unwrap_or(default.to_owned());
    let seed = argument(1, "101").parse().expect("a seed");
    let count: u64 = argument(2, "31").parse().expect("a number of bots");
    let shapes = argument(3, &SHAPES.join(","));
    println!("{:>10} {:>10} {:>8} {:>8} {:>6}", "parameters", "shape", "tune", "SPSA", "share");
    for parameters in argument(4, "3,8,20").split(',') {
        let parameters: usize = parameters.parse().expect("numbers of parameters");
        for shape in SHAPES.into_iter().filter(|shape| shapes.contains(shape)) {
            let stream = Stream::new(seed).purpose(shape).at(parameters as u64);
            let bots: Vec<_> =
                (0..count).map(|bot| Landscape::new(shape, parameters, stream.at(bot))).collect();
            let ours = of_surrogate(&bots, stream.purpose("surrogate"));
            let theirs = of_spsa(&bots, stream.purpose("spsa"));
            println!("{parameters:10} {shape:>10} {ours:8.0} {theirs:8.0} {:6.2}", ours / theirs);
        }
    }
}
