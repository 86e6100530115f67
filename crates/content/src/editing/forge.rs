//! The item forge: edits items, recipes and loot tables in their own files, and says what is then wrong.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};
use toml_edit::{Item, Table};

use super::{
    Document, Files,
    merging::{merge_table, plain_key, to_json},
};
use crate::{Items, Pipeline, Problem, entry, file};

const SECTIONS: [&str; 3] = ["item", "recipe", "loot"];
const FIRST_FILE: &str = "items/items.toml";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub section: String,
    pub name: String,
    /// For a new entry.
    pub file: Option<String>,
    /// As its editor last saw it, unless it is new.
    pub was: Option<Json>,
    /// With nothing it is deleted.
    pub written: Option<Map<String, Json>>,
}

/// Why an edit cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conflict {
    /// Someone else has changed this entry.
    Changed(String),
    Wrong(String),
}

/// The files of a world's `items` folder, and edits to them.
pub struct Forge {
    documents: BTreeMap<String, Document>,
    changed: BTreeSet<String>,
}

/// A file, and the keys of a section and an entry as they are written there.
type Place = (String, String, String);

fn section_of(key: &str) -> String {
    plain_key(key).trim_end_matches('s').into()
}

impl Forge {
    pub fn open(pipeline: &Pipeline) -> Result<Forge, Problem> {
        let files = pipeline
            .list("items")?
            .into_iter()
            .filter(|(_, path)| file::has_extension(path, &["toml"]));
        let documents = files.map(|(name, _)| Document::read(pipeline, &name).map(|it| (name, it)));
        Ok(Forge { documents: documents.collect::<Result<_, _>>()?, changed: BTreeSet::new() })
    }

    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.documents.keys().map(String::as_str)
    }

    fn places(&self) -> impl Iterator<Item = ([&str; 3], &Item)> {
        self.documents.iter().flat_map(|(file, document)| {
            let sections =
                document.toml.iter().filter(|(key, _)| SECTIONS.contains(&&*section_of(key)));
            sections.filter_map(|(key, it)| Some((key, it.as_table_like()?))).flat_map(
                move |(section, entries)| {
                    entries.iter().map(move |(name, item)| ([file.as_str(), section, name], item))
                },
            )
        })
    }

    /// Each with its section, name, file and keys.
    pub fn entries(&self) -> Vec<Json> {
        let entry = |([file, section, name], item): ([&str; 3], _)| {
            let (section, name) = (section_of(section), plain_key(name));
            json!({ "section": section, "name": name, "file": file, "written": to_json(item) })
        };
        self.places().map(entry).collect()
    }

    pub fn edit(&mut self, edit: &Edit) -> Result<(), Conflict> {
        let name = entry::name(&edit.name).map_err(Conflict::Wrong)?;
        if !SECTIONS.contains(&&*edit.section) {
            return Err(Conflict::Wrong(format!("a section is one of {}", SECTIONS.join(", "))));
        }
        let is_meant = |[_, section, own]: [&str; 3]| {
            section_of(section) == edit.section && plain_key(own) == name
        };
        let found = self
            .places()
            .find(|it| is_meant(it.0))
            .map(|(place, item)| (place.map(String::from), to_json(item)));
        if found.as_ref().map(|it| &it.1) != edit.was.as_ref() {
            return Err(Conflict::Changed(format!("{}.{name}", edit.section)));
        }
        let (file, section, name) =
            found.map_or_else(|| self.place_for(edit, name), |it| Ok(it.0.into()))?;
        let empty = || Document { toml: Default::default(), has_returns: false };
        let toml = &mut self.documents.entry(file.clone()).or_insert_with(empty).toml;
        let mut hidden = Table::new();
        hidden.set_implicit(true);
        let entries = toml.entry(&section).or_insert(hidden.into()).as_table_like_mut();
        let entries = entries
            .ok_or_else(|| Conflict::Wrong(format!("`{section}` in {file} is not a table")))?;
        match &edit.written {
            Some(written) => {
                let mut new = Table::new();
                new.decor_mut().set_prefix("\n");
                // With no place of its own it would be written after the table before it in its section.
                new.set_position(Some(isize::MAX));
                if !entries.contains_key(&name) {
                    entries.insert(&name, new.into());
                }
                let entry = entries.get_mut(&name).and_then(Item::as_table_like_mut);
                merge_table(
                    entry.ok_or_else(|| Conflict::Wrong(format!("`{name}` is not a table")))?,
                    written,
                );
            }
            None => {
                let removed = entries.remove(&name);
                if let Some(it) = removed.as_ref().and_then(Item::as_table) {
                    keep_heading(toml, it);
                }
            }
        }
        self.changed.insert(file);
        Ok(())
    }

    /// The file that the edit names, or else that which has most of its section.
    fn place_for(&self, edit: &Edit, name: String) -> Result<Place, Conflict> {
        let mut counts = BTreeMap::<_, u32>::new();
        for ([file, section, _], _) in
            self.places().filter(|it| section_of(it.0[1]) == edit.section)
        {
            *counts.entry((file, section)).or_default() += 1;
        }
        let fullest = counts.iter().max_by_key(|it| it.1).map(|((file, _), _)| *file);
        let file =
            edit.file.as_deref().or(fullest).or(self.file_names().next()).unwrap_or(FIRST_FILE);
        let stem = file.strip_prefix("items/").and_then(|it| it.strip_suffix(".toml"));
        if !self.documents.contains_key(file)
            && stem.is_none_or(|stem| entry::name(stem).as_deref() != Ok(stem))
        {
            return Err(Conflict::Wrong(
                "a new file is `items/NAME.toml`, with a name of letters, digits and `_`".into(),
            ));
        }
        let written = counts.keys().find(|(its, _)| *its == file).map_or(&*edit.section, |it| it.1);
        Ok((file.into(), written.into(), name))
    }

    /// The items as they would load, with warnings, or else why they would not. Each finding names its entry.
    pub fn check(&self, stations: &BTreeSet<&str>) -> (Option<Items>, Vec<Json>) {
        let text = |it: &Document| String::from_utf8_lossy(&it.to_bytes()).replace('\r', "");
        let texts: BTreeMap<_, _> =
            self.documents.iter().map(|(name, it)| (name.as_str(), text(it))).collect();
        let (items, problems) =
            match Items::parse(texts.iter().map(|(name, text)| (Path::new(name), text.as_str()))) {
                Ok(items) => {
                    let warnings = items.check(stations);
                    (Some(items), warnings)
                }
                Err(problems) => (None, problems),
            };
        let finding = |problem: &Problem| {
            let mut json = problem.to_json();
            let text = texts.get(json["file"].as_str().unwrap_or_default());
            json["entry"] =
                json!(text.zip(problem.place()).and_then(|(text, (line, _))| entry_at(text, line)));
            json["is_fatal"] = items.is_none().into();
            json
        };
        let findings = problems.iter().map(finding).collect();
        (items, findings)
    }

    pub fn changed_files(&self) -> Files {
        self.changed.iter().map(|name| (name.clone(), self.documents[name].to_bytes())).collect()
    }
}

/// A comment that stands apart from the table below it is about more than that table, and outlives it.
fn keep_heading(toml: &mut toml_edit::DocumentMut, removed: &Table) {
    let above = removed.decor().prefix().and_then(|it| it.as_str()).unwrap_or_default();
    let Some((heading, _)) = above.rsplit_once("\n\n").filter(|it| it.0.contains('#')) else {
        return;
    };
    let tables =
        toml.iter_mut().filter_map(|(_, it)| it.as_table_mut()).flat_map(|it| it.iter_mut());
    let later = tables
        .filter_map(|(_, it)| it.as_table_mut())
        .filter(|it| it.position() > removed.position());
    match later.min_by_key(|it| it.position()) {
        Some(next) => {
            let own = next
                .decor()
                .prefix()
                .and_then(|it| it.as_str())
                .unwrap_or_default()
                .trim_start_matches('\n')
                .to_owned();
            next.decor_mut().set_prefix(format!("{heading}\n\n{own}"));
        }
        None => toml
            .set_trailing(format!("{heading}\n{}", toml.trailing().as_str().unwrap_or_default())),
    }
}

fn entry_at(text: &str, line: usize) -> Option<String> {
    let heading = text.lines().take(line).filter(|it| it.starts_with('[')).last()?;
    let mut keys = heading
        .trim_start_matches('[')
        .split(']')
        .next()?
        .split('.')
        .map(|it| it.trim_matches(['"', '\'', ' ']));
    Some(format!("{}.{}", section_of(keys.next()?), plain_key(keys.next()?)))
}
