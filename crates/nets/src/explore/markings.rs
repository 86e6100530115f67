//! The set of markings seen so far, packed into as few bits as their places have needed.

use std::hint::black_box;

use super::State;
use crate::{Arcs, Net, PlaceId};

/// A place, and the tokens that it gains.
pub type Change = (PlaceId, i64);

/// Where in a packed marking one place's tokens lie.
#[derive(Clone, Copy, Default)]
struct Field {
    word: u32,
    shift: u32,
    most: u32,
}

pub struct Markings {
    fields: Vec<Field>,
    /// The place to which each bit given out so far belongs.
    owners: Vec<PlaceId>,
    words_each: usize,
    words: Vec<u64>,
    /// The marking that is being looked for or added.
    draft: Vec<u64>,
    /// An open hash table. A slot has a tag in its high half, and a state plus one in its low.
    slots: Vec<u64>,
    hashes: Vec<u64>,
}

/// A place whose field cannot hold the tokens that are due in it.
pub struct Overflow {
    pub place: PlaceId,
    pub tokens: u64,
}

/// A marking's hash is the sum of its tokens' hashes. So a firing changes it by a constant, and
/// packing the marking anew does not change it at all.
pub fn hash_of(tokens: impl IntoIterator<Item = Change>) -> u64 {
    let each = |(place, n): Change| scramble(u64::from(place.0) + 1).wrapping_mul(n as u64);
    tokens.into_iter().map(each).fold(0, u64::wrapping_add)
}

fn scramble(bits: u64) -> u64 {
    let round = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    round(round(round(bits)))
}

fn tag_of(hash: u64) -> u64 {
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

impl Field {
    fn get(self, words: &[u64]) -> u32 {
        (words[self.word as usize] >> self.shift) as u32 & self.most
    }

    fn add(self, words: &mut [u64], tokens: i64) {
        let word = &mut words[self.word as usize];
        *word = word.wrapping_add_signed(tokens << self.shift);
    }
}

impl Markings {
    /// A set that holds the net's initial marking.
    pub fn new(net: &Net) -> Self {
        let mut set = Self {
            fields: Vec::new(),
            owners: Vec::new(),
            words_each: 1,
            words: Vec::new(),
            draft: vec![0],
            slots: vec![0; 1024],
            hashes: Vec::new(),
        };
        let places = || (0..).map(PlaceId).zip(net.places());
        for (id, place) in places() {
            let field = set.new_field(id, place.tokens);
            field.add(&mut set.draft, place.tokens.into());
            set.fields.push(field);
        }
        set.add_draft(hash_of(places().map(|(id, place)| (id, place.tokens.into()))));
        set
    }

    pub fn len(&self) -> State {
        self.hashes.len() as State
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.slots[..])
    }

    fn packed(&self, state: State) -> &[u64] {
        &self.words[state as usize * self.words_each..][..self.words_each]
    }

    pub fn tokens(&self, state: State, place: PlaceId) -> u32 {
        self.fields[place.index()].get(self.packed(state))
    }

    pub fn hash(&self, state: State) -> u64 {
        self.hashes[state as usize]
    }

    /// Replaces `marked` with the places that have tokens, at no cost for those that have none.
    pub fn list_marked(&self, state: State, marked: &mut Arcs) {
        marked.clear();
        let packed = self.packed(state);
        for (index, mut word) in packed.iter().copied().enumerate() {
            while word != 0 {
                let place = self.owners[index * 64 + word.trailing_zeros() as usize];
                let field = self.fields[place.index()];
                marked.push((place, field.get(packed)));
                // The first arm lets the processor go on without waiting for the field.
                match field.most {
                    1 => word &= word - 1,
                    most => word &= !(u64::from(most) << field.shift),
                }
            }
        }
    }

    /// Makes the draft what `state` becomes by `changes`, which must leave no place below zero.
    pub fn draft(&mut self, state: State, changes: &[Change]) -> Result<(), Overflow> {
        let start = state as usize * self.words_each;
        self.draft.copy_from_slice(&self.words[start..start + self.words_each]);
        self.change_draft(changes)
    }

    fn change_draft(&mut self, changes: &[Change]) -> Result<(), Overflow> {
        for &(place, gain) in changes {
            let field = self.fields[place.index()];
            let tokens = (i64::from(field.get(&self.draft)) + gain) as u64;
            if tokens > field.most.into() {
                return Err(Overflow { place, tokens });
            }
            field.add(&mut self.draft, gain);
        }
        Ok(())
    }

    /// The state that has just these tokens.
    pub fn find(&self, marking: &[(PlaceId, u32)]) -> Option<State> {
        let mut packed = vec![0; self.words_each];
        for &(place, tokens) in marking {
            let field = self.fields[place.index()];
            (tokens <= field.most).then(|| field.add(&mut packed, tokens.into()))?;
        }
        self.probe(hash_of(marking.iter().map(|&(place, n)| (place, n.into()))), &packed)
    }

    pub fn find_draft(&self, hash: u64) -> Option<State> {
        self.probe(hash, &self.draft)
    }

    fn probe(&self, hash: u64, packed: &[u64]) -> Option<State> {
        let tag = tag_of(hash);
        let mask = self.slots.len() - 1;
        (tag as usize..)
            .map(|at| self.slots[at & mask])
            .take_while(|&slot| slot != 0)
            .filter(|slot| slot >> 32 == tag)
            .map(|slot| slot as State - 1)
            .find(|&state| self.packed(state).iter().eq(packed))
    }

    /// Reads the slots of several hashes at once, so that their cache misses overlap.
    pub fn prefetch(&self, hashes: impl Iterator<Item = u64>) {
        let mask = self.slots.len() - 1;
        black_box(hashes.fold(0, |all, hash| all ^ self.slots[tag_of(hash) as usize & mask]));
    }

    pub fn add_draft(&mut self, hash: u64) -> State {
        if self.hashes.len() * 2 >= self.slots.len() {
            let larger = vec![0; self.slots.len() * 2];
            let old = std::mem::replace(&mut self.slots, larger);
            old.into_iter().filter(|&slot| slot != 0).for_each(|slot| self.seat(slot));
        }
        self.words.extend_from_slice(&self.draft);
        self.hashes.push(hash);
        self.seat(tag_of(hash) << 32 | u64::from(self.len()));
        self.len() - 1
    }

    fn seat(&mut self, slot: u64) {
        let mask = self.slots.len() - 1;
        let mut at = (slot >> 32) as usize & mask;
        while self.slots[at] != 0 {
            at = (at + 1) & mask;
        }
        self.slots[at] = slot;
    }

    /// Moves a place to a field that can hold `tokens`. Leaving the old bits unused spares
    /// shifting every other place of every marking.
    pub fn widen(&mut self, place: PlaceId, tokens: u32) {
        let new = self.new_field(place, tokens);
        let old = std::mem::replace(&mut self.fields[place.index()], new);
        for packed in self.words.chunks_exact_mut(self.words_each) {
            let held = i64::from(old.get(packed));
            old.add(packed, -held);
            new.add(packed, held);
        }
    }

    fn new_field(&mut self, place: PlaceId, tokens: u32) -> Field {
        let bits = (tokens.max(1).ilog2() as usize + 1).next_power_of_two();
        let mut start = self.owners.len();
        if start % 64 + bits > 64 {
            start = start.next_multiple_of(64);
        }
        self.owners.resize(start + bits, place);
        if self.owners.len() > self.words_each * 64 {
            self.lengthen(self.words_each + 1 + self.words_each / 16);
        }
        Field { word: (start / 64) as u32, shift: start as u32 % 64, most: u32::MAX >> (32 - bits) }
    }

    fn lengthen(&mut self, words_each: usize) {
        let old = std::mem::replace(&mut self.words_each, words_each);
        self.draft.resize(words_each, 0);
        self.words.resize(self.hashes.len() * words_each, 0);
        for state in (0..self.hashes.len()).rev() {
            self.words.copy_within(state * old..(state + 1) * old, state * words_each);
            self.words[state * words_each..][old..words_each].fill(0);
        }
    }
}
