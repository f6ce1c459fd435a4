use std::process::ExitCode;

use arena::Arena;
use base::{Result, Rng, Stream, names, within};
use games::position::{Line, Position};
use games::{Move, Turn, diagram, record};
use lab::players::Contestant;

use super::Context;
use crate::output;

const HELP: &str = "Type a move, or: undo, redo, hint, help, quit.\n";
const COMMANDS: [&str; 5] = ["undo", "redo", "hint", "help", "quit"];

/// Play against a player in the terminal
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  playbreed play othello runs/othello-1\n  playbreed play kalah kalah-classic,depth=4 --seat 1"
)]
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

struct Table<'a> {
    arena: &'a dyn Arena,
    opponent: Contestant,
    seat: usize,
    rng: Rng,
    position: Box<dyn Position + 'a>,
    /// Where the person had a choice before, and where undoing came from.
    past: Vec<Line>,
    future: Vec<Line>,
    /// With `--json` the dialogue goes to standard error.
    is_aside: bool,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let arena = &*context.registry.game(&args.game)?;
    within("--seat", args.seat, 0..=arena.description().seats.len() - 1)?;
    let seed = args.seed.unwrap_or_else(super::fresh_seed);
    let mut table = Table {
        arena,
        opponent: context.player(arena, &args.player)?,
        seat: args.seat,
        rng: Stream::new(seed).purpose("play").rng(),
        position: arena.position(&Line::default())?,
        past: Vec::new(),
        future: Vec::new(),
        is_aside: context.json,
    };
    table.say(&format!("You are {}. {HELP}", arena.description().seats[args.seat]))?;
    while table.let_others_play()? && table.take_turn()? {}
    context.report(&super::replay::fields(&*table.position)?, "")
}

impl Table<'_> {
    fn say(&self, text: &str) -> Result<()> {
        if self.is_aside {
            output::note(text.trim_end());
            return Ok(());
        }
        output::print(text)
    }

    /// Plays dice, the opponent and forced passes, then shows the board. Returns whether the game goes on.
    fn let_others_play(&mut self) -> Result<bool> {
        let game = self.arena.description();
        loop {
            let (turn, legal) = (self.position.turn(), self.position.legal()?);
            let is_capped = turn != Turn::Over && self.position.history().len() >= game.ply_cap;
            let (who, chosen) = match turn {
                _ if is_capped => {
                    return self.say("The game has reached its limit on length: a draw.\n").map(|()| false);
                }
                Turn::Seat(seat) if seat == self.seat && record::list(&legal) == record::PASS => {
                    ("You must".to_owned(), Some(legal[0].0))
                }
                Turn::Seat(seat) if seat != self.seat => {
                    (format!("{} plays", game.seats[seat]), self.advice()?)
                }
                Turn::Chance => ("The dice show".to_owned(), self.advice()?),
                Turn::Seat(_) | Turn::Over => {
                    self.say(&format!("\n{}\n{}", self.board(&legal)?, diagram::status(&*self.position)?))?;
                    return Ok(turn != Turn::Over);
                }
            };
            let Some(chosen) = chosen else { return self.say("Your opponent forfeits.\n").map(|()| false) };
            self.position.play(chosen)?;
            self.say(&format!("{who} {}.\n", self.position.history().last().map_or("", String::as_str)))?;
        }
    }

    fn advice(&mut self) -> Result<Option<Move>> {
        self.arena.choose(self.position.line(), &self.opponent.player, &mut self.rng)
    }

    fn board(&self, legal: &[(Move, String)]) -> Result<String> {
        let (game, cells) = (self.arena.description(), self.position.cells(0)?);
        let is_open =
            |cell: usize| cells[cell] == 0 && legal.iter().any(|(_, name)| *name == game.cells[cell]);
        if legal.is_empty() && !self.position.territory().is_empty() {
            return diagram::of(&*self.position);
        }
        let is_all_open = (0..cells.len()).all(|cell| cells[cell] != 0 || is_open(cell));
        let plain = diagram::position(game, |cell| {
            if is_open(cell) && !is_all_open {
                "*".to_owned()
            } else {
                diagram::mark(game, cell, cells[cell])
            }
        });
        let paint = |mark: char| match diagram::SEAT_MARKS.iter().position(|&seat| seat == mark) {
            Some(seat) if game.grid().is_some() => {
                console::style(mark).bold().color256([9, 11, 14, 13, 12, 10][seat]).to_string()
            }
            _ if mark == '*' => console::style(mark).green().to_string(),
            _ if "().".contains(mark) => console::style(mark).dim().to_string(),
            _ => mark.to_string(),
        };
        let rows = game.grid().map_or(usize::MAX, |grid| grid.height + 1);
        let line = |(row, line): (usize, &str)| {
            if row < rows { line.chars().map(paint).collect() } else { line.to_owned() }
        };
        Ok(plain.split_inclusive('\n').enumerate().map(line).collect())
    }

    /// Asks until the position changes. Returns false when the person leaves.
    fn take_turn(&mut self) -> Result<bool> {
        let legal = self.position.legal()?;
        loop {
            self.say("> ")?;
            let Some(input) = crate::input::read_line()?.map(|line| line.to_lowercase()) else {
                return self.say("\n").map(|()| false);
            };
            let here = self.position.line().clone();
            if let Some((chosen, _)) =
                record::read_move(&input, &legal).filter(|&(_, length)| length == input.len())
            {
                self.past.push(here);
                self.future.clear();
                return self.position.play(chosen).map(|()| true);
            }
            let (from, to) = match input.as_str() {
                "undo" | "u" => (&mut self.past, &mut self.future),
                "redo" | "r" => (&mut self.future, &mut self.past),
                "quit" | "q" | "exit" => return Ok(false),
                other => {
                    let answer = self.answer(other, &legal)?;
                    self.say(&answer)?;
                    continue;
                }
            };
            let Some(line) = from.pop() else {
                self.say("There is nothing to take back or repeat.\n")?;
                continue;
            };
            to.push(here);
            self.position = self.arena.position(&line)?;
            return Ok(true);
        }
    }

    fn answer(&mut self, input: &str, legal: &[(Move, String)]) -> Result<String> {
        Ok(match input {
            "hint" | "h" => {
                let advice = self.advice()?;
                let name = legal
                    .iter()
                    .find(|&&(candidate, _)| Some(candidate) == advice)
                    .map_or("nothing", |(_, name)| name);
                format!("{} would play {name}.\n", self.opponent.name)
            }
            "help" | "?" | "" => HELP.to_owned(),
            _ => {
                let hint = names::nearest(input, &COMMANDS)
                    .map(|command| format!(" Did you mean `{command}`?"))
                    .unwrap_or_default();
                format!(
                    "`{}` is not a legal move.{hint} Choose from: {}\n",
                    names::clip(input),
                    record::list(legal)
                )
            }
        })
    }
}
