//! What a server asks of its game from outside, and what the game asks of the web.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId,
    control::{CloseReason, Closed},
    saved::{Account, Holder, Key, Record, Table},
};

use super::{
    Fetch, Game, MessageId,
    cluster::Cargo,
    items::{MAX_SLOTS, goods},
    joining::Belongings,
    plain,
    services::Setback,
};
use crate::Sim;

pub const MAX_FETCHES: usize = 64;
/// A dismissal may have gone to a sim that is about to be found lost, so it is remembered this long.
const DISMISSAL_S: u64 = 10;
const MAX_GRANT_TEXT_BYTES: usize = 500;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Order {
    /// The store has this now. With a login, that is the one that its player goes on with.
    Update(Account, Option<Key>),
    Close(EntityId, Sessions, Closed),
    Announce(String),
    Grant {
        account: EntityId,
        key: String,
        items: BTreeMap<String, u32>,
        text: String,
    },
    /// Deletes an account, and all that is saved of it.
    Erase(EntityId),
    /// Is answered once the store has all that has happened so far.
    Flush,
}

/// Which session of an account an order means, by its login.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Sessions {
    Any,
    With(Key),
    Without(Key),
}

/// Whether an order found anything to do, or why it was not carried out.
pub type Verdict = Result<bool, throng_wire::action::Refusal>;

#[derive(Default, Serialize, Deserialize)]
pub struct Orders {
    /// Each with its ticket, and how often it has been tried.
    waiting: VecDeque<(u64, Order, u32)>,
    /// Each with the commit that it waits for.
    verdicts: Vec<(u64, u64, Verdict)>,
    dismissed: BTreeMap<EntityId, (Closed, u64)>,
    unsent: VecDeque<(u64, Fetch)>,
    /// By ticket, who asked and the tag.
    fetching: BTreeMap<u64, (EntityId, String)>,
    fetches_made: u64,
}

impl Orders {
    pub fn is_erasing(&self, account: EntityId) -> bool {
        self.waiting.iter().any(|(_, order, _)| matches!(order, Order::Erase(id) if *id == account))
    }

    pub fn dismissal_of(&self, account: EntityId, tick: u64) -> Option<Closed> {
        self.dismissed
            .get(&account)
            .filter(|(_, until)| tick < *until)
            .map(|(closed, _)| closed.clone())
    }

    pub fn fetches(&self) -> usize {
        self.fetching.len()
    }

    pub fn fetch(&mut self, asker: EntityId, fetch: Fetch) {
        self.fetches_made += 1;
        self.fetching.insert(self.fetches_made, (asker, fetch.tag.clone().unwrap_or_default()));
        self.unsent.push_back((self.fetches_made, fetch));
    }
}

impl Game {
    pub fn order(&mut self, ticket: u64, order: Order) {
        self.orders.waiting.push_back((ticket, order, 0));
    }

    /// One that changed what is saved comes once that is.
    pub fn poll_verdict(&mut self) -> Option<(u64, Verdict)> {
        let journal = &self.books.journal;
        let (_, ticket, verdict) =
            self.orders.verdicts.extract_if(.., |it| journal.is_saved(it.0)).next()?;
        Some((ticket, verdict))
    }

    pub fn poll_fetch(&mut self) -> Option<(u64, Fetch)> {
        self.orders.unsent.pop_front()
    }

    /// A status of 0 says that there was no answer, and the body why.
    pub fn handle_fetched(&mut self, sim: &Sim, ticket: u64, status: u16, body: String) {
        let Some((to, tag)) = self.orders.fetching.remove(&ticket) else { return };
        let values = vec![tag.into(), i32::from(status).into(), body.into()];
        let letter = super::post::Letter::from_engine(to, MessageId::FETCHED, values);
        self.post_letter(sim, letter, None, false);
    }

    pub(super) fn follow_orders(&mut self, sim: &mut Sim) {
        for (ticket, order, tries) in std::mem::take(&mut self.orders.waiting) {
            let outcome = self.follow(sim, &order);
            self.books.journal.end_try(matches!(outcome, Err(Setback::Waiting)));
            // A grant that was made before may not be saved yet either.
            let is_durable = outcome.is_ok()
                && matches!(order, Order::Grant { .. } | Order::Erase(_) | Order::Flush);
            let commit = if is_durable { self.books.journal.hurry() } else { 0 };
            match outcome.map_err(|setback| setback.refusal(sim, tries)) {
                Ok(done) => self.orders.verdicts.push((commit, ticket, Ok(done))),
                Err(Some(refusal)) => self.orders.verdicts.push((0, ticket, Err(refusal))),
                Err(None) => self.orders.waiting.push_back((ticket, order, tries + 1)),
            }
        }
    }

    fn follow(&mut self, sim: &mut Sim, order: &Order) -> Result<bool, Setback> {
        match order {
            _ if !sim.border.is_steward() || self.is_calling_roll(sim) => Err(Setback::Waiting),
            Order::Update(account, login) => {
                self.books.journal.forget_accounts();
                Ok(self.update_account(sim, account.clone(), login.clone()))
            }
            Order::Close(account, sessions, closed) => {
                self.books.journal.forget_accounts();
                let member = self.books.company.member(*account);
                let is_meant = member.is_some_and(|member| match sessions {
                    Sessions::Any => true,
                    Sessions::With(login) => *login == member.login,
                    Sessions::Without(login) => *login != member.login,
                });
                self.dispatch(
                    sim,
                    is_meant.then_some(*account).into_iter().collect(),
                    Cargo::Dismiss(closed.clone()),
                );
                let (dismissed, tick) = (&mut self.orders.dismissed, self.ticks);
                dismissed.retain(|_, (_, until)| tick < *until);
                if is_meant && sim.border.is_shared {
                    dismissed
                        .insert(*account, (closed.clone(), tick + DISMISSAL_S * sim.ticks_per_s()));
                }
                Ok(is_meant)
            }
            Order::Announce(text) => {
                self.announce(sim, text);
                Ok(true)
            }
            _ if self.books.journal.trouble.is_some() => Err(Setback::Unsaved),
            Order::Grant { account, key, items, text } => {
                self.grant(sim, (*account, key), items, text)
            }
            Order::Erase(account) => self.erase(sim, *account),
            Order::Flush => Ok(true),
        }
    }

    fn grant(
        &mut self,
        sim: &mut Sim,
        (to, key): (EntityId, &str),
        items: &BTreeMap<String, u32>,
        text: &str,
    ) -> Result<bool, Setback> {
        let (catalogue, journal) = (self.rules.catalogue.clone(), &mut self.books.journal);
        let (account, earlier) =
            (journal.get(Table::Accounts, to), journal.get(Table::Grants, key));
        match (account?, earlier?) {
            (_, Some(earlier)) if earlier.group == to.0 as i64 => return Ok(false),
            (_, Some(_)) => return Err("that key was used for another account".into()),
            (None, _) => return Err("there is no such account".into()),
            _ => {}
        }
        if let Some(item) = items.keys().find(|item| !catalogue.items.contains_key(*item)) {
            return Err(format!("the world has no item {item:?}").into());
        }
        if items.is_empty() || items.len() > MAX_SLOTS || items.values().any(|count| *count == 0) {
            return Err(format!("a grant has one or more each of up to {MAX_SLOTS} kinds").into());
        }
        journal.put(Table::Grants, Record::new(key, to.0 as i64, self.books.now_ms, items));
        let stacks = items
            .iter()
            .map(|(item, count)| goods::make(&catalogue, item, *count, Vec::new()))
            .collect();
        let (deal, text) =
            (self.rules.deal("grant", Vec::new()), plain::text(text, MAX_GRANT_TEXT_BYTES));
        self.post_mail(sim, deal, (None, to), text, stacks);
        Ok(true)
    }

    fn erase(&mut self, sim: &mut Sim, id: EntityId) -> Result<bool, Setback> {
        if self.books.company.member(id).is_some() || self.claim(sim, &[id])?.is_empty() {
            let closed = Closed::new(CloseReason::Login, "this account has been deleted");
            self.dispatch(sim, vec![id], Cargo::Dismiss(closed));
            return Err(Setback::Waiting);
        }
        let grouped = [Table::Mail, Table::Letters, Table::Logins, Table::Names];
        let grouped = grouped
            .map(|table| self.books.journal.groups(table, vec![id.0 as i64]).map(|it| (table, it)));
        let Belongings { holding, mail, guild, .. } =
            self.read_belongings(id)?.map_err(|it| it.to_string())?;
        let letters = self.read_letters(&[id])?;
        let consigned: Vec<_> = letters.iter().filter_map(|(_, it)| it.consignment()).collect();
        for (table, records) in grouped.into_iter().collect::<Result<Vec<_>, _>>()? {
            for record in records {
                self.books.journal.delete(table, record.key);
            }
        }
        for table in [Table::Accounts, Table::Entities, Table::Holdings, Table::Profiles] {
            self.books.journal.delete(table, id);
        }
        let held = holding.iter().flat_map(|holding| holding.all()).map(|stack| (id.into(), stack));
        let mailed = mail
            .iter()
            .flat_map(|mail| mail.stacks.iter().map(|stack| (Holder::mail(mail.id), stack)));
        for (holder, _) in &consigned {
            self.books.journal.delete(Table::Holdings, holder.0);
        }
        let waiting = consigned.iter().map(|(holder, stack)| (*holder, stack));
        self.write_off("erase", held.chain(mailed).chain(waiting));
        if let Some(guild) = guild {
            self.expel(guild, id);
        }
        self.books.tallies.erase(&mut self.books.journal, id);
        sim.entities.dormant.remove(&id);
        Ok(true)
    }
}
