//! The game by which a bot tests its caller's rules. Each position is a list of facts, stored as what has changed.

use std::cmp::Reverse;

use arena::AnyGame;
use base::{Options, Result, Stream};
use games::position::{Line, Position};
use games::{Description, Move, PASS, Turn};
use search::Agent;

use super::Needs;
use crate::code::Code;
use crate::header::cell_names;
use crate::language::Language;
use crate::writers::secrets::checksum;

const CANDIDATES: usize = 24;
/// The best length for the game. One that could not be finished within the most plies is cut off there.
const USUAL_PLIES: usize = 100;
const MAX_PLIES: usize = 320;
/// Any is cut off once its changes take this many numbers.
const MAX_NUMBERS: usize = 3000;
/// Where the cells do not tell moves apart the test must try each, and gives up after this many positions.
const MAX_TRIES: u32 = 200_000;

pub struct SampleGame {
    moves: Vec<Move>,
    /// Whether the rules say whose roll it is.
    pub has_roller: bool,
}

impl SampleGame {
    /// One of a few games. Callers most often get a pass or the end wrong, so it has those if any does.
    pub fn choose(arena: &dyn AnyGame) -> Result<Self> {
        let game = arena.description();
        // Where random games go on for long, greedy ones often end.
        let greedy = Agent::general("greedy", game, &mut Options::default())?;
        let mut rng = Stream::new(1).purpose("sample game").rng();
        let mut games = Vec::new();
        let mut has_roller = false;
        for candidate in 0..CANDIDATES {
            let player = if candidate % 4 == 3 && !game.has_secrets() { &greedy } else { Agent::random() };
            let mut position = arena.position(&Line::default())?;
            while position.history().len() < MAX_PLIES.min(game.ply_cap)
                && let Some(chosen) = arena.choose(position.line(), player, &mut rng)?
            {
                has_roller |= position.turn() == Turn::Chance && position.roller().is_some();
                position.play(chosen)?;
            }
            let mut moves = position.line().moves.clone();
            let is_over = position.turn() == Turn::Over;
            moves.truncate(if is_over { MAX_PLIES } else { USUAL_PLIES });
            let has_pass = position.history()[..moves.len()].iter().any(|name| name == PASS);
            games.push(((is_over, has_pass, Reverse(moves.len().abs_diff(USUAL_PLIES))), moves));
        }
        Ok(Self { moves: games.into_iter().max().unwrap_or_default().1, has_roller })
    }

    /// Defines its tables, and the functions that compare a caller's positions with them.
    pub fn write(&self, code: &mut Code, arena: &dyn AnyGame, needs: Needs) -> Result<()> {
        let game = arena.description();
        let fact_names = fact_names(game, needs);
        let mut position = arena.position(&Line::default())?;
        let mut known = vec![0; fact_names.len()];
        let mut numbers = Vec::new();
        let mut moves = self.moves.iter();
        loop {
            let facts = facts(&*position, needs)?;
            let changed: Vec<usize> = (0..facts.len()).filter(|&fact| facts[fact] != known[fact]).collect();
            numbers.push(changed.len() as i64);
            numbers.extend(changed.into_iter().flat_map(|fact| [fact as i64, facts[fact]]));
            known = facts;
            match moves.next().filter(|_| numbers.len() < MAX_NUMBERS) {
                Some(&chosen) => position.play(chosen)?,
                None => break,
            }
        }
        let names = || ["the start".to_owned()].into_iter().chain(position.history().iter().cloned());
        code.constant("sample_plies", position.history().len());
        code.constant("facts", fact_names.len());
        code.bind("max_tries", MAX_TRIES);
        code.numbers(
            "sample",
            "For each ply of a sample game: how many facts change, and each with its value.",
            numbers,
        );
        code.strings("sample_moves", "Its moves.", names());
        if game.has_secrets() {
            code.numbers(
                "sample_names",
                "The checksums of their names.",
                names().map(|name| checksum(&name)),
            );
        }
        let faults = [
            "the number of changes that after makes to the old state",
            "the number of your moves with that name",
        ];
        code.strings(
            "fact_names",
            "What its facts are.",
            fact_names.into_iter().chain(faults.map(str::to_owned)),
        );
        let has_constant_states = matches!(code.language, Language::C | Language::Rust);
        let wanted = [
            if has_constant_states { "" } else { "mutable" },
            if game.has_secrets() { "secrets" } else { "" },
        ];
        code.portable(include_str!("../portable/sample.txt"), &wanted);
        Ok(())
    }
}

fn fact_names(game: &Description, needs: Needs) -> Vec<String> {
    let cells = cell_names(game).iter().enumerate().map(|(cell, name)| format!("cell {cell} ({name})"));
    let of_the_turn = [
        "whether the game is over (1 for yes)",
        "whether dice are next (1 for yes)",
        "the seat to move",
        "the seat whose roll it is",
        "the number of legal moves or faces",
    ];
    let of_scores = (0..game.seats.len()).map(|seat| match (needs.scores, game.seats.len()) {
        (true, 1) => "the score".to_owned(),
        (true, _) => format!("the score of seat {seat} less the best other"),
        (false, _) => format!("the number of seats with a higher score than seat {seat}"),
    });
    cells.chain(of_the_turn.map(str::to_owned)).chain(of_scores).collect()
}

/// What `fact_of` in `portable/sample.txt` gives.
fn facts(position: &dyn Position, needs: Needs) -> Result<Vec<i64>> {
    let game = position.description();
    let (turn, seats) = (position.turn(), game.seats.len());
    let cells = match turn {
        _ if !game.has_secrets() => position.cells(0)?,
        Turn::Seat(seat) => position.cells(seat)?,
        _ => vec![0; game.cells.len()],
    };
    let seat_of = |turn: &Turn| if let Turn::Seat(seat) = turn { Some(*seat) } else { None };
    let mover = position.movers().iter().rev().find_map(seat_of).unwrap_or(0);
    let of_the_turn = match turn {
        Turn::Over => [1, 0, 0, 0, 0],
        Turn::Seat(seat) => [0, 0, seat, 0, position.legal()?.len()],
        Turn::Chance => {
            [0, 1, 0, position.roller().filter(|_| needs.roller).unwrap_or(mover), position.legal()?.len()]
        }
    };
    let scores = if needs.scores || turn == Turn::Over { position.scores()? } else { vec![0.0; seats] };
    let of_score = |seat: usize| match games::lead(&scores, seat) {
        lead if needs.scores && lead * lead < 1e16 => lead as i64,
        _ if needs.scores => 0,
        _ => scores.iter().filter(|&&score| score > scores[seat]).count() as i64,
    };
    let of_the_turn = of_the_turn.map(|fact| fact as i64);
    Ok(cells.into_iter().map(i64::from).chain(of_the_turn).chain((0..seats).map(of_score)).collect())
}
