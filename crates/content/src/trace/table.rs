//! Finds the table in a CSV file, whatever stands above it and whatever separates its cells.

use std::path::Path;

use csv::StringRecord;

use crate::{
    Problem,
    sheets::{MAX_TITLE_LINES, SEPARATORS, clean, column_name, reader, width},
};

pub(super) const COLUMNS: [&str; 6] = ["t", "id", "x", "y", "z", "yaw"];
const REQUIRED: [&str; 4] = ["t", "id", "x", "z"];
/// A cell costs far more memory than the one byte that an empty one takes in the file.
const MAX_LINE_BYTES: usize = 1 << 20;
const UNITS: [&str; 8] = ["-", "s", "seconds", "m", "metres", "meters", "rad", "radians"];
const HEADER_HELP: &str = "a trace has a header row `t,id,x,y,z,yaw`; `y` and `yaw` are optional";

pub(super) struct Table<'a> {
    path: &'a Path,
    pub text: &'a str,
    pub separator: u8,
    /// In lower case, with no padding.
    names: Vec<String>,
    header_offset: usize,
    body_offset: usize,
}

impl<'a> Table<'a> {
    pub fn find(path: &'a Path, text: &'a str) -> Result<Table<'a>, Problem> {
        let mut best: Option<Table> = None;
        let lines = text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some((*end - line.len(), line))
        });
        if let Some((start, _)) = lines.clone().find(|(_, line)| line.len() > MAX_LINE_BYTES) {
            return Err(Problem::new(path, "this line is over the limit of 1 MiB").at(text, start));
        }
        for (start, line) in lines.filter(|(_, l)| !l.trim().is_empty()).take(MAX_TITLE_LINES + 1) {
            for separator in SEPARATORS {
                let record = reader(line.as_bytes(), separator)
                    .records()
                    .flatten()
                    .next()
                    .unwrap_or_default();
                let names = record.iter().map(column_name).collect();
                let (header_offset, body_offset) = (start, start + line.len());
                let table = Table { path, text, separator, names, header_offset, body_offset };
                let missing = table.missing().len();
                if missing == 0 {
                    return table.with_no_repeated_column();
                }
                if best.as_ref().is_none_or(|best| missing < best.missing().len()) {
                    best = Some(table);
                }
            }
        }
        let problem = match best {
            None => Problem::new(path, "the file is empty"),
            Some(table) if table.missing() == REQUIRED => {
                table.problem(table.header_offset, "no row names the columns".into())
            }
            Some(table) => {
                let cause =
                    format!("the header has no column `{}`", table.missing().join("` or `"));
                table.problem(table.header_offset, cause)
            }
        };
        Err(problem.with_help(HEADER_HELP))
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|its| its == name)
    }

    /// Calls `visit` with each row of data and its offset in the text.
    pub fn each_row(
        &self,
        mut visit: impl FnMut(&StringRecord, usize) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let mut reader = reader(&self.text.as_bytes()[self.body_offset..], self.separator);
        let mut record = StringRecord::new();
        let mut start = self.body_offset;
        let width = width(&self.names, self.separator);
        while reader.read_record(&mut record).map_err(|e| self.problem(start, e.to_string()))? {
            let end = self.body_offset + reader.position().byte() as usize;
            let written = self.text.get(start..end).unwrap_or_default().trim_start_matches('\n');
            let offset = end - written.len();
            start = end;
            // Such a quote would swallow the rows after it.
            if record.as_slice().contains('\n') && written.matches('"').count() % 2 == 1 {
                return Err(self.problem(offset, "a quote in this row is never closed".into()));
            }
            if self.holds_no_data(&record) {
                continue;
            }
            if record.iter().skip(width).any(|cell| !clean(cell).is_empty()) {
                let cause = format!("this row has {} cells and the header {width}", record.len());
                return Err(self.problem(offset, cause).with_help(
                    "name every column, and write numbers with a decimal point and no thousands \
                     separators",
                ));
            }
            visit(&record, offset)?;
        }
        Ok(())
    }

    pub fn problem(&self, offset: usize, cause: String) -> Problem {
        Problem::new(self.path, cause).at(self.text, offset)
    }

    pub fn problem_with_header(&self, cause: &str) -> Problem {
        self.problem(self.header_offset, cause.into())
    }

    pub fn problem_in_cell(&self, row_offset: usize, column: usize, cause: String) -> Problem {
        let (mut passed, mut quoted) = (0, false);
        let before = self.text.bytes().skip(row_offset).take_while(|&byte| {
            let arrived = passed == column || (byte == b'\n' && !quoted);
            quoted ^= byte == b'"';
            passed += usize::from(byte == self.separator && !quoted);
            !arrived
        });
        self.problem(row_offset + before.count(), cause)
    }

    /// An empty row, a comment, the right units, or the header again where files were joined.
    fn holds_no_data(&self, record: &StringRecord) -> bool {
        let mut filled = record.iter().map(clean).filter(|cell| !cell.is_empty());
        let Some(first) = filled.next() else { return true };
        let is_header = || {
            record.iter().zip(&self.names).all(|(cell, name)| column_name(cell) == *name)
                && record.len() == self.names.len()
        };
        let is_unit = |cell: &str| UNITS.contains(&cell.trim_matches(['(', ')', '[', ']']));
        (first.starts_with('#') && filled.next().is_none())
            || (is_unit(first) && filled.all(is_unit))
            || is_header()
    }

    fn missing(&self) -> Vec<&'static str> {
        REQUIRED.into_iter().filter(|name| self.column(name).is_none()).collect()
    }

    fn with_no_repeated_column(self) -> Result<Table<'a>, Problem> {
        let is_repeated = |name: &&str| self.names.iter().filter(|its| its == name).count() > 1;
        match COLUMNS.into_iter().find(is_repeated) {
            Some(name) => Err(self
                .problem_with_header(&format!("the header has two columns `{name}`"))
                .with_help("rename or remove one of them")),
            None => Ok(self),
        }
    }
}
