//! A recording's file: a run of records, each compressed and with a hash of its own. One that was cut short by a
//! crash is good up to there.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use throng_content::Problem;
use throng_wire::{
    content::Hash,
    snapshot::{Lease, Share},
};

use super::{Header, tape::Piece};

const MAGIC: &[u8; 8] = b"THRONGRC";
const FORMAT: u32 = 1;
/// A kind, a key, a length, a hash of the body, and a hash of those four.
const HEAD_BYTES: usize = 1 + 8 + 4 + 8 + 8;
/// LZ4 never packs more tightly.
const BEST_RATIO: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// JSON.
    Header,
    Terrain,
    /// A report's, in JSON.
    Profile,
    /// Under its key. A later one with the same key takes its place from there on.
    Share,
    /// These two are under their ticks.
    Snapshot,
    Inputs,
    /// The film: one whole frame, and a second or so of them under the last one's tick.
    Still,
    Frames,
}

const KINDS: [Kind; 8] = [
    Kind::Header,
    Kind::Terrain,
    Kind::Profile,
    Kind::Share,
    Kind::Snapshot,
    Kind::Inputs,
    Kind::Still,
    Kind::Frames,
];

pub struct Writer {
    file: File,
    written: HashMap<u64, Lease>,
}

impl Writer {
    pub fn create(path: &Path, header: &Header, terrain: &[u8]) -> io::Result<Writer> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let mut options = File::options();
        // It holds players' logins.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut writer = Writer {
            file: options.write(true).create_new(true).open(path)?,
            written: HashMap::new(),
        };
        writer.file.write_all(&[&MAGIC[..], &FORMAT.to_le_bytes()].concat())?;
        writer.write(Kind::Header, 0, &serde_json::to_vec(header)?)?;
        writer.write(Kind::Terrain, 0, terrain).map(|()| writer)
    }

    pub fn write(&mut self, kind: Kind, key: u64, bytes: &[u8]) -> io::Result<()> {
        let packed = lz4_flex::compress_prepend_size(bytes);
        let length = u32::try_from(packed.len()).map_err(io::Error::other)?;
        let hash = Hash::of(&packed).short();
        let head =
            [&[kind as u8][..], &key.to_le_bytes(), &length.to_le_bytes(), &hash.to_le_bytes()]
                .concat();
        self.file.write_all(&[&head[..], &Hash::of(&head).short().to_le_bytes(), &packed].concat())
    }

    pub fn add(&mut self, piece: &Piece) -> io::Result<()> {
        if piece.kind == Kind::Snapshot {
            self.written.retain(|_, lease| lease.is_in_use());
        }
        self.add_shares(&piece.shares)?;
        self.write(piece.kind, piece.tick, &piece.bytes)
    }

    fn add_shares(&mut self, shares: &[Share]) -> io::Result<()> {
        for share in shares {
            if self.written.insert(share.key, share.lease()).is_none() {
                let (bytes, within) = share.write().map_err(io::Error::other)?;
                self.add_shares(&within)?;
                self.write(Kind::Share, share.key, &bytes)?;
            }
        }
        Ok(())
    }
}

/// Where a record is.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub kind: Kind,
    pub key: u64,
    offset: u64,
    length: u32,
    hash: u64,
}

pub struct Reader {
    path: PathBuf,
    file: File,
    pub header: Header,
}

pub fn damaged(path: &Path) -> Problem {
    Problem::new(path, "the recording is damaged")
}

fn head_at(mut file: &File, offset: u64) -> Option<[u8; HEAD_BYTES]> {
    let mut head = [0; HEAD_BYTES];
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut head)).ok().map(|()| head)
}

fn is_whole(head: &[u8; HEAD_BYTES]) -> bool {
    head[21..] == Hash::of(&head[..21]).short().to_le_bytes()
}

fn record_at(file: &File, offset: u64) -> Option<Record> {
    let head = head_at(file, offset).filter(is_whole)?;
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |sum, byte| sum << 8 | u64::from(*byte));
    let (kind, key, length, hash) = (
        *KINDS.get(usize::from(head[0]))?,
        number(&head[1..9]),
        number(&head[9..13]),
        number(&head[13..21]),
    );
    let record =
        Record { kind, key, offset: offset + HEAD_BYTES as u64, length: length as u32, hash };
    (record.offset + length <= file.metadata().ok()?.len()).then_some(record)
}

fn read(mut file: &File, record: &Record) -> Option<Vec<u8>> {
    let mut packed = vec![0; record.length as usize];
    file.seek(SeekFrom::Start(record.offset)).and_then(|_| file.read_exact(&mut packed)).ok()?;
    let is_sound = Hash::of(&packed).short() == record.hash
        && u32::from_le_bytes(*packed.first_chunk()?) as usize <= BEST_RATIO * packed.len();
    is_sound.then(|| lz4_flex::decompress_size_prepended(&packed).ok())?
}

impl Reader {
    const FIRST: u64 = MAGIC.len() as u64 + 4;

    pub fn open(path: &Path) -> Result<Reader, Problem> {
        let mut file = File::open(path)
            .map_err(|cause| Problem::new(path, format!("cannot read the file: {cause}")))?;
        let mut start = [0; Reader::FIRST as usize];
        match file
            .read_exact(&mut start)
            .ok()
            .and_then(|()| start.strip_prefix(MAGIC)?.first_chunk().copied())
            .map(u32::from_le_bytes)
        {
            Some(FORMAT) => {}
            Some(format) => {
                return Err(Problem::new(
                    path,
                    format!("the recording is in format {format}, and this Throng reads {FORMAT}"),
                )
                .with_help("upgrade Throng"));
            }
            None => {
                return Err(Problem::new(path, "this is not a recording")
                    .with_help("`throng run --record` and the viewer's report key make them"));
            }
        }
        let header = record_at(&file, Reader::FIRST)
            .and_then(|it| serde_json::from_slice(&read(&file, &it)?).ok());
        Ok(Reader { path: path.into(), file, header: header.ok_or_else(|| damaged(path))? })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if there is more after the last than half a record.
    pub fn records(&self) -> Result<Vec<Record>, Problem> {
        let next = |it: &Record| record_at(&self.file, it.offset + u64::from(it.length));
        let records: Vec<_> =
            std::iter::successors(record_at(&self.file, Reader::FIRST), next).collect();
        let end = records.last().map_or(0, |it| it.offset + u64::from(it.length));
        // A loss of power may leave zeros.
        match head_at(&self.file, end) {
            Some(head) if !is_whole(&head) && head != [0; HEAD_BYTES] => Err(damaged(&self.path)),
            _ => Ok(records),
        }
    }

    pub fn read(&self, record: &Record) -> Result<Vec<u8>, Problem> {
        read(&self.file, record).ok_or_else(|| damaged(&self.path))
    }
}
