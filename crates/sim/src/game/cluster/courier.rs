//! The courier takes anything to an entity, on whichever sim that is by the time it gets there.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId, Vec3,
    action::Refusal,
    chart::SimId,
    control::{CloseReason, Closed},
    packed,
    saved::{Account, Key, Person},
};

use super::{Word, relay::Bundle};
use crate::{
    Arrival, Sim,
    border::Whereabouts,
    game::{Game, company::Ties},
};

/// A trail has no loops, so one this long is of an entity that is moving as fast as the courier.
const MAX_HOPS: u8 = 64;

#[derive(Clone, Serialize, Deserialize)]
pub enum Cargo {
    Letters(Bundle),
    /// Asks only where it is.
    Ping,
    /// Something is coming to meet it, so it is to stay where it is.
    Hold,
    Push(Vec3),
    /// All that follows is for a player. This has who speaks, if that may be blocked.
    Tell(Vec<u8>, Option<EntityId>),
    Show(Vec<u8>),
    Ties(Box<Ties>),
    /// What the steward made of a service, by its ticket.
    Reply(u64, Result<Option<Person>, Refusal>),
    Account(#[serde(with = "packed::as_json")] Box<(Account, Option<Key>)>),
    Dismiss(Closed),
    Farewell,
    MailCame,
    /// A connection wants the avatar. With an account, it has logged in as that.
    Knock(Box<Arrival>, #[serde(with = "packed::as_json")] Option<Box<(Account, Key)>>),
    /// It is to go to this instance.
    Travel(u32),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Dispatch {
    pub to: Vec<EntityId>,
    pub origin: SimId,
    pub hops: u8,
    pub cargo: Cargo,
}

impl Sim {
    /// The next sim on an entity's trail.
    pub(super) fn trail_of(&self, id: EntityId) -> Option<SimId> {
        let (&Whereabouts { sim, as_of }, chart) =
            (self.border.whereabouts.get(&id)?, self.border.chart());
        // One that is draining may go at any moment, and with it the rest of the trail.
        let is_stale =
            chart.is_draining(sim) && self.tick.since(as_of) > self.world().tick_rate.into();
        (sim != self.border.me && !chart.has_fallen(sim.number) && !is_stale).then_some(sim)
    }
}

impl Game {
    pub(in crate::game) fn dispatch(&mut self, sim: &mut Sim, to: Vec<EntityId>, cargo: Cargo) {
        self.route(sim, Dispatch { to, origin: sim.border.me, hops: 0, cargo });
    }

    pub(super) fn route(&mut self, sim: &mut Sim, Dispatch { to, origin, hops, cargo }: Dispatch) {
        let (mut onward, mut here) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for id in to {
            let alone = || Dispatch { to: vec![id], origin, hops, cargo: cargo.clone() };
            match sim.trail_of(id) {
                _ if sim.owns(id) => {
                    self.hand_over(sim, id, origin, &cargo);
                    here.push(id);
                }
                _ if !sim.border.is_shared => {}
                _ if sim.border.has_ended(id) || hops >= MAX_HOPS => {
                    self.give_up(sim, alone(), hops >= MAX_HOPS)
                }
                Some(next) => onward.entry(next).or_default().push(id),
                None => self.cluster.search.strand(id, alone(), self.ticks),
            }
        }
        if origin != sim.border.me && !here.is_empty() && (hops > 1 || matches!(cargo, Cargo::Ping))
        {
            sim.say(origin, Word::Here(here));
        }
        for (next, to) in onward {
            sim.say(
                next,
                Word::Dispatch(Dispatch { to, origin, hops: hops + 1, cargo: cargo.clone() }),
            );
        }
    }

    fn hand_over(&mut self, sim: &mut Sim, id: EntityId, origin: SimId, cargo: &Cargo) {
        match cargo {
            Cargo::Letters(bundle) => self.accept_letters(sim, id, origin, bundle.clone()),
            Cargo::Ping => {}
            Cargo::Hold => self.cluster.departures.pin(id, self.ticks + sim.ticks_per_s() / 2),
            Cargo::Push(change) => sim.push(id, *change),
            Cargo::Tell(control, speaker) => {
                if !speaker.is_some_and(|speaker| {
                    self.books.cards.get(&id).is_some_and(|it| it.ties.blocks(speaker))
                }) {
                    sim.post(id, control);
                }
            }
            Cargo::Show(control) => sim.show(id, control),
            Cargo::Ties(ties) => self.take_ties(sim, id, ties),
            Cargo::Reply(ticket, reply) => self.take_reply(id, *ticket, reply),
            Cargo::Account(change) => self.take_account(sim, change.0.clone(), change.1.clone()),
            Cargo::Dismiss(closed) => drop(sim.dismiss(id, closed.clone())),
            Cargo::Farewell => drop(sim.dismiss(id, Closed::new(CloseReason::Left, "you left"))),
            Cargo::MailCame => self.outdate_mail(id),
            Cargo::Knock(arrival, login) => {
                self.answer_knock(sim, id, *arrival.clone(), login.as_deref())
            }
            Cargo::Travel(instance) => {
                self.cluster.departures.book_voyage(id, *instance, self.ticks)
            }
        }
    }

    /// No sim has the dispatch's one entity. `is_stored` says that it may exist all the same.
    pub(super) fn give_up(&mut self, sim: &mut Sim, dispatch: Dispatch, is_stored: bool) {
        let (id, origin) = (dispatch.to[0], dispatch.origin);
        match dispatch.cargo {
            Cargo::Letters(bundle) => self.return_letters(sim, id, origin, bundle, is_stored),
            Cargo::Ping if origin == sim.border.me => self.note_fate(sim, id, is_stored),
            Cargo::Ping => sim.say(origin, Word::Fate(id, is_stored)),
            Cargo::Knock(arrival, _) => self.send_back(sim, *arrival),
            _ => {}
        }
    }
}
