//! Turns a table's cells into checked rows, grouped by id.

use std::collections::HashMap;

use csv::StringRecord;
use throng_space::{MAX_DISTANCE_M, MAX_HEIGHT_M, Vec3};

use super::{
    number::{Numbers, PLAIN_HELP},
    table::{COLUMNS, Table},
};
use crate::{Problem, problem::quote, sheets::clean};

/// Leaves room for Unix time in seconds, and turns it down in milliseconds.
const MAX_TIME_S: f64 = 1e11;
const MAX_YAW: f64 = 1e6;

pub(super) struct Row {
    pub t_s: f64,
    pub position: Vec3,
    pub yaw: Option<f64>,
    /// Where it starts in the text.
    pub offset: usize,
}

/// Each id's rows, with the ids in order of appearance.
pub(super) fn read(table: &Table) -> Result<Vec<Vec<Row>>, Problem> {
    let [t, id, x, y, z, yaw] = COLUMNS.map(|name| Column { name, index: table.column(name) });
    let mut numbers = Numbers::default();
    let mut slots: HashMap<String, usize> = HashMap::new();
    let mut spellings: HashMap<String, String> = HashMap::new();
    let mut rows_by_id: Vec<Vec<Row>> = Vec::new();
    table.each_row(|record, offset| {
        let mut cells = Cells { table, record, offset, numbers: &mut numbers };
        let t_s = cells.number(t, MAX_TIME_S)?;
        let (id, id_index) = cells.text(id)?;
        let position = Vec3::new(
            cells.number(x, MAX_DISTANCE_M)?,
            cells.optional_number(y, MAX_HEIGHT_M)?.unwrap_or(0.0),
            cells.number(z, MAX_DISTANCE_M)?,
        );
        let row = Row { t_s, position, yaw: cells.optional_number(yaw, MAX_YAW)?, offset };
        match slots.get(id) {
            Some(&slot) => rows_by_id[slot].push(row),
            None => {
                if let Some(other) = spellings.insert(id.to_lowercase(), id.into()) {
                    let cause = format!("{} and {} may be one id or two", quote(id), quote(&other));
                    let help = "write them alike, or let them differ in more than letter case";
                    return Err(table.problem_in_cell(offset, id_index, cause).with_help(help));
                }
                slots.insert(id.into(), rows_by_id.len());
                rows_by_id.push(vec![row]);
            }
        }
        Ok(())
    })?;
    numbers.check(table)?;
    if rows_by_id.is_empty() {
        return Err(table.problem_with_header("the trace has no rows below its header"));
    }
    Ok(rows_by_id)
}

#[derive(Clone, Copy)]
struct Column {
    name: &'static str,
    index: Option<usize>,
}

struct Cells<'a> {
    table: &'a Table<'a>,
    record: &'a StringRecord,
    offset: usize,
    numbers: &'a mut Numbers,
}

impl<'a> Cells<'a> {
    /// A cell that must be filled, and its index.
    fn text(&self, column: Column) -> Result<(&'a str, usize), Problem> {
        let index = column.index.unwrap_or(usize::MAX);
        match self.record.get(index).map(clean) {
            Some(text) if !text.is_empty() => Ok((text, index)),
            _ => {
                let cause = format!("this row has no `{}`", column.name);
                let problem = self.table.problem_in_cell(self.offset, index, cause);
                Err(problem.with_help("fill the cell in, or remove the row"))
            }
        }
    }

    fn number(&mut self, column: Column, limit: f64) -> Result<f64, Problem> {
        let (text, index) = self.text(column)?;
        let problem = |wanted: &str| {
            let cause = format!("`{}` must be {wanted}, not {}", column.name, quote(text));
            self.table.problem_in_cell(self.offset, index, cause)
        };
        match self.numbers.read(text, self.offset, index) {
            // Adding zero turns −0 into 0, with which it must sort.
            Some(value) if value.abs() <= limit => Ok(value + 0.0),
            Some(_) => Err(problem(&format!("a number from -{limit} to {limit}"))
                .with_help("a trace is in seconds, metres and radians")),
            None => Err(problem("a number").with_help(PLAIN_HELP)),
        }
    }

    /// An empty cell counts as left out, but a row that stops before it was cut short.
    fn optional_number(&mut self, column: Column, limit: f64) -> Result<Option<f64>, Problem> {
        match column.index.map(|index| self.record.get(index).map(clean)) {
            None | Some(Some("")) => Ok(None),
            Some(_) => self.number(column, limit).map(Some),
        }
    }
}
