//! What stops a declaration or a handler.

use std::fmt;

use throng_wire::{
    action::{Refusal, RefusalReason},
    saved::Damaged,
    shape::SchemaError,
};

use super::plain;
use crate::EntityError;

const MAX_DETAIL_BYTES: usize = 200;

/// Why rules did not load, or why a handler was undone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: Kind,
    cause: String,
    help: Option<String>,
    trace: Vec<Place>,
    handler: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Error,
    Refusal,
    /// A refusal because saving fails.
    Unsaved,
    Limit,
}

/// A line of a script.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

impl Fault {
    /// A mistake in the rules. The log hears of it once.
    pub fn new(cause: impl Into<String>) -> Fault {
        Fault::of(Kind::Error, cause.into())
    }

    /// Undoes a handler on purpose. A player who acted or is joining is told the reason.
    pub fn refusal(reason: impl Into<String>) -> Fault {
        Fault::of(Kind::Refusal, reason.into())
    }

    fn of(kind: Kind, cause: String) -> Fault {
        Fault(Box::new(Details { kind, cause, help: None, trace: Vec::new(), handler: None }))
    }

    /// Adds what to do about it.
    pub fn with_help(mut self, help: impl Into<String>) -> Fault {
        self.0.help = Some(help.into());
        self
    }

    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    pub fn is_refusal(&self) -> bool {
        matches!(self.0.kind, Kind::Refusal | Kind::Unsaved)
    }
}

impl Fault {
    pub(super) fn unsaved() -> Fault {
        Fault::of(Kind::Unsaved, "the world cannot save just now; try again soon".into())
    }

    /// What a player is told when this undoes the handler for `what`.
    pub(super) fn refusal_of(&self, what: &str) -> Refusal {
        match self.0.kind {
            Kind::Refusal => {
                Refusal::new(RefusalReason::Rules, plain::text(self.cause(), MAX_DETAIL_BYTES))
            }
            Kind::Unsaved => Refusal::new(RefusalReason::Unsaved, self.cause()),
            _ => Refusal::new(
                RefusalReason::Fault,
                format!("the world's script for `{what}` failed"),
            ),
        }
    }
}

#[doc(hidden)]
impl Fault {
    /// A handler ran out of time or memory, and would again.
    pub fn limit(cause: impl Into<String>) -> Fault {
        Fault::of(Kind::Limit, cause.into())
    }

    /// Suggests the nearest of the `known` names, or lists them.
    pub fn unknown<'a>(
        cause: String,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Fault {
        let known: Vec<_> = known.into_iter().collect();
        let listed = if (1..=40).contains(&known.len()) {
            format!("there are: {}", known.join(", "))
        } else {
            String::new()
        };
        Fault::misspelt(cause, name, known, &listed)
    }

    /// Suggests the nearest of the `known` names, or else gives the help that is `otherwise`, if any.
    pub fn misspelt<'a>(
        cause: String,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
        otherwise: &str,
    ) -> Fault {
        match super::spelling::suggestion(name, known) {
            Some(help) => Fault::new(cause).with_help(help),
            None if otherwise.is_empty() => Fault::new(cause),
            None => Fault::new(cause).with_help(otherwise),
        }
    }

    /// The innermost place comes first. One that has a trace keeps it.
    pub fn traced(mut self, trace: impl FnOnce() -> Vec<Place>) -> Fault {
        if self.0.trace.is_empty() {
            self.0.trace = trace();
        }
        self
    }

    pub fn in_handler(mut self, handler: &str) -> Fault {
        self.0.handler = Some(handler.into());
        self
    }

    pub fn is_limit(&self) -> bool {
        self.0.kind == Kind::Limit
    }

    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub fn trace(&self) -> &[Place] {
        &self.0.trace
    }

    pub fn handler(&self) -> Option<&str> {
        self.0.handler.as_deref()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.0.cause)?;
        self.trace()
            .first()
            .map_or(Ok(()), |Place { file, line }| write!(out, "\n  --> {file}:{line}"))?;
        self.help().map_or(Ok(()), |help| write!(out, "\nhelp: {help}"))
    }
}

impl std::error::Error for Fault {}

impl From<SchemaError> for Fault {
    fn from(error: SchemaError) -> Fault {
        Fault::new(error.to_string())
    }
}

impl From<Damaged> for Fault {
    fn from(error: Damaged) -> Fault {
        Fault::new(error.to_string())
    }
}

impl From<EntityError> for Fault {
    fn from(error: EntityError) -> Fault {
        Fault::new(error.to_string())
    }
}

/// Gives the value back if it lies in the range, which NaN never does.
pub(super) fn within(
    name: &str,
    value: f64,
    range: std::ops::RangeInclusive<f64>,
) -> Result<f64, Fault> {
    let (min, max) = (range.start(), range.end());
    match range.contains(&value) {
        true => Ok(value),
        false => Err(Fault::new(format!("`{name}` must be from {min} to {max}, not {value}"))),
    }
}
