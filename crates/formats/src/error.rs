//! What is wrong with a file, where, and what to do about it.

use std::fmt;

use serde::de::DeserializeOwned;

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub cause: String,
    pub help: Option<String>,
    pub file: String,
    pub line: Option<usize>,
}

impl Error {
    pub(crate) fn new(file: &str, cause: impl Into<String>) -> Error {
        Error { cause: cause.into(), help: None, file: file.into(), line: None }
    }

    pub(crate) fn help(self, help: &str) -> Error {
        Error { help: Some(help.into()), ..self }
    }

    pub(crate) fn at(self, line: usize) -> Error {
        Error { line: Some(line).filter(|line| *line > 0), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(out, "{}{line}: {}", self.file, self.cause)
    }
}

impl std::error::Error for Error {}

pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// `what` names the kind of file, with its article.
pub(crate) fn parse_json<T: DeserializeOwned>(
    file: &str,
    what: &str,
    bytes: &[u8],
) -> Result<T, Error> {
    serde_json::from_slice(without_bom(bytes))
        .map_err(|error| Error::new(file, format!("this is not {what}: {error}")).at(error.line()))
}
