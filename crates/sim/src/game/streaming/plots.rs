//! Plots: the tiles that a sim has, each with the edits that lie over it.
//!
//! The store has a record for each edited pixel, so sims that edit one tile at once lose nothing.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use throng_space::Tile;
use throng_wire::{
    content::Bounds,
    control::ServerControl,
    saved::{Key, Record, Table, tile_number},
    streaming::{Edits, Sheet, Stream, TileKey},
};

use super::{Item, News, Place};
use crate::{Sim, game::Game};

/// A player who is further behind than this many ticks' edits is sent them all again.
const REMEMBERED_CHANGES: usize = 8;
const PIXELS_PER_MESSAGE: usize = 4096;
/// Up to this many edits of a tile in a tick each disturb only what is around them.
const SCATTERED_EDITS: usize = 16;

type Pixels = BTreeMap<Place, i64>;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Plot {
    /// With its edits.
    #[serde(with = "throng_wire::snapshot::shared")]
    pub tile: Option<Arc<Tile>>,
    edits: Pixels,
    /// Of the edits that the terrain has, whatever their order.
    pub digest: u64,
    /// The last changes, each with the digest before it.
    history: VecDeque<(u64, Vec<Vec<u8>>)>,
    /// Edits that the terrain has yet to be given, each with the value that it replaced.
    fresh: BTreeMap<Place, Option<i64>>,
    /// Its edits have been read from the store, and the terrain has this tile.
    is_read: bool,
    pub is_laid: bool,
    is_replaced: bool,
    /// Another sim has saved these, and these are being read.
    stale: BTreeSet<Place>,
    reading: Option<Vec<Key>>,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Plots {
    pub all: BTreeMap<[i32; 2], Plot>,
    /// Those whose edits are all to be read, and some of them.
    unread: BTreeSet<[i32; 2]>,
    outdated: BTreeSet<[i32; 2]>,
    changed: BTreeSet<[i32; 2]>,
    /// On this tick.
    written: BTreeMap<[i32; 2], Pixels>,
    /// An instance saves nothing, so this has the edits of the tiles that it has dropped.
    shelved: BTreeMap<[i32; 2], Pixels>,
    is_saved: bool,
}

fn key_of([x, z]: [i32; 2], (sheet, index): Place) -> Key {
    format!("{x} {z} {} {index}", sheet as u8).into()
}

fn pixel_of(record: &Record) -> Option<(Place, i64)> {
    let mut words = record.key.name().rsplit(' ').map(str::parse::<u32>);
    let (index, sheet) = (words.next()?.ok()?, words.next()?.ok()?);
    Some(((*Sheet::ALL.get(sheet as usize)?, index), record.read().ok()?))
}

fn digest_of((sheet, index): Place, value: i64) -> u64 {
    fastrand::Rng::with_seed(
        (sheet as u64) << 62 ^ u64::from(index) << 36 ^ value as u64 & ((1 << 36) - 1),
    )
    .u64(..)
}

fn messages(at: [i32; 2], pixels: impl Iterator<Item = (Place, i64)>) -> Vec<Vec<u8>> {
    let encode = |some: &[(Place, i64)]| {
        ServerControl::Stream(Stream::Edits(Edits::new(at, some.iter().copied()))).encode()
    };
    pixels.collect::<Vec<_>>().chunks(PIXELS_PER_MESSAGE).map(encode).collect()
}

impl Plot {
    fn set(&mut self, place: Place, value: i64) {
        let old = self.edits.insert(place, value);
        if old != Some(value) {
            self.fresh.entry(place).or_insert(old);
            self.tile.iter_mut().for_each(|tile| Arc::make_mut(tile).set(place.0, place.1, value));
        }
    }

    /// What brings a client up to date from the edits of some digest, if that is known.
    pub fn changes_since(&self, digest: u64) -> Option<impl Iterator<Item = &Vec<u8>> + Clone> {
        let first = self.history.iter().rposition(|(before, _)| *before == digest)?;
        Some(self.history.range(first..).flat_map(|(_, messages)| messages))
    }

    pub fn all_edits(&self, at: [i32; 2]) -> Vec<Vec<u8>> {
        let laid = |(place, value): (&Place, &i64)| {
            Some((*place, self.fresh.get(place).copied().unwrap_or(Some(*value))?))
        };
        messages(at, self.edits.iter().filter_map(laid))
    }

    /// Takes up its fresh edits, and gives the parts of the tile that they are in.
    fn settle(&mut self, at: [i32; 2], whole: Bounds, samples: u32) -> Vec<Bounds> {
        let (fresh, before) = (std::mem::take(&mut self.fresh), self.digest);
        for (place, old) in &fresh {
            self.digest ^=
                old.map_or(0, |old| digest_of(*place, old)) ^ digest_of(*place, self.edits[place]);
        }
        if !std::mem::replace(&mut self.is_laid, true) | std::mem::take(&mut self.is_replaced) {
            self.history.clear();
            return vec![whole];
        }
        if self.history.len() == REMEMBERED_CHANGES {
            self.history.pop_front();
        }
        self.history.push_back((
            before,
            messages(at, fresh.keys().map(|place| (*place, self.edits[place]))),
        ));
        let spacing_m = (whole.0[2] - whole.0[0]) / f64::from(samples - 1);
        let around = |(_, index): &Place| {
            let [x, z] = [(0, index % samples), (1, index / samples)]
                .map(|(axis, it)| whole.0[axis] + f64::from(it) * spacing_m);
            Bounds::around(x, z, spacing_m)
        };
        let parts = fresh.keys().filter(|(sheet, _)| *sheet != Sheet::Blends).map(around);
        match fresh.len() <= SCATTERED_EDITS {
            true => parts.collect(),
            false => parts.reduce(Bounds::with).into_iter().collect(),
        }
    }
}

impl Plots {
    pub fn add(&mut self, at: [i32; 2], is_saved: bool) {
        self.is_saved = is_saved;
        self.all.insert(at, Plot { is_read: !is_saved, ..Plot::default() });
        self.unread.extend(is_saved.then_some(at));
        self.shelved.remove(&at).into_iter().for_each(|pixels| self.take_in(at, pixels));
    }

    pub fn remove(&mut self, at: [i32; 2]) {
        let edits = self.all.remove(&at).map(|plot| plot.edits);
        self.shelved.extend(edits.filter(|it| !self.is_saved && !it.is_empty()).map(|it| (at, it)));
        self.unread.remove(&at);
        self.changed.insert(at);
    }

    pub fn set_tile(&mut self, at: [i32; 2], mut tile: Arc<Tile>) {
        let Some(plot) = self.all.get_mut(&at) else { return };
        plot.edits.iter().for_each(|((sheet, index), value)| {
            Arc::make_mut(&mut tile).set(*sheet, *index, *value)
        });
        (plot.tile, plot.is_replaced) = (Some(tile), true);
        self.changed.insert(at);
    }

    pub fn take_in(&mut self, at: [i32; 2], pixels: impl IntoIterator<Item = (Place, i64)>) {
        if let Some(plot) = self.all.get_mut(&at) {
            pixels.into_iter().for_each(|(place, value)| plot.set(place, value));
            self.changed.extend((!plot.fresh.is_empty()).then_some(at));
        }
    }

    pub fn outdate(&mut self, at: [i32; 2], places: BTreeSet<Place>) {
        if let Some(plot) = self.all.get_mut(&at) {
            plot.stale.extend(places);
            self.outdated.insert(at);
        }
    }

    pub fn doubt(&mut self) {
        self.unread.extend(self.all.keys().filter(|_| self.is_saved));
    }
}

impl Game {
    pub(super) fn write_pixel(&mut self, sim: &Sim, at: [i32; 2], place: Place, value: i64) {
        let plots = &mut self.streaming.plots;
        plots.take_in(at, [(place, value)]);
        if sim.config.berth.charter.is_none() {
            self.books
                .journal
                .put(Table::Edits, Record::new(key_of(at, place), tile_number(at), 0, &value));
            sim.border.is_shared.then(|| plots.written.entry(at).or_default().insert(place, value));
        } else if !plots.all.contains_key(&at) {
            plots.shelved.entry(at).or_default().insert(place, value);
        }
    }

    pub(super) fn spread_edits(&mut self, sim: &mut Sim) {
        for (at, pixels) in std::mem::take(&mut self.streaming.plots.written) {
            let saved = News::EditsSaved(at, pixels.keys().copied().collect());
            self.spread(sim, News::Edited(at, pixels.into_iter().collect()), Some(saved));
        }
    }

    pub(super) fn read_edits(&mut self) {
        let (Plots { all, unread, outdated, changed, .. }, journal) =
            (&mut self.streaming.plots, &mut self.books.journal);
        let mut take_in = |at: [i32; 2], plot: &mut Plot, records: Vec<Record>| {
            records.iter().filter_map(pixel_of).for_each(|(place, value)| plot.set(place, value));
            changed.extend((!plot.fresh.is_empty() || !plot.is_laid).then_some(at));
        };
        unread.retain(|at| {
            let found = journal.groups(Table::Edits, vec![tile_number(*at)]);
            journal.end_try(found.is_err());
            let (Ok(records), Some(plot)) = (found, all.get_mut(at)) else { return true };
            plot.is_read = true;
            take_in(*at, plot, records);
            false
        });
        // What is outdated while it is being read is read once more.
        outdated.retain(|at| {
            let Some(plot) = all.get_mut(at) else { return false };
            if unread.contains(at) {
                return true;
            }
            let keys = plot.reading.get_or_insert_with(|| {
                std::mem::take(&mut plot.stale).into_iter().map(|it| key_of(*at, it)).collect()
            });
            let found = journal.get_all(Table::Edits, keys.clone());
            journal.end_try(found.is_err());
            let Ok(records) = found else { return true };
            plot.reading = None;
            take_in(*at, plot, records);
            !plot.stale.is_empty()
        });
    }

    /// Gives the terrain all that has come, gone or been edited since the last tick, at one go.
    pub(super) fn lay_tiles(&mut self, sim: &mut Sim) {
        self.take_in_surveys(sim);
        let Some(land) = sim.config.terrain.tiles().map(|tiles| tiles.info().clone()) else {
            return;
        };
        let (mut tiles, mut bounds) = (Vec::new(), Vec::new());
        for at in std::mem::take(&mut self.streaming.plots.changed) {
            match self.streaming.plots.all.get_mut(&at).filter(|it| it.is_read && it.tile.is_some())
            {
                Some(plot) => {
                    let is_edit = plot.is_laid && !plot.is_replaced;
                    bounds.extend(plot.settle(
                        at,
                        Bounds::of_square(at, land.tile_m),
                        land.samples.into(),
                    ));
                    tiles.push((at, plot.tile.clone()));
                    let kept = self.streaming.stock.items.get(&Item::Tile(TileKey::near(at)));
                    kept.inspect(|kept| match is_edit {
                        true => self.streaming.watchers.alert_to_edits(&kept.watchers, at),
                        false => self.streaming.watchers.alert(&kept.watchers),
                    });
                }
                None => tiles.push((at, None)),
            }
        }
        if !tiles.is_empty() {
            sim.change_tiles(&bounds, |all| {
                tiles.into_iter().for_each(|(at, tile)| all.set(at, tile))
            });
        }
    }
}
