//! Named timers. Only one that is due costs anything on a tick.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use throng_wire::{EntityId, PrefabId};

use super::{Cue, Game, TimerId, runner::Call};
use crate::Sim;

const SAVED_PERIOD_S: u64 = 5;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Timers {
    /// The tick on which each fires.
    running: FxHashMap<(EntityId, TimerId), u64>,
    queue: BTreeSet<(u64, EntityId, TimerId)>,
    /// NPCs' thoughts have a queue of their own.
    thoughts: BTreeSet<(u64, EntityId, TimerId)>,
}

impl Timers {
    /// Starts a timer, moves it, or with no tick stops it.
    pub fn set(&mut self, entity: EntityId, timer: TimerId, due: Option<u64>) {
        let queue = if timer == TimerId::THINK { &mut self.thoughts } else { &mut self.queue };
        if let Some(old) = self.running.remove(&(entity, timer)) {
            queue.remove(&(old, entity, timer));
        }
        if let Some(due) = due {
            self.running.insert((entity, timer), due);
            queue.insert((due, entity, timer));
        }
    }

    /// The longest overdue come first.
    pub fn thinkers_due(&self, tick: u64) -> impl Iterator<Item = EntityId> {
        self.thoughts.iter().take_while(move |(due, ..)| *due <= tick).map(|(_, id, _)| *id)
    }

    pub fn due(&self, entity: EntityId, timer: TimerId) -> Option<u64> {
        self.running.get(&(entity, timer)).copied()
    }
}

/// From 1 to `period`. Any run of ids is spread evenly over that, as multiples of the golden ratio are.
pub fn first_wait(entity: EntityId, period: u64) -> u64 {
    let fraction = entity.0.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    1 + ((u128::from(fraction) * u128::from(period)) >> 64) as u64
}

impl Game {
    pub(super) fn fire_timers(&mut self, sim: &mut Sim, most_work: u64) {
        let mut withheld = Vec::new();
        while let Some(&(due, entity, timer)) = self.timers.queue.first()
            && due <= self.ticks
            && self.work < most_work
        {
            if !self.is_sure_of(entity) {
                self.timers.set(entity, timer, None);
                withheld.push((entity, timer, due));
                continue;
            }
            let handler =
                sim.prefab_of(entity).and_then(|it| self.rules.handler(it, Cue::Timer(timer)));
            let period =
                self.rules.timers[usize::from(timer.0)].every_ticks.filter(|_| handler.is_some());
            // One that has fallen behind skips its missed turns, and keeps its place among the ticks.
            let next = period.map(|period| due + ((self.ticks - due) / period + 1) * period);
            self.timers.set(entity, timer, next);
            // A quick one starts afresh with its entity, and is not worth a write each time.
            if period.is_none_or(|period| period >= SAVED_PERIOD_S * sim.ticks_per_s()) {
                self.touch_saved(sim, entity);
            }
            self.cue(sim, entity, Call::of(Cue::Timer(timer), Vec::new()));
        }
        for (entity, timer, due) in withheld {
            self.timers.set(entity, timer, Some(due));
        }
    }

    /// Starts those of an entity's repeating timers that `is_new` picks.
    pub(super) fn start_repeating(
        &mut self,
        entity: EntityId,
        prefab: PrefabId,
        is_new: impl Fn(TimerId) -> bool,
    ) {
        for &timer in self.rules.timers_of(prefab).iter().filter(|timer| is_new(**timer)) {
            if let Some(period) = self.rules.timers[usize::from(timer.0)].every_ticks {
                self.timers.set(entity, timer, Some(self.ticks + first_wait(entity, period)));
            }
        }
    }
}
