//! The commands that only Go has: handicaps and the status of stones.

use base::{Result, refuse};
use games::position::Line;
use games::setup::Setup;
use games::{Grid, record};

use super::{Server, syntax_error};

const BLACK: usize = 0;
const WHITE: usize = 1;

impl Server<'_> {
    pub(super) fn fixed_handicap(&mut self, count: &str) -> Result<String> {
        let (count, grid) = self.handicap_count(count)?;
        if count > most_fixed_stones(grid.width) {
            refuse!("invalid number of stones");
        }
        Ok(self.place_handicap(&fixed_points(grid.width, count)))
    }

    /// The fixed points as far as they go, and then the player's choices. GTP allows it to stop short.
    pub(super) fn place_free_handicap(&mut self, count: &str) -> Result<String> {
        let (count, grid) = self.handicap_count(count)?;
        let mut stones = fixed_points(grid.width, count.min(most_fixed_stones(grid.width)));
        while stones.len() < count {
            let line = self.black_stones(&stones, BLACK);
            let chosen = self.arena.choose(&line, &self.player, &mut self.rng)?;
            let position = self.arena.position(&line)?;
            let Some(cell) = chosen.and_then(|chosen| position.target(chosen)) else { break };
            stones.push(cell);
        }
        Ok(self.place_handicap(&stones))
    }

    pub(super) fn set_free_handicap(&mut self, vertices: &[&str]) -> Result<String> {
        if !vertices.iter().all(|vertex| is_vertex(vertex)) {
            return Err(syntax_error());
        }
        self.check_empty()?;
        let (names, mut stones) = (&self.arena.description().cells, Vec::new());
        for vertex in vertices {
            match names.iter().position(|name| name.eq_ignore_ascii_case(vertex)) {
                Some(cell) if !stones.contains(&cell) => stones.push(cell),
                _ => refuse!("bad vertex list"),
            }
        }
        if !(2..names.len()).contains(&stones.len()) {
            refuse!("bad vertex list");
        }
        self.place_handicap(&stones);
        Ok(String::new())
    }

    /// Every stone is alive, as `final_score` counts it. Each chain has a line.
    pub(super) fn final_status_list(&self, status: &str) -> Result<String> {
        match status.to_lowercase().as_str() {
            "alive" => {
                let board = Setup::of(&*self.arena.position(&self.line)?)?;
                let lines: Vec<String> =
                    chains(board.owners, self.grid()?).iter().map(|chain| self.vertices(chain)).collect();
                Ok(lines.join("\n"))
            }
            "dead" | "seki" => Ok(String::new()),
            _ => Err(syntax_error()),
        }
    }

    fn grid(&self) -> Result<Grid> {
        self.arena.description().grid().ok_or_else(syntax_error)
    }

    /// The number of stones that a handicap command asks for, if the board can take them.
    fn handicap_count(&self, count: &str) -> Result<(usize, Grid)> {
        let count: i64 = count.parse().map_err(|_| syntax_error())?;
        let grid = self.grid()?;
        self.check_empty()?;
        match usize::try_from(count) {
            Ok(count) if (2..grid.cells()).contains(&count) => Ok((count, grid)),
            _ => refuse!("invalid number of stones"),
        }
    }

    fn check_empty(&self) -> Result<()> {
        if self.arena.position(&self.line)?.cells(0)?.iter().any(|&stone| stone != 0) {
            refuse!("board not empty");
        }
        Ok(())
    }

    /// Begins the game from these stones, so that they cannot be undone, and returns their vertices.
    fn place_handicap(&mut self, stones: &[usize]) -> String {
        (self.line, self.past) = (self.black_stones(stones, WHITE), Vec::new());
        self.vertices(stones)
    }

    fn black_stones(&self, stones: &[usize], mover: usize) -> Line {
        let mut owners = vec![None; self.arena.description().cells.len()];
        for &cell in stones {
            owners[cell] = Some(BLACK);
        }
        Line { setup: Some(Setup { owners, mover }.to_string()), moves: Vec::new() }
    }

    fn vertices(&self, cells: &[usize]) -> String {
        let names = &self.arena.description().cells;
        cells.iter().map(|&cell| names[cell].as_str()).collect::<Vec<_>>().join(" ")
    }
}

/// Whether a word has the form of a vertex, on the board or not.
fn is_vertex(word: &str) -> bool {
    let row = word.strip_prefix(|c: char| c.is_ascii_alphabetic());
    word.eq_ignore_ascii_case(record::PASS) || row.is_some_and(|row| row.parse::<u8>().is_ok())
}

/// A board of even size has no middle line, and on 7x7 that line touches the corner stones.
fn most_fixed_stones(size: usize) -> usize {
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
    let (middle, far) = (size / 2, size - 1 - near);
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
    let points = ring.into_iter().take(count - usize::from(has_centre));
    points.chain(has_centre.then_some((middle, middle))).map(|(column, row)| row * size + column).collect()
}

/// The stones of a board, grouped into chains.
fn chains(mut owners: Vec<Option<usize>>, grid: Grid) -> Vec<Vec<usize>> {
    let mut chains = Vec::new();
    for first in 0..owners.len() {
        let Some(owner) = owners[first].take() else { continue };
        let (mut chain, mut unvisited) = (Vec::new(), vec![first]);
        while let Some(stone) = unvisited.pop() {
            chain.push(stone);
            for (columns, rows) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                if let Some(near) =
                    grid.step(stone, columns, rows).filter(|&near| owners[near] == Some(owner))
                {
                    owners[near] = None;
                    unvisited.push(near);
                }
            }
        }
        chain.sort_unstable();
        chains.push(chain);
    }
    chains
}
