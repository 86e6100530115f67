//! JSON as Luau's tables, and back.

use mlua::{Lua, Value as LuaValue};
use serde_json::Value as Json;
use throng_sim::game::Fault;

use crate::options::{Argument, mismatch, number, pairs, sequence, whole};

const MAX_DEPTH: usize = 32;

pub fn to_lua(lua: &Lua, json: &Json) -> mlua::Result<LuaValue> {
    let table = match json {
        Json::Null => return Ok(LuaValue::Nil),
        Json::Bool(flag) => return Ok(LuaValue::Boolean(*flag)),
        Json::Number(n) => return Ok(LuaValue::Number(n.as_f64().unwrap_or_default())),
        Json::String(text) => return lua.create_string(text).map(LuaValue::String),
        Json::Array(items) => {
            let table = lua.create_table_with_capacity(items.len(), 0)?;
            (1..).zip(items).try_for_each(|(at, item)| table.raw_set(at, to_lua(lua, item)?))?;
            table
        }
        Json::Object(fields) => {
            let table = lua.create_table_with_capacity(0, fields.len())?;
            fields
                .iter()
                .try_for_each(|(name, value)| table.raw_set(name.as_str(), to_lua(lua, value)?))?;
            table
        }
    };
    Ok(LuaValue::Table(table))
}

pub fn frozen(value: LuaValue) -> mlua::Result<LuaValue> {
    if let Some(table) = value.as_table() {
        table.for_each(|_: LuaValue, inner| frozen(inner).map(drop))?;
        table.set_readonly(true);
    }
    Ok(value)
}

/// `spend` is told the size of each value, and stops a table that holds another many times over.
pub fn from_lua(
    value: &LuaValue,
    depth: usize,
    spend: &mut dyn FnMut(usize) -> Result<(), Fault>,
) -> Result<Json, Fault> {
    spend(value.as_string().map_or(0, |text| text.as_bytes().len()))?;
    let Some(table) = value.as_table() else {
        let plain = whole(value).filter(|n| n.unsigned_abs() < 1 << 53).map(Json::from);
        let plain = plain.or(number(value).filter(|x| x.is_finite()).map(Json::from));
        let plain = plain
            .or(value.as_boolean().map(Json::from))
            .or(String::read(value, "").ok().map(Json::from));
        let wanted = "a finite number, text, a boolean or a table";
        return plain
            .or(value.is_nil().then_some(Json::Null))
            .ok_or_else(|| mismatch("value", wanted, value));
    };
    if depth == MAX_DEPTH {
        return Err(Fault::new(format!(
            "tables lie more than {MAX_DEPTH} deep here, or one holds itself"
        )));
    }
    if let Some(items) = sequence(table) {
        return items.iter().map(|item| from_lua(item, depth + 1, spend)).collect();
    }
    let mut field = |(key, value): (LuaValue, LuaValue)| {
        let key = String::read(&key, "a key")?;
        spend(key.len())?;
        Ok((key, from_lua(&value, depth + 1, spend)?))
    };
    let sorted: Result<std::collections::BTreeMap<_, _>, Fault> =
        pairs(table).into_iter().map(&mut field).collect();
    Ok(sorted?.into_iter().collect())
}
