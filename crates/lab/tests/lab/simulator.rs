use throng_content::World;
use throng_lab::simulator::{Bug, simulate};

use crate::stage::{hills, seconds};

#[test]
fn four_dozen_seeds_break_no_invariant() {
    let (world, mut reconnections) = (hills(), 0);
    for seed in 1..=48 {
        let report = simulate((&world, None), (seed, 1), seconds(30.0), None).unwrap();
        assert_eq!(report.problems, [""; 0], "seed {seed}");
        reconnections += report.reconnections;
    }
    assert!(reconnections > 48);
}

#[test]
fn the_same_seed_gives_the_same_run_and_another_seed_another() {
    let run = |seed| simulate((&hills(), None), (seed, 1), seconds(10.0), None).unwrap();
    assert_eq!(run(5), run(5));
    assert_ne!(run(5).state_hash, run(6).state_hash);
}

#[test]
fn never_resending_a_lost_update_is_caught() {
    let world = hills();
    let caught = (1..=8).filter(|seed| {
        simulate((&world, None), (*seed, 1), seconds(30.0), Some(Bug::NeverResend))
            .unwrap()
            .violations
            > 0
    });
    assert!(caught.count() >= 4);
}

#[test]
fn skirmish_breaks_no_invariant_and_runs_the_same_way_twice() {
    let world = example("skirmish");
    let run = |seed| simulate((&world, None), (seed, 1), seconds(20.0), None).unwrap();
    (1..=6).for_each(|seed| assert_eq!(run(seed).problems, [""; 0], "seed {seed}"));
    assert_eq!(run(7), run(7));
}

#[test]
fn items_are_conserved_through_slow_failed_and_ambiguous_commits_and_crashes() {
    let world = example("homestead");
    let run = |seed, bug| simulate((&world, None), (seed, 1), seconds(30.0), bug).unwrap();
    let reports = [1, 2, 3, 4, 5, 6].map(|seed| run(seed, None));
    reports.iter().for_each(|it| assert_eq!(it.problems, [""; 0], "seed {}", it.seed));
    assert!(
        reports.iter().any(|it| it.crashes > 0 && it.store_failures > 0 && it.transactions > 50),
        "{reports:?}"
    );
    assert_eq!(run(1, None), reports[0]);
    let is_caught = |seed| {
        run(seed, Some(Bug::RepeatCommits)).problems.concat().contains("than the ledger says")
    };
    assert!((1..=6).any(is_caught));
}

#[test]
fn three_dozen_seeds_of_three_nodes_break_no_invariant_and_one_runs_the_same_way_twice() {
    let worlds = [hills(), hills(), example("homestead"), hills(), hills(), example("skirmish")];
    let run = |seed| {
        simulate((&worlds[seed as usize % 6], None), (seed, 3), seconds(20.0), None).unwrap()
    };
    let reports: Vec<_> = (1..=36).map(run).collect();
    reports.iter().for_each(|it| assert_eq!(it.problems, [""; 0], "seed {}", it.seed));
    assert!(
        reports.iter().all(|it| it.handoffs > 0)
            && reports.iter().filter(|it| it.crashes > 0).count() > 12
    );
    assert_eq!(run(2), reports[1]);
}

#[test]
fn a_cluster_with_no_epoch_check_or_no_deduplication_is_caught() {
    for bug in [Bug::NoEpochCheck, Bug::NoDeduplication] {
        let is_caught = |seed| {
            simulate((&hills(), None), (seed, 3), seconds(20.0), Some(bug)).unwrap().violations > 0
        };
        assert!((1..=8).any(is_caught), "{bug:?}");
    }
}

fn example(name: &str) -> World {
    World::load(format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR")).as_ref(), &[])
        .unwrap()
}
