//! Changes to what entities stand on: tiles and zones that come, go and are reshaped.

use std::sync::Arc;

use throng_space::{Body, Layer, Tiles, Vec3, squares::Block};
use throng_wire::{EntityId, content::Bounds, frame::Phase, schema::BodyKind, state::Support};

use crate::{Sim, entities::Named, index::Entry};

#[derive(Default)]
pub struct Disturbed {
    pub tiles: Vec<Bounds>,
    /// Around pixels of tiles that were there already.
    pub edits: Vec<Bounds>,
}

impl Sim {
    /// Whatever is within the `disturbed` bounds follows the ground.
    pub(crate) fn change_tiles(&mut self, disturbed: &Disturbed, change: impl FnOnce(&mut Tiles)) {
        self.motor.scene.change_tiles(change);
        self.config.terrain = self.motor.scene.terrain().clone();
        self.publisher.reckoner.set_terrain(self.config.terrain.clone());
        let widest_m = self.config.terrain.tiles().map_or(0.0, Tiles::widest_m);
        for bounds in &disturbed.tiles {
            self.walkers.ways.touch_ground(*bounds);
        }
        for bounds in &disturbed.edits {
            self.walkers.ways.touch(bounds.grown(widest_m));
        }
        for bounds in disturbed.tiles.iter().chain(&disturbed.edits) {
            self.physics.forget_patches(*bounds);
            for (id, kind) in self.own_within(*bounds) {
                self.reground(id, kind);
            }
        }
    }

    pub(crate) fn replace_layer(
        &mut self,
        old: Option<&Arc<Layer>>,
        new: Option<&Arc<Layer>>,
        bounds: Bounds,
    ) {
        if let Some(old) = old {
            self.motor.scene.remove_layer(old);
        }
        if let Some(new) = new {
            self.motor.scene.add_layer(new);
        }
        self.physics.forget_patches(bounds);
        self.walkers.ways.touch(bounds);
        if old.is_some_and(|old| !old.solids.is_empty() || !old.meshes.is_empty()) {
            for (id, kind) in self.own_within(bounds) {
                self.unsettle(id, kind);
            }
        }
    }

    fn own_within(&self, bounds: Bounds) -> Vec<(EntityId, BodyKind)> {
        let ([x, z], Bounds([min_x, min_z, ..])) = (bounds.middle(), bounds);
        let block = Block::around(x, z, [x - min_x, z - min_z]);
        let is_own = |entry: &&Entry| !entry.is_ghost;
        self.index.entries_in(block).filter(is_own).map(|it| (it.identity.id, it.kind)).collect()
    }

    /// What it stood on may be gone.
    fn unsettle(&mut self, id: EntityId, kind: BodyKind) {
        match (kind, self.entities.find(id)) {
            (_, Ok(entity)) if kind.has_motor() => self.entities.wake(entity),
            (BodyKind::Dynamic, _) => self.physics.wake(id),
            _ => {}
        }
    }

    /// For an entity that was between two sims, each of which may have left a change of the ground to the other.
    pub(crate) fn follow_ground(&mut self, id: EntityId) {
        let terrain = &self.config.terrain;
        let is_on_tile = |it: &Body| {
            it.grounded
                && terrain.tiles().is_some_and(|tiles| {
                    tiles.cover(Bounds::around(it.position.x, it.position.z, 0.0))
                })
        };
        if self.body(id).as_ref().is_some_and(is_on_tile) {
            self.reground(id, BodyKind::Kinematic);
        }
    }

    /// What stood on the ground stays on it, and what moves by itself is never left under it.
    fn reground(&mut self, id: EntityId, kind: BodyKind) {
        self.unsettle(id, kind);
        let Some(body) = self.body(id).filter(|it| it.gait.support != Support::Parent) else {
            return;
        };
        let Vec3 { x, y, z } = body.position;
        let ground_m = self.config.terrain.height_m(x, z);
        let is_buried = y < ground_m && (kind.has_motor() || kind == BodyKind::Dynamic);
        if (body.grounded || is_buried) && (y - ground_m).abs() > 0.001 {
            self.relocate(id, Body { position: Vec3::new(x, ground_m, z), ..body });
        }
    }

    /// Has the scene show the zones that are there for an entity, or with none those of the world.
    #[inline]
    pub(crate) fn look_as(&mut self, entity: Option<EntityId>) {
        if let Some(world) = self.world_phase {
            let own = entity.and_then(|id| self.entities.seen::<Named>(id)).map(|it| it.0);
            self.motor.scene.phase = match own {
                Some(own) if own.owner == Some(own.id) => own.phase,
                own => world.with(own.map_or(Phase::default(), |it| it.phase)),
            };
        }
    }

    #[inline]
    pub(crate) fn phase_of(&self, id: EntityId) -> Phase {
        self.entities.seen::<Named>(id).map_or(Phase::default(), |named| named.0.phase)
    }
}
