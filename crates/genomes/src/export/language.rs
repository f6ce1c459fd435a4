//! The little that differs between the languages.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    C,
    Rust,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Int,
    Real,
    Ints,
    Reals,
    /// A table of 16-bit weights.
    Shorts,
}

use Language::{C, JavaScript, Python, Rust};

impl Language {
    pub const NAMES: [(&str, Self); 4] = [("python", Python), ("js", JavaScript), ("c", C), ("rust", Rust)];
    pub const EXTENSIONS: [(&str, Self); 6] =
        [("py", Python), ("js", JavaScript), ("mjs", JavaScript), ("c", C), ("h", C), ("rs", Rust)];

    /// Anything that could end the comment, or is not ASCII, becomes an underscore.
    pub fn comment(self, text: &str) -> String {
        let safe: String = text
            .chars()
            .map(|c| if c.is_ascii_alphanumeric() || " _.,:;=()[]+-/'".contains(c) { c } else { '_' })
            .collect();
        // Python would take `coding:` near the top for the file's encoding.
        format!("{} {}", if self == Python { "#" } else { "//" }, safe.replace("coding", "_oding"))
            .trim_end()
            .to_owned()
    }

    pub fn real(self, number: f64) -> String {
        if number.is_sign_negative() { format!("({number:?})") } else { format!("{number:?}") }
    }

    pub fn to_real(self, int: &str) -> String {
        match self {
            Python => format!("float({int})"),
            JavaScript => format!("({int})"),
            C => format!("(double)({int})"),
            Rust => format!("f64::from({int})"),
        }
    }

    /// Rounding towards 0.
    pub fn to_int(self, real: &str) -> String {
        match self {
            Python => format!("int({real})"),
            JavaScript => format!("Math.trunc({real})"),
            C => format!("(int)({real})"),
            Rust => format!("(({real}) as i32)"),
        }
    }

    /// Of whole numbers that are not negative.
    pub fn quotient(self, left: &str, right: &str) -> String {
        match self {
            Python => format!("({left}) // {right}"),
            JavaScript => format!("Math.trunc(({left}) / {right})"),
            C | Rust => format!("({left}) / {right}"),
        }
    }

    pub fn at(self, table: &str, index: &str) -> String {
        match self {
            Rust if index.parse::<usize>().is_ok() => format!("{table}[{index}]"),
            Rust => format!("{table}[({index}) as usize]"),
            _ => format!("{table}[{index}]"),
        }
    }

    /// An entry of a table of weights, as an int.
    pub fn short(self, table: &str, index: &str) -> String {
        if self == Rust { format!("i32::from({})", self.at(table, index)) } else { self.at(table, index) }
    }

    /// The list from an index on, as an argument.
    pub fn slice(self, table: &str, first: &str, length: usize) -> String {
        match self {
            Python => format!("{table}[{first}:{first} + {length}]"),
            JavaScript => format!("{table}.slice({first}, {first} + {length})"),
            C => format!("{table} + {first}"),
            Rust => format!("&{table}[({first}) as usize..][..{length}]"),
        }
    }

    /// A local list as an argument.
    pub fn lend(self, list: &str) -> String {
        if self == Rust { format!("&{list}") } else { list.to_owned() }
    }

    pub fn choose(self, condition: &str, then: &str, otherwise: &str) -> String {
        match self {
            Python => format!("({then} if {condition} else {otherwise})"),
            JavaScript | C => format!("({condition} ? {then} : {otherwise})"),
            Rust => format!("(if {condition} {{ {then} }} else {{ {otherwise} }})"),
        }
    }

    pub fn both(self, one: &str, other: &str) -> String {
        format!("{one} {} {other}", if self == Python { "and" } else { "&&" })
    }

    /// `sin` or `cos`.
    pub fn maths(self, function: &str, argument: &str) -> String {
        format!("{}{function}({argument})", ["math.", "Math.", "", "f64::"][self as usize])
    }

    pub(super) fn maths_import(self) -> &'static str {
        ["import math\n\n", "", "#include <math.h>\n\n", ""][self as usize]
    }

    fn type_name(self, kind: Type) -> &'static str {
        match self {
            C => ["int ", "double ", "const int *", "const double *", "const short *"][kind as usize],
            _ => ["i32", "f64", "&[i32]", "&[f64]", "&[i16]"][kind as usize],
        }
    }

    pub(super) fn table(self, name: &str, kind: Type, length: usize) -> [String; 2] {
        let element = self.type_name(kind).trim_matches(['&', '[', ']', '*']);
        let [open, close] = match self {
            Python => [&format!("{name} = ("), ")"],
            JavaScript => [&format!("const {name} = ["), "];"],
            C => [&format!("static {element}{name}[{length}] = {{"), "};"],
            Rust => [&format!("#[allow(clippy::all)]\nstatic {name}: [{element}; {length}] = ["), "];"],
        };
        [open.to_owned(), close.to_owned()]
    }

    pub(super) fn signature(
        self,
        name: &str,
        parameters: &[(&str, Type)],
        result: Type,
        is_public: bool,
    ) -> String {
        let parameter = |&(name, kind): &(&str, Type)| match self {
            Python | JavaScript => name.to_owned(),
            C => format!("{}{name}", self.type_name(kind)),
            Rust => format!("{name}: {}", self.type_name(kind)),
        };
        let (list, result) =
            (parameters.iter().map(parameter).collect::<Vec<_>>().join(", "), self.type_name(result));
        match self {
            Python => format!("def {name}({list})"),
            JavaScript => format!("{}function {name}({list})", if is_public { "export " } else { "" }),
            C => format!(
                "{}{result}{name}({})",
                if is_public { "" } else { "static " },
                if list.is_empty() { "void" } else { &list }
            ),
            Rust => format!(
                "#[allow(unused, clippy::all)]\n{}fn {name}({list}) -> {result}",
                if is_public { "pub " } else { "" }
            ),
        }
    }

    pub(super) fn variable(self, name: &str, kind: Type, value: &str) -> String {
        match self {
            Python => format!("{name} = {value}"),
            JavaScript => format!("let {name} = {value}"),
            C => format!("{}{name} = {value}", self.type_name(kind)),
            Rust => format!("let mut {name}: {} = {value}", self.type_name(kind)),
        }
    }

    pub(super) fn ints(self, name: &str, length: usize) -> String {
        match self {
            Python => format!("{name} = [0] * {length}"),
            JavaScript => format!("const {name} = new Int32Array({length})"),
            C => format!("int {name}[{length}]"),
            Rust => format!("let mut {name} = [0i32; {length}]"),
        }
    }

    pub(super) fn counting(self, name: &str, from: &str, to: &str) -> String {
        match self {
            Python => format!("for {name} in range({from}, {to})"),
            JavaScript => format!("for (let {name} = {from}; {name} < {to}; {name}++)"),
            C => format!("for (int {name} = {from}; {name} < {to}; {name}++)"),
            Rust => format!("for {name} in {from}..{to}"),
        }
    }

    pub(super) fn condition(self, test: &str) -> String {
        if matches!(self, Python | Rust) { format!("if {test}") } else { format!("if ({test})") }
    }
}
