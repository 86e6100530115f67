//! Writes as text what JSON would round or cannot hold.

use serde_json::{Value as Json, json};
use throng_space::{Pose, Vec3};
use throng_wire::{
    Fields, Value,
    action::Refusal,
    input::Input,
    motion::Motion,
    state::{MotorState, Support},
};

/// Bit patterns in hex, with spaces between.
pub fn floats(values: impl IntoIterator<Item = f64>) -> String {
    let patterns: Vec<_> = values.into_iter().map(|x| format!("{:016x}", x.to_bits())).collect();
    patterns.join(" ")
}

pub fn vector(vector: Vec3) -> String {
    floats(<[f64; 3]>::from(vector))
}

pub fn pose(Pose { position, yaw, .. }: Pose) -> String {
    floats([position.x, position.y, position.z, yaw])
}

pub fn input(Input { yaw, forward, right, pitch, buttons }: Input) -> [i32; 5] {
    [yaw.into(), forward.into(), right.into(), pitch.into(), buttons.into()]
}

pub fn support(support: Support) -> String {
    format!("{support:?}").to_lowercase()
}

pub fn state(state: MotorState) -> Json {
    let MotorState { position: [x, y, z], velocity: [vx, vy, vz], grounded, gait } = state;
    json!({
        "x": x, "y": y, "z": z, "vx": vx, "vy": vy, "vz": vz, "grounded": grounded,
        "support": support(gait.support), "crouched": gait.crouched,
        "dashWaitTicks": gait.dash_wait_ticks, "speed": gait.speed,
        "heading": gait.heading, "turns": gait.turns, "vehicle": gait.vehicle,
    })
}

pub fn motion(motion: &Motion, age_ticks: u8) -> [i32; 9] {
    let ([x, y, z], [vx, vy, vz]) = (motion.position, motion.velocity.map(i32::from));
    [x, y, z, vx, vy, vz, motion.yaw.into(), motion.path as i32, age_ticks.into()]
}

pub fn outcome(outcome: &Result<Fields, Refusal>) -> Json {
    match outcome {
        Ok(result) => json!({ "ok": true, "result": fields(result) }),
        Err(it) => json!({ "ok": false, "reason": it.reason, "detail": it.detail }),
    }
}

pub fn fields(fields: &Fields) -> Json {
    fields.iter().map(|(name, of)| (name, value(of))).collect()
}

/// As JavaScript has it: with one kind of number, and a vector as a record.
fn value(of: &Value) -> Json {
    let number = |number: f64| json!(format!("number:{}", floats([number])));
    match of {
        Value::Bool(flag) => json!(flag),
        Value::Int(whole) => number(*whole as f64),
        Value::Number(real) => number(*real),
        Value::Text(text) => json!(format!("string:{text}")),
        Value::Entity(id) => json!(id.map(|id| format!("bigint:{id}"))),
        Value::Vector(it) => json!({ "x": number(it.x), "y": number(it.y), "z": number(it.z) }),
        Value::List(items) => items.iter().map(value).collect(),
        Value::Map(pairs) => {
            json!({ "$map": Vec::from_iter(pairs.iter().map(|(k, v)| [value(k), value(v)])) })
        }
        Value::Record(record) => fields(record),
        other => panic!("{other:?} has no vectors"),
    }
}
