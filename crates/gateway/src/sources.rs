//! The sims that a gateway hears from, whose ticks it puts together into one.
//!
//! There is no barrier between sims. The gateway waits a little for one that is behind, and then goes
//! on without it; what that sends late is part of the next tick.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use throng_wire::{
    Tick,
    bus::{Batch, ToSim},
    chart::SimId,
};

/// A sim is waited for only while it has sent two ticks running, the last within this many.
const RECENT_TICKS: i32 = 3;
/// Ticks that wait for a later one. Past this the oldest is dropped, which shows as a gap.
const MAX_WAITING: usize = 64;

/// One sim's state for one tick.
pub struct Sent {
    pub tick: Tick,
    pub began: Duration,
    pub arrived: Duration,
    pub message: Vec<u8>,
}

#[derive(Default)]
struct Source {
    outgoing: Batch,
    waiting: VecDeque<Sent>,
    newest: Option<Tick>,
    is_steady: bool,
    /// The count on the last tick that was applied.
    count: u8,
}

#[derive(Default)]
pub struct Sources {
    by_sim: BTreeMap<SimId, Source>,
}

impl Sources {
    #[inline]
    pub fn outgoing(&mut self, sim: SimId) -> &mut Batch {
        &mut self.by_sim.entry(sim).or_default().outgoing
    }

    pub fn send(&mut self, sim: SimId, entry: ToSim) {
        self.outgoing(sim).push(entry);
    }

    pub fn poll(&mut self) -> Option<(SimId, Vec<u8>)> {
        self.by_sim.iter_mut().find_map(|(sim, source)| Some((*sim, source.outgoing.take()?)))
    }

    pub fn retain(&mut self, stays: impl Fn(SimId) -> bool) {
        self.by_sim.retain(|sim, _| stays(*sim));
    }

    pub fn take_in(&mut self, sim: SimId, sent: Sent) {
        let source = self.by_sim.entry(sim).or_default();
        source.is_steady = source.newest.replace(sent.tick) == Some(sent.tick - 1);
        if source.waiting.len() == MAX_WAITING {
            source.waiting.pop_front();
        }
        source.waiting.push_back(sent);
    }

    /// The first to have come of the earliest tick after `last`.
    pub fn next_after(&self, last: Option<Tick>) -> Option<&Sent> {
        let all = self.by_sim.values().flat_map(|source| &source.waiting);
        let origin = last.or(all.clone().next().map(|sent| sent.tick))?;
        let later = all.filter(|sent| last.is_none() || sent.tick.since(origin) > 0);
        later.min_by_key(|sent| (sent.tick.since(origin), sent.arrived))
    }

    pub fn is_awaited(&self, tick: Tick) -> bool {
        let behind = |source: &Source| source.newest.map_or(0, |newest| tick.since(newest));
        self.by_sim.values().all(|source| behind(source) >= 0)
            && self
                .by_sim
                .values()
                .any(|it| it.is_steady && (1..=RECENT_TICKS).contains(&behind(it)))
    }

    /// Takes one of those that belong to a tick or are before it.
    pub fn take_due(&mut self, tick: Tick) -> Option<(SimId, Vec<u8>)> {
        self.by_sim.iter_mut().find_map(|(sim, source)| {
            Some((*sim, source.waiting.pop_front_if(|sent| tick.since(sent.tick) >= 0)?.message))
        })
    }

    /// Says whether any came between this count and the last.
    pub fn has_gap(&mut self, sim: SimId, count: u8) -> bool {
        let last = &mut self.by_sim.entry(sim).or_default().count;
        std::mem::replace(last, count).wrapping_add(1) != count
    }
}
