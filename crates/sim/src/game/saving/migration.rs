//! Changes to saved components: which would lose values, and how old values become new ones.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use throng_wire::{
    Value,
    saved::{Opening, Record, SHOWN},
    schema::{self, Audience, BodyKind, Component},
    shape::{Field, Kind, Shape},
};

use super::{
    names::Aliases,
    values::{SavedFields, from_json, to_json},
};
use crate::game::{Fault, Place, Rules};

const SCHEMA: &str = "schema";

type Conversion = Box<dyn Fn(Value) -> Result<Value, Fault>>;

/// One step in the history of a saved component. It forgets, then renames, then converts.
#[derive(Default)]
pub struct Migration {
    forgotten: Vec<String>,
    renamed: Vec<(String, String)>,
    converted: Vec<(String, Conversion)>,
    kept: Vec<String>,
}

impl Migration {
    pub fn new() -> Migration {
        Migration::default()
    }

    /// Destroys a field's saved values.
    pub fn forget(mut self, field: &str) -> Migration {
        self.forgotten.push(field.into());
        self
    }

    pub fn rename(mut self, old: &str, new: &str) -> Migration {
        self.renamed.push((old.into(), new.into()));
        self
    }

    /// Turns each saved value of a field into one that it now takes.
    pub fn convert(
        mut self,
        field: &str,
        convert: impl Fn(Value) -> Result<Value, Fault> + 'static,
    ) -> Migration {
        self.converted.push((field.into(), Box::new(convert)));
        self
    }

    /// Says that a dropped field was not renamed.
    pub fn keep(mut self, field: &str) -> Migration {
        self.kept.push(field.into());
        self
    }
}

/// How a saved component was declared.
#[derive(Default)]
pub struct Saved {
    pub was: Option<String>,
    pub migrations: Vec<Migration>,
    pub place: Option<Place>,
}

impl Saved {
    /// The name that it is saved under.
    pub fn key<'a>(&'a self, shape: &'a Shape) -> &'a String {
        self.was.as_ref().unwrap_or(&shape.name)
    }

    pub fn migrate(&self, version: usize, fields: &mut SavedFields) -> Result<(), Fault> {
        for step in self.migrations.iter().skip(version) {
            for name in &step.forgotten {
                drop(fields.remove(name));
            }
            let moved = |(old, new): &(String, String)| Some((new.clone(), fields.remove(old)?));
            let moved: Vec<_> = step.renamed.iter().filter_map(moved).collect();
            fields.extend(moved);
            for (name, convert) in &step.converted {
                if let Some(old) = fields.get(name).and_then(from_json) {
                    fields.insert(name.clone(), to_json(&convert(old)?));
                }
            }
        }
        Ok(())
    }
}

/// What the store may hold of one component.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct History {
    version: usize,
    /// A field that was converted and not declared since has none.
    fields: BTreeMap<String, Option<Kind>>,
    dropped: BTreeSet<String>,
    /// The last rules had it.
    is_declared: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Histories {
    /// Each that has ever been saved, by the name that it is saved under.
    components: BTreeMap<String, History>,
    component_aliases: Aliases,
    prefab_aliases: Aliases,
    /// Those that an avatar's own player may see.
    shown: BTreeSet<String>,
}

impl Histories {
    pub fn open(opening: &Opening) -> Result<Histories, Fault> {
        let record = opening.meta.iter().find(|record| record.key.name() == SCHEMA);
        Ok(record.map(Record::read).transpose()?.unwrap_or_default())
    }

    pub fn records(&self) -> [Record; 2] {
        [Record::new(SCHEMA, 0, 0, self), Record::new(SHOWN, 0, 0, &self.shown)]
    }

    /// What the store may hold once these rules have run, unless they would lose some of it.
    pub fn after(&self, rules: &Rules) -> Result<Histories, Fault> {
        let (mut all, mut taken) =
            (Histories { shown: BTreeSet::new(), ..self.clone() }, BTreeMap::new());
        all.components.values_mut().for_each(|history| history.is_declared = false);
        let declared =
            || rules.saved.iter().map(|(id, saved)| (&rules.schema.components[id.index()], saved));
        let is_gone = |key: &String| !declared().any(|(it, saved)| saved.key(&it.shape) == key);
        for (Component { shape, audience, .. }, saved) in declared() {
            let (key, traced) =
                (saved.key(shape), |it: Fault| it.traced(|| saved.place.iter().cloned().collect()));
            all.component_aliases
                .declare(&shape.name, saved.was.as_deref(), &mut taken)
                .map_err(traced)?;
            let old = match all.components.remove(key) {
                Some(old) => old,
                None => {
                    if let Some((twin, _)) =
                        self.components.iter().find(|(key, it)| it.has_just(shape) && is_gone(key))
                    {
                        let cause = format!(
                            "`{twin}` is saved, and `{}` seems to be its new name",
                            shape.name
                        );
                        let help = format!(
                            "declare it with `was = \"{twin}\"`, or if \
                                 it is not, run once with neither"
                        );
                        return Err(traced(Fault::new(cause).with_help(help)));
                    }
                    History { version: saved.migrations.len(), ..History::default() }
                }
            };
            all.components.insert(key.clone(), old.after(shape, saved).map_err(traced)?);
            all.shown.extend((*audience != Audience::Nobody).then(|| key.clone()));
        }
        taken.clear();
        for (id, prefab) in schema::current(&rules.schema.prefabs) {
            let blueprint = &rules.blueprints[usize::from(id)];
            if blueprint.is_saved && blueprint.traits.body != BodyKind::Avatar {
                all.prefab_aliases.declare(&prefab.name, blueprint.was.as_deref(), &mut taken)?;
            }
        }
        Ok(all)
    }
}

impl History {
    /// Whether the last rules declared it with fields of these names.
    fn has_just(&self, shape: &Shape) -> bool {
        let live: BTreeSet<_> =
            self.fields.keys().filter(|name| !self.dropped.contains(*name)).collect();
        self.is_declared
            && !live.is_empty()
            && live == shape.fields.iter().map(|field| &field.name).collect()
    }

    fn after(mut self, Shape { name, fields }: &Shape, saved: &Saved) -> Result<History, Fault> {
        let version = saved.migrations.len();
        if self.version > version {
            let cause = format!(
                "`{name}` was saved after {} migrations, and now has {version}",
                self.version
            );
            return Err(Fault::new(cause).with_help("put them back: migrations stay in the script"));
        }
        saved.migrations[self.version..].iter().try_for_each(|step| self.follow(name, step))?;
        let line = |step: String| format!("`{name}:migrate({}, {{ {step} }})`", version + 1);
        let is_declared = |known: &str| fields.iter().any(|field| field.name == known);
        for Field { name: field, kind } in fields {
            let is_twin = |(known, old): &(&String, &Option<Kind>)| {
                old.as_ref() == Some(kind) && !is_declared(known) && !self.dropped.contains(*known)
            };
            match (self.fields.get(field), self.fields.iter().find(is_twin)) {
                (Some(Some(old)), _) if !covers(kind, old) => {
                    let cause =
                        format!("`{name}.{field}` is saved as {old}, which this would lose");
                    let step = format!("convert = {{ {field} = function(old) return ... end }}");
                    return Err(Fault::new(cause).with_help(format!("add {}", line(step))));
                }
                (None, Some((twin, _))) => {
                    let cause =
                        format!("`{name}.{twin}` is saved, and `{field}` seems to be its new name");
                    let (rename, keep) = (
                        format!("rename = {{ {twin} = \"{field}\" }}"),
                        format!("keep = {{ \"{twin}\" }}"),
                    );
                    let help = format!("add {}, or if it is not {}", line(rename), line(keep));
                    return Err(Fault::new(cause).with_help(help));
                }
                _ => {}
            }
        }
        self.fields.extend(fields.iter().map(|it| (it.name.clone(), Some(it.kind.clone()))));
        self.dropped = self.fields.keys().filter(|known| !is_declared(known)).cloned().collect();
        Ok(History { version, is_declared: true, ..self })
    }

    fn follow(&mut self, component: &str, step: &Migration) -> Result<(), Fault> {
        for name in &step.forgotten {
            drop(self.fields.remove(name));
        }
        let moved = |(old, new): &(String, String)| Some((new.clone(), self.fields.remove(old)?));
        for (new, kind) in step.renamed.iter().filter_map(moved).collect::<Vec<_>>() {
            if self.fields.insert(new.clone(), kind).is_some() {
                return Err(Fault::new(format!(
                    "a rename would write over the saved `{component}.{new}`"
                ))
                .with_help(format!("add `forget = {{ \"{new}\" }}` to that migration")));
            }
        }
        for (name, _) in &step.converted {
            self.fields.entry(name.clone()).and_modify(|kind| *kind = None);
        }
        self.dropped.extend(step.kept.iter().cloned());
        Ok(())
    }
}

/// Whether every value of the old kind is one of the new.
fn covers(new: &Kind, old: &Kind) -> bool {
    use Kind::*;
    match (new, old) {
        (Int { min, max }, Int { min: low, max: high }) => min <= low && high <= max,
        (Number { min, max, .. }, Int { min: low, max: high }) => {
            *min <= *low as f64 && *high as f64 <= *max
        }
        (Number { min, max, .. }, Number { min: low, max: high, .. })
        | (Vector { min, max, .. }, Vector { min: low, max: high, .. }) => {
            min <= low && high <= max
        }
        (Enum { options }, Enum { options: old }) => old.iter().all(|it| options.contains(it)),
        (Text { max_bytes }, Enum { options }) => {
            options.iter().all(|it| it.len() <= usize::from(*max_bytes))
        }
        (Text { max_bytes }, Text { max_bytes: old }) => old <= max_bytes,
        (List { of, max }, List { of: old, max: most }) => most <= max && covers(of, old),
        (Map { key, value, max }, Map { key: old_key, value: old, max: most }) => {
            most <= max && covers(key, old_key) && covers(value, old)
        }
        (Record { fields }, Record { fields: old }) => old
            .iter()
            .all(|old| fields.iter().any(|it| it.name == old.name && covers(&it.kind, &old.kind))),
        _ => new == old,
    }
}

/// A value in the form that a kind takes, if that loses nothing. Luau has one type for whole and other
/// numbers, and one for lists, maps and records.
pub fn shaped(kind: &Kind, value: Value) -> Option<Value> {
    let pairs = |value: Value| match value {
        Value::Map(pairs) => Some(pairs),
        Value::List(items) => Some((1..).map(Value::Int).zip(items).collect()),
        Value::Record(fields) => {
            Some(fields.iter().map(|(name, it)| (name.into(), it.clone())).collect())
        }
        _ => None,
    };
    let value = match (kind, value) {
        (Kind::Number { .. }, Value::Int(n)) => Value::Number(n as f64),
        (Kind::List { of, .. }, Value::List(items)) => {
            Value::List(items.into_iter().map(|item| shaped(of, item)).collect::<Option<_>>()?)
        }
        (Kind::Map { key, value, .. }, given) => {
            let pair = |(k, v): (Value, Value)| shaped(key, k).zip(shaped(value, v));
            Value::Map(pairs(given)?.into_iter().map(pair).collect::<Option<_>>()?)
        }
        (Kind::Record { fields }, given) => {
            let mut given: Vec<(Value, Value)> = pairs(given)?;
            let mut field = |Field { name, kind }: &Field| {
                let value = match given.iter().position(|(key, _)| *key == name.as_str().into()) {
                    Some(at) => shaped(kind, given.swap_remove(at).1)?,
                    None => kind.zero(),
                };
                Some((name.clone(), value))
            };
            let fields = fields.iter().map(&mut field).collect::<Option<_>>()?;
            Value::Record(given.is_empty().then_some(fields)?)
        }
        (_, value) => value,
    };
    kind.allows(&value).then_some(value)
}
