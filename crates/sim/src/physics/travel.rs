//! What rapier knows of a body beyond its pose, for when the body changes sim.

use rapier3d_f64::prelude::*;
use serde::{Deserialize, Serialize};
use throng_wire::EntityId;

use super::dynamics::{JointKind, Physics, entity_of};
use crate::Sim;

#[derive(Serialize, Deserialize)]
pub struct Rigid {
    rotation: [f64; 4],
    spin: [f64; 3],
    /// How long it has been still enough to sleep, unless it does.
    drowsy_s: Option<f64>,
    user_data: u128,
    /// What it rests against, and so does not strike on arriving.
    contacts: Vec<Option<EntityId>>,
}

/// A joint, between a body and another or the ground.
#[derive(Serialize, Deserialize)]
pub struct Bond {
    pub own: EntityId,
    pub other: Option<EntityId>,
    pub kind: JointKind,
    /// Where it holds the other and its own body, each as a place and a turn.
    pub frames: [([f64; 3], [f64; 4]); 2],
    pub length_m: f64,
}

impl Bond {
    pub fn frame(pose: Pose) -> ([f64; 3], [f64; 4]) {
        (pose.translation.to_array(), pose.rotation.to_array())
    }
}

impl Physics {
    fn body_of(&self, id: EntityId) -> Option<(&PhysicsWorld, RigidBodyHandle)> {
        Some((self.world.as_ref()?, *self.dynamics.get(&id)?))
    }

    fn contacts(&self, id: EntityId) -> Vec<Option<EntityId>> {
        let Some((world, body)) = self.body_of(id) else { return Vec::new() };
        let touching = |own: &ColliderHandle| {
            let pairs = world
                .narrow_phase
                .contact_pairs_with(*own)
                .filter(|it| it.has_any_active_contact());
            let others = pairs
                .map(|pair| if pair.collider1 == *own { pair.collider2 } else { pair.collider1 });
            others.filter_map(|other| world.colliders.get(other)).map(entity_of).collect::<Vec<_>>()
        };
        let hushed =
            self.hushed.range((id, None)..=(id, Some(EntityId(u64::MAX)))).map(|(_, other)| *other);
        world.bodies[body].colliders().iter().flat_map(touching).chain(hushed).collect()
    }

    /// Each joint that a body has a part in.
    pub fn bonds(&self, id: EntityId) -> Vec<Bond> {
        let Some((world, body)) = self.body_of(id) else { return Vec::new() };
        let named = |body: RigidBodyHandle| {
            entity_of(&world.colliders[*world.bodies[body].colliders().first()?])
        };
        let bond = |(other, own, _, joint): (_, _, _, &ImpulseJoint)| {
            let kind = match joint.data.locked_axes {
                JointAxesMask::LOCKED_FIXED_AXES => JointKind::Fixed,
                JointAxesMask::LOCKED_SPHERICAL_AXES => JointKind::Ball,
                JointAxesMask::LOCKED_REVOLUTE_AXES => JointKind::Hinge,
                _ => JointKind::Rope,
            };
            let frames = [joint.data.local_frame1, joint.data.local_frame2].map(Bond::frame);
            let length_m = joint.data.limits(JointAxis::LinX).map_or(0.0, |limits| limits.max);
            Some(Bond { own: named(own)?, other: named(other), kind, frames, length_m })
        };
        world.impulse_joints_with(body).filter_map(bond).collect()
    }

    /// The dynamic bodies that one touches or is joined to.
    pub fn tied_to(&self, id: EntityId) -> Vec<EntityId> {
        let joined = self.bonds(id).into_iter().flat_map(|bond| [Some(bond.own), bond.other]);
        joined
            .chain(self.contacts(id))
            .flatten()
            .filter(|other| self.dynamics.contains_key(other))
            .collect()
    }
}

impl Sim {
    pub(crate) fn rigid_of(&self, id: EntityId) -> Option<Rigid> {
        let (world, body) = self.physics.body_of(id)?;
        let body = &world.bodies[body];
        Some(Rigid {
            rotation: body.rotation().to_array(),
            spin: body.angvel().to_array(),
            drowsy_s: (!body.is_sleeping()).then(|| body.activation().time_since_can_sleep),
            user_data: world.colliders[*body.colliders().first()?].user_data,
            contacts: self.physics.contacts(id),
        })
    }

    pub(crate) fn restore_rigid(&mut self, id: EntityId, rigid: Rigid) {
        let Physics { world: Some(world), dynamics, hushed, .. } = &mut self.physics else {
            return;
        };
        let Some(body) = dynamics.get(&id).map(|body| &mut world.bodies[*body]) else { return };
        body.set_rotation(Rotation::from_array(rigid.rotation), false);
        body.set_angvel(Vector::from_array(rigid.spin), false);
        match rigid.drowsy_s {
            Some(seconds) => body.activation_mut().time_since_can_sleep = seconds,
            None => body.sleep(),
        }
        for it in body.colliders() {
            world.colliders[*it].user_data = rigid.user_data;
        }
        hushed.extend(rigid.contacts.into_iter().map(|other| (id, other)));
    }
}
