//! The board of pattern playouts, against the rules and against positions whose tactics are known.

use base::Stream;

use super::*;
use crate::stones::{Choice, Sight, Stones};

/// Plays random games, in which the board that has been kept up to date must agree with the rules and with a new one.
fn check_games<const WORDS: usize, const POINTS: usize, const PAST: usize>(
    game: &Go<WORDS, POINTS, PAST>,
    games: u64,
) {
    for trial in 0..games {
        let mut rng = Stream::new(trial).rng();
        let mut state = game.start();
        let mut line = Line::default();
        let mut board = game.chains(&state, &line);
        let mut seen = [[Sight::default(); POINTS]; 2];
        while let Turn::Seat(seat) = game.turn(&state) {
            let mut fresh = game.chains(&state, &line);
            board.refresh(|point, sight| seen[seat][point] = sight);
            fresh.refresh(|point, sight| assert_eq!(seen[seat][point], sight));
            let mut replies = [Vec::new(), Vec::new()];
            board.replies(|point, tactic| replies[0].push((point, tactic)));
            fresh.replies(|point, tactic| replies[1].push((point, tactic)));
            assert_eq!(replies[0], replies[1]);
            assert_eq!(board.stones, state.stones);

            let (mut choices, mut sensible) = (Vec::new(), Vec::new());
            board.choices(&mut choices);
            game.sensible_moves(&state, &mut sensible);
            assert!(sensible.iter().all(|&chosen| choices.iter().any(|choice| choice.chosen == chosen)));
            for choice in choices.iter().filter(|choice| !sensible.contains(&choice.chosen)) {
                // Only the pass and a breach of superko are left, and that needs an earlier capture.
                assert!(
                    choice.chosen == game.pass()
                        || state.captures != [0, 0] && !state.allows(choice.point.into())
                );
            }

            let chosen = *rng.pick(&sensible);
            board.play(*choices.iter().find(|choice| choice.chosen == chosen).unwrap());
            game.play(&mut state, chosen);
            line.moves.push(chosen);
        }
        assert_eq!(board.mover(), None);
        assert_eq!(f64::from(board.lead()), game.margin(&state, 0));
    }
}

#[test]
fn the_board_of_playouts_keeps_up_with_the_rules() {
    check_games(&SmallGo::new(Rules { size: 9, komi: 7.5 }), 60);
    check_games(&SmallGo::new(Rules { size: 4, komi: 0.5 }), 200);
    check_games(&LargeGo::new(Rules { size: 19, komi: 7.5 }), 2);
}

/// The names of the tactics of Black's move at `*`.
fn tactics_of(rows: &[&str]) -> Vec<String> {
    let game = SmallGo::new(Rules { size: rows.len(), komi: 0.5 });
    let text = rows.concat();
    let state = game.read_position(&format!("{} X", text.replace('*', "-"))).unwrap();
    let board = game.chains(&state, &Line::default());
    let cell = text.find('*').unwrap();
    let point = game.geometry.point_of[cell];
    let mut numbers = board.sight(point.into()).tactics.to_vec();
    board.consequences(Choice { chosen: cell as Move, point }, |tactic| numbers.push(tactic));
    let name = |number: &u8| Some(game.description.tactics[usize::from(number.checked_sub(1)?)].name.clone());
    numbers.iter().filter_map(name).collect()
}

#[test]
fn tactics_are_called_what_they_are() {
    let ladder = ["-------", "--X----", "-XO*---", "-X-----", "-------", "-------", "-------"];
    assert_eq!(tactics_of(&ladder), ["atari on 1 stone", "begins a ladder that captures"]);
    let broken = ["-------", "--X----", "-XO*---", "-X-----", "-------", "----O--", "-------"];
    assert_eq!(tactics_of(&broken), ["atari on 1 stone"]);
    assert_eq!(
        tactics_of(&["-------", "--O----", "-OXO---", "-O*----", "-------", "-------", "-------"]),
        ["saves 1 stone, with 2 liberties", "leaves its chain 2 liberties", "runs on in a lost ladder"]
    );
    assert_eq!(tactics_of(&["-XX--", "XOO*-", "-XX--", "-----", "-----"]), ["captures 2 stones"]);
    assert_eq!(
        tactics_of(&["XXX*-", "OOOOO", "-----", "-----", "-----"]),
        ["self-atari of 4 or more stones, for nothing"]
    );
    assert_eq!(
        tactics_of(&["XX-O-", "X*OO-", "OOO--", "-----", "-----"]),
        ["self-atari of 4 or more stones, in a killing shape or by a capture"]
    );
}
