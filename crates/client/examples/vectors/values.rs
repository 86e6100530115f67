//! Vectors for the values of a schema: whole, stamped and damaged.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use throng_wire::{
    MAX_DISTANCE_M, Malformed, Value,
    shape::{Kind, Shape},
};

use crate::{random, schema, text};

pub fn values(rng: &mut Rng) -> Json {
    let schema = schema::world(30, "").schema;
    let case = |index: usize| {
        let id = rng.usize(..schema.components.len());
        let shape = &schema.components[id].shape;
        let given = random_values(rng, shape);
        let encoded = shape.encode(&given).expect("the values fit");
        let mut received = encoded.clone();
        if index.is_multiple_of(3) {
            received.extend(rng.u16(..).to_le_bytes());
        }
        if index % 2 == 1 {
            random::damage(rng, &mut received);
        }
        let named = |values| text::fields(&shape.named(values));
        let stamped = shape.decode_stamped(&received);
        json!({
            "component": id,
            "given": named(given),
            "encoded": hex::encode(encoded),
            "received": hex::encode(&received),
            "decoded": or_error(shape.decode(&received).map(named)),
            "stamped": or_error(stamped.map(|(values, stamp)| json!([named(values), stamp]))),
        })
    };
    json!({ "schema": schema, "cases": Vec::from_iter((0..4000).map(case)) })
}

fn or_error(outcome: Result<Json, Malformed>) -> Json {
    outcome.unwrap_or_else(|error| error.to_string().into())
}

pub fn random_values(rng: &mut Rng, shape: &Shape) -> Vec<Value> {
    shape.fields.iter().map(|field| random_value(rng, &field.kind)).collect()
}

pub fn random_bytes(rng: &mut Rng, shape: &Shape) -> Vec<u8> {
    shape.encode(&random_values(rng, shape)).expect("the values fit")
}

fn random_value(rng: &mut Rng, kind: &Kind) -> Value {
    let real = |rng: &mut Rng, min: f64, max: f64| {
        let any = min + (max - min) * rng.f64();
        random::one_of(rng, &[min, max, any, any])
    };
    match kind {
        Kind::Bool => Value::Bool(rng.bool()),
        &Kind::Int { min, max } => {
            let any = rng.i64(min..=max);
            Value::Int(random::one_of(rng, &[min, max, any, any]))
        }
        &Kind::Number { min, max, .. } => Value::Number(real(rng, min, max)),
        Kind::Enum { options } => Value::Text(random::one_of(rng, options)),
        Kind::Text { max_bytes } => {
            let letters = ["\u{feff}", "a", "\"", "\0", "é", "山", "🌋"];
            let count = rng.u16(..=max_bytes / 4);
            Value::Text((0..count).map(|_| random::one_of(rng, &letters)).collect())
        }
        Kind::Entity => Value::Entity(rng.bool().then(|| random::entity_id(rng))),
        &Kind::Vector { min, max, .. } => {
            Value::Vector([(); 3].map(|()| real(rng, min, max)).into())
        }
        Kind::Position => {
            let limit_m = random::one_of(rng, &[0.02, 100.0, MAX_DISTANCE_M]);
            Value::Vector([(); 3].map(|()| real(rng, -limit_m, limit_m)).into())
        }
        Kind::List { of, max } => {
            Value::List((0..rng.u16(..=max)).map(|_| random_value(rng, of)).collect())
        }
        Kind::Map { key, value, max } => {
            let mut pairs = Vec::new();
            for _ in 0..rng.u16(..=max) {
                let key = random_value(rng, key);
                if key != Value::Entity(None) && pairs.iter().all(|(known, _)| *known != key) {
                    pairs.push((key, random_value(rng, value)));
                }
            }
            Value::Map(pairs)
        }
        Kind::Record { fields } => Value::Record(
            fields.iter().map(|it| (it.name.as_str(), random_value(rng, &it.kind))).collect(),
        ),
    }
}
