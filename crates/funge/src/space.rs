//! Where code lies: a dense box with a fence around it, or all of Funge-space.

use std::collections::HashMap;

use crate::{BLANK, Cell, Halt, MOST_DIMENSIONS, Vector, add};

/// A box, with both corners inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub least: Vector,
    pub greatest: Vector,
}

impl Bounds {
    /// The smallest box around some positions, or the origin when there are none.
    pub fn around(positions: impl Iterator<Item = Vector>) -> Self {
        positions.map(|at| Self { least: at, greatest: at }).reduce(Self::union).unwrap_or_default()
    }

    fn union(self, other: Self) -> Self {
        Self {
            least: std::array::from_fn(|axis| self.least[axis].min(other.least[axis])),
            greatest: std::array::from_fn(|axis| self.greatest[axis].max(other.greatest[axis])),
        }
    }

    #[inline(always)]
    pub fn contains(&self, at: Vector) -> bool {
        let is_inside = |axis: usize| (at[axis] >= self.least[axis]) & (at[axis] <= self.greatest[axis]);
        is_inside(0) & is_inside(1) & is_inside(2) & is_inside(3)
    }

    pub fn sides(&self) -> [u64; MOST_DIMENSIONS] {
        std::array::from_fn(|axis| u64::from(self.greatest[axis].abs_diff(self.least[axis])) + 1)
    }

    pub fn volume(&self) -> u64 {
        self.sides().into_iter().fold(1, u64::saturating_mul)
    }

    /// Every position, with the first axis changing fastest.
    pub fn positions(self) -> impl Iterator<Item = Vector> {
        std::iter::successors(Some(self.least), move |&(mut at)| {
            let axis = (0..MOST_DIMENSIONS).find(|&axis| at[axis] < self.greatest[axis])?;
            at[..axis].copy_from_slice(&self.least[..axis]);
            at[axis] += 1;
            Some(at)
        })
    }

    /// Where `steps` moves of `delta` lead, when a line that leaves the box comes back in at its other end.
    pub fn travel(&self, from: Vector, delta: Vector, steps: i64) -> Vector {
        // The multiples of delta that stay inside.
        let (mut first, mut last) = (i64::MIN, i64::MAX);
        for axis in 0..MOST_DIMENSIONS {
            let [low, high] =
                [self.least, self.greatest].map(|end| i64::from(end[axis]) - i64::from(from[axis]));
            let (low, high) = if delta[axis] < 0 { (-high, -low) } else { (low, high) };
            let (low, high) = match i64::from(delta[axis]).abs() {
                0 if low <= 0 && high >= 0 => continue,
                0 => return from,
                1 => (low, high),
                stride => (-(-low).div_euclid(stride), high.div_euclid(stride)),
            };
            (first, last) = (first.max(low), last.min(high));
        }
        if first > last || first == i64::MIN {
            return from;
        }
        let multiple = match steps {
            _ if (first..=last).contains(&steps) => steps,
            1 => first,
            _ => first + (steps - first).rem_euclid(last - first + 1),
        };
        std::array::from_fn(|axis| (i64::from(from[axis]) + multiple * i64::from(delta[axis])) as Cell)
    }
}

pub trait Space {
    fn get(&self, at: Vector) -> Cell;

    fn put(&mut self, at: Vector, value: Cell) -> Result<(), Halt>;

    /// Where pointers wrap. Everything outside is blank.
    fn bounds(&self) -> &Bounds;

    /// The smallest box around all that is not blank, and how many cells were looked at to find it.
    fn occupied(&self) -> (Bounds, u64);

    /// About how much memory it takes, in cells.
    fn footprint(&self) -> usize;

    /// What is at a position, if that is quick to tell and the position is within the bounds.
    fn peek(&self, at: Vector) -> Option<Cell>;

    /// Moves one step, and returns what is there.
    #[inline(always)]
    fn advance(&self, position: &mut Vector, delta: Vector) -> Cell {
        let next = add(*position, delta);
        if let Some(cell) = self.peek(next) {
            *position = next;
            return cell;
        }
        *position = self.bounds().travel(*position, delta, 1);
        self.get(*position)
    }

    /// The dense box that holds all of space, if one does.
    fn block(&mut self) -> Option<&mut Fenced>;
}

const NO_CROSSINGS: [(u32, i32); 64] = [(u32::MAX, 0); 64];

/// A dense box. Reading outside it gives a blank, and writing there halts the machine.
#[derive(Clone, Debug)]
pub struct Fenced {
    pub(crate) bounds: Bounds,
    pub(crate) sides: [u32; MOST_DIMENSIONS],
    pub(crate) strides: Vector,
    pub(crate) cells: Vec<Cell>,
    /// Where recent runs of blanks ended, by their first cell and direction.
    pub(crate) crossings: [(u32, i32); 64],
    pub(crate) has_crossings: bool,
}

impl Fenced {
    pub fn new(bounds: Bounds) -> Self {
        let sides = bounds.sides();
        let strides = std::array::from_fn(|axis| sides[..axis].iter().product::<u64>() as Cell);
        Self {
            bounds,
            sides: sides.map(|side| side as u32),
            strides,
            crossings: NO_CROSSINGS,
            has_crossings: false,
            cells: vec![BLANK; bounds.volume() as usize],
        }
    }

    #[inline(always)]
    fn index(&self, at: Vector) -> usize {
        let along = |axis: usize| (at[axis] - self.bounds.least[axis]) * self.strides[axis];
        (along(0) + along(1) + along(2) + along(3)) as usize
    }

    #[inline(always)]
    pub(crate) fn locate(&self, at: Vector) -> Option<usize> {
        let mut index = 0;
        for axis in (0..MOST_DIMENSIONS).rev() {
            let along = at[axis].wrapping_sub(self.bounds.least[axis]) as u32;
            if along >= self.sides[axis] {
                return None;
            }
            index = index * self.sides[axis] + along;
        }
        Some(index as usize)
    }

    /// Writes along a row from a position inside the fence, as far as the values or the row go.
    #[inline]
    pub fn write_row(&mut self, from: Vector, values: impl IntoIterator<Item = Cell>) {
        let (first, mut was_blank) = (self.index(from), false);
        for (cell, value) in
            self.cells[first..=first + (self.bounds.greatest[0] - from[0]) as usize].iter_mut().zip(values)
        {
            was_blank |= std::mem::replace(cell, value) == BLANK;
        }
        if was_blank {
            self.forget_crossings();
        }
    }

    #[inline(always)]
    fn forget_crossings(&mut self) {
        if std::mem::take(&mut self.has_crossings) {
            self.crossings = NO_CROSSINGS;
        }
    }

    fn filled(&self) -> impl Iterator<Item = Vector> {
        self.bounds.positions().zip(&self.cells).filter(|&(_, &cell)| cell != BLANK).map(|(at, _)| at)
    }
}

impl Space for Fenced {
    #[inline(always)]
    fn get(&self, at: Vector) -> Cell {
        self.peek(at).unwrap_or(BLANK)
    }

    #[inline(always)]
    fn peek(&self, at: Vector) -> Option<Cell> {
        self.locate(at).map(|index| self.cells[index])
    }

    #[inline(always)]
    fn put(&mut self, at: Vector, value: Cell) -> Result<(), Halt> {
        let index = self.locate(at).ok_or(Halt::Trespass)?;
        if std::mem::replace(&mut self.cells[index], value) == BLANK {
            self.forget_crossings();
        }
        Ok(())
    }

    #[inline(always)]
    fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    /// The fence, which spares a scan.
    fn occupied(&self) -> (Bounds, u64) {
        (self.bounds, 0)
    }

    fn footprint(&self) -> usize {
        self.cells.len()
    }

    #[inline(always)]
    fn block(&mut self) -> Option<&mut Fenced> {
        Some(self)
    }
}

/// All of Funge-space: dense where the source lies, and sparse elsewhere.
#[derive(Clone, Debug)]
pub struct Unbounded {
    near: Fenced,
    far: HashMap<Vector, Cell>,
    bounds: Bounds,
}

impl Unbounded {
    /// A source that is sparser than this is not stored densely.
    const LARGEST_BOX: u64 = 1 << 22;

    pub fn new(source: &[(Vector, Cell)]) -> Self {
        let bounds = Bounds::around(source.iter().map(|&(at, _)| at).chain([Vector::default()]));
        let near = Fenced::new(if bounds.volume() <= Self::LARGEST_BOX { bounds } else { Bounds::default() });
        let mut space = Self { near, far: HashMap::new(), bounds };
        source.iter().for_each(|&(at, value)| space.write(at, value));
        space
    }

    #[inline(always)]
    fn write(&mut self, at: Vector, value: Cell) {
        if self.near.put(at, value).is_ok() {
        } else if value == BLANK {
            self.far.remove(&at);
        } else {
            self.far.insert(at, value);
            self.bounds = self.bounds.union(Bounds { least: at, greatest: at });
        }
    }

    #[cold]
    fn get_far(&self, at: Vector) -> Cell {
        self.far.get(&at).copied().unwrap_or(BLANK)
    }
}

impl Space for Unbounded {
    #[inline(always)]
    fn get(&self, at: Vector) -> Cell {
        self.peek(at).unwrap_or_else(|| self.get_far(at))
    }

    #[inline(always)]
    fn put(&mut self, at: Vector, value: Cell) -> Result<(), Halt> {
        self.write(at, value);
        Ok(())
    }

    #[inline(always)]
    fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    fn occupied(&self) -> (Bounds, u64) {
        let looked_at = self.near.cells.len() + self.far.capacity();
        (Bounds::around(self.near.filled().chain(self.far.keys().copied())), looked_at as u64)
    }

    fn footprint(&self) -> usize {
        self.near.cells.len() + 8 * self.far.len()
    }

    #[inline(always)]
    fn peek(&self, at: Vector) -> Option<Cell> {
        self.near.peek(at)
    }

    #[inline(always)]
    fn block(&mut self) -> Option<&mut Fenced> {
        Some(&mut self.near).filter(|_| self.far.is_empty())
    }
}
