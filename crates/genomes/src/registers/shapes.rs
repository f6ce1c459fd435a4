//! Go's named shapes, as patterns around the point of a move.

use super::goban::{EDGE, EMPTY, Goban, rival};
use super::register::Coor;

/// Each pattern is rows with `/` between them. `*` is the move, `x` a stone of its side, `o` one of the other side,
/// `.` an empty point, `#` a point beyond the edge, and `?` anything.
pub const ALL: [(&str, &str); 16] = [
    ("one-point jumps", "*.x"),
    ("two-point jumps", "*..x"),
    ("knight's moves", "*.?/?.x"),
    ("diagonal moves", "*./.x"),
    ("stretches", "*xx"),
    ("pushes", "*xx/?oo"),
    ("turns", "*x/ox"),
    ("hanes", "*o/.x"),
    ("hanes at the head of two", "*oo/?x?"),
    ("cuts", "*o/ox"),
    ("wedges", "o*o"),
    ("empty triangles", "*x/.x"),
    ("tiger's mouths", "?x/*./?x"),
    ("bamboo joints", "*x/../xx"),
    ("descents to the edge", "#*x"),
    ("blocks on the second line", "#.*/??o"),
];

/// What must lie at each offset from the move.
pub type Orientation = Vec<(Coor, u8)>;

/// The different ways in which a pattern can lie, for a move by `stone`.
pub fn orientations(pattern: &str, stone: u8) -> Vec<Orientation> {
    let marks = pattern
        .split('/')
        .zip(0..)
        .flat_map(|(row, y)| row.bytes().zip(0..).map(move |(mark, x)| (Coor(x, y), mark)));
    let (origin, _) = marks.clone().find(|&(_, mark)| mark == b'*').expect("a pattern has a move");
    let content = |mark: u8| Some([stone, rival(stone), EMPTY, EDGE]["xo.#".find(char::from(mark))?]);
    let mut orientations = Vec::new();
    for symmetry in 0..8 {
        let turned = |Coor(x, y): Coor| {
            let (x, y) = (if symmetry & 1 == 0 { x } else { -x }, if symmetry & 2 == 0 { y } else { -y });
            if symmetry & 4 == 0 { Coor(x, y) } else { Coor(y, x) }
        };
        let mut orientation: Orientation =
            marks.clone().filter_map(|(at, mark)| Some((turned(at.minus(origin)), content(mark)?))).collect();
        orientation.sort_by_key(|&(Coor(x, y), _)| (x, y));
        if !orientations.contains(&orientation) {
            orientations.push(orientation);
        }
    }
    orientations
}

/// For each point, in how many orientations a move there makes the shape. Whole rows are compared at once.
pub fn count(goban: &Goban, orientations: &[Orientation]) -> Vec<i8> {
    let span = goban.span();
    let mut counts = vec![0; goban.points.len()];
    let mut fits = vec![false; span.len()];
    for orientation in orientations {
        for (fits, &there) in fits.iter_mut().zip(&goban.points[span.start..]) {
            *fits = there == EMPTY;
        }
        for &(offset, content) in orientation {
            for (fits, &there) in
                fits.iter_mut().zip(&goban.points[span.start.wrapping_add_signed(goban.step(offset))..])
            {
                *fits &= there == content;
            }
        }
        for (count, &fits) in counts[span.start..].iter_mut().zip(&fits) {
            *count += i8::from(fits);
        }
    }
    counts
}
