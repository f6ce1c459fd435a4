//! A position of any game behind one type, for commands that handle a move at a time.

use base::Result;

use crate::drawing::{Shape, pits};
use crate::secrets::{Event, seen_moves};
use crate::{Cell, Description, Edit, Game, Layout, Move, PASS, Turn};

/// How a position came about: a set-up in the game's own notation, or the start, and then moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The position before the first move, unless that is the start.
    pub setup: Option<String>,
    /// The moves, and any edits between them.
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
        let mut state = match &self.setup {
            Some(text) => game.read_position(text)?,
            None => game.start(),
        };
        for &chosen in &self.moves {
            game.play(&mut state, chosen);
        }
        game.take_fault()?;
        Ok(state)
    }
}

/// A game in progress, with its history. A method that returns a `Result` reports any fault in the rules.
pub trait Position {
    /// The description of the game.
    fn description(&self) -> &Description;
    /// How the position came about.
    fn line(&self) -> &Line;
    /// The names of the line's moves.
    fn history(&self) -> &[String];
    /// Who made each move of the history.
    fn movers(&self) -> &[Turn];
    /// For each move of the history, whether `seat` has seen it.
    fn seen_moves(&self, seat: usize) -> Vec<bool>;
    /// Who acts next.
    fn turn(&self) -> Turn;
    /// The seat whose turn it is while dice are next, if the rules say.
    fn roller(&self) -> Option<usize>;
    /// The weight of a face of the dice beside the others. A seat's move has 1.
    fn odds(&self, face: Move) -> f64;
    /// The legal moves or die faces, with their names.
    fn legal(&self) -> Result<Vec<(Move, String)>>;
    /// What records may call a legal move besides its name.
    fn aliases(&self, chosen: Move) -> Vec<String>;
    /// Makes a legal move.
    fn play(&mut self, chosen: Move) -> Result<()>;
    /// The score of each seat.
    fn scores(&self) -> Result<Vec<f64>>;
    /// A seat's lead in what `greedy` wants more of.
    fn lead(&self, seat: usize) -> Result<f64>;
    /// The scores that a tournament would give, once the game is over, where it has its own way to count.
    fn tournament_scores(&self) -> Option<Vec<f64>>;
    /// The cells as `seat` sees them.
    fn cells(&self, seat: usize) -> Result<Vec<Cell>>;
    /// The scores after a legal move.
    fn scores_after(&self, chosen: Move) -> Result<Vec<f64>>;
    /// The shapes that draw it for `seat`, if the game has any.
    fn shapes(&self, seat: usize) -> Result<Vec<Shape>>;
    /// The seat that each cell counts for, in a game that is scored by territory.
    fn territory(&self) -> Vec<Option<usize>>;
    /// The cell of the mover's view that a legal move is played on.
    fn target(&self, chosen: Move) -> Option<usize>;
    /// The same, or else the cell that it puts a piece on.
    fn landing(&self, chosen: Move) -> Result<Option<usize>>;
    /// Makes an edit, and returns whether the game allows it. An edit is part of the line, but not of the history.
    fn edit(&mut self, edit: Edit) -> Result<bool>;
    /// Forgets the moves, and begins again from a position in the game's own notation.
    fn set_up(&mut self, setup: &str) -> Result<()>;
    /// The position before the line's first move.
    fn origin(&self) -> Result<Box<dyn Position + '_>>;

    /// Makes it this seat's turn, if a forced pass or an edit can, and returns whether it is.
    fn give_turn(&mut self, seat: usize) -> Result<bool> {
        if self.turn() == Turn::Seat(seat) || self.edit(Edit::Turn(seat))? {
            return Ok(true);
        }
        if let [(forced, name)] = &self.legal()?[..]
            && name == PASS
        {
            self.play(*forced)?;
        }
        Ok(self.turn() == Turn::Seat(seat))
    }

    /// Plays a move by its name for a seat, whoever's turn it is. Returns whether it is legal.
    fn play_as(&mut self, seat: usize, name: &str) -> Result<bool> {
        if !self.give_turn(seat)? {
            // Other programs go on passing in a game that is over.
            return Ok(self.turn() == Turn::Over && name.eq_ignore_ascii_case(PASS));
        }
        let found = self.legal()?.into_iter().find(|(_, legal)| legal.eq_ignore_ascii_case(name));
        let Some((chosen, _)) = found else { return Ok(false) };
        self.play(chosen)?;
        Ok(true)
    }
}

/// The [`Position`] of a game whose type is known.
struct GamePosition<'a, G: Game> {
    game: &'a G,
    description: &'a Description,
    state: G::State,
    line: Line,
    history: Vec<String>,
    movers: Vec<Turn>,
    /// Empty in a game without secrets.
    events: Vec<Event>,
}

/// The position at the end of `line`.
pub fn open<'a, G: Game>(game: &'a G, line: &Line) -> Result<Box<dyn Position + 'a>> {
    open_as(game, game.description(), line)
}

/// The same, under a description that adds to the game's own.
pub fn open_as<'a, G: Game>(
    game: &'a G,
    description: &'a Description,
    line: &Line,
) -> Result<Box<dyn Position + 'a>> {
    let mut position = GamePosition::new(game, description, line.origin())?;
    for &chosen in &line.moves {
        position.play(chosen)?;
    }
    Ok(Box::new(position))
}

impl<'a, G: Game> GamePosition<'a, G> {
    fn new(game: &'a G, description: &'a Description, origin: Line) -> Result<Self> {
        Ok(Self {
            game,
            description,
            state: origin.state(game)?,
            line: origin,
            history: Vec::new(),
            movers: Vec::new(),
            events: Vec::new(),
        })
    }

    /// The answer, unless the rules failed while they gave it.
    fn checked<T>(&self, answer: T) -> Result<T> {
        self.game.take_fault()?;
        Ok(answer)
    }
}

impl<G: Game> Position for GamePosition<'_, G> {
    fn description(&self) -> &Description {
        self.description
    }

    fn line(&self) -> &Line {
        &self.line
    }

    fn history(&self) -> &[String] {
        &self.history
    }

    fn target(&self, chosen: Move) -> Option<usize> {
        if self.turn() == Turn::Chance {
            return None;
        }
        self.game.target(&self.state, chosen)
    }

    fn odds(&self, face: Move) -> f64 {
        if self.turn() == Turn::Chance { self.game.odds(&self.state, face) } else { 1.0 }
    }

    fn landing(&self, chosen: Move) -> Result<Option<usize>> {
        let Turn::Seat(seat) = self.turn() else { return Ok(None) };
        let cell =
            crate::landing(self.game, &self.state, (seat, chosen), &self.cells(seat)?, &mut Vec::new());
        self.game.take_fault().map(|()| cell)
    }

    fn movers(&self) -> &[Turn] {
        &self.movers
    }

    fn seen_moves(&self, seat: usize) -> Vec<bool> {
        if self.description.has_secrets() {
            seen_moves(&self.events, seat)
        } else {
            vec![true; self.history.len()]
        }
    }

    fn territory(&self) -> Vec<Option<usize>> {
        self.game.territory(&self.state)
    }

    fn edit(&mut self, edit: Edit) -> Result<bool> {
        let Some(number) = self.game.edit(edit) else { return Ok(false) };
        self.play(number)?;
        Ok(true)
    }

    fn set_up(&mut self, setup: &str) -> Result<()> {
        *self = Self::new(
            self.game,
            self.description,
            Line { setup: Some(setup.to_owned()), moves: Vec::new() },
        )?;
        Ok(())
    }

    fn origin(&self) -> Result<Box<dyn Position + '_>> {
        open_as(self.game, self.description, &self.line.origin())
    }

    fn aliases(&self, chosen: Move) -> Vec<String> {
        self.game.move_aliases(&self.state, chosen)
    }

    fn tournament_scores(&self) -> Option<Vec<f64>> {
        if self.turn() != Turn::Over {
            return None;
        }
        let scores = self.game.tournament_scores(&self.state)?;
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
        let named = moves.into_iter().map(|legal| (legal, self.game.move_name(&self.state, legal)));
        self.checked(named.collect())
    }

    fn play(&mut self, chosen: Move) -> Result<()> {
        if !self.game.is_edit(chosen) {
            self.history.push(self.game.move_name(&self.state, chosen));
            self.movers.push(self.turn());
            self.events
                .extend(self.description.has_secrets().then(|| Event::of(self.game, &self.state, chosen)));
        }
        self.line.moves.push(chosen);
        self.game.play(&mut self.state, chosen);
        self.game.take_fault()
    }

    fn scores(&self) -> Result<Vec<f64>> {
        self.checked(self.game.scores(&self.state)[..self.description().seats.len()].to_vec())
    }

    fn scores_after(&self, chosen: Move) -> Result<Vec<f64>> {
        let scores = self.game.scores(&crate::child(self.game, &self.state, chosen));
        self.checked(scores[..self.description().seats.len()].to_vec())
    }

    fn shapes(&self, seat: usize) -> Result<Vec<Shape>> {
        let (Layout::Pits(count), false) = (self.description.layout, self.description.has_secrets()) else {
            return self.game.shapes(&self.state, seat);
        };
        // A move's cell is in its mover's view, which begins with its own pits.
        let first = if self.turn() == Turn::Seat(1) { count + 1 } else { 0 };
        let legal = self.legal()?;
        let move_on = |cell: usize| {
            let is_on_it =
                |(chosen, _): &&(Move, String)| self.target(*chosen).is_some_and(|pit| first + pit == cell);
            legal.iter().find(is_on_it).map(|(_, name)| name.clone())
        };
        Ok(pits::shapes(self.description, count, &self.cells(0)?, move_on))
    }

    fn roller(&self) -> Option<usize> {
        self.game.roller(&self.state)
    }

    fn lead(&self, seat: usize) -> Result<f64> {
        let Description { scoring, seats, .. } = self.description;
        self.checked(scoring.lead(&self.game.standing(&self.state)[..seats.len()], seat))
    }

    fn cells(&self, seat: usize) -> Result<Vec<Cell>> {
        let mut cells = vec![0; self.description().cells.len()];
        self.game.view(&self.state, seat, &mut cells);
        self.checked(cells)
    }
}
