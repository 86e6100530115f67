//! A viewer: one playing client's side of replication. [`Viewer::serve`] is the whole of its tick.

mod backlog;
mod crowding;
mod flight;
mod interest;
mod moves;
mod packer;
mod screening;
mod slots;
mod thrift;
mod views;

use std::time::Duration;

use throng_wire::{
    CellKey, EntityId, Tick,
    bus::Viewpoint,
    control,
    input::{Input, InputPacket, MAX_LEAD_TICKS},
    packet::{Echo, Header, MAX_PACKET_BYTES, Own, Progress},
    state::MotorState,
};

pub use self::packer::Packets;
use self::{
    backlog::Sender,
    flight::{Flight, OwnState},
    interest::Interest,
    moves::Outdated,
    packer::{MAX_PACKETS_PER_TICK, Packer, PacketBuffer},
    slots::{Slot, Slots, Stage},
    thrift::Thrift,
    views::Holding,
};
use crate::{Config, mirror::Mirror};

/// With less, headers could use it all.
const LEAST_BYTES_PER_TICK: u32 = 64;
/// A quiet client saves up at most this many ticks of its budget.
const SAVED_TICKS: i32 = 3;
/// A client's first echoes come on every tick, to set its clock, and later ones this far apart.
const ECHO_INTERVAL_TICKS: u32 = 4;
const EAGER_ECHOES: u8 = 20;

/// Memory that every viewer uses in turn.
#[derive(Default)]
pub struct Scratch {
    parcel: PacketBuffer,
    moved: Vec<(u32, Holding)>,
    outdated: Outdated,
    eventful: Vec<usize>,
    order: Vec<(u32, u16)>,
}

impl Scratch {
    /// Those of the viewer that was served last.
    pub fn packets(&self) -> Packets<'_> {
        self.parcel.packets()
    }
}

struct Budget {
    bytes_per_tick: i32,
    credit_bytes: i32,
}

pub struct Viewer {
    viewpoint: Viewpoint,
    /// The tick that the viewpoint is of.
    seen_on: Option<Tick>,
    interest: Interest,
    slots: Slots,
    flight: Flight,
    budget: Budget,
    /// Something was left unsent on the last tick, so fresh motions must wait their turn too.
    pressed: bool,
    thrift: Option<Box<Thrift>>,
    /// The newest input packet, and when it came.
    to_echo: Option<(u8, Duration)>,
    echoes: u8,
    newest_input: Option<Tick>,
    /// Every action of a lower number has gone to the sim.
    pub next_action: u64,
}

impl Viewer {
    pub fn new(watcher: u16, avatar: EntityId, config: &Config) -> Viewer {
        let most = u32::from(MAX_PACKETS_PER_TICK) * MAX_PACKET_BYTES as u32;
        let per_tick = config
            .budget_bytes_per_s
            .map_or(most, |per_s| per_s / u32::from(config.world.tick_rate));
        Viewer {
            viewpoint: Viewpoint::default(),
            seen_on: None,
            interest: Interest::new(watcher, avatar),
            slots: Slots::default(),
            flight: Flight::new(),
            budget: Budget {
                bytes_per_tick: per_tick.clamp(LEAST_BYTES_PER_TICK, most) as i32,
                credit_bytes: 0,
            },
            pressed: false,
            thrift: None,
            to_echo: None,
            echoes: 0,
            newest_input: None,
            next_action: 0,
        }
    }

    #[inline]
    pub fn set_viewpoint(&mut self, tick: Tick, viewpoint: Viewpoint) {
        if self.seen_on.is_some_and(|last| last.since(tick) > 0) {
            return;
        }
        self.seen_on = Some(tick);
        if viewpoint.state != self.viewpoint.state {
            self.flight.own_state = OwnState::Due;
        }
        if viewpoint.phase != self.viewpoint.phase {
            self.interest.look_again();
        }
        self.viewpoint = viewpoint;
    }

    pub fn set_thrift(&mut self, asked: control::Thrift, tick_rate: u8) {
        self.thrift = Thrift::new(asked, tick_rate);
    }

    /// Whether it has asked to be sent nothing on the mirror's newest tick.
    #[inline]
    pub fn passes(&self, mirror: &Mirror) -> bool {
        self.thrift.as_ref().is_some_and(|thrift| !thrift.is_due(&self.interest, mirror))
    }

    pub fn has_viewpoint(&self) -> bool {
        self.seen_on.is_some()
    }

    pub fn avatar(&self) -> EntityId {
        self.interest.avatar
    }

    pub fn state(&self) -> Option<MotorState> {
        self.seen_on.map(|_| self.viewpoint.state)
    }

    /// Starts loading what serving it will read.
    #[inline]
    pub fn prefetch(&self) {
        self.interest.views.prefetch();
        self.slots.prefetch();
    }

    /// Viewers that are near each other in this order read the same pages. It runs down strips
    /// four cells wide, so that a row's pages are still in the cache for the next row.
    #[inline]
    pub fn rank(&self) -> u32 {
        let [x, z] =
            self.viewpoint.state.anchor_m().map(|metres| (metres / CellKey::SIDE_M) as u16);
        u32::from(x / 4) << 18 | u32::from(z) << 2 | u32::from(x % 4)
    }

    /// The mirror's entities that it is sent, each with whether it is owed news of that.
    pub fn shown(&self) -> impl Iterator<Item = (u32, bool)> {
        let is_shown = |slot: &&Slot| matches!(slot.stage, Stage::New | Stage::Lost | Stage::Shown);
        self.slots.all().iter().filter(is_shown).map(|slot| (slot.entity, slot.is_owed()))
    }

    pub fn entity_in(&self, slot: u16) -> Option<u32> {
        Some(self.slots.all().get(usize::from(slot))?.entity)
    }

    pub fn budget_bytes_per_tick(&self) -> u32 {
        self.budget.bytes_per_tick as u32
    }

    pub fn memory_bytes(&self) -> usize {
        size_of::<Viewer>() + size_of_val(self.slots.all())
    }

    pub fn add_page(&mut self, page: u32) {
        self.interest.views.add(page);
    }

    pub fn stop_watching(self, mirror: &mut Mirror) {
        self.interest.stop_watching(mirror);
    }

    /// Takes an input packet's ack, and returns those of its inputs that are new.
    #[inline]
    pub fn handle_packet<'a>(
        &mut self,
        now: Duration,
        tick: Tick,
        packet: &'a InputPacket,
        forgets_losses: bool,
    ) -> impl Iterator<Item = (Tick, Input)> + use<'a> {
        self.to_echo = Some((packet.sequence, now));
        if let Some(ack) = packet.ack {
            self.flight.handle_ack(ack, &mut self.slots, forgets_losses);
        }
        let (last, inputs) = (tick.nearest(packet.last_tick), packet.inputs());
        let unseen = match self.newest_input {
            _ if last.since(tick) > MAX_LEAD_TICKS => 0,
            Some(newest) => last.since(newest).clamp(0, inputs.len() as i32),
            None => inputs.len() as i32,
        };
        if unseen > 0 {
            self.newest_input = Some(last);
        }
        let unseen_inputs = &inputs[inputs.len() - unseen as usize..];
        (1 - unseen..).map(move |offset| last + offset).zip(unseen_inputs.iter().copied())
    }

    /// Takes note of the mirror's newest tick, which began at `sending`, and packs what it can
    /// into `scratch`. If `sending` is unset it packs nothing.
    pub fn serve(&mut self, sending: Option<Duration>, mirror: &mut Mirror, scratch: &mut Scratch) {
        scratch.parcel.clear();
        self.interest.follow(&self.viewpoint, mirror, &mut self.slots, &mut scratch.moved);
        let losses = self.flight.take_losses();
        if !losses.is_empty() {
            self.interest.views.recover(losses, &mut self.slots);
        }
        let Budget { bytes_per_tick, credit_bytes } = &mut self.budget;
        *credit_bytes = (*credit_bytes + *bytes_per_tick).min(SAVED_TICKS * *bytes_per_tick);
        let budget_bytes = (*credit_bytes).max(0) as usize;

        let header = sending.map(|tick_began| self.header(mirror.tick, tick_began));
        let Viewer { viewpoint, interest, slots, flight, thrift, .. } = self;
        let mut packer = header.map(|header| {
            Packer::new(&mut scratch.parcel, header, budget_bytes, flight.room_packets())
        });
        scratch.eventful.clear();
        interest.scan(viewpoint, mirror, slots, (&mut scratch.outdated, &mut scratch.eventful));
        scratch.outdated.send(
            &mut interest.views,
            mirror,
            slots,
            packer.as_mut().filter(|_| !self.pressed && thrift.is_none()),
        );
        if !slots.backlog.is_empty() || !scratch.eventful.is_empty() {
            if let Some(packer) = &mut packer {
                for thrift in thrift.iter_mut() {
                    thrift.withhold(mirror, slots);
                }
                let mut sender = Sender { mirror, interest, slots, flight, packer };
                sender.send_backlog(&mut scratch.order);
                sender.send_events(&scratch.eventful);
                for thrift in thrift.iter_mut() {
                    thrift.restore(slots);
                }
            }
            slots.tidy_backlog();
        }
        self.pressed = !slots.backlog.is_empty();
        if let Some((next, bytes)) = packer.map(Packer::finish) {
            flight.next = next;
            // Headers go out whatever the budget, so the debt that they can run up is capped.
            self.budget.credit_bytes =
                (self.budget.credit_bytes - bytes as i32).max(-(MAX_PACKET_BYTES as i32));
        }
    }

    #[inline]
    fn header(&mut self, tick: Tick, tick_began: Duration) -> Header {
        let sequence = self.flight.next;
        let (slot_bits, anchor_m) = (self.slots.width_bits(), self.viewpoint.state.anchor_m());
        let mut header = Header { sequence, tick: tick.0 as u16, slot_bits, anchor_m, own: None };
        // The viewpoint is older than the tick if its sim was late.
        let late_ticks = self.seen_on.map_or(0, |seen_on| tick.since(seen_on));
        let lag_ticks = late_ticks + i32::from(self.viewpoint.progress.lag_ticks);
        if lag_ticks > Progress::MAX_LAG_TICKS {
            return header;
        }
        if self.flight.own_state == OwnState::Due {
            self.flight.own_state = OwnState::CarriedBy(sequence);
        }
        let state = (self.flight.own_state != OwnState::Known).then_some(self.viewpoint.state);
        let progress = Progress { lag_ticks: lag_ticks as u8, ..self.viewpoint.progress };
        header.own = Some(Own { progress, echo: self.echo(tick, tick_began), state });
        header
    }

    #[inline]
    fn echo(&mut self, tick: Tick, tick_began: Duration) -> Option<Echo> {
        if self.echoes >= EAGER_ECHOES && !tick.0.is_multiple_of(ECHO_INTERVAL_TICKS) {
            return None;
        }
        let (sequence, arrived) = self.to_echo.take_if(|(_, arrived)| *arrived <= tick_began)?;
        self.echoes = self.echoes.saturating_add(1);
        Some(Echo { sequence, early_ms: (tick_began - arrived).as_millis().try_into().ok()? })
    }
}
