//! Doorways, stairs, ramps, bridges and models, each walked by the motor.

use std::f64::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use throng_ai::paths::{Reach, Walker};
use throng_space::{Terrain, Vec3, yaw};
use throng_wire::{
    frame::Phase,
    look::{Form, Piece},
};

use crate::paths::lab::{Lab, at, block, placed, plain, room};

/// It rises eastward.
fn ramp([west, east]: [f64; 2], z: f64, width_m: f64, height_m: f64) -> Piece {
    let size = at(width_m, height_m, east - west);
    let mut ramp = Piece::new(Form::Ramp, at((west + east) / 2.0, 0.0, z), size);
    ramp.yaw = FRAC_PI_2;
    ramp
}

/// A room with stairs along its north wall, up to a floor at 3 m.
fn house() -> Vec<Piece> {
    let step = |index: i32| {
        let x = -3.0 + 0.35 * f64::from(index);
        block([x, 0.0, -5.0], [x + 0.35, 0.25 * f64::from(index + 1), -3.6])
    };
    let floor =
        [block([1.2, 2.8, -5.0], [5.0, 3.0, 5.0]), block([-5.0, 2.8, -3.0], [1.2, 3.0, 5.0])];
    room(5.0, 1.2).into_iter().chain((0..12).map(step)).chain(floor).collect()
}

/// Angles, and places among the chunks.
fn poses(count: usize) -> impl Iterator<Item = (f64, Vec3)> {
    let mut rng = Rng::with_seed(7);
    (0..count).map(move |_| (rng.f64() * TAU, at(rng.f64() * 16.0, 0.0, rng.f64() * 16.0)))
}

fn posed(point: Vec3, (radians, to): (f64, Vec3)) -> Vec3 {
    yaw::rotate(point, yaw::from_radians(radians)) + to
}

#[test]
fn a_doorway_of_120_cm_is_passed_at_any_angle() {
    let square = (0..8).map(|it| (f64::from(it) * TAU / 8.0, at(13.0, 0.0, 0.0)));
    for pose in poses(40).chain(square) {
        let mut lab = Lab::among(&placed(room(3.0, 1.2), pose.0, pose.1));
        let route = lab.travel(posed(at(-7.0, 0.0, 1.0), pose), posed(at(-2.0, 0.0, 2.0), pose));
        assert!(route.length_m() < 26.0, "{route:?}");
    }
}

#[test]
fn stairs_of_boxes_lead_to_the_floor_above_and_back() {
    for pose in poses(12) {
        let mut lab = Lab::among(&placed(house(), pose.0, pose.1));
        let [below, above] = [0.0, 3.0].map(|y| posed(at(-2.0, y, 2.0), pose));
        assert!((lab.travel(below, above).corners.last().unwrap().y - 3.0).abs() < 0.01);
        lab.travel(above, posed(at(-30.0, 0.0, 0.0), pose));
    }
}

#[test]
fn a_spiral_staircase_is_climbed_through_three_turns() {
    for pose in poses(3) {
        let step = |index: i32| {
            let y = 0.2 * f64::from(index);
            placed(
                vec![block([0.8, y, -0.45], [2.6, y + 0.2, 0.45])],
                f64::from(index) * TAU / 20.0,
                Vec3::ZERO,
            )
        };
        let newel = Piece::new(Form::Cylinder, Vec3::ZERO, at(2.0, 15.0, 2.0));
        let tower =
            (0..=60).flat_map(step).chain([newel, block([2.6, 12.0, -1.0], [6.0, 12.2, 1.0])]);
        let mut lab = Lab::among(&placed(tower.collect(), pose.0, pose.1));
        let [foot, top] = [0.0, 12.2].map(|y| posed(at(5.0, y, 0.0), pose));
        assert!(lab.travel(foot, top).length_m() < 55.0 && lab.travel(top, foot).length_m() < 55.0);
    }
}

#[test]
fn a_model_is_walked_as_its_triangles_allow() {
    for pose in poses(8) {
        let (mut lab, mut pieces) = (Lab::among(&[]), house());
        pieces.extend([
            ramp([-20.0, -14.0], 0.0, 2.0, 3.0),
            block([-14.0, 0.0, -2.0], [-10.0, 3.0, 2.0]),
        ]);
        lab.add_model(&pieces, pose.1, pose.0, 0);
        let route = lab.travel(posed(at(-12.0, 3.0, 0.0), pose), posed(at(-2.0, 3.0, 2.0), pose));
        assert!(route.corners.iter().any(|it| it.y < 0.01));
    }
}

#[test]
fn a_ramp_is_climbed_unless_it_is_too_steep() {
    let tower =
        |run_m: f64| [ramp([-run_m, 0.0], 0.0, 2.0, 4.0), block([0.0, 0.0, -3.0], [6.0, 4.0, 3.0])];
    let (from, to) = (at(10.0, 0.0, 0.0), at(3.0, 4.0, 0.0));
    Lab::among(&tower(8.0)).travel(from, to);
    Lab::among(&tower(3.5)).travel(from, to);
    assert_eq!(Lab::among(&tower(3.0)).answer(from, to).reach, Reach::Unreachable);
}

#[test]
fn a_bridge_is_crossed_and_passed_under_unless_it_is_too_low() {
    let bridge = |y: f64| {
        let up = vec![ramp([-20.0, -12.0], 0.0, 2.0, y)];
        let deck = vec![block([-12.0, y - 0.2, -1.0], [12.0, y, 1.0])];
        [placed(up.clone(), TAU / 2.0, Vec3::ZERO), up, deck].concat()
    };
    let (mut lab, north, south) = (Lab::among(&bridge(3.0)), at(0.0, 0.0, -6.0), at(0.0, 0.0, 6.0));
    assert_eq!(lab.travel(north, south).corners.len(), 2);
    assert_eq!(lab.travel(at(-10.0, 3.0, 0.0), at(10.0, 3.0, 0.0)).corners.len(), 2);
    assert!(lab.travel(at(0.0, 0.0, 0.0), at(0.0, 3.0, 0.0)).length_m() > 35.0);
    assert!(Lab::among(&bridge(1.9)).travel(north, south).length_m() > 35.0);
}

#[test]
fn a_big_walker_refuses_a_gap_that_a_small_one_takes() {
    let (from, to) = (at(12.0, 0.0, 0.0), Vec3::ZERO);
    let ogre = Walker { radius_m: 1.0, height_m: 2.8, ..Walker::default() };
    Lab::among(&room(5.0, 1.8)).travel(from, to);
    assert_eq!(Lab::new(plain(), &room(5.0, 1.8), ogre).answer(from, to).reach, Reach::Unreachable);
    Lab::new(plain(), &room(5.0, 2.6), ogre).travel(from, to);
}

#[test]
fn a_house_is_climbed_a_thousand_kilometres_out() {
    let pose = (0.7, at(1_000_003.0, 0.0, -1_000_007.0));
    let terrain = Terrain::flat([999_900.0, -1_000_100.0], 200.0).unwrap();
    let mut lab = Lab::new(terrain, &placed(house(), pose.0, pose.1), Walker::default());
    lab.travel(posed(at(-60.0, 0.0, 9.0), pose), posed(at(-2.0, 3.0, 2.0), pose));
    assert!(lab.paths.counts().grids > 0 && lab.paths.counts().meshes > 0);
}

#[test]
fn a_goal_inside_a_chest_is_approached_on_its_own_storey() {
    let chest = block([-2.5, 3.0, 1.6], [-1.5, 3.8, 2.4]);
    let mut lab = Lab::among(&[house(), vec![chest]].concat());
    let route = lab.travel(at(9.0, 0.0, 0.0), at(-2.0, 3.4, 2.0));
    assert!((route.corners.last().unwrap().y - 3.0).abs() < 0.01);
}

#[test]
fn footing_is_on_the_nearest_storey_and_never_in_a_wall() {
    let lab = Lab::among(&house());
    let footing = |x, y| Walker::default().footing(&lab.motor.scene, at(x, y, 2.0)).map(|it| it.y);
    assert_eq!(
        [footing(0.0, 1.0), footing(0.0, 3.5), footing(5.1, 0.0)],
        [0.0, 3.0, 3.0].map(Some)
    );
    assert_eq!(footing(2000.0, 0.0), None);
}

#[test]
fn a_party_s_zone_is_in_the_way_only_in_its_phase() {
    let reach = |phase| {
        let mut lab = Lab::among(&[]);
        lab.add_model(&room(4.0, 0.0), Vec3::ZERO, 0.0, 5);
        lab.motor.scene.phase = phase;
        lab.answer(at(9.0, 0.0, 0.0), Vec3::ZERO).reach
    };
    assert_eq!(
        [Phase::seeing([]), Phase::seeing([5])].map(reach),
        [Reach::Whole, Reach::Unreachable]
    );
}

#[test]
fn every_route_through_a_junkyard_can_be_walked() {
    let (mut rng, mut whole) = (Rng::with_seed(11), 0);
    let yards = 6;
    for _yard in 0..yards {
        let mut within = |low: f64, high: f64| low + rng.f64() * (high - low);
        let junk = (0..60).map(|index| {
            let form = [Form::Box, Form::Box, Form::Ramp, Form::Cylinder][index % 4];
            let place = at(
                within(-20.0, 20.0),
                if index % 9 == 0 { within(0.0, 3.0) } else { 0.0 },
                within(-20.0, 20.0),
            );
            let mut piece =
                Piece::new(form, place, at(within(0.1, 3.0), within(0.1, 2.5), within(0.5, 7.0)));
            piece.yaw = within(0.0, TAU);
            piece
        });
        let mut lab = Lab::among(&junk.collect::<Vec<_>>());
        for _trip in 0..30 {
            let [from, to] = [(); 2].map(|()| at(within(-22.0, 22.0), 0.0, within(-22.0, 22.0)));
            let Some(from) =
                Walker::default().footing(&lab.motor.scene, from).filter(|it| it.y == 0.0)
            else {
                continue;
            };
            let answer = lab.answer(from, to);
            lab.walk(from, &answer.route);
            whole += usize::from(answer.reach == Reach::Whole);
        }
    }
    assert!(whole > 18 * yards, "{whole}");
}
