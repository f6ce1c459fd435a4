use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use base::text::table;
use base::{Cancel, Result, Stream};
use lab::cluster::{Address, Link, node_name};
use lab::outputs;
use lab::run::{Archive, compare};
use serde_json::json;

use super::{Context, games_count};

/// Pick the best player of a whole cluster
///
/// The run's champion and the latest migrant from every island all play the same fresh games against one another.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  playbreed best runs/othello-1 --cluster nats://10.0.0.1:4222 -o best.json"
)]
pub struct Args {
    /// The run folder of any node
    dir: PathBuf,
    /// Also fetch each node's latest from this server [default: only those that the run received]
    #[arg(long, value_name = "URL")]
    cluster: Option<String>,
    /// Where to write the player
    #[arg(short, long, value_name = "FILE", default_value = "best.json")]
    out: PathBuf,
    /// How many games each plays [default: twice the recipe's validation games]
    #[arg(long, value_name = "N", value_parser = games_count)]
    games: Option<u64>,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let mut archive = Archive::open(&context.registry, &args.dir)?;
    outputs::check(&args.out)?;
    let mut latest =
        BTreeMap::from([("this run's champion".to_owned(), Arc::new(archive.champion_at(u64::MAX)?))]);
    let names: BTreeMap<String, String> =
        archive.store.migrants()?.into_iter().map(|migrant| (migrant.origin, migrant.name)).collect();
    for (origin, name) in names {
        latest.insert(origin, Arc::new(archive.migrant(&name)?));
    }
    if let Some(url) = &args.cluster {
        let migrants =
            Link::join(&Address::parse(url)?, &node_name(None)?, archive.setup.kinship())?.catch_up()?;
        let sound = migrants.into_iter().filter(|migrant| archive.setup.species.admits(&migrant.genes));
        latest.extend(sound.map(|migrant| (migrant.origin(), migrant.genes)));
    }
    let (origins, entrants): (Vec<_>, Vec<_>) = latest.into_iter().unzip();
    let setup = &mut archive.setup;
    setup.recipe.migration.games = args.games.unwrap_or(2 * setup.recipe.validation.games);
    let (scores, _) = compare(setup, &entrants, &[], Stream::new(1).purpose("best"), Cancel::never())?;
    let order = evolve::selection::ranking(&scores);
    outputs::write(&args.out, setup.saved(&entrants[order[0]]).into_json().as_bytes())?;

    let rows: Vec<_> =
        order.iter().map(|&at| vec![origins[at].clone(), format!("{:.3}", scores[at])]).collect();
    let players: Vec<_> =
        order.iter().map(|&at| json!({"origin": origins[at], "score": scores[at]})).collect();
    let caution =
        "The winner's score flatters it, since it was picked on these games. Test it with `playbreed match`.";
    let text = format!("{}\nThe best is in {}. {caution}\n", table(&rows, 1), args.out.display());
    context.report(&json!({"best": args.out.to_string_lossy(), "players": players}), &text)
}
