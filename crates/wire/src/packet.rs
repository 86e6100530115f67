//! State packets: what a gateway sends each client on every tick, unreliably.

use crate::{
    ComponentId, EntityId, EventId, Malformed, PrefabId,
    bits::{BitReader, BitWriter},
    motion::{FORM_BITS, Motion, Near},
    state::MotorState,
};

/// With QUIC's header and an ack, a packet of this size fits a path of 1,280 bytes.
pub const MAX_PACKET_BYTES: usize = 1120;
/// Slots are at least this wide, so that no record can hide in a packet's padding.
pub const MIN_SLOT_BITS: u32 = 3;

// The one form code that is not a motion; two more bits say what it is.
const OTHER: u64 = 7;
const AGED: u64 = 0;
const ENTER: u64 = 1;
// One more bit tells an exit from an event.
const BRIEF: u64 = 2;
const COMPONENT: u64 = 3;

/// How far the sim has moved an avatar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The avatar's last step was for the tick this long before the packet's. Under 64.
    pub lag_ticks: u8,
    /// That step had no input and stood idle.
    pub idle: bool,
}

impl Progress {
    pub const MAX_LAG_TICKS: i32 = 63;

    #[inline]
    pub(crate) fn write(self, writer: &mut BitWriter) {
        if self == Progress::default() {
            writer.put_flag(false);
        } else {
            writer.put(1 | u64::from(self.lag_ticks) << 1 | u64::from(self.idle) << 7, 8);
        }
    }

    #[inline]
    pub(crate) fn read(reader: &mut BitReader) -> Result<Self, Malformed> {
        if !reader.flag()? {
            return Ok(Progress::default());
        }
        Ok(Progress { lag_ticks: reader.get(6)? as u8, idle: reader.flag()? })
    }
}

/// Says that the client's input packet `sequence` arrived `early_ms` before this tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Echo {
    pub sequence: u8,
    pub early_ms: u8,
}

/// What only a tick's first packet carries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Own {
    pub progress: Progress,
    pub echo: Option<Echo>,
    /// Absent while it equals a state that the client has acknowledged.
    pub state: Option<MotorState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub sequence: u16,
    /// The low bits of the tick.
    pub tick: u16,
    pub slot_bits: u32,
    /// The viewer's x and z, rounded down. Positions in the packet are resolved against it.
    pub anchor_m: [i32; 2],
    pub own: Option<Own>,
}

impl Header {
    #[inline(always)]
    pub fn write(&self, writer: &mut BitWriter) {
        let slot_bits = u64::from(self.slot_bits - 1);
        writer.put(u64::from(self.sequence) | u64::from(self.tick) << 16 | slot_bits << 32, 36);
        writer.put_sized(self.anchor_m[0]);
        writer.put_sized(self.anchor_m[1]);
        let Some(own) = &self.own else { return writer.put_flag(false) };
        writer.put(1 | u64::from(own.echo.is_some()) << 1 | u64::from(own.state.is_some()) << 2, 3);
        own.progress.write(writer);
        if let Some(echo) = own.echo {
            writer.put(u64::from(echo.sequence) | u64::from(echo.early_ms) << 8, 16);
        }
        if let Some(state) = &own.state {
            state.write(writer);
        }
    }

    fn read(reader: &mut BitReader) -> Result<Header, Malformed> {
        let (sequence, tick) = (reader.get(16)? as u16, reader.get(16)? as u16);
        let slot_bits = reader.get(4)? as u32 + 1;
        if slot_bits < MIN_SLOT_BITS {
            return Err(Malformed("slots are too narrow"));
        }
        let anchor_m = [reader.sized()?, reader.sized()?];
        let mut own = None;
        if reader.flag()? {
            let (has_echo, has_state) = (reader.flag()?, reader.flag()?);
            let own = own.insert(Own { progress: Progress::read(reader)?, ..Own::default() });
            if has_echo {
                own.echo =
                    Some(Echo { sequence: reader.get(8)? as u8, early_ms: reader.get(8)? as u8 });
            }
            if has_state {
                own.state = Some(MotorState::read(reader, anchor_m)?);
            }
        }
        Ok(Header { sequence, tick, slot_bits, anchor_m, own })
    }
}

/// A motion and how many ticks before the packet's it began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgedMotion {
    pub motion: Motion,
    pub age_ticks: u8,
}

/// News of the entity in one of the client's slots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Record<'a> {
    Move(AgedMotion),
    Enter {
        id: EntityId,
        prefab: PrefabId,
        motion: AgedMotion,
        components: Vec<(ComponentId, &'a [u8])>,
    },
    Exit,
    /// It is sent once, and lost with its packet.
    Event(EventId, &'a [u8]),
    /// A component's whole new value, or its removal.
    Component(ComponentId, Option<&'a [u8]>),
}

/// Writes the parts of a record that follow its slot. Motions copy themselves in.
pub mod record {
    use super::*;

    #[inline]
    fn other(writer: &mut BitWriter, kind: u64) {
        writer.put(OTHER | kind << FORM_BITS, FORM_BITS + 2);
    }

    /// Goes before a motion. One that began on this tick needs nothing.
    #[inline]
    pub fn age(writer: &mut BitWriter, age_ticks: u8) {
        writer.put(age_bits(age_ticks).0, age_bits(age_ticks).1);
    }

    /// What [`age`] writes, and how many bits that is.
    #[inline]
    pub fn age_bits(age_ticks: u8) -> (u64, u32) {
        let aged =
            (OTHER | AGED << FORM_BITS | u64::from(age_ticks) << (FORM_BITS + 2), FORM_BITS + 10);
        std::hint::select_unpredictable(age_ticks == 0, (0, 0), aged)
    }

    /// A motion follows, then any number of [`entering_component`], then [`end_of_entry`].
    pub fn enter(writer: &mut BitWriter, id: EntityId, prefab: PrefabId) {
        other(writer, ENTER);
        writer.put_varint(id.0);
        writer.put_varint(prefab.0.into());
    }

    pub fn entering_component(writer: &mut BitWriter, component: ComponentId, value: &[u8]) {
        writer.put_flag(true);
        writer.put_varint(component.0.into());
        writer.put_bytes(value);
    }

    pub fn end_of_entry(writer: &mut BitWriter) {
        writer.put_flag(false);
    }

    pub fn exit(writer: &mut BitWriter) {
        other(writer, BRIEF);
        writer.put_flag(false);
    }

    pub fn event(writer: &mut BitWriter, event: EventId, value: &[u8]) {
        other(writer, BRIEF);
        writer.put_flag(true);
        writer.put_varint(event.0.into());
        writer.put_bytes(value);
    }

    pub fn component(writer: &mut BitWriter, component: ComponentId, value: Option<&[u8]>) {
        other(writer, COMPONENT);
        writer.put_varint(component.0.into());
        writer.put_flag(value.is_some());
        if let Some(value) = value {
            writer.put_bytes(value);
        }
    }
}

/// Reads a packet: its header at once, then a slot and a record at a time.
pub struct PacketReader<'a> {
    pub header: Header,
    reader: BitReader<'a>,
    tick_rate: u8,
}

impl<'a> PacketReader<'a> {
    pub fn new(bytes: &'a [u8], tick_rate: u8) -> Result<Self, Malformed> {
        let mut reader = BitReader::new(bytes);
        Ok(PacketReader { header: Header::read(&mut reader)?, reader, tick_rate })
    }

    pub fn bits_read(&self) -> usize {
        self.reader.bits_read()
    }

    #[inline]
    pub fn next_record(&mut self) -> Result<Option<(u16, Record<'a>)>, Malformed> {
        if self.reader.is_finished() {
            return Ok(None);
        }
        let slot = self.reader.get(self.header.slot_bits)? as u16;
        let record = match self.reader.get(FORM_BITS)? {
            OTHER => match self.reader.get(2)? {
                AGED => Record::Move(self.aged_motion()?),
                ENTER => self.entry()?,
                BRIEF if self.reader.flag()? => {
                    Record::Event(EventId(self.reader.varint()?), self.reader.bytes()?)
                }
                BRIEF => Record::Exit,
                _ => {
                    let component = ComponentId(self.reader.varint()?);
                    let value = if self.reader.flag()? { Some(self.reader.bytes()?) } else { None };
                    Record::Component(component, value)
                }
            },
            form => Record::Move(self.motion(form, 0)?),
        };
        Ok(Some((slot, record)))
    }

    fn entry(&mut self) -> Result<Record<'a>, Malformed> {
        let (id, prefab) = (EntityId(self.reader.varint()?), PrefabId(self.reader.varint()?));
        let motion = match self.reader.get(FORM_BITS)? {
            OTHER if self.reader.get(2)? == AGED => self.aged_motion()?,
            form => self.motion(form, 0)?,
        };
        let mut components = Vec::new();
        while self.reader.flag()? {
            components.push((ComponentId(self.reader.varint()?), self.reader.bytes()?));
        }
        Ok(Record::Enter { id, prefab, motion, components })
    }

    fn aged_motion(&mut self) -> Result<AgedMotion, Malformed> {
        let age_ticks = self.reader.get(8)? as u8;
        let form = self.reader.get(FORM_BITS)?;
        self.motion(form, age_ticks)
    }

    #[inline]
    fn motion(&mut self, form: u64, age_ticks: u8) -> Result<AgedMotion, Malformed> {
        let near = Near { anchor_m: self.header.anchor_m, age_ticks, tick_rate: self.tick_rate };
        Ok(AgedMotion { motion: Motion::read(form, &mut self.reader, near)?, age_ticks })
    }
}
