use throng_client::{CloseReason, Closed, Controls, Event, Status, Value};
use throng_lab::{Lab, Link, simulator::mirror_faults};
use throng_space::Vec3;
use throng_wire::schema::Schema;

use crate::stage::{Stage, hills, link, seconds};

pub fn close_reason(lab: &Lab, player: usize) -> Option<CloseReason> {
    match lab.players[player].session.status() {
        Status::Closed(closed) => Some(closed.reason),
        _ => None,
    }
}

fn leave(lab: &mut Lab, player: usize) {
    lab.players[player].session.close(Closed::new(CloseReason::Left, ""));
}

fn messages(lab: &Lab, player: usize, field: &str) -> Vec<Value> {
    let fields = lab.players[player].events.iter().filter_map(|event| match event {
        Event::Emitted { fields, .. } => fields.get(field).cloned(),
        _ => None,
    });
    fields.collect()
}

#[test]
fn a_player_who_reconnects_before_the_old_connection_times_out_has_one_avatar_the_same_one() {
    let mut lab = Lab::with_one_client();
    let (avatar, watcher) = (lab.avatar(), lab.add_player());
    lab.cut(0, false);
    lab.settle();
    assert_eq!((lab.avatar(), lab.hosts[0].sim.entity_count()), (avatar, 2));

    lab.run(seconds(30.0));
    assert_eq!(
        lab.client().stats().disconnects,
        1,
        "the old connection's end does not touch the new"
    );
    assert!(!lab.players[watcher].events.contains(&Event::Exited(avatar)));
}

#[test]
fn when_the_older_of_two_connections_to_one_session_closes_the_newer_is_not_disturbed() {
    let mut lab = Lab::with_one_client();
    let (avatar, token) = (lab.avatar(), lab.client().token().map(String::from));
    let second = lab.join(Link::default(), token);
    lab.run(seconds(30.0));
    assert_eq!(close_reason(&lab, 0), Some(CloseReason::Replaced));
    let session = &lab.players[second].session;
    assert_eq!((session.avatar(), session.stats().disconnects), (Some(avatar), 0));
    assert_eq!(mirror_faults(&lab, second), [""; 0]);
}

#[test]
fn a_hello_that_its_client_gave_up_on_does_not_replace_that_clients_newer_connection() {
    let mut lab = Lab::with_one_client();
    lab.players[0].link = link(4000, 0.0);
    lab.cut(0, true);
    lab.run(seconds(0.5));
    lab.players[0].link = Link::default();
    lab.cut(0, true);
    lab.run(seconds(5.0));
    lab.settle();
    assert_eq!(lab.client().stats().disconnects, 1);
}

#[test]
fn a_made_up_token_gets_an_avatar_of_its_own() {
    let mut lab = Lab::with_one_client();
    let forger = lab.join(Link::default(), Some("0".repeat(32)));
    lab.settle();
    assert_eq!(lab.hosts[0].sim.entity_count(), 2);
    assert_ne!(lab.players[forger].session.token(), Some(&*"0".repeat(32)));
}

#[test]
fn a_client_frozen_for_five_minutes_resumes_and_does_not_replay_them() {
    let mut lab = Lab::with_one_client();
    let (avatar, watcher, start) = (lab.avatar(), lab.add_player(), lab.eye());
    lab.client().set_controls(Controls::sprinting(0.0));
    lab.players[0].frozen_until = lab.now() + seconds(300.0);
    lab.run(seconds(299.0));
    assert!(!lab.players[watcher].sees(avatar));

    let sent_before = lab.client().stats().bytes_sent;
    lab.run(seconds(3.0));
    assert_eq!((lab.client().status().clone(), lab.avatar()), (Status::Playing, avatar));
    assert!((1.0..12.0).contains(&(lab.eye() - start).length()));
    assert!(
        lab.client().stats().bytes_sent - sent_before < 1000 && lab.players[watcher].sees(avatar)
    );
}

#[test]
fn a_client_that_runs_once_a_second_for_five_minutes_stays_connected() {
    let mut lab = Lab::with_one_client();
    lab.players[0].frame = seconds(1.0);
    lab.run(seconds(300.0));
    lab.players[0].frame = seconds(0.0);
    lab.run(seconds(20.0));
    lab.settle();
    assert_eq!(lab.client().stats().disconnects, 0);
    assert!(lab.client().stats().input_to_ack < seconds(0.02));
}

#[test]
fn what_an_avatar_carries_comes_to_rest_when_the_avatar_is_put_away_in_mid_stride() {
    let mut lab = Lab::with(|assembly| assembly.sim.admission.linger_s = 0);
    let (runner, lantern) = (lab.add_player(), lab.spawn_in_view());
    let parent = Value::Entity(lab.players[runner].session.avatar());
    lab.hosts[0]
        .sim
        .set(lantern, Schema::ATTACHMENT, &[&[parent], &[1.0; 3].map(Value::Number)[..]].concat())
        .unwrap();
    lab.players[runner].session.set_controls(Controls::sprinting(0.0));
    lab.run(seconds(0.5));
    while lab.hosts[0].sim.tick().0 % 20 != 18 {
        lab.run_tick();
    }
    lab.players[runner].frozen_until = seconds(1000.0);
    lab.cut(runner, true);
    lab.settle();
    assert_eq!(lab.body(lantern).unwrap().velocity, Vec3::ZERO);
}

#[test]
fn a_session_that_nobody_resumes_ends() {
    let mut lab = Lab::with(|assembly| assembly.sim.admission.resume_s = 20);
    let token = lab.client().token().unwrap().to_owned();
    lab.players[0].frozen_until = lab.now() + seconds(40.0);
    lab.run(seconds(35.0));
    assert_eq!(lab.hosts[0].sim.entity_count(), 0);
    lab.run(seconds(7.0));
    assert_ne!(lab.client().token().unwrap(), token);
}

#[test]
fn actions_and_reliable_events_arrive_once_and_in_order_through_loss_and_reconnections() {
    let mut lab = Lab::on(&hills(), link(200, 0.2), |_| {});
    let numbers: Vec<_> = (0..300).map(Value::Int).collect();
    for (index, number) in numbers.iter().enumerate() {
        let (avatar, now) = (lab.avatar(), lab.players[0].clock());
        lab.hosts[0]
            .sim
            .tell(&[avatar], avatar, lab.props.counted, std::slice::from_ref(number))
            .unwrap();
        lab.client().act(now, "Count", &[("n", number.clone())]).unwrap();
        if index % 40 == 20 {
            lab.cut(0, index % 80 == 20);
        }
        lab.run_tick();
    }
    lab.run(seconds(5.0));
    let heard = lab.counted.take().into_iter().map(|(_, n)| Value::Int(n));
    assert_eq!(heard.collect::<Vec<_>>(), numbers);
    assert_eq!(messages(&lab, 0, "n"), numbers);
    assert!(lab.client().stats().disconnects >= 5);
}

#[test]
fn a_full_world_queues_newcomers_in_order_and_turns_the_rest_away() {
    let mut lab = Lab::with(|assembly| {
        (assembly.sim.admission.max_players, assembly.sim.admission.max_queued) = (1, 2)
    });
    let [first, second, third] = [(); 3].map(|()| lab.add_player());
    lab.run(seconds(30.0));
    let status =
        |lab: &Lab| [first, second].map(|player| lab.players[player].session.status().clone());
    assert_eq!(status(&lab), [Status::Queued(1), Status::Queued(2)]);
    assert_eq!(close_reason(&lab, third), Some(CloseReason::Full));

    lab.cut(0, true);
    lab.settle();
    assert_eq!(
        status(&lab),
        [Status::Queued(1), Status::Queued(2)],
        "a dropped player keeps its place"
    );
    leave(&mut lab, 0);
    lab.run(seconds(2.0));
    assert_eq!(status(&lab), [Status::Playing, Status::Queued(1)]);
}

#[test]
fn a_player_admitted_from_the_queue_can_move_whenever_its_waiting_packet_left() {
    for wait_ms in (0..1000).step_by(100) {
        let mut lab = Lab::with(|assembly| assembly.sim.admission.max_players = 1);
        let waiting = lab.join(link(400, 0.0), None);
        lab.run(seconds(2.0 + f64::from(wait_ms) / 1000.0));
        leave(&mut lab, 0);
        lab.run(seconds(2.0));
        assert!(lab.players[waiting].session.stats().confirmations > 5);
    }
}

#[test]
fn speech_reaches_those_near_as_plain_text_and_a_chatterbox_is_hushed() {
    let mut lab = Lab::with_one_client();
    let (near, far) = (lab.add_player(), lab.add_player());
    lab.nudge(lab.players[far].session.avatar().unwrap(), 300.0);
    lab.run(seconds(10.0));
    let now = lab.players[0].clock();
    for _ in 0..100 {
        let line = [("channel", "nearby"), ("text", "\u{1b}[2Jhi\n"), ("player", "")];
        lab.client().act(now, "chat.say", &line.map(|(name, text)| (name, text.into()))).unwrap();
    }
    lab.settle();
    assert_eq!(messages(&lab, near, "text"), vec![Value::Text("[2Jhi".into()); 2]);
    assert_eq!(messages(&lab, far, "text"), []);
    assert_eq!(crate::scripted::refusals(&lab, 0), [throng_client::RefusalReason::Rate; 98]);
}

#[test]
fn a_gateway_at_its_capacity_lets_in_only_those_who_resume_a_session_until_it_has_room() {
    let mut lab = Lab::with_one_client();
    let token = lab.players[0].session.token().map(String::from);
    lab.gateways.iter_mut().for_each(|it| it.is_full = true);
    let joined = [token, None, Some("0".repeat(32))].map(|token| lab.join(Link::default(), token));
    lab.run(seconds(2.0));
    let refused = Status::Closed(Closed::at_capacity());
    assert_eq!(
        joined.map(|it| lab.players[it].session.status().clone()),
        [Status::Playing, refused.clone(), refused]
    );
    lab.gateways.iter_mut().for_each(|it| it.is_full = false);
    let newcomer = lab.add_player();
    lab.run(seconds(2.0));
    assert_eq!(*lab.players[newcomer].session.status(), Status::Playing);
}

#[test]
fn a_player_who_resumes_is_sent_the_newest_256_events_that_it_missed() {
    let mut lab = Lab::with_one_client();
    let avatar = lab.avatar();
    lab.players[0].frozen_until = lab.now() + seconds(1.0);
    lab.cut(0, true);
    lab.run(seconds(0.5));
    let numbers: Vec<_> = (0..257).map(Value::Int).collect();
    for number in &numbers {
        let values = std::slice::from_ref(number);
        lab.hosts[0].sim.tell(&[avatar], avatar, lab.props.counted, values).unwrap();
    }
    lab.run(seconds(3.0));
    assert_eq!((lab.avatar(), &messages(&lab, 0, "n")[..]), (avatar, &numbers[1..]));
}
