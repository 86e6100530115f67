//! Attachment: children that move with their parents, and vehicles that move with their drivers.
//!
//! A driver's own motor does the driving, so its client predicts it, and the vehicle is its child.

use std::collections::BTreeMap;

use bevy_ecs::entity::Entity;
use throng_space::{Body, Vec3, yaw};
use throng_wire::{
    EntityId, Value,
    frame::{Identity, Visibility},
    schema::{BodyKind, Schema},
    state::{Gait, Support},
};

use crate::{
    Sim,
    entities::{Named, check},
    publish::Published,
};

/// A driver steps out this far beyond its vehicle's side, if there is room.
const DOORSTEP_M: f64 = 0.6;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Attachments {
    /// By child: its parent and its offset.
    parents: BTreeMap<EntityId, (EntityId, Vec3)>,
    /// By driver.
    vehicles: BTreeMap<EntityId, EntityId>,
}

impl Attachments {
    #[inline]
    pub fn parent_of(&self, child: EntityId) -> Option<(EntityId, Vec3)> {
        self.parents.get(&child).copied()
    }

    pub fn vehicle_of(&self, driver: EntityId) -> Option<EntityId> {
        self.vehicles.get(&driver).copied()
    }

    /// Only notes it, which is all that there is to do for a ghost.
    pub fn note(
        &mut self,
        child: EntityId,
        to: Option<(EntityId, Vec3)>,
    ) -> Option<(EntityId, Vec3)> {
        match to {
            Some(to) => self.parents.insert(child, to),
            None => self.parents.remove(&child),
        }
    }

    pub fn note_vehicle(&mut self, driver: EntityId, vehicle: Option<EntityId>) {
        self.vehicles.remove(&driver);
        self.vehicles.extend(vehicle.map(|vehicle| (driver, vehicle)));
    }

    /// Each child with its parent.
    pub fn pairs(&self) -> impl Iterator<Item = (EntityId, EntityId)> {
        self.parents.iter().map(|(child, (parent, _))| (*child, *parent))
    }
}

impl Sim {
    /// Follows a change of the entity's attachment component.
    pub(crate) fn attach(&mut self, id: EntityId, entity: Entity, to: Option<(EntityId, Vec3)>) {
        let was = self.entities.attachments.note(id, to);
        // While it is carried it is no rigid body, and so loses its joints.
        if was.is_none() && to.is_some() && self.get(id, Schema::TILT).is_some() {
            self.store(entity, Schema::TILT, None);
        }
        if to.is_some() {
            self.physics.remove_moving(id);
        }
        if let Some(body) = self.body(id).filter(|_| was.is_some() && to.is_none()) {
            let gait = Gait { support: Support::None, heading: body.yaw, ..body.gait };
            self.relocate(id, Body { velocity: Vec3::ZERO, gait, ..body });
            self.veil(entity, None);
        }
    }

    /// A child whose parent is gone stays where it is.
    pub(crate) fn carry_attached(&mut self) {
        for (driver, vehicle) in self.entities.attachments.vehicles.clone() {
            let attachments = &self.entities.attachments;
            let holds = attachments.parent_of(vehicle).is_some_and(|(parent, _)| parent == driver)
                && attachments.parent_of(driver).is_none()
                && self.entities.get::<Published>(driver).is_some();
            if !holds && !self.entities.ghosts.contains_key(&driver) {
                self.alight(driver);
            }
        }
        let parents = &self.entities.attachments.parents;
        for (child, (parent, offset)) in parents.iter().map(|(a, b)| (*a, *b)).collect::<Vec<_>>() {
            let Some((entity, own)) = self.entities.find(child).ok().zip(self.body(child)) else {
                continue;
            };
            let Some(carrier) = self.seen_body(parent) else {
                self.store(entity, Schema::ATTACHMENT, None);
                continue;
            };
            let position = carrier.position + yaw::rotate(offset, carrier.yaw);
            let gait = Gait { support: Support::Parent, ..own.gait };
            let grounded = carrier.grounded && offset == Vec3::ZERO;
            let mut body = Body { position, grounded, gait, ..carrier };
            if self.players.has(child) {
                body = Body { yaw: own.yaw, ..body.for_motor(&self.config.terrain) };
            }
            self.entities.place(entity, check(body).unwrap_or(own));
            // A parent whose player is away is hidden from all.
            let veil = self.entities.seen::<Named>(parent).map(|named| {
                let away = Identity { visibility: Visibility::Nobody, ..named.0 };
                self.entities.seen::<Published>(parent).map_or(away, |it| it.identity(named))
            });
            self.veil(entity, veil);
        }
    }

    /// Returns whether the vehicle was free, and the avatar free to take it.
    pub(crate) fn board(&mut self, driver: EntityId, vehicle: EntityId) -> bool {
        let attachments = &self.entities.attachments;
        let are_free = [driver, vehicle].iter().all(|id| attachments.parent_of(*id).is_none())
            && attachments.vehicle_of(driver).is_none();
        let prefab =
            self.prefab_of(vehicle).filter(|it| self.traits[it.index()].body == BodyKind::Vehicle);
        let (true, Some(prefab), Some(own), Some(seat)) =
            (are_free, prefab, self.body(driver), self.body(vehicle))
        else {
            return false;
        };
        let gait = Gait { vehicle: Some(prefab), heading: seat.yaw, crouched: false, ..own.gait };
        let fixing = [Value::Entity(Some(driver)), 0.0.into(), 0.0.into(), 0.0.into()];
        self.entities.attachments.vehicles.insert(driver, vehicle);
        self.teleport(driver, Body { gait, ..seat })
            .and(self.set(vehicle, Schema::ATTACHMENT, &fixing))
            .is_ok()
    }

    /// The vehicle rolls on without its driver.
    pub(crate) fn alight(&mut self, driver: EntityId) {
        let Some(vehicle) = self.entities.attachments.vehicles.remove(&driver) else { return };
        let is_carried =
            self.entities.attachments.parent_of(vehicle).is_some_and(|it| it.0 == driver);
        if let Some((entity, rolling)) = self.entities.find(vehicle).ok().zip(self.body(vehicle))
            && is_carried
        {
            self.store(entity, Schema::ATTACHMENT, None);
            if let Some(body) = self.body(vehicle) {
                self.push(vehicle, rolling.velocity - body.velocity);
            }
        }
        let Some(seated) = self.body(driver) else { return };
        let mut body =
            Body { velocity: Vec3::ZERO, gait: Gait { vehicle: None, ..seated.gait }, ..seated };
        let (way_m, stride_m) =
            (self.motor.hull(&seated).radius_m + DOORSTEP_M, self.motor.hull(&body).radius_m / 2.0);
        for _stride in 0..(way_m / stride_m).ceil() as u32 {
            body = self.motor.nudge(&body, yaw::rotate(Vec3::new(stride_m, 0.0, 0.0), seated.yaw));
        }
        self.relocate(driver, body);
    }
}
