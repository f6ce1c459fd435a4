//! The colours of a drawing. Each is checked, so that a rules file's text never reaches a style sheet.

use base::{Result, names, refuse};
use serde::Serialize;

/// Seats that are not named after a colour take the first of these that are free.
const PAINTS: [(&str, &str); 17] = [
    ("red", "#d9483b"),
    ("blue", "#2f7fd1"),
    ("green", "#2a9d6b"),
    ("yellow", "#f2c230"),
    ("purple", "#8e5bd0"),
    ("grey", "#7d8891"),
    ("gray", "#7d8891"),
    ("orange", "#ee8a2b"),
    ("pink", "#e87fb0"),
    ("cyan", "#35b6c9"),
    ("brown", "#8a5a33"),
    ("gold", "#d9a521"),
    ("silver", "#b9c0c6"),
    ("black", "#1c1d20"),
    ("white", "#f7f6f1"),
    ("wood", "#dcb468"),
    ("felt", "#1f7a56"),
];
/// The page's text, its background and nothing at all. The first two change places in the dark.
const OF_THE_PAGE: [&str; 3] = ["ink", "paper", "none"];

/// `#rrggbb`, `ink`, `paper` or `none`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Colour(String);

impl Colour {
    /// Reads a name, `#rgb` or `#rrggbb`, in either case.
    pub fn read(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase();
        let Some(digits) = text.strip_prefix('#') else {
            let known = [&PAINTS.map(|(name, _)| name)[..], &OF_THE_PAGE].concat();
            let index = names::find("colour", &text, &known)?;
            return Ok(Self(PAINTS.get(index).map_or(known[index], |(_, paint)| paint).to_owned()));
        };
        let is_hex = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        match digits.len() {
            3 if is_hex => {
                Ok(Self(digits.chars().fold("#".to_owned(), |all, one| format!("{all}{one}{one}"))))
            }
            6 if is_hex => Ok(Self(text)),
            _ => refuse!("`{}` is no colour; write 3 or 6 hex digits, as in #dcb468", names::clip(&text)),
        }
    }

    /// A colour that the program itself names.
    pub(crate) fn of(text: &str) -> Self {
        Self::read(text).expect("the program's own colours are sound")
    }

    /// A colour for each seat: the one in its name, if there is one, and otherwise one that no other seat has.
    pub(super) fn of_seats(seats: &[String]) -> Vec<Self> {
        let named: Vec<Option<Self>> = seats.iter().map(|seat| Self::in_name(seat)).collect();
        let is_free = |colour: &Self| !named.iter().flatten().any(|taken| taken == colour);
        let mut free = PAINTS.iter().map(|(_, paint)| Self::of(paint)).filter(is_free);
        let mut colours: Vec<Self> = Vec::new();
        for own in &named {
            let own = own.clone().filter(|colour| !colours.contains(colour));
            colours.extend(own.or_else(|| free.next()));
        }
        colours
    }

    fn in_name(name: &str) -> Option<Self> {
        name.to_lowercase().split(|letter: char| !letter.is_alphabetic()).find_map(|word| {
            let word = match word {
                "dark" => "black",
                "light" => "white",
                other => other,
            };
            PAINTS.iter().find(|(name, _)| *name == word).map(|(_, paint)| Self::of(paint))
        })
    }

    /// Its red, green and blue, unless it depends on the page.
    pub fn channels(&self) -> Option<[u8; 3]> {
        let [_, red, green, blue] = u32::from_str_radix(self.0.strip_prefix('#')?, 16).ok()?.to_be_bytes();
        Some([red, green, blue])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_colour_is_read() {
        assert_eq!(Colour::of(" #A0f").channels(), Some([0xaa, 0, 0xff]));
        assert_eq!(Colour::of("Ink").channels(), None);
        for text in ["", "#12", "#+12345", "#ééé", "url(x)", "red;"] {
            assert!(Colour::read(text).is_err(), "{text}");
        }
    }

    #[test]
    fn seats_get_their_own_colours_and_never_share_one() {
        let seats = ["Fox", "The Red Army", "Dark", "Red 2"].map(str::to_owned);
        assert_eq!(Colour::of_seats(&seats), ["blue", "red", "black", "green"].map(Colour::of));
    }
}
