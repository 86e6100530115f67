//! `world.field`: the kinds of field.

use mlua::{Table, UserData, Value as LuaValue};
use throng_sim::game::{Fault, Field};
use throng_wire::shape::{Kind, MAX_NESTING};

use super::{Library, context::Failure};
use crate::{
    Converter,
    options::{Argument, mismatch},
};

struct Declaring {
    field: Field,
    depth: usize,
}

impl UserData for Declaring {}

impl Argument for Declaring {
    fn read(value: &LuaValue, name: &str) -> Result<Self, Fault> {
        let held = value.as_userdata().and_then(|it| it.borrow::<Declaring>().ok());
        let help = if value.is_function() {
            "call it, as in `field.entity()`"
        } else {
            "see `world.field`"
        };
        held.map(|it| Declaring { field: it.field.clone(), depth: it.depth }).ok_or_else(|| {
            mismatch(name, "a kind of field such as `field.int(0, 100)`", value).with_help(help)
        })
    }
}

/// In the order of their names, since a table has none of its own.
pub fn read_fields(given: &LuaValue) -> Result<Vec<(String, Field)>, Fault> {
    Ok(read_nested(given)?.0)
}

fn read_nested(given: &LuaValue) -> Result<(Vec<(String, Field)>, usize), Fault> {
    let table = Option::<Table>::read(given, "fields")?;
    let (mut fields, mut depth) = (Vec::new(), 0);
    for (name, field) in
        table.iter().flat_map(|table| table.pairs::<LuaValue, LuaValue>().flatten())
    {
        let name = String::read(&name, "a field's name")?;
        let declaring = Declaring::read(&field, &name)?;
        depth = depth.max(declaring.depth);
        fields.push((name, declaring.field));
    }
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    Ok((fields, depth))
}

fn plain(field: Field, default: &LuaValue) -> Result<Declaring, Failure> {
    let field = match default.is_nil() {
        true => field,
        false => field.clone().starting(Converter::read_default(field.kind(), default)?),
    };
    Ok(Declaring { field, depth: 0 })
}

fn nested(field: Field, inner_depth: usize) -> Result<Declaring, Failure> {
    match inner_depth < MAX_NESTING {
        true => Ok(Declaring { field, depth: inner_depth + 1 }),
        false => {
            Err(Fault::new(format!("lists, maps and records lie at most {MAX_NESTING} deep"))
                .into())
        }
    }
}

pub fn install(field: &Library) -> mlua::Result<()> {
    type V = LuaValue;
    field.add("int", |_, _, (min, max, default): (V, V, V)| {
        plain(Field::int(i64::read(&min, "min")?, i64::read(&max, "max")?), &default)
    })?;
    field.add("number", |_, _, (min, max, step, default): (V, V, V, V)| {
        let (min, max, step) =
            (f64::read(&min, "min")?, f64::read(&max, "max")?, f64::read(&step, "step")?);
        plain(Field::number(min, max, step), &default)
    })?;
    field.add("bool", |_, _, default: V| plain(Field::bool(), &default))?;
    field.add("enum", |_, _, (options, default): (V, V)| {
        plain(Kind::Enum { options: Argument::read(&options, "options")? }.into(), &default)
    })?;
    field.add("text", |_, _, (max_bytes, default): (V, V)| {
        plain(Field::text(u16::read(&max_bytes, "max_bytes")?), &default)
    })?;
    field.add("position", |_, _, default: V| plain(Field::position(), &default))?;
    field.add("vector", |_, _, (max, step, default): (V, V, V)| {
        plain(Field::vector(f64::read(&max, "max")?, f64::read(&step, "step")?), &default)
    })?;
    field.add("entity", |_, _, ()| plain(Field::entity(), &V::Nil))?;
    field.add("list", |_, _, (of, max): (V, V)| {
        let of = Declaring::read(&of, "of")?;
        nested(Field::list(of.field, u16::read(&max, "max")?), of.depth)
    })?;
    field.add("map", |_, _, (key, value, max): (V, V, V)| {
        let (key, value) = (Declaring::read(&key, "key")?, Declaring::read(&value, "value")?);
        nested(
            Field::map(key.field, value.field, u16::read(&max, "max")?),
            key.depth.max(value.depth),
        )
    })?;
    field.add("record", |_, _, fields: V| {
        let (fields, depth) = read_nested(&fields)?;
        nested(
            Field::record(fields.iter().map(|(name, field)| (name.as_str(), field.clone()))),
            depth,
        )
    })
}
