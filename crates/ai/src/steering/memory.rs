//! All that a walker keeps between ticks, and how it judges its own headway.

use serde::{Deserialize, Serialize};
use throng_space::Vec3;
use throng_wire::Tick;

use crate::steering::{Status, flat::Flat};

/// How long its pace is averaged over.
const PACE_S: f32 = 1.0;
const STUCK_S: f32 = 3.0;
/// Time in a queue counts for this much towards being stuck.
const QUEUEING: f32 = 0.1;
/// It is getting somewhere once it has gained what it would walk in this time.
const HEADWAY_S: f32 = 0.5;
/// Ground that it has lost must be won back first, so that pacing to and fro is not headway.
const MOST_LOST_M: f32 = 5.0;

/// The default is that of a new walker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    /// The velocity that it last decided on.
    pub(crate) wanted: Flat,
    /// The way that it would go if it were alone, or zero at rest.
    pub(crate) way: Flat,
    /// Towards its next corner, even while it goes another way to rejoin its route.
    pub(crate) onward: Flat,
    pub(crate) facing: Option<u16>,
    /// At zero it decides out of turn.
    pub(crate) due_ticks: u8,
    pub(crate) status: Status,
    /// The index of the corner that it is heading for.
    pub(crate) corner: u32,
    /// Where its route's first leg begins.
    pub(crate) start: Option<Vec3>,
    /// The goal that it has settled near, or the spot that it is wandering to.
    pub(crate) spot: Option<Vec3>,
    /// How far from that goal it settled.
    pub(crate) settled_m: f32,
    /// The end of a pause, or of walking in file.
    pub(crate) until: Option<Tick>,
    /// Its speed along its way of late, as a part of its top speed.
    pub(crate) pace: f32,
    pub(crate) is_queueing: bool,
    pub(crate) is_pushing: bool,
    /// For this long it watches its every step, having seen a pitfall.
    pub(crate) wary_s: f32,
    pub(crate) stalled_s: f32,
    headway_m: f32,
}

/// What a walker that is under way shows of its mind, for other servers' crowds to reckon with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Demeanour {
    /// In 64ths of a metre a second.
    wanted: [i16; 2],
    way: u16,
    /// In 64ths.
    pace: i8,
    is_queueing: bool,
    is_pushing: bool,
}

impl Memory {
    /// Nothing for one that means to stay.
    pub fn demeanour(&self) -> Option<Demeanour> {
        (self.way != Flat::ZERO).then(|| Demeanour {
            wanted: [self.wanted.x, self.wanted.z].map(|it| (it * 64.0) as i16),
            way: self.way.yaw(),
            pace: (self.pace * 64.0) as i8,
            is_queueing: self.is_queueing,
            is_pushing: self.is_pushing,
        })
    }

    /// For another server's walker. It decides nothing here, but takes its share of a push, as it will there.
    pub fn of(Demeanour { wanted, way, pace, is_queueing, is_pushing }: Demeanour) -> Memory {
        let ([x, z], way) = (wanted.map(|it| f32::from(it) / 64.0), Flat::facing(way));
        let (wanted, pace) = (Flat { x, z }, f32::from(pace) / 64.0);
        Memory {
            wanted,
            way,
            pace,
            is_queueing,
            is_pushing,
            due_ticks: u8::MAX,
            ..Memory::default()
        }
    }

    /// For a new wish or a new route. A target that only moves needs none.
    pub fn restart(&mut self) {
        let Memory { wanted, way, pace, wary_s, .. } = *self;
        *self = Memory { wanted, way, pace, wary_s, ..Memory::default() };
    }

    /// The index in its route of the corner that it is heading for.
    pub fn corner(&self) -> usize {
        self.corner as usize
    }

    pub(crate) fn note_headway(&mut self, velocity: Flat, top_m_per_s: f32, tick_s: f32) {
        let gain_m_per_s = velocity.dot(self.onward);
        let pace = velocity.dot(self.way) / top_m_per_s.max(0.01);
        self.pace += (pace - self.pace) * (tick_s / PACE_S).min(1.0);
        // It would otherwise decay to numbers so small that arithmetic on them is slow.
        self.pace = if self.pace.abs() < 1e-6 { 0.0 } else { self.pace };
        self.headway_m = (self.headway_m + gain_m_per_s * tick_s).max(-MOST_LOST_M);
        self.wary_s = (self.wary_s - tick_s).max(0.0);
        self.stalled_s += tick_s * if self.is_queueing { QUEUEING } else { 1.0 };
        if self.status == Status::Arrived || self.headway_m >= HEADWAY_S * top_m_per_s.min(1.0) {
            self.forget_stall();
        }
    }

    pub(crate) fn forget_stall(&mut self) {
        (self.headway_m, self.stalled_s) = (0.0, 0.0);
    }

    pub(crate) fn reported_status(&self) -> Status {
        if self.stalled_s >= STUCK_S { Status::Stuck } else { self.status }
    }

    pub(crate) fn ticks_left(&self, now: Tick) -> u32 {
        self.until.map_or(0, |until| until.since(now).max(0) as u32)
    }
}
