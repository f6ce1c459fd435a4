use std::path::{Path, PathBuf};
use std::process::ExitCode;

use arena::{Lookahead, Player};
use base::text::table;
use base::{Options, Result, Stream, refuse};
use lab::levels::{Ladder, Level, Rung};
use lab::run::{Archive, store_of};
use lab::saved::SavedPlayer;
use lab::{files, players};
use serde_json::json;

use super::{Context, games_count};
use crate::output;

const EARLIER_CHAMPIONS: usize = 5;

/// Make a ladder of difficulty from one player
///
/// It runs from nearly random to full strength, by plausible mistakes, earlier champions and depth, in even steps of measured Elo.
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
    /// How many games test each step [default: 1000, or 200 for slow games]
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
    let arena = players::game_for(&context.registry, &args.player, args.game.as_deref())?;
    let (game, contestant) = (arena.description(), context.player(&*arena, &args.player)?);
    let Some(model) = contestant.model else {
        refuse!("{} has no genome to make levels of; name a run folder or a player file", args.player)
    };
    let lookahead =
        if let Player::Search(_, lookahead) = contestant.player { lookahead } else { Lookahead::default() };
    let path = |level: usize| args.out.join(format!("level-{level}.json"));
    if (1..=args.count.into()).any(|level| path(level).exists()) {
        refuse!("{} already holds levels; choose another --out", args.out.display());
    }
    let (folder, mut earlier) = (Path::new(Options::split(&args.player).0), Vec::new());
    if store_of(folder).is_ok() {
        let archive = Archive::open(&context.registry, folder)?;
        let generations = archive.store.champions()?;
        for &generation in
            base::spread(&generations[..generations.len().saturating_sub(1)], EARLIER_CHAMPIONS)
        {
            let model =
                context.player(&*arena, &format!("{},generation={generation}", folder.display()))?.model;
            earlier.extend(model.map(|model| Rung { model, generation: Some(generation), lookahead }));
        }
    }
    output::note("Measuring the candidates...");
    let is_slow = game.slowness > 1;
    let (games, deeper) = (
        args.games.unwrap_or(if is_slow { 200 } else { 1000 }),
        args.deeper.unwrap_or(if is_slow { 0 } else { 2 }),
    );
    let ladder = Ladder { arena: &*arena, games, deeper, stream: Stream::new(args.seed).purpose("levels") };
    let levels = ladder.build(Rung { model, generation: None, lookahead }, earlier, args.count.into())?;

    std::fs::create_dir_all(&args.out).map_err(|error| files::cannot_write(&args.out, error))?;
    let mut rows = vec![
        ["file", "champion", "depth", "mistakes", "Elo", "against the one below (95% interval)"]
            .map(str::to_owned)
            .to_vec(),
    ];
    let mut listed = Vec::new();
    for (Level { rung: Rung { model, generation, lookahead }, elo, step }, path) in
        levels.iter().zip((1..).map(path))
    {
        files::write(&path, SavedPlayer::new(&**model, game, *lookahead).into_json().as_bytes())?;
        let (depth, mistakes) = (lookahead.depth, lookahead.mistakes);
        let age = generation.map_or("latest".to_owned(), |generation| format!("generation {generation}"));
        rows.push(vec![
            path.display().to_string(),
            age,
            depth.to_string(),
            format!("{mistakes}%"),
            format!("{elo:.0}"),
            step.map(|step| step.to_string()).unwrap_or_default(),
        ]);
        listed.push(json!({"path": path.to_string_lossy(), "elo": elo, "generation": generation, "depth": depth, "mistakes": mistakes, "step": step}));
    }
    let proven = levels
        .iter()
        .filter(|level| level.step.is_none_or(|step| step.low > 1.0 / game.seats.len() as f64))
        .count();
    let finding = match proven == levels.len() {
        true => "Each level beats the one below with 95% confidence.".to_owned(),
        false => format!(
            "This player and game cannot separate {} levels: only {proven} are proven apart. Lower --count, or raise --games.",
            levels.len()
        ),
    };
    context.report(
        &json!({"levels": listed, "separated": proven == levels.len(), "finding": finding}),
        &format!("{}\n{finding}\n", table(&rows, 2)),
    )
}
