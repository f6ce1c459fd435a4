//! The score after each first move, from games in which that move is imposed.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use arena::stats::Estimate;
use arena::{AnyGame, Conditions, Openings};
use base::{Result, Stream};
use games::position::Line;
use games::{Cell, Move, Turn};
use search::Agent;

use crate::balance::cross_play::{CrossPlay, Played, Scale, difference, over_players};
use crate::balance::measurement::shares;

/// The search is sized for this many games of each move, and at least the larger number in all.
const GAMES_FOR_EACH: u64 = 60;
const GAMES_IN_ALL: u64 = 640;

/// The first choice of a game.
#[derive(Default)]
pub struct FirstMoves {
    /// The seat that makes it.
    pub seat: usize,
    /// The names of the rolls and forced moves before it.
    pub after: Vec<String>,
    /// Whether every game has this choice, since no dice come before it.
    pub is_the_start: bool,
    /// Whether something before it is hidden from its seat. No moves are then tried.
    pub follows_a_secret: bool,
    /// Whether the scores are those of perfect play.
    pub is_solved: bool,
    /// The moves that were tried, the best first.
    pub moves: Vec<FirstMove>,
    /// How many moves there was no time to try.
    pub untried: usize,
    line: Line,
    classes: Vec<Class>,
}

pub struct FirstMove {
    pub name: String,
    /// The cell of the board that it is played on.
    pub cell: Option<usize>,
    /// The score of the seat that makes it.
    pub score: Estimate,
    pub games: u64,
    /// Whether it is shown to be worse than the best.
    pub is_worse: bool,
    /// The move that stands for all its mirror images, which share their games.
    pub class: String,
}

/// Moves that are mirror images of one another.
struct Class {
    /// The least of the views that the symmetries make of where they lead, with the turn and the scores there.
    key: (Vec<Cell>, Turn, Vec<f64>),
    moves: Vec<(Move, String, Option<usize>)>,
    games: Vec<Played>,
    rounds: u64,
}

impl FirstMoves {
    /// Finds the first position with a choice. Any dice before it are rolled once.
    pub fn find(game: &dyn AnyGame) -> Result<Self> {
        Self::find_after(game, &Line::default())
    }

    /// The first choice of another seat in the opening with which `seat` has won most of these games.
    pub fn find_replies(game: &dyn AnyGame, games: &[Played], seat: usize) -> Result<Self> {
        let seats = game.description().seats.len();
        let mut openings: BTreeMap<&[Move], usize> = BTreeMap::new();
        for played in games.iter().filter(|played| played.winner(seats) == Some(seat)) {
            let Some(transcript) = &played.result.transcript else { continue };
            let position = game.position(&transcript.line)?;
            if let Some(length) = position.movers().iter().position(|&mover| mover != Turn::Seat(seat)) {
                *openings.entry(&transcript.line.moves[..length]).or_default() += 1;
            }
        }
        match openings.into_iter().max_by_key(|&(_, count)| count) {
            Some((moves, _)) => Self::find_after(game, &Line { setup: None, moves: moves.to_vec() }),
            None => Ok(Self::default()),
        }
    }

    fn find_after(game: &dyn AnyGame, line: &Line) -> Result<Self> {
        let about = game.description();
        let mut position = game.position(line)?;
        let mut rng = Stream::new(0).rng();
        let (seat, legal) = loop {
            let legal = position.legal()?;
            match position.turn() {
                Turn::Seat(seat) if legal.len() > 1 => break (seat, legal),
                _ if position.history().len() >= about.ply_cap => return Ok(Self::default()),
                _ => match game.choose(position.line(), Agent::random(), &mut rng)? {
                    Some(chosen) => position.play(chosen)?,
                    None => return Ok(Self::default()),
                },
            }
        };
        // A move's score in one deal would depend on cards that its seat cannot see.
        if about.has_secrets() && position.seen_moves(seat).contains(&false) {
            return Ok(Self { follows_a_secret: true, ..Self::default() });
        }
        let mut classes: Vec<Class> = Vec::new();
        for (chosen, name) in legal {
            let mut after = game.position(position.line())?;
            after.play(chosen)?;
            let view = after.cells(0)?;
            let images =
                about.symmetries.iter().map(|symmetry| symmetry.iter().map(|&cell| view[cell]).collect());
            let key = (images.min().unwrap_or_default(), after.turn(), after.scores()?);
            let cell = position.target(chosen).filter(|_| seat == 0 || about.sources.is_empty());
            // Moves that lead to the very same view differ in something that no cell shows.
            let is_image = |class: &&mut Class| {
                !about.has_secrets() && class.key == key && is_mirrored(game, position.line(), class, &view)
            };
            match classes.iter_mut().find(is_image) {
                Some(class) => class.moves.push((chosen, name, cell)),
                None => classes.push(Class {
                    key,
                    moves: vec![(chosen, name, cell)],
                    games: Vec::new(),
                    rounds: 0,
                }),
            }
        }
        rng.shuffle(&mut classes);
        Ok(Self {
            seat,
            after: position.history().to_vec(),
            is_the_start: !position.movers().contains(&Turn::Chance),
            line: position.line().clone(),
            classes,
            ..Self::default()
        })
    }

    /// The best move, if it clearly puts its seat ahead and that is not `leader`.
    pub fn refutation(&self, leader: usize, even: f64) -> Option<&FirstMove> {
        self.moves.first().filter(|best| self.is_the_start && self.seat != leader && best.score.low > even)
    }

    /// Whether the move of this name did best, and is shown to be better than some other.
    pub fn is_best(&self, name: &str) -> bool {
        let has_done_best =
            |first: &FirstMove| first.name == name && first.score.score == self.moves[0].score.score;
        self.moves.iter().any(has_done_best) && self.moves.iter().any(|first| first.is_worse)
    }

    /// How many moves there are to try.
    pub fn width(&self) -> u64 {
        self.classes.iter().map(|class| class.moves.len() as u64).sum()
    }

    pub fn games_wanted(&self) -> u64 {
        (GAMES_FOR_EACH * self.classes.len() as u64).max(GAMES_IN_ALL)
    }

    /// Plays for about this long, and at most about this many games. Moves that may be the best get more of them.
    pub fn play(
        &mut self,
        game: &dyn AnyGame,
        agents: &[(usize, Agent)],
        time: Duration,
        most: u64,
        stream: Stream,
    ) -> Result<()> {
        let seats = game.description().seats.len();
        let began = Instant::now();
        let seat = self.seat;
        let score = |class: &Class| over_players(&shares(&class.games, seat, seats), Scale::of_scores(seats));
        let mut played = 0;
        for pass in 0u64.. {
            let best = self
                .classes
                .iter()
                .filter(|class| class.rounds > 0)
                .map(|class| score(class).score)
                .fold(f64::MIN, f64::max);
            for (index, class) in self.classes.iter_mut().enumerate() {
                // A first look at every move is worth running late for.
                let limit = if pass == 0 { 3 * time } else { time };
                let is_hopeless = pass % 3 != 0 && score(class).high < best;
                if began.elapsed() >= limit || is_hopeless {
                    continue;
                }
                let table = class.table(game, &self.line, agents, stream.at(index as u64));
                let rounds = class.rounds / 8 + 8u64.div_ceil(table.games_a_round());
                class.games.extend(table.play(class.rounds..class.rounds + rounds)?);
                class.rounds += rounds;
                played += rounds * table.games_a_round();
            }
            if began.elapsed() >= time || played >= most || self.classes.is_empty() {
                break;
            }
        }
        self.rank(&score, &|best, other| {
            difference(&shares(best, seat, seats), &shares(other, seat, seats)).low > 0.0
        });
        Ok(())
    }

    /// The exact result of each move, by one game of the perfect player.
    pub fn solved(mut self, game: &dyn AnyGame, perfect: &Agent) -> Result<Self> {
        for class in &mut self.classes {
            class.games =
                class.table(game, &self.line, &[(0, perfect.clone())], Stream::new(0)).play(0..1)?;
        }
        let seat = self.seat;
        let result = |games: &[Played]| games[0].share(seat, 2);
        self.rank(&|class| Estimate::exact(result(&class.games)), &|best, other| {
            result(best) > result(other)
        });
        self.is_solved = true;
        Ok(self)
    }

    /// Lists the moves that have games, the best first.
    fn rank(&mut self, score: &dyn Fn(&Class) -> Estimate, is_better: &dyn Fn(&[Played], &[Played]) -> bool) {
        let (mut tried, untried): (Vec<Class>, Vec<Class>) =
            std::mem::take(&mut self.classes).into_iter().partition(|class| !class.games.is_empty());
        self.untried = untried.iter().map(|class| class.moves.len()).sum();
        tried.sort_by_cached_key(|class| std::cmp::Reverse((1e9 * score(class).score) as i64));
        for class in &tried {
            let is_worse = is_better(&tried[0].games, &class.games);
            let score = score(class);
            self.moves.extend(class.moves.iter().map(|(_, name, cell)| FirstMove {
                name: name.clone(),
                cell: *cell,
                score,
                games: class.games.len() as u64,
                is_worse,
                class: class.moves[0].1.clone(),
            }));
        }
    }
}

impl Class {
    /// The games that follow its first move, which is made at the end of `line`.
    fn table<'a>(
        &self,
        game: &'a dyn AnyGame,
        line: &Line,
        agents: &'a [(usize, Agent)],
        stream: Stream,
    ) -> CrossPlay<'a> {
        let mut line = line.clone();
        line.moves.push(self.moves[0].0);
        let conditions = Conditions { openings: Openings::Book([line].into()), ..Conditions::new(0.0, 0) };
        CrossPlay { game, agents, conditions, stream }
    }
}

/// Whether no move of a class leads to this very view.
fn is_mirrored(game: &dyn AnyGame, line: &Line, class: &Class, view: &[Cell]) -> bool {
    class.moves.iter().all(|&(chosen, ..)| {
        let line = Line { moves: [&line.moves[..], &[chosen]].concat(), ..line.clone() };
        game.position(&line).and_then(|after| after.cells(0)).is_ok_and(|other| other != view)
    })
}
