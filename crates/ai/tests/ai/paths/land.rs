//! Open land: trees, slopes, water, roads, and goals that are far or not loaded.

use fastrand::Rng;
use throng_ai::paths::{RANGE_M, Reach, Walker};
use throng_space::{Terrain, Vec3};
use throng_wire::{content::Bounds, look::Substance};

use crate::paths::lab::{Lab, Sample, TILE_M, at, block, hills, land, placed, plain, room};

fn on(terrain: Terrain) -> Lab {
    Lab::new(terrain, &[], Walker::default())
}

fn heights(height_m: impl Fn(f64, f64) -> f64) -> Terrain {
    land([0, 0], 1, |x, z| Sample { height_m: height_m(x, z), ..Sample::default() })
}

#[test]
fn a_route_over_a_plain_is_one_straight_line() {
    let (from, to) = (at(-70.3, 0.0, 11.1), at(120.2, 0.0, 93.7));
    assert_eq!(on(plain()).travel(from, to).corners.len(), 2);
}

#[test]
fn a_hilly_forest_with_a_ruin_is_crossed_a_thousand_kilometres_out() {
    let (mut rng, middle) = (Rng::with_seed(1), at(8000.0 * TILE_M, 0.0, -8000.0 * TILE_M));
    let forest = |x, z| Sample { height_m: hills(x, z), texture: 0, has_tree: rng.u8(..4) == 0 };
    let ruin = placed(room(6.0, 2.0), 0.4, middle.raised(8.0));
    let mut lab = Lab::new(land([8000, -8000], 1, forest), &ruin, Walker::default());
    for _trip in 0..40 {
        let mut point = || middle + at(rng.f64() * 100.0 - 50.0, 0.0, rng.f64() * 100.0 - 50.0);
        let [from, to] =
            [point(), point()].map(|it| Walker::default().footing(&lab.motor.scene, it));
        let is_outside = |it: &Vec3| (*it - middle).level_length() > 9.0 && it.y < 12.0;
        let is_on_the_ground =
            |it: &Vec3| (it.y - lab.motor.terrain().height_m(it.x, it.z)).abs() < 0.01;
        let [from, to] = [from, to].map(|end| end.filter(is_outside).filter(is_on_the_ground));
        if let Some((from, to)) = from.zip(to) {
            assert!(lab.travel(from, to).length_m() < 1.3 * (to - from).length() + 12.0);
        }
    }
    assert!(lab.paths.counts().answers > 20);
}

#[test]
fn a_cliff_is_climbed_where_it_is_gentle() {
    let mut lab = on(heights(|x, z| (x * if z > 40.0 { 0.5 } else { 4.0 }).clamp(0.0, 8.0)));
    let route = lab.travel(at(-10.0, 0.0, 0.0), at(30.0, 8.0, 0.0));
    assert!(route.corners.iter().any(|it| it.z > 40.0) && route.length_m() < 115.0, "{route:?}");
}

#[test]
fn a_river_is_forded_by_a_wader_and_swum_by_a_swimmer() {
    let river =
        || heights(|x, z| (x.abs() / 2.0 - 5.0).clamp(if z > 50.0 { -1.5 } else { -4.0 }, 0.0));
    let (from, to) = (at(-20.0, 0.0, 0.0), at(20.0, 0.0, 0.0));
    assert!(on(river()).travel(from, to).length_m() > 100.0);
    let otter = Walker { swims: true, ..Walker::default() };
    assert!(Lab::new(river(), &[], otter).travel(from, to).length_m() < 42.0);
}

#[test]
fn a_deep_pool_is_walked_round_and_a_puddle_through() {
    let length_m = |depth_m| {
        let mut pool = block([-5.0, 0.0, -10.0], [5.0, depth_m, 10.0]);
        pool.kind = Substance::Water;
        Lab::among(&[pool]).travel(at(-8.0, 0.0, 0.0), at(8.0, 0.0, 0.0)).length_m()
    };
    assert!(length_m(2.0) > 30.0 && length_m(0.05) == 16.0);
}

#[test]
fn a_cheap_road_is_worth_a_detour_and_is_not_smoothed_away() {
    let off_road_m = |x: f64, z: f64| ((x * x + z * z).sqrt() - 40.0).abs();
    let ring = |x, z| Sample { texture: usize::from(off_road_m(x, z) < 2.0), ..Sample::default() };
    let (from, to) = (at(-40.0, 0.0, 0.0), at(40.0, 0.0, 0.0));
    let carter = Walker { texture_costs: [1.0, 0.4, 1.0, 1.0], ..Walker::default() };
    let route = Lab::new(land([0, 0], 1, ring), &[], carter).travel(from, to);
    let mut middles = route.corners.windows(2).map(|leg| leg[0].towards(leg[1], 0.5));
    assert!(middles.all(|it| off_road_m(it.x, it.z) < 4.0), "{route:?}");
    assert_eq!(on(land([0, 0], 1, ring)).travel(from, to).corners.len(), 2);
}

#[test]
fn a_far_goal_is_reached_in_stages() {
    let (mut lab, mut from, to) = (on(plain()), at(-400.0, 0.0, -200.0), at(400.0, 0.0, 100.0));
    let mut length_m = 0.0;
    while (to - from).length() > RANGE_M {
        let answer = lab.answer(from, to);
        assert!(answer.reach == Reach::Partial && answer.route.length_m() > 100.0);
        (from, length_m) =
            (*answer.route.corners.last().unwrap(), length_m + answer.route.length_m());
    }
    length_m += lab.travel(from, to).length_m();
    assert!(length_m < 1.08 * 854.0, "{length_m}");
}

#[test]
fn a_route_stops_short_of_land_that_is_not_loaded_and_goes_on_once_it_is() {
    let (mut lab, from, to) = (on(heights(|_, _| 0.0)), at(60.0, 0.0, 9.0), at(200.0, 0.0, 9.0));
    let answer = lab.answer(from, to);
    let end = lab.walk(from, &answer.route);
    assert!(answer.reach == Reach::Partial && end.x > 118.0, "{answer:?}");

    lab.motor.scene.set_terrain(land([0, 0], 2, |_, _| Sample::default()).into());
    [[1, -1], [1, 0]]
        .into_iter()
        .for_each(|it| lab.paths.touch_ground(Bounds::of_square(it, TILE_M)));
    lab.travel(end, to);
}

#[test]
fn ends_and_walkers_that_make_no_sense_are_answered() {
    let odd = Walker {
        radius_m: f64::NAN,
        height_m: -1.0,
        step_m: 1e300,
        texture_costs: [0.0; 4],
        ..Walker::default()
    };
    let mut lab = Lab::among(&room(3.0, 2.0));
    lab.paths = throng_ai::paths::Paths::new(odd);
    lab.paths.touch(Bounds([f64::NEG_INFINITY, f64::NAN, f64::INFINITY, 1e300]));
    for x in [f64::NAN, f64::INFINITY, 1e300, 5000.0] {
        let answer = lab.answer(at(x, 0.0, 0.0), Vec3::ZERO);
        assert!(answer.reach == Reach::Unreachable && answer.route.corners.is_empty());
    }
    assert_eq!(lab.answer(Vec3::ZERO, Vec3::ZERO).reach, Reach::Whole);
}
