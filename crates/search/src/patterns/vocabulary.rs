//! The features that a move may have in one game, and their numbers. Go has the same on a board of any size.
//!
//! The named features come first, then the 3x3 shapes. A policy's large shapes follow those.

use std::ops::Range;

use base::Result;
use games::stones::{self, Lattice, Offset, SURROUNDINGS, turned};
use games::{Cell, Description};

use super::advice::RANKS;
use super::shapes::{Shapes, permutations};

/// How many points are weighed at once.
pub const LANES: usize = 8;
/// A move is told how it lies to the last two, and to the edges, up to this many lines away.
const REACH: i8 = 4;
const LAST_MOVES: [&str; 2] = ["the last move", "the move before"];
/// Each stage of a game, with the share of the board that is empty until it ends.
const STAGES: [(&str, f32); 3] = [("opening", 0.84), ("middle game", 0.56), ("ending", 0.0)];
/// The family of the moves that touch the last one.
const CONTACT: &str = "moves beside the last";

pub struct Vocabulary {
    pub lattice: Lattice,
    /// The name of each feature that has one. Feature 0 stands for none and has no weight, and the game's tactics follow.
    pub names: Vec<String>,
    /// The families that playouts may favour, and that of each named feature, if it has one.
    pub families: Vec<&'static str>,
    pub family_of: Vec<Option<usize>>,
    /// The feature of a move that places no stone.
    pub elsewhere: usize,
    /// The features of a program's [`RANKS`].
    pub advice: Range<usize>,
    pub shapes: Shapes,
    pub permutations: Vec<[usize; SURROUNDINGS.len()]>,
    /// The points, rounded up to whole lanes.
    pub(super) width: usize,
    /// Which of the `layouts` each seat has. They share one unless their views differ.
    pub(super) layout_of: [usize; 2],
    /// Rows of a feature for each point: for each point of the last move, the same for the move before, and for each
    /// stage.
    pub(super) layouts: Vec<Vec<u16>>,
    /// The room that is left when each stage but the last ends.
    pub stage_ends: [usize; 2],
    pub(super) kinds: Cell,
    pub(crate) ply_cap: usize,
}

/// Where a line lies: from -4 on the first edge to 4 on the last, and 0 in the middle.
fn zone(line: isize, lines: usize) -> i8 {
    let from_end = lines as isize - 1 - line;
    (isize::from(REACH) - line.min(from_end)).max(0) as i8 * (line - from_end).signum() as i8
}

fn zone_name(zone: i8, line: &str, end: &str) -> String {
    match zone {
        0 => format!("a middle {line}"),
        ..0 => format!("{line} {}", REACH + 1 + zone),
        _ => format!("{line} {} from the {end}", REACH + 1 - zone),
    }
}

fn offset_name((columns, rows): Offset, from: &str) -> String {
    let (across, down) = (if columns < 0 { "left" } else { "right" }, if rows < 0 { "up" } else { "down" });
    match (columns.abs(), rows.abs()) {
        (0, 0) => format!("on the point of {from}"),
        (columns, 0) => format!("{columns} {across} from {from}"),
        (0, rows) => format!("{rows} {down} from {from}"),
        (columns, rows) => format!("{columns} {across} and {rows} {down} from {from}"),
    }
}

/// Whether an offset lies within a roughly round patch.
fn is_near((columns, rows): Offset) -> bool {
    columns.abs() + rows.abs() + columns.abs().max(rows.abs()) < 10
}

/// The named features so far, each with its family.
struct Names(Vec<(String, Option<&'static str>)>);

impl Names {
    /// The number of a feature, which is added if it is new.
    fn number(&mut self, name: String, family: Option<&'static str>) -> u16 {
        let known = self.0.iter().position(|(known, _)| *known == name);
        known.unwrap_or_else(|| {
            self.0.push((name, family));
            self.0.len() - 1
        }) as u16
    }

    /// The feature of each offset within reach, row by row.
    fn of_offsets(&mut self, mut feature: impl FnMut(&mut Self, Offset) -> u16) -> Vec<u16> {
        let offsets = (-REACH..=REACH).flat_map(|rows| (-REACH..=REACH).map(move |columns| (columns, rows)));
        offsets.map(|offset| feature(self, offset)).collect()
    }
}

fn look_up(features: &[u16], columns: isize, rows: isize) -> u16 {
    let reach = isize::from(REACH);
    let is_within = columns.abs().max(rows.abs()) <= reach;
    if is_within { features[((rows + reach) * (2 * reach + 1) + columns + reach) as usize] } else { 0 }
}

impl Vocabulary {
    /// # Errors
    ///
    /// If the game is not one of placing pieces on a grid, for two seats without dice.
    pub fn of(game: &Description) -> Result<Self> {
        stones::check(game)?;
        let lattice = Lattice::of(game);
        let tactics = stones::tactics(game);
        let mut names = Names(vec![(String::new(), None)]);
        names.0.extend(tactics.iter().map(|tactic| (tactic.name.clone(), tactic.family)));
        let elsewhere = names.number("places no stone".to_owned(), None).into();

        let images = |offset| lattice.symmetries.iter().map(move |&symmetry| turned(symmetry, offset));
        let near = LAST_MOVES.map(|from| {
            names.of_offsets(|names, offset| {
                let touches = from == LAST_MOVES[0] && offset.0.abs().max(offset.1.abs()) == 1;
                let name = offset_name(images(offset).max().unwrap_or(offset), from);
                if is_near(offset) { names.number(name, touches.then_some(CONTACT)) } else { 0 }
            })
        });
        let zones = STAGES.map(|(stage, _)| {
            names.of_offsets(|names, zones| {
                let (column, row) = images(zones).min().unwrap_or(zones);
                let [column, row] = [zone_name(column, "column", "right"), zone_name(row, "row", "bottom")];
                names.number(format!("{column}, {row}, in the {stage}"), None)
            })
        });
        let advice = names.0.len()..names.0.len() + RANKS.len();
        names.0.extend(RANKS.map(|rank| (rank.to_owned(), None)));

        let mut families: Vec<&str> = names.0.iter().filter_map(|&(_, family)| family).collect();
        families.dedup();
        let family_of =
            names.0.iter().map(|(_, own)| families.iter().position(|family| Some(*family) == *own)).collect();
        let width = lattice.points.next_multiple_of(LANES);
        let views = if lattice.point_of[0] == lattice.point_of[1] { 1 } else { 2 };
        let has_holes = !game.topology.unused.is_empty() || game.neutral_kinds > 0;
        Ok(Self {
            names: names.0.into_iter().map(|(name, _)| name).collect(),
            families,
            family_of,
            elsewhere,
            advice,
            shapes: Shapes::new(&lattice.symmetries, has_holes, !game.tactics.is_empty()),
            permutations: permutations(&lattice.symmetries),
            width,
            layout_of: [0, views - 1],
            layouts: (0..views).map(|seat| layout(&lattice, seat, width, &near, &zones)).collect(),
            stage_ends: [0, 1].map(|stage| (STAGES[stage].1 * lattice.grid.cells() as f32) as usize),
            kinds: game.contents.kinds as Cell,
            ply_cap: game.ply_cap,
            lattice,
        })
    }

    /// The features of the 3x3 shapes.
    pub fn shape_features(&self) -> Range<usize> {
        self.names.len()..self.names.len() + self.shapes.examples.len()
    }

    /// The features of the first seat's move on a point: by the last move, by the one before, and by the stage.
    pub fn features_of_place(&self, point: usize, last_points: [usize; 2], room: usize) -> [usize; 3] {
        self.rows(last_points, room).map(|row| self.layouts[0][row + point].into())
    }

    /// Where the three rows of a layout begin that hold for a position.
    #[inline(always)]
    pub(super) fn rows(&self, [last, before]: [usize; 2], room: usize) -> [usize; 3] {
        let stage = usize::from(room <= self.stage_ends[0]) + usize::from(room <= self.stage_ends[1]);
        let points = self.lattice.points;
        [last * self.width, (points + before) * self.width, (2 * points + stage) * self.width]
    }
}

/// The rows of [`Vocabulary::layouts`] for a seat.
fn layout(
    lattice: &Lattice,
    seat: usize,
    width: usize,
    near: &[Vec<u16>; 2],
    zones: &[Vec<u16>; 3],
) -> Vec<u16> {
    let mut rows = Vec::new();
    let mut add_row = |feature: &dyn Fn(isize, isize) -> u16| {
        rows.extend(
            (0..width)
                .map(|point| lattice.place(seat, point).map_or(0, |(column, row)| feature(column, row))),
        );
    };
    for features in near {
        for from in (0..lattice.points).map(|point| lattice.place(seat, point)) {
            add_row(&|column, row| from.map_or(0, |from| look_up(features, column - from.0, row - from.1)));
        }
    }
    let grid = lattice.grid;
    for features in zones {
        add_row(&|column, row| {
            look_up(features, zone(column, grid.width).into(), zone(row, grid.height).into())
        });
    }
    rows
}
