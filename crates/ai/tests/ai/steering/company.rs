//! Followers, small groups and flocks.

use throng_ai::steering::{Bearing, Formation, Range, Target, Wish};
use throng_space::Vec3;

use crate::steering::field::{Field, at, group, herd, lead, passage};

#[test]
fn a_follower_keeps_its_distance_and_stops_with_its_leader() {
    let mut field = Field::new(&[]);
    field.add(at(0.0, 0.0), 1.4, Wish::Arrive { point: at(40.0, 0.0), within_m: 0.5 });
    field.add(at(-5.0, 2.0), 1.4, Wish::Stand { facing: None });
    let seconds = field.settle(35, |it| {
        let leader = Target::from(&it.walkers[0].body);
        it.walkers[1].wish = Wish::Follow { leader, distance_m: 2.0 };
        assert!(it.now.0 < 300 || (1.6..2.4).contains(&(it.place(0) - it.place(1)).length()));
    });
    assert!(seconds.is_some());
}

#[test]
fn five_walk_abreast_pass_a_narrow_place_in_file_and_spread_out_again() {
    for formation in [Formation::Abreast, Formation::Wedge] {
        let mut field = group(&passage(6.0, 1.5));
        let seconds = field.settle(55, |it| {
            lead(it, formation);
            assert!(it.overlap_m() < 0.03);
            let leader = it.place(0);
            if (-14.0..-10.0).contains(&leader.x) || leader.x > 25.0 {
                for (place, right_m) in (1..).zip([1.15, -1.15, 2.3, -2.3f64]) {
                    let back_m =
                        if formation == Formation::Wedge { 0.7 * right_m.abs() } else { 0.0 };
                    let astray = it.place(place) - leader - at(-back_m, right_m);
                    assert!(
                        astray.length() < 0.5,
                        "{formation:?} {place} at {leader:?}: {astray:?}"
                    );
                }
            }
        });
        assert!(seconds.is_some());
    }
}

fn middle(field: &Field, indices: impl Iterator<Item = usize>) -> Vec3 {
    let places: Vec<_> = indices.map(|it| field.place(it)).collect();
    places.iter().fold(Vec3::ZERO, |sum, it| sum + *it) * (1.0 / places.len() as f64)
}

#[test]
fn a_free_flock_agrees_on_a_heading_and_keeps_together_and_apart() {
    let mut field = Field::new(&[]);
    herd(&mut field, at(0.0, 0.0), 1, Bearing::Free);
    field.run(20, |_| {});
    field.run(20, |it| assert_eq!(it.overlap_m(), 0.0));
    let heading = field.walkers.iter().fold(Vec3::ZERO, |sum, it| sum + it.body.velocity.unit());
    assert!(heading.length() > 0.95 * 30.0, "{heading:?}");
    let middle = middle(&field, 0..30);
    assert!((0..30).all(|it| (field.place(it) - middle).length() < 8.0));
}

#[test]
fn two_flocks_cross_and_each_gathers_at_its_own_goal() {
    let (mut field, goals) = (Field::new(&[]), [at(20.0, 0.0), at(0.0, 20.0)]);
    for (number, goal) in (1..).zip(goals) {
        herd(&mut field, -goal, number, Bearing::Goal(goal));
    }
    assert!(field.settle(60, |it| assert!(it.overlap_m() < 0.08)).is_some());
    assert!((0..60).all(|it| (field.place(it) - goals[it / 30]).length() < 4.5));
}

#[test]
fn a_roaming_herd_moves_on_and_grazes_together() {
    let (mut field, home) = (Field::new(&[]), at(0.0, 0.0));
    herd(&mut field, home, 1, Bearing::Roam(Range { home, radius_m: 25.0, pause_s: 20.0 }));
    let mut pastures = Vec::<Vec3>::new();
    field.run(150, |it| {
        let middle = middle(it, 0..30);
        assert!((0..30).all(|index| (it.place(index) - middle).length() < 10.0));
        let is_new = pastures.last().is_none_or(|last| (*last - middle).length() > 3.0);
        pastures.extend((is_new && it.steps.iter().all(|it| it.pause_ticks > 0)).then_some(middle));
    });
    assert!(pastures.len() >= 3, "{pastures:?}");
}
