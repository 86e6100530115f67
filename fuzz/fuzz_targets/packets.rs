//! A server's packets and control messages, into a client.

#![no_main]

use std::{hint::black_box, sync::LazyLock, time::Duration};

use libfuzzer_sys::fuzz_target;
use throng_client::{Controls, internal::Session};
use throng_fuzz::{Stage, TICK, Tape, WORLD, join, sow, step, steps, tagged};
use throng_wire::{
    control::{CloseReason, Closed, Gateways, ServerControl},
    input::InputPacket,
    stream::Channel,
    streaming::Stream,
};

static TAPE: LazyLock<Tape> = LazyLock::new(|| Tape::record(&mut Stage::fresh()));

fuzz_target!(init: sow(seeds), |input: &[u8]| run(input));

fn run(input: &[u8]) {
    let mut client = Client { session: Session::new("Bo", None), now: Duration::ZERO };
    client.session.open(client.now, WORLD.terrain.clone());
    client.session.set_controls(Controls::sprinting(1.0));
    for (tag, bytes) in steps(input) {
        client.take(tag, bytes);
    }
}

struct Client {
    session: Session,
    now: Duration,
}

impl Client {
    fn take(&mut self, tag: u8, bytes: &[u8]) {
        match tag {
            step::PACKET => self.session.handle(self.now, Channel::Packet, bytes),
            step::CONTROL => {
                check_round_trip(bytes);
                self.session.handle(self.now, Channel::Control, bytes);
            }
            step::RECONNECT => {
                self.session.lose();
                self.session.open(self.now, WORLD.terrain.clone());
            }
            step::OPENING => TAPE.to_client[0].iter().for_each(|it| self.take(it[0], &it[1..])),
            _ => self.draw_frame(),
        }
    }

    fn draw_frame(&mut self) {
        self.now += TICK;
        while let Some((channel, bytes)) = self.session.poll(self.now) {
            if channel == Channel::Packet {
                InputPacket::read(bytes).expect("a client's packets are sound, whatever it heard");
            }
        }
        black_box((self.session.next_poll_at(self.now), self.session.take_events()));
        black_box(self.session.poll_need());
        for entity in self.session.entities() {
            black_box(entity.prefab());
            black_box(entity.components().filter_map(|name| entity.fields(name)).count());
            if let Some(pose) = self.session.pose(self.now, entity.id()) {
                let position = <[f64; 3]>::from(pose.position);
                assert!(position.iter().all(|it| it.is_finite()), "{position:?}");
            }
        }
    }
}

/// No server writes an unknown one, which may be known once a key that it had twice is merged.
fn check_round_trip(bytes: &[u8]) {
    if let Ok(Some(control)) = ServerControl::decode(bytes)
        && !matches!(control, ServerControl::Stream(Stream::Unknown(_)))
    {
        let written = control.encode();
        let again = ServerControl::decode(&written).unwrap().unwrap();
        assert!(again.encode() == written, "{control:?} came back as {again:?}");
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let opening = [vec![step::OPENING]];
    let mut seeds = vec![join(&TAPE.to_client.concat())];
    for part in [3, 1] {
        let play = &TAPE.to_client[1];
        seeds.push(join(&[&opening[..], &play[..play.len() / part]].concat()));
    }
    let others = vec!["http://127.0.0.1:7778".to_string()];
    for control in [
        ServerControl::Queued(3),
        ServerControl::Paused,
        ServerControl::Fault(Some("main.luau:3: no such field".into())),
        ServerControl::Gateways(Gateways { others, nearer: None }),
        ServerControl::Closed(Closed::new(CloseReason::Timeout, "try again")),
    ] {
        let control = tagged(step::CONTROL, control.encode());
        let again = [vec![step::RECONNECT], vec![step::OPENING], vec![step::TICK]];
        seeds.push(join(&[&opening[..], &[control][..], &again[..]].concat()));
    }
    seeds
}
