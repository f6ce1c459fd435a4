//! What a program may ask about a position: Board, ChainMap, Field and Log. Each is worked out when it is first read.

use std::cell::OnceCell;

use games::{Cell, Description, Grid};

use super::locals::{Color, Coor};

pub const SIDES: [Coor; 4] = [Coor(0, -1), Coor(-1, 0), Coor(1, 0), Coor(0, 1)];
pub const DIAGONALS: [Coor; 4] = [Coor(-1, -1), Coor(1, -1), Coor(-1, 1), Coor(1, 1)];
/// How far charge spreads.
const FIELD_SWEEPS: usize = 4;

/// What the globals need to know of a game.
#[derive(Clone, Copy)]
pub struct Geometry {
    /// Of no size where the game has no grid.
    pub grid: Grid,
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

/// Connected stones of one colour, or a connected empty region.
#[derive(Default)]
pub struct Chain {
    /// Its stretch of the map's points: the stones, and then the liberties.
    first: usize,
    pub size: usize,
    pub liberties: usize,
    /// The colours that touch it.
    pub borders: u8,
}

pub struct ChainMap {
    chain_of: Vec<u16>,
    chains: Vec<Chain>,
    points: Vec<Coor>,
}

pub struct Globals<'a> {
    pub geometry: Geometry,
    cells: &'a [Cell],
    /// The numbers that a game without a grid offers.
    pub inputs: &'a [f32],
    history: &'a dyn Fn() -> Vec<Option<usize>>,
    chain_map: OnceCell<ChainMap>,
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
            chain_map: OnceCell::new(),
            field: OnceCell::new(),
            log: OnceCell::new(),
        }
    }

    #[inline]
    pub fn cell(&self, Coor(x, y): Coor) -> Option<usize> {
        let (Grid { width, height }, x, y) = (self.geometry.grid, usize::from(x as u8), usize::from(y as u8));
        (x < width && y < height).then_some(y * width + x)
    }

    pub fn far_corner(&self) -> Coor {
        Coor(self.geometry.grid.width as i8 - 1, self.geometry.grid.height as i8 - 1)
    }

    /// Nothing, off the board.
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

    fn chain_map(&self) -> &ChainMap {
        self.chain_map.get_or_init(|| {
            let count = self.geometry.grid.cells();
            let mut map = ChainMap {
                chain_of: vec![u16::MAX; count],
                chains: Vec::with_capacity(count),
                points: Vec::with_capacity(3 * count),
            };
            let (mut counted_for, mut liberties) = (vec![u16::MAX; count], Vec::with_capacity(count));
            for seed in 0..count {
                if map.chain_of[seed] != u16::MAX {
                    continue;
                }
                let (id, color) = (map.chains.len() as u16, self.color(self.geometry.coor(seed)));
                let mut chain = Chain { first: map.points.len(), ..Chain::default() };
                map.chain_of[seed] = id;
                map.points.push(self.geometry.coor(seed));
                while let Some(&at) = map.points.get(chain.first + chain.size) {
                    chain.size += 1;
                    for near in SIDES.map(|side| at.plus(side)) {
                        let (Some(cell), Some(there)) = (self.cell(near), self.color(near)) else { continue };
                        if Some(there) != color {
                            chain.borders |= there.flavor();
                            if there == Color::Empty && std::mem::replace(&mut counted_for[cell], id) != id {
                                liberties.push(near);
                            }
                        } else if std::mem::replace(&mut map.chain_of[cell], id) != id {
                            map.points.push(near);
                        }
                    }
                }
                chain.liberties = liberties.len();
                map.points.append(&mut liberties);
                map.chains.push(chain);
            }
            map
        })
    }

    #[inline]
    pub fn chain(&self, at: Coor) -> Option<&Chain> {
        let (cell, map) = (self.cell(at)?, self.chain_map());
        map.chains.get(usize::from(map.chain_of[cell]))
    }

    pub fn stones(&self, chain: &Chain) -> &[Coor] {
        &self.chain_map().points[chain.first..][..chain.size]
    }

    pub fn liberties(&self, chain: &Chain) -> &[Coor] {
        &self.chain_map().points[chain.first + chain.size..][..chain.liberties]
    }

    /// The different chains of one colour that touch a point.
    #[inline]
    pub fn chains_beside(&self, at: Coor, color: Color) -> impl Iterator<Item = &Chain> {
        let chains = SIDES.map(|side| {
            Some(at.plus(side))
                .filter(|&near| self.color(near) == Some(color))
                .and_then(|near| self.chain(near))
        });
        let first_of = move |side: usize| chains[side].map(|chain| chain.first);
        (0..4)
            .filter(move |&side| (0..side).all(|earlier| first_of(earlier) != first_of(side)))
            .filter_map(move |side| chains[side])
    }

    /// The liberties, up to 8, that a stone of this colour would have here. Each neighbour that it takes is one.
    pub fn liberties_after(&self, at: Coor, color: Color) -> i32 {
        let (mut found, mut count) = ([at; 9], 1);
        let is_open = |&near: &Coor| match self.color(near) {
            Some(Color::Empty) => true,
            there => {
                there == Some(color.opposite()) && self.chain(near).is_some_and(|chain| chain.liberties == 1)
            }
        };
        let shared = self.chains_beside(at, color).flat_map(|chain| self.liberties(chain)).copied();
        for liberty in SIDES.map(|side| at.plus(side)).into_iter().filter(is_open).chain(shared) {
            if count == found.len() {
                break;
            }
            if !found[..count].contains(&liberty) {
                found[count] = liberty;
                count += 1;
            }
        }
        count as i32 - 1
    }

    /// Stones are charges of 1 for mine and -1 for theirs, and each empty point takes the mean of its sides.
    pub fn field(&self) -> &[f32] {
        self.field.get_or_init(|| {
            let (Grid { width, height }, stride) = (self.geometry.grid, self.geometry.grid.width + 1);
            let spot = |cell: usize| (cell / width + 1) * stride + cell % width;
            let (mut charges, mut open) =
                (vec![0.0; (height + 2) * stride], vec![0.0; (height + 2) * stride]);
            for (cell, &content) in self.cells[..width * height].iter().enumerate() {
                match content {
                    0 => open[spot(cell)] = 0.25,
                    _ => charges[spot(cell)] = if content > self.geometry.kinds { -1.0 } else { 1.0 },
                }
            }
            let (mut now, mut next) = (charges.clone(), charges.clone());
            for _ in 0..FIELD_SWEEPS {
                for at in stride..(height + 1) * stride {
                    next[at] = charges[at]
                        + open[at] * (now[at - stride] + now[at - 1] + now[at + 1] + now[at + stride]);
                }
                std::mem::swap(&mut now, &mut next);
            }
            (0..width * height).map(|cell| now[spot(cell)]).collect()
        })
    }

    #[inline]
    pub fn charge(&self, at: Coor) -> f32 {
        self.cell(at).map_or(0.0, |cell| self.field()[cell])
    }

    pub fn log(&self) -> &[Option<usize>] {
        self.log.get_or_init(self.history)
    }

    /// The move this many before the last.
    pub fn earlier_move(&self, back: usize) -> Coor {
        self.log()
            .iter()
            .rev()
            .nth(back)
            .copied()
            .flatten()
            .map_or(Coor::NOWHERE, |cell| self.geometry.coor(cell))
    }
}
