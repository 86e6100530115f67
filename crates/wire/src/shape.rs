//! Shapes: the fields of a component, an action or an event, and the bits that each takes.

use serde::{Deserialize, Serialize};

use crate::{
    EntityId, Fields, MAX_DISTANCE_M, Malformed, Value, Vec3,
    bits::{BitReader, BitWriter},
    motion::POSITION_STEPS_PER_M,
};

/// The most that one shape's values may take, so that they always fit a packet.
pub const MAX_VALUE_BYTES: usize = 1000;
/// The most values that one shape may hold, counting all in its lists and maps.
const MAX_VALUES: usize = 8 * MAX_VALUE_BYTES;
/// How deep lists, maps and records may lie in each other.
pub const MAX_NESTING: usize = 4;
// Whole numbers up to here survive a trip through JavaScript.
const MAX_EXACT: i64 = (1 << 53) - 1;
const OUT_OF_RANGE: Malformed = Malformed("a field is out of its range");

/// What a field may hold, which fixes its bits on the wire.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Kind {
    Bool,
    Int {
        min: i64,
        max: i64,
    },
    /// Rounded to the nearest `min + n × step`.
    Number {
        min: f64,
        max: f64,
        step: f64,
    },
    Enum {
        options: Vec<String>,
    },
    Text {
        max_bytes: u16,
    },
    Entity,
    /// Three numbers.
    Vector {
        min: f64,
        max: f64,
        step: f64,
    },
    /// Anywhere in the world, to a 64th of a metre.
    Position,
    List {
        of: Box<Kind>,
        max: u16,
    },
    Map {
        key: Box<Kind>,
        value: Box<Kind>,
        max: u16,
    },
    Record {
        fields: Vec<Field>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    #[serde(flatten)]
    pub kind: Kind,
}

/// A named list of fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub name: String,
    pub fields: Vec<Field>,
}

/// A declaration or a value that the schema does not allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{place}` {problem}")]
pub struct SchemaError {
    pub place: String,
    pub problem: String,
}

pub(crate) fn refuse<T>(place: &str, problem: impl Into<String>) -> Result<T, SchemaError> {
    Err(SchemaError { place: place.into(), problem: problem.into() })
}

/// Names are also names in Luau, TypeScript and Rust.
pub fn check_name(name: &str) -> Result<(), SchemaError> {
    let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match is_word && name.len() <= 64 {
        true => Ok(()),
        false => refuse(name, "must be up to 64 letters, digits and `_`, starting with a letter"),
    }
}

impl Shape {
    pub fn new<'a>(name: &str, fields: impl IntoIterator<Item = (&'a str, Kind)>) -> Shape {
        let fields = fields.into_iter().map(|(name, kind)| Field { name: name.into(), kind });
        Shape { name: name.into(), fields: fields.collect() }
    }

    /// Only the engine's own declarations have a dot in their names.
    pub fn check(&self) -> Result<(), SchemaError> {
        self.name.split('.').try_for_each(check_name)?;
        check_fields(&self.name, &self.fields, MAX_NESTING)?;
        let (bits, values) = sum(self.fields.iter().map(|field| field.kind.most()));
        match bits.div_ceil(8) {
            bytes if bytes > MAX_VALUE_BYTES => refuse(
                &self.name,
                format!("can take {bytes} bytes; the limit is {MAX_VALUE_BYTES}"),
            ),
            _ if values > MAX_VALUES => {
                refuse(&self.name, format!("can hold {values} values; the limit is {MAX_VALUES}"))
            }
            _ => Ok(()),
        }
    }

    pub fn index_of(&self, field: &str) -> Option<usize> {
        self.fields.iter().position(|known| known.name == field)
    }

    /// Whether a value may go in the field at `index`.
    pub fn check_value(&self, index: usize, value: &Value) -> Result<(), SchemaError> {
        let Field { name, kind } = &self.fields[index];
        match kind.allows(value) {
            true => Ok(()),
            false => refuse(&format!("{}.{name}", self.name), format!("must be {kind}")),
        }
    }

    /// Encodes one value for each field, in order.
    pub fn encode(&self, values: &[Value]) -> Result<Vec<u8>, SchemaError> {
        if values.len() != self.fields.len() {
            let problem = format!("has {} fields, not {}", self.fields.len(), values.len());
            return refuse(&self.name, problem);
        }
        let mut writer = BitWriter::default();
        for (index, value) in values.iter().enumerate() {
            self.check_value(index, value)?;
            self.fields[index].kind.write(value, &mut writer);
        }
        Ok(writer.into_bytes())
    }

    pub fn decode(&self, bytes: &[u8]) -> Result<Vec<Value>, Malformed> {
        match self.decode_stamped(bytes)? {
            (values, None) => Ok(values),
            _ => Err(Malformed("a value is too long")),
        }
    }

    /// Two more bytes may follow a component that actions are paid from: the low bits of how many
    /// of its player's actions the values reflect.
    pub fn decode_stamped(&self, bytes: &[u8]) -> Result<(Vec<Value>, Option<u16>), Malformed> {
        let mut reader = BitReader::new(bytes);
        let values = self.fields.iter().map(|field| field.kind.read(&mut reader));
        let values = values.collect::<Result<_, _>>()?;
        match *reader.rest() {
            [] => Ok((values, None)),
            [low, high] => Ok((values, Some(u16::from_le_bytes([low, high])))),
            _ => Err(Malformed("a value is too long")),
        }
    }

    pub fn named(&self, values: impl IntoIterator<Item = Value>) -> Fields {
        self.fields.iter().map(|field| field.name.as_str()).zip(values).collect()
    }
}

fn check_fields(place: &str, fields: &[Field], nesting: usize) -> Result<(), SchemaError> {
    let mut names = std::collections::BTreeSet::new();
    for Field { name, kind } in fields {
        let place = format!("{place}.{name}");
        check_name(name).or_else(|error| refuse(&place, error.problem))?;
        if !names.insert(name) {
            return refuse(&place, "is declared twice");
        }
        kind.check(&place, nesting)?;
    }
    Ok(())
}

fn sum(sizes: impl IntoIterator<Item = (usize, usize)>) -> (usize, usize) {
    sizes.into_iter().fold((0, 0), |a, b| (a.0.saturating_add(b.0), a.1.saturating_add(b.1)))
}

impl Kind {
    fn check(&self, place: &str, nesting: usize) -> Result<(), SchemaError> {
        let inner = nesting.checked_sub(1);
        let inner = || match inner {
            Some(inner) => Ok(inner),
            None => refuse(place, format!("is nested more than {MAX_NESTING} deep")),
        };
        let ordered = match self {
            Kind::Int { min, max } => -MAX_EXACT <= *min && min <= max && *max <= MAX_EXACT,
            Kind::Number { min, max, step } | Kind::Vector { min, max, step } => {
                [min, max, step].iter().all(|limit| limit.is_finite()) && min <= max && *step > 0.0
            }
            Kind::Enum { options } => !options.is_empty(),
            Kind::List { of, .. } => return of.check(place, inner()?),
            Kind::Map { key, value, .. } => {
                use Kind::*;
                if !matches!(**key, Int { .. } | Enum { .. } | Text { .. } | Entity) {
                    return refuse(place, "needs keys that are ints, enums, text or entities");
                }
                return key.check(place, 0).and(value.check(place, inner()?));
            }
            Kind::Record { fields } => return check_fields(place, fields, inner()?),
            Kind::Bool | Kind::Text { .. } | Kind::Entity | Kind::Position => true,
        };
        match ordered && self.last_code() <= MAX_EXACT as u64 {
            true => Ok(()),
            false => refuse(place, "needs a range of between 1 and 2^53 values"),
        }
    }

    /// The highest code of a number, of each part of a vector, or of a count.
    fn last_code(&self) -> u64 {
        match self {
            Kind::Bool => 1,
            Kind::Int { min, max } => max.abs_diff(*min),
            Kind::Number { min, max, step } | Kind::Vector { min, max, step } => {
                ((max - min) / step + 0.5) as u64
            }
            Kind::Enum { options } => options.len().saturating_sub(1) as u64,
            Kind::List { max, .. } | Kind::Map { max, .. } => (*max).into(),
            Kind::Text { .. } | Kind::Entity | Kind::Position | Kind::Record { .. } => 0,
        }
    }

    fn code_bits(&self) -> u32 {
        u64::BITS - self.last_code().min(MAX_EXACT as u64).leading_zeros()
    }

    /// The most bits that it takes, and the most values that it holds.
    fn most(&self) -> (usize, usize) {
        let own = (self.code_bits() as usize, 1);
        let many = |(bits, values): (usize, usize), max: &u16| {
            sum([own, (bits.saturating_mul((*max).into()), values.saturating_mul((*max).into()))])
        };
        match self {
            Kind::Text { max_bytes } => (16 + 7 + 8 * usize::from(*max_bytes), 1),
            Kind::Entity => (80, 1),
            Kind::Vector { .. } => (3 * own.0, 1),
            Kind::Position => (3 * 36, 1),
            Kind::List { of, max } => many(of.most(), max),
            Kind::Map { key, value, max } => many(sum([key.most(), value.most()]), max),
            Kind::Record { fields } => sum(fields.iter().map(|it| it.kind.most()).chain([own])),
            _ => own,
        }
    }

    /// The value nearest to zero, or an empty one.
    pub fn zero(&self) -> Value {
        // `clamp` would panic on a range that has not been checked yet.
        let real = |min: &f64, max: &f64| min.max(0.0).min(*max);
        match self {
            Kind::Bool => Value::Bool(false),
            Kind::Int { min, max } => Value::Int((*min).max(0).min(*max)),
            Kind::Number { min, max, .. } => Value::Number(real(min, max)),
            Kind::Enum { options } => Value::Text(options.first().cloned().unwrap_or_default()),
            Kind::Text { .. } => Value::Text(String::new()),
            Kind::Entity => Value::Entity(None),
            Kind::Vector { min, max, .. } => Value::Vector([real(min, max); 3].into()),
            Kind::Position => Value::Vector(Vec3::ZERO),
            Kind::List { .. } => Value::List(Vec::new()),
            Kind::Map { .. } => Value::Map(Vec::new()),
            Kind::Record { fields } => {
                Value::Record(fields.iter().map(|it| (it.name.as_str(), it.kind.zero())).collect())
            }
        }
    }

    pub fn allows(&self, value: &Value) -> bool {
        let within = |v: &Vec3, min: f64, max: f64| {
            <[f64; 3]>::from(*v).iter().all(|part| (min..=max).contains(part))
        };
        match (self, value) {
            (Kind::Bool, Value::Bool(_)) | (Kind::Entity, Value::Entity(_)) => true,
            (Kind::Int { min, max }, Value::Int(n)) => (min..=max).contains(&n),
            (Kind::Number { min, max, .. }, Value::Number(x)) => (min..=max).contains(&x),
            (Kind::Enum { options }, Value::Text(name)) => options.contains(name),
            (Kind::Text { max_bytes }, Value::Text(text)) => text.len() <= usize::from(*max_bytes),
            (Kind::Vector { min, max, .. }, Value::Vector(v)) => within(v, *min, *max),
            (Kind::Position, Value::Vector(v)) => within(v, -MAX_DISTANCE_M, MAX_DISTANCE_M),
            (Kind::List { of, max }, Value::List(items)) => {
                items.len() <= usize::from(*max) && items.iter().all(|item| of.allows(item))
            }
            (Kind::Map { key, value, max }, Value::Map(pairs)) => {
                let is_sound = |(index, (k, v)): (usize, &(Value, Value))| {
                    let is_new = pairs[..index].iter().all(|(earlier, _)| earlier != k);
                    is_new && key.allows(k) && *k != Value::Entity(None) && value.allows(v)
                };
                pairs.len() <= usize::from(*max) && pairs.iter().enumerate().all(is_sound)
            }
            (Kind::Record { fields }, Value::Record(given)) => {
                let fits = |it: &Field| given.get(&it.name).is_some_and(|v| it.kind.allows(v));
                given.0.len() == fields.len() && fields.iter().all(fits)
            }
            _ => false,
        }
    }

    /// Takes only a value that it allows.
    fn write(&self, value: &Value, writer: &mut BitWriter) {
        let mut put = |code: u64| writer.put(code, self.code_bits());
        match (self, value) {
            (Kind::Bool, Value::Bool(flag)) => put(u64::from(*flag)),
            (Kind::Int { min, .. }, Value::Int(n)) => put(n.abs_diff(*min)),
            (Kind::Number { min, step, .. }, Value::Number(x)) => {
                put(((x - min) / step + 0.5) as u64)
            }
            (Kind::Enum { options }, Value::Text(name)) => {
                put(options.iter().position(|option| option == name).unwrap_or(0) as u64)
            }
            (Kind::Text { .. }, Value::Text(text)) => writer.put_bytes(text.as_bytes()),
            (Kind::Entity, Value::Entity(id)) => writer.put_varint(id.map_or(0, |id| id.0)),
            (Kind::Vector { min, step, .. }, Value::Vector(v)) => {
                [v.x, v.y, v.z].iter().for_each(|x| put(((x - min) / step + 0.5) as u64))
            }
            (Kind::Position, Value::Vector(v)) => write_position(*v, writer),
            (Kind::List { of, .. }, Value::List(items)) => {
                put(items.len() as u64);
                for item in items {
                    of.write(item, writer);
                }
            }
            (Kind::Map { key, value, .. }, Value::Map(pairs)) => {
                put(pairs.len() as u64);
                for (k, v) in pairs {
                    key.write(k, writer);
                    value.write(v, writer);
                }
            }
            (Kind::Record { fields }, Value::Record(given)) => {
                for Field { name, kind } in fields {
                    if let Some(value) = given.get(name) {
                        kind.write(value, writer);
                    }
                }
            }
            _ => unreachable!("the value was checked"),
        }
    }

    fn read(&self, reader: &mut BitReader) -> Result<Value, Malformed> {
        let mut code = || match reader.get(self.code_bits())? {
            code if code > self.last_code() => Err(OUT_OF_RANGE),
            code => Ok(code),
        };
        Ok(match self {
            Kind::Bool => Value::Bool(code()? == 1),
            Kind::Int { min, .. } => Value::Int(min.wrapping_add_unsigned(code()?)),
            Kind::Number { min, max, step } => {
                Value::Number((min + code()? as f64 * step).min(*max))
            }
            Kind::Enum { options } => {
                Value::Text(options.get(code()? as usize).ok_or(OUT_OF_RANGE)?.clone())
            }
            Kind::Text { max_bytes } => match reader.text()? {
                text if text.len() > usize::from(*max_bytes) => return Err(OUT_OF_RANGE),
                text => Value::Text(text.into()),
            },
            Kind::Entity => Value::Entity(EntityId::read(reader)?),
            Kind::Vector { min, max, step } => {
                let codes = [code()?, code()?, code()?];
                Value::Vector(codes.map(|code| (min + code as f64 * step).min(*max)).into())
            }
            Kind::Position => Value::Vector(read_position(reader)?),
            Kind::List { of, .. } => {
                Value::List((0..code()?).map(|_| of.read(reader)).collect::<Result<_, _>>()?)
            }
            Kind::Map { key, value, .. } => {
                let pairs = (0..code()?).map(|_| Ok((key.read(reader)?, value.read(reader)?)));
                Value::Map(pairs.collect::<Result<_, _>>()?)
            }
            Kind::Record { fields } => {
                let values = fields.iter().map(|it| Ok((it.name.as_str(), it.kind.read(reader)?)));
                Value::Record(values.collect::<Result<_, _>>()?)
            }
        })
    }
}

pub(crate) fn write_position(position: Vec3, writer: &mut BitWriter) {
    for metres in <[f64; 3]>::from(position) {
        let metres = metres.clamp(-MAX_DISTANCE_M, MAX_DISTANCE_M);
        writer.put_sized((metres * POSITION_STEPS_PER_M + 0.5).floor() as i32);
    }
}

pub(crate) fn read_position(reader: &mut BitReader) -> Result<Vec3, Malformed> {
    let steps = [reader.sized()?, reader.sized()?, reader.sized()?];
    let metres = steps.map(|steps| f64::from(steps) / POSITION_STEPS_PER_M);
    match metres.iter().all(|metres| metres.abs() <= MAX_DISTANCE_M) {
        true => Ok(metres.into()),
        false => Err(OUT_OF_RANGE),
    }
}

/// Finishes the sentence "it must be".
impl std::fmt::Display for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Kind::Bool => write!(out, "true or false"),
            Kind::Int { min, max } => write!(out, "a whole number from {min} to {max}"),
            Kind::Number { min, max, .. } => write!(out, "a number from {min} to {max}"),
            Kind::Enum { options } => write!(out, "one of {}", options.join(", ")),
            Kind::Text { max_bytes } => write!(out, "text of at most {max_bytes} bytes"),
            Kind::Entity => write!(out, "an entity or nothing"),
            Kind::Vector { min, max, .. } => write!(out, "a vector of numbers from {min} to {max}"),
            Kind::Position => write!(out, "a vector of finite numbers within the world's limits"),
            Kind::List { of, max } => write!(out, "a list of at most {max}, each {of}"),
            Kind::Map { key, value, max } => {
                write!(out, "a map of at most {max} pairs, from {key} to {value}")
            }
            Kind::Record { fields } => {
                let fields: Vec<_> =
                    fields.iter().map(|it| format!("`{}` ({})", it.name, it.kind)).collect();
                write!(out, "a record of {}", fields.join(", "))
            }
        }
    }
}
