//! A page: sixteen of a cell's entities, laid out so that a viewer judges them all at once.

use throng_wire::{
    CellKey, Tick,
    chart::SimId,
    frame::{Identity, Visibility},
    motion::{Compact, POSITION_STEPS_PER_M, TIER_ONE_M, TIERS, VELOCITY_STEPS_PER_M_PER_S},
    packet::AgedMotion,
};
use wide::{f32x8, i16x8, u8x16};

pub const LANES: usize = 16;

/// A viewer looks at resting entities again after moving this far.
pub const GLANCE_M: f64 = 1.0;
/// Added to every range, so that all within it is seen between glances too.
const RANGE_PAD_M: f32 = 1.1;
/// What is in view stays until it is this much farther than where it entered.
const HYSTERESIS: f32 = 1.03;
/// Scales a squared distance so that its highest bit is the tier for that distance.
const LEVEL_PER_M2: f32 = (2.0 / (TIER_ONE_M * TIER_ONE_M)) as f32;

/// To a dim eye, distance begins at this level, which is 20 m.
const DISTANT_LEVEL: i16 = 8;

/// The squared distance at which something with this range enters the view.
pub fn entry_m2(range_m: f32) -> f32 {
    (range_m + RANGE_PAD_M) * (range_m + RANGE_PAD_M)
}

/// Nothing with this range stays in view beyond this.
pub fn exit_m(range_m: f32) -> f32 {
    (range_m + RANGE_PAD_M) * HYSTERESIS + GLANCE_M as f32
}

/// How far an entity is from a viewer, in just enough detail to choose what to send.
#[derive(Clone, Copy, Debug)]
pub struct Level(pub u8);

impl Level {
    /// The coarsest tier that is good enough.
    #[inline]
    pub fn tier(self) -> usize {
        (self.0 | 1).ilog2() as usize
    }

    /// Two tiers coarser if distant. The last level is kept for what no short form reaches.
    #[inline]
    fn dimmed(levels: i16x8) -> i16x8 {
        let coarser = (levels.min(i16x8::splat(63)) << 2_i32).max(levels);
        levels.simd_lt(i16x8::splat(DISTANT_LEVEL)).select(levels, coarser)
    }

    /// The distance below which all of a tier's levels lie, but for the very last.
    fn limit_m2(tier: usize) -> f32 {
        (2 << tier).min(u8::MAX.into()) as f32 / LEVEL_PER_M2
    }
}

/// The lanes whose bits are set.
#[inline]
pub fn lanes(mut mask: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// Where a viewer is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Eye {
    pub anchor_m: [i32; 2],
    pub beyond_anchor_m: [f32; 2],
    pub entry_m2: f32,
    /// It takes what is distant for twice as far as it is.
    pub is_dim: bool,
}

/// What a viewer makes of a page. Each mask has a bit for a lane.
pub struct Sight {
    /// Each a [`Level`].
    pub levels: [u8; LANES],
    pub near_enough: u16,
    pub too_far: u16,
    /// The tier that the viewer holds has changed, or has become too coarse.
    pub outdated: u16,
}

/// A motion's short form in the low bits, and above them when it began, if its age matters.
#[derive(Clone, Copy)]
struct Reference(u64);

impl Reference {
    const AGES: u64 = 1 << 55;

    #[inline]
    fn new(compact: Compact, since: Option<Tick>) -> Reference {
        Reference(compact.bits().0 | since.map_or(0, |since| u64::from(since.0) << 56 | Self::AGES))
    }

    #[inline]
    fn compact(self) -> Compact {
        Compact::from_bits(self.0 & (Self::AGES - 1))
    }

    #[inline]
    fn age_ticks(self, now: Tick) -> u8 {
        (now.0 as u8).wrapping_sub((self.0 >> 56) as u8) * u8::from(self.0 & Self::AGES != 0)
    }
}

#[repr(C, align(64))]
pub struct Page {
    /// From the cell's corner, as tier 0 has it on this tick.
    position_m: [[f32; LANES]; 2],
    entry_m2: [f32; LANES],
    /// The tiers that got a new reference on this tick, as bits.
    changed: [u8; LANES],
    corner_m: [i32; 2],
    pub cell: u32,
    pub occupied: u16,
    /// At rest, with one reference for all tiers.
    settled: u16,
    /// Their entity of the last tick has left. Another may have come since.
    pub departed: u16,
    pub public_changed: u16,
    pub private_changed: u16,
    /// They emitted an event on this tick.
    pub emitted: u16,
    /// Seen by their team or their owner alone.
    pub restricted: u16,
    /// Seen by strangers only along a clear line.
    pub needs_sight: u16,
    pub is_global: bool,
    /// Something happened on this tick.
    touched: bool,
    /// The sim whose entities it has, and its position among that one's pages of the cell.
    pub sim: SimId,
    pub number: usize,
    pub entity: [u32; LANES],
    /// The entity that each departed lane had on the last tick.
    pub former_entity: [u32; LANES],
    /// By tier, as a viewer wants much the same tier of every lane.
    references: [[Reference; LANES]; TIERS],
    step_m: [[f32; LANES]; 2],
    team: [u64; LANES],
}

impl Page {
    pub fn new(cell: u32, (sim, number): (SimId, usize), key: CellKey) -> Page {
        Page {
            position_m: Default::default(),
            entry_m2: Default::default(),
            changed: Default::default(),
            corner_m: key.corner_m(),
            cell,
            sim,
            number,
            occupied: 0,
            settled: 0,
            departed: 0,
            public_changed: 0,
            private_changed: 0,
            emitted: 0,
            restricted: 0,
            needs_sight: 0,
            is_global: key.is_global(),
            touched: false,
            entity: Default::default(),
            former_entity: Default::default(),
            references: [[Reference::new(Compact::NONE, None); LANES]; TIERS],
            step_m: Default::default(),
            team: Default::default(),
        }
    }

    /// Whether a viewer that has not moved can skip it.
    #[inline]
    pub fn is_quiet(&self) -> bool {
        !self.touched && self.occupied & !self.settled | self.needs_sight == 0
    }

    /// Whether more than distance decides who sees what in it.
    #[inline]
    pub fn needs_screening(&self) -> bool {
        self.restricted | self.needs_sight | u16::from(self.is_global) != 0
    }

    #[inline]
    pub fn lanes_of_team(&self, team: u64) -> u16 {
        let bit = |(lane, its): (usize, &u64)| u16::from(*its == team && team != 0) << lane;
        self.team.iter().enumerate().map(bit).sum()
    }

    pub fn begin_tick(&mut self, elapsed_ticks: i32) {
        if self.is_quiet() {
            return;
        }
        (self.changed, self.emitted) = ([0; LANES], 0);
        (self.departed, self.public_changed, self.private_changed, self.touched) = (0, 0, 0, false);
        for (position, step) in
            self.position_m.as_flattened_mut().iter_mut().zip(self.step_m.as_flattened())
        {
            *position += step * elapsed_ticks as f32;
        }
    }

    pub fn occupy(&mut self, lane: usize, entity: u32, identity: &Identity) {
        (self.entity[lane], self.team[lane]) = (entity, identity.team);
        self.occupied |= 1 << lane;
        self.restricted |=
            u16::from(identity.visibility > Visibility::InSight || identity.phase.zone() != 0)
                << lane;
        self.needs_sight |= u16::from(identity.visibility == Visibility::InSight) << lane;
    }

    pub fn set_range(&mut self, lane: usize, range_m: f32) {
        (self.entry_m2[lane], self.touched) = (entry_m2(range_m), true);
    }

    pub fn note_event(&mut self, lane: usize) {
        (self.emitted, self.touched) = (self.emitted | 1 << lane, true);
    }

    pub fn vacate(&mut self, lane: usize) {
        if self.departed >> lane & 1 == 0 {
            self.former_entity[lane] = self.entity[lane];
        }
        for mask in [&mut self.occupied, &mut self.restricted, &mut self.needs_sight] {
            *mask &= !(1 << lane);
        }
        self.departed |= 1 << lane;
        self.touched = true;
    }

    /// The entity in a lane, if there is one.
    #[inline]
    pub fn entity_in(&self, lane: usize) -> Option<u32> {
        (self.occupied >> lane & 1 == 1).then_some(self.entity[lane])
    }

    /// Gives `tiers` a reference, which is news to the viewers of the `changed` ones.
    #[inline]
    pub fn set_reference(
        &mut self,
        lane: usize,
        tiers: u8,
        changed: u8,
        reference: AgedMotion,
        (now, tick_rate): (Tick, u8),
    ) {
        let AgedMotion { motion, age_ticks } = reference;
        let (compact, since) =
            (motion.compact(), (!motion.is_still()).then_some(now - age_ticks.into()));
        for tier in lanes(tiers.into()).map(|tier| tier % TIERS) {
            let reaches = compact.reach_m() * compact.reach_m() >= Level::limit_m2(tier);
            self.references[tier][lane] =
                Reference::new(if reaches { compact } else { Compact::NONE }, since);
        }
        self.changed[lane] |= changed;
        self.touched = true;
        if tiers & 1 == 1 {
            for (axis, index) in [(0, 0), (1, 2)] {
                let per_tick = VELOCITY_STEPS_PER_M_PER_S as f32 * f32::from(tick_rate);
                let step_m = f32::from(motion.velocity[index]) / per_tick;
                let steps =
                    motion.position[index].wrapping_sub(self.corner_m[axis].wrapping_mul(64));
                self.step_m[axis][lane] = step_m;
                self.position_m[axis][lane] =
                    steps as f32 / POSITION_STEPS_PER_M as f32 + step_m * f32::from(age_ticks);
            }
        }
    }

    #[inline]
    pub fn set_settled(&mut self, lane: usize, settled: bool) {
        self.settled = self.settled & !(1 << lane) | u16::from(settled) << lane;
    }

    pub fn note_component_change(&mut self, lane: usize, public: bool) {
        *if public { &mut self.public_changed } else { &mut self.private_changed } |= 1 << lane;
        self.touched = true;
    }

    /// The age of the reference for a viewer at `level`, and its short form if that reaches there.
    #[inline]
    pub fn reference(&self, lane: usize, level: Level, now: Tick) -> (u8, Option<Compact>) {
        let reference = self.references[level.tier()][lane];
        let compact = Some(reference.compact())
            .filter(|compact| *compact != Compact::NONE && level.0 < u8::MAX);
        (reference.age_ticks(now), compact)
    }

    #[inline]
    pub fn level(&self, eye: &Eye, lane: usize) -> Level {
        let level = (self.distance_m2(eye, lane) * LEVEL_PER_M2) as u8;
        match eye.is_dim {
            true => Level(Level::dimmed(i16x8::splat(level.into())).to_array()[0] as u8),
            false => Level(level),
        }
    }

    #[inline]
    fn locate(&self, eye: &Eye, axis: usize) -> f32 {
        eye.anchor_m[axis].wrapping_sub(self.corner_m[axis]) as f32 + eye.beyond_anchor_m[axis]
    }

    #[inline]
    pub fn distance_m2(&self, eye: &Eye, lane: usize) -> f32 {
        if self.is_global {
            return 0.0;
        }
        let (x, z) = (self.locate(eye, 0), self.locate(eye, 1));
        let (dx, dz) = (self.position_m[0][lane] - x, self.position_m[1][lane] - z);
        dx * dx + dz * dz
    }

    /// `held` has, for each lane, the bit of the tier that the viewer holds, or no bit.
    #[inline]
    pub fn look(&self, eye: &Eye, held: [u8; LANES]) -> Sight {
        let (x, z) = (f32x8::splat(self.locate(eye, 0)), f32x8::splat(self.locate(eye, 1)));
        let [xs, zs] = &self.position_m;
        let load = |lanes: &[f32; LANES], half: usize| f32x8::from_array(lanes.as_chunks().0[half]);
        let (mut near_enough, mut too_far) = (0, 0);
        let mut levels = [i16x8::ZERO; 2];
        for (half, level) in levels.iter_mut().enumerate() {
            let (dx, dz) = (load(xs, half) - x, load(zs, half) - z);
            let distance_m2 = dx * dx + dz * dz;
            let entry_m2 = load(&self.entry_m2, half).fast_min(f32x8::splat(eye.entry_m2));
            near_enough |= distance_m2.simd_le(entry_m2).to_bitmask() << (8 * half);
            too_far |= distance_m2.simd_gt(entry_m2 * (HYSTERESIS * HYSTERESIS)).to_bitmask()
                << (8 * half);
            *level = i16x8::from_i32x8_saturate((distance_m2 * LEVEL_PER_M2).fast_trunc_int());
        }
        if eye.is_dim {
            levels = levels.map(Level::dimmed);
        }
        let (held, level) =
            (u8x16::from_array(held), u8x16::narrow_i16x8(levels[0], levels[1]) | u8x16::splat(1));
        let fine_enough = held.max(level).simd_eq(level).to_bitmask() as u16;
        let unchanged =
            (held & u8x16::from_array(self.changed)).simd_eq(u8x16::ZERO).to_bitmask() as u16;
        Sight {
            levels: level.to_array(),
            near_enough: near_enough as u16 & self.occupied,
            too_far: too_far as u16,
            outdated: !unchanged | !(fine_enough | self.settled),
        }
    }
}
