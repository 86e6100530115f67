//! Turns Luau's errors into faults with a file, a line and a trace.

use mlua::{Error, Table, Value as LuaValue};
use throng_sim::game::{Fault, Place};

const MAX_TRACE: usize = 8;
const MAX_CAUSE_CHARS: usize = 500;
const OUTSIDE: [&str; 7] = ["os", "io", "debug", "coroutine", "buffer", "task", "wait"];

pub fn raise(fault: Fault) -> Error {
    Error::external(fault)
}

pub fn undefined(globals: &Table, name: &str) -> Fault {
    let cause = format!("`{name}` is not defined");
    if OUTSIDE.contains(&name) {
        return Fault::new(cause)
            .with_help("scripts have no files, clock or threads: use `world.time_s()` and timers");
    }
    if ["vector", "Vector3"].contains(&name) {
        return Fault::new(cause).with_help("use `world.vec(x, y, z)`");
    }
    let keys = globals.pairs::<String, LuaValue>().filter_map(|pair| Some(pair.ok()?.0));
    let known: Vec<_> = keys.collect();
    Fault::misspelt(
        cause,
        name,
        known.iter().map(String::as_str),
        "a local is known only below the line that declares it",
    )
}

pub fn explain(error: &Error, is_script: impl Fn(&str) -> bool + Copy) -> Fault {
    let trace_of = |text: &str| {
        let mut places: Vec<_> =
            text.lines().filter_map(|line| Some(place_in(line, is_script)?.0)).collect();
        places.dedup();
        places.truncate(MAX_TRACE);
        places
    };
    match error {
        Error::CallbackError { traceback, cause } => {
            explain(cause, is_script).traced(|| trace_of(traceback))
        }
        Error::MemoryError(_) => Fault::limit("the scripts have used all their memory"),
        Error::SyntaxError { message, .. } | Error::RuntimeError(message) => {
            let said = message.split("\nstack traceback:").next().unwrap_or_default();
            let cause = place_in(said, is_script).map_or(said, |(_, cause)| cause);
            let cause = place_in(cause, |file| ["vector", "handles", "library"].contains(&file))
                .map_or(cause, |(_, cause)| cause);
            advise(cause.chars().take(MAX_CAUSE_CHARS).collect()).traced(|| trace_of(message))
        }
        other => {
            other.downcast_ref::<Fault>().cloned().unwrap_or_else(|| Fault::new(other.to_string()))
        }
    }
}

/// The place that a line such as `scripts/main.luau:3: cause` starts with, and the rest.
fn place_in(line: &str, is_script: impl Fn(&str) -> bool) -> Option<(Place, &str)> {
    let (file, rest) = line.trim_start().split_once(':').filter(|(file, _)| is_script(file))?;
    let (number, rest) = rest.split_once(':')?;
    Some((Place { file: file.into(), line: number.parse().ok()? }, rest.trim_start()))
}

fn advise(cause: String) -> Fault {
    if cause.contains("stack overflow") {
        return Fault::limit("a function calls itself too deeply");
    }
    if cause.contains("not enough memory") {
        return Fault::limit("the scripts have used all their memory");
    }
    if !cause.contains("readonly table") {
        return Fault::new(cause);
    }
    Fault::new("this table cannot be changed").with_help(
        "scripts hold no state, so keep it in a component; for a vector, make a new one; for \
         another entity's list or map, send that entity a message",
    )
}
