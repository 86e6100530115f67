//! Holders: the store says which sim has each entity that must never be in two places.
//!
//! Those are players' avatars, what is saved and what is placed: anything that a sim might otherwise
//! make from the store or the scripts. A record of a sim that has fallen counts for nothing.

use std::collections::{BTreeMap, BTreeSet};

use throng_wire::{
    EntityId,
    chart::SimId,
    saved::{Key, Record, Table},
};

use crate::{
    Sim,
    game::{Game, saving::Waiting, streaming::ZONE_IDS},
};

/// Holds what was placed and has despawned, so that no sim makes it again.
pub const ENDED: i64 = 0;
/// A claim that nothing has come of for this long is given up.
const IDLE_S: u64 = 1;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Claims {
    /// What it has asked for and not made yet, with the commit that asks and when it was last wanted.
    open: BTreeMap<EntityId, (u64, u64)>,
    /// Those whose records are being read, to give them up.
    idle: Vec<EntityId>,
}

fn keys(ids: &[EntityId]) -> Vec<Key> {
    ids.iter().copied().map(Key::from).collect()
}

impl Sim {
    fn holder(&self, id: EntityId, holder: SimId) -> Record {
        Record::new(id, holder.number.into(), self.border.me.number.into(), &())
    }

    /// Whether a record names this sim, and no parcel can still bring the entity.
    pub(super) fn is_left_to_me(&self, record: &Record) -> bool {
        let (me, giver) = (self.border.me.number, record.rank as u32);
        record.group == i64::from(me)
            && (giver == me || self.border.chart().has_fallen(giver))
            && !self.owns(record.id())
    }
}

impl Game {
    pub(super) fn is_held(&self, id: EntityId) -> bool {
        self.residents.get(id).is_some()
            || self.books.cards.contains_key(&id)
            || self.rules.placed_keys.contains_key(&id)
            || ZONE_IDS.contains(&id.0)
    }

    /// Gives those of some entities that this sim may now make. Only what it reads of them after
    /// that is sure to be their last state, and it has to ask again on every tick until it makes them.
    pub(in crate::game) fn claim(
        &mut self,
        sim: &Sim,
        ids: &[EntityId],
    ) -> Result<Vec<EntityId>, Waiting> {
        if !sim.border.is_shared {
            return Ok(ids.into());
        }
        self.renew_claims(ids);
        let (journal, open) = (&mut self.books.journal, &mut self.cluster.claims.open);
        if ids.iter().any(|id| open.get(id).is_some_and(|(commit, _)| !journal.is_saved(*commit))) {
            return Err(Waiting);
        }
        let records = journal.get_all(Table::Holders, keys(ids))?;
        let has_fallen =
            |it: &&Record| it.group != ENDED && sim.border.chart().has_fallen(it.group as u32);
        let taken: BTreeSet<_> =
            records.iter().filter(|it| !has_fallen(it)).map(Record::id).collect();
        let free: Vec<_> =
            ids.iter().copied().filter(|id| !taken.contains(id) && !sim.owns(*id)).collect();
        if free.is_empty() {
            let won: Vec<_> =
                records.iter().filter(|it| sim.is_left_to_me(it)).map(Record::id).collect();
            open.extend(won.iter().map(|id| (*id, (0, self.ticks))));
            return Ok(won);
        }
        let fallen = records.iter().filter(has_fallen).map(|record| record.group);
        let commit = journal.claim(fallen, free.iter().map(|id| sim.holder(*id, sim.border.me)));
        open.extend(free.into_iter().map(|id| (id, (commit, self.ticks))));
        Err(Waiting)
    }

    pub(in crate::game) fn renew_claims(&mut self, ids: &[EntityId]) {
        for id in ids {
            self.cluster.claims.open.entry(*id).and_modify(|(_, wanted)| *wanted = self.ticks);
        }
    }

    /// For one that it has just made, which is new unless it was claimed.
    pub(in crate::game) fn hold(&mut self, sim: &Sim, id: EntityId) {
        if sim.border.is_shared && self.cluster.claims.open.remove(&id).is_none() {
            self.books.journal.put(Table::Holders, sim.holder(id, sim.border.me));
        }
    }

    pub(super) fn pass_hold(&mut self, sim: &Sim, id: EntityId, to: SimId) {
        self.books.journal.put(Table::Holders, sim.holder(id, to));
    }

    /// For one that is about to leave its memory.
    pub(in crate::game) fn let_go(&mut self, sim: &Sim, id: EntityId) {
        if !sim.border.is_shared || !sim.owns(id) {
            return;
        }
        self.letters.forget(id);
        match self.rules.placed_keys.contains_key(&id) {
            true => self.books.journal.put(Table::Holders, Record::new(id, ENDED, 0, &())),
            false if self.is_held(id) => self.books.journal.delete(Table::Holders, id),
            false => {}
        }
    }

    pub(super) fn is_claiming(&self, id: EntityId) -> bool {
        self.cluster.claims.open.contains_key(&id)
    }

    pub(super) fn release_idle_claims(&mut self, sim: &Sim) {
        let (Claims { open, idle }, journal) = (&mut self.cluster.claims, &mut self.books.journal);
        let is_idle = |&(commit, wanted): &(u64, u64), journal: &crate::game::saving::Journal| {
            journal.is_saved(commit) && self.ticks > wanted + IDLE_S * sim.ticks_per_s()
        };
        if idle.is_empty() {
            idle.extend(
                open.iter().filter(|(_, claim)| is_idle(claim, journal)).map(|(id, _)| *id),
            );
        }
        let records = journal.get_all(Table::Holders, keys(idle));
        journal.end_try(records.is_err());
        let Ok(records) = records else { return };
        let mine: BTreeSet<_> =
            records.iter().filter(|it| sim.is_left_to_me(it)).map(Record::id).collect();
        for id in idle.drain(..) {
            if open.get(&id).is_some_and(|claim| is_idle(claim, journal))
                && open.remove(&id).is_some()
                && mine.contains(&id)
            {
                journal.delete(Table::Holders, id);
                self.letters.forget(id);
            }
        }
    }
}
