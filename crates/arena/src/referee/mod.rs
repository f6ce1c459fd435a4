//! Plays games: openings, dice, noise, the ply cap and forfeits.

mod side_by_side;

use std::ops::Range;
use std::sync::PoisonError;

use base::{Cancel, Result, Rng, Stream};
use games::position::Line;
use games::{Game, LOCKSTEP, Move, Turn};

use crate::program::Consultation;
use crate::search::{Search, Workspace};
use crate::{Ending, Fixture, GameResult, Mind, Openings, Player, Situation, Transcript};

/// An opening that ends the game is drawn again, this often at most.
const OPENING_ATTEMPTS: usize = 50;

/// The parts of a trial's stream. Each player has its own, so that one's draws never shift another's.
const OPENING: u64 = 0;
const DICE: u64 = 1;
const PLAYERS: u64 = 2;

/// A player in one game.
pub struct Seated<'a> {
    player: &'a Player,
    inputs: Option<&'a crate::Inputs>,
    rng: Rng,
    mind: Option<Box<dyn Mind + 'a>>,
}

impl<'a> Seated<'a> {
    pub fn new(player: &'a Player, seat: usize, rng: Rng) -> Result<Self> {
        let (inputs, mind) = match player {
            Player::Search(evaluator, _) => (Some(evaluator.inputs()), None),
            Player::Program(program) => (None, Some(program.begin(seat)?)),
            _ => (None, None),
        };
        Ok(Self { player, inputs, rng, mind })
    }

    pub fn values(&self) -> &[f64] {
        self.mind.as_ref().map_or(&[], |mind| mind.values())
    }
}

pub struct Referee<'a, G: Game> {
    game: &'a G,
    work: Workspace,
    /// The game so far.
    line: Line,
    /// What a program is shown.
    cells: Vec<games::Cell>,
    legal: Vec<Move>,
    targets: Vec<Option<usize>>,
}

impl<'a, G: Game> Referee<'a, G> {
    pub fn new(game: &'a G, line: Line, cancel: &Cancel) -> Self {
        Self {
            game,
            work: Workspace::new(cancel),
            line,
            cells: Vec::new(),
            legal: Vec::new(),
            targets: Vec::new(),
        }
    }

    pub fn play(
        &mut self,
        fixture: &Fixture<'_>,
        mut trials: Range<u64>,
        results: &mut Vec<GameResult>,
    ) -> Result<()> {
        let seats = self.game.description().seats.len();
        if self.can_play_side_by_side(fixture) {
            let (sets, mut moves) = ((LOCKSTEP / seats) as u64, Vec::new());
            while trials.end - trials.start >= sets {
                fixture.cancel.check()?;
                self.work.simd.run(
                    #[inline(always)]
                    || self.play_side_by_side(fixture, trials.start, &mut moves, results),
                )?;
                trials.start += sets;
            }
        }
        let mut table = Vec::with_capacity(seats);
        for trial in trials {
            let stream = fixture.stream.at(trial);
            let opening = self.open(&fixture.conditions.openings, trial, stream.at(OPENING))?;
            let opening_plies = self.line.moves.len();
            for a_seat in fixture.conditions.seat.map_or(0..seats, |seat| seat..seat + 1) {
                self.line.moves.truncate(opening_plies);
                table.clear();
                for seat in 0..seats {
                    let rng = stream.at(PLAYERS + (a_seat * seats + seat) as u64).rng();
                    table.push(Seated::new(if seat == a_seat { fixture.a } else { fixture.b }, seat, rng)?);
                }
                let result = self.work.simd.run(
                    #[inline(always)]
                    || self.play_game(fixture, opening.clone(), &mut table, a_seat, stream.at(DICE).rng()),
                );
                self.game.take_fault()?;
                results.push(result?);
            }
        }
        Ok(())
    }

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
        let (game, mut rng) = (self.game, stream.rng());
        self.line.setup = None;
        for _ in 0..OPENING_ATTEMPTS {
            let mut state = game.start();
            self.line.moves.clear();
            for _ in 0..rng.between(*plies.start(), *plies.end()) {
                let chosen = match game.turn(&state) {
                    Turn::Over => break,
                    Turn::Chance => games::roll(game, &state, &mut rng, &mut self.work.moves),
                    Turn::Seat(_) => game.random_move(&state, rng.bits() as u32, &mut self.work.moves),
                };
                game.play(&mut state, chosen);
                self.line.moves.push(chosen);
            }
            game.take_fault()?;
            if game.turn(&state) != Turn::Over {
                return Ok(state);
            }
        }
        base::refuse!(
            "the game is nearly always over within {} random plies; ask for shorter openings",
            plies.end()
        )
    }

    #[inline(always)]
    fn play_game(
        &mut self,
        fixture: &Fixture<'_>,
        mut state: G::State,
        table: &mut [Seated<'_>],
        a_seat: usize,
        mut dice: Rng,
    ) -> Result<GameResult> {
        let game = self.game;
        let cap = game.description().ply_cap;
        let noise = (fixture.conditions.noise * 2f64.powi(32)) as u64;
        let mut noisy_plies = Vec::new();
        let opening_plies = self.line.moves.len();
        let ending = loop {
            let chosen = match game.turn(&state) {
                Turn::Over => break Ending::Finished,
                _ if self.line.moves.len() >= cap => break Ending::Capped,
                Turn::Chance => games::roll(game, &state, &mut dice, &mut self.work.moves),
                Turn::Seat(seat) => {
                    // One draw for every move keeps the noise of compared games in step.
                    let luck = table[seat].rng.bits();
                    if luck >> 32 < noise {
                        if fixture.record {
                            noisy_plies.push(self.line.moves.len());
                        }
                        game.random_move(&state, luck as u32, &mut self.work.moves)
                    } else if let Some(chosen) = self.choose(&state, seat, &mut table[seat], luck as u32)? {
                        chosen
                    } else {
                        break Ending::Forfeit(seat);
                    }
                }
            };
            fixture.cancel.check()?;
            game.play(&mut state, chosen);
            self.line.moves.push(chosen);
        };
        if ending == Ending::Finished {
            self.tell_ending(&state, table)?;
        }
        let mut result = self.result(&state, a_seat, ending, self.fingerprint(a_seat), self.line.moves.len());
        if fixture.record {
            let imposed =
                (0..result.plies).map(|ply| ply < opening_plies || noisy_plies.contains(&ply)).collect();
            result.transcript = Some(Box::new(Transcript { line: self.line.clone(), imposed }));
        }
        Ok(result)
    }

    #[inline(always)]
    fn tell_ending(&self, state: &G::State, table: &mut [Seated<'_>]) -> Result<()> {
        for (seat, seated) in table.iter_mut().enumerate() {
            if let Some(mind) = &mut seated.mind {
                let Self { game, line, work, .. } = self;
                mind.finish(&Consultation { game: *game, state, line, seat, cancel: &work.cancel })?;
            }
        }
        Ok(())
    }

    /// The move of the player in `seat`, or `None` when it forfeits.
    #[inline(always)]
    pub fn choose(
        &mut self,
        state: &G::State,
        seat: usize,
        seated: &mut Seated<'_>,
        luck: u32,
    ) -> Result<Option<Move>> {
        let (game, work) = (self.game, &mut self.work);
        match (seated.player, seated.inputs) {
            (Player::Random, _) => Ok(Some(game.random_move(state, luck, &mut work.moves))),
            (&Player::Search(ref evaluator, lookahead), Some(inputs)) => {
                let mut search =
                    Search { game, evaluator: &**evaluator, inputs, lookahead, owner: seat, work };
                Ok(Some(search.choose(state, luck)))
            }
            (&Player::Mcts(simulations), _) => {
                Ok(Some(crate::mcts::choose(game, state, simulations, &mut seated.rng, &work.cancel)))
            }
            (&Player::Scripted(player), _) => Ok(Some(game.advice(state, player))),
            (Player::Perfect(solver), _) => {
                let best = solver
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .solve(game, state, &self.line, &work.cancel)?
                    .best;
                Ok(Some(*seated.rng.pick(&best)))
            }
            _ => self.consult(state, seat, seated),
        }
    }

    fn consult(&mut self, state: &G::State, seat: usize, seated: &mut Seated<'_>) -> Result<Option<Move>> {
        let Self { game, work, line, cells, legal, targets } = self;
        let mind = seated.mind.as_mut().expect("a program is seated with its mind");
        cells.resize(game.description().cells.len(), 0);
        game.view(state, seat, cells);
        legal.clear();
        if mind.is_outsider() {
            game.moves(state, legal)
        } else {
            game.sensible_moves(state, legal)
        }
        targets.clear();
        targets.extend(legal.iter().map(|&chosen| game.target(state, chosen)));
        game.take_fault()?;
        let rules = &Consultation { game: *game, state, line, seat, cancel: &work.cancel };
        let index = mind.choose(&Situation { cells, legal, targets, rules }, &mut seated.rng)?;
        Ok(index.and_then(|index| legal.get(index).copied()))
    }

    /// The next move at the end of `line`. A program that remembers first lives through its earlier turns.
    pub fn choose_after(
        game: &'a G,
        line: &Line,
        seat: usize,
        seated: &mut Seated<'_>,
        luck: u32,
    ) -> Result<Option<Move>> {
        let remembers = matches!(seated.player, Player::Program(program) if program.remembers());
        let mut referee = Self::new(game, line.origin(), Cancel::never());
        let mut state = referee.line.state(game)?;
        for &chosen in &line.moves {
            if remembers && !game.is_edit(chosen) && game.turn(&state) == Turn::Seat(seat) {
                referee.consult(&state, seat, seated)?;
            }
            game.play(&mut state, chosen);
            referee.line.moves.push(chosen);
        }
        referee.choose(&state, seat, seated, luck)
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
        let (seats, scores) = (self.game.description().seats.len(), self.game.scores(state));
        let bonus = self.game.winners_bonus(state);
        GameResult {
            seat,
            share: ending.share(&scores[..seats], seat),
            scores,
            bonus,
            ending,
            fingerprint,
            plies,
            transcript: None,
        }
    }
}

#[inline(always)]
fn extend_fingerprint(hash: u64, &chosen: &Move) -> u64 {
    (hash.rotate_left(5) ^ u64::from(chosen)).wrapping_mul(0x517c_c1b7_2722_0a95)
}
