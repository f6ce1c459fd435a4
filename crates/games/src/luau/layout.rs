//! Where a state keeps what players see, and the description that follows from that.

use base::{Error, Result, refuse, within};
use mlua::{Table, Value};
use serde::Deserialize;

use super::declaration::Declaration;
use crate::formula::Expr;
use crate::{Cell, Contents, Description, Feature, Grid, Layout};

const LARGEST_COUNT: Cell = 1_000_000;

/// `state.board`: a list of cells, row by row from the top left, or a list of rows.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    width: usize,
    height: usize,
    /// Kinds of piece for each seat.
    kinds: Option<usize>,
    /// When given, cells hold counts that commonly reach this.
    max: Option<Cell>,
    #[serde(default)]
    symmetries: Vec<Symmetry>,
    /// How the board is turned so that the second seat sees it as the first does.
    second_seat_sees: Option<Symmetry>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Symmetry {
    LeftRight,
    TopBottom,
    HalfTurn,
    Diagonal,
    QuarterTurn,
    All,
}

/// A number in the state, or a list of them.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Count {
    name: String,
    max: Cell,
    #[serde(default)]
    per_seat: bool,
    /// For a list: its length, for each seat if `per_seat`.
    length: Option<usize>,
}

impl Symmetry {
    fn permutations(self, grid: Grid) -> Result<Vec<Vec<usize>>> {
        let all = grid.symmetries();
        let index = match self {
            Self::All => return Ok(all),
            Self::LeftRight => 1,
            Self::TopBottom => 2,
            Self::HalfTurn => 3,
            Self::Diagonal => 4,
            Self::QuarterTurn => 5,
        };
        all.get(index)
            .map(|one| vec![one.clone()])
            .ok_or_else(|| Error::input("only a square board has this symmetry"))
    }
}

pub struct Reader {
    counts: Vec<Count>,
    seats: usize,
}

/// The description, less what only the file's name and functions can give.
pub fn describe(name: &str, declared: &Declaration) -> Result<(Description, Reader)> {
    let seats = declared.seats.len();
    let mut game = Description::new(name, Vec::new(), Contents::counts(Vec::new()), declared.max_plies);
    let mut sources = vec![Vec::new(); seats];
    if let Some(board) = &declared.board {
        add_board(&mut game, &mut sources, board).map_err(|error| error.under("board"))?;
    }
    let board_cells = game.cells.len();
    for (index, count) in declared.counts.iter().enumerate() {
        add_count(&mut game, &mut sources, count, &declared.seats)
            .map_err(|error| error.under(&format!("counts.{}", index + 1)))?;
    }
    if game.cells.is_empty() {
        refuse!("players can see nothing; declare a `board`, some `counts`, or both");
    }
    game.symmetries.iter_mut().for_each(|symmetry| symmetry.extend(board_cells..game.cells.len()));
    (game.has_dice, game.opening_plies) = (declared.has_dice, declared.opening_plies);
    game.seats.clone_from(&declared.seats);
    Ok((Description { sources, ..game }, Reader { counts: declared.counts.clone(), seats }))
}

/// How a view names the seat that is `later` seats after the viewer.
fn whose(later: usize, seats: usize) -> String {
    match later {
        0 => "my".to_owned(),
        _ if seats == 2 => "their".to_owned(),
        _ => format!("next{later}"),
    }
}

fn add_board(game: &mut Description, sources: &mut [Vec<usize>], board: &Board) -> Result<()> {
    within("width", board.width, 1..=26)?;
    within("height", board.height, 1..=26)?;
    let (grid, kinds, seats) =
        (Grid { width: board.width, height: board.height }, board.kinds.unwrap_or(1), sources.len());
    within("kinds", kinds, 1..=16)?;
    within("max", board.max.unwrap_or(1), 1..=LARGEST_COUNT)?;
    (game.layout, game.cells, game.labels) = (Layout::Grid(grid), grid.cell_names(), grid.cell_names());
    game.contents = match (board.max, board.kinds) {
        (Some(_), Some(_)) => {
            refuse!("give `kinds` for a board of pieces or `max` for a board of counts, not both")
        }
        (Some(max), None) => Contents::counts(vec![max; grid.cells()]),
        (None, _) => Contents::pieces(grid.cells(), kinds),
    };
    for piece in (0..seats * kinds).filter(|_| board.max.is_none()) {
        let kind = if kinds == 1 { String::new() } else { format!("_{}", piece % kinds + 1) };
        game.features.push(Feature::new(
            format!("{}_pieces{kind}", whose(piece / kinds, seats)),
            Expr::count(0..grid.cells(), piece + 1),
        ));
    }
    if board.max.is_some() {
        game.features.extend(
            grid.cell_names()
                .into_iter()
                .enumerate()
                .map(|(cell, name)| Feature::new(name, Expr::cell(cell))),
        );
    }

    let declared =
        board.symmetries.iter().map(|symmetry| symmetry.permutations(grid)).collect::<Result<Vec<_>>>();
    let declared = declared.map_err(|error| error.under("symmetries"))?.concat();
    game.symmetries = vec![(0..grid.cells()).collect()];
    // Whatever follows from combining the declared ones holds too.
    for known in 0..8 {
        for symmetry in &declared {
            let combined =
                game.symmetries.get(known).map(|known| known.iter().map(|&cell| symmetry[cell]).collect());
            game.symmetries.extend(combined.filter(|combined| !game.symmetries.contains(combined)));
        }
    }
    sources.fill(game.symmetries[0].clone());
    if let Some(turned) = board.second_seat_sees {
        if seats != 2 || turned == Symmetry::All {
            return Err(Error::input("name one way to turn the board, in a game for two seats")
                .under("second_seat_sees"));
        }
        sources[1] = turned.permutations(grid).map_err(|error| error.under("second_seat_sees"))?.concat();
    }
    Ok(())
}

fn add_count(
    game: &mut Description,
    sources: &mut [Vec<usize>],
    count: &Count,
    seats: &[String],
) -> Result<()> {
    within("max", count.max, 1..=LARGEST_COUNT)?;
    within("length", count.length.unwrap_or(1), 1..=64)?;
    let (first, length, owners) =
        (game.cells.len(), count.length.unwrap_or(1), if count.per_seat { seats.len() } else { 1 });
    for (owner, item) in (0..owners * length).map(|index| (index / length, index % length)) {
        let plain = count.length.map_or(count.name.clone(), |_| format!("{}_{}", count.name, item + 1));
        let (name, label) = match count.per_seat {
            true => (format!("{}_{plain}", whose(owner, owners)), format!("{plain} of {}", seats[owner])),
            false => (plain.clone(), plain),
        };
        if !super::is_name(&count.name) || game.cells.iter().any(|cell| cell.eq_ignore_ascii_case(&name)) {
            return Err(Error::input("it must be new, and be a letter and then letters, digits, - or _")
                .under("name"));
        }
        game.features.push(Feature::new(&name, Expr::cell(game.cells.len())));
        game.cells.push(name);
        game.labels.push(label);
        game.contents.usual.push(count.max);
        sources
            .iter_mut()
            .enumerate()
            .for_each(|(viewer, from)| from.push(first + (owner + viewer) % owners * length + item));
    }
    Ok(())
}

impl Reader {
    /// The cells as the first seat sees them. The error says what is wrong with the state.
    pub fn read(&self, state: &Table, game: &Description) -> Result<Vec<Cell>, String> {
        let mut cells = Vec::with_capacity(game.cells.len());
        let field = |name: &str| state.raw_get::<Value>(name).unwrap_or(Value::Nil);
        if let Some(grid) = game.grid() {
            read_board(&field("board"), grid, game, &mut cells)?;
        }
        for count in &self.counts {
            let shape: Vec<usize> =
                count.per_seat.then_some(self.seats).into_iter().chain(count.length).collect();
            gather(&field(&count.name), &shape, &mut cells).ok_or_else(|| {
                let lists: String = shape.iter().map(|length| format!("a list of {length}, each ")).collect();
                format!("`state.{}` must be {lists}a whole number of 0 or more", count.name)
            })?;
        }
        Ok(cells)
    }
}

fn read_board(board: &Value, grid: Grid, game: &Description, cells: &mut Vec<Cell>) -> Result<(), String> {
    let Grid { width, height } = grid;
    let is_one_list = gather(board, &[grid.cells()], cells).is_some();
    if !is_one_list {
        cells.clear();
        gather(board, &[height, width], cells).ok_or_else(|| {
            format!(
                "`state.board` must be one list of {} whole numbers, row by row, or {height} rows of {width}, with 0 for an empty cell",
                grid.cells()
            )
        })?;
    }
    let Some(cell) = cells[..game.contents.pieces].iter().position(|&piece| piece as usize >= game.levels(0))
    else {
        return Ok(());
    };
    let index = if is_one_list {
        (cell + 1).to_string()
    } else {
        format!("{}][{}", cell / width + 1, cell % width + 1)
    };
    Err(format!("`state.board[{index}]` is {}, but the pieces go up to {}", cells[cell], game.levels(0) - 1))
}

/// Appends the numbers in nested lists of these lengths. True and false count as 1 and 0.
fn gather(value: &Value, shape: &[usize], cells: &mut Vec<Cell>) -> Option<()> {
    match (value, shape) {
        (&Value::Integer(number), []) => {
            cells.push(Cell::try_from(number).ok().filter(|&number| number >= 0)?)
        }
        (&Value::Boolean(flag), []) => cells.push(flag.into()),
        (Value::Table(list), [length, inner @ ..]) if list.raw_len() == *length => {
            let expected = cells.len() + shape.iter().product::<usize>();
            list.for_each_value(|item: Value| gather(&item, inner, cells).ok_or(mlua::Error::StackError))
                .ok()?;
            return (cells.len() == expected).then_some(());
        }
        _ => return None,
    }
    Some(())
}
