//! Numbers as spreadsheets and accountants write them, and as a report does.

/// Currencies that are written in letters, alone or beside a sign, as in `R$`.
const CURRENCIES: [&str; 44] = [
    "USD", "EUR", "GBP", "JPY", "CNY", "CHF", "CAD", "AUD", "NZD", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF",
    "INR", "BRL", "MXN", "ZAR", "RUB", "TRY", "KRW", "HKD", "SGD", "US$", "CA$", "AU$", "NZ$", "HK$", "MX$",
    "NT$", "R$", "A$", "C$", "S$", "kr.", "kr", "zł", "Kč", "Ft", "Fr.", "Rs.", "Rs", "Rp",
];
const THOUSANDS_MARKS: [char; 7] = ['.', ',', ' ', '\'', '\u{2019}', '\u{a0}', '\u{202f}'];

fn is_currency_sign(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20c0}' | '￥' | '円' | '元')
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The number in a cell, with either decimal mark.
pub fn parse_any(cell: &str) -> Option<f64> {
    parse(cell, '.').or_else(|| parse(cell, ','))
}

pub fn is_number(cell: &str) -> bool {
    parse_any(cell).is_some()
}

/// A finite number, with any marks between its thousands, a currency or per cent sign, and any form of minus.
pub fn parse(cell: &str, decimal: char) -> Option<f64> {
    if let Some(number) = finite(cell)
        && (decimal == '.' || !cell.contains('.'))
    {
        return Some(number);
    }
    // Dates and words are common, and need none of the work below.
    if cell.contains([':', '/']) || cell.chars().all(|c| c.is_alphabetic() || c == ' ') {
        return None;
    }
    let without_letters = without_currency_letters(cell);
    let has_currency = without_letters.is_some() || cell.contains(is_currency_sign);
    let plain: String = without_letters
        .as_deref()
        .unwrap_or(cell)
        .chars()
        .filter(|&c| !is_currency_sign(c) && c != '%')
        .map(|c| if matches!(c, '\u{2212}' | '\u{2013}' | '\u{2014}') { '-' } else { c })
        .collect();
    let plain = plain.trim();
    // The accounting format shows zero as a dash.
    if has_currency && plain == "-" {
        return Some(0.0);
    }
    let bracketed = plain.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    match bracketed.or(plain.strip_prefix('-')).or(plain.strip_suffix('-')) {
        Some(digits) => unsigned(digits.trim(), decimal).map(|number| -number),
        None => unsigned(plain.strip_prefix('+').unwrap_or(plain), decimal),
    }
}

/// A number and the unit after it, as in `12.5 mm` and `3°C`.
pub fn split_unit(cell: &str) -> Option<(&str, &str)> {
    let (number, unit) = cell.split_at(cell.rfind([' ', '°'])?);
    let has_name = unit.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '°');
    (has_name && is_number(number.trim_end())).then(|| (number.trim_end(), unit))
}

/// A cell without its currency, if it has one that is written in letters.
fn without_currency_letters(cell: &str) -> Option<String> {
    if !cell.contains(char::is_alphabetic) {
        return None;
    }
    let currency = CURRENCIES.iter().find(|&currency| cell.contains(currency))?;
    Some(cell.replacen(currency, "", 1))
}

/// A number with no sign and no currency.
fn unsigned(text: &str, decimal: char) -> Option<f64> {
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split(THOUSANDS_MARKS).collect();
    if !is_well_grouped(&groups, decimal) || whole.starts_with(['-', '+']) {
        return None;
    }
    let point = if fraction.is_empty() { "" } else { "." };
    finite(&format!("{}{point}{fraction}", groups.concat()))
}

/// Whether these runs of digits could be the thousands of one number.
fn is_well_grouped(groups: &[&str], decimal: char) -> bool {
    let [first, middle @ .., last] = groups else { return true };
    // India groups by two above the thousands: 12,34,567.
    let is_indian = decimal == '.' && middle.iter().all(|group| group.len() == 2);
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && (is_indian || middle.iter().all(|group| group.len() == 3))
        && last.len() == 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_the_same_amount() {
        let with_points = "-1234.5|-1.2345E+03|$(1,234.50)|($1,234.50)|$ (1,234.50)|-£1,234.50|£-1,234.50|\
                           -€ 1,234.50|1,234.50-|\u{2212}1 234.5|CHF -1'234.50|(USD 1,234.50)|₹ (1,234.50)";
        for spelling in with_points.split('|') {
            assert_eq!(parse(spelling, '.'), Some(-1234.5), "{spelling}");
        }
        for spelling in "-1.234,50 €|(1.234,50) €|€ 1.234,50-|-R$ 1.234,50|-1\u{a0}234,50 zł".split('|')
        {
            assert_eq!(parse(spelling, ','), Some(-1234.5), "{spelling}");
        }
        assert_eq!(parse("₹12,34,567.00", '.'), Some(1_234_567.0));
    }

    #[test]
    fn a_dash_is_zero_only_beside_a_currency() {
        for zero in ["$-", "$ -", "£-", "-   €", "CHF -", "¥\u{2013}"] {
            assert_eq!(parse_any(zero), Some(0.0), "{zero}");
        }
        for text in ["-", "$", "", "--5", "(-5)", "1,2,3", "inf", "NaN", "ABC 12", "2015-03", "12 kg"] {
            assert_eq!(parse_any(text), None, "{text}");
        }
    }
}
