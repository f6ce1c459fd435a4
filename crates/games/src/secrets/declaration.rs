//! What a rules file with secrets says of its cells. A game in Rust leaves all of it empty.

use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// The names of the kinds of card.
    pub cards: Vec<String>,
    /// The cells of a view that only the viewer is shown.
    pub private: Vec<usize>,
    /// The counts of a view, as people read them.
    pub listings: Vec<Listing>,
}

/// The cells that show one count of one owner.
#[derive(Clone, Debug)]
pub struct Listing {
    pub name: String,
    /// How many seats after the viewer its owner sits, if it has one.
    pub owner: Option<usize>,
    pub cells: Range<usize>,
    pub form: Form,
    /// Whether it is meant to tell something of a hidden move as that is made.
    pub reveals: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Numbers, in rows this long.
    Numbers(usize),
    /// A flag for each place of a list.
    Index,
    /// How many there are of each kind of card.
    Cards,
}
