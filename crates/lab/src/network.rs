//! A network in virtual time, which delays, loses, doubles and reorders as a seed says.

use std::{collections::BTreeMap, time::Duration};

use fastrand::Rng;
use throng_wire::stream::Channel;

/// The faults of one player's link, the same in each direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Link {
    pub round_trip: Duration,
    /// Each trip takes up to this much longer.
    pub jitter: Duration,
    pub loss: f64,
    pub duplication: f64,
    /// The fraction of packets held back for up to half a second.
    pub straggling: f64,
    /// What content comes at, unless it comes at once.
    pub megabits_per_s: Option<f64>,
}

impl Link {
    fn delay(&self, rng: &mut Rng) -> Duration {
        self.round_trip / 2 + self.jitter.mul_f64(rng.f64())
    }
}

#[derive(Clone, Debug)]
pub enum Cargo {
    Bytes(Channel, Vec<u8>),
    /// The sender has closed the connection.
    End,
}

/// One direction of one connection.
#[derive(Debug, Default)]
pub struct Pipe {
    in_flight: BTreeMap<(Duration, u64), Cargo>,
    count: u64,
    /// Nothing reliable may arrive before this, as that would overtake.
    reliable_after: Duration,
}

impl Pipe {
    pub fn send(&mut self, now: Duration, link: &Link, rng: &mut Rng, cargo: Cargo) {
        if !matches!(cargo, Cargo::Bytes(Channel::Packet, _)) {
            // Each loss costs the transport a round trip to repair.
            let repairs = (0..8).take_while(|_| rng.f64() < link.loss).count() as u32;
            self.reliable_after =
                self.reliable_after.max(now + link.delay(rng) + link.round_trip * repairs);
            return self.schedule(self.reliable_after, cargo);
        }
        for _ in 0..1 + u8::from(rng.f64() < link.duplication) {
            let held_back = if rng.f64() < link.straggling { rng.u64(..500) } else { 0 };
            if rng.f64() >= link.loss {
                self.schedule(
                    now + link.delay(rng) + Duration::from_millis(held_back),
                    cargo.clone(),
                );
            }
        }
    }

    fn schedule(&mut self, at: Duration, cargo: Cargo) {
        self.count += 1;
        self.in_flight.insert((at, self.count), cargo);
    }

    pub fn receive(&mut self, now: Duration) -> Option<Cargo> {
        Some(self.in_flight.first_entry().filter(|first| first.key().0 <= now)?.remove())
    }
}
