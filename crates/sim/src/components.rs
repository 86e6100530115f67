//! Components: each entity's values, what they were on the last tick, and their bytes for clients.

use bevy_ecs::{component::Component, entity::Entity};
use rustc_hash::FxHashMap;
use throng_wire::{
    ComponentId, EntityId, Value,
    frame::Change,
    schema::{self, Audience, Schema},
};

use crate::{EntityError, Sim, border::Ghost, entities::Named, publish::Published};

/// Each list is in the order of the components' ids.
#[derive(Component, Default, serde::Serialize, serde::Deserialize)]
pub struct Values {
    pub current: Vec<(ComponentId, Vec<Value>)>,
    /// Those that clients may see, as of the last publishing.
    pub encoded: Vec<(ComponentId, Vec<u8>)>,
}

impl Values {
    #[inline]
    pub fn get(&self, component: ComponentId) -> Option<&[Value]> {
        self.current.iter().find(|(known, _)| *known == component).map(|(_, values)| &values[..])
    }

    pub fn set(&mut self, component: ComponentId, values: Option<Vec<Value>>) {
        replace(&mut self.current, component, values);
    }

    pub fn ids(&self) -> impl Iterator<Item = ComponentId> {
        self.current.iter().map(|(component, _)| *component)
    }
}

/// The components that have been written on this tick.
#[derive(Default)]
pub struct Changes {
    pub order: Vec<(Entity, ComponentId)>,
    pub before: FxHashMap<(Entity, ComponentId), Option<Vec<Value>>>,
}

impl Changes {
    pub fn written(&self) -> Vec<(Entity, ComponentId)> {
        self.order.clone()
    }

    /// What has been written so far, as by a reload between two ticks, is now how things stand.
    pub fn settle(&mut self) {
        self.before.clear();
    }
}

/// Puts a value in a sorted list or takes it out, and returns what was there.
fn replace<T>(list: &mut Vec<(ComponentId, T)>, id: ComponentId, new: Option<T>) -> Option<T> {
    match (list.binary_search_by_key(&id, |(known, _)| *known), new) {
        (Ok(at), Some(new)) => Some(std::mem::replace(&mut list[at].1, new)),
        (Ok(at), None) => Some(list.remove(at).1),
        (Err(at), new) => {
            list.splice(at..at, new.map(|new| (id, new)));
            None
        }
    }
}

impl Sim {
    /// Adds a component or replaces its values.
    pub fn set(
        &mut self,
        id: EntityId,
        component: ComponentId,
        values: &[Value],
    ) -> Result<(), EntityError> {
        let shape = &self.config.world.schema.component(component)?.shape;
        let bytes = shape.encode(values)?;
        // Clients put a child at the offset that they were sent, so the sim does too.
        let values =
            if component == Schema::ATTACHMENT { shape.decode(&bytes)? } else { values.into() };
        self.store(self.entities.find(id)?, component, Some(values));
        Ok(())
    }

    pub fn remove(&mut self, id: EntityId, component: ComponentId) -> Result<(), EntityError> {
        self.config.world.schema.component(component)?;
        self.store(self.entities.find(id)?, component, None);
        Ok(())
    }

    /// Takes only values that the component allows.
    pub(crate) fn store(
        &mut self,
        entity: Entity,
        component: ComponentId,
        new: Option<Vec<Value>>,
    ) {
        let Some(id) = self.entities.ecs.get::<Named>(entity).map(|named| named.0.id) else {
            return;
        };
        match (component, new.as_deref()) {
            (Schema::ATTACHMENT, new) => self.attach(id, entity, new.and_then(schema::attachment)),
            (Schema::TEAM, Some([Value::Text(name)])) => self.join_team(entity, Some(name)),
            (Schema::TEAM, _) => self.join_team(entity, None),
            (Schema::INTANGIBLE, _) => self.entities.wake(entity),
            _ => {}
        }
        let Some(mut values) = self.entities.ecs.get_mut::<Values>(entity) else { return };
        let old = replace(&mut values.current, component, new);
        let Changes { order, before } = &mut self.entities.changes;
        before.entry((entity, component)).or_insert_with(|| {
            order.push((entity, component));
            old
        });
    }

    /// A new session counts its actions from zero, and so must the components that pay for them.
    pub(crate) fn restamp(&mut self, entity: Entity) {
        let paying = self.publisher.paying.iter().map(|component| (entity, *component));
        let mut paying: Vec<_> = paying.collect();
        paying.sort_unstable();
        self.entities.changes.order.extend(paying);
    }

    #[inline]
    pub fn get(&self, id: EntityId, component: ComponentId) -> Option<&[Value]> {
        self.entities.get::<Values>(id)?.get(component)
    }

    /// As it was when the last tick ended.
    #[inline]
    pub(crate) fn get_before(&self, entity: Entity, component: ComponentId) -> Option<&[Value]> {
        match self.entities.changes.before.get(&(entity, component)) {
            Some(before) => before.as_deref(),
            None => self.entities.ecs.get::<Values>(entity)?.get(component),
        }
    }

    /// However often a component was written on a tick, it is encoded once.
    pub(crate) fn encode_changed_components(&mut self) {
        self.entities.changes.settle();
        let schema = &self.config.world.schema;
        for (entity, component) in self.entities.changes.order.drain(..) {
            let Ok(mut entity) = self.entities.ecs.get_entity_mut(entity) else { continue };
            if entity.contains::<Ghost>() {
                continue;
            }
            let listing = entity.get::<Published>().and_then(|published| published.listing);
            let pays = self.publisher.paying.contains(&component);
            let id = entity.get::<Named>().map(|named| named.0.id).filter(|_| pays);
            let stamp = id.and_then(|id| self.players.actions_handled(id));
            let Some(mut values) = entity.get_mut::<Values>() else { continue };

            let known = &schema.components[component.index()];
            let shared = values
                .get(component)
                .filter(|_| !known.retired && known.audience != Audience::Nobody);
            let mut bytes = shared.and_then(|values| known.shape.encode(values).ok());
            if let Some((bytes, stamp)) = bytes.as_mut().zip(stamp) {
                bytes.extend((stamp as u16).to_le_bytes());
            }
            let old = values.encoded.iter().find(|(known, _)| *known == component);
            if old.map(|(_, old)| old) == bytes.as_ref() {
                continue;
            }
            if let Some(listing) = listing {
                Change::Component(component, bytes.as_deref())
                    .write(listing.slot, self.publisher.cells.frame(listing));
            }
            replace(&mut values.encoded, component, bytes);
        }
    }
}
