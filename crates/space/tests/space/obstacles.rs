//! The motor among walls, steps, ramps, ceilings, ladders and water, on foot and at the wheel.

use std::f64::consts::FRAC_PI_2;

use fastrand::Rng;
use throng_space::{Body, Motor, Ray, Scene, Terrain, Vec3};
use throng_wire::{
    PrefabId,
    input::Input,
    look::{Collider, Form, Piece, Substance},
    schema::{Prefab, Schema},
    state::Support,
    world::{MotorSettings, WorldInfo},
};

pub const EAST: Input =
    Input { yaw: 0x4000, forward: 127, right: 0, pitch: 0, buttons: Input::SPRINT };

pub fn world() -> WorldInfo {
    let mut schema = Schema::default();
    let collider = Some(Collider::new(Form::Box, Vec3::new(2.0, 1.2, 3.0)));
    let car = Prefab { collider, vehicle: Some(Default::default()), ..Prefab::named("Car") };
    schema.add_prefab(car).unwrap();
    let motor = MotorSettings { dash_m_per_s: 30.0, ..MotorSettings::default() };
    let (name, terrain, viewer, catalogue) = Default::default();
    WorldInfo {
        land: None,
        assets: Default::default(),
        content_url: None,
        name,
        tick_rate: 20,
        terrain,
        motor,
        viewer,
        schema,
        catalogue,
    }
}

pub fn motor_in(world: WorldInfo, terrain: Terrain, scenery: &[Piece]) -> Motor {
    Motor::new(world.into(), Scene::new(terrain.into(), scenery))
}

fn among(scenery: &[Piece]) -> Motor {
    motor_in(world(), Terrain::flat([-100.0; 2], 200.0).unwrap(), scenery)
}

/// Across the way east, from one x to another and from one height to another.
fn slab([west, east]: [f64; 2], [bottom, top]: [f64; 2]) -> Piece {
    let at = Vec3::new((west + east) / 2.0, bottom, 0.0);
    Piece::new(Form::Box, at, Vec3::new(east - west, top - bottom, 40.0))
}

fn ramp([west, east]: [f64; 2], top: f64) -> Piece {
    let at = Vec3::new((west + east) / 2.0, 0.0, 0.0);
    let mut ramp = Piece::new(Form::Ramp, at, Vec3::new(40.0, top, east - west));
    ramp.yaw = FRAC_PI_2;
    ramp
}

fn of(substance: Substance, mut piece: Piece) -> Piece {
    piece.kind = substance;
    piece
}

fn go(motor: &Motor, from: Body, input: Input, ticks: usize) -> Vec<Body> {
    let steps = std::iter::successors(Some(from), |body| Some(motor.step(body, input)));
    steps.skip(1).take(ticks).collect()
}

fn start() -> Body {
    Body { grounded: true, ..Body::default() }
}

fn end(scenery: &[Piece], input: Input, ticks: usize) -> Body {
    go(&among(scenery), start(), input, ticks)[ticks - 1]
}

fn holding(buttons: u16) -> Input {
    Input { buttons: EAST.buttons | buttons, ..EAST }
}

#[test]
fn an_avatar_stops_at_a_wall_and_slides_along_it() {
    let wall = [slab([2.0, 2.05], [0.0, 3.0])];
    assert!((end(&wall, EAST, 20).position.x - 1.625).abs() < 0.01);
    let slanting = end(&wall, Input { yaw: 0x2000, ..EAST }, 20);
    assert!(slanting.position.x < 1.63 && slanting.position.z > 3.5, "{slanting:?}");
}

#[test]
fn steps_and_ramps_are_walked_up_and_down_but_ledges_and_steep_ramps_are_not() {
    let stairs = [slab([2.0, 7.0], [0.0, 0.4]), slab([3.0, 6.0], [0.0, 0.8])];
    let path = go(&among(&stairs), start(), EAST, 30);
    assert!(path.iter().all(Body::has_footing) && path[29].grounded);
    assert!((path[15].position.y - 0.8).abs() < 0.001);
    assert_eq!(
        end(&[ramp([2.0, 6.0], 2.0), slab([6.0, 30.0], [0.0, 2.0])], EAST, 30).position.y,
        2.0
    );
    assert!(end(&[slab([2.0, 7.0], [0.0, 0.6])], EAST, 30).position.x < 2.0);
    assert!(end(&[ramp([2.0, 4.0], 4.0)], EAST, 30).position.y < 0.01);
}

#[test]
fn a_ceiling_stops_a_jump_and_keeps_an_avatar_crouched() {
    let jumps = go(&among(&[slab([-5.0, 20.0], [2.25, 3.0])]), start(), holding(Input::JUMP), 20);
    let highest = jumps.iter().map(|body| body.position.y).fold(0.0, f64::max);
    assert!((highest - 0.45).abs() < 0.002, "{highest}");

    let tunnel = among(&[slab([1.0, 4.0], [1.4, 3.0])]);
    assert!(go(&tunnel, start(), EAST, 30)[29].position.x < 1.0);
    let inside = go(&tunnel, start(), holding(Input::CROUCH), 30)[29];
    assert_eq!((inside.velocity.x, inside.gait.crouched), (1.5, true));
    let onwards = go(&tunnel, inside, EAST, 40);
    assert!(onwards[5].gait.crouched && !onwards[39].gait.crouched);
}

#[test]
fn a_dash_is_short_and_has_to_be_waited_for() {
    let path = go(&among(&[]), start(), holding(Input::DASH), 60);
    let dashing: Vec<_> = (0..60).filter(|tick| path[*tick].velocity.x == 30.0).collect();
    assert_eq!(dashing, [0, 1, 2, 3, 40, 41, 42, 43]);
}

#[test]
fn a_ladder_leads_onto_a_roof_and_back_down() {
    let motor = among(&[
        slab([2.0, 30.0], [0.0, 5.0]),
        of(Substance::Ladder, slab([1.9, 2.0], [0.0, 5.0])),
    ]);
    let up = go(&motor, start(), EAST, 50);
    assert_eq!((up[20].gait.support, up[49].position.y), (Support::Ladder, 5.0));
    let resting = go(&motor, up[20], Input { forward: 0, ..EAST }, 10);
    assert_eq!(resting[9].position.y, up[20].position.y);
    assert!(go(&motor, up[20], Input { forward: -127, ..EAST }, 20)[19].grounded);
}

#[test]
fn in_deep_water_an_avatar_floats_swims_dives_and_jumps_out() {
    let motor = among(&[of(Substance::Water, slab([-50.0, 50.0], [0.0, 3.0]))]);
    let floating = go(&motor, start(), EAST, 100)[99];
    assert_eq!(
        (floating.gait.support, floating.velocity),
        (Support::Water, Vec3::new(2.5, 0.0, 0.0))
    );
    assert!((floating.position.y - 1.78).abs() < 0.01);
    assert!(go(&motor, floating, Input { pitch: -12_000, ..EAST }, 20)[19].position.y < 0.5);
    assert!(go(&motor, floating, holding(Input::JUMP), 6)[5].position.y > 2.7);
}

#[test]
fn a_vehicle_gathers_speed_turns_by_its_wheels_and_flies_off_a_ramp() {
    let mut car = start();
    (car.gait.vehicle, car.gait.heading) = (Some(PrefabId(0)), 0x4000);
    let ahead = Input { yaw: 0, ..EAST };
    let fast = go(&among(&[]), car, ahead, 40)[39];
    assert!((fast.velocity.x - 18.0).abs() < 0.01 && fast.yaw == 0x4000, "{fast:?}");
    assert_eq!(go(&among(&[]), car, Input { forward: 0, right: 127, ..ahead }, 10)[9].yaw, 0x4000);
    assert!(go(&among(&[]), fast, Input { right: 127, ..ahead }, 20)[19].position.z > 5.0);
    let leap = go(&among(&[ramp([30.0, 36.0], 2.0)]), fast, ahead, 30);
    assert!(leap.iter().any(|body| body.position.y > 2.5));
}

#[test]
fn nothing_gets_out_of_a_thin_walled_maze_or_off_the_grid() {
    let mut rng = Rng::with_seed(3);
    for _maze in 0..30 {
        let mut wall = |_| {
            let mut within = |limit: f64| (rng.f64() * 2.0 - 1.0) * limit;
            let at = Vec3::new(within(8.0), 0.0, within(8.0));
            let mut wall = Piece::new(Form::Box, at, Vec3::new(0.02, 9.0, 6.0));
            wall.yaw = within(3.0);
            wall
        };
        let motor = among(&(0..25).map(&mut wall).collect::<Vec<_>>());
        let (mut body, mut input) = (go(&motor, start(), Input::default(), 5)[4], EAST);
        for _tick in 0..1000 {
            if rng.u8(..10) == 0 {
                let towards_middle = (-body.position.x).atan2(-body.position.z) + rng.f64() - 0.5;
                input.yaw = throng_space::yaw::from_radians(towards_middle);
                input.buttons = rng.u16(..16);
            }
            let next = motor.step(&body, input);
            assert_eq!(Body::from_state(&next.to_state(), next.yaw, motor.terrain()), next);
            // A dash may round a wall's end within a tick, which is not through it.
            let crossed = Ray::between(body.position.raised(1.0), next.position.raised(1.0));
            assert!(crossed.length_m > 0.74 || motor.scene.strike(&crossed, |_| false).is_none());
            body = next;
        }
    }
    let mut thrown = start();
    thrown.velocity.x = 200.0;
    assert!(go(&among(&[slab([4.0, 4.01], [0.0, 3.0])]), thrown, EAST, 5)[4].position.x < 4.0);
}
