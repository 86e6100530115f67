//! Which zones scripts have loaded and unloaded, for everyone and for each player.

use std::collections::BTreeMap;

use throng_wire::{
    EntityId,
    frame::Phase,
    saved::{Record, Table},
};

use super::News;
use crate::{
    Sim,
    game::{Game, company::Petition},
};

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Switches {
    /// As scripts have set them, for zones that may have gone from the folder too.
    by_name: BTreeMap<String, bool>,
    /// By zone.
    on: Vec<bool>,
    /// They have been read from the store once, and how many more times they have to be.
    pub is_read: bool,
    doubts: u8,
}

impl Switches {
    /// For everyone who has not been told otherwise.
    pub fn is_on(&self, zone: usize) -> bool {
        self.on.get(zone).is_some_and(|on| *on)
    }

    /// A read that is under way may be from before the change.
    pub(super) fn doubt(&mut self) {
        self.doubts = 2;
    }
}

impl Game {
    pub(in crate::game) fn has_switches(&self) -> bool {
        self.books.switches.is_read || self.rules.geography.zones.is_empty()
    }

    pub(super) fn read_switches(&mut self, sim: &mut Sim) {
        let (switches, journal) = (&mut self.books.switches, &mut self.books.journal);
        if self.rules.geography.zones.is_empty() || (switches.is_read && switches.doubts == 0) {
            return;
        }
        // An instance starts from the files.
        let groups = sim.config.berth.charter.is_none().then_some(0);
        let found = journal.groups(Table::Zones, groups.into_iter().collect());
        journal.end_try(found.is_err());
        let Ok(records) = found else { return };
        switches.doubts = switches.doubts.saturating_sub(1);
        let is_first = !std::mem::replace(&mut switches.is_read, true);
        self.take_switches(
            sim,
            records.iter().map(|it| (it.key.name().into(), it.rank != 0)).collect(),
        );
        if is_first {
            self.apply_switches(sim);
        }
    }

    pub(in crate::game) fn switch(
        &mut self,
        sim: &mut Sim,
        changes: Vec<(String, bool)>,
        party: Option<EntityId>,
    ) {
        if let Some(avatar) = party {
            // Where a party is like everyone else, it goes on to follow everyone.
            let is_on = |name: &str| {
                self.rules.geography.zone(name).map(|it| self.books.switches.is_on(it))
            };
            let own = changes
                .into_iter()
                .map(|(name, on)| (Some(on).filter(|_| is_on(&name) != Some(on)), name));
            let own = own.map(|(on, name)| (name, on)).collect();
            return self.petition(sim, Petition::Switch(avatar, own));
        }
        for (name, on) in changes.iter().filter(|_| sim.config.berth.charter.is_none()) {
            self.books.journal.put(Table::Zones, Record::new(name.as_str(), 0, (*on).into(), &()));
        }
        self.spread(sim, News::Switched(changes.clone()), Some(News::SwitchesSaved));
        self.take_switches(sim, changes);
    }

    pub(super) fn take_switches(&mut self, sim: &mut Sim, changes: Vec<(String, bool)>) {
        let by_name = &mut self.books.switches.by_name;
        if changes
            .into_iter()
            .filter(|(name, on)| by_name.insert(name.clone(), *on) != Some(*on))
            .count()
            > 0
        {
            self.apply_switches(sim);
        }
    }

    pub(super) fn apply_switches(&mut self, sim: &mut Sim) {
        let (zones, Switches { by_name, on, is_read, .. }) =
            (&self.rules.geography.zones, &mut self.books.switches);
        *on = zones
            .iter()
            .map(|zone| *is_read && *by_name.get(&*zone.name).unwrap_or(&zone.is_loaded))
            .collect();
        let phases = zones.iter().zip(&*on).filter(|(_, on)| **on).map(|(zone, _)| zone.phase);
        let has_phases = sim.world_phase.is_some() || zones.iter().any(|zone| zone.phase != 0);
        sim.world_phase = has_phases.then(|| Phase::seeing(phases));
        sim.look_as(None);
        self.streaming.watchers.epoch += 1;
        self.streaming.zones.has_changed = true;
    }

    /// For the avatar of some phase.
    pub(in crate::game) fn is_on_for(&self, zone: usize, phase: Phase) -> bool {
        match self.rules.geography.zones[zone].phase {
            0 => self.books.switches.is_on(zone),
            number => phase.shows(number),
        }
    }

    /// Gives one of its own avatars the phase that the world's switches and its own add up to.
    pub(super) fn give_phase(&self, sim: &mut Sim, avatar: EntityId) -> Phase {
        let (geography, world) = (&self.rules.geography, sim.world_phase.unwrap_or_default());
        let own = self.books.cards.get(&avatar).into_iter().flat_map(|card| &card.ties.zones);
        let own =
            own.filter_map(|(name, on)| Some((geography.zones[geography.zone(name)?].phase, *on)));
        let phase = own.fold(world, |phase, (zone, on)| phase.switched(zone, on));
        if let Ok(entity) = sim.entities.find(avatar) {
            sim.identify(entity, |it| it.phase = phase);
        }
        phase
    }
}
