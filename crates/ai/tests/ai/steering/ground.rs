//! Walkers without a route among walls, slopes and water, and the motor's stride.

use std::sync::Arc;

use throng_ai::steering::{Range, Wish};
use throng_space::{Body, Grid, Hull, Layer, Mesh, Terrain, Vec3};
use throng_wire::{
    content::{PlacedModel, ZoneDocument},
    input::Input,
    look::{Form, Piece, Substance},
    state::Support,
};

use crate::steering::field::{Field, HULL, at, block, motor_on};

fn arrive(point: Vec3) -> Wish {
    Wish::Arrive { point, within_m: 0.5 }
}

fn pond() -> Piece {
    let mut pond = block([3.0, 7.0], [-1.5, 1.5], 2.0);
    pond.kind = Substance::Water;
    pond
}

#[test]
fn a_tree_a_crate_and_a_short_wall_are_walked_round() {
    let tree = Piece::new(Form::Cylinder, at(5.0, 0.0), Vec3::new(1.0, 5.0, 1.0));
    let mut askew = block([4.0, 6.0], [-1.0, 1.0], 1.0);
    askew.yaw = 0.6;
    for piece in [tree, askew, block([5.0, 5.2], [-2.0, 2.0], 3.0)] {
        let mut field = Field::new(std::slice::from_ref(&piece));
        field.add(at(0.0, 0.0), 1.4, arrive(at(10.0, 0.0)));
        assert!(field.settle(11, |_| {}).is_some(), "{piece:?}: {:?}", field.place(0));
    }
}

#[test]
fn a_wall_in_a_mesh_is_walked_round() {
    let corners = [[0.0, 0.0, -1.5], [0.0, 0.0, 1.5], [0.0, 3.0, 1.5], [0.0, 3.0, -1.5]];
    let mesh =
        Arc::new(Mesh::from_bytes(&Mesh::to_bytes(&corners, &[[0, 1, 2], [0, 2, 3]])).unwrap());
    let model =
        PlacedModel { file: "wall".into(), at: at(5.0, 0.0), yaw: 0.0, scale: 1.0, solid: true };
    let zone = ZoneDocument { models: vec![model], ..ZoneDocument::default() };
    let mut field = Field::new(&[]);
    field.motor.scene.add_layer(&Arc::new(Layer::new("yard", 0, &zone, |_| Some(mesh.clone()))));
    field.add(at(0.0, 0.0), 1.4, arrive(at(10.0, 0.0)));
    assert!(field.settle(12, |_| {}).is_some(), "{:?}", field.place(0));
}

#[test]
fn only_a_swimmer_crosses_deep_water() {
    for swims in [false, true] {
        let (mut field, mut swam) = (Field::new(&[pond()]), false);
        field.add(at(0.0, 0.0), 1.4, arrive(at(10.0, 0.0)));
        field.walkers[0].swims = swims;
        let seconds =
            field.settle(15, |it| swam |= it.walkers[0].body.gait.support == Support::Water);
        assert_eq!((seconds.is_some(), swam), (true, swims), "{:?}", field.place(0));
    }
}

#[test]
fn wanderers_keep_back_from_a_cliff() {
    let grid = Grid {
        columns: 41,
        rows: 41,
        corner_m: [-20.0; 2],
        spacing_m: 1.0,
        base_m: 0.0,
        step_m: 0.5,
    };
    let samples = (0..41 * 41).map(|it| if it % 41 <= 22 { 20 } else { 0 });
    let mut field = Field::with(motor_on(Terrain::new(grid, samples.collect()).unwrap(), &[]));
    let range = Range { home: at(0.0, 0.0), radius_m: 10.0, pause_s: 0.0 };
    for index in 0..8 {
        field.add(at(-3.0, f64::from(index)), [1.4, 4.0][index as usize % 2], Wish::Wander(range));
    }
    field.run(90, |it| assert!(it.walkers.iter().all(|it| it.body.position.y == 10.0)));
}

#[test]
fn a_stride_meets_steps_drops_and_walls_as_an_avatars_step_does() {
    let ledge = |[west, east]: [f64; 2], height_m| block([west, east], [-9.0, 9.0], height_m);
    let motor =
        Field::new(&[ledge([2.0, 6.0], 0.4), ledge([4.0, 6.0], 0.8), ledge([9.0, 10.0], 2.0)])
            .motor;
    let mut body = Body::standing(motor.terrain(), 0.0, 0.0, 0);
    let input = Input { yaw: 0, right: -127, ..Input::default() };
    for _ in 0..100 {
        let next = motor.step(&body, input);
        assert_eq!(motor.stride(&body, [3.0, 0.0], 0, motor.hull(&body)), next);
        body = next;
    }
    assert!((8.6..8.7).contains(&body.position.x));
}

#[test]
fn a_stride_meets_rough_ground_and_the_worlds_edge_as_an_avatars_step_does() {
    let mut rng = fastrand::Rng::with_seed(3);
    let grid = Grid {
        columns: 9,
        rows: 9,
        corner_m: [-8.0; 2],
        spacing_m: 2.0,
        base_m: 0.0,
        step_m: 0.01,
    };
    let terrain = Terrain::new(grid, (0..81).map(|_| rng.u16(0..300)).collect()).unwrap();
    let motor = motor_on(terrain, &[block([0.0, 1.0], [0.0, 3.0], 9.0)]);
    for yaw in (0..400).map(|it| (it % 4) * 0x4000) {
        let [x, z] = [0; 2].map(|_| 16.0 * rng.f64() - 8.0);
        let mut body = Body::standing(motor.terrain(), x, z, yaw);
        let (sin, cos) = throng_space::yaw::sin_cos(yaw);
        for _ in 0..40 {
            let next = motor.step(&body, Input { yaw, forward: 127, ..Input::default() });
            assert_eq!(motor.stride(&body, [3.0 * sin, 3.0 * cos], yaw, motor.hull(&body)), next);
            body = next;
        }
    }
}

#[test]
fn a_stride_obeys_the_gaits_speed_and_waits_for_walls_to_load() {
    let mut motor = Field::new(&[]).motor;
    let mut body = Body::standing(motor.terrain(), 1.0, 1.0, 0);
    body.gait.speed = 128;
    assert_eq!(motor.stride(&body, [2.0, 0.0], 0, HULL).velocity, at(1.0, 0.0));
    motor.scene.awaited.insert([0, 0]);
    assert_eq!(motor.stride(&body, [2.0, 0.0], 0, HULL), body);
}

#[test]
fn a_body_floats_by_its_own_height_and_then_lies_exactly_still() {
    let (motor, duck) =
        (Field::new(&[pond()]).motor, Hull { radius_m: 0.2, height_m: 0.4, step_m: 0.2 });
    let start = Body::standing(motor.terrain(), 5.0, 0.0, 0);
    let body = (0..100).fold(start, |body, _| motor.stride(&body, [0.0; 2], 0, duck));
    assert!((1.6..1.8).contains(&body.position.y) && body.velocity == Vec3::ZERO);
    assert_eq!(motor.stride(&body, [0.0; 2], 0, duck), body);
}
