//! What evolution found: the tuples that joined a network, the best first, on the board and in words.

use arena::AnyGame;
use base::Result;
use base::text::{counted, grouped};
use games::{Description, diagram};
use search::Policy;

use super::network::Network;
use super::plan::{Origin, Tuple};
use super::{describe, flags, rules};
use crate::own_play;
use crate::picture::{Finding, Map, Picture, View};

const MAX_IN_TEXT: usize = 6;
const MAX_IN_PICTURES: usize = 18;
/// The rules in words are measured in this many positions, of at most this many games.
const POSITIONS: usize = 8000;
const MAX_GAMES: u64 = 500;

/// The places of the tuples that evolution found, with their origins. Those that explain most come first.
pub fn ranking(tuples: &[Tuple]) -> Vec<(usize, &Origin)> {
    let origins =
        tuples.iter().enumerate().filter_map(|(place, tuple)| Some((place, tuple.origin.as_ref()?)));
    let mut found: Vec<_> =
        origins.filter(|(_, origin)| origin.generation > 0 || origin.explains > 0.0).collect();
    found.sort_by(|(_, a), (_, b)| b.explains.total_cmp(&a.explains));
    found
}

/// The best findings, each after its tuple's place.
fn findings(network: &Network, arena: &dyn AnyGame, most: usize) -> Result<Vec<(usize, Finding)>> {
    let game = arena.description();
    let tuples = &network.shape.plan.tuples;
    let ranking = ranking(tuples);
    if ranking.is_empty() {
        return Ok(Vec::new());
    }
    let copy = Network::from_integers(network.shape.clone(), network.weights(), network.scale);
    let sample =
        own_play::positions(Policy::from_placement_evaluator(copy.into()), arena, POSITIONS, MAX_GAMES)?;
    let flagged = flags::game_with(&network.shape.plan.flags, game);
    let finding = |(place, origin): (usize, &Origin)| {
        let tuple = &tuples[place];
        let form = form(tuple, game).map(|form| format!("{form}: ")).unwrap_or_default();
        let when = match origin.generation {
            0 => "The starting player had it, where it".to_owned(),
            generation => format!("It joined in generation {}, and", grouped(generation)),
        };
        let finding = Finding {
            map: Map {
                title: format!("{form}{}", tuple.title(&flagged)),
                ..describe::tuple_map(network, place, game)
            },
            history: format!("{when} explained {:.1}% of the error.", 100.0 * origin.explains),
            rules: rules::sentences(network, place, &sample, game),
        };
        (place, finding)
    };
    Ok(ranking.into_iter().take(most).map(finding).collect())
}

/// The shape of a tuple's cells, where it has a name.
fn form(tuple: &Tuple, game: &Description) -> Option<String> {
    let grid = game.grid()?;
    let mut cells = tuple.images[0].clone();
    cells.sort_unstable();
    let is_among = |lists: Vec<Vec<usize>>| {
        lists.iter().any(|list| list.len() == cells.len() && list.iter().all(|cell| cells.contains(cell)))
    };
    if cells.len() > 2 && is_among(grid.lines(cells.len())) {
        return Some(format!("A line of {}", cells.len()));
    }
    let mut sizes = (2..=cells.len() / 2).map(|across| (across, cells.len() / across));
    let (across, down) = sizes.find(|&(across, down)| is_among(grid.blocks(across, down)))?;
    Some(format!("A block of {across} by {down}"))
}

/// How to read the rules.
fn legend(game: &Description) -> String {
    let (viewer, unit) = match game.seats.len() {
        1 => ("", "in points"),
        2 => (" \"Mine\" is the side that is not to move.", "where a sure win is 1 and a sure loss -1"),
        _ => ("", "where a sure win is 1 and a sure loss -1"),
    };
    format!(
        "A worth is what that one table adds to a level position, beyond its average in the player's own games, {unit}. \
         It holds in the tuple's symmetric images too.{viewer}"
    )
}

/// Text for a network that has evolved tuples, and otherwise none.
pub fn text(network: &Network, arena: &dyn AnyGame) -> Result<String> {
    let game = arena.description();
    let tuples = &network.shape.plan.tuples;
    let findings = findings(network, arena, MAX_IN_TEXT)?;
    if findings.is_empty() {
        return Ok(String::new());
    }
    let found = counted(ranking(tuples).len() as u64, "tuple");
    let mut text = format!("\nEvolution found {found}. These explained the most.\n{}\n", legend(game));
    for ((place, Finding { map, history, rules }), rank) in findings.into_iter().zip(1..) {
        text += &format!("\n{rank}. {}\n{history}\n", map.title);
        for rule in rules {
            text += &format!("  {rule}\n");
        }
        if let Some(grid) = game.grid() {
            let mark = |cell| if tuples[place].images[0].contains(&cell) { "#" } else { "." }.to_owned();
            text += &diagram::grid(game, grid, mark);
        }
    }
    Ok(text)
}

pub fn picture(network: &Network, arena: &dyn AnyGame) -> Result<Option<Picture>> {
    let findings: Vec<Finding> =
        findings(network, arena, MAX_IN_PICTURES)?.into_iter().map(|(_, finding)| finding).collect();
    let legend = legend(arena.description());
    let left_out = ranking(&network.shape.plan.tuples).len() - findings.len();
    Ok((!findings.is_empty()).then(|| {
        View::Findings { findings, legend, left_out }.titled("What evolution found, the best first")
    }))
}
