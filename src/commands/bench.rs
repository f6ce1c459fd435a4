//! The `bench` command: measures this machine's speed on fixed workloads.

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use arena::{AnyGame, Conditions, MatchConfig, matches};
use base::simd::Simd;
use base::text::{counted, grouped, table};
use base::{Result, Stream, parse_time};
use runs::{RecipeSource, Registry};
use search::{Agent, Lookahead};
use serde::Serialize;
use serde_json::json;

use crate::commands::shared::context::Context;
use crate::commands::shared::parallelism;

/// Measure this machine's games per second, or how many cores a recipe can use
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  playbreed bench --threads 1\n  playbreed bench --recipe othello --time 20s"
)]
pub struct Args {
    /// How long to spend on each workload [default: 1s, or with --recipe its budget]
    #[arg(long, value_parser = parse_time, allow_hyphen_values = true)]
    time: Option<Duration>,
    /// Instead, tell how many cores a recipe or a game can keep busy
    #[arg(long, value_name = "WHAT")]
    recipe: Option<String>,
    /// Change one setting of that recipe; may be repeated
    #[arg(long, value_name = "KEY=VALUE", requires = "recipe")]
    set: Vec<String>,
}

/// A network of all 210 pairs of neighbours.
const PAIRS: &str = "game = 'othello'
genome = { kind = 'ntuple', tuples = ['pairs'], symmetric = false }
player.endings = false";

/// Five trees of the classic primitives. The ones measured have about 15 nodes each.
const TREES: &str =
    "game = 'othello'\ngenome = { kind = 'trees', trees = 5, initial_depth = 5, primitives = [
    '+', '-', '*', '/', '10', 'black', 'white', 'black_corners', 'white_corners',
    'black_near_corners', 'white_near_corners', 'black_edges', 'white_edges'] }";

/// The speed of one workload.
#[derive(Serialize)]
struct Speed {
    game: String,
    workload: &'static str,
    games_per_second: f64,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    if let Some(recipe) = &args.recipe {
        return parallelism::run(recipe, &args.set, args.time, context);
    }
    let time = args.time.unwrap_or(Duration::from_secs(1));
    let speeds = game_speeds(context, time)?;
    let instructions = critter_speed(&context.registry, time)?;
    let threads = rayon::current_num_threads();
    let simd = Simd::detect().name();
    let rows: Vec<Vec<String>> = speeds
        .iter()
        .map(|speed| {
            vec![speed.game.clone(), speed.workload.to_owned(), grouped(speed.games_per_second as u64)]
        })
        .collect();
    let text = format!(
        "Games a second on {} ({simd}):\n{}Critters run {} metered instructions a second.\n",
        counted(threads as u64, "thread"),
        table(&rows, 2),
        grouped(instructions as u64)
    );
    let fields = json!({
        "threads": threads,
        "simd": simd,
        "critter_instructions_per_second": instructions,
        "workloads": speeds,
    });
    context.report(&fields, &text)
}

/// The speed of random play in every game, and of three kinds of player in Othello.
fn game_speeds(context: &Context, time: Duration) -> Result<Vec<Speed>> {
    let registry = &context.registry;
    let othello = &*registry.game("othello")?;
    let swh = context.player(othello, "swh,endings=false")?.agent;
    let network = random_network(registry)?;
    let trees = typical_trees(registry)?;

    let mut speeds = Vec::new();
    for name in registry.games.names() {
        let games_per_second = speed(&*registry.game(name)?, [Agent::random(); 2], 0.0, time)?;
        speeds.push(Speed { game: name.to_owned(), workload: "random", games_per_second });
    }
    for (workload, agents) in
        [("squares", [&swh, &swh]), ("pairs", [&network, &swh]), ("trees", [&trees, &trees])]
    {
        let games_per_second = speed(othello, agents, 0.1, time)?;
        speeds.push(Speed { game: "othello".to_owned(), workload, games_per_second });
    }
    Ok(speeds)
}

fn random_network(registry: &Registry) -> Result<Agent> {
    let setup = RecipeSource::new("bench", "bench", PAIRS, Path::new("")).setup(registry)?;
    let genes = setup.config.representation.random(&mut Stream::new(1).rng());
    Ok(setup.config.agent(&genes))
}

/// The first random player whose trees have about 15 nodes each.
fn typical_trees(registry: &Registry) -> Result<Agent> {
    let setup = RecipeSource::new("bench", "bench", TREES, Path::new("")).setup(registry)?;
    let representation = &setup.config.representation;
    let mut rng = Stream::new(1).rng();
    loop {
        let genes = representation.random(&mut rng);
        if (15.0..16.0).contains(&representation.size(&genes)) {
            return Ok(setup.config.agent(&genes));
        }
    }
}

/// Games a second, over ever larger matches until the time is up.
fn speed(game: &dyn AnyGame, [a, b]: [&Agent; 2], noise: f64, time: Duration) -> Result<f64> {
    let conditions = Conditions::new(noise, 0);
    let began = Instant::now();
    let mut games = 0;
    while began.elapsed() < time || games == 0 {
        let config = MatchConfig::new(a, b, &conditions, Stream::new(games));
        games += matches::play(game, &config, (games / 8).max(100))?.games();
    }
    Ok(games as f64 / began.elapsed().as_secs_f64())
}

/// Instructions a second, for a critter that does sums, reads its space and turns corners until its tokens are gone.
fn critter_speed(registry: &Registry, time: Duration) -> Result<f64> {
    const INSTRUCTIONS: f64 = 100_000.0;
    let game = registry.game("othello")?;
    let rules = json!({"tokens": INSTRUCTIONS as u64, "instruction_cost": 1, "code_cost": 0, "push_cost": 0});
    // It sets off at random, because a critter that draws no random number has its forfeits cached and stops running.
    let rows = ["?>1+: v", "      :", "      9", "      %", "      0", " ^ $$g<", "       "];
    let saved = json!({"rules": rules, "dimensions": 2, "rows": rows});
    let model = (genomes::critter::KIND.load)(saved, game.description())?;
    let critter = genomes::agent(&model, Lookahead::default());
    Ok(INSTRUCTIONS * speed(&*game, [&critter, Agent::random()], 0.0, time)?)
}
