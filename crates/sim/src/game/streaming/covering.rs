//! Gives each gateway the tiles and zones in the cells that it watches, so that it can tell what is in sight.

use std::collections::BTreeMap;

use throng_space::{Cover, CoverKey, CoverShape};
use throng_wire::{CellKey, bus::ToGateway, content::Bounds, packed, streaming::TileKey};

use super::Item;
use crate::{Sim, game::Game};

const REVIEWS_PER_S: u64 = 4;
const COVERS_PER_REVIEW: usize = 8;

impl Game {
    pub(super) fn cover_gateways(&mut self, sim: &mut Sim) {
        if !sim.uses_sight || !self.ticks.is_multiple_of((sim.ticks_per_s() / REVIEWS_PER_S).max(1))
        {
            return;
        }
        let (mut covered, mut sent) = (std::mem::take(&mut self.streaming.covered), Vec::new());
        for (gateway, outlet) in sim.outlets.all() {
            let (wanted, mut has) = (
                self.cover_in(outlet.watched.iter()),
                covered.remove(&gateway).unwrap_or_default(),
            );
            sent.extend(
                has.extract_if(.., |item, _| !wanted.contains_key(item))
                    .map(|(item, _)| (gateway, item, false)),
            );
            let missing = wanted
                .into_iter()
                .filter(|(item, digests)| has.insert(item.clone(), *digests) != Some(*digests));
            sent.extend(missing.take(COVERS_PER_REVIEW).map(|(item, _)| (gateway, item, true)));
            self.streaming.covered.insert(gateway, has);
        }
        for (gateway, item, is_wanted) in sent {
            let (key, shape) = match &item {
                Item::Tile(TileKey { at, .. }) => {
                    let tile = sim
                        .config
                        .terrain
                        .tiles()
                        .and_then(|tiles| tiles.get(*at))
                        .filter(|_| is_wanted);
                    (CoverKey::Tile(*at), tile.map(|it| CoverShape::Heights(it.heights.clone())))
                }
                Item::Zone(name) | Item::StandIn(name) => {
                    let kept = self.streaming.stock.items.get(&item).filter(|_| is_wanted);
                    (
                        CoverKey::Zone(name.clone()),
                        kept.and_then(|it| Some(it.structure.as_ref()?.cover())),
                    )
                }
            };
            let cover = packed::pack(&Cover { instance: sim.border.instance, key, shape });
            sim.outlets.notify(gateway, ToGateway::Cover(&cover));
        }
    }

    /// A zone that some parties lack hides nothing.
    fn cover_in<'a>(&self, cells: impl Iterator<Item = &'a CellKey>) -> BTreeMap<Item, [u64; 2]> {
        let (geography, mut found) = (&self.rules.geography, BTreeMap::new());
        for cell in cells.filter(|cell| !cell.is_global()) {
            let bounds = Bounds::of_square([cell.x, cell.z], CellKey::SIDE_M.into());
            let tiles =
                geography.land.iter().flat_map(|land| bounds.grown(-0.01).squares(land.tile_m));
            let zones = geography
                .zones_near(bounds.middle(), CellKey::SIDE_M.into())
                .map(|it| &geography.zones[it]);
            let zones =
                zones.filter(|zone| zone.phase == 0).map(|zone| Item::Zone(zone.name.clone()));
            for item in tiles.map(|at| Item::Tile(TileKey::near(at))).chain(zones) {
                let Some([files, _]) = self.streaming.digests(&item) else { continue };
                let heights = match &item {
                    Item::Tile(key) => self.streaming.plots.all[&key.at].heights_digest,
                    _ => 0,
                };
                found.insert(item, [files, heights]);
            }
        }
        found
    }
}
