//! What the Studio's edits make of a world's files. Each gives the new bytes of some, and writes nothing itself.

mod forge;
mod merging;
mod objects;
mod strokes;

use std::{collections::BTreeMap, io::Write, path::Path};

use toml_edit::DocumentMut;

pub use self::{
    forge::{Conflict, Edit, Forge},
    objects::{add_icon, add_object},
    strokes::{Applied, Stroke, add_template, templates},
};
use crate::{Pipeline, Problem, file, subfolder};

/// By their paths in the world.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A TOML file that keeps its comments and its line ends.
struct Document {
    toml: DocumentMut,
    has_returns: bool,
}

impl Document {
    /// One that does not exist is empty.
    fn read(pipeline: &Pipeline, name: &str) -> Result<Document, Problem> {
        let Some(path) = pipeline.find(name)? else {
            return Ok(Document { toml: DocumentMut::new(), has_returns: false });
        };
        let text = file::read_text(&path, 1)?;
        let toml = text.parse().map_err(|error: toml_edit::TomlError| {
            Problem::new(Path::new(name), error.message())
                .at(&text, error.span().map_or(0, |it| it.start))
        })?;
        Ok(Document { toml, has_returns: file::read(&path, 1)?.contains(&b'\r') })
    }

    fn to_bytes(&self) -> Vec<u8> {
        let text = self.toml.to_string();
        let text = text.trim_start_matches('\n');
        if self.has_returns { text.replace('\n', "\r\n") } else { text.into() }.into_bytes()
    }
}

/// Puts files in the world's folder. The pipeline sees all of them or none.
pub fn write_into_folder(pipeline: &Pipeline, files: &Files) -> Result<(), Problem> {
    let _still = pipeline.hold_still();
    for (name, bytes) in files {
        let (within, rest) = name.split_once('/').unwrap_or(("", name));
        let new = || {
            subfolder(&pipeline.folder, within).unwrap_or(pipeline.folder.join(within)).join(rest)
        };
        write_file(&pipeline.find(name)?.unwrap_or_else(new), bytes)?;
    }
    Ok(())
}

/// Whole or not at all, with any folders that it needs.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    std::fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| file::write_whole(path, |file| file.write_all(bytes)))
        .map_err(|cause| Problem::new(path, format!("cannot write the file: {cause}")))
}
