//! How long, wide and costly a game is, so that work can be sized by counts and never by the clock.

use std::collections::BTreeMap;

use base::{Error, ErrorKind, Result, Rng, Stream};

use crate::walk::{after, any_move, child, view};
use crate::{Cell, Game, Move, RulesLanguage, Turn, conformance, lead};

const MAX_SAMPLES: u64 = 12;
/// No further sample game is begun once those so far have cost about this many seconds.
const MAX_SECONDS: f64 = 0.3;
/// Search samples the dice long before it would judge more positions than this for one move.
const MAX_WIDTH: usize = 1_000_000;

/// About what one core takes, in seconds: to visit a position of a built-in game,
const NATIVE_POSITION: f64 = 1.0 / 12e6;
/// to make a move in interpreted rules, besides their own steps,
const INTERPRETED_MOVE: f64 = 2.5e-6;
/// for each of those steps, which are loop turns and calls,
const INTERPRETED_STEP: f64 = 30e-9;
/// to copy and read each cell of such a position,
const INTERPRETED_CELL: f64 = 25e-9;
/// and to read each face of its dice.
const INTERPRETED_FACE: f64 = 50e-9;
/// Rules that can be compiled do all that about this many times faster.
const COMPILED_SPEED: f64 = 10.0;

/// Means over a few random games.
#[derive(Clone, Copy, Debug)]
pub struct Profile {
    /// The moves and rolls of a game.
    pub plies: f64,
    /// The moves of a game.
    pub decisions: f64,
    /// The moves that a seat could have made in a game, which a player of afterstates judges.
    pub afterstates: f64,
    /// The positions judged in a game by a player that rolls every face after each of those moves.
    pub outcomes: f64,
    /// The faces of all the rolls of a game.
    pub faces: f64,
    /// About how many values a cell of the board takes in play: two to the entropy of the cells that change.
    pub variety: f64,
    pub running_score: RunningScore,
    /// How far the first seat is ahead or behind at the end of a random game, on average.
    pub final_lead: f64,
    /// About what a random game takes one core.
    pub random_game_seconds: f64,
    /// About what it takes to try a move on a copy of a position, and see the result.
    pub position_seconds: f64,
}

/// What the score says before a game is over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunningScore {
    /// Nothing: no seat is ever ahead. With one seat, the score only grows or only falls.
    Silent,
    /// It is a count that players see.
    Counted,
    /// It follows from how many pieces there are of each kind.
    Pieces,
    /// Something that no cell shows. The lead seldom goes beyond this.
    Hidden(f64),
}

impl Profile {
    pub fn of<G: Game>(game: &G) -> Result<Self> {
        let mut survey = Survey::new(game);
        // The samples themselves are played in the interpreter, which counts the steps.
        while survey.games < MAX_SAMPLES
            && (survey.game_seconds() + survey.trial_seconds()) * survey.speed < MAX_SECONDS
        {
            survey.play()?;
        }
        let games = survey.games as f64;
        let mean = |total: u64| (total as f64 / games).max(1.0);
        Ok(Self {
            plies: mean(survey.plies),
            decisions: mean(survey.decisions),
            afterstates: mean(survey.afterstates),
            outcomes: mean(survey.outcomes),
            faces: survey.faces as f64 / games,
            variety: survey.variety(),
            running_score: survey.running_score(),
            final_lead: survey.final_leads / games,
            random_game_seconds: (survey.game_seconds() / games).max(NATIVE_POSITION),
            position_seconds: (survey.trial_seconds() / survey.decisions.max(1) as f64).max(NATIVE_POSITION),
        })
    }

    /// About what a game takes one core when its players judge this many positions in all.
    pub fn seconds_a_game(self, positions: f64) -> f64 {
        self.random_game_seconds + positions * self.position_seconds
    }

    /// About how many games between one-ply players of afterstates a core plays in this time.
    pub fn games(self, seconds: f64) -> u64 {
        (seconds / self.seconds_a_game(self.afterstates)) as u64
    }

    /// The same for games in which every seat is `mcts` with this many simulations.
    pub fn mcts_games(self, seconds: f64, simulations: u32) -> u64 {
        let simulation = self.position_seconds + self.random_game_seconds / 2.0;
        (seconds / (self.decisions * f64::from(simulations) * simulation)) as u64
    }
}

/// Totals over the sample games so far.
struct Survey<'a, G> {
    game: &'a G,
    /// How many times faster than in the interpreter the rules run.
    speed: f64,
    games: u64,
    plies: u64,
    decisions: u64,
    afterstates: u64,
    outcomes: u64,
    faces: u64,
    /// The interpreter's steps in playing the games, and in trying one move at each decision.
    game_steps: u64,
    trial_steps: u64,
    /// For each cell of the board, how often it has held each content.
    contents: Vec<BTreeMap<Cell, u64>>,
    /// The first seat's lead in each position in which a seat was to move.
    leads: Vec<f64>,
    /// The sum of the sizes of its leads when the games ended.
    final_leads: f64,
    has_risen: bool,
    has_fallen: bool,
    /// The counts that have always been the first seat's score.
    score_cells: Vec<usize>,
    /// For each change in the numbers of pieces, the change in the lead that first went with it.
    lead_changes: BTreeMap<Vec<i32>, f64>,
    /// Whether the two have always gone together.
    is_scored_by_pieces: bool,
}

/// The first seat's score and lead in one position, and how many pieces of each kind there were.
struct Standing {
    score: f64,
    lead: f64,
    pieces: Vec<i32>,
}

impl<'a, G: Game> Survey<'a, G> {
    fn new(game: &'a G) -> Self {
        let about = game.description();
        let is_the_viewers_own = |&cell: &usize| {
            about.seats.len() == 1 || about.sources.get(1).is_some_and(|sources| sources[cell] != cell)
        };
        Self {
            game,
            speed: if game.can_be_compiled() { COMPILED_SPEED } else { 1.0 },
            games: 0,
            plies: 0,
            decisions: 0,
            afterstates: 0,
            outcomes: 0,
            faces: 0,
            game_steps: 0,
            trial_steps: 0,
            contents: vec![BTreeMap::new(); about.grid().map_or(0, |grid| grid.cells())],
            leads: Vec::new(),
            final_leads: 0.0,
            has_risen: false,
            has_fallen: false,
            score_cells: (about.contents.pieces..about.cells.len()).filter(is_the_viewers_own).collect(),
            lead_changes: BTreeMap::new(),
            is_scored_by_pieces: about.contents.pieces > 0,
        }
    }

    fn play(&mut self) -> Result<()> {
        let game = self.game;
        let mut rng = Stream::new(self.games).purpose("profile").rng();
        let mut state = game.start_interpreted();
        let mut played = Vec::new();
        let mut moves = Vec::new();
        let mut last = None;
        let mut width = 0;
        while game.turn(&state) != Turn::Over && played.len() < game.description().ply_cap {
            let steps_before = game.interpreted_steps();
            moves.clear();
            game.moves(&state, &mut moves);
            game.take_fault()?;
            if moves.is_empty() {
                let error = Error::fault(conformance::NO_MOVE).with_kind(ErrorKind::Rules);
                return Err(error.at(after(&names(game, &played))));
            }
            let mut steps_aside = 0;
            if game.turn(&state) == Turn::Chance {
                self.faces += moves.len() as u64;
                // Each roll follows every move that could have been made, and every face of the rolls since.
                width = (width * moves.len()).min(MAX_WIDTH);
                self.outcomes += width as u64;
            } else {
                self.decisions += 1;
                self.afterstates += moves.len() as u64;
                self.outcomes += moves.len() as u64;
                width = moves.len();
                let before = game.interpreted_steps();
                self.try_a_move(&state, &moves, &mut rng);
                self.observe(&state, &mut last);
                steps_aside = game.interpreted_steps() - before;
            }
            let chosen = any_move(game, &state, &mut rng);
            game.play(&mut state, chosen);
            played.push(chosen);
            self.game_steps += game.interpreted_steps() - steps_before - steps_aside;
        }
        let scores = game.scores(&state);
        if let Some(last) = last {
            self.note_change(last.score, scores[0]);
        }
        self.final_leads += lead(&scores[..game.description().seats.len()], 0).abs();
        self.games += 1;
        self.plies += played.len() as u64;
        game.take_fault()
    }

    fn try_a_move(&mut self, state: &G::State, moves: &[Move], rng: &mut Rng) {
        let before = self.game.interpreted_steps();
        self.game.standing(&child(self.game, state, *rng.pick(moves)));
        self.trial_steps += self.game.interpreted_steps() - before;
    }

    fn observe(&mut self, state: &G::State, last: &mut Option<Standing>) {
        let about = self.game.description();
        let cells = view(self.game, state, 0);
        for (seen, &content) in self.contents.iter_mut().zip(&cells) {
            *seen.entry(content).or_default() += 1;
        }
        let scores = self.game.standing(state);
        let mut pieces = Vec::new();
        if about.contents.pieces > 0 {
            let board = &cells[..about.contents.pieces];
            let count = |kind: usize| board.iter().filter(|&&piece| piece as usize == kind).count() as i32;
            pieces.extend((1..about.levels(0)).map(count));
        }
        let now = Standing { score: scores[0], lead: lead(&scores[..about.seats.len()], 0), pieces };
        self.leads.push(now.lead);
        self.score_cells.retain(|&cell| f64::from(cells[cell]) == now.score);
        if let Some(last) = last {
            self.note_change(last.score, now.score);
            let piece_change = now.pieces.iter().zip(&last.pieces).map(|(now, last)| now - last).collect();
            let lead_change = now.lead - last.lead;
            self.is_scored_by_pieces &=
                *self.lead_changes.entry(piece_change).or_insert(lead_change) == lead_change;
        }
        *last = Some(now);
    }

    fn note_change(&mut self, old_score: f64, new_score: f64) {
        self.has_risen |= new_score > old_score;
        self.has_fallen |= new_score < old_score;
    }

    /// About what this many moves take, with these steps of the interpreter and `extra` seconds of its other work.
    fn seconds(&self, moves: u64, steps: u64, extra: f64) -> f64 {
        let about = self.game.description();
        match about.language {
            RulesLanguage::Rust => moves as f64 * about.slowness as f64 * NATIVE_POSITION,
            RulesLanguage::Luau => {
                (moves as f64 * INTERPRETED_MOVE + steps as f64 * INTERPRETED_STEP + extra) / self.speed
            }
        }
    }

    fn game_seconds(&self) -> f64 {
        self.seconds(self.plies, self.game_steps, self.faces as f64 * INTERPRETED_FACE)
    }

    fn trial_seconds(&self) -> f64 {
        let cells = self.decisions as f64 * self.game.description().cells.len() as f64;
        self.seconds(self.decisions, self.trial_steps, cells * INTERPRETED_CELL)
    }

    fn variety(&self) -> f64 {
        let entropy = |seen: &BTreeMap<Cell, u64>| -> f64 {
            let shares = seen.values().map(|&count| count as f64 / self.decisions as f64);
            shares.map(|share| -share * libm::log2(share)).sum()
        };
        let entropies: Vec<f64> = self.contents.iter().filter(|seen| seen.len() > 1).map(entropy).collect();
        libm::exp2(entropies.iter().sum::<f64>() / entropies.len().max(1) as f64)
    }

    fn running_score(&self) -> RunningScore {
        let has_one_seat = self.game.description().seats.len() == 1;
        let matters = if has_one_seat {
            self.has_risen && self.has_fallen
        } else {
            self.leads.iter().any(|&lead| lead != self.leads[0])
        };
        if !matters {
            RunningScore::Silent
        } else if !self.score_cells.is_empty() {
            RunningScore::Counted
        } else if self.is_scored_by_pieces {
            RunningScore::Pieces
        } else {
            let mut sizes: Vec<f64> =
                self.leads.iter().map(|lead| lead.abs()).filter(|&size| size > 0.0).collect();
            sizes.sort_by(f64::total_cmp);
            RunningScore::Hidden(sizes.get(sizes.len() * 95 / 100).copied().unwrap_or(1.0))
        }
    }
}

/// The names of moves that were played from the start.
fn names<G: Game>(game: &G, played: &[Move]) -> Vec<String> {
    let mut state = game.start();
    let name_and_play = |&chosen: &Move| {
        let name = game.move_name(&state, chosen);
        game.play(&mut state, chosen);
        name
    };
    played.iter().map(name_and_play).collect()
}
