//! Lays one client's records for one tick into packets, within its budget.

use throng_wire::{
    Tick,
    bits::{BitWriter, Cursor},
    packet::{Header, MAX_PACKET_BYTES, record},
};

use crate::mirror::{Level, Mirror, Page};

/// An ack covers 33 packets, so this leaves room for one ack to be lost.
pub const MAX_PACKETS_PER_TICK: u16 = 16;
const PACKET_BITS: usize = MAX_PACKET_BYTES * 8;
/// A slot, an age and a full motion.
const LONGEST_MOVE_BITS: usize = 16 + 13 + 120;

/// The bytes of one client's packets, end to end.
#[derive(Default)]
pub struct PacketBuffer {
    writer: BitWriter,
    ends: Vec<usize>,
}

impl PacketBuffer {
    pub fn clear(&mut self) {
        self.writer.clear();
        self.ends.clear();
    }

    pub fn packets(&self) -> Packets<'_> {
        Packets { bytes: self.writer.as_bytes(), start: 0, ends: self.ends.iter() }
    }
}

/// One client's packets for one tick.
#[derive(Clone)]
pub struct Packets<'a> {
    bytes: &'a [u8],
    start: usize,
    ends: std::slice::Iter<'a, usize>,
}

impl<'a> Iterator for Packets<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let end = *self.ends.next()?;
        Some(&self.bytes[std::mem::replace(&mut self.start, end)..end])
    }
}

pub struct Packer<'a> {
    parcel: &'a mut PacketBuffer,
    /// The open packet's.
    header: Header,
    packets_left: u16,
    /// No record starts past the budget, though one may end there.
    budget_bits: usize,
    packet_end_bits: usize,
    /// A move that starts before this is within both the budget and the packet.
    move_limit_bits: usize,
}

impl<'a> Packer<'a> {
    /// Opens the first packet, which goes out even if nothing more may.
    #[inline]
    pub fn new(
        parcel: &'a mut PacketBuffer,
        header: Header,
        budget_bytes: usize,
        room_packets: u16,
    ) -> Self {
        let packets_left = room_packets.min(MAX_PACKETS_PER_TICK);
        let budget_bits = if packets_left == 0 { 0 } else { budget_bytes * 8 };
        let mut packer = Packer {
            parcel,
            header,
            packets_left,
            budget_bits,
            packet_end_bits: 0,
            move_limit_bits: 0,
        };
        packer.open_packet();
        packer
    }

    #[inline(always)]
    fn open_packet(&mut self) {
        self.packet_end_bits = self.parcel.writer.len_bits() + PACKET_BITS;
        self.move_limit_bits = self.budget_bits.min(self.packet_end_bits - LONGEST_MOVE_BITS);
        self.packets_left = self.packets_left.saturating_sub(1);
        self.header.write(&mut self.parcel.writer);
    }

    #[inline]
    fn close_packet(&mut self) {
        self.parcel.writer.align();
        self.parcel.ends.push(self.parcel.writer.len_bits() / 8);
    }

    #[cold]
    fn next_packet(&mut self, slot_bits: u32) -> bool {
        if self.packets_left == 0 || self.room_bytes() == 0 {
            (self.budget_bits, self.move_limit_bits) = (0, 0);
            return false;
        }
        self.close_packet();
        self.header = Header {
            sequence: self.sequence().wrapping_add(1),
            slot_bits,
            own: None,
            ..self.header
        };
        self.open_packet();
        true
    }

    /// The open packet's.
    #[inline]
    pub fn sequence(&self) -> u16 {
        self.header.sequence
    }

    pub fn room_bytes(&self) -> usize {
        self.budget_bits.saturating_sub(self.parcel.writer.len_bits()).div_ceil(8)
    }

    /// Lends the open packet for a run of short moves, which is where a gateway spends its time.
    #[inline(always)]
    pub fn run_of_moves(&mut self, write: impl FnOnce(Run)) {
        let Header { sequence, slot_bits, .. } = self.header;
        let limit_bits = self.move_limit_bits;
        self.parcel.writer.with_cursor(self.packet_end_bits, |cursor| {
            write(Run { cursor, sequence, slot_bits, limit_bits })
        });
    }

    /// Opens another packet if this one has no room for a move. Returns whether there is room.
    #[inline]
    pub fn make_room_for_move(&mut self) -> bool {
        self.parcel.writer.len_bits() < self.move_limit_bits
            || self.next_packet(self.header.slot_bits)
    }

    /// Writes an entity's motion for a viewer at this distance, and returns the tier that it
    /// took, or nothing if there is no room.
    pub fn put_move(&mut self, slot: u16, source: Source, mirror: &Mirror) -> Option<usize> {
        self.make_room_for_move().then_some(())?;
        self.parcel.writer.put(slot.into(), self.header.slot_bits);
        Some(source.write(&mut self.parcel.writer, mirror))
    }

    /// Writes a record of any length that fits an empty packet, unless there is no room.
    pub fn put(&mut self, slot: u16, mut write: impl FnMut(&mut BitWriter)) -> bool {
        let slot_bits = self.header.slot_bits.max(u16::BITS - slot.leading_zeros());
        if self.room_bytes() == 0
            || (slot_bits > self.header.slot_bits && !self.next_packet(slot_bits))
        {
            return false;
        }
        loop {
            let writer = &mut self.parcel.writer;
            let start = writer.len_bits();
            writer.put(slot.into(), slot_bits);
            write(writer);
            if writer.len_bits() <= self.packet_end_bits {
                return true;
            }
            writer.truncate(start);
            if !self.next_packet(slot_bits) {
                return false;
            }
        }
    }

    /// Returns the next packet's sequence number, and the bytes written.
    #[inline]
    pub fn finish(mut self) -> (u16, usize) {
        self.close_packet();
        (self.sequence().wrapping_add(1), self.parcel.writer.len_bits() / 8)
    }
}

pub struct Run<'a, 'b> {
    cursor: &'a mut Cursor<'b>,
    pub sequence: u16,
    slot_bits: u32,
    limit_bits: usize,
}

impl Run<'_, '_> {
    /// As [`Packer::put_move`], but gives up if the move is not a short one or the packet is full.
    #[inline(always)]
    pub fn put_move(
        &mut self,
        slot: u16,
        Source { page, lane, level }: Source,
        now: Tick,
    ) -> Option<usize> {
        let (age_ticks, compact) = page.reference(lane, level, now);
        let compact = compact.filter(|_| self.cursor.len_bits() < self.limit_bits)?;
        let (age, age_bits) = record::age_bits(age_ticks);
        self.cursor.put(u64::from(slot) | age << self.slot_bits, self.slot_bits + age_bits);
        self.cursor.put(compact.bits().0, compact.bits().1);
        Some(level.tier())
    }
}

/// An entity's lane, and how far it is from the viewer.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub page: &'a Page,
    pub lane: usize,
    pub level: Level,
}

impl Source<'_> {
    /// Copies in the reference of the tier for this distance, and returns that tier.
    pub fn write(self, writer: &mut BitWriter, mirror: &Mirror) -> usize {
        let Source { page, lane, level } = self;
        let (age_ticks, compact) = page.reference(lane, level, mirror.tick);
        record::age(writer, age_ticks);
        match compact {
            Some(compact) => compact.write(writer),
            None => mirror.entities[page.entity[lane]].full[level.tier()].write(writer),
        }
        level.tier()
    }
}
