//! Gauges: each client's round trip, loss and bytes, and what those bytes are spent on.
//!
//! They run only while someone reads them, and then on copies of what was sent, so they cost serving nothing.

use std::{collections::BTreeMap, time::Duration};

use rustc_hash::FxHashMap;
use throng_wire::{
    ConnectionId, EntityId,
    input::Ack,
    packet::{PacketReader, Record},
};

use crate::{Gateway, Packets, mirror::Mirror, viewer::Viewer};

/// They stop this long after they were last read.
const LINGERING: Duration = Duration::from_secs(15);
/// What is counted weighs this much less with each second.
const FADING: f64 = 0.7;
/// About this many clients' packets are taken apart on each tick.
const SAMPLED: usize = 32;
/// An ack says nothing of older packets.
const ACK_REACH: u16 = 32;

#[derive(Default)]
pub struct Gauges {
    read_at: Duration,
    /// How long they have counted for, as faded, and when the present second began.
    seconds: f64,
    second_began: Duration,
    dials: FxHashMap<ConnectionId, Dial>,
    all: Traffic,
    /// One client in this many is sampled.
    stride: usize,
    turn: usize,
}

#[derive(Default)]
struct Dial {
    bytes: f64,
    packets: f64,
    lost: f64,
    acked: Option<u16>,
    /// A packet, and when it was sent.
    probe: Option<(u16, Duration)>,
    round_trip_ms: Option<f64>,
    /// Set for a client that is being followed.
    own: Option<Traffic>,
}

/// Bytes, by a component or another kind of record, and by prefab.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traffic {
    pub components: BTreeMap<String, f64>,
    pub prefabs: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub connection: ConnectionId,
    pub avatar: EntityId,
    pub round_trip_ms: Option<f64>,
    pub loss: f64,
    pub bytes_per_s: f64,
    pub budget_bytes_per_s: u32,
    pub in_view: usize,
    pub backlog: usize,
}

/// An entity that a client is sent: its id, its prefab's name, and whether news of it is waiting.
pub type Shown = (EntityId, String, bool);

impl Traffic {
    fn scale(&mut self, factor: f64) {
        self.components.values_mut().chain(self.prefabs.values_mut()).for_each(|it| *it *= factor);
    }

    fn scaled(mut self, factor: f64) -> Traffic {
        self.scale(factor);
        self
    }

    fn count(
        &mut self,
        packet: &[u8],
        (viewer, mirror): (&Viewer, &Mirror),
        weight: f64,
    ) -> Option<()> {
        let add =
            |sums: &mut BTreeMap<String, f64>, name: &str, bits: usize| match sums.get_mut(name) {
                Some(sum) => *sum += weight * bits as f64 / 8.0,
                None => drop(sums.insert(name.into(), weight * bits as f64 / 8.0)),
            };
        let schema = &mirror.world.schema;
        let name = |component| schema.component(component).map_or("", |it| it.shape.name.as_str());
        let (mut reader, mut counted) =
            (PacketReader::new(packet, mirror.world.tick_rate).ok()?, 0);
        let mut read = reader.bits_read();
        while let Some((slot, record)) = reader.next_record().ok()? {
            let bits = reader.bits_read() - std::mem::replace(&mut read, reader.bits_read());
            let (kind, mut rest) = (kind_of(&record), bits);
            match &record {
                Record::Component(component, _) => {
                    add(&mut self.components, name(*component), std::mem::take(&mut rest))
                }
                Record::Enter { components, .. } => {
                    components.iter().for_each(|(component, value)| {
                        add(&mut self.components, name(*component), 8 * value.len());
                        rest -= 8 * value.len();
                    })
                }
                _ => {}
            }
            if rest > 0 {
                add(&mut self.components, kind, rest);
            }
            let shown = viewer.entity_in(slot).filter(|_| record != Record::Exit);
            let prefab = shown
                .and_then(|entity| schema.prefab(mirror.entities[entity].identity.prefab).ok());
            if let Some(prefab) = prefab {
                add(&mut self.prefabs, &prefab.name, bits);
            }
            counted += bits;
        }
        add(&mut self.components, "headers", 8 * packet.len() - counted);
        Some(())
    }
}

fn kind_of(record: &Record) -> &'static str {
    match record {
        Record::Move(_) => "motion",
        Record::Event(..) => "events",
        _ => "entries",
    }
}

impl Gauges {
    pub fn count_sent(
        &mut self,
        now: Duration,
        id: ConnectionId,
        packets: Packets,
        seen: (&Viewer, &Mirror),
    ) {
        let dial = self.dials.entry(id).or_default();
        self.turn += 1;
        for packet in packets {
            dial.bytes += packet.len() as f64;
            let sequence =
                PacketReader::new(packet, seen.1.world.tick_rate).map(|it| it.header.sequence);
            dial.probe = dial.probe.or(sequence.ok().map(|sequence| (sequence, now)));
            dial.own.as_mut().map(|own| own.count(packet, seen, 1.0));
            if self.turn.is_multiple_of(self.stride) {
                self.all.count(packet, seen, self.stride as f64);
            }
        }
    }

    pub fn count_ack(&mut self, now: Duration, id: ConnectionId, ack: Ack) {
        let Some(dial) = self.dials.get_mut(&id) else { return };
        let newer = dial.acked.map_or(1, |old| ack.newest.wrapping_sub(old));
        if (newer as i16) <= 0 {
            return;
        }
        let arrived = (0..newer.min(ACK_REACH))
            .filter(|back| ack.covers(ack.newest.wrapping_sub(*back)))
            .count();
        (dial.packets, dial.lost) =
            (dial.packets + f64::from(newer), dial.lost + f64::from(newer) - arrived as f64);
        dial.acked = Some(ack.newest);
        let probe =
            dial.probe.take_if(|(sequence, _)| ack.newest.wrapping_sub(*sequence) as i16 >= 0);
        if let Some((_, sent)) = probe.filter(|(sequence, _)| ack.covers(*sequence)) {
            let ms = now.saturating_sub(sent).as_secs_f64() * 1000.0;
            dial.round_trip_ms = Some(dial.round_trip_ms.map_or(ms, |old| old + (ms - old) / 8.0));
        }
    }

    /// What turns a count into a rate.
    fn per_s(&self, now: Duration) -> f64 {
        1.0 / (self.seconds + now.saturating_sub(self.second_began).as_secs_f64()).max(0.25)
    }
}

impl Gateway {
    /// Starts the gauges, if they are not running.
    fn gauges(&mut self, now: Duration) -> &mut Gauges {
        let gauges = self.gauges.get_or_insert_with(|| {
            Gauges { second_began: now, stride: 1, ..Gauges::default() }.into()
        });
        gauges.read_at = now;
        gauges
    }

    pub(crate) fn tend_gauges(&mut self, now: Duration) {
        self.gauges.take_if(|gauges| now > gauges.read_at + LINGERING);
        let Some(gauges) =
            self.gauges.as_mut().filter(|it| now >= it.second_began + Duration::from_secs(1))
        else {
            return;
        };
        gauges.seconds = (gauges.seconds + (now - gauges.second_began).as_secs_f64()) * FADING;
        gauges.second_began = now;
        gauges.dials.retain(|id, _| self.connections.get(*id).is_some());
        // A stride that divided the number of clients would sample the same ones on every tick.
        let clients = gauges.dials.len();
        gauges.stride = (clients.div_ceil(SAMPLED).max(1)..)
            .find(|it| *it == 1 || !clients.is_multiple_of(*it))
            .unwrap_or(1);
        gauges.all.scale(FADING);
        for dial in gauges.dials.values_mut() {
            for it in [&mut dial.bytes, &mut dial.packets, &mut dial.lost] {
                *it *= FADING;
            }
            if let Some(own) = &mut dial.own {
                own.scale(FADING);
            }
        }
    }

    /// Each client's gauges, and bytes a second for them all.
    pub fn read_gauges(&mut self, now: Duration) -> (Vec<Reading>, Traffic) {
        let gauges = self.gauges(now);
        let all = gauges.all.clone().scaled(gauges.per_s(now));
        (
            self.connections.playing().into_iter().filter_map(|id| self.reading(now, id)).collect(),
            all,
        )
    }

    /// The same for one avatar's player, if that is here, with all that it is sent.
    pub fn follow(
        &mut self,
        now: Duration,
        avatar: EntityId,
    ) -> Option<(Reading, Traffic, Vec<Shown>)> {
        let mut playing = self.connections.playing().into_iter();
        let id = playing
            .find(|id| self.connections.viewer(id.index).is_some_and(|it| it.avatar() == avatar))?;
        let gauges = self.gauges(now);
        let per_s = gauges.per_s(now);
        let own =
            gauges.dials.entry(id).or_default().own.get_or_insert_default().clone().scaled(per_s);
        let shown = self.connections.viewer(id.index)?.shown().map(|(entity, is_owed)| {
            let identity = self.mirror.entities[entity].identity;
            let prefab = self.mirror.world.schema.prefab(identity.prefab);
            (identity.id, prefab.map(|it| it.name.clone()).unwrap_or_default(), is_owed)
        });
        let shown = shown.collect();
        Some((self.reading(now, id)?, own, shown))
    }

    fn reading(&mut self, now: Duration, connection: ConnectionId) -> Option<Reading> {
        let (viewer, gauges) = (self.connections.viewer(connection.index)?, self.gauges.as_mut()?);
        let (per_s, dial) = (gauges.per_s(now), gauges.dials.entry(connection).or_default());
        Some(Reading {
            connection,
            avatar: viewer.avatar(),
            round_trip_ms: dial.round_trip_ms,
            loss: dial.lost / dial.packets.max(1.0),
            bytes_per_s: dial.bytes * per_s,
            budget_bytes_per_s: viewer.budget_bytes_per_tick()
                * u32::from(self.config.world.tick_rate),
            in_view: viewer.shown().count(),
            backlog: viewer.shown().filter(|(_, is_owed)| *is_owed).count(),
        })
    }

    /// About how many bytes its mirror and its viewers take.
    pub fn memory_bytes(&self) -> usize {
        let viewers = self.connections.viewers().map(|(_, viewer)| viewer.memory_bytes());
        self.mirror.entities.memory_bytes()
            + self.mirror.pages.memory_bytes()
            + viewers.sum::<usize>()
    }
}
