//! A player's actions between their arrival and their answer, and the events that it is told.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use throng_space::Vec3;
use throng_wire::{
    ActionId, EntityId, EventId, FineTick, Value,
    action::{Aim, REPEATS, Refusal, Request},
    control::ServerControl,
    input::MAX_LEAD_TICKS,
    outbox::OUTBOX_MESSAGES,
};

use crate::{EntityError, Sim, driver::Driver};

/// An action as it arrived: nothing in it has been checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Asked {
    pub number: u64,
    pub action: ActionId,
    pub tick: FineTick,
    pub aim: Option<Aim>,
    pub value: Vec<u8>,
    /// On how many ticks it has waited for the store.
    pub tries: u32,
}

/// An outcome that waits for its turn.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub number: u64,
    pub outcome: Result<Vec<u8>, Refusal>,
    /// The commit that must be saved first, or zero.
    pub commit: u64,
    /// When it was handled, since the game began.
    pub tick: u64,
}

/// How a player has lately used one action.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ActionRate {
    pub action: ActionId,
    /// How many more it may send now, as of `counted`, in ticks since the game began.
    pub allowance: f64,
    pub counted: u64,
    /// Its cooldown ends at this moment, on the same count.
    pub ready_at: f64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Requests {
    /// How many have arrived, and how many of those have been handled.
    pub received: u64,
    pub handled: u64,
    pub waiting: VecDeque<Asked>,
    pub answers: VecDeque<Answer>,
    pub rates: Vec<ActionRate>,
}

impl Requests {
    /// Takes only the next in order. Returns false if the player is further ahead than a client can be.
    pub fn accept(&mut self, Request { number, action, tick, aim, value }: Request) -> bool {
        if number == self.received {
            self.received += 1;
            self.waiting.push_back(Asked {
                number,
                action,
                tick,
                aim,
                value: value.into(),
                tries: 0,
            });
        }
        self.waiting.len() + self.answers.len() <= OUTBOX_MESSAGES
    }
}

/// An action whose moment the avatar has reached.
pub struct Due {
    pub asked: Asked,
    /// Its moment, in ticks from now: as claimed, but no earlier than loss can explain.
    pub ticks: f64,
    pub eye: Vec3,
}

impl Sim {
    /// An action waits until its avatar has taken the step that its player had, so that it is judged
    /// from where the player stood.
    pub(crate) fn next_due(&mut self, avatar: EntityId) -> Option<Due> {
        let (driver, body) = (self.entities.get::<Driver>(avatar), self.body(avatar)?);
        let (earliest, latest) = driver.map_or((0, 0), |driver| {
            (
                driver.stepped_from().since(self.tick) - i32::from(REPEATS),
                driver.stepped_to().since(self.tick),
            )
        });
        let has_come = |asked: &mut Asked| {
            let ticks = asked.tick.since(self.tick);
            ticks <= latest.into() || ticks > MAX_LEAD_TICKS.into() || driver.is_none()
        };
        let asked = self.players.requests_of(avatar)?.waiting.pop_front_if(has_come)?;
        let ticks = asked.tick.since(self.tick).clamp(earliest.into(), latest.into());
        let eye = driver.and_then(|driver| driver.eye_at(ticks - f64::from(latest)));
        Some(Due { asked, ticks, eye: eye.unwrap_or_else(|| self.motor.eye(&body)) })
    }

    pub(crate) fn answer(&mut self, avatar: EntityId, Answer { number, outcome, .. }: &Answer) {
        self.post(
            avatar,
            &ServerControl::Outcome(*number, outcome.as_deref().map_err(Refusal::clone)).encode(),
        );
    }

    /// From an avatar's middle to the nearest of what another entity takes up.
    pub(crate) fn gap_m(&self, avatar: EntityId, other: EntityId) -> f64 {
        let Some((own, body)) = self.body(avatar).zip(self.seen_body(other)) else {
            return f64::INFINITY;
        };
        let from = own.position.towards(self.motor.eye(&own), 0.5);
        match self.entry_of(other).and_then(|entry| entry.solid) {
            Some(solid) => {
                let over_m = from.y - from.y.clamp(solid.at.y, solid.at.y + solid.height);
                solid.footprint(from.x, from.z).gap_m.max(0.0).hypot(over_m)
            }
            None => (body.position - from).length(),
        }
    }

    /// Shows an event to the players of `avatars`. A dropped player gets it on resuming, unless it
    /// is no longer among the newest that its outbox holds.
    pub fn tell(
        &mut self,
        avatars: &[EntityId],
        source: EntityId,
        event: EventId,
        values: &[Value],
    ) -> Result<(), EntityError> {
        let control = self.telling(source, event, values)?;
        for avatar in avatars {
            self.post(*avatar, &control);
        }
        Ok(())
    }

    /// The control message that shows an event.
    pub(crate) fn telling(
        &self,
        source: EntityId,
        event: EventId,
        values: &[Value],
    ) -> Result<Vec<u8>, EntityError> {
        let value = self.config.world.schema.event(event)?.shape.encode(values)?;
        Ok(ServerControl::Event(event, source, &value).encode())
    }

    /// Shows an event to all who see its source, in bytes that they share. A lost packet loses it.
    pub fn emit(
        &mut self,
        source: EntityId,
        event: EventId,
        values: &[Value],
    ) -> Result<(), EntityError> {
        let value = self.config.world.schema.event(event)?.shape.encode(values)?;
        self.publisher.add_event(self.entities.find(source)?, event, value);
        Ok(())
    }

    /// The avatars whose players would get an event.
    pub(crate) fn audience_of(&self, source: EntityId, event: EventId) -> Vec<EntityId> {
        let range_m = self.config.world.schema.events[event.index()].range_m;
        self.avatars_near(source, range_m.map_or(f64::MAX, f64::from))
    }

    /// Those within a range that can see an entity.
    pub(crate) fn avatars_near(&self, source: EntityId, range_m: f64) -> Vec<EntityId> {
        let Some((from, prefab)) = self.body(source).zip(self.prefab_of(source)) else {
            return Vec::new();
        };
        let is_global = self.traits[prefab.index()].is_global;
        let hears = |avatar: &EntityId| {
            let is_near = |body: throng_space::Body| {
                (body.position - from.position).level_length() <= range_m
            };
            (is_global || self.seen_body(*avatar).is_some_and(is_near))
                && self.may_see(*avatar, source)
        };
        self.players
            .avatars()
            .chain(self.border.ghost_players.iter().copied())
            .filter(hears)
            .collect()
    }
}
