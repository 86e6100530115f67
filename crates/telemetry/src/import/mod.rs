//! Takes events from CSV and JSON Lines. A file of any size is read in one pass, and is taken whole or not at all.

mod cells;
mod json_lines;
mod table;
mod text;

use std::{
    fs,
    io::BufRead,
    path::{Path, PathBuf},
};

use throng_content::Problem;

pub use self::cells::parse_time;
use self::cells::{Cells, Reader};
use crate::{Archive, Event, Events, Kind, writing::write_file};

/// In one file of the archive. They are in memory until it is written.
const EVENTS_PER_FILE: usize = 1_000_000;
/// Each is a row group. Many more would mean that some column holds other things than it should.
const KINDS_PER_FILE: usize = 5000;

/// The files that are being made of one input.
struct Intake<'a> {
    path: &'a Path,
    folder: &'a Path,
    reader: Reader,
    /// The last row's, so that a row of the same kind makes no text.
    kind: Kind,
    events: Events,
    waiting: usize,
    count: u64,
    written: Vec<PathBuf>,
    progress: &'a mut dyn FnMut(u64),
}

impl Archive {
    /// Says how many events there were. The same file again takes the place of its earlier import.
    pub fn import(&self, path: &Path, progress: &mut dyn FnMut(u64)) -> Result<u64, Problem> {
        let unwritable =
            |cause| Problem::new(self.folder(), format!("cannot write to the folder: {cause}"));
        let mut source = text::open(path)?;
        let reader = Reader::new(self.salt().map_err(unwritable)?);
        let (kind, events, waiting, count, written) = Default::default();
        let mut intake = Intake {
            path,
            folder: self.folder(),
            reader,
            kind,
            events,
            waiting,
            count,
            written,
            progress,
        };
        let start = source.fill_buf().map_err(|cause| text::unreadable(path, &cause))?;
        let outcome = match start.trim_ascii_start() {
            [b'{', ..] => json_lines::read(&mut source, &mut intake),
            [b'[', rest @ ..] if rest.trim_ascii_start().starts_with(b"{") => {
                Err(Problem::new(path, "this is one JSON list")
                    .with_help("write one object on each line, with no `[` or `,`"))
            }
            _ => table::read(&mut source, &mut intake),
        };
        let outcome =
            outcome.and_then(|()| intake.reader.finish(path)).and_then(|()| intake.write());
        let name = source.into_inner().hash();
        for (number, partial) in intake.written.iter().enumerate() {
            let whole = self.folder().join(format!("import-{name}-{number}.parquet"));
            if outcome.is_ok() {
                fs::rename(partial, whole).map_err(unwritable)?
            } else {
                drop(fs::remove_file(partial))
            }
        }
        outcome.map(|()| intake.count)
    }
}

impl Intake<'_> {
    fn problem(&self, line: u64, cause: impl Into<String>) -> Problem {
        Problem::new(self.path, cause).on_line(line as usize)
    }

    fn add(&mut self, line: u64, cells: &Cells) -> Result<(), Problem> {
        let event: Event = self
            .reader
            .read(line, cells, &mut self.kind)
            .map_err(|(cause, help)| self.problem(line, cause).with_help(help))?;
        match self.events.get_mut(&self.kind) {
            Some(events) => events.push(event),
            None => drop(self.events.insert(self.kind.clone(), vec![event])),
        }
        (self.waiting, self.count) = (self.waiting + 1, self.count + 1);
        if self.events.len() > KINDS_PER_FILE {
            let cause = format!(
                "there are more than {KINDS_PER_FILE} combinations of `event`, `map` and `version`"
            );
            return Err(self
                .problem(line, cause)
                .with_help("check that no ids or free text are in those columns"));
        }
        if self.count.is_multiple_of(1 << 16) {
            (self.progress)(self.count);
        }
        if self.waiting == EVENTS_PER_FILE { self.write() } else { Ok(()) }
    }

    fn write(&mut self) -> Result<(), Problem> {
        if std::mem::take(&mut self.waiting) == 0 {
            return Ok(());
        }
        let partial =
            self.folder.join(format!(".import-{}-{}", std::process::id(), self.written.len()));
        self.written.push(partial.clone());
        write_file(&partial, &std::mem::take(&mut self.events))
    }
}
