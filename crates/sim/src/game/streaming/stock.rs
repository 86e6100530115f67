//! The stock: every item that someone wants or lately wanted, and the asking for those that are missing.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use throng_space::Structure;
use throng_wire::{
    EntityId,
    content::Hash,
    control::ServerControl,
    streaming::{Stream, TileKey},
};

use super::{Geography, Item, Streaming, Surveyed};
use crate::{Sim, game::Game};

/// Few, so that what becomes urgent is not behind a long queue.
const ASKED_AT_ONCE: usize = 12;
const LINGER_S: u64 = 10;
const LEASE_S: u64 = 3;
const DROPS_PER_TICK: usize = 8;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Kept {
    pub watchers: BTreeSet<EntityId>,
    /// When its last watcher left, and until when another sim's players want it.
    left_at: u64,
    leased_until: u64,
    /// Of what it has, and of what is on its way.
    pub version: Option<Hash>,
    asked: Option<Hash>,
    /// What tells a client to load it, with a digest of that.
    pub notice: Option<(Vec<u8>, u64)>,
    #[serde(with = "throng_wire::snapshot::shared")]
    pub structure: Option<Arc<Structure>>,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Stock {
    pub items: BTreeMap<Item, Kept>,
    /// Each with how urgent it is: the lowest goes first.
    missing: BTreeMap<Item, u32>,
    unanswered: usize,
    answers: VecDeque<(Item, Surveyed)>,
    unwatched: BTreeSet<Item>,
}

impl Stock {
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn is_loaded(&self, item: &Item) -> bool {
        self.items.get(item).is_some_and(|kept| kept.version.is_some())
    }

    /// Says whether it is new.
    fn want(&mut self, item: &Item, rank: u32) -> bool {
        let is_new = !self.items.contains_key(item);
        if is_new {
            self.items.insert(item.clone(), Kept::default());
            self.missing.insert(item.clone(), rank);
        }
        if let Some(known) = self.missing.get_mut(item) {
            *known = rank.min(*known);
        }
        is_new
    }

    pub fn unwatch(&mut self, item: &Item, watcher: EntityId, tick: u64) {
        let Some(kept) = self.items.get_mut(item) else { return };
        if kept.watchers.remove(&watcher) && kept.watchers.is_empty() {
            kept.left_at = tick;
            self.unwatched.insert(item.clone());
        }
    }

    /// Asks again for what a reload has changed. The old stays until the new has come.
    pub fn review(&mut self, geography: &Geography) {
        for (item, kept) in &self.items {
            if kept.asked.is_none() && kept.version != Some(geography.version_of(item)) {
                self.missing.entry(item.clone()).or_insert(
                    u32::from(!matches!(
                        item,
                        Item::Zone(_) | Item::Tile(TileKey { level: 0, .. })
                    )) << 20,
                );
            }
        }
    }
}

impl Game {
    /// The next item for the shell to make, from the content that the rules were last loaded with.
    pub fn poll_survey(&mut self) -> Option<Item> {
        let stock = &mut self.streaming.stock;
        if stock.unanswered >= ASKED_AT_ONCE {
            return None;
        }
        let item = stock.missing.iter().min_by_key(|(_, rank)| **rank)?.0.clone();
        stock.missing.remove(&item);
        stock.items.get_mut(&item)?.asked = Some(self.rules.geography.version_of(&item));
        stock.unanswered += 1;
        Some(item)
    }

    pub fn handle_survey(&mut self, item: Item, surveyed: Surveyed) {
        self.streaming.stock.answers.push_back((item, surveyed));
    }

    /// Whether anything that a player wants has yet to come, or anything unwanted to go.
    pub fn is_streaming(&self) -> bool {
        let Streaming { stock, watchers, zones, .. } = &self.streaming;
        let is_busy = stock.unanswered > 0
            || !stock.missing.is_empty()
            || watchers.holds_any()
            || zones.is_busy();
        self.rules.geography.is_streamed() && (is_busy || !self.residents.missing.is_empty())
    }

    /// How many tiles and zones it has or is waiting for.
    pub fn stock_len(&self) -> usize {
        self.streaming.stock.items.len()
    }

    pub(super) fn watch(&mut self, sim: &Sim, item: &Item, rank: u32, watcher: Option<EntityId>) {
        if self.streaming.stock.want(item, rank) {
            match item {
                Item::Tile(TileKey { level: 0, at }) => {
                    self.streaming.plots.add(*at, sim.config.berth.charter.is_none())
                }
                Item::Zone(_) => self.streaming.zones.has_changed = true,
                _ => {}
            }
        }
        if let Some(kept) = self.streaming.stock.items.get_mut(item) {
            kept.watchers.extend(watcher);
        }
    }

    pub(super) fn keep_for_others(&mut self, sim: &Sim, items: Vec<Item>) {
        for item in items {
            self.watch(sim, &item, 0, None);
            let Stock { items, unwatched, .. } = &mut self.streaming.stock;
            items.entry(item.clone()).or_default().leased_until =
                self.ticks + LEASE_S * sim.ticks_per_s();
            unwatched.insert(item);
        }
    }

    pub(super) fn take_in_surveys(&mut self, sim: &mut Sim) {
        while let Some((item, surveyed)) = self.streaming.stock.answers.pop_front() {
            let stock = &mut self.streaming.stock;
            stock.unanswered -= 1;
            let Some(kept) = stock.items.get_mut(&item) else { continue };
            kept.version = kept.asked.take();
            if kept.version != Some(self.rules.geography.version_of(&item)) {
                stock.missing.insert(item.clone(), 0);
            }
            let (notice, tile, structure) = match surveyed {
                Surveyed::Tile(files, tile) => {
                    (Some(Stream::Tile(files)), Some((files.key.at, tile)), None)
                }
                Surveyed::FarTile(files) => (Some(Stream::Tile(files)), None, None),
                Surveyed::Zone(file, structure) => (file.map(Stream::Zone), None, Some(structure)),
                Surveyed::StandIn(file) => (Some(Stream::Zone(file)), None, None),
                Surveyed::Nothing => (None, None, None),
            };
            let notice = notice.map(|it| ServerControl::Stream(it).encode());
            let notice = notice
                .map(|bytes| (Hash::of(&bytes).short(), bytes))
                .map(|(digest, bytes)| (bytes, digest));
            if std::mem::replace(&mut kept.notice, notice) != kept.notice
                && let Some((at, tile)) = tile
            {
                self.streaming.plots.set_tile(at, tile);
            }
            self.streaming.watchers.alert(&kept.watchers);
            if let Item::Zone(name) = &item {
                let old = std::mem::replace(&mut kept.structure, structure.clone());
                self.erect(sim, name, old, structure);
            }
        }
    }

    pub(super) fn drop_unwanted(&mut self, sim: &mut Sim) {
        let (Stock { items, unwatched, .. }, geography) =
            (&mut self.streaming.stock, &self.rules.geography);
        unwatched.retain(|item| items.get(item).is_some_and(|kept| kept.watchers.is_empty()));
        let is_due = |item: &Item| {
            // What a script has unloaded goes without the wait, though a player may be between two sims.
            let is_off = matches!(
                item,
                Item::Zone(name)
                    if !geography.zone(name).is_some_and(|it| self.books.switches.is_on(it))
            );
            let linger = if is_off { sim.ticks_per_s() / 4 } else { LINGER_S * sim.ticks_per_s() };
            let kept = &items[item];
            kept.asked.is_none() && self.ticks > (kept.left_at + linger).max(kept.leased_until)
        };
        for item in unwatched.extract_if(.., is_due).take(DROPS_PER_TICK).collect::<Vec<_>>() {
            self.streaming.stock.missing.remove(&item);
            let structure =
                self.streaming.stock.items.remove(&item).and_then(|kept| kept.structure);
            match item {
                Item::Tile(TileKey { level: 0, at }) => self.streaming.plots.remove(at),
                Item::Zone(name) => self.erect(sim, &name, structure, None),
                _ => {}
            }
        }
    }
}
