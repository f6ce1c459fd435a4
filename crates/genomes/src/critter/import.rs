//! Critters from source files, and from the blueprints and results files of AI::Evolve::Befunge.

use std::sync::Arc;

use base::{Options, Result, names, refuse};
use funge::MOST_DIMENSIONS;
use games::Description;

use super::Critter;
use super::code::{Code, LONGEST_SIDE};
use super::rules::Rules;
use crate::Imported;

/// The host in the blueprints that playbreed writes.
pub const OUR_HOST: &str = "playbreed";

/// The source is padded with spaces to a hypercube.
pub fn source(bytes: &[u8], options: &mut Options, game: &Description) -> Result<Imported> {
    let dimensions = options.number("dimensions", funge::source::dimensions(bytes), 1..=MOST_DIMENSIONS)?;
    let cells = funge::source::read(bytes, dimensions);
    let Some(side) = cells.iter().flat_map(|(at, _)| at).max().map(|&last| last as usize + 1) else {
        refuse!("there is no code in the file");
    };
    if side > LONGEST_SIDE {
        refuse!("the code is {side} cells long, over the limit of {LONGEST_SIDE} a side");
    }
    let mut code = Code { dimensions, side, bytes: vec![b' '; side.pow(dimensions as u32)] };
    for (at, value) in cells {
        code.index(at).into_iter().for_each(|index| code.bytes[index] = value as u8);
    }
    Ok((Arc::new(Critter::new(code, Rules::from_options(options, false)?, game)?), None))
}

/// Of several lines, the first with the highest fitness.
pub fn blueprint(bytes: &[u8], options: &mut Options, game: &Description) -> Result<Imported> {
    let mut best: Option<Line> = None;
    for (line, number) in base::text::decode(bytes).lines().zip(1..) {
        let key = line.split('=').next().unwrap_or_default().trim().to_lowercase();
        if line.trim().is_empty() || ["generation", "popid"].contains(&key.as_str()) {
            continue;
        }
        let line = read_line(line).map_err(|error| error.at(format!("line {number}")))?;
        if best.as_ref().is_none_or(|best| line.fitness > best.fitness) {
            best = Some(line);
        }
    }
    let Some(Line { code, is_ours, .. }) = best else { refuse!("there is no blueprint line in the file") };
    // That system begins Othello with Black on d4 and e5, where the standard start has White.
    let rules = Rules::from_options(options, !is_ours && game.name == "othello")?;
    Ok((Arc::new(Critter::new(code, rules, game)?), None))
}

struct Line {
    fitness: f64,
    code: Code,
    is_ours: bool,
}

fn read_line(line: &str) -> Result<Line> {
    let parts = line.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let field = |letter: char| {
        parts?
            .0
            .split_whitespace()
            .find_map(|field| field.strip_prefix([letter, letter.to_ascii_lowercase()]))
    };
    let (Some((_, code)), Some(Ok(dimensions)), Some(Ok(fitness))) =
        (parts, field('D').map(str::parse), field('F').map(str::parse))
    else {
        refuse!("expected [I<id> D<dimensions> F<fitness> H<host>]<code>, found `{}`", names::clip(line));
    };
    let bytes = |code: &str| code.chars().map(|cell| u8::try_from(cell).unwrap_or(b'r')).collect::<Vec<_>>();
    Ok(Line { fitness, code: Code::new(dimensions, bytes(code))?, is_ours: field('H') == Some(OUR_HOST) })
}
