//! Tells a player what to load and to drop, by the difference from what it was last told.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId,
    content::Hash,
    control::ServerControl,
    streaming::{NearRegion, Stream, TileKey},
};

use super::{Item, Streaming, plots::near_m, watchers::SPOT_M};
use crate::{Sim, game::Game};

/// A heavily edited tile takes many bytes, and a connection may have only so many waiting.
const BYTES_PER_S: u64 = 200_000;
/// A player is shown the regions that are this near, for the overlay.
const REGIONS_M: f64 = 1000.0;
const MAX_REGIONS: usize = 40;

/// It travels with the avatar, so that a new sim sends only what has changed.
#[derive(Default, Serialize, Deserialize)]
pub struct Told {
    has_begun: bool,
    /// Each with the digests of its files and of its edits.
    items: BTreeMap<Item, [u64; 2]>,
    regions: Option<u64>,
    quiet_until: u64,
}

impl Told {
    pub fn has(&self, item: &Item) -> bool {
        self.items.contains_key(item)
    }
}

/// The other form of a zone. A client has only one of the two.
fn twin(item: &Item) -> Option<Item> {
    match item {
        Item::Tile(_) => None,
        Item::Zone(name) => Some(Item::StandIn(name.clone())),
        Item::StandIn(name) => Some(Item::Zone(name.clone())),
    }
}

impl Streaming {
    /// The digests of its files and of its edits, once it has loaded and if clients have any use for it.
    pub(super) fn digests(&self, item: &Item) -> Option<[u64; 2]> {
        let (_, files) = self.stock.items.get(item)?.notice.as_ref()?;
        match item {
            Item::Tile(TileKey { level: 0, at }) => {
                self.plots.all.get(at).filter(|it| it.is_laid).map(|it| [*files, it.digest])
            }
            _ => Some([*files, 0]),
        }
    }

    fn is_pending(&self, item: &Item) -> bool {
        !self.stock.is_loaded(item)
            || (matches!(item, Item::Tile(_)) && self.digests(item).is_none())
    }

    /// What takes a client to an item as it is now, from these digests or from nothing.
    fn messages(&self, item: &Item, old: Option<[u64; 2]>, [files, _]: [u64; 2]) -> Vec<Vec<u8>> {
        let notice = self.stock.items[item].notice.iter().map(|(bytes, _)| bytes.clone());
        let Item::Tile(TileKey { level: 0, at }) = item else { return notice.collect() };
        let plot = &self.plots.all[at];
        match old
            .filter(|old| old[0] == files)
            .and_then(|[_, edits]| plot.changes_since(*at, edits))
        {
            Some(changes) => changes,
            None => notice.chain(plot.all_edits(*at)).collect(),
        }
    }
}

impl Game {
    /// For a new connection.
    pub(in crate::game) fn tell_afresh(&mut self, avatar: EntityId) {
        self.books.cards.entry(avatar).and_modify(|card| card.told = Told::default());
        self.streaming.watchers.alert([&avatar]);
    }

    /// Says whether that was a small matter, and is done. Every tree that is felled comes this way.
    pub(super) fn tell_edits(&mut self, sim: &mut Sim, avatar: EntityId, at: [i32; 2]) -> bool {
        let item = Item::Tile(TileKey::near(at));
        let told = self.books.cards.get_mut(&avatar).map(|it| &mut it.told);
        let had =
            told.filter(|it| it.quiet_until <= self.ticks).and_then(|it| it.items.get_mut(&item));
        let Some((had, new)) = had.zip(self.streaming.digests(&item)).filter(|(a, b)| a[0] == b[0])
        else {
            return false;
        };
        if *had != new {
            let plot = self.streaming.plots.all.get_mut(&at);
            let Some(change) = plot.and_then(|it| it.small_change_since(at, had[1])) else {
                return false;
            };
            sim.show(avatar, change);
        }
        *had = new;
        true
    }

    /// Says whether it has said all that it can for now.
    pub(super) fn tell(&mut self, sim: &mut Sim, avatar: EntityId, has_only_moved: bool) -> bool {
        let (streaming, watcher) = (&self.streaming, &self.streaming.watchers.all[&avatar]);
        let Some(Told { has_begun, items, regions, quiet_until }) =
            self.books.cards.get_mut(&avatar).map(|it| &mut it.told)
        else {
            return true;
        };
        if !*has_begun && !self.rules.geography.is_streamed() {
            return true;
        } else if self.ticks < *quiet_until {
            return false;
        }
        let say = |sim: &mut Sim, stream| sim.show(avatar, &ServerControl::Stream(stream).encode());
        if !std::mem::replace(has_begun, true) {
            say(sim, Stream::Afresh(true));
        }
        let (bytes_per_tick, mut bytes) = (BYTES_PER_S / sim.ticks_per_s(), 0);
        let tile_m = self.rules.geography.land.as_ref().map_or(0.0, |land| land.tile_m);
        let near_m = near_m(sim) + SPOT_M;
        for item in &watcher.wants {
            // The edits of a far tile come in their own time.
            let is_far = matches!(
                item,
                Item::Tile(key) if key.bounds(tile_m).distance_m(watcher.outlook.at()) > near_m
            );
            let old = items.get(item);
            if has_only_moved && is_far && old.is_some() {
                continue;
            }
            let Some(new) = streaming.digests(item).filter(|new| old != Some(new)) else {
                continue;
            };
            for message in streaming.messages(item, items.insert(item.clone(), new), new) {
                bytes += message.len() as u64;
                sim.show(avatar, &message);
            }
            twin(item).map(|twin| items.remove(&twin));
            if bytes > bytes_per_tick {
                *quiet_until = self.ticks + bytes / bytes_per_tick;
                return false;
            }
        }
        // A zone that is swapped for another stays until that has come.
        let awaits_zone =
            watcher.wants.iter().any(|it| !matches!(it, Item::Tile(_)) && streaming.is_pending(it));
        let is_wanted = |item: &Item| {
            let is_watched =
                streaming.stock.items.get(item).is_some_and(|it| it.watchers.contains(&avatar));
            (is_watched && (streaming.digests(item).is_some() || streaming.is_pending(item)))
                || (awaits_zone && twin(item).is_some())
        };
        for (item, _) in items.extract_if(.., |item, _| !is_wanted(item)) {
            match item {
                Item::Tile(key) => say(sim, Stream::DropTile(key)),
                Item::Zone(name) | Item::StandIn(name) => {
                    say(sim, Stream::DropZone(name.to_string()))
                }
            }
        }
        if regions.is_some() || !watcher.wants.iter().any(|it| streaming.is_pending(it)) {
            let mut near: Vec<_> =
                self.rules.geography.regions_near(watcher.outlook.at(), REGIONS_M).collect();
            near.sort_by(|a, b| a.1.total_cmp(&b.1));
            near.truncate(MAX_REGIONS);
            near.sort_by_key(|(region, _)| &region.name);
            let near = near.into_iter().map(|(region, outside_m)| NearRegion {
                region: region.clone(),
                is_loaded: outside_m <= 0.0,
            });
            let message = ServerControl::Stream(Stream::Regions(near.collect())).encode();
            let digest = Hash::of(&message).short();
            if regions.replace(digest) != Some(digest) {
                sim.show(avatar, &message);
            }
        }
        true
    }
}
