//! An NPC on its feet: it asks for a velocity, where an avatar works controls. No client predicts it.

use throng_wire::{Vec3, look::Substance, state::Support};

use super::{
    Hull, Motor, approach,
    travel::{Room, stand},
    walking::{BUOYANCY_M_PER_S, FLOATING_M, SWIMMING_DEPTH, speed_of},
};
use crate::{
    Body,
    body::{ground_m, on_grid, on_speed_grid},
};

impl Motor {
    /// The body one tick later, if it wants a velocity along x and z, which its gait's speed scales.
    /// It meets all that it would in [`Motor::step`], but never jumps, dashes or climbs a ladder.
    #[inline]
    pub fn stride(&self, body: &Body, velocity: [f64; 2], yaw: u16, hull: Hull) -> Body {
        let mut from = Body { yaw, ..*body };
        if body.gait.support == Support::Parent {
            return from;
        }
        let is_streamed = self.scene.is_streamed();
        if is_streamed && from.grounded {
            from.position.y = ground_m(self.terrain(), from.position.x, from.position.z);
        }
        let is_ready = |at: Vec3| !is_streamed || self.scene.is_ready(at);
        if is_ready(from.position) {
            let wanted = Vec3::new(velocity[0], 0.0, velocity[1]) * speed_of(body);
            let wanted = if wanted.level_length().is_finite() { wanted } else { Vec3::ZERO };
            let next = self.stroll(&from, wanted, hull).unwrap_or_else(|| {
                let mut next = from;
                match self.swims_below_m(from.position, hull) {
                    Some(deep_m) => self.paddle(&mut next, wanted, hull, deep_m),
                    None => self.pace(&mut next, wanted, hull),
                }
                next
            });
            if is_ready(next.position) {
                return next;
            }
        }
        Body { velocity: Vec3::ZERO, ..from }
    }

    /// The common case, for one look at the scene and not three: a short step on gentle, dry ground
    /// with nothing in reach. It gives what [`Motor::pace`] would.
    #[inline]
    fn stroll(&self, from: &Body, wanted: Vec3, hull: Hull) -> Option<Body> {
        let (motor, terrain, Vec3 { x, y, z }) = (&self.world.motor, self.terrain(), from.position);
        let is_wet = terrain.tiles().and_then(|it| it.info().water_m).is_some_and(|it| y < it);
        if !from.grounded || is_wet {
            return None;
        }
        let (mut body, reach_m, mut is_near) = (*from, 2.0 * hull.radius_m, false);
        self.scene.near(x, z, |solid| {
            let [x_m, z_m] = solid.extent_m().map(|it| it + reach_m);
            is_near |= ((x - solid.at.x).abs() < x_m) & ((z - solid.at.z).abs() < z_m);
        });
        self.scene.meshes_near(from.position, reach_m, |_| is_near = true);
        if is_near {
            return None;
        }
        self.accelerate(&mut body, wanted, motor.ground_acceleration_m_per_s2);
        let [east, south] = [body.velocity.x, body.velocity.z].map(on_speed_grid);
        let (to_x, to_z) = (on_grid(x + east * self.tick_s), on_grid(z + south * self.tick_s));
        body.velocity = Vec3::new(east, 0.0, south);
        body.position = Vec3::new(to_x, ground_m(terrain, to_x, to_z), to_z);
        let run_m = (body.position - from.position).level_length();
        let ([min_x, min_z], [max_x, max_z]) = (terrain.min_m(), terrain.max_m());
        let is_gentle = terrain.steepest() <= motor.max_slope || {
            let [x, z] = terrain.slope(x, z);
            (x * x + z * z).sqrt() <= motor.max_slope
        };
        let is_inside = min_x < to_x && to_x < max_x && min_z < to_z && to_z < max_z;
        let is_level = (body.position.y - y).abs() <= run_m * motor.max_slope;
        (is_gentle && is_inside && is_level && run_m < 0.8 * hull.radius_m).then_some(body)
    }

    /// If a hull swims at this point, the height at which it would stop swimming.
    #[inline]
    pub(super) fn swims_below_m(&self, at: Vec3, hull: Hull) -> Option<f64> {
        let under = |surface_m: f64| {
            Some(surface_m - hull.height_m * SWIMMING_DEPTH).filter(|deep_m| at.y < *deep_m)
        };
        let mut deep_m = self.terrain().tiles().and_then(|it| it.info().water_m).and_then(under);
        self.scene.near(at.x, at.z, |solid| {
            if solid.substance == Substance::Water && at.y + hull.height_m > solid.at.y {
                let print = solid.footprint(at.x, at.z);
                deep_m = under(print.top_m).filter(|_| print.gap_m < 0.0).or(deep_m);
            }
        });
        deep_m
    }

    #[inline]
    fn pace(&self, body: &mut Body, wanted: Vec3, hull: Hull) {
        let (footing, before) = (self.footing(body), *body);
        self.accelerate(body, wanted, footing.acceleration);
        let room = self.travel_on(body, hull, footing);
        if before.has_footing() {
            let run_m = (body.position - before.position).level_length();
            if body.position.y - room.floor_m <= self.most_drop_m(&before, run_m, hull, footing) {
                return stand(body, room);
            }
            body.velocity.y = 0.0;
        }
        self.fall(body, hull, room);
    }

    fn paddle(&self, body: &mut Body, wanted: Vec3, hull: Hull, deep_m: f64) {
        let motor = &self.world.motor;
        let acceleration = motor.ground_acceleration_m_per_s2 / 3.0;
        self.accelerate(body, wanted, acceleration);
        let room = self.travel(body, hull, motor.max_slope);
        (body.grounded, body.gait.support) = (false, Support::Water);
        body.velocity.y = approach(body.velocity.y, BUOYANCY_M_PER_S, acceleration * self.tick_s);
        let ceiling_m = room.ceiling_m.min(on_grid(deep_m - FLOATING_M) + hull.height_m);
        self.rise(body, hull, Room { ceiling_m, ..room });
    }
}
