use throng_client::Event;
use throng_gateway::Overload;
use throng_lab::{Lab, simulator::mirror_faults};
use throng_space::{Body, Vec3};
use throng_wire::{EntityId, packet::MAX_PACKET_BYTES};

use crate::stage::{Stage, hills, seconds};

fn scatter(lab: &mut Lab, count: usize) -> Vec<EntityId> {
    let mut spawn = |_| {
        let [x, z] = [lab.eye().x, lab.eye().z].map(|centre| centre + lab.rng.f64() * 140.0 - 70.0);
        let body = Body::standing(lab.terrain(), x, z, 0);
        lab.hosts[0].sim.spawn(lab.props.barrel, body).unwrap()
    };
    (0..count).map(&mut spawn).collect()
}

fn bytes_sent(lab: &Lab, player: usize) -> usize {
    lab.sent.iter().filter(|sent| sent.player == player).map(|sent| sent.bytes.len()).sum()
}

#[test]
fn twenty_thousand_entities_in_view_at_join_arrive_over_several_ticks_nearest_first() {
    let mut lab = Lab::with_one_client();
    scatter(&mut lab, 20_000);
    let (newcomer, mut ticks) = (lab.join(Default::default(), None), 0);
    while lab.players[newcomer].session.entity_count() < 20_002 {
        lab.run_tick();
        ticks += 1;
        assert!(lab.sent.iter().all(|sent| sent.bytes.len() <= MAX_PACKET_BYTES));
        assert!(bytes_sent(&lab, newcomer) <= 3 * 2400 + 32 && ticks < 200);
    }
    assert!(ticks > 100);

    let eye = lab.body(lab.players[newcomer].session.avatar().unwrap()).unwrap().position;
    let distances_m = lab.players[newcomer].events.iter().filter_map(|event| match event {
        Event::Entered(id) => Some((lab.body(*id)?.position - eye).length()),
        _ => None,
    });
    let distances_m: Vec<_> = distances_m.collect();
    assert!(distances_m.array_windows().all(|[earlier, later]| *earlier < later + 0.05));
    assert_eq!(mirror_faults(&lab, newcomer), [""; 0]);
}

#[test]
fn the_smallest_budget_at_the_highest_tick_rate_still_gets_everything_through() {
    let mut world = hills();
    (world.settings.world.tick_rate, world.settings.replication.bytes_per_s) = (120, 2000);
    let mut lab = Lab::on(&world, Default::default(), |_| {});
    lab.client().set_controls(throng_client::Controls::sprinting(0.0));
    lab.run(seconds(0.5));
    let barrels: Vec<_> = (0..40).map(|east_m| lab.spawn_at(east_m.into())).collect();
    lab.run(seconds(1.0));
    assert!(barrels.iter().all(|barrel| lab.players[0].sees(*barrel)));
}

#[test]
fn what_rests_in_view_costs_no_bytes() {
    let mut lab = Lab::with_one_client();
    scatter(&mut lab, 1000);
    lab.run(seconds(2.0));
    lab.settle();
    lab.run_tick();
    assert!(bytes_sent(&lab, 0) <= 12);
}

#[test]
fn when_the_budget_binds_the_near_are_served_most_and_nothing_starves() {
    let mut lab = Lab::with(|assembly| assembly.gateway.budget_bytes_per_s = Some(4000));
    let mut barrels = scatter(&mut lab, 300);
    lab.run(seconds(3.0));
    lab.settle();
    let (mut updates, mut bytes) = (vec![0; barrels.len()], 0);
    let distance_m = |lab: &Lab, barrel| (lab.body(barrel).unwrap().position - lab.eye()).length();
    barrels.sort_by(|a, b| distance_m(&lab, *a).total_cmp(&distance_m(&lab, *b)));
    let homes: Vec<_> = barrels.iter().map(|barrel| lab.body(*barrel).unwrap()).collect();
    for tick in 0..200 {
        let jolt = Vec3::new(f64::from(tick).sin(), 0.0, f64::from(tick).cos()) * 2.0;
        for (barrel, home) in barrels.iter().zip(&homes) {
            lab.hosts[0]
                .sim
                .place(*barrel, Body { position: home.position + jolt, ..*home })
                .unwrap();
        }
        let before: Vec<_> =
            barrels.iter().map(|barrel| lab.client().reckoned_pose(*barrel)).collect();
        lab.run_tick();
        bytes += bytes_sent(&lab, 0);
        for ((count, barrel), before) in updates.iter_mut().zip(&barrels).zip(before) {
            *count += u32::from(lab.client().reckoned_pose(*barrel) != before);
        }
    }
    assert!((38_000..41_000).contains(&bytes), "{bytes}");
    assert!(updates.iter().all(|count| *count >= 8), "{updates:?}");
    assert!(updates[0] > 3 * updates[299], "{updates:?}");
}

#[test]
fn a_client_that_stops_reading_is_owed_only_the_newest_state_and_nobody_else_feels_it() {
    let story = |stops_reading: bool| {
        let mut lab = Lab::with_one_client();
        let (other, barrels) = (lab.add_player(), scatter(&mut lab, 50));
        lab.settle();
        lab.players[0].congested = stops_reading;
        let mut others_packets = Vec::new();
        for _ in 0..80 {
            barrels.iter().for_each(|barrel| {
                lab.nudge(*barrel, 0.01 * f64::from(lab.hosts[0].sim.tick().0 % 30))
            });
            lab.run_tick();
            assert_eq!(bytes_sent(&lab, 0) == 0, stops_reading);
            others_packets.extend(
                lab.sent.iter().filter(|sent| sent.player == other).map(|sent| sent.bytes.clone()),
            );
        }
        lab.players[0].congested = false;
        lab.run_tick();
        assert!(bytes_sent(&lab, 0) < 50 * 8);
        lab.settle();
        others_packets
    };
    assert_eq!(story(true), story(false));
}

#[test]
fn under_overload_only_what_is_distant_is_corrected_less_often() {
    let corrections = |overload| {
        let mut lab = Lab::with_one_client();
        lab.gateways.iter_mut().for_each(|it| it.set_overload(overload));
        let barrels = [8.0, 30.0].map(|east_m| lab.spawn_at(east_m));
        lab.settle();
        let (homes, mut counts) = (barrels.map(|it| lab.body(it).unwrap()), [0; 2]);
        for tick in 1..200 {
            let before = barrels.map(|it| lab.client().reckoned_pose(it));
            let aside = Vec3::new(0.0, 0.0, 2.0 * (f64::from(tick) / 20.0).sin());
            for (barrel, home) in barrels.into_iter().zip(homes) {
                let body = Body { position: home.position + aside, ..home };
                lab.hosts[0].sim.place(barrel, body).unwrap();
            }
            lab.run_tick();
            for (index, barrel) in barrels.into_iter().enumerate() {
                let pose = lab.client().reckoned_pose(barrel);
                counts[index] += u32::from(pose != before[index]);
                assert!((pose.unwrap().position - homes[index].position - aside).length() < 0.8);
            }
        }
        lab.settle();
        counts
    };
    let ([near, far], [dim_near, dim_far]) =
        (corrections(Overload::None), corrections(Overload::CoarserAfar));
    assert_eq!(near, dim_near);
    assert!(3 * dim_far < 2 * far, "{dim_far} of {far}");
}

#[test]
fn under_overload_a_player_in_a_crowd_sees_the_nearest_two_hundred_and_afterwards_all() {
    let mut lab = Lab::with_one_client();
    let mut barrels = scatter(&mut lab, 1000);
    let distance_m = |barrel: &EntityId| (lab.body(*barrel).unwrap().position - lab.eye()).length();
    barrels.sort_by(|a, b| distance_m(a).total_cmp(&distance_m(b)));
    let mut seen_after = |overload, time_s| {
        lab.gateways.iter_mut().for_each(|it| it.set_overload(overload));
        lab.run(seconds(time_s));
        let nearest = barrels.iter().take_while(|it| lab.players[0].sees(**it)).count();
        (nearest, barrels.iter().filter(|it| lab.players[0].sees(**it)).count())
    };
    assert_eq!(seen_after(Overload::SlowerMinds, 2.0), (1000, 1000));
    let (nearest, seen) = seen_after(Overload::FewerInView, 3.0);
    assert!((150..=200).contains(&seen) && nearest == seen, "{nearest} of {seen}");
    assert_eq!(seen_after(Overload::None, 8.0), (1000, 1000));
    lab.settle();
}
