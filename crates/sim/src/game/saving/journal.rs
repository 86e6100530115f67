//! The journal: all that goes to the store and comes from it, without ever waiting.
//!
//! One commit is on its way at a time, while the next fills, and it is sent again until it succeeds.
//! Code that needs a record asks for it, gives up with [`Waiting`], and asks again on a later tick.
//! What it is then given has every write laid over it that the store may not have had.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use throng_wire::{
    EntityId,
    saved::{Failure, Key, MAX_SUM, Query, Record, Reply, Request, Table, Write, writer_key},
};

/// A commit that has taken this long counts as failing.
pub const PATIENCE_S: u64 = 3;

#[derive(Clone, Copy, Debug)]
pub struct Waiting;

/// Each record's newest value, or none once it is deleted.
type Changes = BTreeMap<(Table, Key), Option<Record>>;

#[derive(serde::Serialize, serde::Deserialize)]
struct Sent {
    changes: Changes,
    writes: Arc<[Write]>,
    claimed: BTreeSet<EntityId>,
    /// The tick on which it went.
    since: Option<u64>,
    /// When to send it again, if it has failed.
    retry: Option<u64>,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Found {
    pub records: Vec<Record>,
    /// The group and rank at which a list was cut short by its limit.
    pub end: Option<(i64, i64)>,
    /// How many commits had been saved when it was read.
    pub commits: u64,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Journal {
    /// The writer's rank in the store.
    turn: i64,
    slot: u16,
    tick: u64,
    tick_rate: u64,
    changes: Changes,
    sums: BTreeMap<(Table, Key), i64>,
    /// Holders to put where there is none, once those of these fallen sims are gone.
    claims: BTreeMap<EntityId, Record>,
    fallen: BTreeSet<i64>,
    sent: Option<Sent>,
    /// How many commits have succeeded.
    saved: u64,
    /// Counts the changes that somebody is waiting for.
    pub urgent: u64,
    urgent_sent: u64,
    /// Why nothing can be saved now.
    pub trouble: Option<String>,
    pub is_fenced: bool,
    wanted: BTreeSet<Query>,
    /// Each with the tick on which it was last used.
    found: BTreeMap<Query, (Found, u64)>,
    used: Vec<Query>,
    read_after: u64,
    requests: VecDeque<Request>,
    /// What each reply will be to: a read's queries, or the commit.
    asked: VecDeque<Option<Vec<Query>>>,
}

impl Journal {
    pub fn new(slot: u16, turn: i64, tick_rate: u8) -> Journal {
        Journal { slot, turn, tick_rate: tick_rate.into(), ..Journal::default() }
    }

    pub fn put(&mut self, table: Table, record: Record) {
        self.changes.insert((table, record.key.clone()), Some(record));
    }

    pub fn delete(&mut self, table: Table, key: impl Into<Key>) {
        self.changes.insert((table, key.into()), None);
    }

    /// Deletes a record. If this commit made it, the store never hears of it.
    pub fn withdraw(&mut self, table: Table, key: i64, made_in: u64) {
        match made_in == self.next_commit() {
            true => drop(self.changes.remove(&(table, key.into()))),
            false => self.delete(table, key),
        }
    }

    pub fn add(&mut self, table: Table, key: Key, amount: i64) {
        let sum = self.sums.entry((table, key)).or_default();
        *sum = (*sum + amount).clamp(-MAX_SUM, MAX_SUM);
    }

    /// Gives the commit after which the store will say who won.
    pub fn claim(
        &mut self,
        fallen: impl Iterator<Item = i64>,
        holders: impl Iterator<Item = Record>,
    ) -> u64 {
        self.fallen.extend(fallen);
        self.claims.extend(holders.map(|record| (record.id(), record)));
        self.hurry()
    }

    /// The number of the commit that will hold whatever changes now.
    pub fn next_commit(&self) -> u64 {
        self.saved + 1 + u64::from(self.sent.is_some())
    }

    /// The same, and has that commit go at the end of the tick.
    pub fn hurry(&mut self) -> u64 {
        self.urgent += 1;
        self.next_commit()
    }

    pub fn is_saved(&self, commit: u64) -> bool {
        commit <= self.saved
    }

    pub fn commits(&self) -> u64 {
        self.saved
    }

    pub fn is_busy(&self) -> bool {
        self.sent.is_some()
    }

    pub fn is_urgent(&self) -> bool {
        self.urgent > self.urgent_sent
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty() || !self.sums.is_empty() || self.is_urgent()
    }

    pub fn backlog(&self) -> usize {
        self.changes.len()
    }

    pub fn commit(&mut self, writer: &impl serde::Serialize, last: Option<Write>) {
        self.put(Table::Meta, Record::new(writer_key(self.slot), 0, self.turn + 1, writer));
        let changes = std::mem::take(&mut self.changes);
        // Writes of one kind are kept together, so that a store can make them in one statement.
        let puts =
            changes.iter().filter_map(|((table, _), it)| Some(Write::Put(*table, it.clone()?)));
        let deletes = changes.iter().filter(|(_, record)| record.is_none());
        let deletes = deletes.map(|((table, key), _)| Write::Delete(*table, key.clone()));
        let sums = std::mem::take(&mut self.sums).into_iter();
        let sums = sums.map(|((table, key), amount)| Write::Add(table, key, amount));
        let fallen = std::mem::take(&mut self.fallen)
            .into_iter()
            .map(|sim| Write::DeleteGroup(Table::Holders, sim));
        let (claimed, claims) =
            (self.claims.keys().copied().collect(), std::mem::take(&mut self.claims));
        let claims =
            fallen.chain(claims.into_values().map(|record| Write::Insert(Table::Holders, record)));
        let writes = puts.chain(deletes).chain(claims).chain(sums).chain(last).collect();
        self.sent = Some(Sent { changes, writes, claimed, since: None, retry: Some(self.tick) });
        self.urgent_sent = self.urgent;
    }

    pub fn read(&mut self, query: Query) -> Result<Found, Waiting> {
        let Some((found, used)) = self.found.get_mut(&query) else {
            self.wanted.insert(query);
            return Err(Waiting);
        };
        *used = self.tick;
        let mut found = found.clone();
        let layers = self.sent.iter().map(|sent| &sent.changes).chain([&self.changes]);
        layers.for_each(|changes| lay_over(changes, &query, &mut found));
        self.used.push(query);
        Ok(found)
    }

    pub fn get(&mut self, table: Table, key: impl Into<Key>) -> Result<Option<Record>, Waiting> {
        Ok(self.get_all(table, vec![key.into()])?.pop())
    }

    pub fn get_all(&mut self, table: Table, keys: Vec<Key>) -> Result<Vec<Record>, Waiting> {
        if keys.is_empty() {
            Ok(Vec::new())
        } else {
            Ok(self.read(Query::Get(table, keys))?.records)
        }
    }

    pub fn groups(&mut self, table: Table, groups: Vec<i64>) -> Result<Vec<Record>, Waiting> {
        match groups.is_empty() {
            true => Ok(Vec::new()),
            false => Ok(self.read(Query::list(table, groups, u32::MAX))?.records),
        }
    }

    /// Ends one try at something that reads. Once it has stopped waiting, what it read is forgotten,
    /// as others than this sim write accounts and logins.
    pub fn end_try(&mut self, is_waiting: bool) {
        for query in self.used.drain(..).filter(|_| !is_waiting) {
            self.found.remove(&query);
        }
    }

    pub fn forget_accounts(&mut self) {
        self.found
            .retain(|query, _| !matches!(query, Query::Get(Table::Accounts | Table::Logins, _)));
    }

    /// Forgets what it read of entities while another sim could write them. Their holders are kept, as
    /// only a claim of its own can make one of those wrong in a way that matters.
    pub fn forget(&mut self, ids: &BTreeSet<EntityId>) {
        let is_one = |number: &i64| ids.contains(&EntityId(*number as u64));
        self.found.retain(|query, (found, _)| match query {
            _ if ids.is_empty() => true,
            Query::Get(Table::Letters, _) => {
                !found.records.iter().any(|record| is_one(&record.group))
            }
            Query::Get(Table::Entities | Table::Holdings, keys) => {
                !keys.iter().any(|key| is_one(&key.number()))
            }
            Query::List { table: Table::Letters | Table::Mail, groups, .. } => {
                !groups.iter().any(is_one)
            }
            _ => true,
        });
    }

    /// Forgets one group's list, which another sim has just added to.
    pub fn forget_list(&mut self, table: Table, id: EntityId) {
        let query = Query::list(table, vec![id.0 as i64], u32::MAX);
        self.found.remove(&query);
        self.asked
            .iter_mut()
            .flatten()
            .flatten()
            .filter(|it| **it == query)
            .for_each(|it| *it = Query::Get(table, Vec::new()));
    }

    /// Forgets even what is still being read, as it may be from before another sim's last commit.
    pub fn forget_all(&mut self) {
        self.found.clear();
        self.asked.iter_mut().flatten().for_each(Vec::clear);
    }

    /// The commit that has a record's last change, or zero if the store has that.
    pub fn commit_with(&self, table: Table, key: Key) -> u64 {
        let place = (table, key);
        match &self.sent {
            _ if self.changes.contains_key(&place) => self.next_commit(),
            Some(sent) if sent.changes.contains_key(&place) => self.saved + 1,
            _ => 0,
        }
    }

    /// Sends what is due.
    pub fn end_tick(&mut self, tick: u64) {
        self.tick = tick;
        self.found.retain(|_, (_, used)| tick <= *used + self.tick_rate);
        if let Some(sent) = &mut self.sent {
            if sent.retry.take_if(|retry| *retry <= tick).is_some() {
                self.requests.push_back(Request::Commit(self.slot, self.turn, sent.writes.clone()));
                self.asked.push_back(None);
            }
            if tick > *sent.since.get_or_insert(tick) + PATIENCE_S * self.tick_rate {
                self.trouble.get_or_insert_with(|| format!("a write has taken {PATIENCE_S} s"));
            }
        }
        let wanted = std::mem::take(&mut self.wanted);
        if !wanted.is_empty() && tick >= self.read_after && self.asked.iter().all(Option::is_none) {
            let queries: Vec<_> = wanted.into_iter().collect();
            self.requests.push_back(Request::Read(queries.clone()));
            self.asked.push_back(Some(queries));
        }
    }

    pub fn poll(&mut self) -> Option<Request> {
        self.requests.pop_front()
    }

    pub fn handle(&mut self, reply: Reply) {
        let again = self.tick + self.tick_rate / 2;
        match (self.asked.pop_front().flatten(), reply) {
            (Some(queries), Ok(answers)) => {
                for (query, records) in queries.into_iter().zip(answers) {
                    let is_full = matches!(
                        query,
                        Query::List { limit, .. } if records.len() == limit as usize
                    );
                    let end = records.last().filter(|_| is_full).map(|it| (it.group, it.rank));
                    self.found
                        .insert(query, (Found { records, end, commits: self.saved }, self.tick));
                }
            }
            (Some(_), Err(_)) => self.read_after = again,
            (None, Ok(_)) => {
                let Some(Sent { changes, claimed, .. }) = self.sent.take() else { return };
                for (query, (found, _)) in &mut self.found {
                    lay_over(&changes, query, found);
                }
                let is_claimed = |key: &Key| claimed.contains(&EntityId(key.number() as u64));
                self.found.retain(|it, _| {
                    !matches!(
                        it,
                        Query::Get(Table::Holders, keys) if keys.iter().any(is_claimed)
                    )
                });
                self.forget(&claimed);
                (self.turn, self.saved, self.trouble) = (self.turn + 1, self.saved + 1, None);
            }
            (None, Err(Failure::Unavailable(cause))) => {
                if let Some(sent) = &mut self.sent {
                    sent.retry = Some(again);
                }
                self.trouble = Some(cause);
            }
            (None, Err(Failure::Fenced)) => {
                (self.trouble, self.is_fenced) =
                    (Some("another server has taken it over".into()), true);
            }
        }
    }
}

fn lay_over(changes: &Changes, query: &Query, Found { records, end, .. }: &mut Found) {
    let (Query::Get(table, _) | Query::List { table, .. }) = *query;
    let of_table = changes.range((table, Key::Number(i64::MIN))..).take_while(|it| it.0.0 == table);
    if of_table.clone().next().is_none() {
        return;
    }
    records.retain(|record| !changes.contains_key(&(table, record.key.clone())));
    match query {
        Query::Get(_, keys) => records
            .extend(keys.iter().filter_map(|key| changes.get(&(table, key.clone()))?.clone())),
        Query::List { groups, after, .. } => {
            let groups: BTreeSet<_> = groups.iter().collect();
            let belongs = |it: &&Record| {
                let place = (it.group, it.rank);
                groups.contains(&it.group) && place > *after && end.is_none_or(|end| place <= end)
            };
            records.extend(
                of_table.filter_map(|(_, record)| record.as_ref()).filter(belongs).cloned(),
            );
            records.sort_by(|a, b| (a.group, a.rank, &a.key).cmp(&(b.group, b.rank, &b.key)));
        }
    }
}
