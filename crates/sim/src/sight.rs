//! Who may see an entity. Gateways hold clients to this; the sim asks it of actions and events.

use bevy_ecs::{component::Component, entity::Entity};
use throng_wire::{
    EntityId,
    frame::{Identity, Visibility},
};

use crate::{Sim, entities::Named, publish::Published};

/// A gateway keeps an entity in view a little beyond its range, and a client sees it a little late.
const LENIENCE: f64 = 1.03;
const LENIENCE_M: f64 = 4.0;

/// How far an avatar's player sees, if not as far as the world says.
#[derive(Component, serde::Serialize, serde::Deserialize)]
pub struct ViewRange(pub u16);

/// Gateways know teams by number, and every sim has to come to the same one.
pub fn team_number(name: &str) -> u64 {
    u64::from_le_bytes(blake3::hash(name.as_bytes()).as_bytes().as_chunks().0[0]) | 1
}

impl Sim {
    pub(crate) fn join_team(&mut self, entity: Entity, name: Option<&str>) {
        let team = name.map_or(0, team_number);
        let old = self.entities.ecs.get::<Named>(entity).map(|named| named.0);
        self.players
            .regrouped
            .extend(old.filter(|it| it.team != team && it.owner == Some(it.id)).map(|it| it.id));
        self.identify(entity, |identity| identity.team = team);
    }

    pub fn set_visibility(&mut self, id: EntityId, visibility: Visibility) {
        if let Ok(entity) = self.entities.find(id) {
            self.identify(entity, |identity| identity.visibility = visibility);
        }
    }

    pub fn set_view_range(&mut self, avatar: EntityId, view_m: u16) {
        if let Ok(entity) = self.entities.find(avatar) {
            self.entities.ecs.entity_mut(entity).insert(ViewRange(view_m));
            if self.border.is_shared {
                self.announce_again(entity);
            }
        }
    }

    pub fn view_range_m(&self, avatar: EntityId) -> u16 {
        self.entities.seen::<ViewRange>(avatar).map_or(self.config.view_m, |range| range.0)
    }

    pub(crate) fn identify(&mut self, entity: Entity, change: impl FnOnce(&mut Identity)) {
        let Some(mut named) = self.entities.ecs.get_mut::<Named>(entity) else { return };
        let before = named.0;
        change(&mut named.0);
        self.uses_sight |= named.0.visibility == Visibility::InSight;
        if named.0 != before {
            self.announce_again(entity);
        }
    }

    /// A child is hidden with its parent, which it would otherwise give away.
    pub(crate) fn veil(&mut self, entity: Entity, parent: Option<Identity>) {
        if let Some(mut published) = self.entities.ecs.get_mut::<Published>(entity)
            && std::mem::replace(&mut published.parent, parent) != parent
        {
            self.announce_again(entity);
        }
    }

    pub(crate) fn announce_again(&mut self, entity: Entity) {
        if let Some(mut published) = self.entities.ecs.get_mut::<Published>(entity) {
            published.is_outdated = true;
        }
        self.entities.wake(entity);
    }

    /// Whether an avatar's player can have `target` in its mirror.
    pub fn may_see(&self, avatar: EntityId, target: EntityId) -> bool {
        let seen = || {
            let identity =
                self.entities.seen::<Published>(target)?.identity(self.entities.seen(target)?);
            let (viewer, body) = (self.seen_body(avatar)?, self.seen_body(target)?);
            let prefab = &self.config.world.schema.prefabs[identity.prefab.index()];
            let range_m = f64::from(prefab.range_m).min(self.view_range_m(avatar).into());
            let in_range = self.traits[identity.prefab.index()].is_global
                || (body.position - viewer.position).level_length()
                    <= range_m * LENIENCE + LENIENCE_M;
            let motor = &self.config.world.motor;
            let top = body.position.raised(prefab.collider.map_or(motor.height_m, |it| it.size.y));
            let in_sight = || {
                self.scene().in_sight(
                    viewer.position.raised(motor.eye_m(false)),
                    top,
                    &mut Default::default(),
                )
            };
            let relation =
                identity.relation_to(avatar, self.entities.seen::<Named>(avatar)?.0.team);
            Some(
                in_range
                    && self.phase_of(avatar).shows(identity.phase.zone())
                    && identity.is_visible(relation, in_sight),
            )
        };
        seen().unwrap_or(false)
    }
}
