//! A player of patterns for people: its best and worst shapes, its features, its tuning, and its policy on a position.

use arena::AnyGame;
use base::text::{counted, table};
use base::{Cancel, Result, Stream};
use games::position::Line;
use games::{Description, Turn, diagram};
use search::{Agent, Lookahead, Policy};

use super::model::PatternModel;
use super::notation::{self, LEGEND, LEGEND_OF_FLAGS, LEGEND_OF_LARGE};
use crate::Model;
use crate::picture::{Picture, Shape, View};

/// How many of the best are shown, and as many of the worst.
const SHAPES: usize = 8;
const FEATURES: usize = 8;
/// The position for the policy has about this share of its board filled.
const FILLED: f64 = 0.2;

/// The highest of the weights above 0, and the lowest of those below it. Each list has its strongest first.
fn extremes(weighted: impl Iterator<Item = (String, f32)>, count: usize) -> [Vec<(String, f32)>; 2] {
    let mut sorted: Vec<(String, f32)> = weighted.collect();
    sorted.sort_by(|a, b| b.1.total_cmp(&a.1));
    let best = sorted.iter().take(count).filter(|(_, weight)| *weight > 0.0);
    let worst = sorted.iter().rev().take(count).filter(|(_, weight)| *weight < 0.0);
    [best.cloned().collect(), worst.cloned().collect()]
}

/// The lists of shapes that are worth showing, each with its title.
fn galleries(model: &PatternModel) -> Vec<(&'static str, Vec<(String, f32)>)> {
    let vocabulary = &model.policy.vocabulary;
    let weights = &model.knowledge.weights[vocabulary.shape_features()];
    let small = vocabulary.shapes.examples.iter().zip(&vocabulary.shapes.plain).enumerate();
    let small = small.filter(|&(number, _)| weights[number] != 0.0).map(|(number, (&shape, &plain))| {
        let unflagged = if usize::from(plain) == number { 0.0 } else { weights[usize::from(plain)] };
        (notation::write_small(shape), weights[number] + unflagged)
    });
    let titles =
        ["The best 3x3 shapes", "The worst 3x3 shapes", "The best large shapes", "The worst large shapes"];
    let lists = extremes(small, SHAPES).into_iter().chain(extremes(model.large_shapes(), SHAPES));
    titles.into_iter().zip(lists).filter(|(_, shapes)| !shapes.is_empty()).collect()
}

/// Shapes side by side, each under its weight.
fn side_by_side(shapes: &[(String, f32)]) -> String {
    let height = shapes.iter().map(|(text, _)| text.split('/').count()).max().unwrap_or(0);
    let mut rows = vec![shapes.iter().map(|(_, weight)| format!("{weight:+.2}")).collect::<Vec<_>>()];
    for row in 0..height {
        let spaced = |text: &str| text.chars().map(String::from).collect::<Vec<_>>().join(" ");
        rows.push(
            shapes
                .iter()
                .map(|(text, _)| spaced(text.split('/').nth(row).unwrap_or_default()) + " ")
                .collect(),
        );
    }
    table(&rows, shapes.len())
}

fn listed(numbers: impl Iterator<Item = (String, f32)>) -> String {
    table(&numbers.map(|(name, number)| vec![name, format!("{number:.2}")]).collect::<Vec<_>>(), 1)
}

fn strongest_features(model: &PatternModel) -> impl Iterator<Item = (String, f32)> {
    let [best, worst] = extremes(model.features(), FEATURES);
    best.into_iter().chain(worst.into_iter().rev())
}

pub fn text(model: &PatternModel, game: &Description) -> String {
    let vocabulary = &model.policy.vocabulary;
    let known = model.knowledge.weights[vocabulary.shape_features()].iter().filter(|&&weight| weight != 0.0);
    let flags = if game.tactics.is_empty() { String::new() } else { format!(" {LEGEND_OF_FLAGS}") };
    let mut text = format!(
        "A pattern policy for tree search, with weights for {}, {} and {}.\n\
         A move's chance goes by e to the sum of its weights.\n{LEGEND}\n{LEGEND_OF_LARGE}{flags}\n",
        counted(known.count() as u64, "3x3 shape"),
        counted(model.knowledge.large_shapes.len() as u64, "large shape"),
        counted(model.features().count() as u64, "other feature"),
    );
    for (title, shapes) in galleries(model) {
        text += &format!("\n{title}\n{}", side_by_side(&shapes));
    }
    if model.features().next().is_some() {
        text += &format!("\nThe best and worst of the other features\n{}", listed(strongest_features(model)));
    }
    text += &format!(
        "\nIts tuning, and then what playouts add to the weights of some moves\n{}",
        listed(model.named_tuning())
    );
    if let Some(program) = &model.program {
        text += &format!("\nThe program that ranks the moves\n{}", program.live_listing(str::to_owned));
    }
    text
}

fn without_search(model: &PatternModel) -> Agent {
    Agent::new(Policy::from_patterns(model.policy.clone()), Lookahead::default())
        .with_lookahead(Lookahead::default())
}

/// The policy's chance of a move on each cell, where the first seat is to move.
fn chances(model: &PatternModel, arena: &dyn AnyGame, line: &Line) -> Result<Vec<f32>> {
    let position = arena.position(line)?;
    let mut chances = vec![0.0; arena.description().cells.len()];
    for rated in arena.rate_moves(line, &without_search(model), Cancel::never())? {
        if let Some(cell) = position.landing(rated.chosen)? {
            chances[cell] += rated.rank as f32;
        }
    }
    Ok(chances)
}

/// A position from the policy's own play, with its chance of each move.
pub fn policy_in_play(model: &PatternModel, arena: &dyn AnyGame) -> Result<String> {
    let about = arena.description();
    let agent = without_search(model).with_lookahead(Lookahead { mistakes: 30, ..Lookahead::default() });
    let mut rng = Stream::new(0).purpose("describe").rng();
    let mut position = arena.position(&Line::default())?;
    let mut shown = Line::default();
    for _ in 0..(FILLED * about.cells.len() as f64) as usize {
        let Some(chosen) = arena.choose(position.line(), &agent, &mut rng)? else { break };
        position.play(chosen)?;
        if position.turn() == Turn::Seat(0) {
            shown.clone_from(position.line());
        }
    }
    let position = arena.position(&shown)?;
    let cells = position.cells(0)?;
    let chances = chances(model, arena, &shown)?;
    let board = diagram::position(about, |cell| match (100.0 * chances[cell]).round() {
        0.0 => diagram::mark(about, cell, cells[cell]),
        percent => percent.to_string(),
    });
    let after = position.history().last().map_or(String::new(), |last| format!(", after {last}"));
    Ok(format!(
        "Its chance of each move for {} in per cent, before any search{after}\n{board}",
        about.seats[0]
    ))
}

pub fn pictures(model: &PatternModel, arena: &dyn AnyGame, sample: &Line) -> Result<Vec<Picture>> {
    let mut pictures =
        vec![View::Policy { chances: chances(model, arena, sample)? }.titled("Its policy on a position")];
    for (title, shapes) in galleries(model) {
        let shape = |(text, weight): (String, f32)| Shape {
            rows: text.split('/').map(str::to_owned).collect(),
            weight,
        };
        pictures.push(View::Shapes { shapes: shapes.into_iter().map(shape).collect() }.titled(title));
    }
    let bars: Vec<(String, f64)> =
        strongest_features(model).map(|(name, weight)| (name, weight.into())).collect();
    if !bars.is_empty() {
        pictures.push(View::Bars { bars }.titled("The best and worst of the other features"));
    }
    if let Some(program) = &model.program {
        pictures.extend(program.inside(arena, sample)?.into_iter().take(1));
    }
    Ok(pictures)
}
