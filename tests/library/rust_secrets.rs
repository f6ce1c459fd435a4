//! A game with secrets, written in Rust.

use playbreed::game::{Audience, Cell, Contents, Description, Game, Move, Options, Scores, Turn};
use playbreed::{Playbreed, Result};

/// Matching pennies, in which two heads pay the matcher 2, two tails pay it 1, and anything else costs it 1.
/// Each seat's equilibrium shows heads 2 times in 5, and the game is worth 1/5 to the matcher.
struct Pennies {
    description: Description,
    shows_the_first_penny: bool,
}

impl Pennies {
    fn new(options: &mut Options) -> Result<Self> {
        let cells = vec!["has_chosen".to_owned()];
        let mut description = Description::new("pennies", cells, Contents::counts(vec![2]), 2);
        let shows_the_first_penny = options.flag("leaks", false)?;
        description.spec = options.spell("pennies");
        Ok(Self { description: description.with_stakes(2.0)?, shows_the_first_penny })
    }
}

impl Game for Pennies {
    type State = Vec<Move>;

    fn description(&self) -> &Description {
        &self.description
    }

    fn start(&self) -> Vec<Move> {
        Vec::new()
    }

    fn turn(&self, pennies: &Vec<Move>) -> Turn {
        if pennies.len() == 2 { Turn::Over } else { Turn::Seat(pennies.len()) }
    }

    fn moves(&self, _: &Vec<Move>, moves: &mut Vec<Move>) {
        moves.extend([0, 1]);
    }

    fn play(&self, pennies: &mut Vec<Move>, side: Move) {
        pennies.push(side);
    }

    fn audience(&self, pennies: &Vec<Move>, _: Move) -> Audience {
        if pennies.is_empty() { Audience::ALL.sealed() } else { Audience::ALL }
    }

    fn scores(&self, pennies: &Vec<Move>) -> Scores {
        let won = match pennies[..] {
            [0, 0] => 2.0,
            [1, 1] => 1.0,
            [_, _] => -1.0,
            _ => 0.0,
        };
        let mut scores = Scores::default();
        (scores[0], scores[1]) = (won, -won);
        scores
    }

    fn view(&self, pennies: &Vec<Move>, _: usize, cells: &mut [Cell]) {
        cells[0] = pennies.first().map_or(0, |&side| 1 + Cell::from(self.shows_the_first_penny && side == 1));
    }

    fn move_name(&self, _: &Vec<Move>, side: Move) -> String {
        ["heads", "tails"][side as usize].to_owned()
    }
}

#[test]
fn a_bred_player_mixes_as_the_equilibrium_does() {
    let (playbreed, folder) =
        (Playbreed::new().with_game("pennies", Pennies::new), tempfile::tempdir().unwrap());
    assert!(playbreed.check("pennies").unwrap().is_empty());
    let run =
        playbreed.run("pennies").set("verdict={games=20, sims=0}").generations(10).folder(folder.path());
    let outcome = run.start().unwrap();
    let exploitability = outcome.verdict.exploitability.unwrap();
    assert!(exploitability.exact && exploitability.value < 0.01, "{exploitability:?}");

    let agent = playbreed.load_player(outcome.champion).unwrap();
    let mut position = agent.start().unwrap();
    position.play("tails").unwrap();
    let heads = (0..2000).filter(|&seed| agent.choose(&position, seed).unwrap().unwrap() == "heads").count();
    assert!((720..880).contains(&heads), "{heads}");
}

#[test]
fn the_check_names_a_view_that_shows_a_sealed_move() {
    let problems = Playbreed::new().with_game("pennies", Pennies::new).check("pennies,leaks=true").unwrap();
    assert!(problems[0].to_string().contains("can tell from `has_chosen`"), "{}", problems[0]);
}
