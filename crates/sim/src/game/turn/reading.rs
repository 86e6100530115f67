//! Reading entities: a handler's own as it is now, and others as the last tick left them.

use bevy_ecs::entity::Entity;
use throng_space::{Body, Solid, Vec3, yaw};
use throng_wire::{
    ComponentId, EntityId, FromValue, InputId, PrefabId, Value,
    frame::{Identity, Visibility},
    input::Input,
    schema::{self, BodyKind, Schema},
};

use super::{Effect, Turn};
use crate::{
    border::Ghost,
    components::Values,
    driver::Driver,
    entities::{Named, Placed},
    game::{Fault, TimerId},
    index::{Entry, stance},
};

/// An entity, as a handler may read it.
pub struct EntityRef<'t> {
    turn: &'t Turn<'t>,
    entity: Entity,
    identity: &'t Identity,
    body: &'t Body,
    is_own: bool,
}

impl Turn<'_> {
    /// The handler's own entity, with what it has written so far.
    #[inline]
    pub fn own(&self) -> Result<EntityRef<'_>, Fault> {
        self.entity(self.me()?)
    }

    /// Fails for an entity that has despawned, is beyond reach, or was spawned on this tick.
    #[inline]
    pub fn entity(&self, id: EntityId) -> Result<EntityRef<'_>, Fault> {
        self.find(id).ok_or_else(|| {
            let cause = match (self.exists(id), self.sim.entry_of(id)) {
                (false, _) => "this entity has despawned",
                (_, None) => {
                    "this entity cannot be read yet: it is new on this tick, out of memory, or its player is away"
                }
                _ => "this entity is farther away than the world's `reach_m`",
            };
            Fault::new(cause).with_help("ask whether it is `present` first, or send it a message")
        })
    }

    #[inline]
    pub fn find(&self, id: EntityId) -> Option<EntityRef<'_>> {
        let (entities, is_own) = (&self.sim.entities, self.draft.me == Some(id));
        let entity = entities.any(id)?;
        let placed = entities.ecs.get::<Placed>(entity)?;
        let (identity, body) = match is_own {
            true => (
                &entities.ecs.get::<Named>(entity)?.0,
                self.draft.body.as_ref().unwrap_or(&placed.body),
            ),
            false => {
                let entry = self
                    .sim
                    .index
                    .get(placed.entry?)
                    .filter(|it| self.reaches(self.origin(), it))?;
                (&entry.identity, &entry.body)
            }
        };
        Some(EntityRef { turn: self, entity, identity, body, is_own })
    }

    /// Where reach is measured from. A handler with no entity reaches everywhere.
    #[inline]
    pub(super) fn origin(&self) -> Option<Vec3> {
        Some(self.sim.body(self.draft.me?)?.position)
    }

    #[inline]
    pub(super) fn reaches(&self, origin: Option<Vec3>, entry: &Entry) -> bool {
        origin.is_none_or(|origin| {
            (entry.body.position - origin).level_length() <= self.sim.config.reach_m
        }) || self.sim.traits[entry.identity.prefab.index()].is_global
    }

    /// The seconds until one of its own timers fires, if that is running.
    pub fn remaining_s(&self, timer: TimerId) -> Option<f64> {
        let drafted = self.draft.effects.iter().rev().find_map(|effect| match effect {
            Effect::Timer(known, due) if *known == timer => Some(*due),
            _ => None,
        });
        let due = drafted.unwrap_or_else(|| self.timers.due(self.draft.me?, timer))?;
        Some(due.saturating_sub(self.draft.tick) as f64 * self.sim.tick_s())
    }
}

impl<'t> EntityRef<'t> {
    pub fn id(&self) -> EntityId {
        self.identity.id
    }

    pub fn prefab(&self) -> PrefabId {
        self.identity.prefab
    }

    /// Whether it was made from this prefab, or from one that extends it.
    pub fn is(&self, prefab: PrefabId) -> bool {
        self.turn.rules.extends(self.prefab(), prefab)
    }

    /// The middle of its base.
    pub fn position(&self) -> Vec3 {
        self.body.position
    }

    pub fn velocity(&self) -> Vec3 {
        self.body.velocity
    }

    /// In radians: zero faces +z, π/2 faces +x.
    pub fn yaw(&self) -> f64 {
        yaw::to_radians(self.body.yaw)
    }

    /// Where an avatar looks from, or the middle of anything else.
    pub fn eye(&self) -> Vec3 {
        let traits = &self.turn.sim.traits[self.prefab().index()];
        match (traits.body, traits.collider) {
            (BodyKind::Avatar, _) => self.turn.sim.motor.eye(self.body),
            (_, Some(collider)) => Solid::new(collider, self.position(), 0).middle(),
            _ => self.position(),
        }
    }

    /// The way that it looks, with an avatar's pitch.
    pub fn facing(&self) -> Vec3 {
        let (input, is_driving) = (self.input(), self.body.gait.vehicle.is_some());
        yaw::direction(if is_driving { input.yaw } else { self.body.yaw }, input.pitch)
    }

    /// Whether an avatar's player is holding an input down.
    pub fn holds(&self, input: InputId) -> bool {
        self.input().holds(Input::button(input))
    }

    pub fn name(&self) -> Option<&'t str> {
        self.text(Schema::NAME)
    }

    pub fn team(&self) -> Option<&'t str> {
        self.text(Schema::TEAM)
    }

    pub fn visible(&self) -> Visibility {
        self.turn.draft.visibility.filter(|_| self.is_own).unwrap_or(self.identity.visibility)
    }

    pub fn is_tangible(&self) -> bool {
        !self.has(Schema::INTANGIBLE)
    }

    /// What multiplies an avatar's speed.
    pub fn speed_scale(&self) -> f64 {
        f64::from(self.body.gait.speed) / 256.0
    }

    /// How far an avatar's player sees.
    pub fn view_m(&self) -> f64 {
        let drafted = self.turn.draft.view_m.filter(|_| self.is_own);
        drafted.unwrap_or_else(|| self.turn.sim.view_range_m(self.id())).into()
    }

    /// `standing`, `crouching`, `swimming`, `climbing` or `driving`.
    pub fn stance(&self) -> &'static str {
        let is_avatar = self.turn.sim.traits[self.prefab().index()].body == BodyKind::Avatar;
        stance(self.body).filter(|_| is_avatar).unwrap_or("standing")
    }

    pub fn owner(&self) -> Option<EntityId> {
        self.identity.owner.filter(|owner| self.turn.exists(*owner))
    }

    /// What it is attached to. A vehicle's parent is its driver.
    pub fn parent(&self) -> Option<EntityId> {
        let (parent, _) = schema::attachment(self.values(Schema::ATTACHMENT)?)?;
        Some(parent).filter(|parent| self.turn.exists(*parent))
    }

    /// What an avatar is driving.
    pub fn vehicle(&self) -> Option<EntityId> {
        let vehicle = self.turn.sim.entities.attachments.vehicle_of(self.id());
        vehicle.filter(|vehicle| self.body.gait.vehicle.is_some() && self.turn.exists(*vehicle))
    }

    pub fn has(&self, component: ComponentId) -> bool {
        self.values(component).is_some()
    }

    /// A field of one of its components, as `i64`, `f64`, `bool`, `String`, `Option<EntityId>`,
    /// `Vec3`, a `Vec` or a `BTreeMap` of those, `Fields` or `Value`.
    pub fn get<T: FromValue>(&self, component: ComponentId, field: &str) -> Result<T, Fault> {
        let index = self.turn.rules.components[component.index()].index_of(field)?;
        self.turn.typed(&self.held(component)?[index], field)
    }

    #[doc(hidden)]
    #[inline]
    pub fn held(&self, component: ComponentId) -> Result<&'t [Value], Fault> {
        self.values(component).ok_or_else(|| {
            let schema = &self.turn.rules.schema;
            let (owner, name) = (
                &schema.prefabs[self.prefab().index()].name,
                &schema.components[component.index()].shape.name,
            );
            Fault::new(format!("this {owner} has no `{name}`")).with_help(format!(
                "list it in the prefab's `components`, or ask `has({name})` first"
            ))
        })
    }

    #[inline]
    pub(in crate::game) fn values(&self, component: ComponentId) -> Option<&'t [Value]> {
        let Turn { sim, draft, .. } = self.turn;
        match self.is_own {
            true => draft
                .component(component)
                .unwrap_or_else(|| sim.entities.ecs.get::<Values>(self.entity)?.get(component)),
            false => sim.get_before(self.entity, component),
        }
    }

    fn text(&self, component: ComponentId) -> Option<&'t str> {
        if let [Value::Text(text)] = self.values(component)? { Some(text) } else { None }
    }

    fn input(&self) -> Input {
        let ecs = &self.turn.sim.entities.ecs;
        let driven = ecs.get::<Driver>(self.entity).map(Driver::last_input);
        driven.or_else(|| ecs.get::<Ghost>(self.entity)?.input).unwrap_or(self.body.idle_input())
    }

    pub(super) fn body(&self) -> Body {
        *self.body
    }
}
