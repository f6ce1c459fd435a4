//! Dates as people write them, as days since 1970.

use serde::{Deserialize, Serialize};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const IGNORED: [&str; 14] =
    ["mon", "tue", "wed", "thu", "fri", "sat", "sun", "st", "nd", "rd", "th", "of", "utc", "gmt"];
const DAY: f64 = 86_400.0;

/// How to read 03/04/2015.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    DayFirst,
    MonthFirst,
}

pub fn parse(cell: &str, order: Order) -> Option<f64> {
    let clock_at =
        cell.find(':').map(|colon| cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (date, clock) = cell.split_at(clock_at.unwrap_or(cell.len()));
    let (mut numbers, mut month) = (Vec::with_capacity(3), None);
    for word in date.trim_end_matches('T').as_bytes().chunk_by(|a, b| {
        a.is_ascii_digit() == b.is_ascii_digit() && a.is_ascii_alphabetic() == b.is_ascii_alphabetic()
    }) {
        if word[0].is_ascii_digit() {
            numbers.push((str::from_utf8(word).ok()?.parse::<i32>().ok()?, word.len()));
        } else if word[0].is_ascii_alphabetic() {
            let word = str::from_utf8(word).ok()?.to_lowercase();
            match MONTHS.iter().position(|name| word.len() >= 3 && name.starts_with(&word)) {
                Some(index) => month = Some(index as i32 + 1),
                None if IGNORED.iter().any(|ignored| {
                    word == *ignored || word.ends_with("day") && word.starts_with(ignored)
                }) => {}
                None => return None,
            }
        }
    }
    let full = |(year, digits): (i32, usize)| {
        if digits > 2 {
            year
        } else if year < 69 {
            2000 + year
        } else {
            1900 + year
        }
    };
    let (year, month, day) = match (&numbers[..], month) {
        (&[(year, 4), (month, _), (day, _)], None) => (year, month, day),
        (&[(day, _), (month, _), year], None) if order == Order::DayFirst => (full(year), month, day),
        (&[(month, _), (day, _), year], None) => (full(year), month, day),
        (&[(year, 4), (month, ..=2)] | &[(month, ..=2), (year, 4)], None) if !date.contains(['.', ',']) => {
            (year, month, 1)
        }
        (&[(packed, 8)], None) => (packed / 10_000, packed / 100 % 100, packed % 100),
        (&[(year, 4)], None) => (year, 1, 1),
        // A spreadsheet's count of days.
        (&[(serial, 5)], None) => return Some(f64::from(serial) - 25_569.0),
        (&[(year, 4), (day, _)], Some(month)) => (year, month, day),
        (&[(day, _), year], Some(month)) => (full(year), month, day),
        (&[year], Some(month)) => (full(year), month, 1),
        _ => return None,
    };
    let date =
        jiff::civil::Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    let days = date.duration_since(jiff::civil::date(1970, 1, 1)).as_secs() as f64 / DAY;
    Some(days + if clock.is_empty() { 0.0 } else { seconds(&clock.to_lowercase())? / DAY })
}

/// `14:30`, `2:30:15 pm` or `14:30:15.5+01:00`.
fn seconds(clock: &str) -> Option<f64> {
    let sum = |text: &str| {
        text.split(':')
            .zip([3600.0, 60.0, 1.0])
            .map(|(part, unit)| Some(part.parse::<f64>().ok()? * unit))
            .sum::<Option<f64>>()
    };
    let (time, rest) =
        clock.split_at(clock.find(|c: char| !c.is_ascii_digit() && !":.".contains(c)).unwrap_or(clock.len()));
    let (time, rest) = (sum(time).filter(|&time| time <= DAY)?, rest.trim());
    match rest.split_at_checked(1) {
        _ if ["", "z", "utc", "gmt"].contains(&rest) => Some(time),
        Some((half @ ("a" | "p"), "m" | ".m.")) => {
            Some(time % (DAY / 2.0) + if half == "p" { DAY / 2.0 } else { 0.0 })
        }
        Some((sign @ ("+" | "-"), zone))
            if zone.bytes().all(|byte| byte.is_ascii_digit() || byte == b':') =>
        {
            let zone =
                if zone.len() == 4 { format!("{}:{}", &zone[..2], &zone[2..]) } else { zone.to_owned() };
            Some(time - sum(&zone).filter(|&zone| zone <= DAY)? * if sign == "+" { 1.0 } else { -1.0 })
        }
        _ => None,
    }
}

pub fn write(days: f64) -> String {
    let moment = jiff::Timestamp::from_second((days * DAY).round() as i64).unwrap_or_default();
    moment.strftime(if days.fract() == 0.0 { "%F" } else { "%F %T" }).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_the_same_day() {
        let spellings = "2015-03-04|2015/3/4|20150304|04.03.2015|4/3/15|4 March 2015|Mar 4, 2015|04-Mar-15|42067|\
                         Wednesday, March 4th, 2015|2015-03-04T00:00:00Z|2015-03-04 01:00+01:00|4/3/2015 12:00 AM";
        for spelling in spellings.split('|') {
            assert_eq!(
                parse(spelling, Order::DayFirst).map(write).as_deref(),
                Some("2015-03-04"),
                "{spelling}"
            );
        }
        for wrong in ["2015-02-30", "soon", "1.5", "2015-03-04 25:61", ":", "é:é"] {
            assert_eq!(parse(wrong, Order::DayFirst), None, "{wrong}");
        }
    }
}
