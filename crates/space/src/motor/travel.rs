//! Moves a motor's cylinder over the terrain and among solids: along walls, up steps, under ceilings.

use throng_wire::{Vec3, look::Substance, state::Support};

use super::Motor;
use crate::{
    Body, Solid,
    body::{ground_m, on_grid, on_speed_grid},
};

const MAX_FALL_M_PER_S: f64 = 60.0;
/// Forgives the rounding of positions when they are compared.
pub(super) const SLACK_M: f64 = 0.002;
/// A stride is at most this many radii, so it cannot carry the middle through a wall, however thin.
const STRIDE_RADII: f64 = 0.9;
const SLIDE_PASSES: usize = 4;

/// The cylinder that a motor moves.
#[derive(Clone, Copy, Debug)]
pub struct Hull {
    pub radius_m: f64,
    pub height_m: f64,
    pub step_m: f64,
}

/// What is under and over a hull.
#[derive(Clone, Copy, Debug)]
pub(super) struct Room {
    pub floor_m: f64,
    /// If the floor is a solid, its rise over run along x and along z.
    pub solid_slope: Option<[f64; 2]>,
    pub ceiling_m: f64,
}

impl Hull {
    /// Whether something solid is on a level with it, when its feet are `at` some place.
    #[inline]
    pub(super) fn may_meet(self, solid: &Solid, at: Vec3) -> bool {
        solid.substance == Substance::Solid
            && solid.at.y + SLACK_M < at.y + self.height_m
            && solid.at.y + solid.height > at.y
    }
}

impl Motor {
    /// Moves along x and z for a tick, rising with the floor. Returns the room where it ends.
    #[inline]
    pub(super) fn travel(&self, body: &mut Body, hull: Hull, max_slope: f64) -> Room {
        let run_m = body.velocity.level_length() * self.tick_s;
        let strides = match self.scene.is_bare() {
            true => 1,
            false => (run_m / (STRIDE_RADII * hull.radius_m)) as u32 + 1,
        };
        let stride_s = self.tick_s / f64::from(strides);
        let mut room = self.shift(body, hull, max_slope, stride_s);
        for _ in 1..strides {
            room = self.shift(body, hull, max_slope, stride_s);
        }
        room
    }

    /// Moves a body aside by less than its radius, as far as walls let it.
    pub fn nudge(&self, body: &Body, offset: Vec3) -> Body {
        let mut moved = Body { velocity: offset, ..*body };
        let room = self.shift(&mut moved, self.hull(body), self.world.motor.max_slope, 1.0);
        // A grounded body's height is the terrain's, wherever it is.
        if moved.grounded {
            match room.solid_slope {
                Some(_) => (moved.grounded, moved.gait.support) = (false, Support::Solid),
                None => moved.position.y = room.floor_m,
            }
        }
        Body { velocity: body.velocity, ..moved }
    }

    /// Turns aside from ground that rises too steeply, and stops at the world's edge.
    fn shift(&self, body: &mut Body, hull: Hull, max_slope: f64, stride_s: f64) -> Room {
        let terrain = self.terrain();
        let (min, max) = (terrain.min_m(), terrain.max_m());
        let Body { position: from, velocity, .. } = body;
        for _attempt in 0..2 {
            let advance = |axis: usize, from: f64, velocity: &mut f64| {
                *velocity = on_speed_grid(*velocity);
                let to = from + *velocity * stride_s;
                if to < min[axis] || to > max[axis] {
                    *velocity = 0.0;
                }
                on_grid(to.clamp(min[axis], max[axis]))
            };
            let (x, z) = (advance(0, from.x, &mut velocity.x), advance(1, from.z, &mut velocity.z));
            let Some(to) = self.slide(*from, Vec3::new(x, from.y, z), velocity, hull) else {
                break;
            };
            let (ground, run) = (ground_m(terrain, to.x, to.z), (to - *from).level_length());
            let room = self.room_over(ground, to, hull);
            if room.floor_m > from.y && room.floor_m + hull.height_m > room.ceiling_m {
                break;
            }
            if ground - from.y <= (run + SLACK_M) * max_slope {
                *from = Vec3::new(to.x, from.y.max(room.floor_m), to.z);
                return room;
            }
            let [sx, sz] = terrain.slope(to.x, to.z);
            let uphill = velocity.x * sx + velocity.z * sz;
            if uphill > 0.0 {
                let share = uphill / (sx * sx + sz * sz);
                velocity.x -= sx * share;
                velocity.z -= sz * share;
            }
        }
        (velocity.x, velocity.z) = (0.0, 0.0);
        self.room(*from, hull)
    }

    /// Pushes `to` out of walls, and takes from the velocity what led into them. Gives nothing if
    /// there is no place for it within a stride of `from`.
    #[inline]
    fn slide(&self, from: Vec3, mut to: Vec3, velocity: &mut Vec3, hull: Hull) -> Option<Vec3> {
        if self.scene.is_bare() {
            return Some(to);
        }
        let (min, max) = (self.terrain().min_m(), self.terrain().max_m());
        for _pass in 0..SLIDE_PASSES {
            let mut was_pushed = false;
            let mut push = |to: &mut Vec3, intrusion: Option<(f64, [f64; 2])>| {
                let Some((depth_m, [x, z])) = intrusion else { return };
                to.x = on_grid((to.x + x * (depth_m + SLACK_M)).clamp(min[0], max[0]));
                to.z = on_grid((to.z + z * (depth_m + SLACK_M)).clamp(min[1], max[1]));
                let inward = (velocity.x * x + velocity.z * z).min(0.0);
                velocity.x = on_speed_grid(velocity.x - x * inward);
                velocity.z = on_speed_grid(velocity.z - z * inward);
                was_pushed = true;
            };
            self.scene.near(to.x, to.z, |solid| {
                let intrusion = self.intrusion(solid, to, hull);
                push(&mut to, intrusion)
            });
            self.scene.meshes_near(to, hull.radius_m, |mesh| {
                let intrusion = mesh.intrusion(to, hull, SLACK_M);
                push(&mut to, intrusion)
            });
            if !was_pushed {
                // Only what was put inside a wall may be thrown clear of it.
                let is_a_stride = (to - from).level_length() < hull.radius_m;
                return (is_a_stride || self.is_in_a_wall(from, hull)).then_some(to);
            }
        }
        None
    }

    pub(super) fn is_in_a_wall(&self, at: Vec3, hull: Hull) -> bool {
        let mut is_in = false;
        self.scene.near(at.x, at.z, |solid| is_in |= self.intrusion(solid, at, hull).is_some());
        self.scene.meshes_near(at, hull.radius_m, |it| {
            is_in |= it.intrusion(at, hull, SLACK_M).is_some()
        });
        is_in
    }

    /// How deep a hull is in a solid that it cannot step onto, and the way out.
    #[inline]
    fn intrusion(&self, solid: &Solid, at: Vec3, hull: Hull) -> Option<(f64, [f64; 2])> {
        if !hull.may_meet(solid, at) {
            return None;
        }
        let print = solid.footprint(at.x, at.z);
        let is_too_steep = solid.steepness() > self.world.motor.max_slope;
        let step_m = if is_too_steep { SLACK_M } else { hull.step_m };
        (print.gap_m < hull.radius_m && print.top_m > at.y + step_m)
            .then_some((hull.radius_m - print.gap_m, print.outward))
    }

    pub(super) fn room(&self, at: Vec3, hull: Hull) -> Room {
        self.room_over(ground_m(self.terrain(), at.x, at.z), at, hull)
    }

    #[inline]
    pub(super) fn room_over(&self, ground_m: f64, at: Vec3, hull: Hull) -> Room {
        let mut room = Room { floor_m: ground_m, solid_slope: None, ceiling_m: f64::INFINITY };
        self.scene.near(at.x, at.z, |solid| {
            let print = solid.footprint(at.x, at.z);
            if solid.substance != Substance::Solid || print.gap_m >= hull.radius_m {
                return;
            }
            if print.top_m > at.y + hull.step_m {
                if solid.at.y > at.y {
                    room.ceiling_m = room.ceiling_m.min(solid.at.y);
                }
            } else if on_grid(print.top_m) > room.floor_m {
                (room.floor_m, room.solid_slope) = (on_grid(print.top_m), Some(solid.slope()));
            }
        });
        self.scene.meshes_near(at, hull.radius_m, |mesh| {
            let (floor, ceiling_m) = mesh.room(at, hull);
            room.ceiling_m = room.ceiling_m.min(ceiling_m);
            if let Some((top_m, slope)) = floor.filter(|(top_m, _)| on_grid(*top_m) > room.floor_m)
            {
                (room.floor_m, room.solid_slope) = (on_grid(top_m), Some(slope));
            }
        });
        room
    }

    /// Adds a tick of gravity, then moves as [`Motor::rise`] does.
    #[inline]
    pub(super) fn fall(&self, body: &mut Body, hull: Hull, room: Room) {
        let falling = body.velocity.y - self.world.motor.gravity_m_per_s2 * self.tick_s;
        body.velocity.y = falling.max(-MAX_FALL_M_PER_S);
        (body.grounded, body.gait.support) = (false, Support::None);
        if self.rise(body, hull, room) {
            stand(body, room);
        }
    }

    /// Moves up or down for a tick, stopping at the ceiling or the floor. Returns whether it is on
    /// the floor.
    #[inline]
    pub(super) fn rise(&self, body: &mut Body, hull: Hull, room: Room) -> bool {
        body.velocity.y = on_speed_grid(body.velocity.y);
        let to = on_grid(body.position.y + body.velocity.y * self.tick_s);
        let highest = (room.ceiling_m - hull.height_m).max(body.position.y);
        let y = if to > highest { on_grid(highest) } else { to };
        body.position.y = y.max(room.floor_m);
        if body.position.y != to {
            body.velocity.y = 0.0;
        }
        y <= room.floor_m
    }
}

/// Puts a body on the floor. On a ramp it is given the vertical speed that viewers extrapolate.
#[inline]
pub(super) fn stand(body: &mut Body, room: Room) {
    let [x, z] = room.solid_slope.unwrap_or([0.0; 2]);
    body.position.y = room.floor_m;
    body.velocity.y = on_speed_grid(body.velocity.x * x + body.velocity.z * z);
    body.grounded = room.solid_slope.is_none();
    body.gait.support = if body.grounded { Support::None } else { Support::Solid };
}
