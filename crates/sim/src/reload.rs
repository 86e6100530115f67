//! Takes up a world's declarations, at the start and after each reload.

use std::sync::Arc;

use throng_space::Motor;
use throng_wire::{
    control::{CloseReason, Closed, ServerControl},
    frame::Visibility,
    look::{Collider, Piece},
    schema::{self, BodyKind},
    world::WorldInfo,
};

use crate::{Sim, attention::Attention, outlets::Topic, walking::Pace};

/// What the sim needs of a prefab to move and show its entities.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Traits {
    pub body: BodyKind,
    pub collider: Option<Collider>,
    pub visibility: Visibility,
    pub is_global: bool,
    pub is_saved: bool,
    /// It walks, thinks or is a spawner's, and whether it does so with no player near.
    pub is_npc: bool,
    pub is_sleepless: bool,
    pub pace: Option<Pace>,
    pub bumps: bool,
    pub mass_kg: f64,
    pub bounce: f64,
    pub friction: f64,
    pub gravity: f64,
}

impl Sim {
    pub(crate) fn declare(&mut self, world: WorldInfo, scenery: Vec<Piece>, traits: Vec<Traits>) {
        let is_first = !self.outlets.has_announced(Topic::World);
        let scenery_changed = is_first || *self.scenery != *scenery;
        let old_traits = std::mem::replace(&mut self.traits, traits);
        // This wakes every NPC that a player is near, as any may have been given a mind.
        self.attention = Attention::new(self.traits.iter().any(|traits| traits.is_npc));
        if scenery_changed {
            self.walkers.ways = Default::default();
            self.scenery = scenery.into();
            self.physics.set_scenery(&self.scenery);
            self.outlets.announce(
                Topic::Scenery,
                self.border.edition,
                ServerControl::Scenery(self.scenery.clone()),
            );
        }
        if !scenery_changed && world == *self.config.world && old_traits == self.traits {
            return;
        }
        self.config.world = Arc::new(world);
        self.outlets.announce(
            Topic::World,
            self.border.edition,
            ServerControl::World(self.config.world.clone()),
        );
        if is_first {
            self.announce_fault(None);
        }
        self.publisher.declare(&self.config, &self.traits);

        let mut scene = self.motor.scene.with_scenery(&self.scenery);
        for solid in self.motor.scene.solids() {
            if let Some(entity) = solid.entity {
                scene.set(entity, Some(*solid));
            }
        }
        self.motor = Motor::new(self.config.world.clone(), scene);
        for id in self.entities.ids() {
            let (Ok(entity), Some(prefab), Some(body)) =
                (self.entities.find(id), self.prefab_of(id), self.body(id))
            else {
                continue;
            };
            let (old, new) = (old_traits[prefab.index()], self.traits[prefab.index()]);
            if old != new {
                self.identify(entity, |identity| {
                    if identity.visibility == old.visibility {
                        identity.visibility = new.visibility;
                    }
                });
                if (old.body, new.body) == (BodyKind::Dynamic, BodyKind::Dynamic) {
                    self.physics.strip(id);
                } else {
                    self.physics.remove_moving(id);
                    self.store(entity, schema::Schema::TILT, None);
                }
                self.store(entity, schema::Schema::BEACON, None);
                self.relocate(id, body);
                self.announce_again(entity);
            } else if scenery_changed && new.body.has_motor() {
                // What it stood on may be gone.
                self.entities.wake(entity);
            }
            let known = &self.config.world.schema.prefabs[prefab.index()];
            if known.retired || known.body != BodyKind::Avatar {
                // Its client joins again by itself.
                self.dismiss(
                    id,
                    Closed::new(CloseReason::Timeout, "the world has other avatars now"),
                );
            }
        }
    }

    /// Shows every player what is wrong with the world's scripts, or that nothing is.
    pub fn announce_fault(&mut self, fault: Option<String>) {
        self.outlets.announce(Topic::Fault, self.border.edition, ServerControl::Fault(fault));
    }
}
