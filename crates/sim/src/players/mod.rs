//! Players, and their sessions, which outlive their connections.
//!
//! Sessions live here and not in a gateway, because a player may come back through another one.

mod admission;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bevy_ecs::entity::Entity;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId, Malformed, Tick,
    bus::ToGateway,
    chart::GatewayId,
    control::{ClientControl, CloseReason, Closed, Hello, ServerControl, Welcome},
    input::Input,
    outbox::Outbox,
};

pub use self::admission::{Admission, Arrival};
use crate::{
    Event, Sim,
    driver::Driver,
    entities::Awake,
    publish::Published,
    requests::Requests,
    seats::{Seat, Seats},
};

/// Longer than any search for an avatar.
const ABANDONED_S: i32 = 15;
const SECRET_CHARS: usize = 32;
/// A token starts with this if its player has opted out of telemetry. It then goes wherever the session does.
const OPTED_OUT: &str = "x";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    Seated(Seat),
    /// Dropped at this tick, with the avatar still in the world.
    Lingering(Tick),
    /// Dropped at this tick, with the avatar put away.
    Away(Tick),
}

#[derive(Serialize, Deserialize)]
pub struct Session {
    #[serde(skip, default = "crate::snapshot::nowhere")]
    pub entity: Entity,
    pub token: String,
    pub presence: Presence,
    pub outbox: Outbox,
    pub requests: Requests,
    /// How often it has changed sim on this connection, as its gateway counts.
    pub hop: u64,
    /// Of the hello that it was last admitted by.
    attempt: u32,
    /// The token in the hello that began it.
    successor_of: Option<String>,
}

impl Session {
    pub fn new(entity: Entity, token: String, presence: Presence) -> Session {
        let (outbox, requests) = Default::default();
        Session {
            entity,
            token,
            presence,
            outbox,
            requests,
            hop: 0,
            attempt: 0,
            successor_of: None,
        }
    }

    pub fn has_opted_out(&self) -> bool {
        self.token.starts_with(OPTED_OUT)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Players {
    pub sessions: BTreeMap<EntityId, Session>,
    by_token: FxHashMap<String, EntityId>,
    #[serde(skip)]
    pub seats: Seats,
    #[serde(with = "throng_wire::snapshot::named")]
    queue: VecDeque<(Seat, Hello)>,
    arrivals: VecDeque<Arrival>,
    away: usize,
    /// The avatars that may have actions waiting.
    pub asking: BTreeSet<EntityId>,
    /// The avatars that have gained or lost a connection.
    pub came_or_went: BTreeSet<EntityId>,
    /// Those that have changed team.
    pub regrouped: BTreeSet<EntityId>,
    /// The seats whose avatars have just gone to other sims, and those of them that have said goodbye.
    pub departed: BTreeMap<Seat, (EntityId, Tick)>,
    pub farewells: Vec<EntityId>,
    /// Connections that ended before their welcome. Their hellos may still be on a way between sims.
    pub abandoned: BTreeMap<Seat, Tick>,
    /// How many players other sims have.
    pub elsewhere: usize,
    secrets_made: u64,
}

impl Players {
    pub fn has(&self, avatar: EntityId) -> bool {
        self.sessions.contains_key(&avatar)
    }

    pub fn is_seated(&self, avatar: EntityId) -> bool {
        self.seat_of(avatar).is_some()
    }

    pub fn seat_of(&self, avatar: EntityId) -> Option<Seat> {
        if let Presence::Seated(seat) = self.sessions.get(&avatar)?.presence {
            Some(seat)
        } else {
            None
        }
    }

    pub fn avatars(&self) -> impl Iterator<Item = EntityId> {
        self.sessions.keys().copied()
    }

    pub fn requests_of(&mut self, avatar: EntityId) -> Option<&mut Requests> {
        Some(&mut self.sessions.get_mut(&avatar)?.requests)
    }

    pub fn actions_handled(&self, avatar: EntityId) -> Option<u64> {
        Some(self.sessions.get(&avatar)?.requests.handled)
    }

    pub fn insert(&mut self, avatar: EntityId, session: Session) {
        self.by_token.insert(session.token.clone(), avatar);
        self.away += usize::from(matches!(session.presence, Presence::Away(_)));
        self.sessions.insert(avatar, session);
    }

    pub fn remove(&mut self, avatar: EntityId) -> Option<Session> {
        let session = self.sessions.remove(&avatar)?;
        self.by_token.remove(&session.token);
        self.away -= usize::from(matches!(session.presence, Presence::Away(_)));
        Some(session)
    }

    /// Every connection of a gateway's that it knows of.
    pub fn seats_at(&self, gateway: GatewayId) -> Vec<Seat> {
        let waiting =
            self.queue.iter().map(|(seat, _)| *seat).chain(self.arrivals.iter().map(|it| it.seat));
        self.seats.at(gateway).chain(waiting.filter(|seat| seat.0 == gateway)).collect()
    }

    fn session_of(&self, hello: &Hello) -> Option<(EntityId, Presence)> {
        let avatar = *self.by_token.get(hello.token.as_ref()?)?;
        Some((avatar, self.sessions.get(&avatar)?.presence))
    }
}

impl Sim {
    #[inline]
    pub(crate) fn handle_input(&mut self, seat: Seat, tick: Tick, input: Input) {
        let entity = self.players.seats.get(seat).map(|(_, entity)| entity);
        if let Some(mut driver) =
            entity.and_then(|entity| self.entities.ecs.get_mut::<Driver>(entity))
        {
            driver.accept(self.tick, tick, input);
        }
    }

    pub(crate) fn handle_control(&mut self, seat: Seat, bytes: &[u8]) {
        if let Err(malformed) = self.try_control(seat, bytes) {
            self.close(seat, malformed.into());
        }
    }

    fn try_control(&mut self, seat: Seat, bytes: &[u8]) -> Result<(), Malformed> {
        let avatar = self.players.seats.get(seat).map(|(avatar, _)| avatar);
        let session =
            avatar.and_then(|avatar| Some((avatar, self.players.sessions.get_mut(&avatar)?)));
        match (ClientControl::decode(bytes)?, session) {
            (ClientControl::Hello(hello), None) => match self.sought_by(&hello) {
                None => self.handle_hello(seat, hello),
                seeks => self.defer(Arrival { seat, hello, tries: 0, reclaim: None, seeks }),
            },
            (ClientControl::Receipt(count), Some((_, session))) => session.outbox.confirm(count),
            (ClientControl::Action(request), Some((avatar, session))) => {
                self.players.asking.insert(avatar);
                if !session.requests.accept(request) {
                    self.close(
                        seat,
                        Closed::new(CloseReason::Flooding, "you sent too many actions"),
                    );
                }
            }
            (ClientControl::Report(report), Some((avatar, _))) => self.note_report(avatar, report),
            (ClientControl::Goodbye, _) => {
                if let Some(avatar) = avatar {
                    self.note(avatar, "quit", None);
                }
                self.close(seat, Closed::new(CloseReason::Left, "you left"));
                if let Some(avatar) = avatar {
                    self.end_session(avatar);
                }
                let departed = self.players.departed.remove(&seat).filter(|_| avatar.is_none());
                self.players.farewells.extend(departed.map(|(avatar, _)| avatar));
            }
            // The gateway lets only a first hello through, so this crossed a close on the bus.
            _ => {}
        }
        Ok(())
    }

    pub(crate) fn sit(&mut self, seat: Seat, avatar: EntityId, hop: u64) {
        let Some(session) = self.players.sessions.get_mut(&avatar) else { return };
        let mut entity = self.entities.ecs.entity_mut(session.entity);
        if matches!(session.presence, Presence::Away(_)) {
            entity.insert((Published::default(), Awake::FULLY));
            self.players.away -= 1;
        }
        match entity.get_mut::<Driver>() {
            Some(mut driver) => driver.reseat(seat),
            None => drop(entity.insert(Driver::new(seat, self.tick))),
        }
        (session.presence, session.hop) = (Presence::Seated(seat), hop);
        self.players.seats.insert(seat, (avatar, session.entity));
        self.players.came_or_went.insert(avatar);
    }

    fn take_seat(&mut self, seat: Seat, avatar: EntityId, hello: &Hello, login: Option<String>) {
        let was_away = self
            .players
            .sessions
            .get(&avatar)
            .is_some_and(|it| matches!(it.presence, Presence::Away(_)));
        self.sit(seat, avatar, 0);
        // It was taken to have quit. A new session's join is noted as it is welcomed.
        if was_away && self.players.session_of(hello).is_some() {
            self.note(avatar, "join", None);
        }
        let Some(session) = self.players.sessions.get_mut(&avatar) else { return };
        session.attempt = hello.attempt;
        session.outbox.confirm(hello.received);
        let welcome = ServerControl::Welcome(Welcome {
            tick: self.tick,
            avatar,
            token: session.token.clone(),
            received: session.requests.received,
            sent: session.outbox.forgotten(),
            login,
        });
        let (gateway, connection) = seat;
        self.outlets
            .notify(gateway, ToGateway::Admit(connection, avatar, session.outbox.forgotten()));
        self.show(avatar, &welcome.encode());
        self.repeat_posts(avatar, 0);
    }

    /// Sends again the events and outcomes that have no receipt, after the first `posted` of the session.
    pub(crate) fn repeat_posts(&mut self, avatar: EntityId, posted: u64) {
        let Some((gateway, connection)) = self.players.seat_of(avatar) else { return };
        let outbox = &self.players.sessions[&avatar].outbox;
        for control in outbox.waiting().skip(posted.saturating_sub(outbox.forgotten()) as usize) {
            self.outlets.notify(gateway, ToGateway::Control(connection, control));
        }
    }

    pub(crate) fn make_secret(&mut self) -> String {
        self.players.secrets_made += 1;
        blake3::keyed_hash(&self.config.secret, &self.players.secrets_made.to_le_bytes()).to_hex()
            [..SECRET_CHARS]
            .into()
    }

    /// Gives a player an entity to control, in a new session, which takes the place of any that it has.
    pub fn welcome(
        &mut self,
        Arrival { seat, hello, .. }: Arrival,
        avatar: EntityId,
        login: Option<String>,
    ) {
        let Ok(entity) = self.entities.find(avatar) else { return };
        let old = self.players.sessions.get(&avatar);
        let is_same_client =
            old.is_some_and(|old| hello.token.is_some() && old.successor_of == hello.token);
        if !self.make_way(seat, avatar, if is_same_client { hello.attempt } else { 0 }) {
            return;
        }
        self.identify(entity, |identity| identity.owner = Some(avatar));
        let mut token = format!("{}{:x}", self.make_secret(), avatar.0);
        if hello.telemetry == Some(false) {
            token.replace_range(..OPTED_OUT.len(), OPTED_OUT);
        }
        let mut session = Session::new(entity, token, Presence::Lingering(self.tick));
        if let Some(old) = self.players.remove(avatar) {
            // Joining again buys no fresh cooldowns.
            (session.requests.rates, session.presence) = (old.requests.rates, old.presence);
        }
        session.successor_of = hello.token.clone();
        self.players.insert(avatar, session);
        self.restamp(entity);
        self.take_seat(seat, avatar, &Hello { received: 0, ..hello }, login);
        self.note(avatar, "join", None);
    }

    /// Ends an avatar's session, and says whether it had one.
    pub(crate) fn dismiss(&mut self, avatar: EntityId, closed: Closed) -> bool {
        if let Some(seat) = self.players.seat_of(avatar) {
            self.close(seat, closed.clone());
        }
        let had_session = self.players.has(avatar);
        self.end_session(avatar);
        had_session
    }

    fn end_session(&mut self, avatar: EntityId) {
        self.events.extend(self.players.remove(avatar).map(|_| Event::Left { avatar }));
    }

    pub(crate) fn handle_drop(&mut self, seat: Seat) {
        let Some((avatar, entity)) = self.players.seats.remove(seat) else {
            self.players.arrivals.retain(|arrival| arrival.seat != seat);
            self.players.abandoned.extend(self.border.is_shared.then_some((seat, self.tick)));
            return self.players.queue.retain(|(waiting, _)| *waiting != seat);
        };
        if let Some(session) = self.players.sessions.get_mut(&avatar) {
            session.presence = Presence::Lingering(self.tick);
        }
        self.players.came_or_went.insert(avatar);
        if let Some(mut driver) = self.entities.ecs.get_mut::<Driver>(entity) {
            driver.seat = None;
        }
    }

    pub(crate) fn close(&mut self, seat: Seat, closed: Closed) {
        self.outlets
            .notify(seat.0, ToGateway::Close(seat.1, &ServerControl::Closed(closed).encode()));
        self.handle_drop(seat);
    }

    pub(crate) fn review_players(&mut self) {
        let second_begins = self.tick.0.is_multiple_of(self.config.world.tick_rate.into());
        if second_begins {
            self.review_dropped();
            self.track_players();
            let is_recent = |at: Tick| self.tick.since(at) < self.config.world.tick_rate.into();
            self.players.departed.retain(|_, (_, at)| is_recent(*at));
            let ticks = ABANDONED_S * i32::from(self.config.world.tick_rate);
            self.players.abandoned.retain(|_, at| self.tick.since(*at) < ticks);
        }
        while self.has_room()
            && let Some((seat, hello)) = self.players.queue.pop_front()
        {
            self.admit(seat, hello);
        }
        if second_begins {
            for (place, ((gateway, connection), _)) in (1..).zip(&self.players.queue) {
                self.outlets.notify(
                    *gateway,
                    ToGateway::Control(*connection, &ServerControl::Queued(place).encode()),
                );
            }
        }
    }

    /// Puts away avatars that have lingered enough, and forgets those too long or too many away.
    fn review_dropped(&mut self) {
        let Admission { linger_s, resume_s, max_players, .. } = self.config.admission;
        let dropped =
            self.players.sessions.iter().filter_map(|(avatar, session)| match session.presence {
                Presence::Seated(_) => None,
                Presence::Lingering(since) | Presence::Away(since) => {
                    Some((self.tick.since(since), *avatar))
                }
            });
        let mut dropped: Vec<_> = dropped.collect();
        dropped.sort_unstable();
        for (newer, (ticks, avatar)) in dropped.into_iter().enumerate() {
            let seconds = ticks as u32 / u32::from(self.config.world.tick_rate);
            if seconds < linger_s {
                continue;
            }
            if matches!(self.players.sessions[&avatar].presence, Presence::Lingering(_)) {
                self.note(avatar, "quit", None);
            }
            if seconds >= resume_s || newer >= max_players as usize {
                self.end_session(avatar);
            } else if let Some(session) = self.players.sessions.get_mut(&avatar)
                && let Presence::Lingering(since) = session.presence
            {
                session.presence = Presence::Away(since);
                self.players.away += 1;
                let entity = session.entity;
                self.entities.ecs.entity_mut(entity).remove::<Driver>();
                self.entities.halt(entity);
                self.hide(avatar, entity);
            }
        }
    }

    /// Sends an avatar's player an event or an outcome, and keeps that until its receipt.
    pub(crate) fn post(&mut self, avatar: EntityId, control: &[u8]) {
        let Some(session) = self.players.sessions.get_mut(&avatar) else { return };
        session.outbox.push(control.into());
        self.show(avatar, control);
    }

    /// Sends it something that its next connection has no need of.
    pub(crate) fn show(&mut self, avatar: EntityId, control: &[u8]) {
        if let Some((gateway, connection)) = self.players.seat_of(avatar) {
            self.outlets.notify(gateway, ToGateway::Control(connection, control));
        }
    }
}
