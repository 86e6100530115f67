//! Adjustments: what the Studio changes in a running game. Each runs as a handler of its entity would.

use serde::{Deserialize, Serialize};
use throng_space::Vec3;
use throng_wire::{
    ComponentId, EntityId, Value,
    schema::{self, Schema},
};

use super::{Fault, Game, field::widened, saving};
use crate::Sim;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Adjustment {
    /// A component's name, a field's, and its value as it would be saved, in JSON.
    Set(String, String, String),
    /// With no height it goes to the ground.
    Teleport { x: f64, y: Option<f64>, z: f64 },
    /// A control message for its player.
    Show(Vec<u8>),
}

/// Of the engine's own, only those that a script can write too.
pub fn is_adjustable(component: ComponentId, name: &str) -> bool {
    [Schema::NAME, Schema::TEAM].contains(&component)
        || (component.index() >= Schema::BUILT_IN && !name.contains('.'))
}

impl Game {
    pub fn adjust(
        &mut self,
        sim: &mut Sim,
        id: EntityId,
        adjustment: &Adjustment,
    ) -> Result<(), Fault> {
        sim.entities.find(id)?;
        match adjustment {
            Adjustment::Show(control) => {
                sim.show(id, control);
                Ok(())
            }
            _ if !self.is_sure_of(id) || self.is_settling() => {
                Err(Fault::new("it is changing sims just now; try again"))
            }
            Adjustment::Set(component, field, json) => {
                self.set_field(sim, id, (component, field), json)
            }
            &Adjustment::Teleport { x, y, z } => self.intervene(sim, Some(id), &|turn| {
                turn.set_position(y.map_or_else(|| turn.ground(x, z), |y| Vec3::new(x, y, z)))
            }),
        }
    }

    fn set_field(
        &mut self,
        sim: &mut Sim,
        id: EntityId,
        (name, field): (&str, &str),
        json: &str,
    ) -> Result<(), Fault> {
        let found =
            schema::find(&self.rules.schema.components, name).map(|(id, _)| ComponentId(id));
        let component = found.filter(|it| is_adjustable(*it, name)).ok_or_else(|| {
            Fault::new(format!("there is no component `{name}` that can be edited"))
        })?;
        let layout = &self.rules.components[component.index()];
        let kind = &layout.shape.fields[layout.index_of(field)?].kind;
        let value = serde_json::from_str(json).ok().and_then(|json| saving::value_from_json(&json));
        let value =
            widened(kind, value.ok_or_else(|| Fault::new(format!("`{field}` cannot hold that")))?);
        self.intervene(sim, Some(id), &|turn| match (component, &value) {
            (Schema::NAME, Value::Text(text)) => turn.set_name(Some(text)),
            (Schema::TEAM, Value::Text(text)) => turn.set_team(Some(text)),
            _ => turn.set(component, field, value.clone()),
        })
    }
}
