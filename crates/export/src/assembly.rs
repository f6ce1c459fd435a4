//! Puts finished code into a template, which makes it a whole file.
//!
//! A template has a section `model` for the constants, tables and functions, and one named `data` for the packed text
//! and whatever unpacks it.

use crate::code::{Code, SET_UP};
use crate::language::Language;
use crate::sections;

const PLAIN: &str = "# <model>\n# </model>\n\n# <data>\n# </data>\n";
const PLAIN_C_SHARP: &str =
    "public static class Player {\n    // <model>\n    // </model>\n\n    // <data>\n    // </data>\n}\n";
/// Of variables that go unread, of code that a constant rules out, and of the test for NaN.
const C_SHARP_WARNINGS: &str = "#pragma warning disable 162, 219, 414, 429, 1718\n\n";
const C_SHARP_SEGMENT: &str = "static System.ArraySegment<T> Segment<T>(T[] list, int first, int length) {\n    \
    return new System.ArraySegment<T>(list, first, length);\n}\n\n";

impl Code {
    /// The whole file, under a comment of these lines.
    pub fn finish(self, header: &[String]) -> String {
        let template = if self.language == Language::CSharp { PLAIN_C_SHARP } else { PLAIN };
        let class = self.class_name("Player");
        let import = if self.uses_maths { self.language.maths_import() } else { "" };
        self.assemble(header, &(import.to_owned() + &template.replace("Player", &class)), &[], &class, "")
    }

    /// The name of a type, with the user's prefix in front.
    pub(crate) fn class_name(&self, name: &str) -> String {
        Language::CSharp.function_name(&self.prefix) + name
    }

    /// `class` is the one that holds the code in C#, and `rules` goes in any section of that name.
    pub(crate) fn assemble(
        &self,
        header: &[String],
        template: &str,
        wanted: &[&str],
        class: &str,
        rules: &str,
    ) -> String {
        let header: String = header.iter().map(|line| self.language.comment(line) + "\n").collect();
        let set_up = self.full_name(SET_UP);
        let (before_all, before_model) = match self.language {
            Language::C => ("", format!("static void {set_up}(void);\n\n")),
            Language::CSharp => (C_SHARP_WARNINGS, C_SHARP_SEGMENT.to_owned()),
            _ => ("", String::new()),
        };
        let gap = if self.language == Language::Python { "\n\n\n" } else { "\n\n" };
        let model = format!("{before_model}{}{gap}{}", self.declarations.trim_end(), self.functions);
        let data = self.data.clone() + &self.ending(&set_up, class);
        let body = sections::fill(
            template,
            wanted,
            &[("model", model.trim_start()), ("rules", rules), ("data", &data)],
        );
        format!("{header}\n{before_all}{}\n", body.trim_end())
    }

    /// What fills the tables, and in Luau returns the module.
    fn ending(&self, set_up: &str, class: &str) -> String {
        let fills =
            |indent: &str| self.fills.iter().map(|fill| format!("{indent}{fill}\n")).collect::<String>();
        match self.language {
            Language::Python | Language::JavaScript => fills(""),
            Language::Rust => String::new(),
            Language::CSharp => format!("static {class}() {{\n{}}}\n", fills("    ")),
            Language::C => format!(
                "// With GCC or Clang this runs before main. With others, let one call end before threads make more.\n\
                 #ifdef __GNUC__\n__attribute__((constructor))\n#endif\n\
                 static void {set_up}(void) {{\n    static int is_done = 0;\n    if (is_done) return;\n{}    is_done = 1;\n}}\n",
                fills("    ")
            ),
            Language::Luau => {
                let fields: String =
                    self.public.iter().map(|name| format!("    {name} = {name},\n")).collect();
                format!("{}\nreturn {{\n{fields}}}\n", fills(""))
            }
        }
    }
}
