//! What genomes, diagrams and recipes know of a game.

#![warn(missing_docs)]

use std::sync::{Arc, OnceLock};

use base::Result;

use crate::drawing::Drawing;
use crate::formula::Expr;
use crate::secrets::{Secrets, Survey};
use crate::stones::Tactic;
use crate::{Cell, Grid, Information, Phase, RecordFormat, RulesLanguage, Scoring, StandardGame, Topology};

/// All that is known of a game without playing it: its seats, the cells that players see, and its features.
///
/// A *view* is the contents of the cells as one seat sees them. Views are made alike for all seats, so that
/// one player can take any seat.
///
/// Begin with [`Description::new`] or [`Description::board`] and override what differs, as in
/// `Description { has_dice: true, ..Description::new(..) }`, since a description may gain fields.
#[derive(Clone, Debug)]
pub struct Description {
    /// The game's name, such as `nim`.
    pub name: String,
    /// The name with every option spelled out, such as `nim,pile=21,take=3,last=loses`.
    pub spec: String,
    /// The names of the seats, of which there are one to six.
    pub seats: Vec<String>,
    /// Whether any turn is a [`Turn::Chance`](crate::Turn::Chance).
    pub has_dice: bool,
    /// A game that reaches this many plies is stopped and counted as capped.
    pub ply_cap: usize,
    /// How many random plies open a game unless the user says otherwise.
    pub opening_plies: usize,
    /// The names of the cells of a view.
    pub cells: Vec<String>,
    /// What a drawn position calls the cells, where their names would only suit one seat. Otherwise empty.
    pub labels: Vec<String>,
    /// How the cells are arranged.
    pub layout: Layout,
    /// Whether a move's number is the cell that it is played on. Higher numbers, such as a pass, have no cell.
    pub moves_are_cells: bool,
    /// What diagrams call a grid's columns, where that is not the letters of the cells' names. Otherwise empty.
    pub column_names: Vec<String>,
    /// What the cells hold.
    pub contents: Contents,
    /// For each seat, the cell of the first seat's view that each cell of its own shows. Empty when each shows itself.
    pub sources: Vec<Vec<usize>>,
    /// Permutations of the cells that leave the game unchanged. They form a group, the identity first.
    pub symmetries: Vec<Vec<usize>>,
    /// The numbers that players may judge a position by, besides its cells.
    pub features: Vec<Feature>,
    /// How to tell the phase of the game from a view.
    pub clock: Phase,
    /// The names of the players that every verdict includes, besides those that suit any game.
    pub yardsticks: Vec<String>,
    /// The names of the scripted players that come with Luau rules.
    pub players: Vec<String>,
    /// About how many times slower than a built-in game the rules are. Limits on work take this into account.
    pub slowness: u64,
    /// What the second seat gets for moving second, in a game that has such a thing.
    pub komi: Option<f64>,
    /// The text of the rules, where they are not built in.
    pub source: Option<Arc<str>>,
    /// How much of the state each seat can see.
    #[doc(hidden)]
    pub information: Information,
    /// The language that the rules are written in.
    #[doc(hidden)]
    pub language: RulesLanguage,
    /// Whether a piece falls to the lowest empty cell of its column, so that a move is a choice of column.
    #[doc(hidden)]
    pub has_gravity: bool,
    /// The format in which a game is saved when nobody names one.
    #[doc(hidden)]
    pub record_format: RecordFormat,
    /// What the game is to SGF and GTP, if they have conventions for it.
    #[doc(hidden)]
    pub standard_game: Option<StandardGame>,
    /// How the game is shown to people.
    #[doc(hidden)]
    pub drawing: Drawing,
    /// How the cells of a grid are connected and grouped.
    #[doc(hidden)]
    pub topology: Topology,
    /// How many kinds of piece belong to no seat. They are numbered after those of all the seats, in every view.
    #[doc(hidden)]
    pub neutral_kinds: usize,
    /// Where the rules keep the seat that [`Game::roller`](crate::Game::roller) gives, if that has a name.
    #[doc(hidden)]
    pub roller_name: Option<String>,
    /// What a move may do, in a game that has a board of its own for pattern playouts.
    #[doc(hidden)]
    pub tactics: Vec<Tactic>,
    /// What the seats' scores are worth: who is in a team, and whether they are amounts.
    #[doc(hidden)]
    pub scoring: Scoring,
    /// What a rules file with secrets says of its cells.
    #[doc(hidden)]
    pub secrets: Secrets,
    /// The cells that hold digits of a hash, which only a table can make use of.
    #[doc(hidden)]
    pub hash_cells: std::ops::Range<usize>,
    /// What random games show of a game with secrets, once they have been played. Clones share it.
    #[doc(hidden)]
    pub survey: Arc<OnceLock<Survey>>,
}

/// How a game's cells are arranged, for diagrams and for genomes that look at neighbouring cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// The first cells form a grid. Any after those are a plain list.
    Grid(Grid),
    /// A mancala board with this many pits a side: the viewer's pits in sowing order and its store, then the
    /// other seat's.
    Pits(usize),
    /// The cells have no arrangement.
    List,
}

/// What the cells hold. The cells that hold pieces come first, and the rest hold counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    /// How many cells hold pieces.
    pub pieces: usize,
    /// How many kinds of piece each seat has. In a view 0 is an empty cell. Then come this many numbers for
    /// the viewer's pieces, as many for the next seat's, and so on.
    pub kinds: usize,
    /// For each cell that holds a count, the highest count that it commonly holds. Counts begin at 0.
    pub usual: Vec<Cell>,
}

impl Contents {
    /// The contents of `cells` cells that all hold pieces, of which each seat has `kinds` kinds.
    pub fn pieces(cells: usize, kinds: usize) -> Self {
        Self { pieces: cells, kinds, usual: Vec::new() }
    }

    /// The contents of cells that all hold counts. `usual` has the highest count that each commonly holds.
    pub fn counts(usual: Vec<Cell>) -> Self {
        Self { pieces: 0, kinds: 0, usual }
    }

    /// Whether a cell holds pieces, and not a count.
    #[inline]
    pub fn holds_piece(&self, cell: usize) -> bool {
        cell < self.pieces
    }
}

/// A named number that says something of a position from one seat's side, such as its mobility.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Feature {
    /// What recipes and printed players call the feature.
    pub name: String,
    /// The feature's value as a formula over a view, or `None` when only the rules can work it out.
    pub formula: Option<Expr>,
    /// What expression trees call the feature, where their literature has its own name.
    #[doc(hidden)]
    pub classic_name: Option<String>,
}

impl Feature {
    /// A feature that is a formula over a view. It needs no other code, and goes along with an exported player.
    pub fn new(name: impl Into<String>, formula: Expr) -> Self {
        Self { name: name.into(), formula: Some(formula), classic_name: None }
    }

    /// A feature with no formula, whose value [`Game::features`](crate::Game::features) works out from the state.
    /// The game must override that method.
    pub fn computed(name: impl Into<String>) -> Self {
        Self { name: name.into(), formula: None, classic_name: None }
    }
}

impl Description {
    /// A two-seat game without dice or features, whose cells are a plain list with these names.
    pub fn new(name: &str, cells: Vec<String>, contents: Contents, ply_cap: usize) -> Self {
        Self {
            name: name.to_owned(),
            spec: name.to_owned(),
            seats: vec!["First".to_owned(), "Second".to_owned()],
            has_dice: false,
            ply_cap,
            opening_plies: 0,
            symmetries: vec![(0..cells.len()).collect()],
            cells,
            layout: Layout::List,
            moves_are_cells: false,
            column_names: Vec::new(),
            contents,
            features: Vec::new(),
            clock: Phase::default(),
            yardsticks: Vec::new(),
            labels: Vec::new(),
            players: Vec::new(),
            slowness: 1,
            komi: None,
            sources: Vec::new(),
            source: None,
            information: Information::Perfect,
            language: RulesLanguage::Rust,
            has_gravity: false,
            record_format: RecordFormat::Plain,
            standard_game: None,
            drawing: Drawing::default(),
            topology: Topology::default(),
            neutral_kinds: 0,
            roller_name: None,
            tactics: Vec::new(),
            scoring: Scoring::default(),
            secrets: Secrets::default(),
            hash_cells: 0..0,
            survey: Arc::default(),
        }
    }

    /// The same game with hidden information. A seat then knows only its [views](crate::Game::view), its own legal
    /// moves, whose turn it has been, and the moves whose [audience](crate::Game::audience) it was in.
    #[must_use]
    pub fn with_secrets(self) -> Self {
        Self { information: Information::Imperfect, survey: Arc::default(), ..self }
    }

    /// The same game, with secrets, between teams of seats that count from 0. A team's score is the sum of its seats'.
    ///
    /// # Errors
    ///
    /// Unless there are two teams or more, all of one size, and every seat is in just one.
    pub fn with_teams(self, teams: &[Vec<usize>]) -> Result<Self> {
        Ok(Self { scoring: self.scoring.with_teams(teams, self.seats.len())?, ..self.with_secrets() })
    }

    /// The same game, with secrets, in which scores are amounts that are won or lost, and are never beyond `stakes`.
    ///
    /// # Errors
    ///
    /// If `stakes` is not above 0, or there is only one seat.
    pub fn with_stakes(self, stakes: f64) -> Result<Self> {
        Ok(Self { scoring: self.scoring.with_stakes(stakes, self.seats.len())?, ..self.with_secrets() })
    }

    /// Whether it is [`Self::with_secrets`].
    #[doc(hidden)]
    #[inline(always)]
    pub fn has_secrets(&self) -> bool {
        self.information == Information::Imperfect
    }

    /// What genomes are told of the game. With secrets they score a view together with a move, which has cells too.
    #[doc(hidden)]
    pub fn for_players(&self) -> &Self {
        self.survey.get().map_or(self, |survey| &survey.for_players)
    }

    /// What a player scores in a match against its equal.
    #[doc(hidden)]
    pub fn even_share(&self) -> f64 {
        1.0 / self.scoring.sides(self.seats.len()) as f64
    }

    /// The name of a seat, or of its team.
    #[doc(hidden)]
    pub fn side_name(&self, seat: usize) -> String {
        let members = (0..self.seats.len()).filter(|&other| self.scoring.are_allies(seat, other));
        let names: Vec<String> = members.map(|member| self.seats[member].clone()).collect();
        if names.len() == 1 { names.concat() } else { format!("the team of {}", base::text::listed(&names)) }
    }

    /// Adds the declarations that the name, `column_names`, `komi` and `source` imply. A game from outside
    /// this workspace may set only those fields, and relies on what follows from them.
    #[doc(hidden)]
    #[must_use]
    pub fn with_implied_declarations(mut self) -> Self {
        if !self.column_names.is_empty() {
            self.has_gravity = true;
        }
        if self.komi.is_some() {
            self.record_format = RecordFormat::Sgf;
        }
        if self.source.is_some() {
            self.language = RulesLanguage::Luau;
        }
        if self.standard_game.is_none() {
            self.standard_game = StandardGame::from_name(&self.name);
        }
        self
    }

    /// A game in which two seats fill a grid with one kind of piece each, with all the grid's symmetries.
    /// A move's number is the cell that it is played on.
    pub fn board(name: &str, grid: Grid, seats: [&str; 2], ply_cap: usize) -> Self {
        Self {
            seats: seats.map(str::to_owned).to_vec(),
            layout: Layout::Grid(grid),
            moves_are_cells: true,
            symmetries: grid.symmetries(),
            clock: Phase { cells: Vec::new(), first: 1, span: grid.cells() as i32 },
            ..Self::new(name, grid.cell_names(), Contents::pieces(grid.cells(), 1), ply_cap)
        }
    }

    /// The grid, if the layout is one.
    pub fn grid(&self) -> Option<Grid> {
        match self.layout {
            Layout::Grid(grid) => Some(grid),
            Layout::Pits(_) | Layout::List => None,
        }
    }

    /// How many kinds of piece all the seats have together. A piece with a higher number belongs to nobody.
    #[doc(hidden)]
    #[inline]
    pub fn owned_kinds(&self) -> Cell {
        (self.contents.kinds * self.seats.len()) as Cell
    }

    /// How many different values a cell commonly takes.
    pub fn levels(&self, cell: usize) -> usize {
        if self.contents.holds_piece(cell) {
            return 1 + self.owned_kinds() as usize + self.neutral_kinds;
        }
        1 + self.contents.usual[cell - self.contents.pieces].max(1) as usize
    }

    /// How many counts beside a board of pieces the clock takes for pieces while they are not 0.
    #[doc(hidden)]
    pub fn counts_in_clock(&self) -> usize {
        if self.clock.cells.is_empty() && self.contents.pieces > 0 { self.contents.usual.len() } else { 0 }
    }

    /// Fills `cells` with the view of `seat`, given that of the first seat. The cells move as `sources` says,
    /// and the pieces are renumbered so that the viewer's come first.
    pub fn view_from(&self, first_view: &[Cell], seat: usize, cells: &mut [Cell]) {
        match self.sources.get(seat).filter(|_| seat > 0) {
            Some(sources) => {
                cells.iter_mut().zip(sources).for_each(|(cell, &source)| *cell = first_view[source])
            }
            None => cells.iter_mut().zip(first_view).for_each(|(cell, &content)| *cell = content),
        }
        self.renumber_pieces(cells, seat);
    }

    /// Renumbers the pieces of a view for the seat that sits this many after its viewer.
    #[doc(hidden)]
    #[inline]
    pub fn renumber_pieces(&self, cells: &mut [Cell], seat: usize) {
        let (all_kinds, earlier_kinds) = (self.owned_kinds(), (self.contents.kinds * seat) as Cell);
        if earlier_kinds > 0 {
            // Without a branch for each cell, this runs on vectors.
            for piece in &mut cells[..self.contents.pieces] {
                let change = if *piece > earlier_kinds { -earlier_kinds } else { all_kinds - earlier_kinds };
                *piece += if (1..=all_kinds).contains(piece) { change } else { 0 };
            }
        }
    }

    /// The names of the features, in order.
    pub fn feature_names(&self) -> Vec<&str> {
        self.features.iter().map(|feature| feature.name.as_str()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn older_fields_imply_declarations() {
        let grid = Grid { width: 3, height: 3 };
        let plain = Description::board("mine", grid, ["A", "B"], 9).with_implied_declarations();
        assert!(!plain.has_gravity);
        assert_eq!(plain.record_format, RecordFormat::Plain);
        assert_eq!(plain.language, RulesLanguage::Rust);
        assert_eq!(plain.standard_game, None);

        let outside = Description {
            column_names: vec!["1".to_owned(); 3],
            komi: Some(0.5),
            source: Some("return {}".into()),
            ..Description::board("Reversi", grid, ["A", "B"], 9)
        };
        let declared = outside.with_implied_declarations();
        assert!(declared.has_gravity);
        assert_eq!(declared.record_format, RecordFormat::Sgf);
        assert_eq!(declared.language, RulesLanguage::Luau);
        assert_eq!(declared.standard_game, Some(StandardGame::Othello));
    }
}
