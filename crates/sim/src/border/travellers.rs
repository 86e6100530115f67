//! The sim's half of a handoff: an entity is packed where it was, and goes on where it arrives.
//!
//! Its ghost becomes it, and it becomes a ghost, so neither sim's handlers see it missing for a tick.

use serde::{Deserialize, Serialize};
use throng_wire::{ComponentId, EntityId, Tick, chart::SimId, schema::BodyKind};

use super::{
    Ghost, Whereabouts,
    ghosts::{Likeness, audience_without},
};
use crate::{
    Sim, components::Values, driver::Driver, entities::Placed, physics::Rigid, players::Session,
    publish::Published, walking::Walker,
};

/// An entity that comes later than this makes up no more of the steps that it missed.
const MOST_MISSED_TICKS: i32 = 8;

#[derive(Serialize, Deserialize)]
pub struct Traveller {
    likeness: Likeness,
    falls: bool,
    /// As clients have them, some with the stamp of an action.
    encoded: Vec<(ComponentId, Vec<u8>)>,
    /// The sims that have its ghost. It has none while its player is away.
    audience: Option<Vec<SimId>>,
    driver: Option<Driver>,
    session: Option<Session>,
    rigid: Option<Rigid>,
    walker: Option<Box<Walker>>,
    /// If it is a trigger, what it has been told is in it.
    touching: Option<Vec<EntityId>>,
}

impl Traveller {
    pub fn id(&self) -> EntityId {
        self.likeness.identity.id
    }
}

impl Sim {
    /// Comes once the tick has been published. Into another instance it leaves no ghost behind.
    pub(crate) fn pack(&mut self, id: EntityId, to: SimId, is_voyage: bool) -> Option<Traveller> {
        let entity = self.entities.find(id).ok()?;
        let (likeness, rigid, me) = (self.likeness(entity)?, self.rigid_of(id), self.border.me);
        let touching =
            self.entry_of(id).filter(|it| it.kind == BodyKind::Trigger).map(|it| &it.touching);
        let touching = touching.map(|all| {
            all.iter().filter_map(|place| Some(self.index.get(*place)?.identity.id)).collect()
        });
        if is_voyage {
            self.unshare(entity, false);
        }
        let session = self.pack_session(id, to);
        let mut found = self.entities.ecs.entity_mut(entity);
        let audience = found.get_mut::<Published>().map(|mut published| {
            let others = published.audience.take();
            others
                .iter()
                .flat_map(|it| it.iter().copied())
                .chain((!is_voyage).then_some(me))
                .collect()
        });
        let encoded = std::mem::take(&mut found.get_mut::<Values>()?.encoded);
        let (falls, driver) = (found.get::<Placed>()?.falls, found.take::<Driver>());
        self.entities.by_id.remove(&id);
        self.physics.remove_moving(id);
        self.border.astray.remove(&id);
        let (since, roll) = (self.tick, self.border.chart().roll);
        self.border.whereabouts.insert(id, Whereabouts { sim: to, as_of: since + 1 });
        let input = driver.as_ref().map(Driver::last_input);
        let walker = self.take_walker(id).map(Box::new);
        let demeanour = walker.as_ref().and_then(|walker| walker.memory.demeanour());
        self.haunt(id, entity, Ghost { owner: to, since, roll, input, demeanour });
        self.entities.stir(entity);
        if is_voyage || audience.is_none() {
            self.dispel(id);
        }
        Some(Traveller {
            likeness,
            falls,
            encoded,
            audience,
            driver,
            session,
            rigid,
            walker,
            touching,
        })
    }

    /// `packed_on` is the last tick that it was stepped for.
    pub(crate) fn unpack(&mut self, traveller: Traveller, packed_on: Tick) {
        let Traveller {
            likeness,
            falls,
            encoded,
            audience,
            driver,
            session,
            rigid,
            walker,
            touching,
        } = traveller;
        let (id, body) = (likeness.identity.id, likeness.body);
        let entity = self.take_on(likeness, packed_on);
        self.entities.ghosts.remove(&id);
        self.entities.by_id.insert(id, entity);
        self.border.ghost_players.remove(&id);
        self.border.whereabouts.remove(&id);
        self.border.graves.remove(&id);
        if let Some(inside) = touching {
            self.take_over_trigger(id, &inside);
        }
        self.entities.set_falling(entity, falls);
        let mut found = self.entities.ecs.entity_mut(entity);
        found.remove::<Ghost>();
        found
            .get_mut::<Values>()
            .into_iter()
            .zip([encoded])
            .for_each(|(mut it, new)| it.encoded = new);
        if let Some(driver) = driver {
            _ = found.insert(driver);
        }
        match audience.zip(found.get_mut::<Published>()) {
            Some((audience, mut published)) => {
                (published.is_ghost, published.is_outdated, published.has_history) =
                    (false, true, true);
                published.audience = audience_without(audience, self.border.me);
            }
            None => self.hide(id, entity),
        }
        if let Some(session) = session {
            self.unpack_session(id, entity, session);
        }
        self.physics.remove_moving(id);
        self.move_dynamic(id, &body);
        if let Some(rigid) = rigid {
            self.restore_rigid(id, rigid);
        }
        self.walkers.all.extend(walker.map(|walker| (id, *walker)));
        self.follow_ground(id);
        (0..self.tick.since(packed_on).min(MOST_MISSED_TICKS)).for_each(|_| self.catch_up(id));
    }
}
