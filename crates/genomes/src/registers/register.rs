//! A register, which holds one value of each of eight types. Their names are those that the functions' names use.

/// A list drops whatever is added beyond this many.
pub const MAX_LIST_LENGTH: usize = 64;

/// Sets of a register's fields, one bit each.
pub type Fields = u16;
pub const BOOL: Fields = 1;
pub const COOR: Fields = 2;
pub const COLOR: Fields = 4;
pub const FLAVOR: Fields = 8;
pub const FLOAT: Fields = 16;
pub const INT: Fields = 32;
pub const LIST: Fields = 64;
pub const RECT: Fields = 128;
pub const ALL: Fields = 255;

/// The same fields of an atom's second register.
pub const fn other(fields: Fields) -> Fields {
    fields << 8
}

/// The inverse of [`other`]: those of an atom's fields that are its second register's.
pub const fn of_other(fields: Fields) -> Fields {
    fields >> 8
}

/// A column and a row from the top left. It may be off the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coor(pub i8, pub i8);

impl Coor {
    pub const NOWHERE: Self = Self(-9, -9);

    pub fn plus(self, Self(x, y): Self) -> Self {
        Self(self.0.saturating_add(x), self.1.saturating_add(y))
    }

    pub fn minus(self, Self(x, y): Self) -> Self {
        Self(self.0.saturating_sub(x), self.1.saturating_sub(y))
    }

    /// The Manhattan distance.
    pub fn distance(self, other: Self) -> i32 {
        i32::from(self.0.abs_diff(other.0)) + i32::from(self.1.abs_diff(other.1))
    }
}

/// Programs see the board as mine and theirs, so that one program plays both colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Color {
    #[default]
    Empty,
    Mine,
    Theirs,
}

impl Color {
    /// The flavor that holds only this colour.
    pub fn flavor(self) -> u8 {
        1 << self as u8
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Empty => Self::Empty,
            Self::Mine => Self::Theirs,
            Self::Theirs => Self::Mine,
        }
    }
}

/// Two opposite corners. As a matrix, each is a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect(pub Coor, pub Coor);

impl Rect {
    pub fn around(centre: Coor, reach: i8) -> Self {
        Self(centre.minus(Coor(reach, reach)), centre.plus(Coor(reach, reach)))
    }

    pub fn least(self) -> Coor {
        Coor(self.0.0.min(self.1.0), self.0.1.min(self.1.1))
    }

    pub fn greatest(self) -> Coor {
        Coor(self.0.0.max(self.1.0), self.0.1.max(self.1.1))
    }

    pub fn contains(self, at: Coor) -> bool {
        (self.least().0..=self.greatest().0).contains(&at.0)
            && (self.least().1..=self.greatest().1).contains(&at.1)
    }

    pub fn including(self, at: Coor) -> Self {
        Self(Self(self.least(), at).least(), Self(self.greatest(), at).greatest())
    }
}

/// A list of points, kept in place so that a register is copied without an allocation.
#[derive(Clone, Copy)]
pub struct List {
    length: u8,
    items: [Coor; MAX_LIST_LENGTH],
}

impl Default for List {
    fn default() -> Self {
        Self { length: 0, items: [Coor::default(); MAX_LIST_LENGTH] }
    }
}

impl List {
    pub fn push(&mut self, at: Coor) {
        if let Some(slot) = self.items.get_mut(usize::from(self.length)) {
            *slot = at;
            self.length += 1;
        }
    }
}

impl std::ops::Deref for List {
    type Target = [Coor];

    fn deref(&self) -> &[Coor] {
        &self.items[..self.length.into()]
    }
}

impl FromIterator<Coor> for List {
    fn from_iter<I: IntoIterator<Item = Coor>>(items: I) -> Self {
        let mut list = Self::default();
        // `for_each` runs nested iterators as nested loops, which a `for` would not.
        items.into_iter().take(MAX_LIST_LENGTH).for_each(|at| list.push(at));
        list
    }
}

impl std::fmt::Debug for List {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(f)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Register {
    pub bool: bool,
    pub coor: Coor,
    pub color: Color,
    /// A set of colours.
    pub flavor: u8,
    pub float: f32,
    pub int: i32,
    pub list: List,
    pub rect: Rect,
}

impl Register {
    /// Makes it what a run begins with. The list's items, which are most of it, need not be written.
    #[inline(always)]
    pub fn reset(&mut self, start: Coor) {
        (self.bool, self.color, self.flavor, self.float, self.int) = Default::default();
        self.coor = start;
        self.list.length = 0;
        self.rect = Rect::around(start, 1);
    }
}
