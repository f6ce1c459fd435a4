//! What a board's undeclared symmetries do to the counts beside it, as mirrored games show.

use base::Result;

use super::mirror::Mirror;
use super::trial::{MAX_PLIES, rng};
use crate::walk::{any_move, children, view};
use crate::{Cell, Description, Game, Grid, Turn};

/// A count with more values than this is not taken for a place, since each would need a flag.
const MAX_PLACES: usize = 64;

/// The views of positions beside those of their images, under the grid's symmetry with this index.
struct Mirrored {
    symmetry: usize,
    views: Vec<[Vec<Cell>; 2]>,
}

/// The counts that go with these symmetries of the board in this many games, as `genome.symmetric_counts` lists them.
pub fn find<G: Game>(game: &G, names: &[&str], games: u64) -> Result<Vec<String>> {
    let about = game.description();
    let Some(board) = about.grid().filter(|board| board.cells() < about.cells.len() && !names.is_empty())
    else {
        return Ok(Vec::new());
    };
    let indices = (1..).zip(Grid::SYMMETRY_NAMES).filter(|(_, name)| names.contains(name));
    let evidence: Vec<Mirrored> =
        indices.map(|(symmetry, _)| Mirrored::of(game, board, symmetry, games)).collect();
    game.take_fault()?;

    let mut entries = Vec::new();
    let mut count = board.cells();
    while count < about.cells.len() {
        let (name, length) = list_at(about, count);
        let list = count..count + length;
        let turns_as_a_list = |to: &[usize], view: &[Cell], image: &[Cell]| {
            view[list.clone()].iter().zip(to).all(|(&content, &to)| image[count + to] == content)
        };
        // A list that is left as it is would pass for a grid that has never been lopsided.
        let is_moved = list.clone().any(|count| !stays(&evidence, count));
        match grid_for(&evidence, length, turns_as_a_list).filter(|_| is_moved) {
            Some(Grid { width, height }) => entries.push(format!("{name} {width}x{height}")),
            None => entries.extend(list.clone().filter_map(|count| entry_for(about, &evidence, count))),
        }
        count = list.end;
    }
    Ok(entries)
}

/// The entry for one count, if it stays as it is or is a place on a grid.
fn entry_for(about: &Description, evidence: &[Mirrored], count: usize) -> Option<String> {
    let name = &about.cells[count];
    if stays(evidence, count) {
        let mut contents = evidence.iter().flat_map(|mirrored| &mirrored.views).map(|[view, _]| view[count]);
        // Nothing is known of one that never changed.
        let first = contents.next()?;
        return contents.any(|content| content != first).then(|| name.clone());
    }
    let turns_as_a_place = |to: &[usize], view: &[Cell], image: &[Cell]| match view[count] as usize {
        0 => image[count] == 0,
        place => to.get(place - 1).is_some_and(|&to| image[count] as usize == to + 1),
    };
    let places = Some(about.levels(count) - 1).filter(|&places| places <= MAX_PLACES)?;
    let Grid { width, height } = grid_for(evidence, places, turns_as_a_place)?;
    Some(format!("{name} {width}x{height}"))
}

/// The name and the length of the list that begins at a count. A lone count is a list of one.
fn list_at(about: &Description, first: usize) -> (&str, usize) {
    let Some(name) = about.cells[first].strip_suffix("_1") else { return (&about.cells[first], 1) };
    let items = about.cells[first..].iter().zip(1..);
    (name, items.take_while(|&(cell, item)| *cell == format!("{name}_{item}")).count())
}

fn stays(evidence: &[Mirrored], count: usize) -> bool {
    evidence.iter().flat_map(|mirrored| &mirrored.views).all(|[view, image]| view[count] == image[count])
}

/// A grid of this many places whose symmetries all hold. `holds` gets where one takes each place, a view and its image.
fn grid_for(
    evidence: &[Mirrored],
    places: usize,
    holds: impl Fn(&[usize], &[Cell], &[Cell]) -> bool,
) -> Option<Grid> {
    let widths = (1..=places).rev().filter(|&width| places.is_multiple_of(width));
    widths.map(|width| Grid { width, height: places / width }).find(|grid| {
        let symmetries = grid.symmetries();
        evidence.iter().all(|Mirrored { symmetry, views }| {
            symmetries
                .get(*symmetry)
                .is_some_and(|to| views.iter().all(|[view, image]| holds(to, view, image)))
        })
    })
}

impl Mirrored {
    fn of<G: Game>(game: &G, board: Grid, symmetry: usize, games: u64) -> Self {
        let mirror = Mirror { game, symmetry: &board.symmetries()[symmetry] };
        let mut views = Vec::new();
        for trial in 0..games {
            let mut rng = rng(games * symmetry as u64 + trial);
            let [mut state, mut twin] = [game.start(), game.start()];
            for _ in 0..MAX_PLIES {
                views.push([view(game, &state, 0), view(game, &twin, 0)]);
                if game.turn(&state) == Turn::Over {
                    break;
                }
                let chosen = any_move(game, &state, &mut rng);
                game.play(&mut state, chosen);
                let image = mirror.image(&state);
                let mut answers = children(game, &twin);
                answers.retain(|(_, child)| mirror.look(child) == image);
                // Where the board does not tell the answer, a guess would spoil the evidence.
                let Ok([(_, answer)]) = <[_; 1]>::try_from(answers) else { break };
                twin = answer;
            }
        }
        Self { symmetry, views }
    }
}
