//! Where the operands of functions come from.

use super::chains::SIDES;
use super::globals::{DIAGONALS, Globals};
use super::register::{
    BOOL, COLOR, COOR, Color, Coor, FLAVOR, FLOAT, Fields, INT, LIST, List, RECT, Rect, Register, other,
};

/// Besides fields, an operand may read these. Not every game has them.
pub const GRID: u32 = 1 << 16;
pub const INPUTS: u32 = 1 << 17;
const NAMED_INPUTS: usize = 16;

/// What a function sees: its first register, its second, and the position.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub a: &'a Register,
    pub b: &'a Register,
    pub globals: &'a Globals<'a>,
}

type Getter<T> = dyn Fn(Frame<'_>) -> T + Send + Sync;

/// One way to get an operand of type `T`.
pub struct Source<T> {
    /// The words for the operand within a function's name.
    pub name: String,
    /// The fields that the source reads, and `GRID` and `INPUTS`.
    pub reads: u32,
    pub get: std::sync::Arc<Getter<T>>,
}

impl<T> Clone for Source<T> {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), reads: self.reads, get: self.get.clone() }
    }
}

/// A source that reads only these fields of the registers.
pub fn local<T>(
    name: impl Into<String>,
    fields: Fields,
    get: impl Fn(Frame<'_>) -> T + Send + Sync + 'static,
) -> Source<T> {
    Source { name: name.into(), reads: fields.into(), get: std::sync::Arc::new(get) }
}

/// A source that also reads the board.
pub fn global<T>(
    name: impl Into<String>,
    fields: Fields,
    get: impl Fn(Frame<'_>) -> T + Send + Sync + 'static,
) -> Source<T> {
    Source { reads: u32::from(fields) | GRID, ..local(name, fields, get) }
}

pub const OWNERS: [(&str, Color); 2] = [("my", Color::Mine), ("their", Color::Theirs)];

/// The sources of Ints. The first four are Int, other Int, 1 and 2, and the rest measure something.
pub fn ints() -> Vec<Source<i32>> {
    let mut ints = vec![
        local("Int", INT, |f| f.a.int),
        local("other Int", other(INT), |f| f.b.int),
        local("1", 0, |_| 1),
        local("2", 0, |_| 2),
        local("the column of Coor", COOR, |f| f.a.coor.0.into()),
        local("the length of List", LIST, |f| f.a.list.len() as i32),
        global("the line of Coor", COOR, |f| f.globals.line(f.a.coor)),
        global("the size of the chain at Coor", COOR, |f| {
            f.globals.chain(f.a.coor).map_or(0, |chain| chain.size as i32)
        }),
        global("the liberties of the chain at Coor", COOR, |f| {
            f.globals.chain(f.a.coor).map_or(0, |chain| chain.liberties as i32)
        }),
        global("the empty points beside Coor", COOR, |f| {
            f.globals.count_around(f.a.coor, SIDES, Color::Empty)
        }),
        global("the distance of Coor from the last move", COOR, |f| {
            f.a.coor.distance(f.globals.earlier_move(0))
        }),
        global("the number of moves so far", 0, |f| f.globals.log().len() as i32),
    ];
    for (whose, color) in OWNERS {
        let in_atari = move |f: Frame<'_>| {
            f.globals
                .chains_beside(f.a.coor, color)
                .filter(|chain| chain.liberties == 1)
                .map(|chain| chain.size as i32)
                .sum()
        };
        let fewest = move |f: Frame<'_>| {
            f.globals
                .chains_beside(f.a.coor, color)
                .fold(5, |fewest, chain| fewest.min(chain.liberties as i32))
        };
        ints.extend([
            global(format!("{whose} stones beside Coor"), COOR, move |f| {
                f.globals.count_around(f.a.coor, SIDES, color)
            }),
            global(format!("{whose} stones diagonal to Coor"), COOR, move |f| {
                f.globals.count_around(f.a.coor, DIAGONALS, color)
            }),
            global(format!("{whose} chains beside Coor"), COOR, move |f| {
                f.globals.chains_beside(f.a.coor, color).count() as i32
            }),
            global(format!("{whose} stones in atari beside Coor"), COOR, in_atari),
            global(format!("the fewest liberties of {whose} chains beside Coor"), COOR, fewest),
            global(format!("the liberties of {whose} stone if played at Coor"), COOR, move |f| {
                f.globals.liberties_after(f.a.coor, color)
            }),
        ]);
    }
    ints
}

/// The sources of Floats, which include every source of Ints.
pub fn floats() -> Vec<Source<f32>> {
    let mut floats = vec![
        local("other Float", other(FLOAT), |f| f.b.float),
        local("0.1", 0, |_| 0.1),
        global("the Field at Coor", COOR, |f| f.globals.charge(f.a.coor)),
        global("the strength of the Field at Coor", COOR, |f| f.globals.charge(f.a.coor).abs()),
    ];
    for Source { name, reads, get } in ints() {
        floats.push(Source { reads, ..local(name, 0, move |f| get(f) as f32) });
    }
    for index in 0..NAMED_INPUTS {
        let source = local(format!("input {}", index + 1), 0, move |f| f.globals.input(index));
        floats.push(Source { reads: INPUTS, ..source });
    }
    let source =
        local("the input after number Int", INT, |f| f.globals.input(f.a.int.unsigned_abs() as usize));
    floats.push(Source { reads: source.reads | INPUTS, ..source });
    floats
}

pub fn bools() -> Vec<Source<bool>> {
    let bordered_by = |color: Color| {
        move |f: Frame<'_>| f.globals.chain(f.a.coor).is_some_and(|chain| chain.borders == color.flavor())
    };
    vec![
        local("other Bool", other(BOOL), |f| f.b.bool),
        local("Float is positive", FLOAT, |f| f.a.float > 0.0),
        local("Float exceeds other Float", FLOAT | other(FLOAT), |f| f.a.float > f.b.float),
        local("Int is odd", INT, |f| f.a.int % 2 != 0),
        local("Coor is other Coor", COOR | other(COOR), |f| f.a.coor == f.b.coor),
        local("Coor is in Rect", COOR | RECT, |f| f.a.rect.contains(f.a.coor)),
        local("Coor is in List", COOR | LIST, |f| f.a.list.contains(&f.a.coor)),
        local("Color is other Color", COLOR | other(COLOR), |f| f.a.color == f.b.color),
        local("Color is in Flavor", COLOR | FLAVOR, |f| f.a.color.flavor() & f.a.flavor != 0),
        global("Coor is on the board", COOR, |f| f.globals.cell(f.a.coor).is_some()),
        global("the stone at Coor has color Color", COOR | COLOR, |f| {
            f.globals.color(f.a.coor) == Some(f.a.color)
        }),
        global("the stone at Coor is in Flavor", COOR | FLAVOR, |f| {
            f.globals.has_flavor(f.a.coor, f.a.flavor)
        }),
        global("the Field at Coor is mine", COOR, |f| f.globals.charge(f.a.coor) > 0.0),
        global("only my stones border the chain at Coor", COOR, bordered_by(Color::Mine)),
        global("only their stones border the chain at Coor", COOR, bordered_by(Color::Theirs)),
    ]
}

pub fn coors() -> Vec<Source<Coor>> {
    let small = |int: i32| int.clamp(-127, 127) as i8;
    let mut coors = vec![
        local("other Coor", other(COOR), |f| f.b.coor),
        local("Coor transposed", COOR, |f| Coor(f.a.coor.1, f.a.coor.0)),
        local("Coor plus other Coor", COOR | other(COOR), |f| f.a.coor.plus(f.b.coor)),
        local("Coor minus other Coor", COOR | other(COOR), |f| f.a.coor.minus(f.b.coor)),
        local("Int and other Int", INT | other(INT), move |f| Coor(small(f.a.int), small(f.b.int))),
        local("the matrix product of Rect and Coor", RECT | COOR, move |f| {
            let row = |Coor(x, y): Coor| {
                small(i32::from(x) * i32::from(f.a.coor.0) + i32::from(y) * i32::from(f.a.coor.1))
            };
            Coor(row(f.a.rect.0), row(f.a.rect.1))
        }),
        local("the first corner of Rect", RECT, |f| f.a.rect.0),
        local("the second corner of Rect", RECT, |f| f.a.rect.1),
        local("the first of List", LIST, |f| f.a.list.first().copied().unwrap_or(Coor::NOWHERE)),
        local("the last of List", LIST, |f| f.a.list.last().copied().unwrap_or(Coor::NOWHERE)),
        global("the last move", 0, |f| f.globals.earlier_move(0)),
        global("the move before the last", 0, |f| f.globals.earlier_move(1)),
        global("the centre", 0, |f| Coor(f.globals.far_corner().0 / 2, f.globals.far_corner().1 / 2)),
        global("the point opposite Coor", COOR, |f| f.globals.far_corner().minus(f.a.coor)),
        global("a liberty of the chain at Coor", COOR, |f| {
            f.globals
                .chain(f.a.coor)
                .and_then(|chain| f.globals.liberties(chain).first().copied())
                .unwrap_or(Coor::NOWHERE)
        }),
        global("the point of List with the highest Field", LIST, |f| {
            f.a.list
                .iter()
                .copied()
                .max_by(|&a, &b| f.globals.charge(a).total_cmp(&f.globals.charge(b)))
                .unwrap_or(Coor::NOWHERE)
        }),
    ];
    let ways = ["above", "left of", "right of", "below"].into_iter().zip(SIDES);
    coors.extend(
        ways.map(|(way, side)| local(format!("the point {way} Coor"), COOR, move |f| f.a.coor.plus(side))),
    );
    coors
}

pub fn colors() -> Vec<Source<Color>> {
    vec![
        local("mine", 0, |_| Color::Mine),
        local("theirs", 0, |_| Color::Theirs),
        local("empty", 0, |_| Color::Empty),
        local("other Color", other(COLOR), |f| f.b.color),
        local("the opposite of Color", COLOR, |f| f.a.color.opposite()),
        global("the color at Coor", COOR, |f| f.globals.color(f.a.coor).unwrap_or_default()),
    ]
}

/// The sources of Flavors. The first five are those that [`lists`] picks stones by.
pub fn flavors() -> Vec<Source<u8>> {
    vec![
        local("my", 0, |_| Color::Mine.flavor()),
        local("their", 0, |_| Color::Theirs.flavor()),
        local("empty", 0, |_| Color::Empty.flavor()),
        local("Color", COLOR, |f| f.a.color.flavor()),
        local("other Flavor", other(FLAVOR), |f| f.b.flavor),
        global("what borders the chain at Coor", COOR, |f| {
            f.globals.chain(f.a.coor).map_or(0, |chain| chain.borders)
        }),
    ]
}

pub fn rects() -> Vec<Source<Rect>> {
    let around = |points: &[Coor]| {
        points.iter().map(|&at| Rect(at, at)).reduce(|rect, next| rect.including(next.0)).unwrap_or_default()
    };
    let mut rects = vec![
        local("other Rect", other(RECT), |f| f.b.rect),
        local("the box from Coor to other Coor", COOR | other(COOR), |f| Rect(f.a.coor, f.b.coor)),
        local("the box around List", LIST, move |f| around(&f.a.list)),
        local("Rect widened to hold Coor", RECT | COOR, |f| f.a.rect.including(f.a.coor)),
        local("Rect moved by Coor", RECT | COOR, |f| {
            Rect(f.a.rect.0.plus(f.a.coor), f.a.rect.1.plus(f.a.coor))
        }),
        local("Rect grown by 1", RECT, |f| {
            Rect(f.a.rect.least().minus(Coor(1, 1)), f.a.rect.greatest().plus(Coor(1, 1)))
        }),
        local("a quarter turn", 0, |_| Rect(Coor(0, -1), Coor(1, 0))),
        global("the whole board", 0, |f| Rect(Coor(0, 0), f.globals.far_corner())),
        global("the box around the chain at Coor", COOR, move |f| {
            around(f.globals.chain(f.a.coor).map_or(&[], |chain| f.globals.stones(chain)))
        }),
    ];
    rects.extend((1..=3).map(|reach| {
        local(format!("the box within {reach} of Coor"), COOR, move |f| Rect::around(f.a.coor, reach))
    }));
    rects
}

/// Sets of points: each flavor of stone in each region, and a few more.
pub fn lists() -> Vec<Source<List>> {
    fn within(f: Frame<'_>, rect: Rect, flavor: u8) -> List {
        let least = rect.least();
        let greatest = rect.greatest();
        let corner = f.globals.far_corner();
        let row = |y: i8| (least.0.max(0)..=greatest.0.min(corner.0)).map(move |x| Coor(x, y));
        (least.1.max(0)..=greatest.1.min(corner.1))
            .flat_map(row)
            .filter(|&at| f.globals.has_flavor(at, flavor))
            .collect()
    }
    fn among(f: Frame<'_>, points: &[Coor], flavor: u8) -> List {
        points.iter().copied().filter(|&at| f.globals.has_flavor(at, flavor)).collect()
    }
    type Region = fn(Frame<'_>, u8) -> List;
    let regions: [(&str, Fields, Region); 5] = [
        ("in Rect", RECT, |f, flavor| within(f, f.a.rect, flavor)),
        ("in other List", other(LIST), |f, flavor| among(f, &f.b.list, flavor)),
        ("around Coor", COOR, |f, flavor| within(f, Rect::around(f.a.coor, 1), flavor)),
        ("within 2 of Coor", COOR, |f, flavor| within(f, Rect::around(f.a.coor, 2), flavor)),
        ("a jump from Coor", COOR, |f, flavor| {
            among(f, &SIDES.map(|side| f.a.coor.plus(side).plus(side)), flavor)
        }),
    ];
    let chain = |f: Frame<'_>, liberties: bool| {
        let points = f
            .globals
            .chain(f.a.coor)
            .map(|chain| if liberties { f.globals.liberties(chain) } else { f.globals.stones(chain) });
        points.into_iter().flatten().copied().collect()
    };
    let mut lists = vec![
        global("the points of the chain at Coor", COOR, move |f| chain(f, false)),
        global("the free points beside the chain at Coor", COOR, move |f| chain(f, true)),
    ];
    for (place, fields, region) in regions {
        for Source { name, reads, get } in flavors().into_iter().take(5) {
            lists.push(global(format!("{name} points {place}"), fields | reads as Fields, move |f| {
                region(f, get(f))
            }));
        }
    }
    lists
}
