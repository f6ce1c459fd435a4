//! The parts of a survey in plain words, for the terminal and the report alike.

use base::text::{counted, grouped, listed, percent};

use crate::balance::comparison::{Comparison, Measure};
use crate::balance::figures;
use crate::balance::first_moves::FirstMove;
use crate::balance::measurement::Measurement;
use crate::balance::survey::Balance;

/// A list in a sentence names at most this many moves.
const MAX_NAMED: usize = 6;
/// A change in imbalance that is this large is mentioned even if it is not significant.
const WORTH_A_HINT: f64 = 0.08;

fn some_of(mut names: Vec<String>) -> String {
    if names.len() > MAX_NAMED {
        let others = names.split_off(MAX_NAMED - 1).len();
        names.push(format!("{others} others"));
    }
    listed(&names)
}

fn names_of<'a>(moves: impl Iterator<Item = &'a FirstMove>) -> String {
    some_of(moves.map(|first| first.name.clone()).collect())
}

/// The first moves in classes of mirror images, the best first: their names, and one that stands for them.
pub fn first_move_classes(balance: &Balance) -> Vec<(String, &FirstMove)> {
    let classes = balance.first_moves.moves.chunk_by(|a, b| a.class == b.class);
    classes
        .map(|class| {
            (class.iter().map(|first| first.name.as_str()).collect::<Vec<_>>().join(" = "), &class[0])
        })
        .collect()
}

pub fn first_moves(balance: &Balance) -> String {
    let first_moves = &balance.first_moves;
    let moves = &first_moves.moves;
    if first_moves.follows_a_secret {
        return "First moves are not compared, since a hidden deal or roll comes before them.".to_owned();
    }
    let (Some(best), Some(worst)) = (moves.first(), moves.last()) else {
        return "No first moves could be compared.".to_owned();
    };
    let mover = &balance.seats[first_moves.seat];
    let mut text = match first_moves.is_the_start {
        true => String::new(),
        false if balance.has_secrets => {
            format!("Chance comes first, so this is for one start, after {}. ", first_moves.after.join(", "))
        }
        false => {
            format!("The dice come first, so this is for one start, after {}. ", first_moves.after.join(", "))
        }
    };
    if first_moves.is_solved {
        let result = ["loses", "draws", "wins"][(2.0 * best.score.score) as usize];
        return match worst.is_worse {
            true => format!(
                "With perfect play, {mover} {result} by opening with {}, and does worse with any other move.",
                names_of(moves.iter().filter(|other| !other.is_worse))
            ),
            false => format!("With perfect play, {mover} {result} after any first move."),
        };
    }
    let either = |one: &FirstMove| {
        names_of(moves.iter().filter(|other| other.class == one.class)).replace(" and ", " or ")
    };
    let top = either(best);
    let score = figures::range(best.score, balance.seats.len());
    let rivals = names_of(moves.iter().filter(|other| other.class != best.class && !other.is_worse));
    text += &if !moves.iter().any(|other| other.is_worse) {
        format!("No first move is shown to be better for {mover} than another.")
    } else if rivals.is_empty() {
        format!("The best first move for {mover} is {top}, which scores {score}.")
    } else {
        format!(
            "The first move that does best for {mover} is {top}, which scores {score}; {rivals} may be as good."
        )
    };
    if worst.is_worse {
        let lowest = figures::score(worst.score.score, balance.seats.len());
        text += &format!(" The lowest score is {lowest}, after {}.", either(worst));
    }
    if first_moves.untried > 0 {
        text += &format!(" There was no time to try {} more.", grouped(first_moves.untried as u64));
    }
    text
}

pub fn move_use(balance: &Balance) -> String {
    let dead: Vec<String> =
        balance.move_use.iter().filter(|kind| kind.dead).map(|kind| kind.kind.clone()).collect();
    match dead.len() {
        _ if balance.move_use.is_empty() => "No seat ever had a choice.".to_owned(),
        0 => "No kind of move is shown to be dead.".to_owned(),
        count => format!(
            "Dead, or never worth playing in these games: {}. The players seldom chose {}, and in no position did they agree on it.",
            some_of(dead),
            if count == 1 { "it" } else { "one of these" }
        ),
    }
}

pub fn course(balance: &Balance) -> String {
    let rolls = if balance.has_dice { " and rolls" } else { "" };
    let mut text = format!("A game lasts {}{rolls}", counted(balance.length.score.round() as u64, "move"));
    if balance.seats.len() > 1 {
        text += &format!(", and {} are drawn", percent(balance.draws.score));
    }
    text += ".";
    if let Some(leads) = &balance.leads {
        text += &format!(" The lead changes hands {:.1} times in a game.", leads.changes.score);
        if let Some(comebacks) = leads.comebacks {
            text += &format!(" In {} of wins the winner was behind at half way.", percent(comebacks.score));
        }
    }
    text
}

pub fn skill(balance: &Balance) -> String {
    let skill = &balance.skill;
    let [random, careless] =
        [skill.against_random, skill.against_careless].map(|result| percent(result.score));
    let mut text = match balance.seats.len() {
        1 => format!(
            "A good player outscores random play in {random} of games, and a careless player in {careless}."
        ),
        _ => format!(
            "A good player takes {random} of the points against random play, and {careless} against a careless player."
        ),
    };
    if balance.even < 0.5 {
        text += &format!(" An equal would take {}.", percent(balance.even));
    }
    text += &match balance.has_dice {
        true => format!(
            " Between those two, luck decides about {} of games and skill {}.",
            percent(skill.luck),
            percent(1.0 - skill.luck)
        ),
        false if balance.has_secrets => " There are no dice, but guessing decides some games.".to_owned(),
        false => " There are no dice, so luck decides nothing.".to_owned(),
    };
    if skill.levels == 1 {
        return text
            + " No distinct levels of skill were found: the best player here is less than 3 to 1 ahead of random play.";
    }
    text + &format!(
        " From random play to the best player here there are about {} of skill, where each scores 3 to 1 against the one below. Better players may add more.",
        counted(skill.levels.into(), "level"),
    )
}

/// The option in which a variant differs from another, such as `swap=true`.
pub fn variant_name(spec: &str, other: &str) -> String {
    let own: Vec<&str> =
        spec.split(',').filter(|option| !other.split(',').any(|other| other == *option)).collect();
    if own.is_empty() { spec.to_owned() } else { own.join(",") }
}

/// For each step of a sweep, what the change moved.
pub fn changes(variants: &[Balance], comparisons: &[Comparison]) -> Vec<String> {
    let step = |pair: &[Balance]| {
        let [from, to] = [&pair[0], &pair[1]];
        let own = || comparisons.iter().filter(|change| change.from == from.game && change.to == to.game);
        let effects: Vec<String> =
            own().filter(|change| change.significant).map(|change| effect(change, to)).collect();
        // A lead that has changed sides leaves fairness much less certain than the score.
        let has_moved_a_score = own().any(|change| change.measure == Measure::Score && change.significant);
        let is_hint = |change: &&Comparison| {
            change.measure == Measure::Imbalance
                && !change.significant
                && change.difference.score.abs() >= WORTH_A_HINT
        };
        let hint = own().find(is_hint).filter(|_| has_moved_a_score).map_or(String::new(), |change| {
            format!(
                " It probably {}, but that is not yet certain; more --time would tell.",
                effect(change, to)
            )
        });
        let play = if from.conclusion.proven && to.conclusion.proven {
            " Scores and draws are those of perfect play."
        } else {
            ""
        };
        format!(
            "Going from {} to {} {}.{hint}{play}",
            variant_name(&from.game, &to.game),
            variant_name(&to.game, &from.game),
            if effects.is_empty() {
                "changes nothing that these games can show".to_owned()
            } else {
                listed(&effects)
            }
        )
    };
    variants.windows(2).map(step).collect()
}

fn effect(change: &Comparison, variant: &Balance) -> String {
    let &Comparison { before, after, .. } = change;
    let either = |more: &'static str, less: &'static str| if after > before { more } else { less };
    let shares = format!("{} to {}", percent(before), percent(after));
    match change.measure {
        Measure::Imbalance => format!(
            "makes the game {} (the leading seat goes from {} above a fair share to {})",
            either("less fair", "fairer"),
            percent(before),
            percent(after)
        ),
        Measure::Score => format!(
            "{} the score of {} ({} to {})",
            either("raises", "lowers"),
            variant.seats[change.seat.unwrap_or(0)],
            figures::score(before, variant.seats.len()),
            figures::score(after, variant.seats.len())
        ),
        Measure::Draws => format!("brings {} draws ({shares})", either("more", "fewer")),
        Measure::Length => {
            format!("makes games {} ({before:.1} to {after:.1} moves)", either("longer", "shorter"))
        }
        Measure::LeadChanges => {
            format!("brings {} changes of lead ({before:.1} to {after:.1} a game)", either("more", "fewer"))
        }
        Measure::Comebacks => format!("brings {} comebacks ({shares})", either("more", "fewer")),
    }
}

/// What a row of the levels is called.
pub fn level_name(level: &Measurement) -> String {
    let mut name = level.player.clone();
    if let Some(nodes) = level.nodes.filter(|&nodes| nodes > 0) {
        name += &format!(", nodes={nodes}");
    }
    if level.noise > 0.0 {
        name += &format!(", {} random", percent(level.noise));
    }
    name
}
