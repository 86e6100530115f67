//! The tiles of endless land that are loaded: their ground, and the objects that stand on it.

use std::{fmt, sync::Arc};

use rustc_hash::FxHashMap;
use throng_wire::{
    Vec3,
    content::{Bounds, LandInfo},
    floor_i32,
    look::Collider,
    motion::POSITION_STEPS_PER_M,
};

use crate::{
    Solid, Tile,
    objects::Objects,
    terrain::{locate, triangle},
    tile::{Pixel, STEPS_PER_M, offset_in_cell},
};

/// The height that a tile's sample, by column and row, has if the tile is made now.
#[derive(Clone)]
pub struct Relief(pub Arc<dyn Fn([i32; 2], [usize; 2]) -> i32 + Send + Sync>);

impl fmt::Debug for Relief {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Relief")
    }
}

impl PartialEq for Relief {
    fn eq(&self, other: &Relief) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A tree, a rock or the like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Object {
    pub tile: [i32; 2],
    pub index: u32,
    pub pixel: Pixel,
    pub at: Vec3,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tiles {
    info: Arc<LandInfo>,
    spacing_m: f64,
    colliders: Arc<FxHashMap<u16, Collider>>,
    /// No object's collider reaches farther from its middle.
    widest_m: f64,
    loaded: FxHashMap<[i32; 2], Laid>,
    /// Stands in where no tile is loaded. Without it the ground there is at zero.
    relief: Option<Relief>,
}

#[derive(Clone, Debug, PartialEq)]
struct Laid {
    tile: Arc<Tile>,
    steepest_rise: u32,
    objects: Objects,
}

impl Tiles {
    pub fn new(info: Arc<LandInfo>, relief: Option<Relief>) -> Tiles {
        let colliders = info.objects.iter().filter_map(|(kind, it)| Some((*kind, it.collider?)));
        let colliders: FxHashMap<_, _> = colliders.collect();
        let widths = colliders.values().map(|collider| collider.size.level_length() / 2.0);
        Tiles {
            spacing_m: info.tile_m / f64::from(info.samples.max(2) - 1),
            widest_m: widths.fold(0.0, f64::max),
            info,
            colliders: colliders.into(),
            loaded: FxHashMap::default(),
            relief,
        }
    }

    /// The same tiles, after a reload.
    pub fn under(&self, new: &Tiles) -> Tiles {
        Tiles { loaded: self.loaded.clone(), ..new.clone() }
    }

    pub fn info(&self) -> &Arc<LandInfo> {
        &self.info
    }

    pub fn spacing_m(&self) -> f64 {
        self.spacing_m
    }

    pub fn widest_m(&self) -> f64 {
        self.widest_m
    }

    pub fn get(&self, at: [i32; 2]) -> Option<&Arc<Tile>> {
        self.loaded.get(&at).map(|it| &it.tile)
    }

    /// In no order.
    pub fn all(&self) -> impl Iterator<Item = ([i32; 2], &Arc<Tile>, &Objects)> {
        self.loaded.iter().map(|(at, it)| (*at, &it.tile, &it.objects))
    }

    pub fn count(&self) -> usize {
        self.loaded.len()
    }

    /// One of another size counts as none.
    pub fn set(&mut self, at: [i32; 2], tile: Option<Arc<Tile>>) {
        let samples = usize::from(self.info.samples);
        match tile.filter(|tile| samples >= 2 && tile.heights.len() == samples * samples) {
            Some(tile) => {
                let (steepest_rise, objects) = (tile.steepest_rise(), Objects::of(&tile));
                self.loaded.insert(at, Laid { tile, steepest_rise, objects })
            }
            None => self.loaded.remove(&at),
        };
    }

    /// Changes objects until the tile is set again. The tile itself stays as it is, and shared.
    pub fn swap_objects(&mut self, at: [i32; 2], pixels: impl IntoIterator<Item = (u32, Pixel)>) {
        if let Some(laid) = self.loaded.get_mut(&at) {
            laid.objects.swap(pixels);
        }
    }

    pub fn set_objects(&mut self, at: [i32; 2], objects: Objects) {
        self.loaded.entry(at).and_modify(|it| it.objects = objects);
    }

    /// Whether there is something to run into in a pixel, either now or after it is given a value.
    pub fn is_solid_or_will_be(&self, at: [i32; 2], index: u32, new: Pixel) -> bool {
        let old = self.loaded.get(&at).map(|it| it.objects.get(index));
        old.into_iter().chain([new]).any(|it| self.colliders.contains_key(&it.kind()))
    }

    /// The tile that a point is in.
    #[inline]
    pub fn containing(&self, x: f64, z: f64) -> [i32; 2] {
        [x, z].map(|metres| floor_i32(metres / self.info.tile_m))
    }

    #[inline]
    pub fn cover(&self, bounds: Bounds) -> bool {
        bounds.squares(self.info.tile_m).all(|at| self.loaded.contains_key(&at))
    }

    pub(crate) fn steepest(&self) -> f64 {
        let rise = self.loaded.values().map(|it| it.steepest_rise).max();
        rise.map_or(1.0, |rise| 1.5 * f64::from(rise) / STEPS_PER_M / self.spacing_m)
    }

    pub fn height_m(&self, x: f64, z: f64) -> f64 {
        self.surface(x, z).0
    }

    /// The height, and the rise over run along x and z.
    pub(crate) fn surface(&self, x: f64, z: f64) -> (f64, [f64; 2]) {
        let (at, samples) = (self.containing(x, z), u32::from(self.info.samples.max(2)));
        let [(column, u), (row, v)] = [(x, at[0]), (z, at[1])].map(|(metres, tile)| {
            locate(metres - f64::from(tile) * self.info.tile_m, self.spacing_m, samples)
        });
        let (height, rise) = match (self.get(at), &self.relief) {
            (Some(tile), _) => triangle(u, v, |dx, dz| {
                tile.heights[(row + dz) * tile.samples + column + dx].into()
            }),
            (None, Some(Relief(planned))) => {
                triangle(u, v, |dx, dz| planned(at, [column + dx, row + dz]).into())
            }
            (None, None) => (0.0, [0.0; 2]),
        };
        (height / STEPS_PER_M, rise.map(|rise| rise / STEPS_PER_M / self.spacing_m))
    }

    /// The tile and the pixel whose object is nearest to a point, give or take its offset.
    pub fn object_cell(&self, x: f64, z: f64) -> ([i32; 2], u32) {
        let at = self.containing(x, z);
        let [column, row] = [(x, at[0]), (z, at[1])].map(|(metres, tile)| self.cell(metres, tile));
        (at, row * u32::from(self.info.samples) + column)
    }

    #[inline]
    fn cell(&self, metres: f64, tile: i32) -> u32 {
        let (tile_m, samples) = (self.info.tile_m, f64::from(self.info.samples));
        ((metres - f64::from(tile) * tile_m) / (tile_m / samples)).clamp(0.0, samples - 1.0) as u32
    }

    /// Where a pixel's object stands. It is on the grid of a motion, as an entity in its place would be.
    pub fn spot(&self, tile: [i32; 2], index: u32) -> Vec3 {
        let (tile_m, samples) = (self.info.tile_m, u32::from(self.info.samples));
        let (cell, offset) = ([index % samples, index / samples], offset_in_cell(tile, index));
        let [x, z] = [0, 1].map(|axis| {
            let within_m = (f64::from(cell[axis]) + offset[axis]) * (tile_m / f64::from(samples));
            let metres = f64::from(tile[axis]) * tile_m + within_m;
            (metres * POSITION_STEPS_PER_M + 0.5).floor() / POSITION_STEPS_PER_M
        });
        Vec3::new(x, self.surface(x, z).0, z)
    }

    /// Those of the `wanted` kinds in the cells that some bounds reach into, by tile and then by pixel.
    #[inline]
    pub fn objects(
        &self,
        bounds: Bounds,
        wanted: impl Fn(u16) -> bool + Copy,
    ) -> impl Iterator<Item = Object> {
        let tiles =
            bounds.squares(self.info.tile_m).filter_map(|at| Some((at, self.loaded.get(&at)?)));
        tiles.flat_map(move |(at, laid)| {
            let cells = [0, 1, 2, 3].map(|it| self.cell(bounds.0[it], at[it % 2]));
            let found = laid.objects.within(laid.tile.samples as u32, cells);
            found.filter(move |(_, pixel)| wanted(pixel.kind())).map(move |(index, pixel)| Object {
                tile: at,
                index,
                pixel,
                at: self.spot(at, index),
            })
        })
    }

    /// Those within a radius, of the kind of a name if one is given, nearest first.
    pub fn objects_near(&self, at: Vec3, radius_m: f64, name: Option<&str>) -> Vec<(&str, Object)> {
        let name_of = |kind: u16| Some(self.info.objects.get(&kind)?.name.as_str());
        let is_wanted = |kind| name_of(kind).is_some_and(|its| name.is_none_or(|name| name == its));
        let distance_m = |object: &Object| (object.at - at).level_length();
        let all = self.objects(Bounds::around(at.x, at.z, radius_m), is_wanted);
        let mut found: Vec<_> = all.filter(|it| distance_m(it) <= radius_m).collect();
        found.sort_by(|a, b| distance_m(a).total_cmp(&distance_m(b)));
        found.into_iter().filter_map(|it| Some((name_of(it.pixel.kind())?, it))).collect()
    }

    /// The objects' colliders that may reach into some bounds.
    #[inline]
    pub fn solids(&self, bounds: Bounds) -> impl Iterator<Item = Solid> {
        let objects =
            self.objects(bounds.grown(self.widest_m), |it| self.colliders.contains_key(&it));
        objects.map(|it| Solid::new(self.colliders[&it.pixel.kind()], it.at, it.pixel.yaw()))
    }
}
