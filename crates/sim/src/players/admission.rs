//! Admission: who is let in, who waits in the queue, and who is turned away.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId,
    bus::{Reclaim, ToGateway},
    control::{CloseReason, Closed, Hello, ServerControl},
    packed,
};

use super::{Presence, SECRET_CHARS};
use crate::{Sim, seats::Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Admission {
    /// How many avatars may be in the world. As many again may be away.
    pub max_players: u32,
    /// How many newcomers may wait.
    pub max_queued: u32,
    /// How long a dropped player's avatar stays in the world.
    pub linger_s: u32,
    /// How long after a drop a session can be resumed.
    pub resume_s: u32,
}

/// A player with no session here, for whom there is room. The game must welcome it, turn it away,
/// defer it, or pass it to the sim that has its avatar.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arrival {
    pub(crate) seat: Seat,
    #[serde(with = "packed::as_json")]
    pub hello: Hello,
    /// On how many ticks the game has looked at it.
    pub tries: u32,
    /// Set if it has been playing all along, and its sim may have been lost.
    pub(crate) reclaim: Option<Reclaim>,
    /// Its token is of this avatar, which another sim may have.
    pub(crate) seeks: Option<EntityId>,
}

impl Sim {
    /// A token ends with its avatar's id, so that it can be followed to whichever sim has that.
    pub(super) fn sought_by(&self, hello: &Hello) -> Option<EntityId> {
        let id = u64::from_str_radix(hello.token.as_ref()?.get(SECRET_CHARS..)?, 16).ok()?;
        Some(EntityId(id)).filter(|id| self.border.is_shared && !self.players.has(*id))
    }

    pub(crate) fn handle_reclaim(&mut self, seat: Seat, reclaim: Reclaim) {
        self.players.arrivals.retain(|arrival| arrival.seat != seat);
        self.defer(Arrival {
            seat,
            hello: Hello::default(),
            tries: 0,
            reclaim: Some(reclaim),
            seeks: None,
        });
    }

    /// Gives a player the session that its token names, if that is here.
    pub(crate) fn resume(&mut self, Arrival { seat, hello, .. }: &Arrival) -> bool {
        let is_known = self.players.session_of(hello).is_some();
        if is_known {
            self.admit(*seat, hello.clone());
        }
        is_known
    }

    pub(crate) fn handle_hello(&mut self, seat: Seat, hello: Hello) {
        let known = self.players.session_of(&hello).map(|(_, presence)| presence);
        let in_world = matches!(known, Some(Presence::Seated(_) | Presence::Lingering(_)));
        if in_world || (self.has_room() && self.players.queue.is_empty()) {
            return self.admit(seat, hello);
        }
        let queue = &mut self.players.queue;
        if queue.len() >= self.config.admission.max_queued as usize {
            return self
                .close(seat, Closed::new(CloseReason::Full, "the world is full; try again later"));
        }
        // Someone who was dropped has waited once already.
        let place = if known.is_some() { 0 } else { queue.len() };
        queue.insert(place, (seat, hello));
        self.outlets.notify(
            seat.0,
            ToGateway::Control(seat.1, &ServerControl::Queued(place as u32 + 1).encode()),
        );
    }

    pub(super) fn has_room(&self) -> bool {
        self.players.sessions.len() - self.players.away
            + self.players.arrivals.len()
            + self.players.elsewhere
            < self.config.admission.max_players as usize
    }

    pub(super) fn admit(&mut self, seat: Seat, hello: Hello) {
        match self.players.session_of(&hello) {
            Some((avatar, _)) if self.make_way(seat, avatar, hello.attempt) => {
                self.take_seat(seat, avatar, &hello, None)
            }
            Some(_) => {}
            None => self.players.arrivals.push_back(Arrival {
                seat,
                hello,
                tries: 0,
                reclaim: None,
                seeks: None,
            }),
        }
    }

    /// Closes an avatar's connection for a new one, or else closes the new one and returns false.
    pub(super) fn make_way(&mut self, seat: Seat, avatar: EntityId, attempt: u32) -> bool {
        let Some(old) = self.players.seat_of(avatar) else { return true };
        // A hello on a connection that its client has given up can come after that client's next.
        let is_late = (1..self.players.sessions[&avatar].attempt).contains(&attempt);
        match is_late {
            true => self.close(
                seat,
                Closed::new(CloseReason::Timeout, "a newer connection has this session"),
            ),
            false => self
                .close(old, Closed::new(CloseReason::Replaced, "you joined from somewhere else")),
        }
        !is_late
    }

    pub fn take_arrivals(&mut self) -> VecDeque<Arrival> {
        std::mem::take(&mut self.players.arrivals)
    }

    pub(crate) fn defer(&mut self, arrival: Arrival) {
        self.players.arrivals.push_back(arrival);
    }

    pub(crate) fn turn_away(&mut self, arrival: Arrival, closed: Closed) {
        self.close(arrival.seat, closed);
    }

    pub fn queued_count(&self) -> usize {
        self.players.queue.len()
    }
}
