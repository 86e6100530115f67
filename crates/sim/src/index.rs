//! The index: where every entity was when the last tick ended, found by squares of ground.
//!
//! Handlers read other entities from here, so what they find never depends on who ran first.

use bevy_ecs::entity::Entity;
use rustc_hash::FxHashMap;
use throng_space::{
    Body, Contact, MAX_RADIUS_M, Ray, Solid, Vec3,
    squares::{self, Block, Square},
};
use throng_wire::{
    EntityId, Tick, Value,
    frame::Identity,
    schema::{self, BodyKind, Schema},
    state::Support,
};

use crate::{Sim, entities::Placed};

/// A dynamic body is listed this much wider, so that what is about to touch it is noticed.
const DYNAMIC_MARGIN_M: f64 = 2.0;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Entry {
    #[serde(skip, default = "crate::snapshot::nowhere")]
    pub entity: Entity,
    pub identity: Identity,
    pub kind: BodyKind,
    pub is_ghost: bool,
    pub body: Body,
    /// The room that it takes up, unless it is intangible.
    pub solid: Option<Solid>,
    pub tilt: Option<[f64; 4]>,
    /// The last tick on which it was awake.
    pub stirred: Tick,
    /// The triggers that it is in or, for a trigger, what is in it.
    pub touching: Vec<u32>,
    block: Block,
}

impl Entry {
    /// Rays stop at it.
    #[inline]
    pub fn is_obstacle(&self) -> bool {
        self.solid.is_some() && !matches!(self.kind, BodyKind::Trigger | BodyKind::Projectile)
    }

    /// What comes near it has to be told of it.
    #[inline]
    fn is_sensitive(&self) -> bool {
        matches!(self.kind, BodyKind::Trigger | BodyKind::Dynamic)
    }

    /// As if it stood at `at`, facing `yaw`.
    pub fn strike(&self, ray: &Ray, moved: Option<(Vec3, u16)>) -> Option<Contact> {
        let solid = self.solid?;
        let solid = moved
            .map_or(solid, |(at, yaw)| solid.moved(at, if self.tilt.is_some() { 0 } else { yaw }));
        match self.tilt {
            Some(tilt) => solid.strike_tilted(ray, tilt),
            None => solid.strike(ray),
        }
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Index {
    entries: Vec<Option<Entry>>,
    unused: Vec<u32>,
    /// All entries, and the sensitive ones again.
    squares: [FxHashMap<Square, Vec<u32>>; 2],
    /// The entries that were awake on the last tick.
    pub awake: Vec<u32>,
}

impl Index {
    pub fn tie(&mut self, place: u32, entity: Entity) {
        self.entries
            .get_mut(place as usize)
            .into_iter()
            .flatten()
            .for_each(|it| it.entity = entity);
    }

    #[inline]
    pub fn get(&self, entry: u32) -> Option<&Entry> {
        self.entries.get(entry as usize)?.as_ref()
    }

    pub fn get_mut(&mut self, entry: u32) -> Option<&mut Entry> {
        self.entries.get_mut(entry as usize)?.as_mut()
    }

    #[inline]
    fn put(&mut self, place: Option<u32>, mut new: Entry) -> u32 {
        let place = place.or_else(|| self.unused.pop()).unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() as u32 - 1
        });
        let old = self.entries[place as usize].take();
        let listing = |entry: &Entry| (entry.block, entry.is_sensitive());
        if old.as_ref().map(listing) != Some(listing(&new)) {
            if let Some(old) = old.as_ref() {
                self.unlist(place, old);
            }
            for squares in &mut self.squares[..=usize::from(new.is_sensitive())] {
                new.block
                    .squares()
                    .for_each(|square| squares.entry(square).or_default().push(place));
            }
        }
        new.touching = old.map(|old| old.touching).unwrap_or_default();
        self.entries[place as usize] = Some(new);
        place
    }

    pub fn remove(&mut self, place: u32) {
        if let Some(old) = self.entries[place as usize].take() {
            self.unlist(place, &old);
            self.unused.push(place);
        }
    }

    fn unlist(&mut self, place: u32, entry: &Entry) {
        for squares in &mut self.squares[..=usize::from(entry.is_sensitive())] {
            for square in entry.block.squares() {
                let Some(list) = squares.get_mut(&square) else { continue };
                list.iter().position(|known| *known == place).map(|at| list.swap_remove(at));
                if list.is_empty() {
                    squares.remove(&square);
                }
            }
        }
    }

    /// Each entry that is listed in a block, once.
    #[inline]
    pub fn within(&self, block: Block) -> impl Iterator<Item = (u32, &Entry)> {
        self.listed(0, block)
    }

    /// The same, for a block that may have far more squares than there are entries.
    pub fn entries_in(&self, block: Block) -> Box<dyn Iterator<Item = &Entry> + '_> {
        let [across, down] =
            [0, 1].map(|axis| block.first[axis].abs_diff(block.last[axis]) as usize + 1);
        let meets = move |it: &&Entry| {
            (0..2).all(|axis| {
                it.block.first[axis] <= block.last[axis] && block.first[axis] <= it.block.last[axis]
            })
        };
        match across * down > self.entries.len() {
            true => Box::new(self.entries.iter().flatten().filter(meets)),
            false => Box::new(self.within(block).map(|(_, entry)| entry)),
        }
    }

    /// The triggers and dynamic bodies near an entry.
    #[inline]
    pub fn sensitive_near(&self, entry: &Entry) -> impl Iterator<Item = (u32, &Entry)> {
        self.listed(1, entry.block)
    }

    #[inline]
    pub fn near(&self, entry: &Entry) -> impl Iterator<Item = (u32, &Entry)> {
        self.listed(0, entry.block)
    }

    #[inline]
    fn listed(&self, which: usize, block: Block) -> impl Iterator<Item = (u32, &Entry)> {
        block.squares().flat_map(move |square| {
            let places = self.squares[which].get(&square).into_iter().flatten();
            let is_first = move |entry: &Entry| {
                [0, 1].map(|axis| entry.block.first[axis].max(block.first[axis])) == square
            };
            places.filter_map(move |place| {
                Some((*place, self.get(*place).filter(|it| is_first(it))?))
            })
        })
    }

    /// The first of the `wanted` obstacles on a ray.
    pub fn strike(&self, ray: &Ray, wanted: impl Fn(&Entry) -> bool) -> Option<Contact> {
        let (mut ray, mut first) = (*ray, None);
        let spread = (ray.radius_m.min(MAX_RADIUS_M) / squares::SIDE_M).ceil() as i32;
        for ([x, z], ends_m) in squares::along(&ray) {
            let block = Block { first: [x - spread, z - spread], last: [x + spread, z + spread] };
            for (_, entry) in self.within(block).filter(|(_, it)| it.is_obstacle() && wanted(it)) {
                if let Some(contact) = entry.strike(&ray, None) {
                    (ray.length_m, first) = (contact.distance_m, Some(contact));
                }
            }
            if ray.length_m <= ends_m {
                break;
            }
        }
        first
    }
}

impl Sim {
    pub(crate) fn entry_of(&self, id: EntityId) -> Option<&Entry> {
        self.index.get(self.entities.seen::<Placed>(id)?.entry?)
    }

    /// A solid has gone from here, and a parked motor may have been standing on it.
    pub(crate) fn wake_around(&mut self, solid: Option<Solid>) {
        let block = solid.map(|solid| Block::around(solid.at.x, solid.at.z, solid.extent_m()));
        for (_, entry) in block.into_iter().flat_map(|block| self.index.within(block)) {
            if entry.kind.has_motor() {
                self.entities.wake(entry.entity);
            }
        }
    }

    pub(crate) fn refresh_index(&mut self) {
        self.index.awake.clear();
        let (entities, prefabs) = (&mut self.entities, &self.config.world.schema.prefabs);
        let (mut stances, mut supports) = (Vec::new(), Vec::new());
        for (entity, awake, mut placed, named, values, published) in
            entities.shown.iter_mut(&mut entities.ecs)
        {
            if awake.is_asleep() {
                continue;
            }
            let (identity, body) = (named.0, placed.body);
            let prefab = &prefabs[identity.prefab.index()];
            let collider = match prefab.body {
                _ if values.get(Schema::INTANGIBLE).is_some() => None,
                BodyKind::Avatar => Some(self.motor.avatar_collider(body.gait.crouched)),
                _ => prefab.collider,
            };
            let tilt = values.get(Schema::TILT).and_then(schema::tilt);
            let yaw = if tilt.is_some() { 0 } else { body.yaw };
            let solid = collider.map(|it| Solid::of_entity(identity.id, it, body.position, yaw));
            let solid = solid.map(|solid| solid.in_phase(identity.phase.zone()));
            let extent_m = match (prefab.body, collider) {
                (BodyKind::Dynamic, Some(it)) => [it.size.length() / 2.0 + DYNAMIC_MARGIN_M; 2],
                (BodyKind::Avatar, _) => [self.motor.hull(&body).radius_m; 2],
                _ => solid.map_or([0.0; 2], |solid| solid.extent_m()),
            };
            let old = placed.entry.and_then(|entry| self.index.get(entry));
            let (was_static, old_solid) =
                old.map_or((false, None), |old| (old.kind == BodyKind::Static, old.solid));
            let is_static = prefab.body == BodyKind::Static;
            if (was_static, old_solid) != (is_static, solid) && (was_static || is_static) {
                supports.push(old_solid);
                self.walkers.ways.touch_solid(old_solid.filter(|_| was_static));
                self.walkers.ways.touch_solid(solid.filter(|_| is_static));
                self.motor.scene.set(identity.id, solid.filter(|_| is_static));
                self.physics.set_static(identity.id, solid.filter(|_| is_static));
            }
            if prefab.body == BodyKind::Avatar
                && !published.is_ghost
                && old.and_then(|old| stance(&old.body)) != stance(&body)
            {
                stances.push((entity, stance(&body)));
            }
            let block = Block::around(body.position.x, body.position.z, extent_m);
            let resting =
                old.filter(|old| self.border.is_shared && awake.is_drowsy() && old.body == body);
            let (kind, is_ghost, touching) = (prefab.body, published.is_ghost, Vec::new());
            let stirred = resting.map_or(self.tick, |old| old.stirred);
            let entry = Entry {
                entity,
                identity,
                kind,
                is_ghost,
                body,
                solid,
                tilt,
                stirred,
                touching,
                block,
            };
            let place = self.index.put(placed.entry, entry);
            placed.entry = Some(place);
            self.index.awake.push(place);
        }
        for solid in supports {
            self.wake_around(solid);
        }
        for (entity, stance) in stances {
            self.store(entity, Schema::STANCE, stance.map(|name| vec![Value::from(name)]));
        }
    }
}

/// One of [`Schema::STANCES`], or nothing for standing.
#[inline]
pub fn stance(Body { gait, .. }: &Body) -> Option<&'static str> {
    let holds = [
        gait.crouched,
        gait.support == Support::Water,
        gait.support == Support::Ladder,
        gait.vehicle.is_some(),
    ];
    holds.iter().rposition(|holds| *holds).map(|index| Schema::STANCES[index])
}
