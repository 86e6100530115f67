//! Dead reckoning: where a motion puts its entity some time later. The sim runs this to learn
//! what clients believe, and corrects them only when that is too far off.

use std::{f64::consts::TAU, sync::Arc};

use throng_wire::motion::{Motion, POSITION_STEPS_PER_M, Path, VELOCITY_STEPS_PER_M_PER_S};

use crate::{Terrain, Vec3};

/// Where something is and which way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    pub position: Vec3,
    /// In radians: zero faces +z, π/2 faces +x.
    pub yaw: f64,
}

impl Pose {
    pub fn new(position: Vec3, yaw: f64) -> Pose {
        Pose { position, yaw }
    }

    /// The pose `fraction` of the way to `other`, turning the shorter way.
    pub fn towards(self, other: Pose, fraction: f64) -> Pose {
        let turn = other.yaw - self.yaw;
        let turn = turn - TAU * (turn / TAU + 0.5).floor();
        Pose::new(self.position.towards(other.position, fraction), self.yaw + turn * fraction)
    }
}

#[derive(Clone, Debug)]
pub struct Reckoner {
    tick_s: f64,
    gravity_m_per_s2: f64,
    terrain: Arc<Terrain>,
}

impl Reckoner {
    pub fn new(tick_rate: u8, gravity_m_per_s2: f64, terrain: Arc<Terrain>) -> Reckoner {
        Reckoner { tick_s: 1.0 / f64::from(tick_rate), gravity_m_per_s2, terrain }
    }

    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    pub fn set_terrain(&mut self, terrain: Arc<Terrain>) {
        self.terrain = terrain;
    }

    /// One coordinate of the straight line that a motion starts on.
    #[inline]
    pub fn along(&self, motion: &Motion, axis: usize, age_ticks: f64) -> f64 {
        let velocity = f64::from(motion.velocity[axis]) / VELOCITY_STEPS_PER_M_PER_S;
        f64::from(motion.position[axis]) / POSITION_STEPS_PER_M
            + velocity * (age_ticks * self.tick_s)
    }

    #[inline]
    pub fn position(&self, motion: &Motion, age_ticks: f64) -> Vec3 {
        let [x, y, z] = [0, 1, 2].map(|axis| self.along(motion, axis, age_ticks));
        let y = match motion.path {
            Path::Ground => self.terrain.height_m(x, z),
            Path::Line => y,
            Path::Fall => {
                // The motor applies gravity before it moves, hence the extra tick.
                let age_s = age_ticks * self.tick_s;
                let drop = 0.5 * self.gravity_m_per_s2 * age_s * (age_s + self.tick_s);
                (y - drop).max(self.terrain.height_m(x, z))
            }
        };
        Vec3::new(x, y, z)
    }

    pub fn pose(&self, motion: &Motion, age_ticks: f64) -> Pose {
        Pose::new(self.position(motion, age_ticks), f64::from(motion.yaw) / 256.0 * TAU)
    }
}
