//! What the ground under a body allows it, whether a player steers that or a mind.

use super::{
    Motor,
    travel::{Hull, Room, SLACK_M},
};
use crate::Body;

#[derive(Clone, Copy)]
pub(super) struct Footing {
    slope: [f64; 2],
    steepness: f64,
    pub is_sliding: bool,
    pub acceleration: f64,
}

impl Motor {
    #[inline]
    pub(super) fn footing(&self, body: &Body) -> Footing {
        let motor = &self.world.motor;
        let slope = self.terrain().slope(body.position.x, body.position.z);
        let steepness = (slope[0] * slope[0] + slope[1] * slope[1]).sqrt();
        let is_sliding = body.grounded && steepness > motor.max_slope;
        let acceleration = match body.has_footing() && !is_sliding {
            true => motor.ground_acceleration_m_per_s2,
            false => motor.air_acceleration_m_per_s2,
        };
        Footing { slope, steepness, is_sliding, acceleration }
    }

    /// While sliding nothing may be climbed, so a slide always ends.
    #[inline]
    pub(super) fn travel_on(&self, body: &mut Body, hull: Hull, footing: Footing) -> Room {
        let (motor, Footing { slope, steepness, is_sliding, .. }) = (&self.world.motor, footing);
        if is_sliding {
            let pull = motor.gravity_m_per_s2 * self.tick_s / steepness;
            body.velocity.x -= slope[0] * pull;
            body.velocity.z -= slope[1] * pull;
        }
        self.travel(body, hull, if is_sliding { 0.0 } else { motor.max_slope })
    }

    /// How far down a body that has run so far follows the floor, and does not fall.
    #[inline]
    pub(super) fn most_drop_m(&self, before: &Body, run_m: f64, hull: Hull, on: Footing) -> f64 {
        let step_m = if before.grounded { 0.0 } else { hull.step_m };
        (2.0 * run_m * self.world.motor.max_slope.max(on.steepness)).max(step_m) + SLACK_M
    }
}
