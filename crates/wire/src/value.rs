//! The values of fields, and their conversions to and from Rust's own types.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{EntityId, Vec3};

/// The value of one field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    Bool(bool),
    Int(i64),
    Number(f64),
    /// Free text, or the name of one of a choice's options.
    Text(String),
    Entity(Option<EntityId>),
    Vector(Vec3),
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
    Record(Fields),
}

/// JSON has a value as it is, and the bus also has its kind.
macro_rules! forms {
    ($($variant:ident($type:ty)),*) => {
        #[derive(Serialize, Deserialize)]
        #[serde(remote = "Value")]
        enum Tagged { $($variant($type)),* }

        impl Serialize for Value {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self {
                    _ if !serializer.is_human_readable() => Tagged::serialize(self, serializer),
                    $(Value::$variant(value) => value.serialize(serializer),)*
                }
            }
        }
    };
}

forms! {
    Bool(bool), Int(i64), Number(f64), Text(String), Entity(Option<EntityId>), Vector(Vec3),
    List(Vec<Value>), Map(Vec<(Value, Value)>), Record(Fields)
}

#[doc(hidden)]
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        Tagged::deserialize(deserializer)
    }
}

impl Value {
    #[doc(hidden)]
    pub fn may_name_entities(&self) -> bool {
        matches!(self, Value::Entity(Some(_)) | Value::List(_) | Value::Map(_) | Value::Record(_))
    }

    /// Visits this value and all within it, a map's keys included.
    #[doc(hidden)]
    pub fn walk(&mut self, visit: &mut impl FnMut(&mut Value)) {
        visit(self);
        match self {
            Value::List(items) => items.iter_mut().for_each(|item| item.walk(visit)),
            Value::Map(pairs) => {
                for (key, value) in pairs {
                    key.walk(visit);
                    value.walk(visit);
                }
            }
            Value::Record(fields) => fields.0.iter_mut().for_each(|(_, value)| value.walk(visit)),
            _ => {}
        }
    }
}

/// Values by name: those of a component, an action, an event or a record.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(pub(crate) Vec<(String, Value)>);

impl Fields {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find_map(|(field, value)| (field == name).then_some(value))
    }

    /// A field as one of Rust's types, if it is there and has that type.
    pub fn read<T: FromValue>(&self, name: &str) -> Option<T> {
        T::from_value(self.get(name)?)
    }

    #[doc(hidden)]
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.0.iter_mut().map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}

impl<Name: Into<String>> FromIterator<(Name, Value)> for Fields {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(fields: I) -> Fields {
        Fields(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

impl Serialize for Fields {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => serializer.collect_map(self.iter()),
            false => self.0.serialize(serializer),
        }
    }
}

#[doc(hidden)]
impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Fields, D::Error> {
        Vec::deserialize(deserializer).map(Fields)
    }
}

/// A type that some kind of field can be read as.
pub trait FromValue: Sized {
    /// Gives nothing for a value of another kind.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! conversions {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Value {
                Value::$variant(value)
            }
        }

        impl FromValue for $type {
            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant(value) = value { Some(value.clone()) } else { None }
            }
        }
    )*};
}

conversions! {
    Bool(bool), Int(i64), Number(f64), Text(String), Entity(Option<EntityId>), Vector(Vec3),
    Record(Fields)
}

impl FromValue for Value {
    fn from_value(value: &Value) -> Option<Value> {
        Some(value.clone())
    }
}

impl From<i32> for Value {
    fn from(n: i32) -> Value {
        Value::Int(n.into())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.into())
    }
}

impl From<EntityId> for Value {
    fn from(id: EntityId) -> Value {
        Value::Entity(Some(id))
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().map(T::from_value).collect()
    }
}

impl<K: Into<Value>, V: Into<Value>> From<BTreeMap<K, V>> for Value {
    fn from(map: BTreeMap<K, V>) -> Value {
        Value::Map(map.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

impl<K: FromValue + Ord, V: FromValue> FromValue for BTreeMap<K, V> {
    fn from_value(value: &Value) -> Option<Self> {
        let Value::Map(pairs) = value else { return None };
        pairs.iter().map(|(key, value)| K::from_value(key).zip(V::from_value(value))).collect()
    }
}
