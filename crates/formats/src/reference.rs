//! How one file names another, which must be in the world's folder too.

use crate::Error;

/// Gives a file by its path in the world, or says why it cannot.
pub type Reader<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// The path in the world of what `from_file` calls `reference`.
pub fn resolve(from_file: &str, reference: &str) -> Result<String, String> {
    if reference.starts_with(['/', '\\']) || reference.contains(':') {
        return Err(format!("`{reference}` is an absolute path or a URL, not a file of the world"));
    }
    let mut parts: Vec<_> = from_file.split(['/', '\\']).collect();
    parts.pop();
    parts.extend(reference.split(['/', '\\']));
    if matches!(parts.last(), Some(&("" | "." | ".."))) || reference.contains(char::is_control) {
        return Err(format!("{reference:?} is not the name of a file"));
    }
    let mut path = Vec::new();
    for part in parts {
        match part {
            "" | "." => {}
            ".." if path.pop().is_some() => {}
            ".." => return Err(format!("`{reference}` leaves the world's folder")),
            name => path.push(name),
        }
    }
    Ok(path.join("/"))
}

pub(crate) fn locate(from_file: &str, reference: &str) -> Result<String, Error> {
    resolve(from_file, reference).map_err(|cause| {
        Error::new(from_file, cause)
            .help("copy the file into the world's folder, and refer to it by a relative path")
    })
}

pub(crate) fn fetch(from_file: &str, path: &str, read: Reader) -> Result<Vec<u8>, Error> {
    read(path).map_err(|why| {
        let cause = if why.contains(path) { why } else { format!("cannot read `{path}`: {why}") };
        Error::new(from_file, cause)
            .help(&format!("{from_file} refers to it: add the file, or correct the reference"))
    })
}
