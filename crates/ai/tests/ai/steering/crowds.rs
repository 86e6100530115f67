//! Many at once: corridors, doors, one goal, and those who stand in the way.

use std::f64::consts::TAU;

use throng_ai::steering::{Bystander, Status, Wish};
use throng_wire::EntityId;

use crate::steering::field::{Field, Roughness, at, block, passage, swap};

const STAND: Wish = Wish::Stand { facing: None };

/// One, unless `THRONG_SEEDS` asks for more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("THRONG_SEEDS").map_or(1, |count| count.parse().unwrap())
}

/// Each speed comes with the most seconds, and the most reversals in a walker's minute.
fn assert_swaps(length_m: f64, width_m: f64, cases: [(f64, u32, f64); 2]) {
    for seed in seeds() {
        for (speed_m_per_s, most_s, most_reversals) in cases {
            let (mut field, mut rough) =
                (swap(length_m, width_m, speed_m_per_s, seed), Roughness::default());
            let seconds = field.settle(most_s, |it| rough.note(it));
            let (deepest_m, reversals) = (rough.deepest_m, rough.reversals_per_minute());
            assert!(
                seconds.is_some() && deepest_m < 0.12 && reversals < most_reversals,
                "seed {seed} at {speed_m_per_s} m/s: {seconds:?} s, {deepest_m} m, {reversals}"
            );
            assert!(rough.jolts * 5 < rough.walked_ticks, "seed {seed} at {speed_m_per_s} m/s");
            let left_m = |it: usize| (field.place(it) - *field.routes[it].last().unwrap()).length();
            assert!((0..200).all(|it| left_m(it) < 3.0), "seed {seed} at {speed_m_per_s} m/s");
        }
    }
}

const CORRIDOR: [(f64, u32, f64); 2] = [(1.4, 150, 1.0), (4.0, 90, 2.5)];
const DOOR: [(f64, u32, f64); 2] = [(1.4, 220, 3.0), (4.0, 150, 7.0)];

#[test]
fn two_hundred_swap_ends_of_a_corridor() {
    assert_swaps(40.0, 4.0, CORRIDOR);
}

#[test]
fn two_hundred_swap_sides_of_a_door() {
    assert_swaps(0.4, 1.5, DOOR);
}

#[test]
fn two_hundred_do_not_wedge_in_a_door_that_takes_only_one() {
    for seed in seeds() {
        assert!(swap(0.4, 1.0, 1.4, seed).settle(400, |_| {}).is_some(), "seed {seed}");
    }
}

#[test]
fn two_that_meet_head_on_pass_without_touching_or_stopping() {
    for speed_m_per_s in [1.4, 4.0] {
        let mut field = Field::new(&[]);
        for x in [-10.0, 10.0] {
            field.send(at(x, 0.0), speed_m_per_s, vec![at(-x, 0.0)]);
        }
        let seconds = field.settle(20, |it| {
            assert!((it.place(0) - it.place(1)).length() > 0.72);
            let speed = it.walkers[0].body.velocity.length();
            assert!(it.place(0).x.abs() > 5.0 || speed > 0.7 * speed_m_per_s, "{speed}");
        });
        assert!(seconds.is_some());
    }
}

#[test]
fn six_get_past_each_other_in_a_passage_that_takes_only_one() {
    let mut field = Field::new(&passage(5.0, 1.0));
    for x in [-4.0, -5.0, -6.0, 4.0, 5.0, 6.0] {
        field.send(at(x, 0.0), 1.4, vec![at(x - 14.0 * x.signum(), 0.0)]);
    }
    assert!(field.settle(60, |it| assert!(it.overlap_m() < 0.1)).is_some());
}

#[test]
fn all_that_go_to_one_point_come_to_rest_around_it() {
    let corner = [block([1.0, 2.0], [-40.0, 2.0], 3.0), block([-40.0, 2.0], [1.0, 2.0], 3.0)];
    for (scenery, turns, most_m) in [(&[][..], 1.0, 6.0), (&corner[..], 0.2, 10.0)] {
        let mut field = Field::new(scenery);
        for index in 0..100 {
            let (sin, cos) = (TAU * (0.525 + turns * f64::from(index) / 100.0)).sin_cos();
            let wish = Wish::Arrive { point: at(0.0, 0.0), within_m: 0.5 };
            field.add(at(cos, sin) * (15.0 + f64::from(index % 5)), 1.4, wish);
        }
        assert!(field.settle(40, |it| assert!(it.overlap_m() < 0.1)).is_some(), "{turns}");
        let bodies: Vec<_> = field.walkers.iter().map(|it| it.body).collect();
        assert!(bodies.iter().all(|it| it.position.length() < most_m), "{turns}");
        field.run(3, |_| {});
        assert!(field.walkers.iter().map(|it| it.body).eq(bodies));
    }
}

#[test]
fn a_heap_on_one_spot_spreads_out_and_rests() {
    let mut field = Field::new(&[]);
    for _ in 0..100 {
        field.add(at(0.0, 0.0), 1.4, STAND);
    }
    assert!(field.settle(20, |_| {}).is_some() && field.overlap_m() < 0.05);
}

#[test]
fn one_that_stands_in_the_open_is_walked_round() {
    let mut field = Field::new(&[]);
    field.add(at(0.0, 0.0), 1.4, STAND);
    field.send(at(-5.0, 0.0), 1.4, vec![at(5.0, 0.0)]);
    assert!(field.settle(9, |it| assert_eq!(it.place(0), at(0.0, 0.0))).is_some());
}

#[test]
fn a_sleeper_in_a_door_is_jostled_and_once_awake_gives_way() {
    let (mut field, id) = (Field::new(&passage(0.4, 1.0)), EntityId(2));
    let (position, velocity) = Default::default();
    field.bystanders.push(Bystander { id, position, velocity, radius_m: 0.35, height_m: 1.8 });
    field.send(at(-4.0, 0.0), 1.4, vec![at(5.0, 0.0)]);
    let seconds = field.settle(14, |it| {
        if it.crowd.jostled() == [id] {
            it.bystanders.clear();
            it.add(position, 1.4, STAND);
        }
    });
    assert!(seconds.is_some() && field.place(0).x > 4.0, "{:?}", field.place(0));
    assert!(field.place(1).length() < 3.0);
}

#[test]
fn those_on_another_storey_are_not_in_the_way() {
    let mut field = Field::new(&[]);
    let (id, position, velocity) = (EntityId(9), at(0.0, 0.0).raised(1.9), at(0.0, 0.0));
    field.bystanders.push(Bystander { id, position, velocity, radius_m: 0.35, height_m: 1.8 });
    field.send(at(-5.0, 0.0), 1.4, vec![at(5.0, 0.0)]);
    field.run(9, |it| assert_eq!(it.place(0).z, 0.0));
    assert_eq!(field.steps[0].status, Status::Arrived);
}
