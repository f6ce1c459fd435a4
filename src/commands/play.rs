//! The `play` command: a game between a person and a player, in the terminal.

use std::process::ExitCode;

use arena::etiquette::{self, Manners};
use arena::{AnyGame, Consultation};
use base::{Result, Rng, names, within};
use games::drawing::{Colour, Drawing};
use games::go::Count;
use games::position::{Line, Position};
use games::scene::{self, Scene};
use games::secrets::{Sight, UNSEEN};
use games::{Description, Move, Turn, diagram, record};
use search::SearchMemory;
use serde_json::Value;
use train::Contestant;

use crate::commands::shared::context::Context;
use crate::commands::shared::json::{position_fields, whole};
use crate::commands::shared::seed::stream_or_fresh;
use crate::{input, output};

const HELP: &str = "Type a move, or: undo, redo, hint, help, quit.\n";
const COMMANDS: [&str; 5] = ["undo", "redo", "hint", "help", "quit"];
/// The colour of each seat's pieces where the game's own will not do, in the terminal's palette of 256.
const SEAT_COLOURS: [u8; 6] = [9, 11, 14, 13, 12, 10];
const LEGAL_MARK: char = '*';

/// Play against a player in the terminal
///
/// A bred player thinks for a moment, unless the game has secrets or you give it `depth`, `nodes`, `sims` or `time`.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
        playbreed play othello runs/othello-1\n  \
        playbreed play othello runs/othello-1,depth=1\n  \
        playbreed play kalah kalah-classic,depth=4 --seat 1")]
pub struct Args {
    /// The game, with any options
    game: String,
    /// Your opponent, who takes every other seat
    player: String,
    /// Your seat, counting from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    seat: usize,
    /// Fixes the dice and the opponent's random choices [default: different each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// A game in progress with the person at the terminal.
struct Dialogue<'a> {
    game: &'a dyn AnyGame,
    opponent: Contestant,
    memory: SearchMemory,
    /// The person's seat.
    seat: usize,
    rng: Rng,
    position: Box<dyn Position + 'a>,
    /// The earlier positions in which the person had a choice.
    past: Vec<Line>,
    /// The positions that were undone.
    future: Vec<Line>,
    /// With `--json` the dialogue goes to standard error.
    uses_stderr: bool,
    has_opponent_resigned: bool,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let game = &*context.registry.game(&args.game)?;
    within("--seat", args.seat, 0..=game.description().seats.len() - 1)?;
    let mut dialogue = Dialogue {
        game,
        opponent: context.player(game, &args.player)?.against_a_person(args.seed.is_some()),
        memory: SearchMemory::default(),
        seat: args.seat,
        rng: stream_or_fresh(args.seed).purpose("play").rng(),
        position: game.position(&Line::default())?,
        past: Vec::new(),
        future: Vec::new(),
        uses_stderr: context.json,
        has_opponent_resigned: false,
    };
    let rules = &game.description().drawing.rules;
    if !rules.is_empty() {
        dialogue.say(&format!("{rules}\n\n"))?;
    }
    dialogue.say(&format!("You are {}. {HELP}", game.description().seats[args.seat]))?;
    while dialogue.let_others_play()? && dialogue.take_turn()? {}
    let mut fields = position_fields(&*dialogue.position)?;
    if game.description().has_secrets() && dialogue.position.turn() != Turn::Over {
        fields["moves"] = Sight::of(&*dialogue.position, args.seat)?.history.into();
        fields["scores"] = Value::Null;
        if dialogue.position.turn() != Turn::Seat(args.seat) {
            fields["legal"] = Value::Array(Vec::new());
        }
    }
    if let Some(count) = dialogue.final_count()? {
        let names = &game.description().cells;
        fields["dead"] = count.dead_stones().into_iter().map(|cell| names[cell].as_str()).collect();
        fields["scores"] = count.scores.into_iter().map(whole).collect();
        fields["territory"] = count.territory.into();
    }
    if dialogue.has_opponent_resigned {
        fields["resigned"] = (1 - args.seat).into();
    }
    context.report(&fields, "")
}

impl Dialogue<'_> {
    fn say(&self, text: &str) -> Result<()> {
        if self.uses_stderr {
            output::note(text.trim_end());
            return Ok(());
        }
        output::print(text)
    }

    /// Plays dice, the opponent and forced passes, then shows the board. Returns whether the game goes on.
    fn let_others_play(&mut self) -> Result<bool> {
        let about = self.game.description();
        loop {
            let turn = self.position.turn();
            let legal = self.position.legal()?;
            if turn != Turn::Over && self.position.history().len() >= about.ply_cap {
                self.say("The game has reached its limit on length: a draw.\n")?;
                return Ok(false);
            }
            let (who, chosen) = match turn {
                Turn::Seat(seat) if seat != self.seat => {
                    (format!("{} plays", about.seats[seat]), self.automatic_move()?)
                }
                Turn::Seat(_) if record::list(&legal) == record::PASS => {
                    ("You must".to_owned(), Some(legal[0].0))
                }
                Turn::Chance => ("The dice show".to_owned(), self.automatic_move()?),
                Turn::Seat(_) | Turn::Over => {
                    if let Some(count) = self.final_count()? {
                        self.say(&format!("\n{}", count.diagram(about, &self.position.cells(0)?)))?;
                        return Ok(false);
                    }
                    let sight = Sight::of(&*self.position, self.seat)?;
                    let news = if about.has_secrets() { self.news(&sight)? + "\n" } else { String::new() };
                    let board = news + &board(&*self.position, &sight, &legal)?;
                    self.say(&format!("\n{board}\n{}", diagram::status(&*self.position)?))?;
                    return Ok(turn != Turn::Over);
                }
            };
            let Some(chosen) = chosen else {
                self.has_opponent_resigned = etiquette::applies(self.game, &self.opponent.agent);
                let verb = if self.has_opponent_resigned { "resigns" } else { "forfeits" };
                self.say(&format!("Your opponent {verb}.\n"))?;
                return Ok(false);
            };
            self.position.play(chosen)?;
            if !about.has_secrets() {
                let name = self.position.history().last().map_or("", String::as_str);
                self.say(&format!("{who} {name}.\n"))?;
            }
        }
    }

    /// With secrets: the moves that the person has come to see since they last chose.
    fn news(&self, sight: &Sight) -> Result<String> {
        let about = self.game.description();
        let known = match self.past.last() {
            Some(line) => Sight::of(&*self.game.position(line)?, self.seat)?.history,
            None => Vec::new(),
        };
        let moves = sight.history.iter().zip(self.position.movers()).enumerate();
        let is_news = |&(ply, (name, &mover)): &(usize, (&String, &Turn))| {
            known.get(ply) != Some(name) && (mover != Turn::Seat(self.seat) || ply > known.len())
        };
        let news: Vec<_> =
            moves.filter(is_news).map(|(ply, (name, &mover))| (name, mover, ply < known.len())).collect();
        let mut text = String::new();
        for run in news.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2)) {
            let names: Vec<&str> = run.iter().map(|(name, ..)| name.as_str()).collect();
            let names = names.join(" ");
            let (_, mover, was_hidden) = run[0];
            let when = if was_hidden { " earlier" } else { "" };
            text += &match mover {
                Turn::Seat(seat) if names == UNSEEN => {
                    format!("{} has chosen, in secret.\n", about.seats[seat])
                }
                Turn::Seat(seat) if was_hidden => format!("{} had chosen {names}.\n", about.seats[seat]),
                Turn::Seat(seat) => format!("{} plays {names}.\n", about.seats[seat]),
                _ if about.secrets.cards.is_empty() => format!("Rolled{when}: {names}\n"),
                _ => format!("Dealt{when}: {names}\n"),
            };
        }
        Ok(text)
    }

    /// The count of a finished game of Go, if the opponent tells dead stones from living ones.
    fn final_count(&self) -> Result<Option<Count>> {
        let is_counted =
            self.position.turn() == Turn::Over && etiquette::applies(self.game, &self.opponent.agent);
        is_counted
            .then(|| etiquette::count(self.game, self.position.line(), &self.opponent.agent))
            .transpose()
    }

    /// The opponent's choice in this position, or a roll of the dice. `None` is a forfeit or a resignation.
    fn automatic_move(&mut self) -> Result<Option<Move>> {
        let Self { game, position, opponent, memory, rng, .. } = self;
        let consultation = Consultation::new(position.line(), &opponent.agent, memory);
        Ok(etiquette::consult(*game, consultation, Manners::USUAL, rng)?.choice)
    }

    /// Asks until the position changes. Returns false when the person leaves.
    fn take_turn(&mut self) -> Result<bool> {
        let legal = self.position.legal()?;
        loop {
            self.say("> ")?;
            let Some(line) = input::read_line()? else {
                self.say("\n")?;
                return Ok(false);
            };
            let input = line.to_lowercase();
            let here = self.position.line().clone();
            if let Some((chosen, length)) = record::read_move(&input, &legal)
                && length == input.len()
            {
                self.past.push(here);
                self.future.clear();
                self.position.play(chosen)?;
                return Ok(true);
            }
            let destination = match input.as_str() {
                "undo" | "u" => step(&mut self.past, &mut self.future, here),
                "redo" | "r" => step(&mut self.future, &mut self.past, here),
                "quit" | "q" | "exit" => return Ok(false),
                other => {
                    let answer = self.answer(other, &legal)?;
                    self.say(&answer)?;
                    continue;
                }
            };
            if let Some(line) = destination {
                self.position = self.game.position(&line)?;
                return Ok(true);
            }
            self.say("There is nothing to take back or repeat.\n")?;
        }
    }

    /// The answer to input that leaves the position as it is.
    fn answer(&mut self, input: &str, legal: &[(Move, String)]) -> Result<String> {
        match input {
            "hint" | "h" => {
                let memory = &mut SearchMemory::default();
                let (line, agent) = (self.position.line(), &self.opponent.agent);
                let consultation = Consultation::new(line, agent, memory);
                let manners = Manners { may_resign: false, ..Manners::USUAL };
                let hint = etiquette::consult(self.game, consultation, manners, &mut self.rng)?.choice;
                let found = legal.iter().find(|(candidate, _)| Some(*candidate) == hint);
                let name = found.map_or("nothing", |(_, name)| name);
                Ok(format!("{} would play {name}.\n", self.opponent.name))
            }
            "help" | "?" | "" => Ok(HELP.to_owned()),
            _ => {
                let mut text = format!("`{}` is not a legal move.", names::clip(input));
                if let Some(command) = names::nearest(input, &COMMANDS) {
                    text += &format!(" Did you mean `{command}`?");
                }
                Ok(format!("{text} Choose from: {}\n", record::list(legal)))
            }
        }
    }
}

/// One step of undo or redo: takes the last line of `from`, if it has one, and leaves `here` on `to`.
fn step(from: &mut Vec<Line>, to: &mut Vec<Line>, here: Line) -> Option<Line> {
    let line = from.pop()?;
    to.push(here);
    Some(line)
}

/// A position in colour. The legal moves are marked, unless every empty cell is one.
fn board(position: &dyn Position, sight: &Sight, legal: &[(Move, String)]) -> Result<String> {
    if legal.is_empty() && !position.territory().is_empty() {
        return scene::of(position);
    }
    let about = position.description();
    let is_empty = |cell: usize| sight.contents[cell] == Some(0);
    let is_open = |cell: usize| is_empty(cell) && legal.iter().any(|(_, name)| *name == about.cells[cell]);
    let on_grid = 0..about.grid().map_or(0, |grid| grid.cells());
    let is_all_open = on_grid.clone().all(|cell| !is_empty(cell) || is_open(cell));
    let overlay = |cell: usize| (is_open(cell) && !is_all_open).then_some(LEGAL_MARK);
    let Scene { board, counts } = Scene::new(about, &sight.contents, overlay);
    let colours = if on_grid.is_empty() { Vec::new() } else { seat_colours(about) };
    // The names of the columns are not pieces, whatever their letters.
    let (heading, rows) = board.split_at(board.find('\n').filter(|_| !on_grid.is_empty()).unwrap_or(0));
    let painted: String = rows.chars().map(|mark| paint(mark, &colours)).collect();
    Ok(format!("{heading}{painted}{counts}"))
}

/// The game's own colours in the terminal's palette of 256, unless one is a black, a white or a grey, which may not show.
fn seat_colours(about: &Description) -> Vec<u8> {
    let in_palette = |colour: &Colour| {
        let [red, green, blue] = colour.channels()?.map(|channel| channel / 43);
        (red != green || green != blue).then_some(16 + 36 * red + 6 * green + blue)
    };
    let own: Option<Vec<u8>> = Drawing::seat_colours(about).iter().map(in_palette).collect();
    own.unwrap_or(SEAT_COLOURS.to_vec())
}

fn paint(mark: char, seat_colours: &[u8]) -> String {
    let style = console::style(mark);
    if let Some((_, &colour)) =
        diagram::SEAT_MARKS.iter().zip(seat_colours).find(|(known, _)| **known == mark)
    {
        return style.bold().color256(colour).to_string();
    }
    match mark {
        LEGAL_MARK => style.green().to_string(),
        '(' | ')' | '.' => style.dim().to_string(),
        _ => mark.to_string(),
    }
}
