//! Sessions that change sim while their connections stay as they are.

use bevy_ecs::entity::Entity;
use throng_wire::{
    EntityId,
    action::{Refusal, RefusalReason},
    bus::{Reclaim, ToGateway},
    chart::{Chart, Peer, SimId},
    control::{CloseReason, Closed, ServerControl},
};

use crate::{
    Sim,
    driver::Driver,
    players::{Presence, Session},
    seats::Seat,
};

impl Sim {
    /// Its gateway is told to wait for `to`, or if that has fallen to ask for the avatar again.
    pub(crate) fn pack_session(&mut self, avatar: EntityId, to: SimId) -> Option<Session> {
        let mut session = self.players.remove(avatar)?;
        self.players.asking.remove(&avatar);
        if let Presence::Seated(seat) = session.presence {
            self.players.seats.remove(seat);
            self.players.departed.insert(seat, (avatar, self.tick));
            self.outlets.notify(seat.0, ToGateway::Departed(seat.1, to));
            session.hop += 1;
        }
        Some(session)
    }

    pub(super) fn unpack_session(
        &mut self,
        avatar: EntityId,
        entity: Entity,
        mut session: Session,
    ) {
        session.entity = entity;
        let (presence, hop) = (session.presence, session.hop);
        self.players.asking.insert(avatar);
        self.players.insert(avatar, session);
        if let Presence::Seated(seat @ (gateway, connection)) = presence {
            self.players.seats.insert(seat, (avatar, entity));
            match self.border.chart().is_gone(Peer::Gateway(gateway)) {
                true => self.handle_drop(seat),
                false => self.outlets.notify(gateway, ToGateway::Arrived(connection, hop)),
            }
        }
    }

    pub(super) fn forget_gateways(&mut self, chart: &Chart) {
        for (gateway, cells) in self.outlets.remove(|gateway| chart.is_gone(Peer::Gateway(gateway)))
        {
            for cell in cells {
                self.publisher.cells.unwatch(cell, gateway);
            }
            for seat in self.players.seats_at(gateway) {
                self.handle_drop(seat);
            }
        }
    }

    /// Ties a connection to its avatar again, unless another has taken that since.
    pub(crate) fn reseat(&mut self, seat: Seat, token: &str, reclaim: &Reclaim) {
        let Some(session) = self.players.sessions.get_mut(&reclaim.avatar) else { return };
        let old = if let Presence::Seated(old) = session.presence { Some(old) } else { None };
        if session.token != token || old.is_some_and(|old| old != seat) {
            return self
                .close(seat, Closed::new(CloseReason::Replaced, "you joined from somewhere else"));
        }
        if old.is_some() && session.hop >= reclaim.hop {
            return;
        }
        self.sit(seat, reclaim.avatar, reclaim.hop);
        self.outlets.notify(seat.0, ToGateway::Arrived(seat.1, reclaim.hop));
        // The client may never get what its gateway has passed on, so none of that is forgotten.
        self.repeat_posts(reclaim.avatar, reclaim.posted);
    }

    /// Gives an avatar that was made again the session that its client thinks it has.
    pub(crate) fn revive_session(&mut self, seat: Seat, token: String, reclaim: &Reclaim) {
        let Ok(entity) = self.entities.find(reclaim.avatar) else { return };
        let mut session = Session::new(entity, token.clone(), Presence::Lingering(self.tick));
        session.outbox.resume(reclaim.posted);
        (session.requests.received, session.requests.handled) = (reclaim.actions, reclaim.actions);
        if reclaim.is_owed {
            // To do them again could do them twice. The client gives up those before the last too.
            let lost = Refusal::new(
                RefusalReason::Lost,
                "the server that had this was lost; it may have happened",
            );
            session.outbox.push(
                ServerControl::Outcome(reclaim.actions.saturating_sub(1), Err(lost)).encode(),
            );
        }
        self.entities.ecs.entity_mut(entity).remove::<Driver>();
        self.players.insert(reclaim.avatar, session);
        self.restamp(entity);
        self.reseat(seat, &token, reclaim);
    }

    /// Leaves something with an avatar's gateway, to be given back if this sim is lost.
    pub(crate) fn entrust(&mut self, avatar: EntityId, checkpoint: &[u8]) {
        if let Some((gateway, connection)) = self.players.seat_of(avatar) {
            self.outlets.notify(gateway, ToGateway::Checkpoint(connection, checkpoint));
        }
    }
}
