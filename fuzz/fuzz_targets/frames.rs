//! A sim's bus messages and its cells' frames, into a gateway that has two clients to serve.

#![no_main]

use std::{sync::LazyLock, time::Duration};

use libfuzzer_sys::fuzz_target;
use throng_fuzz::{Stage, TICK, Tape, WORLD, join, sow, step, steps};
use throng_gateway::{Config, Gateway};
use throng_server::Assembly;
use throng_wire::{
    bus::{BatchReader, ToSim},
    chart::{Berth, SimId},
    control::{ClientControl, Hello},
    packet::MAX_PACKET_BYTES,
    stream::Channel,
};

static TAPE: LazyLock<Tape> = LazyLock::new(|| Tape::record(&mut Stage::fresh()));
static CONFIG: LazyLock<Config> = LazyLock::new(|| Assembly::new(&WORLD, None).gateway);

fuzz_target!(init: sow(seeds), |input: &[u8]| run(input));

fn run(input: &[u8]) {
    let (mut gateway, now) = (Gateway::new(CONFIG.clone()), Duration::ZERO);
    let hello = ClientControl::Hello(Hello::default()).encode();
    for _ in 0..2 {
        let id = gateway.open(now).unwrap();
        gateway.handle(now, id, Channel::Control, &hello);
    }
    let mut edge = Edge { gateway, sim: Berth::default().id, now };
    for (tag, bytes) in steps(input) {
        edge.take(tag, bytes);
    }
    edge.send();
}

struct Edge {
    gateway: Gateway,
    sim: SimId,
    now: Duration,
}

impl Edge {
    /// It goes on after a message that is refused, as a server does.
    fn take(&mut self, tag: u8, bytes: &[u8]) {
        match tag {
            step::BUS => _ = self.gateway.handle_bus(self.now, self.sim, self.now, bytes.to_vec()),
            step::OPENING => TAPE.from_sim[0].iter().for_each(|it| self.take(it[0], &it[1..])),
            _ => self.send(),
        }
    }

    fn send(&mut self) {
        while self.gateway.poll_output().is_some() {}
        while let Some((_, packets)) = self.gateway.poll_packets() {
            packets.for_each(|packet| assert!(packet.len() <= MAX_PACKET_BYTES));
        }
        while let Some((_, message)) = self.gateway.poll_bus() {
            let mut batch = BatchReader::<ToSim>::new(&message).unwrap();
            while batch.next_entry().expect("a gateway's own messages are sound").is_some() {}
        }
        self.now += TICK;
        self.gateway.handle_timeouts(self.now);
        _ = self.gateway.advance(self.now);
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let (opening, play) = ([vec![step::OPENING]], &TAPE.from_sim[1]);
    let mut seeds = vec![join(&TAPE.from_sim.concat())];
    for part in [3, 1] {
        seeds.push(join(&[&opening[..], &play[..play.len() / part]].concat()));
    }
    seeds
}
