//! Vectors for the motor: runs over rough ground and among scenery, on foot and at the wheel.

use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Value as Json, json};
use throng_space::{Body, Motor, Scene, Solid, yaw};
use throng_wire::{
    PrefabId,
    input::Input,
    look::{Form, Piece},
    state::{Gait, Support},
    world::{MotorSettings, WorldInfo},
};

use crate::{random, schema, solids, text};

const LEGS: usize = 40;
const STEPS_PER_LEG: usize = 75;

pub fn runs(rng: &mut Rng) -> Json {
    let nimble = MotorSettings {
        sprint_m_per_s: 11.3,
        jump_m_per_s: 12.7,
        dash_m_per_s: 31.0,
        dash_cooldown_s: 0.9,
        gravity_m_per_s2: 9.81,
        max_slope: 0.7,
        radius_m: 0.29,
        step_m: 0.35,
        ..MotorSettings::default()
    };
    let heavy = MotorSettings {
        gravity_m_per_s2: 700.0,
        jump_m_per_s: 90.0,
        crouch_m_per_s: 0.0,
        dash_cooldown_s: 0.1,
        ..nimble
    };
    let mut runs = Vec::new();
    for place_m in random::PLACES_M {
        for motor in [MotorSettings::default(), nimble, heavy] {
            for (tick_rate, is_rough, pieces) in [(20, true, 0), (60, true, 25), (30, false, 30)] {
                let terrain = random::ground(rng, place_m, is_rough);
                let scenery = random::scenery(rng, &terrain, pieces);
                let world = WorldInfo { motor, ..schema::world(tick_rate, terrain.hash()) };
                let scene = Scene::new(terrain.clone(), &scenery);
                let mut motor = Motor::new(Arc::new(world.clone()), scene);
                runs.push(json!({
                    "terrain": hex::encode(terrain.to_bytes()),
                    "world": world,
                    "scenery": scenery,
                    "legs": Vec::from_iter((0..LEGS).map(|_| leg(rng, &mut motor, &scenery))),
                }));
            }
        }
    }
    runs.into()
}

/// Starts by heading straight ahead, so that it meets what it was put in front of.
pub fn leg(rng: &mut Rng, motor: &mut Motor, scenery: &[Piece]) -> Json {
    let change = (!scenery.is_empty()).then(|| solids::change_static(rng, &mut motor.scene));
    let mut body = run_up(rng, motor, scenery).unwrap_or_else(|| start(rng, motor, scenery));
    let start = text::state(body.to_state());
    let mut input = Input { yaw: body.yaw, forward: 127, right: 0, ..random::input(rng) };
    let step = |_| {
        match rng.u8(..60) {
            0 | 1 => input = random::input(rng),
            2 | 3 => input.buttons = random::input(rng).buttons,
            4 => input.pitch = rng.i16(-16_384..=16_384),
            _ => {}
        }
        body = motor.step(&body, input);
        let floats = [body.position, body.velocity].into_iter().flat_map(<[f64; 3]>::from);
        let Body { yaw, grounded, gait, .. } = body;
        let (support, wait) = (text::support(gait.support), gait.dash_wait_ticks);
        let rest = json!([yaw, grounded, support, gait.crouched, wait, gait.heading]);
        json!([text::input(input), text::floats(floats), rest])
    };
    json!({
        "change": change,
        "start": start,
        "steps": Vec::from_iter((0..STEPS_PER_LEG).map(step)),
    })
}

/// Now and then, a vehicle that speeds towards the foot of a ramp.
fn run_up(rng: &mut Rng, motor: &Motor, scenery: &[Piece]) -> Option<Body> {
    let ramps =
        Vec::from_iter(scenery.iter().filter(|it| it.shape == Form::Ramp && it.size.z > 4.0));
    let ramp = rng.choice(ramps).filter(|_| rng.u8(..6) == 0)?;
    let yaw = yaw::from_radians(ramp.yaw);
    let ahead = yaw::direction(yaw, 0);
    let (position, velocity) = (ramp.at - ahead * (ramp.size.z / 2.0 + 1.5), ahead * 12.0);
    let gait = Gait { heading: yaw, vehicle: Some(schema::BUGGY), ..Gait::PLAIN };
    Some(Body { position, velocity, yaw, grounded: true, gait }.for_motor(motor.terrain()))
}

/// Facing a piece, on top of it or inside it, at times with a push.
fn start(rng: &mut Rng, motor: &Motor, scenery: &[Piece]) -> Body {
    let (mut position, mut facing) = (random::spot(rng, motor.terrain()), rng.u16(..));
    let mut grounded = true;
    if !scenery.is_empty() {
        let piece = random::one_of(rng, scenery);
        let solid = Solid::of_piece(&piece);
        facing = if rng.bool() { yaw::from_radians(piece.yaw) } else { facing };
        (position, grounded) = match rng.u8(..6) {
            0 => (solid.at.raised(solid.height + rng.f64()), false),
            1 => (solid.at, true),
            _ => (solid.at - yaw::direction(facing, 0) * (solid.half_z + 1.5), true),
        };
    }
    let mut body = Body { position, yaw: facing, grounded, ..Body::default() };
    if rng.u8(..8) == 0 {
        body.velocity = random::vector(rng, 40.0);
    }
    body.gait.heading = facing;
    body.gait.speed = random::one_of(rng, &[256, 256, 256, 256, 256, 256, 0, 77, 700]);
    match rng.u8(..40) {
        0..10 => body.gait.vehicle = Some(schema::BUGGY),
        // A state can name a prefab before the schema that has it.
        10 => body.gait.vehicle = Some(PrefabId(999)),
        11 => body.gait.support = Support::Parent,
        _ => {}
    }
    body.for_motor(motor.terrain())
}
