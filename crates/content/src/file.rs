//! Reads files within a size limit, and text however an editor saved it.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
    time::SystemTime,
};

use crate::{Problem, kind};

const MIB: u64 = 1 << 20;

/// At most the first `count` bytes of a file.
pub(crate) fn read_start(path: &Path, count: u64) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    open(path)?.take(count).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

pub fn read(path: &Path, max_mib: u64) -> Result<Vec<u8>, Problem> {
    let too_large = || Problem::new(path, format!("the file is over the limit of {max_mib} MiB"));
    if fs::metadata(path).is_ok_and(|metadata| metadata.len() > max_mib * MIB) {
        return Err(too_large());
    }
    // A pipe has no length to check beforehand.
    let bytes = read_start(path, max_mib * MIB + 1)?;
    if bytes.len() as u64 > max_mib * MIB { Err(too_large()) } else { Ok(bytes) }
}

/// The file's text, with no byte-order mark and with `\n` ending its lines.
pub fn read_text(path: &Path, max_mib: u64) -> Result<String, Problem> {
    let bytes = read(path, max_mib)?;
    if let Some(format) = kind::binary_format(&bytes) {
        return Err(Problem::new(path, format!("this is {format}, not text"))
            .with_help("save or export it as plain text"));
    }
    let text = decode(bytes);
    if text.contains('\0') {
        return Err(Problem::new(path, "this is not a text file").with_help("save it as UTF-8"));
    }
    let text = text.trim_start_matches('\u{feff}');
    // Python's csv module on Windows ends lines with two returns.
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"))
}

/// Others may be reading the path, or writing the same bytes to it.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    static WRITES: AtomicU64 = AtomicU64::new(0);
    let since = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let partial = path.with_file_name(format!(
        ".{}-{since}-{}.part",
        std::process::id(),
        WRITES.fetch_add(1, Ordering::Relaxed)
    ));
    let outcome = File::create(&partial)
        .and_then(|mut file| write(&mut file))
        .and_then(|()| fs::rename(&partial, path));
    outcome.inspect_err(|_| drop(fs::remove_file(&partial)))
}

pub(crate) fn open(path: &Path) -> Result<File, Problem> {
    if path.is_dir() {
        return Err(Problem::new(path, "this is a folder, not a file"));
    }
    File::open(path).map_err(|error| unreadable(path, &error))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|its| extensions.iter().any(|e| its.eq_ignore_ascii_case(e)))
}

fn unreadable(path: &Path, error: &io::Error) -> Problem {
    match error.kind() {
        io::ErrorKind::NotFound => Problem::new(path, "there is no such file"),
        _ => Problem::new(path, format!("cannot read the file: {error}")),
    }
}

fn decode(bytes: Vec<u8>) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|pair| unit(*pair));
        char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        // Latin-1 is the likeliest old code page, and keeps different names different in any other.
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect()),
    }
}
