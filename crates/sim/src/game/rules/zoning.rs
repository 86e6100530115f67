//! Joins a world's geography to its declarations: the entities of zones, and what objects turn into.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::Value as Json;
use throng_space::{Relief, Tiles, Vec3};
use throng_wire::{EntityId, PrefabId, Value, content::Hash, schema::BodyKind, shape::Kind};

use super::{Birth, DeclaredId, Rules};
use crate::{
    game::{Fault, Geography, Place, Placing, Spawn, streaming::ZONE_IDS},
    id_map::IdMap,
};

#[derive(Default)]
pub struct Zoning {
    /// By zone, with walls first.
    pub unsaved: Vec<Vec<EntityId>>,
    pub saved: Vec<Vec<EntityId>>,
    /// Of the unsaved.
    pub births: IdMap<Birth>,
    pub zone_of: BTreeMap<EntityId, usize>,
    /// The point whose ground its height is measured from, unless that is its own.
    pub anchors: IdMap<[f64; 2]>,
}

impl Rules {
    /// Comes before any declaration.
    #[doc(hidden)]
    pub fn set_geography(&mut self, geography: Arc<Geography>, relief: Option<Relief>) {
        if let Some(land) = geography.land.clone().filter(|_| self.terrain.tiles().is_some()) {
            self.terrain = self.terrain.with_tiles(Tiles::new(land, relief)).into();
        }
        self.geography = geography;
    }

    /// The height of the sea, if the land has one.
    pub fn water_m(&self) -> Option<f64> {
        self.geography.land.as_ref()?.water_m
    }

    /// All that scripts have placed, which leaves out the entities of zones.
    #[doc(hidden)]
    pub fn placed(&self) -> impl Iterator<Item = (PrefabId, Vec3)> {
        let all = self.placed.values().chain(self.placed_saved.values());
        all.filter(|it| !self.zoning.zone_of.contains_key(&it.id))
            .map(|it| (it.prefab, it.body.position))
    }

    /// Comes after them all.
    pub(super) fn settle_geography(&mut self) -> Result<(), Fault> {
        let geography = self.geography.clone();
        for (kind, object) in geography.land.iter().flat_map(|land| &land.objects) {
            let Some(name) = &object.prefab else { continue };
            let prefab =
                self.prefab_named(name).and_then(|it| match self.blueprints[it.index()].is_saved {
                    true => Ok(it),
                    false => Err(Fault::new(format!(
                        "the object `{}` turns into `{name}`, which is not saved",
                        object.name
                    ))
                    .with_help(
                        "give the prefab `saved = true`, or a restart \
                         would lose all that had been touched",
                    )),
                });
            let place = || {
                vec![Place {
                    file: "land/land.toml".into(),
                    line: geography.object_lines.get(kind).copied().unwrap_or(1),
                }]
            };
            self.touched
                .insert(*kind, (prefab.map_err(|fault| fault.traced(place))?, object.touch_m));
        }
        for (index, zone) in geography.zones.iter().enumerate() {
            self.zoning.unsaved.push(Vec::new());
            self.zoning.saved.push(Vec::new());
            for placing in &zone.entities {
                let place = || vec![Place { file: zone.file.clone(), line: placing.line }];
                self.place_in_zone(index, placing).map_err(|fault| fault.traced(place))?;
            }
            let Zoning { unsaved, births, .. } = &mut self.zoning;
            unsaved[index].sort_by_key(|id| {
                self.blueprints[births[id].prefab.index()].traits.body != BodyKind::Static
            });
        }
        Ok(())
    }

    pub(in crate::game) fn prefab_named(&self, name: &str) -> Result<PrefabId, Fault> {
        match self.names.get(name) {
            Some(DeclaredId::Prefab(prefab)) => Ok(*prefab),
            _ => {
                let known = self.names.iter().filter(|(name, it)| {
                    matches!(it, DeclaredId::Prefab(_)) && !name.contains('.')
                });
                Err(Fault::unknown(
                    format!("there is no prefab `{name}`"),
                    name,
                    known.map(|(name, _)| name.as_str()),
                ))
            }
        }
    }

    fn place_in_zone(&mut self, zone: usize, placing: &Placing) -> Result<(), Fault> {
        let prefab = match self.prefab_named(&placing.prefab) {
            Err(_) if placing.is_optional => return Ok(()),
            prefab => prefab?,
        };
        let at = placing.at.raised(self.ground(placing.anchor[0], placing.anchor[1]).y);
        let mut spawn = Spawn::new().at(at).yaw(placing.yaw);
        for (component, field, value) in &placing.fields {
            let DeclaredId::Component(id) = self.find(component)? else {
                return Err(Fault::new(format!("`{component}` is not a component")));
            };
            let layout = &self.components[id.index()];
            let value = value_of(&layout.shape.fields[layout.index_of(field)?].kind, value);
            let wrong =
                || Fault::new(format!("`{component}.{field}` cannot hold what it is given"));
            spawn.components.push((id, vec![(field.clone(), value.ok_or_else(wrong)?)]));
        }
        let mut birth = self.conceive(EntityId(0), prefab, &spawn, (at, 0))?;
        let (traits, name) =
            (self.blueprints[prefab.index()].traits, &self.geography.zones[zone].name);
        let id = if traits.is_saved && traits.body != BodyKind::Avatar {
            let spot = placing
                .name
                .as_ref()
                .map(|own| format!("{} {name} {own}", self.saved_name(prefab)));
            let spot = spot.unwrap_or_else(|| format!("{} in {name}", self.spot_of(&birth)));
            let id = self.place_saved(birth, spot);
            self.zoning.saved[zone].push(id);
            id
        } else {
            let Placing { prefab, at, yaw, fields, .. } = placing;
            let mut hash = Hash::of(
                format!("{name} {prefab} {at:?} {yaw} {fields:?}{}", self.copy_name()).as_bytes(),
            );
            let id_of = |hash: Hash| EntityId(ZONE_IDS.start + hash.short() % ZONE_IDS.start);
            while self.zoning.births.contains_key(&id_of(hash)) {
                hash = Hash::of(&hash.0);
            }
            birth.id = id_of(hash);
            self.zoning.unsaved[zone].push(birth.id);
            self.zoning.births.entry(birth.id).or_insert(birth).id
        };
        self.zoning.zone_of.insert(id, zone);
        self.zoning
            .anchors
            .extend((placing.anchor != [at.x, at.z]).then_some((id, placing.anchor)));
        Ok(())
    }
}

fn value_of(kind: &Kind, json: &Json) -> Option<Value> {
    Some(match (kind, json) {
        (Kind::Bool, Json::Bool(flag)) => Value::Bool(*flag),
        (Kind::Int { .. }, Json::Number(number)) => {
            Value::Int(number.as_f64().filter(|it| it.fract() == 0.0)? as i64)
        }
        (Kind::Number { .. }, Json::Number(number)) => Value::Number(number.as_f64()?),
        (Kind::Text { .. } | Kind::Enum { .. }, Json::String(text)) => text.as_str().into(),
        (Kind::Vector { .. } | Kind::Position, Json::Array(_)) => {
            Vec3::from(serde_json::from_value::<[f64; 3]>(json.clone()).ok()?).into()
        }
        (Kind::List { of, .. }, Json::Array(items)) => {
            Value::List(items.iter().map(|it| value_of(of, it)).collect::<Option<_>>()?)
        }
        (Kind::Map { key, value, .. }, Json::Object(pairs)) => {
            let key = |text: &String| {
                value_of(key, &text.as_str().into()).or_else(|| value_of(key, &text.parse().ok()?))
            };
            Value::Map(
                pairs
                    .iter()
                    .map(|(name, it)| key(name).zip(value_of(value, it)))
                    .collect::<Option<_>>()?,
            )
        }
        (Kind::Record { fields }, Json::Object(given))
            if given.keys().all(|it| fields.iter().any(|field| field.name == *it)) =>
        {
            let field = |it: &throng_wire::shape::Field| {
                Some((
                    it.name.clone(),
                    given
                        .get(&it.name)
                        .map_or(Some(it.kind.zero()), |json| value_of(&it.kind, json))?,
                ))
            };
            Value::Record(fields.iter().map(field).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}
