//! Entities: how they are stored, made, moved and ended.

use bevy_ecs::{component::Component, entity::Entity, query::QueryState, world::World};
use throng_space::{Body, MAX_DISTANCE_M, MAX_HEIGHT_M, Vec3};
use throng_wire::{
    EntityId, Malformed, PrefabId, Value,
    frame::{Identity, Phase, Visibility},
    motion::{POSITION_STEPS_PER_M, Path},
    schema::{BodyKind, Schema},
    shape::SchemaError,
    state::Support,
};

use crate::{
    Sim,
    attachment::Attachments,
    border::Ghost,
    components::{Changes, Values},
    driver::Driver,
    id_map::IdMap,
    publish::Published,
    sight::ViewRange,
};

/// How long an entity rests before every viewer is given its exact pose.
const SETTLE_TICKS: u8 = 6;
const MAX_SPEED_M_PER_S: f64 = 10_000.0;
/// What is put this near the terrain is put on it.
const GROUNDING_M: f64 = 0.01;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EntityError {
    #[error("entity {0} does not exist")]
    Absent(EntityId),
    #[error("entity {0} is an avatar, which goes only when its player does")]
    Avatar(EntityId),
    #[error("a position or a velocity is not a finite number within the world's limits")]
    OutOfBounds,
    #[error(transparent)]
    Value(#[from] SchemaError),
    #[error(transparent)]
    Unknown(#[from] Malformed),
}

#[derive(Component, serde::Serialize, serde::Deserialize)]
pub struct Named(pub Identity);

impl Named {
    pub fn nobody() -> Named {
        let (id, prefab, visibility, phase) =
            (EntityId(0), PrefabId(0), Visibility::default(), Phase::default());
        Named(Identity { id, prefab, owner: None, team: 0, visibility, phase })
    }
}

#[derive(Component, serde::Serialize, serde::Deserialize)]
pub struct Placed {
    pub body: Body,
    /// Gravity acts on it while nothing holds it up.
    pub falls: bool,
    /// Where the index has it.
    pub entry: Option<u32>,
}

impl Placed {
    #[inline]
    pub fn move_to(&mut self, body: Body, awake: &mut Awake) {
        if self.body != body {
            (self.body, *awake) = (body, Awake::FULLY);
        }
    }

    #[inline]
    pub fn path(&self) -> Path {
        match (self.body.grounded, self.falls && self.body.gait.support == Support::None) {
            (true, _) => Path::Ground,
            (false, true) => Path::Fall,
            (false, false) => Path::Line,
        }
    }
}

/// Ticks left until an entity sleeps. A tick reads only this byte of one that does.
#[derive(Component, Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Awake(u8);

impl Awake {
    pub const FULLY: Awake = Awake(SETTLE_TICKS);

    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.0 == 0
    }

    /// Awake for one tick at least, which does not count as having moved.
    #[inline]
    pub fn briefly(self) -> Awake {
        Awake(self.0.max(1))
    }

    #[inline]
    pub fn is_drowsy(&self) -> bool {
        self.0 == 1
    }

    /// Returns whether it falls asleep now.
    #[inline]
    pub fn count_down(&mut self, placed: &Placed) -> bool {
        self.0 -= u8::from(placed.body.velocity == Vec3::ZERO);
        self.is_asleep()
    }
}

type Shown = (
    Entity,
    &'static mut Awake,
    &'static mut Placed,
    &'static Named,
    &'static Values,
    &'static mut Published,
);
type Driven = (
    &'static mut Driver,
    &'static mut Placed,
    &'static mut Awake,
    &'static Named,
    Option<&'static ViewRange>,
);

type Haunted =
    (&'static mut Ghost, &'static mut Placed, &'static mut Awake, &'static mut Published);

pub struct Entities {
    pub ecs: World,
    pub driven: QueryState<Driven>,
    pub shown: QueryState<Shown>,
    placed: QueryState<(&'static mut Placed, &'static mut Awake)>,
    pub haunted: QueryState<Haunted>,
    /// Its own.
    pub by_id: IdMap<Entity>,
    pub ghosts: IdMap<Entity>,
    /// Saved entities that are out of memory and that something in it may name, and whether each is an avatar.
    pub dormant: IdMap<bool>,
    pub next_id: u64,
    pub changes: Changes,
    pub attachments: Attachments,
    /// Despawned on this tick, but shown through it so that their last events have a source.
    dying: Vec<Entity>,
    buried: Vec<(Identity, Body)>,
}

impl Entities {
    pub fn new(first_id: EntityId) -> Entities {
        let mut ecs = World::new();
        let (driven, shown, placed, haunted) = (ecs.query(), ecs.query(), ecs.query(), ecs.query());
        let (by_id, changes, attachments, dying, buried) = Default::default();
        let next_id = first_id.0.max(1);
        let mut all = Entities {
            ecs,
            driven,
            shown,
            placed,
            haunted,
            by_id,
            ghosts: IdMap::default(),
            dormant: IdMap::default(),
            next_id,
            changes,
            attachments,
            dying,
            buried,
        };
        all.make_tables();
        all
    }

    pub fn meet_tables(&mut self) {
        self.driven.update_archetypes(&self.ecs);
        self.shown.update_archetypes(&self.ecs);
        self.placed.update_archetypes(&self.ecs);
        self.haunted.update_archetypes(&self.ecs);
    }

    #[inline]
    pub fn find(&self, id: EntityId) -> Result<Entity, EntityError> {
        self.by_id.get(&id).copied().ok_or(EntityError::Absent(id))
    }

    #[inline]
    pub fn get<C: Component>(&self, id: EntityId) -> Option<&C> {
        self.ecs.get(*self.by_id.get(&id)?)
    }

    /// Its own or a ghost.
    #[inline]
    pub fn any(&self, id: EntityId) -> Option<Entity> {
        self.by_id.get(&id).or_else(|| self.ghosts.get(&id)).copied()
    }

    #[inline]
    pub fn seen<C: Component>(&self, id: EntityId) -> Option<&C> {
        self.ecs.get(self.any(id)?)
    }

    /// Has the index look at it again.
    pub fn stir(&mut self, entity: Entity) {
        if let Some(mut awake) = self.ecs.get_mut::<Awake>(entity) {
            *awake = awake.briefly();
        }
    }

    #[inline]
    pub fn place(&mut self, entity: Entity, body: Body) {
        if let Ok((mut placed, mut awake)) = self.placed.get_mut(&mut self.ecs, entity) {
            placed.move_to(body, &mut awake);
        }
    }

    pub fn set_falling(&mut self, entity: Entity, falls: bool) {
        if let Some(mut placed) = self.ecs.get_mut::<Placed>(entity) {
            placed.falls = falls;
        }
    }

    pub fn wake(&mut self, entity: Entity) {
        if let Some(mut awake) = self.ecs.get_mut::<Awake>(entity) {
            *awake = Awake::FULLY;
        }
    }

    /// For what nothing will move any more: viewers would extrapolate its velocity for ever.
    pub fn halt(&mut self, entity: Entity) {
        if let Some(placed) = self.ecs.get::<Placed>(entity) {
            self.place(entity, Body { velocity: Vec3::ZERO, ..placed.body });
        }
    }

    /// An estimate, from a sample of their components.
    pub fn memory_bytes(&self) -> usize {
        const SAMPLED: usize = 500;
        let each = size_of::<(Named, Placed, Values, Published, crate::index::Entry)>();
        let values = |it: &Values| {
            let current = it.current.iter().map(|(_, fields)| 32 + size_of_val(&fields[..]));
            current.chain(it.encoded.iter().map(|(_, bytes)| 32 + bytes.len())).sum::<usize>()
        };
        let sample = self.by_id.values().take(SAMPLED).filter_map(|it| self.ecs.get::<Values>(*it));
        let mean = sample.map(values).sum::<usize>() / self.by_id.len().clamp(1, SAMPLED);
        let removals: usize = self.ecs.removed_components().iter().map(|(_, it)| it.len()).sum();
        (self.by_id.len() + self.ghosts.len()) * (each + mean) + removals * size_of::<Entity>()
    }

    /// In the order in which they were made.
    pub fn ids(&self) -> Vec<EntityId> {
        let mut ids: Vec<_> = self.by_id.keys().copied().collect();
        ids.sort_unstable();
        ids
    }
}

impl Sim {
    /// Makes an entity with none of its prefab's components.
    pub fn spawn(&mut self, prefab: PrefabId, body: Body) -> Result<EntityId, EntityError> {
        self.config.world.schema.prefab(prefab)?;
        let id = EntityId(self.entities.next_id);
        self.spawn_as(id, prefab, check(body)?, None);
        Ok(id)
    }

    pub(crate) fn spawn_as(
        &mut self,
        id: EntityId,
        prefab: PrefabId,
        body: Body,
        owner: Option<EntityId>,
    ) {
        self.entities.next_id += u64::from(id.0 == self.entities.next_id);
        if self.border.is_shared {
            // It is being made again, after its sim was lost.
            self.dispel(id);
            self.border.graves.remove(&id);
        }
        let visibility = self.traits[prefab.index()].visibility;
        self.uses_sight |= visibility == Visibility::InSight;
        let named =
            Named(Identity { id, prefab, owner, team: 0, visibility, phase: Phase::default() });
        let placed = Placed { body, falls: false, entry: None };
        let parts = (named, placed, Awake::FULLY, Values::default(), Published::default());
        let entity = self.entities.ecs.spawn(parts).id();
        self.entities.by_id.insert(id, entity);
        self.relocate(id, body);
    }

    pub fn despawn(&mut self, id: EntityId) -> Result<(), EntityError> {
        self.take_out(id, true)
    }

    /// Unless it `has_ended`, it lives on in the store.
    pub(crate) fn take_out(&mut self, id: EntityId, has_ended: bool) -> Result<(), EntityError> {
        let entity = self.entities.find(id)?;
        if self.players.has(id) {
            return Err(EntityError::Avatar(id));
        }
        self.entities.by_id.remove(&id);
        self.take_walker(id);
        self.entities.attachments.note(id, None);
        if self.border.is_shared {
            self.unshare(entity, has_ended);
        }
        if self.publisher.has_events_of(entity) {
            self.withdraw(id, entity);
            self.entities.halt(entity);
            self.entities.dying.push(entity);
        } else {
            self.hide(id, entity);
            self.entities.ecs.despawn(entity);
        }
        Ok(())
    }

    pub(crate) fn bury_the_dead(&mut self) {
        self.entities.buried.clear();
        for entity in std::mem::take(&mut self.entities.dying) {
            let entities = &mut self.entities;
            if let Ok((_, _, placed, named, _, published)) =
                entities.shown.get(&entities.ecs, entity)
            {
                entities.buried.push((published.identity(named), placed.body));
            }
            self.unpublish(entity);
            self.entities.ecs.despawn(entity);
        }
        // Until this, the ECS keeps a note of every component that was ever removed.
        self.entities.ecs.clear_trackers();
    }

    /// Takes an entity out of the world, keeping its state.
    pub(crate) fn hide(&mut self, id: EntityId, entity: Entity) {
        self.withdraw(id, entity);
        self.unpublish(entity);
    }

    /// Takes it out of queries and collisions.
    fn withdraw(&mut self, id: EntityId, entity: Entity) {
        let entry = self.entities.ecs.get_mut::<Placed>(entity).and_then(|mut it| it.entry.take());
        if let Some(entry) = entry {
            self.part_from_triggers(entry);
            let support = self.index.get(entry).filter(|it| it.kind == BodyKind::Static);
            let support = support.and_then(|it| it.solid);
            self.wake_around(support);
            self.walkers.ways.touch_solid(support);
            self.index.remove(entry);
        }
        self.motor.scene.set(id, None);
        self.physics.remove(id);
    }

    fn unpublish(&mut self, entity: Entity) {
        if self.border.is_shared {
            self.unshare(entity, false);
        }
        let published = self.entities.ecs.entity_mut(entity).take::<Published>();
        if let Some(listing) = published.and_then(|published| published.listing) {
            self.publisher.cells.unlist(listing);
        }
    }

    /// Puts an entity somewhere as it is given, without regard to what kind of body it has.
    #[inline]
    pub fn place(&mut self, id: EntityId, mut body: Body) -> Result<(), EntityError> {
        // Viewers take a grounded body's height from the terrain, so that is its height here too.
        if check(body)?.grounded {
            body.position.y = self.config.terrain.height_m(body.position.x, body.position.z);
        }
        self.entities.place(self.entities.find(id)?, body);
        Ok(())
    }

    /// Gives an entity a sound body, as near to `body` as its kind allows, and tells whatever moves it.
    pub(crate) fn relocate(&mut self, id: EntityId, mut body: Body) {
        let Some((entity, prefab)) = self.entities.find(id).ok().zip(self.prefab_of(id)) else {
            return;
        };
        let (terrain, traits) = (&self.config.terrain, &self.traits[prefab.index()]);
        let (kind, gravity, is_global) = (traits.body, traits.gravity, traits.is_global);
        if kind == BodyKind::Static {
            // On the grid of a motion, so that clients' motors have it exactly where this one does.
            let snap = |metres: f64| (metres * POSITION_STEPS_PER_M).round() / POSITION_STEPS_PER_M;
            body.position = <[f64; 3]>::from(body.position).map(snap).into();
            (body.velocity, body.yaw) = (Vec3::ZERO, body.yaw.wrapping_add(128) & 0xff00);
        }
        let ground_m = terrain.height_m(body.position.x, body.position.z);
        body.grounded = (body.position.y - ground_m).abs() < GROUNDING_M
            && body.velocity.y == 0.0
            && body.gait.support == Support::None
            && !matches!(kind, BodyKind::Dynamic | BodyKind::Projectile);
        match kind {
            _ if kind.has_motor() => body = body.for_motor(terrain),
            _ if body.grounded => body.position.y = ground_m,
            _ => {}
        }
        let falls = kind.has_motor() || (kind == BodyKind::Projectile && gravity != 0.0);
        self.entities.set_falling(entity, falls);
        self.entities.place(entity, body);
        self.move_dynamic(id, &body);
        if is_global {
            self.store(entity, Schema::BEACON, Some(vec![Value::Vector(body.position)]));
        }
    }

    /// Moves an entity at a leap, after which no shot can claim it where it was.
    pub fn teleport(&mut self, id: EntityId, mut body: Body) -> Result<(), EntityError> {
        let entity = self.entities.find(id)?;
        if body.gait.support != Support::Parent {
            body.gait.support = Support::None;
        }
        self.relocate(id, check(body)?);
        if let Some(mut published) = self.entities.ecs.get_mut::<Published>(entity) {
            published.trail.break_off(self.tick);
            published.leapt_on = Some(self.tick);
        }
        if let Some(mut driver) = self.entities.ecs.get_mut::<Driver>(entity) {
            driver.forget_path();
        }
        if let Some(walker) = self.walkers.all.get_mut(&id) {
            walker.lose_way();
        }
        Ok(())
    }

    pub(crate) fn push(&mut self, id: EntityId, change: Vec3) {
        if let Some(body) = self.body(id).and_then(|body| check(pushed(body, change)).ok()) {
            self.relocate(id, body);
        }
    }

    pub fn body(&self, id: EntityId) -> Option<Body> {
        Some(self.entities.get::<Placed>(id)?.body)
    }

    pub fn prefab_of(&self, id: EntityId) -> Option<PrefabId> {
        Some(self.entities.get::<Named>(id)?.0.prefab)
    }

    /// That of one of its own, or of a ghost.
    #[inline]
    pub(crate) fn seen_body(&self, id: EntityId) -> Option<Body> {
        Some(self.entities.seen::<Placed>(id)?.body)
    }

    #[inline]
    pub(crate) fn seen_prefab(&self, id: EntityId) -> Option<PrefabId> {
        Some(self.entities.seen::<Named>(id)?.0.prefab)
    }

    /// Each of its own that is in the world, with its body and who may see it.
    pub fn published_entities(&self) -> impl Iterator<Item = (Identity, Body)> {
        let shown = self.entities.shown.iter_manual(&self.entities.ecs).filter(|it| !it.5.is_ghost);
        shown.map(|(_, _, placed, named, _, published)| (published.identity(named), placed.body))
    }

    /// Those that despawned on the last tick, but were published on it for their events' sake.
    pub fn buried_entities(&self) -> &[(Identity, Body)] {
        &self.entities.buried
    }

    pub fn entity_count(&self) -> usize {
        self.entities.by_id.len()
    }
}

/// A push upwards lifts it off whatever it stands on.
pub fn pushed(mut body: Body, change: Vec3) -> Body {
    body.velocity = body.velocity + change;
    if change.y > 0.0 && body.gait.support != Support::Parent {
        (body.grounded, body.gait.support) = (false, Support::None);
    }
    body
}

#[inline]
pub fn check(body: Body) -> Result<Body, EntityError> {
    let (Vec3 { x, y, z }, velocity) = (body.position, <[f64; 3]>::from(body.velocity));
    let placed = x.abs() <= MAX_DISTANCE_M && z.abs() <= MAX_DISTANCE_M && y.abs() <= MAX_HEIGHT_M;
    let sound = placed && velocity.iter().all(|speed| speed.abs() <= MAX_SPEED_M_PER_S);
    if sound { Ok(body) } else { Err(EntityError::OutOfBounds) }
}
