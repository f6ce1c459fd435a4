//! Games written in Rust against the public library, with the mistakes that Rust allows.

use std::cell::Cell as Shared;
use std::rc::Rc;

use base::Cancel;
use playbreed::game::{Cell, Description, Expr, Feature, Game, Grid, Move, Options, Scores, Turn};
use playbreed::{ErrorKind, Outcome, Playbreed, Result};

/// Seats take turns to move one token along a row, and whoever brings it to the end wins.
struct Race {
    description: Description,
    length: u32,
    /// Whether a seat may not repeat the step before. No cell shows what that was.
    no_repeats: bool,
    /// Whether copies of a state share its token.
    shares_token: bool,
    /// The longest step. With 0 there is never a move.
    reach: u32,
}

struct State {
    token: Rc<Shared<u32>>,
    last: u32,
    seat: usize,
    shares_token: bool,
}

impl Clone for State {
    fn clone(&self) -> Self {
        let token = if self.shares_token { self.token.clone() } else { Rc::new(self.token.get().into()) };
        Self { token, ..*self }
    }
}

impl Race {
    fn new(options: &mut Options) -> Result<Self> {
        let length = options.number("length", 9, 3..=26)?;
        let mut description =
            Description::board("race", Grid { width: length as usize, height: 1 }, ["Red", "Blue"], 99);
        description.moves_are_cells = false;
        description.symmetries.truncate(if options.flag("mirror", false)? { 2 } else { 1 });
        let (no_repeats, shares_token) =
            (options.flag("no_repeats", false)?, options.flag("shares_token", false)?);
        description.spec = options.spell("race");
        Ok(Self { description, length, no_repeats, shares_token, reach: 3 })
    }

    /// By plain minimax.
    fn is_won_by_the_mover(&self, state: &State) -> bool {
        let mut moves = Vec::new();
        self.moves(state, &mut moves);
        let wins = |step: Move| {
            let mut next = state.clone();
            self.play(&mut next, step);
            self.turn(&next) == Turn::Over || !self.is_won_by_the_mover(&next)
        };
        moves.into_iter().any(wins)
    }
}

impl Game for Race {
    type State = State;

    fn description(&self) -> &Description {
        &self.description
    }

    fn start(&self) -> State {
        State { token: Rc::default(), last: 0, seat: 0, shares_token: self.shares_token }
    }

    fn turn(&self, state: &State) -> Turn {
        if state.token.get() + 1 == self.length { Turn::Over } else { Turn::Seat(state.seat) }
    }

    fn moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves.extend((1..=self.reach).filter(|&step| !self.no_repeats || step != state.last));
    }

    fn play(&self, state: &mut State, step: Move) {
        state.token.set((state.token.get() + step).min(self.length - 1));
        (state.last, state.seat) = (step, 1 - state.seat);
    }

    fn scores(&self, state: &State) -> Scores {
        let mut scores = Scores::default();
        scores[1 - state.seat] = f64::from(self.turn(state) == Turn::Over);
        scores
    }

    fn view(&self, state: &State, seat: usize, cells: &mut [Cell]) {
        cells.fill(0);
        cells[state.token.get() as usize] = 1 + seat as Cell;
    }

    fn move_name(&self, _: &State, step: Move) -> String {
        step.to_string()
    }
}

fn playbreed() -> Playbreed {
    Playbreed::new().with_game("race", Race::new)
}

/// A run of one generation, with the text of its champion.
fn breed(playbreed: &Playbreed, spec: &str) -> Result<(Outcome, String)> {
    let folder = tempfile::tempdir().unwrap();
    let run = playbreed.run(spec).set("verdict={games=20, sims=0}").generations(1);
    let outcome = run.folder(folder.path()).start()?;
    let champion = std::fs::read_to_string(&outcome.champion).unwrap();
    Ok((outcome, champion))
}

fn problems(spec: &str) -> String {
    playbreed().check(spec).unwrap().iter().map(ToString::to_string).collect()
}

#[test]
fn the_check_finds_shared_copies_and_a_symmetry_that_the_start_lacks() {
    assert_eq!(problems("race"), "");
    assert!(problems("race,shares_token=true").contains("changed the original"));
    assert!(problems("race,mirror=true").contains("symmetry that takes a1 to i1 and b1 to h1 does not hold"));
}

#[test]
fn a_symmetry_that_cannot_be_checked_gets_a_warning() {
    let spec = "race,mirror=true,no_repeats=true";
    assert_eq!(problems(spec), "");
    assert!(playbreed().check_warnings(spec).unwrap()[0].contains("could not be checked"));
}

#[test]
fn the_solver_knows_what_no_cell_shows() {
    for (length, no_repeats) in (3..=20).flat_map(|length| [(length, false), (length, true)]) {
        let spec = format!("race,length={length},no_repeats={no_repeats}");
        let game = Race::new(&mut Options::split(&spec).1).unwrap();
        let (arena, mut solver) = (
            arena::any_game(Race::new(&mut Options::split(&spec).1).unwrap()),
            search::solver::Solver::new(Default::default()),
        );
        for first in 1..=3 {
            let line = games::position::Line { setup: None, moves: vec![first] };
            let state = line.state(&game).unwrap();
            if game.turn(&state) != Turn::Over {
                assert_eq!(
                    arena.solve(&line, &mut solver, Cancel::never()).unwrap().value > 0.0,
                    game.is_won_by_the_mover(&state),
                    "{spec} {first}"
                );
            }
        }
    }
}

#[test]
fn perfect_play_is_claimed_without_a_proviso_only_where_it_is_proved() {
    for (length, is_proved) in [(9, true), (26, false)] {
        let folder = tempfile::tempdir().unwrap();
        let bred = playbreed()
            .evolve(&format!("race,length={length}"), &["budget={generations=20}"], folder.path())
            .unwrap();
        assert!(bred.verdict.contains("perfectly"), "{}", bred.verdict);
        assert_eq!(!bred.verdict.contains("`Game::key`"), is_proved, "{}", bred.verdict);
    }
}

#[test]
fn a_run_warns_of_what_the_check_would_find() {
    assert_eq!(breed(&playbreed(), "race").unwrap().0.warnings, [""; 0]);
    let (outcome, _) = breed(&playbreed(), "race,mirror=true").unwrap();
    assert!(outcome.warnings[0].contains("does not hold"), "{:?}", outcome.warnings);
}

#[test]
fn a_run_keeps_the_options_of_a_game_that_forgets_to_spell_them() {
    let playbreed = Playbreed::new().with_game("race", |options| {
        let mut game = Race::new(options)?;
        game.description.spec = "race".to_owned();
        Ok(game)
    });
    assert!(breed(&playbreed, "race,length=5").unwrap().1.contains("race,length=5"));
}

#[test]
fn a_game_with_no_move_or_under_another_name_is_refused() {
    let playbreed = Playbreed::new()
        .with_game("stuck", |options| Ok(Race { reach: 0, ..Race::new(options)? }))
        .with_game("sprint", Race::new);
    let stuck = breed(&playbreed, "stuck").unwrap_err();
    assert_eq!(stuck.kind(), ErrorKind::Rules);
    assert!(
        stuck.to_string().contains("at the start: the game is not over, but there is no move"),
        "{stuck}"
    );
    let renamed = breed(&playbreed, "sprint").unwrap_err();
    assert!(renamed.to_string().contains("calls it `race`"), "{renamed}");
    let misspelt = breed(&playbreed, "sprnit").unwrap_err();
    assert!(misspelt.to_string().contains("`sprint`"), "{misspelt}");
}

#[test]
fn features_that_a_saved_player_could_not_name_get_a_warning() {
    let playbreed = Playbreed::new().with_game("race", |options| {
        let mut game = Race::new(options)?;
        for name in ["half", "Half", "my (best) cell"] {
            game.description.features.push(Feature::new(name, Expr::cell(0) / 4 * 2.0));
        }
        Ok(game)
    });
    let warnings = playbreed.check_warnings("race").unwrap();
    assert!(warnings[0].contains("two features are called `Half`"), "{warnings:?}");
    assert!(warnings[1].contains("`my (best) cell`"), "{warnings:?}");
}
