//! What the Studio is told of a game's entities, as JSON. `web/studio/src/api/live.ts` has the shapes.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use throng_space::{Body, yaw};
use throng_wire::{
    CellKey, EntityId, FromValue, Value, content::Bounds, frame::Identity, saved::Role,
    schema::Schema,
};

use super::{Game, adjusting::is_adjustable, saving};
use crate::{Sim, components::Values, entities::Named};

const MAX_DOTS: usize = 4000;
const MAX_FOUND: usize = 50;
const HANDOFF_S: i32 = 3;
/// What a saved record that waits for its commit, and a message, take of memory.
const RECORD_BYTES: usize = 400;
const LETTER_BYTES: usize = 120;

/// To the centimetre.
pub(super) fn short(metres: f64) -> f64 {
    (metres * 100.0).round() / 100.0
}

impl Sim {
    /// Those of its own within some bounds: players, then NPCs, then the rest. Also how many were left out.
    pub(super) fn entities_within(&self, bounds: Option<Bounds>) -> (Vec<(Identity, Body)>, usize) {
        let is_within =
            |at: throng_space::Vec3| bounds.is_none_or(|it| it.distance_m([at.x, at.z]) == 0.0);
        let mut all: Vec<_> =
            self.published_entities().filter(|it| is_within(it.1.position)).collect();
        let left_out = all.len().saturating_sub(MAX_DOTS);
        if left_out > 0 {
            all.select_nth_unstable_by_key(MAX_DOTS, |(it, _)| (self.rank_of(it), it.id));
            all.truncate(MAX_DOTS);
        }
        all.sort_by_cached_key(|(it, _)| (self.rank_of(it), it.id));
        (all, left_out)
    }

    fn rank_of(&self, it: &Identity) -> usize {
        let is_player = it.owner == Some(it.id) && self.players.has(it.id);
        if is_player { 0 } else { 2 - usize::from(self.traits[it.prefab.index()].is_npc) }
    }

    pub fn name_of(&self, id: EntityId) -> Option<&str> {
        if let [Value::Text(name)] = self.get(id, Schema::NAME)? { Some(name) } else { None }
    }

    fn dot(&self, (identity, body): &(Identity, Body)) -> Json {
        let kind = ["player", "npc", "other"][self.rank_of(identity)];
        json!({
            "id": identity.id,
            "prefab": self.config.world.schema.prefabs[identity.prefab.index()].name,
            "name": self.name_of(identity.id),
            "kind": kind,
            "at": (<[f64; 3]>::from(body.position).map(short)),
            "yaw": short(yaw::to_radians(body.yaw)),
            "sim": self.border.me.number,
            "instance": self.border.instance,
        })
    }

    pub fn instance(&self) -> u32 {
        self.border.instance
    }

    pub fn scenery(&self) -> &[throng_wire::look::Piece] {
        &self.scenery
    }

    /// The names of its players, by their avatars.
    pub fn player_names(&self) -> Json {
        self.players.avatars().map(|id| (id.to_string(), json!(self.name_of(id)))).collect()
    }

    /// By an id, or by a part of a name or of a prefab's.
    pub fn search(&self, text: &str) -> Vec<Json> {
        let text = text.trim().trim_start_matches('#').to_lowercase();
        let (id, has) =
            (text.parse().ok().map(EntityId), |name: &str| name.to_lowercase().contains(&text));
        let prefabs: Vec<_> =
            self.config.world.schema.prefabs.iter().map(|it| has(&it.name)).collect();
        let is_meant = |it: &Identity| {
            Some(it.id) == id || prefabs[it.prefab.index()] || self.name_of(it.id).is_some_and(has)
        };
        let mut found: Vec<_> = self.published_entities().filter(|(it, _)| is_meant(it)).collect();
        found.sort_by_cached_key(|(it, _)| (self.rank_of(it), it.id));
        found.iter().take(MAX_FOUND).map(|it| self.dot(it)).collect()
    }
}

impl Game {
    /// Its part of the live map, with its entities counted by sectors of so many cells.
    pub fn overview(&self, sim: &Sim, bounds: Bounds, sector_cells: i32) -> Json {
        let ((shown, left_out), mut sectors) =
            (sim.entities_within(Some(bounds)), BTreeMap::<_, u32>::new());
        let reach = bounds.grown(f64::from(sector_cells * CellKey::SIDE_M));
        for at in sim
            .published_entities()
            .map(|it| it.1.position)
            .filter(|at| reach.distance_m([at.x, at.z]) == 0.0)
        {
            let cell = CellKey::containing(0, at.x, at.z);
            *sectors.entry([cell.x, cell.z].map(|it| it.div_euclid(sector_cells))).or_default() +=
                1;
        }
        let rate = i32::from(sim.world().tick_rate);
        let recent = sim
            .notebook
            .handoffs
            .iter()
            .take_while(|it| sim.tick.since(it.tick) < HANDOFF_S * rate);
        let handoffs = recent.map(|it| {
            let (from, age_ms) = (sim.border.me.number, sim.tick.since(it.tick) * 1000 / rate);
            json!({
                "id": it.entity,
                "from": from,
                "to": it.to.number,
                "at": it.at,
                "age_ms": age_ms,
            })
        });
        json!({
            "dots": shown.iter().map(|it| sim.dot(it)).collect::<Json>(),
            "left_out": left_out,
            "sectors": Vec::from_iter(sectors),
            "handoffs": handoffs.collect::<Json>(),
            "zones": self.active_zones().collect::<Json>(),
        })
    }

    pub fn role_of(&self, avatar: EntityId) -> Option<Role> {
        Some(self.books.cards.get(&avatar)?.account.role)
    }

    /// Nothing unless the entity is its own.
    pub fn describe(&self, sim: &Sim, id: EntityId) -> Option<Json> {
        let (identity, body) = (sim.entities.get::<Named>(id)?.0, sim.body(id)?);
        let components =
            sim.entities.get::<Values>(id)?.current.iter().filter_map(|(component, values)| {
                let known = Some(&self.rules.schema.components[component.index()])
                    .filter(|it| !it.retired)?;
                let fields = known.shape.fields.iter().zip(values);
                let fields = fields.map(|(it, value)| {
                    json!({
                        "name": it.name,
                        "kind": it.kind,
                        "value": saving::value_to_json(value),
                    })
                });
                Some(json!({
                    "name": known.shape.name,
                    "audience": known.audience,
                    "is_editable": is_adjustable(*component, &known.shape.name),
                    "fields": fields.collect::<Json>(),
                }))
            });
        let timers = self.rules.timers_of(identity.prefab).iter().filter_map(|timer| {
            let seconds =
                self.timers.due(id, *timer)?.saturating_sub(self.ticks) as f64 * sim.tick_s();
            Some(json!({
                "name": self.rules.timers[usize::from(timer.0)].name,
                "seconds": short(seconds),
            }))
        });
        let player = self.books.cards.get(&id).map(|card| {
            let (is_connected, view_m) = (sim.players.is_seated(id), sim.view_range_m(id));
            json!({
                "role": card.account.role,
                "guest": card.account.guest,
                "is_connected": is_connected,
                "view_m": view_m,
            })
        });
        let walk = sim.walkers.all.get(&id).map(|walker| {
            let (state, ahead) = walker.progress();
            json!({ "state": state.name(), "path": ([&[body.position], ahead].concat()) })
        });
        let mut all = sim.dot(&(identity, body));
        let more = [
            ("velocity", json!(body.velocity)),
            ("owner", json!(identity.owner)),
            ("components", components.collect()),
            ("timers", timers.collect()),
            ("player", json!(player)),
            ("walk", json!(walk)),
            ("mind", json!(self.thought_of(sim, id))),
        ];
        for (name, value) in more {
            all[name] = value;
        }
        Some(all)
    }

    fn thought_of(&self, sim: &Sim, id: EntityId) -> Option<Json> {
        let [plan, step, _, _, facts, ..] = sim.get(id, self.rules.npcs.components?.mind)? else {
            return None;
        };
        Some(json!({
            "plan": plan,
            "step": step,
            "facts": BTreeMap::<String,
            String>::from_value(facts)?,
        }))
    }

    /// About how many bytes each part of it takes.
    pub fn memory(&self, sim: &Sim) -> [(&'static str, usize); 6] {
        let tiles = sim
            .config
            .terrain
            .tiles()
            .map_or(0, |it| it.count() * usize::from(it.info().samples).pow(2) * 12);
        [
            ("entities", sim.entities.memory_bytes()),
            ("scripts", self.rules.script_bytes()),
            ("land", tiles),
            ("paths", sim.walkers.ways.memory_bytes()),
            ("physics", sim.physics.memory_bytes()),
            (
                "messages and saving",
                self.post.len() * LETTER_BYTES + self.health().backlog * RECORD_BYTES,
            ),
        ]
    }
}
