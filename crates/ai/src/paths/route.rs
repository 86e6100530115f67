//! What a search answers, and whether that still holds after the world has changed.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use throng_wire::{Vec3, content::Bounds};

/// A route that has missed more changes than this counts as stale.
const REMEMBERED_CHANGES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub reach: Reach,
    pub route: Route,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// The route ends at the goal, or beside what the goal is inside of.
    Whole,
    /// The goal is out of range, or beyond ground that has yet to load. Ask again at the route's end.
    Partial,
    /// The route ends at the nearest place that was found.
    Unreachable,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// On the floor, from the start on. There are none if no place near the start can be stood on.
    pub corners: Vec<Vec3>,
    /// How many changes it is known to have outlived. That means nothing to another server.
    #[serde(with = "throng_wire::snapshot::local")]
    pub(crate) revision: Option<u64>,
}

impl Route {
    pub fn length_m(&self) -> f64 {
        self.corners.windows(2).map(|leg| (leg[1] - leg[0]).length()).sum()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Changes {
    pub revision: u64,
    /// The newest is first.
    recent: VecDeque<Bounds>,
}

impl Changes {
    pub fn note(&mut self, bounds: Bounds) {
        self.revision += 1;
        self.recent.truncate(REMEMBERED_CHANGES - 1);
        self.recent.push_front(bounds);
    }

    pub fn spoil(&self, route: &mut Route, next_corner: usize) -> bool {
        let missed = route.revision.and_then(|known| self.revision.checked_sub(known));
        let Some(missed) = missed.filter(|it| *it <= self.recent.len() as u64) else { return true };
        let ahead = route.corners.get(next_corner.saturating_sub(1)..).unwrap_or_default();
        let is_in_the_way = |bounds| ahead.windows(2).any(|leg| crosses(leg[0], leg[1], bounds));
        let is_spoilt = self.recent.iter().take(missed as usize).copied().any(is_in_the_way);
        if !is_spoilt {
            route.revision = Some(self.revision);
        }
        is_spoilt
    }
}

fn crosses(from: Vec3, to: Vec3, bounds: Bounds) -> bool {
    let ([x, z], Bounds([west, north, ..]), way) = (bounds.middle(), bounds, to - from);
    let aside = (x - from.x) * way.z - (z - from.z) * way.x;
    Bounds::around(from.x, from.z, 0.0).with(Bounds::around(to.x, to.z, 0.0)).meets(bounds)
        && aside.abs() <= (x - west) * way.z.abs() + (z - north) * way.x.abs()
}
