use std::path::Path;
use std::process::ExitCode;

use base::text::{grouped, table};
use base::{Options, Result, refuse};
use lab::forecast::{self, Forecaster};
use lab::players;
use lab::run::{Archive, Generation, MigrantRecord, store_of};
use serde_json::{Value, json};

use super::Context;

const HISTORY_ROWS: usize = 12;

/// Show a player's genome, and for a run also its history and verdict
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed show runs/othello-1\n  playbreed show swh")]
pub struct Args {
    /// A run folder, a player file, or a built-in player
    player: String,
    /// The game, for a file that does not name its own [default: othello]
    #[arg(long)]
    game: Option<String>,
    /// Print a critter as a blueprint line of AI::Evolve::Befunge
    #[arg(long)]
    blueprint: bool,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let (registry, folder) = (&context.registry, Path::new(Options::split(&args.player).0));
    let (mut fields, mut text) = match Forecaster::read(registry, folder)? {
        Some(forecaster) => (
            json!({"game": forecast::GAME, "kind": forecaster.model.kind(), "genome": forecaster.describe()}),
            forecaster.describe(),
        ),
        None => describe_player(&args, context)?,
    };
    if store_of(folder).is_ok() && !args.blueprint {
        let Archive { store, setup } = Archive::open(registry, folder)?;
        let (history, verdict, migrants) = (store.history()?, store.verdict()?, store.migrants()?);
        let (received, dropped) =
            (migrants.iter().filter(|migrant| migrant.received).count(), store.migrants_dropped()?);
        text += &format!("\n{}\n", history_table(&history, setup.yardstick_name()));
        if !migrants.is_empty() || dropped > 0 {
            text += &format!(
                "Migrants: {received} received, {dropped} dropped as unfit. The latest:\n{}\n",
                migrant_table(&migrants)
            );
        }
        let amendments = store.amendments()?;
        text.extend(amendments.iter().map(|amendment| format!("{amendment}\n")));
        fields["amendments"] = json!(amendments);
        (fields["migrants"], fields["migrants_dropped"]) = (json!(migrants), json!(dropped));
        (fields["champions"], fields["kinship"]) =
            (json!(store.champions()?), json!(format!("{:016x}", setup.kinship())));
        text += &verdict.as_ref().map_or_else(
            || {
                format!(
                    "No verdict yet. If the run is not going on, finish it with `playbreed resume {}`.\n",
                    folder.display()
                )
            },
            ToString::to_string,
        );
        (fields["history"], fields["verdict"], fields["migrants_received"]) =
            (json!(history), json!(verdict), json!(received));
    }

    context.report(&fields, &text)
}

fn describe_player(args: &Args, context: &Context) -> Result<(Value, String)> {
    let registry = &context.registry;
    let arena = players::game_for(registry, &args.player, args.game.as_deref())?;
    let players::Contestant { model: Some(model), lineage, .. } = context.player(&*arena, &args.player)?
    else {
        refuse!("{} has no genome to show; name a run folder or a player file", args.player);
    };
    let game = arena.description();
    if args.blueprint {
        let Some(critter) = (&*model as &dyn std::any::Any).downcast_ref::<genomes::critter::Critter>()
        else {
            refuse!("only a critter has a blueprint, and this player is of kind `{}`", model.kind());
        };
        let number = lineage.first().and_then(|name| name.rsplit('-').next()?.parse().ok());
        let line = critter.blueprint(number.unwrap_or(0))?;
        return Ok((json!({"blueprint": line.trim_end_matches('\n')}), line));
    }
    let genome = model.describe_in_play(&*arena)?;
    let who = match lineage.split_first() {
        None => String::new(),
        Some((name, [])) => format!(": {name}"),
        Some((name, parents)) => format!(": {name}, a child of {}", parents.join(" and ")),
    };
    let text = format!("# A player for {}{who}\n{genome}", game.spec);
    let fields = json!({"game": game.spec, "kind": model.kind(), "genome": genome});

    Ok((fields, text))
}

/// An even sample of the generations in which the champion was measured.
fn history_table(history: &[Generation], yardstick: Option<&str>) -> String {
    let measured: Vec<_> = history.iter().filter_map(|row| Some((row, row.yardstick?))).collect();

    let strength = yardstick.map_or("champion's score".to_owned(), |name| format!("champion against {name}"));
    let header = ["generation", "games", "seconds", "diversity", &strength];
    let mut rows = vec![header.map(str::to_owned).to_vec()];
    for (row, strength) in base::spread(&measured, HISTORY_ROWS) {
        let [seconds, diversity] = [format!("{:.1}", row.seconds), format!("{:.2}", row.diversity)];
        rows.push(vec![
            grouped(row.generation),
            grouped(row.games),
            seconds,
            diversity,
            strength.to_string(),
            row.consensus.clone().unwrap_or_default(),
        ]);
    }
    table(&rows, 0)
}

fn migrant_table(migrants: &[MigrantRecord]) -> String {
    let latest = migrants[migrants.len().saturating_sub(HISTORY_ROWS)..].iter();
    let rows = latest.map(|migrant| {
        vec![migrant.name.clone(), migrant.origin.clone(), migrant.time.clone(), grouped(migrant.generation)]
    });
    table(
        &[["name", "from", "time", "its generation"].map(str::to_owned).to_vec()]
            .into_iter()
            .chain(rows)
            .collect::<Vec<_>>(),
        3,
    )
}
