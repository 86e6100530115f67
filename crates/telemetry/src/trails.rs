//! Trails: where players were in the seconds before they died.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_wire::content::Bounds;

use crate::{Archive, Event, Filter};

const LONGEST_MS: i64 = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    pub time_ms: i64,
    /// The death is the last.
    pub points: Vec<[f64; 3]>,
}

impl Trail {
    pub const MOST: usize = 200;
}

impl Archive {
    /// The newest that end within some bounds, newest first.
    pub fn trails(&self, filter: &Filter, bounds: Bounds) -> Vec<Trail> {
        let point = |it: &Event| [it.x, it.y.unwrap_or_default(), it.z];
        // By time and session. Each point is under its seconds before the death.
        let mut deaths = BTreeMap::<(i64, i64), BTreeMap<i64, [f64; 3]>>::new();
        // Imported deaths have no trails, and may be many.
        let Some([first_ms, last_ms]) = self.facets(&filter.with_event(Some("trail"))).span_ms
        else {
            return Vec::new();
        };
        let (from_ms, until_ms) =
            (filter.from_ms.max(Some(first_ms)), filter.until_ms.unwrap_or(i64::MAX));
        let filter = Filter {
            from_ms,
            until_ms: Some(until_ms.min(last_ms + LONGEST_MS)),
            ..filter.with_event(Some("death"))
        };
        self.visit(&filter, |group| {
            let is_old = deaths.len() == Trail::MOST
                && deaths.keys().next().is_some_and(|it| it.0 > group.span_ms[1]);
            if is_old || !group.bounds.meets(bounds) {
                return Ok(());
            }
            group.each_event(&filter, |death| {
                if let Some(session) =
                    death.session.filter(|_| bounds.distance_m([death.x, death.z]) == 0.0)
                {
                    deaths.insert((death.time_ms, session), [(0, point(&death))].into());
                    if deaths.len() > Trail::MOST {
                        deaths.pop_first();
                    }
                }
            })
        });
        let from_ms = deaths.keys().next().map_or(i64::MAX, |it| it.0 - LONGEST_MS);
        let filter = Filter { from_ms: Some(from_ms), ..filter.with_event(Some("trail")) };
        self.visit(&filter, |group| {
            group.each_event(&filter, |step| {
                let seconds = i64::from(step.value.unwrap_or_default() as u8);
                let death = step
                    .session
                    .and_then(|session| deaths.get_mut(&(step.time_ms + 1000 * seconds, session)));
                death.map(|points| points.insert(seconds, point(&step)));
            })
        });
        let trail = |((time_ms, _), points): (_, BTreeMap<_, _>)| Trail {
            time_ms,
            points: points.into_values().rev().collect(),
        };
        deaths.into_iter().rev().filter(|it| it.1.len() > 1).map(trail).collect()
    }
}
