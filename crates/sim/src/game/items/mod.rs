//! Items. The sim that has an entity has its holding, and changes it only through a [`Deal`], whose
//! entry in the ledger goes to the store in the same commit as the holdings.

mod bag;
mod crafting;
mod deal;
pub mod goods;
pub mod loot;
mod trade;
mod transit;

use std::collections::{BTreeMap, BTreeSet};

use throng_space::{Body, Ray, Vec3, squares::Block};
use throng_wire::{
    EntityId,
    saved::{ENTRIES, Entry, Holder, Holding, Record, Stack, Table, total_key},
    schema::BodyKind,
};

pub(super) use self::{
    bag::{OPEN_RANGE_M, SERVICES as BAG_SERVICES},
    crafting::SERVICES as CRAFT_SERVICES,
    deal::{Deal, Side},
    trade::{SERVICES as TRADE_SERVICES, Trades},
    transit::Dealings,
};
use self::{
    deal::{Delivery, Way},
    goods::Room,
};
use super::{Game, Rules, Spawn, rules::Birth, saving::Journal, views::ViewKind};
use crate::{Sim, entities::Named, id_map::IdMap};

pub const MAX_SLOTS: usize = 200;
const PILE_RANGE_M: f64 = 1.5;
const LONGEST_FALL_M: f64 = 10_000.0;
const PILE_MS: i64 = 3_600_000;
/// While saving fails and this many records wait, even scripts' transactions are refused.
const MAX_BACKLOG: usize = 200_000;
/// The rest of what is due waits for the next tick.
const REVIEWS_PER_TICK: usize = 200;

/// The entity at whose feet a pile lies, and the one that alone may open it.
type Spot = (EntityId, Option<EntityId>);

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Held {
    holding: Holding,
    /// The commit with its last change. Nobody is shown it until that is saved.
    commit: u64,
    /// Its place in the agenda.
    due_ms: Option<i64>,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Items {
    held: IdMap<Held>,
    changed: BTreeSet<EntityId>,
    /// When a job ends or a pile goes, by the calendar.
    agenda: BTreeSet<(i64, EntityId)>,
    /// Each container that is open, with who has it open, and the other way round.
    watchers: BTreeSet<(EntityId, EntityId)>,
    opened: BTreeMap<EntityId, EntityId>,
    trades: Trades,
    /// With the tick on which it was made, during which the index does not have it.
    newest_pile: Option<(u64, Spot, EntityId)>,
    pub transactions: u64,
    transactions_written: u64,
}

impl Items {
    pub fn holding(&self, id: EntityId) -> &Holding {
        static EMPTY: Holding = Holding {
            stacks: Vec::new(),
            jobs: Vec::new(),
            last_id: 0,
            entry: 0,
            filled: false,
            expires_ms: None,
        };
        self.held.get(&id).map_or(&EMPTY, |held| &held.holding)
    }

    pub fn commit_of(&self, id: EntityId) -> u64 {
        self.held.get(&id).map_or(0, |held| held.commit)
    }

    pub fn opened_by(&self, avatar: EntityId) -> Option<EntityId> {
        self.opened.get(&avatar).copied()
    }

    /// Says whether the ledger has grown.
    pub fn write_changed(&mut self, journal: &mut Journal) -> bool {
        for id in std::mem::take(&mut self.changed) {
            journal.put(Table::Holdings, Record::new(id, 0, 0, self.holding(id)));
        }
        std::mem::replace(&mut self.transactions_written, self.transactions) != self.transactions
    }

    pub fn schedule(&mut self, id: EntityId) {
        let Holding { jobs, expires_ms, stacks, .. } = self.holding(id);
        let gone_ms = expires_ms.map(|ms| if stacks.is_empty() { 0 } else { ms });
        let first = jobs.iter().map(|job| job.done_ms).chain(gone_ms).min();
        self.set_due(id, first);
    }

    fn set_due(&mut self, id: EntityId, due_ms: Option<i64>) {
        let Some(held) = self.held.get_mut(&id) else { return };
        std::mem::replace(&mut held.due_ms, due_ms).map(|old| self.agenda.remove(&(old, id)));
        self.agenda.extend(due_ms.map(|ms| (ms, id)));
    }

    fn release(&mut self, id: EntityId) -> Option<Held> {
        let held = self.held.remove(&id)?;
        held.due_ms.map(|ms| self.agenda.remove(&(ms, id)));
        Some(held)
    }
}

impl Journal {
    pub fn is_overfull(&self) -> bool {
        self.trouble.is_some() && self.backlog() >= MAX_BACKLOG
    }
}

impl Rules {
    pub(in crate::game) fn deal(&self, what: &'static str, sides: Vec<Side>) -> Deal {
        Deal {
            what,
            catalogue: self.catalogue.clone(),
            sides,
            lines: Vec::new(),
            deliveries: Vec::new(),
        }
    }

    pub(in crate::game) fn room_of(&self, sim: &Sim, id: EntityId) -> Option<Room> {
        Some(self.blueprints[sim.prefab_of(id)?.index()].inventory.as_ref()?.room())
    }
}

impl Game {
    pub fn holding(&self, id: EntityId) -> &Holding {
        self.books.items.holding(id)
    }

    pub(super) fn begin_deal(
        &self,
        sim: &Sim,
        what: &'static str,
        ids: &[EntityId],
    ) -> Result<Deal, String> {
        let side = |id: &EntityId| {
            let room = self.rules.room_of(sim, *id).ok_or("that holds no items")?;
            Ok::<_, String>(Side { id: *id, holding: self.holding(*id).clone(), room })
        };
        Ok(self.rules.deal(what, ids.iter().map(side).collect::<Result<_, _>>()?))
    }

    /// Makes a deal take effect.
    pub(super) fn settle(&mut self, sim: &mut Sim, mut deal: Deal) {
        let mut changed = Vec::new();
        for Side { id, holding, .. } in deal.sides.drain(..) {
            self.books.items.held.entry(id).or_default().holding = holding;
            changed.push(id);
        }
        let mut piles = BTreeMap::new();
        for Delivery { from, to, way, mut stack } in std::mem::take(&mut deal.deliveries) {
            if !(sim.owns(to) && self.is_sure_of(to)) {
                self.consign(sim, &mut deal, from, to, stack);
                continue;
            }
            let mut place = Some(to).filter(|_| way == Way::Given);
            let owner = sim.entities.get::<Named>(to).and_then(|named| named.0.owner);
            let is_player = |id: &EntityId| {
                sim.seen_prefab(*id)
                    .is_none_or(|it| sim.traits[it.index()].body == BodyKind::Avatar)
            };
            let spot = (to, owner.filter(|owner| way != Way::Dropped && is_player(owner)));
            while stack.count > 0 {
                let id = place.take().unwrap_or_else(|| {
                    *piles.entry(spot).or_insert_with(|| self.pile_beside(sim, spot))
                });
                let holding = &mut self.books.items.held.entry(id).or_default().holding;
                let room = self.rules.room_of(sim, id).unwrap_or(Room { slots: 0, bulk: None });
                let fitted = goods::add(&deal.catalogue, holding, room, &stack);
                deal.note(&stack.times(fitted), from, id.into());
                stack.count -= fitted;
                changed.extend((fitted > 0).then_some(id));
                if stack.count > 0 && id != to {
                    piles.remove(&spot);
                }
            }
        }
        let entry =
            self.enter_in_ledger(changed.first().map_or(Holder::NOBODY, |id| (*id).into()), deal);
        let (items, commit) = (&mut self.books.items, self.books.journal.next_commit());
        for id in changed {
            let held = items.held.entry(id).or_default();
            (held.holding.entry, held.commit) = (entry, commit);
            items.changed.insert(id);
            items.schedule(id);
            self.views.outdate(sim, id, ViewKind::Bag);
            for (_, watcher) in items.watchers.range((id, EntityId(0))..=(id, EntityId(u64::MAX))) {
                self.views.outdate(sim, *watcher, ViewKind::Container);
            }
        }
    }

    /// Gives the entry's number.
    pub(super) fn enter_in_ledger(
        &mut self,
        Holder(by): Holder,
        Deal { what, lines, .. }: Deal,
    ) -> i64 {
        let books = &mut self.books;
        for line in lines.iter().filter(|line| [line.from, line.to].contains(&Holder::NOBODY)) {
            books.journal.add(
                Table::Totals,
                total_key(&line.item, line.from == Holder::NOBODY),
                line.count.into(),
            );
        }
        books.journal.add(Table::Totals, ENTRIES.into(), 1);
        books.items.transactions += 1;
        let (number, entry) =
            (books.counts.next_entry(), Entry { at_ms: books.now_ms, what: what.into(), lines });
        books.journal.put(Table::Ledger, Record::new(number, by, number, &entry));
        books.journal.hurry();
        number
    }

    /// One that lies at an entity's feet and has room, so that dropping things makes few entities.
    fn find_pile(&self, sim: &Sim, (beside, owner): Spot) -> Option<EntityId> {
        let at = ground_below(sim, beside);
        let near =
            sim.index.within(Block::around(at.x, at.z, [PILE_RANGE_M; 2])).map(|(_, entry)| entry);
        let mut near = near.filter(|it| {
            Some(it.identity.prefab) == self.rules.pile
                && it.identity.owner == owner
                && sim.owns(it.identity.id)
                && self.is_sure_of(it.identity.id)
        });
        near.find(|it| {
            (it.body.position - at).length() <= PILE_RANGE_M
                && self.holding(it.identity.id).stacks.len() < MAX_SLOTS
        })
        .map(|entry| entry.identity.id)
    }

    fn pile_beside(&mut self, sim: &mut Sim, spot: Spot) -> EntityId {
        let newest = self.books.items.newest_pile.filter(|&(tick, its_spot, id)| {
            (tick, its_spot) == (self.ticks, spot)
                && sim.owns(id)
                && self.holding(id).stacks.len() < MAX_SLOTS
        });
        let found = newest.map(|(.., id)| id).or_else(|| self.find_pile(sim, spot));
        let id = found.unwrap_or_else(|| self.make_pile(sim, spot));
        self.books.items.held.entry(id).or_default().holding.expires_ms =
            Some(self.books.now_ms + PILE_MS);
        id
    }

    fn make_pile(&mut self, sim: &mut Sim, (beside, owner): Spot) -> EntityId {
        let (id, at) = (EntityId(sim.entities.next_id), sim.body(beside).unwrap_or_default());
        let prefab = self.rules.pile.expect("a world that has had items has piles");
        let mut birth =
            self.rules.conceive(id, prefab, &Spawn::new(), (Vec3::ZERO, 0)).expect("it is sound");
        birth.body = Body { position: ground_below(sim, beside), yaw: at.yaw, ..birth.body };
        self.bear(sim, Birth { owner, ..birth });
        self.books.items.newest_pile = Some((self.ticks, (beside, owner), id));
        id
    }

    /// For an entity that comes into memory.
    pub(super) fn unshelve_items(&mut self, sim: &mut Sim, id: EntityId, holding: Holding) {
        // Its last change may still be on its way to the store.
        let commit = self.books.journal.commit_with(Table::Holdings, id.into());
        self.books.counts.note_entry(holding.entry);
        self.books.items.held.insert(id, Held { holding, commit, due_ms: None });
        self.books.items.schedule(id);
        self.rename_items(sim, id);
    }

    /// For one that leaves it.
    pub(super) fn shelve_items(&mut self, id: EntityId) {
        let items = &mut self.books.items;
        if let Some(held) = items.release(id).filter(|_| items.changed.remove(&id)) {
            self.books.journal.put(Table::Holdings, Record::new(id, 0, 0, &held.holding));
        }
    }

    /// For one that despawns.
    #[inline]
    pub(super) fn destroy_items(&mut self, id: EntityId) {
        if let Some(held) = self.books.items.release(id) {
            self.books.items.changed.remove(&id);
            self.books.journal.delete(Table::Holdings, id);
            self.write_off("despawn", held.holding.all().map(|stack| (id.into(), stack)));
        }
    }

    pub(super) fn write_off<'a>(
        &mut self,
        what: &'static str,
        stacks: impl Iterator<Item = (Holder, &'a Stack)>,
    ) {
        let mut deal = self.rules.deal(what, Vec::new());
        stacks.for_each(|(holder, stack)| deal.note(stack, holder, Holder::NOBODY));
        if !deal.lines.is_empty() {
            self.enter_in_ledger(Holder::NOBODY, deal);
        }
    }

    /// Items in memory follow a reload that renames their kind.
    pub(super) fn review_items(&mut self, sim: &mut Sim) {
        let mut ids: Vec<_> = self.books.items.held.keys().copied().collect();
        ids.sort_unstable();
        for id in ids {
            self.rename_items(sim, id);
        }
        sim.players.avatars().for_each(|avatar| self.outdate_all_views(sim, avatar));
    }

    fn rename_items(&mut self, sim: &mut Sim, id: EntityId) {
        let catalogue = self.rules.catalogue.clone();
        let new_name = |it: &Stack| {
            Some(catalogue.current_name(&it.item).to_owned()).filter(|name| *name != it.item)
        };
        if self
            .holding(id)
            .stacks
            .iter()
            .all(|stack| catalogue.current_name(&stack.item) == stack.item)
        {
            return;
        }
        let (mut holding, mut deal) =
            (self.holding(id).clone(), self.rules.deal("rename", Vec::new()));
        for stack in &mut holding.stacks {
            if let Some(name) = new_name(stack) {
                deal.note(stack, id.into(), Holder::NOBODY);
                stack.item = name;
                deal.note(stack, Holder::NOBODY, id.into());
            }
        }
        deal.sides.push(Side { id, holding, room: Room { slots: 0, bulk: None } });
        self.settle(sim, deal);
    }

    /// Ends the jobs and the piles that are due.
    pub(super) fn follow_agenda(&mut self, sim: &mut Sim) {
        for _ in 0..REVIEWS_PER_TICK {
            let (agenda, now_ms) = (&mut self.books.items.agenda, self.books.now_ms);
            let Some((_, id)) = agenda.extract_if(..=(now_ms, EntityId(u64::MAX)), |_| true).next()
            else {
                return;
            };
            match self.holding(id) {
                Holding { expires_ms: Some(ms), stacks, .. }
                    if *ms <= now_ms || stacks.is_empty() =>
                {
                    self.end(sim, id)
                }
                _ => self.finish_jobs(sim, id),
            }
        }
    }
}

/// Where something that an entity lets go of comes to rest.
fn ground_below(sim: &Sim, entity: EntityId) -> Vec3 {
    let at = sim.body(entity).unwrap_or_default().position;
    let (from, direction) = (at.raised(0.1), Vec3::new(0.0, -1.0, 0.0));
    let ray = Ray { from, direction, length_m: LONGEST_FALL_M, radius_m: 0.0 };
    sim.scene()
        .strike(&ray, |solid| solid == entity)
        .map_or(at, |contact| from.raised(-contact.distance_m))
}
