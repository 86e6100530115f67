//! Counts different sessions in a fixed amount of memory.
//!
//! Pseudonyms are spread evenly, so the place of the 4,096th lowest says how many there are.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

const KEPT: usize = 4096;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sessions {
    lowest: FxHashSet<u64>,
    /// None that is higher can be among the lowest.
    ceiling: u64,
}

impl Default for Sessions {
    fn default() -> Sessions {
        Sessions { lowest: FxHashSet::default(), ceiling: u64::MAX }
    }
}

impl Sessions {
    #[inline]
    pub fn add(&mut self, session: i64) {
        if session as u64 <= self.ceiling
            && self.lowest.insert(session as u64)
            && self.lowest.len() >= 2 * KEPT
        {
            self.ceiling = self.last_kept().unwrap_or(self.ceiling);
            self.lowest.retain(|it| *it <= self.ceiling);
        }
    }

    pub fn merge(&mut self, other: &Sessions) {
        for session in &other.lowest {
            self.add(*session as i64);
        }
    }

    fn last_kept(&self) -> Option<u64> {
        let mut all: Vec<_> = self.lowest.iter().copied().collect();
        (all.len() >= KEPT).then(|| *all.select_nth_unstable(KEPT - 1).1)
    }

    /// Exact below 4,096, and past that within about 2%.
    pub fn count(&self) -> u64 {
        let estimate =
            |last: u64| ((KEPT - 1) as f64 * u64::MAX as f64 / last as f64).round() as u64;
        self.last_kept().map_or(self.lowest.len() as u64, estimate)
    }
}
