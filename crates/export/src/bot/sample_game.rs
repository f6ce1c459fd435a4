//! The game by which a bot tests its caller's rules. Each position is a list of facts, stored as what has changed.

use arena::AnyGame;
use base::{Result, Stream};
use games::position::{Line, Position};
use games::{Move, PASS, Turn};
use search::Agent;

use super::Needs;
use crate::code::Code;
use crate::writers::secrets::checksum;

const CANDIDATES: usize = 24;
const MAX_PLIES: usize = 160;
/// The game is cut off once its changes take this many numbers.
const MAX_NUMBERS: usize = 1600;

pub struct SampleGame {
    moves: Vec<Move>,
    /// Whether the rules say whose roll it is.
    pub has_roller: bool,
}

impl SampleGame {
    /// One of a few random games. Callers most often get a pass or the end wrong, so it has those if any does.
    pub fn choose(arena: &dyn AnyGame) -> Result<Self> {
        let mut rng = Stream::new(1).purpose("sample game").rng();
        let max_plies = MAX_PLIES.min(arena.description().ply_cap);
        let mut games = Vec::new();
        let mut has_roller = false;
        for _ in 0..CANDIDATES {
            let mut position = arena.position(&Line::default())?;
            while position.history().len() < max_plies
                && let Some(chosen) = arena.choose(position.line(), Agent::random(), &mut rng)?
            {
                has_roller |= position.turn() == Turn::Chance && position.roller().is_some();
                position.play(chosen)?;
            }
            let has_pass = position.history().iter().any(|name| name == PASS);
            let merit = (position.turn() == Turn::Over, has_pass, position.history().len());
            games.push((merit, position.line().moves.clone()));
        }
        Ok(Self { moves: games.into_iter().max().unwrap_or_default().1, has_roller })
    }

    /// Defines its tables, and the functions that compare a caller's positions with them.
    pub fn write(&self, code: &mut Code, arena: &dyn AnyGame, needs: Needs) -> Result<()> {
        let game = arena.description();
        let mut position = arena.position(&Line::default())?;
        let mut known = vec![0; game.cells.len() + 3];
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
        let cells = if game.labels.is_empty() || game.has_secrets() { &game.cells } else { &game.labels };
        let cells = cells.iter().enumerate().map(|(cell, name)| format!("cell {cell} ({name})"));
        let dice =
            if game.has_dice { format!(", dice {} + their roller", game.seats.len()) } else { String::new() };
        let others = [
            format!("the turn (a seat, over -1{dice})"),
            "the number of moves".to_owned(),
            format!("{}the lead of seat 0 in the scores", if needs.scores { "" } else { "the sign of " }),
            "the number of moves with that name".to_owned(),
        ];
        code.strings("fact_names", "What its facts are.", cells.chain(others));
        code.portable(
            include_str!("../portable/sample.txt"),
            if game.has_secrets() { &["secrets"] } else { &[] },
        );
        Ok(())
    }
}

/// The cells, the turn, the number of moves and the first seat's lead, as `portable/sample.txt` works them out.
fn facts(position: &dyn Position, needs: Needs) -> Result<Vec<i64>> {
    let game = position.description();
    let turn = position.turn();
    let cells = match turn {
        _ if !game.has_secrets() => position.cells(0)?,
        Turn::Seat(seat) => position.cells(seat)?,
        _ => vec![0; game.cells.len()],
    };
    let seat_of = |turn: &Turn| if let Turn::Seat(seat) = turn { Some(*seat) } else { None };
    let mover = position.movers().iter().rev().find_map(seat_of).unwrap_or(0);
    let (to_move, choices) = match turn {
        Turn::Over => (-1, 0),
        Turn::Seat(seat) => (seat as i64, position.legal()?.len()),
        Turn::Chance => {
            let roller = position.roller().filter(|_| needs.roller).unwrap_or(mover);
            ((game.seats.len() + roller) as i64, position.legal()?.len())
        }
    };
    let lead = if needs.scores || turn == Turn::Over { games::lead(&position.scores()?, 0) } else { 0.0 };
    let standing = if needs.scores && lead * lead < 1e16 {
        lead as i64
    } else {
        i64::from(lead > 0.0) - i64::from(lead < 0.0)
    };
    Ok(cells.into_iter().map(i64::from).chain([to_move, choices as i64, standing]).collect())
}
