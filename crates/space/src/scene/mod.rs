//! The scene: all that stands still, which is the terrain and its objects, the scenery, zones and static entities.

mod rays;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use throng_wire::{
    CellKey, EntityId, Vec3, content,
    frame::Phase,
    look::{Piece, Substance},
};

pub use self::rays::Blinds;
use crate::{
    Layer, Placement, Solid, Terrain, Tiles,
    squares::{self, Block, Square},
};

/// The widest radius of a motor or of a swept ball.
pub const MAX_RADIUS_M: f64 = 3.0;
/// Also covers a motor's reach for a ladder.
pub(crate) const NEAR_M: f64 = MAX_RADIUS_M + 0.5;
/// Nothing moves this near to a tile that is not loaded, from which an object could reach.
const TILE_MARGIN_M: f64 = 8.0;
/// Each list has scenery in its declared order and then entities by id, on server and client alike.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
struct Listing {
    /// Whatever lies within [`NEAR_M`] of the square.
    near: Vec<u32>,
    /// What reaches into it and stops rays.
    blocking: Vec<u32>,
}

/// The box around a piece of scenery.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
struct Bounds {
    low: [f64; 3],
    high: [f64; 3],
    is_filled: bool,
}

impl Bounds {
    /// `per_m` is the ray's length for each metre that it goes along each axis.
    #[inline(always)]
    fn meets(&self, from: &[f64; 3], per_m: &[f64; 3], length_m: f64) -> bool {
        let (mut enter, mut exit) = (0.0, length_m);
        for axis in 0..3 {
            let (a, b) = (
                (self.low[axis] - from[axis]) * per_m[axis],
                (self.high[axis] - from[axis]) * per_m[axis],
            );
            // Unlike `min` and `max`, each of these is one instruction.
            let (near, far) = (if a < b { a } else { b }, if a > b { a } else { b });
            enter = if near > enter { near } else { enter };
            exit = if far < exit { far } else { exit };
        }
        enter <= exit
    }
}

#[derive(Clone, Debug)]
pub struct Scene {
    terrain: Arc<Terrain>,
    /// The scenery comes first.
    solids: Vec<Solid>,
    scenery_bounds: Vec<Bounds>,
    unused: Vec<u32>,
    by_entity: FxHashMap<EntityId, u32>,
    by_square: FxHashMap<Square, Listing>,
    /// By cell, in the order of their names.
    layers: FxHashMap<[i32; 2], Vec<Arc<Layer>>>,
    /// The cells in which nothing moves, as not all of their walls are there yet.
    pub awaited: FxHashSet<[i32; 2]>,
    /// Whose world it is, where parties have zones of their own.
    pub phase: Phase,
}

throng_wire::snapshot_fields! {
    Scene {
        packed: [solids, scenery_bounds, unused, by_entity, by_square, awaited, phase],
        shared: [layers],
    }
    apart: [terrain]
}

impl Scene {
    pub fn new(terrain: Arc<Terrain>, scenery: &[Piece]) -> Scene {
        let (solids, scenery_bounds, unused, by_entity, by_square) = Default::default();
        let (layers, awaited, phase) = Default::default();
        let mut scene = Scene {
            terrain,
            solids,
            scenery_bounds,
            unused,
            by_entity,
            by_square,
            layers,
            awaited,
            phase,
        };
        for piece in scenery.iter().filter(|piece| piece.kind != Substance::Decor) {
            let solid = Solid::of_piece(piece);
            let ([x, z], middle) = (solid.extent_m(), solid.middle());
            let reach = Vec3::new(x, solid.height / 2.0, z);
            let (low, high) = ((middle - reach).into(), (middle + reach).into());
            scene.scenery_bounds.push(Bounds { low, high, is_filled: solid.fills_its_bounds() });
            scene.add(solid);
        }
        scene
    }

    #[inline]
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    /// The same with other scenery, and without its entities.
    pub fn with_scenery(&self, scenery: &[Piece]) -> Scene {
        let (layers, awaited) = (self.layers.clone(), self.awaited.clone());
        Scene { layers, awaited, ..Scene::new(self.terrain.clone(), scenery) }
    }

    /// Does nothing in a bounded world.
    pub fn change_tiles(&mut self, change: impl FnOnce(&mut Tiles)) {
        if let Some(mut tiles) = self.terrain.tiles().cloned() {
            change(&mut tiles);
            self.terrain = Arc::new(self.terrain.with_tiles(tiles));
        }
    }

    pub fn set_terrain(&mut self, terrain: Arc<Terrain>) {
        self.terrain = terrain;
    }

    pub fn add_layer(&mut self, layer: &Arc<Layer>) {
        for cell in layer.cells.iter().copied() {
            let layers = self.layers.entry(cell).or_default();
            layers.insert(layers.partition_point(|it| it.name < layer.name), layer.clone());
        }
    }

    pub fn remove_layer(&mut self, layer: &Arc<Layer>) {
        for cell in layer.cells.iter().copied() {
            let layers = self.layers.entry(cell).or_default();
            layers.retain(|it| !Arc::ptr_eq(it, layer));
            if layers.is_empty() {
                self.layers.remove(&cell);
            }
        }
    }

    #[inline]
    pub fn is_bare(&self) -> bool {
        self.by_square.is_empty() && !self.is_streamed()
    }

    /// Whether it has more than its scenery and entities, or is waiting for more.
    #[inline]
    pub fn is_streamed(&self) -> bool {
        self.terrain.tiles().is_some() || !self.layers.is_empty() || !self.awaited.is_empty()
    }

    /// Whether all that something at a point could stand on or run into is there.
    #[inline]
    pub fn is_ready(&self, at: Vec3) -> bool {
        self.terrain.covers(content::Bounds::around(at.x, at.z, TILE_MARGIN_M))
            && (self.awaited.is_empty()
                || !self.awaited.contains(&cell_of(squares::containing(at.x, at.z))))
    }

    /// The layers of every phase that may reach into some bounds, each once.
    pub fn layers_near(&self, bounds: content::Bounds) -> Vec<&Layer> {
        let cells = bounds.squares(CellKey::SIDE_M.into());
        let mut found = Vec::<&Layer>::new();
        for layer in cells.flat_map(|cell| self.layers.get(&cell)).flatten() {
            found.extend(
                (!found.iter().any(|known| std::ptr::eq(*known, &**layer))).then_some(&**layer),
            );
        }
        found
    }

    /// The layers that have something in or near a cell.
    #[inline]
    fn layers_in(&self, cell: [i32; 2]) -> impl Iterator<Item = &Layer> {
        let layers = self.layers.get(&cell).into_iter().flatten();
        layers.map(|layer| &**layer).filter(|layer| self.phase.shows(layer.phase))
    }

    /// Those of its scenery and entities.
    pub fn solids(&self) -> impl Iterator<Item = &Solid> {
        let is_used = |(index, solid): &(u32, &Solid)| {
            solid.entity.is_none_or(|entity| self.by_entity.get(&entity) == Some(index))
        };
        (0..).zip(&self.solids).filter(is_used).map(|(_, solid)| solid)
    }

    /// Those of its scenery and entities, in every phase, that may reach into some bounds, each once.
    pub fn solids_near(&self, bounds: content::Bounds) -> impl Iterator<Item = &Solid> {
        let listings = bounds.squares(squares::SIDE_M).filter_map(|it| self.by_square.get(&it));
        let mut indices: Vec<_> = listings.flat_map(|it| &it.near).copied().collect();
        indices.sort_unstable_by_key(|index| (self.solids[*index as usize].entity, *index));
        indices.dedup();
        indices.into_iter().map(|index| &self.solids[index as usize])
    }

    /// Puts a static entity's solid in, or in another place, or takes it out.
    pub fn set(&mut self, entity: EntityId, solid: Option<Solid>) {
        if let Some(index) = self.by_entity.remove(&entity) {
            for square in block_of(&self.solids[index as usize], NEAR_M).squares() {
                let Some(listing) = self.by_square.get_mut(&square) else { continue };
                listing.near.retain(|known| *known != index);
                listing.blocking.retain(|known| *known != index);
                if listing.near.is_empty() {
                    self.by_square.remove(&square);
                }
            }
            self.unused.push(index);
        }
        if let Some(solid) = solid {
            let index = self.add(Solid { entity: Some(entity), ..solid });
            self.by_entity.insert(entity, index);
        }
    }

    fn add(&mut self, solid: Solid) -> u32 {
        let index = self.unused.pop().unwrap_or(self.solids.len() as u32);
        match self.solids.get_mut(index as usize) {
            Some(place) => *place = solid,
            None => self.solids.push(solid),
        }
        let insert = |list: &mut Vec<u32>| {
            let at = list.partition_point(|it| self.solids[*it as usize].entity <= solid.entity);
            list.insert(at, index);
        };
        for square in block_of(&solid, NEAR_M).squares() {
            insert(&mut self.by_square.entry(square).or_default().near);
        }
        for square in block_of(&solid, 0.0).squares() {
            if solid.substance == Substance::Solid {
                insert(&mut self.by_square.entry(square).or_default().blocking);
            }
        }
        index
    }

    /// Visits all that a motor at this point could touch, and some more: scenery, entities, zones
    /// and objects, in that order.
    #[inline(always)]
    pub fn near(&self, x: f64, z: f64, mut visit: impl FnMut(&Solid)) {
        let square = squares::containing(x, z);
        let near = self.by_square.get(&square).map_or(&[][..], |listing| &listing.near);
        let solids = near.iter().map(|index| &self.solids[*index as usize]);
        solids.filter(|solid| self.phase.shows(solid.phase)).for_each(&mut visit);
        if self.is_streamed() {
            self.streamed_in(square, content::Bounds::around(x, z, NEAR_M), &mut visit);
        }
    }

    /// The solids of zones that are near a square, and of objects that are near some bounds.
    #[inline(never)]
    fn streamed_in(&self, square: Square, bounds: content::Bounds, visit: &mut dyn FnMut(&Solid)) {
        self.layers_in(cell_of(square)).flat_map(|it| it.solids_in(square)).for_each(&mut *visit);
        if let Some(tiles) = self.terrain.tiles() {
            tiles.solids(bounds).for_each(|it| visit(&it));
        }
    }

    /// Visits the meshes whose bounds are within reach of a point.
    #[inline]
    pub(crate) fn meshes_near(&self, at: Vec3, reach_m: f64, visit: impl FnMut(&Placement)) {
        if !self.layers.is_empty() {
            let meshes = self.meshes_in(squares::containing(at.x, at.z));
            meshes.filter(|mesh| mesh.bounds.distance_m([at.x, at.z]) < reach_m).for_each(visit);
        }
    }

    fn meshes_in(&self, square: Square) -> impl Iterator<Item = &Placement> {
        self.layers_in(cell_of(square)).flat_map(move |layer| layer.meshes_in(square))
    }
}

/// A mesh lies in many squares, and a ray need try it only once.
fn is_new<'a>(tried: &mut Vec<&'a Placement>, mesh: &'a Placement) -> bool {
    let is_new = !tried.iter().any(|known| std::ptr::eq(*known, mesh));
    tried.extend(is_new.then_some(mesh));
    is_new
}

#[inline]
pub(crate) fn cell_of(square: Square) -> [i32; 2] {
    square.map(|index| index.div_euclid(CellKey::SIDE_M / squares::SIDE_M as i32))
}

pub(crate) fn block_of(solid: &Solid, margin_m: f64) -> Block {
    Block::around(solid.at.x, solid.at.z, solid.extent_m().map(|metres| metres + margin_m))
}
