//! Offsets and velocities as seen from above. They are always relative, so 32 bits are enough.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};
use throng_space::{Vec3, yaw};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Flat {
    pub x: f32,
    pub z: f32,
}

impl Flat {
    pub const ZERO: Flat = Flat { x: 0.0, z: 0.0 };

    pub fn between(from: Vec3, to: Vec3) -> Flat {
        (to - from).into()
    }

    pub fn facing(yaw: u16) -> Flat {
        <[f64; 2]>::from(yaw::sin_cos(yaw)).into()
    }

    pub fn yaw(self) -> u16 {
        yaw::from_radians(self.x.atan2(self.z).into())
    }

    pub fn dot(self, other: Flat) -> f32 {
        self.x * other.x + self.z * other.z
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// Zero stays zero.
    pub fn unit(self) -> Flat {
        self.unit_or(Flat::ZERO)
    }

    pub fn unit_or(self, otherwise: Flat) -> Flat {
        let length = self.length();
        if length > 1e-6 { self * (1.0 / length) } else { otherwise }
    }

    pub fn at_most(self, most: f32) -> Flat {
        if self.dot(self) > most * most { self * (most / self.length()) } else { self }
    }

    /// A quarter turn to the right.
    pub fn right(self) -> Flat {
        Flat { x: -self.z, z: self.x }
    }
}

impl From<Vec3> for Flat {
    fn from(Vec3 { x, z, .. }: Vec3) -> Flat {
        [x, z].into()
    }
}

impl From<[f64; 2]> for Flat {
    fn from([x, z]: [f64; 2]) -> Flat {
        Flat { x: x as f32, z: z as f32 }
    }
}

impl From<Flat> for Vec3 {
    fn from(Flat { x, z }: Flat) -> Vec3 {
        Vec3::new(x.into(), 0.0, z.into())
    }
}

impl Add for Flat {
    type Output = Flat;

    fn add(self, other: Flat) -> Flat {
        Flat { x: self.x + other.x, z: self.z + other.z }
    }
}

impl AddAssign for Flat {
    fn add_assign(&mut self, other: Flat) {
        *self = *self + other;
    }
}

impl Sub for Flat {
    type Output = Flat;

    fn sub(self, other: Flat) -> Flat {
        self + -other
    }
}

impl Neg for Flat {
    type Output = Flat;

    fn neg(self) -> Flat {
        Flat { x: -self.x, z: -self.z }
    }
}

impl Mul<f32> for Flat {
    type Output = Flat;

    fn mul(self, factor: f32) -> Flat {
        Flat { x: self.x * factor, z: self.z * factor }
    }
}
