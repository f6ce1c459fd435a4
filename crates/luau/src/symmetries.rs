//! The permutations of a view's cells that the declared symmetries stand for.

use base::{Error, Result, names, refuse, under};
use games::{Description, Grid};

use crate::declaration::{Declaration, Permutations, Symmetry};
use crate::topology::find_all;

/// Every symmetry costs time in `check` and a placing of every tuple.
const MAX_SYMMETRIES: usize = 120;

/// The cells of a view that come from one entry of the state.
pub struct Part {
    /// `board`, or the name of a count.
    pub name: String,
    /// Where each seat's copy of it begins. There is one, unless it is `per_seat`.
    pub firsts: Vec<usize>,
    pub length: usize,
    /// How it is laid out, if it turns with the board.
    pub grid: Option<Grid>,
}

impl Part {
    /// Moves the part's cells, within a permutation of the whole view, as `places` moves its places.
    fn apply(&self, places: &[usize], permutation: &mut [usize]) {
        for &first in &self.firsts {
            for (place, &to) in places.iter().enumerate() {
                permutation[first + place] = first + to;
            }
        }
    }
}

/// Sets the game's symmetries, and turns the second seat's view as the board says.
pub fn add(game: &mut Description, declared: &Declaration, parts: &[Part]) -> Result<()> {
    let mut generators = Vec::new();
    if let Some(board) = &declared.board {
        for &symmetry in &board.symmetries {
            generators.extend(named(symmetry, parts, game).map_err(under("board.symmetries"))?);
        }
        if let Some(turned) = board.second_seat_sees {
            turn_second_view(game, turned, parts).map_err(under("board.second_seat_sees"))?;
        }
    }
    for (symmetry, number) in declared.symmetries.iter().zip(1..) {
        generators.push(written_out(symmetry, parts, game).map_err(under(&format!("symmetries.{number}")))?);
    }
    game.symmetries = group(&generators, game.cells.len()).map_err(under("symmetries"))?;
    Ok(())
}

fn turn_second_view(game: &mut Description, turned: Symmetry, parts: &[Part]) -> Result<()> {
    if game.seats.len() != 2 || turned == Symmetry::All {
        refuse!("name one way to turn the board, in a game for two seats");
    }
    let permutation = named(turned, parts, game)?.concat();
    game.sources[1] = permutation.iter().map(|&cell| game.sources[1][cell]).collect();
    Ok(())
}

/// The permutations that a named symmetry stands for. They move the board, and every count that is a grid.
fn named(symmetry: Symmetry, parts: &[Part], game: &Description) -> Result<Vec<Vec<usize>>> {
    let of_the_board = game.grid().map_or(0, |grid| grid.symmetries().len());
    // These are places in the list of a grid's symmetries.
    let indices = match symmetry {
        Symmetry::All => 0..of_the_board,
        Symmetry::LeftRight => 1..2,
        Symmetry::TopBottom => 2..3,
        Symmetry::HalfTurn => 3..4,
        Symmetry::Diagonal => 4..5,
        Symmetry::QuarterTurn => 5..6,
    };
    let permutation = |index: usize| {
        let mut permutation: Vec<usize> = (0..game.cells.len()).collect();
        for part in parts {
            let Some(grid) = part.grid else { continue };
            match grid.symmetries().get(index) {
                Some(places) => part.apply(places, &mut permutation),
                None if index >= of_the_board => refuse!("only a square board has this symmetry"),
                None => refuse!(
                    "`{}` turns with the board, and so must be square to have this symmetry",
                    part.name
                ),
            }
        }
        check_unused(&permutation, game).map(|()| permutation)
    };
    indices.map(permutation).collect()
}

fn written_out(symmetry: &Permutations, parts: &[Part], game: &Description) -> Result<Vec<usize>> {
    let known: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
    let mut permutation: Vec<usize> = (0..game.cells.len()).collect();
    for (name, places) in symmetry {
        let part = &parts[names::find("count or board", name, &known)?];
        let places = find_all(places, &game.cells[part.firsts[0]..][..part.length]).map_err(under(name))?;
        if places.len() != part.length || (0..part.length).any(|place| !places.contains(&place)) {
            let mend = format!("list where each of its {} places goes, with every place once", part.length);
            return Err(Error::input(mend).under(name));
        }
        part.apply(&places, &mut permutation);
    }
    check_unused(&permutation, game).map(|()| permutation)
}

fn check_unused(permutation: &[usize], game: &Description) -> Result<()> {
    match game.topology.unused.iter().find(|&&cell| game.topology.is_used(permutation[cell])) {
        Some(&cell) => refuse!(
            "this takes the unused cell {} to {}, which is used",
            game.cells[cell],
            game.cells[permutation[cell]]
        ),
        None => Ok(()),
    }
}

/// The group that some permutations of this many cells generate, with the identity first.
fn group(generators: &[Vec<usize>], cells: usize) -> Result<Vec<Vec<usize>>> {
    let mut group: Vec<Vec<usize>> = vec![(0..cells).collect()];
    let mut done = 0;
    while done < group.len() {
        for generator in generators {
            let combined = group[done].iter().map(|&cell| generator[cell]).collect();
            if !group.contains(&combined) {
                group.push(combined);
            }
            if group.len() > MAX_SYMMETRIES {
                refuse!("together these make more than {MAX_SYMMETRIES} symmetries; leave some out");
            }
        }
        done += 1;
    }
    Ok(group)
}
