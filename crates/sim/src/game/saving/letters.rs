//! Messages that last: each has a record from when it is sent until the commit that has its effects.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::{Deserialize, Serialize};
use throng_wire::{
    EntityId, PrefabId, Value,
    saved::{Holder, Record, Stack, Table},
    shape::Shape,
};

use super::{
    Waiting,
    values::{self, SavedFields},
};
use crate::{
    Sim,
    game::{Cue, DeclaredId, Game, MessageId, post::Letter},
};

#[derive(Serialize, Deserialize)]
pub struct SavedLetter {
    from: Option<EntityId>,
    message: String,
    fields: SavedFields,
    due_ms: Option<i64>,
}

impl SavedLetter {
    /// The items that wait with it, and the holding that has them.
    pub fn consignment(&self) -> Option<(Holder, Stack)> {
        let field = |name| self.fields.get(name).filter(|_| self.message == "items.delivery");
        let stack = serde_json::from_str(field("stack")?.as_str()?).ok()?;
        Some((Holder(field("holder")?.as_i64()?), stack))
    }

    pub fn references(&self, ids: &mut Vec<EntityId>) {
        ids.extend(self.from);
        values::references(&self.fields, ids);
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Letters {
    /// By the entity and the serial of each saved letter that is in memory, the commit that made its
    /// record. Only the sim that holds the entity has it here, and only that may deliver it.
    in_memory: BTreeMap<(EntityId, i64), u64>,
    /// Each with the commit that it waits for.
    held: VecDeque<(u64, Letter)>,
}

impl Letters {
    pub fn held(&self) -> impl Iterator<Item = &Letter> {
        self.held.iter().map(|(_, letter)| letter)
    }

    pub fn take_held_for(&mut self, ids: &BTreeSet<EntityId>) -> Vec<(Letter, Option<u64>)> {
        let (taken, rest): (Vec<_>, Vec<_>) =
            self.held.drain(..).partition(|it| ids.contains(&it.1.to));
        self.held = rest.into();
        taken.into_iter().map(|(_, letter)| (letter, None)).collect()
    }

    pub fn is_in_memory(&self, to: EntityId, serial: i64) -> bool {
        self.in_memory.contains_key(&(to, serial))
    }

    pub fn has_any_for(&self, to: EntityId) -> bool {
        self.in_memory.range((to, i64::MIN)..=(to, i64::MAX)).next().is_some()
    }

    /// Says whether that is news.
    pub fn note_in_memory(&mut self, to: EntityId, serial: i64) -> bool {
        !self.is_in_memory(to, serial) && self.in_memory.insert((to, serial), 0).is_none()
    }

    /// For an entity that this sim holds no longer. Gives their serials.
    pub fn forget(&mut self, to: EntityId) -> Vec<i64> {
        let own = self.in_memory.extract_if((to, i64::MIN)..=(to, i64::MAX), |_, _| true);
        own.map(|((_, serial), _)| serial).collect()
    }
}

impl Game {
    /// Posts a letter, and saves it if it `lasts` and its entity does. A delay makes it last too, but for
    /// an avatar, as what it brings would be stale at the next visit.
    #[inline]
    pub(in crate::game) fn post_letter(
        &mut self,
        sim: &Sim,
        mut letter: Letter,
        due: Option<u64>,
        lasts: bool,
    ) {
        let (to, is_far) = (letter.to, self.is_far(sim, &letter));
        // Of what is out of sight, it cannot be known here whether that is saved.
        let may_last = |prefab: PrefabId| {
            sim.traits[prefab.index()].is_saved || sim.border.ghost_players.contains(&to)
        };
        let is_saved = || match sim.border.is_shared && !sim.owns(to) {
            true => sim.seen_prefab(to).map_or(!sim.border.has_ended(to), may_last),
            false => self.residents.get(to).is_some() || sim.entities.dormant.contains_key(&to),
        };
        if (lasts && is_saved())
            || (due.is_some() && self.residents.is_thing(to))
            || letter.cue == MessageId::DELIVERY.into()
        {
            self.keep_until(sim, &mut letter, due);
        }
        // What this sim may yet lose is left to find its saved letters in the store.
        if is_far || (letter.serial.is_some() && !self.is_sure_of(to)) {
            letter.serial.map(|serial| self.letters.in_memory.remove(&(to, serial)));
            return self.relay(letter, due);
        }
        self.post.send(letter, due);
    }

    pub(in crate::game) fn keep_until(&mut self, sim: &Sim, letter: &mut Letter, due: Option<u64>) {
        let left_ms = |due: u64| ((due - self.ticks) as f64 * sim.tick_s() * 1000.0) as i64;
        self.keep(letter, due.map(|due| self.books.now_ms + left_ms(due)));
    }

    /// Sends one of the engine's own messages once all that has happened so far is saved.
    pub(in crate::game) fn notify_when_saved(
        &mut self,
        sim: &Sim,
        to: EntityId,
        message: MessageId,
        values: Vec<Value>,
    ) {
        if sim.prefab_of(to).and_then(|prefab| self.rules.handler(prefab, message.into())).is_some()
        {
            let mut letter = Letter::from_engine(to, message, values);
            if self.residents.get(to).is_some() {
                self.keep(&mut letter, None);
            }
            self.letters.held.push_back((self.books.journal.hurry(), letter));
        }
    }

    pub(super) fn release_letters(&mut self) {
        let journal = &self.books.journal;
        while let Some((_, letter)) = self.letters.held.pop_front_if(|it| journal.is_saved(it.0)) {
            self.post.send(letter, None);
        }
    }

    fn keep(&mut self, letter: &mut Letter, due_ms: Option<i64>) {
        let (Cue::Message(message), None) = (letter.cue, letter.serial) else { return };
        let shape = &self.rules.messages[usize::from(message.0)].shape;
        let fields = values::by_name(shape, &letter.values).collect();
        let saved = SavedLetter { from: letter.from, message: shape.name.clone(), fields, due_ms };
        let serial = *letter.serial.insert(self.books.counts.next_serial());
        self.books
            .journal
            .put(Table::Letters, Record::new(serial, letter.to.0 as i64, serial, &saved));
        self.letters.in_memory.insert((letter.to, serial), self.books.journal.next_commit());
    }

    /// At a stop, whatever is on its way to a saved entity is saved too.
    pub(super) fn keep_waiting_letters(&mut self) {
        let mut queue = std::mem::take(&mut self.post.queue);
        for letter in &mut queue {
            if self.residents.is_thing(letter.to) && letter.cue != MessageId::SPAWNED.into() {
                self.keep(letter, None);
            }
        }
        self.post.queue = queue;
    }

    /// Leaves a letter in the store for an entity that is out of memory, or else gives it back.
    pub(in crate::game) fn park(&mut self, mut letter: Letter, is_avatar: bool) -> Option<Letter> {
        // What the engine itself saw is of no use later.
        let is_news = letter.from.is_none()
            && !matches!(letter.cue, Cue::Message(it) if it >= MessageId::SETTLED);
        if letter.serial.is_none() && (is_avatar || is_news) {
            return Some(letter);
        }
        self.keep(&mut letter, None);
        letter.serial.map(|serial| self.letters.in_memory.remove(&(letter.to, serial)));
        self.loader.summoned.extend((!is_avatar).then_some(letter.to));
        None
    }

    pub(in crate::game) fn note_delivered(&mut self, to: EntityId, serial: i64) {
        let made_in = self.letters.in_memory.remove(&(to, serial)).unwrap_or(0);
        self.books.journal.withdraw(Table::Letters, serial, made_in);
    }

    pub(in crate::game) fn read_letters(
        &mut self,
        ids: &[EntityId],
    ) -> Result<Vec<(Record, SavedLetter)>, Waiting> {
        let records = self
            .books
            .journal
            .groups(Table::Letters, ids.iter().map(|id| id.0 as i64).collect())?;
        Ok(records
            .into_iter()
            .filter_map(|record| record.read().ok().map(|letter| (record, letter)))
            .collect())
    }

    /// These were sent before any that are in the post. One whose message is not declared now stays saved.
    pub(in crate::game) fn repost(&mut self, sim: &Sim, letters: Vec<(Record, SavedLetter)>) {
        let mut first = Vec::new();
        for (record, SavedLetter { from, message, fields, due_ms }) in letters {
            let (to, serial) = (EntityId(record.group as u64), record.rank);
            let is_due =
                !sim.entities.dormant.contains_key(&to) && !self.letters.is_in_memory(to, serial);
            let (Ok(DeclaredId::Message(message)), true) = (self.rules.find(&message), is_due)
            else {
                continue;
            };
            let known = fields
                .iter()
                .filter_map(|(name, json)| Some((name.as_str(), values::from_json(json)?)));
            let (names, values): (Vec<_>, Vec<_>) = known.unzip();
            let old = Shape::new(
                "",
                names.into_iter().map(|name| (name, throng_wire::shape::Kind::Bool)),
            );
            let values = self.rules.messages[usize::from(message.0)].adopt(&old, &values);
            let letter = Letter { from, to, cue: message.into(), values, serial: Some(serial) };
            self.letters.note_in_memory(to, serial);
            match due_ms.filter(|due_ms| *due_ms > self.books.now_ms) {
                Some(due_ms) => self.post.send(letter, Some(self.tick_at(sim, due_ms))),
                None => first.push(letter),
            }
        }
        first.into_iter().rev().for_each(|letter| self.post.queue.push_front(letter));
    }
}
