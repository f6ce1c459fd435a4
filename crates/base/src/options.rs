//! The `NAME,key=value,...` form that names games and players.
#![warn(missing_docs)]

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Error, Result, names, refuse};

/// The `key=value` options after a game's or a player's name, as in `nim,pile=30,last=wins`.
///
/// Keys may be in any letter case. Each read records the value in force, so that equal settings get equal text.
#[derive(Debug, Default)]
pub struct Options {
    /// The keys and values that were written, from the last to the first.
    given: Vec<(String, String)>,
    /// The keys that were asked for, with the values in force.
    read: Vec<(String, String)>,
    /// What some of those keys may be.
    domains: Vec<(String, Domain)>,
}

/// The values that an option takes.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub enum Domain {
    Number { low: f64, high: f64, is_whole: bool },
    Flag,
    Choice(Vec<String>),
}

impl Options {
    /// Splits off the trailing `key=value` parts. Other commas stay in the name, which may be a path.
    pub fn split(spec: &str) -> (&str, Self) {
        let mut name = spec.trim().trim_end_matches(',');
        let mut given = Vec::new();
        while let Some((front, option)) = name.rsplit_once(',')
            && let Some((key, value)) = option.split_once('=')
            && !option.contains(['/', '\\'])
        {
            given.push((key.trim().to_lowercase(), value.trim().to_owned()));
            name = front;
        }
        (name.trim(), Self { given, ..Self::default() })
    }

    /// What follows the name: nothing, or each option after a comma.
    pub fn tail(spec: &str) -> &str {
        &spec.trim()[Self::split(spec).0.len()..]
    }

    /// Whether no option was written.
    #[doc(hidden)]
    pub fn is_empty(&self) -> bool {
        self.given.is_empty()
    }

    /// Whether an option was written, whatever its value.
    #[doc(hidden)]
    pub fn has(&self, key: &str) -> bool {
        self.given.iter().any(|(given, _)| given.eq_ignore_ascii_case(key))
    }

    /// Gives an option a value, as if it had been written last.
    #[doc(hidden)]
    pub fn set(&mut self, key: &str, value: &str) {
        self.given.insert(0, (key.trim().to_lowercase(), value.trim().to_owned()));
    }

    /// The name, the value in force and the domain of each number, flag and choice that has been read.
    #[doc(hidden)]
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str, &Domain)> {
        self.read.iter().filter_map(|(key, value)| {
            let (_, domain) = self.domains.iter().find(|(known, _)| known == key)?;
            Some((key.as_str(), value.as_str(), domain))
        })
    }

    /// Reads one option with `parse`. When it is given twice, the later value counts.
    ///
    /// # Errors
    ///
    /// Those of `parse`, with the option's name in front.
    pub fn take<T: Display>(
        &mut self,
        key: &str,
        default: T,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        let value = match self.given.iter().find(|(given, _)| given.eq_ignore_ascii_case(key)) {
            Some((_, text)) => parse(text).map_err(|error| error.at(format!("option `{key}`")))?,
            None => default,
        };
        if !self.read.iter().any(|(read, _)| read == key) {
            self.read.push((key.to_owned(), value.to_string()));
        }
        Ok(value)
    }

    /// Reads a number.
    ///
    /// # Errors
    ///
    /// If the value is not a number within `range`.
    pub fn number<T>(&mut self, key: &str, default: T, range: RangeInclusive<T>) -> Result<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        if let [Ok(low), Ok(high)] = [range.start(), range.end()].map(|end| end.to_string().parse()) {
            let is_whole = "0.5".parse::<T>().is_err();
            self.domains.push((key.to_owned(), Domain::Number { low, high, is_whole }));
        }
        self.take(key, default, |text| match text.parse() {
            Ok(value) if range.contains(&value) => Ok(value),
            Err(_)
                if text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(char::is_alphabetic) =>
            {
                refuse!(
                    "must be from {} to {} in plain digits, not `{}`",
                    range.start(),
                    range.end(),
                    names::clip(text)
                )
            }
            _ => refuse!("must be from {} to {}, not `{}`", range.start(), range.end(), names::clip(text)),
        })
    }

    /// Reads one of `choices`, in any letter case. The first is the default.
    ///
    /// # Errors
    ///
    /// If the value is none of them.
    ///
    /// # Panics
    ///
    /// If there are no choices.
    pub fn choice<'a>(&mut self, key: &str, choices: &[&'a str]) -> Result<&'a str> {
        self.domains
            .push((key.to_owned(), Domain::Choice(choices.iter().map(|&word| word.to_owned()).collect())));
        self.take(key, choices[0], |text| Ok(choices[names::find("value", text, choices)?]))
    }

    /// Reads `true` or `false`.
    ///
    /// # Errors
    ///
    /// If the value is anything else.
    pub fn flag(&mut self, key: &str, default: bool) -> Result<bool> {
        self.domains.push((key.to_owned(), Domain::Flag));
        self.take(key, default, |text| Ok(names::find("value", text, &["false", "true"])? == 1))
    }

    /// `name` followed by every option read so far, defaults included.
    pub fn spell(&self, name: &str) -> String {
        let mut spec = name.to_owned();
        for (key, value) in &self.read {
            spec += &format!(",{key}={value}");
        }
        spec
    }

    /// Checks that every option has been read.
    ///
    /// # Errors
    ///
    /// If one has not. The error suggests the nearest that has.
    pub fn finish(&self) -> Result<()> {
        let known: Vec<&str> = self.read.iter().map(|(key, _)| key.as_str()).collect();
        for (key, _) in &self.given {
            names::find("option", key, &known)?;
        }
        Ok(())
    }
}

/// Checks that the setting `key` lies in `range`. NaN lies in none.
pub fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::input(format!("must be from {} to {}, not {value}", range.start(), range.end())).under(key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_read_and_spelled_in_full() {
        let (name, mut options) = Options::split("nim, PILE = 30 ,last=Wins,pile=31");
        assert_eq!(options.number("pile", 21, 1..=99), Ok(31));
        assert_eq!(options.number("take", 3, 1..=9), Ok(3));
        assert_eq!(options.choice("last", &["loses", "wins"]), Ok("wins"));
        assert_eq!(options.finish(), Ok(()));
        assert_eq!(options.spell(name), "nim,pile=31,take=3,last=wins");
    }

    #[test]
    fn a_path_keeps_its_commas() {
        assert_eq!(Options::split("a,b/c,d.json,depth=2").0, "a,b/c,d.json");
        assert_eq!(Options::split("runs/nim,pile=9/champion.json").0, "runs/nim,pile=9/champion.json");
    }

    #[test]
    fn mistakes_name_the_range_or_the_nearest_key() {
        let (_, mut options) = Options::split("kalah,pits=0,seds=3");
        let range = options.number("pits", 6, 1..=9).unwrap_err();
        assert_eq!(range.to_string(), "option `pits`: must be from 1 to 9, not `0`");
        let (_, mut options) = Options::split("kalah,seds=3");
        options.number("seeds", 4, 1..=9).unwrap();
        assert!(options.finish().unwrap_err().to_string().contains("Did you mean `seeds`?"));
    }
}
