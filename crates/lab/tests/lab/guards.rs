use throng_client::{CloseReason, Controls};
use throng_gateway::Output;
use throng_lab::Lab;
use throng_wire::{
    ActionId, FineTick,
    action::Request,
    bits::BitWriter,
    control::{ClientControl, Hello, ServerControl},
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
