//! What a run's champion is made of, in words and pictures.

use std::path::Path;
use std::sync::Arc;

use arena::AnyGame;
use base::{Cancel, Result, Stream, files};
use games::Turn;
use games::position::Line;
use genomes::PlayerFile;
use runs::Registry;
use search::Agent;
use studies::strategy::Strategy;

use crate::api::Inside;
use crate::naming::Naming;
use crate::{board, family};

pub fn of(registry: &Registry, folder: &Path) -> Result<Inside> {
    with_game(registry, folder).map(|(inside, _)| inside)
}

/// The same, with the champion's game if it plays one, since that takes a while to load.
pub fn with_game(registry: &Registry, folder: &Path) -> Result<(Inside, Option<Arc<dyn AnyGame>>)> {
    if let Some((kind, solution)) = registry.solution(folder)? {
        let chart_file = kind.artifacts.iter().find(|file| file.ends_with(".svg"));
        let chart = chart_file.and_then(|file| files::read_text(&folder.join(file), files::MIB).ok());
        let inside = Inside::Solution {
            text: solution.describe(),
            chart,
            objective: kind.name,
            // What has a genome of its own is fitted, and has no parents.
            family: if kind.own_genome.is_none() { family::of(registry, folder, &[])? } else { None },
        };
        return Ok((inside, None));
    }
    let saved = PlayerFile::read(&folder.join(runs::CHAMPION_FILE))?;
    let game = registry.game_of(&saved)?;
    let about = game.description();
    let make_agent = saved.agent_maker();
    let (model, _) = saved.load_model(&registry.genomes, about)?;
    let sample = sample_line(&*game)?;
    let (text, parts) = if about.has_secrets() {
        let strategy = Strategy::of(&*game, &make_agent(&model), Cancel::never())?;
        (model.describe(about.for_players()) + &strategy.describe(&*game), Vec::new())
    } else {
        (model.describe(about), model.inside(&*game, &sample)?)
    };
    let inside = Inside::Player {
        text,
        game: Box::new(board::layout(about, &Naming::of(&*game))),
        position: Box::new(board::position(&*game.position(&sample)?, 0)?),
        parts,
        family: family::of(registry, folder, &about.cells)?,
    };
    Ok((inside, Some(game)))
}

/// Random moves into the middle of a game, up to a turn of the first seat. They are always the same.
fn sample_line(game: &dyn AnyGame) -> Result<Line> {
    let mut rng = Stream::new(1).rng();
    let mut position = game.position(&Line::default())?;
    let mut sample = Line::default();
    for _ in 0..=game.description().cells.len() / 3 {
        if position.turn() == Turn::Seat(0) {
            sample.clone_from(position.line());
        }
        let Some(chosen) = game.choose(position.line(), Agent::random(), &mut rng)? else { break };
        position.play(chosen)?;
    }
    Ok(sample)
}
