//! What questions cost, and that the cost does not change their answers.

use fastrand::Rng;
use throng_ai::paths::{Reach, Walker};
use throng_space::{Terrain, Vec3};

use crate::paths::lab::{Lab, Sample, at, hills, land, placed, room};

#[test]
fn work_stops_near_its_budget_and_the_answers_are_the_same_whatever_that_is() {
    let answers = |budget: u32| {
        let mut rng = Rng::with_seed(5);
        let forest =
            |x, z| Sample { height_m: hills(x, z), texture: 0, has_tree: rng.u8(..9) == 0 };
        let ruin = placed(room(9.0, 2.0), 0.4, at(0.0, 6.0, 0.0));
        let mut lab = Lab::new(land([0, 0], 1, forest), &ruin, Walker::default());
        for key in 0..20 {
            let [from, to] =
                [(); 2].map(|()| at(rng.f64() * 80.0 - 40.0, 0.0, rng.f64() * 80.0 - 40.0));
            lab.paths.ask(key, from, to);
        }
        while lab.paths.waiting() > 0 {
            let used = lab.paths.work(&lab.motor.scene, budget);
            // A call into rerecast cannot be paused.
            assert!(used < budget + 20_000, "{used}");
        }
        std::iter::from_fn(|| lab.paths.poll()).collect::<Vec<_>>()
    };
    assert_eq!(answers(1), answers(1_000_000));
}

#[test]
fn an_end_that_is_shut_in_is_found_out_for_less_than_a_few_searches() {
    let (inside, outside) = (at(1.0, 0.0, 1.0), at(150.0, 0.0, 90.0));
    let cost = |gap_m, from, to| {
        let mut lab = Lab::among(&room(12.0, gap_m));
        lab.answer(from, to);
        let before = lab.paths.counts();
        (lab.answer(from, to).reach, before.grids, lab.paths.counts().units - before.units)
    };
    for (from, to) in [(outside, inside), (inside, outside)] {
        let (reach, chunks, units) = cost(0.0, from, to);
        assert!(reach == Reach::Unreachable && chunks < 150 && units < 6000, "{chunks} {units}");
    }
}

#[test]
fn memory_is_bounded_however_far_walkers_roam() {
    let mut lab = Lab::new(Terrain::flat([0.0; 2], 100_000.0).unwrap(), &[], Walker::default());
    let mut from = Vec3::ZERO;
    while lab.paths.counts().grids < 12_000 {
        from = from + at(150.0, 0.0, 90.0);
        assert_eq!(lab.answer(from, from + at(150.0, 0.0, 90.0)).reach, Reach::Whole);
    }
    assert!((60 << 20..=64 << 20).contains(&lab.paths.bytes()), "{}", lab.paths.bytes());
}
