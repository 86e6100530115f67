//! Writes events as Parquet.

use std::{
    fs::{self, File},
    io::BufWriter,
    path::{Path, PathBuf},
    sync::Arc,
};

use parquet::{
    basic::Encoding,
    data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int64Type},
    errors::Result as Outcome,
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
        writer::{SerializedFileWriter, SerializedRowGroupWriter},
    },
    schema::parser::parse_message_type,
};
use throng_content::Problem;

use crate::{Archive, Event, Events, Kind};

pub const FORMAT_KEY: &str = "throng.telemetry.format";
pub const FORMAT: u32 = 1;
const SCHEMA: &str = "message event {
    required int64 time (TIMESTAMP(MILLIS, true));
    required binary event (STRING);
    required double x;
    optional double y;
    required double z;
    optional int64 session;
    optional int64 player;
    required binary map (STRING);
    required binary version (STRING);
    optional double value;
    optional binary detail (STRING);
}";
/// A server's newest file is written again whole at each flush, until it has this many or is this old.
const DIARY_EVENTS: usize = 100_000;
const DIARY_MS: i64 = 3_600_000;

type Sink = BufWriter<File>;

pub fn write_file(path: &Path, events: &Events) -> Result<(), Problem> {
    let write = || -> Outcome<()> {
        let mut properties = WriterProperties::builder()
            .set_key_value_metadata(Some(vec![KeyValue::new(
                FORMAT_KEY.into(),
                FORMAT.to_string(),
            )]))
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_statistics_truncate_length(None)
            .set_column_encoding("time".into(), Encoding::DELTA_BINARY_PACKED);
        for plain in ["time", "x", "y", "z", "value"] {
            properties = properties.set_column_dictionary_enabled(plain.into(), false);
        }
        let (sink, schema) =
            (BufWriter::new(File::create(path)?), Arc::new(parse_message_type(SCHEMA)?));
        let mut writer = SerializedFileWriter::new(sink, schema, properties.build().into())?;
        for (kind, events) in events {
            write_group(writer.next_row_group()?, kind, events)?;
        }
        let file = writer.into_inner()?.into_inner().map_err(|it| it.into_error())?;
        Ok(file.sync_data()?)
    };
    write().map_err(|cause| Problem::new(path, format!("cannot write the file: {cause}")))
}

fn write_group(
    mut group: SerializedRowGroupWriter<Sink>,
    kind: &Kind,
    events: &[Event],
) -> Outcome<()> {
    let (all, out) = (|| events.iter(), &mut group);
    let same = |text: &str| std::iter::repeat_n(Some(ByteArray::from(text)), events.len());
    write_column::<Int64Type>(out, all().map(|it| Some(it.time_ms)))?;
    write_column::<ByteArrayType>(out, same(&kind.event))?;
    write_column::<DoubleType>(out, all().map(|it| Some(it.x)))?;
    write_column::<DoubleType>(out, all().map(|it| it.y))?;
    write_column::<DoubleType>(out, all().map(|it| Some(it.z)))?;
    write_column::<Int64Type>(out, all().map(|it| it.session))?;
    write_column::<Int64Type>(out, all().map(|it| it.player))?;
    write_column::<ByteArrayType>(out, same(&kind.map))?;
    write_column::<ByteArrayType>(out, same(&kind.version))?;
    write_column::<DoubleType>(out, all().map(|it| it.value))?;
    write_column::<ByteArrayType>(out, all().map(|it| it.detail.as_deref().map(ByteArray::from)))?;
    group.close().map(drop)
}

fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<Sink>,
    cells: impl Iterator<Item = Option<T::T>>,
) -> Outcome<()> {
    let mut levels = Vec::new();
    let values: Vec<_> =
        cells.inspect(|cell| levels.push(i16::from(cell.is_some()))).flatten().collect();
    let Some(mut column) = group.next_column()? else { return Ok(()) };
    let writer = column.typed::<T>();
    let is_optional = writer.get_descriptor().max_def_level() > 0;
    writer.write_batch(&values, is_optional.then_some(&levels[..]), None)?;
    column.close()
}

/// The events of a running server, on their way into an archive.
pub struct Diary {
    folder: PathBuf,
    /// Tells its files from those of other servers in the same folder.
    author: u64,
    began_ms: i64,
    events: Events,
    count: usize,
    is_saved: bool,
}

impl Diary {
    pub fn new(archive: &Archive, author: u64) -> Diary {
        Diary {
            folder: archive.folder().into(),
            author,
            began_ms: 0,
            events: Events::new(),
            count: 0,
            is_saved: true,
        }
    }

    /// Says whether it is full, and should be flushed.
    pub fn add(&mut self, kind: Kind, event: Event) -> bool {
        if self.count == 0 {
            self.began_ms = event.time_ms.max(self.began_ms + 1);
        }
        self.events.entry(kind).or_default().push(event);
        (self.count, self.is_saved) = (self.count + 1, false);
        self.count >= DIARY_EVENTS
    }

    /// A full one starts afresh even if it could not be written, so it never grows without end.
    pub fn flush(&mut self, now_ms: i64) -> Result<(), Problem> {
        let name = format!("{}-{:08x}.parquet", self.began_ms, self.author as u32);
        let (path, partial) = (self.folder.join(&name), self.folder.join(format!(".{name}")));
        let failed = |cause| Problem::new(&path, format!("cannot write the file: {cause}"));
        let write = || {
            fs::create_dir_all(&self.folder).map_err(failed)?;
            write_file(&partial, &self.events)
                .and_then(|()| fs::rename(&partial, &path).map_err(failed))
        };
        let outcome = if self.is_saved { Ok(()) } else { write() };
        self.is_saved = outcome.is_ok();
        if self.count >= DIARY_EVENTS || now_ms - self.began_ms > DIARY_MS {
            (self.events, self.count, self.is_saved) = (Events::new(), 0, true);
        }
        outcome
    }
}
