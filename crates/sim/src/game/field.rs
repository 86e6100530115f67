//! Fields as a game declares them: what each may hold, and what it starts as.

use throng_wire::{
    Value,
    shape::{self, Kind, Shape},
};

use super::Fault;

/// What a field may hold. It starts at the value nearest to zero, or empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    kind: Kind,
    start: Option<Value>,
}

impl Field {
    /// A whole number.
    pub fn int(min: i64, max: i64) -> Field {
        Kind::Int { min, max }.into()
    }

    /// A number. Clients get it rounded to `step`.
    pub fn number(min: f64, max: f64, step: f64) -> Field {
        Kind::Number { min, max, step }.into()
    }

    pub fn bool() -> Field {
        Kind::Bool.into()
    }

    /// One of some names.
    pub fn enumeration(options: impl IntoIterator<Item = impl Into<String>>) -> Field {
        Kind::Enum { options: options.into_iter().map(Into::into).collect() }.into()
    }

    pub fn text(max_bytes: u16) -> Field {
        Kind::Text { max_bytes }.into()
    }

    /// A place in the world. Clients get it rounded to 1/64 m.
    pub fn position() -> Field {
        Kind::Position.into()
    }

    /// Three numbers, each from `-max` to `max`. Clients get them rounded to `step`.
    pub fn vector(max: f64, step: f64) -> Field {
        Kind::Vector { min: -max, max, step }.into()
    }

    /// An entity. It reads as none once that has despawned.
    pub fn entity() -> Field {
        Kind::Entity.into()
    }

    pub fn list(of: Field, max: u16) -> Field {
        Kind::List { of: of.kind.into(), max }.into()
    }

    /// A key is an int, an enumeration, text or an entity.
    pub fn map(key: Field, value: Field, max: u16) -> Field {
        Kind::Map { key: key.kind.into(), value: value.kind.into(), max }.into()
    }

    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Field)>) -> Field {
        let fields: Vec<_> = fields.into_iter().collect();
        let start = fields.iter().map(|(name, field)| (*name, field.start())).collect();
        let named =
            |(name, field): (&str, Field)| shape::Field { name: name.into(), kind: field.kind };
        let kind = Kind::Record { fields: fields.into_iter().map(named).collect() };
        Field { kind, start: Some(Value::Record(start)) }
    }

    /// The same, starting at another value.
    pub fn starting(self, value: impl Into<Value>) -> Field {
        Field { start: Some(widened(&self.kind, value.into())), ..self }
    }

    #[doc(hidden)]
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    fn start(&self) -> Value {
        self.start.clone().unwrap_or_else(|| self.kind.zero())
    }
}

#[doc(hidden)]
impl From<Kind> for Field {
    fn from(kind: Kind) -> Field {
        Field { kind, start: None }
    }
}

/// A whole number will do for any number, however deep it lies.
pub(super) fn widened(kind: &Kind, mut value: Value) -> Value {
    widen(kind, &mut value);
    value
}

fn widen(kind: &Kind, value: &mut Value) {
    match (kind, &mut *value) {
        (Kind::Number { .. }, Value::Int(n)) => *value = Value::Number(*n as f64),
        (Kind::List { of, .. }, Value::List(items)) => {
            for item in items {
                widen(of, item);
            }
        }
        (Kind::Map { value: of, .. }, Value::Map(pairs)) => {
            for (_, item) in pairs {
                widen(of, item);
            }
        }
        (Kind::Record { fields }, Value::Record(given)) => {
            let kind_of = |name: &str| Some(&fields.iter().find(|it| it.name == name)?.kind);
            let kinds: Vec<_> = given.iter().map(|(name, _)| kind_of(name)).collect();
            for (kind, item) in kinds.into_iter().zip(given.values_mut()) {
                if let Some(kind) = kind {
                    widen(kind, item);
                }
            }
        }
        _ => {}
    }
}

/// A shape, with the value that each of its fields starts at.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Layout {
    pub shape: Shape,
    pub defaults: Vec<Value>,
}

impl Layout {
    pub fn new<'a>(
        name: &str,
        fields: impl IntoIterator<Item = (&'a str, Field)>,
    ) -> Result<Layout, Fault> {
        let (defaults, kinds): (Vec<_>, Vec<_>) =
            fields.into_iter().map(|(name, field)| (field.start(), (name, field.kind))).unzip();
        let shape = Shape::new(name, kinds);
        shape.check()?;
        (0..).zip(&defaults).try_for_each(|(index, value)| shape.check_value(index, value))?;
        Ok(Layout { shape, defaults })
    }

    pub fn of(shape: Shape) -> Layout {
        Layout { defaults: shape.fields.iter().map(|field| field.kind.zero()).collect(), shape }
    }

    pub fn index_of(&self, field: &str) -> Result<usize, Fault> {
        self.shape.index_of(field).ok_or_else(|| {
            let known = self.shape.fields.iter().map(|known| known.name.as_str());
            Fault::unknown(format!("`{}` has no field `{field}`", self.shape.name), field, known)
        })
    }

    /// Gives the value back if it may go in the field at `index`.
    #[inline]
    pub fn accept(&self, index: usize, value: Value) -> Result<Value, Fault> {
        let value = widened(&self.shape.fields[index].kind, value);
        self.shape.check_value(index, &value).map_err(|error| match &value {
            Value::Int(n) => Fault::new(format!("{error}, not {n}")),
            Value::Number(x) => Fault::new(format!("{error}, not {x}")),
            _ => error.into(),
        })?;
        Ok(value)
    }

    /// Carries values over from an older shape by their names. A number is brought into its new
    /// range, text and lists are cut short, and whatever else no longer fits starts afresh.
    pub fn adopt(&self, old: &Shape, values: &[Value]) -> Vec<Value> {
        let fields = self.shape.fields.iter().zip(&self.defaults);
        let carried =
            |field: &shape::Field| fit(&field.kind, values.get(old.index_of(&field.name)?)?);
        fields.map(|(field, default)| carried(field).unwrap_or_else(|| default.clone())).collect()
    }
}

fn fit(kind: &Kind, value: &Value) -> Option<Value> {
    let fitted = match (kind, value) {
        (Kind::Int { min, max }, Value::Int(n)) => Value::Int(*n.clamp(min, max)),
        (Kind::Int { min, max }, Value::Number(x)) => {
            Value::Int((x.round() as i64).clamp(*min, *max))
        }
        (Kind::Number { min, max, .. }, Value::Int(n)) => {
            Value::Number((*n as f64).clamp(*min, *max))
        }
        (Kind::Number { min, max, .. }, Value::Number(x)) => Value::Number(x.clamp(*min, *max)),
        (Kind::Text { max_bytes }, Value::Text(text)) => {
            text[..text.floor_char_boundary((*max_bytes).into())].into()
        }
        (Kind::List { of, max }, Value::List(items)) => {
            Value::List(items.iter().filter_map(|item| fit(of, item)).take((*max).into()).collect())
        }
        (Kind::Map { key, value, max }, Value::Map(pairs)) => {
            let pair =
                |(k, v): &(Value, Value)| key.allows(k).then(|| k.clone()).zip(fit(value, v));
            Value::Map(pairs.iter().filter_map(pair).take((*max).into()).collect())
        }
        (Kind::Record { fields }, Value::Record(old)) => {
            let carried = |it: &shape::Field| old.get(&it.name).and_then(|old| fit(&it.kind, old));
            let value = |it: &shape::Field| carried(it).unwrap_or_else(|| it.kind.zero());
            Value::Record(fields.iter().map(|it| (it.name.as_str(), value(it))).collect())
        }
        _ => value.clone(),
    };
    kind.allows(&fitted).then_some(fitted)
}

/// Values for some of a declaration's fields, such as `[("coins", 3.into())]`. The rest take their
/// defaults.
pub trait Given {
    #[doc(hidden)]
    fn fill(self, layout: &Layout) -> Result<Vec<Value>, Fault>;
}

impl<Name: AsRef<str>> Given for Vec<(Name, Value)> {
    fn fill(self, layout: &Layout) -> Result<Vec<Value>, Fault> {
        let mut values = layout.defaults.clone();
        for (name, value) in self {
            let index = layout.index_of(name.as_ref())?;
            values[index] = layout.accept(index, value)?;
        }
        Ok(values)
    }
}

impl<const N: usize> Given for [(&str, Value); N] {
    fn fill(self, layout: &Layout) -> Result<Vec<Value>, Fault> {
        Vec::from(self).fill(layout)
    }
}

/// A value for every field, in order, each of which its layout has accepted.
pub struct InOrder(pub Vec<Value>);

impl Given for InOrder {
    fn fill(self, _: &Layout) -> Result<Vec<Value>, Fault> {
        Ok(self.0)
    }
}
