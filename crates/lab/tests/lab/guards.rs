use throng_client::{ActError, CloseReason, Closed, Controls, Status, Value};
use throng_gateway::Output;
use throng_lab::Lab;
use throng_wire::{
    ActionId, FineTick,
    action::Request,
    bits::BitWriter,
    control::{ClientControl, Hello, ServerControl, Thrift},
    input::{Ack, Input, InputPacket},
    stream::Channel,
};

use crate::{
    sessions::close_reason,
    stage::{Stage, seconds},
};

fn encode(packet: InputPacket) -> Vec<u8> {
    let mut writer = BitWriter::default();
    packet.write(&mut writer);
    writer.into_bytes()
}

#[test]
fn a_client_that_sends_what_it_may_not_loses_only_its_own_connection() {
    let request =
        Request { number: 0, action: ActionId(0), tick: FineTick(0), aim: None, value: &[0; 2000] };
    let not_an_action = [encode(InputPacket::default()), vec![1, 3]].concat();
    let offences = [
        (Channel::Packet, vec![0xff; 3], 1, CloseReason::Malformed),
        (Channel::Packet, vec![0; 1200], 1, CloseReason::Malformed),
        (Channel::Packet, encode(InputPacket::default()), 400, CloseReason::Flooding),
        (Channel::Control, vec![], 1, CloseReason::Malformed),
        (Channel::Control, ClientControl::Action(request).encode(), 1, CloseReason::Malformed),
        (Channel::Control, vec![1, 0, 0], 1, CloseReason::Malformed),
        (Channel::Packet, not_an_action, 1, CloseReason::Malformed),
        (
            Channel::Control,
            ClientControl::Hello(Hello::default()).encode(),
            1,
            CloseReason::Malformed,
        ),
        (Channel::Control, ClientControl::Receipt(u64::MAX).encode(), 700, CloseReason::Flooding),
    ];
    for (channel, bytes, times, reason) in offences {
        let mut lab = Lab::with_one_client();
        let offender = lab.add_player();
        (0..times).for_each(|_| lab.forge(offender, channel, &bytes));
        lab.settle();
        assert_eq!(close_reason(&lab, offender), Some(reason), "{bytes:?}");
        assert_eq!(lab.client().stats().disconnects, 0);
    }
}

#[test]
fn forged_acks_and_inputs_disturb_nobody_else_and_buy_no_speed() {
    let mut lab = Lab::with_one_client();
    let cheat = lab.add_player();
    let avatar = lab.players[cheat].session.avatar().unwrap();
    let start = lab.body(avatar).unwrap().position;
    lab.players[cheat].session.set_controls(Controls::sprinting(0.0));
    for _ in 0..400 {
        let ack = Ack { newest: lab.rng.u16(..400), earlier: lab.rng.u32(..) };
        let tick = lab.hosts[0].sim.tick() + lab.rng.i32(-40..40);
        let inputs = [Input { yaw: 0, forward: 127, right: -128, pitch: 0, buttons: 0xfffa }; 8];
        lab.forge(
            cheat,
            Channel::Packet,
            &encode(InputPacket::new(0, Some(ack), tick.0 as u16, inputs)),
        );
        lab.run_tick();
    }
    let run_m = (lab.body(avatar).unwrap().position - start).length();
    assert!((30.0..=120.0).contains(&run_m), "{run_m}");
    lab.players[cheat].session.set_controls(Controls::default());
    lab.run(seconds(3.0));
    lab.settle();
}

fn last_words(lab: &mut Lab) -> (CloseReason, String) {
    let Some((_, Output::Control(control))) = lab.gateways[0].poll_output() else {
        panic!("no reason was given")
    };
    let Ok(Some(ServerControl::Closed(closed))) = ServerControl::decode(&control) else {
        panic!("not a close")
    };
    (closed.reason, closed.detail)
}

#[test]
fn a_client_of_another_version_is_told_both_versions() {
    let mut lab = Lab::with_one_client();
    let (now, gateway) = (lab.now(), &mut lab.gateways[0]);
    let connection = gateway.open(now).unwrap();
    gateway.handle(now, connection, Channel::Control, &[0, 7, 0xde, 0xad]);
    let detail = "the client speaks protocol 7 and the server protocol 1";
    assert_eq!(last_words(&mut lab), (CloseReason::Version, detail.into()));
}

#[test]
fn a_connection_that_never_says_hello_cannot_stay_by_chattering() {
    let mut lab = Lab::with_one_client();
    leave_quietly(&mut lab);
    let (now, gateway) = (lab.now(), &mut lab.gateways[0]);
    let connection = gateway.open(now).unwrap();
    for second in 1..=11 {
        gateway.handle(
            now + seconds(second.into()),
            connection,
            Channel::Packet,
            &encode(InputPacket::default()),
        );
    }
    gateway.handle_timeouts(now + seconds(11.0));
    assert_eq!(last_words(&mut lab).0, CloseReason::Timeout);
}

fn leave_quietly(lab: &mut Lab) {
    lab.players[0].frozen_until = seconds(1000.0);
    lab.cut(0, true);
    lab.run_tick();
}

/// An action with so many bytes of fields, which nothing reads before its handler.
fn action(number: u64, bytes: usize) -> Vec<u8> {
    let value = vec![0; bytes];
    let request =
        Request { number, action: ActionId(0), tick: FineTick(0), aim: None, value: &value };
    ClientControl::Action(request).encode()
}

#[test]
fn a_message_counts_once_more_for_each_512_bytes_or_ten_times_if_it_holds_json() {
    let json = ClientControl::Thrift(Thrift::default()).encode();
    for (control, burst) in
        [(action(0, 490), 600), (action(0, 512), 300), (action(0, 1024), 200), (json, 60)]
    {
        let mut lab = Lab::with_one_client();
        lab.settle();
        let playing = [burst, 1].map(|times| {
            (0..times).for_each(|_| lab.forge(0, Channel::Control, &control));
            lab.gateways.iter().map(|gateway| gateway.client_count()).sum::<usize>()
        });
        lab.run(seconds(0.1));
        assert_eq!((playing, close_reason(&lab, 0)), ([1, 0], Some(CloseReason::Flooding)));
    }
}

#[test]
fn a_client_keeps_to_256_unanswered_actions_and_one_that_sends_more_is_closed() {
    let mut lab = Lab::with_one_client();
    let offender = lab.add_player();
    let now = lab.players[0].clock();
    let mut count = || lab.client().act_unready(now, "Count", &[("n", Value::Int(1))]).err();
    assert!((0..256).all(|_| count().is_none()));
    assert_eq!(count(), Some(ActError::Backlog));

    (0..257).for_each(|number| lab.forge(offender, Channel::Control, &action(number, 0)));
    lab.settle();
    let closed = Closed::new(CloseReason::Flooding, "you sent too many actions");
    assert_eq!(lab.players[offender].session.status(), &Status::Closed(closed));
    assert_eq!((close_reason(&lab, 0), lab.client().stats().disconnects), (None, 0));
}

#[test]
fn after_128_packets_with_no_ack_a_client_gets_no_news_and_then_only_the_newest() {
    let mut lab = Lab::with_one_client();
    let barrel = lab.spawn_in_view();
    // It reads what it is handed here, and acknowledges only this first packet.
    lab.players[0].frozen_until = seconds(1000.0);
    lab.run_tick();
    let first = lab.sent.last().unwrap().bytes.clone();
    let ack = Ack { newest: u16::from_le_bytes([first[0], first[1]]), earlier: u32::MAX };
    lab.forge(0, Channel::Packet, &encode(InputPacket::new(0, Some(ack), 0, std::iter::empty())));
    for n in 1..=135 {
        lab.set_number(barrel, lab.props.weight, n);
        lab.run_tick();
        assert_eq!(lab.sent.len(), 1);
        let packet = lab.sent[0].bytes.clone();
        lab.deliver(&packet);
        assert_eq!(lab.number(barrel, "Weight"), Some(n.min(128)));
    }
    lab.players[0].frozen_until = lab.now();
    lab.run(seconds(2.0));
    lab.settle();
    assert_eq!((lab.number(barrel, "Weight"), lab.client().stats().disconnects), (Some(135), 0));
}

#[test]
fn a_gateway_holds_8_mib_for_a_sim_that_takes_nothing_and_closes_whoever_sends_more() {
    let mut lab = Lab::with_one_client();
    lab.run_tick();
    let (index, connection) = lab.sent[0].connection;
    let (mut now, gateway) = (lab.now(), &mut lab.gateways[index]);
    for number in 0..10_000 {
        // Slowly enough not to be flooding.
        now += seconds(0.02);
        gateway.handle(now, connection, Channel::Control, &action(number, 1000));
    }
    let Some((_, Output::Control(control))) = gateway.poll_output() else { panic!("it stays") };
    let closed = Closed::new(CloseReason::Timeout, "the server is overloaded");
    assert_eq!(ServerControl::decode(&control), Ok(Some(ServerControl::Closed(closed))));
    let (_, held) = gateway.poll_bus().unwrap();
    assert!((8 << 20..(8 << 20) + 4096).contains(&held.len()), "{}", held.len());
}
