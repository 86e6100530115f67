//! Turns one row's cells into an event.

use std::{borrow::Cow, path::Path};

use chrono::DateTime;
use throng_content::{Problem, sheets::could_be_thousands};
use throng_wire::MAX_DISTANCE_M;

use crate::{Event, Kind, MAX_NAME_BYTES, OPEN_WORLD, pseudonym};

/// The first four must be there.
pub const COLUMNS: [&str; 11] =
    ["time", "event", "x", "z", "y", "session", "map", "version", "player", "value", "detail"];
pub const REQUIRED: usize = 4;
pub const COLUMNS_HELP: &str =
    "events have the columns `time,event,x,z`, and may have `y,session,map,version`";
const TIME_HELP: &str =
    "write it as in 2030-01-31T18:30:00Z, with its zone, or as seconds since 1970";
const NUMBER_HELP: &str =
    "write metres like `1234.5`: one decimal mark throughout, no thousands separators, no units";
/// The year 5138, and 1973 in milliseconds.
const MAX_TIME_S: f64 = 1e11;
const MAX_DETAIL_BYTES: usize = 200;
const UNKNOWN_VERSION: &str = "imported";

/// In the order of [`COLUMNS`]. One that is left out is empty.
pub type Cells<'a> = [Cow<'a, str>; COLUMNS.len()];
/// A cause, and help.
type Wrong = (String, &'static str);

pub struct Reader {
    salt: [u8; 32],
    /// The last session and the last player, with their pseudonyms.
    last: [(String, i64); 2],
    /// For a point and for a comma: the first number that has it with its line, and whether any has it where no
    /// thousands separator could stand.
    marks: [Option<(String, u64, bool)>; 2],
    pub has_semicolons: bool,
}

fn quoted(text: &str) -> String {
    format!("`{}`", &text[..text.floor_char_boundary(60)])
}

/// RFC 3339, or seconds since 1970. Gives milliseconds.
pub fn parse_time(text: &str) -> Result<i64, String> {
    match text.parse::<f64>().or_else(|_| text.replace(',', ".").parse()) {
        Ok(seconds) if seconds.abs() < MAX_TIME_S => Ok((seconds * 1000.0).round() as i64),
        Ok(_) => Err(format!("{} is too large for seconds; it may be milliseconds", quoted(text))),
        Err(_) => DateTime::parse_from_rfc3339(text)
            .or_else(|_| text.parse())
            .map(|time| time.timestamp_millis())
            .map_err(|_| match format!("{text}Z").parse::<DateTime<chrono::FixedOffset>>() {
                Ok(_) => format!("{} has no time zone", quoted(text)),
                Err(_) => format!("{} is not a time", quoted(text)),
            }),
    }
}

impl Reader {
    pub fn new(salt: [u8; 32]) -> Reader {
        Reader { salt, last: Default::default(), marks: Default::default(), has_semicolons: false }
    }

    /// It leaves the event's kind in `kind`.
    pub fn read(&mut self, line: u64, cells: &Cells, kind: &mut Kind) -> Result<Event, Wrong> {
        if let Some(empty) = cells[..REQUIRED].iter().position(|cell| cell.is_empty()) {
            return Err((
                format!("this row has no `{}`", COLUMNS[empty]),
                "fill it in, or remove the row",
            ));
        }
        let names = [
            (&mut kind.event, 1, ""),
            (&mut kind.map, 6, OPEN_WORLD),
            (&mut kind.version, 7, UNKNOWN_VERSION),
        ];
        for (name, column, usual) in names {
            let text = if cells[column].is_empty() { usual } else { &cells[column] };
            if text.len() > MAX_NAME_BYTES || text.contains(char::is_control) {
                let cause = format!(
                    "`{}` is one line of at most {MAX_NAME_BYTES} bytes, not {}",
                    COLUMNS[column],
                    quoted(text)
                );
                return Err((cause, "look for a quote that is never closed"));
            }
            name.replace_range(.., text);
        }
        kind.event.make_ascii_lowercase();
        let [x, z, y, value] = [2, 3, 4, 9].map(|column| self.number(line, column, &cells[column]));
        let [session, player] =
            [(0, 5), (1, 8)].map(|(which, column)| self.pseudonym(which, &cells[column]));
        let detail = &cells[10][..cells[10].floor_char_boundary(MAX_DETAIL_BYTES)];
        Ok(Event {
            time_ms: parse_time(&cells[0]).map_err(|cause| (cause, TIME_HELP))?,
            x: x?.unwrap_or_default(),
            y: y?,
            z: z?.unwrap_or_default(),
            session,
            player,
            value: value?,
            detail: (!detail.is_empty()).then(|| detail.into()),
        })
    }

    fn pseudonym(&mut self, which: usize, text: &str) -> Option<i64> {
        let (last, known) = &mut self.last[which];
        if !text.is_empty() && last != text {
            last.replace_range(.., text);
            *known = pseudonym(&self.salt, text.as_bytes());
        }
        (!text.is_empty()).then_some(*known)
    }

    fn number(&mut self, line: u64, column: usize, text: &str) -> Result<Option<f64>, Wrong> {
        if text.is_empty() {
            return Ok(None);
        }
        let most = if COLUMNS[column] == "value" { f64::MAX } else { MAX_DISTANCE_M };
        let number =
            text.parse::<f64>().or_else(|_| text.replace(',', ".").replace('−', "-").parse());
        let wrong = || {
            (
                format!(
                    "`{}` must be a number within 16,000 km, not {}",
                    COLUMNS[column],
                    quoted(text)
                ),
                NUMBER_HELP,
            )
        };
        let number = number.ok().filter(|it| it.abs() <= most).ok_or_else(wrong)?;
        for (mark, seen) in ['.', ',']
            .into_iter()
            .zip(&mut self.marks)
            .filter(|(_, it)| !matches!(it, Some((.., true))))
        {
            if let Some((whole, rest)) = text.split_once(mark) {
                seen.get_or_insert_with(|| (text.into(), line, false)).2 |=
                    !could_be_thousands(whole, rest);
            }
        }
        Ok(Some(number))
    }

    /// The numbers hold only if this passes once all are read.
    pub fn finish(&self, path: &Path) -> Result<(), Problem> {
        let unclear = "could have a decimal mark or a thousands separator";
        let ((text, line, _), cause) = match &self.marks {
            [Some(point), Some(comma)] => (
                if point.1 > comma.1 { point } else { comma },
                "has another decimal mark than the numbers before it",
            ),
            [None, Some(comma @ (.., false))] => (comma, unclear),
            // Semicolons come from the countries where points separate thousands.
            [Some(point @ (.., false)), None] if self.has_semicolons => (point, unclear),
            _ => return Ok(()),
        };
        Err(Problem::new(path, format!("{} {cause}", quoted(text)))
            .on_line(*line as usize)
            .with_help(NUMBER_HELP))
    }
}
