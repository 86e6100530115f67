//! What is wrong with an input, where, and what to do next.

use std::{
    fmt::{self, Write},
    path::Path,
};

use throng_script::Sources;
use throng_sim::game::Fault;

const EXCERPT_CHARS: usize = 100;
const QUOTED_CHARS: usize = 60;

/// An error for a person to read. Its `Display` is the whole message, less the leading `error: `.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    cause: String,
    file: String,
    place: Option<Place>,
    /// How a script came to be there.
    trace: Vec<String>,
    help: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    /// Zero where only the line is known.
    column: usize,
    excerpt: String,
}

impl Problem {
    pub fn new(file: &Path, cause: impl Into<String>) -> Problem {
        let file = file.display().to_string();
        let (place, trace, help) = Default::default();
        Problem(Box::new(Details { cause: cause.into(), file, place, trace, help }))
    }

    /// What went wrong in the rules of the world in `folder`, with the line from its `sources`.
    pub fn of_fault(fault: &Fault, folder: &Path, sources: &Sources) -> Problem {
        let folder = if folder == Path::new(".") { Path::new("") } else { folder };
        let (first, callers) = fault.trace().split_first().unzip();
        let file = first.map_or("the rules in Rust".into(), |first| folder.join(&first.file));
        let mut problem = Problem::new(&file, fault.cause());
        problem.0.place = first.map(|first| {
            let lines = sources.get(&first.file).into_iter().flat_map(|text| text.lines());
            let line = { lines }.nth((first.line as usize).saturating_sub(1)).unwrap_or_default();
            Place {
                line: first.line as usize,
                column: 0,
                excerpt: shorten(&line.trim().replace('\t', " "), EXCERPT_CHARS),
            }
        });
        let called = |place: &throng_sim::game::Place| {
            format!("from {}:{}", folder.join(&place.file).display(), place.line)
        };
        let callers = callers.unwrap_or_default().iter().map(called);
        problem.0.trace = callers.chain(fault.handler().map(|name| format!("in {name}"))).collect();
        problem.0.help = fault.help().map(String::from);
        problem
    }

    /// The same without the way to its world's folder, for those who should not learn that.
    pub fn within(mut self, folder: &Path) -> Problem {
        if let Ok(rest) = Path::new(&self.0.file).strip_prefix(folder) {
            self.0.file = rest.display().to_string();
        }
        self
    }

    /// A problem with a `--set` on the command line.
    pub(crate) fn in_override(argument: &str, cause: impl Into<String>) -> Problem {
        Problem::new(Path::new(&format!("--set {argument}")), cause)
    }

    /// Points at a byte of the file's text.
    pub(crate) fn at(mut self, text: &str, offset: usize) -> Problem {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let start = before.rfind('\n').map_or(0, |index| index + 1);
        let end = before.len() + after.find('\n').unwrap_or(after.len());
        let column = before[start..].chars().count() + 1;
        let skipped = if column > EXCERPT_CHARS { column - EXCERPT_CHARS / 2 } else { 0 };
        let mut excerpt = String::from(if skipped > 0 { "…" } else { "" });
        let shown: String =
            text[start..end].chars().skip(skipped).take(EXCERPT_CHARS + 1).collect();
        excerpt.push_str(&shorten(&shown.replace('\t', " "), EXCERPT_CHARS));
        self.0.place = Some(Place { line: line_of(text, offset), column, excerpt });
        self
    }

    /// For a file that is too large to have in memory.
    pub fn on_line(mut self, line: usize) -> Problem {
        self.0.place = Some(Place { line, column: 0, excerpt: String::new() });
        self
    }

    /// For the Studio.
    pub fn to_json(&self) -> serde_json::Value {
        let Details { cause, file, place, help, .. } = &*self.0;
        serde_json::json!({
            "cause": cause,
            "file": file,
            "line": place.as_ref().map(|it| it.line),
            "help": help,
        })
    }

    /// What an importer found in a file of the world in `folder`.
    pub fn of_import(error: throng_formats::Error, folder: &Path) -> Problem {
        let mut problem = Problem::new(&folder.join(error.file), error.cause);
        problem.0.place = error.line.map(|line| Place { line, column: 0, excerpt: String::new() });
        problem.0.help = error.help;
        problem
    }

    /// The same place, with another cause.
    pub(crate) fn because(&self, cause: String) -> Problem {
        Problem(Box::new(Details { cause, ..(*self.0).clone() }))
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Problem {
        self.0.help = Some(help.into());
        self
    }

    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The line and the column, each from 1.
    pub fn place(&self) -> Option<(usize, usize)> {
        self.0.place.as_ref().map(|place| (place.line, place.column))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { cause, file, place, trace, help } = &*self.0;
        write!(out, "{}\n  --> {}", Printable(cause), Printable(file))?;
        if let Some(Place { line, column, excerpt }) = place {
            write!(out, ":{line}")?;
            if *column > 0 {
                write!(out, ":{column}")?;
            }
            if !excerpt.trim().is_empty() {
                write!(out, "\n   | {}", Printable(excerpt))?;
            }
        }
        trace.iter().try_for_each(|step| write!(out, "\n   = {}", Printable(step)))?;
        if let Some(help) = help {
            write!(out, "\nhelp: {}", Printable(help))?;
        }
        Ok(())
    }
}

impl std::error::Error for Problem {}

/// Text with anything that would steer a terminal written as an escape.
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if c.is_control() || reorders_text {
                write!(out, "{}", c.escape_default())
            } else {
                out.write_char(c)
            }
        })
    }
}

pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

/// A piece of input, in backticks and short enough for a message.
pub(crate) fn quote(text: &str) -> String {
    format!("`{}`", shorten(text, QUOTED_CHARS))
}

fn shorten(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
