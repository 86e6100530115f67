//! Snapshots of a sim: all that its next tick depends on, down to the order in which entities lie in memory.
//!
//! What follows from the rules is left out, as those are loaded again.

use std::sync::Arc;

use bevy_ecs::{bundle::Bundle, entity::Entity, world::World};
use serde::{Deserialize, Serialize};
use throng_space::Tile;
use throng_wire::{
    ComponentId, EntityId, Value,
    snapshot::{Error, packed, shared},
    snapshot_fields,
};

use crate::{
    Sim,
    border::Ghost,
    components::Values,
    driver::Driver,
    entities::{Awake, Entities, Named, Placed},
    players::Presence,
    publish::Published,
    sight::ViewRange,
};

snapshot_fields! {
    Sim {
        packed: [
            tick, index, physics, walkers, attention, players, outlets, border, spawn_points, events,
            world_phase, uses_sight
        ],
    }
    apart: [config, scenery, traits, motor, entities, publisher, stopwatch, notebook, fingerprinting]
}

/// One entity, with its parts borrowed or owned.
#[derive(Serialize, Deserialize)]
struct Row<Always, P, D, V, G> {
    always: Always,
    published: Option<P>,
    driver: Option<D>,
    view: Option<V>,
    ghost: Option<G>,
    is_own: bool,
}

type Owned = Row<(Named, Placed, Awake, Values), Published, Driver, ViewRange, Ghost>;
type Written = (Vec<(EntityId, ComponentId)>, Vec<(EntityId, ComponentId, Option<Vec<Value>>)>);

/// Stands in for an entity's place in memory, until a snapshot has been read whole.
pub fn nowhere() -> Entity {
    Entity::PLACEHOLDER
}

impl Sim {
    /// It is between two ticks, with no navigation mesh half built.
    pub fn can_snapshot(&self) -> bool {
        self.publisher.is_at_rest() && !self.walkers.ways.is_surveying()
    }

    pub(crate) fn write_snapshot(&self, out: &mut Vec<u8>) -> Result<(), Error> {
        self.write_fields(out)?;
        self.motor.scene.write_fields(out)?;
        let tiles = self.config.terrain.tiles().into_iter().flat_map(|tiles| tiles.all());
        let (tiles, objects): (Vec<_>, Vec<_>) =
            tiles.map(|(at, tile, objects)| ((at, tile.clone()), objects)).unzip();
        shared::write(out, &tiles)?;
        packed::write(out, &objects)?;
        packed::write(out, &self.publisher.cells)?;
        self.entities.write_snapshot(out)
    }

    pub(crate) fn read_snapshot(&mut self, bytes: &mut &[u8]) -> Result<(), Error> {
        self.read_fields(bytes)?;
        self.motor.scene.read_fields(bytes)?;
        let tiles: Vec<([i32; 2], Arc<Tile>)> = shared::read(bytes)?;
        let objects: Vec<_> = packed::read(bytes)?;
        if !tiles.is_empty() {
            self.change_tiles(&Default::default(), |all| {
                for ((at, tile), objects) in tiles.into_iter().zip(objects) {
                    all.set(at, Some(tile));
                    all.set_objects(at, objects);
                }
            });
        }
        self.publisher.cells = packed::read(bytes)?;
        self.entities = Entities::read_snapshot(bytes)?;
        self.tie_up();
        Ok(())
    }

    /// Tells all that refers to an entity where it now is in memory.
    fn tie_up(&mut self) {
        let Entities { ecs, by_id, ghosts, .. } = &self.entities;
        for &entity in by_id.values().chain(ghosts.values()) {
            let entry = ecs.get::<Placed>(entity).and_then(|it| it.entry);
            if let Some(entry) = entry {
                self.index.tie(entry, entity);
            }
            let listing = ecs.get::<Published>(entity).and_then(|it| it.listing);
            if let Some(listing) = listing {
                self.publisher.cells.tie(listing, entity);
            }
        }
        for (avatar, session) in &mut self.players.sessions {
            session.entity = by_id.get(avatar).copied().unwrap_or_else(nowhere);
            if let Presence::Seated(seat) = session.presence {
                self.players.seats.insert(seat, (*avatar, session.entity));
            }
        }
    }
}

impl Entities {
    /// A query that meets several new tables at once takes them in no set order. Making them all at the start, one
    /// by one, leaves the order of entities to depend on nothing but their rows.
    pub fn make_tables(&mut self) {
        for makeup in 0..16 {
            let first = spawn(&mut self.ecs, blank([1, 2, 4, 8].map(|part| makeup & part != 0)));
            self.ecs.despawn(first);
            self.meet_tables();
        }
    }

    fn write_snapshot(&self, out: &mut Vec<u8>) -> Result<(), Error> {
        let ecs = &self.ecs;
        let rows = || {
            ecs.storages()
                .tables
                .iter()
                .flat_map(|it| it.entities())
                .map(|it| ecs.entity(*it))
                .filter(|it| it.contains::<Named>())
        };
        packed::write(out, &rows().count())?;
        for it in rows() {
            let (Some(named), Some(placed), Some(awake), Some(values)) =
                (it.get::<Named>(), it.get::<Placed>(), it.get::<Awake>(), it.get::<Values>())
            else {
                return Err(Error("an entity lacks a part that all have".into()));
            };
            let row = Row {
                always: (named, placed, awake, values),
                published: it.get::<Published>(),
                driver: it.get::<Driver>(),
                view: it.get::<ViewRange>(),
                ghost: it.get::<Ghost>(),
                is_own: self.by_id.get(&named.0.id) == Some(&it.id()),
            };
            packed::write(out, &row)?;
        }
        let id = |entity: &Entity| Some(ecs.get::<Named>(*entity)?.0.id);
        let (order, before) = (self.changes.order.iter(), self.changes.before.iter());
        let written: Written = (
            order.filter_map(|(entity, component)| Some((id(entity)?, *component))).collect(),
            before
                .filter_map(|((entity, it), old)| Some((id(entity)?, *it, old.clone())))
                .collect(),
        );
        packed::write(out, &(&self.dormant, self.next_id, &self.attachments, written))
    }

    fn read_snapshot(bytes: &mut &[u8]) -> Result<Entities, Error> {
        let mut all = Entities::new(EntityId(1));
        for _ in 0..packed::read::<usize>(bytes)? {
            let row: Owned = packed::read(bytes)?;
            let (id, is_own) = (row.always.0.0.id, row.is_own);
            let entity = spawn(&mut all.ecs, row);
            if is_own { &mut all.by_id } else { &mut all.ghosts }.insert(id, entity);
        }
        let (order, before): Written;
        (all.dormant, all.next_id, all.attachments, (order, before)) = packed::read(bytes)?;
        all.changes.order =
            order.into_iter().filter_map(|(id, it)| Some((all.any(id)?, it))).collect();
        all.changes.before = before
            .into_iter()
            .filter_map(|(id, it, old)| Some(((all.any(id)?, it), old)))
            .collect();
        Ok(all)
    }
}

/// One with such of the optional parts.
fn blank([published, driver, view, ghost]: [bool; 4]) -> Owned {
    let placed = Placed { body: Default::default(), falls: false, entry: None };
    Row {
        always: (Named::nobody(), placed, Awake::FULLY, Values::default()),
        published: published.then(Published::default),
        driver: driver.then(Driver::unseated),
        view: view.then_some(ViewRange(0)),
        ghost: ghost.then(Ghost::default),
        is_own: false,
    }
}

/// All at once, as adding one part at a time would move it from table to table.
fn spawn(ecs: &mut World, row: Owned) -> Entity {
    fn finish(ecs: &mut World, parts: impl Bundle, ghost: Option<Ghost>) -> Entity {
        match ghost {
            Some(ghost) => ecs.spawn((parts, ghost)).id(),
            None => ecs.spawn(parts).id(),
        }
    }
    let Row { always, published, driver, view, ghost, .. } = row;
    match (published, driver, view) {
        (None, None, None) => finish(ecs, always, ghost),
        (None, None, Some(view)) => finish(ecs, (always, view), ghost),
        (None, Some(driver), None) => finish(ecs, (always, driver), ghost),
        (None, Some(driver), Some(view)) => finish(ecs, (always, driver, view), ghost),
        (Some(shown), None, None) => finish(ecs, (always, shown), ghost),
        (Some(shown), None, Some(view)) => finish(ecs, (always, shown, view), ghost),
        (Some(shown), Some(driver), None) => finish(ecs, (always, shown, driver), ghost),
        (Some(shown), Some(driver), Some(view)) => {
            finish(ecs, (always, shown, driver, view), ghost)
        }
    }
}
