//! Layers: a cell near a border has entities of several sims, each of which numbers its own.

use throng_wire::{bus::ToSim, chart::SimId};

use super::Mirror;

/// An entity is never farther than this from its owner's sectors.
const STRAY_CELLS: i32 = 1;

/// What one sim has in one cell.
pub struct Layer {
    pub sim: SimId,
    /// By the sim's slot over the lanes of a page. An empty page is released.
    pub pages: Vec<Option<u32>>,
    /// It has had a snapshot and every frame since.
    pub is_current: bool,
    pub is_wanted: bool,
}

impl Mirror {
    /// Follows the atlas, but keeps what it has of any sim that is `lingering`. Call it within a tick.
    pub fn review_layers(&mut self, lingering: impl Fn(SimId) -> bool) {
        for cell in self.watched_cells() {
            self.choose_layers(cell, &lingering);
        }
    }

    pub(super) fn choose_layers(&mut self, cell: u32, lingering: impl Fn(SimId) -> bool) {
        let key = self.cells[cell].key;
        let wanted = self.atlas.sims_near(key, STRAY_CELLS);
        for at in 0..self.cells[cell].layers.len() {
            let layer = &mut self.cells[cell].layers[at];
            if layer.is_wanted && !wanted.contains(&layer.sim) && !lingering(layer.sim) {
                (layer.is_wanted, layer.is_current, self.has_spare_layers) = (false, false, true);
                self.requests.push((layer.sim, ToSim::Unwatch(key)));
                self.vacate_layer(cell, at);
            }
        }
        let layers = &mut self.cells[cell].layers;
        for sim in wanted {
            match layers.iter_mut().find(|layer| layer.sim == sim) {
                Some(layer) if layer.is_wanted => continue,
                Some(layer) => layer.is_wanted = true,
                None => layers.push(Layer {
                    sim,
                    pages: Vec::new(),
                    is_current: false,
                    is_wanted: true,
                }),
            }
            self.requests.push((sim, ToSim::Watch(key)));
        }
    }

    pub(super) fn drop_empty_layers(&mut self) {
        if std::mem::take(&mut self.has_spare_layers) {
            for cell in self.cells.iter_mut() {
                cell.layers.retain(|layer| layer.is_wanted);
            }
        }
    }

    /// Some of a sim's ticks were lost.
    pub fn ask_again(&mut self, sim: SimId) {
        for cell in self.watched_cells() {
            let cell = &mut self.cells[cell];
            for layer in cell.layers.iter_mut().filter(|layer| layer.sim == sim && layer.is_wanted)
            {
                layer.is_current = false;
                self.requests.push((sim, ToSim::Watch(cell.key)));
            }
        }
    }

    fn watched_cells(&self) -> Vec<u32> {
        let mut cells: Vec<_> = self.cell_by_key.values().copied().collect();
        cells.sort_unstable();
        cells
    }
}
