//! The players who are in the world, and what is between them. The steward keeps it.

mod cards;
mod chat;
mod friends;
mod guilds;
mod lobby;
mod mail;
mod parties;
mod petitions;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use throng_wire::{
    EntityId, Tick,
    saved::{Account, Key, Person, Record, Table, name_key},
};

pub use self::chat::Channel;
pub(super) use self::{
    cards::{Card, Ties},
    chat::said_fields,
    guilds::Guild,
    lobby::SERVICES as LOBBY_SERVICES,
    petitions::{Petition, Petitions},
};
use self::{lobby::Lobby, petitions::Presence};
use super::{
    Field, Game,
    cluster::Cargo,
    services::{Asked, Served, Service, Setback},
};
use crate::Sim;

pub const APPEARANCE: &str = "player.appearance";
const MAX_INVITATIONS: usize = 20;

pub const SERVICES: [&[Service]; 6] = [
    chat::SERVICES,
    friends::SERVICES,
    parties::SERVICES,
    guilds::SERVICES,
    mail::SERVICES,
    &[Service::of_company(APPEARANCE, 5, appearance_fields, set_appearance)],
];

/// What is saved of a player beside its account and its avatar.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    friends: Vec<Person>,
    blocked: Vec<Person>,
    /// Its key. The guild's own list decides whether the player is still in it.
    pub guild: Option<String>,
    appearance: BTreeMap<String, u32>,
    /// The zones that are loaded or unloaded for it, and not for everyone.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    zones: BTreeMap<String, bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
enum Invitation {
    Friend,
    Party,
    Guild,
}

/// A player who has an avatar.
#[derive(Serialize, Deserialize)]
pub struct Member {
    /// Without its password.
    pub account: Account,
    /// The one that it joined with.
    pub login: Key,
    pub profile: Profile,
    /// It has a connection.
    is_online: bool,
    party: Option<u64>,
    team: u64,
    instance: u32,
    /// The tick on which its sim last told of it, and the roll then.
    as_of: Tick,
    roll: u32,
    invitations: Vec<(Invitation, EntityId)>,
    /// The tick from which it may speak to the whole world again.
    quiet_until: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Company {
    members: BTreeMap<EntityId, Member>,
    /// In lower case.
    names: BTreeSet<(String, EntityId)>,
    /// Whom each member has added as a friend, and that member.
    admired: BTreeSet<(EntityId, EntityId)>,
    /// The first of each leads it.
    parties: BTreeMap<u64, Vec<EntityId>>,
    /// Those that have a member in memory, by key.
    guilds: BTreeMap<String, Guild>,
    /// The second in which the whole world was last spoken to, and how often.
    world_lines: (u64, u32),
    /// How many have a connection.
    online: usize,
    lobby: Lobby,
}

impl Company {
    pub fn member(&self, id: EntityId) -> Option<&Member> {
        self.members.get(&id)
    }

    fn person(&self, id: EntityId) -> Option<Person> {
        Some(self.member(id)?.account.person())
    }

    fn guild_of(&self, id: EntityId) -> Option<&Guild> {
        self.guilds.get(self.member(id)?.profile.guild.as_ref()?)
    }

    fn admirers(&self, of: EntityId) -> impl Iterator<Item = EntityId> {
        self.admired.range((of, EntityId(0))..=(of, EntityId(u64::MAX))).map(|(_, by)| *by)
    }

    fn party_of(&self, id: EntityId) -> &[EntityId] {
        self.member(id).and_then(|it| self.parties.get(&it.party?)).map_or(&[], Vec::as_slice)
    }

    fn is_online(&self, id: EntityId) -> bool {
        self.member(id).is_some_and(|member| member.is_online)
    }

    /// Only a member's actions are handled.
    fn own(&mut self, id: EntityId) -> Result<&mut Member, &'static str> {
        self.members.get_mut(&id).ok_or("they are not in the world")
    }
}

impl Profile {
    fn blocks(&self, id: EntityId) -> bool {
        self.blocked.iter().any(|person| person.id == id)
    }
}

pub fn appearance_fields() -> Vec<(&'static str, Field)> {
    let choices = [("skin", 7), ("hair", 7), ("hair_colour", 7), ("top", 15), ("bottom", 15)];
    choices.map(|(name, last)| (name, Field::int(0, last))).into()
}

fn set_appearance(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    let chosen = asked.fields.iter().map(|(name, _)| (name.into(), asked.number(name)));
    game.books.company.own(asked.avatar)?.profile.appearance = chosen.collect();
    game.write_profile(asked.avatar);
    Ok(())
}

impl Game {
    /// For a player whose avatar this sim, as the steward, has just made.
    pub(super) fn enrol_newcomer(
        &mut self,
        sim: &mut Sim,
        id: EntityId,
        profile: Profile,
        guild: Option<Guild>,
    ) {
        let Some(presence) = self.presence_of(sim, id) else { return };
        if self.books.company.member(id).is_none() {
            self.enrol(sim.tick, &presence, profile, guild);
        }
        self.update_account(sim, presence.account, Some(presence.login));
        if let Some(ties) = self.ties_of(sim, id) {
            self.take_ties(sim, id, &ties);
        }
    }

    fn enrol(
        &mut self,
        as_of: Tick,
        presence: &Presence,
        mut profile: Profile,
        guild: Option<Guild>,
    ) {
        let (id, company) = (presence.account.id, &mut self.books.company);
        match guild.filter(|guild| guild.has(id)).zip(profile.guild.clone()) {
            Some((guild, key)) => drop(company.guilds.entry(key).or_insert(guild)),
            None => profile.guild = None,
        }
        company.names.insert((presence.account.name.to_lowercase(), id));
        company.admired.extend(profile.friends.iter().map(|friend| (friend.id, id)));
        // It had this party under the last steward.
        if let Some((party, leads)) = presence.party {
            let members = company.parties.entry(party).or_default();
            members.insert(if leads { 0 } else { members.len() }, id);
        }
        let member = Member {
            account: presence.account.clone(),
            login: presence.login.clone(),
            profile,
            is_online: false,
            party: presence.party.map(|(party, _)| party),
            team: 0,
            instance: 0,
            as_of,
            roll: presence.roll,
            invitations: Vec::new(),
            quiet_until: 0,
        };
        company.members.insert(id, member);
        self.refresh_names(id);
    }

    /// For a player who has left for good.
    fn strike_off(&mut self, id: EntityId) {
        self.set_online(id, false);
        self.leave_party(id);
        let company = &mut self.books.company;
        let Some(Member { account, profile, instance, .. }) = company.members.remove(&id) else {
            return;
        };
        company.lobby.present.remove(&(instance, id));
        company.names.remove(&(account.name.to_lowercase(), id));
        for friend in &profile.friends {
            _ = company.admired.remove(&(friend.id, id));
        }
        if let Some(key) = profile.guild {
            company.shelve_guild(&key);
        }
    }

    /// Takes up a change that was made in the store, and says whether its player is in the world.
    pub(super) fn update_account(
        &mut self,
        sim: &mut Sim,
        account: Account,
        login: Option<Key>,
    ) -> bool {
        let (id, company) = (account.id, &mut self.books.company);
        let Some(member) = company.members.get_mut(&id) else { return false };
        let old = std::mem::replace(&mut member.account, account.without_password());
        if let Some(login) = &login {
            member.login = login.clone();
        }
        company.names.remove(&(old.name.to_lowercase(), id));
        company.names.insert((account.name.to_lowercase(), id));
        self.refresh_names(id);
        self.dispatch(sim, vec![id], Cargo::Account((account.without_password(), login).into()));
        true
    }

    /// Others have the name that it had when they met.
    fn refresh_names(&mut self, id: EntityId) {
        let Some(person) = self.books.company.person(id) else { return };
        let key = self.books.company.member(id).and_then(|member| member.profile.guild.clone());
        let is_stale = |guild: &Guild| !guild.members.contains(&person);
        if let Some(key) =
            key.filter(|key| self.books.company.guilds.get(key).is_some_and(is_stale))
        {
            self.change_guild(&key, |guild| guild.rename_member(&person));
        }
    }

    fn update_presence(&mut self, tick: Tick, presence: &Presence) {
        let (id, company) = (presence.account.id, &mut self.books.company);
        let Some(member) = company.members.get_mut(&id) else { return };
        member.roll = member.roll.max(presence.roll);
        if tick.since(member.as_of) < 0 {
            return;
        }
        let has_moved = member.instance != presence.instance;
        company.lobby.present.remove(&(member.instance, id));
        company.lobby.present.extend(
            (presence.instance != 0).then_some(((presence.instance, id), presence.is_online)),
        );
        (member.as_of, member.team, member.instance) = (tick, presence.team, presence.instance);
        if presence.is_new_connection || has_moved || member.is_online != presence.is_online {
            company.lobby.outdated.insert(id);
            self.views.outdate_company(id);
            self.set_online(id, presence.is_online);
        }
    }

    fn set_online(&mut self, id: EntityId, is_online: bool) {
        let company = &mut self.books.company;
        let Some(member) = company.members.get_mut(&id).filter(|it| it.is_online != is_online)
        else {
            return;
        };
        member.is_online = is_online;
        company.online = if is_online { company.online + 1 } else { company.online - 1 };
        let friends: Vec<_> = member.profile.friends.iter().map(|friend| friend.id).collect();
        let guild =
            company.guild_of(id).into_iter().flat_map(|guild| guild.members.iter().map(|it| it.id));
        for other in friends.into_iter().chain(guild).chain(company.party_of(id).iter().copied()) {
            self.views.outdate_company(other);
        }
    }

    fn ties_of(&self, sim: &Sim, id: EntityId) -> Option<Ties> {
        let (company, member) = (&self.books.company, self.books.company.member(id)?);
        Some(Ties {
            as_of: Some(sim.tick),
            party: member.party.map(|party| (party, company.party_of(id).first() == Some(&id))),
            companions: company.party_of(id).iter().copied().filter(|it| *it != id).collect(),
            guild: company.guild_of(id).map(|guild| guild.name.clone()),
            blocked: member.profile.blocked.iter().map(|person| person.id).collect(),
            appearance: member.profile.appearance.clone(),
            zones: member.profile.zones.clone(),
        })
    }

    fn write_profile(&mut self, id: EntityId) {
        if let Some(member) = self.books.company.member(id) {
            self.books.journal.put(Table::Profiles, Record::new(id, 0, 0, &member.profile));
            self.views.outdate_company(id);
        }
    }

    /// Whom an action's `player` names. An account's name comes before a guest's that is the same.
    fn find_person(&mut self, asked: &Asked) -> Result<Person, Setback> {
        let (company, journal) = (&self.books.company, &mut self.books.journal);
        let name = asked.text("player").to_lowercase();
        let namesakes =
            company.names.range((name.clone(), EntityId(0))..=(name.clone(), EntityId(u64::MAX)));
        let id = match (name.parse::<i64>(), namesakes.take(2).collect::<Vec<_>>().as_slice()) {
            (Ok(id), _) => EntityId(id as u64),
            (_, [(_, id)]) if !company.members[id].account.guest => *id,
            (_, namesakes) => match (journal.get(Table::Names, name_key(&name))?, namesakes) {
                (Some(record), _) => EntityId(record.group as u64),
                (_, [(_, id)]) => *id,
                (_, []) => return Err("there is nobody of that name".into()),
                _ => return Err("several guests have that name".into()),
            },
        };
        let person = match company.person(id) {
            Some(person) => person,
            None => {
                let account = journal
                    .get(Table::Accounts, id)?
                    .and_then(|record| record.read::<Account>().ok());
                account.ok_or("there is no such player")?.person()
            }
        };
        if id == asked.avatar { Err("that is you".into()) } else { Ok(person) }
    }

    /// One who has blocked a player seems to it to be away.
    fn check_reachable(&self, from: EntityId, to: EntityId) -> Result<(), &'static str> {
        match self.books.company.member(to) {
            _ if from == to => Err("that is you"),
            Some(member) if member.is_online && !member.profile.blocks(from) => Ok(()),
            _ => Err("they are not in the world"),
        }
    }

    fn invite(&mut self, kind: Invitation, from: EntityId, to: EntityId) -> Served {
        self.check_reachable(from, to)?;
        let invitations = &mut self.books.company.own(to)?.invitations;
        invitations.retain(|known| *known != (kind, from));
        invitations.insert(0, (kind, from));
        invitations.truncate(MAX_INVITATIONS);
        self.views.outdate_company(to);
        Ok(())
    }

    /// Uses up the invitation from the action's `player`, and gives who that is.
    fn accept(&mut self, kind: Invitation, asked: &Asked) -> Result<EntityId, Setback> {
        let from = self.find_person(asked)?.id;
        self.views.outdate_company(asked.avatar);
        let invitations = &mut self.books.company.own(asked.avatar)?.invitations;
        invitations
            .extract_if(.., |known| *known == (kind, from))
            .next()
            .ok_or("they have not invited you")?;
        Ok(from)
    }

    fn decline(&mut self, kind: Invitation, id: EntityId) -> Served {
        self.books.company.own(id)?.invitations.retain(|(known, _)| *known != kind);
        self.views.outdate_company(id);
        Ok(())
    }

    fn company_view(&self, sim: &Sim, id: EntityId) -> Option<Json> {
        let company = &self.books.company;
        let Member { profile, invitations, .. } = company.member(id)?;
        let shown = |person: &Person, online: bool| {
            let Person { id, name, guest } =
                company.person(person.id).unwrap_or_else(|| person.clone());
            json!({ "id": id, "name": name, "guest": guest, "online": online })
        };
        let present = |person: &Person| shown(person, company.is_online(person.id));
        let friend = |it: &Person| {
            shown(it, company.is_online(it.id) && company.admired.contains(&(id, it.id)))
        };
        let party = company.party_of(id).first().map(|leader| {
            let members = company.party_of(id).iter().filter_map(|id| company.person(*id));
            json!({ "leader": leader, "members": members.map(|it| present(&it)).collect::<Json>() })
        });
        let guild = company.guild_of(id).map(|Guild { name, members }| {
            json!({
                "name": name,
                "leader": members[0].id,
                "members": members.iter().map(present).collect::<Json>(),
            })
        });
        let admirers =
            company.admirers(id).filter(|by| !profile.friends.iter().any(|it| it.id == *by));
        let all = invitations.iter().copied().chain(admirers.map(|by| (Invitation::Friend, by)));
        let all = all.filter(|(_, from)| company.is_online(*from) && !profile.blocks(*from));
        let all = all
            .take(2 * MAX_INVITATIONS)
            .map(|(kind, from)| json!({ "kind": kind, "from": company.person(from) }));
        Some(json!({
            "channels": sim.config.policy.channels,
            "friends": profile.friends.iter().map(friend).collect::<Json>(),
            "blocked": profile.blocked,
            "party": party,
            "guild": guild,
            "invitations": all.collect::<Json>(),
        }))
    }
}
