//! The functions, family by family: each operation is crossed with the sources of its operands.

use std::cmp::Ordering;
use std::sync::Arc;

use super::function::{Function, StackEffect};
use super::globals::Measure;
use super::measures::MEASURES;
use super::register::{
    ALL, BOOL, COLOR, COOR, FLAVOR, FLOAT, Fields, INT, LIST, List, RECT, Register, other,
};
use super::sources::{self, Frame, GRID, Source, local};

/// Floats stay within this, so that no function can give an infinity or NaN.
const MAX_FLOAT: f32 = 1e12;

/// An operation on a register and an operand: its name, with `#` where the operand's goes, the fields that it reads,
/// and its result.
type Operation<T, U> = (&'static str, Fields, fn(&Register, T) -> U);

/// The table in the making.
#[derive(Default)]
pub struct Families {
    functions: Vec<Function>,
    /// The family that new functions join.
    family: &'static str,
}

impl Families {
    /// One function for each operation and source. It sets `field` of the first register.
    fn cross<T: 'static, U: 'static>(
        &mut self,
        (field, store): (Fields, impl Fn(&mut Register, U) + Copy + Send + Sync + 'static),
        operations: &[Operation<T, U>],
        sources: &[Source<T>],
    ) {
        for &(pattern, fields, operation) in operations {
            for Source { name, reads, get } in sources.iter().cloned() {
                self.functions.push(Function {
                    name: pattern.replace('#', &name),
                    parts: (pattern, name),
                    is_classic: true,
                    family: self.family,
                    reads: reads | u32::from(fields),
                    writes: field,
                    stack_effect: StackEffect::None,
                    run: Box::new(move |registers, operands, globals| {
                        for [a, b] in operands.each() {
                            let operand = get(Frame { a: &registers[a], b: &registers[b], globals });
                            let value = operation(&registers[a], operand);
                            store(&mut registers[a], value);
                        }
                    }),
                });
            }
        }
    }

    fn floats(&mut self) {
        self.family = "Float";
        let float = (FLOAT, store_float);
        let operations: &[Operation<f32, f32>] = &[
            ("set Float to #", 0, |_, x| x),
            ("add # to Float", FLOAT, |a, x| a.float + x),
            ("subtract # from Float", FLOAT, |a, x| a.float - x),
            ("add a quarter of # to Float", FLOAT, |a, x| a.float + x / 4.0),
            ("subtract a quarter of # from Float", FLOAT, |a, x| a.float - x / 4.0),
            ("lower Float to at most #", FLOAT, |a, x| a.float.min(x)),
            ("raise Float to at least #", FLOAT, |a, x| a.float.max(x)),
            ("if Bool, add # to Float", FLOAT | BOOL, |a, x| if a.bool { a.float + x } else { a.float }),
            (
                "if Bool, subtract # from Float",
                FLOAT | BOOL,
                |a, x| if a.bool { a.float - x } else { a.float },
            ),
        ];
        let mut floats = sources::floats();
        self.cross(float, operations, &floats);
        floats.retain(|source| source.name != "1");
        let scalings: &[Operation<f32, f32>] = &[
            ("multiply Float by #", FLOAT, |a, x| a.float * x),
            ("divide Float by #", FLOAT, |a, x| if x == 0.0 { 1.0 } else { a.float / x }),
        ];
        self.cross(float, scalings, &floats);
        let alone: &[Operation<f32, f32>] = &[
            ("negate #", 0, |_, x| -x),
            ("drop the sign of #", 0, |_, x| x.abs()),
            ("square #", 0, |_, x| x * x),
            ("take the root of #", 0, |_, x| x.abs().sqrt()),
            ("clear #", 0, |_, _| 0.0),
        ];
        self.cross(float, alone, &[local("Float", FLOAT, |f| f.a.float)]);
        let counts: &[Operation<List, f32>] = &[
            ("add the number of # to Float", FLOAT, |a, list| a.float + list.len() as f32),
            ("subtract the number of # from Float", FLOAT, |a, list| a.float - list.len() as f32),
        ];
        // The first two are counted by Ints already.
        self.cross(float, counts, &sources::lists()[2..]);
    }

    fn ints(&mut self) {
        self.family = "Int";
        let int = (INT, |to: &mut Register, value: i32| to.int = value);
        let operations: &[Operation<i32, i32>] = &[
            ("set Int to #", 0, |_, x| x),
            ("add # to Int", INT, |a, x| a.int.saturating_add(x)),
            ("subtract # from Int", INT, |a, x| a.int.saturating_sub(x)),
            ("lower Int to at most #", INT, |a, x| a.int.min(x)),
            ("raise Int to at least #", INT, |a, x| a.int.max(x)),
        ];
        let mut ints = sources::ints().split_off(1);
        self.cross(int, operations, &ints);
        ints.retain(|source| source.name != "1");
        self.cross(int, &[("multiply Int by #", INT, |a, x| a.int.saturating_mul(x))], &ints);
        let others = [
            local("0", 0, |_| 0),
            local("Float rounded", FLOAT, |f| f.a.float.round() as i32),
            local("the row of Coor", COOR, |f| f.a.coor.1.into()),
            local("the distance between the Coors", COOR | other(COOR), |f| f.a.coor.distance(f.b.coor)),
        ];
        self.cross(int, &[("set Int to #", 0, |_, x| x)], &others);
        self.cross(
            int,
            &[("set Int to the number of #", 0, |_, list: List| list.len() as i32)],
            &sources::lists()[2..],
        );
    }

    fn bools(&mut self) {
        self.family = "Bool";
        let bool = (BOOL, |to: &mut Register, value: bool| to.bool = value);
        let operations: &[Operation<bool, bool>] = &[
            ("set Bool to whether #", 0, |_, x| x),
            ("set Bool to whether it is false that #", 0, |_, x| !x),
            ("keep Bool only if #", BOOL, |a, x| a.bool && x),
            ("make Bool true if #", BOOL, |a, x| a.bool || x),
            ("flip Bool if #", BOOL, |a, x| a.bool != x),
        ];
        self.cross(bool, operations, &sources::bools());
        let constants: &[Operation<bool, bool>] =
            &[("flip #", 0, |_, x| !x), ("make # true", 0, |_, _| true), ("make # false", 0, |_, _| false)];
        self.cross(bool, constants, &[local("Bool", BOOL, |f| f.a.bool)]);
        let ints = sources::ints();
        // Against 1, several measures would only ask the same question in other words.
        let limits = [ints[0].clone(), ints[1].clone(), ints[3].clone(), local("3", 0, |_| 3)];
        let measures = &ints[4..];
        let operations: &[Operation<Ordering, bool>] = &[
            ("set Bool to whether # are equal", 0, |_, order| order.is_eq()),
            ("set Bool to whether, of #, the first is less", 0, |_, order| order.is_lt()),
            ("set Bool to whether, of #, the first is at least as large", 0, |_, order| order.is_ge()),
        ];
        for limit in &limits {
            let comparisons: Vec<_> = measures.iter().map(|measure| comparison(measure, limit)).collect();
            self.cross(bool, operations, &comparisons);
        }
    }

    fn places(&mut self) {
        self.family = "Coor";
        let coor = (COOR, |to: &mut Register, value| to.coor = value);
        let operations: &[Operation<_, _>] = &[
            ("set Coor to #", 0, |_, x| x),
            ("if Bool, set Coor to #", BOOL | COOR, |a, x| if a.bool { x } else { a.coor }),
        ];
        self.cross(coor, operations, &sources::coors());
        self.family = "Rect";
        self.cross(
            (RECT, |to: &mut Register, value| to.rect = value),
            &[("set Rect to #", 0, |_, x| x)],
            &sources::rects(),
        );
    }

    fn colours(&mut self) {
        self.family = "Color and Flavor";
        self.cross(
            (COLOR, |to: &mut Register, value| to.color = value),
            &[("set Color to #", 0, |_, x| x)],
            &sources::colors(),
        );
        let operations: &[Operation<u8, u8>] = &[
            ("set Flavor to #", 0, |_, x| x),
            ("set Flavor to Flavor or #", FLAVOR, |a, x| a.flavor | x),
            ("set Flavor to Flavor and #", FLAVOR, |a, x| a.flavor & x),
            ("set Flavor to Flavor but not #", FLAVOR, |a, x| a.flavor & !x),
        ];
        let mut flavors = sources::flavors();
        flavors[0].name = "mine".to_owned();
        flavors[1].name = "theirs".to_owned();
        self.cross((FLAVOR, |to: &mut Register, value| to.flavor = value), operations, &flavors);
    }

    fn lists(&mut self) {
        self.family = "List";
        let list = (LIST, |to: &mut Register, value: List| to.list = value);
        let operations: &[Operation<List, List>] = &[
            ("set List to #", 0, |_, x| x),
            ("add all # to List", LIST, |a, x| a.list.iter().chain(&*x).copied().collect()),
            ("remove all # from List", LIST, |a, x| {
                a.list.iter().copied().filter(|at| !x.contains(at)).collect()
            }),
            ("keep in List only #", LIST, |a, x| {
                a.list.iter().copied().filter(|at| x.contains(at)).collect()
            }),
        ];
        let mut lists = sources::lists();
        lists.push(local("the points of other List", other(LIST), |f| f.b.list));
        lists.push(local("copies of Coor", COOR, |f| [f.a.coor].into_iter().collect()));
        self.cross(list, operations, &lists);
        let alone: &[Operation<List, List>] = &[
            ("clear #", 0, |_, _| List::default()),
            ("reverse #", 0, |_, x| x.iter().rev().copied().collect()),
            ("drop the first of #", 0, |_, x| x.iter().skip(1).copied().collect()),
            ("drop the repeats in #", 0, |_, x| {
                (0..x.len()).filter(|&at| !x[..at].contains(&x[at])).map(|at| x[at]).collect()
            }),
        ];
        self.cross(list, alone, &[local("List", LIST, |f| f.a.list)]);
    }

    /// Adds a function of both registers. It does nothing when they are the same one.
    fn transfer(
        &mut self,
        name: &str,
        reads: Fields,
        writes: Fields,
        stack_effect: StackEffect,
        change: fn(&mut Register, &mut Register),
    ) {
        self.functions.push(Function {
            name: name.to_owned(),
            parts: ("#", name.to_owned()),
            is_classic: true,
            family: self.family,
            reads: reads.into(),
            writes,
            stack_effect,
            run: Box::new(move |registers, operands, _| {
                for pair in operands.each() {
                    if let Ok([a, b]) = registers.get_disjoint_mut(pair) {
                        change(a, b);
                    }
                }
            }),
        });
    }

    fn exchange(&mut self, name: &str, field: Fields, change: fn(&mut Register, &mut Register)) {
        let both = field | other(field);
        self.transfer(&format!("exchange {name} with other {name}"), both, both, StackEffect::None, change);
    }

    fn transfers(&mut self) {
        use std::mem::swap;
        self.family = "Registers and the stack";
        self.exchange("Bool", BOOL, |a, b| swap(&mut a.bool, &mut b.bool));
        self.exchange("Coor", COOR, |a, b| swap(&mut a.coor, &mut b.coor));
        self.exchange("Color", COLOR, |a, b| swap(&mut a.color, &mut b.color));
        self.exchange("Flavor", FLAVOR, |a, b| swap(&mut a.flavor, &mut b.flavor));
        self.exchange("Float", FLOAT, |a, b| swap(&mut a.float, &mut b.float));
        self.exchange("Int", INT, |a, b| swap(&mut a.int, &mut b.int));
        self.exchange("List", LIST, |a, b| swap(&mut a.list, &mut b.list));
        self.exchange("Rect", RECT, |a, b| swap(&mut a.rect, &mut b.rect));
        let both = ALL | other(ALL);
        self.transfer("exchange the registers", both, both, StackEffect::None, swap);
        self.transfer("copy the other register", other(ALL), ALL, StackEffect::None, |a, b| *a = *b);
        self.transfer("push the register onto the stack", ALL, other(ALL), StackEffect::Push, |a, top| {
            *top = *a
        });
        self.transfer("pop the stack into the register", other(ALL), ALL, StackEffect::Pop, |a, top| {
            *a = *top
        });
    }

    /// Adds the function that applies an operation to a measure's value at Coor, which is 0 off the board.
    fn apply_to_measure(
        &mut self,
        measure: &'static Measure,
        (pattern, reads, writes): (&'static str, Fields, Fields),
        operation: impl Fn(&mut Register, f32) + Send + Sync + 'static,
    ) {
        self.functions.push(Function {
            name: pattern.replace('#', &measure.name),
            parts: (pattern, measure.name.clone()),
            is_classic: false,
            family: measure.family,
            reads: u32::from(reads | COOR) | GRID,
            writes,
            stack_effect: StackEffect::None,
            run: Box::new(move |registers, operands, globals| {
                let (goban, map) = (globals.goban(), globals.map(measure));
                for register in &mut registers[operands.first[0]..][..operands.runs] {
                    let at = register.coor;
                    operation(register, globals.cell(at).map_or(0.0, |_| map[goban.point(at)].into()));
                }
            }),
        });
    }

    /// A measure is at most 127, which is lost in rounding long before a Float reaches its limit.
    fn measures(&mut self) {
        let weights = [
            ("add # to Float", 1.0),
            ("subtract # from Float", -1.0),
            ("add four times # to Float", 4.0),
            ("subtract four times # from Float", -4.0),
            ("add sixteen times # to Float", 16.0),
            ("subtract sixteen times # from Float", -16.0),
            ("add a quarter of # to Float", 0.25),
            ("subtract a quarter of # from Float", -0.25),
        ];
        for measure in MEASURES.iter() {
            for (pattern, weight) in weights {
                self.apply_to_measure(measure, (pattern, FLOAT, FLOAT), move |a, x| a.float += weight * x);
            }
            for (pattern, weight) in
                [("if Bool, add # to Float", 1.0), ("if Bool, subtract # from Float", -1.0)]
            {
                self.apply_to_measure(measure, (pattern, FLOAT | BOOL, FLOAT), move |a, x| {
                    a.float += if a.bool { weight * x } else { 0.0 };
                });
            }
            self.apply_to_measure(measure, ("make Bool true only for #", 0, BOOL), |a, x| a.bool = x > 0.0);
        }
    }

    /// A heavier weight for what the classic functions measure. It stays below the heaviest of the measures, or a program
    /// could come to weigh one plain count so heavily that no capture would outweigh it.
    fn heavier_weights(&mut self) {
        self.family = "Heavier weights";
        let first = self.functions.len();
        let operations: &[Operation<f32, f32>] = &[
            ("add four times # to Float", FLOAT, |a, x| a.float + 4.0 * x),
            ("subtract four times # from Float", FLOAT, |a, x| a.float - 4.0 * x),
        ];
        let mut floats = sources::floats();
        floats.retain(|source| source.reads & GRID != 0);
        self.cross((FLOAT, store_float), operations, &floats);
        self.functions[first..].iter_mut().for_each(|function| function.is_classic = false);
    }

    /// Every function. Random programs draw from them by index, so the order is part of a seed's meaning.
    pub fn all() -> Vec<Function> {
        let mut families = Self::default();
        families.floats();
        families.ints();
        families.bools();
        families.places();
        families.colours();
        families.lists();
        families.transfers();
        families.measures();
        families.heavier_weights();
        families.functions
    }
}

fn store_float(to: &mut Register, value: f32) {
    to.float = value.clamp(-MAX_FLOAT, MAX_FLOAT);
}

/// The source that says how a measure compares with a limit.
fn comparison(measure: &Source<i32>, limit: &Source<i32>) -> Source<Ordering> {
    let get_measure = measure.get.clone();
    let get_limit = limit.get.clone();
    Source {
        name: format!("{} and {}", measure.name, limit.name),
        reads: measure.reads | limit.reads,
        get: Arc::new(move |f: Frame<'_>| get_measure(f).cmp(&get_limit(f))),
    }
}
