//! Reads events from CSV, whatever stands above its header and whatever separates its cells.

use std::{
    borrow::Cow,
    io::{BufRead, Read},
};

use csv::ByteRecord;
use throng_content::{
    Problem,
    sheets::{MAX_TITLE_LINES, SEPARATORS, clean, column_name, reader, width},
};

use super::{
    Intake,
    cells::{COLUMNS, COLUMNS_HELP, REQUIRED},
    text::{Source, decode, unreadable},
};

/// More than a line may have, so only an open quote gets this far.
const MAX_ROW_BYTES: u64 = 2 << 20;
/// It is put after the file, where only a cell whose quote is still open takes it in.
const TAIL: &[u8] = b"\n\r\r\n";

struct Header {
    separator: u8,
    /// Where each of [`COLUMNS`] is.
    places: [Option<usize>; COLUMNS.len()],
    width: usize,
    line: u64,
}

fn cell(bytes: &[u8]) -> Cow<'_, str> {
    match decode(bytes) {
        Cow::Borrowed(text) => clean(text).into(),
        Cow::Owned(text) => clean(&text).to_owned().into(),
    }
}

fn find_header(source: &mut Source, intake: &Intake) -> Result<Header, Problem> {
    let (mut text, mut best) = (Vec::new(), None::<(usize, Header)>);
    for line in 1..=MAX_TITLE_LINES as u64 + 1 {
        text.clear();
        if source.read_until(b'\n', &mut text).map_err(|cause| unreadable(intake.path, &cause))?
            == 0
        {
            break;
        }
        for separator in SEPARATORS.into_iter().filter(|_| !text.trim_ascii().is_empty()) {
            let record =
                reader(&text[..], separator).byte_records().flatten().next().unwrap_or_default();
            let names: Vec<_> = record.iter().map(|it| column_name(&cell(it))).collect();
            let places = COLUMNS.map(|column| names.iter().position(|name| name == column));
            let width = width(&names, separator);
            let (found, header) = (
                places[..REQUIRED].iter().flatten().count(),
                Header { separator, places, width, line },
            );
            let twice = COLUMNS
                .iter()
                .find(|column| names.iter().filter(|name| name == column).count() > 1);
            match (found, twice) {
                (REQUIRED, Some(column)) => {
                    return Err(
                        intake.problem(line, format!("the header has two columns `{column}`"))
                    );
                }
                (REQUIRED, None) => return Ok(header),
                _ if best.as_ref().is_none_or(|best| found > best.0) => {
                    best = Some((found, header))
                }
                _ => {}
            }
        }
    }
    let problem = match best {
        None => Problem::new(intake.path, "the file is empty"),
        Some((0, header)) => intake.problem(header.line, "no row names the columns"),
        Some((_, Header { places, line, .. })) => {
            let missing: Vec<_> =
                (0..REQUIRED).filter(|it| places[*it].is_none()).map(|it| COLUMNS[it]).collect();
            intake.problem(line, format!("the header has no column `{}`", missing.join("` or `")))
        }
    };
    Err(problem.with_help(COLUMNS_HELP))
}

pub fn read(source: &mut Source, intake: &mut Intake) -> Result<(), Problem> {
    let Header { separator, places, width, line: header_line } = find_header(source, intake)?;
    let (mut rows, mut record) =
        (reader(source.take(MAX_ROW_BYTES).chain(TAIL), separator), ByteRecord::new());
    intake.reader.has_semicolons = separator == b';';
    while rows.read_byte_record(&mut record).map_err(|cause| unreadable(intake.path, &cause))? {
        rows.get_mut().get_mut().0.set_limit(MAX_ROW_BYTES);
        let within = record.as_slice().iter().filter(|it| **it == b'\n').count() as u64;
        // The reader is past the row's end, unless that is the file's.
        let ended = rows.position().line() - 1 - within;
        let line = header_line + ended.max(record.position().map_or(1, csv::Position::line));
        if within > 0
            && places[COLUMNS.len() - 1]
                .and_then(|it| record.get(it))
                .is_none_or(|it| !it.contains(&b'\n') || it.ends_with(TAIL))
        {
            return Err(intake.problem(
                line,
                "a quote in this row is never closed, or a cell has several lines",
            ));
        }
        let cells =
            places.map(|place| place.and_then(|it| record.get(it)).map(cell).unwrap_or_default());
        let is_header = (0..REQUIRED).all(|it| cells[it].eq_ignore_ascii_case(COLUMNS[it]));
        let mut filled = record.iter().filter(|it| !it.trim_ascii().is_empty());
        if is_header
            || filled.next().is_none_or(|first| first.starts_with(b"#") && filled.next().is_none())
        {
            continue;
        }
        if record.iter().skip(width).any(|it| !cell(it).is_empty()) {
            let cause = format!("this row has {} cells and the header {width}", record.len());
            return Err(intake
                .problem(line, cause)
                .with_help("name every column, and write numbers with a decimal point"));
        }
        intake.add(line, &cells)?;
    }
    match rows.get_ref().get_ref().0.limit() {
        0 => Err(intake.problem(
            header_line + rows.position().line(),
            "over 2 MiB of empty lines come before this one",
        )),
        _ => Ok(()),
    }
}
