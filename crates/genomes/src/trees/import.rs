//! `.trees` files: optional `combine` and `turned` lines, then one tree on each line. `#` and `;` start comments.

use std::sync::Arc;

use base::text::LineColumn;
use base::{Error, Options, Result, names};
use games::Description;

use super::forest::{Combine, Forest};
use super::syntax;
use super::turned::turned_views;
use crate::Imported;

pub fn read(bytes: &[u8], _: &mut Options, game: &Description) -> Result<Imported> {
    let text = base::text::read(bytes)?;
    let mut combine = Combine::Phase;
    let mut is_turned = false;
    let mut trees = Vec::new();
    for (content, line) in text.lines().zip(1..) {
        let content = content.split(['#', ';']).next().unwrap_or_default();
        if content.trim().is_empty() {
            continue;
        }
        let at =
            |column: usize, error: Error| error.at(LineColumn { line, column }).with_line(line, Some(column));
        if let Some((word, name)) = content.trim().split_once(char::is_whitespace)
            && word.eq_ignore_ascii_case("combine")
        {
            let found = names::find("way to combine", name, &Combine::ALL.map(Combine::name));
            combine = Combine::ALL[found.map_err(|error| at(word.len() + 2, error))?];
        } else if content.trim().eq_ignore_ascii_case("turned") && syntax::primitive(content, game).is_err() {
            is_turned = true;
        } else {
            let tree = syntax::parse(content, label_length(content), game);
            trees.push(tree.map_err(|(column, error)| at(column, error))?);
        }
    }
    Ok((Arc::new(Forest::checked(combine, trees, game)?.seeing(turned_views(is_turned, game)?)), None))
}

/// The length of a label such as `ADF0:` in front of a tree, or 0.
fn label_length(line: &str) -> usize {
    match line.split_once(':') {
        Some((label, _)) if !label.contains('(') => label.len() + 1,
        _ => 0,
    }
}
