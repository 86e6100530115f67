//! Between TOML and JSON. A value is changed in place and only where it differs, so the comments around it stay.

use serde_json::{Map, Value as Json};
use toml_edit::{Array, InlineTable, Item, Table, TableLike, Value};

/// A key as the world's readers take it.
pub fn plain_key(key: &str) -> String {
    key.trim().to_ascii_lowercase().replace([' ', '-'], "_")
}

pub fn to_json(item: &Item) -> Json {
    match item {
        Item::None => Json::Null,
        Item::Value(value) => value_to_json(value),
        Item::Table(table) => table_to_json(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|it| table_to_json(it)).collect(),
    }
}

fn table_to_json(table: &dyn TableLike) -> Json {
    Json::Object(table.iter().map(|(key, item)| (plain_key(key), to_json(item))).collect())
}

fn value_to_json(value: &Value) -> Json {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(n) => (*n.value()).into(),
        // As a browser would send it back.
        Value::Float(x) if x.value().fract() == 0.0 && x.value().abs() < 1e15 => {
            (*x.value() as i64).into()
        }
        Value::Float(x) => (*x.value()).into(),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Datetime(time) => time.value().to_string().into(),
        Value::Array(items) => items.iter().map(value_to_json).collect(),
        Value::InlineTable(table) => table_to_json(table),
    }
}

fn to_value(json: &Json) -> Value {
    match json {
        Json::Null => "".into(),
        Json::Bool(flag) => (*flag).into(),
        Json::Number(n) => {
            n.as_i64().map_or_else(|| n.as_f64().unwrap_or_default().into(), Value::from)
        }
        Json::String(text) => text.into(),
        Json::Array(items) => {
            let mut array: Array = items.iter().map(to_value).collect();
            if items.iter().any(Json::is_object) {
                for it in array.iter_mut() {
                    it.decor_mut().set_prefix("\n  ");
                }
                array.set_trailing_comma(true);
                array.set_trailing("\n");
            }
            array.into()
        }
        Json::Object(fields) => {
            let filled = fields.iter().filter(|(_, it)| !it.is_null());
            filled.map(|(key, it)| (key.as_str(), to_value(it))).collect::<InlineTable>().into()
        }
    }
}

pub fn merge_table(table: &mut dyn TableLike, new: &Map<String, Json>) {
    let keys: Vec<String> = table.iter().map(|(key, _)| key.into()).collect();
    for key in keys.iter().filter(|key| new.get(&plain_key(key)).is_none_or(Json::is_null)) {
        table.remove(key);
    }
    for (key, json) in new.iter().filter(|(_, it)| !it.is_null()) {
        match keys.iter().find(|old| plain_key(old) == *key).and_then(|old| table.get_mut(old)) {
            Some(item) => merge(item, json),
            None => drop(table.insert(key, Item::Value(to_value(json)))),
        }
    }
}

fn merge(item: &mut Item, new: &Json) {
    match (item, new) {
        (Item::Table(table), Json::Object(fields)) => merge_table(table, fields),
        (Item::ArrayOfTables(tables), Json::Array(items))
            if !items.is_empty() && items.iter().all(Json::is_object) =>
        {
            let kept = kept(tables.iter().map(|it| table_to_json(it)).collect(), items);
            let mut keeps = kept.iter();
            tables.retain(|_| keeps.next() == Some(&true));
            (tables.len()..items.len()).for_each(|_| tables.push(Table::new()));
            tables
                .iter_mut()
                .zip(items.iter().filter_map(Json::as_object))
                .for_each(|(old, new)| merge_table(old, new));
        }
        (Item::Value(value), _) => merge_value(value, new),
        (item, _) => *item = Item::Value(to_value(new)),
    }
}

/// Which of a list's old items stay. Where it has shrunk, those go that are no longer in it.
fn kept(old: Vec<Json>, new: &[Json]) -> Vec<bool> {
    let (mut to_go, mut next) = (old.len().saturating_sub(new.len()), 0);
    let stays = |item: &Json| {
        let stays = to_go == 0 || new.get(next) == Some(item);
        (to_go, next) = (to_go - usize::from(!stays), next + usize::from(stays));
        stays
    };
    old.iter().map(stays).collect()
}

/// Replaces what ends the line of a list's bracket and of each item, and gives what did. The parser counts that as
/// the start of the next item.
fn swap_remarks(array: &mut toml_edit::Array, new: Vec<String>) -> Vec<String> {
    let (mut new, mut old) = (new.into_iter(), Vec::new());
    let mut swap = |gap: Option<&str>| {
        let (remark, parts) =
            (new.next().unwrap_or_default(), gap.and_then(|it| it.split_once('\n')));
        old.push(parts.map_or(String::new(), |it| it.0.into()));
        parts.map(|(_, rest)| format!("{remark}\n{rest}"))
    };
    for item in array.iter_mut() {
        if let Some(gap) = swap(item.decor().prefix().and_then(|it| it.as_str())) {
            item.decor_mut().set_prefix(gap);
        }
    }
    if let Some(gap) = swap(array.trailing().as_str()) {
        array.set_trailing(gap);
    }
    old
}

fn merge_value(value: &mut Value, new: &Json) {
    match (value, new) {
        (value, _) if value_to_json(value) == *new => {}
        (Value::InlineTable(table), Json::Object(fields)) => {
            merge_table(table, fields);
            table.fmt();
        }
        (Value::Array(array), Json::Array(items)) if !array.is_empty() => {
            let kept = kept(array.iter().map(value_to_json).collect(), items);
            let mut remarks = swap_remarks(array, Vec::new());
            let mut keeps = [true].iter().chain(&kept);
            remarks.retain(|_| keeps.next() == Some(&true));
            let mut keeps = kept.iter();
            array.retain(|_| keeps.next() == Some(&true));
            array.iter_mut().zip(items).for_each(|(old, new)| merge_value(old, new));
            let lead = array.iter().last().and_then(|it| {
                Some(it.decor().prefix()?.as_str()?.rsplit_once('\n')?.1.to_owned())
            });
            for item in &items[array.len()..] {
                array.push_formatted(
                    to_value(item)
                        .decorated(lead.as_ref().map_or(" ".into(), |it| format!("\n{it}")), ""),
                );
            }
            swap_remarks(array, remarks);
        }
        (value, _) => {
            let decor = value.decor().clone();
            *value = to_value(new);
            *value.decor_mut() = decor;
        }
    }
}
