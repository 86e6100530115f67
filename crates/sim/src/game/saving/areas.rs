//! Which saved entities are in memory, which of them have changed, and when they leave.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use throng_space::{Body, Vec3};
use throng_wire::{
    CellKey, EntityId,
    chart::OPEN_WORLD,
    content::Bounds,
    saved::{Record, Table},
    schema::BodyKind,
};

use super::{
    rows::{SavedComponents, Unpacked},
    values::entities_in,
};
use crate::{
    Sim,
    components::Values,
    entities::Named,
    game::{
        Fault, Game, Rules,
        cluster::{Sequel, Word},
        streaming::ZONE_IDS,
    },
    id_map::IdMap,
    reload::Traits,
};

/// Beside the cells, rows are in these three groups.
pub const AVATARS: i64 = -1;
pub const GLOBALS: i64 = -2;
/// What was placed and has despawned, and must not be placed again.
pub const GONE: i64 = -3;

/// A saved entity that is placed has one of these, by the hash of where.
pub const PLACED_IDS: Range<u64> = 1 << 48..1 << 49;
const LINGER_S: u64 = 10;
const UNLOADS_PER_TICK: usize = 125;
const AXIS_BITS: u32 = 20;
/// Ids of entities out of memory are looked through for unused ones when they have doubled, and this more.
const SPARE_IDS: usize = 10_000;
/// A message that names what has despawned may be on its way from another sim for this long.
const GRAVE_TICKS: i32 = 300;

/// An area is a cell, as one number.
pub fn area_of(instance: u32, traits: &Traits, at: Vec3) -> i64 {
    match traits {
        Traits { body: BodyKind::Avatar, .. } => AVATARS,
        Traits { is_global: true, .. } if instance == OPEN_WORLD => GLOBALS,
        _ => area(CellKey::containing(instance, at.x, at.z)),
    }
}

fn area(CellKey { instance, x, z }: CellKey) -> i64 {
    let axis = |index: i32| i64::from(index) + (1 << (AXIS_BITS - 1));
    (i64::from(instance) << AXIS_BITS | axis(x)) << AXIS_BITS | axis(z)
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Resident {
    pub area: i64,
    /// Where its row has it.
    pose: (Vec3, u16),
    pub spare: SavedComponents,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Area {
    members: BTreeSet<EntityId>,
    /// The last tick on which a player was near, or something came into it.
    wanted: u64,
    /// All that the store has in it is in memory.
    pub is_whole: bool,
    /// So it was, though it may have to be read again.
    pub was_whole: bool,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Residents {
    all: IdMap<Resident>,
    pub areas: BTreeMap<i64, Area>,
    /// Areas that a player is near, and that are not whole.
    pub missing: BTreeSet<i64>,
    pub changed: BTreeSet<EntityId>,
    /// These have only moved, which is no part of any handler's work and so can be saved later.
    moved: BTreeSet<EntityId>,
    ids_in_use: usize,
    pub has_more_to_unload: bool,
}

impl Residents {
    #[inline]
    pub fn get(&self, id: EntityId) -> Option<&Resident> {
        self.all.get(&id)
    }

    pub fn get_mut(&mut self, id: EntityId) -> Option<&mut Resident> {
        self.all.get_mut(&id)
    }

    /// Whether it is saved, and no avatar.
    pub fn is_thing(&self, id: EntityId) -> bool {
        self.get(id).is_some_and(|resident| resident.area != AVATARS)
    }

    #[inline]
    pub fn touch(&mut self, id: EntityId) {
        if self.all.contains_key(&id) {
            self.changed.insert(id);
        }
    }

    pub fn add(&mut self, sim: &mut Sim, id: EntityId, tick: u64) {
        let Some((prefab, body)) = sim.prefab_of(id).zip(sim.body(id)) else { return };
        let area = area_of(sim.border.instance, &sim.traits[prefab.index()], body.position);
        sim.entities.dormant.remove(&id);
        self.all
            .insert(id, Resident { area, pose: (body.position, body.yaw), spare: BTreeMap::new() });
        self.enter(id, area).wanted = tick;
    }

    fn enter(&mut self, id: EntityId, area: i64) -> &mut Area {
        let area = self.areas.entry(area).or_default();
        area.members.insert(id);
        area
    }

    pub fn remove(&mut self, id: EntityId) -> Option<Resident> {
        let resident = self.all.remove(&id)?;
        self.areas.get_mut(&resident.area).map(|area| area.members.remove(&id));
        self.changed.remove(&id);
        self.moved.remove(&id);
        Some(resident)
    }

    pub(super) fn note_written(&mut self, id: EntityId, area: i64, body: &Body, tick: u64) {
        let Some(resident) = self.all.get_mut(&id) else { return };
        resident.pose = (body.position, body.yaw);
        let old = std::mem::replace(&mut resident.area, area);
        if old != area {
            // What wanders takes its time along, so that wandering does not keep it in memory.
            let wanted = self.areas.get_mut(&old).map_or(tick, |old| {
                old.members.remove(&id);
                old.wanted
            });
            let new = self.enter(id, area);
            new.wanted = new.wanted.max(wanted);
        }
    }

    pub(super) fn note_movers(&mut self, sim: &Sim) {
        for entry in sim.index.awake.iter().filter_map(|place| sim.index.get(*place)) {
            let id = entry.identity.id;
            if sim.traits[entry.identity.prefab.index()].is_saved
                && let Some((resident, body)) = self.all.get(&id).zip(sim.body(id))
                && resident.pose != (body.position, body.yaw)
            {
                self.moved.insert(id);
            }
        }
    }

    pub(super) fn flush_movers(&mut self, is_due: impl Fn(EntityId) -> bool) {
        self.changed.extend(self.moved.extract_if(.., |id| is_due(*id)));
    }

    pub fn ids(&self) -> impl Iterator<Item = EntityId> {
        self.areas.values().flat_map(|area| area.members.iter().copied())
    }
}

impl Game {
    pub(super) fn review_areas(&mut self, sim: &mut Sim) {
        if self.rules.saves_prefabs {
            self.want_areas(sim);
        }
        // While saving fails, what left memory would only wait in the journal.
        if self.books.journal.trouble.is_none() && sim.border.instance == OPEN_WORLD {
            self.unload_unwanted(sim);
        }
        if sim.entities.dormant.len() + sim.border.graves.len()
            > 2 * self.residents.ids_in_use + SPARE_IDS
        {
            self.forget_unused_ids(sim);
        }
    }

    pub(in crate::game) fn want_areas(&mut self, sim: &Sim) {
        let around = |avatar: EntityId| {
            let at = sim.entry_of(avatar).map(|it| it.body.position)?;
            let radius_m = sim.config.reach_m.max(sim.view_range_m(avatar).into());
            let corner =
                |by_m: f64| CellKey::containing(sim.border.instance, at.x + by_m, at.z + by_m);
            Some((corner(-radius_m), corner(radius_m)))
        };
        let blocks: BTreeSet<_> = sim
            .players
            .avatars()
            .chain(sim.border.ghost_players.iter().copied())
            .filter_map(around)
            .collect();
        let cells = covered(&blocks).map(|[x, z]| CellKey { instance: sim.border.instance, x, z });
        let Residents { areas, missing, .. } = &mut self.residents;
        missing.clear();
        let is_mine = |cell: CellKey| {
            !sim.border.is_shared || sim.border.chart().owner_of(cell) == Some(sim.border.me)
        };
        for (key, is_mine) in cells
            .map(|cell| (area(cell), is_mine(cell)))
            .chain([(GLOBALS, sim.border.is_steward())])
        {
            let area = areas.entry(key).or_default();
            area.wanted = self.ticks;
            missing.extend((is_mine && !area.is_whole).then_some(key));
        }
    }

    /// Whether this sim has yet to read some area that may have a wall in it.
    pub(in crate::game) fn awaits_saved_walls(&self, sim: &Sim, at: Vec3, near_m: f64) -> bool {
        let is_awaited = |[x, z]: [i32; 2]| {
            let is_read = self
                .residents
                .areas
                .get(&area(CellKey { instance: sim.border.instance, x, z }))
                .is_some_and(|it| it.was_whole);
            let [x, z] = Bounds::of_square([x, z], CellKey::SIDE_M.into()).middle();
            !is_read && sim.governs(Vec3::new(x, 0.0, z))
        };
        // Nothing may be read beyond what the player can reach.
        let near = Bounds::around(at.x, at.z, near_m.min(sim.config.reach_m));
        self.rules.saves_walls && near.squares(CellKey::SIDE_M.into()).any(is_awaited)
    }

    pub(super) fn unload_unwanted(&mut self, sim: &mut Sim) {
        let linger = LINGER_S * sim.ticks_per_s();
        let mut leaving = Vec::new();
        self.residents.areas.retain(|key, area| {
            if *key < 0 || self.ticks <= area.wanted + linger || self.loader.is_loading(*key) {
                return true;
            }
            (area.is_whole, area.was_whole) = (false, false);
            leaving.extend(area.members.iter().take(UNLOADS_PER_TICK - leaving.len()));
            !area.members.is_empty()
        });
        self.residents.has_more_to_unload =
            leaving.len() == UNLOADS_PER_TICK && self.books.journal.trouble.is_none();
        leaving.retain(|id| self.is_sure_of(*id) && !self.cluster.departures.is_leaving(*id));
        for id in leaving {
            // It may have come to a player since it was last written.
            let area_now = |sim: &Sim| {
                Some(area_of(
                    sim.border.instance,
                    &sim.traits[sim.prefab_of(id)?.index()],
                    sim.body(id)?.position,
                ))
            };
            match area_now(sim) == self.residents.get(id).map(|resident| resident.area) {
                true => self.unload(sim, id),
                false => self.residents.touch(id),
            }
        }
    }

    /// Takes an entity out of memory, and leaves it to the store.
    pub(in crate::game) fn unload(&mut self, sim: &mut Sim, id: EntityId) {
        if self.residents.changed.contains(&id) || self.residents.moved.contains(&id) {
            self.write_row(sim, id);
        }
        self.let_go(sim, id);
        let resident = self.residents.remove(id);
        if let Some(Resident { area, pose: (at, _), .. }) = resident {
            sim.entities.dormant.insert(id, area == AVATARS);
            // The owner of its area may take that to be all in memory.
            let owner =
                sim.border.chart().owner_of(CellKey::containing(sim.border.instance, at.x, at.z));
            if let Some(owner) = owner.filter(|owner| *owner != sim.border.me && area != AVATARS) {
                self.after_commit(Sequel::Say(owner, Word::Freed(Some(area))));
            }
        }
        self.shelve_items(id);
        self.remove_entity(sim, id, resident.is_none() && !ZONE_IDS.contains(&id.0));
    }

    /// For one that goes to another sim.
    pub(in crate::game) fn write_last_row(&mut self, sim: &Sim, id: EntityId) {
        let has_moved = self
            .residents
            .get(id)
            .zip(sim.body(id))
            .is_some_and(|(it, body)| it.pose != (body.position, body.yaw));
        if self.residents.changed.remove(&id) | self.residents.moved.remove(&id) | has_moved {
            self.write_row(sim, id);
        }
    }

    /// For an entity that despawns.
    pub(in crate::game) fn erase_row(&mut self, id: EntityId) {
        match (self.residents.remove(id), PLACED_IDS.contains(&id.0)) {
            (None, _) => {}
            (_, true) => {
                self.books.journal.put(Table::Entities, Record::new(id, GONE, id.0 as i64, &()))
            }
            (_, false) => self.books.journal.delete(Table::Entities, id),
        }
    }

    /// An id that nothing in memory holds can come up again only with a row, and is looked up then.
    fn forget_unused_ids(&mut self, sim: &mut Sim) {
        let mut used: Vec<_> = self.rules.placed_saved.keys().copied().collect();
        for (named, values) in sim.entities.ecs.query::<(&Named, &Values)>().iter(&sim.entities.ecs)
        {
            used.extend(named.0.owner);
            let all = values.ids().flat_map(|component| values.get(component).unwrap_or_default());
            all.filter(|value| value.may_name_entities())
                .for_each(|it| entities_in(&mut it.clone(), &mut used));
        }
        for letter in self.post.iter().chain(self.letters.held()) {
            used.extend(letter.from.into_iter().chain([letter.to]));
            for value in &letter.values {
                entities_in(&mut value.clone(), &mut used);
            }
        }
        let (named, tick): (BTreeSet<_>, _) =
            (used.iter().chain(self.rules.placed_keys.keys()).copied().collect(), sim.tick);
        sim.border
            .graves
            .retain(|id, grave| named.contains(id) || tick.since(grave.since) < GRAVE_TICKS);
        let old = std::mem::take(&mut sim.entities.dormant);
        sim.entities.dormant.extend(used.into_iter().filter_map(|id| Some((id, *old.get(&id)?))));
        self.residents.ids_in_use = sim.entities.dormant.len() + sim.border.graves.len();
    }

    /// What is in memory, as it would come back from the store under other rules.
    pub(in crate::game) fn repack(
        &self,
        sim: &Sim,
        rules: &Rules,
    ) -> Result<Vec<(EntityId, Unpacked)>, Fault> {
        let packed = |id| {
            let spare = self.residents.get(id)?.spare.clone();
            Some((id, self.rules.pack(sim, (id, sim.prefab_of(id)?), spare)))
        };
        self.residents
            .ids()
            .filter_map(packed)
            .map(|(id, it)| Ok((id, rules.unpack(it)?)))
            .collect()
    }

    /// Follows a reload that may have changed which entities are saved or placed.
    pub(in crate::game) fn review_residents(&mut self, sim: &mut Sim, old: &Rules) {
        let is_saved =
            |rules: &Rules| rules.blueprints.iter().map(|it| it.is_saved).collect::<Vec<_>>();
        if (is_saved(old), old.saves_avatars) != (is_saved(&self.rules), self.rules.saves_avatars) {
            for id in sim.entities.ids() {
                let is_saved = match sim.prefab_of(id).map(|prefab| sim.traits[prefab.index()]) {
                    Some(Traits { body: BodyKind::Avatar, .. }) => {
                        self.residents.get(id).is_some()
                            || (self.rules.saves_avatars && sim.players.has(id))
                    }
                    traits => traits.is_some_and(|traits| traits.is_saved),
                };
                match (is_saved, self.residents.get(id).is_some()) {
                    (true, false) => {
                        self.residents.add(sim, id, self.ticks);
                        self.hold(sim, id);
                    }
                    (false, true) => self.unload(sim, id),
                    _ => {}
                }
                self.residents.touch(id);
            }
            self.doubt_areas(None);
        }
        let is_new = |rules: &Rules, id: &EntityId| !rules.placed_saved.contains_key(id);
        for id in old.placed_saved.keys().filter(|id| is_new(&self.rules, id)).collect::<Vec<_>>() {
            self.unload(sim, *id);
        }
        for (area, id) in self.rules.placed_areas.iter().filter(|(_, id)| is_new(old, id)) {
            sim.entities.dormant.insert(*id, false);
            if self.residents.areas.contains_key(area) {
                self.loader.summoned.insert(*id);
            }
        }
    }
}

/// Each cell of some blocks, once, however many of them it is in.
fn covered(blocks: &BTreeSet<(CellKey, CellKey)>) -> impl Iterator<Item = [i32; 2]> + use<> {
    let columns =
        |&(first, last): &(CellKey, CellKey)| (first.x..=last.x).map(move |x| [x, first.z, last.z]);
    let mut columns: Vec<_> = blocks.iter().flat_map(columns).collect();
    columns.sort_unstable();
    columns.dedup_by(|[x, first_z, last_z], [kept_x, _, kept_z]| {
        let is_joined = x == kept_x && first_z <= kept_z;
        if is_joined {
            *kept_z = (*kept_z).max(*last_z);
        }
        is_joined
    });
    columns.into_iter().flat_map(|[x, first_z, last_z]| (first_z..=last_z).map(move |z| [x, z]))
}
