//! Snapshots of a game, and going on from one.

use throng_wire::{
    saved::Opening,
    snapshot::{Error, packed},
    snapshot_fields,
};

use super::{Fault, Game, Setup};
use crate::{Config, Sim};

snapshot_fields! {
    Game {
        packed: [
            ticks, post, unborn, timers, is_commit_due, was_failing, herds, watchdog, work,
            last_served, is_paused, handlers_run
        ],
        named: [
            books, residents, loader, letters, histories, errands, orders, views, petitions, cluster,
            streaming
        ],
    }
    apart: [rules, draft, notices, labour, health]
}

impl Game {
    /// Call it within [`throng_wire::snapshot::writing`], when [`Sim::can_snapshot`] allows.
    pub fn write_snapshot(&self, sim: &Sim, out: &mut Vec<u8>) -> Result<(), Error> {
        packed::write(out, &(self.lineage(), self.draft.calls_made()))?;
        sim.write_snapshot(out)?;
        self.write_fields(out)
    }

    /// `config` is that which the sim started with, and `setup` declares the rules that the snapshot had.
    pub fn resume(
        mut config: Config,
        setup: Setup,
        bytes: &mut &[u8],
    ) -> Result<(Sim, Game), Fault> {
        let unreadable = |cause: Error| Fault::new(format!("the snapshot cannot be read: {cause}"));
        let (lineage, calls): (String, _) = packed::read(bytes).map_err(unreadable)?;
        config.lineage = Some(lineage.into());
        let (mut sim, mut game) = Game::begin(config, &Opening::default(), setup, true)?;
        let counts = game.books.counts;
        sim.read_snapshot(bytes).and_then(|()| game.read_fields(bytes)).map_err(unreadable)?;
        game.books.counts.take_slot_of(&counts);
        game.draft.resume(calls);
        game.notices.clear();
        Ok((sim, game))
    }
}

/// The work of each call of a handler on one tick.
///
/// A script's work counts the memory that it takes, which depends a little on when garbage was last collected. That
/// is in no snapshot. So where a tick comes near its budget, the amounts are recorded and a replay is given them.
#[derive(Default)]
pub struct Labour {
    is_noted: bool,
    noted: Vec<u32>,
    given: std::vec::IntoIter<u32>,
}

impl Labour {
    #[inline]
    pub fn count(&mut self, work: u64) -> u64 {
        if self.is_noted {
            self.noted.push(work.min(u32::MAX.into()) as u32);
        }
        self.given.next().map_or(work, u64::from)
    }
}

impl Game {
    /// Call it just before a tick.
    pub fn note_labour(&mut self, is_noted: bool) {
        self.labour.noted.clear();
        self.labour.is_noted = is_noted;
    }

    /// Call it just after that. It gives nothing if there was too little to matter.
    pub fn take_labour(&mut self, sim: &Sim) -> Vec<u32> {
        let matters = self.work > super::WORK_PER_S / sim.ticks_per_s() / 12;
        (self.labour.is_noted, self.labour.given) = Default::default();
        if matters { self.labour.noted.clone() } else { Vec::new() }
    }

    pub fn give_labour(&mut self, labour: Vec<u32>) {
        self.labour.given = labour.into_iter();
    }
}
