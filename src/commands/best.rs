//! The `best` command: picks the best among a run's champion and its cluster's migrants.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use base::text::table;
use base::{Cancel, Result, Stream};
use evolve::Genes;
use runs::{Archive, outputs};
use serde_json::json;

use crate::commands::shared::context::Context;
use crate::commands::shared::counts::games_count;
use crate::output;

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
    let archive = Archive::open(&context.registry, &args.dir)?;
    outputs::check(&args.out)?;
    let (origins, entrants): (Vec<_>, Vec<_>) =
        entrants(&archive, args.cluster.as_deref())?.into_iter().unzip();
    let config = &archive.setup.config;
    let games = args.games.unwrap_or(2 * archive.setup.recipe.validation.games);
    let models: Vec<_> = entrants.iter().map(|genes| config.model(genes)).collect();
    let stream = Stream::new(1).purpose("best");
    let scores = config.objective.compare(&models, &[], games, stream, Cancel::never())?.scores;
    let order = evolve::selection::ranking(&scores);
    outputs::write(&args.out, archive.player_file(&entrants[order[0]])?.into_json().as_bytes())?;

    let mut rows = Vec::new();
    let mut players = Vec::new();
    for index in order {
        rows.push(vec![origins[index].clone(), format!("{:.3}", scores[index])]);
        players.push(json!({"origin": origins[index], "score": scores[index]}));
    }
    let caution =
        "The winner's score flatters it, since it was picked on these games. Test it with `playbreed match`.";
    let text = format!("{}\nThe best is in {}. {caution}\n", table(&rows, 1), args.out.display());
    context.report(&json!({"best": args.out.to_string_lossy(), "players": players}), &text)
}

/// The run's champion and the latest migrant of each island, by origin.
fn entrants(archive: &Archive, cluster_url: Option<&str>) -> Result<BTreeMap<String, Arc<Genes>>> {
    let mut entrants = BTreeMap::new();
    entrants.insert("this run's champion".to_owned(), Arc::new(archive.champion_at(u64::MAX)?));
    // A later migrant takes the place of an earlier one of the same origin.
    let latest_names: BTreeMap<String, String> =
        archive.store.migrants()?.into_iter().map(|migrant| (migrant.origin, migrant.name)).collect();
    for (origin, name) in latest_names {
        entrants.insert(origin, Arc::new(archive.migrant(&name)?));
    }
    if let Some(url) = cluster_url {
        let config = &archive.setup.config;
        let migrants = crate::membership::latest_migrants(url, config.compatibility_hash())?;
        if migrants.is_empty() {
            output::warn(
                "the server has no migrant that suits this run, so only those in the run folder take part",
            );
        }
        for migrant in migrants {
            if config.representation.admits(&migrant.genes) {
                entrants.insert(migrant.origin(), migrant.genes);
            }
        }
    }
    Ok(entrants)
}
