//! The board of any game, worked out from its views.
//!
//! Only playing a move tells where it lands, which is too slow to do for every move of a playout. So while there is a
//! move for each empty cell, and each move fills just its own, the others are taken to keep their order. A wrong guess
//! can only misguide a playout, and ends the guessing.

use super::{Choice, EMPTY, Lattice, NOWHERE, OFF_BOARD, Sight, Stones, Tactic, swap_sides};
use crate::position::Line;
use crate::{Cell, Description, Game, Move, Turn};

/// The tactics that every game has, before two for each feature that its rules work out.
const GENERAL_TACTICS: [&str; 5] =
    ["wins at once", "loses at once", "changes other cells", "gains on the score", "loses on the score"];
/// A tactic's number must fit in a byte.
const MAX_FEATURES: usize = 32;

/// The features that say something that the cells do not.
fn computed_features(game: &Description) -> Vec<usize> {
    let is_computed = |&feature: &usize| game.features[feature].formula.is_none();
    (0..game.features.len()).filter(is_computed).take(MAX_FEATURES).collect()
}

pub fn tactics(game: &Description) -> Vec<Tactic> {
    let changes = computed_features(game).into_iter().flat_map(|feature| {
        ["raises", "lowers"].map(|verb| format!("{verb} {}", game.features[feature].name))
    });
    let names = GENERAL_TACTICS.map(str::to_owned).into_iter().chain(changes);
    names.map(|name| Tactic { name, family: None }).collect()
}

/// A state with its game's type erased, so that the search over it is compiled only once.
trait AnyState<'a> {
    fn copy(&self) -> Box<dyn AnyState<'a> + 'a>;
    fn turn(&self) -> Turn;
    fn moves(&self, moves: &mut Vec<Move>);
    fn play(&mut self, chosen: Move);
    fn view(&self, cells: &mut [Cell]);
    /// The cell of the mover's view that a move lands on.
    fn landings(&self, seat: usize, moves: &[Move]) -> Vec<Option<usize>>;
    /// A seat's lead in what `greedy` wants, and then these features.
    fn measures(&self, seat: usize, features: &[usize]) -> Vec<f64>;
    fn margin(&self) -> f64;
}

struct Typed<'a, G: Game> {
    game: &'a G,
    state: G::State,
}

impl<'a, G: Game> AnyState<'a> for Typed<'a, G> {
    fn copy(&self) -> Box<dyn AnyState<'a> + 'a> {
        Box::new(Self { game: self.game, state: self.state.clone() })
    }

    fn turn(&self) -> Turn {
        self.game.turn(&self.state)
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        self.game.sensible_moves(&self.state, moves);
    }

    fn play(&mut self, chosen: Move) {
        self.game.play(&mut self.state, chosen);
    }

    fn view(&self, cells: &mut [Cell]) {
        self.game.view(&self.state, 0, cells);
    }

    fn landings(&self, seat: usize, moves: &[Move]) -> Vec<Option<usize>> {
        let before = crate::walk::view(self.game, &self.state, seat);
        let mut after = Vec::new();
        let landing =
            |&chosen: &Move| crate::landing(self.game, &self.state, (seat, chosen), &before, &mut after);
        moves.iter().map(landing).collect()
    }

    fn measures(&self, seat: usize, features: &[usize]) -> Vec<f64> {
        let mut measures = vec![crate::lead(&self.game.standing(&self.state)[..2], seat)];
        if !features.is_empty() {
            self.game.features(&self.state, seat, features, &mut measures);
        }
        measures
    }

    fn margin(&self) -> f64 {
        self.game.margin(&self.state, 0)
    }
}

struct Erased<'a>(Box<dyn AnyState<'a> + 'a>);

impl Clone for Erased<'_> {
    fn clone(&self) -> Self {
        Self(self.0.copy())
    }
}

#[derive(Clone)]
pub struct Viewed<'a> {
    game: &'a Description,
    lattice: &'a Lattice,
    state: Erased<'a>,
    mover: Option<usize>,
    /// The first seat's view, and room for the next.
    cells: [Vec<Cell>; 2],
    colours: Vec<u8>,
    room: usize,
    /// The sensible moves, and the point of each.
    moves: Vec<Move>,
    points: Vec<u16>,
    is_open: Vec<bool>,
    /// Whether there is a move for each empty point.
    is_all_open: bool,
    keeps_order: bool,
    /// For each seat, the points that have been played since it last looked, unless it must look at all.
    unseen: [Option<Vec<u16>>; 2],
    last_points: [usize; 2],
}

impl<'a> Viewed<'a> {
    /// The board of a state, which is the end of `line`.
    pub fn new<G: Game>(game: &'a G, state: &G::State, line: &Line, lattice: &'a Lattice) -> Self {
        let about = game.description();
        let mut board = Self {
            game: about,
            lattice,
            state: Erased(Box::new(Typed { game, state: state.clone() })),
            mover: None,
            cells: [vec![-1; about.cells.len()], vec![0; about.cells.len()]],
            colours: vec![OFF_BOARD; lattice.points],
            room: 0,
            moves: Vec::new(),
            points: Vec::new(),
            is_open: vec![false; lattice.points],
            is_all_open: false,
            keeps_order: true,
            unseen: [None, None],
            last_points: last_points(game, line, lattice),
        };
        board.look();
        board.find_points();
        board
    }

    /// Reads the state's turn, moves and cells. Returns how many cells of the board have changed.
    fn look(&mut self) -> usize {
        self.mover = if let Turn::Seat(seat) = self.state.0.turn() { Some(seat) } else { None };
        self.moves.clear();
        if self.mover.is_some() {
            self.state.0.moves(&mut self.moves);
        }
        self.cells.swap(0, 1);
        let [now, before] = &mut self.cells;
        self.state.0.view(now);
        let kinds = self.game.contents.kinds.max(1) as Cell;
        let mut changes = 0;
        for (cell, &point) in self.lattice.point_of[0].iter().enumerate() {
            if now[cell] != before[cell] && self.game.topology.is_used(cell) {
                let colour = &mut self.colours[usize::from(point)];
                self.room -= usize::from(*colour == EMPTY);
                *colour = ((now[cell] + kinds - 1) / kinds).clamp(0, OFF_BOARD.into()) as u8;
                self.room += usize::from(*colour == EMPTY);
                changes += 1;
            }
        }
        changes
    }

    /// Finds the point of each move by playing it.
    fn find_points(&mut self) {
        self.unseen = [None, None];
        self.points.clear();
        self.is_open.fill(false);
        let Some(seat) = self.mover else { return };
        for cell in self.state.0.landings(seat, &self.moves) {
            let point = cell.and_then(|cell| self.lattice.point_of[seat].get(cell)).map_or(0, |&point| point);
            self.points.push(point);
            self.is_open[usize::from(point)] = true;
        }
        self.is_open[NOWHERE] = false;
        self.is_all_open =
            self.colours.iter().zip(&self.is_open).all(|(&colour, &is_open)| is_open == (colour == EMPTY));
    }

    fn play_at(&mut self, index: usize) {
        let Some(&chosen) = self.moves.get(index) else {
            // The rules have broken, and whoever asked will hear of it.
            self.mover = None;
            return;
        };
        let point = self.points.remove(index);
        self.state.0.play(chosen);
        self.last_points = [point.into(), self.last_points[0]];
        let changes = self.look();
        let has_landed = self.colours[usize::from(point)] != EMPTY;
        self.keeps_order &= has_landed;
        let is_as_guessed =
            changes == 1 && usize::from(point) != NOWHERE && self.points.len() == self.moves.len();
        if self.keeps_order && self.is_all_open && is_as_guessed {
            self.is_open[usize::from(point)] = false;
            self.unseen.iter_mut().flatten().for_each(|unseen| unseen.push(point));
        } else {
            self.find_points();
        }
    }
}

/// The points of the last two moves of a line.
fn last_points<G: Game>(game: &G, line: &Line, lattice: &Lattice) -> [usize; 2] {
    let (earlier, latest) = line.moves.split_at(line.moves.len().saturating_sub(2));
    let mut points = [NOWHERE; 2];
    let Ok(mut state) = (Line { setup: line.setup.clone(), moves: earlier.to_vec() }).state(game) else {
        return points;
    };
    for &chosen in latest {
        if let (Turn::Seat(seat), false) = (game.turn(&state), game.is_edit(chosen)) {
            let before = crate::walk::view(game, &state, seat);
            let cell = crate::landing(game, &state, (seat, chosen), &before, &mut Vec::new());
            let point = cell.and_then(|cell| lattice.point_of[seat].get(cell));
            points = [point.map_or(NOWHERE, |&point| point.into()), points[0]];
        }
        game.play(&mut state, chosen);
    }
    points
}

impl Stones for Viewed<'_> {
    fn mover(&self) -> Option<usize> {
        self.mover
    }

    fn colour(&self, point: usize) -> u8 {
        self.colours[point]
    }

    fn room(&self) -> usize {
        self.room
    }

    fn last_points(&self) -> [usize; 2] {
        self.last_points
    }

    fn refresh(&mut self, mut report: impl FnMut(usize, Sight)) {
        let seat = self.mover.unwrap_or(0);
        let mut look_at = |&point: &u16| report(point.into(), self.sight(point.into()));
        match &self.unseen[seat] {
            Some(played) => {
                for &point in played {
                    self.lattice.surroundings[seat][usize::from(point)][..8].iter().for_each(&mut look_at);
                }
            }
            None => self.lattice.point_of[0].iter().for_each(look_at),
        }
        self.unseen[seat].get_or_insert_default().clear();
    }

    #[inline]
    fn sight(&self, point: usize) -> Sight {
        let seat = self.mover.unwrap_or(0);
        let around = self.lattice.surroundings[seat][point][..8].iter().rev();
        let shape = around.fold(0, |shape, &near| shape << 2 | u32::from(self.colours[usize::from(near)]));
        let shape = if seat == 0 { shape } else { swap_sides(shape) };
        Sight { is_open: self.is_open[point], shape, tactics: [0; 4] }
    }

    fn choices(&self, choices: &mut Vec<Choice>) {
        choices.extend(self.moves.iter().zip(&self.points).map(|(&chosen, &point)| Choice { chosen, point }));
    }

    fn consequences(&self, choice: Choice, mut report: impl FnMut(u8)) {
        let Some(seat) = self.mover.filter(|_| self.game.tactics.is_empty()) else { return };
        let mut next = self.state.0.copy();
        next.play(choice.chosen);
        if next.turn() == Turn::Over {
            match if seat == 0 { next.margin() } else { -next.margin() } {
                margin if margin > 0.0 => report(1),
                margin if margin < 0.0 => report(2),
                _ => {}
            }
            return;
        }
        let mut cells = vec![0; self.cells[0].len()];
        next.view(&mut cells);
        let board = cells.iter().zip(&self.cells[0]).take(self.lattice.grid.cells());
        if board.filter(|(after, before)| after != before).count() > 1 {
            report(3);
        }
        let features = computed_features(self.game);
        let after = next.measures(seat, &features);
        for ((after, before), tactic) in
            after.iter().zip(self.state.0.measures(seat, &features)).zip((4..).step_by(2))
        {
            if *after != before {
                report(tactic + u8::from(*after < before));
            }
        }
    }

    fn play(&mut self, choice: Choice) {
        self.play_at(self.moves.iter().position(|&chosen| chosen == choice.chosen).unwrap_or(0));
    }

    fn place(&mut self, point: usize, random_bits: u32) {
        let start = ((u64::from(random_bits) * self.points.len() as u64) >> 32) as usize;
        let is_there = |&index: &usize| usize::from(self.points[index]) == point;
        self.play_at((start..self.points.len()).chain(0..start).find(is_there).unwrap_or(start));
    }

    fn lead(&self) -> f32 {
        // A game that has reached its cap is a draw.
        if self.mover.is_some() { 0.0 } else { self.state.0.margin() as f32 }
    }

    fn owners(&self, mut report: impl FnMut(usize, u8)) {
        self.lattice.point_of[0]
            .iter()
            .for_each(|&point| report(point.into(), self.colours[usize::from(point)]));
    }
}
