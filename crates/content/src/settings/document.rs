//! Walks `world.toml` and the overrides key by key, and guesses what an unknown key meant.

use std::path::Path;

use throng_sim::game::spelling::distance;
use toml::{
    Spanned,
    de::{DeString, DeTable, DeValue},
};

use super::{
    Settings,
    field::{Field, Source},
    keys::{KEYS, Setter},
};
use crate::{Problem, problem::quote};

pub(super) const BACKSLASH_HELP: &str =
    "in double quotes a backslash starts an escape: write a path with `/`, or in single quotes";
/// Finding each one's line reads the file from its start.
const MAX_PROBLEMS: usize = 50;

/// Gives every problem, in the order in which they were written.
pub(crate) fn apply(
    settings: &mut Settings,
    path: &Path,
    text: &str,
    overrides: &[String],
) -> Vec<Problem> {
    let (source, mut problems) = (Source::File { path, text }, Vec::new());
    let document = match DeTable::parse(text) {
        Ok(document) => document,
        Err(error) => return vec![syntax_problem(path, text, &error)],
    };
    for (table, value) in in_written_order(document.get_ref()) {
        let (offset, table) = (table.span().start, table.get_ref().as_ref());
        match value.get_ref() {
            _ if problems.len() >= MAX_PROBLEMS => {}
            DeValue::Table(entries) if tables().contains(&table) => {
                let failures = in_written_order(entries).into_iter().filter_map(|(key, value)| {
                    let name = format!("{table}.{}", key.get_ref());
                    let set = find(source, key.span().start, table, key.get_ref());
                    set.and_then(|set| set(settings, &Field::in_file(&name, source, value))).err()
                });
                problems.extend(failures.take(MAX_PROBLEMS));
            }
            other => problems.push(not_a_table(source, offset, table, other)),
        }
    }
    problems
        .extend(overrides.iter().filter_map(|argument| apply_override(settings, argument).err()));
    problems
}

fn apply_override(settings: &mut Settings, argument: &str) -> Result<(), Problem> {
    let source = Source::Override { argument };
    let Some((name, value)) = argument.split_once('=') else {
        return Err(Problem::in_override(argument, "`--set` needs a key and a value")
            .with_help("write KEY=VALUE, such as `--set world.side_m=793`"));
    };
    let name = name.trim();
    let (table, key) = name.split_once('.').unwrap_or(("", name));
    find(source, 0, table, key)?(settings, &Field::in_override(name, source, value))
}

pub(crate) fn in_written_order<'a, 'i>(
    table: &'a DeTable<'i>,
) -> Vec<(&'a Spanned<DeString<'i>>, &'a Spanned<DeValue<'i>>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

fn find(source: Source, offset: usize, table: &str, key: &str) -> Result<Setter, Problem> {
    let found = KEYS.iter().find(|known| (known.0, known.1) == (table, key));
    found.map(|known| known.2).ok_or_else(|| unknown_key(source, offset, table, key))
}

fn unknown_key(source: Source, offset: usize, table: &str, key: &str) -> Problem {
    let in_file = matches!(source, Source::File { .. });
    let guess = KEYS
        .iter()
        .filter_map(|&(home, known, _)| Some((distance(key, known)?, home != table, home, known)))
        .min();
    let siblings: Vec<_> = KEYS.iter().filter(|known| known.0 == table).map(|k| k.1).collect();
    let help = match guess {
        Some((_, _, home, known)) if !in_file => format!("did you mean `{home}.{known}`?"),
        Some((_, false, _, known)) => format!("did you mean `{known}`?"),
        Some((_, true, home, known)) => format!("did you mean `{known}` under `[{home}]`?"),
        None if siblings.is_empty() => format!("keys belong to the tables {}", tables().join(", ")),
        None => format!("the keys of `[{table}]` are {}", siblings.join(", ")),
    };
    let name = if in_file || table.is_empty() { key.into() } else { format!("{table}.{key}") };
    source.problem(offset, format!("unknown key {}", quote(&name))).with_help(help)
}

fn not_a_table(source: Source, offset: usize, name: &str, value: &DeValue) -> Problem {
    if tables().contains(&name) {
        return source
            .problem(offset, format!("`{name}` must be a table"))
            .with_help(format!("write `[{name}]` on a line of its own, with its keys below"));
    }
    if !value.is_table() {
        return unknown_key(source, offset, "", name);
    }
    let guess = tables().into_iter().filter_map(|known| Some((distance(name, known)?, known)));
    let help = match guess.min() {
        Some((_, known)) => format!("did you mean `[{known}]`?"),
        None => format!("the tables are {}", tables().join(", ")),
    };
    source.problem(offset, format!("unknown table {}", quote(name))).with_help(help)
}

fn tables() -> Vec<&'static str> {
    let mut tables: Vec<_> = KEYS.iter().map(|known| known.0).collect();
    tables.dedup();
    tables
}

pub(crate) fn syntax_problem(path: &Path, text: &str, error: &toml::de::Error) -> Problem {
    let problem = Problem::new(path, format!("this is not valid TOML: {}", error.message()));
    let Some(span) = error.span() else { return problem };
    let problem = problem.at(text, span.start);
    let line = problem.place().and_then(|(line, _)| text.lines().nth(line - 1)).unwrap_or("");
    let has_comma_in_number = (line.as_bytes().array_windows())
        .any(|[a, comma, b]| a.is_ascii_digit() && *comma == b',' && b.is_ascii_digit());
    if line.contains('\\') {
        problem.with_help(BACKSLASH_HELP)
    } else if line.contains(['“', '”', '‘', '’']) {
        problem.with_help("use straight quotes: \"like this\"")
    } else if line.contains('\u{a0}') {
        problem.with_help("this line has a no-break space: type an ordinary one")
    } else if has_comma_in_number && !line.contains('[') {
        problem.with_help("write numbers with a decimal point and no thousands separators")
    } else {
        problem
    }
}
