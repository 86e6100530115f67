//! The newest chart with those just before it, since sectors change hands over a second or two.

use std::{sync::Arc, time::Duration};

use super::{Chart, OPEN_WORLD, SimId};
use crate::CellKey;

/// Entities wait this long to follow their sector, so that ghosts and watchers are there first.
const SETTLING: Duration = Duration::from_millis(600);
/// A sector's last owner may still have entities in it for this long.
const FADING: Duration = Duration::from_secs(4);

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Atlas {
    pub chart: Arc<Chart>,
    /// Each with when it was replaced, oldest first.
    former: Vec<(Arc<Chart>, Duration)>,
    /// How many of those no longer say where entities belong.
    passed: usize,
}

impl Atlas {
    pub fn new(chart: Arc<Chart>) -> Atlas {
        Atlas { chart, former: Vec::new(), passed: 0 }
    }

    pub fn adopt(&mut self, now: Duration, chart: Arc<Chart>) {
        let old = std::mem::replace(&mut self.chart, chart);
        if old.cuts != self.chart.cuts {
            self.former.push((old, now));
        }
    }

    /// Says whether any answer has changed.
    pub fn age(&mut self, now: Duration) -> bool {
        let before = (self.former.len(), self.passed);
        self.former.retain(|(_, replaced)| now < *replaced + FADING);
        self.passed = self.former.partition_point(|(_, replaced)| now >= *replaced + SETTLING);
        before != (self.former.len(), self.passed)
    }

    /// The sim that an entity in a cell should be with now.
    pub fn keeper_of(&self, cell: CellKey) -> Option<SimId> {
        let former = self.former.get(self.passed).and_then(|(chart, _)| chart.owner_of(cell));
        former.filter(|sim| !self.chart.has_fallen(sim.number)).or(self.chart.owner_of(cell))
    }

    /// The sims that own, or lately owned, anything within some cells of a cell. In order.
    pub fn sims_near(&self, cell: CellKey, cells: i32) -> Vec<SimId> {
        if cell.instance != OPEN_WORLD {
            return self.chart.owner_of(cell).into_iter().collect();
        }
        if cell.is_global() || self.chart.is_restless || !self.chart.is_shared() {
            return self.chart.world_sims().collect();
        }
        let mut sims = Vec::new();
        for chart in self.former.iter().map(|(chart, _)| chart).chain([&self.chart]) {
            let sectors = |index: i32| {
                let [first, last] =
                    [-cells, cells].map(|by| (index + by).div_euclid(chart.sector_cells));
                first..=last
            };
            let all = sectors(cell.x).flat_map(|x| sectors(cell.z).map(move |z| [x, z]));
            sims.extend(all.filter_map(|sector| chart.owner_of_sector(super::along_curve(sector))));
        }
        sims.sort_unstable();
        sims.dedup();
        sims.retain(|sim| !self.chart.has_fallen(sim.number));
        sims
    }
}
