//! Lag compensation: a shot is judged against the world as its shooter's screen showed it.
//!
//! The screen shows a blend of the references that the sim sent, some of them stale through loss.
//! So the shooter says where it drew its target, and the sim believes that as far as its own record
//! of those references can explain it.

use std::collections::VecDeque;

use throng_space::{Ray, Vec3, yaw};
use throng_wire::{
    EntityId, Tick,
    action::{Aim, Target},
    motion::{Motion, TIER_ONE_M, TIERS},
    schema::BodyKind,
};

use crate::{Sim, entities::Named, index::Entry, publish::Published, tiers::References};

/// A screen may go on showing a reference for this long after it was replaced: a lost correction
/// takes a round trip to be sent again, and is then faded in.
pub const STALE_S: f64 = 0.35;
/// A screen blends towards a reference, or runs a first one backwards, for this long before its tick.
const EARLY_TICKS: f64 = 6.0;
/// Covers the rounding of a claim, and the curve of a blend.
const SLACK_M: f64 = 0.06;
const MAX_ATTACHMENT_DEPTH: usize = 8;

/// A reference that some viewers were given.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
struct Held {
    motion: Motion,
    tier: u8,
    since: Tick,
    until: Tick,
}

/// The references that an entity had lately.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Trail {
    replaced: VecDeque<Held>,
    /// What is replaced on this tick led up to a teleport.
    broken: Option<Tick>,
}

impl Trail {
    #[inline(never)]
    pub fn record(&mut self, now: Tick, old: &References, tiers: u8, kept_ticks: i32) {
        while self.replaced.pop_front_if(|held| now.since(held.until) > kept_ticks).is_some() {}
        if self.broken.take().is_none_or(|broken| now.since(broken) > 1) {
            let tiers = (0..TIERS as u8).filter(|tier| tiers >> tier & 1 == 1);
            self.replaced.extend(tiers.map(|tier| held(old, tier, now)));
        }
    }

    pub fn break_off(&mut self, now: Tick) {
        self.replaced.clear();
        self.broken = Some(now);
    }
}

fn held(references: &References, tier: u8, until: Tick) -> Held {
    let (motion, since) = references.get(tier.into());
    Held { motion, tier, since, until }
}

/// Where an aimed action's ray ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The shooter's eye.
    pub from: Vec3,
    /// One metre long.
    pub direction: Vec3,
    /// What it struck, or the end of its range.
    pub at: Vec3,
    /// Terrain and scenery have none.
    pub entity: Option<EntityId>,
    /// How far above that entity's base it struck.
    pub height_m: f64,
}

impl Sim {
    /// Of the avatars that move, only the claimed target can be struck: the screen showed no other
    /// there. Anything else that moves stops the ray if it lay on it then, and still does.
    pub(crate) fn judge(&self, shooter: EntityId, from: Vec3, aim: &Aim, range_m: f64) -> Shot {
        let direction = yaw::direction(aim.yaw, aim.pitch);
        let ray = Ray { from, direction, length_m: range_m, radius_m: 0.0 };
        let most_ticks = self.config.max_rewind_s / self.tick_s();
        let drawn = aim.drawn_tick.since(self.tick).clamp(-most_ticks, 0.0);

        let parent_of = |id| self.entities.attachments.parent_of(id).map(|(parent, _)| parent);
        let is_own =
            |id| id == shooter || parent_of(id) == Some(shooter) || parent_of(shooter) == Some(id);
        let claimed = aim.target.map(|target| target.id);
        let is_cover = |entry: &Entry| {
            let id = entry.identity.id;
            let lay_on_it = || {
                let past = entry.strike(&ray, None).and_then(|_| self.recall(from, entry, drawn));
                past.is_some_and(|past| entry.strike(&ray, Some(past.truth())).is_some())
            };
            let was_at_rest = f64::from(entry.stirred.since(self.tick)) < drawn;
            !is_own(id)
                && (was_at_rest
                    || (!matches!(entry.kind, BodyKind::Avatar | BodyKind::Walker)
                        && Some(id) != claimed
                        && lay_on_it()))
        };
        let mut ray = ray;
        let mut first = self.scene().strike(&ray, |_| false);
        ray.length_m = first.map_or(ray.length_m, |contact| contact.distance_m);
        first = self.index.strike(&ray, is_cover).or(first);
        ray.length_m = first.map_or(ray.length_m, |contact| contact.distance_m);
        let mut base = first.and_then(|it| self.seen_body(it.entity?)).map(|body| body.position);

        if let Some(target) = aim.target.filter(|target| !is_own(target.id))
            && let Some(entry) = self.entry_of(target.id).filter(|it| it.is_obstacle())
            && !self.is_hidden_from(shooter, target.id)
            && let Some((at, yaw)) = self.believe(from, &target, entry, drawn)
            && let Some(contact) = entry.strike(&ray, Some((at, yaw)))
        {
            (ray.length_m, first, base) = (contact.distance_m, Some(contact), Some(at));
        }
        let (at, entity) = (ray.at(ray.length_m), first.and_then(|contact| contact.entity));
        Shot { from, direction, at, entity, height_m: base.map_or(0.0, |base| at.y - base.y) }
    }

    /// The ray itself decides the line of sight.
    fn is_hidden_from(&self, shooter: EntityId, target: EntityId) -> bool {
        let get = |id| {
            Some(self.entities.seen::<Published>(id)?.identity(self.entities.seen::<Named>(id)?))
        };
        get(target).zip(get(shooter)).is_none_or(|(target, own)| {
            !target.is_visible(target.relation_to(shooter, own.team), || true)
        })
    }

    /// The pose nearest to the claimed one in which the shooter can have drawn its target.
    fn believe(
        &self,
        eye: Vec3,
        target: &Target,
        entry: &Entry,
        drawn: f64,
    ) -> Option<(Vec3, u16)> {
        let past = self.recall(eye, entry, drawn)?;
        let ((at, yaw), truth) = (past.nearest_to(target), past.truth());
        // A stale reference can run on through a wall, which the entity itself never did.
        let middle_m = entry.solid?.height / 2.0;
        let path = Ray::between(truth.0.raised(middle_m), at.raised(middle_m));
        Some(if self.scene().strike(&path, |id| id == target.id).is_none() {
            (at, yaw)
        } else {
            truth
        })
    }

    /// What a screen at `eye` may have shown of an entity, `drawn` ticks from now.
    fn recall(&self, eye: Vec3, entry: &Entry, drawn: f64) -> Option<Past> {
        // A child is drawn from its parent's motion.
        let (mut root, mut offset) = (entry.identity.id, Vec3::ZERO);
        for _ in 0..MAX_ATTACHMENT_DEPTH {
            let Some((parent, own)) = self.entities.attachments.parent_of(root) else { break };
            (root, offset) = (parent, offset + own);
        }
        let published = self.entities.seen::<Published>(root)?;
        let distance_m = (entry.body.position - eye).level_length();
        let coarsest = (2.0 * (distance_m / TIER_ONE_M).max(0.5).log2() + 2.0) as u8;
        let current = (0..TIERS as u8).map(|tier| held(&published.references, tier, self.tick + 1));
        let from_now = |tick: Tick| f64::from(tick.since(self.tick));

        let (mut shown, mut truth) = (Vec::new(), None);
        for held in published.trail.replaced.iter().copied().chain(current) {
            let (since, until) = (from_now(held.since), from_now(held.until));
            let was_held = until >= drawn - STALE_S / self.tick_s() && since <= drawn + EARLY_TICKS;
            if was_held && held.tier <= coarsest {
                let at = self.publisher.reckoner.position(&held.motion, drawn - since);
                shown.push((at, u16::from(held.motion.yaw) << 8));
                truth = truth.or(shown.last().copied().filter(|_| held.tier == 0 && until > drawn));
            }
        }
        Some(Past { truth: truth.or(shown.last().copied())?, shown, offset })
    }
}

/// The poses that an entity's references gave at one moment, or those of what it is attached to.
struct Past {
    shown: Vec<(Vec3, u16)>,
    /// The finest reference that held then.
    truth: (Vec3, u16),
    offset: Vec3,
}

impl Past {
    fn truth(&self) -> (Vec3, u16) {
        (self.truth.0 + yaw::rotate(self.offset, self.truth.1), self.truth.1)
    }

    /// A blend of the poses lies within their bounds, so the claim is brought within those.
    fn nearest_to(&self, claimed: &Target) -> (Vec3, u16) {
        let bounded = |claimed: f64, slack: f64, part: &dyn Fn(&(Vec3, u16)) -> f64| {
            let parts = || self.shown.iter().map(part);
            claimed.clamp(
                parts().fold(f64::MAX, f64::min) - slack,
                parts().fold(f64::MIN, f64::max) + slack,
            )
        };
        let turn = |yaw: u16| f64::from(yaw.wrapping_sub(self.truth.1) as i16);
        let yaw = self
            .truth
            .1
            .wrapping_add(bounded(turn(claimed.yaw), 1.0, &|it| turn(it.1)) as i32 as u16);
        let offset = yaw::rotate(self.offset, yaw);
        let root = <[f64; 3]>::from(claimed.position - offset);
        let at =
            [0, 1, 2].map(|axis| bounded(root[axis], SLACK_M, &|it| <[f64; 3]>::from(it.0)[axis]));
        (Vec3::from(at) + offset, yaw)
    }
}
