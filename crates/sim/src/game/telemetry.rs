//! Telemetry's events that come from the rules: a script's own, and deaths.

use throng_space::Vec3;
use throng_wire::{
    ComponentId, FromValue, Value,
    schema::{self, Schema},
    shape::{Kind, check_name},
};

use super::{Fault, Turn, plain, turn::Effect};
use crate::notebook::Sighting;

const MAX_DETAIL_BYTES: usize = 200;
const HEALTH_NAMES: [&str; 2] = ["health", "hp"];

/// The number of an avatar's whose fall to zero is a death: a component, and a field's position.
pub type Vital = (ComponentId, usize);

/// That which is `named` as `Component.field`, or else the first that is called health.
pub fn find_vital(schema: &Schema, named: Option<&str>) -> Option<Vital> {
    let is_health = |name: &str| HEALTH_NAMES.iter().any(|it| it.eq_ignore_ascii_case(name));
    schema::current(&schema.components).find_map(|(id, component)| {
        let (own, mut fields) = (&component.shape.name, component.shape.fields.iter());
        let at = fields.position(|field| {
            let is_meant = match named {
                Some(named) => named.split_once('.') == Some((own, &field.name)),
                None => is_health(&field.name) || (is_health(own) && !field.name.contains("max")),
            };
            is_meant && matches!(field.kind, Kind::Int { .. } | Kind::Number { .. })
        })?;
        Some((ComponentId(id), at))
    })
}

pub fn is_death((_, field): Vital, old: Option<&[Value]>, new: Option<&[Value]>) -> bool {
    let number = |values: Option<&[Value]>| match values?.get(field)? {
        Value::Int(n) => Some(*n as f64),
        other => f64::from_value(other),
    };
    number(old).zip(number(new)).is_some_and(|(old, new)| old > 0.0 && new <= 0.0)
}

/// What [`Turn::record`] notes beside the event's name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Recorded {
    /// By default where the handler's entity is.
    pub at: Option<Vec3>,
    pub value: Option<f64>,
    pub detail: Option<String>,
}

impl Turn<'_> {
    /// Records an event for telemetry. It is a player's if the handler's entity is an avatar, or is owned by one.
    pub fn record(&mut self, event: &str, more: Recorded) -> Result<(), Fault> {
        check_name(event)?;
        let sighting = self.sighting(event, more)?;
        let numbers = <[f64; 3]>::from(sighting.at).into_iter().chain(sighting.value);
        match { numbers }.all(f64::is_finite) {
            true => self.request(Effect::Record(sighting.into())),
            false => Err(Fault::new("an event's `at` and `value` must be finite")),
        }
    }

    /// One of the engine's own, which costs a handler nothing.
    pub(super) fn record_step(&mut self, event: &str, detail: String) -> Result<(), Fault> {
        let sighting =
            self.sighting(event, Recorded { detail: Some(detail), ..Recorded::default() })?;
        self.add_effect(Effect::Record(sighting.into()));
        Ok(())
    }

    fn sighting(
        &self,
        event: &str,
        Recorded { at, value, detail }: Recorded,
    ) -> Result<Sighting, Fault> {
        let at = at.map_or_else(|| self.own().map(|own| own.position()), Ok)?;
        let detail = detail.map(|text| plain::text(&text, MAX_DETAIL_BYTES));
        Ok(Sighting { value, detail, ..Sighting::new(event, at) })
    }
}
