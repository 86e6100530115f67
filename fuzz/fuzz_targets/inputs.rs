//! A client's packets and control messages, from its hello on, into a gateway and the sim behind it.
//! Also what comes before those on QUIC and WebTransport.

#![no_main]

use std::time::Duration;

use libfuzzer_sys::fuzz_target;
use throng_client::Status;
use throng_fuzz::{Stage, Tape, WORLD, join, sow, step, steps, tagged};
use throng_server::{Access, webtransport};
use throng_wire::{
    bits::BitWriter,
    control::{
        ClientControl, CloseReason, MAX_CLIENT_CONTROL_BYTES, Report, ServerControl, Thrift,
    },
    input::InputPacket,
    packet::{MAX_PACKET_BYTES, PacketReader},
    stream::{self, Channel},
};
use web_transport_proto::ConnectRequest;

/// An input that starts with this is the bytes of a stream.
const STREAM: u8 = 0xff;
const MAX_TICKS: usize = 30;

fuzz_target!(init: sow(seeds), |input: &[u8]| run(input));

fn run(input: &[u8]) {
    match input {
        [STREAM, bytes @ ..] => read_stream(bytes),
        _ => play(input),
    }
}

fn play(input: &[u8]) {
    let (mut stage, mut ticks) = (Stage::fresh(), 0);
    stage.join("Ada", None);
    let mut id = stage.gateway.open(stage.now).unwrap();
    for (tag, bytes) in steps(input) {
        match tag {
            step::PACKET => {
                check_round_trip(bytes);
                stage.gateway.handle(stage.now, id, Channel::Packet, bytes);
            }
            step::CONTROL => stage.gateway.handle(stage.now, id, Channel::Control, bytes),
            step::RECONNECT => {
                stage.gateway.handle_drop(id);
                id = stage.gateway.open(stage.now).unwrap();
            }
            _ if ticks < MAX_TICKS => {
                ticks += 1;
                tick(&mut stage);
            }
            _ => break,
        }
    }
    tick(&mut stage);
    // The sim's secret is no secret here, so an input may hold the other player's token.
    if let Status::Closed(closed) = stage.players[0].1.status() {
        assert_eq!(closed.reason, CloseReason::Replaced, "another player was sent away");
    }
}

fn tick(stage: &mut Stage) {
    for (_, channel, bytes) in stage.tick().to_clients {
        if channel == Channel::Control {
            ServerControl::decode(&bytes).expect("a server's control messages are sound");
        } else {
            assert!(bytes.len() <= MAX_PACKET_BYTES);
            let mut reader = PacketReader::new(&bytes, WORLD.settings.world.tick_rate).unwrap();
            while reader.next_record().expect("a server's packets are sound").is_some() {}
        }
    }
}

fn check_round_trip(bytes: &[u8]) {
    if let Ok((packet, _)) = InputPacket::read(bytes) {
        let mut writer = BitWriter::default();
        packet.write(&mut writer);
        assert_eq!(InputPacket::read(writer.as_bytes()).unwrap().0, packet);
    }
}

fn read_stream(bytes: &[u8]) {
    let access = Access::new(WORLD.settings.network.clone(), Duration::ZERO);
    let mut rest = bytes;
    match webtransport::answer(&mut rest, &access) {
        Ok(Some(answer)) => assert!(!answer.response.is_empty()),
        Ok(None) => assert_eq!(rest, bytes, "a request is taken whole or not at all"),
        Err(_) => {}
    }
    let mut rest = bytes;
    if webtransport::take_stream_preamble(&mut rest) != Ok(true) {
        assert_eq!(rest, bytes, "a preamble is taken whole or not at all");
    }
    let (whole, mut again) = (rest, Vec::new());
    while let Ok(Some(message)) = stream::take(&mut rest, MAX_CLIENT_CONTROL_BYTES) {
        assert!(message.len() <= MAX_CLIENT_CONTROL_BYTES);
        stream::append(&mut again, message);
    }
    again.extend_from_slice(rest);
    assert_eq!(again, whole);
}

fn seeds() -> Vec<Vec<u8>> {
    let mut stage = Stage::fresh();
    let [opening, play] = Tape::record(&mut stage).from_client;
    let mut seeds = vec![join(&opening), join(&[&opening[..], &play[..]].concat())];
    let bo = &stage.players[1].1;
    let mut resuming = throng_client::internal::Session::new("Bo", bo.token().map(String::from));
    resuming.set_login(bo.login().map(String::from));
    resuming.open(Duration::ZERO, WORLD.terrain.clone());
    let hello = resuming.poll(Duration::ZERO).unwrap().1.to_vec();
    let resumed = [vec![step::RECONNECT], tagged(step::CONTROL, &hello), vec![step::TICK]];
    seeds.push(join(&[&opening[..], &resumed[..]].concat()));

    let spared = bo.avatar().into_iter().collect();
    let others = [
        ClientControl::Thrift(Thrift { every_ticks: 2, spared }),
        ClientControl::Report(Report::Performance { frame_ms: 16.5, stall_ms: 0.0 }),
        ClientControl::Report(Report::Moment { note: "stuck".into() }),
        ClientControl::Receipt(1),
        ClientControl::Goodbye,
    ];
    let others = others.map(|control| tagged(step::CONTROL, control.encode()));
    // Each action gets a seed of its own, in which mutations are likelier to fall on its fields.
    for control in play.iter().filter(|it| it[0] == step::CONTROL).chain(&others) {
        seeds.push(join(&[&opening[..], &[control.clone(), vec![step::TICK]][..]].concat()));
    }

    let url = url::Url::parse("https://localhost:7777/play").unwrap();
    let mut request = vec![STREAM];
    ConnectRequest::new(url)
        .with_header("origin".parse().unwrap(), "http://localhost:5173".parse().unwrap())
        .encode(&mut request)
        .unwrap();
    // The kind of a WebTransport stream, and the session's id.
    let mut controls = vec![STREAM, 0x40, 0x41, 0];
    stream::append(&mut controls, &hello);
    seeds.extend([request, controls]);
    seeds
}
