//! Messages between entities on different sims, which arrive once and in order however both move.
//!
//! Between any two, one bundle is on its way at a time, and the rest wait with their sender for its
//! receipt. A saved message is carried by the store: the bundle only says where to look for it.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId,
    chart::SimId,
    saved::{Key, Table},
};

use super::{Cargo, Word, courier::Dispatch};
use crate::{
    Sim,
    game::{
        Cue, Game, Layout,
        post::{Letter, reshape},
    },
};

/// Stands for the engine as a sender, whose messages need no order.
const NOBODY: EntityId = EntityId(0);
/// A bundle counts as lost once a sim has been gone for this long, and after the second anyway.
const PATIENCE_S: [u64; 2] = [3, 60];
const MAX_RECEIPT_HOPS: u8 = 64;

/// A letter, with the tick that it is for.
pub type Posted = (Letter, Option<u64>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Bundle {
    from: EntityId,
    sent_on: u64,
    edition: u32,
    letters: Vec<Posted>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Outbox {
    waiting: VecDeque<Posted>,
    flying: Option<Flight>,
}

/// A bundle that has had no receipt.
#[derive(Serialize, Deserialize)]
struct Flight {
    sent_on: u64,
    /// How many sims had ended by then.
    ended: usize,
    /// Of ticks that were run, so that a pause uses none.
    patience: u64,
    /// Its saved letters, which can go again as none is ever taken twice.
    saved: Vec<Posted>,
}

fn ended_sims(sim: &Sim) -> usize {
    (sim.border.chart().sims_made as usize).saturating_sub(sim.border.chart().sims.len())
}

#[derive(Default, Serialize, Deserialize)]
pub struct Relay {
    /// By sender and receiver.
    outboxes: BTreeMap<[EntityId; 2], Outbox>,
    /// Bundles whose saved letters are being looked up, each with its entity and its origin.
    unverified: VecDeque<(EntityId, SimId, Bundle)>,
    pub len: usize,
}

impl Relay {
    pub fn is_empty(&self) -> bool {
        self.outboxes.is_empty() && self.unverified.is_empty()
    }

    pub fn is_verifying(&self, id: EntityId) -> bool {
        self.unverified.iter().any(|(to, ..)| *to == id)
    }

    pub fn take_outboxes(&mut self, from: EntityId) -> Vec<(EntityId, Outbox)> {
        let own =
            self.outboxes.extract_if([from, NOBODY]..=[from, EntityId(u64::MAX)], |_, _| true);
        own.map(|([_, to], outbox)| (to, outbox))
            .inspect(|(_, it)| self.len -= it.waiting.len())
            .collect()
    }

    pub fn put_outboxes(&mut self, from: EntityId, outboxes: Vec<(EntityId, Outbox)>) {
        self.len += outboxes.iter().map(|(_, it)| it.waiting.len()).sum::<usize>();
        self.outboxes.extend(outboxes.into_iter().map(|(to, outbox)| ([from, to], outbox)));
    }

    pub fn has_saved_letters(&self, from: EntityId) -> bool {
        let mut own = self.outboxes.range([from, NOBODY]..=[from, EntityId(u64::MAX)]);
        own.any(|(_, outbox)| outbox.waiting.iter().any(|(letter, _)| letter.serial.is_some()))
    }
}

impl Game {
    /// Whether a letter has to go by the relay: its entity is elsewhere, or was when the last one went.
    #[inline]
    pub(in crate::game) fn is_far(&self, sim: &Sim, letter: &Letter) -> bool {
        sim.border.is_shared
            && (!sim.owns(letter.to)
                || letter.from.is_some_and(|from| {
                    self.cluster.relay.outboxes.contains_key(&[from, letter.to])
                }))
    }

    pub(in crate::game) fn relay(&mut self, letter: Letter, due: Option<u64>) {
        let relay = &mut self.cluster.relay;
        relay.len += 1;
        relay
            .outboxes
            .entry([letter.from.unwrap_or(NOBODY), letter.to])
            .or_default()
            .waiting
            .push_back((letter, due));
        self.post.relayed = relay.len;
    }

    pub(in crate::game) fn reshape_outboxes(&mut self, old: &[Layout]) {
        let waiting =
            self.cluster.relay.outboxes.values_mut().flat_map(|Outbox { waiting, flying }| {
                waiting.iter_mut().chain(flying.iter_mut().flat_map(|flight| &mut flight.saved))
            });
        waiting.for_each(|(letter, _)| reshape(letter, old, &self.rules.messages));
    }

    /// Once a tick.
    pub(super) fn review_flights(&mut self, sim: &Sim) {
        let (ended, Relay { outboxes, len, .. }) = (ended_sims(sim), &mut self.cluster.relay);
        for Outbox { waiting, flying } in outboxes.values_mut() {
            let is_lost = |flight: &mut Flight| {
                let most = PATIENCE_S[usize::from(flight.ended >= ended)] * sim.ticks_per_s();
                flight.patience = flight.patience.min(most).saturating_sub(1);
                flight.patience == 0
            };
            for posted in flying.take_if(is_lost).into_iter().flat_map(|it| it.saved).rev() {
                waiting.push_front(posted);
                *len += 1;
            }
        }
    }

    pub(super) fn send_letters(&mut self, sim: &mut Sim) {
        let (ended, journal, relay) =
            (ended_sims(sim), &self.books.journal, &mut self.cluster.relay);
        let mut bundles = Vec::new();
        relay.outboxes.retain(|&[from, to], Outbox { waiting, flying }| {
            let is_saved =
                |serial: i64| journal.is_saved(journal.commit_with(Table::Letters, serial.into()));
            let is_free = flying.is_none() && !self.cluster.probation.contains_key(&from);
            let count = waiting
                .iter()
                .take_while(|(it, _)| is_free && it.serial.is_none_or(is_saved))
                .count();
            if count > 0 {
                let (sent_on, edition) = (self.ticks, sim.border.edition);
                let letters: Vec<_> = waiting.drain(..count).collect();
                let saved: Vec<_> =
                    letters.iter().filter(|(it, _)| it.serial.is_some()).cloned().collect();
                bundles.push((to, Bundle { from, sent_on, edition, letters }));
                *flying = (from != NOBODY).then_some(Flight {
                    sent_on,
                    ended,
                    patience: u64::MAX,
                    saved,
                });
                relay.len -= count;
            }
            flying.is_some() || !waiting.is_empty()
        });
        self.post.relayed = relay.len;
        for (to, bundle) in bundles {
            self.dispatch(sim, vec![to], Cargo::Letters(bundle));
        }
    }

    pub(super) fn accept_letters(
        &mut self,
        sim: &mut Sim,
        to: EntityId,
        origin: SimId,
        bundle: Bundle,
    ) {
        match bundle.letters.iter().any(|(letter, _)| letter.serial.is_some()) {
            true => self.cluster.relay.unverified.push_back((to, origin, bundle)),
            false => self.post_bundle(sim, to, origin, bundle, &[]),
        }
    }

    /// A saved letter may have come from the store already, with its entity.
    pub(super) fn verify_letters(&mut self, sim: &mut Sim) {
        for (to, origin, bundle) in std::mem::take(&mut self.cluster.relay.unverified) {
            if !sim.owns(to) {
                self.route(
                    sim,
                    Dispatch { to: vec![to], origin, hops: 1, cargo: Cargo::Letters(bundle) },
                );
                continue;
            }
            let keys = bundle
                .letters
                .iter()
                .filter_map(|(letter, _)| letter.serial.map(Key::from))
                .collect();
            let found = self
                .is_sure_of(to)
                .then(|| self.books.journal.get_all(Table::Letters, keys).ok())
                .flatten();
            self.books.journal.end_try(found.is_none());
            match found {
                Some(found) => self.post_bundle(
                    sim,
                    to,
                    origin,
                    bundle,
                    &found.iter().map(|it| it.rank).collect::<Vec<_>>(),
                ),
                None => self.cluster.relay.unverified.push_back((to, origin, bundle)),
            }
        }
    }

    fn post_bundle(
        &mut self,
        sim: &mut Sim,
        to: EntityId,
        origin: SimId,
        bundle: Bundle,
        saved: &[i64],
    ) {
        for (mut letter, due) in bundle.letters {
            if bundle.edition != sim.border.edition {
                reshape(&mut letter, &self.cluster.former_messages, &self.rules.messages);
            }
            let due = due.filter(|due| *due > self.ticks + 1);
            match letter.serial {
                Some(serial)
                    if !saved.contains(&serial) || !self.letters.note_in_memory(to, serial) =>
                {
                    continue;
                }
                None if due.is_some() && self.residents.is_thing(to) && self.is_sure_of(to) => {
                    self.keep_until(sim, &mut letter, due)
                }
                _ => {}
            }
            // Its sender is known to be there, whatever was last heard of it.
            letter
                .from
                .filter(|from| !sim.border.has_ended(*from))
                .map(|from| sim.border.graves.remove(&from));
            self.post.send(letter, due);
        }
        self.send_receipt(sim, origin, [bundle.from, to], bundle.sent_on);
    }

    /// A saved letter stays for whoever next claims its entity, or finds that there is none.
    pub(super) fn return_letters(
        &mut self,
        sim: &mut Sim,
        to: EntityId,
        origin: SimId,
        bundle: Bundle,
        is_stored: bool,
    ) {
        for (letter, _) in bundle.letters {
            match (letter.serial, letter.cue) {
                (Some(_), _) => self.loader.summoned.extend((!is_stored).then_some(to)),
                (None, Cue::Message(_)) => self.bounce(sim, letter),
                _ => {}
            }
        }
        self.send_receipt(sim, origin, [bundle.from, to], bundle.sent_on);
    }

    fn send_receipt(&mut self, sim: &mut Sim, origin: SimId, pair: [EntityId; 2], sent_on: u64) {
        match origin == sim.border.me || sim.border.chart().has_fallen(origin.number) {
            _ if pair[0] == NOBODY => {}
            true => self.handle_receipt(sim, pair, sent_on, 0),
            false => sim.say(origin, Word::Receipt(pair, sent_on, 0)),
        }
    }

    /// An outbox goes with its sender, and stays where that despawns.
    pub(super) fn handle_receipt(
        &mut self,
        sim: &mut Sim,
        pair: [EntityId; 2],
        sent_on: u64,
        hops: u8,
    ) {
        match (self.cluster.relay.outboxes.get_mut(&pair), sim.trail_of(pair[0])) {
            (Some(outbox), _) => drop(outbox.flying.take_if(|flight| flight.sent_on == sent_on)),
            (None, Some(next)) if hops < MAX_RECEIPT_HOPS && !sim.owns(pair[0]) => {
                sim.say(next, Word::Receipt(pair, sent_on, hops + 1))
            }
            _ => {}
        }
    }
}
