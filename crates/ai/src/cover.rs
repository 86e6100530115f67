//! Finds a spot to hide in.

use throng_space::{Ray, Scene, Vec3, yaw};

use crate::paths::Walker;

const RING_M: f64 = 2.0;
/// One who is this far to a side of a spot is hidden too.
const MARGIN_M: f64 = 0.4;

/// The nearest spot within a radius where a head at some height is hidden from an eye, and how many were tried.
pub fn cover(
    scene: &Scene,
    walker: &Walker,
    head_m: f64,
    (from, radius_m): (Vec3, f64),
    eye: Vec3,
) -> (Option<Vec3>, u64) {
    let ring = |ring: u32| {
        let spots = (6 * ring).max(1);
        (0..spots).map(move |spot| {
            from + yaw::direction((spot * 65_536 / spots) as u16, 0) * (f64::from(ring) * RING_M)
        })
    };
    let is_hidden = |at: &Vec3| {
        let (top, way) = (at.raised(head_m), (*at - eye).unit());
        let side = Vec3::new(way.z, 0.0, -way.x) * MARGIN_M;
        let is_blocked = |to| scene.strike(&Ray::between(to, eye), |_| false).is_some();
        [top, top + side, top - side].into_iter().all(is_blocked)
    };
    let mut tried = 0;
    let spots = (0..=(radius_m / RING_M) as u32).flat_map(ring).inspect(|_| tried += 1);
    // Anything higher would have to be climbed.
    let over_ground_m = |at: Vec3| at.y - scene.terrain().height_m(at.x, at.z);
    let is_level = |at: &Vec3| {
        (over_ground_m(*at) - over_ground_m(from)).abs().min((at.y - from.y).abs()) <= walker.step_m
    };
    let found = spots.filter_map(|at| walker.footing(scene, at)).filter(is_level).find(is_hidden);
    (found, tried)
}
