//! A net: places that hold tokens, transitions that move them, and a goal.

use std::{collections::BTreeMap, ops::Index};

/// The most that one place can hold. A search that would pass it stops, and says so.
pub const MAX_TOKENS: u32 = 1_000_000_000;

/// A place of the net that gave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlaceId(pub(crate) u32);

/// A transition of the net that gave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TransitionId(pub(crate) u32);

/// Places, each with a number of tokens. The numbers of a place that is named twice add up.
pub type Arcs = Vec<(PlaceId, u32)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub name: String,
    /// At the start.
    pub tokens: u32,
    /// Left out of drawings.
    pub bookkeeping: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition {
    /// Transitions that share a name are variants of one step.
    pub name: String,
    pub takes: Arcs,
    pub gives: Arcs,
    /// The world's doing and no step: it need never happen, and does not count as wandering.
    pub by_world: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    None,
    /// Exactly one of these markings, with every other place empty.
    Markings(Vec<Arcs>),
    /// A token in any winning place. One in a losing place is a proper ending too.
    Endings { winning: Vec<PlaceId>, losing: Vec<PlaceId> },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Net {
    places: Vec<Place>,
    transitions: Vec<Transition>,
    pub goal: Goal,
    /// Some transitions, each with those that keep it from firing while they are enabled.
    pub(crate) betters: BTreeMap<TransitionId, Vec<TransitionId>>,
}

impl Place {
    pub fn new(name: impl Into<String>, tokens: u32) -> Self {
        Self { name: name.into(), tokens, bookkeeping: false }
    }

    pub fn bookkeeping(name: impl Into<String>, tokens: u32) -> Self {
        Self { bookkeeping: true, ..Self::new(name, tokens) }
    }
}

impl Transition {
    pub fn step(name: impl Into<String>, takes: impl Into<Arcs>, gives: impl Into<Arcs>) -> Self {
        Self { name: name.into(), takes: takes.into(), gives: gives.into(), by_world: false }
    }

    pub fn world(name: impl Into<String>, takes: impl Into<Arcs>, gives: impl Into<Arcs>) -> Self {
        Self { by_world: true, ..Self::step(name, takes, gives) }
    }

    /// Each place that it touches, with what it takes from there and what it gives.
    pub(crate) fn exchanges(&self) -> BTreeMap<PlaceId, (u32, u32)> {
        let mut all: BTreeMap<_, _> = self.takes.iter().map(|&(at, n)| (at, (n, 0))).collect();
        for &(place, tokens) in &self.gives {
            all.entry(place).or_default().1 = tokens;
        }
        all
    }
}

impl Net {
    pub fn add_place(&mut self, place: Place) -> PlaceId {
        self.places.push(place);
        PlaceId(self.places.len() as u32 - 1)
    }

    pub fn add_transition(&mut self, transition: Transition) -> TransitionId {
        let (takes, gives) = (summed(&transition.takes), summed(&transition.gives));
        self.transitions.push(Transition { takes, gives, ..transition });
        TransitionId(self.transitions.len() as u32 - 1)
    }

    /// Keeps a transition from firing while another is enabled.
    pub fn give_way(&mut self, transition: TransitionId, to: TransitionId) {
        self.betters.entry(transition).or_default().push(to);
    }

    pub fn places(&self) -> &[Place] {
        &self.places
    }

    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    pub fn names(&self, run: &[TransitionId]) -> Vec<&str> {
        run.iter().map(|&it| self[it].name.as_str()).collect()
    }

    /// The variants of each step, and of each doing of the world, in the order of their adding.
    pub(crate) fn variants(&self) -> Vec<Vec<TransitionId>> {
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (id, it) in (0..).zip(&self.transitions) {
            by_name.entry((&it.name, it.by_world)).or_default().push(TransitionId(id));
        }
        let mut all: Vec<_> = by_name.into_values().collect();
        all.sort();
        all
    }
}

/// Each place once, in order, and none with no tokens.
pub(crate) fn summed(arcs: &[(PlaceId, u32)]) -> Arcs {
    let mut sums: BTreeMap<PlaceId, u32> = BTreeMap::new();
    for &(place, tokens) in arcs.iter().filter(|(_, tokens)| *tokens > 0) {
        let sum = sums.entry(place).or_default();
        // A sum that saturates is past MAX_TOKENS, where all numbers behave alike.
        *sum = sum.saturating_add(tokens);
    }
    sums.into_iter().collect()
}

impl PlaceId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl TransitionId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Index<PlaceId> for Net {
    type Output = Place;

    fn index(&self, id: PlaceId) -> &Place {
        &self.places[id.index()]
    }
}

impl Index<TransitionId> for Net {
    type Output = Transition;

    fn index(&self, id: TransitionId) -> &Transition {
        &self.transitions[id.index()]
    }
}
