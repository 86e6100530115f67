//! A client that has asked for less: fewer packets, and few motions of the entities that it names.

use throng_wire::{EntityId, control};

use super::{
    interest::Interest,
    slots::{Slots, Stage},
};
use crate::mirror::{Mirror, lanes};

/// A client gives up on a server that it has not heard for a while.
const LEAST_PACKETS_PER_S: u8 = 2;
/// Each is compared with all that is owed.
const MAX_SPARED: usize = 16;

pub struct Thrift {
    every_ticks: u32,
    /// A multiple of `every_ticks`.
    spared_ticks: u32,
    spared: Vec<EntityId>,
    /// The slots whose motions are being kept out of this tick's packets.
    withheld: Vec<u16>,
}

impl Thrift {
    /// Nothing if it asks for all that is usual.
    pub fn new(mut asked: control::Thrift, tick_rate: u8) -> Option<Box<Thrift>> {
        asked.spared.truncate(MAX_SPARED);
        let every_ticks = u32::from(asked.every_ticks.clamp(1, tick_rate / LEAST_PACKETS_PER_S));
        let spared_ticks = u32::from(tick_rate) / every_ticks * every_ticks;
        let thrift =
            Thrift { every_ticks, spared_ticks, spared: asked.spared, withheld: Vec::new() };
        (every_ticks > 1 || !thrift.spared.is_empty()).then(|| thrift.into())
    }

    /// Events cannot wait, as the mirror has only one tick's.
    pub fn is_due(&self, interest: &Interest, mirror: &Mirror) -> bool {
        mirror.tick.0.is_multiple_of(self.every_ticks) || has_events(interest, mirror)
    }

    pub fn withhold(&mut self, mirror: &Mirror, slots: &mut Slots) {
        if mirror.tick.0.is_multiple_of(self.spared_ticks) {
            return;
        }
        self.withheld.extend(slots.backlog.iter().copied().filter(|&index| {
            let slot = &slots[index];
            (slot.stage, slot.motion_due) == (Stage::Shown, true)
                && self.spared.contains(&mirror.entities[slot.entity].identity.id)
        }));
        for &index in &self.withheld {
            slots[index].motion_due = false;
        }
    }

    pub fn restore(&mut self, slots: &mut Slots) {
        self.withheld.drain(..).for_each(|index| slots[index].motion_due = true);
    }
}

fn has_events(interest: &Interest, mirror: &Mirror) -> bool {
    interest.views.summaries.iter().any(|view| {
        let page = &mirror.pages[view.page];
        lanes(page.emitted & view.known).any(|lane| {
            let distance_m2 = page.distance_m2(&interest.eye, lane);
            let events = mirror.entities[page.entity[lane]].events.iter();
            let mut declared = events.filter_map(|(id, _)| mirror.world.schema.event(*id).ok());
            declared.any(|it| it.range_m.is_none_or(|range_m| distance_m2 <= range_m * range_m))
        })
    })
}
