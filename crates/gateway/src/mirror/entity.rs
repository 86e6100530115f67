//! What the mirror holds of an entity beyond its lane: all that is needed only now and then.

use throng_wire::{
    CellKey, ComponentId, EventId, Tick,
    chart::SimId,
    frame::{Identity, Relation, Visibility},
    motion::{Full, Motion, TIERS},
    packet::AgedMotion,
};

/// A page and a lane in it.
pub type Place = (u32, usize);

/// One component. It keeps its position in the list when removed, so that a bit can name it.
pub struct Part {
    pub component: ComponentId,
    /// The most distant viewer that may see it.
    pub audience: Relation,
    pub value: Option<Box<[u8]>>,
    /// The entity has arrived anew, and has not been said to have this.
    unconfirmed: bool,
}

/// The bit that stands for a part. Parts past the 31st share one, and are sent together.
pub fn part_bit(index: usize) -> u32 {
    1 << index.min(31)
}

pub struct Entity {
    pub identity: Identity,
    /// Unset from when it leaves a cell until it arrives in another.
    pub place: Option<Place>,
    pub cell: CellKey,
    /// Which sim said that it arrived, and on which tick.
    pub arrival: (SimId, Tick),
    pub full: [Full; TIERS],
    since: [Tick; TIERS],
    /// The tiers that changed on one tick. With a late frame, it can go through two lanes on that.
    news: (Tick, u8),
    pub parts: Vec<Part>,
    /// The parts that changed on this tick.
    pub changed_parts: u32,
    /// Its team or its owner changed on this tick, and with that who may see which parts.
    pub regrouped: bool,
    /// This tick's.
    pub events: Vec<(EventId, Box<[u8]>)>,
    /// Tier 0's, kept only if a line of sight must be traced to it.
    nearest: Motion,
}

impl Entity {
    pub fn new(identity: Identity, cell: CellKey) -> Entity {
        let (full, since, parts, events, nearest) = Default::default();
        let (place, changed_parts, regrouped) = (None, 0, false);
        Entity {
            identity,
            place,
            cell,
            arrival: Default::default(),
            news: Default::default(),
            full,
            since,
            parts,
            changed_parts,
            regrouped,
            events,
            nearest,
        }
    }

    /// Tier 0's motion and its age.
    pub fn nearest(&self, now: Tick) -> (&Motion, f64) {
        (&self.nearest, if self.nearest.is_still() { 0.0 } else { now.since(self.since[0]).into() })
    }

    /// Makes whatever references come next count as new.
    pub fn forget_references(&mut self) {
        self.full = Default::default();
    }

    /// Returns those of `tiers` for which this is news. Only an arrival repeats what is not.
    #[inline]
    pub fn set_reference(
        &mut self,
        now: Tick,
        tiers: u8,
        reference: AgedMotion,
        is_arrival: bool,
    ) -> u8 {
        let full = reference.motion.full();
        let since =
            if reference.motion.is_still() { Tick(0) } else { now - reference.age_ticks.into() };
        if self.identity.visibility == Visibility::InSight && tiers & 1 == 1 {
            self.nearest = reference.motion;
        }
        let mut changed = tiers;
        for tier in super::lanes(tiers.into()).map(|tier| tier % TIERS) {
            if is_arrival && (self.full[tier], self.since[tier]) == (full, since) {
                changed &= !(1 << tier);
            }
            (self.full[tier], self.since[tier]) = (full, since);
        }
        self.news = (now, if self.news.0 == now { self.news.1 | changed } else { changed });
        self.news.1 & tiers
    }

    #[inline]
    pub fn has_one_reference(&self) -> bool {
        self.full.iter().all(|full| *full == self.full[0])
    }

    pub fn set_part(&mut self, component: ComponentId, audience: Relation, value: Option<&[u8]>) {
        let index =
            self.parts.iter().position(|part| part.component == component).unwrap_or_else(|| {
                self.parts.push(Part { component, audience, value: None, unconfirmed: false });
                self.parts.len() - 1
            });
        let part = &mut self.parts[index];
        part.unconfirmed = false;
        if part.value.as_deref() != value {
            part.value = value.map(Into::into);
            self.changed_parts |= part_bit(index);
        }
    }

    pub fn doubt_parts(&mut self) {
        for part in &mut self.parts {
            part.unconfirmed = true;
        }
    }

    pub fn remove_unconfirmed_parts(&mut self) {
        for (index, part) in self.parts.iter_mut().enumerate() {
            if std::mem::take(&mut part.unconfirmed) && part.value.take().is_some() {
                self.changed_parts |= part_bit(index);
            }
        }
    }

    /// Those of the `wanted` parts that a viewer may see, each with its bit.
    pub fn parts_for(&self, relation: Relation, wanted: u32) -> impl Iterator<Item = (u32, &Part)> {
        let parts = self.parts.iter().enumerate().map(|(index, part)| (part_bit(index), part));
        parts.filter(move |(bit, part)| bit & wanted != 0 && part.audience <= relation)
    }
}
