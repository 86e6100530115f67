//! What is waiting to go to each gateway.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use throng_wire::{
    CellKey, Tick,
    bus::{Batch, ToGateway},
    chart::GatewayId,
    control::ServerControl,
};

/// In the order in which they must be heard.
#[derive(Clone, Copy)]
pub enum Topic {
    Scenery,
    World,
    Fault,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Outlet {
    pub watched: BTreeSet<CellKey>,
    notices: Batch,
    state: Batch,
    /// The length of the state while it has only its tick.
    bare_bytes: usize,
    ticks_sent: u8,
    ticks_unsent: u8,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Outlets {
    by_gateway: BTreeMap<GatewayId, Outlet>,
    /// The newest of each kind of announcement, with its edition, for gateways that come later.
    announced: [Option<(u32, Vec<u8>)>; 3],
    ready: VecDeque<(GatewayId, Vec<u8>)>,
    tick_rate: u8,
}

impl Outlets {
    pub fn new(tick_rate: u8) -> Outlets {
        let (by_gateway, announced, ready) = Default::default();
        Outlets { by_gateway, announced, ready, tick_rate }
    }

    #[inline]
    pub fn introduce(&mut self, gateway: GatewayId) -> &mut Outlet {
        self.by_gateway.entry(gateway).or_insert_with(|| {
            let mut outlet = Outlet::default();
            for (edition, control) in self.announced.iter().flatten() {
                outlet.notices.push(ToGateway::Announce(*edition, control));
            }
            outlet
        })
    }

    /// Gives each with the cells that it watched.
    pub fn remove(
        &mut self,
        is_gone: impl Fn(GatewayId) -> bool,
    ) -> Vec<(GatewayId, BTreeSet<CellKey>)> {
        let gone = self.by_gateway.extract_if(.., |gateway, _| is_gone(*gateway));
        gone.map(|(gateway, outlet)| (gateway, outlet.watched)).collect()
    }

    /// Has every gateway give a control message to its players, now and when they join.
    pub fn announce(&mut self, topic: Topic, edition: u32, control: ServerControl) {
        // What a new edition leaves as it was is part of that too.
        self.announced.iter_mut().flatten().for_each(|(known, _)| *known = edition);
        let (_, control) = self.announced[topic as usize].insert((edition, control.encode()));
        for outlet in self.by_gateway.values_mut() {
            outlet.notices.push(ToGateway::Announce(edition, control));
        }
    }

    pub fn all(&self) -> impl Iterator<Item = (GatewayId, &Outlet)> {
        self.by_gateway.iter().map(|(gateway, outlet)| (*gateway, outlet))
    }

    pub fn has_announced(&self, topic: Topic) -> bool {
        self.announced[topic as usize].is_some()
    }

    /// Sends something that must arrive.
    pub fn notify(&mut self, gateway: GatewayId, notice: ToGateway) {
        self.introduce(gateway).notices.push(notice);
    }

    pub fn begin_tick(&mut self, tick: Tick) {
        for outlet in self.by_gateway.values_mut() {
            outlet.state.push(ToGateway::Tick(tick, outlet.ticks_sent.wrapping_add(1)));
            outlet.bare_bytes = outlet.state.len_bytes();
        }
    }

    /// Adds to this tick's state.
    #[inline]
    pub fn show(&mut self, gateway: GatewayId, state: ToGateway) {
        if let Some(outlet) = self.by_gateway.get_mut(&gateway) {
            outlet.state.push(state);
        }
    }

    /// Notices go first, so that a player is admitted before its first viewpoint comes. A gateway with
    /// nobody near is sent an empty tick only now and then, which shows it whether it missed any.
    pub fn end_tick(&mut self) {
        for (gateway, outlet) in &mut self.by_gateway {
            let is_due = outlet.state.len_bytes() > outlet.bare_bytes
                || outlet.watched.iter().any(|cell| !cell.is_global())
                || (outlet.ticks_unsent >= self.tick_rate && !outlet.watched.is_empty());
            let state = outlet.state.take().filter(|_| is_due);
            outlet.ticks_sent = outlet.ticks_sent.wrapping_add(is_due.into());
            outlet.ticks_unsent = if is_due { 0 } else { outlet.ticks_unsent.saturating_add(1) };
            let messages = outlet.notices.take().into_iter().chain(state);
            self.ready.extend(messages.map(|message| (*gateway, message)));
        }
    }

    pub fn poll(&mut self) -> Option<(GatewayId, Vec<u8>)> {
        self.ready.pop_front().or_else(|| {
            self.by_gateway
                .iter_mut()
                .find_map(|(gateway, it)| Some((*gateway, it.notices.take()?)))
        })
    }
}
