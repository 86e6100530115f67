//! Gives rapier the land and the zones a patch at a time, and only where a dynamic body is.

use std::collections::{BTreeMap, BTreeSet};

use rapier3d_f64::prelude::{ColliderBuilder, ColliderHandle, RigidBody};
use throng_space::{Scene, Solid};
use throng_wire::{EntityId, content::Bounds, look::Substance};

use super::{
    Physics,
    shapes::{height_field, pose_of, shape_of, vector},
};
use crate::Sim;

const SIDE_M: f64 = 32.0;
/// Covers an object whose middle is in the next patch.
const MARGIN_M: f64 = 6.0;
/// Patches that no body needs are looked for this often.
const SWEEP_TICKS: u32 = 256;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Patches {
    by_place: BTreeMap<[i32; 2], (Bounds, Vec<ColliderHandle>)>,
    /// One has gone that a sleeping body may need.
    has_gaps: bool,
}

impl Physics {
    pub fn forget_patches(&mut self, bounds: Bounds) {
        let Some(world) = &mut self.world else { return };
        for (_, (_, colliders)) in
            self.patches.by_place.extract_if(.., |_, (its, _)| its.meets(bounds))
        {
            for collider in colliders {
                drop(world.remove_collider(collider));
            }
            self.patches.has_gaps = true;
        }
    }

    pub fn wake(&mut self, id: EntityId) {
        if let Some((world, body)) = self.world.as_mut().zip(self.dynamics.get(&id)) {
            world.wake_up(*body, true);
        }
    }
}

impl Sim {
    pub(super) fn lay_patches(&mut self) {
        let (scene, tick_s) = (&self.motor.scene, self.tick_s());
        let Physics { world: Some(world), dynamics, patches, .. } = &mut self.physics else {
            return;
        };
        if !scene.is_streamed() && patches.by_place.is_empty() {
            return;
        }
        let spacing_m = scene.terrain().tiles().map_or(SIDE_M, |tiles| tiles.spacing_m());
        let squares = (SIDE_M / spacing_m).round().clamp(1.0, 64.0);
        let around = |body: &RigidBody| {
            let radius_m = body.colliders().first().map_or(0.0, |it| {
                world.colliders[*it].shape().compute_local_bounding_sphere().radius
            });
            let (at, stride_m) =
                (body.translation(), (body.linvel().length() * tick_s).min(4.0 * SIDE_M));
            Bounds::around(at.x, at.z, radius_m + stride_m + MARGIN_M).squares(squares * spacing_m)
        };
        let is_sweep =
            std::mem::take(&mut patches.has_gaps) || self.tick.0.is_multiple_of(SWEEP_TICKS);
        let bodies: Vec<_> = match is_sweep {
            true => dynamics.values().map(|body| &world.bodies[*body]).collect(),
            false => {
                let awake = self
                    .index
                    .awake
                    .iter()
                    .filter_map(|it| dynamics.get(&self.index.get(*it)?.identity.id));
                let active =
                    world.active_bodies().map(|(_, body)| body).filter(|it| it.is_dynamic());
                awake.map(|body| &world.bodies[*body]).chain(active).collect()
            }
        };
        let needed: BTreeSet<_> = bodies.into_iter().flat_map(around).collect();
        for (_, (_, colliders)) in
            patches.by_place.extract_if(.., |place, _| is_sweep && !needed.contains(place))
        {
            for collider in colliders {
                drop(world.remove_collider(collider));
            }
        }
        for place in needed {
            patches.by_place.entry(place).or_insert_with(|| {
                let bounds = Bounds::of_square(place, squares * spacing_m);
                let colliders = colliders_in(scene, bounds, squares as usize).into_iter();
                (bounds, colliders.map(|collider| world.insert_collider(collider, None)).collect())
            });
        }
    }
}

fn colliders_in(scene: &Scene, bounds: Bounds, squares: usize) -> Vec<ColliderBuilder> {
    let (terrain, mut colliders) = (scene.terrain(), Vec::new());
    let placed = |solid: &Solid| shape_of(solid).position(pose_of(solid));
    if let Some(tiles) = terrain.tiles() {
        let metres = |axis: usize, index: usize| bounds.0[axis] + index as f64 * tiles.spacing_m();
        colliders.push(height_field(bounds, [squares + 1; 2], |column, row| {
            terrain.height_m(metres(0, column), metres(1, row))
        }));
        let own = tiles.solids(bounds).filter(|it| bounds.distance_m([it.at.x, it.at.z]) == 0.0);
        colliders.extend(own.map(|solid| placed(&solid)));
    }
    for layer in scene.layers_near(bounds) {
        colliders.extend(
            layer.solids_near(bounds).filter(|it| it.substance == Substance::Solid).map(placed),
        );
        let triangles =
            layer.meshes.iter().filter(|it| it.bounds.meets(bounds)).flat_map(|it| it.triangles());
        let near = triangles.filter(|corners| {
            let [a, b, c] = corners.map(|it| Bounds::around(it.x, it.z, 0.0));
            a.with(b).with(c).meets(bounds)
        });
        let corners: Vec<_> = near.flatten().map(vector).collect();
        let faces =
            (0..corners.len() as u32 / 3).map(|face| [0, 1, 2].map(|it| 3 * face + it)).collect();
        // It fails if there are none.
        colliders.extend(ColliderBuilder::trimesh(corners, faces).ok());
    }
    colliders
}
