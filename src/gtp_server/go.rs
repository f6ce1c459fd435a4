//! The commands that only Go has: handicaps and the status of stones.

use base::{Result, refuse};
use games::go::Status;
use games::position::Line;
use games::setup::Setup;
use games::{Description, Grid, record};

use crate::gtp_server::protocol::syntax_error;
use crate::gtp_server::state::GameState;

const BLACK: usize = 0;
const WHITE: usize = 1;

/// Places a handicap on the standard points, and returns their vertices.
pub fn fixed_handicap(state: &mut GameState<'_>, count: i64) -> Result<String> {
    let size = grid(state)?.width;
    let count = check_handicap(state, count)?;
    if count > max_fixed_stones(size) {
        refuse!("invalid number of stones");
    }
    Ok(place_handicap(state, &fixed_points(size, count)))
}

/// Places a handicap on the fixed points as far as they go, and then where the player chooses. GTP allows it to
/// stop short.
pub fn place_free_handicap(state: &mut GameState<'_>, count: i64) -> Result<String> {
    let size = grid(state)?.width;
    let count = check_handicap(state, count)?;
    let mut stones = fixed_points(size, count.min(max_fixed_stones(size)));
    while stones.len() < count {
        let line = black_stones(state.description(), &stones, BLACK);
        let Some(cell) = state.suggest_cell(&line)? else { break };
        stones.push(cell);
    }
    Ok(place_handicap(state, &stones))
}

/// Places a handicap where the controller says.
pub fn set_free_handicap(state: &mut GameState<'_>, vertices: &[&str]) -> Result<()> {
    if !vertices.iter().all(|vertex| is_vertex(vertex)) {
        return Err(syntax_error());
    }
    check_empty(state)?;
    let names = &state.description().cells;
    let mut stones = Vec::new();
    for vertex in vertices {
        match names.iter().position(|name| name.eq_ignore_ascii_case(vertex)) {
            Some(cell) if !stones.contains(&cell) => stones.push(cell),
            _ => refuse!("bad vertex list"),
        }
    }
    if !(2..names.len()).contains(&stones.len()) {
        refuse!("bad vertex list");
    }
    place_handicap(state, &stones);
    Ok(())
}

/// The stones that have a status, with a line for each chain.
pub fn final_status_list(state: &GameState<'_>, status: &str) -> Result<String> {
    let status = match status.to_lowercase().as_str() {
        "alive" => Status::Alive,
        "dead" => Status::Dead,
        "seki" => Status::Seki,
        _ => return Err(syntax_error()),
    };
    let count = state.count()?;
    let lines: Vec<String> =
        count.with_status(status).map(|chain| vertex_list(state.description(), chain)).collect();
    Ok(lines.join("\n"))
}

fn grid(state: &GameState<'_>) -> Result<Grid> {
    state.description().grid().ok_or_else(syntax_error)
}

/// The number of stones that a handicap command asks for, if the board can take them.
fn check_handicap(state: &GameState<'_>, count: i64) -> Result<usize> {
    check_empty(state)?;
    match usize::try_from(count) {
        Ok(count) if (2..grid(state)?.cells()).contains(&count) => Ok(count),
        _ => refuse!("invalid number of stones"),
    }
}

fn check_empty(state: &GameState<'_>) -> Result<()> {
    if state.position()?.cells(0)?.iter().any(|&stone| stone != 0) {
        refuse!("board not empty");
    }
    Ok(())
}

/// Begins the game from these stones, so that they cannot be undone, and returns their vertices.
fn place_handicap(state: &mut GameState<'_>, stones: &[usize]) -> String {
    state.start_from(black_stones(state.description(), stones, WHITE));
    vertex_list(state.description(), stones)
}

/// The position with only these black stones.
fn black_stones(about: &Description, stones: &[usize], mover: usize) -> Line {
    let mut owners = vec![None; about.cells.len()];
    for &cell in stones {
        owners[cell] = Some(BLACK);
    }
    Line { setup: Some(Setup { owners, mover }.to_string()), moves: Vec::new() }
}

fn vertex_list(about: &Description, cells: &[usize]) -> String {
    cells.iter().map(|&cell| about.cells[cell].as_str()).collect::<Vec<_>>().join(" ")
}

/// Whether a word has the form of a vertex, on the board or not.
fn is_vertex(word: &str) -> bool {
    let row = word.strip_prefix(|c: char| c.is_ascii_alphabetic());
    word.eq_ignore_ascii_case(record::PASS) || row.is_some_and(|row| row.parse::<u8>().is_ok())
}

/// The largest fixed handicap. A board of even size has no middle line, and on 7x7 that line touches the corner stones.
fn max_fixed_stones(size: usize) -> usize {
    match size {
        ..7 => 0,
        _ if size == 7 || size.is_multiple_of(2) => 4,
        _ => 9,
    }
}

/// The cells of a fixed handicap, in the order of section 4.1.1 of the GTP specification.
fn fixed_points(size: usize, count: usize) -> Vec<usize> {
    if count == 0 {
        return Vec::new();
    }
    let near = if size < 13 { 2 } else { 3 };
    let middle = size / 2;
    let far = size - 1 - near;
    // As (column, row from the top): the corners, then the sides.
    let ring = [
        (near, far),
        (far, near),
        (near, near),
        (far, far),
        (near, middle),
        (far, middle),
        (middle, far),
        (middle, near),
    ];
    let has_centre = count >= 5 && count % 2 == 1;
    let mut points: Vec<_> = ring.into_iter().take(count - usize::from(has_centre)).collect();
    if has_centre {
        points.push((middle, middle));
    }
    points.into_iter().map(|(column, row)| row * size + column).collect()
}
