//! The border: what a sim knows of other sims, and of the entities that they have.
//!
//! A lone sim has one too, on which nothing ever happens.

mod ghosts;
mod sessions;
mod travellers;

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
    time::Duration,
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use throng_wire::{
    CellKey, EntityId, Malformed, Tick, Vec3,
    bus::BUS_VERSION,
    chart::{Atlas, Chart, SimId},
    packed,
};

pub use self::{
    ghosts::{Ghost, Stirred},
    travellers::Traveller,
};
use crate::{Config, Sim, id_map::IdMap};

/// An entity may be this far beyond its owner's sectors, with what it is tied to.
const STRAY_M: f64 = 32.0;
/// How long it is believed that an entity which is out of sight exists, or that one which may come
/// back does not.
const RECHECK_S: [i32; 2] = [2, 10];
const MEMORY_S: i32 = 60;

/// Opens each message from one sim to another.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Heading {
    version: u8,
    pub from: SimId,
    /// The last that its sender had run.
    pub tick: Tick,
    pub edition: u32,
    pub roll: u32,
}

/// Comes before each item of such a message.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Subject {
    Ghosts,
    Game,
}

/// The sim that had an entity on a tick. It has it still, or knows who had it next.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Whereabouts {
    pub sim: SimId,
    pub as_of: Tick,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Grave {
    pub since: Tick,
    /// It is no avatar, and was seen to despawn.
    pub is_final: bool,
}

/// Who has to do with one cell.
#[derive(Clone, Serialize, Deserialize)]
struct Surroundings {
    is_foreign: bool,
    /// The other sims that keep ghosts of what is in it.
    audience: Arc<[SimId]>,
}

#[derive(Serialize, Deserialize)]
pub struct Border {
    pub me: SimId,
    pub instance: u32,
    pub is_shared: bool,
    pub atlas: Atlas,
    pub edition: u32,
    clock: Duration,
    band_cells: i32,
    surroundings: FxHashMap<CellKey, Surroundings>,
    outgoing: BTreeMap<SimId, Vec<u8>>,
    incoming: BTreeMap<SimId, VecDeque<(Heading, Vec<u8>)>>,
    pub whereabouts: IdMap<Whereabouts>,
    pub graves: IdMap<Grave>,
    /// When each that is out of sight was last asked after.
    pub checked: IdMap<Tick>,
    /// Handlers have wanted to know whether these exist.
    pub doubts: RefCell<BTreeSet<EntityId>>,
    /// Its own that are in another's sector.
    pub astray: BTreeSet<EntityId>,
    /// Its own bodies that have struck another's, with that.
    pub collisions: Vec<(EntityId, EntityId)>,
    /// Ghosts that an explosion has thrown, each with the change to its velocity.
    pub pushes: Vec<(EntityId, Vec3)>,
    pub ghost_players: BTreeSet<EntityId>,
    /// Ghosts that are still listed in a cell, with when that is to end.
    husks: VecDeque<(Tick, EntityId)>,
    /// When the ghosts that nobody has spoken for since a roll are to go.
    sweep_at: Option<Duration>,
    /// Pairs of a trigger and a body, which were touching where they came from, with when that was.
    pub touching: BTreeMap<[EntityId; 2], Tick>,
}

impl Border {
    pub fn new(config: &Config) -> Border {
        let far_m =
            config.reach_m.max(1.03 * f64::from(config.view_m) + 4.0).max(config.policy.nearby_m);
        Border {
            me: config.berth.id,
            instance: config.berth.instance(),
            is_shared: config.chart.is_shared(),
            atlas: Atlas::new(config.chart.clone()),
            edition: config.chart.edition,
            clock: Duration::ZERO,
            band_cells: ((far_m + STRAY_M) / f64::from(CellKey::SIDE_M)).ceil() as i32,
            surroundings: FxHashMap::default(),
            outgoing: BTreeMap::new(),
            incoming: BTreeMap::new(),
            whereabouts: IdMap::default(),
            graves: IdMap::default(),
            checked: IdMap::default(),
            doubts: RefCell::default(),
            astray: BTreeSet::new(),
            collisions: Vec::new(),
            pushes: Vec::new(),
            ghost_players: BTreeSet::new(),
            husks: VecDeque::new(),
            sweep_at: None,
            touching: BTreeMap::new(),
        }
    }

    #[inline]
    pub fn chart(&self) -> &Chart {
        &self.atlas.chart
    }

    pub fn is_steward(&self) -> bool {
        self.chart().steward() == Some(self.me)
    }

    pub fn others(&self) -> Vec<SimId> {
        self.chart().sims.iter().map(|berth| berth.id).filter(|sim| *sim != self.me).collect()
    }

    pub fn send(&mut self, to: SimId, subject: Subject, item: &impl Serialize) {
        packed::append(self.outgoing.entry(to).or_default(), &(subject, item));
    }

    /// Says whether that is no older than what it knew.
    pub fn learn(&mut self, id: EntityId, new: Whereabouts) -> bool {
        let known = self.whereabouts.entry(id).or_insert(new);
        if new.as_of.since(known.as_of) >= 0 || self.atlas.chart.has_fallen(known.sim.number) {
            *known = new;
        }
        if known.sim == new.sim
            && self.graves.get(&id).is_some_and(|it| new.as_of.since(it.since) > 0)
        {
            self.graves.remove(&id);
        }
        known.sim == new.sim && !self.graves.contains_key(&id)
    }

    pub fn has_ended(&self, id: EntityId) -> bool {
        self.graves.get(&id).is_some_and(|grave| grave.is_final)
    }

    fn surroundings(&mut self, cell: CellKey) -> &Surroundings {
        self.surroundings.entry(cell).or_insert_with(|| Surroundings {
            is_foreign: self.atlas.keeper_of(cell) != Some(self.me),
            audience: self
                .atlas
                .sims_near(cell, self.band_cells)
                .into_iter()
                .filter(|it| *it != self.me)
                .collect(),
        })
    }
}

impl Sim {
    #[inline]
    pub fn owns(&self, id: EntityId) -> bool {
        self.entities.by_id.contains_key(&id)
    }

    pub fn ghost_count(&self) -> usize {
        self.entities.ghosts.len()
    }

    /// For an entity that it has neither itself nor as a ghost. It answers by what it last heard,
    /// and has that looked into.
    pub(crate) fn exists_elsewhere(&self, id: EntityId) -> bool {
        let (border, grave) = (&self.border, self.border.graves.get(&id));
        let most_ticks =
            RECHECK_S[usize::from(grave.is_some())] * i32::from(self.world().tick_rate);
        let is_fresh = border.checked.get(&id).is_some_and(|at| self.tick.since(*at) < most_ticks);
        if !is_fresh && !border.has_ended(id) {
            border.doubts.borrow_mut().insert(id);
        }
        grave.is_none()
    }

    /// Takes a message from another sim. The game reads it once this one has caught up with that.
    pub fn handle_sim(&mut self, mut message: Vec<u8>) -> Result<(), Malformed> {
        let mut rest = &message[..];
        let heading: Heading = packed::take(&mut rest)?;
        message.drain(..message.len() - rest.len());
        if !self.border.chart().has_fallen(heading.from.number) {
            self.border.incoming.entry(heading.from).or_default().push_back((heading, message));
        }
        Ok(())
    }

    pub(crate) fn next_from_sims(&mut self) -> Option<(Heading, Vec<u8>)> {
        let (tick, edition) = (self.tick, self.border.edition);
        // Whoever knows of a loss must not have its messages passed on to the sim that was lost.
        let roll = self.border.chart().roll;
        let is_due = |(it, _): &mut (Heading, _)| {
            tick.since(it.tick) >= 0 && it.edition <= edition && it.roll <= roll
        };
        self.border.incoming.values_mut().find_map(|waiting| waiting.pop_front_if(is_due))
    }

    pub fn poll_sims(&mut self) -> Option<(SimId, Vec<u8>)> {
        let (border, tick) = (&mut self.border, self.tick);
        let (to, items) = border.outgoing.pop_first()?;
        let (from, edition, roll) = (border.me, border.edition, border.chart().roll);
        let mut message =
            packed::pack(&Heading { version: BUS_VERSION, from, tick, edition, roll });
        message.extend(items);
        Some((to, message))
    }

    pub(crate) fn adopt(&mut self, chart: Arc<Chart>) {
        let (old, border) = (self.border.atlas.chart.clone(), &mut self.border);
        border.incoming.retain(|sim, _| !chart.has_fallen(sim.number));
        border.atlas.adopt(border.clock, chart.clone());
        self.forget_gateways(&chart);
        if chart.roll != old.roll {
            self.mourn();
        }
        if chart.roll != old.roll
            || chart.cuts != old.cuts
            || !chart.world_sims().eq(old.world_sims())
        {
            self.share_afresh(chart.roll != old.roll);
        }
    }

    pub(crate) fn tend_border(&mut self) {
        let (tick_rate, tick) = (self.world().tick_rate, self.tick);
        self.border.clock += Duration::from_secs(1) / u32::from(tick_rate);
        if self.border.atlas.age(self.border.clock) {
            self.share_afresh(false);
        }
        self.sweep_ghosts();
        let border = &mut self.border;
        border.touching.retain(|_, since| tick.since(*since) <= tick_rate.into());
        if tick.0.is_multiple_of(8 * u32::from(tick_rate)) {
            let is_recent = |at: Tick| tick.since(at) < MEMORY_S * i32::from(tick_rate);
            border
                .whereabouts
                .retain(|id, it| is_recent(it.as_of) || self.entities.ghosts.contains_key(id));
            border.checked.retain(|_, at| is_recent(*at));
            border.surroundings.clear();
        }
    }
}
