//! The `export` command: writes a champion as source code, or with its game as a web page.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use arena::AnyGame;
use base::text::{counted, grouped, table};
use base::{Error, Options, Result, files, names, refuse};
use export::{Bot, Language, Request};
use games::Description;
use runs::{outputs, players};
use serde_json::{Value, json};
use studies::shipping::{self, Shipment, Size};

use crate::commands::shared::context::Context;
use crate::commands::shared::counts::games_count;
use crate::output;

const HTML: &str = "html";

/// Write a player or any other champion as source code
///
/// The file has no dependency, and carries a test of itself. As html it is a page on which anyone can play a rules
/// file's game against the player.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
        playbreed export runs/othello-1 --bot -o bot.c\n  \
        playbreed export runs/hex-1 -o hex.html\n  \
        playbreed export runs/othello-1 --lang python -o player.py")]
pub struct Args {
    /// A run folder, a player file, or a built-in player
    player: String,
    /// python, js, c, rust, csharp, luau or html [default: from the file's extension]
    #[arg(long, value_name = "LANGUAGE", required_unless_present = "out")]
    lang: Option<String>,
    /// Where to write it [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a whole bot, with its search, its clock and five measured levels
    #[arg(long)]
    bot: bool,
    /// Do not round a bot's weights
    #[arg(long)]
    exact: bool,
    /// How many games each of a bot's measurements has [default: under a second's worth]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = games_count)]
    games: Option<u64>,
    /// Put this in front of every public name
    #[arg(long, default_value = "")]
    prefix: String,
    /// Round a bot's weights until it fits this size. Fail, and write nothing, if the code is still larger
    #[arg(long, value_name = "N")]
    max_bytes: Option<u64>,
    /// How many cases its self-test holds
    #[arg(long, value_name = "N", default_value_t = export::USUAL_TESTS as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    tests: u32,
    /// The game, for a file that does not name its own [default: othello]
    #[arg(long)]
    game: Option<String>,
}

/// The text of the file, with what is said of it in words and in JSON.
struct Exported {
    code: String,
    findings: String,
    fields: Value,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let (language, is_page) = language(&args)?;
    if is_page && (args.max_bytes.is_some() || !args.prefix.is_empty()) {
        refuse!("--max-bytes and --prefix are for source code; leave them out for html");
    }
    let request = Request { language, prefix: &args.prefix, tests: args.tests as usize };
    if let Some(path) = &args.out {
        outputs::check_folder(path)?;
        check_is_no_rules_file(path)?;
    }
    let Exported { code, findings, mut fields } = export(&args, &request, is_page, context)?;
    let bytes = code.len() as u64;
    if let Some(max_bytes) = args.max_bytes
        && bytes > max_bytes
    {
        return Err(Error::fault(format!(
            "the code takes {} bytes, over the {} of --max-bytes. With --bot its weights are rounded to fit, and \
             `playbreed evolve --max-bytes` breeds a player that will",
            grouped(bytes),
            grouped(max_bytes)
        )));
    }
    fields["bytes"] = bytes.into();
    let Some(path) = &args.out else {
        output::note(&format!("{findings}{} bytes", grouped(bytes)));
        fields["code"] = code.as_str().into();
        return context.report(&fields, &code);
    };
    outputs::write(path, code.as_bytes())?;
    fields["file"] = path.to_string_lossy().into();
    context.report(&fields, &format!("{findings}Wrote {} bytes to {}\n", grouped(bytes), path.display()))
}

/// Rules and bots are both Luau, and the rules' own name is the first that comes to mind for a bot.
fn check_is_no_rules_file(path: &Path) -> Result<()> {
    let is_an_export = |text: String| {
        text.lines().take(4).collect::<String>().replace("--", "").contains("bred by playbreed")
    };
    if files::is_rules_file(path) && path.is_file() && !std::fs::read_to_string(path).is_ok_and(is_an_export)
    {
        refuse!(
            "{} is no earlier export, and may be your rules; choose another name for the output",
            path.display()
        );
    }
    Ok(())
}

/// The language that `--lang` names, or else the one that the file's extension implies, and whether it goes in a page.
fn language(args: &Args) -> Result<(Language, bool)> {
    let page = (Language::JavaScript, true);
    if let Some(name) = &args.lang {
        let known: Vec<&str> = Language::NAMES.iter().map(|(name, _)| *name).chain([HTML]).collect();
        let index = names::find("language", name, &known)?;
        return Ok(Language::NAMES.get(index).map_or(page, |&(_, language)| (language, false)));
    }
    let extension = args.out.as_deref().map(files::extension).unwrap_or_default();
    match Language::EXTENSIONS.iter().find(|(known, _)| *known == extension) {
        Some(&(_, language)) => Ok((language, false)),
        None if extension == HTML || extension == "htm" => Ok(page),
        None => refuse!(
            "the output's extension names no language; add --lang python, js, c, rust, csharp, luau or html"
        ),
    }
}

fn export(args: &Args, request: &Request<'_>, is_page: bool, context: &Context) -> Result<Exported> {
    let plain = |code| Exported { code, findings: String::new(), fields: json!({}) };
    if files::is_rules_file(Path::new(Options::split(&args.player).0)) {
        refuse!("{} is a game; name the run folder that `playbreed evolve {0}` makes", args.player);
    }
    if let Some((_, solution)) = context.registry.solution(Path::new(&args.player))? {
        if is_page {
            refuse!("{} plays no game, so it has no page; choose another language", args.player);
        } else if args.bot {
            refuse!("{} plays no game, so it cannot be a bot; drop --bot", args.player);
        }
        return solution.export(request).map(plain);
    }
    let game = players::game_for(&context.registry, &args.player, args.game.as_deref())?;
    let contestant = context.player(&*game, &args.player)?;
    let Some(model) = contestant.model else {
        refuse!("{} has no genome to export; name a run folder or a player file", args.player);
    };
    // A game is refused before its bot is measured.
    let page = is_page.then(|| page_of(&*game)).transpose()?;
    if !args.bot && !is_page && !Bot::is_the_only_form(game.description(), &contestant.agent) {
        if args.games.is_some() {
            refuse!("--games is for measuring a bot; add --bot");
        }
        return export::player(&*game, &*model, &contestant.agent, request).map(plain);
    }
    let size = Size { is_exact: args.exact, max_bytes: args.max_bytes.map(|bytes| bytes as usize) };
    output::note("Measuring the bot...");
    let shipment = shipping::ship(&*game, &model, request, size, args.games)?;
    let Shipment { rounded, cost, levels, .. } = &shipment;
    if cost.is_some_and(|cost| cost.is_heavy()) {
        output::warn(
            "rounding has changed over a tenth of its moves; `playbreed evolve --max-bytes` breeds to a size",
        );
    }
    let fields = json!({"weights": rounded.weights, "characters": rounded.characters, "rounding": cost, "levels": levels});
    let findings = findings(&shipment, game.description());
    let code = match page {
        Some(around) => around(&shipment.code),
        None => shipment.code,
    };
    Ok(Exported { code, findings, fields })
}

/// What puts a bot in the page of a game.
#[cfg(feature = "server")]
fn page_of(game: &dyn AnyGame) -> Result<impl FnOnce(&str) -> String + use<>> {
    let page = web::Standalone::of(game)?;
    Ok(|bot: &str| page.with_bot(bot))
}

#[cfg(not(feature = "server"))]
fn page_of(_: &dyn AnyGame) -> Result<fn(&str) -> String> {
    refuse!(
        "this playbreed was built without its web page; build it with the feature `server` to export html"
    )
}

fn findings(Shipment { rounded, cost, levels, .. }: &Shipment, game: &Description) -> String {
    let mut text = String::new();
    if rounded.weights > 0 {
        let each = rounded.characters as f64 / rounded.weights as f64;
        let cost = cost.map_or("exact.".to_owned(), |cost| format!("rounded. {}", cost.sentence(game)));
        text += &format!(
            "Its {} take {each:.2} characters each, and are {cost}\n\n",
            counted(rounded.weights as u64, "weight")
        );
    }
    let has_one_seat = game.seats.len() == 1;
    let result =
        if has_one_seat { "mean score (95% interval)" } else { "against the one below (95% interval)" };
    let mut rows = vec![["level", "search", "mistakes", "games", result].map(str::to_owned).to_vec()];
    for (rung, level) in levels.iter().zip(1..) {
        let search = if rung.by_the_clock {
            format!("by the clock, measured at {}", rung.search())
        } else {
            rung.search()
        };
        let digits = if has_one_seat { 1 } else { 3 };
        let (games, score) =
            rung.score.map(|score| (grouped(rung.games), format!("{score:.digits$}"))).unwrap_or_default();
        rows.push(vec![format!("{level}"), search, format!("{}%", rung.mistakes), games, score]);
    }
    text += &table(&rows, 2);

    let is_unproven = |level: &usize| match (levels[level - 1].score, levels[level - 2].score) {
        (Some(own), Some(below)) if has_one_seat => {
            own.score - below.score < 2.0 * own.error().hypot(below.error())
        }
        (own, _) => own.is_none_or(|own| own.low <= game.even_share()),
    };
    let unproven: Vec<String> =
        (2..=levels.len()).filter(is_unproven).map(|level| level.to_string()).collect();
    if !unproven.is_empty() {
        text += &format!(
            "These games do not prove that level {} is above the one below.\n",
            unproven.join(" or ")
        );
    }
    text + "\n"
}
