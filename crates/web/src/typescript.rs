//! The test that keeps `page/types.d.ts` true to the types of [`crate::api`].

use std::collections::BTreeMap;

use textwrap::{Options, WordSplitter};
use ts_rs::{Config, TS, TypeVisitor};

use crate::api;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/page/types.d.ts");
const HEADER: &str = "\
// What the server and the page exchange. Generated from src/api, where the fields are documented:
// PLAYBREED_WRITE_TYPES=1 cargo test --release -p playbreed-web
";

/// Collects the declarations of types, and of all the types that they use.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let is_built_in = T::output_path().is_none();
        if is_built_in {
            return;
        }
        if self.by_name.insert(T::ident(&self.config), T::decl(&self.config)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

/// A declaration in short lines, without its comments, so that rewording one leaves the file as it is.
fn tidy(declaration: &str) -> String {
    let mut words = Vec::new();
    for part in declaration.split("/**") {
        let code = part.split_once("*/").map_or(part, |(_, after_comment)| after_comment);
        words.extend(code.split_whitespace());
    }
    let options = Options::new(110).subsequent_indent("  ").word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(&words.join(" "), options)
}

fn generate() -> String {
    // JSON.parse makes a number of every integer.
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, by_name: BTreeMap::new() };
    declarations.visit::<api::Advice>();
    declarations.visit::<api::Index>();
    declarations.visit::<api::Offer>();
    declarations.visit::<api::Refusal>();
    declarations.visit::<api::ReportData>();
    declarations.visit::<api::Request>();
    declarations.visit::<api::TablePosition>();
    declarations.visit::<api::Version>();
    let mut text = HEADER.to_owned();
    for declaration in declarations.by_name.values() {
        text += &format!("\n{}\n", tidy(declaration));
    }
    text
}

#[test]
fn the_types_of_the_page_are_up_to_date() {
    let generated = generate();
    if std::env::var_os("PLAYBREED_WRITE_TYPES").is_some() {
        std::fs::write(PATH, &generated).unwrap();
    }
    let stored = std::fs::read_to_string(PATH).unwrap();
    assert!(
        stored.lines().eq(generated.lines()),
        "page/types.d.ts is out of date; run this test with PLAYBREED_WRITE_TYPES=1 to rewrite it"
    );
}
