//! Players' coming and going: who each is, what was saved of it, and its avatar.

use throng_wire::{
    EntityId,
    control::{CloseReason, Closed},
    saved::{Account, Damaged, Holding, Key, Mail, Record, Table, login_key},
    schema::Schema,
};

use super::{
    Fault, Game, Notice,
    cluster::Checkpoint,
    company::{Card, Guild, Petition, Profile, Ties},
    plain,
    runner::Call,
    saving::{Details, Row, Waiting},
};
use crate::{Arrival, Sim};

/// A client that is sent away after this long tries again by itself.
const PATIENCE_S: u32 = 8;
/// A guest's login is renewed at most this often.
const RENEWAL_S: i64 = 86_400;

pub enum Hitch {
    Waiting,
    Closed(Closed),
    /// It has gone to the sim that has its avatar.
    Passed,
}

impl From<Waiting> for Hitch {
    fn from(_: Waiting) -> Hitch {
        Hitch::Waiting
    }
}

pub fn closed<T>(reason: CloseReason, detail: &str) -> Result<T, Hitch> {
    Err(Hitch::Closed(Closed::new(reason, detail)))
}

/// All that the store has of a player.
#[derive(Default)]
pub struct Belongings {
    row: Option<Row>,
    pub holding: Option<Holding>,
    details: Option<Details>,
    profile: Profile,
    pub mail: Vec<Mail>,
    pub guild: Option<Guild>,
}

impl Game {
    pub(super) fn admit_arrivals(&mut self, sim: &mut Sim) {
        for mut arrival in sim.take_arrivals() {
            let outcome = self.admit(sim, &arrival);
            self.books.journal.end_try(matches!(outcome, Err(Hitch::Waiting)));
            arrival.tries += 1;
            match outcome {
                Ok((avatar, login)) => sim.welcome(arrival, avatar, login),
                Err(Hitch::Passed) => {}
                Err(Hitch::Closed(closed)) => sim.turn_away(arrival, closed),
                Err(Hitch::Waiting)
                    if arrival.tries < PATIENCE_S * u32::from(sim.world().tick_rate) =>
                {
                    sim.defer(arrival)
                }
                Err(Hitch::Waiting) => sim.turn_away(
                    arrival,
                    Closed::new(CloseReason::Timeout, "the world cannot read its store"),
                ),
            }
        }
        self.follow_players(sim);
    }

    /// Gives the avatar, and a new guest's login.
    fn admit(
        &mut self,
        sim: &mut Sim,
        arrival: &Arrival,
    ) -> Result<(EntityId, Option<String>), Hitch> {
        if !sim.border.is_steward()
            || !self.has_globals()
            || self.is_settling()
            || self.is_closed(sim)
        {
            return Err(Hitch::Waiting);
        }
        match (&arrival.reclaim, arrival.seeks) {
            (Some(reclaim), _) => {
                return self.reclaim(sim, arrival, reclaim).and(Err(Hitch::Passed));
            }
            (_, Some(id)) => return Err(self.knock(sim, id, arrival, None)),
            _ if arrival.hello.resume_only => return Err(Hitch::Closed(Closed::at_capacity())),
            _ => {}
        }
        let secret = arrival.hello.login.as_deref();
        let known = secret.map(|secret| self.identify(secret)).transpose()?.flatten();
        let is_guest = known.as_ref().is_none_or(|(account, _)| account.guest);
        if known.is_none()
            && secret.is_some_and(|secret| !secret.starts_with(Account::GUEST_PREFIX))
        {
            return closed(CloseReason::Login, "your login has expired: log in again");
        }
        if is_guest && !sim.config.policy.guests {
            return closed(CloseReason::Login, "this world takes no guests: log in");
        }
        let (now_s, login_s) = (self.books.now_s(), sim.config.policy.login_s);
        let Some((account, login)) = known else {
            return self.admit_guest(sim, &arrival.hello.name);
        };
        let id = account.id;
        if let Some(ban) = account.ban(now_s) {
            return closed(CloseReason::Banned, &ban);
        }
        match (self.books.cards.get(&id), sim.players.has(id)) {
            _ if self.orders.is_erasing(id) => return Err(Hitch::Waiting),
            (Some(_), true) => drop(self.update_account(sim, account, Some(login.key.clone()))),
            // Its last session has ended, and its avatar is about to go.
            (Some(_), false) => return Err(Hitch::Waiting),
            (None, _) => {
                if self.claim(sim, &[id])?.is_empty() {
                    self.update_account(sim, account.clone(), Some(login.key.clone()));
                    return Err(self.knock(sim, id, arrival, Some((account, login.key))));
                }
                let belongings = self
                    .read_belongings(id)?
                    .map_err(|damaged| self.unloadable(id, damaged.into()))?;
                self.embody(sim, (account, login.key.clone(), None), belongings, None)?;
            }
        }
        if is_guest && login.rank + RENEWAL_S.min(login_s / 2) < now_s + login_s {
            self.books.journal.put(Table::Logins, Record { rank: now_s + login_s, ..login });
        }
        Ok((id, None))
    }

    fn identify(&mut self, secret: &str) -> Result<Option<(Account, Record)>, Waiting> {
        let (now_s, journal) = (self.books.now_s(), &mut self.books.journal);
        let Some(login) = journal.get(Table::Logins, login_key(secret))? else { return Ok(None) };
        let account = journal
            .get(Table::Accounts, login.group)?
            .and_then(|record| record.read::<Account>().ok());
        Ok(account
            .filter(|it| it.accepts(secret, &login, now_s))
            .map(|it| (it.without_password(), login)))
    }

    fn admit_guest(
        &mut self,
        sim: &mut Sim,
        name: &str,
    ) -> Result<(EntityId, Option<String>), Hitch> {
        if self.books.journal.is_overfull() {
            return Err(Hitch::Waiting);
        }
        let id = EntityId(sim.entities.next_id);
        sim.entities.next_id += 1;
        let (account, secret) = (Account::guest(id, &plain::name(name, id.0)), sim.make_secret());
        let (secret, until_s) = (
            format!("{}{secret}", Account::GUEST_PREFIX),
            self.books.now_s() + sim.config.policy.login_s,
        );
        self.embody(sim, (account.clone(), login_key(&secret), None), Belongings::default(), None)?;
        let journal = &mut self.books.journal;
        journal.put(Table::Accounts, Record::new(id, 0, 0, &account));
        journal.put(Table::Logins, Record::new(login_key(&secret), id.0 as i64, until_s, &()));
        journal.hurry();
        Ok((id, Some(secret)))
    }

    pub(super) fn read_belongings(
        &mut self,
        id: EntityId,
    ) -> Result<Result<Belongings, Damaged>, Waiting> {
        let journal = &mut self.books.journal;
        let (row, profile) = (journal.get(Table::Entities, id), journal.get(Table::Profiles, id));
        let mail = journal.groups(Table::Mail, vec![id.0 as i64]);
        let (row, profile, mail) = (row?, profile?, mail?);
        let read = || {
            Ok(Belongings {
                row: row.map(|record| record.read()).transpose()?,
                profile: profile.map(|record| record.read()).transpose()?.unwrap_or_default(),
                mail: mail.iter().map(Record::read).collect::<Result<_, _>>()?,
                ..Belongings::default()
            })
        };
        let all = match read() {
            Ok(all) => all,
            damaged => return Ok(damaged),
        };
        let guild = journal.get_all(
            Table::Guilds,
            all.profile.guild.iter().map(|key| key.as_str().into()).collect(),
        );
        let (details, guild) = (self.read_details(vec![id], all.row.iter())?, guild?);
        let read = || {
            let holding = details.holdings.first().map(Record::read).transpose()?;
            let guild = guild.first().map(Record::read).transpose()?;
            Ok(Belongings { holding, guild, details: Some(details), ..all })
        };
        Ok(read())
    }

    pub(super) fn unloadable(&mut self, id: EntityId, fault: Fault) -> Hitch {
        self.report_unloadable(id, fault);
        Hitch::Closed(Closed::new(
            CloseReason::Refused,
            "the world could not read what it saved of you",
        ))
    }

    /// Has the rules make an avatar, and gives that what was saved.
    pub(super) fn embody(
        &mut self,
        sim: &mut Sim,
        (account, login, party): (Account, Key, Option<(u64, bool)>),
        belongings: Belongings,
        checkpoint: Option<Checkpoint>,
    ) -> Result<(), Hitch> {
        let (id, Belongings { mut row, holding, details, profile, mail, guild }) =
            (account.id, belongings);
        let components =
            row.as_mut().map(|row| std::mem::take(&mut row.components)).unwrap_or_default();
        let unpacked = self.rules.unpack(components).map_err(|fault| self.unloadable(id, fault))?;
        // The handler may give it items.
        if let Some(holding) = holding {
            self.unshelve_items(sim, id, holding);
        }
        let values = vec![
            account.name.as_str().into(),
            account.role.name().into(),
            account.guest.into(),
            row.is_none().into(),
        ];
        let call = Call {
            names: &["name", "role", "guest", "first"],
            values,
            joining: Some(id),
            ..Call::default()
        };
        if let Some(checkpoint) = checkpoint {
            self.remake(sim, id, checkpoint);
        } else if let Err(fault) = self.run(sim, self.rules.join_handler(), None, call) {
            self.shelve_items(id);
            let reason = if fault.is_refusal() {
                fault.cause()
            } else {
                "the world's scripts could not make your avatar"
            };
            return closed(CloseReason::Refused, reason);
        }
        if sim.get(id, Schema::NAME).is_none() {
            let _ = sim.set(id, Schema::NAME, &[account.name.as_str().into()]);
        }
        if self.rules.saves_avatars || row.is_some() {
            self.residents.add(sim, id, self.ticks);
            self.residents.touch(id);
        }
        if let Some(row) = row {
            self.restore(sim, id, &row, unpacked);
        }
        if let Some(details) = details {
            self.take_in_details(sim, details);
        }
        self.notices.push(Notice::Joined { avatar: id, name: account.name.clone() });
        let commits =
            mail.iter().map(|it| self.books.journal.commit_with(Table::Mail, it.id.into()));
        let (mail_commit, ties) = (commits.max().unwrap_or(0), Ties { party, ..Ties::default() });
        let card = Card {
            account,
            login,
            mail,
            mail_commit,
            ties,
            referrals: Vec::new(),
            home: None,
            told: Default::default(),
        };
        self.books.cards.insert(id, card);
        self.hold(sim, id);
        self.enrol_newcomer(sim, id, profile, guild);
        Ok(())
    }

    pub(super) fn see_off(&mut self, sim: &mut Sim, avatar: EntityId) {
        self.greet(sim, avatar);
        if let Some(handler) = self.rules.leave_handler() {
            // A failure has been reported, and changes nothing: the player is gone.
            let _ = self.run(sim, handler, Some(avatar), Call::default());
        }
        self.end_dealings(sim, avatar);
        self.residents.touch(avatar);
        self.unload(sim, avatar);
        self.books.cards.remove(&avatar);
        self.books.stale_mail.remove(&avatar);
        self.petition(sim, Petition::Left(avatar));
        self.notices.push(Notice::Left { avatar });
    }
}
