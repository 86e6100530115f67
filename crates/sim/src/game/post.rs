//! The post: messages on their way from entity to entity.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use throng_wire::{EntityId, Value};

use super::{Cue, Game, Layout, MessageId, runner::Call};
use crate::Sim;

/// While this many are waiting, a handler that sends another fails.
pub const MAX_LETTERS: usize = 1 << 19;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Letter {
    pub from: Option<EntityId>,
    pub to: EntityId,
    /// A message, or an input that had to wait.
    pub cue: Cue,
    pub values: Vec<Value>,
    /// The key of its record, if it is saved.
    pub serial: Option<i64>,
}

impl Letter {
    pub fn from_engine(to: EntityId, cue: impl Into<Cue>, values: Vec<Value>) -> Letter {
        Letter { from: None, to, cue: cue.into(), values, serial: None }
    }
}

/// Brings a message into the shape that a reload gave it.
pub fn reshape(letter: &mut Letter, old: &[Layout], new: &[Layout]) {
    if let Cue::Message(MessageId(index)) = letter.cue {
        let (old, new) = (old.get(usize::from(index)), &new[usize::from(index)]);
        letter.values = new.adopt(&old.unwrap_or(new).shape, &letter.values);
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Post {
    pub queue: VecDeque<Letter>,
    /// By the tick that they are for, and then in the order of sending.
    delayed: BTreeMap<(u64, u64), Letter>,
    sent: u64,
    /// How many wait to go to other sims.
    pub relayed: usize,
    /// The last tick ran out of work before it ran out of letters.
    is_behind: bool,
}

impl Post {
    pub fn len(&self) -> usize {
        self.queue.len() + self.delayed.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Letter> {
        self.queue.iter().chain(self.delayed.values())
    }

    pub fn is_in_time(&self) -> bool {
        !self.is_behind
    }

    pub fn has_room(&self, letters: usize) -> bool {
        self.len() + self.relayed + letters <= MAX_LETTERS
    }

    #[inline]
    pub fn send(&mut self, letter: Letter, due: Option<u64>) {
        self.sent += 1;
        match due {
            Some(tick) => drop(self.delayed.insert((tick, self.sent), letter)),
            None => self.queue.push_back(letter),
        }
    }

    /// Returns how many are due. Those sent from now on are for a later tick.
    pub fn collect(&mut self, tick: u64) -> usize {
        while let Some(entry) = self.delayed.first_entry().filter(|entry| entry.key().0 <= tick) {
            self.queue.push_back(entry.remove());
        }
        self.queue.len()
    }

    /// Brings waiting messages into the shapes that a reload gave them.
    pub fn reshape(&mut self, old: &[Layout], new: &[Layout]) {
        if old.iter().zip(new).all(|(old, new)| old.shape == new.shape) {
            return;
        }
        self.queue.iter_mut().chain(self.delayed.values_mut()).for_each(|it| reshape(it, old, new));
    }

    /// Takes out those for some entities, in order, each with the tick that it is for.
    pub fn take_for(&mut self, ids: &BTreeSet<EntityId>) -> Vec<(Letter, Option<u64>)> {
        let (taken, rest): (Vec<_>, Vec<_>) =
            self.queue.drain(..).partition(|it| ids.contains(&it.to));
        self.queue = rest.into();
        let delayed = self.delayed.extract_if(.., |_, letter| ids.contains(&letter.to));
        let delayed = delayed.map(|((due, _), letter)| (letter, Some(due)));
        taken.into_iter().map(|letter| (letter, None)).chain(delayed).collect()
    }

    pub fn take_delayed(&mut self) -> impl Iterator<Item = (Letter, u64)> + use<> {
        std::mem::take(&mut self.delayed).into_iter().map(|((due, _), letter)| (letter, due))
    }
}

impl Game {
    pub(super) fn deliver(&mut self, sim: &mut Sim, count: usize, most_work: u64) {
        self.post.is_behind = false;
        let mut withheld = Vec::new();
        for _ in 0..count {
            self.post.is_behind = self.work >= most_work;
            let has_time = !self.post.is_behind;
            let Some(letter) = self.post.queue.pop_front_if(|_| has_time) else { break };
            self.work += 1;
            let letter = match sim.border.is_shared {
                true => self.sort_among_sims(sim, letter, &mut withheld),
                false => match sim.entities.dormant.get(&letter.to) {
                    Some(is_avatar) => self.park(letter, *is_avatar),
                    None => Some(letter),
                },
            };
            if let Some(letter) = letter {
                self.hand_in(sim, letter);
            }
        }
        withheld.into_iter().rev().for_each(|letter| self.post.queue.push_front(letter));
    }

    /// Gives a letter back if it is to be handled, or bounced, here and now.
    fn sort_among_sims(
        &mut self,
        sim: &Sim,
        letter: Letter,
        withheld: &mut Vec<Letter>,
    ) -> Option<Letter> {
        let is_for_here = match letter.serial {
            Some(serial) => self.letters.is_in_memory(letter.to, serial),
            None => sim.owns(letter.to) || sim.border.has_ended(letter.to),
        };
        match is_for_here {
            _ if !self.is_sure_of(letter.to) => withheld.push(letter),
            true => return Some(letter),
            false => self.relay(letter, None),
        }
        None
    }

    #[inline]
    fn hand_in(&mut self, sim: &mut Sim, mut letter: Letter) {
        if let Some(serial) = letter.serial {
            self.note_delivered(letter.to, serial);
        }
        if letter.cue == MessageId::DELIVERY.into() {
            return self.take_delivery(sim, letter);
        }
        let (values, lasts) = (std::mem::take(&mut letter.values), letter.serial.is_some());
        if !self.cue(
            sim,
            letter.to,
            Call { cue: Some(letter.cue), values, lasts, ..Call::default() },
        ) {
            self.bounce(sim, letter);
        }
    }

    pub(super) fn bounce(&mut self, sim: &Sim, Letter { from, cue, serial, .. }: Letter) {
        let Some(from) = from else { return };
        let values = vec![self.rules.name_of(cue.into()).into()];
        match serial {
            // Its sender may have paid for it, and is owed the news whenever it is next in memory.
            Some(_) => self.post_letter(
                sim,
                Letter::from_engine(from, MessageId::BOUNCED, values),
                None,
                true,
            ),
            None => self.notify(sim, from, MessageId::BOUNCED, values),
        }
    }
}
