//! The game that a GTP controller is playing with us: its rules, its moves so far, and our player.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use arena::etiquette::{self, Manners};
use arena::{AnyGame, Consultation};
use base::{Error, Result, Rng, files, refuse};
use games::go::Count;
use games::position::{Line, Position};
use games::record::{Collection, PASS};
use games::{Description, sgf};
use runs::Registry;
use runs::players::Roster;
use search::{Agent, Effort, SearchMemory};
use train::Contestant;

use crate::gtp_server::clock::{Clocks, TimeControl};

/// A game in progress. GTP lets either seat move at any time, and lets the board and the komi change.
pub struct GameState<'a> {
    registry: &'a Registry,
    game: Arc<dyn AnyGame>,
    /// It is found again by its name for a board of another size.
    player: Contestant,
    memory: SearchMemory,
    clocks: Clocks,
    /// About how many moves a game has, once a clock needs to know.
    usual_length: Option<f64>,
    rng: Rng,
    line: Line,
    /// How long the line was before each move.
    undo_lengths: Vec<usize>,
}

impl<'a> GameState<'a> {
    pub fn new(registry: &'a Registry, game: Arc<dyn AnyGame>, player: Contestant, rng: Rng) -> Result<Self> {
        let about = game.description();
        if about.seats.len() != 2 || about.has_dice {
            refuse!("GTP is for games with two seats and no dice");
        }
        Ok(Self {
            registry,
            game,
            player,
            memory: SearchMemory::default(),
            clocks: Clocks::default(),
            usual_length: None,
            rng,
            line: Line::default(),
            undo_lengths: Vec::new(),
        })
    }

    pub fn description(&self) -> &Description {
        self.game.description()
    }

    pub fn position(&self) -> Result<Box<dyn Position + '_>> {
        self.game.position(&self.line)
    }

    /// The count of a game of Go, as the player sees it.
    pub fn count(&self) -> Result<Count> {
        etiquette::count(&*self.game, &self.line, &self.player.agent)
    }

    /// The scores, without any stones that the player takes for dead.
    pub fn scores(&self) -> Result<Vec<f64>> {
        if etiquette::applies(&*self.game, &self.player.agent) {
            return Ok(self.count()?.scores.to_vec());
        }
        self.position()?.scores()
    }

    pub fn clear(&mut self) {
        self.start_from(Line::default());
        self.clocks.reset();
    }

    pub fn set_time_control(&mut self, control: Option<TimeControl>) -> Result<()> {
        self.clocks.set(control);
        self.prepare_for_the_clock()
    }

    pub fn set_time_left(&mut self, seat: usize, time: &str, stones: &str) -> Result<()> {
        self.clocks.correct(seat, time, stones)?;
        self.prepare_for_the_clock()
    }

    /// Does once what would otherwise delay the first move.
    fn prepare_for_the_clock(&mut self) -> Result<()> {
        if self.usual_length.is_none() {
            self.game.prepare(&self.player.agent)?;
            self.usual_length = Some(self.game.profile()?.decisions);
        }
        Ok(())
    }

    /// Changes the rules. What was worked out under the old ones is forgotten.
    fn change_to(&mut self, game: Arc<dyn AnyGame>, player: Contestant) -> Result<()> {
        self.game = game;
        self.player = player;
        self.memory = SearchMemory::default();
        if self.usual_length.take().is_some() {
            self.prepare_for_the_clock()?;
        }
        Ok(())
    }

    /// Begins a game at the end of this line, which cannot be undone.
    pub fn start_from(&mut self, line: Line) {
        self.line = line;
        self.undo_lengths.clear();
    }

    /// Begins a game on a board of this size, if the game and the player can have one.
    pub fn resize(&mut self, size: usize) -> Result<()> {
        if self.description().grid().is_some_and(|grid| grid.width != size) {
            let (game, player) =
                self.with_options(&format!(",size={size}")).map_err(|_| Error::input("unacceptable size"))?;
            self.change_to(game, player)?;
        }
        self.clear();
        Ok(())
    }

    /// Changes the komi. A game without komi ignores it, since controllers send it regardless.
    pub fn set_komi(&mut self, komi: f64) -> Result<()> {
        if self.description().komi.is_some() {
            let (game, player) = self.with_options(&format!(",komi={komi}"))?;
            self.change_to(game, player)?;
        }
        Ok(())
    }

    /// The game and the player with other options, each after a comma. Only some players fit other boards.
    fn with_options(&self, options: &str) -> Result<(Arc<dyn AnyGame>, Contestant)> {
        let game = self.registry.game(&format!("{}{options}", self.description().spec))?;
        if game.description().grid() == self.description().grid() {
            return Ok((game, self.player.clone()));
        }
        let player = Roster::new(self.registry, &*game).find(&self.player.name)?;
        Ok((game, player))
    }

    /// Takes up the first game of an SGF file, and returns any notes on it. A failure changes nothing.
    pub fn load_sgf(&mut self, path: &Path, max_moves: usize) -> Result<Vec<String>> {
        let collection = Collection::new(&files::read(path, files::MAX_FILE_BYTES)?, "sgf")?;
        let record = collection.record(0);
        let (game, player) = self.with_options(&record.options(&self.description().name)?)?;
        let mut position = game.position(&Line::default())?;
        let remarks = sgf::play(&record, &mut *position, max_moves)?;
        self.line = position.line().clone();
        self.undo_lengths = remarks.line_lengths;
        self.change_to(Arc::clone(&game), player)?;
        Ok(remarks.notes)
    }

    /// The names of a seat's legal moves. As in GNU Go, the pass is left out.
    pub fn legal_moves(&self, seat: usize) -> Result<Vec<String>> {
        let mut position = self.position()?;
        if !position.give_turn(seat)? {
            return Ok(Vec::new());
        }
        Ok(position.legal()?.into_iter().map(|(_, name)| name).filter(|name| name != PASS).collect())
    }

    pub fn play(&mut self, seat: usize, name: &str) -> Result<()> {
        let mut position = self.position()?;
        if !position.play_as(seat, name)? {
            refuse!("illegal move");
        }
        let line = position.line().clone();
        drop(position);
        self.advance(line);
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        let Some(length) = self.undo_lengths.pop() else { refuse!("cannot undo") };
        self.line.moves.truncate(length);
        Ok(())
    }

    /// Plays the agent's move for a seat, and returns its name.
    pub fn generate_move(&mut self, seat: usize, manners: Manners) -> Result<String> {
        let began = Instant::now();
        let choice = self.choose(seat, manners)?;
        self.clocks.charge(seat, began.elapsed());
        if let Some(line) = choice.line {
            self.advance(line);
        }
        Ok(choice.name)
    }

    /// The name of the move that the agent would play for a seat.
    pub fn suggest_move(&mut self, seat: usize, manners: Manners) -> Result<String> {
        Ok(self.choose(seat, manners)?.name)
    }

    /// The cell that the agent would play on at the end of a line, unless it would pass or resign.
    pub fn suggest_cell(&mut self, line: &Line) -> Result<Option<usize>> {
        let chosen = self.game.choose(line, &self.player.agent, &mut self.rng)?;
        let position = self.game.position(line)?;
        Ok(chosen.and_then(|chosen| position.target(chosen)))
    }

    /// The player's agent, held to the seat's share of its time.
    fn agent_for(&self, seat: usize) -> Agent {
        let agent = self.player.agent.clone();
        let moves_left = (self.usual_length.unwrap_or(0.0) - self.line.moves.len() as f64) / 2.0;
        match (self.clocks.allowance(seat, moves_left), agent.effort()) {
            (Some(time), _) if self.player.may_think => agent.with_effort(Effort::time(time)),
            (Some(time), Some(effort)) => agent.with_effort(effort.within(time)),
            _ => agent,
        }
    }

    fn choose(&mut self, seat: usize, manners: Manners) -> Result<Choice> {
        let mut position = self.game.position(&self.line)?;
        if !position.give_turn(seat)? {
            // The line stays as it is, but the controller counts a move that it may undo.
            return Ok(Choice { name: PASS.to_owned(), line: Some(self.line.clone()) });
        }
        let agent = &self.agent_for(seat);
        let consultation = Consultation::new(position.line(), agent, &mut self.memory);
        let Some(chosen) = etiquette::consult(&*self.game, consultation, manners, &mut self.rng)?.choice
        else {
            return Ok(Choice { name: "resign".to_owned(), line: None });
        };
        position.play(chosen)?;
        let name = position.history().last().cloned().unwrap_or_default();
        Ok(Choice { name, line: Some(position.line().clone()) })
    }

    fn advance(&mut self, line: Line) {
        self.undo_lengths.push(self.line.moves.len());
        self.line = line;
    }
}

/// The agent's answer to a request for a move.
struct Choice {
    name: String,
    /// The line after the move. A resignation has none.
    line: Option<Line>,
}
