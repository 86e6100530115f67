//! Players whose avatar is on another sim than the steward, or was on one that has been lost.
//!
//! Each sim leaves a checkpoint of an avatar with its gateway. If the sim is lost, the avatar is made
//! again from that, from the last position that the gateway had, and from what the store has of it.

use serde::{Deserialize, Serialize};
use throng_space::Body;
use throng_wire::{
    ComponentId, EntityId, PrefabId, Value,
    bus::Reclaim,
    control::CloseReason,
    frame::Visibility,
    packed,
    saved::{Account, Key, Table},
    schema::Schema,
    state::{Gait, Support},
};

use super::{Cargo, Word};
use crate::{
    Arrival, Sim,
    components::Values,
    entities::Named,
    game::{
        Game, TimerId,
        joining::{Hitch, closed},
        rules::Birth,
    },
    sight::ViewRange,
};

const CHECKPOINT_S: u64 = 2;
/// As many of the steward's tries as one fruitless knock counts for.
const TRIES_PER_KNOCK: u32 = 10;

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    token: String,
    /// How many the session has had. A gateway knows only of those on its own connection.
    actions: u64,
    login: String,
    party: Option<(u64, bool)>,
    body: Body,
    /// Where it was in the open world, if it is not there.
    home: Option<Body>,
    /// What follows means nothing in any other.
    edition: u32,
    prefab: PrefabId,
    components: Vec<(ComponentId, Vec<Value>)>,
    timers: Vec<(TimerId, Option<u64>)>,
    is_unborn: bool,
    visibility: Visibility,
    view_m: Option<u16>,
}

impl Game {
    pub(super) fn leave_checkpoints(&mut self, sim: &mut Sim) {
        let period = CHECKPOINT_S * sim.ticks_per_s();
        for id in self.books.cards.keys().filter(|id| id.0 % period == self.ticks % period) {
            self.leave_checkpoint(sim, *id);
        }
    }

    pub(in crate::game) fn leave_checkpoint(&self, sim: &mut Sim, id: EntityId) -> Option<()> {
        let (card, Named(identity)) = (self.books.cards.get(&id)?, sim.entities.get(id)?);
        let timers = self.rules.timers_of(identity.prefab).iter();
        let left = |timer: TimerId| Some(self.timers.due(id, timer)?.saturating_sub(self.ticks));
        let checkpoint = packed::pack(&Checkpoint {
            token: sim.players.sessions.get(&id)?.token.clone(),
            actions: sim.players.sessions.get(&id)?.requests.received,
            login: card.login.name().into(),
            party: card.ties.party,
            body: sim.body(id)?,
            home: card.home,
            edition: sim.border.edition,
            prefab: identity.prefab,
            components: sim.entities.get::<Values>(id)?.current.clone(),
            timers: timers.map(|timer| (*timer, left(*timer))).collect(),
            is_unborn: self.unborn.contains(&id),
            visibility: identity.visibility,
            view_m: sim.entities.get::<ViewRange>(id).map(|range| range.0),
        });
        sim.entrust(id, &checkpoint);
        Some(())
    }

    pub(in crate::game) fn knock(
        &mut self,
        sim: &mut Sim,
        id: EntityId,
        arrival: &Arrival,
        login: Option<(Account, Key)>,
    ) -> Hitch {
        self.dispatch(sim, vec![id], Cargo::Knock(arrival.clone().into(), login.map(Box::new)));
        Hitch::Passed
    }

    pub(super) fn answer_knock(
        &mut self,
        sim: &mut Sim,
        id: EntityId,
        arrival: Arrival,
        login: Option<&(Account, Key)>,
    ) {
        let checkpoint = arrival
            .reclaim
            .as_ref()
            .and_then(|it| packed::unpack::<Checkpoint>(&it.checkpoint).ok());
        match (arrival.reclaim.as_ref().zip(checkpoint), login) {
            // Its player has just left, and it is about to go.
            _ if !sim.players.has(id) => self.send_back(sim, arrival),
            (Some((reclaim, checkpoint)), _) => {
                sim.reseat(arrival.seat, &checkpoint.token, reclaim)
            }
            _ if sim.resume(&arrival) => {}
            (None, Some((account, login))) => {
                self.take_account(sim, account.clone(), Some(login.clone()));
                sim.welcome(arrival, id, None);
            }
            (None, None) => self.send_back(sim, arrival),
        }
    }

    pub(super) fn send_back(&mut self, sim: &mut Sim, arrival: Arrival) {
        match sim.border.chart().steward() {
            Some(steward) if steward != sim.border.me => {
                sim.say(steward, Word::Unmet(arrival.into()))
            }
            _ => self.take_back(sim, arrival),
        }
    }

    pub(super) fn take_back(&mut self, sim: &mut Sim, arrival: Arrival) {
        match arrival.seeks {
            // It would take the avatar from that player's next connection.
            _ if arrival.reclaim.is_none() && sim.players.abandoned.contains_key(&arrival.seat) => {
            }
            Some(_) => sim.handle_hello(arrival.seat, arrival.hello),
            None => sim.defer(Arrival { tries: arrival.tries + TRIES_PER_KNOCK, ..arrival }),
        }
    }

    /// At the steward, for a connection that has lost its avatar.
    pub(in crate::game) fn reclaim(
        &mut self,
        sim: &mut Sim,
        arrival: &Arrival,
        reclaim: &Reclaim,
    ) -> Result<(), Hitch> {
        let (id, again) = (reclaim.avatar, "the world lost your avatar; it will find it again");
        let Ok(checkpoint) = packed::unpack::<Checkpoint>(&reclaim.checkpoint) else {
            return closed(CloseReason::Timeout, again);
        };
        if let Some(closed) = self.orders.dismissal_of(id, self.ticks) {
            self.dispatch(sim, vec![id], Cargo::Dismiss(closed.clone()));
            return Err(Hitch::Closed(closed));
        }
        if sim.owns(id) && !sim.players.has(id) {
            return Err(Hitch::Waiting);
        }
        if sim.owns(id) || self.claim(sim, &[id])?.is_empty() {
            return Err(self.knock(sim, id, arrival, None));
        }
        let account = self.books.journal.get(Table::Accounts, id);
        // It may have been revoked while no sim had the avatar.
        let login = self.books.journal.get(Table::Logins, checkpoint.login.as_str());
        let belongings =
            self.read_belongings(id)?.map_err(|damaged| self.unloadable(id, damaged.into()))?;
        let account = login?.and(account?).and_then(|record| record.read::<Account>().ok());
        let Some(account) = account
            .filter(|it| it.ban(self.books.now_s()).is_none() && !self.orders.is_erasing(id))
        else {
            return closed(CloseReason::Timeout, again);
        };
        let (token, party) = (checkpoint.token.clone(), checkpoint.party);
        let (actions, is_owed) = (reclaim.actions, reclaim.is_owed)
            .max((checkpoint.actions, checkpoint.actions > reclaim.actions));
        let reclaim = &Reclaim { actions, is_owed, ..reclaim.clone() };
        let (login, has_travelled) = (checkpoint.login.as_str().into(), checkpoint.home.is_some());
        let body = last_body(sim, &checkpoint, reclaim);
        let checkpoint = Some(checkpoint).filter(|it| it.edition == sim.border.edition);
        self.embody(sim, (account.without_password(), login, party), belongings, checkpoint)?;
        let _ = sim.teleport(id, body);
        sim.revive_session(arrival.seat, token, reclaim);
        if has_travelled {
            self.land(sim, id);
        }
        Ok(())
    }

    /// Makes an avatar as a checkpoint has it, which takes the place of the rules' `on_join`.
    pub(in crate::game) fn remake(&mut self, sim: &mut Sim, id: EntityId, checkpoint: Checkpoint) {
        let Checkpoint { prefab, body, mut components, .. } = checkpoint;
        components
            .retain(|(component, _)| ![Schema::ATTACHMENT, Schema::STANCE].contains(component));
        self.make(sim, Birth { id, prefab, body, owner: Some(id), components });
        for (timer, left) in checkpoint.timers {
            self.timers.set(id, timer, left.map(|ticks| self.ticks + ticks.max(1)));
        }
        sim.set_visibility(id, checkpoint.visibility);
        if let Some(view_m) = checkpoint.view_m {
            sim.set_view_range(id, view_m);
        }
        if checkpoint.is_unborn {
            self.announce_birth(sim, id);
        }
    }
}

/// On foot, whatever it was riding.
fn last_body(sim: &Sim, checkpoint: &Checkpoint, reclaim: &Reclaim) -> Body {
    let seen = reclaim
        .state
        .map(|state| Body::from_state(&state, checkpoint.body.yaw, &sim.config.terrain));
    let body = seen.unwrap_or(checkpoint.body);
    let gait = Gait { vehicle: None, support: Support::None, ..body.gait };
    Body {
        gait,
        position: checkpoint.home.unwrap_or(body).position,
        velocity: Default::default(),
        ..body
    }
}
