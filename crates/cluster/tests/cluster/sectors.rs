use fastrand::Rng;
use throng_cluster::balance::{Costs, even_out};
use throng_wire::chart::{Load, SimId, along_curve};

#[test]
fn sectors_that_follow_each_other_on_the_curve_are_neighbours() {
    for corner in [0, -32, 4096] {
        let mut sectors: Vec<_> =
            (0..32 * 32).map(|at| [corner + at % 32, corner + at / 32]).collect();
        sectors.sort_by_key(|sector| along_curve(*sector));
        assert!(
            sectors
                .windows(2)
                .all(|it| it[0][0].abs_diff(it[1][0]) + it[0][1].abs_diff(it[1][1]) == 1)
        );
    }
}

#[test]
fn under_a_steady_load_the_cuts_come_to_rest_and_noise_does_not_wake_them() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let weights: Vec<_> = (0..64).map(|_| rng.u32(100..1000) << rng.u32(..4)).collect();
        let mut cuts: Vec<_> = (0..4)
            .map(|number| (u64::from(number), SimId { number, ..SimId::default() }))
            .collect();
        let mut moves = 0;
        for round in 0..100 {
            let sectors =
                (0..).zip(weights.iter().map(|weight| weight * rng.u32(97..104))).collect();
            let costs = Costs::new(&[], [Load { busy: 2.0, sectors, ..Load::default() }].iter());
            if let Some(new) = even_out(&cuts, &costs) {
                (cuts, moves) = (new, moves + 1);
                assert!(moves < 16, "seed {seed} still moves in round {round}");
            }
        }
        let ends = cuts.iter().map(|cut| cut.0 as usize).chain([64]).collect::<Vec<_>>();
        let heaviest =
            ends.windows(2).map(|it| weights[it[0]..it[1]].iter().sum::<u32>()).max().unwrap();
        assert!(heaviest * 2 < weights.iter().sum(), "seed {seed}");
    }
}
