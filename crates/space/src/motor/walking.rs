//! An avatar on its own feet: walking, sprinting, crouching, jumping, dashing, climbing and swimming.

use throng_wire::{Vec3, input::Input, look::Substance, state::Support};

use super::{
    Hull, Motor, approach,
    travel::{SLACK_M, stand},
};
use crate::{Body, body::on_grid, yaw};

const DASH_S: f64 = 0.2;
/// How far beyond its own radius an avatar holds a ladder from.
const LADDER_REACH_M: f64 = 0.2;
/// Looking this far down, going forward on a ladder goes down it.
const DESCENDING_PITCH: i16 = -6000;
/// An avatar swims in water this deep, as a part of its height.
pub(super) const SWIMMING_DEPTH: f64 = 0.65;
/// A swimmer floats this far below the depth at which it would stop swimming.
pub(super) const FLOATING_M: f64 = 0.05;
pub(super) const BUOYANCY_M_PER_S: f64 = 0.5;

#[derive(Clone, Copy)]
enum Medium {
    Air,
    Ladder,
    /// With the height at which a swimmer floats.
    Water(f64),
}

impl Motor {
    #[inline]
    pub(super) fn walk(&self, body: &Body, input: Input) -> Body {
        let mut next = Body { yaw: input.yaw, ..*body };
        next.gait.dash_wait_ticks = body.gait.dash_wait_ticks.saturating_sub(1);
        let medium = self.medium(body, input);
        let asks = input.holds(Input::CROUCH) && self.world.motor.crouch_m_per_s > 0.0;
        next.gait.crouched = asks && matches!(medium, Medium::Air);
        if body.gait.crouched && !next.gait.crouched {
            let upright = self.hull(&next);
            let ceiling_m = self.room(body.position, upright).ceiling_m;
            next.gait.crouched = body.position.y + upright.height_m > ceiling_m + SLACK_M;
        }
        let hull = self.hull(&next);
        match medium {
            Medium::Air => self.tread(&mut next, input, hull),
            Medium::Ladder => self.climb(&mut next, input, hull),
            Medium::Water(floats_m) => self.swim(&mut next, input, hull, floats_m),
        }
        next
    }

    #[inline]
    fn medium(&self, body: &Body, input: Input) -> Medium {
        let (motor, Vec3 { x, y, z }) = (&self.world.motor, body.position);
        let in_water = |surface_m: f64| {
            let deep_m = surface_m - motor.height_m * SWIMMING_DEPTH;
            (y < deep_m).then(|| Medium::Water(on_grid(deep_m - FLOATING_M)))
        };
        let sea_m = self.terrain().tiles().and_then(|tiles| tiles.info().water_m);
        let (mut water, mut is_on_ladder) = (sea_m.and_then(in_water), false);
        self.scene.near(x, z, |solid| {
            if solid.substance == Substance::Solid {
                return;
            }
            let print = solid.footprint(x, z);
            if y >= print.top_m || y + motor.height_m <= solid.at.y {
                return;
            }
            if solid.substance == Substance::Water {
                water = in_water(print.top_m).filter(|_| print.gap_m < 0.0).or(water);
            } else if print.gap_m < motor.radius_m + LADDER_REACH_M && !input.holds(Input::JUMP) {
                let (sin, cos) = yaw::sin_cos(input.yaw);
                let faces_it = sin * print.outward[0] + cos * print.outward[1] < -0.3;
                let is_dropping_by = !body.has_footing() && body.velocity.y <= 0.0;
                let grabs =
                    (input.forward > 0 && (faces_it || print.gap_m < 0.0)) || is_dropping_by;
                is_on_ladder |= grabs || body.gait.support == Support::Ladder;
            }
        });
        if is_on_ladder { Medium::Ladder } else { water.unwrap_or(Medium::Air) }
    }

    #[inline]
    fn tread(&self, body: &mut Body, input: Input, hull: Hull) {
        let (motor, footing, before) = (&self.world.motor, self.footing(body), *body);
        if !self.dash(body, input) {
            let top_m_per_s = match () {
                _ if body.gait.crouched => motor.crouch_m_per_s,
                _ if input.holds(Input::SPRINT) => motor.sprint_m_per_s,
                _ => motor.walk_m_per_s,
            };
            self.steer(body, input, top_m_per_s, footing.acceleration);
        }
        let room = self.travel_on(body, hull, footing);
        let run_m = (body.position - before.position).level_length();
        // A body that is wedged between steep walls may jump, or it could never leave.
        let may_jump = (before.has_footing() && (!footing.is_sliding || run_m == 0.0))
            || before.gait.support == Support::Ladder;
        if may_jump && input.holds(Input::JUMP) && body.gait.speed > 0 {
            body.velocity.y = motor.jump_m_per_s;
        } else if before.has_footing() {
            if body.position.y - room.floor_m <= self.most_drop_m(&before, run_m, hull, footing) {
                return stand(body, room);
            }
            body.velocity.y = 0.0;
        }
        self.fall(body, hull, room);
    }

    /// Starts a dash if one is asked for and ready. Returns whether one is under way.
    #[inline]
    fn dash(&self, body: &mut Body, input: Input) -> bool {
        let motor = &self.world.motor;
        if motor.dash_m_per_s == 0.0 {
            return false;
        }
        let ticks = |seconds: f64| (seconds / self.tick_s + 0.5) as u16;
        let cooldown_ticks = ticks(motor.dash_cooldown_s);
        if input.holds(Input::DASH) && body.gait.dash_wait_ticks == 0 && body.gait.speed > 0 {
            let is_still = input.forward == 0 && input.right == 0;
            let way = wish(if is_still { Input { forward: 127, ..input } } else { input }).unit();
            let speed = motor.dash_m_per_s * speed_of(body);
            (body.velocity.x, body.velocity.z) = (way.x * speed, way.z * speed);
            body.gait.dash_wait_ticks = cooldown_ticks;
        }
        body.gait.dash_wait_ticks > cooldown_ticks.saturating_sub(ticks(DASH_S))
    }

    fn climb(&self, body: &mut Body, input: Input, hull: Hull) {
        let motor = &self.world.motor;
        let up = if input.pitch < DESCENDING_PITCH { -1.0 } else { 1.0 } * axis(input.forward);
        // Going down, it stays on the ladder until it reaches the floor.
        let forward = if up < 0.0 && !body.has_footing() { 0 } else { input.forward };
        let acceleration = motor.ground_acceleration_m_per_s2;
        self.steer(body, Input { forward, ..input }, motor.climb_m_per_s / 2.0, acceleration);
        let room = self.travel(body, hull, motor.max_slope);
        body.velocity.y = up * motor.climb_m_per_s * speed_of(body);
        (body.grounded, body.gait.support) = (false, Support::Ladder);
        if self.rise(body, hull, room) {
            stand(body, room);
        }
    }

    fn swim(&self, body: &mut Body, input: Input, hull: Hull, floats_m: f64) {
        let motor = &self.world.motor;
        let acceleration = motor.ground_acceleration_m_per_s2 / 3.0;
        self.steer(body, input, motor.swim_m_per_s, acceleration);
        let room = self.travel(body, hull, motor.max_slope);
        (body.grounded, body.gait.support) = (false, Support::Water);
        let (jumps, dives) = (input.holds(Input::JUMP), input.holds(Input::CROUCH));
        if jumps && body.position.y >= floats_m && body.gait.speed > 0 {
            body.velocity.y = motor.jump_m_per_s;
            return self.fall(body, hull, room);
        }
        let up = match (jumps, dives) {
            (true, _) => 1.0,
            (_, true) => -1.0,
            _ => axis(input.forward) * yaw::sin_cos(input.pitch as u16).0,
        };
        let wanted = up * motor.swim_m_per_s * speed_of(body) + BUOYANCY_M_PER_S;
        body.velocity.y = approach(body.velocity.y, wanted, acceleration * self.tick_s);
        let ceiling_m = room.ceiling_m.min(floats_m + hull.height_m);
        self.rise(body, hull, super::travel::Room { ceiling_m, ..room });
    }

    /// Brings the level velocity towards what the input asks for.
    #[inline]
    fn steer(&self, body: &mut Body, input: Input, top_m_per_s: f64, acceleration: f64) {
        self.accelerate(body, wish(input) * (top_m_per_s * speed_of(body)), acceleration);
    }

    #[inline]
    pub(super) fn accelerate(&self, body: &mut Body, velocity: Vec3, acceleration: f64) {
        let change = velocity - body.velocity;
        let (wanted, allowed) = (change.level_length(), acceleration * self.tick_s);
        let fraction = if wanted > allowed { allowed / wanted } else { 1.0 };
        body.velocity.x += change.x * fraction;
        body.velocity.z += change.z * fraction;
    }
}

/// The way that an input asks to go, at most one metre long.
#[inline]
fn wish(input: Input) -> Vec3 {
    let (forward, right) = (f64::from(input.forward), f64::from(input.right));
    let length = (forward * forward + right * right).sqrt().max(127.0);
    let (sin, cos) = yaw::sin_cos(input.yaw);
    Vec3::new((forward * sin - right * cos) / length, 0.0, (forward * cos + right * sin) / length)
}

/// From -1 to 1.
#[inline]
pub(super) fn axis(input: i8) -> f64 {
    f64::from(input.max(-127)) / 127.0
}

#[inline]
pub(super) fn speed_of(body: &Body) -> f64 {
    f64::from(body.gait.speed) / 256.0
}
