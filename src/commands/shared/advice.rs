//! What a player would do in a position, as `replay --with` shows it.

use arena::{AnyGame, Consultation};
use base::text::{counted, table};
use base::{Result, Stream};
use games::position::Position;
use games::{Move, Scoring, Turn};
use search::{Analysis, SearchMemory, Value};
use serde::Serialize;
use train::Contestant;

#[derive(Serialize)]
pub struct Advice {
    /// Absent where no seat is to move, and for a forfeit.
    choice: Option<String>,
    /// Every legal move: the choice, and then the others from the best down.
    choices: Vec<Choice>,
    /// The play that is expected, from the choice up to any dice.
    line: Vec<String>,
    depth: Option<u32>,
    nodes: Option<u64>,
    proven: bool,
    #[serde(skip)]
    player: String,
    /// The name of the seat to move, if one is.
    #[serde(skip)]
    seat: Option<String>,
    #[serde(skip)]
    seats: usize,
    #[serde(skip)]
    scoring: Scoring,
}

#[derive(Serialize)]
struct Choice {
    #[serde(rename = "move")]
    name: String,
    /// For the mover, from -1 to 1, or with one seat the final score.
    value: Option<f64>,
    /// The chance that it is played.
    probability: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    visits: Option<u32>,
}

impl Advice {
    pub fn new(game: &dyn AnyGame, position: &dyn Position, player: &Contestant, seed: u64) -> Result<Self> {
        let seats = &game.description().seats;
        let mut analysis = Analysis::default();
        let mut choices = Vec::new();
        let mut seat = None;
        if let Turn::Seat(mover) = position.turn() {
            let memory = &mut SearchMemory::default();
            let consultation = Consultation::new(position.line(), &player.agent, memory).rating_moves();
            analysis = game.consult(consultation, &mut Stream::new(seed).purpose("replay").rng())?;
            choices = list_choices(&analysis, position.legal()?);
            seat = Some(seats[mover].clone());
        }
        let line = name_line(game, position, &analysis.line)?;
        Ok(Self {
            choice: line.first().cloned(),
            choices,
            line,
            depth: analysis.depth,
            nodes: analysis.nodes,
            proven: analysis.is_proven,
            player: player.name.clone(),
            seat,
            seats: seats.len(),
            scoring: game.description().scoring,
        })
    }

    pub fn describe(&self) -> String {
        let player = &self.player;
        let Some(seat) = &self.seat else {
            return format!("\nNo seat is to move, so {player} has no choice to make.\n");
        };
        let Some(choice) = &self.choice else { return format!("\n{player} would forfeit.\n") };
        let mut text = format!("\n{player} would play {choice}.");
        if let Some(nodes) = self.nodes {
            let depth = self.depth.map(|depth| format!(", to depth {depth}")).unwrap_or_default();
            text += &format!(" It judged {}{depth}.", counted(nodes, "position"));
        }
        if self.proven {
            text += " That move's value is proven.";
        }
        text += &format!("\n\n{}", self.table());
        if self.choices.iter().any(|choice| choice.value.is_some()) {
            text += &match self.scoring.sides(self.seats) {
                _ if self.scoring.stakes().is_some() => {
                    format!("\nA value is the amount that it expects for {seat}, as a share of the stakes.\n")
                }
                1 => "\nA value is the final score that it expects.\n".to_owned(),
                2 => format!(
                    "\nA value is the result that it expects for {seat}, from -1, a loss, to 1, a win.\n"
                ),
                seats => format!(
                    "\nA value is the result that it expects for {seat}, from -1, a loss, to 1, a win. An even share is {:.3}.\n",
                    Value::of_result(1.0 / seats as f64, seats).get()
                ),
            };
        }
        if self.line.len() > 1 {
            text += &format!("Expected line: {}\n", self.line.join(" "));
        }
        text
    }

    fn table(&self) -> String {
        let has_visits = self.choices.iter().any(|choice| choice.visits.is_some());
        let columns = if has_visits { 4 } else { 3 };
        let mut rows = vec![["move", "value", "chance", "visits"].map(str::to_owned)[..columns].to_vec()];
        for Choice { name, value, probability, visits } in &self.choices {
            let value = value
                .map(|value| if self.seats == 1 { format!("{value:.1}") } else { format!("{value:+.3}") });
            let visits = visits.map(|visits| visits.to_string());
            let row = [
                name.clone(),
                value.unwrap_or_default(),
                format!("{:.0}%", 100.0 * probability),
                visits.unwrap_or_default(),
            ];
            rows.push(row[..columns].to_vec());
        }
        table(&rows, 1)
    }
}

fn list_choices(analysis: &Analysis, mut legal: Vec<(Move, String)>) -> Vec<Choice> {
    let place_of = |wanted: Move| analysis.moves.iter().position(|rated| rated.chosen == wanted);
    legal.sort_by_cached_key(|&(chosen, _)| {
        (Some(chosen) != analysis.choice, place_of(chosen).unwrap_or(usize::MAX))
    });
    let choice = |(chosen, name)| {
        let rated = place_of(chosen).map(|place| analysis.moves[place]);
        Choice {
            name,
            // Adding 0 turns -0 into 0.
            value: rated.and_then(|rated| rated.value).map(|value| Value::get(value) + 0.0),
            probability: analysis.probability(chosen),
            visits: rated.and_then(|rated| rated.visits),
        }
    };
    legal.into_iter().map(choice).collect()
}

/// The names of moves that follow a position.
fn name_line(game: &dyn AnyGame, position: &dyn Position, line: &[Move]) -> Result<Vec<String>> {
    let mut later = game.position(position.line())?;
    let before = later.history().len();
    for &chosen in line {
        later.play(chosen)?;
    }
    Ok(later.history()[before..].to_vec())
}
