//! The floors on which a motor could stand over one point, by the motor's own rules.
//!
//! A motor is a cylinder that stands on the highest thing within its radius. So each obstacle is grown
//! by that radius, and the motor is then a line.

use throng_space::{Solid, Vec3};
use throng_wire::content::Bounds;

use super::{
    MARGIN_M,
    floors::COLUMNS_PER_M,
    site::{DEEPEST_WADE, Ground, SWIMMING_DEPTH, Site, bounds_of},
};
use crate::paths::walker::Walker;

const MAX_STOREYS: usize = 32;
/// Forgives the rounding of heights when they are compared.
pub const SLACK_M: f32 = 0.001;

#[derive(Clone, Copy, PartialEq)]
enum Top {
    Costs(f32),
    Barred,
    /// That of a steep triangle: no floor, but a motor passes over it if it is within a step.
    Edge,
}

/// The heights between which something is in the way.
#[derive(Clone, Copy)]
pub struct Slab {
    pub low: f32,
    pub high: f32,
    top: Top,
}

impl Slab {
    fn new(low: f64, high: f64, top: Top) -> Slab {
        Slab { low: low.min(high) as f32, high: high as f32, top }
    }

    pub fn is_wall_from(&self, floor_m: f32, walker: &Walker) -> bool {
        self.high > floor_m + walker.step_m as f32 + SLACK_M
            && self.low < floor_m + walker.height_m as f32 - SLACK_M
    }
}

#[derive(Clone, Copy)]
pub struct Floor {
    pub y: f32,
    pub ceiling: f32,
    pub toll: u8,
}

#[derive(Clone, Default)]
pub struct Column {
    pub slabs: Vec<Slab>,
}

impl Column {
    /// Adds the ground and water to the obstacles' slabs, and visits the floors from the top down.
    pub fn floors(
        &mut self,
        site: &Site,
        at: [f64; 2],
        (ground, ground_m): (Ground, f64),
        mut visit: impl FnMut(Floor),
    ) {
        let walker = &site.walker;
        self.slabs.push(match ground {
            Ground::Absent => Slab::new(f64::NEG_INFINITY, f64::INFINITY, Top::Barred),
            Ground::Steep => Slab::new(f64::NEG_INFINITY, ground_m, Top::Barred),
            Ground::Costs(cost) => Slab::new(f64::NEG_INFINITY, ground_m, Top::Costs(cost)),
        });
        let (depth, top) = match walker.swims {
            true => (SWIMMING_DEPTH, Top::Costs(1.0)),
            false => (DEEPEST_WADE, Top::Barred),
        };
        for [bottom_m, surface_m] in site.waters(at, 0.0) {
            self.slabs.push(Slab::new(bottom_m, surface_m - depth * walker.height_m, top));
        }
        self.slabs.sort_by(|a, b| b.high.total_cmp(&a.high));
        let (mut ceiling, mut storeys) = (f32::INFINITY, 0);
        for (index, slab) in self.slabs.iter().enumerate() {
            let y = slab.high;
            if let Top::Costs(cost) = slab.top
                && y + walker.height_m as f32 - SLACK_M <= ceiling
                && !self.slabs[..index].iter().any(|it| it.is_wall_from(y, walker))
                && storeys < MAX_STOREYS
            {
                visit(Floor { y, ceiling, toll: site.toll(at, y.into(), cost) });
                storeys += 1;
            }
            if slab.top != Top::Edge {
                ceiling = ceiling.min(slab.low);
            }
        }
    }
}

pub enum Obstacle {
    Solid(Solid),
    /// With its normal, which does not point down.
    Triangle([Vec3; 3], Vec3),
}

impl Obstacle {
    pub fn all(site: &Site) -> impl Iterator<Item = Obstacle> {
        let triangles = site.triangles.iter().map(|&[a, b, c]| {
            let normal = match (b - a).cross(c - a).unit() {
                // One with no area is a line, and so lies in an upright plane.
                Vec3::ZERO => {
                    Vec3::new(0.0, 1.0, 0.0).cross(if a == b { c - a } else { b - a }).unit()
                }
                normal => normal,
            };
            if normal.y < 0.0 {
                Obstacle::Triangle([a, c, b], -normal)
            } else {
                Obstacle::Triangle([a, b, c], normal)
            }
        });
        site.solids.iter().copied().map(Obstacle::Solid).chain(triangles)
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Obstacle::Solid(solid) => {
                let (Vec3 { x, z, .. }, [x_m, z_m]) = (solid.at, solid.extent_m());
                Bounds([x - x_m, z - z_m, x + x_m, z + z_m])
            }
            Obstacle::Triangle(corners, _) => bounds_of(corners),
        }
    }

    /// Its part within a radius of a point.
    pub fn slab(&self, walker: &Walker, radius_m: f64, [x, z]: [f64; 2]) -> Option<Slab> {
        match self {
            Obstacle::Solid(solid) => {
                let print = Some(solid.footprint(x, z)).filter(|it| it.gap_m < radius_m)?;
                Some(match solid.steepness() > walker.max_slope {
                    // Not even its foot can be stepped on.
                    true => Slab::new(
                        solid.at.y,
                        print.top_m.max(solid.at.y + walker.step_m + 0.05),
                        Top::Barred,
                    ),
                    false => {
                        let top_m = eased(
                            print.top_m,
                            solid.at.y + solid.height,
                            solid.steepness(),
                            walker,
                        );
                        Slab::new(solid.at.y, top_m, Top::Costs(1.0))
                    }
                })
            }
            Obstacle::Triangle(corners, normal) => {
                slab_of_triangle(corners, *normal, walker, radius_m, Vec3::new(x, 0.0, z))
            }
        }
    }
}

/// The landing of a steep ramp is grown by more than a motor's radius, and sampled a column away. So
/// the ramp is raised just before it, where the motor does come within a step.
fn eased(height_m: f64, summit_m: f64, slope: f64, walker: &Walker) -> f64 {
    let reach_m = walker.radius_m + MARGIN_M + 1.0 / COLUMNS_PER_M as f64;
    let is_near = summit_m - height_m <= slope * reach_m;
    let can_land = slope * walker.radius_m <= walker.step_m;
    if is_near && can_land { height_m.max(summit_m - walker.step_m) } else { height_m }
}

fn slab_of_triangle(
    &[a, b, c]: &[Vec3; 3],
    normal: Vec3,
    walker: &Walker,
    radius_m: f64,
    at: Vec3,
) -> Option<Slab> {
    let edges = [(a, b), (b, c), (c, a)];
    let is_over =
        normal.y > 1e-6 && edges.iter().all(|(from, to)| (*to - *from).cross(at - *from).y >= 0.0);
    let on_edge = |(from, to): (Vec3, Vec3)| {
        let way = Vec3 { y: 0.0, ..to - from };
        let point =
            from.towards(to, ((at - from).dot(way) / way.dot(way).max(1e-12)).clamp(0.0, 1.0));
        ((at - point).level_length(), point)
    };
    let (gap_m, nearest) = match is_over {
        true => (0.0, at),
        false => edges.into_iter().map(on_edge).min_by(|p, q| p.0.total_cmp(&q.0))?,
    };
    if gap_m >= radius_m {
        return None;
    }
    let slope = normal.level_length() / normal.y.abs();
    let plane_m = |p: Vec3| a.y - (normal.x * (p.x - a.x) + normal.z * (p.z - a.z)) / normal.y;
    // On anything steeper, the part uphill is more than a step above the motor's feet.
    if slope <= walker.max_slope.min(walker.step_m / walker.radius_m) {
        let (height_m, lowest_m) = (plane_m(nearest), a.y.min(b.y).min(c.y));
        let low = (height_m - radius_m * slope).max(lowest_m);
        let top_m = eased(height_m - gap_m * slope, a.y.max(b.y).max(c.y), slope, walker);
        return Some(Slab::new(low, top_m, Top::Costs(1.0)));
    }
    // Its part within a radius is bounded across the slope by clipping, and along it by its plane.
    let across = Vec3::new(normal.z, 0.0, -normal.x).unit();
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for (from, to) in edges {
        let [p, q] = [from, to].map(|end| (end - at).dot(across));
        if p.min(q) <= radius_m && p.max(q) >= -radius_m {
            for (end, aside_m) in [(from, p), (to, q)] {
                let kept_m = aside_m.clamp(-radius_m, radius_m);
                let y = if kept_m == aside_m {
                    end.y
                } else {
                    from.y + (to.y - from.y) * (kept_m - p) / (q - p)
                };
                (low, high) = (low.min(y), high.max(y));
            }
        }
    }
    if normal.y > 1e-6 {
        low = low.max(plane_m(at) - radius_m * slope);
        high = high.min(plane_m(at) + radius_m * slope);
    }
    Some(Slab::new(low, high, Top::Edge))
}
