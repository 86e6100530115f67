//! Reads one setting's value, from the file or from `--set`, as the type that its key needs.

use std::{
    fmt::Display,
    ops::{Range, RangeInclusive},
    path::Path,
};

use toml::{Spanned, de::DeValue};

use crate::{Problem, problem::quote};

/// Where settings were written.
#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    File { path: &'a Path, text: &'a str },
    Override { argument: &'a str },
}

impl Source<'_> {
    pub fn problem(&self, offset: usize, cause: String) -> Problem {
        match *self {
            Source::File { path, text } => Problem::new(path, cause).at(text, offset),
            Source::Override { argument } => Problem::in_override(argument, cause),
        }
    }
}

pub(crate) struct Field<'a> {
    key: &'a str,
    source: Source<'a>,
    offset: usize,
    written: &'a str,
    /// `None` for a bare word on the command line, which is not TOML.
    value: Option<DeValue<'a>>,
}

impl<'a> Field<'a> {
    pub fn in_file(key: &'a str, source: Source<'a>, value: &Spanned<DeValue<'a>>) -> Field<'a> {
        let Range { start, end } = value.span();
        let (Source::File { text, .. } | Source::Override { argument: text }) = source;
        let written = text.get(start..end).unwrap_or_default();
        Field { key, source, offset: start, written, value: Some(value.get_ref().clone()) }
    }

    pub fn in_override(key: &'a str, source: Source<'a>, written: &'a str) -> Field<'a> {
        let written = written.trim();
        let value = DeValue::parse(written).ok().filter(|value| value.span().end == written.len());
        Field { key, source, offset: 0, written, value: value.map(Spanned::into_inner) }
    }

    pub fn real(&self, range: RangeInclusive<f64>) -> Result<f64, Problem> {
        self.number().filter(|number| range.contains(number)).ok_or_else(|| {
            self.mismatch(format!("a number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn whole<T>(&self, range: RangeInclusive<T>) -> Result<T, Problem>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let rounded = || self.number().filter(|n| n.fract() == 0.0).map(|n| n as i128);
        let whole = self.integer().or_else(rounded).and_then(|whole| T::try_from(whole).ok());
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
            self.mismatch(format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn flag(&self) -> Result<bool, Problem> {
        let flag = self.value.as_ref().and_then(DeValue::as_bool);
        flag.ok_or_else(|| self.mismatch("`true` or `false`"))
    }

    pub fn pair(&self, range: RangeInclusive<f64>) -> Result<[f64; 2], Problem> {
        match self.items().as_deref() {
            Some([x, z]) => Ok([x.real(range.clone())?, z.real(range)?]),
            _ => Err(self.mismatch("two numbers, such as `[0, 0]`")),
        }
    }

    /// So many numbers, as in `example`.
    pub fn numbers(
        &self,
        counts: RangeInclusive<usize>,
        range: RangeInclusive<f64>,
        example: &str,
    ) -> Result<Vec<f64>, Problem> {
        let items = self.items().filter(|items| counts.contains(&items.len()));
        let items = items.ok_or_else(|| self.mismatch(format!("numbers such as {example}")))?;
        items.iter().map(|item| item.real(range.clone())).collect()
    }

    pub fn triple(&self, range: RangeInclusive<f64>) -> Result<[f64; 3], Problem> {
        self.numbers(3..=3, range, "`[1, 2, 1]`").map(|it| [it[0], it[1], it[2]])
    }

    pub fn problem(&self, cause: String) -> Problem {
        self.source.problem(self.offset, cause)
    }

    /// Text, which `parse` converts or turns down with a line of help.
    pub fn parsed<T>(&self, parse: impl Fn(&str) -> Result<T, String>) -> Result<T, Problem> {
        let text = match &self.value {
            Some(DeValue::String(text)) => text,
            _ if self.is_override() => self.written,
            _ => return Err(self.mismatch("text in quotes")),
        };
        parse(text).map_err(|help| {
            let cause = format!("{} is not valid for `{}`", quote(text), self.key);
            self.source.problem(self.offset, cause).with_help(help)
        })
    }

    pub fn list<T>(&self, parse: impl Fn(&str) -> Result<T, String>) -> Result<Vec<T>, Problem> {
        let items =
            self.items().ok_or_else(|| self.mismatch("a list, such as `[\"a\", \"b\"]`"))?;
        items.iter().map(|item| item.parsed(&parse)).collect()
    }

    pub fn items(&self) -> Option<Vec<Field<'a>>> {
        let Field { key, source, written, .. } = *self;
        if self.is_override() {
            // A shell strips the quotes from `["a","b"]`, and no item of any list holds a comma.
            let inner = written.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            let items = inner.unwrap_or(written).split(',').filter(|item| !item.trim().is_empty());
            return Some(items.map(|item| Field::in_override(key, source, item)).collect());
        }
        let items = self.value.as_ref()?.as_array()?;
        Some(items.iter().map(|item| Field::in_file(key, source, item)).collect())
    }

    fn integer(&self) -> Option<i128> {
        let integer = self.value.as_ref()?.as_integer()?;
        i128::from_str_radix(integer.as_str(), integer.radix()).ok()
    }

    fn number(&self) -> Option<f64> {
        match &self.value {
            Some(DeValue::Float(float)) => float.as_str().parse().ok(),
            Some(_) => self.integer().map(|integer| integer as f64),
            // TOML has no `.5`, but a command line does.
            None => self.written.parse().ok(),
        }
    }

    fn is_override(&self) -> bool {
        matches!(self.source, Source::Override { .. })
    }

    fn mismatch(&self, wanted: impl Display) -> Problem {
        let found = if self.written.is_empty() { "nothing".into() } else { quote(self.written) };
        let cause = format!("`{}` must be {wanted}, not {found}", self.key);
        let problem = self.source.problem(self.offset, cause);
        match self.value.as_ref().and_then(DeValue::as_str) {
            Some(text) if text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok() => {
                problem.with_help("numbers, `true` and `false` take no quotes")
            }
            _ => problem,
        }
    }
}
