//! A position of any game behind one type, for commands that handle a move at a time.

use base::Result;

use crate::{Cell, Description, Edit, Game, Move, Turn, record};

/// How a position came about: a set-up in the game's own notation, or the start, and then moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub setup: Option<String>,
    pub moves: Vec<Move>,
}

impl Line {
    /// The line before its first move.
    #[must_use]
    pub fn origin(&self) -> Self {
        Self { setup: self.setup.clone(), moves: Vec::new() }
    }

    /// The state at the end of the line, whose moves must be legal.
    pub fn state<G: Game>(&self, game: &G) -> Result<G::State> {
        let mut state =
            self.setup.as_ref().map_or_else(|| Ok(game.start()), |text| game.read_position(text))?;
        self.moves.iter().for_each(|&chosen| game.play(&mut state, chosen));
        game.take_fault()?;
        Ok(state)
    }
}

pub trait Position {
    fn description(&self) -> &Description;
    fn line(&self) -> &Line;
    /// The names of the line's moves.
    fn history(&self) -> &[String];
    /// Who made each of them.
    fn movers(&self) -> &[Turn];
    fn turn(&self) -> Turn;
    /// The legal moves or die faces, with their names.
    fn legal(&self) -> Result<Vec<(Move, String)>>;
    /// What records may call a legal move besides its name.
    fn aliases(&self, chosen: Move) -> Vec<String>;
    /// Makes a legal move.
    fn play(&mut self, chosen: Move) -> Result<()>;
    fn scores(&self) -> Result<Vec<f64>>;
    /// The scores that a tournament would give, once the game is over, where it has its own way to count.
    fn tournament_scores(&self) -> Option<Vec<f64>>;
    fn cells(&self, seat: usize) -> Result<Vec<Cell>>;
    fn territory(&self) -> Vec<Option<usize>>;
    /// The cell of the mover's view that a legal move is played on.
    fn target(&self, chosen: Move) -> Option<usize>;
    /// Returns whether the game allows it. An edit is part of the line, but not of the history.
    fn edit(&mut self, edit: Edit) -> Result<bool>;
    /// Forgets the moves, and begins again from a position in the game's own notation.
    fn set_up(&mut self, setup: &str) -> Result<()>;
    /// The position before the line's first move.
    fn origin(&self) -> Result<Box<dyn Position + '_>>;

    /// Makes it this seat's turn, if a forced pass or an edit can.
    fn give_turn(&mut self, seat: usize) -> Result<bool> {
        if self.turn() == Turn::Seat(seat) || self.edit(Edit::Turn(seat))? {
            return Ok(true);
        }
        if let [(forced, name)] = &self.legal()?[..]
            && name == record::PASS
        {
            self.play(*forced)?;
        }
        Ok(self.turn() == Turn::Seat(seat))
    }

    /// Plays a move by its name for a seat, whoever's turn it is. Returns whether it is legal.
    fn play_as(&mut self, seat: usize, name: &str) -> Result<bool> {
        if !self.give_turn(seat)? {
            // Others go on passing in a game that is over.
            return Ok(self.turn() == Turn::Over && name.eq_ignore_ascii_case(record::PASS));
        }
        let legal = self.legal()?.into_iter().find(|(_, legal)| legal.eq_ignore_ascii_case(name));
        legal.map_or(Ok(false), |(chosen, _)| self.play(chosen).map(|()| true))
    }
}

struct Live<'a, G: Game> {
    game: &'a G,
    state: G::State,
    line: Line,
    history: Vec<String>,
    movers: Vec<Turn>,
}

/// The position at the end of `line`.
pub fn open<'a, G: Game>(game: &'a G, line: &Line) -> Result<Box<dyn Position + 'a>> {
    let mut live = Live::new(game, line.origin())?;
    line.moves.iter().try_for_each(|&chosen| live.play(chosen))?;
    Ok(Box::new(live))
}

impl<'a, G: Game> Live<'a, G> {
    fn new(game: &'a G, origin: Line) -> Result<Self> {
        Ok(Self { game, state: origin.state(game)?, line: origin, history: Vec::new(), movers: Vec::new() })
    }

    fn checked<T>(&self, answer: T) -> Result<T> {
        self.game.take_fault().map(|()| answer)
    }
}

impl<G: Game> Position for Live<'_, G> {
    fn description(&self) -> &Description {
        self.game.description()
    }

    fn line(&self) -> &Line {
        &self.line
    }

    fn history(&self) -> &[String] {
        &self.history
    }

    fn target(&self, chosen: Move) -> Option<usize> {
        self.game.target(&self.state, chosen).filter(|_| self.turn() != Turn::Chance)
    }

    fn movers(&self) -> &[Turn] {
        &self.movers
    }

    fn territory(&self) -> Vec<Option<usize>> {
        self.game.territory(&self.state)
    }

    fn edit(&mut self, edit: Edit) -> Result<bool> {
        self.game.edit(edit).map_or(Ok(false), |edit| self.play(edit).map(|()| true))
    }

    fn set_up(&mut self, setup: &str) -> Result<()> {
        *self = Self::new(self.game, Line { setup: Some(setup.to_owned()), moves: Vec::new() })?;
        Ok(())
    }

    fn origin(&self) -> Result<Box<dyn Position + '_>> {
        open(self.game, &self.line.origin())
    }

    fn aliases(&self, chosen: Move) -> Vec<String> {
        self.game.move_aliases(&self.state, chosen)
    }

    fn tournament_scores(&self) -> Option<Vec<f64>> {
        let scores = self.game.tournament_scores(&self.state).filter(|_| self.turn() == Turn::Over)?;
        Some(scores[..self.description().seats.len()].to_vec())
    }

    fn turn(&self) -> Turn {
        self.game.turn(&self.state)
    }

    fn legal(&self) -> Result<Vec<(Move, String)>> {
        let mut moves = Vec::new();
        if self.turn() != Turn::Over {
            self.game.moves(&self.state, &mut moves);
        }
        self.checked(
            moves.into_iter().map(|legal| (legal, self.game.move_name(&self.state, legal))).collect(),
        )
    }

    fn play(&mut self, chosen: Move) -> Result<()> {
        if !self.game.is_edit(chosen) {
            self.history.push(self.game.move_name(&self.state, chosen));
            self.movers.push(self.turn());
        }
        self.line.moves.push(chosen);
        self.game.play(&mut self.state, chosen);
        self.checked(())
    }

    fn scores(&self) -> Result<Vec<f64>> {
        self.checked(self.game.scores(&self.state)[..self.description().seats.len()].to_vec())
    }

    fn cells(&self, seat: usize) -> Result<Vec<Cell>> {
        let mut cells = vec![0; self.description().cells.len()];
        self.game.view(&self.state, seat, &mut cells);
        self.checked(cells)
    }
}
