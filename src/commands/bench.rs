use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use arena::{Arena, Conditions, Fixture, Player, matches};
use base::simd::Simd;
use base::text::{counted, grouped, table};
use base::{Result, Stream};
use lab::recipe::{Source, parse_time};

use serde_json::json;

use super::Context;

/// Measure this machine's games per second
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed bench --threads 1")]
pub struct Args {
    /// How long to spend on each workload
    #[arg(long, default_value = "1s", value_parser = parse_time, allow_hyphen_values = true)]
    time: Duration,
}

/// A network of all 210 pairs of neighbours.
const PAIRS: &str = "game = 'othello'\ngenome = { kind = 'ntuple', tuples = ['pairs'], symmetric = false }\nplayer.endings = false";

/// Five trees of the classic primitives. The ones measured have about 15 nodes each.
const TREES: &str =
    "game = 'othello'\ngenome = { kind = 'trees', trees = 5, initial_depth = 5, primitives = [
    '+', '-', '*', '/', '10', 'black', 'white', 'black_corners', 'white_corners',
    'black_near_corners', 'white_near_corners', 'black_edges', 'white_edges'] }";

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let registry = &context.registry;
    let pairs = Source::new("bench", "bench", PAIRS, Path::new("")).setup(registry)?;
    let othello = &*registry.game("othello")?;
    let swh = context.player(othello, "swh,endings=false")?.player;
    let network = pairs.player(&pairs.species.random(&mut Stream::new(1).rng()));

    let forest = Source::new("bench", "bench", TREES, Path::new("")).setup(registry)?;
    let mut rng = Stream::new(1).rng();
    let typical = std::iter::repeat_with(|| forest.species.random(&mut rng))
        .find(|genes| (15.0..16.0).contains(&forest.species.size(genes)));
    let trees = forest.player(&typical.unwrap_or_default());

    let mut speeds = Vec::new();
    for name in registry.game_names() {
        speeds.push((name, "random", speed(&*registry.game(name)?, [&Player::Random; 2], 0.0, args.time)?));
    }
    speeds.push(("othello", "squares", speed(othello, [&swh, &swh], 0.1, args.time)?));
    speeds.push(("othello", "pairs", speed(othello, [&network, &swh], 0.1, args.time)?));

    speeds.push(("othello", "trees", speed(othello, [&trees, &trees], 0.1, args.time)?));

    let instructions = critter_speed(context, args.time)?;
    let (threads, simd) = (rayon::current_num_threads(), Simd::detect().name());
    let rows = speeds
        .iter()
        .map(|&(game, workload, speed)| vec![game.to_owned(), workload.to_owned(), grouped(speed as u64)]);
    let text = format!(
        "Games a second on {} ({simd}):\n{}Critters run {} metered instructions a second.\n",
        counted(threads as u64, "thread"),
        table(&rows.collect::<Vec<_>>(), 2),
        grouped(instructions as u64)
    );
    let workloads = speeds.iter().map(
        |(game, workload, speed)| json!({"game": game, "workload": workload, "games_per_second": speed}),
    );
    context
        .report(&json!({"threads": threads, "simd": simd, "critter_instructions_per_second": instructions, "workloads": workloads.collect::<Vec<_>>()}), &text)
}

fn speed(arena: &dyn Arena, [a, b]: [&Player; 2], noise: f64, time: Duration) -> Result<f64> {
    let (conditions, began) = (Conditions::new(noise, 0), Instant::now());
    let mut games = 0;
    while began.elapsed() < time || games == 0 {
        let fixture = Fixture::new(a, b, &conditions, Stream::new(games));
        games += matches::play(arena, &fixture, (games / 8).max(100))?.games();
    }
    Ok(games as f64 / began.elapsed().as_secs_f64())
}

/// A critter that does sums, reads its space and turns corners until its tokens are gone.
fn critter_speed(context: &Context, time: Duration) -> Result<f64> {
    const INSTRUCTIONS: f64 = 100_000.0;
    let arena = context.registry.game("othello")?;
    let rules = json!({"tokens": INSTRUCTIONS as u64, "instruction_cost": 1, "code_cost": 0, "push_cost": 0});
    let rows = [">1+: v", "     :", "     9", "     %", "     0", "^ $$g<"];
    let saved = json!({"rules": rules, "dimensions": 2, "rows": rows});
    let critter = (genomes::critter::KIND.load)(saved, arena.description())?.player(Default::default());
    Ok(INSTRUCTIONS * speed(&*arena, [&critter, &Player::Random], 0.0, time)?)
}
