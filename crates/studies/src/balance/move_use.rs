//! How often each kind of move is offered and played, and which are never worth playing.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use arena::{AnyGame, Conditions, Consultation, MatchConfig};
use base::parallel::in_parallel;
use base::{Result, Stream, parallel};
use games::Turn;
use games::position::Line;
use search::{Agent, SearchMemory};
use serde::Serialize;

use crate::balance::cross_play::Played;

/// With more names than this, moves that differ only in their cells and numbers are of one kind.
const MAX_KINDS: usize = 150;
/// These many games are gone through even if that takes too long.
const MIN_GAMES: usize = 40;
/// A kind is suspect if it is played less than this share as often as a random player would play it,
const RARE: f64 = 0.5;
/// which takes so many offers that a random player would have played it this often.
const ENOUGH: f64 = 20.0;
/// A suspect gets a hearing in at most this many of the positions in which it was played, and as many others,
const MAX_HEARINGS: usize = 24;
/// and is cleared by one in which it is chosen this many times running, by each player in turn.
const VOTES: usize = 8;
/// Suspects that are left are sought in this many batches of random positions, as time allows. There the judge must
/// also value the move this far above the next best.
const MIN_RANDOM_BATCHES: u64 = 10;
const MAX_RANDOM_BATCHES: u64 = 100;
const VITAL: f64 = 0.5;

#[derive(Clone, Debug, Serialize)]
pub struct MoveUse {
    pub game: String,
    #[serde(rename = "move")]
    pub kind: String,
    /// The choices among two or more moves in which it was one.
    pub offered: u64,
    pub played: u64,
    /// Whether it was seldom played, and nowhere by agreement of the players.
    pub dead: bool,
}

/// A choice among two or more moves.
struct Choice<'a> {
    /// The game, and how many of its plies came before.
    line: &'a Line,
    ply: usize,
    legal: Vec<String>,
    played: String,
    /// Whether the seat went on to lose. In a lost position any move will do.
    is_losers: bool,
}

#[derive(Default)]
struct Count<'a> {
    offered: u64,
    played: u64,
    /// How often a random player would have played it, in the choices of seats that did not lose.
    expected: f64,
    /// Those of these choices in which it was played.
    occasions: Vec<&'a Choice<'a>>,
    /// A few in which it was passed over.
    refusals: Vec<&'a Choice<'a>>,
}

/// Goes through the games for about this long, and then looks as long for uses of the moves that seem dead.
pub fn measure(
    game: &dyn AnyGame,
    games: &[Played],
    judges: &[Agent],
    time: Duration,
) -> Result<Vec<MoveUse>> {
    let began = Instant::now();
    let mut choices = Vec::new();
    for batch in games.chunks(MIN_GAMES) {
        for found in parallel::map(batch, |played| choices_in(game, played)) {
            choices.extend(found?);
        }
        if began.elapsed() >= time {
            break;
        }
    }

    let mut kind_of: fn(&str) -> String = str::to_owned;
    let mut counts = count(&choices, kind_of);
    if counts.len() > MAX_KINDS {
        kind_of = pattern;
        counts = count(&choices, kind_of);
    }
    let mut uses = Vec::new();
    for (kind, Count { offered, played, expected, occasions, refusals }) in counts {
        let mut dead = expected >= ENOUGH && (occasions.len() as f64) < RARE * expected;
        for choice in occasions.into_iter().take(MAX_HEARINGS).chain(refusals) {
            let line = Line { moves: choice.line.moves[..choice.ply].to_vec(), ..choice.line.origin() };
            dead = dead && !is_agreed(game, &line, judges, &|name| kind_of(name) == kind)?;
        }
        uses.push(MoveUse { game: game.description().spec.clone(), kind, offered, played, dead });
    }
    // Good players keep out of the positions in which a corner or a rare card is the one way to win. Random play does not.
    let began = Instant::now();
    for batch in 0..MAX_RANDOM_BATCHES {
        if !uses.iter().any(|kind| kind.dead) || batch >= MIN_RANDOM_BATCHES && began.elapsed() >= time {
            break;
        }
        let is_suspect = |name: &str| uses.iter().any(|kind| kind.dead && kind.kind == kind_of(name));
        let stream = Stream::new(batch).purpose("random positions");
        for found in
            in_parallel(MIN_GAMES, |index| vital_move(game, judges, &is_suspect, stream.at(index as u64)))?
        {
            uses.iter_mut()
                .for_each(|kind| kind.dead &= found.as_deref().map(kind_of).as_ref() != Some(&kind.kind));
        }
    }
    uses.sort_by(|a, b| (b.played * a.offered).cmp(&(a.played * b.offered)));
    Ok(uses)
}

fn choices_in<'a>(game: &dyn AnyGame, played: &'a Played) -> Result<Vec<Choice<'a>>> {
    let seats = game.description().seats.len();
    let Some(transcript) = &played.result.transcript else { return Ok(Vec::new()) };
    let line = &transcript.line;
    let mut position = game.position(&line.origin())?;
    let mut choices = Vec::new();
    for (ply, &chosen) in line.moves.iter().enumerate() {
        let mover = match position.turn() {
            Turn::Seat(seat) => Some((seat, position.legal()?)),
            _ => None,
        };
        position.play(chosen)?;
        if let Some((seat, legal)) = mover.filter(|(_, legal)| legal.len() > 1) {
            choices.push(Choice {
                line,
                ply,
                legal: legal.into_iter().map(|(_, name)| name).collect(),
                played: position.history()[ply].clone(),
                is_losers: seats > 1 && played.result.first_place_of(seat, seats) == 0.0,
            });
        }
    }
    Ok(choices)
}

fn count<'a>(choices: &'a [Choice<'a>], kind_of: fn(&str) -> String) -> BTreeMap<String, Count<'a>> {
    let mut counts: BTreeMap<String, Count<'_>> = BTreeMap::new();
    for choice in choices {
        let mut kinds: Vec<String> = choice.legal.iter().map(|name| kind_of(name)).collect();
        kinds.sort_unstable();
        let played = kind_of(&choice.played);
        for alike in kinds.chunk_by(|a, b| a == b) {
            let count = counts.entry(alike[0].clone()).or_default();
            count.offered += 1;
            count.played += u64::from(alike[0] == played);
            if !choice.is_losers {
                count.expected += alike.len() as f64 / kinds.len() as f64;
                if alike[0] == played {
                    count.occasions.push(choice);
                } else if count.refusals.len() < MAX_HEARINGS {
                    count.refusals.push(choice);
                }
            }
        }
    }
    counts
}

/// Whether the judges all make a move of one kind at a choice. Moves that only tie with others split their votes.
fn is_agreed(
    game: &dyn AnyGame,
    line: &Line,
    judges: &[Agent],
    is_of_kind: &dyn Fn(&str) -> bool,
) -> Result<bool> {
    let legal = game.position(line)?.legal()?;
    let mut rng = Stream::new(line.moves.len() as u64).rng();
    for judge in judges.iter().cycle().take(VOTES) {
        let chosen = game.choose(line, judge, &mut rng)?;
        if !legal.iter().any(|(legal, name)| Some(*legal) == chosen && is_of_kind(name)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A suspect that is far better than any other move, in a position from the second half of a random game.
fn vital_move(
    game: &dyn AnyGame,
    judges: &[Agent],
    is_suspect: &dyn Fn(&str) -> bool,
    stream: Stream,
) -> Result<Option<String>> {
    let conditions = Conditions { seat: Some(0), ..Conditions::new(0.0, 0) };
    let config = MatchConfig {
        record: true,
        ..MatchConfig::new(Agent::random(), Agent::random(), &conditions, stream)
    };
    let mut results = Vec::new();
    game.play(&config, 0..1, &mut results)?;
    let mut line = results.remove(0).transcript.unwrap_or_default().line;
    let mut rng = stream.purpose("judge").rng();
    let last = line.moves.len().saturating_sub(1);
    // Most are taken just before the end, where one move most often decides.
    line.moves.truncate(if rng.chance(0.7) { last } else { rng.between(last / 2, last) });
    let position = game.position(&line)?;
    let legal = position.legal()?;
    if position.turn() == Turn::Chance || legal.len() < 2 || !legal.iter().any(|(_, name)| is_suspect(name)) {
        return Ok(None);
    }
    let agent = rng.pick(judges);
    let memory = &mut SearchMemory::default();
    let analysis = game.consult(Consultation::new(&line, agent, memory).rating_moves(), &mut rng)?;
    let values: Vec<f64> = analysis.moves.iter().filter_map(|rated| Some(rated.value?.get())).collect();
    let is_close = matches!(values[..], [best, second, ..] if best - second < VITAL);
    let Some((_, name)) =
        legal.into_iter().find(|(legal, name)| Some(*legal) == analysis.choice && is_suspect(name))
    else {
        return Ok(None);
    };
    Ok((!is_close && is_agreed(game, &line, judges, &|other| other == name)?).then_some(name))
}

/// A move's name with `*` for each number, and for each cell such as `b12`.
fn pattern(name: &str) -> String {
    let mut pattern = String::new();
    let characters: Vec<char> = name.chars().collect();
    let runs: Vec<&[char]> = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    for (index, run) in runs.iter().enumerate() {
        if run[0].is_ascii_digit() {
            pattern.push('*');
            continue;
        }
        // Up to two letters before a number are a column, after any `x` or piece. More are a word.
        let letters = run.iter().rev().take_while(|letter| letter.is_ascii_alphabetic()).count();
        let is_column = index + 1 < runs.len() && (1..=2).contains(&letters);
        pattern.extend(&run[..run.len() - usize::from(is_column)]);
    }
    pattern
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_keeps_words_and_drops_cells_and_numbers() {
        let names = ["a1-b2", "c3xe5", "K10", "buy12", "keep:1,3", "pass", "Nf3", "fire-d4"];
        assert_eq!(names.map(pattern), ["*-*", "*x*", "*", "buy*", "keep:*,*", "pass", "N*", "fire-*"]);
    }
}
