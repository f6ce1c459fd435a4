//! What Go players look for at an empty point: shapes, connections, ladders, eyes and the last moves.
//!
//! Each measure is worked out for the whole board at once, when it is first read in a turn.

use std::sync::LazyLock;

use super::chains::Chain;
use super::globals::{Globals, Measure};
use super::goban::{EDGE, EMPTY, rival};
use super::ladders::Ladder;
use super::register::{Color, Coor};
use super::shapes;
use super::sources::OWNERS;

/// An eye space of more points than this has no one vital point.
const MAX_EYE_SPACE: usize = 6;

pub static MEASURES: LazyLock<Vec<Measure>> = LazyLock::new(|| {
    let mut list = MeasureList::default();
    list.shapes();
    list.turned_view();
    list.connections();
    list.ladders();
    list.eyes();
    list.last_moves();
    list.measures
});

#[derive(Default)]
struct MeasureList {
    measures: Vec<Measure>,
    family: &'static str,
}

/// Adds a value to each liberty of each chain of one colour.
fn on_liberties(
    globals: &Globals<'_>,
    color: Color,
    mut value: impl FnMut(&Chain, usize) -> usize,
) -> Vec<i8> {
    let (goban, chains) = (globals.goban(), globals.chain_map());
    let mut map = vec![0i8; goban.points.len()];
    for chain in chains.all() {
        if goban.points[goban.point(chains.stones(chain)[0])] == color as u8 {
            for &liberty in chains.liberties(chain) {
                let point = goban.point(liberty);
                map[point] = map[point].saturating_add(value(chain, point).min(127) as i8);
            }
        }
    }
    map
}

/// The liberties, up to 3, that a stone of this colour would have on an empty point.
fn few_liberties_after(globals: &Globals<'_>, at: Coor, point: usize, color: Color) -> i32 {
    let goban = globals.goban();
    let open_sides = goban.sides(point).into_iter().filter(|&near| goban.points[near] == EMPTY).count();
    if open_sides >= 3 { 3 } else { globals.liberties_after(at, color).min(3) }
}

fn captures(globals: &Globals<'_>, point: usize, color: Color) -> bool {
    globals
        .chain_map()
        .beside(globals.goban(), point, color.opposite() as u8)
        .any(|chain| chain.liberties == 1)
}

/// The stones of the chain that a stone of this colour would be part of.
fn size_after(globals: &Globals<'_>, point: usize, color: Color) -> i32 {
    1 + globals
        .chain_map()
        .beside(globals.goban(), point, color as u8)
        .map(|chain| chain.size as i32)
        .sum::<i32>()
}

/// How many sides of a point are neither this stone nor the edge.
fn gaps(globals: &Globals<'_>, point: usize, stone: u8) -> usize {
    let goban = globals.goban();
    goban.sides(point).into_iter().filter(|&near| ![stone, EDGE].contains(&goban.points[near])).count()
}

/// Whether the other side holds enough of a point's diagonals to make an eye there false.
fn is_false(globals: &Globals<'_>, point: usize, stone: u8) -> bool {
    let goban = globals.goban();
    let diagonals = goban.diagonals(point).map(|near| goban.points[near]);
    diagonals.iter().filter(|&&there| there == rival(stone)).count() + usize::from(diagonals.contains(&EDGE))
        >= 2
}

impl MeasureList {
    fn add(&mut self, name: String, map: impl Fn(&Globals<'_>) -> Vec<i8> + Send + Sync + 'static) {
        let index = self.measures.len();
        self.measures.push(Measure { name, family: self.family, index, map: Box::new(map) });
    }

    /// Adds a measure for each side. In its name, `#` stands for `my` or `their`.
    fn add_both(
        &mut self,
        name: &str,
        map: impl Fn(&Globals<'_>, Color) -> Vec<i8> + Copy + Send + Sync + 'static,
    ) {
        for (whose, color) in OWNERS {
            self.add(name.replace('#', whose), move |globals| map(globals, color));
        }
    }

    /// The same, for a measure that is worked out point by point.
    fn add_at_points(
        &mut self,
        name: &str,
        value: impl Fn(&Globals<'_>, Coor, usize, Color) -> i32 + Copy + Send + Sync + 'static,
    ) {
        self.add_both(name, move |globals, color| {
            globals.goban().on_empty_points(|at, point| value(globals, at, point, color))
        });
    }

    fn shapes(&mut self) {
        self.family = "Shapes";
        for (name, pattern) in shapes::ALL {
            for (whose, color) in OWNERS {
                let orientations = shapes::orientations(pattern, color as u8);
                self.add(format!("{whose} {name} at Coor"), move |globals| {
                    shapes::count(globals.goban(), &orientations)
                });
            }
        }
    }

    /// The board is turned so that the nearest edge is above the point, and the next nearest to its left.
    fn turned_view(&mut self) {
        self.family = "The turned view";
        let words = |along: i8, ways: [&str; 2]| match along {
            0 => None,
            _ => Some(format!("{} {}", along.abs(), ways[usize::from(along > 0)])),
        };
        let offsets = (-2..=2).flat_map(|y| (-2..=2).map(move |x| Coor(x, y)));
        for Coor(x, y) in offsets.filter(|offset| (1..=2).contains(&offset.distance(Coor(0, 0)))) {
            let way: Vec<String> =
                [words(y, ["out", "in"]), words(x, ["back", "on"])].into_iter().flatten().collect();
            self.add(format!("the stone {} from Coor", way.join(" and ")), move |globals| {
                let (goban, corner) = (globals.goban(), globals.far_corner());
                goban.on_empty_points(|at, point| {
                    let far = corner.minus(at);
                    let (x, y) = if at.0.min(far.0) < at.1.min(far.1) { (y, x) } else { (x, y) };
                    let offset = Coor(if far.0 < at.0 { -x } else { x }, if far.1 < at.1 { -y } else { y });
                    [0, 1, -1, 0]
                        [usize::from(goban.points[point.wrapping_add_signed(goban.step(offset))] & 3)]
                })
            });
        }
        for line in 1..=4 {
            self.add(format!("whether Coor is free and on line {line}"), move |globals| {
                globals.goban().on_empty_points(|at, _| i32::from(globals.line(at) == line))
            });
        }
    }

    fn connections(&mut self) {
        self.family = "Connections";
        for (liberties, words) in [(1, "one liberty"), (2, "two liberties"), (3, "three liberties")] {
            self.add_both(&format!("# chains of {words} at Coor"), move |globals, color| {
                on_liberties(globals, color, |chain, _| usize::from(chain.liberties == liberties))
            });
        }
        self.add_both("# stones of larger chains of two liberties at Coor", |globals, color| {
            on_liberties(
                globals,
                color,
                |chain, _| if chain.liberties == 2 && chain.size > 1 { chain.size } else { 0 },
            )
        });
        self.add_both("whether Coor joins # chains", |globals, color| {
            on_liberties(globals, color, |_, _| 1).into_iter().map(|chains| i8::from(chains > 1)).collect()
        });
        self.add_at_points("# stones in atari after a move at Coor", |globals, at, point, color| {
            if few_liberties_after(globals, at, point, color) == 1 {
                size_after(globals, point, color)
            } else {
                0
            }
        });
        self.add_both("# stones in atari that a capture at Coor frees", |globals, color| {
            let (goban, chains) = (globals.goban(), globals.chain_map());
            on_liberties(globals, color.opposite(), |prey, _| {
                let stones = if prey.liberties == 1 { chains.stones(prey) } else { &[] };
                let neighbours =
                    stones.iter().flat_map(|&at| chains.beside(goban, goban.point(at), color as u8));
                neighbours.filter(|chain| chain.liberties == 1).map(|chain| chain.size).max().unwrap_or(0)
            })
        });
        self.add_both("# stones that a move at Coor takes out of atari", |globals, color| {
            on_liberties(globals, color, |chain, _| {
                let is_saved = |&at: &Coor| globals.liberties_after(at, color) > 1;
                if chain.liberties == 1 && globals.liberties(chain).iter().all(is_saved) {
                    chain.size
                } else {
                    0
                }
            })
        });
    }

    fn ladders(&mut self) {
        self.family = "Ladders";
        self.add_both("# stones that an atari at Coor catches in a ladder", |globals, color| {
            let mut ladder = Ladder::new(globals.goban());
            on_liberties(globals, color, |chain, atari| {
                let prey = globals.goban().point(globals.stones(chain)[0]);
                if chain.liberties == 2 && ladder.is_caught_by(prey, atari) { chain.size } else { 0 }
            })
        });
        self.add_both("# stones that escape a ladder at Coor", |globals, color| {
            let mut ladder = Ladder::new(globals.goban());
            on_liberties(globals, color, |chain, point| {
                let escapes = chain.liberties == 1
                    && (captures(globals, point, color) || !ladder.is_caught_after(point, color as u8));
                if escapes { chain.size } else { 0 }
            })
        });
        self.add_both("whether # stone at Coor would be caught in a ladder", |globals, color| {
            let mut ladder = Ladder::new(globals.goban());
            globals.goban().on_empty_points(|at, point| {
                let has_two =
                    few_liberties_after(globals, at, point, color) == 2 && !captures(globals, point, color);
                i32::from(has_two && ladder.is_caught_after(point, color as u8))
            })
        });
    }

    fn eyes(&mut self) {
        self.family = "Eyes";
        self.add_at_points("whether Coor is # false eye", |globals, _, point, color| {
            i32::from(gaps(globals, point, color as u8) == 0 && is_false(globals, point, color as u8))
        });
        for (name, gaps_before) in [("# eyes that Coor closes", 1), ("# eyes that Coor nearly closes", 2)] {
            self.add_at_points(name, move |globals, _, point, color| {
                let goban = globals.goban();
                let is_eye = |&near: &usize| {
                    goban.points[near] == EMPTY
                        && gaps(globals, near, color as u8) == gaps_before
                        && !goban.sides(near).iter().any(|&side| goban.points[side] == color.opposite() as u8)
                        && !is_false(globals, near, color as u8)
                };
                goban.sides(point).into_iter().filter(is_eye).count() as i32
            });
        }
        let is_eye_space =
            |region: &Chain, color: Color| region.borders == color.flavor() && region.size <= MAX_EYE_SPACE;
        self.add_at_points("whether Coor is in # eye space", move |globals, _, point, color| {
            i32::from(is_eye_space(globals.chain_map().at(point), color))
        });
        self.add_at_points(
            "whether Coor is the vital point of # eye space",
            move |globals, at, point, color| {
                let region = globals.chain_map().at(point);
                let room = |place: Coor| gaps(globals, globals.goban().point(place), color as u8);
                let has_less_room = |&other: &Coor| other == at || room(other) < room(at);
                i32::from(
                    is_eye_space(region, color)
                        && region.size >= 3
                        && globals.stones(region).iter().all(has_less_room),
                )
            },
        );
    }

    fn last_moves(&mut self) {
        self.family = "The last moves";
        let nearnesses = [("beside", 1), ("within 2 of", 2), ("within 4 of", 4)];
        for (back, which) in
            ["the last move", "the move before the last", "the third move back"].into_iter().enumerate()
        {
            for (near, reach) in nearnesses {
                self.add(format!("whether Coor is free and {near} {which}"), move |globals| {
                    let earlier = globals.earlier_move(back);
                    globals.goban().on_empty_points(|at, _| i32::from(at.distance(earlier) <= reach))
                });
            }
        }
        self.add_both(
            "# chains at Coor that are short of liberties and by the last move",
            |globals, color| {
                let last = globals.earlier_move(0);
                let is_by_last =
                    |chain: &Chain| globals.stones(chain).iter().any(|stone| stone.distance(last) <= 1);
                on_liberties(globals, color, |chain, _| {
                    usize::from(chain.liberties <= 2 && is_by_last(chain))
                })
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use games::Game;
    use games::go::{Rules, SmallGo};

    use super::super::globals::Geometry;
    use super::*;

    /// The points at which a measure is not 0, with its values. `x` is mine and `o` theirs.
    fn found(name: &str, rows: &[&str]) -> Vec<(i8, i8, i32)> {
        let game = SmallGo::new(Rules { size: rows.len(), komi: 0.5 });
        let cells: Vec<i32> =
            rows.concat().bytes().map(|point| ".xo".find(char::from(point)).unwrap() as i32).collect();
        let globals = Globals::new(Geometry::of(game.description()), &cells, &[], &Vec::new);
        let measure = MEASURES.iter().find(|measure| measure.name == name).unwrap();
        let map = globals.map(measure);
        let values = globals.goban().places().map(|(Coor(x, y), point)| (x, y, map[point].into()));
        values.filter(|&(.., value)| value != 0).collect()
    }

    #[test]
    fn a_ladder_works_until_a_stone_breaks_it() {
        let name = "their stones that an atari at Coor catches in a ladder";
        let mut rows = [".......", ".......", ".......", "..x....", ".xo....", ".x.....", "......."];
        // After the other atari it extends to three liberties.
        assert_eq!(found(name, &rows), [(3, 4, 1)]);
        // Here either drives it to an edge.
        rows = [".......", ".......", ".......", "..x....", ".xo....", "...x...", "......."];
        assert_eq!(found(name, &rows), [(3, 4, 1), (2, 5, 1)]);
        rows[1] = ".....o.";
        assert_eq!(found(name, &rows), [(3, 4, 1)]);
    }

    #[test]
    fn the_middle_of_three_is_vital_and_a_corner_with_their_diagonal_is_false() {
        let rows = ["...x.", "xxxx.", ".....", "...ox", "...x."];
        assert_eq!(found("whether Coor is the vital point of my eye space", &rows), [(1, 0, 1)]);
        assert_eq!(found("whether Coor is my false eye", &rows), [(4, 4, 1)]);
        assert_eq!(found("my eyes that Coor closes", &rows), [(1, 0, 2), (4, 1, 1)]);
    }

    #[test]
    fn a_shape_is_found_in_every_orientation() {
        let rows = [".....", ".....", "..xo.", ".....", "....."];
        assert_eq!(found("my hanes at Coor", &rows), [(3, 1, 1), (3, 3, 1)]);
        assert_eq!(found("my one-point jumps at Coor", &rows), [(2, 0, 1), (0, 2, 1), (2, 4, 1)]);
    }
}
