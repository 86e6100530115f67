//! A lineage: all of some rules that the next must know to give the same things the same ids.
//!
//! A sim that joins a running world starts from the lineage, and so agrees with those that have been
//! through every reload.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_wire::{EntityId, PrefabId, schema::Schema, shape::Shape};

use super::{Blueprint, Rules, Terms, Timer};
use crate::{
    Sim,
    game::{Fault, Layout},
    reload::Traits,
};

#[derive(Serialize, Deserialize)]
struct Lineage {
    schema: Schema,
    traits: Vec<Traits>,
    messages: Vec<Shape>,
    timers: Vec<Timer>,
    counters: Vec<String>,
    boards: Vec<(String, u32)>,
    pile: Option<PrefabId>,
    placed: BTreeMap<String, EntityId>,
    next_id: u64,
}

impl Rules {
    pub(in crate::game) fn lineage(&self) -> String {
        let lineage = Lineage {
            schema: self.schema.clone(),
            traits: self.blueprints.iter().map(|blueprint| blueprint.traits).collect(),
            messages: self.messages.iter().map(|layout| layout.shape.clone()).collect(),
            timers: self.timers.clone(),
            counters: self.counters.clone(),
            boards: self.boards.clone(),
            pile: self.pile,
            placed: self.placed_ids(),
            next_id: self.next_id,
        };
        serde_json::to_string(&lineage).expect("it holds only what JSON can")
    }

    /// The rules that a sim has before its first. One that `resumes` from a snapshot has what they placed.
    pub(in crate::game) fn inherit(sim: &Sim, resumes: bool) -> Result<Rules, Fault> {
        let fresh = Rules::new(sim, None);
        let lineage = serde_json::from_str(sim.config.lineage.as_deref().unwrap_or("null"));
        let unreadable = |cause| {
            Fault::new(format!("the cluster's record of its scripts cannot be read: {cause}"))
        };
        let Some(lineage): Option<Lineage> = lineage.map_err(unreadable)? else { return Ok(fresh) };
        let (schema, of) = (lineage.schema, |shape: &Shape| Layout::of(shape.clone()));
        let terms = |it: &throng_wire::schema::Action| Terms {
            fields: of(&it.shape),
            result: of(&it.result),
            per_second: 1.0,
            is_durable: false,
        };
        let (placed_before, next_id) = match fresh.is_on_many_sims || resumes {
            true => (lineage.placed, lineage.next_id),
            false => (BTreeMap::new(), fresh.next_id),
        };
        Ok(Rules {
            components: schema.components.iter().map(|it| of(&it.shape)).collect(),
            blueprints: lineage.traits.into_iter().map(Blueprint::retired).collect(),
            actions: schema.actions.iter().map(terms).collect(),
            events: schema.events.iter().map(|it| (of(&it.shape), false)).collect(),
            messages: lineage.messages.iter().map(of).collect(),
            timers: lineage.timers,
            counters: lineage.counters,
            boards: lineage.boards,
            pile: lineage.pile,
            schema,
            placed_before,
            next_id,
            ..fresh
        })
    }

    pub(super) fn placed_ids(&self) -> BTreeMap<String, EntityId> {
        match self.is_engine {
            true => self.placed.iter().map(|(key, birth)| (key.clone(), birth.id)).collect(),
            // These were never loaded.
            false => self.placed_before.clone(),
        }
    }
}
