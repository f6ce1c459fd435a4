//! The `gtp:COMMAND LINE,timeout=T` and `bot:COMMAND LINE,timeout=T` forms that name an outside player.
//!
//! Engines have commas and backslashes of their own, as in `-override-config a=1,b=2` and `C:\Go\gnugo.exe`.
//! So neither the usual splitting of options nor a POSIX shell's splitting of words will do.

use std::path::PathBuf;
use std::time::Duration;

use base::{Options, Result, parse_time, refuse};

/// What an outside player speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Gtp,
    Lines,
}

impl Protocol {
    /// The options at the end of a command line that are ours.
    fn options(self) -> &'static [&'static str] {
        match self {
            Self::Gtp => &["timeout"],
            Self::Lines => &["timeout", "first_move"],
        }
    }
}

/// The protocol and the command line in the name of an outside player.
pub fn command_of(name: &str) -> Option<(Protocol, &str)> {
    let (scheme, command) = name.trim().split_once(':')?;
    let schemes = [("gtp", Protocol::Gtp), ("bot", Protocol::Lines)];
    schemes
        .into_iter()
        .find(|(known, _)| scheme.eq_ignore_ascii_case(known))
        .map(|(_, protocol)| (protocol, command))
}

/// A bot's command line for a referee, which has no use for `bot:` in front of it.
pub fn bare_command(bot: &str) -> &str {
    match command_of(bot) {
        Some((Protocol::Lines, command)) => command.trim(),
        _ => bot.trim(),
    }
}

/// A command line without our options, and those options with their commas.
pub fn split_options(protocol: Protocol, spec: &str) -> (&str, &str) {
    let spec = spec.trim();
    let mut command = spec;
    for _ in protocol.options() {
        let Some((front, last)) = command.rsplit_once(',') else { break };
        let key = last.split_once('=').map(|(key, _)| key.trim().to_lowercase()).unwrap_or_default();
        // Within quotes it is the program's.
        if !protocol.options().contains(&&*key) || words(front).is_none() {
            break;
        }
        command = front;
    }
    (command.trim(), &spec[command.len()..])
}

/// Reads an option that is a length of time.
pub fn take_time(options: &mut Options, key: &str, usual: Duration) -> Result<Duration> {
    let seconds = options.take(key, usual.as_secs_f64(), |text| Ok(parse_time(text)?.as_secs_f64()))?;
    Ok(Duration::from_secs_f64(seconds))
}

/// The words of a command line, of which there must be one.
pub fn checked_words(command: &str) -> Result<Vec<String>> {
    match words(command) {
        Some(words) if !words.is_empty() => Ok(words),
        Some(_) => refuse!("write a command line, such as `./bot --fast`"),
        None => refuse!("write a command line with its quotes closed"),
    }
}

/// The file that a command line runs: its program, or else the script that follows an interpreter.
pub fn program_file(command: &str) -> Option<PathBuf> {
    words(command)?.into_iter().take(2).map(PathBuf::from).find(|path| path.is_file())
}

/// Splits a command line at its spaces, or gives nothing if a quote is left open.
///
/// Single or double quotes hold a word together. A backslash escapes a space or a quote, and is otherwise itself.
pub fn words(command: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    let mut characters = command.chars().peekable();
    while let Some(character) = characters.next() {
        let is_escaped = |&next: &char| match open_quote {
            None => [' ', '"', '\''].contains(&next),
            Some(quote) => quote == '"' && next == '"',
        };
        match character {
            '\\' => word.get_or_insert_default().push(characters.next_if(is_escaped).unwrap_or('\\')),
            _ if open_quote == Some(character) => open_quote = None,
            '"' | '\'' if open_quote.is_none() => {
                open_quote = Some(character);
                word.get_or_insert_default();
            }
            _ if character.is_whitespace() && open_quote.is_none() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    open_quote.is_none().then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backslashes_are_the_engines_unless_they_escape_a_space_or_a_quote() {
        let cases: [(&str, &[&str]); 5] = [
            (r"C:\Go\gnugo.exe --mode  gtp", &[r"C:\Go\gnugo.exe", "--mode", "gtp"]),
            (r#""C:\Program Files\go.exe" \\host\net.gz"#, &[r"C:\Program Files\go.exe", r"\\host\net.gz"]),
            (r"my\ engine it\'s 'a\ b' ''", &["my engine", "it's", r"a\ b", ""]),
            (r#"say "\"hi\" 'you'" x="1 2""#, &["say", "\"hi\" 'you'", "x=1 2"]),
            ("paint #fff", &["paint", "#fff"]),
        ];
        for (command, expected) in cases {
            assert_eq!(words(command).unwrap(), expected);
        }
        assert_eq!(words("engine 'open"), None);
    }

    #[test]
    fn only_the_last_unquoted_options_are_ours() {
        let split = |spec| split_options(Protocol::Gtp, spec);
        assert_eq!(split("gtp:k -o a=1,first_move=2"), ("gtp:k -o a=1,first_move=2", ""));
        assert_eq!(split("gtp:k -o a=1,b=2, Timeout=5"), ("gtp:k -o a=1,b=2", ", Timeout=5"));
        assert_eq!(split("gtp:k -o 'a=1,timeout=2'"), ("gtp:k -o 'a=1,timeout=2'", ""));
        assert_eq!(
            split_options(Protocol::Lines, "bot:k a=1,timeout=1,first_move=2"),
            ("bot:k a=1", ",timeout=1,first_move=2")
        );
    }
}
