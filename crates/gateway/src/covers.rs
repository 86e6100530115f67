//! The tiles and zones that block sight. Sims send them only in a world that hides something behind cover.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use throng_space::{Cover, CoverKey, CoverShape, Layer, Mesh, Scene, Tile};
use throng_wire::{chart::SimId, look::Piece};

#[derive(Default)]
struct Known {
    /// Neighbours have the same, and it stays while any does.
    senders: BTreeSet<SimId>,
    layer: Option<Arc<Layer>>,
}

#[derive(Default)]
pub struct Covers {
    known: BTreeMap<(u32, CoverKey), Known>,
    /// Of each instance that has any.
    scenes: BTreeMap<u32, Scene>,
}

impl Covers {
    pub fn scene(&self, instance: u32) -> Option<&Scene> {
        self.scenes.get(&instance)
    }

    /// `bare` has the world's scenery and nothing else.
    pub fn take_in(&mut self, from: SimId, Cover { instance, key, shape }: Cover, bare: &Scene) {
        let known = self.known.entry((instance, key.clone())).or_default();
        match shape {
            Some(_) => known.senders.insert(from),
            None => known.senders.remove(&from),
        };
        if shape.is_none() && !known.senders.is_empty() {
            return;
        }
        let scene = self.scenes.entry(instance).or_insert_with(|| bare.clone());
        if let Some(old) = known.layer.take() {
            scene.remove_layer(&old);
        }
        match (shape, &key) {
            (Some(CoverShape::Heights(heights)), CoverKey::Tile(at)) => {
                let tile = Tile { samples: heights.len().isqrt(), heights, ..Tile::default() };
                scene.change_tiles(|tiles| tiles.set(*at, Some(tile.into())));
            }
            (Some(CoverShape::Zone(document, colliders)), CoverKey::Zone(name)) => {
                let read = |(path, bytes): (String, Vec<u8>)| {
                    Some((path, Arc::new(Mesh::from_bytes(&bytes).ok()?)))
                };
                let meshes: BTreeMap<_, _> = colliders.into_iter().filter_map(read).collect();
                scene.add_layer(
                    known.layer.insert(
                        Layer::new(name, 0, &document, |it| meshes.get(it).cloned()).into(),
                    ),
                );
            }
            _ => {
                if let CoverKey::Tile(at) = key {
                    scene.change_tiles(|tiles| tiles.set(at, None));
                }
                self.known.remove(&(instance, key));
                if !self.known.keys().any(|(its, _)| *its == instance) {
                    self.scenes.remove(&instance);
                }
            }
        }
    }

    pub fn forget(&mut self, has_fallen: impl Fn(SimId) -> bool, bare: &Scene) {
        let sent = self
            .known
            .iter()
            .flat_map(|(key, it)| it.senders.iter().map(move |sim| (*sim, key.clone())));
        for (sim, (instance, key)) in sent.filter(|(sim, _)| has_fallen(*sim)).collect::<Vec<_>>() {
            self.take_in(sim, Cover { instance, key, shape: None }, bare);
        }
    }

    pub fn set_scenery(&mut self, scenery: &[Piece]) {
        self.scenes.values_mut().for_each(|scene| *scene = scene.with_scenery(scenery));
    }
}
