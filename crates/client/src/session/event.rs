//! What a session reports: its status, and everything that changes.

use throng_wire::{
    EntityId, EventId, Fields, Malformed, action::Refusal, control::Closed, world::WorldInfo,
};

use super::Ticket;
use crate::Declared;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    Connecting,
    /// The world is full; this is the client's place in its queue, from 1.
    Queued(u32),
    Playing,
    /// The connection was lost, and the client is trying to resume its session.
    Reconnecting,
    /// The client has stopped for good.
    Closed(Closed),
}

/// Something that has changed. The mirror already shows it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    Status(Status),
    /// An entity came into view, with its components.
    Entered(EntityId),
    Exited(EntityId),
    /// A component was added, changed or removed.
    #[non_exhaustive]
    Changed {
        entity: EntityId,
        component: String,
    },
    /// One of the world's events.
    #[non_exhaustive]
    Emitted {
        name: String,
        fields: Fields,
        source: EntityId,
    },
    /// An action's result, or why it was refused.
    #[non_exhaustive]
    Answered {
        ticket: Ticket,
        outcome: Result<Fields, Refusal>,
    },
    /// The server turned the avatar to this yaw. Controls that are set from now on should start there.
    Turned(f64),
    /// The view of this name has changed, or has gone.
    View(String),
    /// The world's scripts were reloaded.
    Reloaded,
    /// What is wrong with the world's scripts, or nothing once they are mended.
    Fault(Option<String>),
}

impl Event {
    /// The world's event that this is, as the type that `throng types` wrote for it.
    pub fn read<E: Declared>(&self) -> Option<E> {
        match self {
            Event::Emitted { name, fields, .. } if name == E::NAME => E::from_fields(fields),
            _ => None,
        }
    }

    pub(super) fn emitted(
        world: &WorldInfo,
        event: EventId,
        source: EntityId,
        value: &[u8],
    ) -> Result<Event, Malformed> {
        let shape = &world.schema.event(event)?.shape;
        Ok(Event::Emitted {
            name: shape.name.clone(),
            fields: shape.named(shape.decode(value)?),
            source,
        })
    }
}
