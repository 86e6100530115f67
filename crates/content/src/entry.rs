//! One table of a TOML file, read key by key.

use std::{collections::BTreeMap, ops::RangeInclusive, path::Path};

use throng_sim::game::spelling::{distance, suggestion};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::{
    Problem,
    problem::quote,
    settings::{
        document::{in_written_order, syntax_problem},
        field::{Field, Source},
    },
};

const MAX_NAME_BYTES: usize = 64;
pub const COUNTS: RangeInclusive<u32> = 1..=1_000_000;

pub type Written<'a> = Spanned<DeValue<'a>>;

/// A name as it is kept: `Iron Ore` and `iron-ore` are `iron_ore`.
pub fn name(text: &str) -> Result<String, String> {
    let name = text.trim().to_ascii_lowercase().replace([' ', '-'], "_");
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match is_word && (1..=MAX_NAME_BYTES).contains(&name.len()) {
        true => Ok(name),
        false => Err(format!(
            "a name is up to {MAX_NAME_BYTES} letters a to z, digits and `_`; `label` is what players read"
        )),
    }
}

pub struct Entry<'a> {
    pub source: Source<'a>,
    /// Such as `item.axe`.
    pub title: String,
    pub offset: usize,
    /// Each with where its key is.
    pub values: Vec<(String, usize, &'a Written<'a>)>,
    known: Vec<&'static str>,
}

impl<'a> Entry<'a> {
    pub fn new(
        source: Source<'a>,
        title: String,
        offset: usize,
        written: &'a Written<'a>,
    ) -> Result<Self, Problem> {
        let table = written.get_ref().as_table().ok_or_else(|| {
            source.problem(offset, format!("{} must be a table", quote(&title))).with_help(
                "write its name in brackets above its keys, or its keys in braces, as in `{ handle = 1 }`",
            )
        })?;
        let mut values = Vec::new();
        let mut seen = std::collections::BTreeSet::new();
        for (key, value) in in_written_order(table) {
            let problem = |cause| source.problem(key.span().start, cause);
            let name = name(key.get_ref()).map_err(|help| {
                problem(format!("{} is no name", quote(key.get_ref()))).with_help(help)
            })?;
            if !seen.insert(name.clone()) {
                return Err(problem(format!("`{name}` is written twice")));
            }
            values.push((name, key.span().start, value));
        }
        Ok(Entry { source, title, offset, values, known: Vec::new() })
    }

    pub fn problem(&self, cause: String) -> Problem {
        self.source.problem(self.offset, cause)
    }

    pub fn written(&mut self, key: &'static str) -> Option<&'a Written<'a>> {
        self.known.push(key);
        self.values.iter().find(|(name, ..)| name == key).map(|(.., value)| *value)
    }

    pub fn get<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&Field) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.written(key).map(|value| read(&Field::in_file(key, self.source, value))).transpose()
    }

    /// As [`Entry::get`], for a key that must be there.
    pub fn need<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&Field) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        match self.get(key, read)? {
            Some(value) => Ok(value),
            None => {
                let slip = self.values.iter().find(|(written, ..)| {
                    distance(written, key).is_some() && !self.known.contains(&written.as_str())
                });
                let problem = self.problem(format!("`{}` needs `{key}`", self.title));
                Err(slip.map_or(problem.clone(), |(written, ..)| {
                    problem.with_help(format!("is `{written}` meant to be that?"))
                }))
            }
        }
    }

    pub fn real(
        &mut self,
        key: &'static str,
        range: RangeInclusive<f64>,
        usual: f64,
    ) -> Result<f64, Problem> {
        Ok(self.get(key, |it| it.real(range))?.unwrap_or(usual))
    }

    pub fn flag(&mut self, key: &'static str, usual: bool) -> Result<bool, Problem> {
        Ok(self.get(key, |it| it.flag())?.unwrap_or(usual))
    }

    /// Reads a table within it, if it has that.
    pub fn table<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&mut Entry<'a>) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.written(key).map(|value| Entry::read(self.source, key.into(), value, read)).transpose()
    }

    /// Reads each `[[key]]`.
    pub fn each(
        &mut self,
        key: &'static str,
        mut read: impl FnMut(&mut Entry<'a>) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let Some(value) = self.written(key) else { return Ok(()) };
        let all = value.get_ref().as_array().map_or(std::slice::from_ref(value), |all| &all[..]);
        all.iter().try_for_each(|value| Entry::read(self.source, key.into(), value, &mut read))
    }

    /// Reads each `[key.NAME]`, in the order in which they are written.
    pub fn named<T>(
        &mut self,
        key: &'static str,
        mut read: impl FnMut(&str, &mut Entry<'a>) -> Result<T, Problem>,
    ) -> Result<Vec<T>, Problem> {
        let Some(value) = self.written(key) else { return Ok(Vec::new()) };
        let all = Entry::new(self.source, key.into(), value.span().start, value)?.values;
        all.iter()
            .map(|(name, _, value)| {
                Entry::read(self.source, format!("{key}.{name}"), value, |it| read(name, it))
            })
            .collect()
    }

    fn read<T>(
        source: Source<'a>,
        title: String,
        value: &'a Written<'a>,
        read: impl FnOnce(&mut Entry<'a>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let mut entry = Entry::new(source, title, value.span().start, value)?;
        read(&mut entry).and_then(|outcome| entry.finish().map(|()| outcome))
    }

    /// A table from roles to whatever `read` gives.
    pub fn roles<T>(
        &mut self,
        key: &'static str,
        read: impl Fn(&Field) -> Result<T, Problem>,
    ) -> Result<Option<BTreeMap<String, T>>, Problem> {
        let Some(value) = self.written(key) else { return Ok(None) };
        let inner = Entry::new(self.source, key.into(), value.span().start, value)?;
        let pair = |(role, _, value): &(String, usize, &Written<'a>)| {
            Ok((role.clone(), read(&Field::in_file(role, self.source, value))?))
        };
        inner.values.iter().map(pair).collect::<Result<_, _>>().map(Some)
    }

    /// Refuses a key that nothing has asked for.
    pub fn finish(&self) -> Result<(), Problem> {
        let Some((key, offset, _)) =
            self.values.iter().find(|(key, ..)| !self.known.contains(&key.as_str()))
        else {
            return Ok(());
        };
        let help = suggestion(key, self.known.iter().copied())
            .unwrap_or(format!("the keys are {}", self.known.join(", ")));
        Err(self
            .source
            .problem(*offset, format!("unknown key `{key}` in `{}`", self.title))
            .with_help(help))
    }
}

/// Reads a whole file as one table.
pub fn read_file<T>(
    path: &Path,
    text: &str,
    read: impl FnOnce(&mut Entry) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let document = DeTable::parse(text).map_err(|error| syntax_problem(path, text, &error))?;
    let document = Spanned::new(0..0, DeValue::Table(document.into_inner()));
    let title = path.file_name().unwrap_or_default().display().to_string();
    Entry::read(Source::File { path, text }, title, &document, read)
}

/// `#rrggbb`, in lower case.
pub fn colour(text: &str) -> Result<String, String> {
    let digits = text.trim().trim_start_matches('#');
    match digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        true => Ok(format!("#{}", digits.to_ascii_lowercase())),
        false => Err("write it like \"#ffcc00\"".into()),
    }
}

/// One of an enum's variants, in any letter case.
pub fn choice<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    let word = text.trim().to_ascii_lowercase().replace([' ', '-'], "_");
    serde_json::from_value(word.into()).map_err(|error| {
        format!(
            "it is {}",
            error.to_string().rsplit_once("expected ").map_or("something else", |(_, known)| known)
        )
    })
}
