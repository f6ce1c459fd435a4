//! The Smart Game Format, FF[4], for Go and Othello. Of several variations, the first is followed.

use base::text::Place;
use base::{Error, Result, names, refuse};

use crate::position::Position;
use crate::{Description, Edit, Grid, Turn, record};

/// SGF's numbers for the games.
const GAMES: [(&str, &str); 2] = [("go", "1"), ("othello", "2")];
const COLOURS: [&str; 2] = ["B", "W"];

struct Property {
    name: String,
    values: Vec<String>,
    offset: usize,
}

/// The main line of one game.
pub struct Tree<'a> {
    text: &'a str,
    nodes: Vec<Vec<Property>>,
}

/// Whether a record is SGF and not a list of moves.
pub fn recognises(text: &str) -> bool {
    text.trim_start().strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(';'))
}

/// Every game of a collection. Text between games is ignored.
pub fn parse(text: &str) -> Result<Vec<Tree<'_>>> {
    let fail = |offset: usize, problem: &str| Err(Error::input(problem).at(Place::of(text, offset)));
    let (mut trees, mut depth, mut on_main_line) = (Vec::<Tree<'_>>::new(), 0, false);
    let (mut characters, mut name, mut name_offset, mut has_value) =
        (text.char_indices(), String::new(), 0, false);
    while let Some((offset, character)) = characters.next() {
        if "();".contains(character) && depth > 0 {
            if !name.is_empty() && !has_value {
                return fail(name_offset, "this property needs a value in square brackets");
            }
            name.clear();
        }
        let nodes = trees.last_mut().map(|tree| &mut tree.nodes).filter(|_| on_main_line);
        match character {
            '(' if depth == 0 => {
                trees.push(Tree { text, nodes: Vec::new() });
                (depth, on_main_line) = (1, true);
            }
            _ if depth == 0 || character.is_whitespace() => {}
            '(' => depth += 1,
            ')' => (depth, on_main_line) = (depth - 1, false),
            ';' => nodes.into_iter().for_each(|nodes| nodes.push(Vec::new())),
            letter if letter.is_ascii_alphabetic() => {
                if std::mem::take(&mut has_value) || name.is_empty() {
                    (name, name_offset) = (String::new(), offset);
                }
                name.push(letter);
            }
            '[' if !name.is_empty() => {
                let Some(value) = read_value(&mut characters) else {
                    return fail(offset, "this `[` is never closed; is the file cut short?");
                };
                match nodes.map(|nodes| nodes.last_mut()) {
                    Some(None) => return fail(name_offset, "a `;` must come before the first property"),
                    Some(Some(node)) if has_value => {
                        node.last_mut().into_iter().for_each(|last| last.values.push(value.clone()))
                    }
                    Some(Some(node)) => {
                        node.push(Property { name: tidy(&name), values: vec![value], offset: name_offset })
                    }
                    None => {}
                }
                has_value = true;
            }
            other => {
                return fail(
                    offset,
                    &format!(
                        "`{}` does not belong here; a `]` in a value is written `\\]`",
                        other.escape_debug()
                    ),
                );
            }
        }
    }
    match (depth, trees.len()) {
        (1.., _) => fail(text.len(), "a `)` is missing; is the file cut short?"),
        (_, 0) => fail(0, "there is no game here; one begins with `(;`"),
        _ => Ok(trees),
    }
}

/// Old files spell names out, as in `AddBlack`, and only the capitals count.
fn tidy(name: &str) -> String {
    let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
    if capitals.is_empty() { name.to_uppercase() } else { capitals }
}

fn read_value(characters: &mut std::str::CharIndices<'_>) -> Option<String> {
    let mut value = String::new();
    loop {
        match characters.next()?.1 {
            ']' => return Some(value.trim().to_owned()),
            '\\' => value.extend(Some(characters.next()?.1).filter(|&escaped| escaped != '\n')),
            other => value.push(other),
        }
    }
}

fn board_of(game: &Description) -> Result<(Grid, &'static str)> {
    match (game.grid(), GAMES.iter().find(|&&(name, _)| name == game.name)) {
        (Some(grid), Some(&(_, number))) => Ok((grid, number)),
        _ => refuse!("SGF holds games of go and othello, not of {}", game.name),
    }
}

/// Refuses a game that SGF cannot hold.
pub fn check_game(game: &Description) -> Result<()> {
    board_of(game).map(drop)
}

impl Tree<'_> {
    fn root(&self, name: &str) -> Option<&Property> {
        self.nodes.first()?.iter().find(|property| property.name == name)
    }

    /// The size and komi of a game of Go, each after a comma.
    pub fn go_options(&self) -> String {
        let number =
            |name: &str| self.root(name)?.values[0].replace(',', ".").split(':').next()?.parse::<f64>().ok();
        let option = |key: &str, name: &str| number(name).map(|value| format!(",{key}={value}"));
        // The standard's default size is 19, but a record with no header at all is taken to suit the game.
        let size = option("size", "SZ").or_else(|| self.root("GM").map(|_| ",size=19".to_owned()));
        size.into_iter().chain(option("komi", "KM")).collect()
    }

    pub fn play(&self, position: &mut dyn Position) -> Result<()> {
        let (grid, number) = board_of(position.description())?;
        // A node's set-up comes before its move, in whatever order they are written.
        let is_move = |property: &&Property| COLOURS.contains(&property.name.as_str());
        let mut properties = self
            .nodes
            .iter()
            .flat_map(|node| node.iter().filter(|p| !is_move(p)).chain(node.iter().filter(is_move)));
        properties.try_for_each(|property| {
            apply(property, position, grid, number)
                .map_err(|error| error.at(Place::of(self.text, property.offset)))
        })
    }
}

fn apply(property: &Property, position: &mut dyn Position, grid: Grid, game_number: &str) -> Result<()> {
    let (name, value) = (property.name.as_str(), property.values[0].to_lowercase());
    let seat = |colour: &str| COLOURS.iter().position(|known| known.eq_ignore_ascii_case(colour));
    let written = format!("{name}[{}]", names::clip(&value));
    let cannot_edit = || Error::input(format!("{written} sets up a position, which only go allows"));
    match name {
        "GM" if value != game_number => {
            refuse!("{written} is another game than {}", position.description().name)
        }
        "SZ" if value.split(':').any(|side| side.trim().parse() != Ok(grid.width)) => {
            refuse!("{written} does not fit the board of {}", position.description().spec)
        }
        "AB" | "AW" | "AE" => {
            for area in property.values.iter().map(|area| area.to_lowercase()).filter(|area| !area.is_empty())
            {
                let (from, to) = area.split_once(':').unwrap_or((&area, &area));
                let ((left, top), (right, bottom)) = (point(from, grid)?, point(to, grid)?);
                for row in top.min(bottom)..=top.max(bottom) {
                    for cell in (left.min(right)..=left.max(right)).map(|column| row * grid.width + column) {
                        let is_already_so =
                            position.cells(0)?[cell] as usize == seat(&name[1..]).map_or(0, |seat| seat + 1);
                        if !is_already_so && !position.edit(Edit::Set(cell, seat(&name[1..])))? {
                            return Err(cannot_edit());
                        }
                    }
                }
            }
        }
        "PL" if !position.give_turn(seat(&value).unwrap_or(usize::from(value == "2")))? => {
            return Err(cannot_edit());
        }
        "B" | "W" => {
            let wanted = match value.as_str() {
                "" | "tt" | "pa" | record::PASS => record::PASS.to_owned(),
                other => point(other, grid)
                    .map(|(column, row)| position.description().cells[row * grid.width + column].clone())?,
            };
            let number = position.history().len() + 1;
            if !position.play_as(seat(name).unwrap_or(0), &wanted)? {
                refuse!("move {number}, {written}, which is {wanted}, is illegal");
            }
        }
        _ => {}
    }
    Ok(())
}

/// The column and the row from the top. Othello's are also written as `e6`.
fn point(text: &str, grid: Grid) -> Result<(usize, usize)> {
    let (column, row) = match *text.trim().as_bytes() {
        [column @ b'a'..=b'z', row @ b'a'..=b'z'] => (column - b'a', row - b'a'),
        [column @ b'a'..=b'z', row @ b'1'..=b'8'] if grid.width == 8 => (column - b'a', row - b'1'),
        _ => refuse!("`{}` is not a point, which is two letters such as `cd`", names::clip(text)),
    };
    if usize::from(column.max(row)) >= grid.width {
        refuse!("`{text}` is off the {0}x{0} board", grid.width);
    }
    Ok((column.into(), row.into()))
}

/// One game tree. `forfeit` is the seat that gave the game up, if one did.
pub fn write(position: &dyn Position, players: &[&str], forfeit: Option<usize>) -> Result<String> {
    let game = position.description();
    let (grid, number) = board_of(game)?;
    if position.line().setup.is_some() {
        refuse!(
            "a game from a set-up position cannot be written as SGF; choose a file name that does not end in .sgf"
        );
    }
    let escaped = |text: &str| text.replace('\\', "\\\\").replace(']', "\\]");
    let mut text = format!("(;FF[4]GM[{number}]CA[UTF-8]SZ[{}]", grid.width);
    text.extend(game.komi.map(|komi| format!("KM[{komi}]RU[Chinese]")));
    text.extend(
        COLOURS.iter().zip(players).map(|(colour, player)| format!("P{colour}[{}]", escaped(player))),
    );
    text += &match (forfeit, position.turn()) {
        (Some(loser), _) => format!("RE[{}+F]\n", COLOURS[loser ^ 1]),
        (None, Turn::Over) => format!("RE[{}]\n", result(&position.scores()?)),
        (None, _) => "RE[?]\n".to_owned(),
    };
    for (name, mover) in position.history().iter().zip(position.movers()) {
        let letter = |along: usize| char::from(b'a' + along as u8);
        let cell = game.cells.iter().position(|cell| cell == name);
        let point = cell.map(|cell| format!("{}{}", letter(cell % grid.width), letter(cell / grid.width)));
        text += &format!(";{}[{}]", COLOURS[usize::from(*mover == Turn::Seat(1))], point.unwrap_or_default());
    }
    Ok(text + ")\n")
}

/// `B+3.5`, `W+2` or `0`, as SGF and GTP both write it.
pub fn result(scores: &[f64]) -> String {
    match scores[0] - scores[1] {
        0.0 => "0".to_owned(),
        lead => format!("{}+{}", COLOURS[usize::from(lead < 0.0)], lead.abs()),
    }
}
