//! A mixed strategy for a person to read: the chance of each move, by what its seat has seen.

use arena::AnyGame;
use base::text::{counted, grouped, table};
use base::{Cancel, Result, Stream};
use games::Turn;
use games::position::Line;
use games::secrets::Sight;
use search::Agent;
use serde::Serialize;

/// The text lists no more decisions than this, and for each no more moves than that.
const MAX_LISTED: usize = 60;
const MAX_MOVES_LISTED: usize = 8;

/// How a player plays a game with secrets.
#[derive(Serialize)]
pub struct Strategy {
    /// In a small game every decision, the earliest first. In any other, those of one game against itself.
    pub decisions: Vec<Decision>,
    /// Half of NashConv, where the decisions are all that there are.
    pub exploitability: Option<f64>,
}

#[derive(Serialize)]
pub struct Decision {
    pub seat: usize,
    /// The moves and rolls so far, with `?` for each that the seat has not seen.
    pub seen: Vec<String>,
    pub choices: Vec<Choice>,
}

#[derive(Serialize)]
pub struct Choice {
    #[serde(rename = "move")]
    pub name: String,
    pub probability: f64,
}

impl Strategy {
    pub fn of(game: &dyn AnyGame, agent: &Agent, cancel: &Cancel) -> Result<Self> {
        let (mut odds, exploitability) = match game.strategy(agent, cancel)? {
            Some(whole) => (whole.decisions, Some(whole.exploitability)),
            None => (one_game(game, agent)?, None),
        };
        odds.sort_by_key(|(line, _)| line.moves.len());
        let mut decisions = Vec::new();
        for (line, odds) in odds {
            let position = game.position(&line)?;
            let Turn::Seat(seat) = position.turn() else { continue };
            let choice = |((_, name), probability)| Choice { name, probability };
            let choices = position.legal()?.into_iter().zip(odds).map(choice).collect();
            decisions.push(Decision { seat, seen: Sight::of(&*position, seat)?.history, choices });
        }
        Ok(Self { decisions, exploitability })
    }

    pub fn describe(&self, game: &dyn AnyGame) -> String {
        let real: Vec<&Decision> =
            self.decisions.iter().filter(|decision| decision.choices.len() > 1).collect();
        let mut rows = vec![["seat", "has seen", "plays"].map(str::to_owned).to_vec()];
        let mut told = vec![0; game.description().seats.len()];
        for Decision { seat, seen, choices } in real.iter().take(MAX_LISTED) {
            let mut choices: Vec<&Choice> = choices.iter().collect();
            choices.sort_by(|a, b| b.probability.total_cmp(&a.probability));
            let likely = choices.iter().take(MAX_MOVES_LISTED).filter(|choice| choice.probability >= 0.005);
            let plays: Vec<String> =
                likely.map(|choice| format!("{} {:.0}%", choice.name, 100.0 * choice.probability)).collect();
            let mut news = seen[told[*seat]..].to_vec();
            if self.exploitability.is_none() {
                told[*seat] = seen.len();
                news.dedup_by(|a, b| a == b && a == games::secrets::UNSEEN);
            }
            rows.push(vec![game.description().seats[*seat].clone(), news.join(" "), plays.join(", ")]);
        }
        let heading = match self.exploitability {
            Some(value) => format!(
                "Its whole strategy has {}, and an exploitability of {value:.4}. A ? is a move that the seat did not see.",
                counted(real.len() as u64, "decision")
            ),
            None => "One game against itself. Each row has what the seat saw since its last, with ? for hidden moves.".to_owned(),
        };
        let rest = match real.len().saturating_sub(MAX_LISTED) {
            0 => String::new(),
            more => format!("{} more are in the JSON.\n", grouped(more as u64)),
        };
        format!("\n{heading}\n{}{rest}", table(&rows, 3))
    }
}

/// Each decision of one game in which the agent takes every seat, with the chance of each legal move.
fn one_game(game: &dyn AnyGame, agent: &Agent) -> Result<Vec<(Line, Vec<f64>)>> {
    let mut rng = Stream::new(0).purpose("strategy").rng();
    let mut position = game.position(&Line::default())?;
    let mut decisions = Vec::new();
    while position.history().len() < game.description().ply_cap {
        let (line, memory) = (position.line(), &mut Default::default());
        let analysis =
            game.consult(arena::Consultation::new(line, agent, memory).rating_moves(), &mut rng)?;
        let Some(chosen) = analysis.choice else { break };
        decisions.push((
            line.clone(),
            position.legal()?.iter().map(|&(legal, _)| analysis.probability(legal)).collect(),
        ));
        position.play(chosen)?;
    }
    Ok(decisions)
}
