//! Benchmarks of a cluster. `cost` and `failover` run real processes, and the rest run in virtual time.

pub mod bus;
pub mod cost;
pub mod crossings;
pub mod failover;
mod rig;
pub mod sector;

use throng_space::Vec3;
use throng_wire::CellKey;

pub use self::rig::Rig;
use crate::Lab;

/// A point on a border that runs along z, at least half a sector from any corner.
pub fn border(lab: &Lab) -> Option<Vec3> {
    let (chart, [min_x, min_z], [max_x, max_z]) =
        (lab.chart(), lab.terrain().min_m(), lab.terrain().max_m());
    let side_m = f64::from(chart.sector_cells * CellKey::SIDE_M);
    let lines = |min: f64, max: f64| {
        ((min / side_m).ceil() as i32 + 1..(max / side_m) as i32).map(|it| f64::from(it) * side_m)
    };
    let owner = |x: f64, z: f64| chart.owner_of(CellKey::containing(0, x, z));
    let mut points = lines(min_z, max_z)
        .flat_map(|z| lines(min_x, max_x).map(move |x| Vec3::new(x, 0.0, z - side_m / 2.0)));
    points.find(|at| owner(at.x - 1.0, at.z) != owner(at.x + 1.0, at.z))
}
