//! Motion: where an entity was at one tick and how it goes on from there.
//!
//! A position travels as its low bits only. The reader knows a point nearby (its own avatar, or
//! a cell's corner) and picks the nearest position that ends in those bits. So the bits are
//! absolute, the same for every reader, and as few 1,000 km out as at the origin.

use crate::{
    Malformed,
    bits::{BitReader, BitWriter, MAX_BITS, low_bits, sign_extend, signed_width},
};

pub const POSITION_STEPS_PER_M: f64 = 64.0;
pub const VELOCITY_STEPS_PER_M_PER_S: f64 = 16.0;

/// How many references an entity has, each for viewers at another distance.
pub const TIERS: usize = 8;
/// The distance at which tier 1 starts. Each later tier starts √2 times farther out.
pub const TIER_ONE_M: f64 = 10.0;
/// No tier may be allowed to miss by more, or [`Compact::reach_m`] would not hold.
pub const MAX_TOLERANCE_M: f64 = 3.0;
/// A motion that changes with time is replaced before it is this old, so its age fits a byte.
pub const MAX_AGE_TICKS: i32 = 250;

/// The grains run from 0 to this. Grain `g` drops `g` bits of position.
pub const COARSEST_GRAIN: u8 = 4;
const VELOCITY_SHIFT: [u32; 5] = [0, 1, 2, 2, 3];
const YAW_SHIFT: [u32; 5] = [0, 1, 1, 2, 2];

/// A form's code. Codes below `STILL` are the plain form at that grain.
pub(crate) const FORM_BITS: u32 = 3;
const STILL: u64 = 5;
const FULL: u64 = 6;

const PLAIN_POSITION_BITS: [u32; 5] = [11, 10, 10, 10, 10];
const PLAIN_VELOCITY_BITS: u32 = 9;
const STILL_POSITION_BITS: u32 = 14;
const FULL_POSITION_BITS: u32 = 19;
const FULL_HEIGHT_BITS: u32 = 23;
const MAX_VELOCITY: i32 = 4088;

/// How the height follows from the time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Path {
    /// On the terrain. Height and vertical speed are not sent.
    #[default]
    Ground,
    /// In a straight line.
    Line,
    /// Under gravity, until it meets the terrain.
    Fall,
}

/// A quantised state that sender and receiver extrapolate in the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Motion {
    /// In 64ths of a metre.
    pub position: [i32; 3],
    /// In 16ths of a metre a second.
    pub velocity: [i16; 3],
    /// In 256ths of a turn.
    pub yaw: u8,
    pub grain: u8,
    pub path: Path,
}

impl Motion {
    /// Rounds a state, in metres and 65,536ths of a turn, to what `grain` can carry.
    #[inline]
    pub fn quantise(
        position: [f64; 3],
        velocity: [f64; 3],
        yaw: u16,
        path: Path,
        grain: u8,
    ) -> Self {
        // Rounding a fixed-point number is several times quicker than `f64::round` on x86-64.
        let round = |steps: f64, shift: u32| {
            let fine = (steps * 256.0) as i64;
            (fine.saturating_add(128 << shift) >> (8 + shift) << shift) as i32
        };
        let shift = VELOCITY_SHIFT[usize::from(grain)];
        let place = |metres: f64| round(metres * POSITION_STEPS_PER_M, grain.into());
        let speed = |m_per_s: f64| {
            let limit = f64::from(MAX_VELOCITY);
            round((m_per_s * VELOCITY_STEPS_PER_M_PER_S).clamp(-limit, limit), shift) as i16
        };
        let (y, vy) =
            if path == Path::Ground { (0, 0) } else { (place(position[1]), speed(velocity[1])) };
        let yaw_shift = YAW_SHIFT[usize::from(grain)];
        Motion {
            position: [place(position[0]), y, place(position[2])],
            velocity: [speed(velocity[0]), vy, speed(velocity[2])],
            yaw: (yaw.wrapping_add(128 << yaw_shift) >> (8 + yaw_shift) << yaw_shift) as u8,
            grain,
            path,
        }
    }

    /// Whether it gives the same pose at every time, so that its age does not matter.
    #[inline]
    pub fn is_still(&self) -> bool {
        self.velocity == [0; 3] && self.path != Path::Fall
    }

    /// The form that carries any motion to any reader within 4 km.
    #[inline]
    pub fn full(&self) -> Full {
        let (grain, index) = (u32::from(self.grain), usize::from(self.grain));
        let [vx, vy, vz] = self.velocity.map(|v| i64::from(v >> VELOCITY_SHIFT[index]));
        let width = signed_width(vx).max(signed_width(vy)).max(signed_width(vz));
        let head = Word::default()
            .with(FULL as i64, FORM_BITS)
            .with(grain.into(), 3)
            .with(self.path as i64, 2)
            .with((self.yaw >> YAW_SHIFT[index]).into(), 8 - YAW_SHIFT[index])
            .with((self.position[0] >> grain).into(), FULL_POSITION_BITS - grain)
            .with((self.position[2] >> grain).into(), FULL_POSITION_BITS - grain);
        let tail = Word::default().with(width.into(), 4).with(vx, width).with(vz, width);
        let (mut bits, mut len) = (u128::from(head.bits), head.len);
        let mut append = |word: Word| {
            bits |= u128::from(word.bits) << len;
            len += word.len;
        };
        append(tail);
        if self.path != Path::Ground {
            let height = (self.position[1] >> grain).into();
            append(Word::default().with(vy, width).with(height, FULL_HEIGHT_BITS - grain));
        }
        Full(bits | u128::from(len) << 120)
    }

    /// The short form, which exists for what stands or moves at under 16 m/s on the ground.
    #[inline]
    pub fn compact(&self) -> Compact {
        let (grain, index) = (u32::from(self.grain), usize::from(self.grain));
        let ([x, _, z], [vx, _, vz]) = (self.position, self.velocity);
        let slow = |v: i16| signed_width(v.into()) <= PLAIN_VELOCITY_BITS;
        if self.path != Path::Ground || !slow(vx) || !slow(vz) {
            return Compact::NONE;
        }
        let word = if grain == 0 && self.is_still() {
            Word::default()
                .with(STILL as i64, FORM_BITS)
                .with(self.yaw.into(), 8)
                .with(x.into(), STILL_POSITION_BITS)
                .with(z.into(), STILL_POSITION_BITS)
        } else {
            let shift = VELOCITY_SHIFT[index];
            Word::default()
                .with(grain.into(), FORM_BITS)
                .with((self.yaw >> YAW_SHIFT[index]).into(), 8 - YAW_SHIFT[index])
                .with((x >> grain).into(), PLAIN_POSITION_BITS[index])
                .with((z >> grain).into(), PLAIN_POSITION_BITS[index])
                .with((vx >> shift).into(), PLAIN_VELOCITY_BITS - shift)
                .with((vz >> shift).into(), PLAIN_VELOCITY_BITS - shift)
        };
        Compact(word.bits)
    }

    /// Reads either form, whose code has been read already.
    #[inline]
    pub(crate) fn read(form: u64, reader: &mut BitReader, near: Near) -> Result<Self, Malformed> {
        let (grain, path) = match form {
            0..STILL => (form as u32, Path::Ground),
            STILL => (0, Path::Ground),
            FULL => (reader.get(3)? as u32, read_path(reader)?),
            _ => return Err(Malformed("unknown form of motion")),
        };
        let index = grain as usize;
        let shift = *VELOCITY_SHIFT.get(index).ok_or(Malformed("unknown grain"))?;
        let position_bits = match form {
            STILL => STILL_POSITION_BITS,
            FULL => FULL_POSITION_BITS - grain,
            _ => PLAIN_POSITION_BITS[index],
        };
        let yaw = (reader.get(8 - YAW_SHIFT[index])? << YAW_SHIFT[index]) as u8;
        let (x, z) = (reader.get(position_bits)?, reader.get(position_bits)?);
        let width = match form {
            STILL => 0,
            FULL => reader.get(4)? as u32,
            _ => PLAIN_VELOCITY_BITS - shift,
        };
        if width + shift > 13 {
            return Err(Malformed("a velocity is too wide"));
        }
        let mut speed = || Ok((reader.signed(width)? << shift) as i16);
        let (vx, vz) = (speed()?, speed()?);
        let (vy, y) = match path {
            Path::Ground => (0, 0),
            _ => (speed()?, (reader.signed(FULL_HEIGHT_BITS - grain)? << grain) as i32),
        };
        let resolve = |axis: usize, ending: u64, velocity: i16| {
            let centre = near.centre(axis, velocity) >> grain;
            let offset = sign_extend(ending.wrapping_sub(centre as u64), position_bits);
            ((centre + offset) << grain) as i32
        };
        Ok(Motion {
            position: [resolve(0, x, vx), y, resolve(1, z, vz)],
            velocity: [vx, vy, vz],
            yaw,
            grain: grain as u8,
            path,
        })
    }
}

fn read_path(reader: &mut BitReader) -> Result<Path, Malformed> {
    let paths = [Path::Ground, Path::Line, Path::Fall];
    paths.get(reader.get(2)? as usize).copied().ok_or(Malformed("unknown path"))
}

/// What a reader knows of where an entity is now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Near {
    pub anchor_m: [i32; 2],
    pub age_ticks: u8,
    pub tick_rate: u8,
}

impl Near {
    /// Where something that is at the anchor now was when its motion began.
    #[inline]
    fn centre(&self, axis: usize, velocity: i16) -> i64 {
        let travelled = match self.age_ticks {
            0 => 0,
            age => 4 * i32::from(velocity) * i32::from(age) / i32::from(self.tick_rate),
        };
        i64::from(self.anchor_m[axis]) * 64 + 32 - i64::from(travelled)
    }
}

/// A motion in the full form, encoded once and ready to copy. The top byte is its length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Full(u128);

impl Full {
    #[inline]
    pub fn write(self, writer: &mut BitWriter) {
        let (mut bits, mut left) = (self.0, (self.0 >> 120) as u32);
        while left > 0 {
            let count = left.min(MAX_BITS);
            writer.put(low_bits(bits as u64, count), count);
            (bits, left) = (bits >> count, left - count);
        }
    }
}

/// A motion in a short form, encoded once and ready to copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compact(u64);

impl Compact {
    /// Stands for a motion that has no short form: it reaches nobody.
    pub const NONE: Compact = Compact(FULL);

    const LEN_BITS: [u8; 8] = [51, 46, 44, 43, 41, 39, 0, 0];
    // Half of what the position bits span, less the anchor's rounding and two tolerances.
    const REACH_M: [f32; 8] = [15.0, 15.0, 30.5, 62.0, 120.0, 120.0, 0.0, 0.0];

    /// Only a viewer nearer than this can tell where the entity is.
    #[inline]
    pub fn reach_m(self) -> f32 {
        Self::REACH_M[self.0 as usize & 7]
    }

    /// Takes what [`Compact::bits`] gave, which is never more than 51 bits.
    #[inline]
    pub fn from_bits(bits: u64) -> Compact {
        Compact(bits)
    }

    /// The bits, and how many there are.
    #[inline]
    pub fn bits(self) -> (u64, u32) {
        (self.0, Self::LEN_BITS[self.0 as usize & 7].into())
    }

    #[inline]
    pub fn write(self, writer: &mut BitWriter) {
        writer.put(self.bits().0, self.bits().1);
    }
}

#[derive(Clone, Copy, Default)]
struct Word {
    bits: u64,
    len: u32,
}

impl Word {
    #[inline]
    fn with(self, value: i64, bits: u32) -> Word {
        Word { bits: self.bits | low_bits(value as u64, bits) << self.len, len: self.len + bits }
    }
}
