//! Finds an entity whose trail is cold: first every sim is asked, and then the store.

use std::collections::{BTreeMap, BTreeSet};

use throng_wire::{
    EntityId,
    chart::SimId,
    saved::{Key, Record, Table},
};

use super::{Cargo, Word, courier::Dispatch, holders::ENDED};
use crate::{
    Sim,
    border::{Grave, Whereabouts},
    game::{
        Game,
        saving::{AVATARS, GONE},
    },
};

const PATIENCE_S: u64 = 10;
/// Between two searches for one that the store says is held.
const REST_TICKS: u64 = 3;
const IDS_PER_ROUND: usize = 2000;
/// Past this, what has no trail is given up at once.
const MAX_STRANDED: usize = 100_000;

#[derive(serde::Serialize, serde::Deserialize)]
struct Stranded {
    dispatches: Vec<Dispatch>,
    since: u64,
    rests_until: u64,
    /// This round has had word of it, though too old to follow.
    is_sighted: bool,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Round {
    ids: Vec<EntityId>,
    awaited: BTreeSet<SimId>,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Search {
    stranded: BTreeMap<EntityId, Stranded>,
    count: usize,
    round: Option<Round>,
    rounds: u64,
}

impl Search {
    pub fn is_empty(&self) -> bool {
        self.stranded.is_empty()
    }

    pub fn strand(&mut self, id: EntityId, dispatch: Dispatch, tick: u64) {
        if self.count < MAX_STRANDED {
            let new = || Stranded {
                dispatches: Vec::new(),
                since: tick,
                rests_until: 0,
                is_sighted: false,
            };
            self.stranded.entry(id).or_insert_with(new).dispatches.push(dispatch);
            self.count += 1;
        }
    }

    /// Time in which no sim ran counts against nobody.
    pub fn skip(&mut self, ticks: u64) {
        self.stranded.values_mut().for_each(|it| it.since += ticks);
    }

    fn take(&mut self, id: EntityId) -> Vec<Dispatch> {
        let dispatches = self.stranded.remove(&id).map(|it| it.dispatches).unwrap_or_default();
        self.count -= dispatches.len();
        dispatches
    }
}

impl Game {
    pub(super) fn search(&mut self, sim: &mut Sim) {
        let ids: Vec<_> =
            self.cluster.search.stranded.keys().copied().filter(|id| sim.owns(*id)).collect();
        for id in ids {
            self.send_on(sim, id);
        }
        if let Some(round) = &mut self.cluster.search.round {
            round.awaited.retain(|awaited| !sim.border.chart().has_fallen(awaited.number));
            if round.awaited.is_empty() {
                self.end_round(sim);
            }
        }
        let search = &mut self.cluster.search;
        let due = search
            .stranded
            .iter()
            .filter(|(_, it)| it.rests_until <= self.ticks)
            .map(|(id, _)| *id);
        let ids: Vec<_> =
            due.take(if search.round.is_none() { IDS_PER_ROUND } else { 0 }).collect();
        if !ids.is_empty() {
            search.rounds += 1;
            let awaited: BTreeSet<_> = sim.border.others().into_iter().collect();
            for other in &awaited {
                sim.say(*other, Word::Seek(search.rounds, ids.clone()));
            }
            search.round = Some(Round { ids, awaited });
        }
    }

    pub(super) fn answer_search(
        &mut self,
        sim: &mut Sim,
        to: SimId,
        round: u64,
        ids: Vec<EntityId>,
    ) {
        let here = Whereabouts { sim: sim.border.me, as_of: sim.tick };
        let find =
            |id| Some((id, if sim.owns(id) { here } else { *sim.border.whereabouts.get(&id)? }));
        let found = ids.into_iter().filter_map(find).collect();
        sim.say(to, Word::Sightings(round, found));
    }

    pub(super) fn note_sightings(
        &mut self,
        sim: &mut Sim,
        from: SimId,
        round: u64,
        found: Vec<(EntityId, Whereabouts)>,
    ) {
        for (id, whereabouts) in found {
            let is_current = whereabouts.sim == from && sim.tick.since(whereabouts.as_of) <= 1;
            if sim.border.chart().has_fallen(whereabouts.sim.number) || sim.owns(id) {
                continue;
            }
            if sim.border.learn(id, whereabouts) && is_current {
                self.send_on(sim, id);
            } else if whereabouts.sim != sim.border.me {
                self.cluster.search.stranded.entry(id).and_modify(|it| it.is_sighted = true);
            }
        }
        let search = &mut self.cluster.search;
        search
            .round
            .iter_mut()
            .filter(|_| round == search.rounds)
            .for_each(|it| _ = it.awaited.remove(&from));
    }

    fn send_on(&mut self, sim: &mut Sim, id: EntityId) {
        for dispatch in self.cluster.search.take(id) {
            self.route(sim, dispatch);
        }
    }

    fn end_round(&mut self, sim: &mut Sim) {
        let Some(Round { ids, .. }) = &self.cluster.search.round else { return };
        let keys: Vec<Key> = ids.iter().copied().map(Key::from).collect();
        // The newest sighting ends at this sim, or leads to one that has had the entity since.
        let found: Vec<_> = ids.iter().copied().filter(|id| sim.trail_of(*id).is_some()).collect();
        for id in found {
            self.send_on(sim, id);
        }
        let search = &self.cluster.search;
        if keys.iter().all(|key| !search.stranded.contains_key(&EntityId(key.number() as u64))) {
            self.cluster.search.round = None;
            return;
        }
        let journal = &mut self.books.journal;
        let (holders, rows) =
            (journal.get_all(Table::Holders, keys.clone()), journal.get_all(Table::Entities, keys));
        journal.end_try(holders.is_err() || rows.is_err());
        let (Ok(holders), Ok(rows)) = (holders, rows) else { return };
        let groups = |records: Vec<Record>| -> BTreeMap<_, _> {
            records.iter().map(|it| (it.id(), it.group)).collect()
        };
        let (holders, rows) = (groups(holders), groups(rows));
        for id in self.cluster.search.round.take().map(|round| round.ids).unwrap_or_default() {
            let Some(stranded) = self.cluster.search.stranded.get_mut(&id) else { continue };
            let is_held = holders
                .get(&id)
                .is_some_and(|it| *it != ENDED && !sim.border.chart().has_fallen(*it as u32));
            let area = rows.get(&id).copied().filter(|area| *area != GONE);
            let has_letters =
                stranded.dispatches.iter().any(|it| matches!(it.cargo, Cargo::Letters(_)));
            // One that was placed, and whose sim was lost, is about to be made again.
            let is_due =
                self.rules.placed_keys.contains_key(&id) && holders.get(&id) != Some(&ENDED);
            let is_thing = area.map_or(
                self.rules.placed_saved.contains_key(&id) && !rows.contains_key(&id),
                |it| it != AVATARS,
            );
            let is_coming = is_held
                || is_due
                || std::mem::take(&mut stranded.is_sighted)
                || (is_thing && has_letters);
            if is_coming && self.ticks < stranded.since + PATIENCE_S * sim.ticks_per_s() {
                stranded.rests_until = self.ticks + REST_TICKS;
                self.loader.summoned.extend((is_thing && !is_held).then_some(id));
                continue;
            }
            for dispatch in self.cluster.search.take(id) {
                self.give_up(sim, dispatch, is_coming || is_thing || area.is_some());
            }
        }
    }

    pub(super) fn ask_after_doubts(&mut self, sim: &mut Sim) {
        let ids: Vec<_> = sim.border.doubts.take().into_iter().collect();
        sim.border.checked.extend(ids.iter().map(|id| (*id, sim.tick)));
        self.dispatch(sim, ids, Cargo::Ping);
    }

    pub(super) fn note_found(
        &mut self,
        sim: &mut Sim,
        ids: Vec<EntityId>,
        whereabouts: Whereabouts,
    ) {
        ids.into_iter()
            .filter(|id| !sim.entities.by_id.contains_key(id))
            .for_each(|id| _ = sim.border.learn(id, whereabouts));
    }

    pub(super) fn note_fate(&mut self, sim: &mut Sim, id: EntityId, is_stored: bool) {
        match is_stored || sim.entities.any(id).is_some() {
            true => drop(sim.border.graves.remove(&id)),
            false => drop(
                sim.border.graves.entry(id).or_insert(Grave { since: sim.tick, is_final: false }),
            ),
        }
    }
}
