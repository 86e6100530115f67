//! A player who does things at random. Each gives what was done and what the session said to it.

use std::{f64::consts::TAU, time::Duration};

use fastrand::Rng;
use serde_json::{Map, Value as Json, json};
use throng_client::{ActError, Controls, Fields, Value, internal::Session};
use throng_space::{Ray, Vec3};
use throng_wire::schema::{self, Schema};

use crate::{random, text, values};

/// Half the time it looks at an entity. Two are a tap: a button goes down and up within a tick.
pub fn controls(rng: &mut Rng, session: &Session, now: Duration) -> [Controls; 2] {
    let mut controls = Controls::facing(random::within(rng, 2.0 * TAU));
    controls.pitch = random::within(rng, 2.0);
    if let Some((from, to)) = line_to_someone(rng, session, now).filter(|_| rng.bool()) {
        let way = to - from;
        (controls.yaw, controls.pitch) = (way.x.atan2(way.z), way.y.atan2(way.level_length()));
    }
    controls.forward = random::one_of(rng, &[0.0, 1.0, 1.0, -0.3, 7.0]);
    controls.right = random::within(rng, 1.2);
    [controls.sprint, controls.jump, controls.crouch, controls.dash] =
        [2, 4, 5, 5].map(|odds| rng.u8(..odds) == 0);
    let mut after = controls;
    if rng.bool() {
        [after.sprint, after.jump, after.crouch, after.dash] = [false; 4];
    }
    [controls, after]
}

pub fn set_controls(session: &mut Session, controls: Controls) -> Json {
    session.set_controls(controls);
    let Controls { forward, right, yaw, pitch, sprint, jump, crouch, dash, .. } = controls;
    json!({
        "axes": text::floats([forward, right, yaw, pitch]),
        "buttons": { "sprint": sprint, "jump": jump, "crouch": crouch, "dash": dash },
    })
}

pub fn set_input(rng: &mut Rng, session: &mut Session) -> Json {
    let (name, down) = (random::one_of(rng, &["a", "e", "f", "g"]), rng.bool());
    session.set_input(name, down);
    json!([name, down])
}

/// Mostly it fires. Some of its other actions have wrong fields, or are not in the world yet.
pub fn act(rng: &mut Rng, session: &mut Session, now: Duration, schema: &Schema) -> Json {
    let any = &schema.actions[rng.usize(..schema.actions.len())];
    let fire = schema::find(&schema.actions, "Fire").filter(|_| rng.u8(..4) > 0);
    let shape = &fire.map_or(any, |(_, fire)| fire).shape;
    let names = shape.fields.iter().map(|field| field.name.as_str());
    let mut fields = Vec::from_iter(names.zip(values::random_values(rng, shape)));
    match rng.u8(..12) {
        0 => drop(fields.pop()),
        1 => fields.push(("extra", Value::Bool(true))),
        2 | 3 if !fields.is_empty() => {
            let at = rng.usize(..fields.len());
            fields[at].1 = Value::Entity(None);
        }
        _ => {}
    }
    let result = match session.act(now, &shape.name, &fields) {
        Ok(ticket) => json!(format!("{ticket:?}")),
        Err(ActError::Invalid(problem)) => json!(problem),
        Err(ActError::NotReady(refusal)) => text::outcome(&Err(refusal)),
        Err(other) => panic!("{other:?} has no vectors"),
    };
    json!({
        "name": shape.name,
        "fields": text::fields(&Fields::from_iter(fields)),
        "result": result,
    })
}

pub fn look(rng: &mut Rng, session: &Session, now: Duration) -> Json {
    let seen = session.entities().map(|entity| {
        let fields =
            |name: &str| (name.into(), json!(entity.fields(name).as_ref().map(text::fields)));
        let pose = session.pose(now, entity.id()).map(text::pose);
        let seen = json!([entity.prefab(), pose, Map::from_iter(entity.components().map(fields))]);
        (entity.id().to_string(), seen)
    });
    let (stats, picture) = (session.stats(), session.picture(now));
    let line = line_to_someone(rng, session, now);
    let hit = line.and_then(|(from, to)| picture.as_ref()?.strike(Ray::between(from, to)));
    let view = json!({
        "entities": Map::from_iter(seen),
        "own": session.avatar().and_then(|id| session.pose(now, id)).map(text::pose),
        "eye": picture.and_then(|it| it.eye()).map(text::vector),
        "hit": hit.map(|it| json!([text::vector(it.at), text::floats([it.distance_m]), it.entity])),
        "token": session.token(),
        "fault": session.fault(),
        "counts": [stats.bytes_received, stats.bytes_sent, stats.corrections,
            stats.confirmations, stats.disconnects],
        "floats": text::floats([stats.loss, stats.last_correction_m]),
    });
    let times_ms = [stats.round_trip, stats.input_to_ack].map(|time| time.as_secs_f64() * 1e3);
    json!({
        "line": line.map(|(from, to)| [from, to].map(text::vector)),
        "view": view,
        "timesMs": times_ms,
        "readyInS": session.ready_in(now, "Fire").map(|wait| wait.as_secs_f64()),
    })
}

/// From the eye to somewhere about an entity.
fn line_to_someone(rng: &mut Rng, session: &Session, now: Duration) -> Option<(Vec3, Vec3)> {
    let (picture, someone) =
        (session.picture(now)?, rng.choice(Vec::from_iter(session.entities()))?);
    let to = picture.pose(someone.id())?.position.raised(0.8) + random::vector(rng, 0.7);
    Some((picture.eye()?, to))
}
