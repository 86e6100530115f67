//! What sims ask of the steward, which is the one sim that keeps the whole world's company.
//!
//! It keeps nothing that it cannot get back from the store and from the players' cards, so when it is
//! lost the next oldest sim calls the roll and goes on.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId, Fields, Tick,
    frame::Identity,
    packed,
    saved::{Account, Key, Table},
};

use super::{Guild, Profile, cards::Reply};
use crate::{
    Sim,
    game::{
        Game,
        cluster::{Cargo, Word},
        saving::Waiting,
        services::{Asked, Setback},
    },
};

/// One change to a guild of 200 makes 2 MB of views.
const VIEW_BYTES_PER_TICK: usize = 100_000;
/// Whoever has not answered a roll after this long was lost with its sim, and has not come back.
const ROLL_S: u64 = 8;
const PATIENCE_S: u32 = 20;

#[derive(Serialize, Deserialize)]
pub struct Presence {
    #[serde(with = "packed::as_json")]
    pub account: Account,
    #[serde(with = "packed::as_json")]
    pub login: Key,
    pub party: Option<(u64, bool)>,
    pub is_online: bool,
    pub is_new_connection: bool,
    pub team: u64,
    pub instance: u32,
    pub roll: u32,
}

#[derive(Serialize, Deserialize)]
pub enum Petition {
    Present(Box<Presence>),
    Left(EntityId),
    Serve {
        avatar: EntityId,
        ticket: u64,
        service: String,
        fields: Fields,
        is_scripted: bool,
    },
    /// A reliable event of a global entity, for all in the open world who may see that.
    Proclaim(Identity, Vec<u8>),
    /// Zones to load, unload or leave to the world, for an avatar's party.
    Switch(EntityId, Vec<(String, Option<bool>)>),
    /// The instance with this ticket has started.
    Ready(i64),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Petitions {
    /// Each with the tick that it was made on, and how often it has been tried.
    waiting: VecDeque<(Tick, Petition, u32)>,
    /// They follow the views that their services changed.
    replies: Vec<(EntityId, u64, Reply)>,
    /// Who has lately left, and when, as word of their presence may be behind.
    left: BTreeMap<EntityId, Tick>,
    roll_ends: Option<u64>,
}

impl Game {
    pub(in crate::game) fn petition(&mut self, sim: &mut Sim, petition: Petition) {
        match sim.border.chart().steward() {
            Some(steward) if steward != sim.border.me => sim.say(steward, Word::Petition(petition)),
            _ => self.hear_petition(sim, sim.tick, petition),
        }
    }

    pub(in crate::game) fn hear_petition(&mut self, sim: &mut Sim, tick: Tick, petition: Petition) {
        self.try_petition(sim, tick, petition, 0);
    }

    pub(in crate::game) fn follow_petitions(&mut self, sim: &mut Sim) {
        for (tick, petition, tries) in std::mem::take(&mut self.petitions.waiting) {
            self.try_petition(sim, tick, petition, tries);
        }
        if self.petitions.roll_ends.take_if(|tick| self.ticks >= *tick).is_some() {
            let absent = self
                .books
                .company
                .members
                .iter()
                .filter(|(_, it)| it.roll < sim.border.chart().roll);
            for id in absent.map(|(id, _)| *id).collect::<Vec<_>>() {
                self.strike_off(id);
            }
        }
        if self.ticks.is_multiple_of(sim.ticks_per_s()) {
            let most_ticks = (PATIENCE_S * u32::from(sim.world().tick_rate)) as i32;
            self.petitions.left.retain(|_, tick| sim.tick.since(*tick) <= most_ticks);
        }
        if sim.border.is_shared && sim.border.is_steward() {
            let own = sim.players.avatars().filter(|id| self.books.company.is_online(*id)).count();
            sim.players.elsewhere = self.books.company.online - own;
            self.review_lobby(sim);
        }
    }

    pub(in crate::game) fn call_company_roll(&mut self, sim: &Sim) {
        self.petitions.roll_ends = Some(self.ticks + ROLL_S * sim.ticks_per_s());
    }

    fn try_petition(&mut self, sim: &mut Sim, tick: Tick, petition: Petition, tries: u32) {
        // Another sim may learn before this one does that it is the steward.
        let outcome = if sim.border.is_steward() {
            self.grant_petition(sim, tick, &petition, tries)
        } else {
            Err(Waiting)
        };
        self.books.journal.end_try(outcome.is_err());
        if outcome.is_err() && tries < PATIENCE_S * u32::from(sim.world().tick_rate) {
            self.petitions.waiting.push_back((tick, petition, tries + 1));
        }
    }

    fn grant_petition(
        &mut self,
        sim: &mut Sim,
        tick: Tick,
        petition: &Petition,
        tries: u32,
    ) -> Result<(), Waiting> {
        match petition {
            Petition::Present(presence) => self.note_presence(tick, presence)?,
            Petition::Left(id) => {
                self.petitions.left.extend(sim.border.is_shared.then_some((*id, tick)));
                if self
                    .books
                    .company
                    .member(*id)
                    .is_some_and(|member| tick.since(member.as_of) >= 0)
                {
                    self.strike_off(*id);
                }
            }
            Petition::Serve { avatar, ticket, service, fields, is_scripted } => {
                let asked = Asked {
                    ticket: *ticket,
                    is_scripted: *is_scripted,
                    ..Asked::new(*avatar, fields.clone())
                };
                let reply = match self
                    .serve_as_steward(sim, service, &asked)
                    .map_err(|it| it.refusal(sim, tries))
                {
                    Ok(person) => Ok(person),
                    Err(refusal) => Err(refusal.ok_or(Waiting)?),
                };
                match sim.owns(*avatar) {
                    true => self.take_reply(*avatar, *ticket, &reply),
                    false => self.petitions.replies.push((*avatar, *ticket, reply)),
                }
            }
            Petition::Proclaim(source, control) => {
                let members = self
                    .books
                    .company
                    .members
                    .iter()
                    .filter(|(_, it)| it.instance == sim.border.instance);
                let hearers = members.filter(|(id, it)| {
                    source.is_visible(source.relation_to(**id, it.team), || true)
                });
                let hearers = hearers.map(|(id, _)| *id).collect();
                self.dispatch(sim, hearers, Cargo::Tell(control.clone(), None));
            }
            // It may be joining on this very tick.
            Petition::Switch(avatar, _) if self.books.company.member(*avatar).is_none() => {
                return Err(Waiting);
            }
            Petition::Switch(avatar, changes) => self.switch_for_party(*avatar, changes),
            Petition::Ready(ticket) => self.books.company.lobby.note_ready(*ticket),
        }
        Ok(())
    }

    fn serve_as_steward(
        &mut self,
        sim: &mut Sim,
        service: &str,
        asked: &Asked,
    ) -> Result<Option<throng_wire::saved::Person>, Setback> {
        let (_, service) = self.rules.service_named(service).ok_or("that cannot be done now")?;
        self.books.company.member(asked.avatar).ok_or(Waiting)?;
        match service.at_steward {
            Some(run) => run(self, sim, asked).map(|()| None),
            None => self.find_person(asked).map(Some),
        }
    }

    fn note_presence(&mut self, tick: Tick, presence: &Presence) -> Result<(), Waiting> {
        let (id, journal) = (presence.account.id, &mut self.books.journal);
        if self.books.company.member(id).is_none() {
            if self.petitions.left.get(&id).is_some_and(|left| left.since(tick) >= 0) {
                return Ok(());
            }
            let profile: Profile =
                journal.get(Table::Profiles, id)?.and_then(|it| it.read().ok()).unwrap_or_default();
            let guild = journal.get_all(
                Table::Guilds,
                profile.guild.iter().map(|key| key.as_str().into()).collect(),
            )?;
            let guild: Option<Guild> = guild.first().and_then(|record| record.read().ok());
            self.enrol(tick, presence, profile, guild);
        }
        self.update_presence(tick, presence);
        Ok(())
    }

    /// Sends the views of company that are out of date, as far as this tick has time for.
    pub(in crate::game) fn send_company_views(&mut self, sim: &mut Sim) {
        let mut earlier = std::mem::take(&mut self.views.company);
        let (later, mut bytes) = (earlier.split_off(&EntityId(self.views.next)), 0);
        for id in later.into_iter().chain(earlier) {
            if bytes >= VIEW_BYTES_PER_TICK {
                self.views.company.insert(id);
            } else if let Some((view, ties)) = self.company_view(sim, id).zip(self.ties_of(sim, id))
            {
                let control = crate::game::views::encode("company", view);
                (bytes, self.views.next) = (bytes + control.len(), id.0 + 1);
                self.dispatch(sim, vec![id], Cargo::Ties(ties.into()));
                self.dispatch(sim, vec![id], Cargo::Show(control));
            }
        }
        self.send_lobby_views(sim);
        for (avatar, ticket, reply) in std::mem::take(&mut self.petitions.replies) {
            self.dispatch(sim, vec![avatar], Cargo::Reply(ticket, reply));
        }
    }
}
