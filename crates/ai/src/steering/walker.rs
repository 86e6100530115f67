//! What a crowd is given on each tick, and what it gives back.

use serde::{Deserialize, Serialize};
use throng_space::{Body, Hull, Motor, Vec3};
use throng_wire::EntityId;

use crate::steering::{Memory, Wish, flat::Flat};

/// One that the crowd steers.
#[derive(Clone, Copy, Debug)]
pub struct Walker<'a> {
    pub id: EntityId,
    pub body: Body,
    /// Its radius is above zero, and at most 3 m.
    pub hull: Hull,
    /// Before its gait's speed scales it. One that lags its leader goes up to 30% faster.
    pub speed_m_per_s: f64,
    pub swims: bool,
    pub detail: Detail,
    pub wish: Wish,
    /// The corners on the way to what it wishes for, or none to go straight there. If the wish has
    /// a target, that takes the place of the last corner, so the next corner alone is given as
    /// `[corner, target]`. Call [`Memory::restart`] when these change.
    pub route: &'a [Vec3],
    pub memory: Memory,
}

impl Walker<'_> {
    /// What its motor multiplies a velocity by.
    pub(crate) fn haste(&self) -> f32 {
        f32::from(self.body.gait.speed) / 256.0
    }

    pub(crate) fn is_pitfall(&self, motor: &Motor, offset: Flat) -> bool {
        // One that is already in the water has to get out of it.
        self.body.has_footing()
            && motor.is_pitfall(self.body.position, offset.into(), self.hull, self.swims)
    }

    pub(crate) fn top_m_per_s(&self) -> f32 {
        self.speed_m_per_s as f32 * self.haste()
    }
}

/// One that walkers avoid and the crowd does not steer: a player, a sleeper or a ghost.
#[derive(Clone, Copy, Debug)]
pub struct Bystander {
    pub id: EntityId,
    pub position: Vec3,
    pub velocity: Vec3,
    pub radius_m: f64,
    pub height_m: f64,
}

/// How often a walker decides. Between decisions it still keeps out of those that it touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Five times a second, or seven at a run.
    #[default]
    Full,
    /// Twice a second, for where no player is near.
    Coarse,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    /// It may be at rest in a queue, and must still be kept awake.
    #[default]
    Moving,
    /// Its wish is met, for now: it is where it wanted to be, or as near as the crowd there allows.
    Arrived,
    /// It has made no headway for three seconds, or thirty in a queue, and is still trying.
    Stuck,
}

/// One walker's tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    /// Along x and z, for `Motor::stride`.
    pub velocity: [f64; 2],
    pub yaw: u16,
    pub status: Status,
    /// Above zero it is grazing, and may sleep if it is woken after this many ticks.
    pub pause_ticks: u32,
    /// To be given back on the next tick.
    pub memory: Memory,
}
