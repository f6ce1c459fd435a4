//! A few random games on compiled rules, which show whether they will stay compiled.

use std::rc::Rc;

use base::Stream;
use compiler::{Obstacle, Result};
use games::{Description, Move, Turn};

use super::Position;
use super::driver::Driver;
use crate::machine::{Machine, decode_turn};
use crate::reader::Reader;
use crate::trace::Trial;

/// Recipes are sized by the outcome, so the games are the same every time.
pub const USUAL_TRIAL: Trial = Trial { games: 4, max_plies: 200 };

/// Compiles all the rules on a newly loaded machine and plays them. Returns what stood in the way, if anything did.
pub fn trial(machine: &Rc<Machine>, game: &Description, reader: &Reader, size: Trial) -> Option<Obstacle> {
    for number in 0..size.games {
        let mut rng = Stream::new(number).purpose("compiler").rng();
        let Some(mut position) = Position::start(machine) else { break };
        for _ in 0..size.max_plies {
            let Some(count @ 1..) = position.ask(|driver| ask_everything(driver, game, reader)) else {
                break;
            };
            let chosen = rng.below(count as usize) as Move;
            position.ask(|driver| driver.name(chosen));
            if game.has_secrets() {
                position.ask(|driver| driver.audience(chosen));
            }
            position.play(chosen);
        }
    }
    match machine.engine.borrow_mut().as_mut() {
        Some(engine) => engine.compile_all().err().map(Obstacle::from),
        None => machine.obstacle.get().copied(),
    }
}

/// Returns the number of moves, which is 0 when the game is over.
fn ask_everything(driver: &mut Driver, game: &Description, reader: &Reader) -> Result<Move> {
    driver.scores()?;
    driver.first_view(reader, game)?;
    let turn = decode_turn(driver.frame.turn);
    if let Turn::Seat(seat) = turn {
        for feature in game.features.iter().filter(|feature| feature.formula.is_none()) {
            driver.feature(seat, &feature.name)?;
        }
    }
    if turn == Turn::Over { Ok(0) } else { driver.count() }
}
