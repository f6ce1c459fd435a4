//! The comment at the top of a bot, which tells a programmer what to give it.

use base::Result;
use games::position::Line;
use games::{Description, diagram};

use super::{Bot, Level, Needs};
use crate::code::Code;
use crate::header::{describe_cells, wrapped};
use crate::language::Language;

const MAX_NAMES: usize = 40;

pub fn lines(bot: &Bot<'_>, code: &Code, needs: Needs, holds_rules: bool) -> Result<Vec<String>> {
    let game = bot.arena.description();
    let [choose_move, test_rules, self_test] =
        ["choose_move", "test_rules", "self_test"].map(|name| code.full_name(name));
    let own_rules = format!(
        "rules is your {}, below, with these functions:",
        code.names.get("Rules").map_or("Rules", String::as_str)
    );
    let holder = match code.language {
        Language::Luau if holds_rules => {
            "This module's own field rules is ready for that, and rules.start() gives the first state. It has these functions:"
        }
        Language::Python | Language::JavaScript => "rules is any object with these methods:",
        Language::Luau => "rules is a table of these functions, which are called with a dot:",
        Language::C | Language::Rust | Language::CSharp => &own_rules,
    };
    let library = if code.language == Language::C && code.uses_maths | game.has_secrets() {
        " Link it with -lm."
    } else {
        ""
    };

    let mut lines = Vec::new();
    let mut add = |paragraph: &str, list: Vec<String>| {
        lines.extend(wrapped(paragraph));
        for item in list {
            let indents = std::iter::once("  ").chain(std::iter::repeat("    "));
            lines.extend(wrapped(&item).iter().zip(indents).map(|(line, indent)| format!("{indent}{line}")));
        }
        lines.push(String::new());
    };
    let kind = bot.model.kind();
    add(
        &format!(
            "A bot for {}, bred by playbreed. Its genome is of kind {kind}. {}{library}",
            game.spec, bot.rounding
        ),
        Vec::new(),
    );
    add(
        &format!(
            "{choose_move}(rules, state, seconds, level) returns one of the legal moves within the time. {holder}"
        ),
        callbacks(game, code, needs),
    );
    add(
        "The levels:",
        bot.levels.iter().zip(1..).map(|(level, number)| describe_level(level, number, game)).collect(),
    );
    add(
        &format!(
            "{test_rules}(rules, start) plays a sample game by your rules, and says where they first differ from \
             playbreed's, or returns an empty string. {self_test}() returns how many of the model's own cases fail, \
             which should be 0."
        ),
        Vec::new(),
    );
    let start = if game.has_secrets() { "" } else { " This is the start:" };
    add(&(describe_cells(game) + start), Vec::new());
    if game.has_secrets() {
        lines.extend(wrapped(&describe_names(game)));
    } else {
        let cells = bot.arena.position(&Line::default())?.cells(0)?;
        lines.extend(diagram::board(game, &cells).lines().map(str::to_owned));
    }
    Ok(lines)
}

/// What a bot for a game with secrets must be told in words.
fn describe_names(game: &Description) -> String {
    let known = game.survey.get().map(|survey| &survey.vocabulary.names[..]).unwrap_or_default();
    let mut names: Vec<&str> = known.iter().map(|(_, name)| name.as_str()).collect();
    names.sort_unstable();
    let moves: Vec<&str> = base::spread(&names, MAX_NAMES).copied().collect();
    let which = if moves.len() < names.len() { "Some of the moves" } else { "The moves" };
    let mut text = format!("The bot knows a move only by its exact name. {which} are: {}.", moves.join(", "));
    if !game.secrets.cards.is_empty() {
        text += &format!(
            " The kinds of card are: {}. For the test, dealing one card is a turn of the dice, with a face of that name \
             for each kind that is left.",
            game.secrets.cards.join(", ")
        );
    }
    text
}

fn callbacks(game: &Description, code: &Code, needs: Needs) -> Vec<String> {
    let language = code.language;
    let [dice, over] = match language {
        Language::C => ["TURN_DICE", "TURN_OVER"].map(|name| code.names[name].as_str()),
        Language::Rust => ["Turn::Dice", "Turn::Over"],
        Language::CSharp => ["Dice", "Over"],
        Language::Python | Language::JavaScript | Language::Luau => ["'dice'", "'over'"],
    };
    let (dice, faces) = match game.has_dice {
        true => (format!(", {dice}"), ", or the faces of the dice"),
        false => Default::default(),
    };
    let only_tested = if game.has_secrets() { " Only the test of your rules calls it." } else { "" };
    let when = if needs.scores { "so far" } else { "at the end" };
    let roller = match &game.roller_name {
        Some(name) => format!("whose roll it is ({name} in the rules file)"),
        None => "whose roll it is".to_owned(),
    };
    let all = [
        (true, "turn", format!("(state): a seat from 0{dice} or {over}.")),
        (true, "moves", format!("(state): the legal moves{faces}, in any order. A pass is a move.")),
        (true, "after", format!("(state, move): a new state. The old one must stay as it was.{only_tested}")),
        (true, "cells", "(state): the numbers that are described below.".to_owned()),
        (true, "scores", format!("(state): each seat's score {when}. The highest wins.{only_tested}")),
        (needs.search && game.has_dice, "odds", "(state, face): the weight of a face, beside the others.".to_owned()),
        (
            needs.roller,
            "roller",
            format!("(state): with dice next, the seat from 0 {roller}. Without it the bot guesses, slowly."),
        ),
        (game.has_secrets(), "name", "(state, move): its name, as in playbreed's records.".to_owned()),
        (
            needs.playouts,
            "played",
            "(state, ago): the cell of the last move, or for 1 of the move before, and none or -1 for a pass. \
             Without it the bot is weaker."
                .to_owned(),
        ),
    ];
    let needed = all.into_iter().filter(|(is_needed, ..)| *is_needed);
    needed.map(|(_, name, text)| language.function_name(name) + &text).collect()
}

fn describe_level(level: &Level, number: usize, game: &Description) -> String {
    let manner = match (level.mistakes, level.depth) {
        (100, _) => "plays at random".to_owned(),
        (0, _) if game.has_secrets() => "plays by its policy".to_owned(),
        (rate, _) if game.has_secrets() => format!("plays {rate} in 100 moves at random"),
        (_, None) => "searches for as long as it has".to_owned(),
        (0, Some(1)) => "does not search".to_owned(),
        (0, Some(depth)) => format!("searches {depth} plies"),
        (rate, Some(_)) => {
            format!("takes each move {:.2} times as often as the next better one", f64::from(rate) / 100.0)
        }
    };
    format!("{number} {manner}{}.", level.finding)
}
