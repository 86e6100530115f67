//! Rules: all that a world declares, and the handlers that it gives its prefabs.

mod actions;
mod engine;
mod handlers;
mod ids;
mod keeping;
mod lineage;
mod lobbies;
mod looks;
mod prefabs;
mod zoning;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use throng_space::{Terrain, Vec3};
use throng_wire::{
    ActionId, ComponentId, EntityId, EventId, InputId, PrefabId,
    catalogue::Catalogue,
    look::{Collider, Piece},
    schema::{self, Button, Schema},
    shape::{Shape, check_name},
};

pub(super) use self::prefabs::{angle, check_collider};
pub use self::{
    actions::Terms,
    handlers::{Cue, HandlerId},
    ids::{MessageId, TimerId},
    keeping::{CounterId, LeaderboardId},
    lobbies::LobbyTerms,
    prefabs::{Birth, Blueprint},
};
use self::{handlers::Handlers, zoning::Zoning};
use super::{
    ComponentOptions, EventOptions, Fault, Field, Geography, Layout, fault::within, npcs::Npcs,
    quests::Questing, saving::Saved, services::Service,
};
use crate::{Sim, spawning::SpawnPoints};

const MAX_DECLARATIONS: usize = 2000;
/// A year.
pub const MAX_SECONDS: f64 = 31_536_000.0;

/// Anything that has been declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeclaredId {
    Component(ComponentId),
    Prefab(PrefabId),
    Action(ActionId),
    Message(MessageId),
    Event(EventId),
    Timer(TimerId),
    Input(InputId),
    Counter(CounterId),
    Leaderboard(LeaderboardId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timer {
    pub name: String,
    pub every_ticks: Option<u64>,
}

/// A world's declarations and handlers. All of its names are different.
///
/// Each list is indexed by id, and keeps the entries of earlier loads so that ids last.
pub struct Rules {
    pub(super) schema: Schema,
    pub(super) scenery: Vec<Piece>,
    names: BTreeMap<String, DeclaredId>,
    pub(super) components: Vec<Layout>,
    pub(super) blueprints: Vec<Blueprint>,
    pub(super) actions: Vec<Terms>,
    /// Each with whether it is reliable.
    pub(super) events: Vec<(Layout, bool)>,
    pub(super) messages: Vec<Layout>,
    pub(super) timers: Vec<Timer>,
    pub(super) counters: Vec<String>,
    /// Each with its size.
    pub(super) boards: Vec<(String, u32)>,
    handlers: Handlers,
    pub(super) catalogue: Arc<Catalogue>,
    pub(super) saved: BTreeMap<ComponentId, Saved>,
    saved_prefabs: BTreeMap<String, PrefabId>,
    /// Whether it has any saved prefab, any such that is global, and anything at all to save of a player.
    pub(super) saves_prefabs: bool,
    pub(super) saves_globals: bool,
    pub(super) saves_avatars: bool,
    /// Set once the world's own declarations have ended.
    is_engine: bool,
    pub(super) services: BTreeMap<ActionId, &'static Service>,
    pub(super) said: Option<EventId>,
    pub(super) appearance: Option<ComponentId>,
    pub(super) pile: Option<PrefabId>,
    /// What is placed and saved, by id and by area, and how many are at each spot.
    pub(super) placed_saved: BTreeMap<EntityId, Birth>,
    pub(super) placed_areas: BTreeSet<(i64, EntityId)>,
    placed_at: BTreeMap<String, u32>,
    /// By what tells them from each other, in this load and in the last.
    pub(super) placed: BTreeMap<String, Birth>,
    placed_before: BTreeMap<String, EntityId>,
    /// Several sims have this map, and these are the keys of what one of them is to make of it.
    is_on_many_sims: bool,
    pub(super) placed_keys: BTreeMap<EntityId, String>,
    next_id: u64,
    instance: u32,
    began_ms: i64,
    has_instances: bool,
    pub(super) lobbies: Vec<LobbyTerms>,
    pub(super) printed: Vec<String>,
    rng: Rng,
    seed: u64,
    /// As it is planned, with no edits.
    pub(super) terrain: Arc<Terrain>,
    pub(super) geography: Arc<Geography>,
    pub(super) zoning: Zoning,
    /// What each kind of object turns into, and within what distance of a player.
    pub(super) touched: BTreeMap<u16, (PrefabId, f64)>,
    /// Whether any saved prefab is static.
    pub(super) saves_walls: bool,
    pub(super) npcs: Npcs,
    pub(super) questing: Questing,
    spawn_points: SpawnPoints,
    /// The size of an avatar.
    usual_walker: Collider,
    tick_rate: f64,
    pub(super) reach_m: f64,
}

impl Rules {
    pub(super) fn new(sim: &Sim, previous: Option<&Rules>) -> Rules {
        let schema = previous.map_or_else(Schema::default, |old| old.schema.successor());
        let built_in = schema.components[..Schema::BUILT_IN].iter().map(|it| it.shape.clone());
        let names = (0..)
            .zip(built_in.clone())
            .map(|(id, it)| (it.name, DeclaredId::Component(ComponentId(id))));
        let messages = MessageId::built_in();
        let message_names = (0..)
            .zip(&messages)
            .map(|(id, it)| (it.name.clone(), DeclaredId::Message(MessageId(id))));
        let is_on_many_sims = sim.border.is_shared && sim.config.berth.charter.is_none();
        // No sim has the first slot, so ids from there are free for all of them to agree on.
        let shared_id = previous.map_or(sim.config.chart.origin_us as u64, |old| old.next_id);
        Rules {
            names: names.chain(message_names).collect(),
            components: previous
                .map_or_else(|| built_in.map(Layout::of).collect(), |old| old.components.clone()),
            blueprints: previous.map(|old| old.blueprints.clone()).unwrap_or_default(),
            actions: previous.map(|old| old.actions.clone()).unwrap_or_default(),
            events: previous.map(|old| old.events.clone()).unwrap_or_default(),
            messages: previous
                .map_or_else(|| messages.map(Layout::of).into(), |old| old.messages.clone()),
            timers: previous.map_or_else(
                || vec![Timer { name: "npc.thought".into(), every_ticks: None }],
                |old| old.timers.clone(),
            ),
            counters: previous.map(|old| old.counters.clone()).unwrap_or_default(),
            boards: previous.map(|old| old.boards.clone()).unwrap_or_default(),
            catalogue: Arc::default(),
            saved: BTreeMap::new(),
            saved_prefabs: BTreeMap::new(),
            saves_prefabs: false,
            saves_globals: false,
            saves_avatars: false,
            is_engine: false,
            services: BTreeMap::new(),
            said: None,
            appearance: None,
            pile: previous.and_then(|old| old.pile),
            placed_saved: BTreeMap::new(),
            placed_areas: BTreeSet::new(),
            placed_at: BTreeMap::new(),
            schema,
            scenery: Vec::new(),
            handlers: Handlers::default(),
            placed: BTreeMap::new(),
            placed_before: previous.map(Rules::placed_ids).unwrap_or_default(),
            is_on_many_sims,
            placed_keys: BTreeMap::new(),
            next_id: if is_on_many_sims { shared_id } else { sim.entities.next_id },
            instance: sim.border.instance,
            began_ms: sim.config.now_ms,
            has_instances: sim.config.policy.instances > 0,
            lobbies: Vec::new(),
            printed: Vec::new(),
            rng: Rng::with_seed(sim.config.seed),
            seed: sim.config.seed,
            terrain: previous.map_or(&sim.config.terrain, |old| &old.terrain).clone(),
            geography: Arc::default(),
            zoning: Zoning::default(),
            touched: BTreeMap::new(),
            saves_walls: false,
            npcs: Npcs::default(),
            questing: Questing::default(),
            spawn_points: SpawnPoints::new(&sim.config.terrain, sim.config.spawn_radius_m),
            usual_walker: sim.motor.avatar_collider(false),
            tick_rate: sim.world().tick_rate.into(),
            reach_m: sim.config.reach_m,
        }
    }

    /// Declares a typed record for entities to have.
    pub fn component<'a>(
        &mut self,
        name: &str,
        fields: impl IntoIterator<Item = (&'a str, Field)>,
        options: impl Into<ComponentOptions>,
    ) -> Result<ComponentId, Fault> {
        let ComponentOptions { visible, saved, was } = options.into();
        let layout = Layout::new(self.vacant(name)?, fields)?;
        let id = self.schema.add_component(layout.shape.clone(), visible.unwrap_or_default())?;
        self.saved.extend(saved.unwrap_or(false).then(|| (id, Saved { was, ..Saved::default() })));
        put(&mut self.components, id.index(), layout);
        self.names.insert(name.into(), DeclaredId::Component(id));
        Ok(id)
    }

    /// One of the engine's own that no client is sent, and so has no limit on its size.
    pub(super) fn private_component<'a>(
        &mut self,
        name: &str,
        fields: impl IntoIterator<Item = (&'a str, Field)>,
        is_saved: bool,
    ) -> Result<ComponentId, Fault> {
        let layout = Layout::of(Shape::new(
            name,
            fields.into_iter().map(|(name, it)| (name, it.kind().clone())),
        ));
        let id = self.schema.add_component(layout.shape.clone(), schema::Audience::Nobody)?;
        self.saved.extend(is_saved.then(|| (id, Saved::default())));
        self.names.insert(name.into(), DeclaredId::Component(id));
        put(&mut self.components, id.index(), layout);
        Ok(id)
    }

    /// Declares a one-way message from entity to entity.
    pub fn message<'a>(
        &mut self,
        name: &str,
        fields: impl IntoIterator<Item = (&'a str, Field)>,
    ) -> Result<MessageId, Fault> {
        let layout = Layout::new(self.vacant(name)?, fields)?;
        let id = MessageId(put_named(&mut self.messages, layout, |it| &it.shape.name)?);
        self.names.insert(name.into(), DeclaredId::Message(id));
        Ok(id)
    }

    /// Declares a one-way event from an entity to clients.
    pub fn event<'a>(
        &mut self,
        name: &str,
        fields: impl IntoIterator<Item = (&'a str, Field)>,
        options: EventOptions,
    ) -> Result<EventId, Fault> {
        let layout = Layout::new(self.vacant(name)?, fields)?;
        let range = |range_m| within("range_m", range_m, 0.1..=schema::MAX_RANGE_M.into());
        let range_m = options.range_m.map(range).transpose()?.map(|range_m| range_m as f32);
        let effects = options.effects.unwrap_or_default();
        effects
            .iter()
            .try_for_each(|effect| looks::check_effect(effect, &layout, &self.geography.assets))?;
        let shape = layout.shape.clone();
        let id =
            self.schema.add_event(schema::Event { shape, range_m, effects, retired: false })?;
        put(&mut self.events, id.index(), (layout, options.reliable.unwrap_or(false)));
        self.names.insert(name.into(), DeclaredId::Event(id));
        Ok(id)
    }

    /// Declares a countdown. With `every_s` it repeats, from the start, on every entity that handles
    /// it, and those entities' turns are spread over the ticks.
    pub fn timer(&mut self, name: &str, every_s: Option<f64>) -> Result<TimerId, Fault> {
        let every_ticks = every_s.map(|seconds| self.ticks("every_s", seconds)).transpose()?;
        let timer = Timer { name: self.vacant(name)?.into(), every_ticks };
        let id = TimerId(put_named(&mut self.timers, timer, |it| &it.name)?);
        self.names.insert(name.into(), DeclaredId::Timer(id));
        Ok(id)
    }

    /// Declares a timer that any entity can start and that does nothing when it ends: all that
    /// matters of it is how long remains.
    pub fn cooldown(&mut self, name: &str) -> Result<TimerId, Fault> {
        self.timer(name, None).inspect(|id| self.handlers.cooldowns.push(*id))
    }

    /// Declares a button that players hold. Its handler gets `down` for each press and release.
    pub fn input(&mut self, name: &str, key: Option<&str>) -> Result<InputId, Fault> {
        let (name, key) = (self.vacant(name)?, key.map(looks::key).transpose()?);
        let id = self.schema.add_input(Button { name: name.into(), key, retired: false })?;
        self.names.insert(name.into(), DeclaredId::Input(id));
        Ok(id)
    }

    /// What was declared under a name, in Rust or in Luau.
    pub fn find(&self, name: &str) -> Result<DeclaredId, Fault> {
        self.names.get(name).copied().ok_or_else(|| {
            let cause = format!("nothing called `{name}` has been declared");
            let help = "files load in the order of their paths: declare it \
                 earlier, or `require` the file that does";
            Fault::misspelt(cause, name, self.names.keys().map(String::as_str), help)
        })
    }

    /// From 0 up to 1. The same world draws the same numbers on every load.
    pub fn random(&mut self) -> f64 {
        self.rng.f64()
    }

    /// The point on the terrain at this x and z.
    pub fn ground(&self, x: f64, z: f64) -> Vec3 {
        Vec3::new(x, self.terrain.height_m(x, z), z)
    }

    /// The middle of the terrain, or on endless land of where players start, on the ground.
    pub fn centre(&self) -> Vec3 {
        let ([min_x, min_z], [max_x, max_z]) = self.terrain.home_m();
        self.ground((min_x + max_x) / 2.0, (min_z + max_z) / 2.0)
    }

    pub fn side_m(&self) -> f64 {
        self.terrain.home_m().1[0] - self.terrain.home_m().0[0]
    }

    /// A random point on the terrain, within the world's `spawn_radius_m` of its centre.
    pub fn spawn_point(&mut self) -> Vec3 {
        self.spawn_points.point(&self.terrain, [self.rng.f64(), self.rng.f64()]).position
    }

    fn vacant<'a>(&self, name: &'a str) -> Result<&'a str, Fault> {
        if !self.is_engine {
            check_name(name)?;
        }
        match self.names.get(name) {
            None => Ok(name),
            Some(DeclaredId::Component(id)) if id.index() < Schema::BUILT_IN => {
                Err(Fault::new(format!("`{name}` is one of the engine's own components")))
            }
            Some(DeclaredId::Message(id)) if usize::from(id.0) < MessageId::BUILT_IN => {
                Err(Fault::new(format!("`{name}` is one of the engine's own messages")))
            }
            Some(_) => Err(Fault::new(format!("`{name}` is declared twice")).with_help(
                "components, prefabs, actions, messages and all \
                     other declarations share their names",
            )),
        }
    }

    /// At least one.
    pub(super) fn ticks(&self, name: &str, seconds: f64) -> Result<u64, Fault> {
        Ok((within(name, seconds, 0.0..=MAX_SECONDS)? * self.tick_rate).round().max(1.0) as u64)
    }
}

/// What the Luau binding and the test runner need. Not stable API.
#[doc(hidden)]
impl Rules {
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Ends the world's own declarations. Those that follow are the engine's, whose names have a dot.
    pub fn begin_engine(&mut self) {
        self.is_engine = true;
    }

    pub fn reach_m(&self) -> f64 {
        self.reach_m
    }

    pub fn name_of(&self, declared: DeclaredId) -> &str {
        match declared {
            DeclaredId::Prefab(id) => &self.schema.prefabs[id.index()].name,
            DeclaredId::Timer(id) => &self.timers[usize::from(id.0)].name,
            DeclaredId::Input(id) => &self.schema.inputs[id.index()].name,
            DeclaredId::Counter(id) => &self.counters[usize::from(id.0)],
            DeclaredId::Leaderboard(id) => &self.boards[usize::from(id.0)].0,
            _ => self.layout(declared).map_or("", |layout| &layout.shape.name),
        }
    }

    #[inline]
    pub fn layout(&self, declared: DeclaredId) -> Option<&Layout> {
        match declared {
            DeclaredId::Component(id) => self.components.get(id.index()),
            DeclaredId::Action(id) => self.actions.get(id.index()).map(|terms| &terms.fields),
            DeclaredId::Message(id) => self.messages.get(usize::from(id.0)),
            DeclaredId::Event(id) => self.events.get(id.index()).map(|(layout, _)| layout),
            _ => None,
        }
    }

    /// Starts the random numbers that belong to one file, and gives back the last file's.
    pub fn swap_rng(&mut self, rng: Result<Rng, &str>) -> Rng {
        let of_file = |file: &str| {
            let hash = blake3::hash(file.as_bytes());
            Rng::with_seed(self.seed ^ u64::from_le_bytes(hash.as_bytes().as_chunks().0[0]))
        };
        let rng = rng.unwrap_or_else(of_file);
        std::mem::replace(&mut self.rng, rng)
    }

    pub fn print(&mut self, line: String) {
        if self.printed.len() < 100 {
            self.printed.push(line);
        }
    }
}

fn put<T>(list: &mut Vec<T>, index: usize, item: T) {
    match list.get_mut(index) {
        Some(place) => *place = item,
        None => list.push(item),
    }
}

fn put_named<T>(list: &mut Vec<T>, item: T, name: impl Fn(&T) -> &String) -> Result<u16, Fault> {
    let index = list.iter().position(|known| name(known) == name(&item)).unwrap_or(list.len());
    if index >= MAX_DECLARATIONS {
        let cause =
            format!("`{}` is over the {MAX_DECLARATIONS} of its kind since the start", name(&item));
        return Err(Fault::new(cause));
    }
    put(list, index, item);
    Ok(index as u16)
}
