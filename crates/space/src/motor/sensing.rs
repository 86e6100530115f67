//! What a motor would meet nearby, for those who steer it: walls, and ground to keep off.

use throng_wire::Vec3;

use super::{Hull, Motor, travel::SLACK_M};
use crate::{MAX_RADIUS_M, body::ground_m, scene::NEAR_M};

/// A mesh is searched this far from a hull for a low wall, and then farther for a high one.
const MESH_REACHES_M: [f64; 2] = [0.25, 0.75];

/// Something that a hull cannot step onto, as seen from above.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    /// From the hull's side.
    pub gap_m: f64,
    /// The x and z of the way out.
    pub outward: [f64; 2],
    pub outline: Outline,
}

#[derive(Clone, Copy, Debug)]
pub enum Outline {
    /// Its own x axis lies along `across`.
    Box {
        middle: Vec3,
        half_m: [f64; 2],
        across: [f64; 2],
    },
    Round {
        middle: Vec3,
        radius_m: f64,
    },
    /// The nearest face of a mesh, whose ends are not known.
    Face,
}

impl Motor {
    /// Visits the walls within reach of a hull's side, as far as 3.5 m from its middle. What stairs
    /// could lead up to in the distance between is not yet a wall.
    #[inline]
    pub fn walls_near(&self, at: Vec3, hull: Hull, reach_m: f64, mut visit: impl FnMut(Wall)) {
        if self.scene.is_bare() {
            return;
        }
        let max_slope = self.world.motor.max_slope;
        let reach_m = reach_m.min(NEAR_M - hull.radius_m);
        self.scene.near(at.x, at.z, |solid| {
            if !hull.may_meet(solid, at) {
                return;
            }
            let print = solid.footprint(at.x, at.z);
            let gap_m = print.gap_m - hull.radius_m;
            let is_too_steep = solid.steepness() > max_slope;
            let climb_m = hull.step_m + gap_m.max(0.0) * max_slope;
            if gap_m < reach_m && (is_too_steep || print.top_m > at.y + climb_m) {
                let (middle, half_m) = (solid.at, [solid.half_x, solid.half_z]);
                let outline = match solid.is_round() {
                    true => Outline::Round { middle, radius_m: solid.half_x },
                    false => Outline::Box { middle, half_m, across: [solid.cos, -solid.sin] },
                };
                visit(Wall { gap_m, outward: print.outward, outline });
            }
        });
        self.scene.meshes_near(at, hull.radius_m + reach_m, |mesh| {
            let nearest = MESH_REACHES_M.into_iter().find_map(|far_m| {
                let radius_m = (hull.radius_m + far_m.min(reach_m)).min(MAX_RADIUS_M);
                let step_m = (hull.step_m + far_m * max_slope).min(0.9 * hull.height_m);
                let wide = Hull { radius_m, step_m, ..hull };
                let (depth_m, outward) = mesh.intrusion(at, wide, SLACK_M)?;
                let gap_m = radius_m - depth_m - hull.radius_m;
                Some(Wall { gap_m, outward, outline: Outline::Face })
            });
            nearest.into_iter().for_each(&mut visit);
        });
    }

    /// Whether a hull that went a short, level `offset` from `at` would come to ground too steep to
    /// stand on, to a drop or, unless it swims, to water out of its depth.
    #[inline]
    pub fn is_pitfall(&self, at: Vec3, offset: Vec3, hull: Hull, swims: bool) -> bool {
        let (terrain, max_slope) = (self.terrain(), self.world.motor.max_slope);
        let (to, rise_m) = (at + offset, hull.step_m + offset.level_length() * max_slope);
        let foot = Hull { radius_m: hull.radius_m / 2.0, step_m: rise_m, ..hull };
        let room = self.room_over(ground_m(terrain, to.x, to.z), to, foot);
        let is_steep = room.solid_slope.is_none() && terrain.steepest() > max_slope && {
            let [x, z] = terrain.slope(to.x, to.z);
            x * x + z * z > max_slope * max_slope
        };
        let ([min_x, min_z], [max_x, max_z]) = (terrain.min_m(), terrain.max_m());
        let is_outside = to.x < min_x || to.x > max_x || to.z < min_z || to.z > max_z;
        is_steep
            || is_outside
            || match self.swims_below_m(Vec3 { y: room.floor_m, ..to }, hull) {
                Some(_) => !swims,
                None => room.floor_m < at.y - rise_m,
            }
    }
}
