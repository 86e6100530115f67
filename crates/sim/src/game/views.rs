//! What players are told of their own affairs: views, and the answers to their actions. Neither tells
//! of a change to items before that is saved.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId,
    action::{Refusal, RefusalReason},
    control::View,
};

use super::{Game, saving::PATIENCE_S};
use crate::{Sim, requests::Answer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ViewKind {
    Account,
    Mail,
    Journal,
    Bag,
    Container,
    Trade,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Views {
    outdated: BTreeSet<(EntityId, ViewKind)>,
    /// As the commit on its way has them, with that commit's number.
    unsaved: BTreeMap<(EntityId, ViewKind), Vec<u8>>,
    commit: u64,
    /// The steward's, of players on any sim, and where the last tick ran out of time for them.
    pub company: BTreeSet<EntityId>,
    pub next: u64,
    /// The avatars that have answers waiting.
    answering: BTreeSet<EntityId>,
}

impl Views {
    #[inline]
    pub fn outdate(&mut self, sim: &Sim, avatar: EntityId, kind: ViewKind) {
        if sim.players.has(avatar) {
            self.outdated.insert((avatar, kind));
        }
    }

    pub fn outdate_company(&mut self, player: EntityId) {
        self.company.insert(player);
    }

    /// For an avatar that goes to another sim: those that it is owed.
    pub fn take(&mut self, avatar: EntityId) -> Vec<ViewKind> {
        let own = (avatar, ViewKind::Account)..=(avatar, ViewKind::Trade);
        let unsaved = self.unsaved.extract_if(own.clone(), |_, _| true).map(|(key, _)| key);
        self.outdated.extract_if(own, |_| true).chain(unsaved).map(|(_, kind)| kind).collect()
    }

    pub fn put(&mut self, sim: &Sim, avatar: EntityId, kinds: Vec<ViewKind>) {
        for kind in kinds {
            self.outdate(sim, avatar, kind);
        }
        self.answering.insert(avatar);
    }
}

pub fn encode(name: &str, value: impl Serialize) -> Vec<u8> {
    View { name: name.into(), value }.encode()
}

impl Game {
    /// For a new connection.
    pub(super) fn outdate_all_views(&mut self, sim: &Sim, avatar: EntityId) {
        use ViewKind::*;
        let items =
            [Bag, Container, Trade].into_iter().filter(|_| !self.rules.catalogue.is_empty());
        let journal = self.rules.questing.progress.map(|_| Journal);
        for kind in [Account, Mail].into_iter().chain(items).chain(journal) {
            self.views.outdate(sim, avatar, kind);
        }
    }

    /// Answers come in order, so one that waits for a commit holds up those after it.
    pub(super) fn answer(
        &mut self,
        sim: &mut Sim,
        avatar: EntityId,
        answer: Answer,
        is_plain: bool,
    ) {
        let Some(requests) = sim.players.requests_of(avatar) else { return };
        requests.handled = answer.number + 1;
        if is_plain && requests.answers.is_empty() {
            return sim.answer(avatar, &answer);
        }
        requests.answers.push_back(answer);
        self.views.answering.insert(avatar);
    }

    /// Comes first on a tick, before anything can make these views out of date.
    pub(super) fn send_saved_views(&mut self, sim: &mut Sim) {
        if self.books.journal.is_saved(self.views.commit) {
            for ((avatar, _), control) in std::mem::take(&mut self.views.unsaved) {
                sim.show(avatar, &control);
            }
        }
    }

    /// `is_committing` says that all changes so far have just gone to the store.
    pub(super) fn update_views(&mut self, sim: &mut Sim, is_committing: bool) {
        if is_committing {
            self.views.commit = self.books.journal.next_commit() - 1;
        }
        self.send_company_views(sim);
        for key @ (avatar, kind) in std::mem::take(&mut self.views.outdated) {
            if !self.is_sure_of(avatar) {
                self.views.outdated.insert(key);
                continue;
            }
            let commit = self.commit_behind(avatar, kind);
            if self.books.journal.is_saved(commit) {
                self.views.unsaved.remove(&key);
                let control = self.view(sim, avatar, kind);
                sim.show(avatar, &control);
            } else if commit == self.views.commit {
                let control = self.view(sim, avatar, kind);
                self.views.unsaved.insert(key, control);
            } else {
                self.views.outdate(sim, avatar, kind);
            }
        }
        self.send_answers(sim);
    }

    fn send_answers(&mut self, sim: &mut Sim) {
        let (journal, patience) = (&self.books.journal, PATIENCE_S * sim.ticks_per_s());
        self.views.answering.retain(|&avatar| {
            if self.cluster.is_on_probation(avatar) {
                return true;
            }
            let is_due =
                |it: &mut Answer| journal.is_saved(it.commit) || self.ticks > it.tick + patience;
            while let Some(mut answer) =
                sim.players.requests_of(avatar).and_then(|it| it.answers.pop_front_if(is_due))
            {
                if !journal.is_saved(answer.commit) {
                    let detail =
                        "the world has not been able to save this yet; it will show once it has";
                    answer.outcome = Err(Refusal::new(RefusalReason::Unsaved, detail));
                }
                sim.answer(avatar, &answer);
            }
            sim.players.requests_of(avatar).is_some_and(|requests| !requests.answers.is_empty())
        });
    }

    /// The commit with the last change that a view shows.
    fn commit_behind(&self, avatar: EntityId, kind: ViewKind) -> u64 {
        let items = &self.books.items;
        match kind {
            ViewKind::Bag | ViewKind::Journal => items.commit_of(avatar),
            ViewKind::Container => {
                items.opened_by(avatar).map_or(0, |container| items.commit_of(container))
            }
            ViewKind::Mail => self.books.cards.get(&avatar).map_or(0, |card| card.mail_commit),
            _ => 0,
        }
    }

    fn view(&self, sim: &Sim, avatar: EntityId, kind: ViewKind) -> Vec<u8> {
        let card = self.books.cards.get(&avatar);
        match kind {
            ViewKind::Account => encode("account", card.map(|card| &card.account)),
            ViewKind::Mail => encode("mail", card.map(|card| card.mailbox())),
            ViewKind::Journal => {
                let questing = &self.rules.questing;
                encode(
                    "journal",
                    questing.journal(questing.progress.and_then(|it| sim.get(avatar, it))),
                )
            }
            ViewKind::Bag => encode("bag", self.inventory_view(sim, avatar)),
            ViewKind::Container => encode(
                "container",
                self.books.items.opened_by(avatar).and_then(|it| self.inventory_view(sim, it)),
            ),
            ViewKind::Trade => encode("trade", self.trade_view(avatar)),
        }
    }
}
