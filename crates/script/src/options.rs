//! Reads arguments and tables of options, with errors that name what was wrong and what would do.
//!
//! Tables are read raw, so no script's code runs in the middle of a call into the engine.

use std::collections::BTreeMap;

use mlua::{Function, Table, Value as LuaValue};
use serde::de::{DeserializeOwned, IntoDeserializer, value::Error as ChoiceError};
use throng_sim::game::Fault;
use throng_wire::{EntityId, Vec3};

use crate::handle::{Declaration, declared_of, entity_of, noun_of};

/// Something that a Luau value can be read as.
pub trait Argument: Sized {
    fn read(value: &LuaValue, name: &str) -> Result<Self, Fault>;
}

pub fn mismatch(name: &str, wanted: &str, value: &LuaValue) -> Fault {
    let found = match (value, declared_of(value)) {
        (_, Some(declared)) => noun_of(declared).into(),
        (LuaValue::Nil, _) => "nil".into(),
        (LuaValue::Boolean(flag), _) => flag.to_string(),
        (LuaValue::Integer(n), _) => n.to_string(),
        (LuaValue::Number(x), _) => x.to_string(),
        (LuaValue::String(text), _) => {
            format!("{:?}", text.to_string_lossy().chars().take(40).collect::<String>())
        }
        (LuaValue::LightUserData(_), _) => "an entity".into(),
        (LuaValue::UserData(_), _) => "a kind of field".into(),
        (other, _) => format!("a {}", other.type_name()),
    };
    Fault::new(format!("`{name}` must be {wanted}, not {found}"))
}

macro_rules! arguments {
    ($($type:ty, $wanted:literal: |$value:ident| $read:expr;)*) => {$(
        impl Argument for $type {
            #[inline]
            fn read($value: &LuaValue, name: &str) -> Result<Self, Fault> {
                $read.ok_or_else(|| mismatch(name, $wanted, $value))
            }
        }
    )*};
}

#[inline]
pub fn number(value: &LuaValue) -> Option<f64> {
    match *value {
        LuaValue::Integer(n) => Some(n as f64),
        LuaValue::Number(x) => Some(x),
        _ => None,
    }
}

#[inline]
pub fn vector(value: &LuaValue) -> Option<Vec3> {
    let part = |axis: &str| number(&value.as_table()?.raw_get(axis).ok()?);
    Some(Vec3::new(part("x")?, part("y")?, part("z")?))
}

#[inline]
pub fn whole(value: &LuaValue) -> Option<i64> {
    number(value).filter(|x| x.fract() == 0.0).map(|x| x as i64)
}

arguments! {
    f64, "a number": |value| number(value);
    i64, "a whole number": |value| whole(value);
    u16, "a whole number from 0 to 65535": |value| whole(value).and_then(|n| n.try_into().ok());
    u32, "a whole number from 0 to 4294967295": |value| whole(value).and_then(|n| n.try_into().ok());
    bool, "true or false": |value| value.as_boolean();
    String, "text": |value| value.as_string().and_then(|text| Some(text.to_str().ok()?.to_owned()));
    Vec3, "a vector such as `world.vec(0, 1, 0)`": |value| vector(value);
    EntityId, "an entity": |value| entity_of(value);
    Table, "a table": |value| value.as_table().cloned();
    Function, "a function": |value| value.as_function().cloned();
    LuaValue, "anything": |value| Some(value.clone());
}

impl<T: Argument> Argument for Option<T> {
    #[inline]
    fn read(value: &LuaValue, name: &str) -> Result<Self, Fault> {
        if value.is_nil() { Ok(None) } else { T::read(value, name).map(Some) }
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn read(value: &LuaValue, name: &str) -> Result<Self, Fault> {
        let items =
            value.as_table().and_then(sequence).ok_or_else(|| mismatch(name, "a list", value))?;
        items.iter().map(|item| T::read(item, name)).collect()
    }
}

/// A table from names to values, in the order of the names.
impl<T: Argument> Argument for BTreeMap<String, T> {
    fn read(value: &LuaValue, name: &str) -> Result<Self, Fault> {
        let pair = |(key, value): (LuaValue, LuaValue)| {
            let key = String::read(&key, name)
                .map_err(|_| Fault::new(format!("everything in `{name}` needs a name")))?;
            T::read(&value, &format!("{name}.{key}")).map(|value| (key, value))
        };
        Option::<Table>::read(value, name)?.iter().flat_map(pairs).map(pair).collect()
    }
}

pub fn pairs(table: &Table) -> Vec<(LuaValue, LuaValue)> {
    let mut pairs = Vec::new();
    let _ = table.for_each(|key, value| {
        pairs.push((key, value));
        Ok(())
    });
    pairs
}

/// The items of a table that has nothing else, and no holes.
pub fn sequence(table: &Table) -> Option<Vec<LuaValue>> {
    let items: Vec<_> = table.sequence_values().collect::<Result<_, _>>().ok()?;
    let mut count = 0;
    table
        .for_each(|_: LuaValue, _: LuaValue| {
            count += 1;
            Ok(())
        })
        .ok()?;
    (count == items.len()).then_some(items)
}

/// A declaration, by its handle.
pub struct Named<T>(pub T);

impl<T: Declaration> Argument for Named<T> {
    #[inline]
    fn read(value: &LuaValue, name: &str) -> Result<Self, Fault> {
        T::of(value).map(Named).ok_or_else(|| match mismatch(name, T::NOUN, value) {
            fault if name == "self" => {
                fault.with_help("a method is called with `:`, as in `Coin:on(...)`")
            }
            fault => fault,
        })
    }
}

/// One of an enum's variants, by its name.
pub struct Choice<T>(pub T);

impl<T: DeserializeOwned> Argument for Choice<T> {
    fn read(value: &LuaValue, name: &str) -> Result<Self, Fault> {
        let text = String::read(value, name)?;
        T::deserialize(text.as_str().into_deserializer()).map(Choice).map_err(
            |error: ChoiceError| {
                // The error quotes what was given, and then each variant.
                let error = error.to_string();
                let known = error
                    .rsplit_once("expected")
                    .map_or("", |(_, known)| known)
                    .split('`')
                    .skip(1)
                    .step_by(2);
                Fault::unknown(format!("`{name}` cannot be {text:?}"), &text, known)
            },
        )
    }
}

/// A table of options, each of which must be taken.
pub struct Options {
    table: Option<Table>,
    known: Vec<&'static str>,
}

impl Options {
    /// Nil reads as an empty table. What `read` does not ask for is an error.
    pub fn read<T>(
        value: &LuaValue,
        name: &str,
        read: impl FnOnce(&mut Options) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut options =
            Options { table: Argument::read(value, name)?, known: Vec::with_capacity(16) };
        let outcome = read(&mut options);
        let mut extra = None;
        if let Some(table) = &options.table {
            let is_known = |key: &LuaValue| {
                key.as_string().is_some_and(|key| options.known.iter().any(|it| key == it))
            };
            let _ = table.for_each(|key: LuaValue, _: LuaValue| {
                extra = extra.take().or((!is_known(&key)).then_some(key));
                Ok(())
            });
        }
        match (outcome, extra) {
            (Ok(_), Some(LuaValue::String(key))) => {
                let key = key.to_string_lossy();
                Err(Fault::unknown(
                    format!("there is no option `{key}` in {name}"),
                    &key,
                    options.known,
                ))
            }
            (Ok(_), Some(_)) => Err(Fault::new(format!("everything in {name} needs a name"))
                .with_help(format!("there are: {}", options.known.join(", ")))),
            (outcome, _) => outcome,
        }
    }

    #[inline]
    pub fn get<T: Argument>(&mut self, key: &'static str) -> Result<T, Fault> {
        self.known.push(key);
        let value = self.table.as_ref().and_then(|table| table.raw_get(key).ok());
        T::read(&value.unwrap_or(LuaValue::Nil), key)
    }

    /// Leaves `place` as it is unless the option is given.
    pub fn set<T: Argument>(&mut self, key: &'static str, place: &mut T) -> Result<(), Fault> {
        if let Some(given) = self.get::<Option<T>>(key)? {
            *place = given;
        }
        Ok(())
    }

    pub(crate) fn choice<T: DeserializeOwned>(
        &mut self,
        key: &'static str,
    ) -> Result<Option<T>, Fault> {
        Ok(self.get::<Option<Choice<T>>>(key)?.map(|choice| choice.0))
    }

    pub(crate) fn named<T: Declaration>(&mut self, key: &'static str) -> Result<Option<T>, Fault> {
        Ok(self.get::<Option<Named<T>>>(key)?.map(|named| named.0))
    }
}
