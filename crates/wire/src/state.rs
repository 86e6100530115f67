//! The exact state of a motor, which an avatar's own player is sent to predict from.

use crate::{
    Malformed, PrefabId,
    bits::{BitReader, BitWriter},
};

pub const BODY_STEPS_PER_M: f64 = 1024.0;
pub const BODY_STEPS_PER_M_PER_S: f64 = 256.0;

/// What holds up a body that is not on the terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Support {
    /// It is on the terrain, or falling.
    #[default]
    None,
    Solid,
    Ladder,
    Water,
    /// It is attached to something, and its motor is off.
    Parent,
}

/// All that a motor remembers beyond position and velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Gait {
    pub support: Support,
    pub crouched: bool,
    /// Until the next dash. Under 1,024.
    pub dash_wait_ticks: u16,
    /// Multiplies its speeds, in 256ths. Under 4,096.
    pub speed: u16,
    /// The way that its vehicle faces, or that the server last turned it.
    pub heading: u16,
    /// How often the server has turned it, modulo 16.
    pub turns: u8,
    /// What it is driving.
    pub vehicle: Option<PrefabId>,
}

impl Gait {
    pub const PLAIN: Gait = Gait {
        support: Support::None,
        crouched: false,
        dash_wait_ticks: 0,
        speed: 256,
        heading: 0,
        turns: 0,
        vehicle: None,
    };

    #[inline(never)]
    fn write(&self, writer: &mut BitWriter) {
        writer.put(self.support as u64 | u64::from(self.crouched) << 3, 4);
        let facing = u64::from(self.heading) | u64::from(self.turns & 15) << 16;
        let vehicle = self.vehicle.map_or(0, |prefab| u64::from(prefab.0) + 1);
        let parts = [self.dash_wait_ticks.into(), self.speed.into(), facing, vehicle];
        for (part, (usual, bits)) in parts.into_iter().zip(Self::PARTS) {
            writer.put_flag(part != usual);
            if part != usual {
                writer.put(part, bits);
            }
        }
    }

    /// The usual value and the width of each part that is sent only when it is unusual.
    const PARTS: [(u64, u32); 4] = [(0, 10), (256, 12), (0, 20), (0, 16)];

    #[inline(never)]
    fn read(reader: &mut BitReader) -> Result<Gait, Malformed> {
        use Support::*;
        let supports = [None, Solid, Ladder, Water, Parent];
        let support = *supports.get(reader.get(3)? as usize).ok_or(Malformed("unknown support"))?;
        let crouched = reader.flag()?;
        let [wait, speed, facing, vehicle] = Self::PARTS
            .map(|(usual, bits)| if reader.flag()? { reader.get(bits) } else { Ok(usual) });
        Ok(Gait {
            support,
            crouched,
            dash_wait_ticks: wait? as u16,
            speed: speed? as u16,
            heading: facing? as u16,
            turns: (facing? >> 16) as u8,
            vehicle: (vehicle? as u16).checked_sub(1).map(PrefabId),
        })
    }
}

impl Default for Gait {
    fn default() -> Gait {
        Gait::PLAIN
    }
}

/// The exact state of a motor, which lies on a grid so that it is short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct MotorState {
    /// In 1,024ths of a metre. The height is zero while `grounded`: the terrain gives it.
    pub position: [i64; 3],
    /// In 256ths of a metre a second.
    pub velocity: [i32; 3],
    pub grounded: bool,
    pub gait: Gait,
}

impl MotorState {
    /// The whole metres of x and z.
    #[inline]
    pub fn anchor_m(&self) -> [i32; 2] {
        [(self.position[0] >> 10) as i32, (self.position[2] >> 10) as i32]
    }

    /// Writes all that the anchor does not say.
    #[inline]
    pub(crate) fn write(&self, writer: &mut BitWriter) {
        let [x, y, z] = self.position;
        let has_gait = self.gait != Gait::PLAIN;
        let flags = u64::from(self.grounded) | u64::from(has_gait) << 1;
        writer.put((x & 1023 | (z & 1023) << 10) as u64 | flags << 20, 22);
        if has_gait {
            self.gait.write(writer);
        }
        writer.put_sized(self.velocity[0]);
        writer.put_sized(self.velocity[2]);
        if !self.grounded {
            writer.put_sized(y as i32);
            writer.put_sized(self.velocity[1]);
        }
    }

    #[inline]
    pub(crate) fn read(reader: &mut BitReader, anchor_m: [i32; 2]) -> Result<Self, Malformed> {
        let x = i64::from(anchor_m[0]) << 10 | reader.get(10)? as i64;
        let z = i64::from(anchor_m[1]) << 10 | reader.get(10)? as i64;
        let grounded = reader.flag()?;
        let gait = if reader.flag()? { Gait::read(reader)? } else { Gait::PLAIN };
        let (vx, vz) = (reader.sized()?, reader.sized()?);
        let (y, vy) = if grounded { (0, 0) } else { (reader.sized()?, reader.sized()?) };
        Ok(MotorState { position: [x, y.into(), z], velocity: [vx, vy, vz], grounded, gait })
    }
}
