//! A file of source code in the making: tables, functions and statements, in any of the languages.

use std::collections::HashMap;
use std::fmt::Display;

use crate::language::{Language, Type, plain_text};
use crate::packing::Packed;

/// The most characters in a row of a table, not counting its indent.
const MAX_ROW_LENGTH: usize = 110;
/// A table of ints with more entries than this is packed as text.
const MAX_LITERALS: usize = 100;
/// Luau allows a function 200 local variables, so after this many the rest go in a table.
const MAX_LUAU_LOCALS: usize = 120;
/// The function that fills a C file's tables.
pub const SET_UP: &str = "set_up";

pub struct Code {
    pub language: Language,
    pub(crate) prefix: String,
    /// The text of the constants and tables, of the functions, and of those that hold packed text.
    pub(crate) declarations: String,
    pub(crate) functions: String,
    pub(crate) data: String,
    /// The calls that fill tables, in the order in which they must be made.
    pub(crate) fills: Vec<String>,
    /// The full names of the public functions.
    pub(crate) public: Vec<String>,
    current: OpenFunction,
    /// The expression for each constant, table and function so far, by its name in portable source.
    pub(crate) names: HashMap<String, String>,
    /// How many names [`Self::fresh`] has given out.
    fresh_names: usize,
    /// Whether the file must import the language's library of mathematics.
    pub uses_maths: bool,
}

/// A function that is being written.
#[derive(Default)]
pub struct OpenFunction {
    text: String,
    /// How many blocks its next line is within.
    depth: usize,
    variables: usize,
}

impl Code {
    pub fn new(language: Language, prefix: &str) -> Self {
        Self {
            language,
            prefix: prefix.to_owned(),
            declarations: String::new(),
            functions: String::new(),
            data: String::new(),
            fills: Vec::new(),
            public: Vec::new(),
            current: OpenFunction::default(),
            names: HashMap::new(),
            fresh_names: 0,
            uses_maths: false,
        }
    }

    /// In C# the user's prefix is on the class, and not on what that holds.
    fn prefix_of_members(&self) -> &str {
        if self.language == Language::CSharp { "" } else { &self.prefix }
    }

    /// A function's name with the user's prefix in front.
    pub fn full_name(&self, name: &str) -> String {
        format!("{}{}", self.prefix_of_members(), self.language.function_name(name))
    }

    /// The same for a table or a constant.
    pub(crate) fn full_capitals(&self, name: &str) -> String {
        format!("{}{name}", self.prefix_of_members()).to_uppercase()
    }

    /// A name like this one that nothing else has. Users' text keeps only its ASCII letters and digits.
    pub fn fresh(&mut self, like: &str) -> String {
        self.fresh_names += 1;
        let words: Vec<&str> =
            like.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name = words.join("_").to_lowercase();
        let lead = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "value" };
        format!("{lead}{name}_{}", self.fresh_names)
    }

    /// Makes a name in capitals stand for an expression in portable source, and returns that.
    pub(crate) fn bind(&mut self, name: &str, expression: impl Display) -> String {
        self.names.insert(name.to_uppercase(), expression.to_string());
        expression.to_string()
    }

    /// Lets portable source and templates call a function by this name, and returns its full name.
    pub(crate) fn bind_function(&mut self, name: &str) -> String {
        self.names.insert(name.to_owned(), self.full_name(name));
        self.full_name(name)
    }

    /// Defines an int, and returns its full name.
    pub(crate) fn constant(&mut self, name: &str, value: impl TryInto<i64>) -> String {
        let full_name = self.full_capitals(name);
        self.declarations += &self.language.constant(&full_name, value.try_into().unwrap_or(i64::MAX));
        self.declarations.push('\n');
        self.bind(name, full_name)
    }

    /// Defines a table of literals, and returns its full name.
    pub(crate) fn table(
        &mut self,
        name: &str,
        kind: Type,
        comment: &str,
        items: impl IntoIterator<Item = impl Display>,
    ) -> String {
        let full_name = self.full_capitals(name);
        let mut full_rows = String::new();
        let mut row = String::new();
        let mut length = 0;
        for item in items {
            let item = format!("{item},");
            if row.len() + item.len() > MAX_ROW_LENGTH {
                full_rows += &format!("    {row}\n");
                row.clear();
            }
            row += &item;
            length += 1;
        }
        let (open, close) = self.language.table_brackets(&full_name, kind, length);
        self.declare(comment, &format!("{open}\n{full_rows}    {row}\n{close}"));
        self.bind(name, full_name)
    }

    /// Defines a table of reals, and returns its full name.
    pub fn reals(&mut self, name: &str, comment: &str, items: impl IntoIterator<Item = f64>) -> String {
        let language = self.language;
        self.table(name, Type::Reals, comment, items.into_iter().map(|item| language.digits(item)))
    }

    /// Defines a table of strings. Users' text goes through [`plain_text`].
    pub(crate) fn strings(&mut self, name: &str, comment: &str, items: impl IntoIterator<Item = String>) {
        self.table(
            name,
            Type::Text,
            comment,
            items.into_iter().map(|item| format!("\"{}\"", plain_text(&item))),
        );
    }

    /// Defines a table of ints, which is packed if it is long, and returns the expression for it.
    pub(crate) fn numbers(
        &mut self,
        name: &str,
        comment: &str,
        items: impl IntoIterator<Item = impl TryInto<i32>>,
    ) -> String {
        let mut numbers: Vec<i32> =
            items.into_iter().map(|item| item.try_into().unwrap_or(i32::MAX)).collect();
        // C has no empty arrays.
        numbers.extend(numbers.is_empty().then_some(0));
        // Packing doubles a number, to make room for its sign.
        if numbers.len() <= MAX_LITERALS || numbers.iter().any(|number| number.unsigned_abs() >= 1 << 30) {
            return self.table(name, Type::Ints, comment, numbers);
        }
        let functions = std::mem::take(&mut self.functions);
        if !self.names.contains_key("unpack_row") {
            self.portable(include_str!("portable/unpack.txt"), &[]);
        }
        let Packed { rows, stoppers, step } = Packed::new(&numbers);
        let fill = self.full_name(&format!("fill_{name}"));
        let outer = self.begin(&fill, false, &[("entries", Type::MutableInts)], Type::Nothing);
        self.set("at", Type::Int, "0");
        for row in rows {
            let (unpack, text) = (&self.names["unpack_row"], self.language.text(&row));
            self.line(&format!("at = {unpack}({text}, {stoppers}, {step}, at, entries)"));
        }
        self.leave(outer);
        self.data += &std::mem::replace(&mut self.functions, functions);
        self.filled_table(name, Type::Ints, numbers.len(), comment)
    }

    /// Declares a table that the function `fill_NAME` fills before play, and returns the expression for it.
    pub(crate) fn filled_table(&mut self, name: &str, kind: Type, length: usize, comment: &str) -> String {
        let (full_name, fill) = (self.full_capitals(name), self.full_name(&format!("fill_{name}")));
        let (declaration, expression) = self.language.filled_table(&full_name, kind, length.max(1), &fill);
        self.declare(comment, &declaration);
        self.fills.push(format!("{fill}({full_name}){}", self.language.statement_end()));
        self.bind(name, expression)
    }

    fn declare(&mut self, comment: &str, declaration: &str) {
        let gap = if self.declarations.is_empty() || self.declarations.ends_with("\n\n") { "" } else { "\n" };
        self.declarations += &format!("{gap}{}\n{declaration}\n\n", self.language.comment(comment));
    }

    /// Defines a private function of one real expression, unless it is defined already, and returns its full name.
    pub(crate) fn helper(&mut self, name: &str, parameters: &[(&str, Type)], value: &str) -> String {
        let full_name = self.full_name(name);
        if self.names.insert(name.to_owned(), full_name.clone()).is_none() {
            let outer = self.begin(&full_name, false, parameters, Type::Real);
            self.end(outer, value);
        }
        full_name
    }

    /// Begins the function with this full name. Returns the one that was being written, for [`Self::end`].
    pub fn begin(
        &mut self,
        name: &str,
        is_public: bool,
        parameters: &[(&str, Type)],
        result: Type,
    ) -> OpenFunction {
        let outer = std::mem::take(&mut self.current);
        let language = self.language;
        self.open(&(language.signature(name, parameters, result, is_public) + language.body_start()));
        if is_public {
            self.public.push(name.to_owned());
            if language == Language::C {
                self.line(&format!("{}()", self.full_name(SET_UP)));
            }
        }
        outer
    }

    /// Ends the current function by returning `value`, and goes on with `outer`.
    pub fn end(&mut self, outer: OpenFunction, value: &str) {
        self.line(&format!("return {value}"));
        self.leave(outer);
    }

    /// Ends the current function as it is.
    pub(crate) fn leave(&mut self, outer: OpenFunction) {
        self.close();
        let finished = std::mem::replace(&mut self.current, outer);
        self.functions += &finished.text;
        self.functions += if self.language == Language::Python { "\n\n" } else { "\n" };
    }

    /// Puts a comment above the head of the current function.
    pub(crate) fn document(&mut self, lines: &[&str]) {
        let comment: String = lines.iter().map(|line| self.language.comment(line) + "\n").collect();
        self.current.text.insert_str(0, &comment);
    }

    /// How many blocks the next line is within.
    pub(crate) fn depth(&self) -> usize {
        self.current.depth
    }

    fn write(&mut self, text: &str) {
        self.current.text += &format!("{}{text}\n", "    ".repeat(self.current.depth));
    }

    /// Writes one statement.
    pub fn line(&mut self, statement: &str) {
        self.write(&format!("{statement}{}", self.language.statement_end()));
    }

    pub fn comment(&mut self, text: &str) {
        self.write(&self.language.comment(text));
    }

    /// Tells C that a variable may go unread.
    pub fn may_ignore(&mut self, name: &str) {
        if self.language == Language::C {
            self.line(&format!("(void){name}"));
        }
    }

    /// Declares a variable, and returns its name.
    pub fn set(&mut self, name: &str, kind: Type, value: &str) -> String {
        self.line(&self.language.variable(name, kind, value));
        name.to_owned()
    }

    /// Declares one of any number of reals, and returns the expression for it.
    pub fn term(&mut self, name: &str, value: &str) -> String {
        self.current.variables += 1;
        if self.language != Language::Luau || self.current.variables < MAX_LUAU_LOCALS {
            return self.set(name, Type::Real, value);
        } else if self.current.variables == MAX_LUAU_LOCALS {
            self.line("local terms = {}");
        }
        self.line(&format!("terms.{name} = {value}"));
        format!("terms.{name}")
    }

    /// Declares a list of ints that are 0.
    pub fn ints(&mut self, name: &str, length: impl Display) {
        self.line(&self.language.ints(name, &length.to_string()));
    }

    pub(crate) fn open(&mut self, head: &str) {
        self.write(head);
        self.current.depth += 1;
    }

    /// Ends one branch of an `if` with the head of the next.
    pub(crate) fn reopen(&mut self, head: &str) {
        self.current.depth -= 1;
        self.open(head);
    }

    /// Closes the innermost block.
    pub fn close(&mut self) {
        self.current.depth -= 1;
        if let Some(end) = self.language.block_end() {
            self.write(end);
        }
    }

    /// Opens a loop from one int up to, but not including, another.
    pub fn count(&mut self, name: &str, from: impl Display, to: impl Display) {
        self.open(&self.language.counting(name, &from.to_string(), &to.to_string()));
    }

    /// Writes a statement that runs only if `test` holds.
    pub fn when(&mut self, test: &str, statement: &str) {
        self.open(&self.language.conditional("if", test));
        self.line(statement);
        self.close();
    }
}
