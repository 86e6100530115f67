//! Counters and leaderboards.

use std::collections::{BTreeMap, BTreeSet};

use throng_wire::{
    EntityId,
    saved::{BOARDS, MAX_SUM, Opening, Query, Record, Table, score_key},
};

use super::Journal;
use crate::{Sim, game::Game};

/// One place on a leaderboard.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Standing {
    pub id: EntityId,
    pub name: String,
    pub score: i64,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Board {
    top: Vec<Standing>,
    /// It is read again once the first of these commits is saved, and the last.
    stale: Option<[u64; 2]>,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Tallies {
    counters: BTreeMap<String, i64>,
    /// On this tick.
    added: BTreeMap<String, i64>,
    /// On a cluster, what this sim has added that the store may not have told it back, by commit.
    unread: Vec<(u64, String, i64)>,
    are_counters_stale: bool,
    boards: BTreeMap<String, Board>,
    /// Every board that the store may have scores on.
    known: BTreeSet<String>,
}

fn group_of(board: &str) -> i64 {
    i64::from_le_bytes(blake3::hash(board.as_bytes()).as_bytes().as_chunks().0[0]) & i64::MAX
}

impl Tallies {
    pub fn open(Opening { meta, counters }: &Opening) -> Tallies {
        Tallies {
            counters: counters
                .iter()
                .map(|record| (record.key.name().into(), record.rank))
                .collect(),
            known: meta
                .iter()
                .filter(|it| it.group == BOARDS)
                .filter_map(|it| it.read().ok())
                .collect(),
            ..Tallies::default()
        }
    }

    pub fn value(&self, counter: &str) -> i64 {
        self.counters.get(counter).copied().unwrap_or(0)
    }

    pub fn add(&mut self, counter: &str, amount: i64) {
        let added = self.added.entry(counter.into()).or_default();
        *added = (*added + amount).clamp(-MAX_SUM, MAX_SUM);
    }

    pub fn end_tick(&mut self, journal: &mut Journal, is_shared: bool) {
        for (counter, amount) in std::mem::take(&mut self.added) {
            journal.add(Table::Counters, counter.as_str().into(), amount);
            self.unread.extend(is_shared.then(|| (journal.next_commit(), counter.clone(), amount)));
            let value = self.counters.entry(counter).or_default();
            *value = (*value + amount).clamp(-MAX_SUM, MAX_SUM);
        }
    }

    pub fn top(&self, board: &str) -> &[Standing] {
        self.boards.get(board).map_or(&[], |board| &board.top)
    }

    pub fn set(
        &mut self,
        journal: &mut Journal,
        board: &str,
        id: EntityId,
        score: Option<(i64, &str)>,
    ) {
        if self.known.insert(board.into()) {
            journal.put(Table::Meta, Record::new(format!("board/{board}"), BOARDS, 0, &board));
        }
        match score {
            Some((score, name)) => journal.put(
                Table::Scores,
                Record::new(score_key(board, id), group_of(board), -score, &(id, name)),
            ),
            None => journal.delete(Table::Scores, score_key(board, id)),
        }
        if let Some(Board { stale, .. }) = self.boards.get_mut(board) {
            stale.get_or_insert([journal.next_commit(); 2])[1] = journal.next_commit();
        }
    }

    pub fn erase(&mut self, journal: &mut Journal, id: EntityId) {
        for board in &self.known.clone() {
            self.set(journal, board, id, None);
        }
    }

    /// Has each of these read afresh.
    pub fn declare_boards<'a>(&mut self, names: impl Iterator<Item = &'a String>) {
        for name in names {
            self.boards.entry(name.clone()).or_default().stale.get_or_insert([0; 2])[0] = 0;
        }
    }
}

impl Game {
    /// Other sims add to the same counters and boards, so they are read again now and then.
    pub(super) fn follow_tallies(&mut self, sim: &Sim) {
        let (journal, tallies) = (&mut self.books.journal, &mut self.books.tallies);
        if self.ticks.is_multiple_of(sim.ticks_per_s()) {
            tallies.declare_boards(self.rules.boards.iter().map(|(name, _)| name));
        }
        let is_time = self.ticks.is_multiple_of((sim.ticks_per_s() / 4).max(1));
        tallies.are_counters_stale |= is_time && !self.rules.counters.is_empty();
        if !tallies.are_counters_stale {
            return;
        }
        let found = journal.read(Query::list(Table::Counters, vec![0], u32::MAX));
        journal.end_try(found.is_err());
        let Ok(found) = found else { return };
        tallies.are_counters_stale = false;
        tallies.unread.retain(|(commit, ..)| *commit > found.commits);
        tallies.counters = found.records.iter().map(|it| (it.key.name().into(), it.rank)).collect();
        for (_, counter, amount) in &tallies.unread {
            let value = tallies.counters.entry(counter.clone()).or_default();
            *value = (*value + amount).clamp(-MAX_SUM, MAX_SUM);
        }
    }

    pub(super) fn refresh_boards(&mut self) {
        let (journal, tallies) = (&mut self.books.journal, &mut self.books.tallies);
        for (name, size) in &self.rules.boards {
            let Some(board) = tallies.boards.get_mut(name) else { continue };
            let Some([_, last]) = board.stale.filter(|[first, _]| journal.is_saved(*first)) else {
                continue;
            };
            let found = journal.read(Query::list(Table::Scores, vec![group_of(name)], *size));
            journal.end_try(found.is_err());
            let Ok(found) = found else { continue };
            let standing = |record: &Record| {
                record.read().ok().map(|(id, name)| Standing { id, name, score: -record.rank })
            };
            board.top = found.records.iter().filter_map(standing).take(*size as usize).collect();
            board.stale = (!journal.is_saved(last)).then_some([last; 2]);
        }
    }
}
