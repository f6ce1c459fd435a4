//! What a program may ask about a position: Board, ChainMap, Field and Log. Each is worked out when it is first read.

use std::cell::OnceCell;

use games::{Cell, Description, Grid};

use super::chains::{Chain, ChainMap};
use super::goban::{EMPTY, Goban};
use super::register::{Color, Coor};

pub const DIAGONALS: [Coor; 4] = [Coor(-1, -1), Coor(1, -1), Coor(-1, 1), Coor(1, 1)];
/// How far charge spreads.
const FIELD_SWEEPS: usize = 4;

/// What the globals need to know of a game.
#[derive(Clone, Copy)]
pub struct Geometry {
    /// The game's grid, which has no cells if the game has none.
    pub grid: Grid,
    /// How many kinds of piece each seat has.
    kinds: Cell,
}

impl Geometry {
    pub fn of(game: &Description) -> Self {
        Self {
            grid: game.grid().unwrap_or(Grid { width: 0, height: 0 }),
            kinds: game.contents.kinds.max(1) as Cell,
        }
    }

    pub fn coor(self, cell: usize) -> Coor {
        let width = self.grid.width.max(1);
        Coor((cell % width) as i8, (cell / width) as i8)
    }
}

/// A number for each empty point of the board, such as how many hanes a move there makes.
pub struct Measure {
    /// The words for it within a function's name.
    pub name: String,
    pub family: &'static str,
    /// Its place among all measures, which is below [`MAX_MEASURES`].
    pub index: usize,
    /// Works out its value at each point of the goban.
    pub map: Box<Mapper>,
}

type Mapper = dyn Fn(&Globals<'_>) -> Vec<i8> + Send + Sync;

const MAX_MEASURES: usize = 96;

pub struct Globals<'a> {
    geometry: Geometry,
    cells: &'a [Cell],
    /// The numbers that a game without a grid offers.
    inputs: &'a [f32],
    /// Gives the cell of each move so far.
    history: &'a dyn Fn() -> Vec<Option<usize>>,
    goban: OnceCell<Goban>,
    chain_map: OnceCell<ChainMap>,
    maps: OnceCell<Box<[OnceCell<Vec<i8>>; MAX_MEASURES]>>,
    field: OnceCell<Vec<f32>>,
    log: OnceCell<Vec<Option<usize>>>,
}

impl<'a> Globals<'a> {
    pub fn new(
        geometry: Geometry,
        cells: &'a [Cell],
        inputs: &'a [f32],
        history: &'a dyn Fn() -> Vec<Option<usize>>,
    ) -> Self {
        Self {
            geometry,
            cells,
            inputs,
            history,
            goban: OnceCell::new(),
            chain_map: OnceCell::new(),
            maps: OnceCell::new(),
            field: OnceCell::new(),
            log: OnceCell::new(),
        }
    }

    /// The input with this index, modulo their number, or 0 if there are none.
    #[inline]
    pub fn input(&self, index: usize) -> f32 {
        self.inputs.get(index % self.inputs.len().max(1)).copied().unwrap_or(0.0)
    }

    /// The cell at a point, if that is on the board.
    #[inline]
    pub fn cell(&self, Coor(x, y): Coor) -> Option<usize> {
        let Grid { width, height } = self.geometry.grid;
        // A negative coordinate becomes one that is too large.
        let x = usize::from(x as u8);
        let y = usize::from(y as u8);
        (x < width && y < height).then_some(y * width + x)
    }

    pub fn far_corner(&self) -> Coor {
        Coor(self.geometry.grid.width as i8 - 1, self.geometry.grid.height as i8 - 1)
    }

    /// The colour at a point, if that is on the board.
    #[inline]
    pub fn color(&self, at: Coor) -> Option<Color> {
        self.cell(at).map(|cell| {
            let content = self.cells[cell];
            [Color::Empty, Color::Mine, Color::Theirs]
                [usize::from(content > 0) + usize::from(content > self.geometry.kinds)]
        })
    }

    #[inline]
    pub fn has_flavor(&self, at: Coor, flavor: u8) -> bool {
        self.color(at).is_some_and(|color| color.flavor() & flavor != 0)
    }

    #[inline]
    pub fn count_around(&self, at: Coor, offsets: [Coor; 4], color: Color) -> i32 {
        offsets.iter().map(|&offset| i32::from(self.color(at.plus(offset)) == Some(color))).sum()
    }

    /// The line of a point, from 1 at the edge.
    #[inline]
    pub fn line(&self, at: Coor) -> i32 {
        let Coor(right, down) = self.far_corner().minus(at);
        i32::from(at.0.min(at.1).min(right).min(down)) + 1
    }

    #[inline]
    pub fn goban(&self) -> &Goban {
        self.goban.get_or_init(|| Goban::new(self.geometry.grid, self.cells, self.geometry.kinds))
    }

    #[inline]
    pub fn chain_map(&self) -> &ChainMap {
        self.chain_map.get_or_init(|| ChainMap::new(self.goban()))
    }

    /// A measure's value at each point of the goban.
    pub fn map(&self, measure: &Measure) -> &[i8] {
        let maps = self.maps.get_or_init(|| Box::new([const { OnceCell::new() }; MAX_MEASURES]));
        maps[measure.index].get_or_init(|| (measure.map)(self))
    }

    /// The chain at a point, if that is on the board.
    #[inline]
    pub fn chain(&self, at: Coor) -> Option<&Chain> {
        self.cell(at).map(|_| self.chain_map().at(self.goban().point(at)))
    }

    pub fn stones(&self, chain: &Chain) -> &[Coor] {
        self.chain_map().stones(chain)
    }

    pub fn liberties(&self, chain: &Chain) -> &[Coor] {
        self.chain_map().liberties(chain)
    }

    /// The goban's point for a place that may be off the board. Places that touch none of the board have a corner of
    /// the margin, which touches none either.
    #[inline]
    fn point_near(&self, at: Coor) -> usize {
        let (goban, beyond) = (self.goban(), self.far_corner().plus(Coor(1, 1)));
        let is_near = (-1..=beyond.0).contains(&at.0) && (-1..=beyond.1).contains(&at.1);
        goban.point(Coor(0, 0)).wrapping_add_signed(goban.step(if is_near { at } else { Coor(-1, -1) }))
    }

    /// The different chains of one colour that touch a point.
    #[inline]
    pub fn chains_beside(&self, at: Coor, color: Color) -> impl Iterator<Item = &Chain> {
        self.chain_map().beside(self.goban(), self.point_near(at), color as u8)
    }

    /// The liberties, up to 8, that a stone of this colour would have here. Each neighbour that it takes is one.
    pub fn liberties_after(&self, at: Coor, color: Color) -> i32 {
        const MOST: usize = 8;
        let (goban, chains, point) = (self.goban(), self.chain_map(), self.point_near(at));
        // The point itself fills the list at first, so that it is not counted as a liberty of the chains that it joins.
        let mut found = [point as u32; MOST + 1];
        let mut count = 0;
        for near in goban.sides(point) {
            let there = goban.points[near];
            if there == EMPTY || there == color.opposite() as u8 && chains.at(near).liberties == 1 {
                found[count] = near as u32;
                count += 1;
            }
        }
        for chain in chains.beside(goban, point, color as u8) {
            if chain.liberties > MOST {
                return MOST as i32;
            }
            for &liberty in chains.liberties(chain) {
                let liberty = goban.point(liberty) as u32;
                if count < MOST && !found.contains(&liberty) {
                    found[count] = liberty;
                    count += 1;
                }
            }
        }
        count as i32
    }

    /// The influence at each cell.
    pub fn field(&self) -> &[f32] {
        self.field.get_or_init(|| self.spread_charges())
    }

    /// Jacobi relaxation. Stones are charges of 1 for mine and -1 for theirs, and each empty point takes the mean of
    /// its sides.
    fn spread_charges(&self) -> Vec<f32> {
        let Grid { width, height } = self.geometry.grid;
        // A border of zeros goes round the board, so that the sweeps need no tests.
        let stride = width + 1;
        let spot = |cell: usize| (cell / width + 1) * stride + cell % width;
        let mut charges = vec![0.0; (height + 2) * stride];
        let mut side_weights = vec![0.0; (height + 2) * stride];
        for (cell, &content) in self.cells[..width * height].iter().enumerate() {
            if content == 0 {
                side_weights[spot(cell)] = 0.25;
            } else {
                charges[spot(cell)] = if content > self.geometry.kinds { -1.0 } else { 1.0 };
            }
        }
        let mut now = charges.clone();
        let mut next = charges.clone();
        for _ in 0..FIELD_SWEEPS {
            for at in stride..(height + 1) * stride {
                let sides = now[at - stride] + now[at - 1] + now[at + 1] + now[at + stride];
                next[at] = charges[at] + side_weights[at] * sides;
            }
            std::mem::swap(&mut now, &mut next);
        }
        (0..width * height).map(|cell| now[spot(cell)]).collect()
    }

    /// The field at a point, which is 0 off the board.
    #[inline]
    pub fn charge(&self, at: Coor) -> f32 {
        self.cell(at).map_or(0.0, |cell| self.field()[cell])
    }

    pub fn log(&self) -> &[Option<usize>] {
        self.log.get_or_init(self.history)
    }

    /// The move this many before the last.
    pub fn earlier_move(&self, back: usize) -> Coor {
        match self.log().iter().rev().nth(back) {
            Some(&Some(cell)) => self.geometry.coor(cell),
            _ => Coor::NOWHERE,
        }
    }
}
