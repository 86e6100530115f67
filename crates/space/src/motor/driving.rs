//! An avatar at the wheel: throttle, brakes, steering and grip.

use throng_wire::{Vec3, input::Input, world::Vehicle};

use super::{
    Motor, approach,
    travel::stand,
    walking::{axis, speed_of},
};
use crate::{Body, yaw};

/// Each is a part of the top speed or of the acceleration.
const REVERSE: f64 = 0.4;
const BRAKING: f64 = 2.0;
const COASTING: f64 = 0.5;
/// It leaves a floor that falls away more steeply than this, or than the terrain it was on.
const GENTLEST_DROP: f64 = 0.4;
const BUMP_M: f64 = 0.05;

impl Motor {
    pub(super) fn drive(&self, before: &Body, input: Input, vehicle: &Vehicle) -> Body {
        let (mut body, hull) = (*before, self.hull(before));
        if before.has_footing() {
            self.work_wheels(&mut body, input, vehicle);
        }
        body.yaw = body.gait.heading;
        let room = self.travel(&mut body, hull, self.world.motor.max_slope);
        let [x, z] = self.terrain().slope(before.position.x, before.position.z);
        let steepest = (1.5 * (x * x + z * z).sqrt()).max(GENTLEST_DROP);
        let most_drop_m = (body.position - before.position).level_length() * steepest + BUMP_M;
        match before.has_footing() && body.position.y - room.floor_m <= most_drop_m {
            true => stand(&mut body, room),
            // It keeps the vertical speed that a ramp gave it.
            false => self.fall(&mut body, hull, room),
        }
        body
    }

    fn work_wheels(&self, body: &mut Body, input: Input, vehicle: &Vehicle) {
        let in_frame = |heading: u16| yaw::rotate(body.velocity, heading.wrapping_neg());
        let ahead = in_frame(body.gait.heading).z;
        // The faster it goes, the wider it must turn to keep its grip.
        let radius_m = vehicle.turn_radius_m + ahead * ahead / vehicle.grip_m_per_s2;
        let turn = yaw::from_radians(-axis(input.right) * ahead * self.tick_s / radius_m);
        let heading = body.gait.heading.wrapping_add(turn);
        let Vec3 { x: sideways, y, z: ahead } = in_frame(heading);

        let brakes = input.holds(Input::JUMP);
        let throttle = if brakes { 0.0 } else { axis(input.forward) };
        let wanted = throttle
            * vehicle.top_m_per_s
            * speed_of(body)
            * if throttle < 0.0 { REVERSE } else { 1.0 };
        let effort = match () {
            _ if brakes || throttle * ahead < 0.0 => BRAKING,
            _ if throttle == 0.0 => COASTING,
            _ => 1.0,
        };
        let ahead = approach(ahead, wanted, vehicle.acceleration_m_per_s2 * effort * self.tick_s);
        let sideways = approach(sideways, 0.0, vehicle.grip_m_per_s2 * self.tick_s);
        body.velocity = yaw::rotate(Vec3::new(sideways, y, ahead), heading);
        body.gait.heading = heading;
    }
}
