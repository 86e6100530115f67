//! Saving. Each of a sim's commits holds all that has changed since its last, as a tick left it, so no
//! handler's work is ever half saved.

mod areas;
mod journal;
mod letters;
mod loading;
mod migration;
mod names;
mod rows;
mod tallies;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId,
    chart::SLOTS,
    saved::{COMMIT_BITS, Opening, Reply, Request, Table, WRITER, Write, writer_key},
};

pub(super) use self::{
    areas::{AVATARS, GONE, PLACED_IDS, Residents, area_of},
    journal::{Journal, PATIENCE_S, Waiting},
    letters::Letters,
    loading::{Details, Loader},
    migration::{Histories, Saved},
    rows::{Row, SavedComponents, Unpacked},
    tallies::Tallies,
    values::{entities_in, from_json as value_from_json, to_json as value_to_json},
};
pub use self::{migration::Migration, tallies::Standing};
use super::{
    Fault, Game, Notice,
    company::{Card, Company},
    items::Items,
    streaming::Switches,
};
use crate::Sim;

const COMMITS_PER_S: u64 = 4;
/// What has only moved goes into one of so many, which keeps it under a second old.
const COMMITS_PER_MOVE: u64 = 3;

/// What lasts beside entities, and which handlers read.
#[derive(Default, Serialize, Deserialize)]
pub struct Books {
    pub journal: Journal,
    pub items: Items,
    pub tallies: Tallies,
    pub company: Company,
    pub switches: Switches,
    /// Of the players whose avatars it has, and those of them whose mail is to be read again.
    pub cards: BTreeMap<EntityId, Card>,
    pub stale_mail: BTreeSet<EntityId>,
    pub counts: Counts,
    /// By the calendar.
    pub now_ms: i64,
    /// How old the world was when this game began.
    pub age_s: f64,
}

/// Saved with every commit.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Counts {
    born_ms: i64,
    next_id: u64,
    /// Of letters and mail.
    serials: i64,
    entries: i64,
    #[serde(skip)]
    slot: i64,
}

/// A number is a count and then the slot of its sim. A sim counts on from the highest that it has
/// heard of, so what comes later for any one entity has the higher number.
impl Counts {
    const STRIDE: i64 = SLOTS as i64;

    pub fn take_slot_of(&mut self, other: &Counts) {
        self.slot = other.slot;
    }

    pub fn next_serial(&mut self) -> i64 {
        self.serials += 1;
        self.serials * Self::STRIDE + self.slot
    }

    pub fn next_entry(&mut self) -> i64 {
        self.entries += 1;
        self.entries * Self::STRIDE + self.slot
    }

    pub fn note_entry(&mut self, entry: i64) {
        self.entries = self.entries.max(entry / Self::STRIDE);
    }

    pub fn follow(&mut self, other: &Counts) {
        (self.serials, self.entries) =
            (self.serials.max(other.serials), self.entries.max(other.entries));
    }
}

/// How saving is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Health {
    pub commits: u64,
    pub transactions: u64,
    pub handoffs: u64,
    /// Records that wait for the commit after the one on its way.
    pub backlog: usize,
    pub is_failing: bool,
    /// Another server has the store, and nothing more can be saved.
    pub is_fenced: bool,
}

impl Books {
    pub(super) fn open(sim: &mut Sim, opening: &Opening) -> Result<Books, Fault> {
        let now_ms = sim.config.now_ms;
        let (slot, is_shared) = (sim.config.berth.slot, sim.border.is_shared);
        // Handlers' time counts from tick 0.
        let began_ms = if is_shared { sim.config.chart.origin_us / 1000 } else { now_ms };
        let (mut counts, mut turn) =
            (Counts { born_ms: i64::MAX, slot: slot.into(), ..Counts::default() }, 0);
        for writer in opening.meta.iter().filter(|record| record.key.name().starts_with(WRITER)) {
            let other = writer.read::<Option<Counts>>()?.unwrap_or(counts);
            counts.follow(&other);
            counts.born_ms = counts.born_ms.min(other.born_ms);
            if writer.key == writer_key(slot) {
                // The clock may have been set back.
                (turn, sim.entities.next_id) =
                    (writer.rank, sim.entities.next_id.max(other.next_id));
            }
        }
        counts.born_ms = if counts.born_ms == i64::MAX { began_ms } else { counts.born_ms };
        // A later sim may have its slot already, and this one must not write as that.
        let turn = if is_shared { i64::from(sim.border.me.number) << COMMIT_BITS } else { turn };
        Ok(Books {
            journal: Journal::new(slot, turn, sim.world().tick_rate),
            tallies: Tallies::open(opening),
            counts,
            now_ms,
            age_s: (began_ms - counts.born_ms).max(0) as f64 / 1000.0,
            ..Books::default()
        })
    }

    pub fn now_s(&self) -> i64 {
        self.now_ms / 1000
    }
}

impl Game {
    /// Milliseconds since 1970.
    pub fn set_clock(&mut self, now_ms: i64) {
        self.books.now_ms = now_ms;
    }

    pub fn poll_store(&mut self) -> Option<Request> {
        self.books.journal.poll()
    }

    pub fn handle_store(&mut self, reply: Reply) {
        self.books.journal.handle(reply);
    }

    pub fn health(&self) -> Health {
        let journal = &self.books.journal;
        Health {
            commits: journal.commits(),
            transactions: self.books.items.transactions,
            handoffs: self.cluster.handoffs,
            backlog: journal.backlog(),
            is_failing: journal.trouble.is_some(),
            is_fenced: journal.is_fenced,
        }
    }

    /// For a stop: call it in place of ticks, and serve the store, until it says that all is saved.
    pub fn save_all(&mut self, sim: &mut Sim) -> bool {
        self.ticks += 1;
        self.keep_waiting_letters();
        self.residents.note_movers(sim);
        self.residents.flush_movers(|_| true);
        self.commit_changes(sim);
        self.books.journal.end_tick(self.ticks);
        !self.books.journal.is_busy()
    }

    /// Comes before the tick's handlers.
    pub(super) fn take_in(&mut self, sim: &mut Sim) {
        let trouble = &self.books.journal.trouble;
        if trouble.is_some() != std::mem::replace(&mut self.was_failing, trouble.is_some()) {
            self.notices.push(Notice::Saving(trouble.clone()));
        }
        self.send_saved_views(sim);
        self.release_letters();
        self.load(sim);
        if sim.border.is_shared {
            self.follow_tallies(sim);
        }
        self.refresh_boards();
    }

    /// Comes after them.
    pub(super) fn save(&mut self, sim: &mut Sim) {
        self.books.tallies.end_tick(&mut self.books.journal, sim.border.is_shared);
        let interval = (sim.ticks_per_s() / COMMITS_PER_S).max(1);
        let is_time = self.ticks.is_multiple_of(interval);
        if self.rules.saves_prefabs {
            self.residents.note_movers(sim);
        }
        if is_time {
            let turn = self.ticks / interval % COMMITS_PER_MOVE;
            self.residents.flush_movers(|id| id.0 % COMMITS_PER_MOVE == turn);
            self.review_areas(sim);
            self.review_dealings(sim);
        } else if self.residents.has_more_to_unload {
            self.unload_unwanted(sim);
        }
        self.is_commit_due |= is_time || self.books.journal.is_urgent();
        let is_sent = self.is_commit_due && self.commit_changes(sim);
        self.update_views(sim, is_sent);
        self.books.journal.end_tick(self.ticks);
    }

    /// Says whether it sent one.
    fn commit_changes(&mut self, sim: &Sim) -> bool {
        if self.books.journal.is_busy() {
            return false;
        }
        self.is_commit_due = false;
        self.write_changed_rows(sim);
        let Books { journal, items, counts, .. } = &mut self.books;
        let has_entries = items.write_changed(journal);
        if !journal.has_changes() {
            return false;
        }
        counts.next_id = sim.entities.next_id;
        let oldest = counts.entries + 1 - i64::from(sim.config.policy.ledger_entries);
        // Sims that trim at once would wait for each other.
        let is_trimmed =
            has_entries && (!sim.border.is_shared || self.ticks % 16 == counts.slot as u64 % 16);
        journal.commit(
            counts,
            (is_trimmed && oldest > 1)
                .then_some(Write::Trim(Table::Ledger, oldest * Counts::STRIDE)),
        );
        true
    }
}
