//! Dynamic bodies and joints, which rapier steps.
//!
//! Its world is made when the first such body appears. Other moving entities are in it, as
//! kinematic stand-ins, only while they are near one.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::mpsc,
};

use rapier3d_f64::prelude::*;
use throng_space::{Body, Solid, Vec3, yaw};
use throng_wire::{
    EntityId, Value,
    look::{Piece, Substance},
    schema::{BodyKind, Schema},
};

use super::{
    Bond,
    patches::Patches,
    shapes::{ground_of, pose_of, shape_of, vec3, vector},
};
use crate::{
    Event, Sim,
    entities::{Named, check},
    index::Entry,
};

/// Without it a ball would roll on hills for ever.
const ANGULAR_DAMPING: f64 = 1.5;
/// A body passes through its owner until the two are this far apart, so that it can be thrown.
const CLEAR_OF_OWNER_M: f64 = 2.0;
/// A stand-in that moves farther than this in a tick was teleported, and strikes nothing on the way.
const LEAP_M: f64 = 4.0;
/// Only what is fixed is in the first group, so an intangible body rests on that alone.
const TANGIBLE: InteractionGroups = InteractionGroups::all().with_memberships(Group::GROUP_2);
const INTANGIBLE: InteractionGroups = TANGIBLE.with_filter(Group::GROUP_1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum JointKind {
    Fixed,
    Ball,
    Hinge,
    Rope,
}

/// How two bodies are held together.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Joint {
    pub kind: JointKind,
    /// The pivot, or the rope's other end.
    pub at: Vec3,
    /// A hinge's.
    pub axis: Vec3,
    /// A rope's. Unset, as far as the body is now.
    pub length_m: Option<f64>,
}

impl Joint {
    pub fn new(kind: JointKind, at: Vec3) -> Joint {
        Joint { kind, at, axis: Vec3::new(0.0, 1.0, 0.0), length_m: None }
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Physics {
    pub(super) world: Option<Box<PhysicsWorld>>,
    /// The terrain's body, which joints can hold on to.
    ground: RigidBodyHandle,
    scenery: Vec<ColliderHandle>,
    statics: BTreeMap<EntityId, ColliderHandle>,
    pub(super) dynamics: BTreeMap<EntityId, RigidBodyHandle>,
    stand_ins: BTreeMap<EntityId, RigidBodyHandle>,
    pub(super) patches: Patches,
    /// Something has happened that the next step must see.
    is_stirred: bool,
    /// Bodies that have come from another sim, each with what it was touching there.
    pub(super) hushed: BTreeSet<(EntityId, Option<EntityId>)>,
}

/// A collider's user data is its entity's id and, above that, the id of an owner that it spares.
pub(super) fn entity_of(collider: &Collider) -> Option<EntityId> {
    Some(collider.user_data as u64).filter(|id| *id != 0).map(EntityId)
}

struct SpareOwners;

impl PhysicsHooks for SpareOwners {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|it| pair.colliders[it].user_data);
        let spares = |a: u128, b: u128| a >> 64 != 0 && (a >> 64) as u64 == b as u64;
        (!spares(a, b) && !spares(b, a)).then_some(SolverFlags::default())
    }
}

impl Physics {
    /// That of its bodies and colliders, without their shapes and contacts.
    pub fn memory_bytes(&self) -> usize {
        self.world.as_ref().map_or(0, |world| {
            world.bodies.len() * size_of::<rapier3d_f64::dynamics::RigidBody>()
                + world.colliders.len() * size_of::<rapier3d_f64::geometry::Collider>()
        })
    }

    pub fn set_scenery(&mut self, scenery: &[Piece]) {
        let Some(world) = &mut self.world else { return };
        self.scenery.drain(..).for_each(|old| drop(world.remove_collider(old)));
        for solid in scenery.iter().filter(|it| it.kind == Substance::Solid).map(Solid::of_piece) {
            self.scenery
                .push(world.insert_collider(shape_of(&solid).position(pose_of(&solid)), None));
        }
        world.wake_up_all(true);
        self.is_stirred = true;
    }

    pub fn set_static(&mut self, id: EntityId, solid: Option<Solid>) {
        let Some(world) = &mut self.world else { return };
        let old = self.statics.remove(&id).map(|old| world.remove_collider(old));
        if let Some(solid) = solid {
            let collider = shape_of(&solid).position(pose_of(&solid)).user_data(id.0.into());
            self.statics.insert(id, world.insert_collider(collider, None));
        }
        self.is_stirred |= old.is_some() || solid.is_some();
    }

    pub fn remove_moving(&mut self, id: EntityId) {
        let Some(world) = &mut self.world else { return };
        for body in [self.dynamics.remove(&id), self.stand_ins.remove(&id)].into_iter().flatten() {
            world.remove_body(body);
            self.is_stirred = true;
        }
    }

    /// Takes away a dynamic body's collider for [`Sim::move_dynamic`] to make anew. Its joints stay.
    pub fn strip(&mut self, id: EntityId) {
        let Some((world, body)) = self.world.as_mut().zip(self.dynamics.get(&id)) else { return };
        for collider in world.bodies[*body].colliders().to_vec() {
            world.remove_collider(collider);
        }
    }

    pub fn remove(&mut self, id: EntityId) {
        self.set_static(id, None);
        self.remove_moving(id);
    }

    fn stand_in(&mut self, entry: &Entry) {
        let (Some(world), Some(solid)) = (&mut self.world, &entry.solid) else { return };
        let (id, mut pose) = (entry.identity.id, pose_of(solid));
        pose.rotation =
            entry.tilt.map_or(pose.rotation, |tilt| Rotation::from_array(tilt).normalize());
        let handle = *self.stand_ins.entry(id).or_insert_with(|| {
            let body = RigidBodyBuilder::kinematic_position_based().pose(pose);
            world.insert(body, shape_of(solid).collision_groups(TANGIBLE).user_data(id.0.into())).0
        });
        let body = &mut world.bodies[handle];
        if *body.position() != pose {
            match body.translation().distance(pose.translation) > LEAP_M {
                true => body.set_position(pose, true),
                false => body.set_next_kinematic_position(pose),
            }
            self.is_stirred = true;
        }
    }
}

impl Sim {
    /// Puts a dynamic entity's body where a handler has put the entity, making the body if need be.
    pub(crate) fn move_dynamic(&mut self, id: EntityId, body: &Body) {
        let Some(Named(identity)) = self.entities.get(id) else { return };
        let (owner, traits) = (identity.owner, self.traits[identity.prefab.index()]);
        let is_free =
            traits.body == BodyKind::Dynamic && self.entities.attachments.parent_of(id).is_none();
        let Some(collider) = traits.collider.filter(|_| is_free) else {
            return;
        };
        let solid = Solid::new(collider, body.position, body.yaw);
        self.start_dynamics();
        let Physics { world: Some(world), dynamics, is_stirred, .. } = &mut self.physics else {
            return;
        };
        let handle = *dynamics.entry(id).or_insert_with(|| {
            let body = RigidBodyBuilder::dynamic()
                .pose(pose_of(&solid))
                .angular_damping(ANGULAR_DAMPING)
                .ccd_enabled(true);
            world.insert_body(body)
        });
        if world.bodies[handle].colliders().is_empty() {
            let collider = shape_of(&solid)
                .collision_groups(TANGIBLE)
                .mass(traits.mass_kg)
                .friction(traits.friction)
                .restitution(traits.bounce)
                .restitution_combine_rule(CoefficientCombineRule::Max)
                .active_events(ActiveEvents::COLLISION_EVENTS)
                .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
                .user_data(u128::from(id.0) | u128::from(owner.map_or(0, |it| it.0)) << 64);
            world.insert_collider(collider, Some(handle));
        }
        let rigid = &mut world.bodies[handle];
        rigid.set_gravity_scale(traits.gravity, true);
        if yaw_of(rigid.rotation()) != body.yaw {
            rigid.set_rotation(pose_of(&solid).rotation, true);
        }
        rigid.set_translation(vector(solid.middle()), true);
        rigid.set_linvel(vector(body.velocity), true);
        rigid.wake_up(true);
        *is_stirred = true;
    }

    fn start_dynamics(&mut self) {
        if self.physics.world.is_some() {
            return;
        }
        let mut world = Box::new(PhysicsWorld::new());
        world.gravity = Vector::new(0.0, -self.config.world.motor.gravity_m_per_s2, 0.0);
        world.integration_parameters.dt = self.tick_s();
        self.physics.ground = match self.config.terrain.tiles() {
            Some(_) => world.insert_body(RigidBodyBuilder::fixed()),
            None => world.insert(RigidBodyBuilder::fixed(), ground_of(&self.config.terrain)).0,
        };
        self.physics.world = Some(world);
        self.physics.set_scenery(&self.scenery);
        for solid in self.motor.scene.solids() {
            if let Some(entity) = solid.entity {
                self.physics.set_static(entity, Some(*solid));
            }
        }
    }

    /// Anything that is not a dynamic body holds as the ground does.
    pub(crate) fn add_joint(&mut self, id: EntityId, other: Option<EntityId>, joint: &Joint) {
        let Physics { world: Some(world), dynamics, ground, .. } = &self.physics else { return };
        let Some(&own) = dynamics.get(&id) else { return };
        let other = other.filter(|it| *it != id && dynamics.contains_key(it));
        // A hinge turns about its frame's x.
        let turn = Rotation::from_rotation_arc(Vector::X, vector(joint.axis.unit()));
        let frame = Pose::from_parts(vector(joint.at), turn);
        let bodies = [other.map_or(*ground, |it| dynamics[&it]), own];
        let frames = bodies.map(|it| world.bodies[it].position().inverse() * frame);
        let length_m = joint.length_m.unwrap_or(frames[1].translation.length());
        self.bind(&Bond {
            own: id,
            other,
            kind: joint.kind,
            frames: frames.map(Bond::frame),
            length_m,
        });
    }

    pub(crate) fn bind(&mut self, bond: &Bond) {
        let Physics { world: Some(world), dynamics, ground, is_stirred, .. } = &mut self.physics
        else {
            return;
        };
        let other = bond.other.map_or(Some(&*ground), |other| dynamics.get(&other));
        let Some((&own, &other)) = dynamics.get(&bond.own).zip(other) else { return };
        let [on_other, on_own] =
            bond.frames.map(|(at, turn)| Pose::from_parts(at.into(), Rotation::from_array(turn)));
        let locking = |axes| {
            GenericJointBuilder::new(axes).local_frame1(on_other).local_frame2(on_own).build()
        };
        let mut built = match bond.kind {
            JointKind::Fixed => locking(JointAxesMask::LOCKED_FIXED_AXES),
            JointKind::Ball => locking(JointAxesMask::LOCKED_SPHERICAL_AXES),
            JointKind::Hinge => locking(JointAxesMask::LOCKED_REVOLUTE_AXES),
            JointKind::Rope => {
                RopeJointBuilder::new(bond.length_m).local_anchor1(on_other.translation).into()
            }
        };
        built.set_contacts_enabled(other == *ground || bond.kind == JointKind::Rope);
        world.insert_impulse_joint(other, own, built);
        *is_stirred = true;
    }

    pub(crate) fn joint_count(&self, id: EntityId) -> usize {
        let body = self.physics.world.as_ref().zip(self.physics.dynamics.get(&id));
        body.map_or(0, |(world, body)| world.impulse_joints_with(*body).count())
    }

    pub(crate) fn remove_joints(&mut self, id: EntityId) {
        let Physics { world: Some(world), dynamics, is_stirred, .. } = &mut self.physics else {
            return;
        };
        let Some(&own) = dynamics.get(&id) else { return };
        let joints: Vec<_> = world.impulse_joints_with(own).map(|(_, _, joint, _)| joint).collect();
        for joint in joints {
            _ = world.remove_impulse_joint(joint);
        }
        *is_stirred = true;
    }

    pub(super) fn step_dynamics(&mut self) {
        if self.physics.dynamics.is_empty() {
            return;
        }
        self.follow_the_awake();
        self.lay_patches();
        let Physics { world: Some(world), is_stirred, hushed, .. } = &mut self.physics else {
            return;
        };
        let moving = |world: &PhysicsWorld| -> Vec<_> {
            world
                .active_bodies()
                .filter(|(_, body)| body.is_dynamic())
                .map(|(handle, _)| handle)
                .collect()
        };
        let mut moved = moving(world);
        if !std::mem::take(is_stirred) && moved.is_empty() {
            return;
        }
        let (collisions, started) = mpsc::channel();
        let collector =
            ChannelEventCollector::new(collisions, mpsc::channel().0, mpsc::channel().0);
        world.step_with_events(&SpareOwners, &collector);
        for collision in started.try_iter().filter(|collision| collision.started()) {
            for event in strikes(world, collision.collider1(), collision.collider2()) {
                let Event::Struck { entity, other, .. } = event else { continue };
                let ghost = other.filter(|other| self.entities.ghosts.contains_key(other));
                self.border.collisions.extend(ghost.map(|ghost| (entity, ghost)));
                self.events.extend((!hushed.contains(&(entity, other))).then_some(event));
            }
        }
        hushed.clear();
        // Those that fell asleep on this step have yet to be seen at rest.
        moved.extend(moving(world));
        moved.sort_unstable_by_key(|handle| handle.into_raw_parts());
        moved.dedup();
        for handle in moved {
            _ = self.read_back(handle);
        }
    }

    /// Gives stand-ins to what is near a dynamic body, and takes them from what has left.
    fn follow_the_awake(&mut self) {
        let needs_one = |entry: &Entry| {
            let is_stepped = entry.kind == BodyKind::Dynamic && !entry.is_ghost;
            entry.is_obstacle() && entry.kind != BodyKind::Static && !is_stepped
        };
        for entry in self.index.awake.iter().filter_map(|place| self.index.get(*place)) {
            let id = entry.identity.id;
            if let Some((world, body)) =
                self.physics.world.as_mut().zip(self.physics.dynamics.get(&id))
            {
                let groups = if entry.solid.is_some() { TANGIBLE } else { INTANGIBLE };
                let collider = world.bodies[*body].colliders().first().copied();
                if let Some(collider) =
                    collider.filter(|it| world.colliders[*it].collision_groups() != groups)
                {
                    world.colliders[collider].set_collision_groups(groups);
                    world.wake_up(*body, true);
                }
                let neighbours = self.index.near(entry).filter(|_| entry.solid.is_some());
                neighbours
                    .filter(|(_, it)| needs_one(it))
                    .for_each(|(_, it)| self.physics.stand_in(it));
            } else if needs_one(entry)
                && self
                    .index
                    .sensitive_near(entry)
                    .any(|(_, it)| it.kind == BodyKind::Dynamic && !it.is_ghost)
            {
                self.physics.stand_in(entry);
            } else {
                self.physics.remove_moving(id);
            }
        }
    }

    fn read_back(&mut self, handle: RigidBodyHandle) -> Option<()> {
        let world = self.physics.world.as_ref()?;
        let rigid = world.bodies.get(handle)?;
        let collider = *rigid.colliders().first()?;
        let (id, spared) =
            (entity_of(&world.colliders[collider])?, world.colliders[collider].user_data >> 64);
        let (entity, before) = (self.entities.find(id).ok()?, self.body(id)?);
        let traits = self.traits[self.prefab_of(id)?.index()];
        let half_m = Solid::new(traits.collider?, Vec3::ZERO, 0).height / 2.0;
        let (rotation, position) = (*rigid.rotation(), vec3(rigid.translation()).raised(-half_m));
        let velocity = if rigid.is_sleeping() { Vec3::ZERO } else { vec3(rigid.linvel()) };
        let body = Body { position, velocity, yaw: yaw_of(&rotation), grounded: false, ..before };

        let is_clear = |owner: Body| (owner.position - position).level_length() > CLEAR_OF_OWNER_M;
        if spared != 0 && self.seen_body(EntityId(spared as u64)).is_none_or(is_clear) {
            self.physics.world.as_mut()?.colliders[collider].user_data = id.0.into();
        }
        let terrain = &self.config.terrain;
        let ([min_x, min_z], [max_x, max_z]) = (terrain.min_m(), terrain.max_m());
        let is_in_world = (min_x..=max_x).contains(&position.x)
            && (min_z..=max_z).contains(&position.z)
            && position.y + half_m >= terrain.height_m(position.x, position.z);
        if !is_in_world || check(body).is_err() {
            let Vec3 { x, y, z } = before.position;
            let (x, z) = (x.clamp(min_x, max_x), z.clamp(min_z, max_z));
            let position = Vec3::new(x, y.max(terrain.height_m(x, z)), z);
            self.relocate(id, Body { position, velocity: Vec3::ZERO, ..before });
            return Some(());
        }
        // Viewers extrapolate a fall only while nothing but the whole of gravity acts.
        let fall_m_per_s = self.config.world.motor.gravity_m_per_s2 * self.tick_s();
        self.entities
            .set_falling(entity, (before.velocity.y - velocity.y - fall_m_per_s).abs() < 0.01);
        self.entities.place(entity, body);
        // A ball looks the same however it lies, and its rotation would be most of its bytes.
        if traits.collider?.shape != throng_wire::look::Form::Ball {
            let tilt = rotation.to_array().map(|part| Value::Number(part.clamp(-1.0, 1.0)));
            self.store(entity, Schema::TILT, Some(tilt.into()));
        }
        Some(())
    }
}

fn yaw_of(rotation: &Rotation) -> u16 {
    let ahead = *rotation * Vector::Z;
    yaw::from_radians(ahead.x.atan2(ahead.z))
}

/// An event for each of the two that is a dynamic body.
fn strikes(world: &PhysicsWorld, a: ColliderHandle, b: ColliderHandle) -> Vec<Event> {
    let strike = |own: ColliderHandle, other: ColliderHandle| {
        let (pair, collider) = (world.contact_pair(own, other)?, world.colliders.get(own)?);
        world.bodies.get(collider.parent()?).filter(|body| body.is_dynamic())?;
        let (manifold, contact) = pair.find_deepest_contact()?;
        let (point, normal) = match pair.collider1 == own {
            true => (contact.local_p1, -manifold.data.normal),
            false => (contact.local_p2, manifold.data.normal),
        };
        let (at, normal) = (vec3(*collider.position() * point), vec3(normal));
        let (entity, other) =
            (entity_of(collider)?, world.colliders.get(other).and_then(entity_of));
        Some(Event::Struck { entity, other, at, normal })
    };
    [strike(a, b), strike(b, a)].into_iter().flatten().collect()
}
