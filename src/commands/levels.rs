//! The `levels` command: writes a ladder of difficulty as player files.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use arena::AnyGame;
use base::text::table;
use base::{Options, Result, Stream, files, refuse};
use genomes::PlayerFile;
use runs::{Archive, players, store_of};
use search::Effort;
use serde_json::{Value, json};
use studies::levels::{Candidate, Ladder, Level};

use crate::commands::shared::context::Context;
use crate::commands::shared::counts::games_count;
use crate::output;

const MAX_EARLIER_CHAMPIONS: usize = 5;
/// The effort of the top level for a player that searches by default. Each move of a playout is a node.
const NODES_FOR_PATTERNS: u64 = 8000;

/// Make a ladder of difficulty from one player
///
/// It runs from nearly random to full strength, by plausible mistakes, earlier champions, depth and thinking, in even steps of measured Elo.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed levels runs/othello-1 --count 5 --out levels")]
pub struct Args {
    /// A run folder or a player file
    player: String,
    /// How many levels
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(2..=50))]
    count: u8,
    /// The folder for level-1.json and the rest
    #[arg(long, value_name = "DIR", default_value = "levels")]
    out: PathBuf,
    /// How many plies deeper than the champion the top level may search [default: 2, or 0 for slow games]
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(0..=8))]
    deeper: Option<u32>,
    /// How many positions a move the top level may judge by thinking [default: 4000, 1000 for slow games, or 0 with --deeper or secrets]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(0..=search::MAX_NODES))]
    nodes: Option<u64>,
    /// How many games test each step [default: 1000, 200 for slow games, or 20000 with secrets]
    #[arg(long, value_name = "N", value_parser = games_count)]
    games: Option<u64>,
    /// The game, for a file that does not name its own [default: othello]
    #[arg(long)]
    game: Option<String>,
    /// The same seed gives the same ladder
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let game = &*players::game_for(&context.registry, &args.player, args.game.as_deref())?;
    let about = game.description();
    let contestant = context.player(game, &args.player)?;
    let Some(model) = contestant.model else {
        refuse!("{} has no genome to make levels of; name a run folder or a player file", args.player)
    };
    let paths: Vec<PathBuf> =
        (1..=args.count).map(|level| args.out.join(format!("level-{level}.json"))).collect();
    if paths.iter().any(|path| path.exists()) {
        refuse!("{} already holds levels; choose another --out", args.out.display());
    }
    let lookahead = contestant.agent.lookahead().unwrap_or_default();
    let champion =
        Candidate { model, generation: None, lookahead, method: contestant.agent.method(), nodes: None };
    let earlier = earlier_champions(game, &args.player, &champion, context)?;

    if about.has_secrets() && args.deeper.is_some_and(|deeper| deeper > 0) {
        refuse!("--deeper: a search to a depth would see the game's secrets; use --nodes");
    }
    let is_slow = about.slowness > 1;
    let usual_nodes = match contestant.agent.effort() {
        Some(Effort { nodes: Some(nodes), simulations: None, time: None }) => nodes,
        Some(_) if contestant.may_think => NODES_FOR_PATTERNS,
        Some(_) => refuse!(
            "a level must play alike on every machine, so it thinks by `nodes`; drop `sims` and `time`, and use --nodes"
        ),
        None if args.deeper.is_some() || about.has_secrets() => 0,
        None if is_slow => 1000,
        None => 4000,
    };
    let ladder = Ladder {
        game,
        games: args.games.unwrap_or(match is_slow {
            // Without search games are cheap, and the luck of the deal takes many to even out.
            _ if about.has_secrets() && args.nodes.unwrap_or(usual_nodes) == 0 => 20_000,
            true => 200,
            false => 1000,
        }),
        deeper: args.deeper.unwrap_or(if is_slow || about.has_secrets() { 0 } else { 2 }),
        nodes: args.nodes.unwrap_or(usual_nodes),
        stream: Stream::new(args.seed).purpose("levels"),
    };
    output::note("Measuring the candidates...");
    let levels = ladder.build(champion, earlier, paths.len())?;

    std::fs::create_dir_all(&args.out).map_err(|error| files::cannot_write(&args.out, error))?;
    for ((Level { player, .. }, path), number) in levels.iter().zip(&paths).zip(1..) {
        let mut file = PlayerFile::new(&*player.model, about, player.lookahead);
        file.search = player.method;
        file.nodes = player.nodes;
        file.level = Some(number);
        files::write(path, file.into_json().as_bytes())?;
    }
    report(&levels, &paths, about.even_share(), context)
}

/// An even sample of a run's champions before its last. A player that is not a run has none.
fn earlier_champions(
    game: &dyn AnyGame,
    player: &str,
    latest: &Candidate,
    context: &Context,
) -> Result<Vec<Candidate>> {
    let folder = Path::new(Options::split(player).0);
    if store_of(folder).is_err() {
        return Ok(Vec::new());
    }
    let mut generations = Archive::open(&context.registry, folder)?.store.champions()?;
    generations.pop();
    let mut champions = Vec::new();
    for &generation in base::spread(&generations, MAX_EARLIER_CHAMPIONS) {
        let spec = format!("{},generation={generation}", folder.display());
        if let Some(model) = context.player(game, &spec)?.model {
            champions.push(Candidate { model, generation: Some(generation), ..latest.clone() });
        }
    }
    Ok(champions)
}

fn report(levels: &[Level], paths: &[PathBuf], even: f64, context: &Context) -> Result<ExitCode> {
    let header = ["file", "champion", "search", "mistakes", "Elo", "against the one below (95% interval)"];
    let mut rows = vec![header.map(str::to_owned).to_vec()];
    let mut listed = Vec::new();
    for (level, path) in levels.iter().zip(paths) {
        rows.push(row(level, path));
        listed.push(fields(level, path));
    }
    let proven = levels.iter().filter(|level| level.step.is_none_or(|step| step.low > even)).count();
    let is_separated = proven == levels.len();
    let finding = if is_separated && even < 0.5 {
        format!("Each level beats the one below with 95% confidence, where an equal would score {even:.3}.")
    } else if is_separated {
        "Each level beats the one below with 95% confidence.".to_owned()
    } else {
        format!(
            "This player and game cannot separate {} levels: only {proven} are proven apart. \
             Lower --count, or raise --games.",
            levels.len()
        )
    };
    let text = format!("{}\n{finding}\n", table(&rows, 2));
    context.report(&json!({"levels": listed, "separated": is_separated, "finding": finding}), &text)
}

fn row(level: &Level, path: &Path) -> Vec<String> {
    let champion = match level.player.generation {
        Some(generation) => format!("generation {generation}"),
        None => "latest".to_owned(),
    };
    vec![
        path.display().to_string(),
        champion,
        match level.player.nodes {
            Some(nodes) => format!("nodes={nodes}"),
            None => format!("depth={}", level.player.lookahead.depth),
        },
        format!("{}%", level.player.lookahead.mistakes),
        format!("{:.0}", level.elo),
        level.step.map(|step| step.to_string()).unwrap_or_default(),
    ]
}

fn fields(level: &Level, path: &Path) -> Value {
    json!({
        "path": path.to_string_lossy(),
        "elo": level.elo,
        "generation": level.player.generation,
        "depth": level.player.lookahead.depth,
        "nodes": level.player.nodes,
        "mistakes": level.player.lookahead.mistakes,
        "step": level.step,
    })
}
