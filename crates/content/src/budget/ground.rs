//! What the ground and its objects cost a client.

use std::collections::{BTreeMap, HashMap};

use throng_space::tile::FAR_STEP;
use throng_wire::{content::Bounds, streaming::TileKey};

use super::{Load, MEGABYTE, charge};
use crate::{Land, Neighbours, World};

/// Past this many, a tile counts as the first one did, so a vast world takes seconds and not hours.
const MEASURED_TILES: usize = 1500;
/// A tile's objects are counted in this many parts along each side.
const PARTS: usize = 4;
/// Heights, blends and objects as decoded, and the ground's mesh.
const BYTES_PER_SAMPLE: f64 = 36.0;

#[derive(Clone, Default)]
struct Measured {
    download_bytes: usize,
    samples: usize,
    /// By part and kind.
    objects: BTreeMap<(usize, u16), u32>,
}

pub struct Ground<'a> {
    world: &'a World,
    tiles: HashMap<TileKey, Measured>,
    first: [Option<Measured>; 2],
    /// What is to blame for each kind, its triangles and its range.
    kinds: HashMap<u16, (String, f64, f64)>,
}

fn measure(land: &Land, key: TileKey) -> Measured {
    let tile = match key.level {
        0 => {
            let wild = land.make(key.at, &Neighbours::default());
            land.finish(key.at, &wild).unwrap_or(wild)
        }
        _ => land.far(key.at),
    };
    let (pngs, samples) = (tile.to_pngs(if key.level == 0 { 1 } else { FAR_STEP }), tile.samples);
    let mut objects = BTreeMap::new();
    for (index, pixel) in tile.objects.iter().enumerate().filter(|(_, pixel)| pixel.kind() != 0) {
        *objects
            .entry((
                index / samples * PARTS / samples * PARTS + index % samples * PARTS / samples,
                pixel.kind(),
            ))
            .or_default() += 1;
    }
    let download_bytes =
        pngs.height.len() + pngs.blend.iter().chain(&pngs.objects).map(Vec::len).sum::<usize>();
    Measured { download_bytes, samples: samples * samples, objects }
}

impl<'a> Ground<'a> {
    pub fn new(world: &'a World) -> Ground<'a> {
        let (tiles, first, kinds) = Default::default();
        Ground { world, tiles, first, kinds }
    }

    pub fn describe(&mut self, kind: u16, name: String, triangles: f64, range_m: f64) {
        self.kinds.insert(kind, (name, triangles, range_m));
    }

    pub fn add(&mut self, at: [f64; 2], load: &mut Load) {
        let content = &self.world.code.content;
        let Some(land) = &content.land else {
            let samples = self.world.terrain.samples().len() as f64;
            return charge(
                &mut load.bill,
                "the terrain",
                [
                    samples * BYTES_PER_SAMPLE / MEGABYTE,
                    2.0 * samples / MEGABYTE,
                    2.0 * samples / 16.0,
                    0.0,
                ],
            );
        };
        let (tile_m, mut counts) = (land.info.tile_m, BTreeMap::<u16, u32>::new());
        for (level, reach_m) in [(0, content.geography.load_m), (1, content.geography.horizon_m)] {
            let keys = Bounds::around(at[0], at[1], reach_m)
                .squares(TileKey::side_m(level, tile_m))
                .map(|at| TileKey { level, at });
            for key in keys.filter(|key| key.bounds(tile_m).distance_m(at) <= reach_m) {
                let (first, bounds) = (&mut self.first[usize::from(level)], key.bounds(tile_m));
                let tile = match self.tiles.len() < MEASURED_TILES || self.tiles.contains_key(&key)
                {
                    true => self.tiles.entry(key).or_insert_with(|| measure(land, key)),
                    false => first.get_or_insert_with(|| measure(land, key)),
                };
                // Detail halves with each doubling of the distance, from a third of a tile away.
                let coarseness = (3.0 * bounds.distance_m(at) / (bounds.0[2] - bounds.0[0]))
                    .clamp(1.0 + f64::from(level), 8.0);
                let samples = tile.samples as f64;
                let amounts = [
                    samples * BYTES_PER_SAMPLE / MEGABYTE,
                    tile.download_bytes as f64 / MEGABYTE,
                    (2.0 * samples / coarseness.powi(2)).round(),
                    0.0,
                ];
                charge(
                    &mut load.bill,
                    ["the land's tiles", "the far tiles"][usize::from(level)],
                    amounts,
                );
                for ((part, kind), count) in &tile.objects {
                    let [x, z] = [(0, part % PARTS), (1, part / PARTS)].map(|(axis, it)| {
                        bounds.0[axis] + (it as f64 + 0.5) * tile_m / PARTS as f64
                    });
                    let is_drawn = self
                        .kinds
                        .get(kind)
                        .is_some_and(|(.., range_m)| (x - at[0]).hypot(z - at[1]) <= *range_m);
                    *counts.entry(*kind).or_default() += if is_drawn { *count } else { 0 };
                }
            }
        }
        for ((name, triangles, _), count) in
            counts.into_iter().filter_map(|(kind, count)| Some((self.kinds.get(&kind)?, count)))
        {
            charge(&mut load.bill, name, [0.0, 0.0, triangles * f64::from(count), 0.0]);
            load.assets.insert(name.clone());
        }
    }
}
