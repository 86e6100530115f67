//! The clock of a server in development, which can be paused, stepped and slowed.

use std::time::Duration;

use serde::Serialize;

/// How often those who wait for a paused clock look at it.
const GLANCE: Duration = Duration::from_millis(10);

/// It turns the real time into the time by which ticks fall due.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pace {
    pub is_paused: bool,
    pub speed: f64,
    /// The real time of the last change, and what this clock showed then.
    #[serde(skip)]
    changed: (Duration, Duration),
}

impl Default for Pace {
    fn default() -> Pace {
        Pace { is_paused: false, speed: 1.0, changed: Default::default() }
    }
}

impl Pace {
    pub const SPEEDS: std::ops::RangeInclusive<f64> = 0.05..=1.0;

    pub fn time(&self, now: Duration) -> Duration {
        let (at, shown) = self.changed;
        shown + now.saturating_sub(at).mul_f64(if self.is_paused { 0.0 } else { self.speed })
    }

    /// How long to sleep for so much time to go by on this clock.
    pub fn wait(&self, time: Duration) -> Duration {
        if self.is_paused { GLANCE } else { time.div_f64(self.speed) }
    }

    /// The same clock from `now` on, put forward by `step`.
    pub fn changed(&self, now: Duration, is_paused: bool, speed: f64, step: Duration) -> Pace {
        Pace { is_paused, speed, changed: (now, self.time(now) + step) }
    }
}

impl crate::Shared {
    pub fn pace(&self) -> Pace {
        self.pace.as_ref().map_or_else(Pace::default, |it| *crate::bus::office::locked(it))
    }

    /// That by which ticks fall due.
    pub fn time(&self) -> Duration {
        self.pace().time(self.office.now())
    }
}
