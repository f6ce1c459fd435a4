//! A table in the order of time, at even steps, and its split into training, validation and test rows.

use std::ops::Range;
use std::path::Path;

use base::text::counted;
use base::{Result, refuse};

use super::table::{Column, Table};
use super::{Data, dates};
use crate::{files, saved};

const FEWEST_ROWS: usize = 40;

pub struct Series {
    /// The target first. An empty cell repeats the last known value, and is NaN before there is one.
    pub columns: Vec<Column>,
    /// The target as it was given.
    pub actual: Vec<f64>,
    /// Days since 1970, or without dates the row's number.
    pub times: Vec<f64>,
    pub is_dated: bool,
    pub step: f64,
    /// How many rows the file has.
    pub rows: usize,
    /// Where the validation rows begin, and the test rows.
    splits: [usize; 2],
    pub warnings: Vec<String>,
}

impl Series {
    /// For breeding, which needs enough rows to split.
    pub fn read_ample(path: &Path, data: &Data) -> Result<Self> {
        Self::read(path, data, FEWEST_ROWS + 2 * (data.lags + data.horizon))
    }

    pub fn read(path: &Path, data: &Data, fewest: usize) -> Result<Self> {
        let text = files::read_text(path, saved::SIZE_LIMIT)?;
        Table::read(&text, data)
            .and_then(|table| Self::new(table, data, fewest))
            .map_err(|error| error.at(path.display()))
    }

    fn new(table: Table, data: &Data, fewest: usize) -> Result<Self> {
        let Table { mut columns, dates, lines, text_columns } = table;
        let (rows, known) = (lines.len(), columns[0].values.iter().filter(|value| !value.is_nan()).count());
        if known < fewest {
            let last = lines.last().copied().unwrap_or(1);
            refuse!(
                "there are too few rows: {known} with a value of the target by line {last}, where {fewest} are needed"
            );
        }
        let is_dated = dates.is_some();
        let given = dates.map_or_else(|| (0..rows).map(|row| row as f64).collect(), |dates| dates.values);
        let mut order: Vec<usize> = (0..rows).collect();
        order.sort_by(|&a, &b| given[a].total_cmp(&given[b]));
        if let Some(pair) = order.windows(2).find(|pair| given[pair[0]] == given[pair[1]]) {
            let date = dates::write(given[pair[0]]);
            refuse!(
                "lines {} and {} are both for {date}; keep one row for each date",
                lines[pair[0]],
                lines[pair[1]]
            );
        }
        let mut splits = [rows * 3 / 5, rows - rows / 5];
        let mut steps: Vec<f64> =
            order.windows(2).take(splits[0].max(1)).map(|pair| given[pair[1]] - given[pair[0]]).collect();
        steps.sort_by(f64::total_cmp);
        let step = steps.get(steps.len().saturating_sub(1) / 2).copied().unwrap_or(1.0);

        // Each row of the series, with the file's row if it has one.
        let (mut slots, mut times, mut missing) =
            (Vec::with_capacity(rows), Vec::<f64>::with_capacity(rows), 0);
        for &row in &order {
            let last = times.last().copied().unwrap_or(given[row]);
            let absent = (((given[row] - last) / step).round() as usize).saturating_sub(1);
            missing += absent as u64;
            // No forecast looks further back than this.
            for back in (1..=absent.min(data.lags + data.horizon)).rev() {
                slots.push(None);
                times.push(given[row] - back as f64 * step);
            }
            slots.push(Some(row));
            times.push(given[row]);
        }
        splits = splits.map(|split| {
            order.get(split).map_or(times.len(), |&row| times.partition_point(|&time| time < given[row]))
        });

        let empty =
            columns.iter().flat_map(|column| &column.values).filter(|value| value.is_nan()).count() as u64;
        let spread = |values: &[f64]| {
            slots.iter().map(|slot| slot.map_or(f64::NAN, |row| values[row])).collect::<Vec<f64>>()
        };
        let actual = spread(&columns[0].values);
        for column in &mut columns {
            column.values = spread(&column.values);
            for row in 1..column.values.len() {
                if column.values[row].is_nan() {
                    column.values[row] = column.values[row - 1];
                }
            }
        }
        let rule = "Each takes the last known value as an input, and none is scored as a target";
        let warnings = [
            (empty > 0).then(|| format!("the file has {}. {rule}", counted(empty, "empty cell"))),
            (missing > 0).then(|| format!("the dates have gaps, of {} in all. {rule}", counted(missing, "row"))),
            (!text_columns.is_empty()).then(|| format!("set aside as text: {}", base::names::clip(&text_columns.join(", ")))),
            (!is_dated).then(|| "no column of dates was found, so the rows are taken to be oldest first. Name one with --date".to_owned()),
        ];
        Ok(Self {
            columns,
            actual,
            times,
            is_dated,
            step,
            rows,
            splits,
            warnings: warnings.into_iter().flatten().collect(),
        })
    }

    pub fn training(&self) -> Range<usize> {
        0..self.splits[0]
    }

    pub fn validation(&self) -> Range<usize> {
        self.splits[0]..self.splits[1]
    }

    pub fn test(&self) -> Range<usize> {
        self.splits[1]..self.times.len()
    }

    /// Rows past the last go on at the same step, or month by month.
    pub fn time(&self, row: usize) -> f64 {
        let last = self.times.len() - 1;
        let (from, ahead) = (self.times[row.min(last)], row.saturating_sub(last) as f64);
        let months = (self.step / 30.44).round();
        let by_months = || {
            let date = jiff::civil::date(1970, 1, 1)
                .checked_add(jiff::Span::new().try_days(from as i64).ok()?)
                .ok()?;
            let later = date.checked_add(jiff::Span::new().try_months((months * ahead) as i64).ok()?).ok()?;
            Some(from + later.duration_since(date).as_hours() as f64 / 24.0)
        };
        let is_monthly =
            ahead > 0.0 && self.is_dated && months >= 1.0 && (self.step / months - 30.44).abs() < 1.0;
        is_monthly.then(by_months).flatten().unwrap_or(from + ahead * self.step)
    }

    pub fn label(&self, row: usize) -> String {
        if self.is_dated { dates::write(self.time(row)) } else { format!("row {}", row + 1) }
    }
}
