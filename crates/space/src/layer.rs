//! A layer: one zone's colliders, indexed once so that a scene takes or drops them all in an instant.

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashMap;
use throng_wire::{
    content::{Bounds, ZoneDocument},
    look::Substance,
};

use crate::{
    Mesh, Placement, Solid,
    scene::{NEAR_M, block_of, cell_of},
    squares::{SIDE_M, Square},
};

#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
struct Listing {
    solids: Vec<u32>,
    meshes: Vec<u32>,
}

#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Layer {
    pub name: String,
    /// Unless this is zero, the layer is there only for some avatars.
    pub phase: u8,
    pub solids: Vec<Solid>,
    pub meshes: Vec<Placement>,
    /// Whatever lies within [`NEAR_M`] of each square, in the order of the zone's document.
    by_square: FxHashMap<Square, Listing>,
    bounds: Option<Bounds>,
    /// Those that its squares are in.
    pub(crate) cells: BTreeSet<[i32; 2]>,
}

impl Layer {
    /// `collider` gives the triangles of a model, by its path.
    pub fn new(
        name: &str,
        phase: u8,
        zone: &ZoneDocument,
        mut collider: impl FnMut(&str) -> Option<Arc<Mesh>>,
    ) -> Layer {
        let pieces = zone.pieces.iter().filter(|piece| piece.kind != Substance::Decor);
        let solids: Vec<_> = pieces.map(Solid::of_piece).collect();
        let models = zone.models.iter().filter(|model| model.solid);
        let meshes: Vec<_> = models
            .filter_map(|it| Some(Placement::new(collider(&it.file)?, it.at, it.yaw, it.scale)))
            .collect();
        let mut by_square = FxHashMap::<_, Listing>::default();
        for (index, solid) in (0..).zip(&solids) {
            let squares = block_of(solid, NEAR_M).squares();
            squares.for_each(|square| by_square.entry(square).or_default().solids.push(index));
        }
        for (index, mesh) in (0..).zip(&meshes) {
            let squares = mesh.bounds.grown(NEAR_M).squares(SIDE_M);
            squares.for_each(|square| by_square.entry(square).or_default().meshes.push(index));
        }
        let bounds = by_square.keys().map(|it| Bounds::of_square(*it, SIDE_M)).reduce(Bounds::with);
        let cells = by_square.keys().copied().map(cell_of).collect();
        Layer { name: name.into(), phase, solids, meshes, by_square, bounds, cells }
    }

    /// Nothing if nothing in it collides.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    /// Those that may reach into some bounds, each once.
    pub fn solids_near(&self, bounds: Bounds) -> impl Iterator<Item = &Solid> {
        let listings = bounds.squares(SIDE_M).filter_map(|square| self.by_square.get(&square));
        let indices: BTreeSet<_> = listings.flat_map(|it| &it.solids).collect();
        indices.into_iter().map(|index| &self.solids[*index as usize])
    }

    #[inline]
    pub(crate) fn solids_in(&self, square: Square) -> impl Iterator<Item = &Solid> {
        let listed = self.by_square.get(&square).map_or(&[][..], |it| &it.solids);
        listed.iter().map(|index| &self.solids[*index as usize])
    }

    #[inline]
    pub(crate) fn meshes_in(&self, square: Square) -> impl Iterator<Item = &Placement> {
        let listed = self.by_square.get(&square).map_or(&[][..], |it| &it.meshes);
        listed.iter().map(|index| &self.meshes[*index as usize])
    }
}
