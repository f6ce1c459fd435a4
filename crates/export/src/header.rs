//! The comment at the top of an exported file, which tells a programmer how to call it.

use games::secrets::{Form, Listing};
use games::{Description, Layout, diagram};
use search::Inputs;
use textwrap::{Options, WordSplitter};

use crate::cases::Case;

/// Words wrap at this width, which leaves room for the comment's mark.
const MAX_LINE_LENGTH: usize = 104;

/// What the header of an exported player speaks of.
pub struct Header<'a> {
    pub game: &'a Description,
    /// The kind of the genome.
    pub kind: &'a str,
    /// The depth of search that the player was bred for.
    pub depth: u32,
    /// The unit of the player's evaluator.
    pub unit: f64,
    pub inputs: &'a Inputs,
    /// The full names of the two public functions.
    pub evaluate: &'a str,
    pub self_test: &'a str,
    pub cases: &'a [Case],
}

impl Header<'_> {
    pub fn lines(&self) -> Vec<String> {
        let Self { game, kind, depth, evaluate, self_test, .. } = self;
        let Case { cells, seat, to_move, lead, value } = &self.cases[0];
        let next = if *to_move < game.seats.len() {
            format!("seat {to_move} to move")
        } else {
            format!("to_move {to_move}")
        };
        let (parameter, with_lead) = if self.inputs.lead {
            (", lead", format!(" and a lead of {lead:?}"))
        } else {
            ("", String::new())
        };
        let paragraphs = [
            format!("A player for {}, bred by playbreed. Its genome is of kind {kind}.", game.spec),
            format!(
                "{evaluate}(cells, seat, to_move{parameter}) is the value for seat of the position in which to_move plays next. \
                 Higher is better. To move, {} Judge a finished game by its result. It was bred for a search of depth \
                 {depth}.{}{} playbreed export --bot writes that search too.",
                self.way_to_move(),
                self.note_on_arguments(),
                self.note_on_scale()
            ),
            describe_cells(game),
            format!(
                "{self_test}() returns how many of its {} cases fail, which should be 0. To check your own cells, this \
                 position has the value {value:?} for seat {seat} with {next}{with_lead}:",
                self.cases.len()
            ),
        ];
        let mut lines = Vec::new();
        for paragraph in &paragraphs {
            lines.extend(wrapped(paragraph));
            lines.push(String::new());
        }
        lines.extend(diagram::board(game, cells).lines().map(str::to_owned));
        lines
    }

    fn way_to_move(&self) -> &'static str {
        if self.game.has_dice && !self.inputs.afterstates {
            return "play each legal move and then every way that its dice can fall, evaluate those positions, and take \
                    the move with the highest mean.";
        }
        "evaluate the position after each legal move and take the highest."
    }

    /// Sentences for a player that scores afterstates, or reads the lead.
    fn note_on_arguments(&self) -> String {
        let mut note = String::new();
        if self.inputs.afterstates && self.game.has_dice {
            let seats = self.game.seats.len();
            let roller = match &self.game.roller_name {
                _ if seats == 1 => String::new(),
                Some(name) => format!(" plus the seat, from 0, that {name} then stands for"),
                None => " plus the seat whose roll it is, which is the last to move unless the rules say otherwise".to_owned(),
            };
            note += &format!(
                " Call it straight after a move, and roll no dice. Where they are next, to_move is {seats}{roller}."
            );
        }
        if self.inputs.lead && self.game.seats.len() == 1 {
            note += " lead is the score so far.";
        } else if self.inputs.lead {
            note += " lead is the score of seat so far, less the highest of the others.";
        }
        note
    }

    /// A sentence for the games in which the size of a value matters, and not only its rank.
    fn note_on_scale(&self) -> String {
        let unit = self.unit;
        if self.inputs.predicts_score_to_come(self.game.seats.len()) {
            format!(
                " The value / {unit} is the score still to come, so add the score so far to it before you compare moves."
            )
        } else if self.game.seats.len() == 1 {
            format!(" The value / {unit} is comparable with a final score.")
        } else if self.game.has_dice && self.inputs.afterstates {
            format!(
                " It expects a result of x / sqrt(1 + x x), where x is the value / {unit}, a win is 1 and a loss -1."
            )
        } else if self.game.has_dice {
            format!(
                " Over dice, average x / sqrt(1 + x x), where x is the value / {unit}, and count a win as 1 and a \
                 loss as -1."
            )
        } else {
            String::new()
        }
    }
}

/// With secrets a caller gives the mover's view, whose cells belong to no fixed seat.
pub fn cell_names(game: &Description) -> &[String] {
    if game.labels.is_empty() || game.has_secrets() { &game.cells } else { &game.labels }
}

/// How the seats, the cells and the pieces are numbered.
pub fn describe_cells(game: &Description) -> String {
    let seats: Vec<String> =
        game.seats.iter().enumerate().map(|(seat, name)| format!("{seat} is {name}")).collect();
    let names = cell_names(game);
    let on_grid = game.grid().map_or(0, |grid| grid.cells());
    let count = if names.len() == 1 { "is 1 cell".to_owned() } else { format!("are {} cells", names.len()) };
    let asker = if game.has_secrets() { "as the seat to move sees them" } else { "whichever seat asks" };
    let mut text = format!("Seat {}. There {count}, {asker}.", seats.join(", seat "));
    if on_grid > 0 {
        text += &format!(
            " The first {on_grid} run from {}, the top left, along each row to {}.",
            names[0],
            names[on_grid - 1]
        );
    }
    if on_grid < names.len() {
        let whose = if matches!(game.layout, Layout::Pits(_)) { ", where my means seat 0's" } else { "" };
        text += &format!(" From number {on_grid} they are: {}{whose}.", names[on_grid..].join(", "));
    }
    for Listing { name, cells, form, .. } in &game.secrets.listings {
        let (first, last) = (&names[cells.start], &names[cells.end - 1]);
        match form {
            Form::Index => {
                text += &format!(" Of {first} to {last}, the one that {name} gives is 1 and the rest 0.")
            }
            Form::Cards => text += &format!(" {first} to {last} count each kind of card."),
            Form::Numbers(_) => {}
        }
    }
    if !game.topology.unused.is_empty() {
        text += " Those that are blank in the diagram are unused, and hold 0.";
    }
    if game.contents.pieces > 0 {
        let mut pieces: Vec<String> = (0..game.seats.len()).map(|seat| describe_pieces(game, seat)).collect();
        if game.neutral_kinds > 0 {
            let first = game.owned_kinds() + 1;
            pieces.push(format!("from {first} nobody's ({})", diagram::mark(game, 0, first)));
        }
        text += &format!(" Pieces are 0 for none, {}.", pieces.join(", "));
        if game.has_secrets() {
            text += " That is for seat 0. Any other has its own pieces first, and then those of the seats after it.";
        }
    }
    text
}

/// The numbers of one seat's pieces.
fn describe_pieces(game: &Description, seat: usize) -> String {
    let name = &game.seats[seat];
    let mark = diagram::SEAT_MARKS[seat];
    match game.contents.kinds {
        1 => format!("{} {name} ({mark})", seat + 1),
        kinds => format!(
            "{} to {} {name}'s kinds ({mark}1 to {mark}{kinds})",
            seat * kinds + 1,
            (seat + 1) * kinds
        ),
    }
}

/// The words of a text, in lines that fit a comment.
pub fn wrapped(text: &str) -> Vec<String> {
    let options = Options::new(MAX_LINE_LENGTH).break_words(false).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}
