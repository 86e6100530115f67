//! Peer mode's introductions, and a client that asks for less.

use throng_client::{ActError, Controls, Value};
use throng_lab::{Deployment, Lab, Link};
use throng_wire::{
    control::{ClientControl, Thrift},
    stream::Channel,
};

use crate::{
    kept::{ask, does},
    scripted::*,
    stage::seconds,
};

const SCRIPT: &str =
    "Avatar:on(world.action('Hide', {}), function(self) self.visible = 'nobody' end)
    local Waved = world.event('Waved', {})
    Avatar:on(world.action('Wave', {}), function(self) self:emit(Waved) end)";

/// Players stand in a row, and those before `agreeing` have agreed.
fn gather(deployment: Deployment, players: usize, agreeing: usize) -> Lab {
    let mut world = world(SCRIPT);
    let peers = &mut world.settings.peers;
    (peers.enabled, peers.range_m, peers.max_links) = (true, 20.0, 2);
    peers.stun = vec!["stun:127.0.0.1:3478".into()];
    let mut lab = Lab::try_new(&world, None, deployment, 1, |_| {}).unwrap();
    for player in 0..players {
        join_at(&mut lab, [2.0 * player as f64 - 1.0, 0.0]);
    }
    for player in 0..agreeing {
        let terms = act(&mut lab, player, "peers.agree", &[]).unwrap();
        assert_eq!(terms.get("servers"), Some(&r#"[{"urls":["stun:127.0.0.1:3478"]}]"#.into()));
    }
    lab.run(seconds(1.0));
    lab
}

/// For each player, those to whom it has been introduced.
fn introduced(lab: &Lab) -> Vec<Vec<usize>> {
    let players = || 0..lab.players.len();
    let of = |player| match seen_peers(lab, player) {
        Some(Value::List(ids)) => {
            players().filter(|other| ids.contains(&avatar(lab, *other).into())).collect()
        }
        _ => Vec::new(),
    };
    players().map(of).collect()
}

fn seen_peers(lab: &Lab, player: usize) -> Option<Value> {
    let own = lab.players[player].session.entity(avatar(lab, player))?;
    own.get("peers.introduced", "peers").cloned()
}

fn signal(lab: &mut Lab, from: usize, to: usize) -> String {
    let peer = avatar(lab, to).into();
    ask(lab, from, "peers.signal", &[("peer", peer), ("text", "offer".into())])
}

#[test]
fn a_world_has_no_peer_mode_unless_it_asks() {
    assert!(play("").rules().find("peers.agree").is_err());
}

#[test]
fn only_two_who_have_both_agreed_are_introduced_or_hear_from_each_other_on_any_number_of_sims() {
    for deployment in [Deployment::lone(2), Deployment::cluster(3), Deployment::restless()] {
        let mut lab = gather(deployment, 3, 2);
        assert_eq!(introduced(&lab), [vec![1], vec![0], vec![]]);
        let answers = [(0, 1), (0, 2), (2, 0), (0, 0)].map(|(from, to)| signal(&mut lab, from, to));
        assert_eq!(answers.map(|it| it == "ok"), [true, false, false, false]);
        assert_eq!([0, 1, 2].map(|player| emitted(&lab, player, "peers.signalled")), [0, 1, 0]);

        does(&mut lab, 1, "peers.withdraw", &[]);
        assert!(introduced(&lab).concat().is_empty() && signal(&mut lab, 0, 1) != "ok");
        assert_eq!(faults(&lab), [""; 0]);
    }
}

#[test]
fn two_are_parted_when_one_is_hidden_goes_far_or_blocks_the_other() {
    let partings: [fn(&mut Lab); 3] = [
        |lab| does(lab, 1, "Hide", &[]),
        |lab| put(lab, 1, [25.0, 0.0]),
        |lab| {
            does(lab, 1, "friends.block", &[("player", avatar(lab, 0).to_string().as_str().into())])
        },
    ];
    for part in partings {
        let mut lab = gather(Deployment::lone(1), 2, 2);
        put(&mut lab, 1, [22.0, 0.0]);
        assert_eq!(introduced(&lab), [[1], [0]]);
        part(&mut lab);
        assert!(introduced(&lab).concat().is_empty());
        assert!(signal(&mut lab, 0, 1) != "ok" && signal(&mut lab, 1, 0) != "ok");
    }
}

#[test]
fn one_with_too_many_neighbours_is_left_to_the_servers_stream() {
    let mut lab = gather(Deployment::lone(1), 4, 4);
    assert!(introduced(&lab).concat().is_empty());
    put(&mut lab, 3, [90.0, 0.0]);
    assert_eq!(introduced(&lab), [vec![1, 2], vec![0, 2], vec![0, 1], vec![]]);
}

#[test]
fn a_thrifty_client_gets_few_packets_and_a_spared_motion_once_a_second_but_every_event() {
    let mut lab = play_over(SCRIPT, Link::default());
    let mover = join_at(&mut lab, [3.0, 0.0]);
    let id = avatar(&lab, mover);
    // It gives how often the mover's motion changed, and the bytes that came.
    let circle = |lab: &mut Lab, thrift: Thrift| {
        lab.forge(0, Channel::Control, &ClientControl::Thrift(thrift).encode());
        let (before, mut velocities) = (lab.players[0].session.stats().bytes_received, Vec::new());
        for tick in 0..120 {
            lab.players[mover].session.set_controls(Controls::sprinting(0.15 * f64::from(tick)));
            lab.run_tick();
            let (session, now) = (&lab.players[0].session, lab.players[0].clock());
            velocities.push(session.picture(now).unwrap().velocity(session.entity(id).unwrap()));
        }
        velocities.dedup_by(|a, b| (*a - *b).length() < 0.01);
        (velocities.len(), lab.players[0].session.stats().bytes_received - before)
    };
    let usual = circle(&mut lab, Thrift::default());
    let thrifty = circle(&mut lab, Thrift { every_ticks: 6, spared: vec![id] });
    assert!((3..=6).contains(&thrifty.0) && 4 * thrifty.1 < usual.1, "{thrifty:?} {usual:?}");

    (0..7).for_each(|_| does(&mut lab, mover, "Wave", &[]));
    assert_eq!(emitted(&lab, 0, "Waved"), 7);
    assert!(circle(&mut lab, Thrift::default()).0 > 30);
    let starved = circle(&mut lab, Thrift { every_ticks: 255, spared: Vec::new() });
    assert!(starved.0 >= 7 && lab.players[0].session.stats().disconnects == 0, "{starved:?}");
}

#[test]
fn a_signal_has_900_bytes() {
    let mut lab = gather(Deployment::lone(1), 2, 2);
    let peer = avatar(&lab, 1);
    let fields =
        |bytes: usize| [("peer", Value::from(peer)), ("text", Value::Text("a".repeat(bytes)))];
    does(&mut lab, 0, "peers.signal", &fields(900));
    let now = lab.players[0].clock();
    let outcome = lab.players[0].session.act_unready(now, "peers.signal", &fields(901));
    assert!(matches!(outcome, Err(ActError::Invalid(_))), "{outcome:?}");
    lab.run(seconds(1.0));
    assert_eq!(emitted(&lab, 1, "peers.signalled"), 1);
}
