//! Whether a player is perfect, by checking every move that it might make against the solver.

use std::collections::HashSet;

use base::{Cancel, Result};
use games::position::Line;
use games::{Game, Move, Turn};
use serde::{Deserialize, Serialize};

use crate::player::Ties;
use crate::search::{Search, Workspace};
use crate::solver::{Limits, Solver, path_of};
use crate::{Evaluator, Lookahead};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Audit {
    /// Whether no move that it might choose, in any position that it can reach, lowers the game's value.
    pub perfect: bool,
    /// Where it can come to move, from either seat and against any opponent.
    pub positions: u64,
    /// In how many of those it might lower the value.
    pub mistakes: u64,
    /// For each seat, whether some opponent can beat it.
    pub can_lose: [bool; 2],
    /// A game whose last move is a mistake.
    pub example: Option<String>,
    /// Whether it took positions that look alike for the same, in a game too big to prove that they are.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub trusts_views: bool,
}

/// `None` when the game cannot be solved, or has too many positions.
pub fn audit<G: Game>(
    game: &G,
    evaluator: &dyn Evaluator,
    lookahead: Lookahead,
    cancel: &Cancel,
) -> Result<Option<Audit>> {
    let limits = Limits::quick(game.description());
    let most_positions = (limits.positions / game.description().slowness) as usize;
    let (mut solver, work) = (Solver::new(limits), &mut Workspace::new(cancel));
    let mut audit = Audit::default();
    for owner in 0..2 {
        let mut search = Search { game, evaluator, inputs: evaluator.inputs(), lookahead, owner, work };
        let mut seen = HashSet::new();
        // Breadth first, so that the example is a shortest one.
        let mut queue = std::collections::VecDeque::from([(game.start(), Line::default())]);
        while let Some((state, line)) = queue.pop_front() {
            let longer = |chosen: Move| Line { setup: None, moves: [&line.moves[..], &[chosen]].concat() };
            let moves = match game.turn(&state) {
                Turn::Chance => return Ok(None),
                Turn::Over => {
                    audit.can_lose[owner] |= game.margin(&state, owner) < 0.0;
                    continue;
                }
                Turn::Seat(seat)
                    if !seen.insert((
                        games::fingerprint(game, &state, seat),
                        solver.key(game, &state, seat, path_of(&line)),
                    )) =>
                {
                    continue;
                }
                _ if seen.len() > most_positions => return Ok(None),
                Turn::Seat(seat) if seat == owner => {
                    let solution = match solver.solve(game, &state, &line, cancel) {
                        Err(error) if !error.is_fault() => return Ok(None),
                        solution => solution?,
                    };
                    let choices = possible_choices(&mut search, &state);
                    cancel.check()?;
                    audit.positions += 1;
                    if let Some(&mistake) = choices.iter().find(|choice| !solution.best.contains(choice)) {
                        audit.mistakes += 1;
                        audit.example.get_or_insert_with(|| spell(game, &longer(mistake).moves));
                    }
                    choices
                }
                Turn::Seat(_) => {
                    let mut moves = Vec::new();
                    game.moves(&state, &mut moves);
                    moves
                }
            };
            for chosen in moves {
                let mut child = state.clone();
                game.play(&mut child, chosen);
                queue.push_back((child, longer(chosen)));
            }
        }
    }
    game.take_fault()
        .map(|()| Some(Audit { perfect: audit.mistakes == 0, trusts_views: solver.trusts_views(), ..audit }))
}

fn possible_choices<G: Game>(search: &mut Search<'_, G>, state: &G::State) -> Vec<Move> {
    let rated = search.rate(state, 0);
    let best = rated.iter().map(|&(_, value)| value).fold(f64::NEG_INFINITY, f64::max);
    let most = if search.lookahead.ties == Ties::First { 1 } else { rated.len() };
    rated.into_iter().filter(|&(_, value)| value == best).map(|(choice, _)| choice).take(most).collect()
}

fn spell<G: Game>(game: &G, moves: &[Move]) -> String {
    let mut state = game.start();
    let name = |&chosen: &Move| {
        let name = game.move_name(&state, chosen);
        game.play(&mut state, chosen);
        name
    };
    moves.iter().map(name).collect::<Vec<_>>().join(" ")
}
