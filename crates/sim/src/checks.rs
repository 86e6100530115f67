//! Self-checks: what must hold of a sim's own books at the end of every tick.

use serde::{Deserialize, Serialize};
use throng_wire::{EntityId, schema::Audience};

use crate::{
    Sim,
    components::Values,
    entities::{Named, Placed, check},
    players::Presence,
    publish::Published,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Checks {
    #[default]
    Off,
    /// Bodies, the index, cells and sessions, once a second.
    Light,
    /// Those and every component's values and bytes, on every tick.
    Full,
}

/// What does not hold, and of which entity.
pub type Finding = (&'static str, EntityId);

impl Sim {
    /// Call it after each tick.
    pub fn check(&self, checks: Checks) -> Vec<Finding> {
        let is_due = match checks {
            Checks::Off => false,
            Checks::Light => self.tick.0.is_multiple_of(self.config.world.tick_rate.into()),
            Checks::Full => true,
        };
        let ids = if is_due { self.entities.ids() } else { Vec::new() };
        let check = |id| {
            let values = (checks == Checks::Full).then(|| self.check_values(id)).flatten();
            Some((self.check_entity(id).or(values)?, id))
        };
        ids.into_iter().filter_map(check).collect()
    }

    fn check_entity(&self, id: EntityId) -> Option<&'static str> {
        let (entities, entity) = (&self.entities, self.entities.find(id).ok()?);
        let Some((named, placed)) = entities.get::<Named>(id).zip(entities.get::<Placed>(id))
        else {
            return Some("it is not in memory");
        };
        let listing = entities.get::<Published>(id).and_then(|it| it.listing);
        let session = self.players.sessions.get(&id);
        let seat = session.and_then(|it| {
            if let Presence::Seated(seat) = it.presence { Some(seat) } else { None }
        });
        let wrong = [
            (named.0.id != id, "another entity is in its place"),
            (entities.ghosts.contains_key(&id), "it is both owned and a ghost"),
            (check(placed.body).is_err(), "its position or velocity is out of bounds"),
            (
                placed
                    .entry
                    .is_some_and(|at| self.index.get(at).is_none_or(|it| it.entity != entity)),
                "the index has lost it",
            ),
            (
                listing.is_some_and(|it| self.publisher.cells.get(it) != Some(entity)),
                "its cell has lost it",
            ),
            (session.is_some_and(|it| it.entity != entity), "its session has another entity"),
            (
                seat.is_some_and(|seat| self.players.seats.get(seat) != Some((id, entity))),
                "its connection has another avatar",
            ),
        ];
        wrong.into_iter().find_map(|(is_so, what)| is_so.then_some(what))
    }

    fn check_values(&self, id: EntityId) -> Option<&'static str> {
        let (entity, values) = (self.entities.find(id).ok()?, self.entities.get::<Values>(id)?);
        values.current.iter().find_map(|(component, fields)| {
            let known = &self.config.world.schema.components[component.index()];
            if fields.len() != known.shape.fields.len() {
                return Some("a component has the wrong number of fields");
            }
            // What is never sent may be of any size, and what has just been written is sent on the next tick.
            if known.retired
                || known.audience == Audience::Nobody
                || self.entities.changes.before.contains_key(&(entity, *component))
            {
                return None;
            }
            let sent = values.encoded.iter().find(|(its, _)| its == component).map(|it| &it.1);
            match known.shape.encode(fields) {
                Err(_) => Some("a field is out of its range"),
                Ok(bytes) if sent.is_some_and(|sent| sent.starts_with(&bytes)) => None,
                Ok(_) => Some("clients have other values than the sim"),
            }
        })
    }

    /// Plants a bug, a value that changes with nobody told, to show that checks and replays notice.
    #[doc(hidden)]
    pub fn plant_silent_change(
        &mut self,
        id: EntityId,
        component: throng_wire::ComponentId,
        new: Vec<throng_wire::Value>,
    ) {
        let values =
            self.entities.find(id).ok().and_then(|it| self.entities.ecs.get_mut::<Values>(it));
        values
            .into_iter()
            .zip([new])
            .for_each(|(mut values, new)| values.set(component, Some(new)));
    }
}
