//! Values as they are saved: JSON that says what it is, so that it reads with no schema.

use serde_json::{Map, Value as Json, json};
use throng_wire::{EntityId, Value, shape::Shape};

pub type SavedFields = Map<String, Json>;

pub fn to_json(value: &Value) -> Json {
    match value {
        Value::Entity(id) => json!({ "entity": id }),
        Value::Vector(v) => json!({ "vector": [v.x, v.y, v.z] }),
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Map(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| vec![to_json(key), to_json(value)]);
            json!({ "map": pairs.collect::<Json>() })
        }
        Value::Record(fields) => {
            json!({
                "record": fields.iter().map(|(name, it)| (name, to_json(it))).collect::<Json>(),
            })
        }
        plain => json!(plain),
    }
}

pub fn from_json(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(n) => n.as_i64().map(Value::Int).or(n.as_f64().map(Value::Number))?,
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Value::List(items.iter().map(from_json).collect::<Option<_>>()?),
        Json::Object(tagged) => match tagged.iter().next().map(|(tag, it)| (tag.as_str(), it))? {
            ("entity", id) => {
                Value::Entity(id.as_str().and_then(|id| id.parse().ok()).map(EntityId))
            }
            ("vector", v) => Value::Vector([v[0].as_f64()?, v[1].as_f64()?, v[2].as_f64()?].into()),
            ("map", Json::Array(pairs)) => {
                let pair = |pair: &Json| from_json(&pair[0]).zip(from_json(&pair[1]));
                Value::Map(pairs.iter().map(pair).collect::<Option<_>>()?)
            }
            ("record", Json::Object(fields)) => {
                let field =
                    |(name, value): (&String, &Json)| Some((name.clone(), from_json(value)?));
                Value::Record(fields.iter().map(field).collect::<Option<_>>()?)
            }
            _ => return None,
        },
    })
}

pub fn by_name<'a>(shape: &'a Shape, values: &'a [Value]) -> impl Iterator<Item = (String, Json)> {
    shape.fields.iter().zip(values).map(|(field, value)| (field.name.clone(), to_json(value)))
}

/// Adds the entities that some saved fields name.
pub fn references(fields: &SavedFields, ids: &mut Vec<EntityId>) {
    let nested = fields.values().filter(|json| json.is_object() || json.is_array());
    nested.filter_map(from_json).for_each(|mut value| entities_in(&mut value, ids));
}

pub fn entities_in(value: &mut Value, ids: &mut Vec<EntityId>) {
    value.walk(&mut |value| {
        if let Value::Entity(Some(id)) = value {
            ids.push(*id);
        }
    });
}
