//! The languages and their types, and how each spells an expression. `statements` has the rest.

use Language::{C, CSharp, JavaScript, Luau, Python, Rust};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    /// It is also C++.
    C,
    Rust,
    CSharp,
    Luau,
}

/// The types that exported code uses. Ints have 32 bits, and reals 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Int,
    Real,
    Ints,
    Reals,
    /// Lists that a function may change.
    MutableInts,
    MutableReals,
    /// A string of ASCII.
    Text,
    /// The result of a function that has none.
    Nothing,
}

/// A text with its code point in place of any character that could end a comment or a string, or is not ASCII.
pub fn plain_text(text: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || " _.,:;=()[]+-/'#".contains(c);
    text.chars().map(|c| if is_safe(c) { c.to_string() } else { format!("[U+{:X}]", u32::from(c)) }).collect()
}

impl Language {
    pub const NAMES: [(&str, Self); 6] = [
        ("python", Python),
        ("js", JavaScript),
        ("c", C),
        ("rust", Rust),
        ("csharp", CSharp),
        ("luau", Luau),
    ];
    pub const EXTENSIONS: [(&str, Self); 11] = [
        ("py", Python),
        ("js", JavaScript),
        ("mjs", JavaScript),
        ("c", C),
        ("h", C),
        ("cpp", C),
        ("cc", C),
        ("hpp", C),
        ("rs", Rust),
        ("cs", CSharp),
        ("luau", Luau),
    ];

    /// What begins a comment of one line.
    pub(crate) fn comment_mark(self) -> &'static str {
        match self {
            Python => "#",
            Luau => "--",
            JavaScript | C | Rust | CSharp => "//",
        }
    }

    /// A comment of one line.
    pub fn comment(self, text: &str) -> String {
        // Python would take `coding:` near the top for the file's encoding.
        let safe = plain_text(text).replace("coding", "_oding");
        format!("{} {safe}", self.comment_mark()).trim_end().to_owned()
    }

    /// A literal that reads back as exactly this number, and is safe after any operator.
    pub fn real(self, number: f64) -> String {
        if number.is_sign_negative() { format!("({})", self.digits(number)) } else { self.digits(number) }
    }

    /// The same, with no brackets.
    pub(crate) fn digits(self, number: f64) -> String {
        let shortest = format!("{number:?}");
        // Mono's compiler misreads a few of the long ones in their last bit, unless they have all 17 digits.
        if self == CSharp && shortest.len() > 12 { format!("{number:.16e}") } else { shortest }
    }

    /// A literal of the type [`Type::Text`], whose characters need no escape.
    pub(crate) fn text(self, text: &str) -> String {
        if matches!(self, Python | Rust) { format!("b\"{text}\"") } else { format!("\"{text}\"") }
    }

    pub fn to_real(self, int: &str) -> String {
        match self {
            Python => format!("float({int})"),
            JavaScript | Luau => format!("({int})"),
            C | CSharp => format!("(double)({int})"),
            Rust => format!("f64::from({int})"),
        }
    }

    /// A real as an int, rounded towards 0.
    pub fn to_int(self, real: &str) -> String {
        match self {
            Python => format!("int({real})"),
            JavaScript => format!("Math.trunc({real})"),
            C | CSharp => format!("(int)({real})"),
            Rust => format!("(({real}) as i32)"),
            Luau => format!("(math.modf({real}))"),
        }
    }

    /// The quotient of two ints that are not negative, rounded down.
    pub fn quotient(self, left: &str, right: &str) -> String {
        let [left, right] = [left, right].map(bracketed);
        match self {
            Python | Luau => format!("({left} // {right})"),
            JavaScript => format!("Math.trunc({left} / {right})"),
            C | Rust | CSharp => format!("({left} / {right})"),
        }
    }

    /// The exclusive "or" of the bits of two ints that are not negative.
    pub(crate) fn xor(self, left: &str, right: &str) -> String {
        match self {
            Luau => format!("bit32.bxor({left}, {right})"),
            _ => format!("({} ^ {})", bracketed(left), bracketed(right)),
        }
    }

    /// An entry of a table or list, counted from 0.
    pub fn at(self, table: &str, index: &str) -> String {
        match (self, index.parse::<usize>()) {
            (Rust, Err(_)) => format!("{table}[{} as usize]", bracketed(index)),
            (Luau, Ok(index)) => format!("{table}[{}]", index + 1),
            (Luau, Err(_)) => format!("{table}[{index} + 1]"),
            _ => format!("{table}[{index}]"),
        }
    }

    /// A byte of a [`Type::Text`], as an int.
    pub(crate) fn byte(self, text: &str, index: &str) -> String {
        match self {
            JavaScript => format!("{text}.charCodeAt({index})"),
            Rust => format!("i32::from({})", self.at(text, index)),
            Luau => format!("string.byte({text}, {index} + 1)"),
            Python | C | CSharp => self.at(text, index),
        }
    }

    /// The list from an index on, as an argument.
    pub fn slice(self, table: &str, first: &str, length: usize) -> String {
        match self {
            Python => format!("{table}[{first}:{first} + {length}]"),
            JavaScript => format!("{table}.slice({first}, {first} + {length})"),
            C => format!("{table} + {first}"),
            Rust => format!("&{table}[({first}) as usize..][..{length}]"),
            CSharp => format!("System.Linq.Enumerable.ToArray(Segment({table}, {first}, {length}))"),
            Luau => format!("table.move({table}, {first} + 1, {first} + {length}, 1, {{}})"),
        }
    }

    /// A local list as an argument.
    pub fn lend(self, list: &str) -> String {
        if self == Rust { format!("&{list}") } else { list.to_owned() }
    }

    /// The same, for a function that changes it.
    pub(crate) fn lend_mutably(self, list: &str) -> String {
        if self == Rust { format!("&mut {list}") } else { list.to_owned() }
    }

    /// A conditional expression.
    pub fn choose(self, condition: &str, then: &str, otherwise: &str) -> String {
        let condition = self.test(condition);
        match self {
            Python => format!("({then} if {condition} else {otherwise})"),
            JavaScript | C | CSharp => format!("({condition} ? {then} : {otherwise})"),
            Rust => format!("(if {condition} {{ {then} }} else {{ {otherwise} }})"),
            Luau => format!("(if {condition} then {then} else {otherwise})"),
        }
    }

    /// The logical "and" of two tests.
    pub fn both(self, one: &str, other: &str) -> String {
        format!("{one} && {other}")
    }

    /// A test that is written with the operators of C.
    pub(crate) fn test(self, test: &str) -> String {
        let in_words = || test.replace(" && ", " and ").replace(" || ", " or ");
        match self {
            Python => in_words(),
            Luau => in_words().replace(" != ", " ~= "),
            JavaScript => test.replace(" == ", " === ").replace(" != ", " !== "),
            C | Rust | CSharp => test.to_owned(),
        }
    }

    /// A call to `sin`, `cos`, `sqrt` or `exp`.
    pub fn maths(self, function: &str, argument: &str) -> String {
        match self {
            Python | Luau => format!("math.{function}({argument})"),
            JavaScript => format!("Math.{function}({argument})"),
            C => format!("{function}({argument})"),
            Rust => format!("f64::{function}({argument})"),
            CSharp => format!("System.Math.{}({argument})", self.function_name(function)),
        }
    }

    /// A function's name, given in snake case, as the language's own programs would have it.
    pub(crate) fn function_name(self, name: &str) -> String {
        let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
        match self {
            CSharp => name.split('_').filter(|word| !word.is_empty()).map(capitalised).collect(),
            _ => name.to_owned(),
        }
    }
}

/// An expression that can be an operand of anything.
pub fn bracketed(expression: &str) -> String {
    let is_one_word = expression.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_one_word { expression.to_owned() } else { format!("({expression})") }
}
