//! Films a sim for the Studio to draw. `web/studio/src/api/replay.ts` has the shape of a frame.
//!
//! Recordings hold frames, so that shape may only grow.

use std::{collections::BTreeMap, f64::consts::TAU, sync::Arc};

use serde_json::{Value as Json, json};
use throng_space::yaw;
use throng_wire::{
    ComponentId, EntityId, Value, content::Bounds, schema::Audience, world::WorldInfo,
};

use super::{inspecting::short, saving::value_to_json};
use crate::{Sim, components::Values, driver::Driver};

/// What the frames so far have said.
#[derive(Default)]
pub struct Film {
    world: Option<Arc<WorldInfo>>,
    cast: BTreeMap<EntityId, Actor>,
    free_slots: Vec<u32>,
    /// The next that has never been used.
    pub next_slot: u32,
    frames: u64,
}

struct Actor {
    slot: u32,
    pose: Option<[f64; 5]>,
    components: Vec<(ComponentId, Vec<Value>)>,
    seen_in: u64,
}

impl Film {
    /// One that leaves out the world's declarations, and whose slots start at some number.
    pub fn of_entities(sim: &Sim, next_slot: u32) -> Film {
        Film { world: Some(sim.config.world.clone()), next_slot, ..Film::default() }
    }

    /// The last frame again, as if it were the first.
    pub fn still(&mut self, sim: &Sim, tick: u64) -> Json {
        self.world = None;
        self.cast.values_mut().for_each(|it| (it.pose, it.components) = (None, Vec::new()));
        self.shoot(sim, tick, None)
    }

    pub fn shoot(&mut self, sim: &Sim, tick: u64, bounds: Option<Bounds>) -> Json {
        let [mut came, mut poses, mut components] = [(); 3].map(|()| Vec::<Json>::new());
        self.frames += 1;
        for (identity, body) in sim.entities_within(bounds).0 {
            let id = identity.id;
            let actor = self.cast.entry(id).or_insert_with(|| {
                let slot = self.free_slots.pop().unwrap_or(self.next_slot);
                self.next_slot = self.next_slot.max(slot + 1);
                Actor { slot, pose: None, components: Vec::new(), seen_in: 0 }
            });
            if actor.pose.is_none() {
                let (slot, is_player, view_m) =
                    (actor.slot, sim.players.has(id), sim.view_range_m(id));
                came.push(json!({
                    "slot": slot,
                    "id": id,
                    "prefab": identity.prefab,
                    "is_player": is_player,
                    "view_m": view_m,
                }));
            }
            actor.seen_in = self.frames;
            let pitch = sim.entities.get::<Driver>(id).map_or(0, |it| it.last_input().pitch);
            let [x, y, z] = body.position.into();
            let pose =
                [x, y, z, yaw::to_radians(body.yaw), f64::from(pitch) / 65_536.0 * TAU].map(short);
            if actor.pose.replace(pose) != Some(pose) {
                poses.extend([json!(actor.slot)].into_iter().chain(pose.map(Json::from)));
            }
            actor.dress(sim, id, &mut components);
        }
        let gone = self.cast.extract_if(.., |_, it| it.seen_in != self.frames);
        let went: Vec<_> = gone.map(|(_, actor)| actor.slot).collect();
        self.free_slots.extend(&went);
        let mut frame = json!({ "tick": tick, "went": went });
        (frame["came"], frame["poses"], frame["components"]) =
            (came.into(), poses.into(), components.into());
        let old = self.world.replace(sim.config.world.clone());
        if !old.is_some_and(|old| Arc::ptr_eq(&old, &sim.config.world)) {
            frame["world"] = json!({ "info": sim.world(), "scenery": sim.scenery() });
        }
        frame
    }
}

impl Actor {
    fn dress(&mut self, sim: &Sim, id: EntityId, changes: &mut Vec<Json>) {
        let Some(values) = sim.entities.get::<Values>(id) else { return };
        let shown = || {
            values.current.iter().filter(|(component, _)| {
                let known = &sim.world().schema.components[component.index()];
                !known.retired && known.audience != Audience::Nobody
            })
        };
        if shown().eq(&self.components) {
            return;
        }
        for (component, fields) in shown().filter(|it| !self.components.contains(it)) {
            changes.push(json!([
                self.slot,
                component,
                fields.iter().map(value_to_json).collect::<Json>()
            ]));
        }
        for (component, _) in
            self.components.iter().filter(|(old, _)| !shown().any(|it| it.0 == *old))
        {
            changes.push(json!([self.slot, component, null]));
        }
        self.components = shown().cloned().collect();
    }
}
