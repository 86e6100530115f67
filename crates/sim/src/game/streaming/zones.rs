//! Makes and ends zones' entities, a few on each tick.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    ops::Range,
    sync::Arc,
};

use throng_space::Structure;
use throng_wire::{EntityId, content::Bounds, frame::Phase, schema::BodyKind};

use super::Item;
use crate::{
    Sim,
    game::{Game, Rules, rules::Birth},
};

/// An unsaved entity of a zone has one of these, by the hash of all that its file says of it.
pub const ZONE_IDS: Range<u64> = 1 << 49..1 << 50;
/// So many take well under a millisecond to make, index and publish, and about as long in a gateway.
const ENTITIES_PER_TICK: usize = 125;

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Active {
    /// Those that have been made, by this sim or another. One that despawns stays away until the zone is dropped.
    made: BTreeSet<EntityId>,
    /// Walls come first.
    unmade: VecDeque<EntityId>,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Zones {
    active: BTreeMap<Arc<str>, Active>,
    /// Those whose saved entities are hidden, as they are loaded for nobody here.
    hidden: BTreeSet<Arc<str>>,
    /// Entities to end, unless their zones are back by then.
    doomed: VecDeque<EntityId>,
    /// Which zones are loaded or wanted may have.
    pub has_changed: bool,
}

impl Zones {
    pub fn is_busy(&self) -> bool {
        !self.doomed.is_empty() || self.active.values().any(|it| !it.unmade.is_empty())
    }
}

impl Game {
    /// Puts a zone's structure in the place of its old one. With none, the zone is dropped.
    pub(super) fn erect(
        &mut self,
        sim: &mut Sim,
        name: &Arc<str>,
        old: Option<Arc<Structure>>,
        new: Option<Arc<Structure>>,
    ) {
        let (zone, zones) = (self.rules.geography.zone(name), &mut self.streaming.zones);
        let bounds = [&old, &new]
            .into_iter()
            .flatten()
            .filter_map(|it| it.layer.bounds())
            .reduce(Bounds::with);
        if let Some(bounds) = bounds {
            sim.replace_layer(
                old.as_ref().map(|it| &it.layer),
                new.as_ref().map(|it| &it.layer),
                bounds,
            );
        }
        zones.has_changed = true;
        match new {
            Some(_) => drop(zones.active.entry(name.clone()).or_default()),
            None => {
                zones.active.remove(name);
                zones.doomed.extend(zone.into_iter().flat_map(|it| &self.rules.zoning.unsaved[it]));
            }
        }
        self.queue_unmade(sim, Some(name));
    }

    /// Of one zone or of all, as when the sim has been given sectors.
    pub(in crate::game) fn queue_unmade(&mut self, sim: &Sim, only: Option<&str>) {
        let zoning = &self.rules.zoning;
        for (name, active) in self
            .streaming
            .zones
            .active
            .iter_mut()
            .filter(|(it, _)| only.is_none_or(|only| only == &***it))
        {
            let all = self
                .rules
                .geography
                .zone(name)
                .into_iter()
                .flat_map(|it| &zoning.unsaved[it])
                .copied();
            active.unmade = all
                .filter(|id| {
                    !active.made.contains(id) && sim.governs(zoning.births[id].body.position)
                })
                .collect();
        }
    }

    pub(super) fn awaits_zone(&self, sim: &Sim, item: &Item, near: Bounds) -> bool {
        let Item::Zone(name) = item else { return false };
        let is_wall = |id: &EntityId| {
            sim.traits[self.rules.zoning.births[id].prefab.index()].body == BodyKind::Static
        };
        let is_near = self
            .rules
            .geography
            .zone(name)
            .is_some_and(|it| self.rules.geography.zones[it].bounds.meets(near));
        is_near
            && self
                .streaming
                .zones
                .active
                .get(name)
                .is_none_or(|it| it.unmade.front().is_some_and(is_wall))
    }

    /// Whether an entity is of a zone that has no place for it on this sim now.
    pub(in crate::game) fn is_out_of_zone(&self, id: EntityId) -> bool {
        let name =
            self.rules.zoning.zone_of.get(&id).map(|zone| &self.rules.geography.zones[*zone].name);
        match ZONE_IDS.contains(&id.0) {
            true => name.is_none_or(|name| {
                !self.streaming.stock.items.contains_key(&Item::Zone(name.clone()))
            }),
            false => name.is_some_and(|name| self.streaming.zones.hidden.contains(name)),
        }
    }

    /// For an entity that has come from another sim.
    pub(in crate::game) fn check_zone(&mut self, id: EntityId) {
        let is_out = self.is_out_of_zone(id);
        self.streaming.zones.doomed.extend(is_out.then_some(id));
    }

    pub(in crate::game) fn enter_zone(&self, sim: &mut Sim, id: EntityId) {
        if let Some((zone, entity)) =
            self.rules.zoning.zone_of.get(&id).zip(sim.entities.find(id).ok())
        {
            sim.identify(entity, |it| {
                it.phase = Phase::within(self.rules.geography.zones[*zone].phase)
            });
        }
    }

    /// What is placed was measured from the land as it is planned, which may not be how it lies.
    pub(in crate::game) fn on_real_ground(&self, sim: &Sim, mut birth: Birth) -> Birth {
        if sim.config.terrain.tiles().is_some() {
            let at = birth.body.position;
            let [x, z] = self.rules.zoning.anchors.get(&birth.id).copied().unwrap_or([at.x, at.z]);
            birth.body.position.y += sim.config.terrain.height_m(x, z) - self.rules.ground(x, z).y;
        }
        birth
    }

    pub(super) fn tend_zones(&mut self, sim: &mut Sim) {
        self.hide_saved();
        let mut budget = ENTITIES_PER_TICK;
        for _ in 0..self.streaming.zones.doomed.len() {
            let Some(id) = self.streaming.zones.doomed.pop_front_if(|_| budget > 0) else { break };
            if !sim.owns(id) || !self.is_out_of_zone(id) {
                continue;
            } else if !self.is_sure_of(id) || self.cluster.departures.is_leaving(id) {
                self.streaming.zones.doomed.push_back(id);
            } else {
                budget -= 1;
                self.unload(sim, id);
            }
        }
        while budget > 0
            && let Some((name, active)) =
                self.streaming.zones.active.iter().find(|(_, it)| !it.unmade.is_empty())
        {
            let (name, ids): (_, Vec<_>) =
                (name.clone(), active.unmade.iter().copied().take(budget).collect());
            let won = self.claim(sim, &ids);
            self.books.journal.end_try(won.is_err());
            let Ok(won) = won else { return };
            budget -= ids.len();
            self.streaming
                .zones
                .active
                .entry(name)
                .and_modify(|it| it.made.extend(it.unmade.drain(..ids.len())));
            for id in won.into_iter().filter(|id| !sim.owns(*id)).collect::<Vec<_>>() {
                self.hold(sim, id);
                self.bear(sim, self.on_real_ground(sim, self.rules.zoning.births[&id].clone()));
            }
        }
    }

    /// A zone's saved entities come and go with their areas, as long as it is loaded for anyone here.
    pub(in crate::game) fn hide_saved(&mut self) {
        let Zones { hidden, doomed, has_changed, .. } = &mut self.streaming.zones;
        if !self.books.switches.is_read || !std::mem::take(has_changed) {
            return;
        }
        for (index, saved) in
            self.rules.zoning.saved.iter().enumerate().filter(|(_, it)| !it.is_empty())
        {
            let name = &self.rules.geography.zones[index].name;
            let is_shown = self.books.switches.is_on(index)
                || self.streaming.stock.items.contains_key(&Item::Zone(name.clone()));
            if is_shown && hidden.remove(name) {
                self.loader.summoned.extend(saved);
            } else if !is_shown && hidden.insert(name.clone()) {
                doomed.extend(saved);
            }
        }
    }

    /// After a reload.
    pub(super) fn review_zones(&mut self, sim: &mut Sim, old: &Rules) {
        let is_same = old.geography.version == self.rules.geography.version
            && old.zoning.unsaved == self.rules.zoning.unsaved;
        if !is_same {
            let gone = old
                .zoning
                .unsaved
                .iter()
                .flatten()
                .filter(|id| !self.rules.zoning.births.contains_key(id));
            self.streaming.zones.doomed.extend(gone);
            for active in self.streaming.zones.active.values_mut() {
                active.made.retain(|id| self.rules.zoning.births.contains_key(id));
            }
            self.queue_unmade(sim, None);
            self.rules.zoning.zone_of.keys().for_each(|id| self.enter_zone(sim, *id));
        }
    }
}

impl Game {
    pub(in crate::game) fn active_zones(&self) -> impl Iterator<Item = &str> {
        self.streaming.zones.active.keys().map(|name| &**name)
    }
}
