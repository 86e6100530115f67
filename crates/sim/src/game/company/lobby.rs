//! The lobby: instances that players open, list, join and queue for. It is the steward's.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde_json::{Value as Json, json};
use throng_wire::{
    EntityId,
    chart::{Charter, OPEN_WORLD, SimId},
};

use super::Company;
use crate::{
    Sim,
    game::{
        Field, Game,
        cluster::{Cargo, Word},
        rules::LobbyTerms,
        services::{Asked, Served, Service, Setback, id},
        views::encode,
    },
};

/// An instance closes once it has been empty for this long.
const EMPTY_S: u64 = 5;
/// Or once it has had only players who have dropped for this long.
const ABANDONED_S: u64 = 60;
/// A place is kept this long for someone on the way, and an instance has this long to start.
const PATIENCE_S: u64 = 15;
const MAX_LISTED: usize = 100;

pub const SERVICES: &[Service] = &[
    Service::of_company("lobby.list", 2, Vec::new, list),
    Service::of_company("lobby.open", 1, || vec![lobby()], open),
    Service::of_company("lobby.queue", 2, || vec![lobby()], queue),
    Service::of_company("lobby.join", 2, || vec![("instance", id())], join),
    Service::of_company("lobby.leave", 2, Vec::new, leave),
];

fn lobby() -> (&'static str, Field) {
    ("lobby", Field::text(64))
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Instance {
    lobby: String,
    sim: Option<SimId>,
    /// The player for whom it was opened.
    opener: Option<EntityId>,
    is_ready: bool,
    /// Those on their way to it, each with whether it has been sent, and since when.
    guests: BTreeMap<EntityId, (bool, u64)>,
    /// When it was asked for, or last had anyone, and the same for anyone who is connected.
    used_at: u64,
    attended_at: u64,
    is_closing: bool,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Lobby {
    /// By ticket.
    instances: BTreeMap<i64, Instance>,
    /// Who is in each instance, each with whether it is connected.
    pub present: BTreeMap<(u32, EntityId), bool>,
    /// Each with the lobby that it waits for.
    pub queue: Vec<(EntityId, String)>,
    pub outdated: BTreeSet<EntityId>,
    charters: VecDeque<Charter>,
}

impl Lobby {
    pub fn note_ready(&mut self, ticket: i64) {
        self.instances.entry(ticket).and_modify(|instance| instance.is_ready = true);
    }

    /// Whether each of an instance's players is connected. Those on their way are.
    fn attendance(&self, instance: &Instance) -> impl Iterator<Item = bool> {
        let number = instance.sim.map_or(u32::MAX, |sim| sim.number);
        let present = self.present.range((number, EntityId(0))..=(number, EntityId(u64::MAX)));
        let present = present.filter(|((_, id), _)| !instance.guests.contains_key(id));
        present.map(|(_, is_online)| *is_online).chain(instance.guests.keys().map(|_| true))
    }

    fn players(&self, instance: &Instance) -> usize {
        self.attendance(instance).count()
    }

    /// Whether one that was opened for a party has nobody else. Without this, a few could open them all.
    fn has_one_of_its_own(&self, party: &[EntityId]) -> bool {
        self.instances.values().filter(|it| it.opener == party.first().copied()).any(|it| {
            let is_there = |id: &&EntityId| {
                it.guests.contains_key(id)
                    || it.sim.is_some_and(|sim| self.present.contains_key(&(sim.number, **id)))
            };
            self.players(it) == party.iter().filter(is_there).count()
        })
    }

    fn withdraw(&mut self, party: &[EntityId]) {
        self.queue.retain(|(id, _)| !party.contains(id));
        self.instances.values_mut().for_each(|it| it.guests.retain(|id, _| !party.contains(id)));
        self.outdated.extend(party);
    }

    fn invite(&mut self, ticket: i64, party: &[EntityId], tick: u64) {
        self.withdraw(party);
        if let Some(instance) = self.instances.get_mut(&ticket) {
            instance.guests.extend(party.iter().map(|id| (*id, (false, tick))));
        }
    }
}

impl Company {
    /// A party's leader takes along those who are connected, and anyone else goes alone.
    fn followers(&self, id: EntityId) -> Vec<EntityId> {
        match self.party_of(id) {
            party if party.first() == Some(&id) => {
                party.iter().copied().filter(|it| *it == id || self.is_online(*it)).collect()
            }
            _ => vec![id],
        }
    }
}

/// The lobby that the action names, and who would go.
fn choose(
    game: &Game,
    sim: &Sim,
    asked: &Asked,
    name: &str,
) -> Result<(LobbyTerms, Vec<EntityId>), Setback> {
    let terms =
        game.rules.lobbies.iter().find(|it| it.name == name && (it.is_listed || asked.is_scripted));
    let (terms, party) =
        (terms.ok_or("there is no such lobby")?, game.books.company.followers(asked.avatar));
    match party.len() <= terms.max_players {
        _ if !sim.border.is_shared => Err("this server runs no instances".into()),
        true => Ok((terms.clone(), party)),
        false => Err(format!("`{name}` is for at most {} players", terms.max_players).into()),
    }
}

fn list(game: &mut Game, _: &mut Sim, asked: &Asked) -> Served {
    game.books.company.lobby.outdated.insert(asked.avatar);
    Ok(())
}

fn open(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let (terms, party) = choose(game, sim, asked, asked.text("lobby"))?;
    if party.len() < terms.min_players && !asked.is_scripted {
        return Err(
            format!("`{}` needs {} players: queue for it", terms.name, terms.min_players).into()
        );
    }
    if game
        .books
        .company
        .lobby
        .instances
        .values()
        .any(|it| !it.is_ready && it.guests.contains_key(&asked.avatar))
    {
        return Err("one is opening for you already".into());
    }
    if !asked.is_scripted && game.books.company.lobby.has_one_of_its_own(&party) {
        return Err("the last one that you opened has not closed yet".into());
    }
    let ticket = game
        .charter(sim, &terms, asked.avatar)
        .ok_or("the world has all the instances that it may")?;
    game.books.company.lobby.invite(ticket, &party, game.ticks);
    Ok(())
}

fn queue(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let (terms, party) = choose(game, sim, asked, asked.text("lobby"))?;
    let lobby = &mut game.books.company.lobby;
    lobby.withdraw(&party);
    lobby.queue.push((asked.avatar, terms.name));
    Ok(())
}

fn join(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let company = &game.books.company;
    let is_it = |it: &Instance| {
        it.sim.is_some_and(|it| it.number == asked.number("instance")) && is_open(sim, it)
    };
    let (ticket, instance) =
        company.lobby.instances.iter().find(|(_, it)| is_it(it)).ok_or("that has closed")?;
    let (terms, mut party) = choose(game, sim, asked, &instance.lobby)?;
    party.retain(|id| !company.lobby.present.contains_key(&(asked.number("instance"), *id)));
    if company.lobby.players(instance) + party.len() > terms.max_players {
        return Err("that is full".into());
    }
    let ticket = *ticket;
    game.books.company.lobby.invite(ticket, &party, game.ticks);
    Ok(())
}

/// Leaves the queue, or else the instance.
fn leave(game: &mut Game, sim: &mut Sim, asked: &Asked) -> Served {
    let company = &mut game.books.company;
    let (instance, mut party) =
        (company.own(asked.avatar)?.instance, company.followers(asked.avatar));
    let is_queued = company.lobby.queue.iter().any(|(id, _)| *id == asked.avatar);
    company.lobby.withdraw(&party);
    party.retain(|id| company.member(*id).is_some_and(|it| it.instance == instance));
    if instance != OPEN_WORLD && (asked.is_scripted || !is_queued) {
        game.dispatch(sim, party, Cargo::Travel(OPEN_WORLD));
    }
    Ok(())
}

fn is_open(sim: &Sim, instance: &Instance) -> bool {
    !instance.is_closing && !instance.sim.is_some_and(|it| sim.border.chart().is_draining(it))
}

impl Game {
    /// An instance that the steward wants its node to find a place for.
    pub fn poll_charter(&mut self) -> Option<Charter> {
        self.books.company.lobby.charters.pop_front()
    }

    fn charter(&mut self, sim: &Sim, terms: &LobbyTerms, opener: EntityId) -> Option<i64> {
        let lobby = &mut self.books.company.lobby;
        if lobby.instances.len() >= sim.config.policy.instances.into() {
            return None;
        }
        // No other steward's can be the same.
        let ticket = i64::from(sim.border.me.number) << 32
            | self.books.counts.next_serial() >> 11 & 0xffff_ffff;
        let instance = Instance::new(terms.name.clone(), false, self.ticks);
        lobby.instances.insert(ticket, Instance { opener: Some(opener), ..instance });
        lobby.charters.push_back(Charter { lobby: terms.name.clone(), ticket });
        Some(ticket)
    }

    pub(super) fn review_lobby(&mut self, sim: &mut Sim) {
        let (lobby, tick, rate) = (&mut self.books.company.lobby, self.ticks, sim.ticks_per_s());
        let chart = sim.border.atlas.chart.clone();
        for (id, Charter { lobby: name, ticket }) in
            chart.sims.iter().filter_map(|it| Some((it.id, it.charter.as_ref()?)))
        {
            // One that it did not ask for was opened by the steward before it.
            lobby
                .instances
                .entry(*ticket)
                .or_insert_with(|| Instance::new(name.clone(), true, tick))
                .sim = Some(id);
        }
        lobby.instances.retain(|_, it| {
            it.sim.map_or(tick < it.used_at + PATIENCE_S * rate, |it| !chart.has_fallen(it.number))
        });
        let mut travels = Vec::new();
        for ticket in lobby.instances.keys().copied().collect::<Vec<_>>() {
            let is_attended = lobby.attendance(&lobby.instances[&ticket]).max();
            let Some(instance) = lobby.instances.get_mut(&ticket) else { continue };
            let Some(id) = instance.sim else { continue };
            instance.guests.retain(|guest, (is_sent, since)| {
                if instance.is_ready && !std::mem::replace(is_sent, true) {
                    travels.push((*guest, id.number));
                }
                !lobby.present.contains_key(&(id.number, *guest))
                    && tick < *since + PATIENCE_S * rate
            });
            instance.used_at = if is_attended.is_some() { tick } else { instance.used_at };
            instance.attended_at =
                if is_attended == Some(true) { tick } else { instance.attended_at };
            let closes_at =
                (instance.used_at + EMPTY_S * rate).min(instance.attended_at + ABANDONED_S * rate);
            if tick > closes_at && !std::mem::replace(&mut instance.is_closing, true) {
                sim.say(id, Word::Close);
            }
        }
        for (id, number) in travels {
            self.dispatch(sim, vec![id], Cargo::Travel(number));
        }
        if !self.books.company.lobby.queue.is_empty() && tick.is_multiple_of((rate / 4).max(1)) {
            for terms in &self.rules.lobbies.clone() {
                self.match_queue(sim, terms);
            }
        }
    }

    /// Fills the instances that have room, and opens another once enough are left waiting.
    fn match_queue(&mut self, sim: &Sim, terms: &LobbyTerms) {
        let company = &mut self.books.company;
        company
            .lobby
            .queue
            .retain(|(id, _)| company.members.get(id).is_some_and(|it| it.is_online));
        let queued = company.lobby.queue.iter().filter(|(_, name)| *name == terms.name);
        let parties: Vec<_> = queued.map(|(id, _)| company.followers(*id)).collect();
        let mut waiting: usize = parties.iter().map(Vec::len).sum();
        for party in parties.iter().filter(|party| party.len() <= terms.max_players) {
            let lobby = &self.books.company.lobby;
            let has_room = |it: &Instance| {
                let is_there =
                    it.sim.is_some_and(|sim| lobby.present.contains_key(&(sim.number, party[0])));
                it.lobby == terms.name
                    && is_open(sim, it)
                    && !is_there
                    && lobby.attendance(it).any(|is_online| is_online)
                    && lobby.players(it) + party.len() <= terms.max_players
            };
            let found =
                lobby.instances.iter().find(|(_, it)| has_room(it)).map(|(ticket, _)| *ticket);
            let may_open = waiting >= terms.min_players && !lobby.has_one_of_its_own(party);
            if let Some(ticket) =
                found.or_else(|| may_open.then(|| self.charter(sim, terms, party[0])).flatten())
            {
                self.books.company.lobby.invite(ticket, party, self.ticks);
                waiting -= party.len();
            }
        }
    }

    pub(super) fn send_lobby_views(&mut self, sim: &mut Sim) {
        let outdated = std::mem::take(&mut self.books.company.lobby.outdated);
        for id in
            outdated.into_iter().filter(|_| sim.config.policy.instances > 0).collect::<Vec<_>>()
        {
            if let Some(view) = self.lobby_view(sim, id).filter(|_| !self.rules.lobbies.is_empty())
            {
                self.dispatch(sim, vec![id], Cargo::Show(encode("lobby", view)));
            }
        }
    }

    fn lobby_view(&self, sim: &Sim, id: EntityId) -> Option<Json> {
        let (company, lobby) = (&self.books.company, &self.books.company.lobby);
        let (own, leader) = (company.member(id)?.instance, company.party_of(id).first());
        let listed = || self.rules.lobbies.iter().filter(|terms| terms.is_listed);
        let lobbies = listed().map(|LobbyTerms { name, min_players, max_players, .. }| {
            let queued = lobby.queue.iter().filter(|(_, it)| it == name);
            let queued: usize = queued.map(|(id, _)| company.followers(*id).len()).sum();
            json!({
                "name": name,
                "min_players": min_players,
                "max_players": max_players,
                "queued": queued,
            })
        });
        let shown = |it: &Instance| {
            Some(json!({ "id": it.sim?.number, "lobby": it.lobby, "players": lobby.players(it) }))
        };
        let all = || lobby.instances.values();
        let open =
            all().filter(|it| is_open(sim, it) && listed().any(|terms| terms.name == it.lobby));
        let queued = lobby.queue.iter().find(|(it, _)| *it == id || Some(it) == leader);
        let bound = all().find(|it| it.guests.contains_key(&id)).map(|it| &it.lobby);
        Some(json!({
            "lobbies": lobbies.collect::<Json>(),
            "instances": open.filter_map(shown).take(MAX_LISTED).collect::<Json>(),
            "within": all().find(|it| it.sim.is_some_and(|sim| sim.number == own)).and_then(shown),
            "waiting_for": queued.map(|(_, name)| name).or(bound),
        }))
    }
}

impl Instance {
    fn new(lobby: String, is_ready: bool, tick: u64) -> Instance {
        Instance {
            lobby,
            sim: None,
            opener: None,
            is_ready,
            guests: BTreeMap::new(),
            used_at: tick,
            attended_at: tick,
            is_closing: false,
        }
    }
}
