//! Input packets: what a client sends on every tick, unreliably.

use crate::{
    InputId, Malformed,
    action::MAX_REPEAT_BYTES,
    bits::{BitReader, BitWriter},
};

/// A packet repeats up to this many inputs, so that losing it loses none.
pub const MAX_INPUTS: usize = 8;
/// An input for a tick further ahead than this is ignored.
pub const MAX_LEAD_TICKS: i32 = 32;
/// How many buttons a world may declare.
pub const MAX_OWN_INPUTS: usize = 12;

/// How long an avatar waits for a late input before it stands idle: a quarter of a second.
pub fn patience_ticks(tick_rate: u8) -> i32 {
    (i32::from(tick_rate) + 3) / 4
}

/// A player's controls for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Input {
    /// In 65,536ths of a turn: zero faces +z, a quarter faces +x.
    pub yaw: u16,
    /// In 127ths of full speed.
    pub forward: i8,
    pub right: i8,
    /// In 65,536ths of a turn: above zero looks up.
    pub pitch: i16,
    /// The motor's four, and then the world's own.
    pub buttons: u16,
}

impl Input {
    pub const JUMP: u16 = 1;
    pub const SPRINT: u16 = 2;
    pub const CROUCH: u16 = 4;
    pub const DASH: u16 = 8;

    /// The bit of one of the world's own inputs.
    #[inline]
    pub fn button(input: InputId) -> u16 {
        16u16.unbounded_shl(input.0.into())
    }

    #[inline]
    pub fn holds(self, button: u16) -> bool {
        self.buttons & button != 0
    }

    #[inline]
    pub(crate) fn write(self, writer: &mut BitWriter) {
        let ([low, high], [first, rest]) = (self.yaw.to_le_bytes(), self.buttons.to_le_bytes());
        let more = u64::from(self.pitch as u16) | u64::from(rest) << 16;
        let bytes =
            [low, high, self.forward as u8, self.right as u8, first, (more != 0).into(), 0, 0];
        writer.put(u64::from_le_bytes(bytes), 41);
        if more != 0 {
            writer.put(more, 24);
        }
    }

    #[inline]
    pub(crate) fn read(reader: &mut BitReader) -> Result<Input, Malformed> {
        let [low, high, forward, right, first, has_more, ..] = reader.get(41)?.to_le_bytes();
        let more = if has_more == 1 { reader.get(24)? } else { 0 };
        Ok(Input {
            yaw: u16::from_le_bytes([low, high]),
            forward: forward as i8,
            right: right as i8,
            pitch: more as i16,
            buttons: u16::from_le_bytes([first, (more >> 16) as u8]),
        })
    }
}

/// Which state packets a client has applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ack {
    pub newest: u16,
    /// Bit `n` stands for packet `newest - 1 - n`.
    pub earlier: u32,
}

impl Ack {
    /// The ack once `sequence` has been applied too, or `None` if that is not the newest yet seen.
    pub fn after(previous: Option<Ack>, sequence: u16) -> Option<Ack> {
        let Some(Ack { newest, earlier }) = previous else {
            return Some(Ack { newest: sequence, earlier: 0 });
        };
        let ahead = i32::from(sequence.wrapping_sub(newest) as i16);
        let skipped = u32::try_from(ahead - 1).ok()?;
        Some(Ack { newest: sequence, earlier: (earlier << 1 | 1).unbounded_shl(skipped) })
    }

    pub fn covers(self, sequence: u16) -> bool {
        match self.newest.wrapping_sub(sequence) {
            0 => true,
            back => self.earlier.unbounded_shr(u32::from(back) - 1) & 1 == 1,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InputPacket {
    pub sequence: u8,
    pub ack: Option<Ack>,
    /// The low bits of the last input's tick. The others are for the ticks just before.
    pub last_tick: u16,
    inputs: [Input; MAX_INPUTS],
    count: usize,
}

impl InputPacket {
    /// Takes the first [`MAX_INPUTS`] of `inputs`, oldest first.
    pub fn new(
        sequence: u8,
        ack: Option<Ack>,
        last_tick: u16,
        inputs: impl IntoIterator<Item = Input>,
    ) -> Self {
        let mut packet = InputPacket { sequence, ack, last_tick, ..InputPacket::default() };
        for (place, input) in packet.inputs.iter_mut().zip(inputs) {
            *place = input;
            packet.count += 1;
        }
        packet
    }

    pub fn inputs(&self) -> &[Input] {
        &self.inputs[..self.count]
    }

    pub fn write(&self, writer: &mut BitWriter) {
        writer.put(self.sequence.into(), 8);
        writer.put(self.last_tick.into(), 16);
        writer.put(self.count as u64, 4);
        writer.put_flag(self.ack.is_some());
        if let Some(ack) = self.ack {
            writer.put(ack.newest.into(), 16);
            writer.put_flag(ack.earlier != u32::MAX);
            if ack.earlier != u32::MAX {
                writer.put(ack.earlier.into(), 32);
            }
        }
        let mut previous = Input::default();
        for &input in self.inputs() {
            writer.put_flag(input != previous);
            if input != previous {
                input.write(writer);
            }
            previous = input;
        }
    }

    /// Also gives what follows the inputs: copies of recent actions, each after its length.
    #[inline]
    pub fn read(bytes: &[u8]) -> Result<(InputPacket, &[u8]), Malformed> {
        let mut reader = BitReader::new(bytes);
        let mut packet = InputPacket {
            sequence: reader.get(8)? as u8,
            last_tick: reader.get(16)? as u16,
            count: reader.get(4)? as usize,
            ..InputPacket::default()
        };
        if reader.flag()? {
            let newest = reader.get(16)? as u16;
            let earlier = if reader.flag()? { reader.get(32)? as u32 } else { u32::MAX };
            packet.ack = Some(Ack { newest, earlier });
        }
        let mut previous = Input::default();
        for input in packet.inputs.get_mut(..packet.count).ok_or(Malformed("too many inputs"))? {
            if reader.flag()? {
                previous = Input::read(&mut reader)?;
            }
            *input = previous;
        }
        match reader.rest() {
            repeats if repeats.len() > MAX_REPEAT_BYTES => Err(Malformed("a packet is too long")),
            repeats => Ok((packet, repeats)),
        }
    }
}
