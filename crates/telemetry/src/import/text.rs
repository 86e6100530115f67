//! Reads a file as UTF-8 with `\n` ending its lines, however it was saved, and hashes it on the way.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use throng_content::Problem;

const CHUNK_BYTES: usize = 1 << 16;
/// A longer one is no row of events, and would all have to be in memory.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Reads one of UTF-16's, in some order of bytes.
type Unit = fn([u8; 2]) -> u16;

pub struct Text {
    file: BufReader<File>,
    /// Set for UTF-16.
    unit: Option<Unit>,
    ready: io::Cursor<Vec<u8>>,
    /// Bytes that are only a part of a character.
    left_over: Vec<u8>,
    was_return: bool,
    line_bytes: usize,
    hasher: blake3::Hasher,
}

pub type Source = BufReader<Text>;

pub fn unreadable(path: &Path, cause: &dyn std::error::Error) -> Problem {
    Problem::new(path, format!("cannot read the file: {cause}"))
}

pub fn open(path: &Path) -> Result<Source, Problem> {
    let mut file = BufReader::new(File::open(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Problem::new(path, "there is no such file"),
        _ => unreadable(path, &cause),
    })?);
    let start = file.fill_buf().map_err(|cause| unreadable(path, &cause))?;
    let (unit, mark_bytes): (Option<Unit>, _) = match start {
        [0xff, 0xfe, ..] => (Some(u16::from_le_bytes), 2),
        [0xfe, 0xff, ..] => (Some(u16::from_be_bytes), 2),
        [0xef, 0xbb, 0xbf, ..] => (None, 3),
        [1..=0x7f, 0, 1..=0x7f, 0, ..] => (Some(u16::from_le_bytes), 0),
        [0, 1..=0x7f, 0, 1..=0x7f, ..] => (Some(u16::from_be_bytes), 0),
        _ if start.contains(&0) => {
            return Err(Problem::new(path, "this is not a text file")
                .with_help("unpack it, or export it as CSV or JSON Lines"));
        }
        _ => (None, 0),
    };
    file.consume(mark_bytes);
    let (ready, left_over, was_return, line_bytes, hasher) = Default::default();
    Ok(BufReader::with_capacity(
        CHUNK_BYTES,
        Text { file, unit, ready, left_over, was_return, line_bytes, hasher },
    ))
}

impl Text {
    /// Of what has been read.
    pub fn hash(&self) -> String {
        self.hasher.finalize().to_hex()[..16].into()
    }

    /// Says whether there was any more.
    fn refill(&mut self) -> io::Result<bool> {
        let mut bytes = std::mem::take(&mut self.left_over);
        if (&mut self.file).take(CHUNK_BYTES as u64).read_to_end(&mut bytes)? == 0 {
            return Ok(false);
        }
        if let Some(unit) = self.unit {
            let pairs = bytes.as_chunks().0;
            let is_split = pairs.last().is_some_and(|last| (0xd800..0xdc00).contains(&unit(*last)));
            let whole = &pairs[..pairs.len() - usize::from(is_split)];
            self.left_over = bytes[2 * whole.len()..].into();
            let signs = char::decode_utf16(whole.iter().map(|pair| unit(*pair)));
            bytes = signs
                .map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER))
                .collect::<String>()
                .into_bytes();
        }
        if self.was_return || bytes.contains(&b'\r') {
            bytes.retain_mut(|byte| {
                let follows_return = std::mem::replace(&mut self.was_return, *byte == b'\r');
                *byte = if self.was_return { b'\n' } else { *byte };
                !(follows_return && *byte == b'\n')
            });
        }
        let first_line = self.line_bytes + bytes.iter().take_while(|it| **it != b'\n').count();
        self.line_bytes = bytes
            .iter()
            .rposition(|it| *it == b'\n')
            .map_or(self.line_bytes + bytes.len(), |at| bytes.len() - at - 1);
        if first_line > MAX_LINE_BYTES {
            return Err(io::Error::other("a line is over the limit of 1 MiB"));
        }
        self.hasher.update(&bytes);
        self.ready = io::Cursor::new(bytes);
        Ok(true)
    }
}

impl Read for Text {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.ready.fill_buf()?.is_empty() && self.refill()? {}
        self.ready.read(out)
    }
}

/// Latin-1 is the likeliest old code page, and keeps different names different in any other.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    std::str::from_utf8(bytes).map_or_else(
        |_| bytes.iter().copied().map(char::from).collect::<String>().into(),
        Into::into,
    )
}
