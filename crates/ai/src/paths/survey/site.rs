//! What stands in and around a chunk, and what its ground and water mean to a walker.

use throng_space::{Scene, Solid, Tiles, Vec3};
use throng_wire::{content::Bounds, look::Substance};

use super::MARGIN_M;
use crate::paths::{
    surface::{Key, PLAIN, Post, local},
    walker::Walker,
};

/// As parts of a walker's height. The motor swims from 0.65 on, and floats a little lower.
pub const DEEPEST_WADE: f64 = 0.55;
pub const SWIMMING_DEPTH: f64 = 0.68;
const PUDDLE_M: f64 = 0.1;
const WIDEST_POST_M: f64 = 3.0;
/// Squares of a metre may miss a way between posts that leaves less than this to spare.
const SURE_GAP_M: f64 = 1.5;
/// Where in a square metre the slope is tried. Each of a terrain's triangles has two.
const PROBES: [[f64; 2]; 4] = [[-0.35, -0.15], [0.35, 0.15], [0.15, -0.35], [-0.15, 0.35]];

/// The terrain in a square metre.
#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    /// Beyond the world's edge, or not loaded.
    Absent,
    Steep,
    Costs(f32),
}

pub struct Site {
    pub walker: Walker,
    /// What was built comes first, and then the tiles' objects.
    pub solids: Vec<Solid>,
    built: usize,
    pub triangles: Vec<[Vec3; 3]>,
    pools: Vec<Solid>,
    sea_m: Option<f64>,
    pub is_partial: bool,
    pub units_per_ground: u32,
}

impl Site {
    pub fn new(walker: Walker, scene: &Scene, bounds: Bounds, units: &mut u32) -> Site {
        let is_near = |solid: &Solid| {
            let (Vec3 { x, z, .. }, [x_m, z_m]) = (solid.at, solid.extent_m());
            Bounds([x - x_m, z - z_m, x + x_m, z + z_m]).meets(bounds)
        };
        let mut layers = scene.layers_near(bounds);
        layers.retain(|layer| scene.phase.shows(layer.phase));
        let own = scene.solids_near(bounds).filter(|it| scene.phase.shows(it.phase));
        let all = own.chain(layers.iter().flat_map(|it| it.solids_near(bounds))).copied();
        let (pools, mut solids): (Vec<_>, Vec<_>) = all
            .filter(|it| matches!(it.substance, Substance::Solid | Substance::Water) && is_near(it))
            .partition(|it| it.substance == Substance::Water);
        let (built, tiles) = (solids.len(), scene.terrain().tiles());
        solids.extend(tiles.iter().flat_map(|it| it.solids(bounds)).filter(is_near));

        let meshes = layers.iter().flat_map(|it| &it.meshes).filter(|it| it.bounds.meets(bounds));
        let mut triangles: Vec<_> = meshes.flat_map(|it| it.triangles_near(bounds)).collect();
        *units += 30 + 4 * (solids.len() + triangles.len()) as u32;
        triangles.retain(|it| bounds_of(it).meets(bounds));

        // No tile or awaited cell is small enough to fit between the corners.
        let corners = [[0, 1], [2, 1], [0, 3], [2, 3]];
        let is_ready =
            |[x, z]: [usize; 2]| scene.is_ready(Vec3::new(bounds.0[x], 0.0, bounds.0[z]));
        Site {
            walker,
            solids,
            built,
            triangles,
            units_per_ground: if tiles.is_some() { 4 } else { 1 } + pools.len() as u32 / 2,
            pools,
            sea_m: tiles.and_then(|it| it.info().water_m),
            is_partial: !corners.into_iter().all(is_ready),
        }
    }

    /// All its solids as posts, unless one of them needs a mesh.
    pub fn posts(&self, scene: &Scene, key: Key) -> Option<Vec<Post>> {
        let (walker, mut posts) = (&self.walker, Vec::new());
        for (index, solid) in self.solids.iter().enumerate() {
            let (is_built, radius_m) = (index < self.built, outer_radius_m(solid));
            let base_m = solid.at.y - scene.terrain().height_m(solid.at.x, solid.at.z);
            let is_low = base_m + solid.height <= walker.step_m;
            let is_close = |other: &Solid| {
                let gap_m = (other.at - solid.at).level_length() - radius_m - outer_radius_m(other);
                gap_m < 2.0 * walker.radius_m + SURE_GAP_M
            };
            let is_more_than_a_post = || {
                !solid.is_round()
                    || is_low
                    || base_m > walker.step_m
                    || self.solids[..index].iter().any(is_close)
            };
            if 2.0 * radius_m > WIDEST_POST_M || (is_built && is_more_than_a_post()) {
                return None;
            }
            let radius_m = (radius_m + walker.radius_m + MARGIN_M) as f32;
            // On a slope, a low rock is a high one from below.
            if solid.height + f64::from(radius_m) * steepness(scene, solid.at.x, solid.at.z)
                > walker.step_m
            {
                posts.push(Post { at: local(key, [solid.at.x, solid.at.z]), radius_m });
            }
        }
        self.triangles.is_empty().then_some(posts)
    }

    pub fn ground(&self, scene: &Scene, [x, z]: [f64; 2]) -> Ground {
        let terrain = scene.terrain();
        let ([west, north], [east, south]) = (terrain.min_m(), terrain.max_m());
        let is_inside = (west..=east).contains(&x) && (north..=south).contains(&z);
        let is_ready = |[dx, dz]: [f64; 2]| scene.is_ready(Vec3::new(x + dx, 0.0, z + dz));
        if !is_inside || (self.is_partial && !PROBES.into_iter().all(is_ready)) {
            return Ground::Absent;
        }
        let slopes = PROBES.iter().map(|[dx, dz]| steepness(scene, x + dx, z + dz));
        let slope = if terrain.steepest() > 0.0 { slopes.fold(0.0, f64::max) } else { 0.0 };
        if slope > self.walker.max_slope {
            return Ground::Steep;
        }
        let texture = terrain.tiles().and_then(|it| self.texture_cost(it, x, z)).unwrap_or(1.0);
        Ground::Costs(texture * (1.0 + self.walker.slope_cost * slope as f32))
    }

    fn texture_cost(&self, tiles: &Tiles, x: f64, z: f64) -> Option<f32> {
        let costs = Some(self.walker.texture_costs).filter(|it| *it != [1.0; 4])?;
        let at = tiles.containing(x, z);
        let [column, row] = [(x, at[0]), (z, at[1])].map(|(metres, tile)| {
            ((metres - f64::from(tile) * tiles.info().tile_m) / tiles.spacing_m() + 0.5) as usize
        });
        let tile = tiles.get(at)?;
        let shares = tile.blends.get(row * tile.samples + column)?.map(f32::from);
        let whole: f32 = shares.iter().sum();
        (whole > 0.0).then(|| (0..4).map(|it| shares[it] * costs[it]).sum::<f32>() / whole)
    }

    /// The bottom and the surface of each body of water within reach of a point.
    pub fn waters(&self, [x, z]: [f64; 2], reach_m: f64) -> impl Iterator<Item = [f64; 2]> {
        let pools = self.pools.iter().filter_map(move |pool| {
            let print = pool.footprint(x, z);
            (print.gap_m < reach_m).then_some([pool.at.y, print.top_m])
        });
        self.sea_m.map(|sea_m| [f64::NEG_INFINITY, sea_m]).into_iter().chain(pools)
    }

    fn depth_m(&self, at: [f64; 2], reach_m: f64, floor_m: f64) -> f64 {
        let around = self.waters(at, reach_m).filter(|it| it[0] < floor_m + self.walker.height_m);
        around.map(|[_, surface_m]| surface_m - floor_m).fold(0.0, f64::max)
    }

    /// The height of a walker's feet over some ground.
    pub fn afloat_m(&self, at: [f64; 2], ground_m: f64) -> f64 {
        let depth_m = if self.walker.swims { self.depth_m(at, 0.0, ground_m) } else { 0.0 };
        ground_m + (depth_m - SWIMMING_DEPTH * self.walker.height_m).max(0.0)
    }

    /// That of a floor with some cost when it is dry.
    pub fn toll(&self, at: [f64; 2], floor_m: f64, cost: f32) -> u8 {
        let cost = match self.depth_m(at, 0.0, floor_m) {
            depth_m if depth_m > DEEPEST_WADE * self.walker.height_m => self.walker.swimming_cost,
            depth_m if depth_m > PUDDLE_M => cost * self.walker.wading_cost,
            _ => cost,
        };
        ((cost * f32::from(PLAIN) + 0.5) as u8).max(PLAIN)
    }

    /// Zero if it cannot be walked.
    pub fn toll_of_square(&self, at: [f64; 2], ground: Ground, ground_m: f64) -> u8 {
        let Walker { swims, height_m, .. } = self.walker;
        match ground {
            _ if !swims && self.depth_m(at, 0.75, ground_m) > DEEPEST_WADE * height_m => 0,
            Ground::Costs(cost) => self.toll(at, ground_m, cost),
            Ground::Steep if self.afloat_m(at, ground_m) > ground_m => self.toll(at, ground_m, 1.0),
            Ground::Steep | Ground::Absent => 0,
        }
    }
}

pub fn bounds_of(triangle: &[Vec3; 3]) -> Bounds {
    let [a, b, c] = triangle.map(|corner| Bounds::around(corner.x, corner.z, 0.0));
    a.with(b).with(c)
}

fn outer_radius_m(solid: &Solid) -> f64 {
    let half_z = if solid.is_round() { 0.0 } else { solid.half_z };
    Vec3::new(solid.half_x, 0.0, half_z).level_length()
}

fn steepness(scene: &Scene, x: f64, z: f64) -> f64 {
    let [along_x, along_z] = scene.terrain().slope(x, z);
    (along_x * along_x + along_z * along_z).sqrt()
}
