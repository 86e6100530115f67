//! A client's slots: the short names of what it sees, and what it is still owed of each.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;
use throng_wire::packet::MIN_SLOT_BITS;

use crate::prefetch::prefetch;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Free,
    /// The entry has never been sent.
    New,
    /// The entry was sent, and was lost or no longer holds.
    Lost,
    /// The entry was sent.
    Shown,
    /// The exit is to be sent.
    Leaving,
    /// The exit was sent. The slot is free once that is acknowledged, so no generation is needed.
    Left,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    /// In the mirror.
    pub entity: u32,
    /// Which of the viewer's page views has it.
    pub view: u32,
    pub parts_due: u32,
    /// How many ticks it has been passed over.
    pub waited_ticks: u16,
    pub lane: u8,
    pub stage: Stage,
    pub motion_due: bool,
    in_backlog: bool,
}

impl Slot {
    pub fn new(entity: u32) -> Slot {
        Slot { entity, stage: Stage::New, ..Slot::default() }
    }

    pub fn is_owed(&self) -> bool {
        match self.stage {
            Stage::New | Stage::Lost | Stage::Leaving => true,
            Stage::Shown => self.motion_due || self.parts_due != 0,
            Stage::Free | Stage::Left => false,
        }
    }
}

#[derive(Default)]
pub struct Slots {
    slots: Vec<Slot>,
    /// A bit for each free slot. The lowest is used first, which keeps slots narrow on the wire.
    free: SmallVec<[u64; 2]>,
    /// Every slot that is owed something, and some that no longer are.
    pub backlog: SmallVec<[u16; 8]>,
}

impl Slots {
    pub fn all(&self) -> &[Slot] {
        &self.slots
    }

    /// Fails when 65,536 entities are in view.
    pub fn add(&mut self, entity: u32) -> Option<u16> {
        let word = self.free.iter().position(|word| *word != 0);
        let index = word
            .map_or(self.slots.len(), |word| word * 64 + self.free[word].trailing_zeros() as usize);
        let index = u16::try_from(index).ok()?;
        if usize::from(index) == self.slots.len() {
            self.slots.push(Slot::default());
            self.free.resize(self.slots.len().div_ceil(64), 0);
        }
        self.mark_free(index.into(), false);
        self[index] = Slot { in_backlog: self[index].in_backlog, ..Slot::new(entity) };
        self.owe(index);
        Some(index)
    }

    /// Puts a slot in the backlog, and returns it for the caller to say what is due.
    #[inline]
    pub fn owe(&mut self, index: u16) -> &mut Slot {
        if !std::mem::replace(&mut self[index].in_backlog, true) {
            self.backlog.push(index);
        }
        &mut self[index]
    }

    /// Has an entity sent whole again, which also takes away the parts that are not in that entry.
    pub fn renew(&mut self, index: u16) {
        if self[index].stage == Stage::Shown {
            self.owe(index).stage = Stage::Lost;
        }
    }

    pub fn exit(&mut self, index: u16) {
        match self[index].stage {
            Stage::New => self.release(index),
            _ => self.owe(index).stage = Stage::Leaving,
        }
    }

    pub fn release(&mut self, index: u16) {
        self[index].stage = Stage::Free;
        self.mark_free(index.into(), true);
        if usize::from(index) + 1 == self.slots.len() {
            while self.slots.pop_if(|last| last.stage == Stage::Free && !last.in_backlog).is_some()
            {
                self.mark_free(self.slots.len(), false);
            }
        }
    }

    fn mark_free(&mut self, index: usize, free: bool) {
        let (word, bit) = (&mut self.free[index / 64], index % 64);
        *word = *word & !(1 << bit) | u64::from(free) << bit;
    }

    /// Few slots will be read, but the first brings in the address of their memory page.
    #[inline]
    pub fn prefetch(&self) {
        prefetch(&self.slots[..self.slots.len().min(1)]);
    }

    /// Drops from the backlog what is no longer owed, and counts a tick's wait for the rest.
    pub fn tidy_backlog(&mut self) {
        self.backlog.retain(|index| {
            let slot = &mut self.slots[usize::from(*index)];
            slot.in_backlog = slot.is_owed();
            slot.waited_ticks =
                if slot.in_backlog { slot.waited_ticks.saturating_add(1) } else { 0 };
            slot.in_backlog
        });
        if self.backlog.is_empty() {
            self.backlog.shrink_to_fit();
        }
    }

    /// How many bits name any of them.
    #[inline]
    pub fn width_bits(&self) -> u32 {
        self.slots.len().next_power_of_two().ilog2().max(MIN_SLOT_BITS)
    }
}

impl Index<u16> for Slots {
    type Output = Slot;

    #[inline]
    fn index(&self, index: u16) -> &Slot {
        &self.slots[usize::from(index)]
    }
}

impl IndexMut<u16> for Slots {
    #[inline]
    fn index_mut(&mut self, index: u16) -> &mut Slot {
        &mut self.slots[usize::from(index)]
    }
}
