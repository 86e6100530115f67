//! What each of this process's sims has last said of itself.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, mpsc},
    thread::{self, Thread},
};

use throng_wire::chart::{Charter, Load, SimId};

use crate::{bus::office::locked, sims::director::Director};

/// When this many are waiting for a sim, more are dropped.
const MAX_VISITS: usize = 64;

/// Something to do on a sim's thread, between two ticks.
pub type Visit = Box<dyn FnOnce(&mut Director) + Send>;

#[derive(Default)]
struct Hand {
    load: Load,
    lineage: Option<(u32, Arc<str>)>,
    /// Those that it has run and some other sim has not. An instance has no count.
    ticks_ahead: Option<u64>,
}

#[derive(Default)]
pub struct Crew {
    hands: Mutex<BTreeMap<SimId, Hand>>,
    doors: Mutex<Vec<(mpsc::SyncSender<Visit>, Thread)>>,
    /// The instances that the steward has asked for.
    pub charters: Mutex<Vec<Charter>>,
}

impl Crew {
    pub fn report(&self, load: Load, lineage: Option<(u32, Arc<str>)>, is_instance: bool) {
        let mut hands = locked(&self.hands);
        let hand = hands.entry(load.sim).or_insert_with(|| Hand {
            ticks_ahead: (!is_instance).then_some(0),
            ..Hand::default()
        });
        (hand.load, hand.lineage) = (load, lineage);
    }

    /// For the sim whose thread calls it.
    pub fn open_door(&self) -> mpsc::Receiver<Visit> {
        let ((door, visits), mut doors) = (mpsc::sync_channel(MAX_VISITS), locked(&self.doors));
        doors.push((door, thread::current()));
        visits
    }

    pub fn close_door(&self) {
        locked(&self.doors).retain(|(_, thread)| thread.id() != thread::current().id());
    }

    pub fn visit_all(&self, mut make: impl FnMut() -> Visit) {
        for (door, thread) in locked(&self.doors).iter() {
            let _ = door.try_send(make());
            thread.unpark();
        }
    }

    pub fn retain(&self, stays: impl Fn(SimId) -> bool) {
        locked(&self.hands).retain(|sim, _| stays(*sim));
    }

    pub fn loads(&self) -> Vec<Load> {
        locked(&self.hands).values().map(|hand| hand.load.clone()).collect()
    }

    pub fn lineage(&self) -> Option<(u32, Arc<str>)> {
        locked(&self.hands).values().filter_map(|hand| hand.lineage.clone()).max_by_key(|it| it.0)
    }

    /// Says whether the slowest sim has now run one more.
    pub fn count_tick(&self, sim: SimId) -> bool {
        let mut hands = locked(&self.hands);
        let Some(own) = hands.get_mut(&sim).and_then(|hand| hand.ticks_ahead.as_mut()) else {
            return false;
        };
        *own += 1;
        let is_whole = hands.values().all(|hand| hand.ticks_ahead != Some(0));
        hands
            .values_mut()
            .filter_map(|hand| hand.ticks_ahead.as_mut())
            .for_each(|it| *it -= u64::from(is_whole));
        is_whole
    }
}
