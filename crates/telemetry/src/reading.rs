//! Reads a file's row groups, a piece of a few columns at a time.

use std::{fs::File, path::Path};

use parquet::{
    column::reader::ColumnReaderImpl,
    data_type::{ByteArrayType, DataType, DoubleType, Int64Type},
    errors::{ParquetError, Result as Outcome},
    file::{
        metadata::RowGroupMetaData,
        reader::{FileReader, RowGroupReader, SerializedFileReader},
        statistics::Statistics,
    },
};
use throng_wire::content::Bounds;

use crate::{
    Event, Filter, Kind,
    writing::{FORMAT, FORMAT_KEY},
};

/// So many rows stay in the processor's cache.
const PIECE_ROWS: usize = 16_384;

pub const TIME: usize = 0;
const EVENT: usize = 1;
pub const X: usize = 2;
const Y: usize = 3;
pub const Z: usize = 4;
pub const SESSION: usize = 5;
const PLAYER: usize = 6;
const MAP: usize = 7;
const VERSION: usize = 8;
pub const VALUE: usize = 9;
const DETAIL: usize = 10;

/// One row group, as its statistics describe it.
pub struct Group<'a> {
    pub kind: Kind,
    pub rows: usize,
    pub span_ms: [i64; 2],
    pub bounds: Bounds,
    file: &'a SerializedFileReader<File>,
    index: usize,
}

pub struct Column<T: DataType> {
    reader: ColumnReaderImpl<T>,
    levels: Vec<i16>,
    /// Those of the last piece that are not null.
    pub values: Vec<T::T>,
    rows: usize,
}

fn strange(what: &str) -> ParquetError {
    ParquetError::General(what.into())
}

/// Gives `visit` each row group that may have something for a filter.
pub fn visit_groups(
    path: &Path,
    filter: &Filter,
    visit: &mut dyn FnMut(&Group) -> Outcome<()>,
) -> Outcome<()> {
    let file = SerializedFileReader::new(File::open(path)?)?;
    let pairs = file.metadata().file_metadata().key_value_metadata().into_iter().flatten();
    match pairs
        .filter(|it| it.key == FORMAT_KEY)
        .find_map(|it| it.value.as_ref()?.parse::<u32>().ok())
    {
        Some(..=FORMAT) => {}
        Some(_) => return Err(strange("a newer Throng wrote it")),
        None => return Err(strange("Throng did not write it")),
    }
    for (index, metadata) in file.metadata().row_groups().iter().enumerate() {
        let group = Group::of(&file, index, metadata)
            .ok_or_else(|| strange("a row group has no statistics"))?;
        let span = filter.span_ms();
        if filter.takes(&group.kind)
            && group.span_ms[0] <= *span.end()
            && group.span_ms[1] >= *span.start()
        {
            visit(&group)?;
        }
    }
    Ok(())
}

impl<'a> Group<'a> {
    fn of(
        file: &'a SerializedFileReader<File>,
        index: usize,
        metadata: &RowGroupMetaData,
    ) -> Option<Group<'a>> {
        let statistics = |column: usize| metadata.columns().get(column)?.statistics();
        let text =
            |column| Some(std::str::from_utf8(statistics(column)?.min_bytes_opt()?).ok()?.into());
        let (Statistics::Int64(time), Statistics::Double(x), Statistics::Double(z)) =
            (statistics(TIME)?, statistics(X)?, statistics(Z)?)
        else {
            return None;
        };
        Some(Group {
            kind: Kind { event: text(EVENT)?, map: text(MAP)?, version: text(VERSION)? },
            rows: usize::try_from(metadata.num_rows())
                .ok()
                .filter(|_| metadata.num_columns() > DETAIL)?,
            span_ms: [*time.min_opt()?, *time.max_opt()?],
            bounds: Bounds([*x.min_opt()?, *z.min_opt()?, *x.max_opt()?, *z.max_opt()?]),
            file,
            index,
        })
    }

    /// Whether a filter's times take in all of it.
    pub fn is_within(&self, filter: &Filter) -> bool {
        self.span_ms.iter().all(|time| filter.span_ms().contains(time))
    }

    /// Whether a column has anything but nulls.
    pub fn has(&self, column: usize) -> bool {
        let statistics = self.file.metadata().row_group(self.index).column(column).statistics();
        statistics.and_then(Statistics::null_count_opt) != Some(self.rows as u64)
    }

    pub fn column<T: DataType>(&self, column: usize) -> Outcome<Column<T>> {
        let group: Box<dyn RowGroupReader> = self.file.get_row_group(self.index)?;
        let reader = T::get_column_reader(group.get_column_reader(column)?);
        let reader = reader.ok_or_else(|| strange("a column is of another type"))?;
        Ok(Column { reader, levels: Vec::new(), values: Vec::new(), rows: 0 })
    }

    /// Its times, unless a filter has no need of them.
    pub fn times(&self, filter: &Filter) -> Outcome<Option<Column<Int64Type>>> {
        (!self.is_within(filter)).then(|| self.column(TIME)).transpose()
    }

    /// Every column of the rows within a filter's times. It is the slow way.
    pub fn each_event(&self, filter: &Filter, mut visit: impl FnMut(Event)) -> Outcome<()> {
        let [time, session, player] =
            [TIME, SESSION, PLAYER].map(|it| self.column::<Int64Type>(it));
        let [x, y, z, value] = [X, Y, Z, VALUE].map(|it| self.column::<DoubleType>(it));
        let (mut whole, mut real) = ([time?, session?, player?], [x?, y?, z?, value?]);
        let (mut detail, span) = (self.column::<ByteArrayType>(DETAIL)?, filter.span_ms());
        while detail.advance()? {
            whole.iter_mut().try_for_each(|it| it.advance().map(drop))?;
            real.iter_mut().try_for_each(|it| it.advance().map(drop))?;
            let [mut time, mut session, mut player] =
                whole.each_ref().map(|it| it.cells().map(|it| it.copied()));
            let [mut x, mut y, mut z, mut value] =
                real.each_ref().map(|it| it.cells().map(|it| it.copied()));
            for detail in detail.cells() {
                let event = Event {
                    time_ms: time.next().flatten().unwrap_or_default(),
                    x: x.next().flatten().unwrap_or_default(),
                    y: y.next().flatten(),
                    z: z.next().flatten().unwrap_or_default(),
                    session: session.next().flatten(),
                    player: player.next().flatten(),
                    value: value.next().flatten(),
                    detail: detail.and_then(|it| it.as_utf8().ok()).map(Box::from),
                };
                if span.contains(&event.time_ms) {
                    visit(event);
                }
            }
        }
        Ok(())
    }
}

impl<T: DataType> Column<T> {
    /// Reads the next piece, and says whether there was one.
    pub fn advance(&mut self) -> Outcome<bool> {
        self.levels.clear();
        self.values.clear();
        self.rows =
            self.reader.read_records(PIECE_ROWS, Some(&mut self.levels), None, &mut self.values)?.0;
        Ok(self.rows > 0)
    }

    /// One for each row of the piece.
    pub fn cells(&self) -> impl Iterator<Item = Option<&T::T>> {
        let (mut values, is_full) = (self.values.iter(), self.values.len() == self.rows);
        (0..self.rows)
            .map(move |row| if is_full || self.levels[row] > 0 { values.next() } else { None })
    }
}
