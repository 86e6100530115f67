//! Endless land. Before anything is stored, each of its samples follows from the seed and its place alone.
//!
//! A tile is made in two stages. The wild one is noise, templates and heightmaps, fitted to whatever neighbours have
//! been stored, and is then stored itself. Each time that it is loaded it is finished with what may change on any
//! save: authored tiles, and the ground that zones level.

mod biomes;
mod files;
mod finishing;
mod fit;
mod settings;
mod templates;

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, OnceLock},
};

use fastnoise_lite::FastNoiseLite;
use serde::{Deserialize, Serialize};
use throng_space::{
    Terrain, Tile,
    tile::{Pixel, STEPS_PER_M, ease, mix},
};
use throng_wire::{
    content::{Bounds, LandInfo},
    saved::tile_at,
    streaming::{FAR_SAMPLES, FAR_TILES},
};

use self::{
    biomes::{Biome, dress},
    finishing::Lately,
    templates::{Kit, Lattice},
};
pub use self::{files::write_tile, fit::Neighbours, templates::Shape};
pub(crate) use self::{
    files::{Packed, fits_a_picture, place_of, read_all, tile_files},
    finishing::Pad,
    settings::read,
};
use crate::{content::Bytes, hills};

/// A heightmap gives way to the land around it over at least this far.
const SKIRT_M: f64 = 200.0;
/// A template's own paint gives way to the biomes' within this many samples of its edge.
const HEM_SAMPLES: f64 = 4.0;
/// Nothing is scattered less far above the water.
const SHORE_M: f64 = 0.3;

/// A sample, counted from the world's origin.
type Point = [i64; 2];

#[derive(Serialize, Deserialize)]
pub struct Land {
    pub info: Arc<LandInfo>,
    seed: u64,
    noise: Noise,
    biomes: Vec<Biome>,
    lattice: Option<Lattice>,
    /// Each is a [`Terrain`].
    heightmaps: Vec<Bytes>,
    /// By [`throng_wire::saved::tile_number`].
    authored: BTreeMap<i64, Packed>,
    pads: Vec<Pad>,
    #[serde(skip)]
    sources: OnceLock<Sources>,
    #[serde(skip)]
    lately: Lately,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Noise {
    base_m: f64,
    height_m: f64,
    wavelength_m: f64,
    octaves: u8,
    roughness: f64,
    ridges: f64,
}

struct Sources {
    hills: FastNoiseLite,
    moisture: FastNoiseLite,
    kit: Option<Kit>,
    heightmaps: Vec<(Bounds, Terrain)>,
}

impl fmt::Debug for Land {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info.fmt(out)
    }
}

/// From 0 up to 1, and the same on every machine.
#[inline]
fn chance(seed: u64, [x, z]: [i32; 2], draw: u32) -> f64 {
    let stir = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let place = u64::from(x as u32) << 32 | u64::from(z as u32);
    (stir(stir(stir(stir(seed ^ 0x9e37_79b9_7f4a_7c15) ^ place) ^ u64::from(draw))) >> 11) as f64
        / (1u64 << 53) as f64
}

/// The middles of so many by so many parts of some bounds.
fn spread_over(
    Bounds([min_x, min_z, max_x, max_z]): Bounds,
    parts: u32,
) -> impl Iterator<Item = [f64; 2]> {
    let along = move |part: u32, least: f64, most: f64| {
        least + (most - least) * (f64::from(part) + 0.5) / f64::from(parts)
    };
    (0..parts * parts)
        .map(move |it| [along(it % parts, min_x, max_x), along(it / parts, min_z, max_z)])
}

impl Land {
    /// A new tile, which meets those of its neighbours that were made before, under whatever settings.
    pub fn make(&self, at: [i32; 2], stored: &Neighbours) -> Tile {
        let (samples, first) = (self.samples(), self.point(at, [0, 0]));
        let point = |[column, row]: [i64; 2]| [first[0] + column, first[1] + row];
        let mut tile = self.survey((samples, 1.0), point, |point| self.wild(point), Some(at));
        self.lay_template(at, &mut tile);
        if !stored.is_empty() {
            stored.fit(&mut tile);
        }
        tile
    }

    /// A far tile. It shows the land as it is planned.
    pub fn far(&self, at: [i32; 2]) -> Tile {
        let (squares, last) = (FAR_SAMPLES as i64 - 1, self.samples() as i64 - 1);
        let along = |axis: usize, sample: i64| {
            ((i64::from(at[axis]) * squares + sample) * i64::from(FAR_TILES) * last)
                .div_euclid(squares)
        };
        let stride = f64::from(FAR_TILES) * last as f64 / squares as f64;
        self.survey(
            (FAR_SAMPLES, stride),
            |[column, row]| [along(0, column), along(1, row)],
            |it| self.planned_at(it),
            None,
        )
    }

    /// The planned land over some bounds, with about so many samples along a side or fewer. Also gives where
    /// the first is, and how far apart they are.
    pub(crate) fn overview(&self, Bounds(bounds): Bounds, most: u32) -> (Tile, [f64; 2], f64) {
        let (spacing_m, side_m) =
            (self.spacing_m(), (bounds[2] - bounds[0]).max(bounds[3] - bounds[1]));
        let stride = (side_m / f64::from(most) / spacing_m).ceil().max(1.0);
        let first = [0, 1].map(|axis| (bounds[axis] / spacing_m / stride).floor() * stride);
        let point =
            |place: [i64; 2]| [0, 1].map(|axis| (first[axis] + place[axis] as f64 * stride) as i64);
        let samples = (side_m / spacing_m / stride) as usize + 4;
        (
            self.survey((samples, stride), point, |it| self.planned_at(it), None),
            first.map(|it| it * spacing_m),
            stride * spacing_m,
        )
    }

    fn planned_at(&self, point: Point) -> i32 {
        let last = self.samples() as i64 - 1;
        self.planned(
            point.map(|it| it.div_euclid(last) as i32),
            point.map(|it| it.rem_euclid(last) as usize),
        )
    }

    /// Whether any of it is laid from templates.
    pub fn has_templates(&self) -> bool {
        self.lattice.is_some()
    }

    /// The plainest template of a shape.
    pub fn template(&self, shape: Shape) -> Tile {
        shape.plain(
            self.samples(),
            self.lattice.as_ref().map_or(Lattice::USUAL_LEVEL_M, |it| it.level_m),
        )
    }

    /// Places that stand for it all: some of each heightmap, each authored tile, and some of the wild.
    pub(crate) fn landmarks(&self) -> Vec<[f64; 2]> {
        let tile_m = self.info.tile_m;
        let mapped =
            self.sources().heightmaps.iter().flat_map(|(bounds, _)| spread_over(*bounds, 6));
        let authored =
            self.authored.keys().map(|it| Bounds::of_square(tile_at(*it), tile_m).middle());
        let laid = self.lattice.iter().flat_map(|it| it.bounds).flat_map(|it| spread_over(it, 2));
        let wild = spread_over(Bounds::around(0.0, 0.0, 4.0 * self.noise.wavelength_m), 4);
        mapped.chain(authored).chain(laid).chain(wild).collect()
    }

    /// A place where a heightmap spans more within one tile than a PNG can hold.
    fn too_steep(&self) -> Option<[f64; 2]> {
        let spans_too_much = |terrain: &Terrain, [x, z]: [f64; 2]| {
            let tile = Bounds::of_square(
                [x, z].map(|it| (it / self.info.tile_m).floor() as i32),
                self.info.tile_m,
            );
            let heights = || spread_over(tile, 8).map(|[x, z]| terrain.height_m(x, z));
            (heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min)) * STEPS_PER_M
                > u16::MAX.into()
        };
        let is_steep = |(_, terrain): &&(Bounds, Terrain)| {
            terrain.steepest() * self.info.tile_m * 2.0 * STEPS_PER_M > u16::MAX.into()
        };
        let mut steep = self.sources().heightmaps.iter().filter(is_steep);
        steep.find_map(|(bounds, terrain)| {
            spread_over(*bounds, 48).find(|at| spans_too_much(terrain, *at))
        })
    }

    fn samples(&self) -> usize {
        self.info.samples.into()
    }

    #[inline]
    fn spacing_m(&self) -> f64 {
        self.info.tile_m / f64::from(self.info.samples - 1)
    }

    #[inline]
    fn point(&self, at: [i32; 2], sample: [usize; 2]) -> Point {
        [0, 1].map(|axis| {
            i64::from(at[axis]) * i64::from(self.info.samples - 1) + sample[axis] as i64
        })
    }

    fn sources(&self) -> &Sources {
        self.sources.get_or_init(|| {
            let heightmaps =
                self.heightmaps.iter().filter_map(|bytes| Terrain::from_bytes(&bytes.0).ok());
            let bounded = |it: Terrain| {
                (Bounds([it.min_m()[0], it.min_m()[1], it.max_m()[0], it.max_m()[1]]), it)
            };
            Sources {
                hills: hills::noise(self.seed, self.noise.octaves, self.noise.roughness),
                moisture: hills::noise(!self.seed, 2, 0.5),
                kit: self.lattice.as_ref().map(|lattice| lattice.kit(self.samples())),
                heightmaps: heightmaps.map(bounded).collect(),
            }
        })
    }

    /// The height of a sample from noise, templates and heightmaps, each giving way smoothly to the next.
    #[inline]
    fn wild(&self, point: Point) -> i32 {
        let (Sources { hills, moisture, kit, heightmaps }, noise) = (self.sources(), &self.noise);
        let at @ [x, z] = point.map(|it| it as f64 * self.spacing_m());
        let nearness = |bounds: Bounds, skirt_m: f64| ease(1.0 - bounds.distance_m(at) / skirt_m);
        let templated = self
            .lattice
            .as_ref()
            .map_or(0.0, |it| it.bounds.map_or(1.0, |bounds| nearness(bounds, self.info.tile_m)));
        let mut height_m = noise.base_m;
        if templated < 1.0 && noise.height_m > 0.0 {
            // Every octave is zero at the origin, whatever the seed.
            let rolling = f64::from(
                hills.get_noise_2d(x / noise.wavelength_m + 0.37, z / noise.wavelength_m + 0.37),
            );
            // Crests lie where that is zero, so they take their height from another.
            let [u, v] = at.map(|it| it / noise.wavelength_m - 40.5);
            let crest = if noise.ridges > 0.0 { moisture.get_noise_2d(u, v).into() } else { 0.0 };
            let ridged = 0.6 + 0.6 * crest - 2.0 * rolling.abs();
            height_m += noise.height_m * (rolling + (ridged - rolling) * noise.ridges);
        }
        if let Some((kit, lattice)) =
            kit.as_ref().zip(self.lattice.as_ref()).filter(|_| templated > 0.0)
        {
            let last = self.samples() as i64 - 1;
            let laid = kit.lay(self.seed, point.map(|it| it.div_euclid(last) as i32));
            let own = laid.tile.heights[laid.index(point.map(|it| it.rem_euclid(last) as usize))];
            let steps =
                f64::from(own) + f64::from(laid.level) * (lattice.level_m * STEPS_PER_M).round();
            height_m += (noise.base_m + steps / STEPS_PER_M - height_m) * templated;
        }
        for (bounds, terrain) in heightmaps {
            let share = nearness(*bounds, SKIRT_M.max(self.info.tile_m));
            height_m += if share > 0.0 { (terrain.height_m(x, z) - height_m) * share } else { 0.0 };
        }
        (height_m * STEPS_PER_M + 0.5).floor() as i32
    }

    /// A square of heights with the biomes' paint and, for the tile at some place, their objects. Slopes are taken
    /// across the edge too, so that neighbours agree on them.
    fn survey(
        &self,
        (samples, stride): (usize, f64),
        point: impl Fn([i64; 2]) -> Point,
        height: impl Fn(Point) -> i32,
        at: Option<[i32; 2]>,
    ) -> Tile {
        let (wide, spacing_m) = (samples + 2, self.spacing_m());
        let grid: Vec<_> = (-1..=samples as i64)
            .flat_map(|row| (-1..=samples as i64).map(move |column| [column, row]))
            .map(|it| height(point(it)))
            .collect();
        let (area_m2, moisture) =
            ((self.info.tile_m / samples as f64).powi(2), &self.sources().moisture);
        let is_moist = self.biomes.iter().any(|biome| biome.limits[2] != Biome::ANY);
        let run = 2.0 * STEPS_PER_M * spacing_m * stride;
        let mut tile = Tile { samples, ..Tile::default() };
        for (column, row) in
            (0..samples).flat_map(|row| (0..samples).map(move |column| (column, row)))
        {
            let middle = (row + 1) * wide + column + 1;
            let [rise_x, rise_z] =
                [1, wide].map(|step| f64::from(grid[middle + step] - grid[middle - step]));
            let [x, z] = point([column as i64, row as i64])
                .map(|it| it as f64 * spacing_m / (0.8 * self.noise.wavelength_m) + 0.61);
            let moisture =
                if is_moist { 0.5 + 0.7 * f64::from(moisture.get_noise_2d(x, z)) } else { 0.5 };
            let climate = [
                f64::from(grid[middle]) / STEPS_PER_M,
                (rise_x * rise_x + rise_z * rise_z).sqrt() / run,
                moisture.clamp(0.0, 1.0),
            ];
            let luck = |draw: u32| {
                chance(
                    self.seed,
                    at.unwrap_or_default(),
                    (row * samples + column) as u32 * 4 + 64 + draw,
                )
            };
            let (blend, biome) = dress(&self.biomes, climate, luck(0));
            tile.heights.push(grid[middle]);
            tile.blends.push(blend);
            if at.is_some() {
                let is_dry = self.info.water_m.is_none_or(|water_m| climate[0] > water_m + SHORE_M);
                let kind = biome
                    .filter(|it| is_dry && !it.objects.is_empty())
                    .and_then(|it| it.object(area_m2, luck(1)));
                tile.objects.push(kind.map_or(Pixel::default(), |kind| {
                    Pixel::upright(kind, luck(2) * std::f64::consts::TAU)
                }));
            }
        }
        tile
    }

    /// Gives a tile the paint and the objects of its template, if that has any.
    fn lay_template(&self, at: [i32; 2], tile: &mut Tile) {
        let (whole, sources) = (Bounds::of_square(at, self.info.tile_m), self.sources());
        let is_within = |lattice: &&Lattice| {
            lattice.bounds.is_none_or(|it| it.distance_m(whole.middle()) == 0.0)
        };
        let is_bare = !sources.heightmaps.iter().any(|(bounds, _)| bounds.meets(whole));
        let Some((_, kit)) =
            self.lattice.as_ref().filter(|it| is_within(it) && is_bare).zip(sources.kit.as_ref())
        else {
            return;
        };
        let (laid, samples) = (kit.lay(self.seed, at), tile.samples);
        for index in 0..samples * samples {
            let sample = [index % samples, index / samples];
            let (own, inside) = (laid.index(sample), sample.map(|it| it.min(samples - 1 - it)));
            if let Some(blend) = laid.tile.blends.get(own) {
                tile.blends[index] = mix(
                    tile.blends[index],
                    *blend,
                    ease(inside[0].min(inside[1]) as f64 / HEM_SAMPLES),
                );
            }
            if let Some(pixel) = laid.tile.objects.get(own) {
                tile.objects[index] = (0..laid.quarter_turns)
                    .filter(|_| pixel.kind() != 0)
                    .fold(*pixel, |it, _| it.turned());
            }
        }
    }
}
