//! Backups: gzipped JSON Lines, with a header, a line for each record, and their count at the end.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write as _};

use flate2::{Compression, read::MultiGzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use throng_wire::saved::{FORMAT, Key, Record, Table, Write};

use crate::{Error, Store, format_record};

const MAX_LINE_BYTES: u64 = 64 << 20;
const RECORDS_PER_WRITE: usize = 5000;
/// A store in which none of these has a record has never been played in.
const SIGNS_OF_LIFE: [Table; 4] =
    [Table::Accounts, Table::Entities, Table::Counters, Table::Totals];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    ThrongBackup { format: i64 },
    Record(Table, Key, i64, i64, String),
    End { records: u64 },
}

#[derive(Debug, thiserror::Error)]
pub enum RestoreError {
    #[error("this is not a Throng backup")]
    Foreign,
    #[error("the backup is in format {0}, from a newer Throng; this one reads {FORMAT}")]
    Newer(i64),
    #[error("the backup is damaged at its line {0}: {1}")]
    Damaged(u64, String),
    #[error("the store already holds a world\nhelp: add --replace to destroy that one")]
    Occupied,
    #[error(transparent)]
    Store(#[from] Error),
}

/// Gives how many records it wrote. `progress` hears of each.
pub fn back_up(
    store: &mut dyn Store,
    out: impl io::Write,
    mut progress: impl FnMut(),
) -> Result<u64, Error> {
    let (mut out, mut records) = (BufWriter::new(GzEncoder::new(out, Compression::fast())), 0);
    let mut put = |line: Line| {
        serde_json::to_writer(&mut out, &line).map_err(io::Error::from)?;
        out.write_all(b"\n")
    };
    put(Line::ThrongBackup { format: FORMAT })?;
    let lasting: Vec<_> =
        Table::ALL.iter().copied().filter(|it| !Table::FLEETING.contains(it)).collect();
    store.scan(&lasting, &mut |table, Record { key, group, rank, body }| {
        records += 1;
        progress();
        Ok(put(Line::Record(table, key, group, rank, body))?)
    })?;
    put(Line::End { records })?;
    out.into_inner().map_err(|error| error.into_error())?.finish()?;
    Ok(records)
}

/// Puts a backup in the place of all that the store holds, or changes nothing.
pub fn restore(
    store: &mut dyn Store,
    file: impl Read,
    replaces: bool,
    mut progress: impl FnMut(),
) -> Result<u64, RestoreError> {
    let mut file = open(file)?;
    store.lock()?;
    if !replaces && is_occupied(store)? {
        return Err(RestoreError::Occupied);
    }
    let mut count = 0;
    store.transact(&[], |store| {
        let mut writes: Vec<_> = Table::ALL.iter().copied().map(Write::Clear).collect();
        writes.push(format_record());
        loop {
            let damaged = |cause: String| RestoreError::Damaged(count + 2, cause);
            match next_line(&mut file).map_err(damaged)? {
                Line::Record(table, key, group, rank, body)
                    if table.is_named() == matches!(key, Key::Name(_)) =>
                {
                    writes.push(Write::Put(table, Record { key, group, rank, body }))
                }
                // The checksum is read with the end of the file.
                Line::End { records } if records == count => match file.fill_buf() {
                    Ok([]) => return Ok(store.write(&writes)?),
                    Ok(_) => return Err(damaged("something follows its end".into())),
                    Err(error) => return Err(damaged(error.to_string())),
                },
                _ => return Err(damaged("records are missing or out of place".into())),
            }
            count += 1;
            progress();
            if writes.len() >= RECORDS_PER_WRITE {
                store.write(&std::mem::take(&mut writes))?;
            }
        }
    })?;
    Ok(count)
}

/// Whether a file is empty or a backup, so that writing one over it loses nothing else.
pub fn may_replace(file: std::fs::File) -> bool {
    file.metadata().is_ok_and(|it| it.len() == 0) || open(file).is_ok()
}

/// Reads the header.
fn open<'a>(file: impl Read + 'a) -> Result<Box<dyn BufRead + 'a>, RestoreError> {
    let mut file = BufReader::new(file);
    // A browser may have unpacked it on the way.
    let is_packed = file.fill_buf().map_err(|_| RestoreError::Foreign)?.starts_with(&[0x1f, 0x8b]);
    let mut file: Box<dyn BufRead> = if is_packed {
        Box::new(BufReader::new(MultiGzDecoder::new(file)))
    } else {
        Box::new(file)
    };
    match next_line(&mut file) {
        Ok(Line::ThrongBackup { format: ..=FORMAT }) => Ok(file),
        Ok(Line::ThrongBackup { format }) => Err(RestoreError::Newer(format)),
        _ => Err(RestoreError::Foreign),
    }
}

fn next_line(file: &mut impl BufRead) -> Result<Line, String> {
    let mut text = Vec::new();
    match file.take(MAX_LINE_BYTES).read_until(b'\n', &mut text) {
        Ok(0) => Err("it is cut short".into()),
        Ok(read) if read as u64 == MAX_LINE_BYTES && !text.ends_with(b"\n") => {
            Err(format!("a line is over the limit of {} MiB", MAX_LINE_BYTES >> 20))
        }
        Ok(_) => serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text))
            .map_err(|error| error.to_string()),
        Err(error) => Err(error.to_string()),
    }
}

pub fn is_occupied(store: &mut dyn Store) -> Result<bool, Error> {
    // The first record ends the scan.
    match store.scan(&SIGNS_OF_LIFE, &mut |_, _| Err(Error::Conflict(None))) {
        Err(Error::Conflict(_)) => Ok(true),
        outcome => outcome.map(|()| false),
    }
}
