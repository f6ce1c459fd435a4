//! A sheet as columns of numbers, with the time of each row.

use base::names::clip;
use base::text::counted;
use base::{Result, refuse};
use csv::StringRecord;

use super::dates::{self, Search, Timeline};
use super::missing::Markers;
use super::sheet::Sheet;
use super::{Data, numbers};

/// Beyond this size, or its inverse, sums of squared errors leave the range of a float.
const MAX_MAGNITUDE: f64 = 1e100;
/// What a last row begins with when it sums up the others.
const SUMMARY_LABELS: [&str; 6] = ["total", "totals", "grand total", "sum", "average", "mean"];

pub struct Column {
    pub name: String,
    /// NaN where a value is missing.
    pub values: Vec<f64>,
    /// Whether it holds the date or a part of it, as a column of years does.
    pub is_date: bool,
}

pub struct Table {
    /// The target first.
    pub columns: Vec<Column>,
    pub timeline: Timeline,
    /// The value for `data.date` that a recipe must keep, if any. See [`Search::Plain`].
    pub date_to_record: Option<String>,
    /// The line of each row.
    pub lines: Vec<u32>,
    pub warnings: Vec<String>,
}

impl Table {
    pub fn read(text: &str, data: &Data, search: Search) -> Result<Self> {
        let mut sheet = Sheet::read(text, &data.target)?;
        let target = sheet.find(&data.target)?;
        let markers = Markers(&data.missing);
        let mut warnings = Vec::from_iter(remove_notes(&mut sheet, data));

        sheet.columns.iter_mut().for_each(|cells| remove_unit(cells, markers));

        let surveys: Vec<Survey> = sheet.columns.iter().map(|cells| Survey::of(cells, markers)).collect();
        let is_numeric: Vec<bool> = surveys.iter().map(Survey::is_numeric).collect();
        let found = dates::Finder { sheet: &sheet, data, target, is_numeric: &is_numeric }.find(search)?;
        if !is_numeric[target] && surveys[target].others > 0 || found.columns.contains(&target) {
            refuse!(
                "the column `{}` holds text or dates, and only numbers can be forecast; \
                 if the text marks missing values, name it with --missing",
                clip(&sheet.names[target])
            );
        }
        warnings.extend(found.warnings);

        // A column with no name is a row number.
        let others = (0..sheet.names.len()).filter(|&at| at != target && !sheet.names[at].is_empty());
        let (mut inputs, mut texts): (Vec<usize>, Vec<usize>) = others.partition(|&at| is_numeric[at]);
        // So that the order of the columns changes nothing.
        inputs.sort_by_key(|&at| &sheet.names[at]);
        texts.retain(|at| !found.columns.contains(at));

        let file_mark = surveys.iter().filter(|survey| survey.is_numeric()).find_map(|survey| survey.mark);
        let mut columns = Vec::new();
        for at in std::iter::once(target).chain(inputs) {
            let name = sheet.names[at].clone();
            let mark = surveys[at].decimal_mark(file_mark, &sheet, at);
            let values = mark.and_then(|mark| read_numbers(&sheet, at, mark, markers));
            if found.columns.contains(&at) {
                columns.extend(values.ok().map(|values| Column { name, values, is_date: true }));
                continue;
            }
            let mut values = values?;
            warnings.extend(sentinel_warning(&name, &markers.blank_sentinels(&mut values)));
            columns.push(Column { name, values, is_date: false });
        }
        check_not_tiny(&columns[0])?;

        if !texts.is_empty() {
            let names: Vec<&str> = texts.iter().map(|&at| sheet.names[at].as_str()).collect();
            warnings.push(format!("set aside as text: {}", clip(&names.join(", "))));
        }
        // With dates, a row that is left out shows as a gap.
        if sheet.blank_lines > 0 && !matches!(found.timeline, Timeline::Dates(_)) {
            warnings.push(format!(
                "skipped {} between the rows. To mark a missing value, write NA",
                counted(sheet.blank_lines, "blank line")
            ));
        }
        Ok(Self {
            columns,
            timeline: found.timeline,
            date_to_record: found.date_to_record,
            lines: sheet.lines,
            warnings,
        })
    }
}

/// Takes out the rows that are not data, such as units, sources and totals, and says which they were.
fn remove_notes(sheet: &mut Sheet, data: &Data) -> Option<String> {
    let format = data.date_format.as_deref();
    let markers = Markers(&data.missing);
    let count = sheet.lines.len();
    let holds_data = |row| {
        let has_number =
            sheet.row(row).any(|cell| numbers::is_number(cell) || numbers::split_unit(cell).is_some());
        has_number || sheet.row(row).any(|cell| dates::is_date(cell, format))
    };
    let has_data: Vec<bool> = (0..count).map(holds_data).collect();
    let first = has_data.iter().position(|&has_data| has_data)?;
    let last = has_data.iter().rposition(|&has_data| has_data)?;
    let is_dated = sheet.row(first).any(|cell| !numbers::is_number(cell) && dates::is_date(cell, format));

    // Without dates, a row of missing values keeps its place, and a word among the numbers is a mistake.
    let is_note = |row: usize| {
        let has_text = || !sheet.row(row).all(|cell| markers.matches(cell));
        let is_blank_units = || sheet.names.len() > 1 && sheet.row(row).all(|cell| ["", "-"].contains(&cell));
        let is_heading = || row < first && (has_text() || is_blank_units());
        let is_footer = || row > last && has_text();
        !has_data[row] && (is_dated || is_heading() || is_footer())
    };
    let mut is_removed: Vec<bool> = (0..count).map(is_note).collect();
    let is_labelled = |row: usize| {
        SUMMARY_LABELS.contains(&sheet.columns[0][row].trim_end_matches(':').to_lowercase().as_str())
    };
    for row in (first..=last).rev().take_while(|&row| is_labelled(row) || is_total(sheet, row, format)) {
        is_removed[row] = true;
    }

    let lines: Vec<String> = sheet.remove_rows(&is_removed).iter().map(u32::to_string).collect();
    match &lines[..] {
        [] => None,
        [line] => Some(format!("line {line} is skipped, as it is not a row of data")),
        _ => Some(format!("lines {} are skipped, as they are not rows of data", clip(&lines.join(", ")))),
    }
}

/// Whether a row holds the sum of a column above it, and no number or date where the rows are named.
fn is_total(sheet: &Sheet, row: usize, format: Option<&str>) -> bool {
    let label = &sheet.columns[0][row];
    let sums_up = |cells: &StringRecord, mark: char| {
        let above: Vec<f64> = cells.iter().take(row).filter_map(|cell| numbers::parse(cell, mark)).collect();
        let sum: f64 = above.iter().sum();
        // A column that is mostly zeros equals its sum by chance.
        let is_far_out = above.iter().all(|value| 2.0 * value.abs() < sum.abs());
        is_far_out
            && numbers::parse(&cells[row], mark).is_some_and(|total| (total - sum).abs() < 1e-3 * sum.abs())
    };
    !numbers::is_number(label)
        && !dates::is_date(label, format)
        && sheet.columns.iter().any(|cells| sums_up(cells, '.') || sums_up(cells, ','))
}

/// Takes off a unit that all the values of a column have, as in `12.5 mm`.
fn remove_unit(cells: &mut StringRecord, markers: Markers<'_>) {
    let mut values = cells.iter().filter(|cell| !markers.matches(cell));
    let Some(first) = values.next().filter(|cell| !numbers::is_number(cell) && !dates::is_date(cell, None))
    else {
        return;
    };
    let Some((_, unit)) = numbers::split_unit(first) else { return };
    if values.all(|cell| numbers::split_unit(cell).is_some_and(|(_, other)| other == unit)) {
        *cells = cells.iter().map(|cell| cell.strip_suffix(unit).unwrap_or(cell).trim_end()).collect();
    }
}

fn read_numbers(sheet: &Sheet, column: usize, mark: char, markers: Markers<'_>) -> Result<Vec<f64>> {
    let cells = &sheet.columns[column];
    let place = |row: usize| {
        let (cell, name) = (clip(&cells[row]), clip(&sheet.names[column]));
        format!("line {}: `{cell}` in the column `{name}`", sheet.lines[row])
    };
    let mut values = Vec::with_capacity(cells.len());
    for (row, cell) in cells.iter().enumerate() {
        let value = if markers.matches(cell) { Some(f64::NAN) } else { numbers::parse(cell, mark) };
        let Some(value) = value else {
            refuse!(
                "{} is not a number like the others; correct it, or if it marks a missing value, name it with --missing",
                place(row)
            );
        };
        values.push(value);
    }
    markers.blank_given_numbers(&mut values);
    if let Some(row) = values.iter().position(|value| value.abs() >= MAX_MAGNITUDE) {
        refuse!(
            "{} is too large, as the limit is {MAX_MAGNITUDE:e}; use a larger unit, or if it marks a missing value, name it with --missing",
            place(row)
        );
    }
    Ok(values)
}

fn check_not_tiny(target: &Column) -> Result<()> {
    let largest = target.values.iter().map(|value| value.abs()).fold(0.0, f64::max);
    if largest > 0.0 && largest < 1.0 / MAX_MAGNITUDE {
        refuse!(
            "the values of `{}` are too small, as all are under {:e}; use a smaller unit",
            clip(&target.name),
            1.0 / MAX_MAGNITUDE
        );
    }
    Ok(())
}

fn sentinel_warning(column: &str, sentinels: &[f64]) -> Option<String> {
    let spelled: Vec<String> = sentinels.iter().map(f64::to_string).collect();
    (!spelled.is_empty()).then(|| {
        format!(
            "in the column `{}`, {} is taken to mark a missing value. If it is a real one, add --missing none",
            clip(column),
            spelled.join(" or ")
        )
    })
}

/// What a first pass finds in a column.
#[derive(Default)]
struct Survey {
    numbers: usize,
    others: usize,
    /// The decimal mark of the first cell that shows which it is.
    mark: Option<char>,
    /// The first row whose value depends on the decimal mark.
    doubtful_row: Option<usize>,
}

impl Survey {
    fn of(cells: &StringRecord, markers: Markers<'_>) -> Self {
        let mut survey = Self::default();
        for (row, cell) in cells.iter().enumerate().filter(|(_, cell)| !markers.matches(cell)) {
            if !numbers::is_number(cell) {
                survey.others += 1;
                continue;
            }
            survey.numbers += 1;
            if survey.mark.is_none() {
                match (numbers::parse(cell, '.'), numbers::parse(cell, ',')) {
                    (_, None) => survey.mark = Some('.'),
                    (None, _) => survey.mark = Some(','),
                    (one, other) if one != other => _ = survey.doubtful_row.get_or_insert(row),
                    _ => {}
                }
            }
        }
        survey
    }

    fn is_numeric(&self) -> bool {
        self.numbers > self.others
    }

    /// From the column itself, or else from the other columns, or else from the separator.
    fn decimal_mark(&self, file_mark: Option<char>, sheet: &Sheet, column: usize) -> Result<char> {
        match (self.mark.or(file_mark), self.doubtful_row) {
            (Some(mark), _) => Ok(mark),
            (None, Some(row)) if sheet.delimiter != b',' => refuse!(
                "line {}: `{}` may have a decimal mark or a mark for thousands; save the file without marks for thousands, with one more decimal",
                sheet.lines[row],
                clip(&sheet.columns[column][row])
            ),
            (None, _) => Ok('.'),
        }
    }
}
