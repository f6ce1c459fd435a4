//! The `NAME,key=value,...` form that names games and players.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Error, Result, names, refuse};

/// Options waiting to be read. Each read records the value in force, so that equal settings get equal text.
#[derive(Debug, Default)]
pub struct Options {
    given: Vec<(String, String)>,
    read: Vec<(String, String)>,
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
        (name.trim(), Self { given, read: Vec::new() })
    }

    /// What follows the name: nothing, or each option after a comma.
    pub fn tail(spec: &str) -> &str {
        &spec.trim()[Self::split(spec).0.len()..]
    }

    #[doc(hidden)]
    pub fn has(&self, key: &str) -> bool {
        self.given.iter().any(|(given, _)| given.eq_ignore_ascii_case(key))
    }

    /// Reads one option with `parse`. When it is given twice, the later value counts.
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

    pub fn number<T>(&mut self, key: &str, default: T, range: RangeInclusive<T>) -> Result<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        self.take(key, default, |text| match text.parse() {
            Ok(value) if range.contains(&value) => Ok(value),
            _ => refuse!("must be from {} to {}, not `{}`", range.start(), range.end(), names::clip(text)),
        })
    }

    /// One of `choices`; the first is the default.
    pub fn choice<'a>(&mut self, key: &str, choices: &[&'a str]) -> Result<&'a str> {
        self.take(key, choices[0], |text| Ok(choices[names::find("value", text, choices)?]))
    }

    pub fn flag(&mut self, key: &str, default: bool) -> Result<bool> {
        self.take(key, default, |text| Ok(names::find("value", text, &["false", "true"])? == 1))
    }

    /// `name` followed by every option read so far, defaults included.
    pub fn spell(&self, name: &str) -> String {
        self.read.iter().fold(name.to_owned(), |spec, (key, value)| format!("{spec},{key}={value}"))
    }

    /// Refuses any option that nobody read.
    pub fn finish(&self) -> Result<()> {
        let known: Vec<&str> = self.read.iter().map(|(key, _)| key.as_str()).collect();
        self.given.iter().try_for_each(|(key, _)| names::find("option", key, &known).map(drop))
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
