//! A parameter as people write it: in a flag, or as a line of OpenBench's.

use std::fmt;
use std::path::Path;

use arena::outside::Template;
use base::{Error, Result, files, names, refuse};
use evolve::surrogate::Axis;
use serde_json::Value;

/// The names that commands use for something else.
pub const SEED: &str = "seed";
pub const ALL: &str = "params";
const MAX_PARAMETERS: usize = 256;
/// A range is at least this share of its ends, or its values could not be told apart.
const NARROWEST: f64 = 1e-9;
const LARGEST: f64 = 1e15;

const FORM: &str = "write NAME=START,LOWEST,HIGHEST, and then int or log if need be, such as depth=4,1,8,int";
const OPEN_BENCH_FORM: &str = "write a line as OpenBench does, such as `Margin, int, 100, 20, 300, 10, 0.002`, or as `Margin=100,20,300,int`";

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub axis: Axis,
}

fn number(what: &str, text: &str) -> Result<f64> {
    match text.parse::<f64>() {
        Ok(number) if number.abs() <= LARGEST => Ok(number + 0.0),
        _ => {
            refuse!("its {what} `{}` is not a number within 1e15 of 0, such as 12 or 0.5", names::clip(text))
        }
    }
}

impl Parameter {
    /// Reads `NAME=START,LOWEST,HIGHEST`, with `int` and `log` after it if need be.
    pub fn parse(text: &str) -> Result<Self> {
        let Some((name, fields)) = text.split_once('=') else { refuse!("{FORM}") };
        let fields: Vec<&str> = fields.split(',').map(str::trim).collect();
        let Some((&numbers, flags)) = fields.split_first_chunk() else { refuse!("{FORM}") };
        if flags.iter().any(|flag| flag.parse::<f64>().is_ok()) {
            refuse!("it has more than three numbers, and a decimal point is `.`; {FORM}");
        }
        let flags: Vec<usize> = flags
            .iter()
            .map(|flag| names::find("kind", flag, &["int", "log", "float"]))
            .collect::<Result<_>>()?;
        Self::new(name.trim(), numbers, flags.contains(&0), flags.contains(&1))
    }

    /// Reads `NAME, int or float, START, LOWEST, HIGHEST`, and then SPSA's step and rate, which are of no use here.
    fn parse_open_bench(line: &str) -> Result<Self> {
        let fields: Vec<&str> = line.trim_end_matches([',', ' ']).split(',').map(str::trim).collect();
        let ([name, kind, start, lowest, highest] | [name, kind, start, lowest, highest, _, _]) = fields[..]
        else {
            refuse!(
                "it has {} between commas, and not 5 or 7; {OPEN_BENCH_FORM}",
                base::text::counted(fields.len() as u64, "field")
            );
        };
        let Ok(kind) = names::find("kind", kind, &["int", "float"]) else {
            refuse!("its second field is `{}`, and not int or float; {OPEN_BENCH_FORM}", names::clip(kind));
        };
        let is_whole = kind == 0;
        Self::new(name, [start, lowest, highest], is_whole, false)
    }

    fn new(name: &str, [start, lowest, highest]: [&str; 3], is_whole: bool, is_log: bool) -> Result<Self> {
        if !Template::is_name(name) {
            refuse!(
                "`{}` cannot be a name; begin with a letter, and go on with letters, digits or _-.[]",
                names::clip(name)
            );
        } else if [SEED, ALL].contains(&name) {
            refuse!("{{{name}}} has a meaning of its own; give the parameter another name");
        }
        let start = number("start", start)?;
        let lowest = number("lowest value", lowest)?;
        let highest = number("highest value", highest)?;
        if lowest >= highest {
            refuse!(
                "its lowest value {lowest} is not below its highest, {highest}. The order is START,LOWEST,HIGHEST. To hold a value fixed, write it in the command"
            );
        } else if !(lowest..=highest).contains(&start) {
            refuse!(
                "its start {start} is outside its range of {lowest} to {highest}. The order is START,LOWEST,HIGHEST"
            );
        } else if highest - lowest < NARROWEST * lowest.abs().max(highest.abs()).max(1e-90) {
            refuse!("its range is too narrow beside its values; widen it, or tune an offset");
        } else if is_log && lowest <= 0.0 {
            refuse!("a log scale needs a lowest value above 0, not {lowest}");
        } else if is_whole && [start, lowest, highest].iter().any(|value| value.fract() != 0.0) {
            refuse!("it is an int, so its start and its range must be whole numbers");
        }
        Ok(Self { name: name.to_owned(), axis: Axis { start, lowest, highest, is_whole, is_log } })
    }

    /// Reads a file with a parameter on each line, in either form. A `#` begins a comment.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let text = files::read_text(path, files::MIB)?;
        let mut parameters = Vec::new();
        for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let line = line.split('#').next().unwrap_or_default().trim();
            if line.trim_matches(',').is_empty() {
                continue;
            }
            let parameter = if line.contains('=') { Self::parse(line) } else { Self::parse_open_bench(line) };
            let place =
                |error: Error| error.at(format!("line {number}")).with_line(number, None).in_file(path);
            parameters.push(parameter.map_err(place)?);
            Self::check_together(&parameters).map_err(place)?;
        }
        if parameters.is_empty() {
            return Err(Error::input(format!("it has no parameter; {OPEN_BENCH_FORM}")).in_file(path));
        }
        Ok(parameters)
    }

    /// Reads a recipe's list.
    pub(crate) fn parse_all(texts: &[String]) -> Result<Vec<Self>> {
        let parse = |text: &String| Self::parse(text).map_err(|error| error.at(names::clip(text)));
        let parameters: Vec<Self> = texts.iter().map(parse).collect::<Result<_>>()?;
        Self::check_together(&parameters).map(|()| parameters)
    }

    pub fn check_together(parameters: &[Self]) -> Result<()> {
        if !(1..=MAX_PARAMETERS).contains(&parameters.len()) {
            refuse!("give from 1 to {MAX_PARAMETERS} parameters, not {}", parameters.len());
        }
        for (index, Self { name, .. }) in parameters.iter().enumerate() {
            if parameters[..index].iter().any(|earlier| earlier.name == *name) {
                refuse!("two parameters are called `{}`; drop or rename one", names::clip(name));
            }
        }
        Ok(())
    }

    /// One of its values in JSON, where a whole number has no point.
    pub(crate) fn json(&self, value: f64) -> Value {
        if self.axis.is_whole { (value as i64).into() } else { value.into() }
    }
}

/// The form that [`Parameter::parse`] reads.
impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Axis { start, lowest, highest, is_whole, is_log } = self.axis;
        write!(f, "{}={start},{lowest},{highest}", self.name)?;
        write!(f, "{}{}", if is_whole { ",int" } else { "" }, if is_log { ",log" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_forms_give_the_same_parameter() {
        let plain = Parameter::parse(" Margin[2] = 100, 20, 3e2, INT").unwrap();
        assert_eq!(plain.to_string(), "Margin[2]=100,20,300,int");
        for line in ["Margin[2], int, 100.0, 20.0, 300.0, 14.0, 0.002", "Margin[2],int,100,20,300"] {
            assert_eq!(Parameter::parse_open_bench(line).unwrap(), plain);
        }
    }

    #[test]
    fn mistakes_name_their_mend() {
        for (text, phrase) in [
            ("x=1,2", "NAME=START,LOWEST,HIGHEST"),
            ("x=0,5,0,1", "decimal point"),
            ("x=5,0,1", "outside its range of 0 to 1"),
            ("x=0,1,0", "not below"),
            ("x=1,0,9,log", "above 0"),
            ("x=1.5,0,9,int", "whole numbers"),
            ("x=1,0,9,lgo", "log"),
            ("x=nan,0,9", "not a number"),
            ("x y=1,0,9", "cannot be a name"),
            ("seed=1,0,9", "another name"),
        ] {
            let error = Parameter::parse(text).unwrap_err().to_string();
            assert!(error.contains(phrase), "{text}: {error}");
        }
    }
}
