//! Rollouts: games that a softmax policy plays in order to learn from them, beside a critic that values each move.
//!
//! The critic sees every seat's private cells. It only ever shapes the gradient, so the policy still learns nothing
//! but a function of its own view.

use std::ops::Range;

use base::{Cancel, Result, Stream};
use games::secrets::Survey;
use games::{Cell, FastPaths, Game, Move, Scores, Turn};
use search::{Agent, Batch, Evaluator, SeatedAgent, Softmax};

use super::{DICE, OPENING, PLAYERS, Referee};
use crate::match_config::Openings;

/// The configuration of some rollouts.
#[derive(Clone)]
pub struct Rollouts<'a> {
    pub policy: &'a dyn Evaluator,
    /// Without one, nothing is kept of a game but its payoffs.
    pub critic: Option<&'a dyn Evaluator>,
    /// For a trial, the learner's one seat, and who takes the others. Without a partner the learner takes them all.
    pub partner: &'a (dyn Fn(u64) -> Option<(usize, &'a Agent)> + Sync),
    pub openings: &'a Openings,
    /// The chance of a random move for one of the learner's seats, which is drawn for each game.
    pub epsilon: f64,
    pub stream: Stream,
    pub trials: Range<u64>,
    pub cancel: &'a Cancel,
}

/// What the learner met in some rollouts.
#[derive(Default)]
pub struct Experience {
    pub games: Vec<Rollout>,
    pub choices: Vec<Choice>,
    /// For each legal move of each choice: the policy's row, its chance, and the critic's value.
    pub rows: Batch,
    pub odds: Vec<f64>,
    pub values: Vec<f64>,
    /// For each choice, the critic's row for the move that was made.
    pub critic_rows: Batch,
}

pub struct Rollout {
    pub choices: Range<usize>,
    pub payoffs: Scores,
    pub plies: usize,
}

/// A decision of the learner's among two moves or more.
pub struct Choice {
    pub seat: usize,
    pub rows: Range<usize>,
    /// The row of the move that was made, and the chance that it had with exploration.
    pub made: usize,
    pub chance: f64,
    /// Whether the other seats have so far played only by their policies. If not, the position is no fair sample of those
    /// that look alike to this seat.
    pub is_fair_sample: bool,
    /// Whether the move was one of exploration.
    pub is_explored: bool,
}

/// Room to work in.
#[derive(Default)]
struct Buffers {
    softmax: Softmax,
    moves: Vec<Move>,
    view: Vec<Cell>,
    secrets: Vec<Cell>,
    critic_rows: Batch,
}

impl<G: Game, F: FastPaths<G>> Referee<'_, G, F> {
    pub fn roll_out(&mut self, rollouts: &Rollouts<'_>) -> Result<Experience> {
        let mut experience = Experience::default();
        let mut buffers = Buffers::default();
        for trial in rollouts.trials.clone() {
            let played = self.play_rollout(rollouts, trial, &mut buffers, &mut experience);
            self.game.take_fault()?;
            played?;
        }
        Ok(experience)
    }

    fn play_rollout(
        &mut self,
        rollouts: &Rollouts<'_>,
        trial: u64,
        buffers: &mut Buffers,
        experience: &mut Experience,
    ) -> Result<()> {
        let game = self.game;
        let about = game.description();
        let stream = rollouts.stream.at(trial);
        let partner = (rollouts.partner)(trial);
        let mut state = self.open(rollouts.openings, trial, stream.at(OPENING))?;
        let mut dice = stream.at(DICE).rng();
        let mut rng = stream.at(PLAYERS).rng();
        let explorer = partner.map_or(rng.below(about.seats.len()), |(seat, _)| seat);
        let mut has_explored = false;
        let first_choice = experience.choices.len();
        while self.line.moves.len() < about.ply_cap {
            let chosen = match (game.turn(&state), partner) {
                (Turn::Over, _) => break,
                (Turn::Chance, _) => games::roll(game, &state, &mut dice, self.searcher.spare_moves()),
                (Turn::Seat(seat), Some((own_seat, partner))) if seat != own_seat => {
                    let random_bits = rng.bits();
                    let seated = &mut SeatedAgent::new(partner, seat, Stream::new(random_bits).rng())?;
                    self.searcher.choose(&state, &self.line, seated, random_bits as u32)?.unwrap_or_default()
                }
                (Turn::Seat(seat), _) => {
                    let draw = rng.bits() as u32;
                    let epsilon = if seat == explorer { rollouts.epsilon } else { 0.0 };
                    buffers.moves.clear();
                    game.moves(&state, &mut buffers.moves);
                    let mut place = 0;
                    if buffers.moves.len() > 1 {
                        let odds = buffers.softmax.odds(game, &state, seat, &buffers.moves, rollouts.policy);
                        let is_explored = epsilon > 0.0 && rng.chance(epsilon);
                        place = match is_explored {
                            true => rng.below(odds.len()),
                            false => search::place_of_draw(odds, f64::from(draw) / 2f64.powi(32)),
                        };
                        if let Some(critic) = rollouts.critic {
                            let first = experience.odds.len();
                            experience.choices.push(Choice {
                                seat,
                                rows: first..first + odds.len(),
                                made: first + place,
                                chance: (1.0 - epsilon) * odds[place] + epsilon / odds.len() as f64,
                                is_fair_sample: seat == explorer || !has_explored,
                                is_explored,
                            });
                            experience.odds.extend(odds);
                            buffers.criticise(game, &state, (seat, place), critic, experience);
                        }
                        has_explored |= is_explored;
                    }
                    // After a fault there may be no move.
                    buffers.moves.get(place).copied().unwrap_or_default()
                }
            };
            rollouts.cancel.check()?;
            game.play(&mut state, chosen);
            self.line.moves.push(chosen);
        }
        let choices = first_choice..experience.choices.len();
        experience.games.push(Rollout {
            choices,
            payoffs: search::payoffs(game, &state),
            plies: self.line.moves.len(),
        });
        Ok(())
    }
}

impl Buffers {
    /// Keeps the rows that the policy has just scored with the critic's value of each, and its row for the move made.
    fn criticise<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        (seat, place): (usize, usize),
        critic: &dyn Evaluator,
        experience: &mut Experience,
    ) {
        let Self { softmax, view, secrets, critic_rows, .. } = self;
        let about = game.description();
        let seats = about.seats.len();
        view.resize(about.cells.len(), 0);
        secrets.clear();
        for later in (1..seats).filter(|_| !about.secrets.private.is_empty()) {
            game.view(state, (seat + later) % seats, view);
            secrets.extend(about.secrets.private.iter().map(|&cell| view[cell]));
        }
        critic_rows.clear();
        let width = Survey::of(game).for_players.cells.len();
        for row in softmax.rows.cells.chunks_exact(width) {
            critic_rows.cells.extend_from_slice(row);
            critic_rows.cells.extend_from_slice(secrets);
            critic_rows.to_move.push(0);
        }
        let first = experience.values.len();
        critic.score(critic_rows, &mut experience.values);
        experience.values[first..].iter_mut().for_each(|value| *value /= critic.unit());

        let width = width + secrets.len();
        experience.critic_rows.cells.extend_from_slice(&critic_rows.cells[place * width..][..width]);
        experience.critic_rows.to_move.push(0);
        let Batch { cells, features, leads, clocks, to_move, .. } = &mut experience.rows;
        cells.append(&mut softmax.rows.cells);
        features.append(&mut softmax.rows.features);
        leads.append(&mut softmax.rows.leads);
        clocks.append(&mut softmax.rows.clocks);
        to_move.append(&mut softmax.rows.to_move);
    }
}
