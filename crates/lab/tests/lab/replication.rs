use throng_client::{Controls, Event, Value};
use throng_lab::{Lab, Link, Props, bots::Behaviour, simulator::mirror_faults};
use throng_space::{Body, Terrain, Vec3};
use throng_wire::{EntityId, Tick, packet::PacketReader, schema::Schema};

use crate::stage::{Stage, hills, link, seconds};

#[test]
fn an_entity_removed_while_its_update_is_in_flight_stays_removed() {
    let mut lab = Lab::with_one_client();
    let barrel = lab.spawn_in_view();
    let late = lab.hold_next_packet(|lab| lab.nudge(barrel, 1.0));
    lab.hosts[0].sim.despawn(barrel).unwrap();
    lab.settle();
    lab.deliver(&late);
    assert!(!lab.players[0].sees(barrel));
}

#[test]
fn a_late_update_never_moves_the_entity_that_took_over_its_slot() {
    let mut lab = Lab::with_one_client();
    let barrel = lab.spawn_in_view();
    let late = lab.hold_next_packet(|lab| lab.nudge(barrel, 9.0));
    lab.hosts[0].sim.despawn(barrel).unwrap();
    lab.settle();
    lab.spawn_in_view();
    lab.deliver(&late);
    assert_eq!(mirror_faults(&lab, 0), [""; 0]);
}

#[test]
fn when_the_last_update_before_rest_is_lost_the_client_still_ends_with_it() {
    let mut lab = Lab::with_one_client();
    let barrel = lab.spawn_in_view();
    lab.hold_next_packet(|lab| {
        lab.nudge(barrel, 2.0);
        lab.set_number(barrel, lab.props.weight, 9);
    });
    lab.settle();
    assert!((lab.drawn(barrel).unwrap().x - lab.eye().x - 7.0).abs() < 0.02);
    assert_eq!(lab.number(barrel, "Weight"), Some(9));
}

#[test]
fn two_updates_to_different_fields_in_one_client_frame_both_apply() {
    let mut lab = Lab::with_one_client();
    let barrel = lab.spawn_in_view();
    let first = lab.hold_next_packet(|lab| lab.set_number(barrel, lab.props.weight, 1));
    let second = lab.hold_next_packet(|lab| lab.set_number(barrel, lab.props.colour, 2));
    lab.deliver(&first);
    lab.deliver(&second);
    assert_eq!((lab.number(barrel, "Weight"), lab.number(barrel, "Colour")), (Some(1), Some(2)));
    let changed = lab.client().take_events().into_iter().map(|event| match event {
        Event::Changed { entity, component, .. } if entity == barrel => component,
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(changed), ["Weight", "Colour"]);
}

#[test]
fn a_component_removed_and_added_again_in_one_tick_is_the_new_one() {
    let mut lab = Lab::with_one_client();
    let barrel = lab.spawn_in_view();
    lab.set_number(barrel, lab.props.weight, 1);
    lab.settle();
    lab.hosts[0].sim.remove(barrel, lab.props.weight).unwrap();
    lab.set_number(barrel, lab.props.weight, 2);
    lab.run_tick();
    assert_eq!(lab.number(barrel, "Weight"), Some(2));
}

/// Moves an entity along x for a while, and gives where it was drawn on each millisecond.
fn roll(lab: &mut Lab, entity: EntityId, m_per_s: f64, ticks: u32) -> Vec<Option<Vec3>> {
    let mut drawn = Vec::new();
    let body = Body { velocity: Vec3::new(m_per_s, 0.0, 0.0), ..lab.body(entity).unwrap() };
    lab.hosts[0].sim.place(entity, body).unwrap();
    for _ in 0..ticks {
        while !lab.step() {
            drawn.push(lab.drawn(entity));
        }
        drawn.push(lab.drawn(entity));
    }
    drawn
}

fn assert_steady(drawn: &[Vec3], m_per_s: f64) {
    for [before, after] in drawn.array_windows() {
        let speed = (after.x - before.x) * 1000.0;
        assert!((speed - m_per_s).abs() < 0.5, "{speed} m/s");
    }
}

#[test]
fn an_entity_that_leaves_the_view_and_comes_back_is_whole_and_smooth_from_its_first_frame() {
    let mut lab = Lab::with_one_client();
    let barrel = lab.spawn_at(90.0);
    lab.set_number(barrel, lab.props.weight, 1);
    assert_eq!(roll(&mut lab, barrel, 10.0, 60).last(), Some(&None));
    lab.set_number(barrel, lab.props.weight, 2);

    let drawn: Vec<_> = roll(&mut lab, barrel, -10.0, 60).into_iter().flatten().collect();
    assert!(drawn.len() > 1000);
    assert_steady(&drawn, -10.0);
    assert_eq!(lab.number(barrel, "Weight"), Some(2));
}

#[test]
fn an_entity_that_hovers_at_the_edge_of_the_view_enters_once() {
    let mut lab = Lab::with_one_client();
    let barrel = lab.spawn_at(102.0);
    for swing_m in [-2.0, 2.0].repeat(20) {
        lab.nudge(barrel, swing_m);
        lab.run(seconds(0.2));
    }
    let about_it = |event: &&Event| [Event::Entered(barrel), Event::Exited(barrel)].contains(event);
    assert_eq!(lab.players[0].events.iter().filter(about_it).count(), 1);
}

#[test]
fn a_child_that_arrives_before_its_parent_is_in_its_place_and_then_attaches() {
    let mut lab = Lab::with_one_client();
    let (cart, lantern) = (lab.spawn_at(110.0), lab.spawn_at(0.0));
    let offset = [-20.0, 2.0, 0.0];
    let attachment = [&[Value::Entity(Some(cart))], &offset.map(Value::Number)[..]].concat();
    lab.hosts[0].sim.set(lantern, Schema::ATTACHMENT, &attachment).unwrap();
    lab.settle();
    assert!(!lab.players[0].sees(cart));
    assert!((lab.drawn(lantern).unwrap() - lab.eye() - Vec3::new(90.0, 2.0, 0.0)).length() < 0.02);

    roll(&mut lab, cart, -7.3, 60);
    assert!(
        (lab.drawn(lantern).unwrap() - lab.drawn(cart).unwrap() - offset.into()).length() < 1e-5
    );

    lab.hosts[0].sim.remove(lantern, Schema::ATTACHMENT).unwrap();
    assert_eq!(lab.body(lantern).unwrap().velocity, Vec3::ZERO, "what is let go comes to rest");
}

#[test]
fn a_change_between_a_joins_snapshot_and_its_first_update_is_not_missed() {
    for ticks_after_joining in 0..6 {
        let mut lab = Lab::with_one_client();
        let barrel = lab.spawn_in_view();
        let newcomer = lab.join(link(60, 0.0), None);
        (0..ticks_after_joining).for_each(|_| lab.run_tick());
        lab.set_number(barrel, lab.props.weight, 5);
        lab.nudge(barrel, 3.0);
        lab.settle();
        assert_eq!(mirror_faults(&lab, newcomer), [""; 0]);
    }
}

#[test]
fn nothing_changes_when_the_tick_and_the_sequence_number_wrap() {
    let story = |first_tick| {
        let mut lab = Lab::with(|assembly| assembly.sim.first_tick = Tick(first_tick));
        lab.client().set_controls(Controls::sprinting(1.0));
        let barrel = lab.spawn_at(30.0);
        let drawn = roll(&mut lab, barrel, -4.0, 100);
        assert_eq!((lab.client().stats().corrections, lab.client().stats().loss), (0, 0.0));
        let newest = PacketReader::new(&lab.sent[0].bytes, 20).unwrap().header.sequence;
        assert!(newest < 100, "sequence numbers start just below their wrap");
        (drawn, lab.eye())
    };
    // Both are multiples of four, as echoes fall on those.
    assert_eq!(story(u32::MAX - 59), story(1000));
}

#[test]
fn precision_and_smoothness_1000_km_out_are_those_at_the_origin() {
    let story = |out_m: f64| {
        let world = throng_content::World::on(Terrain::flat([out_m, -out_m], 1024.0).unwrap());
        let mut lab = Lab::on(&world, link(100, 0.0), |_| {});
        let (barrel, start) = (lab.spawn_at(8.0), lab.eye());
        lab.client().set_controls(Controls::sprinting(1.5));
        let drawn: Vec<_> =
            roll(&mut lab, barrel, 5.0, 100).into_iter().flatten().map(|at| at - start).collect();
        assert_steady(&drawn, 5.0);
        (drawn, lab.drawn(lab.avatar()).unwrap() - start)
    };
    let ((near, own_near), (far, own_far)) = (story(0.0), story(1_000_000.0));
    assert!(near.iter().zip(&far).all(|(near, far)| (*near - *far).length() < 1e-6));
    assert!((own_near - own_far).length() < 1e-6 && own_near.length() > 25.0);
}

#[test]
fn an_entity_larger_than_a_packet_arrives_complete_through_loss() {
    let mut lab = Lab::on(&hills(), link(50, 0.25), |_| {});
    let library = lab.spawn_at(5.0);
    for scroll in lab.props.scrolls {
        lab.hosts[0]
            .sim
            .set(library, scroll, &[Value::Text("x".repeat(Props::SCROLL_BYTES.into()))])
            .unwrap();
    }
    lab.run(seconds(3.0));
    lab.settle();
    assert_eq!(lab.client().entity(library).unwrap().components().count(), 2);
}

#[test]
fn private_components_reach_their_owner_alone() {
    let mut lab = Lab::with_one_client();
    let other = lab.add_player();
    let (own, theirs) = (lab.avatar(), lab.players[other].session.avatar().unwrap());
    for avatar in [own, theirs] {
        lab.set_number(avatar, lab.props.purse, 3);
        lab.set_number(avatar, lab.props.secret, 4);
    }
    lab.settle();
    assert_eq!(
        [lab.number(own, "Purse"), lab.number(theirs, "Purse"), lab.number(own, "Secret")],
        [Some(3), None, None]
    );
}

#[test]
fn a_body_said_to_be_grounded_is_on_the_ground_for_the_sim_as_for_its_viewers() {
    let mut lab = Lab::on(&hills(), Link::default(), |_| {});
    let barrel = lab.spawn_in_view();
    let on_ground = lab.body(barrel).unwrap();
    lab.hosts[0]
        .sim
        .place(
            barrel,
            Body { position: on_ground.position + Vec3::new(0.0, 9.0, 0.0), ..on_ground },
        )
        .unwrap();
    lab.settle();
    assert_eq!(lab.body(barrel), Some(on_ground));
}

#[test]
fn at_25_percent_loss_mirrors_still_converge() {
    let bad =
        Link { jitter: seconds(0.03), duplication: 0.05, straggling: 0.05, ..link(250, 0.25) };
    let mut lab = Lab::on(&hills(), bad, |assembly| assembly.sim.spawn_radius_m = Some(120.0));
    for _ in 1..30 {
        lab.join(bad, None);
    }
    (0..30).for_each(|player| lab.players[player].set_behaviour(Some(Behaviour::Play), player));
    lab.run(seconds(30.0));
    for player in &mut lab.players {
        player.set_behaviour(None, 0);
        player.session.set_controls(Controls::default());
    }
    lab.run(seconds(10.0));
    assert_eq!((0..30).flat_map(|player| mirror_faults(&lab, player)).collect::<Vec<_>>(), [""; 0]);
    assert!(lab.client().entity_count() > 3 && lab.client().stats().loss > 0.15);
}

#[test]
fn a_gateway_that_missed_ticks_asks_for_snapshots_and_its_clients_lose_nothing() {
    let mut lab = Lab::with_one_client();
    let (moved, gone) = (lab.spawn_in_view(), lab.spawn_in_view());
    lab.bus_is_lossy = true;
    lab.nudge(moved, 70.0);
    lab.hosts[0].sim.despawn(gone).unwrap();
    lab.spawn_at(-9.0);
    lab.run(seconds(0.3));
    lab.bus_is_lossy = false;
    lab.settle();
    assert!(!lab.players[0].events.contains(&Event::Exited(moved)));
}
