//! Practice: a game that a learner plays in order to learn from it, with epsilon-greedy moves.

use base::{Cancel, Result, Rng, Stream};
use games::{FastPaths, Game, Move, Turn};
use search::{Agent, Inputs, SeatedAgent, Value, Viewpoint};

use super::{DICE, OPENING, PLAYERS, Referee};
use crate::episode::{Chooser, Decision, Episode, Outcome};
use crate::match_config::{Ending, GameResult, Openings};

/// With over two seats, an episode holds only its owner's moves, which are all that a search of one ply asks about.
/// Learning the others' as well drowns those, so only this share of games gives one seat them too, for deeper search.
const ONLOOKER_CHANCE: f64 = 0.25;

/// What a game is worth to a seat: from 0 to 1, or with one seat a score.
pub type Worth<'a> = &'a (dyn Fn(&GameResult, usize) -> f64 + Sync);

/// The configuration of one practice game.
#[derive(Clone, Copy)]
pub struct Practice<'a> {
    /// An agent that has an evaluator.
    pub learner: &'a Agent,
    /// The learner's one seat, and who takes the others. Without a partner the learner takes them all.
    pub partner: Option<(usize, &'a Agent)>,
    pub openings: &'a Openings,
    /// The learner's chance of a random move.
    pub epsilon: f64,
    /// How many of the learner's best moves are kept at each step, where their outcomes need no dice.
    pub moves_kept: usize,
    pub worth: Worth<'a>,
    pub stream: Stream,
    pub trial: u64,
    pub cancel: &'a Cancel,
}

/// A practice game that has been played.
pub struct Practised {
    /// The game as the learner's first seat saw it.
    pub result: GameResult,
    /// One for each of the learner's seats, or one for both where one seat's views serve for the other too.
    pub episodes: Vec<Episode>,
}

/// The episodes of a game in progress.
struct Recorder<'a> {
    inputs: &'a Inputs,
    worth: Worth<'a>,
    /// Each episode, after the seat that owns it.
    episodes: Vec<(usize, Episode)>,
    /// Where each seat has its own view, the one episode that holds the other seats' moves too.
    onlooker: Option<usize>,
}

/// A move that has just been made.
struct MadeMove<'a, G: Game> {
    mover: usize,
    reached: &'a G::State,
    /// What the other best moves would have led to, the best first.
    passed_over: &'a [G::State],
    /// Whether it was not the best move, and whether what that would have led to is unknown.
    is_explored: bool,
    is_imposed: bool,
}

impl<G: Game, F: FastPaths<G>> Referee<'_, G, F> {
    pub fn practise(&mut self, practice: &Practice<'_>) -> Result<Practised> {
        let played = self.searcher.simd().run(
            #[inline(always)]
            || self.play_practice(practice),
        );
        self.game.take_fault()?;
        played
    }

    #[inline(always)]
    fn play_practice(&mut self, practice: &Practice<'_>) -> Result<Practised> {
        let game = self.game;
        let about = game.description();
        let seats = about.seats.len();
        let stream = practice.stream.at(practice.trial);
        let inputs = practice.learner.evaluator().expect("a learner has an evaluator").inputs();
        let owners = match practice.partner {
            Some((seat, _)) => seat..seat + 1,
            None if inputs.viewpoint == Viewpoint::Own => 0..seats,
            None => 0..1,
        };
        let first_owner = owners.start;
        let mut draws = stream.purpose("onlooker").rng();
        let onlooker = draws.chance(ONLOOKER_CHANCE).then(|| draws.below(owners.len()));
        let episodes = owners.map(|owner| (owner, Episode::default())).collect();
        let mut recorder = Recorder { inputs, worth: practice.worth, episodes, onlooker };
        let mut partners = seat_partners(practice, seats, stream)?;
        let mut state = self.open(practice.openings, practice.trial, stream.at(OPENING))?;
        let mut dice = stream.at(DICE).rng();
        let mut rng = stream.at(PLAYERS).rng();
        // An evaluator that is asked after the dice cannot say what a move that was not played would have been worth.
        let waits_for_dice = about.has_dice && !inputs.afterstates;
        let moves_kept = if waits_for_dice { 1 } else { practice.moves_kept };
        let ending = loop {
            self.roll_dice(&mut state, &mut dice);
            let mover = match game.turn(&state) {
                Turn::Over => break Ending::Finished,
                Turn::Seat(seat) if self.line.moves.len() < about.ply_cap => seat,
                _ => break Ending::Capped,
            };
            let (played, best) = if let Some(partner) = &mut partners[mover] {
                let Some(chosen) = self.searcher.choose(&state, &self.line, partner, rng.bits() as u32)?
                else {
                    break Ending::Forfeit(mover);
                };
                (chosen, vec![chosen])
            } else {
                self.explore(practice, &state, mover, moves_kept, &mut rng)
            };
            practice.cancel.check()?;

            let is_explored = best.first().is_some_and(|&first| first != played);
            let is_imposed = waits_for_dice && is_explored;
            let mut passed_over = Vec::new();
            for &other in best.iter().filter(|&&other| other != played && !is_imposed) {
                let mut child = state.clone();
                game.play(&mut child, other);
                passed_over.push(child);
            }
            game.play(&mut state, played);
            self.line.moves.push(played);
            if waits_for_dice {
                self.roll_dice(&mut state, &mut dice);
            }
            let made =
                MadeMove { mover, reached: &state, passed_over: &passed_over, is_explored, is_imposed };
            self.record_move(&mut recorder, &made);
        };
        if ending == Ending::Finished {
            for partner in partners.iter_mut().flatten() {
                self.searcher.finish(&state, &self.line, partner)?;
            }
        }
        let result = self.result(&state, first_owner, ending, 0, self.line.moves.len());
        let finish = |(owner, episode): (usize, Episode)| Episode {
            result: Value::of_result((practice.worth)(&result, owner), seats).get(),
            ..episode
        };
        Ok(Practised { episodes: recorder.episodes.into_iter().map(finish).collect(), result })
    }

    /// The move that the learner plays, and its best moves in order.
    #[inline(always)]
    fn explore(
        &mut self,
        practice: &Practice<'_>,
        state: &G::State,
        seat: usize,
        moves_kept: usize,
        rng: &mut Rng,
    ) -> (Move, Vec<Move>) {
        let best = self.searcher.best_moves(state, practice.learner, seat, moves_kept, rng);
        let played = if rng.chance(practice.epsilon) {
            self.game.random_move(state, rng.bits() as u32, self.searcher.spare_moves())
        } else {
            // After a fault there may be no move.
            best.first().copied().unwrap_or_default()
        };
        (played, best)
    }

    /// Rolls until a seat is to move, or the game is over or capped.
    fn roll_dice(&mut self, state: &mut G::State, dice: &mut Rng) {
        let game = self.game;
        while game.turn(state) == Turn::Chance && self.line.moves.len() < game.description().ply_cap {
            let face = games::roll(game, state, dice, self.searcher.spare_moves());
            game.play(state, face);
            self.line.moves.push(face);
        }
    }

    #[inline(always)]
    fn record_move(&self, recorder: &mut Recorder<'_>, made: &MadeMove<'_, G>) {
        for index in 0..recorder.episodes.len() {
            let is_own = recorder.episodes[index].0 == made.mover;
            if !is_own && recorder.inputs.viewpoint == Viewpoint::Own && recorder.onlooker != Some(index) {
                continue;
            }
            let (chooser, others) = if made.is_imposed {
                (Chooser::Imposed, 0)
            } else if is_own {
                (Chooser::Max, made.passed_over.len())
            } else if recorder.inputs.viewpoint != Viewpoint::Own {
                (Chooser::Min, made.passed_over.len())
            } else {
                (Chooser::Last, usize::from(made.is_explored))
            };
            for reached in std::iter::once(made.reached).chain(&made.passed_over[..others]) {
                self.record(recorder, index, reached, made.mover);
            }
            recorder.episodes[index].1.steps.push(Decision(chooser, 1 + others as u8));
        }
    }

    /// Adds the outcome of a move by `mover` to the episode with this index.
    #[inline(always)]
    fn record(&self, recorder: &mut Recorder<'_>, index: usize, reached: &G::State, mover: usize) {
        let (owner, episode) = &mut recorder.episodes[index];
        if self.game.turn(reached) == Turn::Over {
            let worth =
                (recorder.worth)(&GameResult::of(self.game, reached, *owner, Ending::Finished), *owner);
            let value = Value::of_result(worth, self.game.description().seats.len());
            episode.outcomes.push(Outcome::End(value.get()));
            return;
        }
        let viewer = recorder.inputs.viewer(self.game, reached, *owner, mover);
        let row = episode.batch.rows() as u32;
        episode.batch.push_after(self.game, reached, mover, viewer, recorder.inputs);
        episode.outcomes.push(if viewer == *owner { Outcome::Own(row) } else { Outcome::Other(row) });
    }
}

/// For each seat, the partner if it sits there.
fn seat_partners<'a>(
    practice: &Practice<'a>,
    seats: usize,
    stream: Stream,
) -> Result<Vec<Option<SeatedAgent<'a>>>> {
    let seat_one = |seat: usize| match practice.partner {
        Some((learners_seat, partner)) if seat != learners_seat => {
            SeatedAgent::new(partner, seat, stream.at(PLAYERS + 1 + seat as u64).rng()).map(Some)
        }
        _ => Ok(None),
    };
    (0..seats).map(seat_one).collect()
}
