//! Walkers: bodies that the engine takes where their scripts wish, by paths and among each other.
//!
//! A tick plans their ways, steers them all as one crowd, and steps their motors. It starts from the
//! awake and from those that are waiting for something, so one that sleeps costs nothing.

mod walk;
mod ways;
mod wishes;

use bevy_ecs::entity::Entity;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use throng_ai::steering::{self, Bystander, Crowd, Demeanour, Detail, Memory, Step, Wish};
use throng_space::{
    Body, Hull, Vec3,
    squares::{self, Block, Square},
};
use throng_wire::{
    ComponentId, EntityId, PrefabId, Tick, frame::Phase, schema::BodyKind, state::Support,
};

use self::ways::Way;
pub use self::{
    walk::{MAX_POINTS, Manner, Target, Walk, Walking},
    ways::Ways,
};
use crate::{
    Event, Sim,
    attention::Regard,
    border::Ghost,
    entities::{Placed, check},
    id_map::IdMap,
    index::Entry,
};

/// Those that are this near a walker are avoided.
const NOTICE_M: f64 = 5.0;

/// What a walker's prefab says of how it goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    pub speed_m_per_s: f64,
    pub swims: bool,
    /// Of each of the land's textures.
    pub costs: [f32; 4],
}

/// One walker's progress. It travels with the entity, and can be made again from the walk alone.
#[derive(Default, Serialize, Deserialize)]
pub struct Walker {
    walk: Option<Walk>,
    state: Walking,
    pub memory: Memory,
    way: Way,
    #[serde(with = "throng_wire::snapshot::local")]
    stepped_on: Option<Tick>,
    /// What this sim last told others of it.
    #[serde(with = "throng_wire::snapshot::local")]
    told: Option<Option<Demeanour>>,
}

impl Walker {
    /// How its walk is going, and the corners that it has yet to pass.
    pub fn progress(&self) -> (Walking, &[Vec3]) {
        let ahead = self.way.route.corners.get(self.memory.corner()..);
        (self.state, ahead.filter(|_| self.state == Walking::Moving).unwrap_or_default())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Walkers {
    /// The one that holds an entity's walk.
    pub component: Option<ComponentId>,
    pub all: IdMap<Walker>,
    /// At rest, and to be looked at again on the next tick.
    waiting: Vec<EntityId>,
    pub ways: Ways,
    /// For the sims that have their ghosts.
    pub news: Vec<(EntityId, Option<Demeanour>)>,
    #[serde(skip)]
    crowd: Crowd,
    #[serde(skip)]
    squares: FxHashSet<Square>,
    /// On the last tick.
    pub stepped: usize,
}

/// A walker that is stepped on this tick.
struct Mover {
    id: EntityId,
    entity: Entity,
    prefab: PrefabId,
    body: Body,
    phase: Phase,
    regard: Regard,
    /// Unless it has none, or that is gone.
    target: Option<wishes::Sighted>,
}

impl Sim {
    pub(crate) fn move_walkers(&mut self) {
        if self.walkers.component.is_none() {
            return;
        }
        let mut movers = self.gather_movers();
        self.walkers.stepped = movers.len();
        self.plan_ways(&movers);
        movers.sort_by_key(|mover| mover.phase);
        let others = self.others_near(&movers);
        for movers in movers.chunk_by(|a, b| a.phase == b.phase) {
            self.motor.scene.phase = movers[0].phase;
            self.steer(movers, &others);
        }
    }

    fn gather_movers(&mut self) -> Vec<Mover> {
        let waiting = std::mem::take(&mut self.walkers.waiting);
        let waiting: Vec<_> =
            waiting.into_iter().filter_map(|id| self.entities.get::<Placed>(id)?.entry).collect();
        let mut movers = Vec::with_capacity(self.walkers.stepped);
        for at in 0..self.index.awake.len() + waiting.len() {
            let place =
                self.index.awake.get(at).unwrap_or_else(|| &waiting[at - self.index.awake.len()]);
            if let Some(&Entry {
                entity, identity, kind: BodyKind::Walker, is_ghost: false, ..
            }) = self.index.get(*place)
            {
                movers.extend(self.mover(identity.id, entity, identity.prefab));
            }
        }
        movers
    }

    #[inline]
    fn mover(&mut self, id: EntityId, entity: Entity, prefab: PrefabId) -> Option<Mover> {
        let body = self.entities.ecs.get::<Placed>(entity)?.body;
        if !self.walkers.all.contains_key(&id) {
            let (walk, state) = self.walk_of(id);
            self.walkers.all.insert(id, Walker { walk, state, ..Walker::default() });
        }
        let walker = self.walkers.all.get_mut(&id)?;
        if walker.stepped_on.replace(self.tick) == Some(self.tick)
            || body.gait.support == Support::Parent
        {
            return None;
        }
        let regard = self.attention.regard(&self.traits[prefab.index()], body.position);
        let target =
            walker.walk.as_ref().map(|walk| walk.target).filter(|_| regard != Regard::None);
        let target = target.and_then(|target| self.sight(target, body.position));
        self.look_as(Some(id));
        Some(Mover { id, entity, prefab, body, phase: self.motor.scene.phase, regard, target })
    }

    /// The index's places of the tangible bodies that are near the movers, and not among them.
    fn others_near(&mut self, movers: &[Mover]) -> Vec<u32> {
        let (Walkers { squares: near, all, .. }, mut found) = (&mut self.walkers, Vec::new());
        near.clear();
        for Mover { body: Body { position: at, .. }, .. } in movers {
            for square in
                Block::around(at.x, at.z, [NOTICE_M; 2]).squares().filter(|it| near.insert(*it))
            {
                for (place, entry) in self.index.within(Block { first: square, last: square }) {
                    let is_mover = || {
                        all.get(&entry.identity.id)
                            .is_some_and(|it| it.stepped_on == Some(self.tick))
                    };
                    let is_other =
                        squares::containing(entry.body.position.x, entry.body.position.z) == square
                            && entry.is_obstacle()
                            && entry.kind != BodyKind::Static
                            && !(entry.kind == BodyKind::Walker && is_mover());
                    found.extend(is_other.then_some(place));
                }
            }
        }
        found
    }

    /// Another sim's walkers that are under way are in the crowd too, so that both sims settle a push alike.
    fn steer(&mut self, movers: &[Mover], others: &[u32]) {
        let (mut crowd, mut bystanders) = (std::mem::take(&mut self.walkers.crowd), Vec::new());
        let mut walkers: Vec<_> = movers.iter().map(|mover| self.for_crowd(mover)).collect();
        let others = others.iter().filter_map(|place| self.index.get(*place));
        for entry in others.filter(|it| self.motor.scene.phase.shows(it.identity.phase.zone())) {
            let (&Entry { identity, body, .. }, Some(solid)) = (entry, entry.solid) else {
                continue;
            };
            let (radius_m, height_m) = ((solid.half_x + solid.half_z) / 2.0, solid.height);
            let ghost =
                entry.is_ghost.then(|| self.entities.ecs.get::<Ghost>(entry.entity)).flatten();
            match ghost.and_then(|ghost| ghost.demeanour) {
                Some(demeanour) => walkers.push(steering::Walker {
                    id: identity.id,
                    body,
                    hull: self.hull_of(identity.prefab),
                    speed_m_per_s: self.pace_of(identity.prefab).speed_m_per_s,
                    swims: true,
                    detail: Detail::Coarse,
                    wish: Wish::Stand { facing: None },
                    route: &[],
                    memory: Memory::of(demeanour),
                }),
                None => bystanders.push(Bystander {
                    id: identity.id,
                    position: body.position,
                    velocity: body.velocity,
                    radius_m,
                    height_m,
                }),
            }
        }
        let steps = crowd.steer(&self.motor, self.tick, &walkers, &bystanders);
        for (mover, step) in movers.iter().zip(steps) {
            self.take_step(mover, step);
        }
        for id in crowd.jostled() {
            self.walkers.waiting.extend(self.walkers.all.contains_key(id).then_some(*id));
        }
        self.walkers.crowd = crowd;
    }

    #[inline]
    fn for_crowd(&self, mover: &Mover) -> steering::Walker<'_> {
        let (walker, hull) = (&self.walkers.all[&mover.id], self.hull_of(mover.prefab));
        let Pace { speed_m_per_s, swims, .. } = self.pace_of(mover.prefab);
        let (wish, route) = walker.wish(mover, hull).unwrap_or((Wish::Stand { facing: None }, &[]));
        let asked = walker.walk.as_ref().map(|walk| walk.speed_m_per_s).filter(|it| *it > 0.0);
        steering::Walker {
            id: mover.id,
            body: mover.body,
            hull,
            speed_m_per_s: asked.unwrap_or(speed_m_per_s),
            swims,
            detail: if mover.regard == Regard::Close { Detail::Full } else { Detail::Coarse },
            wish,
            route,
            memory: walker.memory,
        }
    }

    #[inline]
    fn take_step(&mut self, mover: &Mover, step: &Step) {
        let next =
            self.motor.stride(&mover.body, step.velocity, step.yaw, self.hull_of(mover.prefab));
        match check(next) {
            Ok(next) => self.entities.place(mover.entity, next),
            Err(_) => self.entities.halt(mover.entity),
        }
        let Some(walker) = self.walkers.all.get_mut(&mover.id) else { return };
        walker.memory = step.memory;
        let demeanour = self.border.is_shared.then(|| step.memory.demeanour());
        if std::mem::replace(&mut walker.told, demeanour) != demeanour {
            self.walkers.news.push((mover.id, demeanour.flatten()));
        }
        if mover.regard == Regard::None {
            return;
        }
        let (old, new) = (walker.state, walker.judge(mover, step.status));
        let Some(walk) = &walker.walk else { return };
        if let Some(rest) = (new == Walking::Arrived).then(|| walk.rest()).flatten() {
            return self.set_walk(mover.id, Some(rest));
        }
        let has_ended = new == Walking::Arrived && walk.ends();
        if new != old && (has_ended || new == Walking::Blocked) {
            self.events.push_back(Event::Walked { entity: mover.id, has_arrived: has_ended });
        }
        let is_over =
            (has_ended || walk.manner == Manner::Face) && matches!(walk.target, Target::Point(_));
        walker.state = new;
        self.walkers.waiting.extend((!is_over && next.velocity == Vec3::ZERO).then_some(mover.id));
    }

    /// A step that a walker missed between two sims.
    pub(crate) fn coast(&self, prefab: PrefabId, body: &Body) -> Body {
        let haste = (f64::from(body.gait.speed) / 256.0).max(0.01);
        self.motor.stride(
            body,
            [body.velocity.x / haste, body.velocity.z / haste],
            body.yaw,
            self.hull_of(prefab),
        )
    }

    pub(crate) fn walk_of(&self, id: EntityId) -> (Option<Walk>, Walking) {
        if let Some(walker) = self.walkers.all.get(&id) {
            return (walker.walk.clone(), walker.state);
        }
        let walk = self.walkers.component.and_then(|it| Walk::of_values(self.get(id, it)?));
        let state = if walk.is_some() { Walking::Moving } else { Walking::Idle };
        (walk, state)
    }

    pub(crate) fn set_walk(&mut self, id: EntityId, walk: Option<Walk>) {
        let (Ok(entity), Some(component)) = (self.entities.find(id), self.walkers.component) else {
            return;
        };
        self.store(entity, component, walk.as_ref().map(Walk::to_values));
        self.walkers.waiting.push(id);
        self.walkers.ways.forget(id);
        let walker = self.walkers.all.entry(id).or_default();
        walker.state = if walk.is_some() { Walking::Moving } else { Walking::Idle };
        walker.walk = walk;
        walker.lose_way();
    }

    /// For one that despawns, or leaves this sim.
    #[inline]
    pub(crate) fn take_walker(&mut self, id: EntityId) -> Option<Walker> {
        self.walkers.all.remove(&id).inspect(|_| self.walkers.ways.forget(id))
    }

    /// A walker's collider, or an avatar's for any other prefab.
    #[inline]
    pub(crate) fn hull_of(&self, prefab: PrefabId) -> Hull {
        let motor = &self.config.world.motor;
        let size = self.traits[prefab.index()].collider.map(|it| (it.size.x / 2.0, it.size.y));
        let (radius_m, height_m) = size.unwrap_or((motor.radius_m, motor.height_m));
        Hull { radius_m, height_m, step_m: motor.step_m }
    }

    #[inline]
    fn pace_of(&self, prefab: PrefabId) -> Pace {
        self.traits[prefab.index()].pace.unwrap_or(Pace {
            speed_m_per_s: 0.0,
            swims: false,
            costs: [1.0; 4],
        })
    }

    /// How many walkers were stepped on the last tick.
    pub fn awake_walkers(&self) -> usize {
        self.walkers.stepped
    }
}
