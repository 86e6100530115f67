//! Cells: who is in each, who watches it, and the frame that it has gathered this tick.

use std::collections::BTreeSet;

use bevy_ecs::entity::Entity;
use rustc_hash::FxHashMap;
use throng_wire::{CellKey, bits::BitWriter, bus::ToGateway, chart::GatewayId, frame::Change};

use crate::outlets::Outlets;

/// Where an entity is listed.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Listing {
    pub key: CellKey,
    cell: u32,
    pub slot: u32,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Cell {
    key: CellKey,
    #[serde(with = "slot_count")]
    slots: Vec<Option<Entity>>,
    /// The lowest is used first, which keeps a gateway's arrays dense.
    free_slots: BTreeSet<u32>,
    frame: BitWriter,
    watchers: Vec<GatewayId>,
    awaiting_snapshot: Vec<GatewayId>,
    touched: bool,
}

/// A cell exists while something is in it or watches it.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Cells {
    cells: Vec<Cell>,
    unused: Vec<u32>,
    by_key: FxHashMap<CellKey, u32>,
    touched: Vec<u32>,
}

impl Cells {
    pub fn list(&mut self, key: CellKey, entity: Entity) -> Listing {
        let index = self.find_or_add(key);
        let cell = self.touch(index);
        let slot = cell.free_slots.pop_first().unwrap_or_else(|| {
            cell.slots.push(None);
            cell.slots.len() as u32 - 1
        });
        cell.slots[slot as usize] = Some(entity);
        Listing { key, cell: index, slot }
    }

    pub fn get(&self, Listing { cell, slot, .. }: Listing) -> Option<Entity> {
        *self.cells.get(cell as usize)?.slots.get(slot as usize)?
    }

    pub fn tie(&mut self, Listing { cell, slot, .. }: Listing, entity: Entity) {
        let slot = self.cells.get_mut(cell as usize).and_then(|it| it.slots.get_mut(slot as usize));
        if let Some(slot) = slot {
            *slot = Some(entity);
        }
    }

    pub fn unlist(&mut self, listing: Listing) {
        let cell = self.touch(listing.cell);
        cell.slots[listing.slot as usize] = None;
        cell.free_slots.insert(listing.slot);
        Change::Leave.write(listing.slot, &mut cell.frame);
    }

    #[inline]
    pub fn frame(&mut self, listing: Listing) -> &mut BitWriter {
        &mut self.touch(listing.cell).frame
    }

    pub fn watch(&mut self, key: CellKey, gateway: GatewayId) {
        self.unwatch(key, gateway);
        let index = self.find_or_add(key);
        self.touch(index).awaiting_snapshot.push(gateway);
    }

    pub fn unwatch(&mut self, key: CellKey, gateway: GatewayId) {
        if let Some(&index) = self.by_key.get(&key) {
            let cell = self.touch(index);
            cell.watchers.retain(|watcher| *watcher != gateway);
            cell.awaiting_snapshot.retain(|watcher| *watcher != gateway);
        }
    }

    /// Hands out this tick's frames and snapshots. `describe` writes one entity's arrival.
    pub fn flush(&mut self, outlets: &mut Outlets, describe: impl Fn(Entity, u32, &mut BitWriter)) {
        for index in self.touched.drain(..) {
            let cell = &mut self.cells[index as usize];
            for &gateway in cell.watchers.iter().filter(|_| !cell.frame.is_empty()) {
                outlets.show(gateway, ToGateway::Frame(cell.key, cell.frame.as_bytes()));
            }
            cell.frame.clear();
            if !cell.awaiting_snapshot.is_empty() {
                let mut snapshot = BitWriter::default();
                for (slot, entity) in (0..).zip(&cell.slots) {
                    if let Some(entity) = entity {
                        describe(*entity, slot, &mut snapshot);
                    }
                }
                for gateway in cell.awaiting_snapshot.drain(..) {
                    outlets.show(gateway, ToGateway::Snapshot(cell.key, snapshot.as_bytes()));
                    cell.watchers.push(gateway);
                }
            }
            cell.touched = false;
            if cell.watchers.is_empty() && cell.free_slots.len() == cell.slots.len() {
                self.by_key.remove(&cell.key);
                self.unused.push(index);
            }
        }
    }

    #[inline]
    fn touch(&mut self, index: u32) -> &mut Cell {
        let cell = &mut self.cells[index as usize];
        if !cell.touched {
            cell.touched = true;
            self.touched.push(index);
        }
        cell
    }

    fn find_or_add(&mut self, key: CellKey) -> u32 {
        *self.by_key.entry(key).or_insert_with(|| {
            let cell = Cell {
                key,
                slots: Vec::new(),
                free_slots: BTreeSet::new(),
                frame: BitWriter::default(),
                watchers: Vec::new(),
                awaiting_snapshot: Vec::new(),
                touched: false,
            };
            match self.unused.pop() {
                Some(index) => {
                    self.cells[index as usize] = cell;
                    index
                }
                None => {
                    self.cells.push(cell);
                    self.cells.len() as u32 - 1
                }
            }
        })
    }
}

/// A snapshot has only how many slots a cell has, as each entity knows its own.
mod slot_count {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Entity;

    pub fn serialize<S: Serializer>(slots: &[Option<Entity>], out: S) -> Result<S::Ok, S::Error> {
        vec![false; slots.len()].serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Vec<Option<Entity>>, D::Error> {
        Ok(vec![None; Vec::<bool>::deserialize(from)?.len()])
    }
}
