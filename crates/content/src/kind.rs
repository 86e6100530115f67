//! Tells what a file holds, by its bytes first and its name second.

use std::path::Path;

use crate::{Problem, file};

pub(crate) const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
pub(crate) const RAW_EXTENSIONS: &[&str] = &["r16", "raw"];
pub(crate) const SIGNATURE_BYTES: u64 = 64;
const TRACE_EXTENSIONS: &[&str] = &["csv", "tsv", "txt"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Heightmap,
    Trace,
    Model,
    Map,
    Image,
    Sound,
}

impl FileKind {
    pub fn of(path: &Path) -> Result<FileKind, Problem> {
        let start = file::read_start(path, SIGNATURE_BYTES)?;
        if start.starts_with(PNG_SIGNATURE) || file::has_extension(path, RAW_EXTENSIONS) {
            return Ok(FileKind::Heightmap);
        }
        if let Some(kind) = FileKind::named(path) {
            return Ok(kind);
        }
        let cause = match binary_format(&start) {
            Some(format) => format!("this is {format}, which Throng does not read"),
            None if file::has_extension(path, &["png"]) => return Ok(FileKind::Heightmap),
            None if file::has_extension(path, TRACE_EXTENSIONS) => return Ok(FileKind::Trace),
            None => "this is not a kind of file that Throng reads".into(),
        };
        Err(Problem::new(path, cause).with_help(
            "Throng reads heightmaps (PNG, or raw 16-bit named .r16 or .raw), traces (CSV named .csv, .tsv or .txt), \
             models (.gltf, .glb), Tiled maps (.tmx, .tmj), images (.png, .jpg) and sounds (.wav, .ogg, .mp3)",
        ))
    }

    /// The kind of asset that a file's name says that it is, but for a PNG.
    pub(crate) fn named(path: &Path) -> Option<FileKind> {
        let kinds: [(_, &[_]); 4] = [
            (FileKind::Model, &["gltf", "glb"]),
            (FileKind::Map, &["tmx", "tmj"]),
            (FileKind::Image, &["jpg", "jpeg"]),
            (FileKind::Sound, &["wav", "ogg", "opus", "mp3"]),
        ];
        kinds
            .into_iter()
            .find(|(_, extensions)| file::has_extension(path, extensions))
            .map(|(kind, _)| kind)
    }
}

/// Names a well-known format from the bytes that open a file.
pub(crate) fn binary_format(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => "a PNG image",
        [0xff, 0xd8, 0xff, ..] => "a JPEG image",
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => "a TIFF image",
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "a GIF image",
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => "a BMP image",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "a WebP image",
        [b'8', b'B', b'P', b'S', 0, ..] => "a Photoshop image",
        [0x76, 0x2f, 0x31, 0x01, ..] => "an OpenEXR image",
        [b'P', b'K', 3, 4, ..] => "a ZIP archive or a spreadsheet workbook",
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "a spreadsheet workbook or another Office file",
        [0x1f, 0x8b, 8, ..] => "a gzip archive",
        _ => return None,
    })
}
