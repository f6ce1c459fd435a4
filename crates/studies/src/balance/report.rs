//! A survey as one HTML file with no scripts, for a reader who is no statistician.

use arena::stats::Estimate;
use base::text::{counted, escape_xml, grouped};

use crate::balance::charts::{self, Bar, Range};
use crate::balance::comparison::Comparison;
use crate::balance::conclusion::Kind;
use crate::balance::leads::LOOKS;
use crate::balance::measurement::Measurement;
use crate::balance::move_use::MoveUse;
use crate::balance::sentences;
use crate::balance::survey::Balance;

const STYLE: &str = include_str!("report.css");
/// A chart with more rows than this is folded away.
const MAX_OPEN_ROWS: usize = 14;
const SHARES: &str = "A seat's score is its share of the points: a win counts in full, and a draw is shared.";
const HOW_TO_READ: &str = "A pair of numbers in brackets, or a pale line around a dot, is the range in which the true \
     value very likely lies. All the games were played by programs, and people may find other things hard or easy.";

pub fn report(variants: &[Balance], comparisons: &[Comparison]) -> String {
    let name = variants.first().and_then(|balance| balance.game.split(',').next()).unwrap_or_default();
    let mut body = if variants.len() > 1 { sweep(name, variants, comparisons) } else { String::new() };
    body.extend(variants.iter().map(article));
    let shares = if variants.iter().any(|balance| balance.seats.len() > 1) { SHARES } else { "" };
    format!(
        "<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n\
         <meta name='viewport' content='width=device-width, initial-scale=1'>\n<link rel='icon' href='data:,'>\n\
         <title>The balance of {}</title>\n<style>\n{STYLE}</style>\n{body}<footer>{shares} {HOW_TO_READ}</footer>\n</html>\n",
        escape_xml(name)
    )
}

fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>\n", escape_xml(text))
}

fn note(text: &str) -> String {
    format!("<p class='note'>{}</p>\n", escape_xml(text))
}

fn folded(rows: usize, title: &str, chart: String) -> String {
    if rows > MAX_OPEN_ROWS {
        format!("<details>{}{chart}</details>\n", element("summary", title))
    } else {
        chart
    }
}

/// A fair share, where there are several seats.
fn fair(balance: &Balance) -> Option<f64> {
    (balance.seats.len() > 1).then_some(balance.even)
}

fn sweep(name: &str, variants: &[Balance], comparisons: &[Comparison]) -> String {
    let label = |index: usize| {
        sentences::variant_name(&variants[index].game, &variants[usize::from(index == 0)].game)
    };
    let changes: String =
        sentences::changes(variants, comparisons).iter().map(|change| element("p", change)).collect();
    let mut html = format!("<header>\n<p class='game'>{}</p>\n", escape_xml(name));
    html += &format!("<h1>What the changes do</h1>\n<div class='finding'>\n{changes}</div>\n");
    html += &element("h2", "The variants side by side");
    let has_fair_share = variants.iter().all(|balance| balance.seats.len() == variants[0].seats.len());
    let chart = |title: &str, measure: &dyn Fn(&Balance) -> Estimate, fair| {
        let row = |index: usize| Range {
            label: label(index),
            estimate: measure(&variants[index]),
            stands_out: false,
        };
        element("h3", title) + &charts::ranges(&(0..variants.len()).map(row).collect::<Vec<_>>(), fair)
    };
    if has_fair_share {
        let are_proven = variants.iter().all(|balance| balance.conclusion.proven);
        let play = if are_proven { ", with perfect play" } else { "" };
        let seats = &variants[0].seats;
        for (seat, name) in seats.iter().enumerate().take(if seats.len() == 2 { 1 } else { seats.len() }) {
            let score = |balance: &Balance| {
                balance.perfect().filter(|_| are_proven).unwrap_or(balance.top()).seats[seat]
            };
            html += &chart(&format!("The score of {name}{play}"), &score, fair(&variants[0]));
        }
    }
    html += &chart("Moves in a game", &|balance| balance.length, None);
    for (index, balance) in variants.iter().enumerate() {
        html += &element("p", &format!("{}: {}", label(index), balance.conclusion.headline));
    }
    html + "</header>\n"
}

fn article(balance: &Balance) -> String {
    let conclusion = &balance.conclusion;
    let reasons: String = conclusion.reasons.iter().map(|reason| element("p", reason)).collect();
    let mut html = format!("<article>\n<p class='game'>{}</p>\n", escape_xml(&balance.game));
    html += &element("h1", &conclusion.headline);
    if !reasons.is_empty() {
        let class = if conclusion.kind == Kind::Unclear { "finding unclear" } else { "finding" };
        html += &format!("<div class='{class}'>\n{reasons}</div>\n");
    }
    html + &[strength(balance), first_moves(balance), move_use(balance), course(balance), skill(balance)]
        .concat()
        + "</article>\n"
}

/// What a designer would call the players of a level.
fn plain_name(level: &Measurement) -> String {
    match (level.nodes, level.player.strip_prefix("mcts,sims=")) {
        (Some(_), _) => match level.player.split_once(", ") {
            Some((_, stage)) => format!("Strong players, {stage}"),
            None => "Strongest players".to_owned(),
        },
        (_, Some(sims)) => format!("Untaught search, {sims} tries a move"),
        _ if level.player == "random" => "Random play".to_owned(),
        _ if level.player == "perfect" => "Perfect play".to_owned(),
        _ => sentences::level_name(level),
    }
}

fn strength(balance: &Balance) -> String {
    let top = balance.top();
    let mut html = element("h2", "From random play to the best");
    let shown = match balance.seats.len() {
        2 => vec![balance.conclusion.seat.unwrap_or(0)],
        seats => (0..seats).collect(),
    };
    for &seat in &shown {
        let row = |level: &Measurement| Range {
            label: format!("{} ({})", plain_name(level), counted(level.games, "game")),
            estimate: level.seats[seat],
            stands_out: std::ptr::eq(level, top),
        };
        html += &element("h3", &format!("The score of {}", balance.seats[seat]));
        html += &charts::ranges(&balance.levels.iter().map(row).collect::<Vec<_>>(), fair(balance));
    }
    html += &note(
        "Each stage is stronger than the one before. Weak players can give another answer than strong ones, so the last rows count most.",
    );
    html += &element("h2", "Do the players agree?");
    let seat = if shown.len() == 1 { shown[0] } else { top.best_seat() };
    let rows: Vec<Range> = top
        .players
        .iter()
        .map(|own| Range { label: own.player.clone(), estimate: own.seats[seat], stands_out: false })
        .collect();
    html += &element(
        "p",
        &format!("The score of {} when one of the strongest players takes every seat.", balance.seats[seat]),
    );
    html + &charts::ranges(&rows, fair(balance))
}

fn first_moves(balance: &Balance) -> String {
    let mut html = element("h2", "First moves") + &element("p", &sentences::first_moves(balance));
    let moves = &balance.first_moves.moves;
    let on_cells: Vec<(usize, &str, f64)> = moves
        .iter()
        .filter_map(|first| Some((first.cell?, first.name.as_str(), first.score.score)))
        .collect();
    let is_alone =
        |&(cell, ..): &(usize, &str, f64)| on_cells.iter().filter(|other| other.0 == cell).count() == 1;
    if let (Some(grid), Some(fair)) = (balance.grid, fair(balance))
        && on_cells.len() > grid.width
        && on_cells.iter().all(is_alone)
    {
        html += &charts::board(grid, &on_cells, fair);
    }
    let rows: Vec<Range> = sentences::first_move_classes(balance)
        .into_iter()
        .map(|(label, first)| Range { label, estimate: first.score, stands_out: false })
        .collect();
    if rows.is_empty() {
        return html;
    }
    html += &folded(rows.len(), "Every first move, with its range", charts::ranges(&rows, fair(balance)));
    let how = if balance.first_moves.is_solved {
        "These results are proven."
    } else {
        "Each move was imposed, and the game was then played out."
    };
    html + &note(&format!("{how} Moves joined by = are mirror images."))
}

fn move_use(balance: &Balance) -> String {
    let bar = |kind: &MoveUse| Bar {
        label: if kind.dead { format!("{} (dead)", kind.kind) } else { kind.kind.clone() },
        share: kind.played as f64 / kind.offered as f64,
        title: format!("offered {} times, played {}", grouped(kind.offered), grouped(kind.played)),
        stands_out: kind.dead,
    };
    let rows: Vec<Bar> = balance.move_use.iter().map(bar).collect();
    let chart = note("How often each move is played when it is on offer.") + &charts::bars(&rows);
    element("h2", "Which moves are used")
        + &element("p", &sentences::move_use(balance))
        + &folded(rows.len(), "Every kind of move", chart)
}

fn course(balance: &Balance) -> String {
    let html = element("h2", "How a game goes") + &element("p", &sentences::course(balance));
    let Some(leads) = balance.leads.as_ref().filter(|leads| leads.comebacks.is_some()) else { return html };
    let moments = [
        "At the start",
        "A quarter of the way",
        "Half way",
        "Three quarters of the way",
        "Just before the end",
    ];
    let bar = |(quarter, label): (usize, &str)| Bar {
        label: label.to_owned(),
        share: leads.winner_leads[(quarter * LOOKS / 4).min(LOOKS - 1)],
        title: String::new(),
        stands_out: false,
    };
    let rows: Vec<Bar> = moments.into_iter().enumerate().map(bar).collect();
    html + &note(
        "How often the winner already leads. Long bars near the top mean that games are decided early.",
    ) + &charts::bars(&rows)
}

fn skill(balance: &Balance) -> String {
    let skill = &balance.skill;
    let rows = [
        ("Against random play", skill.against_random),
        ("Against a careless player", skill.against_careless),
    ]
    .map(|(label, estimate)| Range { label: label.to_owned(), estimate, stands_out: false });
    element("h2", "Luck and skill")
        + &element("p", &sentences::skill(balance))
        + &charts::ranges(&rows, fair(balance).or(Some(0.5)))
}
