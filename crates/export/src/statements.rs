//! How each language spells a declaration, and the head and the end of a block.

use crate::language::Language::{self, C, CSharp, JavaScript, Luau, Python, Rust};
use crate::language::{Type, bracketed};

/// Generated code is not written to any linter's taste.
const RUST_ALLOWANCE: &str = "#[allow(unused, non_snake_case, clippy::all)]";

impl Type {
    fn holds_reals(self) -> bool {
        matches!(self, Self::Reals | Self::MutableReals)
    }

    /// The type of a list's entries.
    fn element(self) -> Self {
        if self.holds_reals() { Self::Real } else { Self::Int }
    }

    /// Its name in a language that declares types. In C and C# a variable's name can follow at once.
    fn name(self, language: Language) -> &'static str {
        let [c, c_sharp, rust] = match self {
            Self::Int => ["int ", "int ", "i32"],
            Self::Real => ["double ", "double ", "f64"],
            Self::Ints => ["const int *", "int[] ", "&[i32]"],
            Self::Reals => ["const double *", "double[] ", "&[f64]"],
            Self::MutableInts => ["int *", "int[] ", "&mut [i32]"],
            Self::MutableReals => ["double *", "double[] ", "&mut [f64]"],
            Self::Text => ["const char *", "string ", "&[u8]"],
            Self::Nothing => ["void ", "void ", "()"],
        };
        match language {
            C => c,
            CSharp => c_sharp,
            _ => rust,
        }
    }
}

impl Language {
    pub(crate) fn maths_import(self) -> &'static str {
        match self {
            Python => "import math\n\n",
            C => "#include <math.h>\n\n",
            JavaScript | Rust | CSharp | Luau => "",
        }
    }

    pub(crate) fn statement_end(self) -> &'static str {
        if matches!(self, Python | Luau) { "" } else { ";" }
    }

    pub(crate) fn constant(self, name: &str, value: i64) -> String {
        match self {
            Python => format!("{name} = {value}"),
            JavaScript => format!("const {name} = {value};"),
            C => format!("#define {name} {value}"),
            Rust => format!("#[allow(unused)]\nconst {name}: i32 = {value};"),
            CSharp => format!("const int {name} = {value};"),
            Luau => format!("local {name} = {value}"),
        }
    }

    /// What comes before and after the entries of a table. With [`Type::Text`] they are the language's usual strings.
    pub(crate) fn table_brackets(self, name: &str, kind: Type, length: usize) -> (String, &'static str) {
        let element = match (kind, self) {
            (Type::Text, C) => "char *const ",
            (Type::Text, Rust) => "&str",
            (Type::Text, _) => kind.name(self),
            _ => kind.element().name(self),
        };
        match self {
            Python => (format!("{name} = ("), ")"),
            JavaScript => (format!("const {name} = ["), "];"),
            C => (format!("static const {element}{name}[{length}] = {{"), "};"),
            Rust => (format!("{RUST_ALLOWANCE}\nstatic {name}: [{element}; {length}] = ["), "];"),
            CSharp => (format!("static readonly {}[] {name} = {{", element.trim_end()), "};"),
            Luau => (format!("local {name} = {{"), "}"),
        }
    }

    /// The declaration of a table that the function `fill` fills, and the expression for that table.
    ///
    /// Rust fills it when it is first read. The others do so as the program starts.
    pub(crate) fn filled_table(self, name: &str, kind: Type, length: usize, fill: &str) -> (String, String) {
        let (element, zeros) = (kind.element().name(self), self.zeros(kind, &length.to_string()));
        let declaration = match self {
            Python => format!("{name} = {zeros}"),
            JavaScript => format!("const {name} = {zeros};"),
            C => format!("static {element}{name}[{length}];"),
            CSharp => format!("static readonly {}{name} = {zeros};", kind.name(self)),
            Luau => format!("local {name} = {zeros}"),
            Rust => {
                let declaration = format!(
                    "{RUST_ALLOWANCE}\nfn {name}() -> &'static [{element}] {{\n    \
                     static TABLE: std::sync::OnceLock<Vec<{element}>> = std::sync::OnceLock::new();\n    \
                     TABLE.get_or_init(|| {{ let mut table = {zeros}; {fill}(&mut table); table }})\n}}"
                );
                return (declaration, format!("{name}()"));
            }
        };
        (declaration, name.to_owned())
    }

    fn zeros(self, kind: Type, length: &str) -> String {
        let length = bracketed(length);
        let (zero, array) = if kind.holds_reals() { ("0.0", "Float64Array") } else { ("0", "Int32Array") };
        match self {
            Python => format!("[{zero}] * {length}"),
            JavaScript => format!("new {array}({length})"),
            C => "{0}".to_owned(),
            Rust => format!("vec![{zero}; {length} as usize]"),
            CSharp => format!("new {}[{length}]", kind.element().name(self).trim_end()),
            Luau => format!("table.create({length}, 0)"),
        }
    }

    /// The head of a function.
    pub(crate) fn signature(
        self,
        name: &str,
        parameters: &[(&str, Type)],
        result: Type,
        is_public: bool,
    ) -> String {
        let parameter = |&(name, kind): &(&str, Type)| match self {
            Python | JavaScript | Luau => name.to_owned(),
            C | CSharp => format!("{}{name}", kind.name(self)),
            Rust => format!("{name}: {}", kind.name(self)),
        };
        let list = parameters.iter().map(parameter).collect::<Vec<_>>().join(", ");
        let by_visibility = |public, private| if is_public { public } else { private };
        match self {
            Python => format!("def {name}({list})"),
            JavaScript => format!("{}function {name}({list})", by_visibility("export ", "")),
            C => {
                let list = if list.is_empty() { "void" } else { &list };
                format!("{}{}{name}({list})", by_visibility("", "static "), result.name(self))
            }
            Rust => {
                let result = if result == Type::Nothing {
                    String::new()
                } else {
                    format!(" -> {}", result.name(self))
                };
                format!("{RUST_ALLOWANCE}\n{}fn {name}({list}){result}", by_visibility("pub ", ""))
            }
            CSharp => format!("{}static {}{name}({list})", by_visibility("public ", ""), result.name(self)),
            Luau => format!("local function {name}({list})"),
        }
    }

    /// The declaration of a variable.
    pub(crate) fn variable(self, name: &str, kind: Type, value: &str) -> String {
        match self {
            Python => format!("{name} = {value}"),
            JavaScript => format!("let {name} = {value}"),
            C | CSharp => format!("{}{name} = {value}", kind.name(self)),
            Rust => format!("let mut {name}: {} = {value}", kind.name(self)),
            Luau => format!("local {name} = {value}"),
        }
    }

    /// The declaration of a list of zeros.
    pub(crate) fn ints(self, name: &str, length: &str) -> String {
        let zeros = self.zeros(Type::Ints, length);
        match self {
            C => format!("int {name}[{length}] = {zeros}"),
            Rust => format!("let mut {name} = [0i32; {} as usize]", bracketed(length)),
            _ => self.variable(name, Type::Ints, &zeros),
        }
    }

    /// The head of a counting loop, with the word that opens its block.
    pub(crate) fn counting(self, name: &str, from: &str, to: &str) -> String {
        match self {
            Python => format!("for {name} in range({from}, {to}):"),
            JavaScript => format!("for (let {name} = {from}; {name} < {to}; {name}++) {{"),
            C | CSharp => format!("for (int {name} = {from}; {name} < {to}; {name}++) {{"),
            Rust => format!("for {name} in {from}..{to} {{"),
            Luau => format!("for {name} = {from}, {to} - 1 do"),
        }
    }

    /// The head of an `if`, an `else if` or a `while`, with the word that opens its block.
    pub(crate) fn conditional(self, keyword: &str, test: &str) -> String {
        let test = self.test(test);
        let brace = if keyword == "else if" { "} " } else { "" };
        match self {
            Python => format!("{} {test}:", keyword.replace("else if", "elif")),
            Luau if keyword == "while" => format!("while {test} do"),
            Luau => format!("{} {test} then", keyword.replace(' ', "")),
            Rust => format!("{brace}{keyword} {test} {{"),
            JavaScript | C | CSharp => format!("{brace}{keyword} ({test}) {{"),
        }
    }

    pub(crate) fn otherwise(self) -> &'static str {
        match self {
            Python => "else:",
            Luau => "else",
            JavaScript | C | Rust | CSharp => "} else {",
        }
    }

    /// What comes between a function's head and its body.
    pub(crate) fn body_start(self) -> &'static str {
        match self {
            Python => ":",
            Luau => "",
            JavaScript | C | Rust | CSharp => " {",
        }
    }

    pub(crate) fn block_end(self) -> Option<&'static str> {
        match self {
            Python => None,
            Luau => Some("end"),
            JavaScript | C | Rust | CSharp => Some("}"),
        }
    }
}
