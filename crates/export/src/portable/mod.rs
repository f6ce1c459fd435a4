//! Portable source: arithmetic that is written once, in the `.txt` files here, and comes out in every language.
//!
//! It is only what the six languages have in common, one statement to a line:
//!
//! ```text
//! fn name(count: int, share: real, cells: ints, memory: mut ints) -> real {
//!     int total = 0                  also `real`, and `ints list[LENGTH]` for a list of zeros
//!     for cell in 0..count {         also `while`, `if`, `} else if`, `} else`, `break` and `continue`
//!         total += cells[cell]
//!     }
//!     return real(total)
//! }
//! ```
//!
//! Ints and reals never mix, and tests are not values. `/` is for reals, and `%` and `div` for ints that are not
//! negative. [`Code::call`] has the built-in functions. A name in capitals is a constant or a table of the [`Code`].
//! A function may call itself and those above it. Its mutable lists come last, where Rust allows them after any call.

use crate::code::{Code, OpenFunction};
use crate::language::Type;
use crate::sections;

impl Code {
    /// Writes functions, or statements of the current one. `wanted` names the [`sections`] to keep.
    pub(crate) fn portable(&mut self, source: &str, wanted: &[&str]) {
        let source = sections::keep(source, wanted);
        let mut comments = Vec::new();
        let mut outer = None;
        for line in source.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if let Some(comment) = line.strip_prefix("// ") {
                comments.push(comment);
            } else if let Some(head) = line.trim_start_matches("pub ").strip_prefix("fn ") {
                outer = Some(self.begin_portable(head, line.starts_with("pub ")));
                self.document(&std::mem::take(&mut comments));
            } else if let Some(outer) = outer.take_if(|_| line == "}" && self.depth() == 1) {
                self.leave(outer);
            } else {
                comments.drain(..).for_each(|comment| self.comment(comment));
                self.statement(line);
            }
        }
    }

    fn begin_portable(&mut self, head: &str, is_public: bool) -> OpenFunction {
        let (name, rest) = split(head, "(");
        let (parameters, result) = split(rest, ")");
        let parameters: Vec<(&str, Type)> = (parameters.split(", ").filter(|text| !text.is_empty()))
            .map(|parameter| split(parameter, ": "))
            .map(|(name, kind)| (name, type_of(kind)))
            .collect();
        let full_name = self.bind_function(name);
        self.begin(&full_name, is_public, &parameters, type_of(result.trim_matches([' ', '-', '>', '{'])))
    }

    fn statement(&mut self, line: &str) {
        let language = self.language;
        let line = line.trim_end_matches(" {");
        let (keyword, rest) = line.split_once(' ').unwrap_or((line, ""));
        match (keyword, rest.strip_prefix("else if ")) {
            ("}", _) if rest.is_empty() => self.close(),
            ("}", None) => self.reopen(language.otherwise()),
            ("}", Some(test)) => {
                let test = self.expression(test);
                self.reopen(&language.conditional("else if", &test));
            }
            ("if" | "while", _) => {
                let test = self.expression(rest);
                self.open(&language.conditional(keyword, &test));
            }
            ("for", _) => {
                let (name, range) = split(rest, " in ");
                let (from, to) = split(range, "..");
                let [from, to] = [from, to].map(|bound| self.expression(bound));
                self.count(name, from, to);
            }
            ("int" | "real", _) => {
                let (name, value) = split(rest, " = ");
                let value = self.expression(value);
                self.set(name, type_of(keyword), &value);
            }
            ("ints", _) => {
                let (name, length) = split(rest.trim_end_matches(']'), "[");
                let length = self.expression(length);
                self.ints(name, length);
            }
            ("ignore", _) => rest.split(", ").for_each(|name| self.may_ignore(name)),
            _ => {
                let statement = self.expression(line);
                self.line(&statement);
            }
        }
    }

    /// Operators and numbers are the same in every language, so only names, calls and entries are rewritten.
    fn expression(&mut self, mut source: &str) -> String {
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
        let mut text = String::new();
        while let Some(start) = source.find(is_in_word) {
            text += &source[..start];
            source = &source[start..];
            let (word, rest) = source.split_at(source.find(|c| !is_in_word(c)).unwrap_or(source.len()));
            source = rest;
            if !rest.starts_with(['(', '[']) {
                text += &self.name(word);
                continue;
            }
            let (arguments, after) = arguments(rest);
            source = after;
            let arguments: Vec<String> = arguments.into_iter().map(|part| self.expression(part)).collect();
            text += &match rest.starts_with('[') {
                true => self.language.at(&self.name(word), &arguments[0]),
                false => self.call(word, &arguments),
            };
        }
        text + source
    }

    fn name(&self, word: &str) -> String {
        if !word.starts_with(|c: char| c.is_ascii_uppercase()) {
            return word.to_owned();
        }
        self.names.get(word).unwrap_or_else(|| panic!("portable source needs `{word}`")).clone()
    }

    fn call(&mut self, function: &str, arguments: &[String]) -> String {
        let language = self.language;
        match (function, arguments) {
            ("pick", [test, then, otherwise]) => language.choose(test, then, otherwise),
            ("div", [left, right]) => language.quotient(left, right),
            ("xor", [left, right]) => language.xor(left, right),
            ("int", [real]) => language.to_int(real),
            ("real", [int]) => language.to_real(int),
            ("byte", [text, index]) => language.byte(text, index),
            ("lend", [list]) => language.lend_mutably(list),
            ("sqrt" | "exp", [argument]) => {
                self.uses_maths = true;
                language.maths(function, argument)
            }
            _ => {
                let name = self.names.get(function).unwrap_or_else(|| panic!("no function `{function}`"));
                format!("{name}({})", arguments.join(", "))
            }
        }
    }
}

fn split<'a>(text: &'a str, separator: &str) -> (&'a str, &'a str) {
    text.split_once(separator).unwrap_or_else(|| panic!("portable source lacks `{separator}` in `{text}`"))
}

fn type_of(name: &str) -> Type {
    match name {
        "int" => Type::Int,
        "real" => Type::Real,
        "ints" => Type::Ints,
        "reals" => Type::Reals,
        "mut ints" => Type::MutableInts,
        "mut reals" => Type::MutableReals,
        "text" => Type::Text,
        "" => Type::Nothing,
        _ => panic!("portable source has no type `{name}`"),
    }
}

/// What lies between the commas in the brackets that a text begins with, and what follows those.
fn arguments(text: &str) -> (Vec<&str>, &str) {
    let (mut parts, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, character) in text.char_indices() {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        if depth == 0 || depth == 1 && character == ',' {
            parts.push(text[start..at].trim());
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    (parts, &text[start..])
}

#[cfg(test)]
mod tests {
    use crate::{Code, Language};

    #[test]
    fn one_source_comes_out_in_each_language() {
        let source = "// Sums.\nfn odd_sum(list: ints) -> real {\n int sum = 0\n for at in 0..SIZE {\n\
            if list[at] % 2 != 0 && at > 0 {\n sum += pick(at == 1, div(list[at], 2), 1)\n } else {\n break\n }\n }\n\
            return real(sum)\n}";
        let written = |language| {
            let mut code = Code::new(language, "my_");
            code.constant("size", 3);
            code.portable(source, &[]);
            code.functions.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        assert_eq!(
            written(Language::Luau),
            "-- Sums. local function my_odd_sum(list) local sum = 0 for at = 0, MY_SIZE - 1 do if list[at + 1] % 2 ~= 0 \
             and at > 0 then sum += (if at == 1 then ((list[at + 1]) // 2) else 1) else break end end return (sum) end"
        );
        assert_eq!(
            written(Language::CSharp),
            "// Sums. static double OddSum(int[] list) { int sum = 0; for (int at = 0; at < SIZE; at++) { if (list[at] % 2 \
             != 0 && at > 0) { sum += (at == 1 ? ((list[at]) / 2) : 1); } else { break; } } return (double)(sum); }"
        );
    }
}
