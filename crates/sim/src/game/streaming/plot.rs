//! A plot: one tile that a sim has, the edits that lie over it, and what players have yet to hear of those.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use rustc_hash::FxHashMap;
use throng_space::{Tile, tile::Pixel};
use throng_wire::{
    control::ServerControl,
    saved::Key,
    streaming::{Edits, Sheet, Stream},
};

use super::Place;

const PIXELS_PER_MESSAGE: usize = 4096;
/// A change of no more pixels is sent without a look at the rest of what a player has.
const FEW_PIXELS: usize = 64;

pub type Pixels = BTreeMap<Place, i64>;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Plot {
    /// With the edits of its ground. Those of objects are frequent, and would each copy it.
    #[serde(with = "throng_wire::snapshot::shared")]
    pub tile: Option<Arc<Tile>>,
    pub edits: Pixels,
    /// Of the edits that the terrain has, whatever their order.
    pub digest: u64,
    pub heights_digest: u64,
    /// Where it changed lately, each time with the digest before.
    history: VecDeque<(u64, Vec<Place>)>,
    /// How much of that came before its far watchers were last told.
    told_len: usize,
    #[serde(skip)]
    small_changes: FxHashMap<u64, Option<Vec<u8>>>,
    /// Edits that the terrain has yet to be given, each with the value that it replaced.
    fresh: BTreeMap<Place, Option<i64>>,
    /// Its edits have been read from the store, and the terrain has this tile.
    pub is_read: bool,
    pub is_laid: bool,
    is_replaced: bool,
    /// Another sim has saved these, and these are being read.
    pub stale: BTreeSet<Place>,
    pub reading: Option<Vec<Key>>,
}

fn digest_of((sheet, index): Place, value: i64) -> u64 {
    fastrand::Rng::with_seed(
        (sheet as u64) << 62 ^ u64::from(index) << 36 ^ value as u64 & ((1 << 36) - 1),
    )
    .u64(..)
}

fn edit_ground(tile: &mut Arc<Tile>, (sheet, index): Place, value: i64) {
    if sheet != Sheet::Objects {
        Arc::make_mut(tile).set(sheet, index, value);
    }
}

impl Plot {
    pub fn new(is_read: bool) -> Plot {
        Plot { is_read, ..Plot::default() }
    }

    pub fn get(&self, place: Place) -> Option<i64> {
        let unedited = self.tile.as_ref()?.get(place.0, place.1)?;
        Some(self.edits.get(&place).copied().unwrap_or(unedited))
    }

    pub fn set(&mut self, place: Place, value: i64) {
        let old = self.edits.insert(place, value);
        if old != Some(value) {
            self.fresh.entry(place).or_insert(old);
            if let Some(tile) = &mut self.tile {
                edit_ground(tile, place, value);
            }
        }
    }

    pub fn set_tile(&mut self, mut tile: Arc<Tile>) {
        for (place, value) in &self.edits {
            edit_ground(&mut tile, *place, *value);
        }
        (self.tile, self.is_replaced) = (Some(tile), true);
    }

    pub fn has_fresh_edits(&self) -> bool {
        !self.fresh.is_empty()
    }

    /// The edited objects among some places.
    pub fn objects<'a>(&self, places: impl IntoIterator<Item = &'a Place>) -> Vec<(u32, Pixel)> {
        let count = self.tile.as_ref().map_or(0, |tile| tile.heights.len() as u32);
        let objects = places.into_iter().filter(|it| it.0 == Sheet::Objects && it.1 < count);
        objects.map(|place| (place.1, Pixel(self.edits[place] as u32))).collect()
    }

    /// Takes up its fresh edits, and gives their places unless the whole tile is new.
    pub fn settle(&mut self) -> Option<Vec<Place>> {
        let (fresh, before) = (std::mem::take(&mut self.fresh), self.digest);
        for (place, old) in &fresh {
            let change =
                old.map_or(0, |old| digest_of(*place, old)) ^ digest_of(*place, self.edits[place]);
            self.digest ^= change;
            self.heights_digest ^= if place.0 == Sheet::Heights { change } else { 0 };
        }
        self.small_changes.clear();
        if !std::mem::replace(&mut self.is_laid, true) | std::mem::take(&mut self.is_replaced) {
            (self.history, self.told_len) = (VecDeque::new(), 0);
            return None;
        }
        let places: Vec<_> = fresh.into_keys().collect();
        self.history.push_back((before, places.clone()));
        Some(places)
    }

    /// Whether its last change is the first that far watchers have not been told of.
    pub fn has_just_fallen_behind(&self) -> bool {
        self.history.len() == self.told_len + 1
    }

    /// All its watchers are about to be told. One who missed the last time too is sent all edits again.
    pub fn catch_up(&mut self) {
        self.history.drain(..self.told_len);
        self.told_len = self.history.len();
        self.small_changes = FxHashMap::default();
    }

    fn places_since(&self, digest: u64) -> Option<BTreeSet<&Place>> {
        let first = self.history.iter().rposition(|(before, _)| *before == digest)?;
        Some(self.history.range(first..).flat_map(|(_, places)| places).collect())
    }

    /// What brings a client up to date from the edits of some digest, if that is known.
    pub fn changes_since(&self, at: [i32; 2], digest: u64) -> Option<Vec<Vec<u8>>> {
        Some(self.messages(at, self.places_since(digest)?))
    }

    /// The same if it is little, encoded once for all who have that digest.
    pub fn small_change_since(&mut self, at: [i32; 2], digest: u64) -> Option<&[u8]> {
        if !self.small_changes.contains_key(&digest) {
            let places = self.places_since(digest).filter(|it| it.len() <= FEW_PIXELS);
            self.small_changes.insert(digest, places.and_then(|it| self.messages(at, it).pop()));
        }
        self.small_changes[&digest].as_deref()
    }

    pub fn all_edits(&self, at: [i32; 2]) -> Vec<Vec<u8>> {
        self.messages(at, self.edits.keys())
    }

    fn messages<'a>(
        &self,
        at: [i32; 2],
        places: impl IntoIterator<Item = &'a Place>,
    ) -> Vec<Vec<u8>> {
        let laid = |place: &Place| {
            Some((*place, self.fresh.get(place).copied().unwrap_or(Some(self.edits[place]))?))
        };
        let encode = |some: &[(Place, i64)]| {
            ServerControl::Stream(Stream::Edits(Edits::new(at, some.iter().copied()))).encode()
        };
        let pixels: Vec<_> = places.into_iter().filter_map(laid).collect();
        pixels.chunks(PIXELS_PER_MESSAGE).map(encode).collect()
    }
}
