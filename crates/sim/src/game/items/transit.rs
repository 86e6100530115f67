//! Items on their way: with their holder in a handoff, or alone to an entity that is not here.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId, Value, packed,
    saved::{Holder, Holding, Record, Stack, Table},
};

use super::{Deal, Held, Items, Trades};
use crate::{
    Sim,
    game::{Game, MessageId, post::Letter, saving::Journal},
};

/// The open containers and the trades of some entities that go to another sim together.
#[derive(Serialize, Deserialize)]
pub struct Dealings {
    opened: Vec<(EntityId, EntityId)>,
    #[serde(with = "packed::as_json")]
    trades: Trades,
}

impl Items {
    /// The pairs that must stay on one sim.
    pub fn ties(&self) -> impl Iterator<Item = (EntityId, EntityId)> {
        self.opened
            .iter()
            .map(|(avatar, container)| (*avatar, *container))
            .chain(self.trades.pairs())
    }

    pub fn take_dealings(&mut self, ids: &BTreeSet<EntityId>) -> Dealings {
        let opened: Vec<_> = self.opened.extract_if(.., |avatar, _| ids.contains(avatar)).collect();
        for (avatar, container) in &opened {
            _ = self.watchers.remove(&(*container, *avatar));
        }
        Dealings { opened, trades: self.trades.split_off(ids) }
    }

    pub fn put_dealings(&mut self, Dealings { opened, trades }: Dealings) {
        self.watchers.extend(opened.iter().map(|(avatar, container)| (*container, *avatar)));
        self.opened.extend(opened);
        self.trades.append(trades);
    }

    pub fn write_last(&mut self, journal: &mut Journal, id: EntityId) {
        if self.changed.remove(&id) {
            journal.put(Table::Holdings, Record::new(id, 0, 0, self.holding(id)));
        }
    }

    pub fn give_away(&mut self, id: EntityId) -> Option<Holding> {
        self.release(id).map(|held| held.holding)
    }

    /// Nothing of it is due until it is scheduled.
    pub fn take_over(&mut self, id: EntityId, holding: Holding) {
        self.held.insert(id, Held { holding, ..Held::default() });
    }
}

impl Game {
    /// Puts a stack in a holding of its own, and sends its receiver a saved message that names that.
    pub(super) fn consign(
        &mut self,
        sim: &mut Sim,
        deal: &mut Deal,
        from: Holder,
        to: EntityId,
        stack: Stack,
    ) {
        let id = EntityId(sim.entities.next_id);
        sim.entities.next_id += 1;
        deal.note(&stack, from, id.into());
        let values = vec![Value::Int(id.0 as i64), Record::new(id, 0, 0, &stack).body.into()];
        self.books.journal.put(
            Table::Holdings,
            Record::new(id, 0, 0, &Holding { stacks: vec![stack], ..Holding::default() }),
        );
        let from = (from.0 > 0).then_some(EntityId(from.0 as u64));
        self.post_letter(
            sim,
            Letter { from, ..Letter::from_engine(to, MessageId::DELIVERY, values) },
            None,
            true,
        );
    }

    /// If its receiver has despawned it goes back, and if its sender has too it is destroyed.
    pub(in crate::game) fn take_delivery(
        &mut self,
        sim: &mut Sim,
        Letter { from, to, values, .. }: Letter,
    ) {
        let [Value::Int(holder), Value::Text(stack)] = &values[..] else { return };
        let (holder, Ok(stack)) = (Holder(*holder), serde_json::from_str::<Stack>(stack)) else {
            return;
        };
        match (sim.owns(to), from) {
            (true, _) => {
                let mut deal = self.rules.deal("delivery", Vec::new());
                deal.give(stack, holder, to);
                self.settle(sim, deal);
            }
            (false, Some(from)) => {
                return self.post_letter(
                    sim,
                    Letter::from_engine(from, MessageId::DELIVERY, values),
                    None,
                    true,
                );
            }
            (false, None) => self.write_off("delivery", [(holder, &stack)].into_iter()),
        }
        self.books.journal.delete(Table::Holdings, holder.0);
    }
}
