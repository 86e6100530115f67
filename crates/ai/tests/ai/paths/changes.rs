//! Walls that are built and doors that close.

use throng_ai::paths::{Reach, Route};
use throng_space::Vec3;

use crate::paths::lab::{Lab, at, block, room};

#[test]
fn a_placed_wall_rebuilds_only_its_chunk_and_spoils_only_the_routes_that_have_yet_to_pass_it() {
    let (mut lab, from, to) = (Lab::among(&[]), at(-60.0, 0.0, 8.0), at(70.0, 0.0, 8.0));
    let (mut through, mut beside) = (lab.travel(from, to), lab.travel(from, at(70.0, 0.0, 30.0)));
    lab.travel(at(-60.0, 0.0, -8.0), at(70.0, 0.0, -8.0));
    let before = lab.paths.counts();
    lab.set(1, &block([7.0, 0.0, 3.0], [8.0, 3.0, 13.0]), true);
    assert!(lab.paths.is_stale(&mut through, 1) && !lab.paths.is_stale(&mut beside, 1));

    let mut round = lab.travel(from, to);
    let after = lab.paths.counts();
    assert_eq!((after.meshes - before.meshes, after.grids - before.grids), (1, 0));
    lab.set(2, &block([-59.0, 0.0, 7.0], [-58.0, 1.0, 9.0]), true);
    let last = round.corners.len() - 1;
    assert!(lab.paths.is_stale(&mut round, 1) && !lab.paths.is_stale(&mut round, last));
}

#[test]
fn a_route_from_elsewhere_is_stale() {
    assert!(Lab::among(&[]).paths.is_stale(&mut Route::default(), 0));
}

#[test]
fn a_door_shuts_a_room_until_it_opens() {
    let (mut lab, door) = (Lab::among(&room(4.0, 1.4)), block([4.0, 0.0, -0.7], [4.2, 2.0, 0.7]));
    let (from, to) = (at(30.0, 0.0, 20.0), at(2.0, 0.0, 0.0));
    for _again in 0..3 {
        lab.set(1, &door, true);
        let answer = lab.answer(from, to);
        assert_eq!(answer.reach, Reach::Unreachable);
        assert!((lab.walk(from, &answer.route) - to).length() < 3.0, "{answer:?}");
        lab.set(1, &door, false);
        lab.travel(from, to);
    }
}

#[test]
fn a_wall_that_is_built_at_any_moment_of_a_search_is_in_its_answer() {
    let (from, to) = (at(-40.0, 0.0, 8.0), at(40.0, 0.0, 8.0));
    let mut whole = Lab::among(&[]);
    whole.answer(from, to);
    let units = whole.paths.counts().units as u32;
    for left in (1..units).step_by(units as usize / 10).chain((1..600).step_by(60)) {
        let mut lab = Lab::among(&[]);
        lab.paths.ask(0, from, to);
        lab.paths.work(&lab.motor.scene, units - left);
        lab.set(1, &block([7.0, 0.0, 3.0], [8.0, 3.0, 13.0]), true);
        lab.paths.work(&lab.motor.scene, u32::MAX);
        let mut route = lab.paths.poll().unwrap().1.route;
        assert!(lab.paths.is_stale(&mut route, 1) || (lab.walk(from, &route) - to).length() < 0.3);
    }
}

#[test]
fn a_door_that_never_rests_holds_up_nobody_else() {
    let (mut lab, door) = (Lab::among(&[]), block([7.0, 0.0, 7.0], [8.0, 2.0, 9.0]));
    lab.paths.ask(1, at(2.0, 0.0, 8.0), at(14.0, 0.0, 8.0));
    lab.paths.ask(2, at(100.0, 0.0, 100.0), at(105.0, 0.0, 100.0));
    for _tick in 0..5 {
        lab.set(1, &door, true);
        lab.paths.work(&lab.motor.scene, 3000);
    }
    assert_eq!(lab.paths.poll().map(|it| it.0), Some(2));
}

#[test]
fn a_question_replaces_its_key_s_last_and_a_forgotten_one_is_not_answered() {
    let mut lab = Lab::among(&[]);
    lab.paths.ask(1, Vec3::ZERO, at(200.0, 0.0, 0.0));
    lab.paths.ask(2, Vec3::ZERO, at(9.0, 0.0, 0.0));
    lab.paths.work(&lab.motor.scene, 5000);
    lab.paths.ask(1, Vec3::ZERO, at(0.0, 0.0, 5.0));
    lab.paths.forget(2);
    lab.paths.work(&lab.motor.scene, u32::MAX);
    let (key, answer) = lab.paths.poll().unwrap();
    assert_eq!((key, answer.route.length_m(), lab.paths.poll()), (1, 5.0, None));
}
