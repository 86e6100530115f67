//! Turns the values of fields into Luau's and back.

use std::cell::Cell;

use mlua::{Function, Lua, Table, Value as LuaValue};
use throng_sim::game::{Fault, Layout};
use throng_wire::{
    Fields, Value, Vec3,
    shape::{Field, Kind},
};

use crate::{
    handle::{entity_handle, entity_of},
    options::{Argument, mismatch, number, pairs, sequence, vector, whole},
};

/// Far more than any field or fact may hold.
const MAX_GUESSED_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub struct Converter {
    /// The sandbox's `vec`.
    pub vec: Function,
}

impl Converter {
    #[inline]
    pub fn vector(&self, v: Vec3) -> mlua::Result<LuaValue> {
        self.vec.call((v.x, v.y, v.z))
    }

    pub fn value(&self, lua: &Lua, value: &Value, frozen: bool) -> mlua::Result<LuaValue> {
        let table = match value {
            Value::Bool(flag) => return Ok(LuaValue::Boolean(*flag)),
            Value::Int(n) => return Ok(LuaValue::Number(*n as f64)),
            Value::Number(x) => return Ok(LuaValue::Number(*x)),
            Value::Text(text) => return lua.create_string(text).map(LuaValue::String),
            Value::Entity(id) => return Ok(entity_handle(*id)),
            Value::Vector(v) => return self.vector(*v),
            Value::List(items) => {
                let table = lua.create_table_with_capacity(items.len(), 0)?;
                items.iter().try_for_each(|item| table.raw_push(self.value(lua, item, frozen)?))?;
                table
            }
            Value::Map(pairs) => {
                let table = lua.create_table_with_capacity(0, pairs.len())?;
                for (key, value) in pairs {
                    table
                        .raw_set(self.value(lua, key, frozen)?, self.value(lua, value, frozen)?)?;
                }
                table
            }
            Value::Record(fields) => self.table(lua, fields.iter(), frozen)?,
            _ => return Ok(LuaValue::Nil),
        };
        table.set_readonly(frozen);
        Ok(LuaValue::Table(table))
    }

    #[inline]
    pub fn table<'a, V: std::borrow::Borrow<Value>>(
        &self,
        lua: &Lua,
        fields: impl Iterator<Item = (&'a str, V)>,
        frozen: bool,
    ) -> mlua::Result<Table> {
        let table = lua.create_table_with_capacity(0, fields.size_hint().0)?;
        for (name, value) in fields {
            table.raw_set(name, self.value(lua, value.borrow(), frozen)?)?;
        }
        Ok(table)
    }

    /// A value for every field. Nil stands for a table with none.
    pub fn read_all(layout: &Layout, given: &LuaValue) -> Result<Vec<Value>, Fault> {
        let mut values = layout.defaults.clone();
        read_some(layout, given, |index, value| values[index] = value)?;
        Ok(values)
    }

    /// The fields that a table gives, by name.
    pub fn read_named(layout: &Layout, given: &LuaValue) -> Result<Vec<(String, Value)>, Fault> {
        let mut values = Vec::new();
        read_some(layout, given, |index, value| {
            values.push((layout.shape.fields[index].name.clone(), value))
        })?;
        Ok(values)
    }

    /// The value for the field at `index`, which its layout has yet to accept.
    #[inline]
    pub fn read_field(layout: &Layout, index: usize, given: &LuaValue) -> Result<Value, Fault> {
        let Field { name, kind } = &layout.shape.fields[index];
        read(kind, given).map_err(|(place, wanted, found)| {
            mismatch(&format!("{}.{name}{place}", layout.shape.name), &wanted.to_string(), &found)
        })
    }

    /// A default, whose kind has no name yet.
    pub(crate) fn read_default(kind: &Kind, given: &LuaValue) -> Result<Value, Fault> {
        let value = read(kind, given).ok().filter(|value| kind.allows(value));
        value.ok_or_else(|| mismatch("default", &kind.to_string(), given))
    }
}

#[inline]
fn read_some(
    layout: &Layout,
    given: &LuaValue,
    mut take: impl FnMut(usize, Value),
) -> Result<(), Fault> {
    let Some(table) = Option::<Table>::read(given, &layout.shape.name)? else { return Ok(()) };
    let mut outcome = Ok(());
    let mut read_pair = |key: LuaValue, value: LuaValue| {
        let Some(key) = key.as_string() else {
            return Err(Fault::new(format!("the fields of `{}` need names", layout.shape.name))
                .with_help("write them out, like `{ coins = purse.coins }`"));
        };
        let bytes = key.as_bytes();
        let known = layout.shape.fields.iter().position(|field| field.name.as_bytes() == &*bytes);
        let index = known.map_or_else(|| layout.index_of(&key.to_string_lossy()), Ok)?;
        take(index, layout.accept(index, Converter::read_field(layout, index, &value)?)?);
        Ok(())
    };
    let _ = table.for_each(|key, value| {
        outcome = outcome.clone().and_then(|()| read_pair(key, value));
        Ok(())
    });
    outcome
}

/// Where inside the field, what was wanted there, and what was found.
type Misfit<'k> = (String, &'k Kind, LuaValue);

fn read<'k>(kind: &'k Kind, given: &LuaValue) -> Result<Value, Misfit<'k>> {
    let misfit = || (String::new(), kind, given.clone());
    let within =
        |step: String| move |(place, kind, found): Misfit<'k>| (step + &place, kind, found);
    let checked = |kind: &'k Kind, given: &LuaValue| match read(kind, given)? {
        value if kind.allows(&value) => Ok(value),
        _ => Err((String::new(), kind, given.clone())),
    };
    let pairs = || given.as_table().map(pairs);
    let value = match kind {
        Kind::Bool => given.as_boolean().map(Value::Bool),
        Kind::Int { .. } => whole(given).map(Value::Int),
        Kind::Number { .. } => number(given).map(Value::Number),
        Kind::Enum { .. } | Kind::Text { .. } => String::read(given, "").ok().map(Value::Text),
        Kind::Entity if given.is_nil() => Some(Value::Entity(None)),
        Kind::Entity => entity_of(given).map(Value::from),
        Kind::Vector { .. } | Kind::Position => vector(given).map(Value::Vector),
        Kind::List { of, max } => {
            let items = given.as_table().and_then(sequence).ok_or_else(misfit)?;
            // It may hold one long text many times over, and the copies are outside the limit on memory.
            let items = &items[..items.len().min(*max as usize + 1)];
            let item = |(index, item): (usize, &LuaValue)| {
                checked(of, item).map_err(|it| within(format!("[{}]", index + 1))(it))
            };
            Some(Value::List(items.iter().enumerate().map(item).collect::<Result<_, _>>()?))
        }
        Kind::Map { key, value, max } => {
            let pair = |(k, v): &(LuaValue, LuaValue)| Ok((checked(key, k)?, checked(value, v)?));
            let read: Result<Vec<_>, _> =
                pairs().ok_or_else(misfit)?.iter().take(*max as usize + 1).map(pair).collect();
            let mut pairs = read.map_err(within("[…]".into()))?;
            // Sorted, the same map is the same value however its table was filled.
            pairs.sort_by(|(a, _), (b, _)| order_of(a).cmp(&order_of(b)));
            Some(Value::Map(pairs))
        }
        Kind::Record { fields } => {
            let pairs = pairs().ok_or_else(misfit)?;
            let is_named = |key: &LuaValue, field: &Field| {
                key.as_string().is_some_and(|key| key == field.name.as_str())
            };
            if !pairs.iter().all(|(key, _)| fields.iter().any(|field| is_named(key, field))) {
                return Err(misfit());
            }
            let field = |field: &'k Field| {
                let value = match pairs.iter().find(|(key, _)| is_named(key, field)) {
                    Some((_, value)) => checked(&field.kind, value)
                        .map_err(|it| within(format!(".{}", field.name))(it))?,
                    None => field.kind.zero(),
                };
                Ok((field.name.as_str(), value))
            };
            Some(Value::Record(fields.iter().map(field).collect::<Result<Fields, _>>()?))
        }
    };
    value.ok_or_else(misfit)
}

/// A value with no kind to go by, as a migration gives one. Tables lie at most `depth` deep.
pub(crate) fn guess(given: &LuaValue, depth: usize) -> Option<Value> {
    guess_within(given, depth, &Cell::new(MAX_GUESSED_BYTES))
}

fn guess_within(given: &LuaValue, depth: usize, bytes_left: &Cell<usize>) -> Option<Value> {
    let bytes = size_of::<Value>() + given.as_string().map_or(0, |text| text.as_bytes().len());
    bytes_left.set(bytes_left.get().checked_sub(bytes)?);
    let Some(table) = given.as_table() else {
        let entity = || {
            (given.is_nil() || entity_of(given).is_some()).then(|| Value::Entity(entity_of(given)))
        };
        let plain = whole(given)
            .map(Value::Int)
            .or(number(given).filter(|x| x.is_finite()).map(Value::Number));
        return plain
            .or(given.as_boolean().map(Value::Bool))
            .or(String::read(given, "").ok().map(Value::Text))
            .or_else(entity);
    };
    if let Some(v) = vector(given).filter(|_| table.metatable().is_some()) {
        return Some(v.into());
    }
    let inner = |value: &LuaValue| guess_within(value, depth.checked_sub(1)?, bytes_left);
    if let Some(items) = sequence(table) {
        return items.iter().map(inner).collect::<Option<_>>().map(Value::List);
    }
    let mut pairs: Vec<_> =
        pairs(table).iter().map(|(k, v)| inner(k).zip(inner(v))).collect::<Option<_>>()?;
    pairs.sort_by(|(a, _), (b, _)| order_of(a).cmp(&order_of(b)));
    Some(Value::Map(pairs))
}

fn order_of(key: &Value) -> (i128, &str) {
    match key {
        Value::Int(n) => ((*n).into(), ""),
        Value::Entity(id) => (id.map_or(0, |id| id.0.into()), ""),
        Value::Text(text) => (0, text),
        _ => (0, ""),
    }
}
