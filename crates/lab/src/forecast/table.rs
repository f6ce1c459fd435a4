//! A CSV file as columns of numbers, whatever its dialect.

use base::{Error, Result, names, refuse};
use csv::StringRecord;

use super::dates::{self, Order};
use super::{Data, numbers};

/// The header must be among this many first lines.
const MOST_TITLE_LINES: usize = 50;
const MOST_COLUMNS: usize = 1000;
/// Only in a column of such a name is a plain number taken for a date.
const DATE_NAMES: [&str; 4] = ["date", "time", "datetime", "timestamp"];

pub struct Column {
    pub name: String,
    /// NaN where a cell is empty.
    pub values: Vec<f64>,
}

pub struct Table {
    /// The target first.
    pub columns: Vec<Column>,
    pub dates: Option<Column>,
    /// The line of each row.
    pub lines: Vec<u32>,
    pub text_columns: Vec<String>,
}

/// Letter case, stray spaces and underscores do not tell columns apart.
pub fn tidy(name: &str) -> String {
    name.split(|c: char| c.is_whitespace() || c == '_')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
        .to_lowercase()
}

/// Calls `visit` with each row that is not blank and its line, until it says no.
fn each_row(
    text: &str,
    delimiter: u8,
    mut visit: impl FnMut(&StringRecord, u32) -> Result<bool>,
) -> Result<()> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut row, mut counted, mut line) = (StringRecord::new(), 0, 1);
    while reader.read_record(&mut row).map_err(|error| Error::input(error.to_string()))? {
        // The reader's position is before any empty lines that it skipped.
        let start = row.position().map_or(counted, |position| position.byte() as usize);
        let start = text.len() - text[start..].trim_start_matches('\n').len();
        line += text[counted..start].bytes().filter(|&byte| byte == b'\n').count() as u32;
        counted = start;
        if row.iter().any(|cell| !cell.trim().is_empty()) && !visit(&row, line)? {
            break;
        }
    }
    Ok(())
}

struct Header {
    delimiter: u8,
    line: u32,
    names: Vec<String>,
}

/// The widest early row that names the target, or failing that the widest of all.
fn find_header(text: &str, target: &str) -> Result<Header> {
    let (mut best, mut rank) = (None, (false, 0));
    let opening = &text[..text.floor_char_boundary(1 << 20)];
    for delimiter in *b",;\t|" {
        let mut rows = 0..MOST_TITLE_LINES;
        each_row(opening, delimiter, |row, line| {
            let names: Vec<String> = row.iter().map(|name| tidy(name.trim().trim_matches('"'))).collect();
            let found = (names.contains(&tidy(target)), names.iter().filter(|name| !name.is_empty()).count());
            if found > rank {
                (best, rank) = (Some(Header { delimiter, line, names }), found);
            }
            Ok(rows.next().is_some())
        })?;
    }
    best.ok_or_else(|| Error::input("the file is empty"))
}

/// What a first pass finds in a column.
#[derive(Clone, Default)]
struct Survey {
    numbers: usize,
    others: usize,
    dates: usize,
    /// The first line that shows a decimal point, and the first that shows a decimal comma.
    marks: [Option<u32>; 2],
    /// The first cell whose value depends on which it is.
    doubtful: Option<(u32, String)>,
}

impl Survey {
    fn add(&mut self, cell: &str, line: u32) {
        const DATES_TRIED: usize = 20;
        let readings = ['.', ','].map(|mark| numbers::parse(cell, mark));
        if self.numbers + self.others < DATES_TRIED {
            self.dates += usize::from(
                [Order::DayFirst, Order::MonthFirst].iter().any(|&order| dates::parse(cell, order).is_some()),
            );
        }
        match readings {
            [None, None] => return self.others += 1,
            [Some(one), Some(other)] if one != other => {
                _ = self.doubtful.get_or_insert_with(|| (line, cell.to_owned()))
            }
            [Some(_), Some(_)] => {}
            [point, _] => _ = self.marks[usize::from(point.is_none())].get_or_insert(line),
        }
        self.numbers += 1;
    }

    fn is_numeric(&self) -> bool {
        self.numbers > self.others
    }

    fn is_dates(&self) -> bool {
        2 * self.dates > (self.numbers + self.others).min(20)
    }
}

impl Table {
    pub fn read(text: &str, data: &Data) -> Result<Self> {
        let Header { delimiter, line: header_line, names } = find_header(text, &data.target)?;
        let at_header = |error: Error| error.at(format!("line {header_line}"));
        let target = names::find("column", &tidy(&data.target), &names).map_err(at_header)?;
        if names.len() > MOST_COLUMNS {
            refuse!("there are {} columns, over the limit of {MOST_COLUMNS}", names.len());
        }
        if let Some(twice) =
            (0..names.len()).find(|&at| !names[at].is_empty() && names[..at].contains(&names[at]))
        {
            return Err(at_header(Error::input(format!(
                "two columns are called `{}`; rename one",
                names::clip(&names[twice])
            ))));
        }
        let each_data_row = |visit: &mut dyn FnMut(&StringRecord, u32) -> Result<()>| {
            each_row(text, delimiter, |row, line| {
                if line > header_line { visit(row, line).map(|()| true) } else { Ok(true) }
            })
        };

        let mut surveys = vec![Survey::default(); names.len()];
        each_data_row(&mut |row, line| {
            if row.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
                refuse!(
                    "line {line} has {} cells, and the header has {}; put quotes around a cell that holds the separator",
                    row.len(),
                    names.len()
                );
            }
            let cells = surveys.iter_mut().zip(row.iter().map(str::trim));
            cells
                .filter(|(_, cell)| !numbers::is_empty(cell))
                .for_each(|(survey, cell)| survey.add(cell, line));
            Ok(())
        })?;
        let date = match &data.date {
            Some(name) => Some(names::find("column", &tidy(name), &names).map_err(at_header)?),
            None => {
                let dated = || (0..names.len()).filter(|&at| at != target && surveys[at].is_dates());
                dated()
                    .find(|&at| !surveys[at].is_numeric())
                    .or_else(|| dated().find(|&at| DATE_NAMES.contains(&names[at].as_str())))
            }
        };
        if !surveys[target].is_numeric() && surveys[target].others > 0 || date == Some(target) {
            refuse!(
                "the column `{}` holds text or dates, and only numbers can be forecast",
                names::clip(&names[target])
            );
        }
        // A column with no name is a row number.
        let others = (0..names.len()).filter(|&at| at != target && Some(at) != date && !names[at].is_empty());
        let (mut numeric, text_columns): (Vec<usize>, Vec<usize>) =
            others.partition(|&at| surveys[at].is_numeric());
        // So that the order of the columns changes nothing.
        numeric.sort_by_key(|&at| &names[at]);
        let numeric = [vec![target], numeric].concat();
        let marks = numeric
            .iter()
            .map(|&at| decimal_mark(&surveys[at], &surveys, delimiter))
            .collect::<Result<Vec<char>>>()?;

        let column = |&at: &usize| Column { name: names[at].clone(), values: Vec::new() };
        let text_columns = text_columns.into_iter().map(|at| names[at].clone()).collect();
        let mut table = Self {
            columns: numeric.iter().map(column).collect(),
            dates: None,
            lines: Vec::new(),
            text_columns,
        };
        let mut readings = DateReadings::new(data.dates);
        each_data_row(&mut |row, line| {
            let cell = |at: usize| row.get(at).unwrap_or_default().trim();
            date.map(|at| readings.add(cell(at), line)).transpose()?;
            for ((column, &at), &mark) in table.columns.iter_mut().zip(&numeric).zip(&marks) {
                let Some(value) =
                    numbers::parse(cell(at), mark).or(numbers::is_empty(cell(at)).then_some(f64::NAN))
                else {
                    let (cell, name) = (names::clip(cell(at)), names::clip(&column.name));
                    refuse!(
                        "line {line}: `{cell}` in the column `{name}` is not a number like the others; correct it, or leave the cell empty"
                    );
                };
                column.values.push(value);
            }
            table.lines.push(line);
            Ok(())
        })?;
        table.dates =
            date.map(|at| readings.finish().map(|values| Column { values, ..column(&at) })).transpose()?;
        Ok(table)
    }
}

/// From the column itself, or else from the other columns, or else from the separator.
fn decimal_mark(own: &Survey, all: &[Survey], delimiter: u8) -> Result<char> {
    let shown = |survey: &Survey| match survey.marks {
        [Some(point), Some(comma)] => Some(if point < comma { '.' } else { ',' }),
        [point, comma] => point.map(|_| '.').or(comma.map(|_| ',')),
    };
    match (
        shown(own).or_else(|| all.iter().filter(|survey| survey.is_numeric()).find_map(shown)),
        &own.doubtful,
    ) {
        (Some(mark), _) => Ok(mark),
        (None, Some((line, cell))) if delimiter != b',' => {
            refuse!(
                "line {line}: `{}` may have a decimal mark or a mark for thousands; save the file without marks for thousands, with one more decimal",
                names::clip(cell)
            )
        }
        (None, _) => Ok('.'),
    }
}

/// A column of dates read day first and month first, until one of the two fails.
struct DateReadings {
    readings: Vec<(Order, Vec<f64>)>,
    first_difference: Option<(u32, String)>,
}

impl DateReadings {
    fn new(order: Option<Order>) -> Self {
        let orders = order.map_or(vec![Order::DayFirst, Order::MonthFirst], |order| vec![order]);
        Self {
            readings: orders.into_iter().map(|order| (order, Vec::new())).collect(),
            first_difference: None,
        }
    }

    fn add(&mut self, cell: &str, line: u32) -> Result<()> {
        self.readings
            .retain_mut(|(order, days)| dates::parse(cell, *order).map(|day| days.push(day)).is_some());
        match &self.readings[..] {
            [] if cell.is_empty() => refuse!("line {line} has no date; fill it in, or remove the row"),
            [] => refuse!(
                "line {line}: `{}` is not a date like the others; write it as 2015-03-04, or remove the row",
                names::clip(cell)
            ),
            [(_, one), (_, other)] if one.last() != other.last() => {
                _ = self.first_difference.get_or_insert_with(|| (line, cell.to_owned()))
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<f64>> {
        if let (2, Some((line, cell))) = (self.readings.len(), self.first_difference) {
            refuse!(
                "line {line}: the date `{}` is ambiguous, and so are all the others; add --dates day-first or --dates month-first",
                names::clip(&cell)
            );
        }
        Ok(self.readings.swap_remove(0).1)
    }
}
