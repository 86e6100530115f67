//! Brings saved entities into memory, a page at a time.

use std::collections::BTreeSet;

use throng_wire::{
    EntityId,
    saved::{Holding, Key, Query, Record, Table},
};

use super::{
    Row, Waiting,
    areas::{AVATARS, GLOBALS, GONE, PLACED_IDS},
    letters::SavedLetter,
};
use crate::{
    Sim,
    border::Grave,
    game::{Fault, Game, MessageId, Notice, rules::Birth},
};

/// Making this many entities takes about a millisecond.
const PAGE_ROWS: u32 = 200;
const AREAS_AT_ONCE: usize = 256;
const MAX_REPORTS: u32 = 20;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Loader {
    /// Wanted wherever they are: a message waits for each, or it was just placed.
    pub summoned: BTreeSet<EntityId>,
    load: Option<Load>,
    reports: u32,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Load {
    areas: Vec<i64>,
    after: (i64, i64),
    summoned: Vec<EntityId>,
    /// How many of those that are placed in its areas have been looked at.
    placed: usize,
    page: Option<Page>,
    /// Some of it may have been let go by another sim since it was read.
    is_doubted: bool,
}

/// Nothing else brings these into memory, so they stay current while their details are read.
#[derive(serde::Serialize, serde::Deserialize)]
struct Page {
    rows: Vec<(EntityId, Row)>,
    /// Those that may have no row: some that are placed here, and the summoned.
    others: Vec<EntityId>,
    end: Option<(i64, i64)>,
    /// No other sim can make any of them.
    is_claimed: bool,
}

/// What goes with some rows.
pub struct Details {
    pub holdings: Vec<Record>,
    letters: Vec<(Record, SavedLetter)>,
    /// The rows that they and their letters name.
    named: Vec<Record>,
    wanted: Vec<EntityId>,
}

impl Loader {
    pub fn is_loading(&self, area: i64) -> bool {
        self.load.as_ref().is_some_and(|load| load.areas.contains(&area))
    }
}

impl Game {
    /// Players wait for this, since their scripts may count on what is global.
    pub(in crate::game) fn has_globals(&self) -> bool {
        let is_whole = self.residents.areas.get(&GLOBALS).is_some_and(|it| it.is_whole);
        self.has_switches() && (!self.rules.saves_globals || is_whole)
    }

    pub(super) fn load(&mut self, sim: &mut Sim) {
        if !self.has_switches() {
            return;
        }
        self.hide_saved();
        while let Some(mut load) = self.loader.load.take().or_else(|| self.next_load()) {
            let outcome = self.load_page(sim, &mut load);
            self.books.journal.end_try(outcome.is_err());
            if let Ok(None) = outcome {
                for area in &load.areas {
                    let known = self.residents.areas.entry(*area).or_default();
                    (known.is_whole, known.was_whole) = (!load.is_doubted, true);
                    self.residents.missing.remove(area);
                }
                continue;
            }
            if let Some(end) = outcome.ok().flatten() {
                load.after = end;
            }
            self.loader.load = Some(load);
            if outcome.is_err() {
                return;
            }
        }
    }

    fn next_load(&mut self) -> Option<Load> {
        let areas: Vec<_> = self.residents.missing.iter().copied().take(AREAS_AT_ONCE).collect();
        let summoned = std::iter::from_fn(|| self.loader.summoned.pop_first());
        let summoned: Vec<_> = summoned.take(PAGE_ROWS as usize).collect();
        let is_wanted = !areas.is_empty() || !summoned.is_empty();
        is_wanted.then_some(Load {
            areas,
            after: (i64::MIN, i64::MIN),
            summoned,
            placed: 0,
            page: None,
            is_doubted: false,
        })
    }

    /// Gives where the next page starts, if there is one.
    fn load_page(&mut self, sim: &mut Sim, load: &mut Load) -> Result<Option<(i64, i64)>, Waiting> {
        let page = match &mut load.page {
            Some(page) => page,
            None => {
                let page = self.read_page(load)?;
                self.books.journal.end_try(false);
                load.page.insert(page)
            }
        };
        if sim.border.is_shared {
            self.claim_page(sim, page)?;
        }
        let others = page.others.iter().copied().map(Key::from).collect();
        let found = self.books.journal.get_all(Table::Entities, others);
        let ids = page.rows.iter().map(|(id, _)| id).chain(&page.others).copied().collect();
        let details = self.read_details(ids, page.rows.iter().map(|(_, row)| row));
        let (found, details) = (found?, details?);
        let Some(Page { rows, others, end, .. }) = load.page.take() else { return Ok(None) };

        let with_rows: BTreeSet<_> = found.iter().map(Record::id).collect();
        note_rows(sim, &found);
        for id in others.iter().filter(|id| !with_rows.contains(id)) {
            match self.rules.placed_saved.get(id) {
                Some(_) if self.is_out_of_zone(*id) => {}
                Some(birth) if self.residents.get(*id).is_none() => {
                    self.bear(sim, self.on_real_ground(sim, birth.clone()))
                }
                _ => drop(sim.entities.dormant.remove(id)),
            }
        }
        let mut holdings = std::collections::BTreeMap::new();
        for record in &details.holdings {
            holdings.insert(record.id(), record.read::<Holding>());
        }
        for (id, row) in rows {
            let holding = holdings.remove(&id).transpose().map_err(Fault::from);
            if let Err(fault) = holding.and_then(|holding| self.install(sim, id, row, holding)) {
                self.report_unloadable(id, fault);
            }
        }
        self.take_in_details(sim, details);
        Ok(end)
    }

    /// Keeps what this sim wins of a page, and reads that again as its last holder left it.
    fn claim_page(&mut self, sim: &Sim, page: &mut Page) -> Result<(), Waiting> {
        let ids: Vec<_> = page.rows.iter().map(|(id, _)| id).chain(&page.others).copied().collect();
        if page.is_claimed {
            self.renew_claims(&ids);
            return Ok(());
        }
        let won = self.claim(sim, &ids)?;
        let records = self
            .books
            .journal
            .get_all(Table::Entities, won.iter().copied().map(Key::from).collect())?;
        self.books.journal.end_try(false);
        let things: Vec<_> = records.into_iter().filter(is_thing).collect();
        let with_rows: BTreeSet<_> = things.iter().map(Record::id).collect();
        page.others = won.into_iter().filter(|id| !with_rows.contains(id)).collect();
        (page.rows, page.is_claimed) = (self.read_rows(things), true);
        Ok(())
    }

    fn read_rows(&mut self, records: Vec<Record>) -> Vec<(EntityId, Row)> {
        let mut rows = Vec::new();
        for record in records {
            match record.read() {
                Ok(row) => rows.push((record.id(), row)),
                Err(damaged) => self.report_unloadable(record.id(), damaged.into()),
            }
        }
        rows
    }

    /// Has one area read again, or all of them.
    pub(in crate::game) fn doubt_areas(&mut self, only: Option<i64>) {
        let areas = self
            .residents
            .areas
            .iter_mut()
            .filter(|(key, _)| only.is_none_or(|only| only == **key));
        areas.for_each(|(_, area)| area.is_whole = false);
        if let Some(load) = &mut self.loader.load {
            load.is_doubted |= only.is_none_or(|only| load.areas.contains(&only));
        }
    }

    fn read_page(&mut self, load: &mut Load) -> Result<Page, Waiting> {
        let (journal, Load { areas, after, .. }) = (&mut self.books.journal, &*load);
        let listed = Query::List {
            table: Table::Entities,
            groups: areas.clone(),
            after: *after,
            limit: PAGE_ROWS,
        };
        let summoned = journal
            .get_all(Table::Entities, load.summoned.iter().copied().map(Key::from).collect());
        let (listed, summoned) = (journal.read(listed)?, summoned?);
        let mut seen = BTreeSet::new();
        let mut is_new = |id: EntityId| self.residents.get(id).is_none() && seen.insert(id);
        let records: Vec<_> = listed
            .records
            .into_iter()
            .chain(summoned)
            .filter(|it| is_thing(it) && is_new(it.id()))
            .collect();
        let mut others: Vec<_> = load.summoned.drain(..).filter(|id| is_new(*id)).collect();
        let placed_in = |area: &i64| {
            self.rules.placed_areas.range((*area, EntityId(0))..(*area + 1, EntityId(0)))
        };
        let mut placed = load
            .areas
            .iter()
            .filter(|_| listed.end.is_none())
            .flat_map(placed_in)
            .skip(load.placed)
            .peekable();
        while others.len() < PAGE_ROWS as usize
            && let Some((_, id)) = placed.next()
        {
            load.placed += 1;
            others.extend(is_new(*id).then_some(*id));
        }
        let end = listed.end.or(placed.peek().map(|_| (i64::MAX, i64::MAX)));
        let rows = self.read_rows(records);
        Ok(Page { rows, others, end, is_claimed: false })
    }

    pub(in crate::game) fn read_details<'a>(
        &mut self,
        ids: Vec<EntityId>,
        rows: impl Iterator<Item = &'a Row>,
    ) -> Result<Details, Waiting> {
        let letters = self.read_letters(&ids);
        let journal = &mut self.books.journal;
        let keys = |mut ids: Vec<EntityId>| {
            ids.sort_unstable();
            ids.dedup();
            ids.into_iter().map(Key::from).collect()
        };
        let (mut in_rows, mut in_letters) = (Vec::new(), Vec::new());
        rows.for_each(|row| row.references(&mut in_rows));
        let (holdings, named) = (
            journal.get_all(Table::Holdings, keys(ids)),
            journal.get_all(Table::Entities, keys(in_rows.clone())),
        );
        let letters = letters?;
        for (_, letter) in &letters {
            letter.references(&mut in_letters);
        }
        let named = [journal.get_all(Table::Entities, keys(in_letters.clone()))?, named?].concat();
        Ok(Details { holdings: holdings?, letters, named, wanted: [in_rows, in_letters].concat() })
    }

    /// Comes once their entities have been made.
    pub(in crate::game) fn take_in_details(&mut self, sim: &mut Sim, details: Details) {
        note_rows(sim, &details.named);
        if sim.border.is_shared {
            // What has no row has most likely despawned. If it is only unsaved, asking will show that.
            let grave = Grave { since: sim.tick - 1, is_final: false };
            let is_unheard_of = |id: &EntityId| {
                sim.entities.any(*id).is_none() && !sim.entities.dormant.contains_key(id)
            };
            let lost: Vec<_> = details.wanted.into_iter().filter(is_unheard_of).collect();
            for id in lost {
                _ = sim.border.graves.entry(id).or_insert(grave);
            }
        }
        self.repost(sim, details.letters);
    }

    /// A row whose prefab is not saved now, or which is no longer placed, stays in the store.
    fn install(
        &mut self,
        sim: &mut Sim,
        id: EntityId,
        mut row: Row,
        holding: Option<Holding>,
    ) -> Result<(), Fault> {
        sim.entities.dormant.insert(id, false);
        let is_hidden = PLACED_IDS.contains(&id.0) && !self.rules.placed_saved.contains_key(&id);
        let Some(prefab) =
            self.rules.saved_prefab(&row.prefab).filter(|_| !is_hidden && !self.is_out_of_zone(id))
        else {
            return Ok(());
        };
        let body = row.body(sim).ok_or_else(|| Fault::new("its position is not in the world"))?;
        let unpacked = self.rules.unpack(std::mem::take(&mut row.components))?;
        let components = match self.rules.placed_saved.get(&id) {
            Some(birth) => birth.components.clone(),
            None => self.rules.blueprints[prefab.index()].components.clone(),
        };
        self.make(sim, Birth { id, prefab, body, owner: row.owner, components });
        self.hold(sim, id);
        self.restore(sim, id, &row, unpacked);
        if let Some(holding) = holding {
            self.unshelve_items(sim, id, holding);
        }
        match row.unborn {
            true => self.announce_birth(sim, id),
            false => self.notify(sim, id, MessageId::LOADED, Vec::new()),
        }
        Ok(())
    }

    pub(in crate::game) fn report_unloadable(&mut self, id: EntityId, fault: Fault) {
        self.loader.reports += 1;
        if self.loader.reports <= MAX_REPORTS {
            let during = format!("loading entity {id}, which stays in the store as it is");
            self.notices.push(Notice::Failed(fault.in_handler(&during)));
        }
    }

    /// After a reload, what could not be loaded may load.
    pub(in crate::game) fn retry_unloadable(&mut self) {
        if std::mem::take(&mut self.loader.reports) > 0 {
            self.doubt_areas(None);
        }
    }
}

fn is_thing(record: &Record) -> bool {
    ![AVATARS, GONE].contains(&record.group)
}

/// Learns which entities that are not in memory exist.
fn note_rows(sim: &mut Sim, records: &[Record]) {
    for record in records {
        match record.group {
            GONE => drop(sim.entities.dormant.remove(&record.id())),
            _ if sim.body(record.id()).is_some() => {}
            group => {
                sim.entities.dormant.insert(record.id(), group == AVATARS);
                sim.border.graves.remove(&record.id());
            }
        }
    }
}
