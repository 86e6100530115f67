//! Many walkers with one goal.

use fastrand::Rng;
use throng_ai::paths::Reach;
use throng_space::Vec3;

use crate::paths::lab::{Lab, at, block, room};

/// The way in is on the far side, so a search of its own looks at much.
fn fort() -> Lab {
    Lab::among(&room(40.0, 3.0))
}

fn crowd(count: usize) -> impl Iterator<Item = Vec3> {
    let mut rng = Rng::with_seed(2);
    (0..count).map(move |_| at(-50.0 - rng.f64() * 40.0, 0.0, rng.f64() * 80.0 - 40.0))
}

#[test]
fn a_crowd_shares_one_field_and_pays_a_fraction_for_routes_that_are_as_good() {
    let mut lab = fort();
    let mut march = |spread_m: f64| {
        let (before, mut length_m) = (lab.paths.counts(), 0.0);
        for (index, from) in (0..).zip(crowd(100)) {
            let offset = at(f64::from(index % 10) - 4.5, 0.0, f64::from(index / 10) - 4.5);
            length_m += lab.answer(from, at(-20.0, 0.0, 0.0) + offset * spread_m).route.length_m();
        }
        let after = lab.paths.counts();
        (
            after.fields - before.fields,
            after.shared - before.shared,
            after.units - before.units,
            length_m,
        )
    };
    march(1.0);
    let (apart, _, together) = (march(1.0), march(0.0), march(0.0));
    assert_eq!((apart.0, apart.1, together.0, together.1), (0, 0, 0, 100));
    assert!(together.2 < apart.2 / 3 && together.3 < 1.02 * apart.3, "{apart:?} {together:?}");
    assert_eq!(lab.paths.counts().fields, 1);
}

#[test]
fn a_field_follows_a_gate_that_shuts_and_opens() {
    let (mut lab, gate, to) =
        (fort(), block([40.0, 0.0, -2.0], [40.2, 3.0, 2.0]), at(30.0, 0.0, 9.0));
    for is_shut in [false, true, false] {
        lab.set(1, &gate, is_shut);
        for from in crowd(5) {
            let answer = lab.answer(from, to);
            assert_eq!(answer.reach, if is_shut { Reach::Unreachable } else { Reach::Whole });
            assert_eq!((lab.walk(from, &answer.route) - to).length() < 0.3, !is_shut);
        }
    }
    assert_eq!(lab.paths.counts().fields, 3);
}
