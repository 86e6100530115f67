//! The gateway's copy of the cells that its clients watch, with what changed on the newest tick.
//!
//! Nothing is released until the next tick begins, so a viewer can still follow what left.

mod entity;
mod layers;
mod page;
mod pool;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use throng_space::{Reckoner, Scene, Terrain, Vec3};
use throng_wire::{
    CellKey, EntityId, Malformed, Tick,
    bus::ToSim,
    chart::{Atlas, SimId},
    frame::{Change, FrameReader, Identity, Relation},
    look::Piece,
    schema::Audience,
    world::WorldInfo,
};

use self::layers::Layer;
pub use self::{
    entity::{Entity, Place},
    page::{Eye, GLANCE_M, LANES, Level, Page, Sight, entry_m2, exit_m, lanes},
    pool::Pool,
};
use crate::{Overload, prefetch::prefetch};

/// A frame touches most of an ordinary cell's pages, but maybe few of a crowded one's.
const PREFETCHED_PAGES: usize = 3;
/// The most entities that one cell may hold.
const MAX_SLOTS: u32 = 1 << 24;
/// No frame comes later than this.
const STRAGGLING_TICKS: i32 = 10_000;

pub struct Cell {
    pub key: CellKey,
    layers: Vec<Layer>,
    /// The indexes of connections.
    watchers: Vec<u16>,
}

pub struct Mirror {
    pub world: Arc<WorldInfo>,
    pub atlas: Atlas,
    pub scene: Scene,
    pub covers: crate::covers::Covers,
    reckoner: Reckoner,
    pub tick: Tick,
    pub overload: Overload,
    pub cells: Pool<Cell>,
    pub pages: Pool<Page>,
    pub entities: Pool<Entity>,
    cell_by_key: FxHashMap<CellKey, u32>,
    entity_by_id: FxHashMap<EntityId, u32>,
    new_pages: Vec<u32>,
    /// The pages that something left on this tick, and what.
    departures: Vec<(u32, u32)>,
    /// Entities that arrived or whose parts were set on this tick.
    revised: Vec<u32>,
    unwatched: Vec<CellKey>,
    /// Some cell has a layer that is no longer wanted.
    has_spare_layers: bool,
    requests: Vec<(SimId, ToSim<'static>)>,
}

impl Mirror {
    pub fn new(world: Arc<WorldInfo>, terrain: Arc<Terrain>) -> Mirror {
        Mirror {
            atlas: Atlas::new(Arc::default()),
            scene: Scene::new(terrain.clone(), &[]),
            covers: Default::default(),
            reckoner: Reckoner::new(world.tick_rate, world.motor.gravity_m_per_s2, terrain),
            world,
            tick: Tick(0),
            overload: Overload::None,
            cells: Pool::default(),
            pages: Pool::default(),
            entities: Pool::default(),
            cell_by_key: FxHashMap::default(),
            entity_by_id: FxHashMap::default(),
            new_pages: Vec::new(),
            departures: Vec::new(),
            revised: Vec::new(),
            unwatched: Vec::new(),
            has_spare_layers: false,
            requests: Vec::new(),
        }
    }

    pub fn reload(&mut self, world: Arc<WorldInfo>, scenery: &[Piece]) -> Result<(), Malformed> {
        self.scene = self.scene.with_scenery(scenery);
        self.covers.set_scenery(scenery);
        for page in self.pages.iter_mut() {
            for lane in lanes(page.occupied) {
                let prefab = self.entities[page.entity[lane]].identity.prefab;
                page.set_range(lane, world.schema.prefab(prefab)?.range_m);
            }
        }
        self.world = world;
        Ok(())
    }

    /// The highest point of an entity that needs a line of sight.
    pub fn top_of(&self, entity: &Entity, ground: &Terrain) -> Vec3 {
        let (motion, age_ticks) = entity.nearest(self.tick);
        let collider =
            self.world.schema.prefab(entity.identity.prefab).ok().and_then(|it| it.collider);
        let height_m = collider.map_or(self.world.motor.height_m, |collider| collider.size.y);
        if motion.path != throng_wire::motion::Path::Ground {
            return self.reckoner.position(motion, age_ticks).raised(height_m);
        }
        let [x, z] = [0, 2].map(|axis| self.reckoner.along(motion, axis, age_ticks));
        Vec3::new(x, ground.height_m(x, z) + height_m, z)
    }

    /// Returns the cell's index.
    pub fn watch(&mut self, key: CellKey, watcher: u16) -> u32 {
        let index = self.cell_by_key.get(&key).copied().unwrap_or_else(|| {
            let index = self.cells.add(Cell { key, layers: Vec::new(), watchers: Vec::new() });
            self.cell_by_key.insert(key, index);
            self.choose_layers(index, |_| false);
            index
        });
        self.cells[index].watchers.push(watcher);
        index
    }

    pub fn unwatch(&mut self, cell: u32, watcher: u16) {
        let cell = &mut self.cells[cell];
        if let Some(at) = cell.watchers.iter().position(|known| *known == watcher) {
            cell.watchers.swap_remove(at);
        }
        if cell.watchers.is_empty() {
            self.unwatched.push(cell.key);
        }
    }

    pub fn pages_of(&self, cell: u32) -> impl Iterator<Item = u32> {
        self.cells[cell].layers.iter().flat_map(|layer| layer.pages.iter().flatten().copied())
    }

    pub fn drain_requests(&mut self) -> impl Iterator<Item = (SimId, ToSim<'static>)> {
        self.requests.drain(..)
    }

    pub fn begin_tick(&mut self, tick: Tick, elapsed_ticks: i32) {
        self.tick = tick;
        self.drop_unwatched_cells();
        self.release_what_left();
        self.drop_empty_layers();
        for entity in self.revised.drain(..) {
            let entity = &mut self.entities[entity];
            (entity.changed_parts, entity.regrouped) = (0, false);
            entity.events.clear();
        }
        for page in self.pages.iter_mut() {
            page.begin_tick(elapsed_ticks);
        }
    }

    fn drop_unwatched_cells(&mut self) {
        while let Some(key) = self.unwatched.pop() {
            if let Some(&cell) =
                self.cell_by_key.get(&key).filter(|cell| self.cells[**cell].watchers.is_empty())
            {
                for at in 0..self.cells[cell].layers.len() {
                    self.vacate_layer(cell, at);
                    self.requests.push((self.cells[cell].layers[at].sim, ToSim::Unwatch(key)));
                }
                self.cell_by_key.remove(&key);
                self.cells.release(cell);
            }
        }
    }

    fn release_what_left(&mut self) {
        for (page, index) in self.departures.drain(..) {
            let entity = &self.entities[index];
            if entity.place.is_none() && self.entity_by_id.remove(&entity.identity.id).is_some() {
                self.entities.release(index);
            }
            let Page { cell, sim, number, occupied, .. } = self.pages[page];
            let layer = self.cells[cell].layers.iter_mut().find(|layer| layer.sim == sim);
            if layer.and_then(|it| it.pages[number].take_if(|_| occupied == 0)).is_some() {
                self.pages.release(page);
            }
        }
    }

    /// `made` is the sim that made the frame, and the tick on which it did.
    #[inline]
    pub fn apply_frame(
        &mut self,
        made: (SimId, Tick),
        key: CellKey,
        frame: &[u8],
        is_snapshot: bool,
    ) -> Result<(), Malformed> {
        let Some(&cell) = self.cell_by_key.get(&key) else { return Ok(()) };
        let mut layers = self.cells[cell].layers.iter();
        let Some(at) = layers.position(|it| it.sim == made.0 && it.is_wanted) else {
            return Ok(());
        };
        if is_snapshot {
            self.vacate_layer(cell, at);
            self.cells[cell].layers[at].is_current = true;
        }
        match self.cells[cell].layers[at].is_current {
            true => self.apply((cell, at), made, frame, is_snapshot),
            false => Ok(()),
        }
    }

    fn apply(
        &mut self,
        (cell, at): (u32, usize),
        made: (SimId, Tick),
        frame: &[u8],
        is_snapshot: bool,
    ) -> Result<(), Malformed> {
        let tick_rate = self.world.tick_rate;
        let mut frame = FrameReader::new(self.cells[cell].key, frame, tick_rate);
        for page in self.pages_of(cell).take(PREFETCHED_PAGES) {
            prefetch(std::slice::from_ref(&self.pages[page]));
        }
        let (mut arriving, late_ticks) = (None, self.tick.since(made.1) as u8);
        while let Some((slot, change)) = frame.next_change()? {
            let (number, lane) = (slot as usize / LANES, slot as usize % LANES);
            let page = self.cells[cell].layers[at].pages.get(number).copied().flatten();
            let found = page.and_then(|page| Some((page, self.pages[page].entity_in(lane)?)));
            match (change, found) {
                (Change::Arrive(identity), _) => {
                    self.arrive((cell, at), made, *arriving.insert(slot), identity, is_snapshot)?
                }
                (Change::Move { tiers, mut motion }, Some((page, entity))) => {
                    motion.age_ticks = motion
                        .age_ticks
                        .wrapping_add(late_ticks * u8::from(!motion.motion.is_still()));
                    let (page, entity) = (&mut self.pages[page], &mut self.entities[entity]);
                    let changed =
                        entity.set_reference(self.tick, tiers, motion, arriving == Some(slot));
                    page.set_reference(lane, tiers, changed, motion, (self.tick, tick_rate));
                    page.set_settled(lane, motion.motion.is_still() && entity.has_one_reference());
                }
                (Change::Component(component, value), Some((_, entity))) => {
                    let audience = match self.world.schema.component(component)?.audience {
                        Audience::Everyone => Relation::Stranger,
                        Audience::Team => Relation::Teammate,
                        _ => Relation::Owner,
                    };
                    self.entities[entity].set_part(component, audience, value);
                    self.revised.push(entity);
                }
                (Change::Event(event, value), Some((page, entity))) => {
                    self.pages[page].note_event(lane);
                    self.entities[entity].events.push((event, value.into()));
                    self.revised.push(entity);
                }
                (Change::Leave, Some((page, _))) => self.vacate((page, lane)),
                // The frame of the cell that it moved to came first.
                (_, None) => {}
            }
        }
        Ok(())
    }

    fn arrive(
        &mut self,
        (cell, at): (u32, usize),
        made: (SimId, Tick),
        slot: u32,
        identity: Identity,
        is_snapshot: bool,
    ) -> Result<(), Malformed> {
        if slot >= MAX_SLOTS {
            return Err(Malformed("a cell holds too many entities"));
        }
        let range_m = self.world.schema.prefab(identity.prefab)?.range_m;
        let key = self.cells[cell].key;
        let index = *self
            .entity_by_id
            .entry(identity.id)
            .or_insert_with(|| self.entities.add(Entity::new(identity, key)));
        // Only its owner of that tick says that an entity arrives, so the later tick has the truth.
        let (known, since) = self.entities[index].arrival;
        if known != SimId::default()
            && known != made.0
            && (1..STRAGGLING_TICKS).contains(&since.since(made.1))
        {
            return Ok(());
        }
        self.entities[index].arrival = made;
        let (page, lane) =
            (self.page_for((cell, at), slot as usize / LANES), slot as usize % LANES);
        for place in [self.entities[index].place, Some((page, lane))].into_iter().flatten() {
            self.vacate(place);
        }
        let entity = &mut self.entities[index];
        // After a gap viewers may have been sent anything, and after a leap the same low bits
        // mean another place.
        if is_snapshot || entity.cell.x.abs_diff(key.x) > 1 || entity.cell.z.abs_diff(key.z) > 1 {
            entity.forget_references();
        }
        let old = entity.identity;
        entity.regrouped |= (old.team, old.owner) != (identity.team, identity.owner);
        (entity.identity, entity.place, entity.cell) = (identity, Some((page, lane)), key);
        entity.doubt_parts();
        self.revised.push(index);
        self.pages[page].occupy(lane, index, &identity);
        self.pages[page].set_range(lane, range_m);
        if !self.entities[index].events.is_empty() {
            self.pages[page].note_event(lane);
        }
        Ok(())
    }

    fn page_for(&mut self, (index, at): (u32, usize), number: usize) -> u32 {
        let Cell { key, layers, .. } = &mut self.cells[index];
        let Layer { sim, pages, .. } = &mut layers[at];
        if pages.len() <= number {
            pages.resize(number + 1, None);
        }
        *pages[number].get_or_insert_with(|| {
            let page = self.pages.add(Page::new(index, (*sim, number), *key));
            self.new_pages.push(page);
            page
        })
    }

    fn vacate(&mut self, (index, lane): Place) {
        let page = &mut self.pages[index];
        if let Some(entity) = page.entity_in(lane) {
            page.vacate(lane);
            self.entities[entity].place = None;
            self.departures.push((index, entity));
        }
    }

    fn vacate_layer(&mut self, cell: u32, at: usize) {
        for page in self.cells[cell].layers[at].pages.clone().into_iter().flatten() {
            lanes(self.pages[page].occupied).for_each(|lane| self.vacate((page, lane)));
        }
    }

    /// Call once a tick's frames are in. `introduce` is given each watcher of each new page.
    pub fn end_frames(&mut self, mut introduce: impl FnMut(u16, u32)) {
        for &entity in &self.revised {
            let entity = &mut self.entities[entity];
            entity.remove_unconfirmed_parts();
            let Some((page, lane)) = entity.place else { continue };
            for (_, part) in entity.parts_for(Relation::Owner, entity.changed_parts) {
                self.pages[page].note_component_change(lane, part.audience < Relation::Owner);
            }
        }
        for page in self.new_pages.drain(..) {
            for watcher in &self.cells[self.pages[page].cell].watchers {
                introduce(*watcher, page);
            }
        }
    }
}
