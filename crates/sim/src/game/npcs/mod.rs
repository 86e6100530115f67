//! NPCs: what they sense, how they make up their minds, and how they come to be.
//!
//! All their state is in components and one timer, so it is reloaded, saved and handed off like any other.

mod acting;
mod declaring;
mod minds;
mod senses;
mod spawners;
mod thinking;

use throng_wire::EntityId;

pub(super) use self::{
    declaring::Npcs,
    spawners::{Census, Herds},
};
pub use self::{
    minds::{Facts, Mind, Task, TaskOutcome},
    senses::Noise,
};
use super::{Cue, Game, TimerId, runner::Call, timers::first_wait};
use crate::{Sim, attention::Regard};

/// One that no player is close to thinks this many times more seldom.
const DISTANT_SLOWNESS: u64 = 4;
/// Their senses take about half of a tick's allowance for thinking. The rest think late.
const THINKERS_PER_TICK: usize = 2000;

impl Game {
    /// Lets those think whose turn it is, as far as the work goes.
    pub(super) fn run_npcs(&mut self, sim: &mut Sim, most_work: u64) {
        if !sim.attention.is_wanted {
            return;
        }
        self.rouse(sim);
        let due = self.timers.thinkers_due(self.ticks).filter(|id| self.is_sure_of(*id));
        let mut due: Vec<_> = due.take(THINKERS_PER_TICK).collect();
        due.retain(|id| {
            let is_awake = self.period(sim, *id).is_some();
            if !is_awake {
                self.timers.set(*id, TimerId::THINK, None);
            }
            is_awake
        });
        let sensed = self.sense(sim, &due, (self.work + most_work) / 2);
        for &id in &due[..sensed] {
            if self.work >= most_work {
                break;
            }
            self.timers.set(id, TimerId::THINK, self.period(sim, id).map(|it| self.ticks + it));
            self.cue(sim, id, Call::of(Cue::Timer(TimerId::THINK), Vec::new()));
        }
        self.run_spawners(sim);
    }

    /// Whatever is new, has arrived or has been woken is among the awake.
    fn rouse(&mut self, sim: &Sim) {
        for entry in sim.index.awake.iter().filter_map(|place| sim.index.get(*place)) {
            let (id, prefab) = (entry.identity.id, entry.identity.prefab);
            if entry.is_ghost || !sim.traits[prefab.index()].is_npc {
                continue;
            }
            if self.rules.npcs.spawned.contains(&prefab) {
                self.herds.note(id, self.ticks);
            }
            if self.rules.npcs.thinker(prefab).is_some()
                && self.timers.due(id, TimerId::THINK).is_none()
                && let Some(period) = self.period(sim, id)
            {
                self.timers.set(id, TimerId::THINK, Some(self.ticks + first_wait(id, period) - 1));
            }
        }
    }

    /// The ticks between its thoughts, unless it has none or sleeps.
    fn period(&self, sim: &Sim, id: EntityId) -> Option<u64> {
        let (prefab, body) = sim.prefab_of(id).zip(sim.body(id))?;
        let ticks =
            self.rules.npcs.thinker(prefab)?.every_ticks << u8::from(sim.attention.is_short);
        match sim.attention.regard(&sim.traits[prefab.index()], body.position) {
            Regard::Close => Some(ticks),
            Regard::Distant => Some(ticks * DISTANT_SLOWNESS),
            Regard::None => None,
        }
    }

    /// Something has happened that it should not wait for its turn to think about.
    pub(super) fn startle(&mut self, id: EntityId) {
        if self.timers.due(id, TimerId::THINK).is_some_and(|due| due > self.ticks) {
            self.timers.set(id, TimerId::THINK, Some(self.ticks));
        }
    }
}
