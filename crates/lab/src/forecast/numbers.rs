//! Numbers as spreadsheets write them.

const EMPTY: [&str; 11] = ["", "na", "n/a", "n.a.", "nan", "null", "none", "-", "\u{2013}", "?", "#n/a"];

pub fn is_empty(cell: &str) -> bool {
    EMPTY.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// A finite number, with any marks between its thousands, a currency or per cent sign, and brackets for a minus.
pub fn parse(cell: &str, decimal: char) -> Option<f64> {
    let finite = |text: &str| text.parse().ok().filter(|number: &f64| number.abs() < 1e100);
    if decimal == '.'
        && let Some(number) = finite(cell)
    {
        return Some(number);
    }
    let (cell, sign) = cell
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .map_or((cell, 1.0), |inner| (inner, -1.0));
    let plain: String = cell
        .chars()
        .filter(|c| !"$€£¥%".contains(*c))
        .map(|c| if c == '\u{2212}' { '-' } else { c })
        .collect();
    let (whole, fraction) = plain.trim().split_once(decimal).unwrap_or((plain.trim(), ""));
    let groups: Vec<&str> = whole.split(['.', ',', ' ', '\'', '\u{2019}', '\u{a0}', '\u{202f}']).collect();
    let first = groups[0].trim_start_matches(['-', '+']);
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let point = if fraction.is_empty() { "" } else { "." };
    (groups.len() == 1 || is_grouped)
        .then(|| finite(&format!("{}{point}{fraction}", groups.concat())))?
        .map(|number| sign * number)
}
