//! Connections: how far each has got, and how much it may send.

use std::time::Duration;

use throng_wire::{
    ConnectionId,
    chart::SimId,
    control::{ClientControl, CloseReason, Closed},
    stream::Channel,
};

use crate::{TIMEOUT, prefetch::prefetch, tether::Tether, viewer::Viewer};

/// A message counts once more for each so many bytes, and one that holds JSON counts so many times.
const BYTES_PER_COUNT: usize = 512;
const JSON_COST: f32 = 10.0;

#[expect(
    clippy::large_enum_variant,
    reason = "nearly all are playing, and a box costs a cache miss"
)]
pub enum Phase {
    /// No hello yet.
    Greeting,
    /// The sim has the hello, and has not admitted the player yet.
    Waiting,
    Playing(Viewer),
}

pub struct Connection {
    pub phase: Phase,
    pub congested: bool,
    /// The one that has its avatar, or its hello.
    pub sim: SimId,
    /// In a world of several sims.
    pub tether: Option<Box<Tether>>,
    heard_at: Duration,
    /// By channel.
    allowances: [Allowance; 2],
}

impl Connection {
    pub fn new(now: Duration, tick_rate: u8) -> Connection {
        let tick_rate = f32::from(tick_rate);
        // A stalled TCP connection delivers all its packets at once, so the burst outlasts a timeout.
        let allowances = [
            Allowance::new(4.0 * tick_rate, 15.0 * tick_rate),
            Allowance::new(120.0 + tick_rate, 600.0),
        ];
        Connection {
            phase: Phase::Greeting,
            congested: false,
            sim: SimId::default(),
            tether: None,
            heard_at: now,
            allowances,
        }
    }

    /// Notes one more message from the client.
    #[inline]
    pub fn count(&mut self, now: Duration, channel: Channel, bytes: &[u8]) -> Result<(), Closed> {
        // Until its hello, a connection cannot put off its timeout.
        if !matches!(self.phase, Phase::Greeting) {
            let elapsed_s = now.saturating_sub(self.heard_at).as_secs_f32();
            for allowance in &mut self.allowances {
                allowance.refill(elapsed_s);
            }
            self.heard_at = now;
        }
        let allowance = &mut self.allowances[channel as usize];
        allowance.left -= match channel {
            Channel::Control if ClientControl::holds_json(bytes) => JSON_COST,
            _ => (1 + bytes.len() / BYTES_PER_COUNT) as f32,
        };
        if allowance.left < 0.0 {
            return Err(Closed::new(CloseReason::Flooding, "you sent too many messages"));
        }
        Ok(())
    }

    pub fn is_silent(&self, now: Duration) -> bool {
        now.saturating_sub(self.heard_at) > TIMEOUT
    }
}

struct Allowance {
    per_s: f32,
    burst: f32,
    left: f32,
}

impl Allowance {
    fn new(per_s: f32, burst: f32) -> Allowance {
        Allowance { per_s, burst, left: burst }
    }

    #[inline]
    fn refill(&mut self, elapsed_s: f32) {
        self.left = (self.left + self.per_s * elapsed_s).min(self.burst);
    }
}

#[derive(Default)]
pub struct Connections {
    /// Each with its generation.
    places: Vec<(u16, Option<Connection>)>,
    free: Vec<u16>,
}

impl Connections {
    pub fn add(&mut self, connection: Connection) -> Option<ConnectionId> {
        if self.free.is_empty() {
            self.free.push(self.places.len().try_into().ok()?);
            self.places.push((0, None));
        }
        let index = self.free.pop()?;
        let (generation, place) = &mut self.places[usize::from(index)];
        *place = Some(connection);
        Some(ConnectionId { index, generation: *generation })
    }

    pub fn remove(&mut self, id: ConnectionId) -> Option<Connection> {
        self.get(id)?;
        self.free.push(id.index);
        let (generation, place) = &mut self.places[usize::from(id.index)];
        *generation = generation.wrapping_add(1);
        place.take()
    }

    #[inline]
    pub fn get(&mut self, id: ConnectionId) -> Option<&mut Connection> {
        self.at(id.index).filter(|(found, _)| *found == id).map(|(_, connection)| connection)
    }

    #[inline]
    pub fn at(&mut self, index: u16) -> Option<(ConnectionId, &mut Connection)> {
        let (generation, place) = self.places.get_mut(usize::from(index))?;
        Some((ConnectionId { index, generation: *generation }, place.as_mut()?))
    }

    #[inline]
    pub fn prefetch(&self, index: u16) {
        prefetch(std::slice::from_ref(&self.places[usize::from(index)]));
    }

    #[inline]
    pub fn viewer(&mut self, index: u16) -> Option<&mut Viewer> {
        match &mut self.at(index)?.1.phase {
            Phase::Playing(viewer) => Some(viewer),
            _ => None,
        }
    }

    pub fn viewers(&self) -> impl Iterator<Item = (u16, &Viewer)> {
        (0..=u16::MAX).zip(&self.places).filter_map(|(index, (_, place))| match place {
            Some(Connection { phase: Phase::Playing(viewer), .. }) => Some((index, viewer)),
            _ => None,
        })
    }

    pub fn playing(&self) -> Vec<ConnectionId> {
        self.ids_where(|connection| matches!(connection.phase, Phase::Playing(_)))
    }

    pub fn ids_where(&self, wanted: impl Fn(&Connection) -> bool) -> Vec<ConnectionId> {
        let places = self.places.iter().zip(0..=u16::MAX);
        let found = places.filter(|((_, place), _)| place.as_ref().is_some_and(&wanted));
        found
            .map(|((generation, _), index)| ConnectionId { index, generation: *generation })
            .collect()
    }
}
