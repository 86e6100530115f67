//! What moves by simple rules: things that follow their velocity, projectiles, and motors that
//! nobody is driving.

use bevy_ecs::entity::Entity;
use throng_space::{Body, Contact, Ray, Vec3, yaw};
use throng_wire::{EntityId, frame::Identity, input::Input, schema::BodyKind, state::Support};

use crate::{
    Event, Sim,
    entities::{Named, Placed, check},
    index::Entry,
};

/// A projectile stops this far short of what it strikes, so that it is not inside it.
const STANDOFF_M: f64 = 0.02;

impl Sim {
    pub(super) fn move_movers(&mut self) {
        for at in 0..self.index.awake.len() {
            if let Some(&Entry { entity, identity, kind, is_ghost: false, .. }) =
                self.index.get(self.index.awake[at])
                && kind != BodyKind::Walker
            {
                self.move_one(entity, identity, kind);
            }
        }
    }

    /// Takes a step that an entity missed between two sims.
    pub(crate) fn catch_up(&mut self, id: EntityId) {
        if let (Ok(entity), Some(&Named(identity))) =
            (self.entities.find(id), self.entities.get(id))
        {
            self.move_one(entity, identity, self.traits[identity.prefab.index()].body);
        }
    }

    #[inline]
    fn move_one(&mut self, entity: Entity, identity: Identity, kind: BodyKind) {
        if matches!(kind, BodyKind::Static | BodyKind::Dynamic)
            || (kind == BodyKind::Avatar && identity.owner == Some(identity.id))
        {
            return;
        }
        let Some(&Placed { body, falls, .. }) = self.entities.ecs.get(entity) else { return };
        self.look_as(Some(identity.id));
        let next = match kind {
            _ if body.gait.support == Support::Parent => return,
            BodyKind::Avatar => self.motor.step(&body, body.idle_input()),
            BodyKind::Walker => self.coast(identity.prefab, &body),
            BodyKind::Vehicle => {
                let mut parked = body;
                (parked.gait.vehicle, parked.gait.heading) = (Some(identity.prefab), body.yaw);
                self.motor.step(&parked, Input::default())
            }
            _ if body.velocity == Vec3::ZERO && !falls => return,
            BodyKind::Projectile => self.fly(entity, identity, body),
            _ => self.glide(body),
        };
        match check(next) {
            Ok(next) if self.traits[identity.prefab.index()].is_global => {
                self.relocate(identity.id, next)
            }
            Ok(next) => self.entities.place(entity, next),
            Err(_) => self.entities.halt(entity),
        }
    }

    /// One that is on the terrain stays on it.
    fn glide(&self, body: Body) -> Body {
        let mut position = body.position + body.velocity * self.tick_s();
        if body.grounded {
            position.y = self.config.terrain.height_m(position.x, position.z);
        }
        Body { position, ..body }
    }

    /// The whole of a tick's path is swept, so no speed carries a projectile through anything.
    fn fly(&mut self, projectile: Entity, identity: Identity, mut body: Body) -> Body {
        let traits = &self.traits[identity.prefab.index()];
        body.velocity.y -=
            self.config.world.motor.gravity_m_per_s2 * traits.gravity * self.tick_s();
        let radius_m = traits.collider.map_or(0.0, |collider| collider.size.x / 2.0);
        let from = body.position.raised(radius_m);
        let ray = Ray { radius_m, ..Ray::between(from, from + body.velocity * self.tick_s()) };
        if ray.direction.level_length() > 0.0 {
            body.yaw = yaw::from_radians(ray.direction.x.atan2(ray.direction.z));
        }
        let parent_of = |id| self.entities.attachments.parent_of(id).map(|(parent, _)| parent);
        let is_spared = |id| identity.owner.is_some_and(|it| it == id || Some(it) == parent_of(id));
        let Some(contact) = self.strike(&ray, |entry| !is_spared(entry.identity.id)) else {
            return Body { position: ray.at(ray.length_m).raised(-radius_m), ..body };
        };
        let at = ray.at((contact.distance_m - STANDOFF_M).max(0.0));
        let (entity, other, normal) = (identity.id, contact.entity, contact.normal);
        self.entities.set_falling(projectile, false);
        self.events.push_back(Event::Struck { entity, other, at, normal });
        Body { position: at.raised(-radius_m), velocity: Vec3::ZERO, ..body }
    }

    /// The first thing on a ray: terrain, scenery, or one of the `wanted` entities.
    pub(crate) fn strike(&self, ray: &Ray, wanted: impl Fn(&Entry) -> bool) -> Option<Contact> {
        let fixed = self.scene().strike(ray, |_: EntityId| true);
        let length_m = fixed.map_or(ray.length_m, |contact| contact.distance_m);
        let is_there = |entry: &Entry| self.scene().phase.shows(entry.identity.phase.zone());
        self.index.strike(&Ray { length_m, ..*ray }, |it| is_there(it) && wanted(it)).or(fixed)
    }
}
