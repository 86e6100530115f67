//! What a sim does when it is given sectors, and when another has been lost.

use std::collections::BTreeSet;

use throng_wire::{
    CellKey, EntityId,
    chart::OPEN_WORLD,
    saved::{Record, Table},
};

use super::{Cluster, Sequel, Word};
use crate::{Sim, border::Grave, game::Game};

const IDS_AT_ONCE: usize = 1000;
/// Handlers wait for what is global for no longer than this, as a script may have despawned it.
const SETTLING_S: u64 = 3;
/// After a loss, what is global may go missing for this long, as its ghosts outlast its sim.
const VIGIL_S: u64 = 10;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Recovery {
    /// What is placed in its sectors, and may be on no sim.
    unplaced: BTreeSet<EntityId>,
    placing: Vec<EntityId>,
    /// The store may have letters or mail for these that a lost sim never told of.
    pub owed: BTreeSet<EntityId>,
    reading: Vec<EntityId>,
    /// The store may say that this sim holds what never reached it.
    is_in_doubt: bool,
    /// While set, handlers would not find all the global entities that their scripts placed.
    is_settling: bool,
    /// For how many more ticks that is looked out for, and can be waited for.
    vigil: [u64; 2],
    roll_called_at: Option<u64>,
}

impl Game {
    #[inline]
    pub(in crate::game) fn is_settling(&self) -> bool {
        self.cluster.recovery.is_settling
    }

    /// After a start, a reload or a loss.
    pub(in crate::game) fn place_anew(&mut self, sim: &Sim) {
        self.cluster.recovery.vigil = [VIGIL_S, SETTLING_S].map(|it| it * sim.ticks_per_s());
        self.look_again(sim, None);
    }

    /// For a moment after a loss, the steward may not know who is playing.
    pub(in crate::game) fn is_calling_roll(&self, sim: &Sim) -> bool {
        self.cluster.recovery.roll_called_at.is_some_and(|at| self.ticks < at + sim.ticks_per_s())
    }

    pub(super) fn call_roll(&mut self, sim: &mut Sim) {
        self.place_anew(sim);
        let recovery = &mut self.cluster.recovery;
        (recovery.is_in_doubt, recovery.roll_called_at) = (true, Some(self.ticks));
        recovery.owed.extend(self.residents.ids());
        recovery.owed.extend(self.books.cards.keys());
        recovery.reading.clear();
        self.books.journal.forget_all();
        self.doubt_land();
        self.call_company_roll(sim);
        for id in self.books.cards.keys().copied().collect::<Vec<_>>() {
            self.report_presence(sim, id);
        }
    }

    /// Has one area read again, or all of them and all that is placed.
    pub(super) fn look_again(&mut self, sim: &Sim, area: Option<i64>) {
        self.doubt_areas(area);
        let is_here = |id: &&EntityId| {
            let at = self.rules.placed[&self.rules.placed_keys[id]].body.position;
            sim.border.chart().owner_of(CellKey::containing(OPEN_WORLD, at.x, at.z))
                == Some(sim.border.me)
        };
        let placed = self
            .rules
            .placed_keys
            .keys()
            .filter(|id| area.is_none() && !sim.owns(**id) && is_here(id));
        self.cluster.recovery.unplaced.extend(placed);
        if area.is_none() {
            self.queue_unmade(sim, None);
        }
    }

    pub(super) fn recover(&mut self, sim: &mut Sim) {
        self.free_what_never_came(sim);
        self.place_missing(sim);
        self.read_what_is_owed(sim);
        self.keep_vigil(sim);
    }

    fn keep_vigil(&mut self, sim: &mut Sim) {
        let Recovery { is_settling, vigil: [watching, waiting], .. } = &mut self.cluster.recovery;
        *is_settling = false;
        if *watching == 0 {
            return;
        }
        let globals =
            self.rules.placed.values().filter(|it| sim.traits[it.prefab.index()].is_global);
        let is_missing =
            |id: &EntityId| sim.entry_of(*id).is_none() && !sim.border.graves.contains_key(id);
        let missing: Vec<_> = globals.map(|birth| birth.id).filter(is_missing).collect();
        match (missing.is_empty(), *waiting) {
            (true, _) => *watching -= 1,
            (false, 0) => sim.border.graves.extend(
                missing.into_iter().map(|id| (id, Grave { since: sim.tick, is_final: false })),
            ),
            (false, _) => (*waiting, *is_settling) = (*waiting - 1, true),
        }
    }

    fn free_what_never_came(&mut self, sim: &mut Sim) {
        if !self.cluster.recovery.is_in_doubt {
            return;
        }
        let held = self.books.journal.groups(Table::Holders, vec![sim.border.me.number.into()]);
        self.books.journal.end_try(held.is_err());
        let Ok(held) = held else { return };
        self.cluster.recovery.is_in_doubt = false;
        let lost: Vec<_> = held
            .iter()
            .filter(|it| sim.is_left_to_me(it) && !self.is_claiming(it.id()))
            .map(Record::id)
            .collect();
        for id in &lost {
            self.books.journal.delete(Table::Holders, *id);
        }
        if !lost.is_empty() {
            self.look_again(sim, None);
            for other in sim.border.others() {
                self.after_commit(Sequel::Say(other, Word::Freed(None)));
            }
        }
    }

    fn place_missing(&mut self, sim: &mut Sim) {
        let Recovery { unplaced, placing, .. } = &mut self.cluster.recovery;
        if placing.is_empty() {
            placing.extend(std::iter::from_fn(|| unplaced.pop_first()).take(IDS_AT_ONCE));
        }
        let ids = placing.clone();
        let won = self.claim(sim, &ids);
        self.books.journal.end_try(won.is_err());
        let Ok(won) = won else { return };
        self.cluster.recovery.placing.clear();
        for id in won {
            if let Some(birth) =
                self.rules.placed_keys.get(&id).map(|key| self.rules.placed[key].clone())
            {
                sim.border.graves.remove(&id);
                self.hold(sim, id);
                self.bear(sim, self.on_real_ground(sim, birth));
            }
        }
    }

    fn read_what_is_owed(&mut self, sim: &mut Sim) {
        let Cluster { recovery: Recovery { owed, reading, .. }, probation, .. } = &mut self.cluster;
        if reading.is_empty() {
            owed.retain(|id| sim.owns(*id));
            reading.extend(owed.iter().filter(|id| !probation.contains_key(id)).take(IDS_AT_ONCE));
        }
        let ids = reading.clone();
        let letters = self.read_letters(&ids);
        self.books.journal.end_try(letters.is_err());
        let Ok(mut letters) = letters else { return };
        let ids: BTreeSet<_> =
            ids.into_iter().filter(|id| sim.owns(*id) && self.is_sure_of(*id)).collect();
        letters.retain(|(record, _)| ids.contains(&EntityId(record.group as u64)));
        self.repost(sim, letters);
        self.cluster.recovery.reading.clear();
        self.cluster.recovery.owed.retain(|id| !ids.contains(id));
        for id in ids {
            self.outdate_mail(id);
        }
    }

    /// An instance that is closing sends its players home, and then ends all else.
    pub(in crate::game) fn clear_instance(&mut self, sim: &mut Sim) {
        let is_last = self.has_no_heir(sim);
        for id in self.books.cards.keys() {
            self.cluster.departures.voyages.entry(*id).or_insert((OPEN_WORLD, self.ticks));
        }
        if (self.books.cards.is_empty() || is_last) && self.cluster.probation.is_empty() {
            let ids: Vec<_> = sim
                .entities
                .ids()
                .into_iter()
                .filter(|id| !self.books.cards.contains_key(id))
                .collect();
            let rows = self
                .rules
                .placed_saved
                .keys()
                .copied()
                .filter(|_| !ids.is_empty())
                .collect::<Vec<_>>();
            for id in ids {
                self.end(sim, id);
            }
            for id in rows {
                self.books.journal.delete(Table::Entities, id);
            }
        }
    }
}
