//! The `rate` command: a league of players, with their ratings.

mod members;
mod report;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use arena::AnyGame;
use arena::outside::{self, Caller, Referee, USUAL_CALL_TIME};
use base::text::grouped;
use base::{Result, names, parse_time, refuse};
use runs::Archive;
use runs::players::Roster;
use studies::league::{
    Charter, League, LeagueFolder, Member, Played, StoredGames, Table, Terms, Venue, Watcher,
};
use studies::rating;

use crate::commands::shared::context::Context;
use crate::commands::shared::counts::games_count;
use crate::commands::shared::match_flags::ConditionArgs;
use crate::commands::shared::recorder::Recorder;
use crate::output;

const MAX_MIGRANTS: usize = 12;
const USUAL_GAMES: u64 = 400;
const FIRST_PROGRESS: Duration = Duration::from_secs(2);
const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);

/// Play a league and rate the players
///
/// Ratings are Bradley-Terry Elo with a mean of 0.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
        playbreed rate kalah random greedy kalah-classic,depth=4 mcts,sims=200\n  \
        playbreed rate connect4 \"old=bot:./old\" \"new=bot:./new\" mcts --out league\n  \
        playbreed rate --referee \"./referee {a} {b} {seed}\" old=./old new=./new")]
pub struct Args {
    /// The game, with any options. Leave it out with --referee
    #[arg(required_unless_present = "referee")]
    game: Option<String>,
    /// Two or more players, each as PLAYER or NAME=PLAYER
    #[arg(num_args = 0..=200)]
    players: Vec<String>,
    /// Also rate this run's migrants, or of more than 12 an even sample
    #[arg(long, value_name = "RUN")]
    migrants: Option<String>,
    /// How many games each pair plays [default: 400, or as many as before in --out]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = games_count, allow_negative_numbers = true)]
    games: Option<u64>,
    #[command(flatten)]
    conditions: ConditionArgs,
    /// Keep the league in this folder, and play only the games that it lacks
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Leave out one of the players that the folder has; may be repeated
    #[arg(long, value_name = "NAME", requires = "out")]
    without: Vec<String>,
    /// Only add up the games that the folder has
    #[arg(long, requires = "out")]
    no_play: bool,
    /// Write every game's moves to this file, as SGF if its name ends in .sgf
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Have this command play each game. The players are command lines, which it gets as {a} and {b}
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["migrants", "record", "noise", "openings"])]
    referee: Option<String>,
    /// How long the referee may take for a game [default: 60s]
    #[arg(long, value_name = "TIME", value_parser = parse_time, allow_hyphen_values = true, requires = "referee")]
    timeout: Option<Duration>,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    match &args.referee {
        Some(referee) => with_referee(referee, &args, context),
        None => with_game(args.game.as_deref().unwrap_or_default(), &args, context),
    }
}

fn with_game(game: &str, args: &Args, context: &Context) -> Result<ExitCode> {
    let game = &*context.registry.game(game)?;
    let conditions = &args.conditions.conditions(game)?;
    let sides = rating::sides(game.description())?;
    let mut specs = args.players.clone();
    if let Some(run) = &args.migrants {
        let migrants = Archive::open(&context.registry, run.as_ref())?.store.migrants()?;
        for migrant in base::spread(&migrants, MAX_MIGRANTS) {
            specs.push(format!("{run},migrant={}", migrant.name));
        }
    }
    let terms = Terms::of_game(game.description(), conditions, args.conditions.seed);
    let mut entry = Entry::new(args, terms, &specs, game.description().seats.len(), sides)?;
    let roster = Roster::new(&context.registry, game);
    let agents = entry.players(|member| {
        let agent = context.player(game, &member.player)?.agent;
        members::check_unchanged(member, &roster).map(|()| agent)
    })?;
    let venue = Venue::Game { game, conditions, agents };
    let table = entry.play(&venue, Some(game), context)?;
    report::report(&table, &entry.charter, Vec::new(), context)
}

fn with_referee(command: &str, args: &Args, context: &Context) -> Result<ExitCode> {
    let caller = Caller::new(
        Path::new(""),
        args.timeout.unwrap_or(USUAL_CALL_TIME),
        "If one bot is the cause, leave it out",
    );
    let referee = &Referee::new(command, caller).map_err(|error| error.at("--referee"))?;
    if let Some(first) = &args.game
        && context.registry.games.names().contains(&first.as_str())
    {
        refuse!("the referee has its own game, so leave out `{first}`");
    }
    let specs: Vec<String> = args.game.iter().chain(&args.players).cloned().collect();
    let mut entry = Entry::new(args, Terms::of_referee(command, args.conditions.seed), &specs, 2, 2)?;
    let commands = entry.players(|member| {
        let command = outside::bare_command(&member.player).to_owned();
        members::warn_if_rebuilt(member, &command);
        Ok(command)
    })?;
    let table = entry.play(&Venue::Referee { referee, commands }, None, context)?;
    report::report(&table, &entry.charter, referee.incidents(), context)
}

/// The league as the command line and the folder together make it.
struct Entry<'a> {
    args: &'a Args,
    charter: Charter,
    folder: Option<LeagueFolder>,
    /// The names on the command line.
    named: Vec<String>,
    /// The stored games, until they are added up, and for each stored member whether it has any.
    games: StoredGames,
    have_played: Vec<bool>,
}

impl<'a> Entry<'a> {
    fn new(args: &'a Args, terms: Terms, specs: &[String], seats: usize, sides: usize) -> Result<Self> {
        let given = members::read(specs, args.out.is_some())?;
        let folder = args.out.as_deref().map(LeagueFolder::open).transpose()?;
        let named = given.iter().map(|member| member.name.clone()).collect();
        let mut charter = Charter::new(terms, USUAL_GAMES);
        let mut games = StoredGames::new();
        let mut have_played = Vec::new();
        if let Some((folder, path)) = folder.as_ref().zip(args.out.as_ref()) {
            if let Some(stored) = folder.charter()? {
                charter = stored.carried_on(&charter.terms).map_err(|error| error.in_file(path))?;
                games = folder.games(seats, charter.pairings.len())?;
                have_played = charter.have_played(&games);
            }
            given
                .into_iter()
                .try_for_each(|member| charter.admit(member, &have_played))
                .map_err(|error| error.in_file(path))?;
        } else {
            charter.members = given;
        }
        charter.games = args.games.unwrap_or(charter.games);
        charter.pair_all(sides);
        Ok(Self { args, charter, folder, named, games, have_played })
    }

    /// What `load` makes of each member that is not left out.
    fn players<T>(&mut self, load: impl Fn(&mut Member) -> Result<T>) -> Result<Vec<Option<T>>> {
        let known: Vec<&str> = self.charter.members.iter().map(|member| member.name.as_str()).collect();
        if let Some(unknown) = self.args.without.iter().find(|name| !known.contains(&name.as_str())) {
            return Err(names::unknown("player", unknown, &known).at("--without"));
        }
        // One that joined and never played was most likely a mistake.
        let is_present = |index: usize, Member { name, .. }: &Member| {
            !self.args.without.contains(name) && (self.named.contains(name) || self.have_played[index])
        };
        let mut players = Vec::new();
        for (index, member) in self.charter.members.iter_mut().enumerate() {
            let player = is_present(index, member).then(|| load(member)).transpose();
            let stored = format!(
                "the league's player `{}`, which --without would leave out",
                names::clip(&member.name)
            );
            players.push(
                player.map_err(
                    |error| if self.named.contains(&member.name) { error } else { error.at(stored) },
                )?,
            );
        }
        if players.iter().flatten().count() < 2 {
            refuse!("name at least two players");
        }
        Ok(players)
    }

    fn play(&mut self, venue: &Venue<'_>, game: Option<&dyn AnyGame>, context: &Context) -> Result<Table> {
        let league = League::new(&self.charter, venue, self.folder.as_ref(), std::mem::take(&mut self.games));
        for (index, Member { name, player, .. }) in self.charter.members.iter().enumerate() {
            let is_program = game.is_none() || outside::command_of(player).is_some();
            if is_program
                && !self.args.no_play
                && !self.named.contains(name)
                && league.missing(|pair| pair.contains(&index)) > 0
            {
                let place = format!("the league's player `{}` is not on the command line", names::clip(name));
                context.registry.engines.permit(player).map_err(|error| error.at(place))?;
            }
        }
        if !self.args.no_play {
            league.store_charter()?;
        }
        let record = match self.args.record.as_ref().zip(game) {
            Some((path, game)) => Some((Recorder::new(path, game)?, game)),
            None => None,
        };
        let next_line = Mutex::new(Instant::now() + FIRST_PROGRESS);
        league.finish(!self.args.no_play, &mut Audience { members: &self.charter.members, record, next_line })
    }
}

/// Shows progress, and writes the record.
struct Audience<'a> {
    members: &'a [Member],
    record: Option<(Recorder<'a>, &'a dyn AnyGame)>,
    next_line: Mutex<Instant>,
}

impl Watcher for Audience<'_> {
    fn progress(&self, played: u64, missing: u64) {
        let mut next_line = self.next_line.lock().unwrap_or_else(PoisonError::into_inner);
        if Instant::now() >= *next_line {
            *next_line = Instant::now() + PROGRESS_INTERVAL;
            output::note(&format!("{} of {} games played", grouped(played), grouped(missing)));
        }
    }

    fn game(&mut self, pair: [usize; 2], played: &Played) -> Result<()> {
        let Some((recorder, game)) = &mut self.record else { return Ok(()) };
        let names = pair.map(|member| self.members[member].name.as_str());
        recorder.write(&*played.position(*game)?, names, played.seat, played.ending)
    }
}
