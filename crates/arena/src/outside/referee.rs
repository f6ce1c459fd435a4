//! A user's own referee: a command that plays one game between two bots, and prints how it went.

use base::{Cancel, Result, refuse};
use games::Scoring;
use search::Incident;
use serde_json::Value;

use super::caller::Caller;
use super::template::Template;
use crate::match_config::{Ending, GameResult};

const BOTS: [&str; 2] = ["a", "b"];
const EXPECTED: &str =
    r#"a line that has a score for each bot, such as `1 0`, or JSON such as {"ranks": [0, 1]}"#;

pub struct Referee {
    command: Template,
    /// For each bot on the command line in turn, 0 for `{a}` and 1 for `{b}`.
    places: Vec<usize>,
    caller: Caller,
}

/// What a referee says of one game.
#[derive(Debug, PartialEq)]
struct Report {
    /// One for each bot that it was given. The highest wins.
    scores: Vec<f64>,
    /// Whether each made an error, if it says.
    errors: Vec<bool>,
}

impl Report {
    /// The games on a last line: plain scores, or psyleague's JSON of one game or a list of games.
    fn read(line: &str) -> Option<Vec<Self>> {
        let of_json = |game: &Value| {
            let scores =
                game["ranks"].as_array()?.iter().map(|rank| Some(-rank.as_f64()?)).collect::<Option<_>>()?;
            let is_error =
                |error: &Value| error.as_bool().unwrap_or(error.as_f64().is_some_and(|count| count != 0.0));
            Some(Self {
                scores,
                errors: game["errors"].as_array().into_iter().flatten().map(is_error).collect(),
            })
        };
        match serde_json::from_str(line) {
            Ok(game @ Value::Object(_)) => return of_json(&game).map(|game| vec![game]),
            Ok(Value::Array(games)) if games.first().is_some_and(Value::is_object) => {
                return games.iter().map(of_json).collect();
            }
            _ => {}
        }
        // A comma counts as a space only before one, or `0,5` would be two scores.
        let words =
            line.trim_matches(['[', ']', '(', ')']).split_whitespace().map(|word| word.trim_end_matches(','));
        let score = |word: &str| word.parse().ok().filter(|score: &f64| score.is_finite());
        Some(vec![Self { scores: words.map(score).collect::<Option<_>>()?, errors: Vec::new() }])
    }

    /// The share of `{a}` against `{b}` over every two of their places, and whether each of them made an error.
    fn outcome(&self, places: &[usize]) -> Option<(f64, [bool; 2])> {
        let once_each = [places[0], 1 - places[0]];
        let places = [places, &once_each].into_iter().find(|places| places.len() == self.scores.len())?;
        let scores_of = |bot| {
            places.iter().zip(&self.scores).filter(move |&(&place, _)| place == bot).map(|(_, &score)| score)
        };
        let shares: Vec<f64> =
            scores_of(0).flat_map(|a| scores_of(1).map(move |b| games::share(&[a, b], 0))).collect();
        let has_erred =
            |bot| places.iter().zip(&self.errors).any(|(&place, &is_error)| place == bot && is_error);
        Some((shares.iter().sum::<f64>() / shares.len() as f64, [0, 1].map(has_erred)))
    }
}

impl Referee {
    pub fn new(command: &str, caller: Caller) -> Result<Self> {
        let command = Template::new(command, &["a", "b", "seed"])?;
        let places: Vec<usize> =
            command.names().filter_map(|name| BOTS.iter().position(|&bot| bot == name)).collect();
        if !(places.contains(&0) && places.contains(&1)) {
            refuse!(
                "give the referee its two bots as {{a}} and {{b}}, as in \"./referee {{a}} {{b}} {{seed}}\""
            );
        }
        Ok(Self { command, places, caller })
    }

    /// Plays one game, with the first bot as `{a}` if `seat` is 0 and as `{b}` if it is 1. A call that fails has no
    /// result. Scores are the shares of `{a}` and `{b}`, and an error of the loser is a forfeit.
    pub fn play(
        &self,
        mut bots: [&str; 2],
        seat: usize,
        seed: u32,
        cancel: &Cancel,
    ) -> Result<Option<GameResult>> {
        bots.rotate_left(seat);
        let words = self.command.words(&|name| match BOTS.iter().position(|&bot| bot == name) {
            Some(place) => bots[place].to_owned(),
            None => seed.to_string(),
        });
        let read = |line: &str| {
            Report::read(line)?.iter().map(|game| game.outcome(&self.places)).collect::<Option<Vec<_>>>()
        };
        let Some(games) = self.caller.call(words, EXPECTED, read, cancel)? else { return Ok(None) };
        let share = games.iter().map(|(share, _)| share).sum::<f64>() / games.len() as f64;
        let shares = [share, 1.0 - share];
        let has_forfeited =
            |&place: &usize| shares[place] == 0.0 && games.iter().any(|(_, errors)| errors[place]);
        let ending = (0..2).find(has_forfeited).map_or(Ending::Finished, Ending::Forfeit);
        let result = GameResult::reported(Scoring::default(), &shares, seat, ending);
        Ok(Some(GameResult {
            share: shares[seat],
            fingerprint: base::mix(seed.into(), seat as u64),
            ..result
        }))
    }

    pub fn takes_a_seed(&self) -> bool {
        self.command.names().any(|name| name == "seed")
    }

    pub fn incidents(&self) -> Vec<Incident> {
        self.caller.incidents()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcomes(line: &str, places: &[usize]) -> Option<Vec<(f64, [bool; 2])>> {
        Report::read(line)?.iter().map(|game| game.outcome(places)).collect()
    }

    #[test]
    fn the_highest_score_and_the_lowest_rank_win() {
        let share = |line, places: &[usize]| Some(outcomes(line, places)?[0].0);
        assert_eq!(
            ["31 33", "0.5\t0.5", "[-1, -2e1]"].map(|line| share(line, &[0, 1])),
            [0.0, 0.5, 1.0].map(Some)
        );
        assert_eq!(share("1 0", &[1, 0]), Some(0.0));
        assert_eq!(share("5 9 1 2", &[0, 1, 0, 1]), Some(0.25));
        assert_eq!(share("5 9", &[0, 1, 0, 1]), Some(0.0));
        let json = r#"{"ranks": [0, 1], "errors": [0, 1], "test_data": {}, "player_data": [{}, {}]}"#;
        assert_eq!(outcomes(json, &[0, 1]), Some(vec![(1.0, [false, true])]));
        assert_eq!(outcomes(&format!("[{json}, {json}]"), &[0, 1]).unwrap().len(), 2);
    }

    #[test]
    fn anything_else_is_no_result() {
        for line in ["", "1", "1 0 0", "0,5", "nan 1", "a wins", "{}", r#"{"ranks": [0]}"#, "[]"] {
            assert_eq!(outcomes(line, &[0, 1]), None, "{line}");
        }
    }
}
