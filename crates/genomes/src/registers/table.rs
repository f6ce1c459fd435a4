//! The table of functions. Files and checkpoints know a function by its name, so the table can grow.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::families::Families;
use super::function::Function;
use super::register::MAX_LIST_LENGTH;

pub static TABLE: LazyLock<Vec<Function>> = LazyLock::new(Families::all);

/// The function with this [`Function::code`].
pub fn by_code(code: u32) -> Option<&'static Function> {
    static INDEX: LazyLock<HashMap<u32, &Function>> =
        LazyLock::new(|| TABLE.iter().map(|function| (function.code(), function)).collect());
    INDEX.get(&code).copied()
}

/// The manual's page of all the functions, in Markdown.
pub fn reference_page() -> String {
    let mut page = format!(
        "# The functions of register programs\n\n\
         This page is generated from the table, and a test keeps it so. Of these {} functions, {} suit a game with a \
         grid. Those that read an input are for games without one, whose inputs are their cells, and for forecasts and problems. \
         The families from Shapes on are only in the [full table](recipes.md#registers).\n\n\
         A plain field such as `Float` is that of an atom's first register, and `other Float` that of its second. \
         Every function is total: x / 0 is 1, a point off the board is in no chain, numbers stop at their limits, \
         and a list drops what is added beyond {} points.\n\n\
         The families from Shapes on measure a move at Coor, and are 0 unless that is a free point. `whether` is 1 or 0. \
         In the turned view, `out` is towards the nearest edge and `back` towards the next nearest, and a stone is 1 \
         if it is mine and -1 if it is theirs. A chain that can take an attacker counts as escaping its ladder.\n",
        base::text::grouped(TABLE.len() as u64),
        base::text::grouped(TABLE.iter().filter(|function| function.suits(true)).count() as u64),
        MAX_LIST_LENGTH,
    );
    for family in TABLE.chunk_by(|one, other| one.family == other.family) {
        page += &format!("\n## {}\n\n", family[0].family);
        page.extend(family.iter().map(|function| format!("- {}\n", function.name)));
    }
    page
}

#[cfg(test)]
mod tests {
    use base::{Rng, Stream};
    use games::go::{Rules, SmallGo};
    use games::{Game, conformance};

    use super::super::function::Operands;
    use super::super::globals::{Geometry, Globals};
    use super::super::register::{Color, Coor, Rect, Register};
    use super::*;

    const FIRST_TWO: Operands = Operands { first: [0, 1], runs: 1 };

    fn any_register(rng: &mut Rng) -> Register {
        let coor = |rng: &mut Rng| Coor(rng.below(8) as i8 - 1, rng.below(7) as i8);
        let wild = rng.chance(0.05);
        Register {
            bool: rng.chance(0.5),
            coor: if wild { Coor(127, -128) } else { coor(rng) },
            color: *rng.pick(&[Color::Empty, Color::Mine, Color::Theirs]),
            flavor: rng.below(8) as u8,
            float: if wild { 1e12 } else { (rng.normal() * 9.0) as f32 },
            int: if wild { i32::MIN } else { rng.below(14) as i32 - 3 },
            list: (0..rng.below(6) * rng.below(7)).map(|_| coor(rng)).collect(),
            rect: Rect(coor(rng), coor(rng)),
        }
    }

    /// Calls `visit` with many positions of Go, each with two random registers.
    fn on_many_states(count: usize, mut visit: impl FnMut(&Globals<'_>, [Register; 2], &mut Rng)) {
        let game = SmallGo::new(Rules { size: 7, komi: 0.5 });
        let mut rng = Stream::new(1).rng();
        for _ in 0..count {
            let mut state = game.start();
            let mut log = Vec::new();
            let mut cells = [0; 49];
            for _ in 0..rng.below(8) * rng.below(9) {
                let chosen = conformance::any_move(&game, &state, &mut rng);
                log.push(game.target(&state, chosen));
                game.play(&mut state, chosen);
            }
            game.view(&state, rng.below(2), &mut cells);
            // Random play seldom leaves a point among several chains of one colour, or several in atari.
            if rng.chance(0.3) {
                let stone = *rng.pick(&[1, 2]);
                let crowding = *rng.pick(&[0.0, 0.75, 0.75]);
                cells = std::array::from_fn(|cell| match cell % 2 {
                    0 => stone,
                    _ if rng.chance(crowding) => 3 - stone,
                    _ => 0,
                });
            }
            // Nor does it often leave eye spaces, or the shapes of many stones.
            if rng.chance(0.15) {
                let (stone, density) = (*rng.pick(&[1, 2]), *rng.pick(&[0.5, 0.7]));
                cells = std::array::from_fn(|_| if rng.chance(density) { stone } else { 0 });
            }
            let inputs: [f32; 20] = std::array::from_fn(|_| rng.normal() as f32);
            let history = || log.clone();
            let globals = Globals::new(Geometry::of(game.description()), &cells, &inputs, &history);
            visit(&globals, [any_register(&mut rng), any_register(&mut rng)], &mut rng);
        }
    }

    fn fields(register: &Register) -> [String; 8] {
        let Register { bool, coor, color, flavor, float, int, list, rect } = register;
        let fields: [&dyn std::fmt::Debug; 8] = [bool, coor, color, flavor, &(float + 0.0), int, list, rect];
        fields.map(|field| format!("{field:?}"))
    }

    #[test]
    fn two_thousand_functions_all_behave_differently() {
        assert!(TABLE.iter().filter(|function| function.suits(true)).count() > 2000);
        let mut behaviours: Vec<u64> = TABLE.iter().map(|function| function.stack_effect as u64).collect();
        on_many_states(12_000, |globals, before, _| {
            for (function, behaviour) in TABLE.iter().zip(&mut behaviours) {
                let mut registers = before;
                (function.run)(&mut registers, FIRST_TWO, globals);
                for Register { bool, coor, color, flavor, float, int, list, rect } in registers {
                    assert!(float.is_finite(), "{}", function.name);
                    let points = list
                        .iter()
                        .chain([&coor, &rect.0, &rect.1])
                        .map(|&Coor(x, y)| (i64::from(x) << 8) as u64 ^ y as u64);
                    let numbers = [
                        bool.into(),
                        color as u64,
                        flavor.into(),
                        (float + 0.0).to_bits().into(),
                        int as u64,
                    ];
                    *behaviour = points.chain(numbers).fold(*behaviour, base::mix);
                }
            }
        });
        let mut seen = HashMap::new();
        let twins: Vec<_> = TABLE
            .iter()
            .zip(behaviours)
            .filter_map(|(function, behaviour)| {
                Some((seen.insert(behaviour, &function.name)?, &function.name))
            })
            .collect();
        assert_eq!(twins, []);
        assert!(TABLE.iter().all(|function| std::ptr::eq(by_code(function.code()).unwrap(), function)));
    }

    /// Skipping dead atoms is only sound if this holds.
    #[test]
    fn a_function_touches_only_what_it_declares() {
        on_many_states(12, |globals, before, rng| {
            for function in TABLE.iter() {
                let mut altered = [any_register(rng), any_register(rng)];
                for (side, to) in altered.iter_mut().enumerate() {
                    let from = before[side];
                    let is_read = |field: usize| function.reads >> (8 * side + field) & 1 == 1;
                    macro_rules! keep_if_read {
                        ($($index:literal $field:ident),*) => {$(
                            if is_read($index) {
                                to.$field = from.$field;
                            }
                        )*};
                    }
                    keep_if_read!(0 bool, 1 coor, 2 color, 3 flavor, 4 float, 5 int, 6 list, 7 rect);
                }
                let mut after = before;
                (function.run)(&mut after, FIRST_TWO, globals);
                (function.run)(&mut altered, FIRST_TWO, globals);
                let [before, after, altered] =
                    [before, after, altered].map(|pair| pair.each_ref().map(fields).concat());
                for bit in 0..16 {
                    let expected = if function.writes >> bit & 1 == 1 { &altered } else { &before };
                    assert_eq!(after[bit], expected[bit], "{}", function.name);
                }
            }
        });
    }
}
