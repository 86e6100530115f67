//! Turns an object into an entity when a player comes to it. Until then it is one pixel of a tile.

use std::collections::BTreeMap;

use throng_space::{Vec3, tile::Pixel};
use throng_wire::{EntityId, content::Bounds, streaming::Sheet};

use super::Edit;
use crate::{
    Sim,
    game::{Game, Spawn},
};

const TOUCHES_PER_TICK: usize = 100;
/// A player feels about it each time that it has gone this share of the shortest reach.
const STRIDE: f64 = 0.125;

impl Sim {
    /// Whether this sim decides what is made at a place.
    pub(in crate::game) fn governs(&self, at: Vec3) -> bool {
        let cell = throng_wire::CellKey::containing(self.border.instance, at.x, at.z);
        !self.border.is_shared || self.border.chart().owner_of(cell) == Some(self.border.me)
    }
}

impl Game {
    pub(super) fn touch_objects(&mut self, sim: &mut Sim) {
        let (kinds, terrain) = (&self.rules.touched, sim.config.terrain.clone());
        let Some((tiles, reach_m)) =
            terrain.tiles().zip(kinds.values().map(|(_, touch_m)| *touch_m).reduce(f64::max))
        else {
            return;
        };
        let stride_m = STRIDE * kinds.values().map(|(_, touch_m)| *touch_m).fold(reach_m, f64::min);
        // One who stands still may have had a tile load under it.
        let is_turn =
            |id: EntityId| self.ticks.wrapping_add(id.0).is_multiple_of(sim.ticks_per_s());
        let mut touched = BTreeMap::new();
        for at in self.streaming.watchers.strides(stride_m, is_turn) {
            for object in
                tiles.objects(Bounds::around(at.x, at.z, reach_m), |kind| kinds.contains_key(&kind))
            {
                let (prefab, touch_m) = kinds[&object.pixel.kind()];
                let is_there = || {
                    let plot = self.streaming.plots.all.get(&object.tile);
                    plot.and_then(|it| it.get((Sheet::Objects, object.index)))
                        == Some(object.pixel.0.into())
                };
                if (object.at - at).length() <= touch_m && is_there() && sim.governs(object.at) {
                    touched.insert((object.tile, object.index), (prefab, object));
                }
            }
        }
        for (prefab, object) in touched.into_values().take(TOUCHES_PER_TICK) {
            let id = EntityId(sim.entities.next_id);
            if let Ok(birth) =
                self.rules.conceive(id, prefab, &Spawn::new(), (object.at, object.pixel.yaw()))
            {
                // One commit has both, so a crash leaves the object or the entity.
                self.edit(sim, Edit::Object(object.tile, object.index, Pixel::default()));
                self.bear(sim, birth);
            }
        }
    }
}
