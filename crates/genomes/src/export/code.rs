//! A file of source code in the making.

use std::collections::HashMap;
use std::fmt::Display;

use base::Result;
use games::Description;

use super::{Language, Type};

const LINE_WIDTH: usize = 110;

/// What a genome writes its value with. Its statements may read the list `view` and the int `turn`, which
/// says how many seats after the viewer the seat to move sits.
pub struct Export<'a> {
    pub code: Code,
    pub game: &'a Description,
    /// Whether the seat that makes the last move wins, in a game where that is all that counts.
    pub last_mover_wins: bool,
    /// The variables that hold features already.
    pub features: HashMap<usize, String>,
    /// The variable that holds the reading of the clock, once one does.
    pub clock: Option<String>,
}

pub struct Code {
    pub language: Language,
    prefix: String,
    tables: String,
    functions: String,
    /// The function being written, and how deep its next line is.
    body: String,
    depth: usize,
    defined: Vec<String>,
    names: usize,
    pub uses_maths: bool,
}

impl Code {
    pub fn new(language: Language, prefix: &str) -> Self {
        let (tables, functions, body) = Default::default();
        Self {
            language,
            prefix: prefix.to_owned(),
            tables,
            functions,
            body,
            depth: 0,
            defined: Vec::new(),
            names: 0,
            uses_maths: false,
        }
    }

    /// A name like this one that nothing else has. Users' text keeps only its ASCII letters and digits.
    pub fn fresh(&mut self, like: &str) -> String {
        self.names += 1;
        let words: Vec<&str> =
            like.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let name = words.join("_").to_lowercase();
        format!(
            "{}{name}_{}",
            if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "value" },
            self.names
        )
    }

    /// Defines a table, and returns its full name.
    pub fn table(
        &mut self,
        name: &str,
        kind: Type,
        comment: &str,
        items: impl IntoIterator<Item = impl Display>,
    ) -> String {
        let (name, mut rows, mut row, mut length) =
            (format!("{}{name}", self.prefix).to_uppercase(), String::new(), String::new(), 0);
        for item in items.into_iter().map(|item| format!("{item},")) {
            if row.len() + item.len() > LINE_WIDTH {
                rows += &format!("    {}\n", std::mem::take(&mut row));
            }
            (row, length) = (row + &item, length + 1);
        }
        let [open, close] = self.language.table(&name, kind, length);
        self.tables += &format!("{}\n{open}\n{rows}    {row}\n{close}\n\n", self.language.comment(comment));
        name
    }

    /// Defines a function unless it is defined already, and returns its full name. `write` gives its result.
    pub fn function(
        &mut self,
        (name, is_public): (&str, bool),
        parameters: &[(&str, Type)],
        result: Type,
        write: impl FnOnce(&mut Self) -> Result<String>,
    ) -> Result<String> {
        let name = format!("{}{name}", self.prefix);
        if !self.defined.contains(&name) {
            let outer = self.begin(&name, is_public, parameters, result);
            let value = write(self)?;
            self.end(outer, &value);
        }
        Ok(name)
    }

    /// Begins a function, and returns the one that was being written.
    pub fn begin(
        &mut self,
        name: &str,
        is_public: bool,
        parameters: &[(&str, Type)],
        result: Type,
    ) -> (String, usize) {
        let outer = (std::mem::take(&mut self.body), std::mem::take(&mut self.depth));
        self.defined.push(name.to_owned());
        self.open(&self.language.signature(name, parameters, result, is_public));
        outer
    }

    pub fn end(&mut self, outer: (String, usize), value: &str) {
        self.line(&format!("return {value}"));
        self.close();
        self.functions += &(std::mem::replace(&mut self.body, outer.0)
            + if self.language == Language::Python { "\n\n" } else { "\n" });
        self.depth = outer.1;
    }

    fn write(&mut self, text: &str) {
        self.body += &format!("{}{text}\n", "    ".repeat(self.depth));
    }

    pub fn line(&mut self, statement: &str) {
        self.write(&format!("{statement}{}", if self.language == Language::Python { "" } else { ";" }));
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

    pub fn ints(&mut self, name: &str, length: usize) {
        self.line(&self.language.ints(name, length));
    }

    fn open(&mut self, head: &str) {
        self.write(&format!("{head}{}", if self.language == Language::Python { ":" } else { " {" }));
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        if self.language != Language::Python {
            self.write("}");
        }
    }

    /// Opens a loop from one int up to another.
    pub fn count(&mut self, name: &str, from: impl Display, to: impl Display) {
        self.open(&self.language.counting(name, &from.to_string(), &to.to_string()));
    }

    pub fn when(&mut self, test: &str, statement: &str) {
        self.open(&self.language.condition(test));
        self.line(statement);
        self.close();
    }

    /// The whole file, under a comment of these lines.
    pub fn finish(self, header: &[String]) -> String {
        let header: String = header.iter().map(|line| self.language.comment(line) + "\n").collect();
        let import = if self.uses_maths { self.language.maths_import() } else { "" };
        // Tables can run to thousands of lines, so they go last wherever the language allows.
        let parts = if self.language == Language::C {
            [self.tables, self.functions]
        } else {
            [self.functions, self.tables]
        };
        format!("{header}\n{import}{}", parts.concat().trim_end()) + "\n"
    }
}
