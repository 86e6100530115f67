//! Reads numbers with a decimal point or a decimal comma, and notices when a file leaves it open
//! which of the two it uses.

use super::table::Table;
use crate::{Problem, problem::quote, sheets::could_be_thousands};

pub(super) const PLAIN_HELP: &str =
    "write numbers like `1234.5`: one decimal mark throughout, no thousands separators, no units";

/// What a file's numbers have shown of points and of commas.
#[derive(Default)]
pub(super) struct Numbers {
    point: Option<Sighting>,
    comma: Option<Sighting>,
}

/// The first number with a mark.
struct Sighting {
    written: String,
    row_offset: usize,
    column: usize,
    /// Some number had the mark where no thousands separator could stand.
    is_decimal: bool,
}

impl Numbers {
    /// The value holds only if [`Numbers::check`] passes once all are read.
    pub fn read(&mut self, written: &str, row_offset: usize, column: usize) -> Option<f64> {
        let respelled = || written.replace(',', ".").replace('−', "-").parse();
        let value = written.parse::<f64>().or_else(|_| respelled()).ok()?;
        for (mark, sighting) in [('.', &mut self.point), (',', &mut self.comma)] {
            if let Some((whole, rest)) = written.split_once(mark) {
                let first =
                    || Sighting { written: written.into(), row_offset, column, is_decimal: false };
                sighting.get_or_insert_with(first).is_decimal |= !could_be_thousands(whole, rest);
            }
        }
        Some(value)
    }

    pub fn check(&self, table: &Table) -> Result<(), Problem> {
        let unclear = "could have a decimal mark or a thousands separator";
        let (culprit, cause) = match (&self.point, &self.comma) {
            (Some(point), Some(comma)) => {
                let trust = |it: &Sighting| (it.is_decimal, std::cmp::Reverse(it.row_offset));
                let (odd, usual) =
                    if trust(point) < trust(comma) { (point, comma) } else { (comma, point) };
                (odd, format!("does not have the decimal mark of {}", quote(&usual.written)))
            }
            (None, Some(comma)) if !comma.is_decimal => (comma, unclear.into()),
            // Semicolons come from the countries where points separate thousands.
            (Some(point), None) if !point.is_decimal && table.separator == b';' => {
                (point, unclear.into())
            }
            _ => return Ok(()),
        };
        let Sighting { written, row_offset, column, .. } = culprit;
        let help = if cause == unclear {
            "remove it if it separates thousands; if it is the decimal mark, add a 0 at the end"
        } else {
            PLAIN_HELP
        };
        let cause = format!("{} {cause}", quote(written));
        Err(table.problem_in_cell(*row_offset, *column, cause).with_help(help))
    }
}
