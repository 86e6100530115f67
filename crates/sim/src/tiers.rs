//! Dead reckoning on the sender's side: what viewers at each distance believe of an entity, and
//! when that must be corrected.

use std::f64::consts::SQRT_2;

use throng_space::{Body, Reckoner, Vec3};
use throng_wire::{
    Tick,
    motion::{
        COARSEST_GRAIN, MAX_AGE_TICKS, MAX_TOLERANCE_M, Motion, POSITION_STEPS_PER_M, Path,
        TIER_ONE_M, TIERS,
    },
    packet::AgedMotion,
};

/// What the finest grain can always meet.
const FINEST_M: f64 = 0.02;
/// Covers the rounding of a body's height and of the gateway's distances.
const MARGIN_M: f64 = 0.001;
/// Each is about the turn that a runner makes before its position needs correcting anyway.
const YAW_TOLERANCE_DEGREES: [f64; TIERS] = [5.0, 10.0, 14.0, 17.0, 20.0, 24.0, 28.0, 34.0];

/// How far a viewer's picture of an entity may be from the truth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrorBound {
    /// The greater of `floor_m` and `ratio` times the distance to the viewer.
    Within { floor_m: f64, ratio: f64 },
    /// Every change is sent on every tick, to 2 cm.
    Exact,
}

impl ErrorBound {
    pub fn at(self, distance_m: f64) -> f64 {
        match self {
            ErrorBound::Within { floor_m, ratio } => floor_m.max(ratio * distance_m),
            ErrorBound::Exact => FINEST_M,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Tolerance {
    squared_m2: f64,
    /// A miss on the level that is within the tolerance however the ground slopes.
    safe_on_ground_m2: f64,
    yaw: u16,
    grain: u8,
}

impl Tolerance {
    fn new(metres: f64, yaw_degrees: f64, steepest: f64) -> Tolerance {
        let metres = metres.clamp(FINEST_M, MAX_TOLERANCE_M) - MARGIN_M;
        let fits = |grain: &u8| 2.2 * f64::from(1 << grain) / POSITION_STEPS_PER_M <= metres;
        Tolerance {
            squared_m2: metres * metres,
            safe_on_ground_m2: metres * metres / (1.0 + steepest * steepest),
            yaw: (yaw_degrees / 360.0 * 65_536.0) as u16,
            grain: (0..=COARSEST_GRAIN).rfind(fits).unwrap_or(0),
        }
    }

    #[inline(always)]
    fn allows_position(
        &self,
        reckoner: &Reckoner,
        motion: &Motion,
        age_ticks: f64,
        body: &Body,
    ) -> bool {
        let dx = reckoner.along(motion, 0, age_ticks) - body.position.x;
        let dz = reckoner.along(motion, 2, age_ticks) - body.position.z;
        let level = dx * dx + dz * dz;
        if level <= self.safe_on_ground_m2 && motion.path == Path::Ground && body.grounded {
            return true;
        }
        level <= self.squared_m2 && self.allows_height(reckoner, motion, age_ticks, body, level)
    }

    #[inline(never)]
    fn allows_height(
        &self,
        reckoner: &Reckoner,
        motion: &Motion,
        age_ticks: f64,
        body: &Body,
        level_m2: f64,
    ) -> bool {
        let dy = reckoner.position(motion, age_ticks).y - body.position.y;
        level_m2 + dy * dy <= self.squared_m2
    }

    #[inline]
    fn allows_yaw(&self, motion: &Motion, body: &Body) -> bool {
        ((u16::from(motion.yaw) << 8).wrapping_sub(body.yaw) as i16).unsigned_abs() <= self.yaw
    }

    /// The shortest motion that starts within the tolerance. On a cliff, rounding x and z moves
    /// the ground so far that the height has to be sent.
    #[inline]
    fn motion_of(&self, reckoner: &Reckoner, body: &Body, velocity: Vec3, path: Path) -> Motion {
        let quantise = |path, grain| {
            Motion::quantise(body.position.into(), velocity.into(), body.yaw, path, grain)
        };
        // What has stopped is likely to stay, so it is sent exactly now and need not be later.
        let stopped = velocity == Vec3::ZERO && path != Path::Fall;
        let motion = quantise(path, if stopped { 0 } else { self.grain });
        if self.allows_position(reckoner, &motion, 0.0, body) {
            motion
        } else {
            quantise(Path::Line, 0)
        }
    }
}

/// One prefab's tolerance for each tier.
#[derive(Clone, Debug)]
pub struct Ladder {
    rungs: [Tolerance; TIERS],
    finest: Tolerance,
    exact: bool,
}

impl Ladder {
    pub fn new(bound: ErrorBound, error_scale: f64, steepest: f64) -> Ladder {
        let rung = |tier: usize| {
            // A gateway picks the tier by where tier 0 has the entity, which may itself be off.
            let starts_m =
                if tier == 0 { 0.0 } else { (1..tier).fold(TIER_ONE_M, |m, _| m * SQRT_2) };
            let metres = bound.at(starts_m - bound.at(0.0)) * error_scale;
            Tolerance::new(metres, (YAW_TOLERANCE_DEGREES[tier] * error_scale).max(3.0), steepest)
        };
        let finest = Tolerance::new(FINEST_M, 0.0, steepest);
        Ladder { rungs: std::array::from_fn(rung), finest, exact: bound == ErrorBound::Exact }
    }
}

/// Why an entity is being reviewed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// Nobody believes anything of it yet.
    First,
    Moving,
    /// It has been at rest for a while, so everyone should have it exactly.
    Settled,
}

/// The motion that each tier's viewers extrapolate.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct References {
    motions: [Motion; TIERS],
    since: [Tick; TIERS],
}

impl References {
    /// Replaces each reference that no longer holds, and returns those tiers as bits.
    #[inline]
    pub fn review(
        &mut self,
        now: Tick,
        occasion: Occasion,
        (body, path): (&Body, Path),
        ladder: &Ladder,
        reckoner: &Reckoner,
    ) -> u8 {
        let mut replaced = 0;
        let first = occasion == Occasion::First;
        if ladder.exact || occasion == Occasion::Settled {
            let path = if path == Path::Fall { Path::Line } else { path };
            let exact = ladder.finest.motion_of(reckoner, body, Vec3::ZERO, path);
            for (tier, motion) in self.motions.iter_mut().enumerate() {
                if first || *motion != exact {
                    (*motion, self.since[tier]) = (exact, now);
                    replaced |= 1 << tier;
                }
            }
            return replaced;
        }
        for (tier, rung) in ladder.rungs.iter().enumerate() {
            let (motion, age_ticks) = (&mut self.motions[tier], now.since(self.since[tier]));
            let holds = !first
                && rung.allows_yaw(motion, body)
                && rung.allows_position(reckoner, motion, age_ticks.into(), body)
                && (age_ticks < MAX_AGE_TICKS || motion.is_still());
            if !holds {
                (*motion, self.since[tier]) =
                    (rung.motion_of(reckoner, body, body.velocity, path), now);
                replaced |= 1 << tier;
            }
        }
        replaced
    }

    pub fn set(&mut self, tiers: u8, motion: Motion, since: Tick) {
        for tier in (0..TIERS).filter(|tier| tiers >> tier & 1 == 1) {
            (self.motions[tier], self.since[tier]) = (motion, since);
        }
    }

    /// The tiers whose motions are not those of `other`, as bits.
    pub fn differences(&self, other: &References) -> u8 {
        (0..TIERS).map(|tier| u8::from(self.motions[tier] != other.motions[tier]) << tier).sum()
    }

    /// A tier's motion, and when that began.
    pub fn get(&self, tier: usize) -> (Motion, Tick) {
        (self.motions[tier], self.since[tier])
    }

    /// The references of `tiers`, each with all of those tiers that share it.
    #[inline]
    pub fn grouped(&self, now: Tick, mut tiers: u8) -> impl Iterator<Item = (u8, AgedMotion)> {
        let aged = move |tier: u32| {
            let motion = *self.motions.get(tier as usize)?;
            let age_ticks =
                if motion.is_still() { 0 } else { now.since(self.since[tier as usize]) as u8 };
            Some(AgedMotion { motion, age_ticks })
        };
        std::iter::from_fn(move || {
            let (reference, before) = (aged(tiers.trailing_zeros())?, tiers);
            tiers &= tiers - 1;
            while aged(tiers.trailing_zeros()) == Some(reference) {
                tiers &= tiers - 1;
            }
            Some((before ^ tiers, reference))
        })
    }
}
