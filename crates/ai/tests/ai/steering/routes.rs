//! Routes: round corners, up stairs, and back again after a shove.

use throng_ai::steering::{Detail, Status, Target, Wish};
use throng_space::Vec3;

use crate::steering::field::{Field, at, block, passage};

#[test]
fn hairpins_round_thin_walls_are_walked_at_any_speed_and_detail() {
    let walls = [block([2.0, 2.1], [-20.0, 5.0], 3.0), block([4.0, 4.1], [0.0, 20.0], 3.0)];
    let route =
        vec![at(1.65, 5.35), at(2.45, 5.35), at(3.65, -0.35), at(4.45, -0.35), at(5.0, 6.0)];
    for (speed_m_per_s, most_s) in [(1.4, 16), (4.0, 8), (8.0, 6)] {
        for detail in [Detail::Full, Detail::Coarse] {
            let mut field = Field::new(&walls);
            field.send(at(0.0, 0.0), speed_m_per_s, route.clone());
            field.walkers[0].detail = detail;
            let seconds = field.settle(20, |it| assert_ne!(it.steps[0].status, Status::Stuck));
            assert!(
                seconds.is_some_and(|it| it <= most_s),
                "{speed_m_per_s} {detail:?} {seconds:?}"
            );
            assert!((field.place(0) - route[4]).length() <= 0.5);
        }
    }
}

#[test]
fn one_thrown_off_its_route_finds_the_door_again() {
    let straight = vec![at(8.0, 0.0)];
    let bent = vec![at(-0.55, 0.4), at(0.55, 0.4), at(1.0, 8.0)];
    for (route, thrown_m) in [(&straight, 6.0), (&straight, -3.0), (&bent, 5.0), (&bent, -5.0)] {
        let mut field = Field::new(&passage(0.4, 1.5));
        field.send(at(-4.0, 0.0), 1.4, route.clone());
        field.run(4, |_| {});
        field.walkers[0].body.position = at(-0.7, thrown_m);
        assert!(field.settle(20, |_| {}).is_some(), "{thrown_m}: {:?}", field.place(0));
    }
}

#[test]
fn a_pursuer_follows_its_route_upstairs_to_a_quarry_right_over_it() {
    let step = |it: u32| block([0.3 * f64::from(it), 4.0], [0.0, 1.2], 0.25 * f64::from(it + 1));
    let mut scenery: Vec<_> = (0..12).map(step).collect();
    scenery.push(block([-4.0, 4.0], [1.2, 6.0], 0.2));
    scenery[12].at.y = 2.8;
    let (mut field, quarry) = (Field::new(&scenery), Target::from(at(-2.0, 4.0).raised(3.0)));
    field.add(at(-2.0, 4.0), 3.0, Wish::Pursue { quarry, within_m: 1.0 });
    let landing = [Vec3::new(3.5, 3.0, 0.6), Vec3::new(3.5, 3.0, 1.6)];
    field.routes[0] = vec![at(-0.5, 0.6), landing[0], landing[1], quarry.position];
    assert!(field.settle(9, |_| {}).is_some(), "{:?}", field.place(0));
    assert!((field.place(0) - quarry.position).length() <= 1.0);
}
