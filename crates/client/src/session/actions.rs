//! A session's actions: sent once and in order, repeated in packets, and waited for.

use std::collections::VecDeque;

use throng_wire::{
    ActionId, FineTick, Value,
    action::{MAX_REPEAT_BYTES, REPEATS},
    bits::BitWriter,
    outbox::Outbox,
    schema::{self, Action, Schema},
};

use crate::Refusal;

/// Names an action that was sent, in the [`Event::Answered`](crate::Event::Answered) for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(pub(super) u64);

/// Why an action was not sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ActError {
    #[error("the client is not in a world")]
    NotJoined,
    #[error("too many actions are waiting for the server")]
    Backlog,
    #[error("{0}")]
    Invalid(String),
    /// Its cooldown or its cost rules it out.
    #[error(transparent)]
    NotReady(Refusal),
}

#[derive(Clone, Copy, Debug)]
pub struct Pending {
    pub ticket: Ticket,
    pub number: u64,
    pub action: ActionId,
    tick: FineTick,
}

#[derive(Debug, Default)]
pub struct Actions {
    pub outbox: Outbox,
    pending: VecDeque<Pending>,
    /// When each action was last sent and then accepted.
    accepted: Vec<(ActionId, FineTick)>,
    /// Each with how many more packets it goes in.
    repeats: VecDeque<(u8, Vec<u8>)>,
    tickets: u64,
}

impl Actions {
    /// Takes the encoded control message of the action whose number is the outbox's count.
    pub fn push(&mut self, action: ActionId, tick: FineTick, control: Vec<u8>) -> Ticket {
        self.tickets += 1;
        let (ticket, number) = (Ticket(self.tickets), self.outbox.count());
        self.pending.push_back(Pending { ticket, number, action, tick });
        self.repeats.push_back((REPEATS, control.clone()));
        self.outbox.push(control);
        ticket
    }

    /// The server reads them only in order, so the first that does not fit ends them.
    pub fn write_repeats(&mut self, packet: &mut BitWriter) {
        packet.align();
        let mut room_bytes = Some(MAX_REPEAT_BYTES);
        self.repeats.retain_mut(|(left, control)| {
            room_bytes = room_bytes.and_then(|room| room.checked_sub(control.len() + 2));
            if room_bytes.is_some() {
                packet.put_bytes(control);
            }
            *left -= 1;
            *left > 0
        });
    }

    /// Ends the wait for an action, and gives it with any before it whose answers were lost.
    pub fn answer(&mut self, number: u64, is_accepted: bool) -> Vec<Pending> {
        self.outbox.confirm(number.saturating_add(1));
        let ended = self.pending.partition_point(|pending| pending.number <= number);
        let ended: Vec<_> = self.pending.drain(..ended).collect();
        if let Some(last) = ended.last().filter(|last| is_accepted && last.number == number) {
            self.accepted.retain(|(action, _)| *action != last.action);
            self.accepted.push((last.action, last.tick));
        }
        ended
    }

    /// Forgets a session that has ended, and gives what it never answered.
    pub fn abandon(&mut self) -> VecDeque<Pending> {
        std::mem::replace(self, Actions { tickets: self.tickets, ..Actions::default() }).pending
    }

    /// An action that is refused starts no cooldown.
    pub fn ticks_since(&self, action: ActionId, now: FineTick) -> Option<f64> {
        let pending = self.pending.iter().map(|pending| (pending.action, pending.tick));
        let (_, tick) = self.accepted.iter().copied().chain(pending).rfind(|it| it.0 == action)?;
        // After nine hours or more the count has wrapped.
        Some(now.since(tick)).filter(|ticks| *ticks > -256.0)
    }
}

pub fn find<'a>(schema: &'a Schema, name: &str) -> Result<(ActionId, &'a Action), ActError> {
    let (id, action) = schema::find(&schema.actions, name)
        .ok_or_else(|| ActError::Invalid(format!("the world has no action `{name}`")))?;
    Ok((ActionId(id), action))
}

pub fn encode(
    Action { shape, .. }: &Action,
    fields: &[(&str, Value)],
) -> Result<Vec<u8>, ActError> {
    let (name, invalid) = (&shape.name, ActError::Invalid);
    if let Some((extra, _)) = fields.iter().find(|(given, _)| shape.index_of(given).is_none()) {
        return Err(invalid(format!("`{name}` has no field `{extra}`")));
    }
    let value_of = |wanted: &str| match fields.iter().find(|(given, _)| *given == wanted) {
        Some((_, value)) => Ok(value.clone()),
        None => Err(invalid(format!("`{name}.{wanted}` is missing"))),
    };
    let values: Result<Vec<_>, _> = shape.fields.iter().map(|it| value_of(&it.name)).collect();
    shape.encode(&values?).map_err(|error| invalid(error.to_string()))
}
