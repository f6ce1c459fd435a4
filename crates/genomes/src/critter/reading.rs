//! A traced scorer as a formula over squares, for a person to read.

use std::collections::HashMap;

use base::text::{counted, grouped};
use games::Description;

use super::formula::{Formula, Operator, Term, TermId};
use super::program::Critter;
use super::rules::Board;
use super::sight::Fact;

/// A part longer than this gets a name and a line of its own.
const MAX_PART_LENGTH: usize = 70;
/// A sum is broken into lines of about this length.
const LINE_LENGTH: usize = 100;

/// How tightly text binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Sum,
    Product,
    Atom,
}

struct Writer<'a> {
    formula: &'a Formula,
    name_of_place: &'a dyn Fn(usize) -> String,
    /// Outside a game there is no move, and every fact about it is 0.
    has_facts: bool,
    uses: Vec<usize>,
    /// The parts that have names, and a line for each.
    names: HashMap<TermId, String>,
    definitions: Vec<String>,
}

impl Writer<'_> {
    /// The lines that define `subject` as a term, and then the parts that it names.
    fn lines(
        formula: &Formula,
        root: TermId,
        subject: &str,
        name_of_place: &dyn Fn(usize) -> String,
        has_facts: bool,
    ) -> String {
        let uses = formula.uses(&[root]);
        let mut writer = Writer {
            formula,
            name_of_place,
            has_facts,
            uses,
            names: HashMap::new(),
            definitions: Vec::new(),
        };
        let mut text = String::new();
        let mut line = subject.to_owned();
        for addend in writer.addends(root) {
            if line.len() + addend.len() > LINE_LENGTH && line.len() > subject.len() {
                text += &format!("{line}\n");
                line = "   ".to_owned();
            }
            line += &addend;
        }
        text += &line;
        for definition in &writer.definitions {
            text += &format!("\n  where {definition}");
        }
        text
    }

    /// Adds `times` a term to a sum, with like terms collected. `None` stands for the number 1.
    fn collect(&self, id: TermId, times: i128, is_root: bool, sum: &mut Vec<(Option<TermId>, i128)>) {
        let constant = |id| self.formula.constant(id).map(i128::from);
        // A part that is used twice stays whole, and so does one whose factor has grown beyond reading.
        let may_open = (is_root || self.uses[id] == 1) && times.abs() < 1 << 40;
        let (part, times) = match self.formula.term(id) {
            Term::Number(number) => (None, times * i128::from(number)),
            Term::Fact(_) if !self.has_facts => (None, 0),
            Term::Binary(operator @ (Operator::Add | Operator::Subtract), left, right) if may_open => {
                self.collect(left, times, false, sum);
                return self.collect(
                    right,
                    if operator == Operator::Add { times } else { -times },
                    false,
                    sum,
                );
            }
            Term::Binary(Operator::Multiply, left, right) if may_open => {
                match (constant(left), constant(right)) {
                    (Some(factor), _) => return self.collect(right, times * factor, false, sum),
                    (_, Some(factor)) => return self.collect(left, times * factor, false, sum),
                    _ => (Some(id), times),
                }
            }
            _ => (Some(id), times),
        };
        match sum.iter_mut().find(|(known, _)| *known == part) {
            Some((_, total)) => *total += times,
            None => sum.push((part, times)),
        }
    }

    /// A term as a sum, the largest factors first. Each addend but the first begins with its sign.
    fn addends(&mut self, id: TermId) -> Vec<String> {
        let mut sum = Vec::new();
        self.collect(id, 1, true, &mut sum);
        sum.retain(|&(_, times)| times != 0);
        sum.sort_by_key(|&(part, times)| (part.is_none(), -times.abs()));
        let mut addends = Vec::new();
        for (part, times) in sum {
            let sign = match (addends.is_empty(), times < 0) {
                (true, true) => "-",
                (true, false) => "",
                (false, true) => " - ",
                (false, false) => " + ",
            };
            let size = times.abs();
            addends.push(match part {
                None => format!("{sign}{size}"),
                Some(part) if part == id => self.operation(id).0,
                Some(part) if size == 1 => format!("{sign}{}", self.operand(part, Binding::Product)),
                Some(part) => {
                    // A quotient is rounded, so a factor must not seem to be part of it.
                    let is_product = matches!(self.formula.term(part), Term::Binary(Operator::Multiply, ..));
                    let binding = if is_product { Binding::Product } else { Binding::Atom };
                    format!("{sign}{size}*{}", self.operand(part, binding))
                }
            });
        }
        if addends.is_empty() { vec!["0".to_owned()] } else { addends }
    }

    /// A term that is not a sum or a multiple.
    fn operation(&mut self, id: TermId) -> (String, Binding) {
        match self.formula.term(id) {
            Term::Place(place) => ((self.name_of_place)(place), Binding::Atom),
            Term::Fact(fact) => (fact.name().to_owned(), Binding::Atom),
            Term::Not(operand) => (format!("[{} = 0]", self.operand(operand, Binding::Sum)), Binding::Atom),
            Term::Binary(Operator::Greater, left, right) => {
                let [left, right] = [left, right].map(|side| self.operand(side, Binding::Sum));
                (format!("[{left} > {right}]"), Binding::Atom)
            }
            Term::Binary(Operator::Multiply, left, right) => {
                let [left, right] = [left, right].map(|side| {
                    let is_product = matches!(self.formula.term(side), Term::Binary(Operator::Multiply, ..));
                    self.operand(side, if is_product { Binding::Product } else { Binding::Atom })
                });
                (format!("{left}*{right}"), Binding::Product)
            }
            Term::Binary(operator, left, right) => {
                let [left, right] = [left, right].map(|side| self.operand(side, Binding::Atom));
                (
                    format!("{left}{}{right}", if operator == Operator::Divide { '/' } else { '%' }),
                    Binding::Product,
                )
            }
            Term::Choice(test, then, otherwise) => {
                let [test, then, otherwise] =
                    [test, then, otherwise].map(|part| self.operand(part, Binding::Sum));
                (format!("if({test}, {then}, {otherwise})"), Binding::Atom)
            }
            Term::Number(_) | Term::Overflows(..) => {
                unreachable!("numbers are addends, and overflows are not shown")
            }
        }
    }

    /// A term within another: its name if it has one, and in brackets if it binds less tightly than `binding`.
    fn operand(&mut self, id: TermId, binding: Binding) -> String {
        if let Some(name) = self.names.get(&id) {
            return name.clone();
        }
        let mut sum = Vec::new();
        self.collect(id, 1, true, &mut sum);
        let (text, binds) = match sum[..] {
            [(Some(part), 1)] if part == id => self.operation(id),
            [(None, number)] if number >= 0 => (number.to_string(), Binding::Atom),
            _ => (self.addends(id).concat(), Binding::Sum),
        };
        if text.len() > MAX_PART_LENGTH || self.uses[id] > 1 && text.len() > MAX_PART_LENGTH / 4 {
            let name = format!("T{}", self.definitions.len() + 1);
            self.definitions.push(format!("{name} = {text}"));
            self.names.insert(id, name.clone());
            return name;
        }
        if binds < binding { format!("({text})") } else { text }
    }
}

const NOTATION: &str =
    "[a > b] and [a = 0] are 1 or 0. / and % are of whole numbers, and give 0 for a divisor of 0.";

/// The formula of a critter that finds a problem's inputs in its view.
pub fn answer_formula(critter: &Critter, game: &Description) -> Option<String> {
    let trace = critter.trace().filter(|_| critter.rules.has_move_views())?;
    let name =
        |place: usize| game.features.get(place).map_or_else(String::new, |feature| feature.name.clone());
    let mut text = Writer::lines(&trace.formula, trace.outcome.usual_score, "", &name, false);
    text += &format!("\n{NOTATION}");
    if critter.rules.scale > 1 {
        let scale = critter.rules.scale;
        text += &format!(
            " Each input is first multiplied by {scale} and rounded, and the result is divided by {scale}."
        );
    }
    Some(text)
}

/// Paragraphs on the formula by which a critter scores moves. They are empty if it has none.
pub fn describe(critter: &Critter, game: &Description) -> String {
    let Some(trace) = critter.trace() else { return String::new() };
    let (formula, outcome) = (&trace.formula, trace.outcome);
    let window = critter.rules.window as isize;
    let name = |place: usize| {
        let width = critter.world.view_width;
        let offset = |along: usize| along as isize - window;
        match window {
            0 => game.cells[place].clone(),
            _ => format!("at({},{})", offset(place % width), offset(place / width)),
        }
    };
    let lines = Writer::lines(formula, outcome.usual_score, "score = ", &name, true);
    let live: Vec<Term> = formula.live(outcome.usual_score).map(|(_, term)| term).collect();
    let squares = live.iter().filter(|term| matches!(term, Term::Place(_))).count();
    let tokens = match formula.range(outcome.tokens_spent).map(|tokens| grouped(tokens as u64)) {
        [least, most] if least == most => least,
        [least, most] => format!("{least} to {most}"),
    };
    let mut notes = Vec::new();
    if squares > 0 {
        notes.push(describe_view(critter, game));
    }
    if live.iter().any(|term| matches!(term, Term::Fact(Fact::Place(_)))) {
        let place = if critter.world.is_grid { "distances from the nearest edges" } else { "row and column" };
        notes.push(format!("X and Y are the move's {place}. For a move without a cell, Y is its number."));
    }
    notes.push(NOTATION.to_owned());
    if outcome.score != outcome.usual_score {
        notes.push("A run that overflows 32 bits stops there, and has another score.".to_owned());
    }
    let cells = counted(squares as u64, "cell");
    format!(
        "\nIts score is a formula over {cells}, which costs {tokens} tokens:\n\n{lines}\n\n{}\n",
        notes.join("\n")
    )
}

fn describe_view(critter: &Critter, game: &Description) -> String {
    let (rules, world) = (&critter.rules, &critter.world);
    let mut text =
        format!("It sees the board {} the move", if rules.after_move { "after" } else { "before" });
    if rules.turned && game.symmetries.len() > 1 {
        let places = (0..world.cells).filter(|&cell| world.views.turned_cell(cell) == cell);
        let names: Vec<&str> = places.map(|cell| game.cells[cell].as_str()).collect();
        text += &format!(", turned so that the move is on one of {}", names.join(" "));
    }
    text += ".";
    if rules.window > 0 {
        let off_board = world.off_board;
        text += &format!(
            "\nat(x,y) is x to the right of the move and y below it. Beyond the board it is {off_board}."
        );
    }
    if world.pieces > 0 {
        text += match rules.board {
            Board::Relative if world.kinds > 1 => {
                "\nIts own kinds of piece count from 1 up, the next seat's from -1 down, and an empty cell is 0."
            }
            Board::Relative => "\nIts own piece is 1, the next seat's -1, and an empty cell 0.",
            Board::Classic => "\nAn empty cell is 46, the first seat's piece 120, and the second's 111.",
        };
    }
    text
}
