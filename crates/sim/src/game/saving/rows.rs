//! Rows: an entity as the store has it, by names, and the way from the one to the other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_space::{Body, Vec3};
use throng_wire::{
    ComponentId, EntityId, PrefabId, Value,
    frame::Visibility,
    saved::{Record, Table},
    schema::{self, BodyKind, Schema},
};

use super::{
    areas::{AVATARS, area_of},
    migration::shaped,
    values::{self, SavedFields},
};
use crate::{
    Sim,
    entities::{Named, check},
    game::{Fault, Game, Rules},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SavedComponent {
    /// How many of its migrations it has had.
    #[serde(default, skip_serializing_if = "is_default")]
    version: usize,
    /// None where the entity lacks a component that its prefab has.
    fields: Option<SavedFields>,
}

pub type SavedComponents = BTreeMap<String, SavedComponent>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    pub prefab: String,
    /// An avatar whose prefab is not saved has none, nor anything below but components.
    #[serde(skip_serializing_if = "is_default")]
    at: Option<[f64; 3]>,
    /// It stood on endless land, which may lie otherwise by the time that it is back.
    #[serde(skip_serializing_if = "is_default")]
    grounded: bool,
    #[serde(skip_serializing_if = "is_default")]
    yaw: u16,
    #[serde(skip_serializing_if = "is_default")]
    name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    team: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Option<EntityId>,
    #[serde(skip_serializing_if = "is_default")]
    parent: Option<(EntityId, [f64; 3])>,
    #[serde(skip_serializing_if = "is_default")]
    visible: Option<Visibility>,
    #[serde(skip_serializing_if = "is_default")]
    intangible: bool,
    /// It has yet to hear that it was spawned.
    #[serde(skip_serializing_if = "is_default")]
    pub unborn: bool,
    /// When each fires, by the calendar. A repeating one that was stopped has no time.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    timers: BTreeMap<String, Option<i64>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub components: SavedComponents,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A row's components, migrated.
#[derive(Default)]
pub struct Unpacked {
    /// Each with those of its fields that were saved, or with none to take it away.
    known: Vec<(ComponentId, Option<Vec<Option<Value>>>)>,
    /// What is not declared now, and goes back to the store as it came.
    spare: SavedComponents,
}

impl Row {
    pub fn body(&self, sim: &Sim) -> Option<Body> {
        let [x, y, z] = self.at?;
        let y = if self.grounded { sim.config.terrain.height_m(x, z) } else { y };
        check(Body { position: Vec3::new(x, y, z), yaw: self.yaw, ..Body::default() }).ok()
    }

    pub fn references(&self, ids: &mut Vec<EntityId>) {
        ids.extend(self.owner.into_iter().chain(self.parent.map(|(parent, _)| parent)));
        let fields = self.components.values().filter_map(|component| component.fields.as_ref());
        fields.for_each(|fields| values::references(fields, ids));
    }
}

impl Rules {
    pub(in crate::game) fn unpack(&self, mut spare: SavedComponents) -> Result<Unpacked, Fault> {
        let mut known = Vec::new();
        for (&component, saved) in &self.saved {
            let shape = &self.components[component.index()].shape;
            let old = spare.remove(saved.key(shape));
            let Some(SavedComponent { version, fields }) = old else { continue };
            let Some(mut fields) = fields else {
                known.push((component, None));
                continue;
            };
            saved.migrate(version, &mut fields)?;
            let mut read = |name: &str, kind| {
                let Some(json) = fields.remove(name) else { return Ok(None) };
                let value = values::from_json(&json).and_then(|value| shaped(kind, value));
                value.map(Some).ok_or_else(|| {
                    Fault::new(format!(
                        "the saved `{}.{name}` is {json}, and must be {kind}",
                        shape.name
                    ))
                    .with_help("mend the migration that converts it")
                    .traced(|| saved.place.iter().cloned().collect())
                })
            };
            let values = shape.fields.iter().map(|field| read(&field.name, &field.kind));
            known.push((component, Some(values.collect::<Result<_, _>>()?)));
            if !fields.is_empty() {
                let version = saved.migrations.len();
                spare.insert(
                    saved.key(shape).clone(),
                    SavedComponent { version, fields: Some(fields) },
                );
            }
        }
        Ok(Unpacked { known, spare })
    }

    pub(in crate::game) fn pack(
        &self,
        sim: &Sim,
        (id, prefab): (EntityId, PrefabId),
        mut components: SavedComponents,
    ) -> SavedComponents {
        for (&component, saved) in &self.saved {
            let (shape, version) =
                (&self.components[component.index()].shape, saved.migrations.len());
            let values = sim.get(id, component);
            let is_usual =
                || self.blueprints[prefab.index()].components.iter().any(|it| it.0 == component);
            let spare =
                components.remove(saved.key(shape)).and_then(|it| it.fields).unwrap_or_default();
            if values.is_some() || is_usual() {
                let fields =
                    values.map(|it| spare.into_iter().chain(values::by_name(shape, it)).collect());
                components.insert(saved.key(shape).clone(), SavedComponent { version, fields });
            }
        }
        components
    }
}

impl Game {
    pub(super) fn write_changed_rows(&mut self, sim: &Sim) {
        let sure = self.residents.changed.extract_if(.., |id| !self.cluster.is_on_probation(*id));
        for id in sure.collect::<Vec<_>>() {
            self.write_row(sim, id);
        }
    }

    pub(super) fn write_row(&mut self, sim: &Sim, id: EntityId) {
        let (Some(resident), Some(Named(identity)), Some(body)) =
            (self.residents.get(id), sim.entities.get(id), sim.body(id))
        else {
            return;
        };
        let (prefab, blueprint) =
            (identity.prefab, &self.rules.blueprints[identity.prefab.index()]);
        let is_avatar = resident.area == AVATARS;
        let mut row = Row {
            prefab: self.rules.saved_name(prefab).into(),
            components: self.rules.pack(sim, (id, prefab), resident.spare.clone()),
            ..Row::default()
        };
        let text = |component| match sim.get(id, component) {
            Some([Value::Text(text)]) => Some(text.clone()),
            _ => None,
        };
        if blueprint.is_saved || !is_avatar {
            // An avatar in an instance is saved where it left the open world.
            let body = self.books.cards.get(&id).and_then(|card| card.home).unwrap_or(body);
            (row.at, row.yaw, row.team) =
                (Some(body.position.into()), body.yaw, text(Schema::TEAM));
            row.grounded = body.grounded && sim.config.terrain.tiles().is_some();
            for &timer in self.rules.timers_of(prefab) {
                let (known, due) =
                    (&self.rules.timers[usize::from(timer.0)], self.timers.due(id, timer));
                let left_ms =
                    |due: u64| due.saturating_sub(self.ticks) as f64 * sim.tick_s() * 1000.0;
                if due.is_some() || known.every_ticks.is_some() {
                    row.timers.insert(
                        known.name.clone(),
                        due.map(|due| self.books.now_ms + left_ms(due) as i64),
                    );
                }
            }
        }
        if !is_avatar {
            let parent = sim.get(id, Schema::ATTACHMENT).and_then(schema::attachment);
            let is_lasting = |(parent, _): &(EntityId, Vec3)| self.residents.is_thing(*parent);
            row.parent = parent.filter(is_lasting).map(|(parent, offset)| (parent, offset.into()));
            row.visible = Some(identity.visibility).filter(|it| *it != blueprint.traits.visibility);
            (row.name, row.owner, row.unborn) =
                (text(Schema::NAME), identity.owner, self.unborn.contains(&id));
            row.intangible = sim.get(id, Schema::INTANGIBLE).is_some();
        }
        let area = area_of(sim.border.instance, &blueprint.traits, body.position);
        self.residents.note_written(id, area, &body, self.ticks);
        self.books.journal.put(Table::Entities, Record::new(id, area, id.0 as i64, &row));
    }

    /// Gives an entity that was just made what was saved of it.
    pub(in crate::game) fn restore(
        &mut self,
        sim: &mut Sim,
        id: EntityId,
        row: &Row,
        unpacked: Unpacked,
    ) {
        let (Ok(entity), Some(prefab)) = (sim.entities.find(id), sim.prefab_of(id)) else { return };
        self.restore_components(sim, id, unpacked);
        let blueprint = &self.rules.blueprints[prefab.index()];
        let Some(body) = row.body(sim).filter(|_| blueprint.is_saved) else { return };
        if let Some(own) = sim.body(id).filter(|_| blueprint.traits.body == BodyKind::Avatar) {
            let gait = throng_wire::state::Gait { heading: body.yaw, ..own.gait };
            sim.relocate(id, Body { gait, ..body });
        }
        let text = |text: &Option<String>| text.as_deref().map(|text| vec![text.into()]);
        let parent =
            row.parent.map(|(parent, [x, y, z])| vec![parent.into(), x.into(), y.into(), z.into()]);
        for (component, values) in [
            (Schema::NAME, text(&row.name)),
            (Schema::TEAM, text(&row.team)),
            (Schema::INTANGIBLE, row.intangible.then(Vec::new)),
            (Schema::ATTACHMENT, parent),
        ] {
            if let Some(values) = values {
                sim.store(entity, component, Some(values));
            }
        }
        if let Some(visibility) = row.visible {
            sim.set_visibility(id, visibility);
        }
        for &timer in self.rules.timers_of(prefab) {
            if let Some(due_ms) = row.timers.get(&self.rules.timers[usize::from(timer.0)].name) {
                self.timers.set(id, timer, due_ms.map(|due_ms| self.tick_at(sim, due_ms)));
            }
        }
    }

    pub(in crate::game) fn restore_components(
        &mut self,
        sim: &mut Sim,
        id: EntityId,
        unpacked: Unpacked,
    ) {
        let Ok(entity) = sim.entities.find(id) else { return };
        for (component, saved) in unpacked.known {
            let usual = sim
                .get(id, component)
                .unwrap_or(&self.rules.components[component.index()].defaults);
            let filled =
                |(saved, usual): (Option<Value>, &Value)| saved.unwrap_or_else(|| usual.clone());
            let values = saved.map(|saved| saved.into_iter().zip(usual).map(filled).collect());
            sim.store(entity, component, values);
        }
        if let Some(resident) = self.residents.get_mut(id) {
            resident.spare = unpacked.spare;
        }
    }

    /// The first tick, after this one, that is not before a time by the calendar.
    pub(super) fn tick_at(&self, sim: &Sim, due_ms: i64) -> u64 {
        let ticks = (due_ms - self.books.now_ms) as f64 / 1000.0 / sim.tick_s();
        self.ticks + ticks.ceil().max(1.0) as u64
    }
}
