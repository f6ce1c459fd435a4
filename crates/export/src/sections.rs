//! Parts of a template that only some exports have. One lies between the comment lines `<name>` and `</name>`.

/// The name of the section that a line opens, or with `/` in front closes.
fn marker(line: &str) -> Option<&str> {
    let comment = line.trim().trim_start_matches(['/', '#', '-']);
    comment.strip_prefix(" <")?.strip_suffix('>')
}

/// A template without its markers, and without the sections that are not wanted. `<!name>` is wanted if `name` is not.
pub fn keep(template: &str, wanted: &[&str]) -> String {
    fill(template, wanted, &[])
}

/// The same, with a text in place of each of some sections, as far indented as its marker.
pub fn fill(template: &str, wanted: &[&str], replacements: &[(&str, &str)]) -> String {
    let mut text = String::new();
    let mut skipped = None;
    for line in template.lines() {
        match (marker(line), skipped) {
            (Some(name), Some(open)) if name.strip_prefix('/') == Some(open) => skipped = None,
            (_, Some(_)) => {}
            (Some(name), None) if name.starts_with('/') => {}
            (Some(name), None) => {
                let is_wanted = wanted.contains(&name.trim_start_matches('!')) != name.starts_with('!');
                skipped = (!is_wanted).then_some(name);
                let indent = &line[..line.len() - line.trim_start().len()];
                let replacement = replacements.iter().find(|(replaced, _)| *replaced == name);
                for line in replacement.into_iter().flat_map(|(_, text)| text.trim_end().lines()) {
                    text += &format!("{}{line}\n", if line.is_empty() { "" } else { indent });
                }
            }
            // A section that is left out must leave no wider gap.
            (None, None) if line.is_empty() && text.ends_with("\n\n\n") => {}
            (None, None) => text += &format!("{line}\n"),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sections_nest_and_can_be_replaced() {
        let template = "a\n# <x>\nb\n  // <y>\nc\n  // </y>\n# </x>\n-- <!x>\nd\n-- </!x>\n";
        assert_eq!(keep(template, &["x", "y"]), "a\nb\nc\n");
        assert_eq!(keep(template, &["y"]), "a\nd\n");
        assert_eq!(fill(template, &["x"], &[("y", "e\n\nf\n")]), "a\nb\n  e\n\n  f\n");
    }
}
