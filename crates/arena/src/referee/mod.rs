//! The referee. It plays games: openings, dice, noise, the ply cap and forfeits.

mod practice;
mod rollout;
mod side_by_side;
mod study;

use std::ops::Range;
use std::time::Instant;

use base::{Cancel, Result, Rng, Stream, refuse};
use games::position::Line;
use games::{FastPaths, Game, LOCKSTEP, Move, Turn};
use search::{Agent, Searcher, SeatedAgent};

pub use self::practice::{Practice, Practised};
pub use self::rollout::{Choice, Experience, Rollout, Rollouts};
pub use self::study::{Studied, TreeSettings};
use crate::match_config::{Ending, GameResult, MatchConfig, MoveTimes, Openings, Transcript};
use crate::trajectory::{Trajectory, Watch};

/// An opening that ends the game is drawn again, this often at most.
const OPENING_ATTEMPTS: usize = 50;

/// The parts of a trial's stream. Each player has its own, so that one's draws never shift another's.
const OPENING: u64 = 0;
const DICE: u64 = 1;
const PLAYERS: u64 = 2;

pub struct Referee<'a, G: Game, F> {
    game: &'a G,
    searcher: Searcher<'a, G, F>,
    /// The game so far.
    line: Line,
}

impl<'a, G: Game, F: FastPaths<G>> Referee<'a, G, F> {
    pub fn new(game: &'a G, cancel: &Cancel) -> Self {
        let line = Line { setup: None, moves: Vec::with_capacity(128) };
        Self { game, searcher: Searcher::new(game, cancel), line }
    }

    /// Plays one set of games for each trial, and appends the results.
    pub fn play(
        &mut self,
        config: &MatchConfig<'_>,
        mut trials: Range<u64>,
        results: &mut Vec<GameResult>,
    ) -> Result<()> {
        let seats = self.game.description().seats.len();
        if self.can_play_side_by_side(config) {
            let sets = (LOCKSTEP / seats) as u64;
            let mut moves = Vec::new();
            while trials.end - trials.start >= sets {
                config.cancel.check()?;
                self.searcher.simd().run(
                    #[inline(always)]
                    || self.play_side_by_side(config, trials.start, &mut moves, results),
                )?;
                trials.start += sets;
            }
        }
        let scoring = self.game.description().scoring;
        let mut agents = Vec::with_capacity(seats);
        for trial in trials {
            let stream = config.stream.at(trial);
            let opening = self.open(&config.conditions.openings, trial, stream.at(OPENING))?;
            let opening_plies = self.line.moves.len();
            for a_seat in config.conditions.seat.map_or(0..seats, |seat| seat..seat + 1) {
                self.line.moves.truncate(opening_plies);
                agents.clear();
                for seat in 0..seats {
                    let rng = stream.at(PLAYERS + (a_seat * seats + seat) as u64).rng();
                    agents.push(SeatedAgent::new(
                        if scoring.are_allies(seat, a_seat) { config.a } else { config.b },
                        seat,
                        rng,
                    )?);
                }
                let result = self.searcher.simd().run(
                    #[inline(always)]
                    || self.play_game(config, opening.clone(), &mut agents, a_seat, stream.at(DICE).rng()),
                );
                self.game.take_fault()?;
                results.push(result?);
            }
        }
        Ok(())
    }

    /// Sets the line to a trial's opening, and returns the state there.
    fn open(&mut self, openings: &Openings, trial: u64, stream: Stream) -> Result<G::State> {
        let plies = match openings {
            Openings::Plies(plies) => plies,
            Openings::Varied => {
                self.line.setup = self.game.varied_start(&mut stream.rng());
                self.line.moves.clear();
                return self.line.state(self.game);
            }
            Openings::Book(lines) => {
                self.line.clone_from(&lines[trial as usize % lines.len()]);
                return self.line.state(self.game);
            }
        };
        let game = self.game;
        let mut rng = stream.rng();
        self.line.setup = None;
        for _ in 0..OPENING_ATTEMPTS {
            let mut state = game.start();
            self.line.moves.clear();
            for _ in 0..rng.between(*plies.start(), *plies.end()) {
                let chosen = match game.turn(&state) {
                    Turn::Over => break,
                    Turn::Chance => games::roll(game, &state, &mut rng, self.searcher.spare_moves()),
                    Turn::Seat(_) => game.random_move(&state, rng.bits() as u32, self.searcher.spare_moves()),
                };
                game.play(&mut state, chosen);
                self.line.moves.push(chosen);
            }
            game.take_fault()?;
            if game.turn(&state) != Turn::Over {
                return Ok(state);
            }
        }
        refuse!(
            "the game is nearly always over within {} random plies; ask for shorter openings",
            plies.end()
        )
    }

    #[inline(always)]
    fn play_game(
        &mut self,
        config: &MatchConfig<'_>,
        mut state: G::State,
        agents: &mut [SeatedAgent<'_>],
        a_seat: usize,
        mut dice: Rng,
    ) -> Result<GameResult> {
        let game = self.game;
        let cap = game.description().ply_cap;
        let noise = (config.conditions.noise * 2f64.powi(32)) as u64;
        let mut trajectories = config.watch.map_or(Ok(Vec::new()), |watch| self.watch_opening(watch))?;
        let mut times = vec![MoveTimes::default(); if config.is_timed { agents.len() } else { 0 }];
        let mut has_rolled = false;
        let ending = loop {
            let chosen = match game.turn(&state) {
                Turn::Over => break Ending::Finished,
                _ if self.line.moves.len() >= cap => break Ending::Capped,
                Turn::Chance => {
                    has_rolled = true;
                    games::roll(game, &state, &mut dice, self.searcher.spare_moves())
                }
                Turn::Seat(seat) => {
                    // One draw for every move keeps the noise of compared games in step.
                    let random_bits = agents[seat].rng.bits();
                    let is_noise = random_bits >> 32 < noise;
                    if let Some(watch) = &config.watch {
                        watch.see(game, &state, is_noise, &mut trajectories);
                    }
                    if is_noise {
                        game.random_move(&state, random_bits as u32, self.searcher.spare_moves())
                    } else {
                        let began = config.is_timed.then(Instant::now);
                        let choice = self.searcher.choose(
                            &state,
                            &self.line,
                            &mut agents[seat],
                            random_bits as u32,
                        )?;
                        let Some(chosen) = choice else { break Ending::Forfeit(seat) };
                        if let Some(began) = began {
                            times[seat].add(began.elapsed().as_secs_f64());
                        }
                        chosen
                    }
                }
            };
            config.cancel.check()?;
            game.play(&mut state, chosen);
            self.line.moves.push(chosen);
        };
        if ending == Ending::Finished {
            for agent in agents {
                self.searcher.finish(&state, &self.line, agent)?;
            }
        }
        let mut result = self.result(&state, a_seat, ending, self.fingerprint(a_seat), self.line.moves.len());
        let mixes = |agent: &Agent| game.description().has_secrets() && agent.evaluator().is_some();
        result.is_random = has_rolled || config.is_random() || mixes(config.a) || mixes(config.b);
        if config.record {
            result.transcript = Some(Box::new(Transcript { line: self.line.clone(), trajectories, times }));
        }
        Ok(result)
    }

    /// The trajectories of the moves that a game begins with, all of which are imposed.
    fn watch_opening(&self, watch: Watch<'_>) -> Result<Vec<Trajectory>> {
        let mut trajectories = watch.begin(self.game.description().seats.len());
        let mut state = self.line.origin().state(self.game)?;
        for &chosen in &self.line.moves {
            watch.see(self.game, &state, true, &mut trajectories);
            self.game.play(&mut state, chosen);
        }
        Ok(trajectories)
    }

    #[inline(always)]
    fn fingerprint(&self, seat: usize) -> u64 {
        let setup =
            self.line.setup.iter().flat_map(|text| text.bytes()).map(u64::from).fold(seat as u64, base::mix);
        self.line.moves.iter().fold(base::mix(setup, 0), extend_fingerprint)
    }

    #[inline(always)]
    fn result(
        &self,
        state: &G::State,
        seat: usize,
        ending: Ending,
        fingerprint: u64,
        plies: usize,
    ) -> GameResult {
        GameResult { fingerprint, plies, ..GameResult::of(self.game, state, seat, ending) }
    }
}

#[inline(always)]
fn extend_fingerprint(hash: u64, &chosen: &Move) -> u64 {
    (hash.rotate_left(5) ^ u64::from(chosen)).wrapping_mul(0x517c_c1b7_2722_0a95)
}
