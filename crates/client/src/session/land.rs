//! The tiles and zones that the server has told of: what of them has to be fetched, and giving them to the motor.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rustc_hash::FxHashMap;
use throng_space::{Layer, Scene, Tile, Tiles, Vec3, tile::Pixel};
use throng_wire::{
    CellKey,
    content::{Assets, Blob, Bounds},
    streaming::{Sheet, Stream, TileKey},
    world::WorldInfo,
};

use super::{Loaded, Need, Session};

/// No wall of a zone that has yet to load comes nearer than this.
const MARGIN_M: f64 = 4.0;
/// A zone is no wider, so no message can cost more.
const WIDEST_M: f64 = 6000.0;
/// Ground and walls come before anything that is only drawn.
const DRAWN_RANK_M: f64 = 1e9;
const FORESIGHT_S: f64 = 3.0;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Tile(TileKey),
    Zone(String),
}

#[derive(Debug)]
struct Part {
    bounds: Bounds,
    /// What it collides with, and whether that has been asked for. Nothing if it is only drawn.
    need: Option<(Need, bool)>,
    /// The old stays until the new has loaded.
    loaded: Option<Loaded>,
    edits: FxHashMap<(Sheet, u32), u32>,
    /// What a client that draws would fetch as well.
    drawn: Vec<Blob>,
    is_stale: bool,
}

#[derive(Debug, Default)]
pub struct Land {
    parts: BTreeMap<Name, Part>,
    /// Those that the scene has yet to follow, and the layers that it has.
    changed: BTreeSet<Name>,
    layers: BTreeMap<String, Arc<Layer>>,
    /// Edits of objects that it has yet to follow. They are frequent, and leave the ground as it is.
    swaps: Vec<([i32; 2], u32, Pixel)>,
    assets: Arc<Assets>,
    has_needs: bool,
    draws: bool,
}

impl Land {
    pub fn take_in(&mut self, stream: Stream, world: &WorldInfo) {
        let (tile_m, samples) =
            world.land.as_ref().map_or((0.0, 0), |land| (land.tile_m, land.samples));
        match stream {
            Stream::Afresh(_) => self.parts.values_mut().for_each(|part| part.is_stale = true),
            Stream::Tile(files) => {
                let need = (files.key.level == 0).then_some(Need::Tile(files, samples));
                let drawn = [files.blend].into_iter().chain(need.is_none().then_some(files.height));
                self.set(Name::Tile(files.key), files.key.bounds(tile_m), need, drawn.collect());
            }
            Stream::Edits(edits) => {
                let name = Name::Tile(TileKey::near(edits.at));
                let pixels = edits.pixels().filter(|((sheet, index), _)| {
                    *sheet != Sheet::Blends && *index < u32::from(samples).pow(2)
                });
                let Some(part) = self.parts.get_mut(&name) else { return };
                for ((sheet, index), value) in pixels {
                    part.edits.insert((sheet, index), value as u32);
                    match sheet {
                        Sheet::Objects => self.swaps.push((edits.at, index, Pixel(value as u32))),
                        _ => _ = self.changed.insert(name.clone()),
                    }
                }
            }
            Stream::Zone(file) => {
                let (name, bounds, drawn) =
                    (Name::Zone(file.name.clone()), file.bounds, file.is_far.then_some(file.blob));
                self.assets = world.assets.clone();
                self.set(
                    name,
                    bounds,
                    (!file.is_far).then(|| Need::Zone(file, world.assets.clone())),
                    drawn.into_iter().collect(),
                );
            }
            Stream::DropTile(key) => self.remove(Name::Tile(key)),
            Stream::DropZone(name) => self.remove(Name::Zone(name)),
            Stream::Regions(_) => self
                .changed
                .extend(self.parts.extract_if(.., |_, part| part.is_stale).map(|(name, _)| name)),
            Stream::Unknown(_) => {}
        }
    }

    fn set(&mut self, name: Name, bounds: Bounds, need: Option<Need>, mut drawn: Vec<Blob>) {
        let (old_need, loaded) =
            self.parts.remove(&name).map(|old| (old.need, old.loaded)).unwrap_or_default();
        let need =
            need.map(|need| old_need.filter(|(old, _)| *old == need).unwrap_or((need, false)));
        drawn.retain(|_| self.draws);
        let loaded = loaded.filter(|_| need.is_some());
        self.parts.insert(
            name.clone(),
            Part { bounds, need, loaded, edits: FxHashMap::default(), drawn, is_stale: false },
        );
        self.changed.insert(name);
        self.has_needs = true;
    }

    fn remove(&mut self, name: Name) {
        self.parts.remove(&name);
        self.changed.insert(name);
    }

    /// A model that has been saved may have another collider, in a zone that is as it was.
    pub fn reload(&mut self, world: &WorldInfo) {
        if std::mem::replace(&mut self.assets, world.assets.clone()) != world.assets {
            for (need, is_asked) in self.parts.values_mut().flat_map(|part| &mut part.need) {
                if let Need::Zone(_, assets) = need {
                    (*assets, *is_asked, self.has_needs) = (world.assets.clone(), false, true);
                }
            }
        }
    }

    /// The most urgent for an avatar that is at one point and heading for another.
    pub fn poll_need(&mut self, way: [Vec3; 2]) -> Option<Need> {
        if !self.has_needs {
            return None;
        }
        let rank = |part: &Part| {
            let distance_m: f64 = way.iter().map(|at| part.bounds.distance_m([at.x, at.z])).sum();
            let is_solid = matches!(part.need, Some((_, false)));
            (is_solid || !part.drawn.is_empty())
                .then_some(distance_m + if is_solid { 0.0 } else { DRAWN_RANK_M })
        };
        let first = self
            .parts
            .values_mut()
            .filter_map(|part| Some((rank(part)?, part)))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        self.has_needs = first.is_some();
        let (_, part) = first?;
        match &mut part.need {
            Some((need, is_asked @ false)) => Some(need.clone()).inspect(|_| *is_asked = true),
            _ => part.drawn.pop().map(Need::Drawn),
        }
    }

    /// With nothing, it is asked for again.
    pub fn handle_loaded(&mut self, need: &Need, loaded: Option<Loaded>) {
        let name = match need {
            Need::Tile(files, _) => Name::Tile(files.key),
            Need::Zone(file, _) => Name::Zone(file.name.clone()),
            Need::Drawn(_) => return,
        };
        let Some(Part { need: Some((_, is_asked)), loaded: old, .. }) = self
            .parts
            .get_mut(&name)
            .filter(|part| part.need.as_ref().is_some_and(|(own, _)| own == need))
        else {
            return;
        };
        match loaded {
            Some(_) => (*old, _) = (loaded, self.changed.insert(name)),
            None => (*is_asked, self.has_needs) = (false, true),
        }
    }

    pub fn clear(&mut self) {
        *self = Land { draws: self.draws, ..Land::default() };
    }

    /// For a scene that has none of it.
    pub fn start_over(&mut self) {
        self.layers.clear();
        self.changed.extend(self.parts.keys().cloned());
    }

    /// Says whether the ground has changed.
    pub fn apply(&mut self, scene: &mut Scene) -> bool {
        let swaps = std::mem::take(&mut self.swaps);
        if !swaps.is_empty() {
            scene.change_tiles(|all| {
                for some in swaps.chunk_by(|a, b| a.0 == b.0) {
                    all.swap_objects(some[0].0, some.iter().map(|(_, index, it)| (*index, *it)));
                }
            });
        }
        let (mut tiles, mut has_zones) = (Vec::new(), false);
        for name in std::mem::take(&mut self.changed) {
            let part = self.parts.get(&name);
            match (name, part.and_then(|part| part.loaded.as_ref())) {
                (Name::Tile(TileKey { level: 0, at }), Some(Loaded::Tile(tile))) => {
                    tiles.push((at, part.map(|it| (tile, it))))
                }
                (Name::Tile(TileKey { level: 0, at }), _) => tiles
                    .extend(scene.terrain().tiles().and_then(|it| it.get(at)).map(|_| (at, None))),
                (Name::Tile(_), _) => {}
                (Name::Zone(name), loaded) => {
                    if let Some(old) = self.layers.remove(&name) {
                        scene.remove_layer(&old);
                    }
                    if let Some(Loaded::Zone(layer)) = loaded {
                        scene.add_layer(self.layers.entry(name).or_insert(layer.clone()));
                    }
                    has_zones = true;
                }
            }
        }
        if has_zones {
            let awaited = self
                .parts
                .values()
                .filter(|it| matches!(it.need, Some((Need::Zone(..), _))) && it.loaded.is_none());
            let is_sound = |Bounds([min_x, min_z, max_x, max_z]): &Bounds| {
                (max_x - min_x).max(max_z - min_z) <= WIDEST_M
            };
            scene.awaited = awaited
                .map(|it| it.bounds.grown(MARGIN_M))
                .filter(is_sound)
                .flat_map(|it| it.squares(CellKey::SIDE_M.into()))
                .collect();
        }
        let has_tiles = !tiles.is_empty();
        if has_tiles {
            scene.change_tiles(|all| tiles.into_iter().for_each(|(at, tile)| lay(all, at, tile)))
        }
        has_tiles
    }
}

impl Session {
    /// The next thing for the shell to load.
    pub fn poll_need(&mut self) -> Option<Need> {
        let body = self.predicted_body()?;
        self.land.poll_need([body.position, body.position + body.velocity * FORESIGHT_S])
    }

    /// With nothing, it could not be had and is asked for again.
    pub fn handle_loaded(&mut self, need: &Need, loaded: Option<Loaded>) {
        self.land.handle_loaded(need, loaded);
        if let Some(play) = &mut self.play {
            play.follow_land(&mut self.land);
        }
    }

    /// Whether it has all that its avatar could stand on or run into.
    pub fn is_ready(&self) -> bool {
        self.scene()
            .zip(self.predicted_body())
            .is_some_and(|(scene, body)| scene.is_ready(body.position))
    }

    /// How many tiles and zones it has been told to have.
    pub fn land_len(&self) -> usize {
        self.land.parts.len()
    }

    /// Has it fetch all that a viewer would of them.
    pub fn set_drawing(&mut self) {
        self.land.draws = true;
    }
}

/// Clients in one process share a tile until its ground is edited.
fn lay(all: &mut Tiles, at: [i32; 2], loaded: Option<(&Arc<Tile>, &Part)>) {
    let Some((tile, part)) = loaded else { return all.set(at, None) };
    let edits = |sheet| part.edits.iter().filter(move |(place, _)| place.0 == sheet);
    let mut tile = tile.clone();
    for ((sheet, index), value) in edits(Sheet::Heights) {
        Arc::make_mut(&mut tile).set(*sheet, *index, (*value).into());
    }
    all.set(at, Some(tile));
    all.swap_objects(at, edits(Sheet::Objects).map(|((_, index), it)| (*index, Pixel(*it))));
}
