//! What one viewer holds of each page that it watches: a few bytes a lane, and no hash map.

use super::{flight::Losses, slots::Slots};
use crate::{
    mirror::{LANES, lanes},
    prefetch::prefetch,
};

/// The index of a view, and a lane in it.
pub type At = (usize, usize);

/// What is read of a view on every tick.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The bit of the tier whose reference was sent last. No bit while none can go out of date:
    /// for the viewer's own avatar, and while a motion is owed anyway.
    pub held: [u8; LANES],
    pub page: u32,
    /// The lanes that have a slot.
    pub known: u16,
    pub owned: u16,
}

/// What is read of a lane only when something is sent of it.
#[derive(Clone, Copy, Debug, Default)]
struct Lane {
    slot: u16,
    /// The packet that carried the last motion.
    carrier: u16,
}

#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Lanes([Lane; LANES]);

/// What a viewer holds of one entity, while that is between lanes.
#[derive(Clone, Copy, Debug)]
pub struct Holding {
    pub slot: u16,
    held: u8,
    carrier: u16,
}

impl Holding {
    pub fn new(slot: u16) -> Holding {
        Holding { slot, held: 0, carrier: 0 }
    }
}

#[derive(Default)]
pub struct Views {
    pub summaries: Vec<Summary>,
    lanes: Vec<Lanes>,
}

impl Views {
    pub fn add(&mut self, page: u32) {
        self.summaries.push(Summary { page, ..Summary::default() });
        self.lanes.push(Lanes::default());
    }

    /// Drops the views of unwanted pages. What the viewer saw in them exits.
    pub fn drop_where(&mut self, slots: &mut Slots, unwanted: impl Fn(u32) -> bool) {
        for index in (0..self.len()).rev() {
            if unwanted(self.page(index)) {
                lanes(self.summaries[index].known)
                    .for_each(|lane| slots.exit(self.slot((index, lane))));
                self.summaries.swap_remove(index);
                self.lanes.swap_remove(index);
                for lane in lanes(self.summaries.get(index).map_or(0, |moved| moved.known)) {
                    slots[self.slot((index, lane))].view = index as u32;
                }
            }
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.summaries.len()
    }

    #[inline]
    pub fn page(&self, index: usize) -> u32 {
        self.summaries[index].page
    }

    pub fn find(&self, page: u32) -> Option<usize> {
        self.summaries.iter().position(|summary| summary.page == page)
    }

    #[inline]
    pub fn slot(&self, (index, lane): At) -> u16 {
        self.lanes[index].0[lane].slot
    }

    /// Few lanes will be read, but the first brings in the address of their memory page.
    #[inline]
    pub fn prefetch(&self) {
        prefetch(&self.summaries);
        prefetch(&self.lanes[..self.len().min(1)]);
    }

    #[inline]
    pub fn prefetch_lanes(&self, index: usize) {
        prefetch(std::slice::from_ref(&self.lanes[index]));
    }

    pub fn take(&mut self, (index, lane): At) -> Holding {
        let (summary, Lane { slot, carrier }) =
            (&mut self.summaries[index], self.lanes[index].0[lane]);
        summary.known &= !(1 << lane);
        summary.owned &= !(1 << lane);
        Holding { slot, carrier, held: std::mem::take(&mut summary.held[lane]) }
    }

    pub fn give(
        &mut self,
        (index, lane): At,
        Holding { slot, held, carrier }: Holding,
        owned: bool,
        slots: &mut Slots,
    ) {
        let summary = &mut self.summaries[index];
        summary.known |= 1 << lane;
        summary.owned |= u16::from(owned) << lane;
        (summary.held[lane], self.lanes[index].0[lane]) = (held, Lane { slot, carrier });
        (slots[slot].view, slots[slot].lane) = (index as u32, lane as u8);
    }

    #[inline]
    pub fn note_sent(&mut self, (index, lane): At, tier: usize, sequence: u16) {
        (self.summaries[index].held[lane], self.lanes[index].0[lane].carrier) =
            (1 << tier, sequence);
    }

    #[inline]
    pub fn owe_motion(&mut self, at @ (index, lane): At, slots: &mut Slots) {
        self.summaries[index].held[lane] = 0;
        slots.owe(self.slot(at)).motion_due = true;
    }

    /// Owes again each motion whose last packet was lost.
    pub fn recover(&mut self, losses: Losses, slots: &mut Slots) {
        for index in 0..self.len() {
            for lane in lanes(self.summaries[index].known) {
                if self.summaries[index].held[lane] != 0
                    && losses.contains(self.lanes[index].0[lane].carrier)
                {
                    self.owe_motion((index, lane), slots);
                }
            }
        }
    }
}
