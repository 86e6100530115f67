//! Actions: a player's request, and the server's answer.

use crate::{
    ActionId, EntityId, FineTick, Malformed, Vec3,
    bits::{BitReader, BitWriter},
    shape::{read_position, write_position},
};

/// An action is also copied into this many input packets, so that losing it costs no round trip.
pub const REPEATS: u8 = 3;
/// The most that those copies add to one packet.
pub const MAX_REPEAT_BYTES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request<'a> {
    /// How many of the session's actions came before it.
    pub number: u64,
    pub action: ActionId,
    /// The moment of the sender's own prediction.
    pub tick: FineTick,
    pub aim: Option<Aim>,
    pub value: &'a [u8],
}

/// What the sender's screen showed.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Aim {
    /// Each in 65,536ths of a turn.
    pub yaw: u16,
    pub pitch: i16,
    /// The moment at which other entities were drawn.
    pub drawn_tick: FineTick,
    pub target: Option<Target>,
}

/// The entity under the crosshair, as it was drawn.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Target {
    pub id: EntityId,
    pub position: Vec3,
    pub yaw: u16,
}

impl<'a> Request<'a> {
    pub(crate) fn write(&self, writer: &mut BitWriter) {
        writer.put_varint(self.number);
        writer.put_varint(self.action.0.into());
        writer.put(self.tick.0.into(), 32);
        writer.put_flag(self.aim.is_some());
        if let Some(Aim { yaw, pitch, drawn_tick, target }) = self.aim {
            writer.put(u64::from(yaw) | u64::from(pitch as u16) << 16, 32);
            writer.put(drawn_tick.0.into(), 32);
            writer.put_varint(target.map_or(0, |target| target.id.0));
            if let Some(Target { position, yaw, .. }) = target {
                write_position(position, writer);
                writer.put(yaw.into(), 16);
            }
        }
        writer.put_raw(self.value);
    }

    pub(crate) fn read(reader: &mut BitReader<'a>) -> Result<Self, Malformed> {
        let (number, action) = (reader.varint()?, ActionId(reader.varint()?));
        let (tick, mut aim) = (FineTick(reader.get(32)? as u32), None);
        if reader.flag()? {
            let (yaw, pitch) = (reader.get(16)? as u16, reader.get(16)? as i16);
            let drawn_tick = FineTick(reader.get(32)? as u32);
            let target = match EntityId::read(reader)? {
                Some(id) => {
                    let position = read_position(reader)?;
                    Some(Target { id, position, yaw: reader.get(16)? as u16 })
                }
                None => None,
            };
            aim = Some(Aim { yaw, pitch, drawn_tick, target });
        }
        Ok(Request { number, action, tick, aim, value: reader.rest() })
    }
}

/// Why an action was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RefusalReason {
    /// The world has no such action now, the avatar does not handle it, or its fields are wrong.
    Invalid,
    /// It came more often than it may.
    Rate,
    /// What it names is too far away.
    Range,
    /// What it names is not there, cannot be seen by the sender, or is not what it is for.
    Target,
    Cooldown,
    /// The avatar cannot pay for it.
    Cost,
    /// Its handler refused it.
    Rules,
    /// Its handler failed.
    Fault,
    /// It is durable, and the world cannot save now.
    Unsaved,
    /// The session ended, or its sim was lost, before the answer came. It may have happened.
    Lost,
    /// A reason that this version does not know.
    Unknown,
}

impl RefusalReason {
    /// In the order of their codes, which start at 1.
    const SENT: [RefusalReason; 10] = {
        use RefusalReason::*;
        [Invalid, Rate, Range, Target, Cooldown, Cost, Rules, Fault, Unsaved, Lost]
    };
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("{detail}")]
#[non_exhaustive]
pub struct Refusal {
    pub reason: RefusalReason,
    /// A sentence for the player.
    pub detail: String,
}

impl Refusal {
    #[doc(hidden)]
    pub fn new(reason: RefusalReason, detail: impl Into<String>) -> Refusal {
        Refusal { reason, detail: detail.into() }
    }
}

/// The encoded result, or why there is none.
pub type Outcome<'a> = Result<&'a [u8], Refusal>;

pub(crate) fn write_outcome(outcome: &Outcome, writer: &mut BitWriter) {
    let (code, rest) = match outcome {
        Ok(result) => (0, *result),
        Err(Refusal { reason, detail }) => {
            let index = RefusalReason::SENT.iter().position(|known| known == reason);
            (index.map_or(u8::MAX.into(), |index| index + 1), detail.as_bytes())
        }
    };
    writer.put(code as u64, 8);
    writer.put_raw(rest);
}

pub(crate) fn read_outcome<'a>(reader: &mut BitReader<'a>) -> Result<Outcome<'a>, Malformed> {
    let Some(index) = (reader.get(8)? as usize).checked_sub(1) else {
        return Ok(Ok(reader.rest()));
    };
    let reason = RefusalReason::SENT.get(index).copied().unwrap_or(RefusalReason::Unknown);
    Ok(Err(Refusal::new(reason, String::from_utf8_lossy(reader.rest()))))
}
