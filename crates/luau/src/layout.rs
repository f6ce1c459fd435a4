//! The description that follows from a declared board and counts: cells, features, symmetries and views.

use base::{Error, Result, refuse, under, within};
use games::formula::Expr;
use games::secrets::{Form, Listing};
use games::{Cell, Contents, Description, Feature, Grid, Layout};

use crate::declaration::{Board, Count, Declaration};
use crate::drawing::hints;
use crate::identifier::is_identifier;
use crate::symmetries::{self, Part};
use crate::{secrets, topology};

const MAX_COUNT: Cell = 1_000_000;
/// Each column is named by a letter.
const MAX_SIDE: usize = 26;
const MAX_KINDS: usize = 16;
const MAX_LIST_LENGTH: usize = 64;

/// The description, less what only the file's options and functions can give.
///
/// Its `sources` are places among all the cells that are read from a state, of which a view lacks the other seats'
/// private ones.
pub fn describe(name: &str, declared: &Declaration) -> Result<Description> {
    let mut game = Description {
        seats: declared.seats.clone(),
        has_dice: declared.has_dice,
        opening_plies: declared.opening_plies,
        sources: vec![Vec::new(); declared.seats.len()],
        ..Description::new(name, Vec::new(), Contents::counts(Vec::new()), declared.max_plies)
    };
    let mut parts = Vec::new();
    if let Some(board) = &declared.board {
        parts.push(add_board(&mut game, board).map_err(under("board"))?);
    }
    let mut cells_read = game.cells.len();
    for (count, number) in declared.counts.iter().zip(1..) {
        parts.push(add_count(&mut game, count, &mut cells_read).map_err(under(&format!("counts.{number}")))?);
    }
    if game.cells.is_empty() {
        refuse!("players can see nothing; declare a `board`, some `counts`, or both");
    }
    if declared.has_secrets {
        game = secrets::describe(game, declared)?;
    }
    symmetries::add(&mut game, declared, &parts)?;
    game.drawing =
        hints::read(declared.drawing.as_ref(), &game, declared.has_shapes).map_err(under("drawing"))?;
    Ok(game)
}

/// How a view names the seat that is `later` seats after the viewer.
fn whose(later: usize, seats: usize) -> String {
    match later {
        0 => "my".to_owned(),
        _ if seats == 2 => "their".to_owned(),
        _ => format!("next{later}"),
    }
}

fn add_board(game: &mut Description, board: &Board) -> Result<Part> {
    let kinds = board.kinds.unwrap_or(1);
    within("width", board.width, 1..=MAX_SIDE)?;
    within("height", board.height, 1..=MAX_SIDE)?;
    within("kinds", kinds, 1..=MAX_KINDS)?;
    within("max", board.max.unwrap_or(1), 1..=MAX_COUNT)?;
    within("neutral", board.neutral, 0..=MAX_KINDS)?;
    if board.max.is_some() && (board.kinds.is_some() || board.neutral > 0) {
        refuse!("give `kinds` and `neutral` for a board of pieces or `max` for a board of counts, not both");
    }
    let grid = Grid { width: board.width, height: board.height };
    game.layout = Layout::Grid(grid);
    game.cells = grid.cell_names();
    game.labels = grid.cell_names();
    game.topology = topology::read(board, grid)?;
    game.neutral_kinds = board.neutral;
    if let Some(max) = board.max {
        game.contents = Contents::counts(vec![max; grid.cells()]);
        for cell in (0..grid.cells()).filter(|&cell| game.topology.is_used(cell)) {
            game.features.push(Feature::new(&game.cells[cell], Expr::cell(cell)));
        }
    } else {
        game.contents = Contents::pieces(grid.cells(), kinds);
        game.features = piece_counts(game, &(0..grid.cells()).collect::<Vec<_>>(), "");
        for (region, number) in game.topology.regions.iter().zip(1..) {
            game.features.extend(piece_counts(game, region, &format!("_in_{number}")));
        }
    }
    game.sources.fill((0..grid.cells()).collect());
    Ok(Part { name: "board".to_owned(), firsts: vec![0], length: grid.cells(), grid: Some(grid) })
}

/// A feature for each kind of piece of each owner, which counts it in these cells.
fn piece_counts(game: &Description, cells: &[usize], ending: &str) -> Vec<Feature> {
    let seats = game.seats.len();
    let of_the_seats = (0..seats).map(|seat| (whose(seat, seats), game.contents.kinds));
    let mut features = Vec::new();
    for (owner, kinds) in of_the_seats.chain([("neutral".to_owned(), game.neutral_kinds)]) {
        for kind in 1..=kinds {
            let suffix = if kinds == 1 { String::new() } else { format!("_{kind}") };
            let piece = features.len() + 1;
            features.push(Feature::new(
                format!("{owner}_pieces{suffix}{ending}"),
                Expr::count(cells.iter().copied(), piece),
            ));
        }
    }
    features
}

/// The highest value that matters in each cell of a count, once the count is found sound.
fn checked_max(count: &Count) -> Result<Cell> {
    within("width", count.width.unwrap_or(1), 1..=MAX_SIDE)?;
    within("height", count.height.unwrap_or(1), 1..=MAX_SIDE)?;
    if count.grid().is_none() {
        // The kinds of card have a limit of their own.
        let longest = if count.cards { usize::MAX } else { MAX_LIST_LENGTH };
        within("length", count.length.unwrap_or(1), 1..=longest)?;
    } else if count.length.is_some_and(|length| Some(length) != count.items()) {
        return Err(Error::input("it must be `width` times `height`, or be left out").under("length"));
    }
    if count.index {
        if count.items().is_none() {
            refuse!(
                "an `index` needs the `length` of the list that it points into, or its `width` and `height`"
            );
        }
        return Ok(1);
    }
    let Some(max) = count.max else { refuse!("missing field `max`") };
    within("max", max, 1..=MAX_COUNT).map(|()| max)
}

/// Adds a cell and a feature for each number of a count. The viewer's own come first.
///
/// `cells_read` counts the cells that are read from a state before it, and then with it.
fn add_count(game: &mut Description, count: &Count, cells_read: &mut usize) -> Result<Part> {
    let max = checked_max(count)?;
    let length = count.items().unwrap_or(1);
    let first_cell = game.cells.len();
    let owners = if count.per_seat { game.seats.len() } else { 1 };
    let form = match (count.cards, count.index) {
        (true, _) => Form::Cards,
        (false, true) => Form::Index,
        (false, false) => Form::Numbers(count.grid().map_or(length, |grid| grid.width)),
    };
    for owner in 0..if count.private { 1 } else { owners } {
        let cells = game.cells.len()..game.cells.len() + length;
        game.secrets.private.extend(cells.clone().filter(|_| count.private));
        let listing = Listing {
            name: count.name.clone(),
            owner: count.per_seat.then_some(owner),
            cells,
            form,
            reveals: count.reveals,
        };
        game.secrets.listings.push(listing);
        for item in 0..length {
            let mut name = count.name.clone();
            if count.items().is_some() {
                name += &format!("_{}", item + 1);
            }
            let mut label = name.clone();
            if count.per_seat {
                label += &format!(" of {}", game.seats[owner]);
                name = format!("{}_{name}", whose(owner, owners));
            }
            if !is_identifier(&count.name) || game.cells.iter().any(|cell| cell.eq_ignore_ascii_case(&name)) {
                let problem = "it must be new, and be a letter and then letters, digits, - or _";
                return Err(Error::input(problem).under("name"));
            }
            game.features.push(Feature::new(&name, Expr::cell(game.cells.len())));
            game.cells.push(name);
            game.labels.push(label);
            game.contents.usual.push(max);
            for (viewer, sources) in game.sources.iter_mut().enumerate() {
                sources.push(*cells_read + (owner + viewer) % owners * length + item);
            }
        }
    }
    *cells_read += owners * length;
    let firsts = (0..owners).map(|owner| first_cell + owner * length).collect();
    Ok(Part { name: count.name.clone(), firsts, length, grid: count.grid() })
}
