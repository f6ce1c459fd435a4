//! The functions, family by family: each operation is crossed with the sources of its operands.

use std::sync::Arc;

use super::locals::{ALL, BOOL, COLOR, COOR, FLAVOR, FLOAT, Fields, INT, LIST, List, RECT, Register, other};
use super::sources::{self, Frame, Source, local};
use super::table::{Function, Shift};

/// Floats stay within this, so that no function can give an infinity or NaN.
const MOST_FLOAT: f32 = 1e12;

/// The name has `#` where the operand's goes.
type Operation<T, U> = (&'static str, Fields, fn(&Register, T) -> U);

#[derive(Default)]
pub struct Families {
    pub functions: Vec<Function>,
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
                    family: self.family,
                    reads: reads | u32::from(fields),
                    writes: field,
                    shift: Shift::None,
                    run: Box::new(move |registers, a, b, globals| {
                        let value = operation(
                            &registers[a],
                            get(Frame { a: &registers[a], b: &registers[b], globals }),
                        );
                        store(&mut registers[a], value);
                    }),
                });
            }
        }
    }

    fn floats(&mut self) {
        self.family = "Float";
        let float = (FLOAT, |to: &mut Register, value: f32| to.float = value.clamp(-MOST_FLOAT, MOST_FLOAT));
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
        let (limits, measures) =
            (&[ints[0].clone(), ints[1].clone(), ints[3].clone(), local("3", 0, |_| 3)], &ints[4..]);
        let pair = |(measure, limit): (&Source<i32>, &Source<i32>)| {
            let (one, another) = (measure.get.clone(), limit.get.clone());
            let get = Arc::new(move |f: Frame<'_>| one(f).cmp(&another(f)));
            Source {
                name: format!("{} and {}", measure.name, limit.name),
                reads: measure.reads | limit.reads,
                get,
            }
        };
        let operations: &[Operation<std::cmp::Ordering, bool>] = &[
            ("set Bool to whether # are equal", 0, |_, order| order.is_eq()),
            ("set Bool to whether, of #, the first is less", 0, |_, order| order.is_lt()),
            ("set Bool to whether, of #, the first is at least as large", 0, |_, order| order.is_ge()),
        ];
        for limit in limits {
            self.cross(
                bool,
                operations,
                &measures.iter().map(|measure| pair((measure, limit))).collect::<Vec<_>>(),
            );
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
        (flavors[0].name, flavors[1].name) = ("mine".to_owned(), "theirs".to_owned());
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

    fn meta(&mut self) {
        let mut add = |name: &str,
                       reads: Fields,
                       writes: Fields,
                       shift: Shift,
                       change: fn(&mut Register, &mut Register)| {
            self.functions.push(Function {
                name: name.to_owned(),
                family: "Registers and the stack",
                reads: reads.into(),
                writes,
                shift,
                run: Box::new(move |registers, a, b, _| {
                    registers.get_disjoint_mut([a, b]).into_iter().for_each(|[a, b]| change(a, b))
                }),
            });
        };
        macro_rules! exchange {
            ($($name:literal $field:ident $mask:ident),*) => {$(
                let both = $mask | other($mask);
                add(concat!("exchange ", $name, " with other ", $name), both, both, Shift::None, |a, b| std::mem::swap(&mut a.$field, &mut b.$field));
            )*};
        }
        exchange!("Bool" bool BOOL, "Coor" coor COOR, "Color" color COLOR, "Flavor" flavor FLAVOR, "Float" float FLOAT, "Int" int INT, "List" list LIST, "Rect" rect RECT);
        add("exchange the registers", ALL | other(ALL), ALL | other(ALL), Shift::None, std::mem::swap);
        add("copy the other register", other(ALL), ALL, Shift::None, |a, b| *a = *b);
        add("push the register onto the stack", ALL, other(ALL), Shift::Push, |a, top| *top = *a);
        add("pop the stack into the register", other(ALL), ALL, Shift::Pop, |a, top| *a = *top);
    }

    pub fn all() -> Vec<Function> {
        let mut families = Self::default();
        for family in
            [Self::floats, Self::ints, Self::bools, Self::places, Self::colours, Self::lists, Self::meta]
        {
            family(&mut families);
        }
        families.functions
    }
}
