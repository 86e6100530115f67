//! A card: what travels with an avatar of its player's account, mail and company.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_space::Body;
use throng_wire::{
    EntityId, Tick,
    action::Refusal,
    packed,
    saved::{Account, Key, Mail, Person, Table},
    schema::Schema,
};

use super::{Petition, appearance_fields, petitions::Presence};
use crate::{
    Sim,
    entities::Named,
    game::{Field, Game, streaming::Told, views::ViewKind},
};

/// A player's actions wait for one at a time, and its scripts' errands for one more.
const MAX_REFERRALS: usize = 4;

/// What the steward made of a service. It may have found a person.
pub type Reply = Result<Option<Person>, Refusal>;

#[derive(Serialize, Deserialize)]
pub struct Card {
    /// Without its password.
    #[serde(with = "packed::as_json")]
    pub account: Account,
    /// The one that it joined with.
    #[serde(with = "packed::as_json")]
    pub login: Key,
    #[serde(with = "packed::as_json")]
    pub mail: Vec<Mail>,
    pub mail_commit: u64,
    pub ties: Ties,
    /// The services that the steward has been asked for, by ticket.
    pub referrals: Vec<(u64, Option<Reply>)>,
    /// Where it left the open world, while it is in an instance.
    pub home: Option<Body>,
    pub told: Told,
}

/// What an avatar's own sim needs of all that the steward keeps.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ties {
    pub as_of: Option<Tick>,
    /// With whether it leads that.
    pub party: Option<(u64, bool)>,
    /// The others in that.
    pub companions: Vec<EntityId>,
    pub guild: Option<String>,
    pub blocked: Vec<EntityId>,
    pub appearance: BTreeMap<String, u32>,
    pub zones: BTreeMap<String, bool>,
}

impl Ties {
    pub fn blocks(&self, id: EntityId) -> bool {
        self.blocked.contains(&id)
    }
}

impl Card {
    pub fn refer(&mut self, ticket: u64) {
        self.referrals.insert(0, (ticket, None));
        self.referrals.truncate(MAX_REFERRALS);
    }
}

impl Game {
    pub(in crate::game) fn take_ties(&mut self, sim: &mut Sim, id: EntityId, ties: &Ties) {
        let is_newer = |card: &&mut Card| {
            card.ties.as_of.zip(ties.as_of).is_none_or(|(old, new)| new.since(old) >= 0)
        };
        let Some(card) = self.books.cards.get_mut(&id).filter(is_newer) else { return };
        let is_dressed_anew = card.ties.appearance != ties.appearance;
        card.ties = ties.clone();
        self.note_own_switches(id);
        if let Some(component) = self.rules.appearance.filter(|_| is_dressed_anew) {
            let value = |(name, _): (&str, Field)| {
                i64::from(ties.appearance.get(name).copied().unwrap_or(0)).into()
            };
            let _ = sim.set(
                id,
                component,
                &appearance_fields().into_iter().map(value).collect::<Vec<_>>(),
            );
        }
    }

    pub(in crate::game) fn take_reply(&mut self, id: EntityId, ticket: u64, reply: &Reply) {
        let referrals =
            self.books.cards.get_mut(&id).into_iter().flat_map(|card| &mut card.referrals);
        referrals
            .filter(|(known, _)| *known == ticket)
            .for_each(|(_, it)| *it = Some(reply.clone()));
    }

    /// Takes up a change that was made in the store.
    pub(in crate::game) fn take_account(
        &mut self,
        sim: &mut Sim,
        account: Account,
        login: Option<Key>,
    ) {
        let id = account.id;
        let Some(card) = self.books.cards.get_mut(&id) else { return };
        let old = std::mem::replace(&mut card.account, account.without_password());
        if let Some(login) = login {
            card.login = login;
        }
        if old.name != account.name && sim.get(id, Schema::NAME) == Some(&[old.name.into()]) {
            let _ = sim.set(id, Schema::NAME, &[account.name.into()]);
        }
        self.views.outdate(sim, id, ViewKind::Account);
    }

    /// Another sim has written to its mailbox.
    pub(in crate::game) fn outdate_mail(&mut self, id: EntityId) {
        self.books.stale_mail.extend(self.books.cards.contains_key(&id).then_some(id));
        self.books.journal.forget_list(Table::Mail, id);
    }

    pub(in crate::game) fn read_stale_mail(&mut self, sim: &Sim) {
        for id in self.books.stale_mail.clone() {
            if !self.is_sure_of(id) {
                continue;
            }
            let found = self.books.journal.groups(Table::Mail, vec![id.0 as i64]);
            self.books.journal.end_try(found.is_err());
            let Ok(found) = found else { continue };
            self.books.stale_mail.remove(&id);
            let mail: Vec<Mail> = found.iter().filter_map(|record| record.read().ok()).collect();
            if let Some(card) = self.books.cards.get_mut(&id).filter(|card| card.mail != mail) {
                let commits =
                    mail.iter().map(|it| self.books.journal.commit_with(Table::Mail, it.id.into()));
                (card.mail_commit, card.mail) = (commits.fold(card.mail_commit, u64::max), mail);
                self.views.outdate(sim, id, ViewKind::Mail);
            }
        }
    }

    pub(super) fn presence_of(&self, sim: &Sim, id: EntityId) -> Option<Presence> {
        let card = self.books.cards.get(&id)?;
        Some(Presence {
            account: card.account.clone(),
            login: card.login.clone(),
            party: card.ties.party,
            is_online: sim.players.is_seated(id),
            is_new_connection: false,
            team: sim.entities.get::<Named>(id)?.0.team,
            instance: sim.border.instance,
            roll: sim.border.chart().roll,
        })
    }

    /// Tells the steward how things stand with a player.
    pub(in crate::game) fn report_presence(&mut self, sim: &mut Sim, id: EntityId) {
        if let Some(it) = self.presence_of(sim, id) {
            self.petition(sim, Petition::Present(it.into()));
        }
    }

    /// Follows connections' coming and going, and changes of team.
    pub(in crate::game) fn follow_players(&mut self, sim: &mut Sim) {
        for id in std::mem::take(&mut sim.players.came_or_went) {
            let Some(presence) = self.presence_of(sim, id) else { continue };
            if presence.is_online {
                self.outdate_all_views(sim, id);
                self.tell_afresh(id);
                if sim.border.is_shared {
                    self.leave_checkpoint(sim, id);
                }
            }
            self.petition(
                sim,
                Petition::Present(Presence { is_new_connection: true, ..presence }.into()),
            );
        }
        for id in std::mem::take(&mut sim.players.regrouped) {
            self.report_presence(sim, id);
        }
    }

    /// For two players that this sim has. One who has blocked the other seems to it to be away.
    pub(in crate::game) fn check_present(
        &self,
        sim: &Sim,
        from: EntityId,
        to: EntityId,
    ) -> Result<(), &'static str> {
        match self.books.cards.get(&to) {
            _ if from == to => Err("that is you"),
            Some(card) if sim.players.is_seated(to) && !card.ties.blocks(from) => Ok(()),
            _ => Err("they are not in the world"),
        }
    }
}
