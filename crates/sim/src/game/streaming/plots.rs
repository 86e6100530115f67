//! Plots: the tiles that a sim has, each with the edits that lie over it.
//!
//! The store has a record for each edited pixel, so sims that edit one tile at once lose nothing.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use throng_space::{Tile, Tiles, tile::Pixel};
use throng_wire::{
    content::Bounds,
    saved::{Key, Record, Table, tile_number},
    streaming::{Sheet, TileKey},
};

use super::{
    Item, News, Place, Streaming,
    plot::{Pixels, Plot},
};
use crate::{Sim, game::Game, ground::Disturbed};

/// Up to this many edits of a tile in a tick each disturb only what is around them.
const SCATTERED_EDITS: usize = 16;
/// Whoever is farther than this out of sight of an edit hears of it later, with the tile's others.
/// Told one by one, a crowd's edits cost more than all else that it is sent.
const NEAR_SIGHT_M: f64 = 16.0;
const FAR_DELAY_S: u64 = 4;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Plots {
    pub all: BTreeMap<[i32; 2], Plot>,
    /// Those whose edits are all to be read, and some of them.
    unread: BTreeSet<[i32; 2]>,
    outdated: BTreeSet<[i32; 2]>,
    changed: BTreeSet<[i32; 2]>,
    /// Those whose far watchers are to be told of their edits, each with when.
    behind: VecDeque<(u64, [i32; 2])>,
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

pub fn near_m(sim: &Sim) -> f64 {
    f64::from(sim.config.view_m) + NEAR_SIGHT_M
}

/// The parts of a tile that some of its pixels are in.
fn parts_of(tiles: &Tiles, at: [i32; 2], indices: impl Iterator<Item = u32>) -> Vec<Bounds> {
    let (whole, samples) = (Bounds::of_square(at, tiles.info().tile_m), tiles.info().samples);
    let around = |index: u32| {
        let [x, z] = [(0, index % u32::from(samples)), (1, index / u32::from(samples))]
            .map(|(axis, it)| whole.0[axis] + f64::from(it) * tiles.spacing_m());
        Bounds::around(x, z, tiles.spacing_m())
    };
    let parts: Vec<_> = indices.map(around).collect();
    match parts.len() <= SCATTERED_EDITS {
        true => parts,
        false => parts.into_iter().reduce(Bounds::with).into_iter().collect(),
    }
}

/// What the terrain is to have in one place.
struct Laying {
    at: [i32; 2],
    /// Nothing if only objects have changed.
    tile: Option<Option<Arc<Tile>>>,
    objects: Vec<(u32, Pixel)>,
}

impl Plots {
    pub fn add(&mut self, at: [i32; 2], is_saved: bool) {
        self.is_saved = is_saved;
        self.all.insert(at, Plot::new(!is_saved));
        self.unread.extend(is_saved.then_some(at));
        if let Some(pixels) = self.shelved.remove(&at) {
            self.take_in(at, pixels);
        }
    }

    pub fn remove(&mut self, at: [i32; 2]) {
        let edits = self.all.remove(&at).map(|plot| plot.edits);
        self.shelved.extend(edits.filter(|it| !self.is_saved && !it.is_empty()).map(|it| (at, it)));
        self.unread.remove(&at);
        self.changed.insert(at);
    }

    pub fn set_tile(&mut self, at: [i32; 2], tile: Arc<Tile>) {
        let Some(plot) = self.all.get_mut(&at) else { return };
        plot.set_tile(tile);
        self.changed.insert(at);
    }

    pub fn take_in(&mut self, at: [i32; 2], pixels: impl IntoIterator<Item = (Place, i64)>) {
        if let Some(plot) = self.all.get_mut(&at) {
            for (place, value) in pixels {
                plot.set(place, value);
            }
            self.changed.extend(plot.has_fresh_edits().then_some(at));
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
            if sim.border.is_shared {
                plots.written.entry(at).or_default().insert(place, value);
            }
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
            changed.extend((plot.has_fresh_edits() || !plot.is_laid).then_some(at));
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
        let terrain = sim.config.terrain.clone();
        let Some(tiles) = terrain.tiles() else { return };
        let (changed, mut disturbed) =
            (std::mem::take(&mut self.streaming.plots.changed), Disturbed::default());
        let layings: Vec<_> = changed
            .into_iter()
            .map(|at| self.settle_plot(sim, (tiles, at), &mut disturbed))
            .collect();
        if !layings.is_empty() {
            sim.change_tiles(&disturbed, |all| {
                for Laying { at, tile, objects } in layings {
                    if let Some(tile) = tile {
                        all.set(at, tile);
                    }
                    all.swap_objects(at, objects);
                }
            });
        }
        let Streaming { plots, stock, watchers, .. } = &mut self.streaming;
        while let Some((_, at)) = plots.behind.pop_front_if(|(due, _)| *due <= self.ticks) {
            plots.all.get_mut(&at).into_iter().for_each(Plot::catch_up);
            let kept = stock.items.get(&Item::Tile(TileKey::near(at)));
            if let Some(kept) = kept {
                watchers.alert_to_edits(&kept.watchers, at, |_| true);
            }
        }
    }

    fn settle_plot(
        &mut self,
        sim: &Sim,
        (tiles, at): (&Tiles, [i32; 2]),
        disturbed: &mut Disturbed,
    ) -> Laying {
        let Streaming { plots, stock, watchers, .. } = &mut self.streaming;
        let Some(plot) = plots.all.get_mut(&at).filter(|it| it.is_read && it.tile.is_some()) else {
            return Laying { at, tile: Some(None), objects: Vec::new() };
        };
        let kept = stock.items.get(&Item::Tile(TileKey::near(at)));
        let (places, whole) = (plot.settle(), |plot: &Plot| Laying {
            at,
            tile: Some(plot.tile.clone()),
            objects: plot.objects(plot.edits.keys()),
        });
        let Some(places) = places else {
            disturbed.tiles.push(Bounds::of_square(at, tiles.info().tile_m));
            if let Some(kept) = kept {
                watchers.alert(&kept.watchers);
            }
            return whole(plot);
        };
        let (objects, parts) =
            (plot.objects(&places), parts_of(tiles, at, places.iter().map(|it| it.1)));
        let solid =
            objects.iter().filter(|(index, new)| tiles.is_solid_or_will_be(at, *index, *new));
        let heights = places.iter().filter(|it| it.0 == Sheet::Heights);
        disturbed.edits.extend(parts_of(
            tiles,
            at,
            heights.map(|it| it.1).chain(solid.map(|it| it.0)),
        ));

        let near_m = near_m(sim);
        let is_near = |spot| parts.iter().any(|part| part.distance_m(spot) <= near_m);
        if let Some(kept) = kept {
            watchers.alert_to_edits(&kept.watchers, at, is_near);
        }
        let due = self.ticks + FAR_DELAY_S * sim.ticks_per_s();
        plots.behind.extend(plot.has_just_fallen_behind().then_some((due, at)));
        match places.iter().all(|it| it.0 == Sheet::Objects) {
            true => Laying { at, tile: None, objects },
            false => whole(plot),
        }
    }
}
